//! Saving the caches to a file, so that a later search goes on from there.
//!
//! The searches resume from their caches after every turn, so the caches are all that there is to
//! save. `docs/proofs.md` gives the bytes.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::cache::{Cache, Entry, Growth, Key};
use super::worker::Caches;
use crate::container::{Destination, FileError, Kind, Reader};
use crate::game::{Bits, Game};

/// Of each cache, at most this many entries are saved: those that took the most work. The rest are
/// quicker to find again than to write at every interval.
const MOST_ENTRIES: usize = 2 << 20;
const WORDS_PER_BLOCK: usize = 1 << 16;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Part {
    Negamax,
    Attack,
    Breaker,
}

/// Entries of one cache, each as its key, its set, its data and its node count.
type Block = (Part, Vec<u64>);

/// How many entries each cache has.
type Header = [u64; 3];

/// Where a search is saved, and how often.
#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    path: PathBuf,
    destination: Destination,
    interval: Duration,
    last_save: Arc<Mutex<Instant>>,
}

/// How many members each of an entry's three sets can have. It fixes how many words are stored.
#[derive(Clone, Copy)]
struct Layout([usize; 3]);

impl Layout {
    fn of(part: Part, game: &Game) -> Layout {
        let (cells, lines) = (game.shape().cell_count(), game.lines().len());
        Layout(match part {
            Part::Negamax => [cells, cells, 0],
            Part::Attack => [cells, cells, cells],
            Part::Breaker => [cells, lines, cells],
        })
    }

    fn words(self) -> [usize; 3] {
        self.0.map(|members| members.div_ceil(64))
    }
}

impl Checkpoint {
    /// Checks that the path can be written.
    pub fn new(path: &Path, interval: Duration) -> Result<Checkpoint, FileError> {
        Ok(Checkpoint {
            path: path.to_owned(),
            destination: Destination::check(path)?,
            interval,
            last_save: Arc::new(Mutex::new(Instant::now())),
        })
    }

    /// Does `work`, and meanwhile saves whenever an interval has passed.
    pub(super) fn keep_during<T, const C: usize, const L: usize>(
        &self,
        work: impl FnOnce() -> T,
        game: &Game,
        caches: &Caches<C, L>,
    ) -> T {
        let (working, finished) = mpsc::channel::<()>();
        let last_save = || {
            self.last_save
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let keep = move || loop {
            let wait = self.interval.saturating_sub(last_save().elapsed());
            if !wait.is_zero() && finished.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            // A failure is no reason to stop the search. The last save reports it, if it lasts.
            _ = self.save(game, caches);
            *last_save() = Instant::now();
            if finished.try_recv() != Err(mpsc::TryRecvError::Empty) {
                return;
            }
        };
        std::thread::scope(|scope| {
            _ = std::thread::Builder::new().spawn_scoped(scope, keep);
            let outcome = work();
            drop(working);
            outcome
        })
    }

    pub(super) fn save<const C: usize, const L: usize>(
        &self,
        game: &Game,
        caches: &Caches<C, L>,
    ) -> Result<(), FileError> {
        let mut writer = self.destination.begin(Kind::Checkpoint, game)?;
        let mut append = |block: Block| writer.append(self.destination.pack(&block)?);
        let header: Header = [
            save_part(Part::Negamax, &caches.negamax, game, &mut append)?,
            save_part(Part::Attack, &caches.attack, game, &mut append)?,
            save_part(Part::Breaker, &caches.breaker, game, &mut append)?,
        ];
        writer.finish(&header)
    }

    /// Fills empty caches from the file, if it exists.
    pub(super) fn load<const C: usize, const L: usize>(
        &self,
        game: &Game,
        caches: &mut Caches<C, L>,
        memory: usize,
    ) -> Result<(), FileError> {
        let file = match Reader::open(&self.path) {
            Err(FileError::Missing(_)) => return Ok(()),
            file => file?,
        };
        file.expect_kind(Kind::Checkpoint)?;
        file.expect_game(game)?;
        let [negamax, attack, breaker]: Header = file.header()?;
        let total = [negamax, attack, breaker]
            .into_iter()
            .fold(1, u64::saturating_add);
        // A quarter full, where the memory allows it.
        let room = |count: u64, slot_bytes: usize| {
            let share = (memory as f64 * 0.9 * count as f64 / total as f64) as usize;
            share.min(4 * slot_bytes * count.min(MOST_ENTRIES as u64) as usize)
        };
        caches.negamax.grow_to(
            room(negamax, caches.negamax.slot_bytes()),
            Growth::default(),
        );
        caches
            .attack
            .grow_to(room(attack, caches.attack.slot_bytes()), Growth::default());
        caches.breaker.grow_to(
            room(breaker, caches.breaker.slot_bytes()),
            Growth::default(),
        );
        for number in 0..file.block_count() {
            let (part, words): Block = file.block(number)?;
            let layout = Layout::of(part, game);
            let loaded = match part {
                Part::Negamax => load_part(&caches.negamax, layout, &words, |data| {
                    super::known::is_valid(data, game)
                }),
                Part::Attack => load_part(&caches.attack, layout, &words, super::attack::is_valid),
                Part::Breaker => load_part(&caches.breaker, layout, &words, |_| true),
            };
            loaded.ok_or_else(|| file.malformed(number))?;
        }
        Ok(())
    }
}

fn save_part<const A: usize, const B: usize, const V: usize>(
    part: Part,
    cache: &Cache<A, B, V>,
    game: &Game,
    append: &mut impl FnMut(Block) -> Result<(), FileError>,
) -> Result<u64, FileError> {
    let least_nodes = cache.work_of_top(MOST_ENTRIES);
    let [a, b, v] = Layout::of(part, game).words();
    let (mut words, mut count) = (Vec::new(), 0);
    for (key, entry, nodes) in cache
        .entries()
        .filter(|&(_, _, nodes)| nodes >= least_nodes)
    {
        words.extend(
            key.0.0[..a]
                .iter()
                .chain(&key.1.0[..b])
                .chain(&entry.set.0[..v]),
        );
        words.extend([entry.data.into(), nodes]);
        count += 1;
        if words.len() >= WORDS_PER_BLOCK {
            append((part, std::mem::take(&mut words)))?;
        }
    }
    append((part, words))?;
    Ok(count)
}

/// `None` if the words are not whole entries within the board.
fn load_part<const A: usize, const B: usize, const V: usize>(
    cache: &Cache<A, B, V>,
    layout: Layout,
    mut words: &[u64],
    is_valid: impl Fn(u32) -> bool,
) -> Option<()> {
    fn take_set<const N: usize>(words: &mut &[u64], members: usize) -> Option<Bits<N>> {
        let taken = words.split_off(..members.div_ceil(64))?;
        let set = Bits(std::array::from_fn(|i| taken.get(i).copied().unwrap_or(0)));
        set.is_within(Bits::below(members)).then_some(set)
    }

    let Layout([a, b, v]) = layout;
    while !words.is_empty() {
        let key = Key(take_set(&mut words, a)?, take_set(&mut words, b)?);
        let set = take_set(&mut words, v)?;
        let data = u32::try_from(*words.split_off_first()?)
            .ok()
            .filter(|&data| is_valid(data))?;
        cache.put(&key, Entry { data, set }, *words.split_off_first()?);
    }
    Some(())
}
