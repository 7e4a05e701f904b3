//! Every board that a text can be read as.
//!
//! A text is cut into layouts, a layout's words are spelled out as a grid of cells, and a grid's
//! marks are interpreted as stones. Each step may have several outcomes, and all are followed.

use super::codes::{Palette, interpret};
use super::grid::{Grid, Layout, Spelling};
use super::labels::{Labels, without_side_panel};
use super::page::{Page, Role};
use super::{drawing, line, lists};
use crate::game::{Shape, Side};
use crate::notation::marks::{Stone, Stones, is_foreign, is_mark, is_marks};
use crate::notation::{NotationError, Note, Reading, Remedy, RowsFrom, Setup, quote, unreadable};

/// A board that a text can mean. It may be against the rules.
#[derive(Clone)]
pub struct Candidate {
    shape: Shape,
    stones: Stones,
    palette: Palette,
    turn: Option<Side>,
    labels: Labels,
    /// How the text sets the rows apart. Slashes, as in the written form, also fix their order.
    pub has_rows: bool,
    has_slashes: bool,
    /// How it was turned, if it was.
    pub note: Option<Note>,
}

impl Candidate {
    /// The position, if it is legal.
    pub fn settle(&self, setup: &Setup, mover: Option<Stone>) -> Result<Reading, NotationError> {
        let colours = self.palette.map(|stone| stone?.colour());
        let side = |mover: Stone| match self.palette {
            [x, o] if x == Some(mover) || o.is_some_and(|o| o > mover) && x.is_none() => Side::X,
            [x, o] if o == Some(mover) || x.is_some_and(|x| x < mover) && o.is_none() => Side::O,
            _ => mover.usual_side(),
        };
        let mut setup = setup.with_turn(self.turn)?.with_turn(mover.map(side))?;
        setup.rows_from = setup.rows_from.or(self.labels.rows_from);
        let mut reading = setup.place(self.shape, &self.stones)?;
        let notes = [
            (colours != [None; 2]).then_some(Note::Colours(colours)),
            self.labels.are_foreign.then_some(Note::OtherLabels),
            self.note.clone(),
        ];
        reading.notes.extend(notes.into_iter().flatten());
        Ok(reading)
    }

    /// The same cells as a flat board from the floor up, or column by column from either end.
    pub fn turned(&self, wanted: Option<Shape>) -> Vec<Candidate> {
        let shape = wanted.unwrap_or(self.shape);
        let (width, height) = (shape.side(0), shape.side(1));
        let turn = |note, source: &dyn Fn(usize, usize) -> usize| {
            let mut turned = self.clone();
            for (index, stone) in turned.stones.iter_mut().enumerate() {
                *stone = self.stones[source(index % width, index / width)];
            }
            // Row 1 goes where its stones go.
            turned.labels.rows_from = self.labels.rows_from.map(|end| match end {
                RowsFrom::Top if shape == self.shape => RowsFrom::Bottom,
                _ => RowsFrom::Top,
            });
            (turned.shape, turned.note) = (shape, Some(note));
            turned
        };
        let mut boards = Vec::new();
        if self.has_slashes || shape.sides().len() > 2 {
            return boards;
        } else if shape == self.shape {
            boards.push(turn(Note::UpsideDown, &|x, y| (height - 1 - y) * width + x));
        }
        if shape != self.shape || !self.has_rows {
            boards.push(turn(Note::ByColumns, &|x, y| x * height + height - 1 - y));
            boards.push(turn(Note::ByColumns, &|x, y| x * height + y));
        }
        boards
    }
}

/// At least one board that cleaned text can mean, each of the shape `wanted` if that is given.
pub fn candidates(text: &str, wanted: Option<Shape>) -> Result<Vec<Candidate>, NotationError> {
    find(&without_cell_brackets(text), wanted).map_err(|error| match error {
        NotationError::Unreadable(_)
        | NotationError::Needs(..)
        | NotationError::OtherBoard { .. }
            if is_only_words(text.trim()) =>
        {
            NotationError::NoBoard(quote(text.trim()))
        }
        error => error,
    })
}

