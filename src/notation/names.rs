//! The names of cells, with row 1 at the top or at the bottom.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{NotationError, quote, unreadable};
use crate::game::{Cell, Foul, Game, Position, PositionError, Shape};

/// Where row 1 is, in cells' names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowsFrom {
    /// `a1` is top left.
    #[default]
    Top,
    /// `a1` is bottom left, as players of gomoku and Connect Four write it.
    Bottom,
}

impl RowsFrom {
    /// Whether this is the default, which JSON answers leave out.
    pub fn is_top(&self) -> bool {
        *self == RowsFrom::Top
    }
}

/// Reads `top` or `bottom`, in either case.
impl FromStr for RowsFrom {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<RowsFrom, NotationError> {
        match text.trim().to_lowercase().as_str() {
            "top" => Ok(RowsFrom::Top),
            "bottom" => Ok(RowsFrom::Bottom),
            _ => Err(unreadable!(
                "rows count from the top or the bottom, not from {}",
                quote(text)
            )),
        }
    }
}

/// How one game's cells are named.
///
/// ```
/// use linesum::{Game, Names, RowsFrom};
///
/// let game = Game::named("connect4")?;
/// let corner = game.shape().cell(0).unwrap();
/// assert_eq!(Names::new(&game, RowsFrom::Top).cell(corner), "a1");
/// assert_eq!(Names::new(&game, RowsFrom::Bottom).cell(corner), "a6");
/// # Ok::<(), linesum::GameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Names {
    shape: Shape,
    has_gravity: bool,
    rows_from: RowsFrom,
}

impl Names {
    /// The names of this game's cells.
    pub fn new(game: &Game, rows_from: RowsFrom) -> Names {
        Names {
            shape: game.shape(),
            has_gravity: game.rules().gravity,
            rows_from,
        }
    }

    /// Where row 1 is.
    pub fn rows_from(self) -> RowsFrom {
        self.rows_from
    }

    /// A cell's name, as in `b3` or `b3:2`.
    pub fn cell(self, cell: Cell) -> String {
        self.shape.cell_name(self.mirrored(cell))
    }

    /// The names of these cells, separated by spaces.
    pub fn list(self, cells: &[Cell]) -> String {
        let names: Vec<String> = cells.iter().map(|&cell| self.cell(cell)).collect();
        names.join(" ")
    }

    /// The number that a cell's row has in its name.
    pub fn row(self, cell: Cell) -> usize {
        self.shape.coordinates(self.mirrored(cell))[1] + 1
    }

    /// A move as JSON answers give it: `{"name": "b2", "cell": 4}`, and under gravity its `column`.
    pub fn json(self, cell: Cell) -> NamedMove {
        NamedMove {
            name: self.cell(cell),
            cell: cell.index(),
            column: (self.has_gravity).then(|| cell.index() % self.shape.last_stride()),
        }
    }

    /// The same error, with its cell under this name.
    pub(super) fn reword(self, error: PositionError) -> PositionError {
        let rename = |name: String| {
            let mut cells = self.shape.cells();
            let cell = cells.find(|&cell| self.shape.cell_name(cell) == name);
            cell.map_or(name, |cell| self.cell(cell))
        };
        match error {
            PositionError::Floating(name) => PositionError::Floating(rename(name)),
            PositionError::Taken(name) => PositionError::Taken(rename(name)),
            other => other,
        }
    }

    /// The cell that has this one's name when rows count from the top, and the other way round.
    pub(super) fn mirrored(self, cell: Cell) -> Cell {
        if self.rows_from.is_top() {
            return cell;
        }
        let mut coordinates = self.shape.coordinates(cell);
        coordinates[1] = self.shape.side(1) - 1 - coordinates[1];
        self.shape.cell_at(coordinates).unwrap_or(cell)
    }
}

/// A move in JSON, from [`Names::json`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NamedMove {
    name: String,
    cell: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
}

/// A move that renju forbids, in JSON: its keys, and why as `foul`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ForbiddenMove {
    #[serde(flatten)]
    name: NamedMove,
    foul: Foul,
}

impl ForbiddenMove {
    /// Those of a position, in reading order. `None` unless X is to move under renju.
    pub fn all(position: &Position, names: Names) -> Option<Vec<ForbiddenMove>> {
        let moves = position.forbidden().map(|(cell, foul)| ForbiddenMove {
            name: names.json(cell),
            foul,
        });
        (position.game().rules().can_foul(position.turn())).then(|| moves.collect())
    }
}

/// The column, from 1, that one or two letters name.
pub(super) fn column_number(letters: &str) -> Option<usize> {
    let place = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a') + 1;
    (matches!(letters.len(), 1 | 2) && letters.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .then(|| letters.bytes().fold(0, |column, l| column * 26 + place(l)))
}
