//! The view of the line sums: how the program sees a board.

use std::cmp::Reverse;

use linesum::{Cell, Position, Side};

/// One line of the board, described.
pub struct LineSum<'a> {
    pub cells: &'a [Cell],
    /// The side whose stones alone are on it.
    pub owner: Option<Side>,
    pub text: String,
}

pub fn heading(position: &Position) -> String {
    format!("X is +1, O is -1, goal ±{}", position.game().k())
}

/// At most `most` lines, those nearest to completion first and the blocked ones last.
pub fn strongest(position: &Position, most: usize) -> Vec<LineSum<'_>> {
    let (game, shape) = (position.game(), position.game().shape());
    let stones = |cells: &[Cell]| cells.iter().filter_map(|&c| position.stone(c)).count();
    let is_blocked = |cells, sum: i8| usize::from(sum.unsigned_abs()) < stones(cells);
    let mut lines: Vec<_> = game.lines().zip(position.line_sums()).collect();
    lines.sort_by_cached_key(|&(cells, &sum)| (is_blocked(cells, sum), Reverse(sum.abs())));
    lines.truncate(most);

    let ends = |cells: &[Cell]| {
        let [first, last] = [0, cells.len() - 1].map(|index| shape.cell_name(cells[index]));
        format!("{first}-{last}")
    };
    let width = lines.iter().map(|(cells, _)| ends(cells).len()).max();
    let describe = |(cells, &sum)| {
        let mark = |&cell| match position.stone(cell) {
            Some(Side::X) => 'X',
            Some(Side::O) => 'O',
            None => '.',
        };
        let is_blocked = is_blocked(cells, sum);
        let meaning = match game.k() - usize::from(sum.unsigned_abs()) {
            _ if is_blocked => "blocked",
            0 => "complete",
            1 => "one short",
            _ => "",
        };
        let marks: String = cells.iter().map(mark).collect();
        let signed = if sum == 0 {
            "0".into()
        } else {
            format!("{sum:+}")
        };
        let (ends, width) = (ends(cells), width.unwrap_or(0));
        let text = format!("{ends:width$} {marks} {signed:>2} {meaning}");
        let mut stones = cells.iter().filter_map(|&cell| position.stone(cell));
        LineSum {
            cells,
            owner: stones.next().filter(|_| !is_blocked),
            text: text.trim_end().to_owned(),
        }
    };
    lines.into_iter().map(describe).collect()
}
