//! Fits the [move order](crate::params::gravity_order) under gravity to the nodes that searches take.
//!
//! This is SPSA (Spall's simultaneous perturbation): solve one position with all weights nudged at
//! random, then with the opposite nudges, and move towards the side that took fewer nodes. Counting
//! whole searches rewards an order that leads to transpositions, which guessing the best move does not.

use fastrand::Rng;

use super::{Error, Report};
use crate::game::{Game, Position};
use crate::params::gravity_order::ALL;
use crate::search::Techniques;
use crate::solver::{Distance, Question, Solver};
use crate::testing::{game, quiet_position};

const NODE_LIMIT: u64 = 200_000;
/// Added to each count, so that the smallest searches weigh little.
const NODES_OF_NO_WEIGHT: f64 = 3_000.0;
/// A nudge is this part of a weight, and [`LEAST_NUDGE`] more.
const NUDGE: f64 = 0.25;
const LEAST_NUDGE: f64 = 2.0;
/// The first step, in nudges for a search that is e times as long. It falls to nothing.
const RATE: f64 = 0.06;

/// Starts from the weights as they are, and reports the fitted ones. Without games it takes four.
pub fn fit_order(games: &[Game], positions: usize, report: Report) -> Result<(), Error> {
    let usual = ["7x6", "8x5", "9x4", "4x4x4"].map(|board| game(board, 4, "gravity"));
    let games = if games.is_empty() { &usual } else { games };
    let is_served = |game: &&Game| Techniques::ALL.sound_under(game.rules()).partition;
    if let Some(game) = games.iter().find(|game| !is_served(game)) {
        return Err(format!("{game} needs gravity, and no other rule but a torus").into());
    }
    let mut weights = ALL.each_ref().map(|weight| weight.get());
    let (sizes, mut rng) = (
        weights.map(|w| NUDGE * w.abs() + LEAST_NUDGE),
        Rng::with_seed(1),
    );
    for round in 0..positions {
        let (game, empty) = (&games[round % games.len()], rng.usize(24..38));
        let position = quiet_position(&mut rng, game, empty);
        let distance = if rng.bool() {
            Distance::Exact
        } else {
            Distance::Off
        };
        let nudges = sizes.map(|size| if rng.bool() { size } else { -size });
        let log_nodes = |sign: f64| {
            for (i, weight) in ALL.iter().enumerate() {
                weight.set((weights[i] + sign * nudges[i]).round());
            }
            log_nodes(&position, distance)
        };
        let loss = (log_nodes(1.0)? - log_nodes(-1.0)?).clamp(-1.0, 1.0);
        let rate = RATE * (1.0 - round as f64 / positions as f64);
        for (weight, nudge) in weights.iter_mut().zip(nudges) {
            *weight -= rate * loss * nudge;
        }
    }
    for (weight, value) in ALL.iter().zip(weights) {
        report(format!("{}: i32 = {value:.0};", weight.name));
    }
    Ok(())
}

fn log_nodes(position: &Position, distance: Distance) -> Result<f64, Error> {
    let question = Question::default()
        .distance(distance)
        .node_limit(NODE_LIMIT);
    let solution = Solver::new()
        .threads(1)
        .books(false)
        .ask(position, question)?;
    Ok((solution.nodes as f64 + NODES_OF_NO_WEIGHT).ln())
}
