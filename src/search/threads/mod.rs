//! Running workers: the threads, and the caches that grow between their turns.

pub mod abdada;

use std::sync::{Arc, OnceLock};

use crate::game::Game;
use crate::limits::{Halted, Limits};
use crate::limits::{Pool, Work, erased, system};
use crate::params::threads as params;
use crate::search::Resources;
use crate::search::board::geometry::Geometry;
use crate::search::board::lanes::Lanes;
use crate::search::cache::Growth;
#[cfg(feature = "files")]
use crate::search::cache::checkpoint::Checkpoint;
use crate::search::worker::{Caches, Worker};
use abdada::Team;

/// An unoptimized build gives every inlined value a place of its own on the stack.
const HAS_LARGE_FRAMES: bool = cfg!(debug_assertions);

pub(crate) struct Runner<const C: usize, const L: usize> {
    pub caches: Caches<C, L>,
    pub resources: Resources,
    pub nodes: u64,
    #[cfg(feature = "files")]
    pub checkpoint: Option<Checkpoint>,
    /// Whether the threat search is in use. Its Monte Carlo trees and predictions need memory too.
    pub has_threat_search: bool,
    next_growth: u64,
    pool: OnceLock<Option<Arc<Pool>>>,
}

impl<const C: usize, const L: usize> Runner<C, L> {
    pub fn new(game: &Game, mut resources: Resources) -> Self {
        (resources.threads, resources.memory) =
            system::grant(resources.threads, Self::STACK_BYTES, resources.memory);
        Runner {
            caches: Caches::new(game),
            resources,
            nodes: 0,
            #[cfg(feature = "files")]
            checkpoint: None,
            has_threat_search: false,
            next_growth: 0,
            pool: OnceLock::new(),
        }
    }

    pub fn has_checkpoint(&self) -> bool {
        cfg_select! {
            feature = "files" => self.checkpoint.is_some(),
            _ => false,
        }
    }

    /// Starts again with small, empty caches.
    pub fn forget(&mut self, game: &Game) {
        (self.caches, self.next_growth) = (Caches::new(game), 0);
    }

    /// A runner with one thread, that uses these caches and never grows them.
    pub fn helper(&self) -> Self {
        Runner {
            caches: self.caches.shared(),
            resources: Resources {
                threads: 1,
                ..self.resources
            },
            nodes: 0,
            #[cfg(feature = "files")]
            checkpoint: None,
            has_threat_search: self.has_threat_search,
            next_growth: u64::MAX,
            pool: OnceLock::new(),
        }
    }

    /// Gives the transposition table at least this many slots, if a part of the memory has them.
    pub fn reserve(&mut self, slots: usize) {
        let bytes = slots * self.caches.negamax.slot_bytes();
        let spare = self.resources.memory.saturating_sub(self.caches.bytes());
        (self.caches.negamax).grow_to(bytes.min(spare / 2), Growth::default());
    }

    /// Enough for the deepest search at this width. Only the part in use takes up memory.
    const STACK_BYTES: usize = match (HAS_LARGE_FRAMES, L) {
        (true, _) => 1 << 30,
        (false, ..=4) => 2 << 20,
        (false, ..=25) => 32 << 20,
        (false, _) => 256 << 20,
    };
    /// Whether the search is too deep for the stack of an ordinary thread.
    const IS_DEEP: bool = C > 2;

    fn pool(&self) -> Option<&Pool> {
        let start = || Pool::start(self.resources.threads, Self::STACK_BYTES).map(Arc::new);
        self.pool.get_or_init(start).as_deref()
    }

    /// Whether there is a stack to search on. A shallow search can do with the caller's.
    pub fn has_stack(&self) -> bool {
        !Self::IS_DEEP || self.pool().is_some()
    }

