//! A position asked for as a JSON object.

mod keys;

use std::borrow::Cow;

use serde_json::Value as Json;

pub use keys::entries;

use super::clean::clean;
use super::marks::Stone;
use super::{NotationError, Note, Reading, RowsFrom, Setup, quote, unreadable};
use crate::game::{Game, Position, Rules};

/// The `format` of a game that `linesum play` saved.
const SAVED_GAME: &str = "linesum-game";

/// A position as an object with any of the keys `game`, `board`, `k`, `rules`, `position`, `turn`,
/// `after`, `rows_from` and `count_from`. Keys that plainly state the turn or a rule, such as
/// `to_move` and `misere`, are read too, and so is a saved game. Beside a position or moves other
/// keys are ignored, so an answer reads back as its own question. Without those, any other key but
/// `id` is refused, since it may hold what was meant.
///
/// Every value may be a string, so a request can also come from a URL's query or a CSV row.
///
/// ```
/// use linesum::{Request, Setup};
///
/// let request: Request = serde_json::from_str(r#"{"board": "4x3", "after": ["b2", 0]}"#)?;
/// let position = request.position(&Setup::default())?;
/// assert_eq!(position.to_string(), "o.../.x../....");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Request {
    // The values are checked after parsing, so that an error can name the key and the remedy.
    known: Vec<(&'static str, Json)>,
    others: Vec<(String, Json)>,
}

impl Request {
    /// The position asked for, after its moves. `defaults` fills in the keys that are missing.
    pub fn position(&self, defaults: &Setup) -> Result<Position, NotationError> {
        self.interpret(defaults).map(Reading::into_position)
    }

    /// As [`Request::position`], with its moves, its names, and notes.
    pub fn interpret(&self, defaults: &Setup) -> Result<Reading, NotationError> {
        self.play(&self.setup(defaults)?)
    }

    /// The keys that are not read, with their values. A misspelt one is worth telling the user.
    pub(crate) fn ignored(&self) -> impl Iterator<Item = (&str, &Json)> {
        let is_unused = |(key, _): &&(&str, Json)| match *key {
            "moves" => self.moves().is_none(),
            key => key == "format" || key == "version",
        };
        let unused = self
            .known
            .iter()
            .filter(is_unused)
            .map(|(key, value)| (*key, value));
        let others = self.others.iter().map(|(key, value)| (key.as_str(), value));
        unused.chain(others).filter(|_| !self.is_saved_game())
    }

    /// The request that a position's text is, if it is a JSON object that gives a board.
    pub(super) fn embedded(text: &str) -> Option<Request> {
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let request: Request = text
            .starts_with('{')
            .then(|| serde_json::from_str(text).ok())??;
        let gives_board =
            |(key, _): &(&str, _)| ["game", "board", "position", "after"].contains(key);
        let is_only_moves = request.moves().is_some() && request.stray_position().is_none();
        (request.known.iter().any(gives_board) || is_only_moves).then_some(request)
    }

    /// What is asked for, where `setup` is no default but a demand.
    pub(super) fn interpret_agreeing_with(&self, setup: &Setup) -> Result<Reading, NotationError> {
        let own = self.setup(&Setup::default())?;
        let mut agreed = setup.with_caption(own)?;
        // The object's own moves are written in its own names.
        agreed.rows_from = own.rows_from.or(setup.rows_from);
        agreed.count_from = own.count_from.or(setup.count_from);
        let mut reading = self.play(&agreed)?;
        reading.setup.rows_from = setup.rows_from.or(reading.setup.rows_from);
        let keys = Vec::from_iter(self.ignored().map(|(key, _)| key.to_owned()));
        let is_answer = keys.iter().any(|key| key == "continuation");
        if !keys.is_empty() && !is_answer {
            reading.notes.push(Note::IgnoredKeys(keys));
        }
        Ok(reading)
    }

    fn values(&self, wanted: &str) -> impl Iterator<Item = &Json> {
        let entries = self.known.iter().filter(move |(key, _)| *key == wanted);
        entries.map(|(_, value)| value)
    }

    /// A key's value, unless it is `null`.
    fn get(&self, key: &str) -> Option<&Json> {
        self.values(key).find(|value| !value.is_null())
    }

