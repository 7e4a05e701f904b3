//! The rows of a drawing that stand together, cut into cells.

use super::grid::Piece;
use super::labels::{Header, without_row_labels};
use super::line::{fields, nest};
use super::marks::{is_mark, is_marks};
use super::page::Page;

/// What a drawing can leave open. Each choice gives a layout, and the board's shape decides.
#[derive(Clone, Copy)]
pub struct Choices {
    /// Whether letters and numbers along the edges are labels. Numbers may also be cells.
    pub labels: bool,
    /// Whether bars at both ends of every row are a frame. They may also have blank cells outside.
    pub frame: bool,
    /// Whether `-|-|-` is a rule, and a blank row above a Markdown table's rule is its header.
    pub decoration: bool,
}

/// Rows that no blank line or title interrupts: one layer, or several side by side.
#[derive(Default)]
pub struct Block<'a> {
    /// How many lines, headers and rules aside, lie between it and the block before.
    pub gap: usize,
    pub header: Option<Header>,
    pub rows: Vec<&'a str>,
    /// Each rule, with the number of rows above it.
    pub rules: Vec<(usize, &'a str)>,
}

impl Block<'_> {
    /// The block's layers, each a list of rows.
    pub fn layers(&self, page: &Page, choices: Choices) -> Vec<Piece> {
        let rows = self.rows_of_cells(choices);
        let unlabelled = choices
            .labels
            .then(|| without_row_labels(&rows, page.separator))
            .flatten();
        let has_labels = unlabelled.is_some();
        let rows: Vec<&str> = unlabelled
            .as_ref()
            .map_or(rows, |rows| rows.iter().map(String::as_str).collect());
        let mut table: Vec<Vec<&str>> =
            rows.iter().map(|row| fields(row, page.separator)).collect();
        match page.separator {
            '|' => self.trim_bars(&rows, &mut table, choices.frame, has_labels),
            ' ' => table = gather_layers(&rows).unwrap_or(table),
            _ => trim_sheet(&mut table, page),
        }
        let layer = |rows: Vec<Piece>| Piece::List(rows);
        if let Some(header) = self.header.filter(|header| header.layers > 1)
            && let Some(layers) = split_layers(&table, header)
        {
            return layers;
        }
        // Fields that are whole rows stand for layers side by side.
        let is_row = |field: &&str| !is_mark(field) && field.split(' ').all(is_marks);
        let width = table[0].len();
        if width > 1
            && table
                .iter()
                .all(|row| row.len() == width && row.iter().all(is_row))
        {
            return (0..width)
                .map(|index| layer(table.iter().map(|row| nest(row[index])).collect()))
                .collect();
        }
        let row = |row: &Vec<&str>| match (&**row, self.header) {
            ([cell], Some(Header { columns: 1, .. })) => Piece::List(vec![Piece::word(cell)]),
            ([only], _) => nest(only),
            _ => Piece::List(row.iter().map(|cell| Piece::word(cell)).collect()),
        };
        vec![layer(table.iter().map(row).collect())]
    }

    /// The rows, without a Markdown table's blank header or the padding of cells that are tall.
    fn rows_of_cells(&self, choices: Choices) -> Vec<&str> {
        let is_blank = |row: &str| row.chars().all(|c| c == '|' || c == ' ');
        let mut cuts: Vec<usize> = self.rules.iter().map(|&(above, _)| above).collect();
        if let [(1, rule)] = *self.rules
            && rule.contains('|')
            && choices.decoration
            && self.header.is_none()
            && self.rows.len() > 2
            && is_blank(self.rows[0])
        {
            return self.rows[1..].to_vec();
        }
        cuts.insert(0, 0);
        cuts.push(self.rows.len());
        cuts.dedup();
        let bands: Vec<&[&str]> = cuts
            .windows(2)
            .map(|cut| &self.rows[cut[0]..cut[1]])
            .collect();
        let only_row = |band: &&[&'_ str]| {
            let mut filled = (0..band.len()).filter(|&index| !is_blank(band[index]));
            Some(filled.next().unwrap_or(0)).filter(|_| filled.next().is_none())
        };
        match bands.iter().map(only_row).collect::<Option<Vec<usize>>>() {
            Some(rows) if bands.len() > 2 => bands
                .iter()
                .zip(rows)
                .map(|(band, row)| band[row])
                .collect(),
            _ => self.rows.clone(),
        }
    }

    /// Removes what lies outside a frame, and the floor drawn in a cell: `_X_`.
    fn trim_bars(&self, rows: &[&str], table: &mut [Vec<&str>], frame: bool, has_labels: bool) {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let first_bar = rows.iter().map(|row| indent(row)).max().unwrap_or(0);
        // A rule shows where the board starts, unless it also runs under the labels.
        let is_framed = match self.rules.first() {
            _ if first_bar == 0 => true,
            Some((_, rule))
                if indent(rule) >= first_bar || rule.trim_start().starts_with(['|', '+']) =>
            {
                true
            }
            Some(_) if !has_labels => false,
            _ => frame,
        };
        if is_framed && table.iter().all(|row| row.len() > 1 && row[0].is_empty()) {
            // The bar after the labels is no frame if the rules stay open at their far end.
            let is_open = |(_, rule): &(usize, &str)| {
                has_labels && rule.contains('+') && rule.trim_end().ends_with(['-', '─'])
            };
            let closes = table
                .iter()
                .all(|row| row.len() > 2 && row.last() == Some(&""))
                && !self.rules.iter().any(is_open);
            for row in table.iter_mut() {
                row.remove(0);
                row.truncate(row.len() - usize::from(closes));
            }
        }
        if rows[0].contains("_|_") {
            let has_floor = |cell: &&mut &str| matches!(cell.as_bytes(), [b'_', _, b'_']);
            table
                .iter_mut()
                .flatten()
                .filter(has_floor)
                .for_each(|cell| *cell = &cell[1..2]);
        }
    }
}

