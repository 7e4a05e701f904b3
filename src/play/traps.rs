//! Among moves that all draw, those that give a fallible opponent the most ways to go wrong.
//!
//! A move's chance is the probability of winning against uniformly random replies, while never
//! risking the draw. One losing reply settles the game, so only drawn positions are followed.

use rustc_hash::FxHashMap;

use super::clock::Clock;
use crate::game::{Cell, CellSet, Outcome, Position, Side};
use crate::params::play::MAX_MOVES_VALUED;
use crate::solver::{Distance, SolveError, Solver};

/// Chances closer than this differ by rounding only.
const TOLERANCE: f64 = 1e-9;

type Stones = (CellSet, CellSet);

enum Stop {
    Spent,
    Failed(SolveError),
}

struct Traps<'a> {
    solver: &'a mut Solver,
    clock: Clock,
    moves_valued: usize,
    drawing_moves: FxHashMap<Stones, Vec<Cell>>,
    /// For the current horizon. A position's stones determine its depth.
    chances: FxHashMap<Stones, f64>,
}

/// Narrows drawing `moves` to those with the best chance, looking as far ahead as is affordable.
/// Says whether that was to the end of the game.
pub(super) fn keep_trickiest(
    solver: &mut Solver,
    position: &Position,
    moves: &mut Vec<Cell>,
    clock: Clock,
) -> Result<bool, SolveError> {
    let mut traps = Traps {
        solver,
        clock,
        moves_valued: 0,
        drawing_moves: FxHashMap::default(),
        chances: FxHashMap::default(),
    };
    let all = moves.clone();
    for replies in 1..=position.empty_count() / 2 {
        traps.chances.clear();
        let chance = |&cell| traps.chance(position, cell, replies);
        let chances: Vec<f64> = match all.iter().map(chance).collect() {
            Ok(chances) => chances,
            Err(Stop::Spent) => return Ok(false),
            Err(Stop::Failed(error)) => return Err(error),
        };
        let best = chances.iter().copied().fold(0.0, f64::max);
        let is_best = |(&cell, chance)| (chance > best - TOLERANCE).then_some(cell);
        *moves = all.iter().zip(chances).filter_map(is_best).collect();
    }
    Ok(true)
}

impl Traps<'_> {
    /// The chance that, after the drawing move `cell`, one of the next `replies` replies loses.
    fn chance(&mut self, before: &Position, cell: Cell, replies: usize) -> Result<f64, Stop> {
        let Some(position) = going_on(before, cell) else {
            return Ok(0.0);
        };
        if let Some(&known) = self.chances.get(&stones(&position)) {
            return Ok(known);
        }
        let sound = self.drawing_moves(&position)?;
        let legal = position.moves().count();
        let mut wins = (legal - sound.len()) as f64;
        if replies > 1 {
            for next in sound.iter().filter_map(|&reply| going_on(&position, reply)) {
                let mut best = 0.0;
                for cell in self.drawing_moves(&next)? {
                    best = self.chance(&next, cell, replies - 1)?.max(best);
                }
                wins += best;
            }
        }
        let chance = wins / legal as f64;
        self.chances.insert(stones(&position), chance);
        Ok(chance)
    }

    fn drawing_moves(&mut self, position: &Position) -> Result<Vec<Cell>, Stop> {
        if self.clock.left().is_zero() {
            return Err(Stop::Spent);
        }
        if let Some(known) = self.drawing_moves.get(&stones(position)) {
            return Ok(known.clone());
        }
        let question = self.clock.question().distance(Distance::Off);
        let solution = self.solver.ask(position, question.all_moves(true));
        let solution = solution.map_err(Stop::Failed)?;
        let moves = solution.moves.unwrap_or_default();
        self.moves_valued += moves.len();
        if solution.stopped.is_some() || self.moves_valued > MAX_MOVES_VALUED {
            return Err(Stop::Spent);
        }
        let drawing = (moves.iter()).filter(|m| m.value.result() == Some(Outcome::Draw));
        let cells: Vec<Cell> = drawing.map(|m| m.cell).collect();
        self.drawing_moves.insert(stones(position), cells.clone());
        Ok(cells)
    }
}

/// The position after a move, unless the move ends the game.
fn going_on(position: &Position, cell: Cell) -> Option<Position> {
    let next = position.after(cell).ok()?;
    next.outcome().is_none().then_some(next)
}

fn stones(position: &Position) -> Stones {
    (position.stones(Side::X), position.stones(Side::O))
}
