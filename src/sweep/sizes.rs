//! How large each ply of a game is, from a sample that takes a moment.

use fastrand::Rng;

use super::group::Group;
use super::pattern::MAX_RANKED_STONES;
use super::sample::{self, Fillings};
use crate::game::Game;

/// The stones that the sample may place, roughly.
const EFFORT: usize = 100_000;
/// A game is dense if at least one filling in so many is reached.
const DENSE_DIVISOR: f64 = 3.0;

/// The expected size of one ply. Groups and slots are reduced by symmetry.
#[derive(Clone, Copy)]
pub(crate) struct PlySize {
    pub positions: f64,
    pub groups: f64,
    pub slots: f64,
    pub is_listed: bool,
    /// The moves from each position, at most.
    pub moves: f64,
}

impl PlySize {
    pub fn bytes(&self) -> f64 {
        let slot_bytes = if self.is_listed {
            Group::LISTED_SLOT_BYTES
        } else {
            1
        };
        self.slots * slot_bytes as f64 + self.groups * Group::OVERHEAD_BYTES as f64
    }
}

pub(crate) struct Sizes {
    pub game: Game,
    /// Those that the sample reached.
    pub plies: Vec<PlySize>,
    /// Whether every legal position is reached and most fillings are legal. Such a game needs no
    /// pass forward.
    pub is_dense: bool,
}

impl Sizes {
    pub fn of(game: &Game) -> Sizes {
        let (cells, fillings) = (game.shape().cell_count(), Fillings::of(game));
        let [games, draws] =
            [cells * game.k(), cells * cells].map(|cost| (EFFORT / cost).clamp(2, 4 * cells));
        let samples = sample::plies(&fillings, cells, games, |_| draws, &mut Rng::with_seed(0));
        let reached = samples
            .iter()
            .take_while(|ply| ply.ln_sequences >= 0.0 || ply.positions > 0.0);
        let positions = reached
            .enumerate()
            .map(|(stones, ply)| match ply.positions {
                // No filling was reached, so two bounds must do.
                0.0 => ply
                    .ln_sequences
                    .exp()
                    .min(fillings.count(stones) / draws as f64)
                    .max(1.0),
                positions => positions.max(1.0),
            });
        let mut positions = Vec::from_iter(positions);
        let all_fillings: f64 = (0..=cells).map(|stones| fillings.count(stones)).sum();
        let is_dense = game.rules().allows_any_order()
            && cells <= MAX_RANKED_STONES
            && DENSE_DIVISOR * positions.iter().sum::<f64>() >= all_fillings;
        if is_dense {
            positions.resize(cells + 1, 0.0);
        }
        let maps = game.symmetries().len() as f64;
        let columns = if game.rules().gravity {
            game.shape().last_stride()
        } else {
            cells
        };
        let size = |(stones, positions): (usize, f64)| {
            let occupancies = fillings.occupancies(stones);
            let groups =
                (occupancies.min(if is_dense { f64::MAX } else { positions }) / maps).max(1.0);
            let (ranked, listed) = (
                groups * fillings.count(stones) / occupancies,
                (positions / maps).max(1.0),
            );
            let is_listed = !is_dense
                && (stones > MAX_RANKED_STONES
                    || ranked > listed * Group::LISTED_SLOT_BYTES as f64);
            PlySize {
                positions,
                groups,
                slots: if is_listed { listed } else { ranked },
                is_listed,
                moves: columns.min(cells - stones) as f64,
            }
        };
        Sizes {
            game: game.clone(),
            plies: positions.into_iter().enumerate().map(size).collect(),
            is_dense,
        }
    }

    /// The memory of all the plies.
    pub fn bytes(&self) -> f64 {
        self.plies.iter().map(PlySize::bytes).sum()
    }
}
