//! Estimates of what is not counted.
//!
//! A sample's size comes from the time allowed and from rough costs, not from the clock. So a seed gives the
//! same figures on any machine that is fast enough, and a slower one stops at the first part of that sample.

use fastrand::Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::interval::{Interval, UNSEEN, ln_mean, ln_sum};
use super::{ByOutcome, Stats};
use crate::params::stats as params;
use crate::sweep::sample::{self, Fillings, PlySample};
use crate::sweep::{Sizes, Usage};

/// A game's statistics as intervals, for those that are too large to count in full.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimates {
    /// The reachable positions.
    pub positions: Interval,
    /// The move sequences from the empty board to an end.
    pub games: Interval,
    /// The chance of each outcome in random play.
    pub random_play: ByOutcome<Interval>,
    /// The mean number of plies in random play.
    pub random_length: Interval,
    /// The figures for each number of stones, from 0 to the most that the sample reached.
    pub by_ply: Vec<PlyEstimates>,
}

/// The estimates for one number of stones.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlyEstimates {
    /// The number of stones.
    pub ply: usize,
    /// The reachable positions.
    pub positions: Interval,
    /// Those by the result of perfect play, if most of a sample of them could be solved.
    pub by_result: Option<ByOutcome<Interval>>,
    /// The games that end here.
    pub games: Interval,
    /// The chance that random play ends here.
    pub random_length: Interval,
}

/// What is sampled, and how much.
pub(super) struct Sampler<'a> {
    pub sizes: &'a Sizes,
    pub fillings: Fillings,
    pub last_ply: usize,
    pub seed: u64,
    /// The time that the sample's size is chosen for.
    pub seconds: f64,
}

