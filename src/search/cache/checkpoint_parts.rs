//! Each cache's entries as the words of a checkpoint.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

use super::bounds;
use super::{Cache, Cached, Key};
use crate::container::{FileError, Reader};
use crate::game::{Bits, Game};
use crate::search::dfpn;
use crate::search::maker_breaker::defence::HELD;
use crate::search::threats::memory;
use crate::search::worker::Caches;

/// Of each cache, at most this many entries are saved: those that took the most work. The rest are
/// quicker to find again than to write at every interval.
pub(crate) const MOST_ENTRIES: u64 = 2 << 20;
const WORDS_PER_BLOCK: usize = 1 << 16;
/// In bytes: a word takes at most nine, and a block ends with a whole entry.
pub(crate) const LONGEST_BLOCK: usize = 10 * WORDS_PER_BLOCK;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Part {
    Negamax,
    Attack,
    Breaker,
    // From version 2.
    ThreatNotes,
    ThreatWins,
}

/// Entries of one cache, each as its key, its set, its data and its node count.
pub(crate) type Block = (Part, Vec<u64>);

/// How many entries each cache has.
pub(crate) type Header = [u64; Part::ALL.len()];
/// The header of format version 1, which had only the first three caches.
pub(crate) type FirstHeader = [u64; 3];

type Append<'a> = dyn FnMut(Block) -> Result<(), FileError> + 'a;

/// A cache, as a checkpoint sees it.
pub(crate) trait Saved {
    /// Takes in a block's words. `None` if they are not whole entries within the board.
    fn load(&self, words: &[u64]) -> Option<()>;

    /// Writes the cache's entries and those that only the earlier file has, and counts them.
    fn save(&self, earlier: Option<&Reader>, append: &mut Append) -> Result<u64, FileError>;
}

impl Part {
    pub const ALL: [Part; 5] = [
        Part::Negamax,
        Part::Attack,
        Part::Breaker,
        Part::ThreatNotes,
        Part::ThreatWins,
    ];

    pub fn of<'a, const C: usize, const L: usize>(
        self,
        game: &'a Game,
        caches: &'a Caches<C, L>,
    ) -> Box<dyn Saved + 'a> {
        let (part, cells, lines) = (self, game.shape().cell_count(), game.lines().len());
        match part {
            Part::Negamax => Box::new(Entries {
                part,
                game,
                cache: &caches.negamax,
                members: [cells, cells, 0],
                is_valid: bounds::is_valid,
                merge: bounds::merge,
            }),
            Part::Attack => Box::new(Entries {
                part,
                game,
                cache: &caches.attack,
                members: [cells, cells, cells],
                is_valid: |data, _| dfpn::is_valid(data),
                merge: |now, saved| {
                    if dfpn::is_proven(saved.data) {
                        saved
                    } else {
                        now
                    }
                },
            }),
            Part::Breaker => Box::new(Entries {
                part,
                game,
                cache: &caches.breaker,
                members: [cells, lines, cells],
                is_valid: |_, _| true,
                merge: |now, saved| if saved.data == HELD { saved } else { now },
            }),
            Part::ThreatNotes => Box::new(Entries {
                part,
                game,
                cache: &caches.threats.notes,
                members: [u64::BITS as usize, 0, 0],
                is_valid: |_, _| true,
                merge: |now, saved| {
                    if memory::is_won(saved.data) {
                        saved
                    } else {
                        now
                    }
                },
            }),
            Part::ThreatWins => Box::new(Entries {
                part,
                game,
                cache: &caches.threats.wins,
                members: [cells, cells, cells],
                is_valid: |data, game| memory::is_valid_win(data, game.shape().cell_count()),
                merge: |now, _| now,
            }),
        }
    }
}

struct Entries<'a, const A: usize, const B: usize, const V: usize> {
    part: Part,
    game: &'a Game,
    cache: &'a Cache<A, B, V>,
    /// How many members each of an entry's three sets can have. It fixes how many words are stored.
    members: [usize; 3],
    is_valid: fn(u32, &Game) -> bool,
    /// All that a cached entry and a saved one prove together.
    merge: fn(Cached<V>, Cached<V>) -> Cached<V>,
}

type Visit<'a, const A: usize, const B: usize, const V: usize> =
    dyn FnMut(Key<A, B>, Cached<V>, u64) -> Result<(), FileError> + 'a;

