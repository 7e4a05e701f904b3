//! The cell that a move means: `b2`, `b3:2`, a column under gravity, or a `(row, column)` pair.

use std::str::FromStr;

use super::clean::{clean, is_number};
use super::move_list::{self, Move, has_columns};
use super::names::column_number;
use super::setup::check_length;
use super::{Names, NotationError, Reading, Remedy, RowsFrom, Setup, quote, unreadable};
use crate::game::{Cell, Position, PositionError, Shape};

/// How bare numbers count: columns under gravity, and `(row, column)` pairs from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CountFrom {
    /// The first is 0.
    Zero,
    /// The first is 1.
    One,
}

impl CountFrom {
    /// The number of the first row or column.
    pub fn first(self) -> usize {
        usize::from(self == CountFrom::One)
    }
}

/// Reads `0` or `1`.
impl FromStr for CountFrom {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<CountFrom, NotationError> {
        match text.trim().trim_end_matches(".0") {
            "0" => Ok(CountFrom::Zero),
            "1" => Ok(CountFrom::One),
            _ => Err(unreadable!(
                "numbers count from 0 or 1, not from {}",
                quote(text)
            )),
        }
    }
}

impl Position {
    /// Reads one legal move: a cell's name such as `b2` or `b3:2`. Under gravity a column will
    /// do, as its number from 1 or its letter; on a cube, as a name without the layer.
    pub fn read_move(&self, text: &str) -> Result<Cell, NotationError> {
        self.fixed_setup().read_move(self, text)
    }

    /// Reads moves that can be played one after another from this position: names (`b2 a1`), or a
    /// JSON array of names or cell numbers (`[4, 0]`). Under gravity, digits are columns, from 1
    /// unless one of them is 0.
    pub fn read_moves(&self, text: &str) -> Result<Vec<Cell>, NotationError> {
        let mut reading = Reading::new(self.clone(), self.fixed_setup());
        reading.play(text)?;
        Ok(reading.moves().to_vec())
    }

    /// A setup that leaves nothing about the game or its names open, for errors to ask for.
    fn fixed_setup(&self) -> Setup {
        Setup {
            rows_from: Some(RowsFrom::Top),
            ..Setup::from(self.game())
        }
    }
}

impl Setup {
    /// As [`Position::read_move`], with rows and numbers counted as this setup says.
    pub fn read_move(&self, position: &Position, text: &str) -> Result<Cell, NotationError> {
        check_length(text)?;
        let text = clean(text);
        let pairs = move_list::pairs(text.trim(), has_columns(position.game()), self.count_from);
        let written = match pairs.as_deref() {
            Some(&[pair]) => Move::Pair(pair),
            _ => Move::Word(text.trim().to_owned()),
        };
        let cell = self.locate(position, &written)?;
        let names = self.names(position);
        position.after(cell).map_err(|error| names.reword(error))?;
        Ok(cell)
    }

    fn names(&self, position: &Position) -> Names {
        Names::new(position.game(), self.rows_from.unwrap_or_default())
    }

    /// The cell that a move means, legal or not.
    pub(super) fn locate(
        &self,
        position: &Position,
        written: &Move,
    ) -> Result<Cell, NotationError> {
        let shape = position.game().shape();
        match *written {
            _ if position.outcome().is_some() => Err(PositionError::GameOver.into()),
            Move::Word(ref word) if is_number(word) => self.locate_column(position, word),
            Move::Word(ref word) => self.locate_name(position, word),
            Move::Column(side, _) if side != position.turn() => Err(unreadable!(
                "it is {}'s turn, and not {side}'s",
                position.turn()
            )),
            Move::Column(_, ref column) => self.locate_column(position, column),
            Move::Pair(pair) => self.locate_pair(shape, pair),
            Move::Index(index) => {
                let cell = shape.cell(index).ok_or(PositionError::OffBoard(index))?;
                let may_be_column = has_columns(position.game()) && index <= shape.side(0);
                match may_be_column && self.count_from.is_none() && position.after(cell).is_err() {
                    true => Err(unreadable!(Remedy::CountFrom =>
                        "numbers in a JSON array are cells, and cell {index} cannot be played; \
                         if they are columns, say how they count"
                    )),
                    false => Ok(cell),
                }
            }
        }
    }

    fn locate_pair(&self, shape: Shape, [row, column]: [usize; 2]) -> Result<Cell, NotationError> {
        let pair = format!("({row}, {column})");
        if shape.sides().len() > 2 {
            return Err(unreadable!(
                "{pair} has no layer: name the cell, {}",
                name_range(shape)
            ));
        }
        let first = self.count_from.map(CountFrom::first).ok_or_else(|| {
            unreadable!(Remedy::CountFrom =>
                "{pair} is a (row, column) pair, and those count from 0 or from 1: say which"
            )
        })?;
        let cell = shape.cell_at([column.wrapping_sub(first), row.wrapping_sub(first), 0, 0]);
        cell.ok_or_else(|| {
            let [right, bottom] = [0, 1].map(|axis| shape.side(axis) + first - 1);
            self.off_board(
                &pair,
                &format!("from ({first}, {first}) to ({bottom}, {right})"),
            )
        })
    }