    /// Does `work` on a stack with room for a few boards. A search needs more: see [`Self::run_slice`].
    pub fn with_room<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> T + Send) -> T {
        const ROOM_FOR_BOARDS: usize = if HAS_LARGE_FRAMES { 6 << 20 } else { 1 << 20 };
        let is_cramped =
            (Self::IS_DEEP || HAS_LARGE_FRAMES) && !system::has_stack_room(ROOM_FOR_BOARDS);
        let pool = is_cramped.then(|| self.pool().and(self.pool.get()?.clone()));
        erased(|| work(self), |work| do_on(pool.flatten().as_deref(), work))
    }

    pub fn make_room(&mut self, limits: Limits) {
        if self.nodes >= self.next_growth {
            self.grow(limits);
        }
    }

    /// Grows the caches that are crowded.
    pub fn grow(&mut self, limits: Limits) {
        let growth = Growth {
            pool: self.pool.get().and_then(Option::as_deref),
            limits: Some(limits),
        };
        let Resources {
            mut memory,
            threads,
            ..
        } = self.resources;
        if self.has_threat_search {
            // A thread has one tree. The allocator may keep as much again.
            self.caches.threats.tree_bytes = memory / 8 / (2 * threads.max(2));
            memory -= memory / 8;
        }
        self.caches.make_room(memory, growth);
        if self.has_threat_search {
            let spare = memory.saturating_sub(self.caches.bytes()) / 8;
            let predictions = &mut self.caches.threats.predictions;
            predictions.grow_if_crowded(spare.min(params::BYTES_OF_PREDICTIONS), growth);
        }
        self.next_growth = self.nodes + params::NODES_BETWEEN_GROWTH;
    }

    /// Does `work` where its parallel iterators use the search's threads.
    pub fn in_pool(&self, work: Work) {
        do_on(self.pool(), work);
    }

    /// Does `work` on one thread.
    fn alone<S: Lanes, T: Send>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        limits: Limits,
        work: impl FnOnce(&mut Worker<S, C, L>) -> Result<T, Halted> + Send,
    ) -> Result<T, Halted> {
        self.make_room(limits);
        let team = Team::new(limits, self.nodes, 1);
        let work = || work(&mut Worker::new(geometry, &self.caches, &team));
        // Handing over to the pool takes time, so the caller's stack is used if it is deep enough.
        let pool = (!system::has_stack_room(Self::STACK_BYTES)).then(|| self.pool());
        let outcome = erased(work, |work| do_on(pool.flatten(), work));
        self.nodes = team.nodes();
        outcome
    }

    /// Does `work` for about `nodes` nodes, on every thread if they can share it and that pays. The
    /// first thread to finish ends the slice. If several finish together, one with a result is preferred.
    pub fn run_slice<S: Lanes, T: Send>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        limits: Limits,
        nodes: u64,
        is_shareable: bool,
        work: impl Fn(&mut Worker<S, C, L>) -> Result<Option<T>, Halted> + Sync,
    ) -> Result<Option<T>, Halted> {
        let limits = limits.until(self.nodes.saturating_add(nodes));
        let threads = if nodes < params::NODES_WORTH_THREADS || !is_shareable {
            1
        } else {
            self.resources.threads
        };
        let is_plain = threads == 1 && !self.has_checkpoint();
        if is_plain || self.pool().is_none() {
            return self.alone(geometry, limits, &work);
        }
        self.make_room(limits);
        let team = Team::new(limits, self.nodes, threads);
        let labour = || {
            let mut worker = Worker::new(geometry, &self.caches, &team);
            loop {
                match work(&mut worker) {
                    // Another thread finished the move that this one was searching.
                    Err(Halted) if !team.must_stop() => {}
                    outcome => return outcome.inspect(|_| team.dismiss()).ok(),
                }
            }
        };
        let run = || {
            let outcomes = self
                .pool()?
                .broadcast(|thread| (thread < threads).then(labour)?);
            outcomes.into_iter().flatten().max_by_key(Option::is_some)
        };
        #[cfg(not(feature = "files"))]
        let outcome = run();
        #[cfg(feature = "files")]
        let outcome = match &self.checkpoint {
            Some(checkpoint) => erased(run, |run| {
                checkpoint.keep_during(run, &|| checkpoint.save(&geometry.game, &self.caches))
            }),
            None => run(),
        };
        self.nodes = team.nodes();
        outcome.ok_or(Halted)
    }
}

/// Does `work` in the pool, or else on this thread.
#[inline(never)]
fn do_on(pool: Option<&Pool>, work: Work) {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
