//! The positions that occupy the same cells.

use super::entry::Entry;
use super::pattern::{self, Pattern, Ranking};
use crate::game::CellSet;

/// Positions that differ only in whose stones are where. Each has a slot, in order of pattern.
pub(crate) struct Group {
    pub occupied: CellSet,
    pub(crate) patterns: Patterns,
    pub entries: Box<[Entry]>,
}

/// Which pattern each slot stands for.
pub(crate) enum Patterns {
    /// Every pattern in turn, reached or not, after the first `skipped`. Only a part of a group,
    /// as a block of a file holds it, skips any.
    Ranked {
        ranking: &'static Ranking,
        skipped: usize,
    },
    /// These alone, where few are reached because most games have ended.
    Listed(Box<[Pattern]>),
}

impl Group {
    /// The bytes of a listed slot, against one for a ranked slot.
    pub(crate) const LISTED_SLOT_BYTES: usize = 1 + size_of::<Pattern>();
    /// The bytes of a group apart from its slots, with the allocator's share.
    pub(crate) const OVERHEAD_BYTES: usize = size_of::<Group>() + 32;

    pub(crate) fn bytes(&self) -> usize {
        let slot_bytes = match self.patterns {
            Patterns::Ranked { .. } => 1,
            Patterns::Listed(_) => Group::LISTED_SLOT_BYTES,
        };
        Group::OVERHEAD_BYTES + slot_bytes * self.entries.len()
    }

    /// The slot of a balanced pattern. It may lie past the end of a part of a group.
    #[inline(always)]
    pub(crate) fn slot(&self, pattern: Pattern) -> Option<usize> {
        match &self.patterns {
            Patterns::Ranked { ranking, skipped } => ranking.rank(pattern).checked_sub(*skipped),
            Patterns::Listed(patterns) => patterns.binary_search(&pattern).ok(),
        }
    }

    #[inline(always)]
    pub fn entry(&self, pattern: Pattern) -> Entry {
        let entry = self.slot(pattern).and_then(|slot| self.entries.get(slot));
        entry.map_or(Entry::ABSENT, |&entry| entry)
    }

    pub fn pattern(&self, slot: usize) -> Pattern {
        match &self.patterns {
            Patterns::Ranked { ranking, skipped } => ranking.pattern(skipped + slot),
            Patterns::Listed(patterns) => patterns[slot],
        }
    }

    /// Each slot's pattern and entry.
    #[inline(always)]
    pub fn slots(&self) -> impl Iterator<Item = (Pattern, Entry)> {
        let (listed, mut next): (&[Pattern], _) = match &self.patterns {
            Patterns::Ranked { .. } => (&[], self.pattern(0)),
            Patterns::Listed(patterns) => (patterns, 0),
        };
        self.entries.iter().enumerate().map(move |(slot, &entry)| {
            let pattern = listed.get(slot).map_or(next, |&pattern| pattern);
            next = pattern::successor(next);
            (pattern, entry)
        })
    }

    /// The patterns and entries of the positions that are reached.
    #[inline(always)]
    pub fn reached(&self) -> impl Iterator<Item = (Pattern, Entry)> {
        self.slots().filter(|(_, entry)| entry.is_reached())
    }

    pub fn reached_count(&self) -> usize {
        self.entries
            .iter()
            .filter(|entry| entry.is_reached())
            .count()
    }
}
