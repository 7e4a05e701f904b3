//! Moves as text: `b2`, `b3:2`, lists of them, and columns under gravity.

use serde_json::Value as Json;

use super::clean::{clean, is_number};
use super::setup::check_length;
use super::{NotationError, quote, unreadable};
use crate::game::{Cell, Position, PositionError, Shape};

/// One move of a list, not yet matched to a board.
enum Move<'a> {
    Text(&'a str),
    /// A JSON number: the cell's place in reading order.
    Index(u64),
}

impl Position {
    /// Reads one legal move: a cell's name such as `b2` or `b3:2`. Under gravity a column will
    /// do, as its number from 1 or its letter; on a cube, as a name without the layer.
    pub fn read_move(&self, text: &str) -> Result<Cell, NotationError> {
        check_length(text)?;
        let cell = self.locate(clean(text).trim())?;
        self.after(cell)?;
        Ok(cell)
    }

    /// Reads moves that can be played one after another from this position: names (`b2 a1`), or a
    /// JSON array of names or cell numbers (`[4, 0]`). Under gravity, digits are columns from 1.
    pub fn read_moves(&self, text: &str) -> Result<Vec<Cell>, NotationError> {
        check_length(text)?;
        let text = clean(text);
        let text = text.trim();
        match serde_json::from_str::<Vec<Json>>(text) {
            Ok(array) => self.follow(array.iter().map(Move::from_json)),
            Err(_) => {
                // `[4 0]` could be cells or columns, so numbers in brackets must be real JSON.
                let is_bracketed = text.starts_with('[');
                self.follow(self.split_moves(text).map(|word| {
                    match is_bracketed && is_number(word) {
                        true => Err(unreadable!("cell numbers need a JSON array, as in [4, 0]")),
                        false => Ok(Move::Text(word)),
                    }
                }))
            }
        }
    }

    fn follow<'a>(
        &self,
        moves: impl Iterator<Item = Result<Move<'a>, NotationError>>,
    ) -> Result<Vec<Cell>, NotationError> {
        let mut position = self.clone();
        let mut play = |next: Move| {
            let cell = match next {
                Move::Text(text) => position.locate(text.trim())?,
                Move::Index(index) => {
                    let index = usize::try_from(index).unwrap_or(usize::MAX);
                    let cell = self.game().shape().cell(index);
                    cell.ok_or(PositionError::OffBoard(index))?
                }
            };
            position.play(cell)?;
            Ok(cell)
        };
        let numbered = |(next, number): (Result<Move, _>, usize)| {
            next.and_then(&mut play)
                .map_err(|reason| NotationError::InList {
                    number,
                    reason: Box::new(reason),
                })
        };
        moves.zip(1..).map(numbered).collect()
    }

    /// The moves of a list, which may run together where that leaves no doubt: `b2a1`, `4453`.
    fn split_moves<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let digits_are_moves = self.has_columns() && self.game().shape().side(0) <= 9;
        let words = text.split(|c: char| c.is_whitespace() || ",;[]'\"".contains(c));
        words.flat_map(move |word| {
            // The numbering of `1. b2 a1 2. c3` is no move.
            let mut rest = match word.split_once('.') {
                Some((number, name)) if is_number(number) && !is_number(name) => name,
                _ => word,
            };
            let by_digit = digits_are_moves && is_number(rest);
            std::iter::from_fn(move || {
                let mut pairs = rest.as_bytes().windows(2);
                let ends = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic();
                let end = pairs.position(|pair| by_digit || ends(pair));
                let (first, tail) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
                rest = tail;
                (!first.is_empty()).then_some(first)
            })
        })
    }

    /// Whether a column alone makes a move.
    fn has_columns(&self) -> bool {
        self.game().rules().gravity && self.game().shape().sides().len() == 2
    }

    /// The cell that a move names, legal or not.
    fn locate(&self, text: &str) -> Result<Cell, NotationError> {
        let shape = self.game().shape();
        let axes = shape.sides().len();
        let (quoted, names) = (|| quote(text), || name_range(shape));
        if self.outcome().is_some() {
            return Err(PositionError::GameOver.into());
        } else if is_number(text) && !self.has_columns() {
            return Err(unreadable!(
                "{} is a bare number, and people count cells in different ways: name the cell, {}",
                quoted(),
                names()
            ));
        }
        let falls = |given: usize| self.game().rules().gravity && given == axes - 1;
        let given = coordinates(text)
            .filter(|given| given.len() == axes || falls(given.len()))
            .ok_or_else(|| unreadable!("{} is not a move: name a cell, {}", quoted(), names()))?;
        let mut at = [0; Shape::MAX_AXES];
        for (axis, coordinate) in given.iter().enumerate() {
            at[axis] = coordinate.wrapping_sub(1);
        }
        let cell = shape.cell_at(at).ok_or_else(|| match given.len() {
            1 => unreadable!(
                "there is no column {}: they run from 1 to {}",
                quoted(),
                shape.side(0)
            ),
            _ => unreadable!("{} is off the board, which runs {}", quoted(), names()),
        })?;
        if given.len() == axes {
            return Ok(cell);
        }
        let column = std::iter::successors(Some(cell), |&cell| self.game().support(cell));
        let landing = column.take_while(|&cell| self.stone(cell).is_none()).last();
        landing.ok_or_else(|| unreadable!("column {} is full", quoted()))
    }
}

impl Move<'_> {
    /// A name, a cell number, or a move as the program prints it: `{"name": "b2", "cell": 4}`.
    fn from_json(json: &Json) -> Result<Move<'_>, NotationError> {
        let plain = json.get("name").or(json.get("cell")).unwrap_or(json);
        let read = plain
            .as_str()
            .map(Move::Text)
            .or(plain.as_u64().map(Move::Index));
        read.ok_or_else(|| {
            unreadable!(
                "{} is neither a cell's name nor its number",
                quote(&json.to_string())
            )
        })
    }
}

/// The coordinates, each from 1, in a name such as `b3:2`, a column's letters or a column's number.
fn coordinates(text: &str) -> Option<Vec<usize>> {
    let number = |text: &str| is_number(text).then(|| text.parse().unwrap_or(usize::MAX));
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let letters = &text[..text.len() - rest.len()];
    if letters.is_empty() {
        return Some(vec![number(text)?]);
    } else if letters.len() > 2 {
        return None;
    }
    let place = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a') + 1;
    let column = letters
        .bytes()
        .fold(0, |column, letter| column * 26 + place(letter));
    let further = rest.split(':').filter(|_| !rest.is_empty());
    let further = further.map(|part| number(part.trim()));
    std::iter::once(Some(column)).chain(further).collect()
}

/// As in `from a1 to c3`.
fn name_range(shape: Shape) -> String {
    let [first, last] = [0, shape.cell_count() - 1].map(|index| shape.cell_name(Cell::new(index)));
    format!("from {first} to {last}")
}
