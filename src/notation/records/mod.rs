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
use super::{Caption, NotationError, Reading, Remedy, RowsFrom, Setup, unreadable};
use crate::game::{Cell, Shape};

/// Finds a format's record, which runs to the end of the text.
type Find = fn(&str) -> Option<&str>;
type Read = fn(&str, &Setup) -> Result<Reading, NotationError>;

/// Reads what a record says of its rules.
type ReadRules = fn(&str) -> Stated;

const FORMATS: [(Find, Read, ReadRules); 7] = [
    (link::find, link::read, |_| ORDINARY),
    (connectx::find, connectx::read, |_| ORDINARY),
    (sgf::find, sgf::read, sgf::rules),
    (psq::find, psq::read, psq::rules),
    (c5::find, c5::read, |_| Stated::Rules(&["renju"])),
    (rif::find, rif::read, |_| Stated::Nothing),
    (pgn::find, pgn::read, |_| Stated::Nothing),
];

/// What a record says of which rows win.
pub enum Stated {
    /// The rules with these names.
    Rules(&'static [&'static str]),
    Unplayed(String),
    /// Its format is used for several rules.
    Nothing,
}

const ORDINARY: Stated = Stated::Rules(&[]);

/// The game that the text records, if it is in one of these formats.
pub fn read(text: &str, setup: &Setup) -> Option<Result<Reading, NotationError>> {
    let text = text.trim_start_matches('\u{feff}');
    let mut formats = FORMATS.iter();
    let found = formats.find_map(|&(find, read, rules)| find(text).map(|r| (r, read, rules(r))));
    let by_shape = || Some((rec::find(text, setup)?, rec::read as Read, ORDINARY));
    let (record, read, rules) = found.or_else(by_shape)?;
    let mut caption = Caption::of(&clean(&text[..text.len() - record.len()]));
    caption.add(rules);
    Some(caption.read(setup, |setup| read(record, setup)))
}

/// A game of five in a row from its moves' names, whose rows count from the bottom.
fn from_names<'a>(
    setup: &Setup,
    shape: Shape,
    names: impl IntoIterator<Item = &'a str>,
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
    Ok(reading)
}

/// The given board, else the usual one.
fn usual_board(setup: &Setup) -> Result<Shape, NotationError> {
    Ok(setup.shape.map_or_else(|| Shape::new(&[15, 15]), Ok)?)
}

/// The rules with a word of this name, be it of a game, a tournament or an opening rule.
fn rules_named(name: &str) -> Option<Stated> {
    const RENJU: [&str; 7] = [
        "renju",
        "rif",
        "sakata",
        "yamaguchi",
        "soosyrv",
        "taraguchi",
        "有禁手",
    ];
    let lower = name.to_lowercase();
    let has = |known: &[&str]| {
        let mut words = lower.split(|c: char| !c.is_alphabetic());
        words.any(|word| known.iter().any(|known| word.starts_with(known)))
    };
    Some(match () {
        _ if has(&["pente"]) => Stated::Unplayed(name.into()),
        _ if has(&RENJU) => Stated::Rules(&["renju"]),
        _ if has(&["caro"]) => Stated::Rules(&["caro", "exact"]),
        _ if has(&["standard", "exact"]) => Stated::Rules(&["exact"]),
        _ => return None,
    })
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
    unreadable!(Remedy::Batch => "the text holds several records: give one at a time, or all as a batch")
}
