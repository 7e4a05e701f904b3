//! A request's keys.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{Deserialize, DeserializeOwned, Deserializer};
use serde_json::Value as Json;

use super::duration;
use crate::game::{Game, Side};
use crate::notation::{NotationError, Reading, Request, RowsFrom, Setup, entries, unreadable};
use crate::solver::Question;

type Result<T> = std::result::Result<T, NotationError>;

/// The keys that say what is asked about a position, and are no part of it.
const ASKING: [&str; 10] = [
    "all_moves",
    "distance",
    "time_limit",
    "level",
    "seed",
    "thinking_time",
    "max_ply",
    "plies",
    "count",
    "forcing",
];

/// A JSON object with the keys of a [`Request`], and those that say what is asked about it.
#[derive(Clone, Debug, Default)]
pub struct Body(Vec<(String, Json)>);

impl Body {
    /// Reads an object. No text is an empty one, and a key that is `null` is as good as none.
    pub fn parse(json: &[u8]) -> Result<Body> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let mut body = match json.trim_ascii() {
            [] => Body::default(),
            json => serde_json::from_slice(json)
                .map_err(|error| unreadable!("the body is not a JSON object: {error}"))?,
        };
        body.0.retain(|(_, value)| !value.is_null());
        Ok(body)
    }

    /// Reads the query of a URL. A key with no value is as good as none.
    pub fn from_query(query: &str) -> Body {
        let pairs = form_urlencoded::parse(query.as_bytes()).filter(|(_, text)| !text.is_empty());
        let typed = |key: &str, text: &str| match (key, text.to_lowercase().as_str()) {
            ("all_moves", "1") => true.into(),
            ("all_moves", "0") => false.into(),
            // A position may look like a number, and must stay text.
            (_, json) if ASKING.contains(&key) => json.parse().unwrap_or_else(|_| text.into()),
            _ => text.into(),
        };
        pairs
            .map(|(key, text)| (key.clone(), typed(&key, &text)))
            .collect()
    }

    /// A key's value, if it is there.
    pub fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.get(key).unwrap_or(&Json::Null);
        Option::deserialize(value).map_err(|error| unreadable!("`{key}`: {error}"))
    }

    /// A key's value.
    pub fn required<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        (self.optional(key)?).ok_or_else(|| unreadable!("the key `{key}` is missing"))
    }

    /// A name such as a side's or a level's, read as the command line reads it.
    pub fn parsed<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>> {
        let text: Option<String> = self.optional(key)?;
        let parse = |text: String| text.parse().map_err(|error| unreadable!("{error}"));
        text.map(parse).transpose()
    }

    /// Removes a key that means something else to the caller than it does in a position.
    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        let value = self.optional(key);
        self.0.retain(|(name, _)| name != key);
        value
    }

    /// The position that the keys describe. `defaults` fills in those that are missing.
    pub fn reading(&self, defaults: &Setup) -> Result<Reading> {
        self.request(|key| !ASKING.contains(&key))
            .interpret(defaults)
    }

    /// The game, for a request that takes no position.
    pub fn game(&self) -> Result<Game> {
        let position = self.reading(&Setup::default())?.into_position();
        match position.stone_count() == 0 && position.turn() == Side::X {
            true => Ok(position.game().clone()),
            false => Err(unreadable!(
                "this starts from the empty board, with X to move"
            )),
        }
    }

    /// The keys that [`Body::reading`] does not read, with their values.
    pub fn ignored(&self) -> Vec<(String, Json)> {
        let request = self.request(|_| true);
        let ignored = request.ignored();
        Vec::from_iter(ignored.map(|(key, value)| (key.to_owned(), value.clone())))
    }

    /// How moves are written: the keys `rows_from` and `count_from`.
    pub fn coordinates(&self) -> Result<Setup> {
        let is_wanted = |key: &str| matches!(Request::key(key), Some("rows_from" | "count_from"));
        self.request(is_wanted).setup(&Setup::default())
    }

    /// Where row 1 is, in the answer's names.
    pub fn rows_from(&self) -> Result<RowsFrom> {
        Ok(self.coordinates()?.rows_from.unwrap_or_default())
    }

    /// The key `time_limit`, in seconds.
    pub fn time_limit(&self) -> Result<Option<Duration>> {
        self.time("time_limit")
    }

    /// Lets the request shorten this time limit, but not lengthen it.
    pub fn limit_time(&mut self, most: Duration) -> Result<()> {
        let limit = self.time_limit()?.map_or(most, |limit| limit.min(most));
        self.0
            .push(("time_limit".into(), limit.as_secs_f64().into()));
        Ok(())
    }

    /// The keys `all_moves`, `distance` and `time_limit`.
    pub(super) fn question(&self) -> Result<Question> {
        Ok(Question::default()
            .all_moves(self.optional("all_moves")?.unwrap_or(false))
            .distance(self.parsed("distance")?.unwrap_or_default())
            .time_limit(self.time_limit()?))
    }

    pub(super) fn time(&self, key: &str) -> Result<Option<Duration>> {
        self.optional(key)?.map(duration).transpose()
    }

    /// The request that some of the keys make.
    pub(super) fn request(&self, is_wanted: impl Fn(&str) -> bool) -> Request {
        let wanted = self.0.iter().filter(|(key, _)| is_wanted(key));
        wanted.map(|(key, value)| (key, value.clone())).collect()
    }

    /// All the keys, each with its last value.
    pub(super) fn object(&self) -> Json {
        self.0.iter().cloned().collect()
    }

    /// The last of a key's values.
    fn get(&self, key: &str) -> Option<&Json> {
        let (_, value) = self.0.iter().rfind(|(name, _)| name == key)?;
        Some(value)
    }
}

/// Keeps the keys that are `null`, so that a missing position is no empty board.
impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Body, D::Error> {
        entries(deserializer).map(Body)
    }
}

/// A body with these keys and values, as a spreadsheet's header and row give them.
impl<K: Into<String>> FromIterator<(K, Json)> for Body {
    fn from_iter<I: IntoIterator<Item = (K, Json)>>(entries: I) -> Body {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value));
        Body(entries.collect())
    }
}
