//! Rows that have no mark for an empty cell and nothing between their cells but spaces.

use super::grid::{Layout, Piece};
use super::marks::is_stones_and_spaces;
use super::page::{Page, Role};
use crate::game::Shape;

/// The layouts in which spaces are the empty cells. They are guesses, since editors add and trim
/// spaces freely.
pub fn layouts(page: &Page) -> Vec<Layout> {
    let is_framed = page
        .with_role(Role::Row)
        .all(|row| row.starts_with('|') && row.trim_end().ends_with('|'));
    let rows = page.lines.iter().filter_map(|&(role, line)| match role {
        Role::Row if is_framed => Some(line.trim_end().trim_matches('|')),
        Role::Row | Role::Blank if !is_framed => Some(line),
        _ => None,
    });
    let rows: Vec<&str> = rows.collect();
    let Some(first) = rows.iter().position(|row| !row.is_empty()) else {
        return Vec::new();
    };
    let last = rows
        .iter()
        .rposition(|row| !row.is_empty())
        .unwrap_or(first);
    let rows = &rows[first..=last];
    let widest = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    // With no space before or between stones, a short row is more likely a slip than trimmed.
    let is_sure = rows.iter().all(|row| row.len() == widest)
        || rows.iter().any(|row| row.trim_end().contains(' '));
    let is_small = rows.len() * widest <= 4 * Shape::MAX_CELLS;
    if !(is_sure && is_small && rows.iter().all(|row| is_stones_and_spaces(row))) {
        return Vec::new();
    }
    // The cells stand side by side, or in every second column.
    let spacings = [(0, 1), (0, 2), (1, 2)].into_iter();
    spacings
        .filter_map(|(start, pitch)| layout(rows, (start..widest).step_by(pitch).collect()))
        .collect()
}

/// The rows' characters in these columns, if no stone stands in any other.
fn layout(mut rows: &[&str], columns: Vec<usize>) -> Option<Layout> {
    while let [above @ .., last] = rows
        && last.trim().is_empty()
        && rows.len() > columns.len()
    {
        rows = above;
    }
    let cells = |row: &&str| {
        let cells: String = columns
            .iter()
            .map(|&column| row.get(column..=column).unwrap_or(" "))
            .collect();
        (cells.replace(' ', "") == row.replace(' ', "")).then_some(Piece::Word(cells))
    };
    let rows = rows.iter().map(cells).collect::<Option<_>>()?;
    (columns.len() > 2).then(|| Layout::from(Piece::List(rows)).guess())
}
