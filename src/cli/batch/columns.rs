//! A spreadsheet's header, and what it says about the rows below it.

use anyhow::{Result, ensure};
use linesum::api::Body;
use linesum::{Game, Request, RowsFrom, Setup};
use serde_json::Value;

use super::job::is_id;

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
    /// The other columns, each with a request's key where its name stands for one.
    keys: Vec<(String, usize)>,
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
        let written = split(line, separator).0;
        let names: Vec<String> = written.iter().map(plain).collect();
        let has = |key: &str| names.iter().any(|name| Request::key(name) == Some(key));
        let (cells, width) = match has("position") {
            true => (Vec::new(), None),
            false => find_cells(&names, setup).unwrap_or_default(),
        };
        let key = |column: usize| Request::key(&names[column]).unwrap_or(written[column].trim());
        let others = (0..names.len()).filter(|column| !cells.contains(column));
        let keys = others
            .map(|column| (key(column).to_owned(), column))
            .collect();
        // Alone, the other names are titles above lines that are positions anyway.
        let has_board = ["position", "board", "moves"].into_iter().any(has) || !cells.is_empty();
        let is_header = (has("after") || has_board && names.len() > 1)
            && !line.trim_start().starts_with(['{', '[']);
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

    /// The names of the columns that no row's question depends on.
    pub fn ignored(&self) -> Vec<String> {
        let cells = (!self.cells.is_empty()).then_some("position");
        let keys = self.keys.iter().map(|(key, _)| key.as_str()).chain(cells);
        let sample = Body::from_iter(keys.map(|key| (key, Value::from("."))));
        let names = sample.ignored().into_iter().map(|(name, _)| name);
        names
            .filter(|name| !name.is_empty() && !is_id(name))
            .collect()
    }

    pub fn request(&self, row: &str, setup: &Setup) -> Result<Body> {
        let (mut fields, is_unfinished) = split(row, self.separator);
        ensure!(!is_unfinished, "a quote is opened that is never closed");
        if self.count == 1 {
            // With no other column, the separators are those of the moves.
            fields = vec![fields.join(&self.separator.to_string())];
        }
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
        let field = |column: usize| {
            fields
                .get(column)
                .map(String::as_str)
                .filter(|f| !f.trim().is_empty())
        };
        let value_of = |wanted: &str| {
            let mut columns = self.keys.iter().filter(|(key, _)| key == wanted);
            columns.find_map(|&(_, column)| field(column))
        };
        let has_board =
            !self.cells.is_empty() || value_of("position").or(value_of("board")).is_some();
        // A column named `game` often numbers or names the games.
        let is_label = |name: &str| {
            Game::named(name).is_err() && (has_board || name.trim().parse::<f64>().is_ok())
        };
        let keys = self
            .keys
            .iter()
            .filter(|(key, column)| key != "game" || !field(*column).is_some_and(is_label));
        let mut entries =
            Vec::from_iter(keys.map(|(key, column)| (key.as_str(), Value::from(field(*column)))));
        let is_named = value_of("game").is_some_and(|name| !is_label(name));
        let has_moves = value_of("after").or(value_of("moves")).is_some();
        if !(has_board || is_named || has_moves) {
            // The row's `id` is still wanted, so the request is left to refuse.
            entries.push(("position", Value::Null));
        }
        if !self.cells.is_empty() {
            let cells = Vec::from_iter(self.cells.iter().map(|&column| fields[column].trim()));
            let rows_from = value_of("rows_from").map_or(setup.rows_from, |text| text.parse().ok());
            entries.push((
                "position",
                match (self.width, rows_from) {
                    (Some(width), Some(RowsFrom::Bottom)) => cells.chunks(width).rev().collect(),
                    (Some(width), _) => cells.chunks(width).collect(),
                    (None, _) => Value::from(cells),
                },
            ));
        }
        Ok(Body::from_iter(entries))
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
        if numbered.len().is_multiple_of(width) && numbered.iter().enumerate().all(is_name) {
            return Some((columns(), Some(width)));
        }
    }
    // Any other names, if the label's own sets it apart.
    let is_other = |name: &str| !LABELS.contains(&name) && Request::key(name).is_none();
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
