//! Slots of one word, for games whose positions have a short exact code.
//!
//! Under gravity a column is its stones of one colour and a marker over the topmost stone, so a
//! position takes a bit for each cell and one for each column. Otherwise it takes two for each cell.
//!
//! ```text
//!     . . .      0 1 0      the extra row
//!     . O .      1 0 0
//!     X X .      1 1 1      X is to move
//! ```
//!
//! A slot holds only the low 32 bits of the code's hash, and its bucket tells the rest.
//!
//! **Claim:** a hit is always the same position. The hash multiplies by an odd number, which can be
//! undone, and there are so many buckets that the hashes of one span at most 2³² values in a row.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::WAYS;
use crate::game::Game;

// A slot holds, from the top: the hash's low bits, the work that the entry saves, and the data.
// The work is at least 1, so a slot that is in use is never zero.
const TAG_SHIFT: u32 = 32;
const WORK_SHIFT: u32 = 28;
const WORK_MASK: u64 = 15;

/// The stones of the side to move, and the other's.
pub(super) type Stones = [u64; 2];

/// How a game's positions go into slots of one word.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    /// The length of a code.
    bits: u32,
    cells: u32,
    /// Under gravity, a bit for each column. Otherwise none.
    row: u64,
    factor: u64,
}

/// Where a position belongs.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub bucket: usize,
    tag: u64,
}

impl Packing {
    /// `None` if the game's codes do not fit a word. Renju's [inverted](super::Key::inverted) keys have none.
    pub fn of(game: &Game) -> Option<Packing> {
        let cells = game.shape().cell_count() as u32;
        let columns = (game.rules().gravity).then(|| game.shape().last_stride() as u32);
        let bits = cells + columns.unwrap_or(cells);
        (bits <= u64::BITS && !game.rules().renju).then(|| Packing {
            bits,
            cells,
            row: columns.map_or(0, |columns| (1 << columns) - 1),
            factor: 0x9e37_79b9_7f4a_7c15 >> (u64::BITS - bits) | 1,
        })
    }

    /// Whether this many buckets, with a slot's 32 bits, determine a whole hash.
    pub fn allows(self, buckets: usize) -> bool {
        buckets as u64 >= 1 << self.bits.saturating_sub(TAG_SHIFT)
    }

    #[inline(always)]
    fn code(self, [mine, theirs]: Stones) -> u64 {
        let (shift, taken) = (self.bits - self.cells, mine | theirs);
        let markers = (taken | self.row << self.cells) & !(taken << shift);
        mine << shift | if self.row == 0 { theirs } else { markers }
    }

    fn stones(self, code: u64) -> Stones {
        let shift = self.bits - self.cells;
        if self.row == 0 {
            return [code >> shift, code % (1 << shift)];
        }
        // A cell is taken if the code has a bit over it. The extra row makes that the same index.
        let rows = (0..self.cells).step_by(shift as usize);
        let taken = rows.fold(0, |taken, start| taken | code << start) % (1 << self.cells);
        [code >> shift & taken, !(code >> shift) & taken]
    }

    #[inline(always)]
    pub(super) fn place(self, stones: Stones, buckets: usize) -> Place {
        self.place_of_hash(self.code(stones).wrapping_mul(self.factor), buckets)
    }

    #[inline(always)]
    fn place_of_hash(self, hash: u64, buckets: usize) -> Place {
        let unused = u64::BITS - self.bits;
        Place {
            bucket: ((u128::from(hash << unused) * buckets as u128) >> u64::BITS) as usize,
            tag: u64::from((hash << unused >> unused) as u32),
        }
    }

    /// The least hash that belongs in a bucket.
    fn least_hash(self, bucket: usize, buckets: usize) -> u64 {
        ((bucket as u128) << self.bits).div_ceil(buckets as u128) as u64
    }

    /// Copies a run of slots that starts with this bucket into a larger table.
    pub(super) fn copy(self, run: &[AtomicU64], first: usize, buckets: usize, to: &[AtomicU64]) {
        for (bucket, slots) in (first..).zip(run.chunks(WAYS)) {
            let least = self.least_hash(bucket, buckets);
            for word in slots.iter().map(|slot| slot.load(Relaxed)) {
                if word == 0 {
                    break;
                }
                let place = self.place_of_hash(hash_in(word, least), to.len() / WAYS);
                let bucket = &to[place.bucket * WAYS..][..WAYS];
                // Few entries find their new bucket full, so those are simply dropped.
                if let Some(slot) = bucket.iter().find(|slot| slot.load(Relaxed) == 0) {
                    slot.store(word, Relaxed);
                }
            }
        }
    }

