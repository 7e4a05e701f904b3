//! The threads, memory and time that work on every position of a game may use.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::estimate::{Estimate, bytes_in_words};
use super::pattern::MAX_STONES;
use crate::game::Game;
use crate::solver::{Limit, Monitor, Solver};

/// What building, verifying or exporting a table, or counting a game, may use. The default is
/// every core, [`Solver::DEFAULT_MEMORY`] and no time limit.
#[derive(Clone, Debug)]
#[must_use]
pub struct Budget {
    threads: usize,
    memory: usize,
    time_limit: Option<Duration>,
    monitor: Monitor,
}

/// Why work on every position of a game was refused or given up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BudgetError {
    /// The work was refused before it began, because it would not fit in memory.
    #[error("{game} is too large: it has {estimate}, but {}", match limit {
        Some(limit) => format!("the memory limit is {}", bytes_in_words(*limit as f64)),
        None => "this machine does not have that much memory".to_owned(),
    })]
    #[non_exhaustive]
    TooLarge {
        /// The game.
        game: Game,
        /// What it would need.
        estimate: Estimate,
        /// The budget's memory in bytes, or `None` where the machine is what falls short.
        limit: Option<usize>,
    },
    /// The work outgrew its estimate and the budget's memory, in bytes.
    #[error("the work outgrew the memory limit of {}", bytes_in_words(*.0 as f64))]
    OutOfMemory(usize),
    /// Games go on for more than 64 plies, or have too many move orders to count.
    #[error("{0} is too long: positions can be enumerated up to ply {MAX_STONES}")]
    TooLong(Game),
    /// The time limit passed or the monitor was cancelled.
    #[error("{}", match .0 {
        Limit::Cancelled => "interrupted",
        _ => "the time limit passed",
    })]
    Stopped(Limit),
    /// The system would not start the threads.
    #[error("cannot start threads: {0}")]
    Threads(String),
}

impl Default for Budget {
    fn default() -> Budget {
        Budget {
            threads: 0,
            memory: Solver::DEFAULT_MEMORY,
            time_limit: None,
            monitor: Monitor::default(),
        }
    }
}

impl Budget {
    /// Sets the most threads to use. Zero means one for each core. Results do not depend on it.
    pub fn threads(self, threads: usize) -> Budget {
        Budget { threads, ..self }
    }

    /// Bounds, in bytes, all the memory that grows with the work.
    pub fn memory(self, memory: usize) -> Budget {
        Budget { memory, ..self }
    }

    /// Sets the time after which the work stops.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> Budget {
        let time_limit = limit.into();
        Budget { time_limit, ..self }
    }

    /// Reports progress to `monitor`, and stops when it is cancelled.
    pub fn monitor(self, monitor: Monitor) -> Budget {
        Budget { monitor, ..self }
    }

    /// Refuses work that is estimated not to fit in this budget's memory, or in the machine's.
    pub fn admit(&self, game: &Game, estimate: Estimate) -> Result<(), BudgetError> {
        let limit = if estimate.memory > self.memory as f64 {
            Some(self.memory)
        } else if !can_allocate(estimate.memory as usize) {
            None
        } else if estimate.plies > MAX_STONES {
            return Err(BudgetError::TooLong(game.clone()));
        } else {
            return Ok(());
        };
        let game = game.clone();
        Err(BudgetError::TooLarge {
            game,
            estimate,
            limit,
        })
    }

    /// Starts the clock, and does `job` where its parallel iterators use this budget's threads.
    pub(crate) fn run<T: Send, E: From<BudgetError> + Send>(
        &self,
        job: impl FnOnce(&Meter) -> Result<T, E> + Send,
    ) -> Result<T, E> {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = match self.threads {
            0 => cores,
            // Some more than the cores do no harm; thousands would.
            threads => threads.min(8 * cores),
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| BudgetError::Threads(error.to_string()))?;
        pool.install(|| job(&self.start()))
    }

    pub(crate) fn start(&self) -> Meter<'_> {
        Meter {
            budget: self,
            deadline: (self.time_limit).and_then(|limit| Instant::now().checked_add(limit)),
            bytes: AtomicUsize::new(0),
        }
    }
}

/// Asks for the memory without touching it, which costs nothing and fails where there is too little.
fn can_allocate(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(trial);
    granted
}

/// What work under way has used of its budget.
pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    deadline: Option<Instant>,
    bytes: AtomicUsize,
}

impl Meter<'_> {
    /// Reports progress, and fails if the work must stop.
    pub fn advance(&self, nodes: usize) -> Result<(), BudgetError> {
        self.budget.monitor.add_nodes(nodes as u64);
        if self.budget.monitor.is_cancelled() {
            Err(BudgetError::Stopped(Limit::Cancelled))
        } else if self.deadline.is_some_and(|end| Instant::now() >= end) {
            Err(BudgetError::Stopped(Limit::Time))
        } else {
            Ok(())
        }
    }

    pub fn memory_limit(&self) -> usize {
        self.budget.memory
    }

    pub fn claim(&self, bytes: usize) -> Result<(), BudgetError> {
        match self.bytes.fetch_add(bytes, Relaxed) + bytes <= self.budget.memory {
            true => Ok(()),
            false => Err(BudgetError::OutOfMemory(self.budget.memory)),
        }
    }

    pub fn release(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, Relaxed);
    }
}
