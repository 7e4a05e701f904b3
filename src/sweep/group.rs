//! The positions that occupy the same cells.

use super::entry::Entry;
use super::pattern::{self, Pattern, Ranking};
use crate::game::CellSet;

/// Positions that differ only in whose stones are where. Each has a slot, in order of pattern.
#[derive(Clone)]
pub(crate) struct Group {
    pub occupied: CellSet,
    pub(crate) patterns: Patterns,
    pub entries: Box<[Entry]>,
}

/// Which pattern each slot stands for.
#[derive(Clone)]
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

    pub(super) fn ranked(
        occupied: CellSet,
        ranking: &'static Ranking,
        entries: Vec<Entry>,
    ) -> Group {
        Group {
            occupied,
            patterns: Patterns::Ranked {
                ranking,
                skipped: 0,
            },
            entries: entries.into(),
        }
    }

    pub(super) fn listed(occupied: CellSet, patterns: &[Pattern], entries: Vec<Entry>) -> Group {
        Group {
            occupied,
            patterns: Patterns::Listed(patterns.into()),
            entries: entries.into(),
        }
    }

    /// The same slots, with other entries.
    pub(crate) fn with_entries(&self, entries: impl Iterator<Item = Entry>) -> Group {
        Group {
            occupied: self.occupied,
            patterns: self.patterns.clone(),
            entries: entries.collect(),
        }
    }

    /// The group with these cells among those of a ply, and its place there.
    pub(crate) fn find(groups: &[Group], occupied: CellSet) -> Option<(usize, &Group)> {
        // The first word nearly always decides, and is far cheaper to compare than a whole set.
        let order = |group: &Group| match group.occupied.0[0] == occupied.0[0] {
            true => group.occupied.cmp(&occupied),
            false => group.occupied.0[0].cmp(&occupied.0[0]),
        };
        let index = groups.binary_search_by(order).ok()?;
        Some((index, &groups[index]))
    }

    pub(crate) fn bytes(&self) -> usize {
        let slot_bytes = match self.patterns {
            Patterns::Ranked { .. } => 1,
            Patterns::Listed(_) => Group::LISTED_SLOT_BYTES,
        };
        Group::OVERHEAD_BYTES + slot_bytes * self.entries.len()
    }

    /// Whether it is more than a part of a group.
    pub(crate) fn is_whole(&self) -> bool {
        match self.patterns {
            Patterns::Ranked { ranking, skipped } => {
                (skipped, self.entries.len()) == (0, ranking.count())
            }
            Patterns::Listed(_) => true,
        }
    }

    /// Frees the slots, and returns the bytes that the group had.
    pub(super) fn clear(&mut self) -> usize {
        std::mem::replace(self, Group::listed(self.occupied, &[], Vec::new())).bytes()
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
        self.count(Entry::is_reached)
    }

    /// How many entries pass a test. Counting in bytes lets the compiler use whole vectors.
    #[inline(always)]
    pub fn count(&self, test: impl Fn(Entry) -> bool) -> usize {
        let count = |run: &[Entry]| run.iter().map(|&entry| u8::from(test(entry))).sum::<u8>();
        (self.entries.chunks(224).map(count).map(usize::from)).sum()
    }
}
