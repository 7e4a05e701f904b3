//! Piskvork's `.psq`, the format of the Gomocup tournament.
//!
//! The first line has the board's size. Each move is a line with its column, its row from the top,
//! both from 1, and its time. The players' names and a result code may follow, and in Gomocup's
//! records a last line such as `1,Renju`, which names the tournament and so its rules.
//!
//! ```text
//! Piskvorky 15x15, 11:11, 0
//! 8,8,120
//! 9,7,95
//! ```

use super::{ORDINARY, Stated, cell, gomoku, rules_named, several_games};
use crate::game::Shape;
use crate::notation::clean::{clean, is_number};
use crate::notation::{NotationError, Reading, Setup, quote, unreadable};

const SIGNATURE: &str = "piskvorky ";

/// The record that the text holds, from just after its signature.
pub fn find(text: &str) -> Option<&str> {
    let is_signature = |bytes: &[u8]| bytes.eq_ignore_ascii_case(SIGNATURE.as_bytes());
    let mut windows = text.as_bytes().windows(SIGNATURE.len());
    let record = text[windows.position(is_signature)? + SIGNATURE.len()..].trim_start();
    // A title may name the game and its size too, but has no levels after them.
    let header = record.lines().next()?;
    (header.starts_with(|c: char| c.is_ascii_digit()) && header.contains([',', ';', '\t']))
        .then_some(record)
}

pub fn read(record: &str, setup: &Setup) -> Result<Reading, NotationError> {
    if find(record).is_some() {
        return Err(several_games());
    }
    let record = clean(record);
    let mut lines = record.lines().filter(|line| !fields(line).is_empty());
    let header = fields(lines.next().unwrap_or_default());
    let shape: Shape = header.first().unwrap_or(&"").parse()?;
    let mut reading = gomoku(setup, shape)?.start()?;
    let mut ending = None;
    for line in lines {
        let number = reading.moves().len() + 1;
        let is_damaged =
            |line| unreadable!("{} is not column,row,time", quote(line)).in_move(number);
        match (point(line), ending) {
            (Some(point), None) => cell(shape, point, &quote(line))
                .and_then(|cell| reading.advance(cell))
                .map_err(|error| error.in_move(number))?,
            (Some(_), Some(ending)) => return Err(is_damaged(ending)),
            (None, None) if is_flawed_move(line) => return Err(is_damaged(line)),
            (None, _) => ending = ending.or(Some(line)),
        }
    }
    match reading.moves().is_empty() {
        true => Err(unreadable!("the Piskvork record has no moves")),
        false => Ok(reading),
    }
}

pub fn rules(record: &str) -> Stated {
    let record = clean(record);
    let stated = record.lines().filter_map(tournament).find_map(rules_named);
    stated.unwrap_or(ORDINARY)
}

/// The name in a line such as `2,Standard1`, or in one that is only such a word.
fn tournament(line: &str) -> Option<&str> {
    let (number, name) = line.split_once([',', ';', '\t']).unwrap_or(("0", line));
    let is_punctuation = |c: char| !c.is_alphanumeric();
    // The players' names are those of files.
    (is_number(number.trim_matches(is_punctuation)) && !name.contains('.'))
        .then(|| name.trim_matches(is_punctuation))
}

fn fields(line: &str) -> Vec<&str> {
    let fields = line.split([',', ';', '\t', ' ', '"']);
    fields.filter(|field| !field.is_empty()).collect()
}

/// The column and the row of a move's line, from 0.
fn point(line: &str) -> Option<[usize; 2]> {
    let from_zero = |text: &str| text.parse().ok().map(|n: usize| n.wrapping_sub(1));
    match *fields(line) {
        [column, row, ..] => Some([from_zero(column)?, from_zero(row)?]),
        _ => None,
    }
}

/// Whether a line that is no move is no name or result code either.
fn is_flawed_move(line: &str) -> bool {
    let fields = fields(line);
    let has_digit = |field: &&str| field.starts_with(|c: char| c.is_ascii_digit());
    line.contains([',', ';', '\t']) && fields.len() > 1 && fields[1..].iter().any(has_digit)
        || line.trim_end().ends_with(',') && line.matches(',').count() == 1 && is_number(fields[0])
}
