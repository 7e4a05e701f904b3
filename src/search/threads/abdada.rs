//! How threads share one search: counting nodes, stopping, and keeping out of each other's way.
//!
//! Every thread searches from the root. A thread marks the move that it is searching as *busy*, and
//! the others put that move off until they have tried the rest, by which time its answer is usually
//! in the cache. So threads spread out exactly where every move must be refuted. This is Weill's
//! ABDADA. Marks are only advice: a lost or false one costs time and changes no answer.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::game::{Bits, Cell};
use crate::limits::{Halted, Limits};
use crate::params::threads as params;
use crate::search::board::ordering::Moves;

/// What the threads of one slice of a search share.
pub(crate) struct Team<'a> {
    limits: Limits<'a>,
    /// The search's total, which `limits.last_node` bounds.
    nodes: AtomicU64,
    dismissed: AtomicBool,
    /// Empty for a thread that works alone.
    marks: Vec<AtomicU64>,
}

impl<'a> Team<'a> {
    pub fn new(limits: Limits<'a>, nodes: u64, threads: usize) -> Team<'a> {
        let slots = if threads > 1 { params::MARK_SLOTS } else { 0 };
        Team {
            limits,
            nodes: AtomicU64::new(nodes),
            dismissed: AtomicBool::new(false),
            marks: (0..slots).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Stops every thread: one of them has the answer.
    pub fn dismiss(&self) {
        self.dismissed.store(true, Relaxed);
    }

    pub fn must_stop(&self) -> bool {
        self.dismissed.load(Relaxed)
            || self.nodes() >= self.limits.last_node
            || self.limits.expired()
    }

    fn slot(&self, mark: u64) -> &AtomicU64 {
        &self.marks[(mark >> 40) as usize % params::MARK_SLOTS]
    }
}

/// One thread's node count and marks.
pub(crate) struct Meter<'a> {
    team: &'a Team<'a>,
    pub nodes: u64,
    reported: u64,
    next_poll: u64,
    poll_interval: u64,
    /// The marks held, each with the node count at which it was made.
    path: Vec<(u64, u64)>,
}

impl<'a> Meter<'a> {
    pub fn new(team: &'a Team<'a>, poll_interval: u64) -> Meter<'a> {
        Meter {
            team,
            nodes: 0,
            reported: 0,
            next_poll: poll_interval,
            poll_interval,
            path: Vec::new(),
        }
    }

    /// Counts a node, and now and then checks whether to go on.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Halted> {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halted> {
        self.report();
        self.next_poll = self.nodes + self.poll_interval;
        let is_overtaken = |&(mark, start): &(u64, u64)| {
            self.nodes - start > params::NODES_WORTH_A_RESTART
                && self.team.slot(mark).load(Relaxed) == !mark
        };
        match self.team.must_stop() || self.path.iter().any(is_overtaken) {
            true => Err(Halted),
            false => Ok(()),
        }
    }

    fn report(&mut self) {
        let fresh = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.team.nodes.fetch_add(fresh, Relaxed);
        self.team.limits.monitor.add_nodes(fresh);
    }

    /// The digest of a node, if there are other threads to share it with.
    #[inline(always)]
    pub fn shared(&self, digest: u64) -> Option<u64> {
        (!self.team.marks.is_empty()).then_some(digest)
    }

    #[inline(always)]
    pub fn is_busy(&self, mark: Option<u64>) -> bool {
        mark.is_some_and(|mark| self.team.slot(mark).load(Relaxed) == mark)
    }

    #[inline(always)]
    pub fn mark(&mut self, mark: Option<u64>) {
        if let Some(mark) = mark {
            self.team.slot(mark).store(mark, Relaxed);
            self.path.push((mark, self.nodes));
        }
    }

    /// Ends the latest mark. If its move is `settled`, tells any thread still searching it.
    #[inline(always)]
    pub fn release(&mut self, mark: Option<u64>, settled: bool) {
        if let Some(mark) = mark {
            self.team
                .slot(mark)
                .store(if settled { !mark } else { 0 }, Relaxed);
            self.path.pop();
        }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}

/// The mark of one of a node's moves.
#[inline(always)]
pub(crate) fn mark_of(node: u64, choice: usize) -> u64 {
    (node ^ choice as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A node's moves, best first, but for those that other threads are busy with, which come last.
pub(crate) struct SharedMoves<'a, const C: usize> {
    moves: &'a mut Moves<C>,
    /// The node's digest, unless this thread works alone.
    node: Option<u64>,
    /// The moves that may not be put off, or not again.
    due: Bits<C>,
    is_first_due: bool,
}

impl<'a, const C: usize> SharedMoves<'a, C> {
    #[inline(always)]
    pub fn new(moves: &'a mut Moves<C>, node: Option<u64>) -> Self {
        SharedMoves {
            moves,
            node,
            due: Bits::EMPTY,
            is_first_due: false,
        }
    }

    /// Has all threads try the first move together, for nodes where it usually causes a cut-off.
    #[inline(always)]
    pub fn first_together(self) -> Self {
        SharedMoves {
            is_first_due: true,
            ..self
        }
    }

    /// The next move, and the mark under which to [search it](crate::search::worker::Worker::busy).
    #[inline(always)]
    pub fn next(&mut self, meter: &Meter) -> Option<(Cell, Option<u64>)> {
        loop {
            let cell = self.moves.next()?;
            let mark = self.node.map(|node| mark_of(node, cell.index()));
            if std::mem::take(&mut self.is_first_due) || !meter.is_busy(mark) || self.due.has(cell)
            {
                return Some((cell, mark));
            }
            self.due = self.due.with(cell);
            self.moves.put_off(cell);
        }
    }
}