pub fn no_board() -> NotationError {
    unreadable!("the text holds no board")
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
    let is_cells =
        |word: &&&str| is_mark(word) || is_marks(word) && !word.contains(char::is_numeric);
    let cells: usize = words.iter().filter(is_cells).map(weight).sum();
    is_foreign(text) && !words.iter().any(is_board) && (cells < 5 || cells * 2 < words.len())
}

fn find(text: &str, wanted: Option<Shape>) -> Result<Vec<Candidate>, NotationError> {
    let lists = lists::layouts(text)?;
    if !lists.is_empty() {
        return decode(&lists, wanted);
    }
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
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
    let only = others.is_empty().then_some(*last);
    if let Some(only) = only.or_else(|| page.only_line()) {
        // The other rows may be all blanks.
        let is_square =
            |found: &Vec<Candidate>| found[0].shape.side(1) > 2 && is_square(found[0].shape);
        return decode(&line::layouts(only), wanted)
            .or_else(|error| drawn(false).ok().filter(is_square).ok_or(error));
    } else if wanted.is_none() && rows.iter().filter(|row| row.contains('/')).count() > 1 {
        return Err(unreadable!(Remedy::Batch =>
            "several lines have slashes: put // between the layers of one position, \
             or give several positions as a batch"
        ));
    }
    drawn(false).or_else(|error| match page.labels_may_be_cells() {
        true => Err(error),
        false => drawn(true),
    })
}

/// Turns rows such as `[X][ ][O]` into rows with bars, which no list of lists can be taken for.
fn without_cell_brackets(text: &str) -> String {
    let plain = |line: &str| {
        let cells = line.trim().strip_suffix(']')?.split(']');
        let marks = cells.map(|cell| cell.trim().strip_prefix('['));
        let marks: Vec<&str> = marks.collect::<Option<_>>()?;
        let are_cells = marks.iter().all(|mark| mark.trim().chars().count() < 2);
        (are_cells && marks.len() > 1).then(|| format!("|{}|", marks.join("|")))
    };
    let lines = text.lines().map(|line| plain(line).unwrap_or(line.into()));
    lines.map(|line| line + "\n").collect()
}

/// The boards in these layouts, or else what is wrong with the likeliest.
fn decode(layouts: &[Layout], wanted: Option<Shape>) -> Result<Vec<Candidate>, NotationError> {
    let (mut found, mut cropped, mut fault) = (Vec::new(), Vec::new(), None);
    for layout in layouts {
        for spelling in layout.spellings() {
            match spell(layout, spelling, wanted) {
                Ok(boards) if layout.is_cropped => cropped.extend(boards),
                Ok(boards) => found.extend(boards),
                Err(error) => _ = fault.get_or_insert(error),
            }
        }
    }
    // Where a frame or a rule leaves the size open, a square is no coincidence.
    if found.iter().any(|board| is_square(board.shape)) {
        found.retain(|board| is_square(board.shape));
    }
    found.extend(cropped);
    match found.is_empty() {
        true => Err(fault.unwrap_or_else(no_board)),
        false => Ok(found),
    }
}

fn spell(
    layout: &Layout,
    spelling: Spelling,
    wanted: Option<Shape>,
) -> Result<Vec<Candidate>, NotationError> {
    let grid = Grid::new(&layout.pieces, spelling)?;
    let boards = interpret(&grid, layout.labels.columns)?;
    let shape = grid.shape(wanted)?;
    let width = shape.side(0);
    if let Some(columns) = layout.labels.columns.filter(|&columns| columns != width) {
        return Err(unreadable!(
            "{columns} columns have labels, but the rows have {width} cells"
        ));
    } else if layout.is_guess && wanted.is_none() && !is_square(shape) {
        return Ok(Vec::new());
    }
    let candidate = |(stones, palette)| Candidate {
        shape,
        stones,
        palette,
        turn: layout.turn,
        labels: layout.labels,
        has_rows: grid.sides.len() > 1,
        has_slashes: layout.has_slashes,
        note: None,
    };
    Ok(boards.into_iter().map(candidate).collect())
}

fn is_square(shape: Shape) -> bool {
    shape.sides().all(|side| side == shape.side(0))
}
