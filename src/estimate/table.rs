//! The transposition table. It holds guesses, so it shares nothing with the solver's.

use super::score::Score;
use crate::game::Cell;

/// How the true score relates to the one that was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub best: Option<Cell>,
    /// A win or a loss counts its plies from this position.
    pub score: Score,
    pub bound: Bound,
    /// In plies. Quarters are kept.
    pub depth: f32,
}

/// From the lowest bit: 16 of the score, 8 of the depth, 2 of the bound, 10 of the best move, 4 of
/// the age and 24 of the key. An empty slot is zero.
type Bucket = [u64; 4];
const KEY_SHIFT: u32 = 40;
const AGES: u64 = 16;

pub(super) struct Table {
    buckets: Vec<Bucket>,
    age: u64,
}

impl Table {
    pub fn new(bytes: usize) -> Table {
        let buckets = vec![[0; _]; (bytes / size_of::<Bucket>()).max(1)];
        Table { buckets, age: 0 }
    }

    /// Lets the entries so far give way to newer ones.
    pub fn grow_older(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    fn holds(slot: u64, key: u64) -> bool {
        slot != 0 && (slot ^ key << KEY_SHIFT) >> KEY_SHIFT == 0
    }

    /// Now and then the entry is another position's, so its move may be illegal.
    pub fn get(&self, key: u64) -> Option<Entry> {
        let bucket = &self.buckets[self.index(key)];
        let slot = *bucket.iter().find(|&&slot| Table::holds(slot, key))?;
        Some(Entry {
            score: (slot as i16).into(),
            depth: f32::from((slot >> 16) as u8) / 4.0,
            bound: match slot >> 24 & 3 {
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            best: ((slot >> 26 & 0x3ff) as usize)
                .checked_sub(1)
                .map(Cell::new),
        })
    }

    pub fn put(&mut self, key: u64, entry: Entry) {
        let (index, age) = (self.index(key), self.age);
        let worth = |slot: u64| match slot {
            _ if Table::holds(slot, key) => i64::MIN,
            0 => i64::MIN + 1,
            _ => (slot >> 16 & 0xff) as i64 - 16 * (age.wrapping_sub(slot >> 36) % AGES) as i64,
        };
        if let Some(slot) = (self.buckets[index].iter_mut()).min_by_key(|slot| worth(**slot)) {
            *slot = u64::from(entry.score as u16)
                | u64::from((entry.depth * 4.0) as u8) << 16
                | (entry.bound as u64) << 24
                | entry.best.map_or(0, |cell| cell.index() as u64 + 1) << 26
                | age << 36
                | key << KEY_SHIFT;
        }
    }
}
