//! Negamax and its proof aids.
//!
//! The search answers one kind of question: can the side to move reach this score, and with which
//! move? [`negamax`] is the core, and [`engine`] decides what runs when. Each shortcut has a module
//! that states its claim and the rules under which it holds.

mod attack;
mod board;
mod breaker;
mod cache;
mod crew;
mod dominance;
mod engine;
mod follow_up;
mod forcing;
mod geometry;
mod lanes;
mod limits;
mod negamax;
mod ordering;
mod pages;
mod pairing;
mod potential;
mod reduction;
mod score;
mod sums;
mod tactics;
mod techniques;
mod worker;

use std::num::NonZero;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use engine::Engine;
use lanes::Portable;
pub use limits::Monitor;
pub(crate) use limits::{Halted, Limits};
pub(crate) use score::Score;
pub(crate) use techniques::Techniques;

use crate::game::{Cell, Game, Position};

/// More threads than this only get in each other's way.
const MAX_THREADS: usize = 256;

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    /// Zero means one for each core.
    pub threads: usize,
    pub memory: usize,
    pub techniques: Techniques,
}

impl Resources {
    pub fn with_memory(memory: usize) -> Resources {
        Resources {
            threads: 0,
            memory,
            techniques: Techniques::ALL,
        }
    }

    fn threads(&self) -> usize {
        // Counting the cores reads several system files, so it is done once, and only if needed.
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        match self.threads {
            0 => *CORES.get_or_init(cores),
            threads => threads,
        }
        .min(MAX_THREADS)
    }
}

/// An [`Engine`] of whatever width and instruction set. Every position must be of its game.
pub(crate) trait AnyEngine: Send + Sync {
    fn game(&self) -> &Game;

    /// The positions visited so far.
    fn nodes(&self) -> u64;

    /// Says that the next questions are about this position and those that follow from it.
    fn focus_on(&mut self, position: &Position);

    /// The legal moves, the most promising first.
    fn ordered_moves(&self, position: &Position) -> Vec<Cell>;

    /// A move with which the side to move scores at least `goal`, or `None` if it has none. The
    /// game must not be over.
    fn reach(
        &mut self,
        position: &Position,
        goal: Score,
        limits: Limits,
    ) -> Result<Option<Cell>, Halted>;
}

/// The search of one game. It keeps what it learns from one question to the next.
pub(crate) struct Search(Box<dyn AnyEngine>);

impl Search {
    /// The search at the least width that fits the game. Each width is compiled apart, so the rare
    /// cases (no vector instructions, or thousands of lines) get fewer of them.
    pub fn new(game: &Game, resources: Resources) -> Search {
        let vectors = lanes::vectors().filter(|_| resources.techniques.vectors);
        let engine = match (vectors, game.shape().cell_count(), game.lines().len()) {
            (Some(lanes), ..=64, ..=64) => Engine::<_, 1, 1>::boxed(lanes, game, resources),
            (Some(lanes), ..=64, ..=128) => Engine::<_, 1, 2>::boxed(lanes, game, resources),
            #[cfg(lab)]
            _ => panic!(),
            #[cfg(not(lab))]
            (Some(lanes), ..=128, ..=256) => Engine::<_, 2, 4>::boxed(lanes, game, resources),
            #[cfg(not(lab))]
            (Some(lanes), _, ..=1536) => Engine::<_, 8, 24>::boxed(lanes, game, resources),
            #[cfg(not(lab))]
            (None, ..=64, ..=128) => Engine::<_, 1, 2>::boxed(Portable, game, resources),
            #[cfg(not(lab))]
            (None, _, ..=1536) => Engine::<_, 8, 24>::boxed(Portable, game, resources),
            // At most 40 lines start at each of 512 cells.
            #[cfg(not(lab))]
            _ => Engine::<_, 8, 320>::boxed(Portable, game, resources),
        };
        Search(engine)
    }
}

impl Deref for Search {
    type Target = dyn AnyEngine;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl DerefMut for Search {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.0
    }
}

#[cfg(not(lab))]
#[inline(always)]
fn knob(_: usize, default: u64) -> u64 {
    default
}
#[cfg(lab)]
pub static KNOBS: [std::sync::atomic::AtomicU64; 128] =
    [const { std::sync::atomic::AtomicU64::new(0) }; 128];
#[cfg(lab)]
#[inline(always)]
fn knob(i: usize, default: u64) -> u64 {
    match KNOBS[i].load(std::sync::atomic::Ordering::Relaxed) {
        0 => default,
        v => v - 1,
    }
}
