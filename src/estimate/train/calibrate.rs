//! Fits the chances to the results of games, and measures how well they hold.

use fastrand::Rng;

use super::in_parallel;
use super::selfplay::{Played, SelfPlay};
use crate::estimate::curve::Curve;
use crate::estimate::network::{Family, Network};
use crate::estimate::score::Score;
use crate::game::Game;

/// What the search said of a position, and the points that its mover went on to get.
pub(super) struct Forecast {
    score: Score,
    draw_logit: f32,
    points: f64,
}

pub(super) fn forecasts(played: &Played) -> Vec<Forecast> {
    let forecasts = played.turns.iter().map(|turn| Forecast {
        score: turn.score,
        draw_logit: turn.draw_logit,
        points: played.points(turn.position.turn()),
    });
    forecasts.collect()
}

/// The curve under which the results are likeliest, found by ever smaller steps along each axis.
pub(super) fn fit_curve(forecasts: &[Forecast]) -> Curve {
    let surprise = |curve: Curve| -> f64 {
        let each = forecasts.iter().map(|forecast| {
            let outcomes = curve.outcomes(forecast.score, forecast.draw_logit);
            -outcomes[(2.0 - 2.0 * forecast.points) as usize].ln()
        });
        each.sum()
    };
    let mut best = Curve([1.0, 1.0, 0.0]);
    let mut least = surprise(best);
    for size in (0..40).map(|round| 0.5 * 0.9_f64.powi(round)) {
        for (axis, step) in (0..3).flat_map(|axis| [(axis, size), (axis, -size)]) {
            let mut curve = best;
            curve.0[axis] += step;
            // A better score must give a better chance, however few the games are.
            if let (0.1.., surprise) = (curve.0[0], surprise(curve))
                && surprise < least
            {
                (best, least) = (curve, surprise);
            }
        }
    }
    best
}

/// The positions whose chance lay in one tenth of the range, and what came of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Band {
    /// How many there were.
    pub positions: usize,
    /// The mean of the mover's chance.
    pub chance: f64,
    /// The mean of the points that the mover got.
    pub points: f64,
    /// The mean of the chance of a draw.
    pub draw_chance: f64,
    /// The share that ended in a draw.
    pub draws: f64,
}

/// Plays new games with the built-in weights, at this many nodes a move, and compares the chances
/// with the results.
pub fn calibration(game: &Game, games: usize, nodes: u64, threads: usize) -> [Band; 10] {
    let play = SelfPlay {
        network: Network::built_in(Family::of(game)),
        nodes,
        exploration: 0.0,
    };
    // Training counts its seeds up from a small number, so it has not seen these games.
    let forecasts = in_parallel(games, threads, &mut Rng::with_seed(u64::MAX), |rng| {
        forecasts(&play.game(game, rng))
    });
    let (curve, mut bands) = (play.network.curve, [Band::default(); 10]);
    for Forecast {
        score,
        draw_logit,
        points,
    } in forecasts
    {
        let chance = curve.chance(score);
        let band = &mut bands[(chance * 10.0) as usize];
        band.positions += 1;
        let include = |mean: &mut f64, value: f64| *mean += (value - *mean) / band.positions as f64;
        include(&mut band.chance, chance);
        include(&mut band.points, points);
        include(&mut band.draw_chance, curve.outcomes(score, draw_logit)[1]);
        include(&mut band.draws, (points == 0.5).into());
    }
    bands
}