impl<const A: usize, const B: usize, const V: usize> Entries<'_, A, B, V> {
    /// Takes the first entry off `words`, with its node count.
    fn take(&self, words: &mut &[u64]) -> Option<(Key<A, B>, Cached<V>, u64)> {
        fn take_set<const N: usize>(words: &mut &[u64], members: usize) -> Option<Bits<N>> {
            let taken = words.split_off(..members.div_ceil(64))?;
            let set = Bits(std::array::from_fn(|i| taken.get(i).copied().unwrap_or(0)));
            set.is_within(Bits::below(members)).then_some(set)
        }

        let [a, b, v] = self.members;
        let key = Key(take_set(words, a)?, take_set(words, b)?);
        let set = take_set(words, v)?;
        let data = u32::try_from(*words.split_off_first()?).ok();
        let data = data.filter(|&data| (self.is_valid)(data, self.game))?;
        Some((key, Cached { data, set }, *words.split_off_first()?))
    }

    /// Visits this part's entries in a file.
    fn in_file(&self, file: Option<&Reader>, visit: &mut Visit<A, B, V>) -> Result<(), FileError> {
        let Some(file) = file else { return Ok(()) };
        for number in 0..file.block_count() {
            let (part, words): Block = file.block(number)?;
            let mut words = &words[..];
            while part == self.part && !words.is_empty() {
                let (key, entry, nodes) = self
                    .take(&mut words)
                    .ok_or_else(|| file.malformed(number))?;
                visit(key, entry, nodes)?;
            }
        }
        Ok(())
    }
}

impl<const A: usize, const B: usize, const V: usize> Saved for Entries<'_, A, B, V> {
    fn load(&self, mut words: &[u64]) -> Option<()> {
        while !words.is_empty() {
            let (key, saved, nodes) = self.take(&mut words)?;
            let entry = self
                .cache
                .get(&key)
                .map_or(saved, |now| (self.merge)(now, saved));
            self.cache.put(&key, entry, nodes);
        }
        Some(())
    }

    fn save(&self, earlier: Option<&Reader>, append: &mut Append) -> Result<u64, FileError> {
        // Count the entries by the logarithm of their work. The cache may have dropped an entry
        // and then found less about the same position, so it gets back what the file knows.
        let class = |nodes: u64| (nodes | 1).ilog2() as usize;
        let mut quotas = [0; u64::BITS as usize];
        self.in_file(earlier, &mut |key, saved, nodes| {
            match self.cache.get(&key) {
                Some(now) if now == saved => {}
                Some(now) => self.cache.put(&key, (self.merge)(now, saved), nodes),
                None => quotas[class(nodes)] += 1,
            }
            Ok(())
        })?;
        (self.cache.entries()).for_each(|(_, _, nodes)| quotas[class(nodes)] += 1);
        // The search goes on meanwhile, so a class that fits whole gets no bound at all.
        let mut room = MOST_ENTRIES;
        for quota in quotas.iter_mut().rev() {
            let wanted = std::mem::replace(quota, room);
            room = room.saturating_sub(wanted);
        }

        let [a, b, v] = self.members.map(|members| members.div_ceil(64));
        let (mut words, mut count) = (Vec::new(), 0);
        let mut write = |key: Key<A, B>, entry: Cached<V>, nodes| {
            let Some(left) = quotas[class(nodes)].checked_sub(1) else {
                return Ok(false);
            };
            (quotas[class(nodes)], count) = (left, count + 1);
            words.extend(
                [&key.0.0[..a], &key.1.0[..b], &entry.set.0[..v]]
                    .into_iter()
                    .flatten(),
            );
            words.extend([entry.data.into(), nodes]);
            match words.len() >= WORDS_PER_BLOCK {
                true => append((self.part, std::mem::take(&mut words))).map(|()| true),
                false => Ok(true),
            }
        };
        // The search goes on meanwhile, and may drop an entry or find it again with less in it. So a
        // saved one is left out only if what the cache now has was written, and proves as much.
        let fingerprint =
            |key: &Key<A, B>, entry: Cached<V>| FxBuildHasher.hash_one((key, entry.data));
        let mut written = FxHashSet::default();
        for (key, entry, nodes) in self.cache.entries() {
            if write(key, entry, nodes)? && earlier.is_some() {
                written.insert(fingerprint(&key, entry));
            }
        }
        self.in_file(
            earlier,
            &mut |key, saved, nodes| match self.cache.get(&key) {
                Some(now)
                    if (self.merge)(now, saved).data == now.data
                        && written.contains(&fingerprint(&key, now)) =>
                {
                    Ok(())
                }
                _ => write(key, saved, nodes).map(drop),
            },
        )?;
        append((self.part, words))?;
        Ok(count)
    }
}
