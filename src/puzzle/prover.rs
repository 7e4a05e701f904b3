//! Who wins within so many plies, proven within a bound on time and nodes.

use std::time::Duration;

use web_time::Instant;

use crate::game::{Cell, Outcome, Position, Shape};
use crate::play::forced_block;
use crate::solver::{SolveError, Solver};
use crate::value::Score;

/// As many plies as any game has.
pub(super) const ANY_LENGTH: usize = Shape::MAX_CELLS;

/// Why a question has no answer.
pub(super) enum Unproven {
    Halted,
    Failed(SolveError),
}

impl From<SolveError> for Unproven {
    fn from(error: SolveError) -> Unproven {
        Unproven::Failed(error)
    }
}

pub(super) struct Prover<'a> {
    pub solver: &'a mut Solver,
    pub deadline: Option<Instant>,
    pub nodes_left: u64,
}

impl Prover<'_> {
    pub fn time_left(&self) -> Option<Duration> {
        (self.deadline).map(|end| end.saturating_duration_since(Instant::now()))
    }

    fn reach(&mut self, position: &Position, goal: Score) -> Result<Option<Cell>, Unproven> {
        let time = self.time_left();
        let answer = (self.solver).reach(position, goal, time, &mut self.nodes_left)?;
        answer.map_err(|_| Unproven::Halted)
    }

    /// A move that wins within `plies`, if the side to move has one. The game must not be over.
    pub fn win(&mut self, position: &Position, plies: usize) -> Result<Option<Cell>, Unproven> {
        match plies {
            0 => Ok(None),
            _ => self.reach(position, win_in(position, plies)),
        }
    }

    /// A move with which the side to move does not lose within `plies`. The game must not be over.
    pub fn defence(&mut self, position: &Position, plies: usize) -> Result<Option<Cell>, Unproven> {
        match plies {
            0 => Ok(position.moves().next()),
            _ => self.reach(position, win_in(position, plies).denied()),
        }
    }

    /// Whether the side that has just moved has won, or wins within `plies` more.
    pub fn is_lost(&mut self, position: &Position, plies: usize) -> Result<bool, Unproven> {
        Ok(match position.outcome() {
            Some(outcome) => outcome == Outcome::Win(!position.turn()),
            None => self.defence(position, plies)?.is_none(),
        })
    }

    /// The move that lasts longest in a position that is lost within `plies`, and how long it lasts.
    pub fn longest_defence(
        &mut self,
        position: &Position,
        plies: usize,
    ) -> Result<(Cell, usize), Unproven> {
        // Against a fork all moves last as long, but only a block looks like a defence.
        let block = forced_block(position).filter(|&cell| position.foul_at(cell).is_none());
        for plies in (1..=plies).rev() {
            if let Some(cell) = self.defence(position, plies - 1)? {
                return Ok((block.unwrap_or(cell), plies));
            }
        }
        Err(Unproven::Halted)
    }

    /// Perfect play from a position that is won in exactly `plies`, by `first`.
    pub fn line(
        &mut self,
        start: &Position,
        first: Cell,
        plies: usize,
    ) -> Result<Vec<Cell>, Unproven> {
        let (mut position, mut line) = (start.clone(), vec![first]);
        while position.play(line[line.len() - 1]).is_ok() && position.outcome().is_none() {
            let left = plies - line.len();
            line.push(match position.turn() == start.turn() {
                true => self.win(&position, left)?.ok_or(Unproven::Halted)?,
                false => self.longest_defence(&position, left)?.0,
            });
        }
        Ok(line)
    }
}

fn win_in(position: &Position, plies: usize) -> Score {
    Score::win_at((position.stone_count() + plies).min(Shape::MAX_CELLS))
}
