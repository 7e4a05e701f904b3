//! A spreadsheet's header, and what it says about the rows below it.

use anyhow::{Result, ensure};
use linesum::{Request, Setup};
use serde_json::{Map, Value};

/// Names of columns that hold neither a cell nor a key of a request.
const LABELS: [&str; 12] = [
    "", "class", "comment", "id", "index", "label", "name", "note", "outcome", "result", "target",
    "winner",
];
/// The cells of a 3x3 board in reading order, as the UCI data names them.
const PLACES: [&str; 9] = [
    "topleft",
    "topmiddle",
    "topright",
    "middleleft",
    "middlemiddle",
    "middleright",
    "bottomleft",
    "bottommiddle",
    "bottomright",
];
const INITIALS: [&str; 9] = ["tl", "tm", "tr", "ml", "mm", "mr", "bl", "bm", "br"];

/// Which columns matter.
pub struct Columns {
    separator: char,
    count: usize,
    /// The columns that are named as a request's keys.
    keys: Vec<(&'static str, usize)>,
    /// The columns that hold a cell each, in the cells' reading order.
    cells: Vec<usize>,
    /// The length of a row of cells, where their names tell.
    width: Option<usize>,
}

impl Columns {
    /// The columns of a header that names a request's keys or a board's cells.
    pub fn from_header(line: &str, setup: &Setup) -> Option<Columns> {
        let separator = [',', ';', '\t']
            .into_iter()
            .max_by_key(|&c| line.matches(c).count())?;
        let plain = |name: &String| {
            name.to_lowercase()
                .replace(|c: char| !c.is_alphanumeric(), "")
        };
        let names: Vec<String> = split(line, separator).0.iter().map(plain).collect();
        let column_of = |key: &str| names.iter().position(|name| name == key);
        let mut keys: Vec<_> = Request::KEYS
            .into_iter()
            .filter_map(|key| Some((key, column_of(key)?)))
            .collect();
        let (cells, width) = match column_of("position") {
            Some(_) => (Vec::new(), None),
            None => find_cells(&names, setup).unwrap_or_default(),
        };
        // Beside a position or its moves, a column named `game` more often numbers the games.
        let stands_alone =
            cells.is_empty() && column_of("position").or(column_of("board")).is_none();
        keys.retain(|&(key, _)| key != "game" || stands_alone);
        let has_board = !cells.is_empty()
            || keys
                .iter()
                .any(|(key, _)| ["position", "board", "after"].contains(key));
        let is_header = has_board && names.len() > 1 && !line.trim_start().starts_with(['{', '[']);
        is_header.then_some(Columns {
            separator,
            count: names.len(),
            keys,
            cells,
            width,
        })
    }

    /// Whether a row ends inside quotes.
    pub fn is_unfinished(&self, row: &str) -> bool {
        row.contains('"') && split(row, self.separator).1
    }

    pub fn request(&self, row: &str) -> Result<Request> {
        let (fields, is_unfinished) = split(row, self.separator);
        ensure!(!is_unfinished, "a quote is opened that is never closed");
        let filled = fields
            .iter()
            .rposition(|field| !field.trim().is_empty())
            .map_or(0, |last| last + 1);
        let is_whole =
            filled <= self.count && self.cells.iter().all(|&column| column < fields.len());
        ensure!(
            is_whole,
            "the row has {} fields, but the header has {}",
            fields.len(),
            self.count
        );
        let mut object = Map::new();
        for &(key, column) in &self.keys {
            if let Some(field) = fields.get(column).filter(|field| !field.trim().is_empty()) {
                object.insert(key.into(), field.as_str().into());
            }
        }
        if !self.cells.is_empty() {
            let cells: Vec<&str> = self
                .cells
                .iter()
                .map(|&column| fields[column].trim())
                .collect();
            let position = match self.width {
                Some(width) => cells.chunks(width).collect(),
                None => Value::from(cells),
            };
            object.insert("position".into(), position);
        }
        let has_board = ["position", "board", "game", "after"]
            .iter()
            .any(|&key| object.contains_key(key));
        ensure!(has_board, "the row's position is empty");
        Ok(serde_json::from_value(object.into())?)
    }
}

/// The columns that are a board's cells, in reading order, and the board's width if it shows.
fn find_cells(names: &[String], setup: &Setup) -> Option<(Vec<usize>, Option<usize>)> {
    let place = |index: usize| {
        let is_place = |name: &String| {
            name.replace("center", "middle").starts_with(PLACES[index]) || name == INITIALS[index]
        };
        names.iter().position(is_place)
    };
    if (0..9).filter_map(place).count() > 4 {
        return Some(((0..9).filter_map(place).collect(), None));
    }
    let mut numbered: Vec<(usize, &str, usize)> = (names.iter().enumerate())
        .filter_map(|(column, name)| {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((name[stem.len()..].parse().ok()?, stem, column))
        })
        .collect();
    numbered.sort_unstable();
    let is_board = |count: usize| match setup.shape {
        Some(shape) => count == shape.cell_count(),
        None => count > 4 && count.isqrt().pow(2) == count,
    };
    let columns = || numbered.iter().map(|&(.., column)| column).collect();
    if let Some(&(first, stem, _)) = numbered.first().filter(|_| numbered.len() > 3) {
        // One stem and a count, as in `cell0` to `cell8`.
        let counts_up = numbered
            .iter()
            .enumerate()
            .all(|(index, &(number, other, _))| number - first == index && other == stem);
        if counts_up && first <= 1 && is_board(numbered.len()) {
            return Some((columns(), None));
        }
        // The cells' own names, which sort by row and then by letter.
        let width = numbered
            .iter()
            .take_while(|&&(row, ..)| row == 1)
            .count()
            .max(1);
        let is_name = |(index, &(row, letter, _)): (usize, &(usize, &str, usize))| {
            row == index / width + 1
                && letter
                    .bytes()
                    .map(usize::from)
                    .eq([usize::from(b'a') + index % width])
        };
        if numbered.iter().enumerate().all(is_name) {
            return Some((columns(), Some(width)));
        }
    }
    // Any other names, if the label's own sets it apart.
    let is_other = |name: &str| !LABELS.contains(&name) && !Request::KEYS.contains(&name);
    let others: Vec<usize> = (0..names.len())
        .filter(|&column| is_other(&names[column]))
        .collect();
    let has_label = names.iter().any(|name| !name.is_empty() && !is_other(name));
    let are_names = others.iter().all(|&column| names[column].len() > 1)
        && !names.iter().any(|name| name == "board");
    (has_label && are_names && is_board(others.len())).then_some((others, None))
}

/// A row's fields without their quotes, and whether it ends inside one.
///
/// Rows are read one at a time on any thread, and a `csv` reader costs more to build than a
/// position does to solve.
fn split(row: &str, separator: char) -> (Vec<String>, bool) {
    let (mut fields, mut field, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut chars = row.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' if is_quoted && chars.next_if_eq(&'"').is_some() => field.push('"'),
            '"' if is_quoted => is_quoted = false,
            '"' if field.trim().is_empty() => (field, is_quoted) = (String::new(), true),
            _ if c == separator && !is_quoted => fields.push(std::mem::take(&mut field)),
            _ => field.push(c),
        }
    }
    fields.push(field);
    (fields, is_quoted)
}
