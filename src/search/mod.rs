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
use fearless_simd::{Fallback, Level, Simd};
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
    pub fn new(game: &Game, resources: Resources) -> Search {
        let level = Some(Level::new()).filter(|_| resources.techniques.vectors);
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let vectors = level.and_then(Level::as_avx2);
        #[cfg(target_arch = "aarch64")]
        let vectors = level.and_then(Level::as_neon);
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let vectors = level.map(|_| Fallback::new());
        match vectors {
            Some(simd) => Search::of_least_width(simd, game, resources),
            #[cfg(not(lab))]
            None => Search::of_least_width(Fallback::new(), game, resources),
            #[cfg(lab)]
            None => panic!(),
        }
    }

    fn of_least_width<S: Simd>(simd: S, game: &Game, resources: Resources) -> Search {
        Search(match (game.shape().cell_count(), game.lines().len()) {
            (..=64, ..=64) => Box::new(Engine::<S, 1, 1>::new(simd, game, resources)),
            (..=64, ..=128) => Box::new(Engine::<S, 1, 2>::new(simd, game, resources)),
            #[cfg(not(lab))]
            (..=128, ..=256) => Box::new(Engine::<S, 2, 4>::new(simd, game, resources)),
            #[cfg(not(lab))]
            (_, ..=1536) => Box::new(Engine::<S, 8, 24>::new(simd, game, resources)),
            // At most 40 lines start at each of 512 cells.
            #[cfg(not(lab))]
            _ => Box::new(Engine::<S, 8, 320>::new(simd, game, resources)),
            #[cfg(lab)]
            _ => panic!(),
        })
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
