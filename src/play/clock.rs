//! One move's thinking time, handed out in shares.

use std::time::Duration;

use web_time::Instant;

use crate::solver::Question;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    start: Instant,
    total: Duration,
}

impl Clock {
    pub fn start(total: Duration) -> Clock {
        let start = Instant::now();
        Clock { start, total }
    }

    pub fn total(self) -> Duration {
        self.total
    }

    pub fn left(self) -> Duration {
        self.total.saturating_sub(self.start.elapsed())
    }

    /// A clock that starts now, with this share of the total or what is left of it.
    pub fn share(self, percent: u32) -> Clock {
        Clock::start((self.total / 100 * percent).min(self.left()))
    }

    /// A question that may take all the time left, and asks only for proofs.
    pub fn question(self) -> Question {
        Question::default().estimates(false).time_limit(self.left())
    }
}