    /// The entries in a run of slots that starts with this bucket, with roughly the nodes that each took.
    pub(super) fn entries(
        self,
        slots: &[AtomicU64],
        first: usize,
        buckets: usize,
    ) -> impl Iterator<Item = (Stones, u32, u64)> {
        // Each of Newton's steps doubles the bits that are right.
        let inverse = (0..5).fold(self.factor, |inverse, _| {
            inverse.wrapping_mul(2u64.wrapping_sub(self.factor.wrapping_mul(inverse)))
        });
        (first..)
            .zip(slots.chunks(WAYS))
            .flat_map(move |(bucket, slots)| {
                let least = self.least_hash(bucket, buckets);
                slots.iter().filter_map(move |slot| {
                    let word = slot.load(Relaxed);
                    let nodes = 1 << (2 * work_in(word).checked_sub(1)?);
                    let code = hash_in(word, least).wrapping_mul(inverse);
                    let code = code & u64::MAX >> (u64::BITS - self.bits);
                    Some((self.stones(code), data_in(word), nodes))
                })
            })
    }
}

impl Place {
    /// The position's data, if its bucket has it.
    #[inline(always)]
    pub fn get(self, bucket: &[AtomicU64]) -> Option<u32> {
        // Whether and where it hits cannot be predicted, so this does not branch.
        let mut found = 0;
        for slot in bucket[..WAYS].iter().rev() {
            let word = slot.load(Relaxed);
            found = std::hint::select_unpredictable(word >> TAG_SHIFT == self.tag, word, found);
        }
        (found != 0).then_some(data_in(found))
    }

    /// Stores 28 bits of data that took `nodes` to find, in place of the position's or the cheapest.
    #[inline(always)]
    pub fn put(self, bucket: &[AtomicU64], data: u32, nodes: u64) {
        debug_assert_eq!(data, data_in(data.into()));
        let mut work = u64::from((nodes | 1).ilog2() / 2 + 1).min(WORK_MASK);
        let mut cheapest = u64::MAX;
        for (way, slot) in (0..).zip(&bucket[..WAYS]) {
            let word = slot.load(Relaxed);
            let same = u64::from(word >> TAG_SHIFT == self.tag);
            work = work.max(same * work_in(word));
            cheapest = cheapest.min((1 - same) * (work_in(word) + 1) * WAYS as u64 + way);
        }
        let word = self.tag << TAG_SHIFT | work << WORK_SHIFT | u64::from(data);
        bucket[cheapest as usize % WAYS].store(word, Relaxed);
    }
}

/// A slot's whole hash, given the least of its bucket.
fn hash_in(word: u64, least: u64) -> u64 {
    least + u64::from((word >> TAG_SHIFT).wrapping_sub(least) as u32)
}

#[inline(always)]
fn work_in(word: u64) -> u64 {
    word >> WORK_SHIFT & WORK_MASK
}

#[inline(always)]
fn data_in(word: u64) -> u32 {
    word as u32 % (1 << WORK_SHIFT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{game, random_position};

    /// No two positions share a slot's bits and bucket, since those give the position back.
    #[test]
    fn a_slot_and_its_bucket_give_the_position_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (board, rules) in [
            ("7x6", "gravity"),
            ("8x7", "gravity"),
            ("9x5", "gravity"),
            ("3x3x3", "gravity"),
            ("3x3", "gravity"),
            ("5x5", "misere"),
            ("8x4", ""),
        ] {
            let game = game(board, 3, rules);
            let packing = Packing::of(&game).unwrap();
            let fewest = 1 << packing.bits.saturating_sub(TAG_SHIFT);
            assert!(packing.allows(fewest) && !packing.allows(fewest - 1));
            for _ in 0..2_000 {
                let empty = rng.usize(1..=game.shape().cell_count());
                let position = random_position(&mut rng, &game, empty);
                let turn = position.turn();
                let stones = [turn, !turn].map(|side| position.stones(side).0[0]);
                let buckets = fewest + rng.usize(..3) * rng.usize(..fewest);
                let place = packing.place(stones, buckets);
                let bucket = [const { AtomicU64::new(0) }; WAYS];
                assert_eq!(place.get(&bucket), None);
                place.put(&bucket, 77, 16);
                assert_eq!(place.get(&bucket), Some(77));
                let entries = packing.entries(&bucket, place.bucket, buckets);
                assert_eq!(entries.collect::<Vec<_>>(), [(stones, 77, 16)]);
            }
        }
        assert!(Packing::of(&game("9x7", 4, "gravity")).is_none());
    }
}
