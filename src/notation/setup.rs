//! From text and what is known beforehand to a legal position.

use std::cell::RefCell;
use std::str::FromStr;

use super::clean::clean;
use super::grid::contradiction;
use super::readings::{Reading, readings};
use super::{NotationError, Request, caption, unreadable, written};
use crate::game::{Game, GameError, Position, Rules, Shape, Side};

/// What is known about a position before it is read. Whatever is left open comes from the text.
///
/// ```
/// let mut setup = linesum::Setup::default();
/// setup.k = Some(3);
/// let position = setup.read("x.../.o../..../....")?;
/// assert_eq!(position.game().to_string(), "4x4, k 3");
/// # Ok::<(), linesum::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The board. By default it is the position's shape, else 3x3.
    pub shape: Option<Shape>,
    /// How many in a row end the game. By default it is [`Shape::default_k`].
    pub k: Option<usize>,
    /// The optional rules.
    pub rules: Rules,
    /// The side to move. By default it follows from the stones.
    pub turn: Option<Side>,
}

impl Setup {
    /// The longest text, in bytes, that is read as a position or a list of moves.
    pub const MAX_TEXT: usize = 64 * 1024;
    /// How deep the brackets of a position may nest.
    pub const MAX_NESTING: usize = 8;

    /// Reads a position in its written form, `xo./.x./..o`, or as people paste it: a drawn grid, a
    /// Markdown table, nested lists, a row of CSV, emoji, or a [`Request`] in JSON.
    ///
    /// A text is accepted only if it can mean just one legal position. Otherwise the error names
    /// the readings, or the row and column at fault.
    pub fn read(&self, text: &str) -> Result<Position, NotationError> {
        check_length(text)?;
        if let Some(reading) = written::read(text, self.shape)? {
            return self.settle(reading);
        }

        if let Some(request) = Request::embedded(text) {
            return request.position_agreeing_with(self);
        }
        let text = clean(text);
        let setup = self.with_caption(caption::read(&text))?;
        let (mut positions, mut fault) = (Vec::new(), None);
        for reading in readings(&text, setup.shape)? {
            match setup.settle(reading) {
                Ok(position) if positions.contains(&position) => {}
                Ok(position) => positions.push(position),
                Err(error) => _ = fault.get_or_insert(error),
            }
        }
        match (<[Position; 1]>::try_from(positions), fault) {
            (Ok([only]), _) => Ok(only),
            (Err(none), Some(fault)) if none.is_empty() => Err(fault),
            (Err(several), _) => Err(ambiguity(&several)),
        }
    }

    /// The empty board.
    pub fn empty(&self) -> Result<Position, NotationError> {
        let shape = self.shape.map_or_else(|| Shape::new(&[3, 3]), Ok)?;
        let first = self.turn.unwrap_or(Side::X);
        Ok(Position::empty(&self.game(shape)?, first))
    }

    /// This setup, with its gaps filled by what the text says of itself.
    pub(super) fn with_caption(&self, caption: Setup) -> Result<Setup, NotationError> {
        if let (Some(found), Some(wanted)) = (caption.shape, self.shape)
            && found != wanted
        {
            return Err(contradiction(found, wanted));
        }
        Ok(Setup {
            shape: self.shape.or(caption.shape),
            k: self.k.or(caption.k),
            rules: Rules {
                gravity: self.rules.gravity || caption.rules.gravity,
                misere: self.rules.misere || caption.rules.misere,
                torus: self.rules.torus || caption.rules.torus,
            },
            turn: self.agreed_turn(caption.turn)?,
        })
    }

    fn agreed_turn(&self, stated: Option<Side>) -> Result<Option<Side>, NotationError> {
        match (stated, self.turn) {
            (Some(stated), Some(given)) if stated != given => Err(unreadable!(
                "the position says that {stated} is to move, but the turn is given as {given}"
            )),
            _ => Ok(stated.or(self.turn)),
        }
    }

    fn settle(&self, reading: Reading) -> Result<Position, NotationError> {
        let (game, turn) = (self.game(reading.shape)?, self.agreed_turn(reading.turn)?);
        Ok(Position::from_cells(&game, &reading.stones, turn)?)
    }

    fn game(&self, shape: Shape) -> Result<Game, GameError> {
        thread_local! {
            /// Positions come in runs of one game, whose lines cost more to derive than a position
            /// does to read.
            static LAST: RefCell<Option<Game>> = const { RefCell::new(None) };
        }
        let k = self.k.unwrap_or_else(|| shape.default_k());
        LAST.with_borrow_mut(|last| match last {
            Some(game) if (game.shape(), game.k(), game.rules()) == (shape, k, self.rules) => {
                Ok(game.clone())
            }
            _ => Ok(last.insert(Game::new(shape, k, self.rules)?).clone()),
        })
    }
}

/// Refuses text that is longer than [`Setup::MAX_TEXT`].
pub(super) fn check_length(text: &str) -> Result<(), NotationError> {
    match text.len() > Setup::MAX_TEXT {
        true => Err(NotationError::TooLong),
        false => Ok(()),
    }
}

fn ambiguity(positions: &[Position]) -> NotationError {
    let written = |position: &Position| format!("{position} {}", position.turn()).to_lowercase();
    NotationError::Ambiguous(positions.iter().map(written).collect())
}

/// The setup that reads positions of this game.
impl From<&Game> for Setup {
    fn from(game: &Game) -> Setup {
        Setup {
            shape: Some(game.shape()),
            k: Some(game.k()),
            rules: game.rules(),
            turn: None,
        }
    }
}

/// Reads a position with the default [`Setup`].
impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Position, NotationError> {
        Setup::default().read(text)
    }
}
