//! The keys that a request reads, however they are spelled.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value as Json;

use super::Request;

/// Each key, with the other names that plainly mean it. Case and punctuation do not count.
const SPELLINGS: [(&str, &[&str]); 19] = [
    ("position", &["pos"]),
    ("board", &[]),
    ("k", &["inarow", "winlength"]),
    ("rules", &["rule"]),
    (
        "turn",
        &[
            "side",
            "tomove",
            "toplay",
            "sidetomove",
            "playertomove",
            "nextplayer",
            "currentplayer",
            "currentturn",
            "nextturn",
            "whoseturn",
        ],
    ),
    ("after", &[]),
    ("game", &[]),
    ("moves", &[]),
    ("x_is_next", &["xisnext", "xtomove"]),
    ("caro", &[]),
    ("exact", &[]),
    ("gravity", &[]),
    ("misere", &["misère"]),
    ("renju", &[]),
    ("torus", &["toroidal"]),
    ("rows_from", &["rowsfrom"]),
    ("count_from", &["countfrom"]),
    ("format", &[]),
    ("version", &[]),
];

impl Request {
    /// The key that a key's or a column's name stands for, if any: `turn` for `To move`.
    pub fn key(name: &str) -> Option<&'static str> {
        let mut keys = SPELLINGS.iter().map(|&(key, _)| key);
        keys.find(|&key| key == name).or_else(|| {
            let mut plain = name.to_lowercase();
            plain.retain(char::is_alphanumeric);
            let mut spellings = SPELLINGS.iter();
            let found = spellings.find(|(key, others)| *key == plain || others.contains(&&*plain));
            found.map(|&(key, _)| key)
        })
    }
}

/// A request with these keys and values, as a spreadsheet's header and row give them.
impl<K: AsRef<str>> FromIterator<(K, Json)> for Request {
    fn from_iter<I: IntoIterator<Item = (K, Json)>>(entries: I) -> Request {
        let mut request = Request::default();
        let entries = Vec::from_iter(entries);
        request.known.reserve(entries.len());
        // In a game against the computer, as the server lists it, `side` is the player's.
        let is_game = entries.iter().any(|(name, _)| name.as_ref() == "revision");
        for (name, value) in entries {
            let is_players = is_game && name.as_ref() == "side";
            match Request::key(name.as_ref()).filter(|_| !is_players) {
                Some(key) => request.known.push((key, value)),
                None => request.others.push((name.as_ref().to_owned(), value)),
            }
        }
        request
    }
}

impl<'de> Deserialize<'de> for Request {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Request, D::Error> {
        entries(deserializer).map(Request::from_iter)
    }
}

/// An object's keys and values in order. Unlike a map, it keeps a key that is given twice.
pub fn entries<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, Json)>, D::Error> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, Json)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object with any of board, k, rules, position, turn and after")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    from.deserialize_map(Entries)
}
