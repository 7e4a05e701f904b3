//! The one front door: a table if there is one, else a search; with limits, progress and cancelling.

mod bounds;
mod inquiry;
mod solution;
mod value;

use std::sync::Arc;
use std::time::{Duration, Instant};

use inquiry::Inquiry;
#[allow(unused_imports)]
pub(crate) use solution::MoveJson;
pub use solution::{Limit, MoveValue, Solution};
pub use value::Value;

use crate::game::Position;
pub use crate::search::Monitor;
use crate::search::{Limits, Resources, Search};
use crate::table::{Table, TableError};

/// How hard to look for the length of a win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distance {
    /// Spend a bounded extra effort once the result is known.
    #[default]
    Auto,
    /// Always find it.
    Exact,
    /// Never look.
    Off,
}

/// What to find out about a position. The default asks for the result, a best move and, if it
/// comes cheaply, the distance.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Question {
    distance: Distance,
    all_moves: bool,
    time_limit: Option<Duration>,
}

impl Question {
    /// Sets how hard to look for distances.
    pub fn distance(self, distance: Distance) -> Question {
        Question { distance, ..self }
    }

    /// Sets whether to find the value of every legal move.
    pub fn all_moves(self, all_moves: bool) -> Question {
        Question { all_moves, ..self }
    }

    /// Sets the time after which the solver returns what it has proven.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> Question {
        let time_limit = limit.into();
        Question { time_limit, ..self }
    }
}

/// Why a solve failed. Running out of time is no failure: see [`Solution::stopped`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The solver's table is damaged, or is for another game.
    #[error(transparent)]
    Table(#[from] TableError),
}

/// Solves positions. It keeps what it learns, so reuse one for positions of the same game.
pub struct Solver {
    resources: Resources,
    monitor: Monitor,
    table: Option<Arc<Table>>,
    search: Option<Search>,
}

impl Solver {
    /// The memory that a solver may use unless told otherwise: 2 GiB. It takes only what it needs.
    pub const DEFAULT_MEMORY: usize = 2 << 30;

    /// A solver that uses every core.
    pub fn new() -> Solver {
        Solver {
            resources: Resources::with_memory(Solver::DEFAULT_MEMORY),
            monitor: Monitor::default(),
            table: None,
            search: None,
        }
    }

    /// Sets the number of threads. Zero means one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Solver {
        (self.resources.threads, self.search) = (threads, None);
        self
    }

    /// Bounds, in bytes, all the memory that grows with the work. Less is slower, never wrong.
    #[must_use]
    pub fn memory(mut self, bytes: usize) -> Solver {
        (self.resources.memory, self.search) = (bytes, None);
        self
    }

    /// Reports progress to `monitor`, and stops when it is cancelled.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Solver {
        self.monitor = monitor;
        self
    }

    /// Answers from `table` where it can, and searches what the table lacks.
    #[must_use]
    pub fn table(mut self, table: Arc<Table>) -> Solver {
        self.table = Some(table);
        self
    }

    /// Answers the default [`Question`], with no time limit.
    pub fn solve(&mut self, position: &Position) -> Result<Solution, SolveError> {
        self.ask(position, Question::default())
    }

    /// Answers as much of a question as its time limit and the monitor allow.
    pub fn ask(&mut self, position: &Position, question: Question) -> Result<Solution, SolveError> {
        let start = Instant::now();
        let limits = Limits {
            monitor: &self.monitor,
            deadline: question
                .time_limit
                .and_then(|limit| start.checked_add(limit)),
            last_node: u64::MAX,
        };
        self.search
            .take_if(|search| search.game() != position.game());
        let search =
            (self.search).get_or_insert_with(|| Search::new(position.game(), self.resources));
        search.focus_on(position);
        let table = self.table.as_deref();
        let mut inquiry = Inquiry::new(search, table, limits, position, question.all_moves)?;
        let finished = inquiry.work(question.distance).is_ok();
        let continuation = inquiry.continuation()?;
        Ok(Solution {
            position: position.clone(),
            value: inquiry.value(),
            best: continuation.first().copied(),
            continuation,
            moves: question.all_moves.then(|| inquiry.move_values()),
            stopped: match (finished, self.monitor.is_cancelled()) {
                (true, _) => None,
                (false, true) => Some(Limit::Cancelled),
                (false, false) => Some(Limit::Time),
            },
            nodes: inquiry.nodes(),
            elapsed: start.elapsed(),
        })
    }
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

#[cfg(test)]
mod tests;
