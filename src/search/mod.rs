//! Negamax and its proof aids.
//!
//! The search answers one kind of question: can the side to move reach this score, and with which
//! move? [`negamax`] is the core, and [`portfolio`] decides what runs when. `docs/reference/architecture.md`
//! has a map of the rest, and a glossary.

mod answer;
pub mod board;
pub mod cache;
mod dfpn;
mod engine;
#[cfg(feature = "files")]
mod extract;
pub mod gravity;
mod maker_breaker;
mod negamax;
pub mod network;
#[cfg(feature = "files")]
mod policy;
mod portfolio;
mod shortcuts;
#[cfg(feature = "files")]
mod subproblems;
mod techniques;
pub mod threads;
pub mod threats;
mod worker;

#[cfg(test)]
mod tests;

pub(crate) use answer::Answer;
use board::lanes::{self, Portable};
use engine::Engine;
pub(crate) use engine::{Fact, Search, Solve};
pub(crate) use portfolio::{Goals, Portfolio};
pub(crate) use techniques::Techniques;
#[cfg(feature = "files")]
pub(crate) use {
    cache::checkpoint::Checkpoint,
    extract::Unproven,
    subproblems::{Allowance, Settlement, Subproblem},
};

use crate::game::Game;

/// The most lines of a game that is searched with vector instructions.
const MOST_VECTORED_LINES: usize = 1600;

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
}

/// The search at the least width that fits the game. Each width is compiled apart, so the rare
/// cases (no vector instructions, or thousands of lines) get fewer of them.
pub(crate) fn search_of(game: &Game, resources: Resources) -> Box<dyn Search> {
    if cfg!(small_games) {
        // The page's first download has one width and no threat search. It is asked about no larger game.
        assert!(game.shape().cell_count() <= 64 && game.lines().len() <= 128);
        return Engine::<_, 1, 2>::boxed(Portable, game, resources);
    }
    let vectors = lanes::vectors().filter(|_| resources.techniques.vectors);
    match (vectors, game.shape().cell_count(), game.lines().len()) {
        (Some(lanes), ..=64, ..=64) => Engine::<_, 1, 1>::boxed(lanes, game, resources),
        (Some(lanes), ..=64, ..=128) => Engine::<_, 1, 2>::boxed(lanes, game, resources),
        (Some(lanes), ..=128, ..=256) => Engine::<_, 2, 4>::boxed(lanes, game, resources),
        (Some(lanes), _, ..=MOST_VECTORED_LINES) => {
            Engine::<_, 8, 25>::boxed(lanes, game, resources)
        }
        (None, ..=64, ..=128) => Engine::<_, 1, 2>::boxed(Portable, game, resources),
        // At most 40 lines start at each of 512 cells.
        _ => Engine::<_, 8, 320>::boxed(Portable, game, resources),
    }
}
