//! From text and what is known beforehand to a legal position.

use std::cell::RefCell;
use std::str::FromStr;

use super::{NotationError, unreadable};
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
    /// Reads a position.
    pub fn read(&self, text: &str) -> Result<Position, NotationError> {
        let text = text.trim();
        let stone = |mark| match mark {
            'x' => Ok(Some(Side::X)),
            'o' => Ok(Some(Side::O)),
            '.' => Ok(None),
            _ => Err(unreadable!("`{mark}` is not a mark")),
        };
        let cells = text.chars().filter(|&c| c != '/').map(stone);
        let cells: Vec<_> = cells.collect::<Result<_, _>>()?;
        let mut sides = Vec::new();
        for separator in ["/", "//", "///", "////"] {
            let first = text.split(separator).next().unwrap_or_default();
            let count = first.chars().filter(|&c| c != '/').count();
            sides.push(count / sides.iter().product::<usize>().max(1));
            if count == cells.len() {
                break;
            }
        }
        let shape = match (sides.len(), self.shape) {
            (1, Some(shape)) => shape,
            (1, None) => Shape::new(&[cells.len().isqrt(); 2])?,
            _ => Shape::new(&sides)?,
        };
        Ok(Position::from_cells(&self.game(shape)?, &cells, self.turn)?)
    }

    /// The empty board.
    pub fn empty(&self) -> Result<Position, NotationError> {
        let shape = self.shape.map_or_else(|| Shape::new(&[3, 3]), Ok)?;
        let first = self.turn.unwrap_or(Side::X);
        Ok(Position::empty(&self.game(shape)?, first))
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
