//! The line sums, which are how the program sees a board: at the board's edges, or as a list.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use linesum::{Cell, Names, Position, Shape, Side};
use serde::Serialize;

use super::draw::{self, Label, Spot};

/// How many lines are listed below the board, of those that have no place at its edge.
const MOST_LISTED: usize = 12;

/// One line of the board, and its sum.
pub struct LineSum<'a> {
    pub cells: &'a [Cell],
    sum: i8,
    is_blocked: bool,
}

impl LineSum<'_> {
    /// The side whose stones alone are on it.
    pub fn owner(&self) -> Option<Side> {
        let side = if self.sum > 0 { Side::X } else { Side::O };
        (self.sum != 0 && !self.is_blocked).then_some(side)
    }

    fn signed(&self) -> String {
        match self.sum {
            0 => "0".into(),
            sum => format!("{sum:+}"),
        }
    }
}

pub fn heading(position: &Position) -> String {
    format!("X is +1, O is -1, goal ±{}", position.game().k())
}

fn all(position: &Position) -> impl Iterator<Item = LineSum<'_>> {
    let lines = position.game().lines().zip(position.line_sums());
    lines.enumerate().map(|(index, (cells, &sum))| {
        let stones = cells.iter().filter_map(|&cell| position.stone(cell));
        let owner = if sum > 0 { Side::X } else { Side::O };
        let is_blocked = usize::from(sum.unsigned_abs()) < stones.count()
            || sum != 0 && !position.flanks_allow(index, owner);
        LineSum {
            cells,
            sum,
            is_blocked,
        }
    })
}

/// Every line, those nearest to completion first and the blocked ones last.
pub fn strongest(position: &Position) -> Vec<LineSum<'_>> {
    let mut lines = Vec::from_iter(all(position));
    lines.sort_by_key(|line| (line.is_blocked, Reverse(line.sum.abs())));
    lines
}

/// The first `most` of these lines, each as in `a1-c1 XX. +2 one short`.
pub fn describe(position: &Position, names: Names, lines: &[LineSum], most: usize) -> Vec<String> {
    let ends = |line: &LineSum| {
        let [first, last] = [0, line.cells.len() - 1].map(|index| names.cell(line.cells[index]));
        format!("{first}-{last}")
    };
    let lines = lines.iter().take(most);
    let width = lines
        .clone()
        .map(|line| ends(line).len())
        .max()
        .unwrap_or(0);
    let describe = |line: &LineSum| {
        let mark = |&cell| Label::of_stone(position.stone(cell)).text;
        let meaning = match position.game().k() - usize::from(line.sum.unsigned_abs()) {
            _ if line.is_blocked => " blocked",
            0 => " complete",
            1 => " one short",
            _ => "",
        };
        let marks: String = line.cells.iter().map(mark).collect();
        format!(
            "{:width$} {marks} {:>2}{meaning}",
            ends(line),
            line.signed()
        )
    };
    lines.map(describe).collect()
}

/// The board with each line's sum at the edge that the line points to, and the other lines listed.
pub fn at_the_edges(position: &Position, names: Names) -> String {
    // Where k is less than a side, several lines lie along one track and share its place.
    let mut tracks: BTreeMap<_, Vec<LineSum>> = BTreeMap::new();
    for line in all(position) {
        let track = track(position.game().shape(), line.cells);
        tracks.entry(track).or_default().push(line);
    }
    let mut unplaced = tracks.remove(&None).unwrap_or_default();
    let (mut edges, mut overlap) = (HashMap::new(), false);
    for (track, mut lines) in tracks {
        let Some((way, mut spot)) = track else {
            continue;
        };
        if edges.contains_key(&spot) {
            spot = way.step_out(spot);
        }
        lines.sort_by_key(|line| (Reverse(line.sum.abs()), line.is_blocked));
        let mut label = Label::of_stone(lines[0].owner());
        label.text = format!("{}{}", way.arrow(), lines[0].signed());
        edges.insert(spot, label);
        if lines.len() > 1 {
            overlap = true;
            unplaced.extend(lines);
        }
    }
    let board = draw::board_with_edges(position, names, edges);
    let mut text = format!("Line sums  {}\n\n{board}", heading(position));
    unplaced.retain(|line| line.sum != 0 || line.is_blocked);
    unplaced.sort_by_key(|line| (line.is_blocked, Reverse(line.sum.abs())));
    if !unplaced.is_empty() {
        text += match overlap {
            true => {
                "\nWhere lines overlap, the edge shows the largest sum. The lines with stones:\n"
            }
            false => "\nThe lines with stones that cross layers or wrap:\n",
        };
    }
    for line in describe(position, names, &unplaced, MOST_LISTED) {
        text += &format!("  {line}\n");
    }
    if unplaced.len() > MOST_LISTED {
        text += &format!(
            "  and {} more, which --json gives\n",
            unplaced.len() - MOST_LISTED
        );
    }
    text
}

/// Every line as `{"cells": [0, 1, 2], "sum": 2}`.
pub fn json(position: &Position) -> impl Serialize + use<> {
    #[derive(Serialize)]
    struct Json {
        cells: Vec<usize>,
        sum: i8,
    }

    let json = |line: LineSum| Json {
        cells: line.cells.iter().map(|cell| cell.index()).collect(),
        sum: line.sum,
    };
    Vec::from_iter(all(position).map(json))
}

/// How a line runs within a layer. Rows have their sums on the right, columns below, and diagonals
/// at their upper ends. Only a rising diagonal can find its place taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Row,
    Column,
    Falling,
    Rising,
}

impl Way {
    /// One step along the line, towards its sum.
    fn step_out(self, (layer, x, y): Spot) -> Spot {
        match self {
            Way::Row => (layer, x + 1, y),
            Way::Column => (layer, x, y + 1),
            Way::Falling => (layer, x - 1, y - 1),
            Way::Rising => (layer, x + 1, y - 1),
        }
    }

    /// What points from the sum to its line.
    fn arrow(self) -> char {
        match self {
            Way::Row => '←',
            Way::Column => '↑',
            Way::Falling => '↘',
            Way::Rising => '↙',
        }
    }
}

/// The way of a line that runs straight within one layer, and the spot where it leaves the board.
fn track(shape: Shape, cells: &[Cell]) -> Option<(Way, Spot)> {
    let spot = |&cell: &Cell| {
        let [x, y, layer, cube] = shape.coordinates(cell);
        (cube * shape.side(2) + layer, x as isize, y as isize)
    };
    let spots: Vec<Spot> = cells.iter().map(spot).collect();
    let is_on_board =
        |&(_, x, y): &Spot| (x as usize) < shape.side(0) && (y as usize) < shape.side(1);
    let ways = [Way::Row, Way::Column, Way::Falling, Way::Rising];
    ways.into_iter().find_map(|way| {
        let exit = |&spot: &Spot| {
            std::iter::successors(Some(spot), |&spot| Some(way.step_out(spot)))
                .find(|spot| !is_on_board(spot))
        };
        let first = exit(spots.first()?)?;
        spots
            .iter()
            .all(|spot| exit(spot) == Some(first))
            .then_some((way, first))
    })
}
