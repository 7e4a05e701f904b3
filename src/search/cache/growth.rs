//! Moving a cache to a larger table, so that a small search never pays for a large one.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::pages::Pages;
use super::{Cache, WAYS};
use crate::limits::{Halted, Limits, Pool};
use crate::params::threads as params;

const BUCKETS_AT_A_TIME: usize = 1 << 13;

/// Growing a large cache takes seconds, so it uses the search's threads and heeds its limits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Growth<'a> {
    pub pool: Option<&'a Pool>,
    pub limits: Option<Limits<'a>>,
}

impl<const A: usize, const B: usize, const V: usize> Cache<A, B, V> {
    /// Grows if half the slots are in use, taking at most `spare` new bytes.
    pub fn grow_if_crowded(&mut self, spare: usize, growth: Growth) {
        if self.holds_for_most_slots(|head| head != 0) {
            let bytes = (params::GROWTH * self.bytes())
                .max(params::FIRST_BUCKETS * WAYS * self.slot_bytes());
            self.grow_to(bytes.min(spare), growth);
        }
    }

    /// Whether the first word of at least half the slots passes a test, going by a sample.
    pub(super) fn holds_for_most_slots(&self, test: impl Fn(u64) -> bool) -> bool {
        let sample = self.words().iter().step_by(self.slot_words()).take(256);
        let slots = sample.len();
        2 * sample.filter(|head| test(head.load(Relaxed))).count() >= slots
    }

    /// Moves to a table of this size, if that is a real gain and the system grants it in time.
    pub fn grow_to(&mut self, bytes: usize, growth: Growth) {
        let words = bytes / size_of::<u64>();
        let mut larger = Cache {
            is_packed: (self.packing).is_some_and(|packing| packing.allows(words / WAYS)),
            ..Self::with_packing(self.packing)
        };
        larger.buckets = words / (WAYS * larger.slot_words());
        if larger.buckets <= self.buckets + self.buckets / 2 || bytes < self.bytes() {
            return;
        }
        larger.pages = Pages::new(larger.buckets * WAYS * larger.slot_words());
        // Reading a fresh page and then writing it would fault twice, so write first.
        let touch = |words: &[AtomicU64], _| {
            (words.iter().step_by(512)).for_each(|word| word.store(0, Relaxed))
        };
        let copy = |words: &[AtomicU64], first| match self.packing.filter(|_| self.is_packed) {
            Some(packing) => packing.copy(words, first, self.buckets, larger.words()),
            None => (self.entries_in(words, first))
                .for_each(|(key, entry, nodes)| larger.put(&key, entry, nodes)),
        };
        if larger.pages.is_some()
            && larger.in_runs(growth, &touch).is_ok()
            && self.in_runs(growth, &copy).is_ok()
        {
            *self = larger;
        }
    }

    /// Gives `work` each run of buckets, and the number of its first.
    pub(super) fn in_runs(
        &self,
        growth: Growth,
        work: &(dyn Fn(&[AtomicU64], usize) + Sync),
    ) -> Result<(), Halted> {
        growth.run(
            self.words(),
            BUCKETS_AT_A_TIME * WAYS * self.slot_words(),
            work,
        )
    }
}

impl Growth<'_> {
    fn run(
        self,
        words: &[AtomicU64],
        chunk: usize,
        work: &(dyn Fn(&[AtomicU64], usize) + Sync),
    ) -> Result<(), Halted> {
        let step = |(run, words)| match self.limits.is_some_and(|limits| limits.expired()) {
            true => Err(Halted),
            false => {
                work(words, run * BUCKETS_AT_A_TIME);
                Ok(())
            }
        };
        match self.pool {
            Some(pool) if words.len() > chunk => {
                pool.install(|| words.par_chunks(chunk).enumerate().try_for_each(step))
            }
            _ => words.chunks(chunk).enumerate().try_for_each(step),
        }
    }
}
