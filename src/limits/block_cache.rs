//! The unpacked blocks of a file, within a memory limit.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

/// Drops the oldest blocks when it is full. Threads can share it.
pub(crate) struct BlockCache<T> {
    capacity: usize,
    held: Mutex<Held<T>>,
}

struct Held<T> {
    blocks: FxHashMap<usize, T>,
    /// Each block's number and bytes, oldest first.
    order: VecDeque<(usize, usize)>,
    bytes: usize,
}

impl<T: Clone> BlockCache<T> {
    /// A cache of at most this many bytes, or else of one block.
    pub fn new(capacity: usize) -> BlockCache<T> {
        let held = Mutex::new(Held {
            blocks: FxHashMap::default(),
            order: VecDeque::new(),
            bytes: 0,
        });
        BlockCache { capacity, held }
    }

    fn held(&self) -> MutexGuard<'_, Held<T>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, number: usize) -> Option<T> {
        self.held().blocks.get(&number).cloned()
    }

    pub fn insert(&self, number: usize, block: T, bytes: usize) {
        let mut held = self.held();
        if held.blocks.insert(number, block).is_some() {
            return;
        }
        held.bytes += bytes;
        while held.bytes > self.capacity
            && let Some((oldest, bytes)) = held.order.pop_front()
        {
            held.blocks.remove(&oldest);
            held.bytes -= bytes;
        }
        held.order.push_back((number, bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_blocks_make_way_and_the_latest_always_stays() {
        let cache = BlockCache::new(10);
        let held = || Vec::from_iter((0..4).filter_map(|number| cache.get(number)));
        (0..3).for_each(|number| cache.insert(number, number, 4));
        assert_eq!(held(), [1, 2]);
        cache.insert(3, 3, 99);
        assert_eq!(held(), [3]);
    }
}
