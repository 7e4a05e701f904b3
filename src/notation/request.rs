//! A position asked for as a JSON object.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value as Json;

use super::clean::clean;
use super::{NotationError, Setup, quote, unreadable};
use crate::game::{Game, Position, Rules, Side};

/// A position as an object with any of the keys `game`, `board`, `k`, `rules`, `position`, `turn`
/// and `after`. Other keys are passed over, so an answer reads back as its own question.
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
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(expecting = "an object with any of board, k, rules, position, turn and after")]
pub struct Request {
    // The values are checked after parsing, so that an error can name the key and the remedy.
    game: Option<Json>,
    board: Option<Json>,
    k: Option<Json>,
    rules: Option<Json>,
    position: Option<Json>,
    turn: Option<Json>,
    after: Option<Json>,
}

impl Request {
    /// The keys that a request reads.
    pub const KEYS: [&str; 7] = ["game", "board", "k", "rules", "position", "turn", "after"];

    /// The position asked for, after its moves. `defaults` fills in the keys that are missing.
    pub fn position(&self, defaults: &Setup) -> Result<Position, NotationError> {
        self.play(&self.setup(defaults)?)
    }

    /// The request that a position's text is, if it is a JSON object that gives a board.
    pub(super) fn embedded(text: &str) -> Option<Request> {
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let request: Request = text
            .starts_with('{')
            .then(|| serde_json::from_str(text).ok())??;
        let keys = [
            &request.game,
            &request.board,
            &request.position,
            &request.after,
        ];
        keys.iter().any(|key| key.is_some()).then_some(request)
    }

    /// The position asked for, where `setup` is no default but a demand.
    pub(super) fn position_agreeing_with(&self, setup: &Setup) -> Result<Position, NotationError> {
        self.play(&setup.with_caption(self.setup(&Setup::default())?)?)
    }

    fn play(&self, setup: &Setup) -> Result<Position, NotationError> {
        let mut position = match self.stones() {
            Some(stones) => setup.read(&text(stones))?,
            None => setup.empty()?,
        };
        if let Some(after) = &self.after {
            for cell in position.read_moves(&text(after))? {
                position.play(cell)?;
            }
        }
        Ok(position)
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
        self.position
            .as_ref()
            .or(self.board.as_ref().filter(|board| !is_size(board)))
    }

    fn setup(&self, defaults: &Setup) -> Result<Setup, NotationError> {
        let mut setup = *defaults;
        if let Some(name) = &self.game {
            setup = Setup::from(&Game::named(&text(name))?);
            setup.turn = defaults.turn;
        }
        if let Some(board) = &self.board
            && (self.position.is_some() || self.stones().is_none())
        {
            setup.shape = Some(text(board).parse()?);
        }
        if let Some(k) = self.k.as_ref().map(text) {
            // Spreadsheets and data frames write 3 as 3.0.
            let number = k
                .trim()
                .parse()
                .ok()
                .filter(|&k: &f64| k >= 0.0 && k.fract() == 0.0);
            let refusal = || unreadable!("k must be a whole number, not {}", quote(&k));
            setup.k = Some(number.ok_or_else(refusal)? as usize);
        }
        if let Some(rules) = self.rules.as_ref().map(text) {
            let names = rules.split(|c: char| !c.is_alphanumeric());
            setup.rules = Rules::from_names(names.filter(|name| !name.is_empty()))?;
        }
        if let Some(turn) = &self.turn {
            setup.turn = Some(text(turn).parse()?);
        }
        Ok(setup)
    }
}

/// A string's own text, or any other value as JSON.
fn text(json: &Json) -> Cow<'_, str> {
    match json.as_str() {
        Some(text) if text.is_ascii() || text.len() > Setup::MAX_TEXT => text.into(),
        Some(text) => clean(text).into(),
        None => json.to_string().into(),
    }
}

/// Reads `x` or `o`, in either case.
impl std::str::FromStr for Side {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Side, NotationError> {
        match text.trim() {
            "x" | "X" => Ok(Side::X),
            "o" | "O" => Ok(Side::O),
            _ => Err(unreadable!("{} is not a side: give x or o", quote(text))),
        }
    }
}
