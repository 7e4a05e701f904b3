//! Unbiased estimates of how many positions and games there are, at any size and under any rules.
//!
//! [`games`] plays them, and [`Fillings`] places stones at random and asks whether a game gets there.
//! Where moves may come in any order, the games give the positions too.

mod fillings;
mod games;
mod undo;

use fastrand::Rng;

pub(crate) use fillings::Fillings;
pub(crate) use games::random_game;

/// One estimate of the counts at one ply. Games outgrow a float, so theirs are natural logarithms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlySample {
    pub positions: f64,
    /// Those of them that no game was found to reach, though one may.
    pub doubtful: f64,
    /// The move sequences of this length.
    pub ln_sequences: f64,
    /// Those of them that end the game.
    pub ln_games: f64,
}

impl PlySample {
    const NONE: PlySample = PlySample {
        positions: 0.0,
        doubtful: 0.0,
        ln_sequences: f64::NEG_INFINITY,
        ln_games: f64::NEG_INFINITY,
    };
}

/// One estimate for each ply up to `last_ply`, from this many games. If the rules need them, it also
/// draws `fillings(ply)` of each.
pub(crate) fn plies(
    of: &Fillings,
    last_ply: usize,
    games: usize,
    fillings: impl Fn(usize) -> usize,
    rng: &mut Rng,
) -> Vec<PlySample> {
    let game = of.game();
    let mut plies = games::play(game, last_ply, games, rng);
    if !game.rules().allows_any_order() {
        for (stones, ply) in plies.iter_mut().enumerate() {
            let draws = fillings(stones);
            ply.positions = 0.0;
            for filling in (0..draws).filter_map(|_| of.draw(stones, rng)) {
                let positions = filling.weight * of.count(stones) / draws as f64;
                ply.positions += positions;
                ply.doubtful += if filling.is_doubtful { positions } else { 0.0 };
            }
        }
    }
    plies
}
