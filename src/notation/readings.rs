//! Every board that a text can be read as.
//!
//! A text is cut into layouts, a layout's words are spelled out as a grid of cells, and a grid's
//! marks are interpreted as stones. Each step may have several outcomes, and all are followed.

use super::grid::{Grid, Layout, Spelling};
use super::line::is_position;
use super::marks::{Stones, interpret, is_foreign, is_marks};
use super::page::{Page, Role};
use super::{NotationError, drawing, line, lists, quote, unreadable};
use crate::game::{Shape, Side};

/// A board that a text can mean. It may be against the rules.
pub struct Reading {
    pub shape: Shape,
    pub stones: Stones,
    pub turn: Option<Side>,
}

/// At least one reading of cleaned text, each of the shape `wanted` if that is given.
pub fn readings(text: &str, wanted: Option<Shape>) -> Result<Vec<Reading>, NotationError> {
    find(&without_cell_brackets(text), wanted).map_err(|error| match error {
        NotationError::Unreadable(_) if is_only_words(text) => {
            NotationError::NoBoard(quote(text.trim()))
        }
        error => error,
    })
}

/// Whether a text that is unreadable is no attempt at a board either.
fn is_only_words(text: &str) -> bool {
    let words = text.split(|c: char| c.is_whitespace() || ",;|\"'[]".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    // A word that is half stones and dots is a board with slips.
    let is_board = |word: &&str| {
        word.len() > 4 && word.matches(['x', 'o', 'X', 'O', '.']).count() * 2 > word.len()
    };
    let cells = words.iter().filter(|word| is_marks(word)).count();
    is_foreign(text) && !words.iter().any(is_board) && (cells < 5 || cells * 2 < words.len())
}

fn find(text: &str, wanted: Option<Shape>) -> Result<Vec<Reading>, NotationError> {
    if let Some(layout) = lists::layout(text)? {
        return decode(&[layout], wanted);
    }
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    match *lines {
        [] => return Err(unreadable!("the position is empty")),
        [only]
            if !text.contains("\t\n") && !text.contains("  \n")
                || text.lines().count() == 1
                || is_position(only.trim()) =>
        {
            return decode(&line::layouts(only), wanted);
        }
        // The written form, wrapped after its slashes.
        [ref first @ .., _]
            if !first.is_empty() && first.iter().all(|line| line.trim_end().ends_with('/')) =>
        {
            let joined: String = lines.iter().map(|line| line.trim()).collect();
            return decode(&line::layouts(&joined), wanted);
        }
        _ => {}
    }
    let page = Page::new(text);
    if let Some(only) = page.only_line() {
        return decode(&line::layouts(only), wanted);
    } else if wanted.is_none() && page.with_role(Role::Row).any(|row| row.contains('/')) {
        return Err(unreadable!(
            "several lines have slashes, so they may be several positions or the layers of one: \
             give one position, or the board's size"
        ));
    }
    // Numbers along the edges are labels only if they cannot be cells.
    decode(&drawing::layouts(&page, false)?, wanted)
        .or_else(|_| decode(&drawing::layouts(&page, true)?, wanted))
}

/// Turns rows such as `[X][ ][O]` into rows with bars, which no list of lists can be taken for.
fn without_cell_brackets(text: &str) -> String {
    let is_cell = |cell: &str| {
        cell.trim()
            .strip_prefix('[')
            .is_some_and(|mark| mark.trim().chars().count() < 2)
    };
    let plain = |line: &str| {
        let cells = line.trim().strip_suffix(']').map(|cells| cells.split(']'));
        match cells.filter(|cells| cells.clone().count() > 1 && cells.clone().all(is_cell)) {
            Some(cells) => {
                cells
                    .map(|cell| cell.trim().replace('[', "|"))
                    .collect::<String>()
                    + "|\n"
            }
            None => format!("{line}\n"),
        }
    };
    text.lines().map(plain).collect()
}

/// The readings of these layouts, or else what is wrong with the likeliest.
fn decode(layouts: &[Layout], wanted: Option<Shape>) -> Result<Vec<Reading>, NotationError> {
    let (mut readings, mut fault) = (Vec::new(), None);
    for layout in layouts {
        for spelling in layout.spellings() {
            match spell(layout, spelling, wanted) {
                Ok(found) => readings.extend(found),
                Err(error) => _ = fault.get_or_insert(error),
            }
        }
    }
    // Where a frame or a rule leaves the size open, a square is no coincidence.
    if readings.iter().any(|reading| is_square(reading.shape)) {
        readings.retain(|reading| is_square(reading.shape));
    }
    match readings.is_empty() {
        true => Err(fault.unwrap_or_else(|| unreadable!("the text holds no board"))),
        false => Ok(readings),
    }
}

fn spell(
    layout: &Layout,
    spelling: Spelling,
    wanted: Option<Shape>,
) -> Result<Vec<Reading>, NotationError> {
    let grid = Grid::new(&layout.pieces, spelling)?;
    let boards = interpret(&grid, layout.columns.is_some())?;
    let shape = grid.shape(wanted)?;
    if let Some(columns) = layout.columns.filter(|&columns| columns != shape.side(0)) {
        return Err(unreadable!(
            "{columns} columns have labels, but the rows have {} cells",
            shape.side(0)
        ));
    } else if layout.is_guess && wanted.is_none() && !is_square(shape) {
        return Ok(Vec::new());
    }
    let turn = layout.turn;
    Ok(boards
        .into_iter()
        .map(|stones| Reading {
            shape,
            stones,
            turn,
        })
        .collect())
}

fn is_square(shape: Shape) -> bool {
    shape.sides().all(|side| side == shape.side(0))
}