    fn is_saved_game(&self) -> bool {
        self.get("format")
            .is_some_and(|format| format == SAVED_GAME)
    }

    fn play(&self, setup: &Setup) -> Result<Reading, NotationError> {
        let mover = self.mover()?;
        let mut reading = match self.stones() {
            Some(stones) => setup.interpret_for(&text(stones), mover)?,
            None => {
                self.check_is_not_missing()?;
                setup.with_turn(mover.map(Stone::usual_side))?.start()?
            }
        };
        if let Some(moves) = self.moves() {
            let rows_from = reading.setup.rows_from;
            if self.is_saved_game() {
                reading.setup.rows_from = Some(RowsFrom::Top);
            }
            reading.play(&text(moves))?;
            reading.setup.rows_from = rows_from;
        }
        if let Some(after) = self.get("after") {
            reading.play(&text(after))?;
        }
        Ok(reading)
    }

    /// Refuses to take a position that is missing, or is under another key, for the empty board.
    fn check_is_not_missing(&self) -> Result<(), NotationError> {
        let is_null = |key: &&str| self.values(key).any(Json::is_null);
        let has_moves = self.get("after").or(self.moves()).is_some();
        // A spreadsheet has a blank for a list of no moves.
        let names_moves = self
            .values("after")
            .chain(self.values("moves"))
            .next()
            .is_some();
        let has_game = self.get("board").or(self.get("game")).is_some();
        let keys = if has_game {
            &["position"][..]
        } else {
            &["position", "board", "after"]
        };
        if let Some(key) = self.stray_position() {
            Err(unreadable!(
                "the key {} holds a position: name it `position`",
                quote(key)
            ))
        } else if let Some(key) = keys.iter().copied().find(is_null).filter(|_| !has_moves) {
            Err(unreadable!(
                "`{key}` is null or blank: give it, or leave the key out for the empty board"
            ))
        } else if let Some(key) = self.unknown_key().filter(|_| !names_moves) {
            Err(unreadable!(
                "the key {} is unknown, and there is no position: give `position` or `after`, \
                 or leave that key out for the empty board",
                quote(key)
            ))
        } else {
            Ok(())
        }
    }

    fn unknown_key(&self) -> Option<&str> {
        let is_label = |key: &str| {
            ["", "id"]
                .iter()
                .any(|k| key.trim().eq_ignore_ascii_case(k))
        };
        let mut others = self.others.iter().filter(|_| !self.is_saved_game());
        let found = others.find(|(key, value)| !value.is_null() && !is_label(key));
        found.map(|(key, _)| key.as_str())
    }

    /// An ignored key whose value reads as a board with stones on it.
    fn stray_position(&self) -> Option<&str> {
        let is_board = |value: &Json| match Setup::default().interpret(&text(value)) {
            Ok(reading) => reading.start().stone_count() > 0,
            Err(error) => matches!(error, NotationError::NeedsK { .. }),
        };
        // A number is more often an id, and an object would make this search recursive.
        let may_be_board = |value: &Json| {
            !value.is_number()
                && !value.is_object()
                && !text(value).contains('{')
                && value
                    .as_str()
                    .is_none_or(|text| text.parse::<u64>().is_err())
        };
        let mut others = self.others.iter();
        let found = others.find(|(_, value)| may_be_board(value) && is_board(value));
        found.map(|(key, _)| key.as_str())
    }

    /// The position. Many programs call it `board`, which is plain when that is no size.
    fn stones(&self) -> Option<&Json> {
        let is_size = |board: &Json| {
            let is_part = |c: char| c.is_ascii_digit() || "xX×* ".contains(c);
            let is_size = |text: &str| {
                text.chars().all(is_part) && text.contains(|c: char| c.is_ascii_digit())
            };
            board.as_str().map_or(!board.is_array(), is_size)
        };
        let board = || self.get("board").filter(|board| !is_size(board));
        self.get("position").or_else(board)
    }

    /// The moves to play. Beside a position, `moves` may as well be its history or its legal moves.
    fn moves(&self) -> Option<&Json> {
        let stands_alone = || self.stones().or(self.get("after")).is_none();
        self.get("moves")
            .filter(|_| self.is_saved_game() || stands_alone())
    }