impl Sampler<'_> {
    /// The random numbers of one part of the sample.
    pub fn rng(&self, kind: u64, part: usize) -> Rng {
        Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ kind << 32 ^ part as u64).fork()
    }

    /// Roughly the time that a move takes, or a stone of a filling.
    pub fn seconds_of_a_stone(&self) -> f64 {
        let game = &self.sizes.game;
        let crossings = game.lines().len() * game.k() / game.shape().cell_count();
        let rules =
            1 + 2 * usize::from(game.rules().has_flanks()) + 3 * usize::from(game.rules().renju);
        (40 + 2 * crossings * rules) as f64 * 1e-9
    }

    /// Makes the parts of a sample in order, until time is up. The first batch is always made.
    fn parts<T: Send>(
        &self,
        kind: u64,
        usage: &Usage,
        part: impl Fn(&mut Rng) -> T + Sync,
    ) -> Vec<T> {
        let mut parts = Vec::new();
        while parts.len() < params::PARTS && (parts.is_empty() || usage.advance(0).is_ok()) {
            let batch = (parts.len()..parts.len() + params::PARTS_AT_A_TIME).into_par_iter();
            parts.par_extend(batch.map(|number| part(&mut self.rng(kind, number))));
        }
        parts
    }

    /// The positions and games of each ply, and in all. Exact figures are taken from `stats`.
    pub fn count(&self, stats: &Stats, usage: &Usage) -> Estimates {
        let exact = stats.by_ply.iter().map(|ply| PlyEstimates {
            ply: ply.ply,
            positions: Interval::exact(ply.positions.total as f64),
            by_result: (ply.positions.by_result)
                .map(|counts| counts.map(|&count| Interval::exact(count as f64))),
            games: Interval::exact(ply.games.total().to_f64()),
            random_length: Interval::default(),
        });
        let mut estimates = Estimates {
            positions: Interval::exact(stats.positions.total as f64),
            games: Interval::exact(stats.games.total().to_f64()),
            by_ply: exact.collect(),
            ..Estimates::default()
        };
        if !stats.has_every_ply() && stats.by_ply.len() <= self.last_ply {
            self.count_the_rest(&mut estimates, usage);
        }
        estimates
    }

    fn count_the_rest(&self, estimates: &mut Estimates, usage: &Usage) {
        let (game, first) = (&self.sizes.game, estimates.by_ply.len());
        let of_a_part = self.seconds / params::PARTS as f64;
        // A move of a counted game also looks at every line, and may copy their sums.
        let of_a_move = self.seconds_of_a_stone() + (60 + game.lines().len()) as f64 * 1e-9;
        let population =
            of_a_part * params::SHARE_OF_GAMES / (of_a_move * self.sizes.plies.len() as f64);
        let population = (population as usize)
            .clamp(2, usage.memory_limit().clamp(1 << 22, 1 << 30) / (1 << 16));
        // Half of the fillings go to every ply alike, and half where the positions are.
        let sampled = || self.sizes.plies.iter().take(self.last_ply + 1).skip(first);
        let all: f64 = sampled().map(|ply| ply.positions).sum();
        let draws = |stones: usize| {
            let bulk = self
                .sizes
                .plies
                .get(stones)
                .map_or(0.0, |ply| ply.positions / all);
            let share = (bulk + 1.0 / (self.last_ply + 1 - first) as f64) / 2.0;
            let cost =
                self.seconds_of_a_stone() * (stones + game.shape().cell_count() / 8 + 1) as f64;
            usize::from(stones >= first)
                * ((of_a_part * params::SHARE_OF_FILLINGS * share / cost) as usize).max(1)
        };
        let parts = self.parts(0, usage, |rng| {
            sample::plies(&self.fillings, self.last_ply, population, draws, rng)
        });

        let mean = |figure: &dyn Fn(&[PlySample]) -> f64, draws_of_a_part: usize| {
            ln_mean(
                parts.iter().map(|plies| figure(plies)),
                draws_of_a_part * parts.len(),
            )
        };
        let behind_positions = |stones| {
            if game.rules().allows_any_order() {
                population
            } else {
                draws(stones)
            }
        };
        let is_seen = |&ply: &usize| {
            parts
                .iter()
                .any(|plies| plies[ply].ln_sequences.is_finite() || plies[ply].positions > 0.0)
        };
        let (exact_positions, exact_games) =
            (estimates.positions.value, estimates.games.value.ln());
        let (mut doubtful, mut unseen) = (0.0, 0.0);
        for ply in first..=(first..=self.last_ply).rfind(is_seen).unwrap_or(first) {
            let sequences = mean(&|plies| plies[ply].ln_sequences, population)[2];
            let [value, low, mut high] =
                mean(&|plies| plies[ply].positions.ln(), behind_positions(ply)).map(f64::exp);
            let doubt =
                parts.iter().map(|plies| plies[ply].doubtful).sum::<f64>() / parts.len() as f64;
            if value == 0.0 {
                let bound = UNSEEN * self.fillings.count(ply)
                    / (behind_positions(ply) * parts.len()) as f64;
                high = bound.min(sequences.exp()).max(1.0);
                unseen += high;
            }
            doubtful += doubt;
            let mut games = mean(&|plies| plies[ply].ln_games, population);
            if games[0].is_infinite() && ply + 1 >= 2 * game.k() {
                games[2] = (sequences + (UNSEEN / (population * parts.len()) as f64).ln()).max(0.0);
            }
            let most = self.fillings.count(ply);
            estimates.by_ply.push(PlyEstimates {
                ply,
                positions: Interval::new([
                    value.min(most),
                    (low - doubt).clamp(0.0, most),
                    high.min(most),
                ]),
                games: Interval::from_logs(games),
                ..PlyEstimates::default()
            });
        }
        let positions = |plies: &[PlySample]| {
            (exact_positions + plies[first..].iter().map(|ply| ply.positions).sum::<f64>()).ln()
        };
        let most_draws = (first..=self.last_ply)
            .map(behind_positions)
            .max()
            .unwrap_or(1);
        let [value, low, high] = mean(&positions, most_draws).map(f64::exp);
        estimates.positions =
            Interval::new([value, (low - doubtful).max(exact_positions), high + unseen]);
        let games = |plies: &[PlySample]| {
            ln_sum(
                plies[first..]
                    .iter()
                    .map(|ply| ply.ln_games)
                    .chain([exact_games]),
            )
        };
        estimates.games = Interval::from_logs(mean(&games, population));
    }

    /// Adds the outcomes and lengths of random play: those in `stats`, or else those of a sample.
    pub fn play(&self, stats: &Stats, estimates: &mut Estimates, usage: &Usage) {
        let (game, mut draws) = (&self.sizes.game, None);
        let mut ends = stats.random_play_by_ply.clone();
        if ends.is_empty() {
            let of_a_game = self.seconds_of_a_stone() * self.sizes.plies.len() as f64;
            let games =
                (self.seconds * params::SHARE_OF_RANDOM_PLAY / params::PARTS as f64 / of_a_game)
                    .max(2.0) as usize;
            let parts = self.parts(1, usage, |rng| {
                let mut ends = vec![ByOutcome::<f64>::default(); game.shape().cell_count() + 1];
                for (outcome, plies) in (0..games).map(|_| sample::random_game(game, rng)) {
                    ends[plies][outcome] += 1.0;
                }
                ends
            });
            let all = *draws.insert((games * parts.len()) as f64);
            let share = |ply: usize| {
                ByOutcome::total_of(parts.iter().map(|ends| ends[ply])).map(|count| count / all)
            };
            ends = (0..parts[0].len()).map(share).collect();
        }
        let interval = |&share: &f64| {
            draws.map_or(Interval::exact(share), |draws| {
                Interval::of_share(share, draws)
            })
        };
        let lengths = Vec::from_iter(ends.iter().map(|end| end.x + end.o + end.draw));
        estimates.random_play = ByOutcome::total_of(ends.into_iter()).map(interval);
        estimates.random_length = match (stats.random_length, draws) {
            (Some(length), _) => Interval::exact(length),
            (_, draws) => Interval::of_mean(
                (0..)
                    .zip(&lengths)
                    .map(|(ply, share)| (f64::from(ply), share * draws.unwrap_or(1.0))),
            ),
        };
        for (ply, share) in estimates.by_ply.iter_mut().zip(&lengths) {
            // Where no game ends, random play does not either.
            ply.random_length = if ply.games.high == 0.0 {
                Interval::exact(0.0)
            } else {
                interval(share)
            };
        }
    }
}