    fn locate_column(&self, position: &Position, text: &str) -> Result<Cell, NotationError> {
        let shape = position.game().shape();
        if !has_columns(position.game()) {
            let reason = format!(
                "{} is a bare number, and people count cells in different ways: name the cell, {}",
                quote(text),
                name_range(shape)
            );
            let fits_connect4 = text.len() > 1 && !text.contains(['8', '9']) && self.k.is_none();
            return Err(match fits_connect4 {
                true => unreadable!(Remedy::Game(Some("connect4")) =>
                    "{reason}; if the digits are columns, choose a game with gravity"
                ),
                false => NotationError::Unreadable(reason),
            });
        }
        let first = self.count_from.map_or(1, CountFrom::first);
        let column = text.parse().unwrap_or(usize::MAX).wrapping_sub(first);
        let top = shape.cell_at([column, 0, 0, 0]).ok_or_else(|| {
            let last = shape.side(0) + first - 1;
            let reason = format!(
                "there is no column {}: they run from {first} to {last}",
                quote(text)
            );
            self.asking_for_the_game(reason)
        })?;
        landing(position, top, text)
    }

    fn locate_name(&self, position: &Position, text: &str) -> Result<Cell, NotationError> {
        let (game, shape) = (position.game(), position.game().shape());
        let axes = shape.sides().len();
        let falls = |given: usize| game.rules().gravity && given == axes - 1;
        let given = coordinates(text).filter(|given| given.len() == axes || falls(given.len()));
        let given = given.ok_or_else(|| {
            unreadable!(
                "{} is not a move: name a cell, {}",
                quote(text),
                name_range(shape)
            )
        })?;
        let at = [0, 1, 2, 3].map(|axis| given.get(axis).map_or(0, |n| n.wrapping_sub(1)));
        let cell = shape.cell_at(at);
        let cell = cell.ok_or_else(|| self.off_board(&quote(text), &name_range(shape)))?;
        let cell = match given.len() {
            1 => cell,
            _ => self.names(position).mirrored(cell),
        };
        if given.len() < axes {
            return landing(position, cell, text);
        }
        let floats = |cell| matches!(position.after(cell), Err(PositionError::Floating(_)));
        let is_legal_from_the_bottom = || {
            let mirrored = Names::new(game, RowsFrom::Bottom).mirrored(cell);
            position.after(mirrored).is_ok()
        };
        match has_columns(game)
            && self.rows_from.is_none()
            && floats(cell)
            && is_legal_from_the_bottom()
        {
            true => Err(unreadable!(Remedy::RowsFrom =>
                "a stone at {text} would float, since a1 is top left; \
                 if rows count from the bottom, say so"
            )),
            false => Ok(cell),
        }
    }

    fn off_board(&self, written: &str, range: &str) -> NotationError {
        self.asking_for_the_game(format!("{written} is off the board, which runs {range}"))
    }

    /// The error for a move that a larger board would have room for.
    fn asking_for_the_game(&self, reason: String) -> NotationError {
        match self.shape {
            Some(_) => NotationError::Unreadable(reason),
            None => {
                unreadable!(Remedy::Game(None) => "{reason}; for another board, choose the game")
            }
        }
    }
}

/// Where a stone comes to rest that is dropped at `top`.
fn landing(position: &Position, top: Cell, text: &str) -> Result<Cell, NotationError> {
    let column = std::iter::successors(Some(top), |&cell| position.game().support(cell));
    let free = column.take_while(|&cell| position.stone(cell).is_none());
    free.last()
        .ok_or_else(|| unreadable!("column {} is full", quote(text)))
}

/// The coordinates, each from 1, in a name such as `b3:2` or in a column's letters.
fn coordinates(text: &str) -> Option<Vec<usize>> {
    let number = |text: &str| is_number(text).then(|| text.parse().unwrap_or(usize::MAX));
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let column = column_number(&text[..text.len() - rest.len()])?;
    let further = rest.split(':').filter(|_| !rest.is_empty());
    let further = further.map(|part| number(part.trim()));
    std::iter::once(Some(column)).chain(further).collect()
}

/// As in `from a1 to c3`.
fn name_range(shape: Shape) -> String {
    let [first, last] = [0, shape.cell_count() - 1].map(|index| shape.cell_name(Cell::new(index)));
    format!("from {first} to {last}")
}
