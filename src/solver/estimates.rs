//! A solver's estimates, for the positions that it could not prove.

use std::time::Duration;

use web_time::Instant;

use super::{Question, Solution, Solver};
use crate::estimate::{Estimator, Ranking};
use crate::game::{Cell, Outcome, Position};
use crate::limits::{Limits, Monitor};
use crate::params::estimate as params;
use crate::value::{MoveValue, Value};

impl Solver {
    pub(super) fn estimator_memory(&self) -> usize {
        params::MOST_MEMORY.min(self.resources.memory / params::MEMORY_DIVISOR)
    }

    /// The best `count` of these moves, or of all if none is given, after a search of this long. A
    /// solver that is already cancelled searches `nodes_after_cancel`, so that its answer means something.
    pub(crate) fn rank(
        &mut self,
        position: &Position,
        moves: &[Cell],
        count: usize,
        time: Duration,
        nodes_after_cancel: u64,
    ) -> Ranking {
        let (game, memory) = (position.game(), self.estimator_memory());
        let (mut limits, unwatched) =
            (Limits::start(&self.monitor, Some(time)), Monitor::default());
        self.estimator.take_if(|kept| kept.game() != game);
        let estimator = (self.estimator).get_or_insert_with(|| Estimator::new(game, memory));
        if self.monitor.is_cancelled() {
            limits.monitor = &unwatched;
            limits = limits.until(estimator.nodes() + nodes_after_cancel);
        }
        estimator.rank(position, moves, count, limits)
    }

    /// Ranks the moves that are not proven to lose, in what is left of the question's time.
    pub(super) fn add_estimates(
        &mut self,
        mut solution: Solution,
        moves: &[MoveValue],
        question: Question,
    ) -> Solution {
        if question.skips_estimates || solution.value.result().is_some() {
            return solution;
        }
        let (start, turn) = (Instant::now(), solution.position.turn());
        let may_hold = |m: &&MoveValue| m.value.result() != Some(Outcome::Win(!turn));
        let mut unrefuted = Vec::from_iter(moves.iter().filter(may_hold).map(|m| m.cell));
        let count = match question.all_moves {
            true => params::CANDIDATES_OF_ALL_MOVES,
            false => params::CANDIDATES,
        };
        let limit = question.time_limit.unwrap_or(Duration::MAX);
        let time = params::MOST_TIME.min(limit.saturating_sub(solution.elapsed));
        let nodes = params::NODES_AFTER_CANCEL;
        let of_move =
            |cell| (moves.iter().find(|m| m.cell == cell)).map_or(Value::UNKNOWN, |m| m.value);
        let ranking = self.rank(&solution.position, &unrefuted, count, time, nodes);
        let ranking = ranking.within(turn, solution.value, of_move);
        (solution.candidates, solution.estimate) = (ranking.candidates, Some(ranking.estimate));
        if unrefuted.len() < moves.len() {
            unrefuted.sort();
            solution.unrefuted = unrefuted;
        }
        solution.elapsed += start.elapsed();
        solution
    }
}
