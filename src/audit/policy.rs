//! A player that gives probabilities, and its exact expected score against the best response.
//!
//! The game has perfect information, so the best response needs no mixing: at each of its turns it
//! takes the move that leaves the player the least. That is expectimax, over every position that the
//! policy can reach.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::examiner::{Examiner, Halt, after};
use crate::game::{Cell, Outcome, Position, Side};

/// A player's answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Choice {
    /// It plays this move.
    Move(Cell),
    /// It draws a move with these weights: one for each cell in reading order or, under gravity, for
    /// each column. Those of illegal moves are dropped, and the rest are scaled to sum to 1.
    Probabilities(Vec<f64>),
}

/// What a policy scores on one side, where a win is 1 and a draw ½.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExpectedScore {
    /// The side that it plays.
    pub side: Side,
    /// Its mean score against an opponent that knows its probabilities, and makes the most of them.
    pub score: f64,
    /// The most that any player can be sure of.
    pub perfect: f64,
}

/// The legal moves that have some weight, each with its probability. There is at least one.
pub(super) fn distribution(
    position: &Position,
    weights: &[f64],
) -> Result<Vec<(Cell, f64)>, String> {
    let (cells, columns) = (position.game().shape().cell_count(), columns(position));
    if weights.len() != cells && weights.len() != columns {
        let or_columns = (columns < cells).then(|| format!(" and {columns} columns"));
        return Err(format!(
            "there are {} probabilities, but the board has {cells} cells{}",
            weights.len(),
            or_columns.unwrap_or_default()
        ));
    } else if let Some(bad) = weights.iter().find(|&&w| !(w.is_finite() && w >= 0.0)) {
        return Err(format!("{bad} is no probability"));
    }
    let moves = position.moves();
    let moves = moves.map(|cell| (cell, weights[cell.index() % weights.len()]));
    let mut moves = Vec::from_iter(moves.filter(|&(_, weight)| weight > 0.0));
    // Scaling by the largest first keeps the sum finite.
    let largest = moves.iter().map(|m| m.1).reduce(f64::max);
    let largest = largest.ok_or("no legal move has any probability")?;
    let total: f64 = moves.iter().map(|m| m.1 / largest).sum();
    moves.iter_mut().for_each(|m| m.1 = m.1 / largest / total);
    Ok(moves)
}

/// How many moves the empty board has. Cells that are this many apart share a column.
fn columns(position: &Position) -> usize {
    Position::empty(position.game(), Side::X).moves().count()
}

/// A bound on the positions that can follow: each set of cells that can be filled, with each way to
/// share it between the sides.
pub(super) fn most_positions(start: &Position) -> f64 {
    let (shape, columns) = (start.game().shape(), columns(start));
    let mut sets = vec![0.0; start.empty_count() + 1];
    sets[0] = 1.0;
    for first in 0..columns {
        let column = shape.cells().skip(first).step_by(columns);
        let room = column.filter(|&cell| start.stone(cell).is_none()).count();
        for size in (0..sets.len()).rev() {
            sets[size] = sets[size.saturating_sub(room)..=size].iter().sum();
        }
    }
    let shares = |size: usize| (1..=size / 2).map(move |i| (size + 1 - i) as f64 / i as f64);
    let positions = sets.iter().enumerate();
    (positions.map(|(size, sets)| sets * shares(size).product::<f64>())).sum()
}

/// Adds the expected score on each side to the audit. The start may have up to 32 empty cells.
pub(super) fn evaluate(examiner: &mut Examiner) -> Result<(), Halt> {
    let start = examiner.audit.start.clone();
    let Some(result) = examiner.solve(&start, Duration::MAX)?.value.result() else {
        return Ok(());
    };
    let cells = start.game().shape().cells();
    let open = Vec::from_iter(cells.filter(|&cell| start.stone(cell).is_none()));
    for side in examiner.audit.sides.clone() {
        let mut expectimax = Expectimax {
            side,
            open: &open,
            known: FxHashMap::default(),
        };
        let score = expectimax.score(examiner, &start)?;
        examiner.audit.expected_scores.push(ExpectedScore {
            side,
            score,
            perfect: points(result, side),
        });
    }
    Ok(())
}

fn points(outcome: Outcome, side: Side) -> f64 {
    match outcome {
        Outcome::Win(winner) => f64::from(winner == side),
        Outcome::Draw => 0.5,
    }
}

struct Expectimax<'a> {
    side: Side,
    /// The cells that were empty at the start. A position's key has two bits for each.
    open: &'a [Cell],
    known: FxHashMap<u64, f64>,
}

impl Expectimax<'_> {
    fn score(&mut self, examiner: &mut Examiner, position: &Position) -> Result<f64, Halt> {
        if let Some(outcome) = position.outcome() {
            return Ok(points(outcome, self.side));
        }
        let bits = |&cell: &Cell| position.stone(cell).map_or(0, |side| 1 + side as u64);
        let key = (self.open.iter().map(bits)).fold(0, |key, bits| key << 2 | bits);
        if let Some(&score) = self.known.get(&key) {
            return Ok(score);
        }
        let is_players = position.turn() == self.side;
        let mut score = f64::from(!is_players);
        if is_players {
            for (cell, probability) in examiner.distribution(position)? {
                score += probability * self.score(examiner, &after(position, cell))?;
            }
        } else {
            for cell in position.moves() {
                score = score.min(self.score(examiner, &after(position, cell))?);
                if score == 0.0 {
                    break;
                }
            }
        }
        self.known.insert(key, score);
        Ok(score)
    }
}
