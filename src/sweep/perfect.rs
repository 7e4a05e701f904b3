//! Counting perfect games on the way back. Those from a position are the sum of those from its best successors.

use super::entry::Entry;
use super::retrograde::Move;

const WORD: usize = size_of::<u128>();
/// A sum of 512 counts of this many bits does not overflow.
const MOST_BITS: u32 = u128::BITS - 9;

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
        let mut counts = vec![0; entries.len()];
        for played in moves {
            let (child, successors) = (
                &children[played.child],
                played.slots.iter().zip(&played.entries),
            );
            for ((count, worst), (&slot, entry)) in counts.iter_mut().zip(worst).zip(successors) {
                let keeps = entry.has_result_of(*worst);
                *count += std::hint::select_unpredictable(keeps, child.from(slot), 0);
            }
        }
        let mut all_bits = 1;
        for (count, entry) in counts.iter_mut().zip(entries) {
            *count = if entry.is_open() && !moves.is_empty() {
                *count
            } else {
                1
            };
            all_bits |= *count;
        }
        let width = all_bits.ilog2() as usize / 8 + 1;
        let mut bytes = vec![0; (counts.len() - 1) * width + WORD];
        for (slot, count) in counts.iter().enumerate() {
            bytes[slot * width..][..WORD].copy_from_slice(&count.to_le_bytes());
        }
        let bytes = bytes.into();
        (all_bits >> MOST_BITS == 0).then_some(PerfectGames { width, bytes })
    }

    /// The games from a slot. A move that leads to no slot is forbidden, and ends one game.
    #[inline(always)]
    pub fn from(&self, slot: u32) -> u128 {
        let word =
            (self.bytes.get(slot as usize * self.width..)).and_then(|rest| rest.first_chunk());
        word.map_or(1, |&word| {
            u128::from_le_bytes(word) & u128::MAX >> (8 * (WORD - self.width))
        })
    }

    pub fn bytes(&self) -> usize {
        size_of::<PerfectGames>() + self.bytes.len()
    }
}
