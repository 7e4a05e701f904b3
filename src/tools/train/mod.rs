//! Fitting the network's weights to the search's own findings, from nothing.
//!
//! Each generation makes samples and then learns from the latest ones. Where the threat search serves
//! a game they come from its [self-play](self_play), so better weights make better samples. Under other
//! rules they are [labelled by the solver](labels).

// Iterator adapters are not always inlined, and one that is not loses the vector instructions.
#![allow(clippy::needless_range_loop)]

mod adam;
mod forward;
mod gradients;
mod labels;
mod sample;
mod self_play;
pub(super) mod vector;

use fastrand::Rng;
use rayon::prelude::*;

use super::{Error, Report};
use crate::game::{Game, Side};
use crate::search::Techniques;
use crate::search::board::wide::Layout;
use crate::search::network::Nets;
use crate::testing::game;
use adam::Adam;
use sample::Sample;
use self_play::Stage;

/// Older samples come from a weaker search, and are dropped.
const SAMPLES_KEPT: usize = 250_000;
/// Each stage, and its learning rate.
const STAGES: [(Schedule, f32); 2] = [(Stage::first, 0.003), (Stage::second, 0.002)];

/// A stage's settings, as it progresses from 0 to 1.
type Schedule = fn(f32) -> Stage;

/// What to train on, and for how long. The default makes the built-in weights.
#[derive(Clone, Debug)]
pub struct Training {
    /// The games, which are played in turn. One may be listed several times.
    pub games: Vec<Game>,
    /// The generations of the first stage, with df-pn alone, and of the second, with MCTS too.
    pub generations: [u64; 2],
    /// The games of one generation.
    pub games_a_generation: u64,
    /// Whether to go on from the built-in weights of the ordinary rules, and not from random ones.
    pub goes_on: bool,
    /// The side whose attacks are learnt. Only renju tells them apart.
    pub attacker: Side,
    /// Fixes the first weights, and the order of learning.
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Training {
        let boards = [
            ("15x15", 5, 14),
            ("13x13", 5, 2),
            ("11x11", 5, 1),
            ("9x9", 4, 1),
            ("5x5x5", 4, 1),
            ("4x4x4x4", 4, 1),
        ];
        let games = boards.map(|(board, k, times)| vec![game(board, k, ""); times]);
        Training {
            games: games.concat(),
            generations: [300, 170],
            games_a_generation: 200,
            goes_on: false,
            attacker: Side::X,
            seed: 1,
        }
    }
}

/// Returns the bytes of a file of weights.
pub fn train(training: &Training, report: Report) -> Result<Vec<u8>, Error> {
    Ok(forward::bytes_of(&fit(training, report)?.nets))
}

fn fit(training: &Training, report: Report) -> Result<Adam, Error> {
    let layout =
        |game| Layout::of(game).ok_or(format!("{game}: the network needs a k from 4 to 16"));
    let layouts: Vec<_> = training
        .games
        .iter()
        .map(layout)
        .collect::<Result<_, _>>()?;
    let (mut fitted, mut generation) = (None, 0);
    for (count, (stage, rate)) in training.generations.into_iter().zip(STAGES) {
        // Adam's moments start afresh, since each stage's samples are of another kind.
        let mut rng = Rng::with_seed(training.seed);
        let (mut adam, mut samples) = (Adam::new(&mut rng), Vec::<Sample>::new());
        if let Some(Adam { nets, .. }) = fitted.take() {
            adam.nets = nets;
        } else if training.goes_on {
            adam.nets = forward::built_in();
        }
        for age in 0..count {
            let (progress, nets) = (age as f32 / count as f32, adam.quantized());
            let play = |seed: u64| {
                let layout = &layouts[seed as usize % layouts.len()];
                samples_of(layout, training.attacker, &nets, stage(progress), seed)
            };
            let seeds = generation * training.games_a_generation
                ..(generation + 1) * training.games_a_generation;
            let fresh: Vec<_> = seeds.into_par_iter().flat_map_iter(play).collect();
            let (made, proven) = (
                fresh.len(),
                fresh.iter().filter(|sample| sample.is_proven).count(),
            );
            samples.extend(fresh);
            let kept = SAMPLES_KEPT.min(20_000 + 1_000 * age as usize);
            samples.drain(..samples.len().saturating_sub(kept));
            let [policy, log_pn] =
                adam.train(&samples, 10 * made, rate * (1.03 - progress), &mut rng);
            report(format!(
                "{generation}: {proven} of {made} samples proven; off by {policy:.2} bits in the policy and {log_pn:.2} in the proof number"
            ));
            generation += 1;
        }
        fitted = Some(adam);
    }
    Ok(fitted.ok_or("there is no stage")?)
}

/// The samples of one game.
fn samples_of(
    layout: &Layout,
    attacker: Side,
    nets: &Nets,
    stage: Stage,
    seed: u64,
) -> Vec<Sample> {
    let rng = &mut Rng::with_seed(seed);
    match Techniques::ALL.sound_under(layout.game.rules()).threats {
        true => self_play::play(layout, attacker, nets, stage, rng),
        false => labels::label(layout, stage, rng),
    }
}

#[test]
fn the_loss_falls_with_and_without_gravity() {
    for game in [game("9x9", 4, ""), game("6x5", 4, "gravity")] {
        let (layout, rng) = (Layout::of(&game).unwrap(), &mut Rng::with_seed(1));
        let mut adam = Adam::new(rng);
        // The built-in weights play, since the moves of random ones have nothing to teach.
        let nets = &crate::search::network::NETS;
        let games = (0..24).map(|seed| samples_of(&layout, Side::X, nets, Stage::first(0.0), seed));
        let samples = Vec::from_iter(games.flatten());
        let losses = [0; 6].map(|_| adam.train(&samples, 10 * samples.len(), 0.003, rng)[0]);
        assert!(losses[5] < 0.95 * losses[0], "{game}: {losses:?}");
    }
}
