//! Single questions to the search, for callers that ask thousands and want no line or estimate.

use std::time::Duration;

use super::{SolveError, Solver};
use crate::game::{Cell, Position};
use crate::limits::{Halted, Monitor};
use crate::search::{Goals, Portfolio, Resources};
use crate::value::Score;

impl Solver {
    /// What a solver on another thread would take over: the resources, the monitor and the books.
    pub(crate) fn settings(&self) -> (Resources, Monitor, bool) {
        (self.resources, self.monitor.clone(), self.uses_books)
    }

    /// A move with which the side to move scores at least `goal`, if it has one. The nodes that this
    /// takes come off `nodes_left`. The game must not be over.
    pub(crate) fn reach(
        &mut self,
        position: &Position,
        goal: Score,
        time: Option<Duration>,
        nodes_left: &mut u64,
    ) -> Result<Result<Option<Cell>, Halted>, SolveError> {
        let (search, limits) = self.lend(position.game(), time)?;
        let last_node = search.nodes().saturating_add(*nodes_left);
        let (goals, limits) = (Goals::only(goal), limits.until(last_node));
        let answer = search.pursue(position, goals, &mut Portfolio::default(), limits);
        *nodes_left = last_node.saturating_sub(search.nodes());
        Ok(answer.map(|(_, answer)| answer.witness()))
    }

    /// The legal moves, the most promising first.
    pub(crate) fn ordered_moves(&mut self, position: &Position) -> Result<Vec<Cell>, SolveError> {
        Ok(self.lend(position.game(), None)?.0.ordered_moves(position))
    }
}
