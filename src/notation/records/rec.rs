//! Piskvork's `.rec`: the players' names, then each move's column, row and time, counted from 0.
//! It does not give its board.
//!
//! ```text
//! First
//! Second
//! 10,7,283
//! 10,8,841
//! ```

use super::{cell, gomoku};
use crate::notation::clean::clean;
use crate::notation::{NotationError, Reading, Remedy, Setup, quote, unreadable};

/// It has no signature, so it must not be a board of three columns below two titles.
pub fn find<'a>(text: &'a str, setup: &Setup) -> Option<&'a str> {
    let mut lines = text.lines();
    let is_name = |line: &str| line.contains(char::is_alphabetic);
    let has_names = is_name(lines.next()?) && is_name(lines.next()?);
    let moves = lines.filter(|line| !line.trim().is_empty()).map(numbers);
    let largest = moves
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .flatten()
        .max()?;
    let is_no_board = setup
        .shape
        .map_or(largest > 99, |shape| shape.side(0) > 3 && shape.side(1) > 3);
    (has_names && is_no_board).then_some(text)
}

pub fn read(record: &str, setup: &Setup) -> Result<Reading, NotationError> {
    let shape = setup.shape.ok_or_else(|| {
        unreadable!(Remedy::Game(Some("gomoku")) => "a .rec record does not give its board: choose the game")
    })?;
    let mut reading = gomoku(setup, shape)?.start()?;
    let moves = record
        .lines()
        .skip(2)
        .filter_map(|line| Some((line, numbers(line)?)));
    for ((line, [column, row, _]), number) in moves.zip(1..) {
        let cell = cell(shape, [column, row], &quote(&clean(line)));
        (cell.and_then(|cell| reading.advance(cell))).map_err(|error| error.in_move(number))?;
    }
    Ok(reading)
}

fn numbers(line: &str) -> Option<[usize; 3]> {
    let numbers = line.split(',').map(|field| field.trim().parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