    /// The stones of the side to move.
    fn mover(&self) -> Result<Option<Stone>, NotationError> {
        let named = self.get("turn").map(|turn| {
            Stone::parse(&text(turn))
                .ok_or_else(|| unreadable!("{} is not a side: give x or o", quote(&text(turn))))
        });
        let flagged = self
            .flag("x_is_next")?
            .map(|is_x| if is_x { Stone::X } else { Stone::O });
        match (named.transpose()?, flagged) {
            (Some(one), Some(other)) if one != other => Err(given_twice("turn")),
            (named, flagged) => Ok(named.or(flagged)),
        }
    }

    fn flag(&self, key: &str) -> Result<Option<bool>, NotationError> {
        let read = |value: Cow<str>| match value.trim().to_lowercase().as_str() {
            "true" | "t" | "yes" | "y" | "on" | "1" | "1.0" => Ok(true),
            "false" | "f" | "no" | "n" | "off" | "0" | "0.0" => Ok(false),
            _ => Err(unreadable!(
                "`{key}` must be true or false, not {}",
                quote(&value)
            )),
        };
        self.get(key).map(text).map(read).transpose()
    }

    /// The defaults, with all that the keys say but the turn.
    pub(crate) fn setup(&self, defaults: &Setup) -> Result<Setup, NotationError> {
        let differs =
            |(key, value): &&(&str, Json)| !value.is_null() && self.get(key) != Some(value);
        if let Some((key, _)) = self.known.iter().find(differs) {
            return Err(given_twice(key));
        } else if self.is_saved_game() && self.get("version").is_none_or(|version| version != 1) {
            return Err(unreadable!(
                "the saved game's version needs a newer linesum"
            ));
        }
        let mut setup = *defaults;
        setup.turn = defaults
            .turn
            .filter(|_| self.get("turn").or(self.get("x_is_next")).is_none());
        if let Some(name) = self.get("game") {
            let game = Game::named(&text(name))?;
            (setup.shape, setup.k, setup.rules) =
                (Some(game.shape()), Some(game.k()), game.rules());
        }
        if let Some(board) = self.get("board")
            && (self.get("position").is_some() || self.stones().is_none())
        {
            setup.shape = Some(text(board).parse()?);
        }
        if let Some(k) = self.get("k").map(text) {
            // Spreadsheets and data frames write 3 as 3.0.
            let number = k
                .trim()
                .parse()
                .ok()
                .filter(|&k: &f64| k >= 0.0 && k.fract() == 0.0);
            let refusal = || unreadable!("k must be a whole number, not {}", quote(&k));
            setup.k = Some(number.ok_or_else(refusal)? as usize);
        }
        setup.rules = self.rules(setup.rules)?;
        if let Some(rows_from) = self.get("rows_from") {
            setup.rows_from = Some(text(rows_from).parse()?);
        }
        if let Some(count_from) = self.get("count_from") {
            setup.count_from = Some(text(count_from).parse()?);
        }
        Ok(setup)
    }

    fn rules(&self, defaults: Rules) -> Result<Rules, NotationError> {
        let listed = self.get("rules").map(|rules| {
            let rules = text(rules);
            let names = rules.split(|c: char| !c.is_alphanumeric());
            Rules::from_names(names.filter(|name| !name.is_empty()))
        });
        let listed = listed.transpose()?;
        let mut rules = listed.unwrap_or(defaults);
        for (key, rule) in rules.switches() {
            match self.flag(key)? {
                Some(false) if *rule && listed.is_some() => return Err(given_twice(key)),
                flag => *rule = flag.unwrap_or(*rule),
            }
        }
        Ok(rules)
    }
}

fn given_twice(key: &str) -> NotationError {
    unreadable!("`{key}` is given twice, and the values differ")
}

/// A string's own text, or any other value as JSON.
fn text(json: &Json) -> Cow<'_, str> {
    match json.as_str() {
        Some(text) if text.is_ascii() || text.len() > Setup::MAX_TEXT => text.into(),
        Some(text) => clean(text).into(),
        None => json.to_string().into(),
    }
}
