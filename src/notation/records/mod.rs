//! The files in which gomoku programs keep their games. Nothing in them is guessed at.

mod charset;
mod psq;
mod sgf;

use super::clean::clean;
use super::{Caption, NotationError, Reading, Setup, unreadable};
use crate::game::{Cell, Shape};

/// The game that the text records, if it is in one of these formats.
pub fn read(text: &str, setup: &Setup) -> Option<Result<Reading, NotationError>> {
    let (record, read): (_, fn(&str, &Setup) -> _) = match sgf::find(text) {
        Some(record) => (record, sgf::read),
        None => (psq::find(text)?, psq::read),
    };
    let caption = Caption::of(&clean(&text[..text.len() - record.len()]));
    Some(caption.read(setup, |setup| read(record, setup)))
}

/// Whether a name is that of rules under which some fives or sixes do not win.
fn is_stricter(name: &str) -> bool {
    const WORDS: [&str; 6] = ["renju", "rif", "standard", "exact", "caro", "pente"];
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphabetic());
    words.any(|word| WORDS.iter().any(|known| word.starts_with(known)))
}

/// The setup for a record on this board: five in a row, unless it has a k already.
fn gomoku(setup: &Setup, shape: Shape) -> Result<Setup, NotationError> {
    setup.with_caption(Setup {
        shape: Some(shape),
        k: shape.sides().any(|side| side >= 5).then_some(5),
        ..Setup::default()
    })
}

/// The cell in this column and this row from the top, both from 0.
fn cell(shape: Shape, [column, row]: [usize; 2], written: &str) -> Result<Cell, NotationError> {
    let cell = shape.cell_at([column, row, 0, 0]);
    cell.ok_or_else(|| unreadable!("{written} is off the record's {shape} board"))
}

fn several_games() -> NotationError {
    unreadable!("the text holds several records: give one at a time")
}
