//! The forms in which programs, sites and contests keep their games. Nothing in them is guessed at.

mod c5;
mod charset;
mod connectx;
mod link;
mod pgn;
mod psq;
mod rec;
mod rif;
mod sgf;

use super::clean::clean;
use super::{Caption, NotationError, Note, Reading, RowsFrom, Setup, unreadable};
use crate::game::{Cell, Shape};

/// Finds a format's record, which runs to the end of the text.
type Find = fn(&str) -> Option<&str>;
type Read = fn(&str, &Setup) -> Result<Reading, NotationError>;

const FORMATS: [(Find, Read); 7] = [
    (link::find, link::read),
    (connectx::find, connectx::read),
    (sgf::find, sgf::read),
    (psq::find, psq::read),
    (c5::find, c5::read),
    (rif::find, rif::read),
    (pgn::find, pgn::read),
];

/// The game that the text records, if it is in one of these formats.
pub fn read(text: &str, setup: &Setup) -> Option<Result<Reading, NotationError>> {
    let text = text.trim_start_matches('\u{feff}');
    let found = FORMATS
        .iter()
        .find_map(|&(find, read)| Some((find(text)?, read)));
    let (record, read) = found.or_else(|| Some((rec::find(text, setup)?, rec::read as Read)))?;
    let caption = Caption::of(&clean(&text[..text.len() - record.len()]));
    Some(caption.read(setup, |setup| read(record, setup)))
}

/// A game of five in a row from its moves' names, whose rows count from the bottom. The format implies
/// these `rules`, which are not played.
fn from_names<'a>(
    setup: &Setup,
    shape: Shape,
    names: impl IntoIterator<Item = &'a str>,
    rules: &str,
) -> Result<Reading, NotationError> {
    let rows_from = Some(RowsFrom::Bottom);
    let own = Setup {
        rows_from,
        ..gomoku(setup, shape)?
    };
    let mut reading = own.start()?;
    for (name, number) in names.into_iter().zip(1..) {
        let cell = own.read_move(reading.position(), name);
        (cell.and_then(|cell| reading.advance(cell))).map_err(|error| error.in_move(number))?;
    }
    reading.setup.rows_from = setup.rows_from.or(rows_from);
    reading.notes.push(Note::OtherRules(rules.into()));
    Ok(reading)
}

/// The given board, else the usual one.
fn usual_board(setup: &Setup) -> Result<Shape, NotationError> {
    Ok(setup.shape.map_or_else(|| Shape::new(&[15, 15]), Ok)?)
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