/// Drops the blank columns around a spreadsheet's board, or restores tabs that an editor trimmed.
fn trim_sheet(table: &mut [Vec<&str>], page: &Page) {
    let width = table.iter().map(Vec::len).max().unwrap_or(0);
    let margin = table
        .iter()
        .map(|row| row.iter().take_while(|cell| cell.is_empty()).count())
        .min();
    for row in table {
        if page.marks_empty {
            row.drain(..margin.unwrap_or(0));
            while row.pop_if(|cell| cell.is_empty()).is_some() {}
        } else if page.separator == '\t' {
            row.resize(width, "");
        }
    }
}

/// The rows cut at their wide gaps, if those part them all into equal runs of spaced cells.
fn gather_layers<'a>(rows: &[&'a str]) -> Option<Vec<Vec<&'a str>>> {
    let runs = |row: &&'a str| {
        row.split("  ")
            .map(str::trim)
            .filter(|run| !run.is_empty())
            .collect()
    };
    let table: Vec<Vec<&str>> = rows.iter().map(runs).collect();
    let cells = |run: &&str| run.split(' ').count();
    let width = cells(table[0].first()?);
    let is_even = |row: &Vec<&str>| row.len() > 1 && row.iter().all(|run| cells(run) == width);
    (width > 2 && table.iter().all(is_even)).then_some(table)
}

/// Cuts each row into the layers that the header shows, and drops the labels between them.
fn split_layers(table: &[Vec<&str>], header: Header) -> Option<Vec<Piece>> {
    let between = table[0].len().checked_sub(header.columns * header.layers)? / (header.layers - 1);
    let pitch = header.columns + between;
    let is_filler = |cell: &&str| cell.chars().all(|c| c.is_ascii_digit() || c == ' ');
    let fits = |row: &Vec<&str>| {
        row.len() + between == pitch * header.layers
            && row
                .chunks(pitch)
                .all(|layer| layer[header.columns..].iter().all(is_filler))
    };
    let row = |row: &Vec<&str>, layer: usize| {
        Piece::List(
            row[layer * pitch..][..header.columns]
                .iter()
                .map(|cell| Piece::word(cell))
                .collect(),
        )
    };
    let layer = |layer| Piece::List(table.iter().map(|cells| row(cells, layer)).collect());
    table
        .iter()
        .all(fits)
        .then(|| (0..header.layers).map(layer).collect())
}
