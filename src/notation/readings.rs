//! Every board that a text can be read as.
//!
//! A text is cut into layouts, a layout's words are spelled out as a grid of cells, and a grid's
//! marks are interpreted as stones. Each step may have several outcomes, and all are followed.

use super::grid::{Grid, Layout, Spelling};

use super::labels::without_side_panel;
use super::marks::{Stones, interpret, is_foreign, is_mark, is_marks};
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
    let explain = |error| match (error, text.trim()) {
        (NotationError::Unreadable(_), size) if size.parse::<Shape>().is_ok() => {
            unreadable!(
                "{} is a board's size, not a position: give it with --board",
                quote(size)
            )
        }
        (NotationError::Unreadable(_), words) if is_only_words(words) => {
            NotationError::NoBoard(quote(words))
        }
        (error, _) => error,
    };
    find(&without_cell_brackets(text), wanted).map_err(explain)
}

/// Whether a text that is unreadable is no attempt at a board either.
fn is_only_words(text: &str) -> bool {
    let words = text.split(|c: char| c.is_whitespace() || ",;|\"'[]".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    // A word that is half stones and dots is a board with slips.
    let is_board = |word: &&str| {
        word.len() > 4 && word.matches(['x', 'o', 'X', 'O', '.']).count() * 2 > word.len()
    };
    // A row counts for more than a lone `x` or a number, which titles have too.
    let weight = |word: &&str| if is_mark(word) { 1 } else { word.len().min(3) };
    let cells: usize = words
        .iter()
        .filter(|word| {
            is_marks(word) && !word.contains(|c: char| c.is_ascii_digit()) || is_mark(word)
        })
        .map(weight)
        .sum();
    is_foreign(text) && !words.iter().any(is_board) && (cells < 5 || cells * 2 < words.len())
}

fn find(text: &str, wanted: Option<Shape>) -> Result<Vec<Reading>, NotationError> {
    let lists = lists::layouts(text)?;
    if !lists.is_empty() {
        return decode(&lists, wanted);
    }
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let Some((last, others)) = lines.split_last() else {
        return Err(unreadable!("the position is empty"));
    };
    if text.lines().count() == 1 {
        return decode(&line::layouts(last), wanted);
    }
    let text = without_side_panel(text);
    let page = Page::new(&text);
    let rows: Vec<&str> = page.with_role(Role::Row).map(str::trim).collect();
    if rows.len() > 1 && rows.iter().rev().skip(1).all(|row| row.ends_with('/')) {
        // The written form, wrapped after its slashes.
        return decode(&line::layouts(&rows.concat()), wanted);
    }
    // Numbers along the edges are labels only if they cannot be cells.
    let drawn = |labels| decode(&drawing::layouts(&page, labels)?, wanted);
    if let Some(only) = others
        .is_empty()
        .then_some(*last)
        .or_else(|| page.only_line())
    {
        // The other rows may be all blanks.
        let is_square =
            |readings: &Vec<Reading>| readings[0].shape.side(1) > 2 && is_square(readings[0].shape);
        return decode(&line::layouts(only), wanted)
            .or_else(|error| drawn(false).ok().filter(is_square).ok_or(error));
    } else if wanted.is_none() && rows.iter().filter(|row| row.contains('/')).count() > 1 {
        return Err(unreadable!(
            "several lines have slashes: give several positions with --batch, \
             or put // between the layers of one"
        ));
    }
    drawn(false).or_else(|_| drawn(true))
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
    let (mut readings, mut cropped, mut fault) = (Vec::new(), Vec::new(), None);
    for layout in layouts {
        for spelling in layout.spellings() {
            match spell(layout, spelling, wanted) {
                Ok(found) if layout.is_cropped => cropped.extend(found),
                Ok(found) => readings.extend(found),
                Err(error) => _ = fault.get_or_insert(error),
            }
        }
    }
    // Where a frame or a rule leaves the size open, a square is no coincidence.
    if readings.iter().any(|reading| is_square(reading.shape)) {
        readings.retain(|reading| is_square(reading.shape));
    }
    readings.extend(cropped);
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
    let boards = interpret(&grid, layout.columns)?;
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
