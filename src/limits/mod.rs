//! What long work may use and what ends it early: one monitor, one deadline and one kind of thread
//! pool, for searches and tables alike.

use web_time::Instant;

#[cfg(feature = "files")]
mod block_cache;
#[cfg_attr(
    any(not(feature = "system"), target_family = "wasm"),
    path = "unknown_machine.rs"
)]
mod machine;
#[cfg_attr(target_family = "wasm", path = "one_thread.rs")]
mod pool;
pub(crate) mod system;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[cfg(feature = "files")]
pub(crate) use block_cache::BlockCache;
pub(crate) use pool::Pool;

/// A handle on long work, for other threads to watch it and stop it. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    cancelled: Arc<AtomicBool>,
    nodes: AtomicU64,
    observer: Option<fn(&Monitor)>,
}

impl Monitor {
    /// A monitor for where no other thread can watch. The work itself calls `observer` as its count
    /// grows, up to thousands of times a second.
    pub fn observed_by(observer: fn(&Monitor)) -> Monitor {
        Monitor(Arc::new(Shared {
            observer: Some(observer),
            ..Shared::default()
        }))
    }

    /// Asks the work to stop. A solver then returns what it has proven.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether [`Monitor::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// The positions visited so far, by all the work that this monitor watches.
    pub fn nodes(&self) -> u64 {
        self.0.nodes.load(Relaxed)
    }

    /// A monitor that is cancelled with this one, and keeps its own count.
    pub(crate) fn with_own_count(&self) -> Monitor {
        let cancelled = self.0.cancelled.clone();
        Monitor(Arc::new(Shared {
            cancelled,
            ..Shared::default()
        }))
    }

    pub(crate) fn add_nodes(&self, nodes: u64) {
        self.0.nodes.fetch_add(nodes, Relaxed);
        self.0.observer.inspect(|observer| observer(self));
    }
}

/// What ended work before it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The time limit passed.
    Time,
    /// [`Monitor::cancel`] was called.
    Cancelled,
}

/// When work must give up.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub monitor: &'a Monitor,
    pub deadline: Option<Instant>,
    /// A search's total node count at which to stop.
    pub last_node: u64,
}

impl<'a> Limits<'a> {
    /// Starts the clock.
    pub fn start(monitor: &'a Monitor, time_limit: Option<Duration>) -> Limits<'a> {
        Limits {
            monitor,
            deadline: time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            last_node: u64::MAX,
        }
    }

    /// The same limits, ending at this node count if that is sooner.
    pub fn until(self, last_node: u64) -> Limits<'a> {
        let last_node = last_node.min(self.last_node);
        Limits { last_node, ..self }
    }

    /// The same limits, ending this much sooner.
    pub fn sooner_by(self, time: Duration) -> Limits<'a> {
        let deadline = (self.deadline).map(|end| end.checked_sub(time).unwrap_or(end));
        Limits { deadline, ..self }
    }

    /// What has ended the work, if anything but the node count has.
    pub fn reached(&self) -> Option<Limit> {
        let is_late = || self.deadline.is_some_and(|end| Instant::now() >= end);
        match self.monitor.is_cancelled() {
            true => Some(Limit::Cancelled),
            false => is_late().then_some(Limit::Time),
        }
    }

    /// Whether time is up or the work is cancelled.
    pub fn expired(&self) -> bool {
        self.reached().is_some()
    }

    /// What has ended the reading of a file of which this many bytes are in memory. A file that
    /// takes only a moment is read whole, so that it can answer however short the time limit is.
    pub fn reached_in_reading(&self, bytes: usize) -> Option<Limit> {
        const READ_IN_A_MOMENT: usize = 32 << 20;
        self.reached().filter(|_| bytes > READ_IN_A_MOMENT)
    }
}

/// A search gave up. Nothing follows about its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Halted;

/// Work whose type is hidden. Code for threads is large, and would be compiled for each type.
pub(crate) type Work<'a> = &'a mut (dyn FnMut() + Send);

/// The result of `work`, which `run` must do once.
pub(crate) fn erased<T: Send>(work: impl FnOnce() -> T + Send, run: impl FnOnce(Work)) -> T {
    let (mut work, mut result) = (Some(work), None);
    run(&mut || result = work.take().map(|work| work()));
    result.expect("the work is done once")
}
