//! The threads, memory and time that work on every position of a game may use.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::estimate::{Estimate, bytes_in_words};
use super::pattern::MAX_STONES;
use crate::game::Game;
use crate::limits::system::{self, can_allocate};
use crate::limits::{Limit, Limits, Monitor, Pool};

/// A generous stack for a thread that works under a budget.
const STACK_BYTES: usize = 16 << 20;

/// What building, verifying or exporting a table, or counting a game, may use. The default is
/// every core, [a solver's default memory](crate::Solver::DEFAULT_MEMORY) and no time limit.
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
    /// The work, or a file being read, outgrew the budget's memory, in bytes.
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
            memory: system::default_memory(),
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

    /// The threads that work can count on: those that were set, or fewer if the system caps the
    /// process's address space.
    pub fn granted_threads(&self) -> usize {
        system::grant(self.threads, STACK_BYTES, self.memory).0
    }

    /// The bytes that work can count on, likewise.
    pub fn granted_memory(&self) -> usize {
        system::grant(self.threads, STACK_BYTES, self.memory).1
    }

    /// Whether work is estimated to fit in the memory, and to end well within any time limit.
    pub(crate) fn affords(&self, game: &Game, estimate: Estimate) -> bool {
        let seconds = estimate.cpu_seconds / self.granted_threads().min(system::cores()) as f64;
        let is_in_time = (self.time_limit).is_none_or(|limit| 2.0 * seconds <= limit.as_secs_f64());
        is_in_time && self.admit(game, estimate).is_ok()
    }

    /// Whether it has a time limit or more than the usual memory, and so asks for all that fits those.
    pub(crate) fn is_generous(&self) -> bool {
        self.time_limit.is_some() || self.memory > system::USUAL_MEMORY
    }

    pub(crate) fn time(&self) -> Option<Duration> {
        self.time_limit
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
        job: impl FnOnce(&Usage) -> Result<T, E> + Send,
    ) -> Result<T, E> {
        let usage = self.start();
        // Some more than the cores do no harm; thousands would.
        let pool = Pool::start(self.granted_threads().min(8 * system::cores()), STACK_BYTES);
        let pool = pool.ok_or_else(|| BudgetError::Threads("the system refuses them".into()))?;
        pool.install(|| job(&usage))
    }

    pub(crate) fn start(&self) -> Usage<'_> {
        Usage {
            limits: Limits::start(&self.monitor, self.time_limit),
            memory: self.granted_memory(),
            bytes: AtomicUsize::new(0),
        }
    }
}

/// What work under way has used of its budget.
pub(crate) struct Usage<'a> {
    limits: Limits<'a>,
    memory: usize,
    bytes: AtomicUsize,
}

impl Usage<'_> {
    /// Reports progress, and fails if the work must stop.
    pub fn advance(&self, nodes: usize) -> Result<(), BudgetError> {
        self.limits.monitor.add_nodes(nodes as u64);
        self.limits
            .reached()
            .map_or(Ok(()), |limit| Err(BudgetError::Stopped(limit)))
    }

    /// Fails if the reading of a file must stop before it takes this many bytes in all.
    pub fn admit_reading(&self, bytes: usize) -> Result<(), BudgetError> {
        match self.limits.reached_in_reading(bytes) {
            _ if bytes > self.memory => Err(BudgetError::OutOfMemory(self.memory)),
            Some(limit) => Err(BudgetError::Stopped(limit)),
            None => Ok(()),
        }
    }

    pub fn limits(&self) -> Limits<'_> {
        self.limits
    }

    pub fn memory_limit(&self) -> usize {
        self.memory
    }

    /// The bytes that are not reserved.
    pub fn spare_memory(&self) -> usize {
        self.memory.saturating_sub(self.bytes.load(Relaxed))
    }

    pub fn reserve(&self, bytes: usize) -> Result<(), BudgetError> {
        match self.bytes.fetch_add(bytes, Relaxed) + bytes <= self.memory {
            true => Ok(()),
            false => Err(BudgetError::OutOfMemory(self.memory)),
        }
    }

    pub fn release(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, Relaxed);
    }
}
