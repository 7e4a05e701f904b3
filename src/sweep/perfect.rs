//! Counting perfect games on the way back. Those from a position are the sum of those from its best successors.

use std::hint::select_unpredictable;
use std::ops::AddAssign;

use super::entry::Entry;
use super::retrograde::Move;

const WORD: usize = size_of::<u128>();
/// A sum of 512 counts of this many bits does not overflow.
const MOST_BITS: u32 = u128::BITS - 9;
/// Nor does one of counts with this many bytes overflow 64 bits, which are twice as fast to add.
const NARROW_WIDTH: usize = 6;

/// For each slot of a group, the ways to play on without ever changing the result. The widest plies
/// have few moves left, so each count takes only the bytes that the group's largest needs.
#[derive(Default)]
pub(super) struct PerfectGames {
    width: usize,
    /// Padded, so that a whole word can be read at each count.
    bytes: Box<[u8]>,
}

impl PerfectGames {
    /// The counts for a group that is not yet solved, given each slot's `worst` successor. `None` if one is too large.
    pub fn of(
        entries: &[Entry],
        worst: &[Entry],
        moves: &[Move],
        children: &[PerfectGames],
    ) -> Option<PerfectGames> {
        let (mut narrow, mut wide) = (vec![0; entries.len()], vec![0; entries.len()]);
        for played in moves {
            let child = &children[played.child];
            match child.width <= NARROW_WIDTH {
                true => add(&mut narrow, worst, played, |slot| child.narrow_from(slot)),
                false => add(&mut wide, worst, played, |slot| child.from(slot)),
            }
        }
        let (mut counts, mut all_bits) = (wide, 1);
        for (i, count) in counts.iter_mut().enumerate() {
            let goes_on = entries[i].is_open() && !moves.is_empty();
            *count = select_unpredictable(goes_on, *count + u128::from(narrow[i]), 1);
            all_bits |= *count;
        }
        let width = all_bits.ilog2() as usize / 8 + 1;
        let mut bytes = vec![0; (counts.len() - 1) * width + WORD];
        for (slot, count) in counts.iter().enumerate() {
            if let Some(word) = bytes[slot * width..].first_chunk_mut() {
                *word = count.to_le_bytes();
            }
        }
        let bytes = bytes.into();
        (all_bits >> MOST_BITS == 0).then_some(PerfectGames { width, bytes })
    }

    /// The games from a slot. A move that leads to no slot is forbidden, and ends one game.
    #[inline(always)]
    pub fn from(&self, slot: u32) -> u128 {
        let word = (self.bytes.get((slot as usize).saturating_mul(self.width)..))
            .and_then(|rest| rest.first_chunk());
        word.map_or(1, |&word| {
            u128::from_le_bytes(word) & u128::MAX >> (8 * (WORD - self.width))
        })
    }

    /// The same, where the counts are narrow.
    #[inline(always)]
    fn narrow_from(&self, slot: u32) -> u64 {
        let start = (slot as usize).saturating_mul(self.width);
        let word = self.bytes.get(start..).and_then(|rest| rest.first_chunk());
        word.map_or(1, |&word| {
            u64::from_le_bytes(word) & !(u64::MAX << (8 * self.width))
        })
    }

    pub fn bytes(&self) -> usize {
        size_of::<PerfectGames>() + self.bytes.len()
    }
}

/// Adds the games after a move, in the positions where it keeps the result.
#[inline(never)]
fn add<T: AddAssign + Default>(
    counts: &mut [T],
    worst: &[Entry],
    played: &Move,
    from: impl Fn(u32) -> T,
) {
    let (worst, slots) = (&worst[..counts.len()], &played.slots[..counts.len()]);
    let successors = &played.entries[..counts.len()];
    for (i, count) in counts.iter_mut().enumerate() {
        let keeps = successors[i].has_result_of(worst[i]);
        *count += select_unpredictable(keeps, from(slots[i]), T::default());
    }
}
