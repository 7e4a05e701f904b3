//! A cache as a multimap: several entries share the first half of a key, and a test picks one.
//!
//! The caller chooses the bucket, by a digest of its own. An entry cannot tell that digest, so a
//! table grows by filling each new bucket from the old one that most of its digests had.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use super::pages::{Pages, prefetch};
use super::{Cache, Cached, Growth, Key, VERSION_STEP, WAYS, WORK_MASK, load, work_in};
use crate::game::Bits;
use crate::params::{gravity, threads as params};

/// The words in a line of the processor's cache.
const LINE: usize = 8;

impl<const A: usize, const B: usize, const V: usize> Cache<A, B, V> {
    #[inline(always)]
    pub fn prefetch_bucket(&self, digest: u64) {
        if let Some(bucket) = self.bucket_at(digest) {
            for line in 0..Self::BUCKET.div_ceil(LINE) {
                prefetch(&bucket[line * LINE]);
            }
        }
    }

    /// The first answer of `read` about an entry whose key starts with `first` and whose data `suits`.
    /// It is given the rest of the key, and the entry.
    #[inline(always)]
    pub fn find<T>(
        &self,
        digest: u64,
        first: Bits<A>,
        suits: impl Fn(u32) -> bool,
        read: impl Fn(Bits<B>, Cached<V>) -> Option<T>,
    ) -> Option<T> {
        let bucket = self.bucket_at(digest)?;
        let slot = |way: usize| &bucket[way % WAYS * Self::SLOT..][..Self::SLOT];
        // Which slots are candidates cannot be predicted, so this loop does not branch.
        let mut ways = 0;
        for way in 0..WAYS {
            let (data, key) = (slot(way)[0].load(Relaxed) as u32, load(&slot(way)[1..]));
            ways |= u64::from((key == first) & suits(data)) << way;
        }
        for way in Bits([ways]).indices() {
            let head = slot(way)[0].load(Acquire);
            let key = Self::key_in(slot(way));
            if let Some(entry) = Self::finish_reading(slot(way), head)
                && (head != 0) & (key.0 == first) & suits(entry.data)
                && let Some(found) = read(key.1, entry)
            {
                return Some(found);
            }
        }
        None
    }

    /// Adds an entry in place of the one that saves the least work, and of those the oldest.
    #[inline(always)]
    pub fn push(&self, digest: u64, key: Key<A, B>, entry: Cached<V>, work: u64) {
        let Some(bucket) = self.bucket_at(digest) else {
            return;
        };
        // Slots of equal work are written in turn, so a low version means an old entry.
        let mut least = u64::MAX;
        for way in 0..WAYS {
            let head = bucket[way * Self::SLOT].load(Relaxed);
            least =
                least.min((work_in(head) << 32 | (head / VERSION_STEP)) * WAYS as u64 + way as u64);
        }
        let slot = &bucket[least as usize % WAYS * Self::SLOT..];
        let work = u64::from((2 * work + 1).ilog2() + 1).min(WORK_MASK);
        Self::write(slot, slot[0].load(Relaxed), &key, entry, work);
    }

    /// Grows once most slots have been written several times, taking at most `spare` new bytes.
    pub fn spread_if_crowded(&mut self, spare: usize, growth: Growth) {
        let writes = |head: u64| head / (2 * VERSION_STEP);
        if !self.holds_for_most_slots(|head| writes(head) >= gravity::writes_before_growth()) {
            return;
        }
        let wanted = (params::GROWTH * self.buckets).max(params::FIRST_BUCKETS);
        let buckets = wanted.min(spare / size_of::<u64>() / Self::BUCKET);
        if buckets <= self.buckets + self.buckets / 2 {
            return;
        }
        let larger = Cache {
            pages: Pages::new(buckets * Self::BUCKET),
            buckets,
            ..Self::new()
        };
        let copy = |words: &[AtomicU64], first: usize| {
            for index in 0..words.len() / Self::BUCKET {
                let middle = (2 * (first + index) + 1) as u128 * self.buckets as u128;
                let source = (middle / (2 * buckets) as u128) as usize;
                for way in 0..WAYS {
                    let from = &self.words()[(source * WAYS + way) * Self::SLOT..];
                    let to = &words[(index * WAYS + way) * Self::SLOT..];
                    // Another search may still be writing to the old table.
                    let head = from[0].load(Acquire);
                    let key = Self::key_in(from);
                    if let Some(entry) = Self::finish_reading(from, head) {
                        Self::fill(to, &key, entry);
                        to[0].store(head % VERSION_STEP, Relaxed);
                    }
                }
            }
        };
        if larger.pages.is_some() && (self.buckets == 0 || larger.in_runs(growth, &copy).is_ok()) {
            *self = larger;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn push(cache: &Cache<1, 1, 1>, digest: u64, n: u64, work: u64) {
        let entry = Cached {
            data: n as u32,
            set: Bits([!n]),
        };
        cache.push(digest, Key(Bits([digest]), Bits([n])), entry, work);
    }

    fn has(cache: &Cache<1, 1, 1>, digest: u64, n: u64) -> bool {
        let read = |rest: Bits<1>, entry: Cached<1>| {
            assert_eq!((rest.0, entry.set.0), ([entry.data.into()], [!rest.0[0]]));
            (rest.0 == [n]).then_some(())
        };
        cache.find(digest, Bits([digest]), |_| true, read).is_some()
    }

    #[test]
    fn a_full_bucket_keeps_the_costly_entry_and_the_latest_cheap_ones() {
        let mut cache = Cache::new();
        cache.spread_if_crowded(1 << 20, Growth::default());
        (0..10).for_each(|n| push(&cache, 7, n, u64::from(n == 2)));
        let kept = Vec::from_iter((0..10).filter(|&n| has(&cache, 7, n)));
        assert_eq!(kept, [2, 7, 8, 9]);
        assert!(!has(&cache, 8, 2) && !has(&cache, 0, 0));
    }

    #[test]
    fn a_table_grows_only_when_it_is_crowded_and_keeps_its_entries() {
        let (mut cache, mut rng) = (Cache::new(), fastrand::Rng::with_seed(1));
        cache.spread_if_crowded(1 << 20, Growth::default());
        let first = cache.bytes();
        let digests = Vec::from_iter((0..20_000).map(|_| rng.u64(..)));
        digests[..100]
            .iter()
            .for_each(|&digest| push(&cache, digest, 1, 0));
        cache.spread_if_crowded(1 << 20, Growth::default());
        assert_eq!(cache.bytes(), first);

        digests
            .iter()
            .for_each(|&digest| push(&cache, digest, 1, 0));
        let kept = Vec::from_iter(digests.iter().filter(|&&digest| has(&cache, digest, 1)));
        cache.spread_if_crowded(1 << 20, Growth::default());
        assert_eq!(cache.bytes(), params::GROWTH * first);
        assert!(kept.len() > 1_000 && kept.iter().all(|&&digest| has(&cache, digest, 1)));
    }
}
