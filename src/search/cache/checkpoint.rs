//! Saving the caches to a file, so that a later search goes on from there.
//!
//! The searches resume from their caches after every slice, so the caches are all that there is to
//! save. A save carries over whatever the earlier file holds and the caches do not, so a run with
//! little memory loses nothing. `docs/reference/formats.md` gives the bytes.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::Growth;
use super::checkpoint_parts::{Block, FirstHeader, Header, LONGEST_BLOCK, MOST_ENTRIES, Part};
use crate::container::{Destination, FileError, Kind, Lock, Output, Reader};
use crate::game::Game;
use crate::limits::{Limits, Work};
use crate::search::worker::Caches;

/// Where a search is saved, and how often.
#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    destination: Destination,
    lock: Arc<Lock>,
    interval: Duration,
    /// When the last save ended, and how long to wait after it.
    pause: Arc<Mutex<(Instant, Duration)>>,
}

impl Checkpoint {
    /// Checks that the output can be written, and that no other process keeps a checkpoint there.
    pub fn new(output: impl Into<Output>, interval: Duration) -> Result<Checkpoint, FileError> {
        let destination = Destination::guarded(Kind::Checkpoint, &output.into())?;
        Ok(Checkpoint {
            lock: Lock::take(&destination)?,
            destination,
            interval,
            pause: Arc::new(Mutex::new((Instant::now(), interval))),
        })
    }

    /// Does `work`, and meanwhile calls `save` whenever an interval has passed.
    pub(crate) fn keep_during(
        &self,
        work: Work,
        save: &(dyn Fn() -> Result<(), FileError> + Sync),
    ) {
        let (working, finished) = mpsc::channel::<()>();
        let pause = || self.pause.lock().unwrap_or_else(PoisonError::into_inner);
        let keep = move || loop {
            let (since, length) = *pause();
            let wait = length.saturating_sub(since.elapsed());
            if !wait.is_zero() && finished.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            let start = Instant::now();
            // A failure is no reason to stop the search. The last save reports it, if it lasts.
            _ = save();
            // However short the interval is, the search gets as much time as saving does.
            *pause() = (Instant::now(), self.interval.max(start.elapsed()));
            if finished.try_recv() != Err(mpsc::TryRecvError::Empty) {
                return;
            }
        };
        std::thread::scope(|scope| {
            _ = std::thread::Builder::new().spawn_scoped(scope, keep);
            work();
            drop(working);
        });
    }

    pub(crate) fn save<const C: usize, const L: usize>(
        &self,
        game: &Game,
        caches: &Caches<C, L>,
    ) -> Result<(), FileError> {
        let _turn = self.lock.turn();
        let earlier = self.open(game)?;
        let mut writer = self.destination.begin(Kind::Checkpoint, game)?;
        let mut append = |block: Block| writer.append(self.destination.pack(&block)?);
        let mut header = Header::default();
        for (count, part) in header.iter_mut().zip(Part::ALL) {
            *count = part.of(game, caches).save(earlier.as_ref(), &mut append)?;
        }
        // Some of Windows' file systems cannot replace a file that is open.
        drop(earlier);
        writer.finish(&header)
    }

    /// The earlier checkpoint, if there is one.
    fn open(&self, game: &Game) -> Result<Option<Reader>, FileError> {
        let Some(file) = self.destination.open_earlier(Kind::Checkpoint)? else {
            return Ok(None);
        };
        file.expect_game(game)?;
        file.expect_lengths(LONGEST_BLOCK, LONGEST_BLOCK)?;
        Ok(Some(file))
    }

    /// Opens the file, if it exists, and sizes empty caches for it.
    pub(crate) fn begin_loading<const C: usize, const L: usize>(
        &self,
        game: &Game,
        caches: &mut Caches<C, L>,
        memory: usize,
    ) -> Result<Option<Loading>, FileError> {
        let Some(file) = self.open(game)? else {
            return Ok(None);
        };
        let counts @ [negamax, attack, breaker, notes, wins]: Header = match file.version() {
            1 => file
                .header()
                .map(|[a, b, c]: FirstHeader| [a, b, c, 0, 0])?,
            _ => file.header()?,
        };
        let total = counts.into_iter().fold(1, u64::saturating_add);
        // A quarter full, where the memory allows it.
        let room = |count: u64, slot_bytes: usize| {
            let share = (memory as f64 * 0.9 * count as f64 / total as f64) as usize;
            share.min(4 * slot_bytes * count.min(MOST_ENTRIES) as usize)
        };
        let growth = Growth::default();
        (caches.negamax).grow_to(room(negamax, caches.negamax.slot_bytes()), growth);
        (caches.attack).grow_to(room(attack, caches.attack.slot_bytes()), growth);
        (caches.breaker).grow_to(room(breaker, caches.breaker.slot_bytes()), growth);
        let threats = &mut caches.threats;
        (threats.notes).grow_to(room(notes, threats.notes.slot_bytes()), growth);
        (threats.wins).grow_to(room(wins, threats.wins.slot_bytes()), growth);
        Ok(Some(Loading { file, next: 0 }))
    }
}

/// A checkpoint that is being read.
pub(crate) struct Loading {
    file: Reader,
    next: usize,
}

impl Loading {
    /// Reads blocks into the caches while the limits allow, and says whether all are read.
    pub fn advance<const C: usize, const L: usize>(
        &mut self,
        caches: &Caches<C, L>,
        limits: Limits,
    ) -> Result<bool, FileError> {
        let mut bytes = 0;
        while self.next < self.file.block_count() && limits.reached_in_reading(bytes).is_none() {
            let (part, words): Block = self.file.block(self.next)?;
            let loaded = part.of(self.file.game(), caches).load(&words);
            loaded.ok_or_else(|| self.file.malformed(self.next))?;
            // An empty block takes time too.
            bytes += size_of_val(&words[..]).max(4096);
            self.next += 1;
        }
        Ok(self.next == self.file.block_count())
    }
}
