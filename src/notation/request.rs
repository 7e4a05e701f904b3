//! A position asked for as a JSON object.

use serde::Deserialize;
use serde_json::Value as Json;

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
    /// The position asked for, after its moves. `defaults` fills in the keys that are missing.
    pub fn position(&self, defaults: &Setup) -> Result<Position, NotationError> {
        let setup = self.setup(defaults)?;
        let mut position = match &self.position {
            Some(position) => setup.read(&text(position))?,
            None => setup.empty()?,
        };
        if let Some(after) = &self.after {
            for cell in position.read_moves(&text(after))? {
                position.play(cell)?;
            }
        }
        Ok(position)
    }

    fn setup(&self, defaults: &Setup) -> Result<Setup, NotationError> {
        let mut setup = *defaults;
        if let Some(name) = &self.game {
            setup = Setup::from(&Game::named(&text(name))?);
            setup.turn = defaults.turn;
        }
        if let Some(board) = &self.board {
            setup.shape = Some(text(board).parse()?);
        }
        if let Some(k) = self.k.as_ref().map(text) {
            let refusal = |_| unreadable!("k must be a whole number, not {}", quote(&k));
            setup.k = Some(k.trim().parse().map_err(refusal)?);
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
fn text(json: &Json) -> std::borrow::Cow<'_, str> {
    json.as_str()
        .map_or_else(|| json.to_string().into(), Into::into)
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
