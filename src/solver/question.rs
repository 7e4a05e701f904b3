//! What a solver is asked.

use std::time::Duration;

use crate::params::estimate::{MOST_TIME, TIME_DIVISOR};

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
    pub(super) distance: Distance,
    pub(super) all_moves: bool,
    pub(super) time_limit: Option<Duration>,
    pub(super) node_limit: Option<u64>,
    pub(super) skips_estimates: bool,
    pub(super) is_urgent: bool,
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

    /// Sets whether a position that stays unknown gets candidates and an estimate. That is the default,
    /// and takes a twelfth of the time limit, or a second if that is less.
    pub fn estimates(self, estimates: bool) -> Question {
        let skips_estimates = !estimates;
        Question {
            skips_estimates,
            ..self
        }
    }

    /// Leaves out slow oracles once time is up. Otherwise they are always asked about the position itself.
    pub(crate) fn urgent(self) -> Question {
        let is_urgent = true;
        Question { is_urgent, ..self }
    }

    /// The end of the time limit that is kept for estimates.
    pub(super) fn time_for_estimates(self) -> Duration {
        let limit = self.time_limit.filter(|_| !self.skips_estimates);
        limit.map_or(Duration::ZERO, |limit| MOST_TIME.min(limit / TIME_DIVISOR))
    }

    /// Stops the search after about this many nodes, so that its answer does not depend on the machine.
    pub(crate) fn node_limit(self, nodes: u64) -> Question {
        let node_limit = Some(nodes);
        Question { node_limit, ..self }.estimates(false)
    }
}
