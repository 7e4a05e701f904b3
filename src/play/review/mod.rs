//! A game's moves, each graded against perfect play.

mod analysis;
mod estimates;
mod json;
mod schedule;
mod summary;
mod swings;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::effort::Effort;
use super::{Reason, Record};
use crate::estimate::{Candidate, Chances};
use crate::game::{Cell, Position, Side};
use crate::solver::{Limit, MoveValue, SolveError, Solver, Value};
use schedule::Schedule;
pub use swings::Swing;

#[cfg(test)]
mod tests;

/// How a move compares with perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// No move is better.
    Best,
    /// It keeps the result, but wins more slowly or loses sooner than need be.
    Inexact,
    /// It makes the result worse.
    Blunder,
    /// Too little is proven to say.
    Unknown,
}

/// A played move and its grade.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Who played it.
    pub side: Side,
    /// Where the stone went.
    pub cell: Cell,
    /// What is proven about the game after it. The distance counts the move itself.
    pub value: Value,
    /// What is proven about the position in which it was played.
    pub before: Value,
    /// How it compares with the best moves.
    pub grade: Grade,
    /// Whether it is proven to be no blunder. That can be known before the grade is, which also
    /// needs distances.
    pub keeps_result: bool,
    /// The best moves in its place, in reading order, as far as they are proven.
    pub best: Vec<MoveValue>,
    /// In a lost position whose best move is not known, one that is proven to last longer than this.
    pub longer_defence: Option<Cell>,
    /// Why it is a mistake, with its refutation. A blunder has one, and a move that hastens a loss. So
    /// does an ungraded move that misses a win in one, or is proven to lose where another might not.
    pub reason: Option<Reason>,
    /// Where the result after it is unknown, how likely each outcome then seems.
    pub estimate: Option<Chances>,
    /// Where the result before or after it is unknown, the moves that look best in its place.
    pub candidates: Vec<Candidate>,
}

/// A game's moves, graded. It serializes as `linesum review --json` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The position before the first move.
    pub start: Position,
    /// The moves, in the order played.
    pub moves: Vec<ReviewedMove>,
    /// Why some grades are unknown, if any is.
    pub stopped: Option<Limit>,
    schedule: Box<Schedule>,
}

impl Review {
    /// Grades every move, or as many as the time limit and the solver's monitor allow.
    ///
    /// The positions take turns of growing length, from the last to the first, and results come before
    /// distances. Once every grade is proven, a bounded effort goes to
    /// the rest: distances, refutations and equally good moves. Positions that stay unknown get
    /// estimates, in up to a fifth of the time.
    pub fn new(
        solver: &mut Solver,
        record: &Record,
        time_limit: Option<Duration>,
    ) -> Result<Review, SolveError> {
        let clock = Clock::start(time_limit.unwrap_or(Duration::MAX));
        let mut review = Review {
            start: record.start().clone(),
            moves: Vec::new(),
            stopped: None,
            schedule: Box::new(Schedule::new(solver, record)?),
        };
        review.deepen(solver, Some(clock.left()))?;
        Ok(review)
    }

    /// Searches on, as [`Review::new`] does. Whatever was proven stays so.
    pub fn deepen(
        &mut self,
        solver: &mut Solver,
        time_limit: Option<Duration>,
    ) -> Result<(), SolveError> {
        let clock = Clock::start(time_limit.unwrap_or(Duration::MAX));
        let schedule = &mut self.schedule;
        let early = Clock::start(clock.total() - schedule.time_for_estimates(clock.total()));
        self.stopped = schedule.deepen(&mut Effort::new(solver, early))?;
        schedule.estimate(solver, clock);
        if self.stopped == Some(Limit::Time) && !clock.left().is_zero() {
            self.stopped = schedule.deepen(&mut Effort::new(solver, clock))?;
        }
        self.moves = schedule.moves();
        Ok(())
    }

    /// Takes in that the move with this number, from 1, was a [proven](super::Reply::proven) reply with
    /// this value. A reply has more time for its position than a review has, so it may know more.
    pub fn learn_reply(&mut self, number: usize, value: Value) {
        self.schedule.learn_reply(number.wrapping_sub(1), value);
        self.moves = self.schedule.moves();
    }

    /// The number, from 1, of the first move that is proven to be a blunder.
    pub fn first_blunder(&self) -> Option<usize> {
        let index = self.moves.iter().position(|m| m.grade == Grade::Blunder)?;
        Some(index + 1)
    }
}
