//! Results for a game that is too large to solve in full: from what is built in, and by search.

use std::time::Duration;

use rayon::prelude::*;
use web_time::Instant;

use super::census::Census;
use super::sampling::Sampler;
use super::{ByOutcome, Interval, PlyEstimates, Stats};
use crate::game::{Outcome, Position, Side};
use crate::oracle::Oracles;
use crate::params::stats as params;
use crate::solver::{Distance, Question, Solver};
use crate::sweep::{BudgetError, Entry, Group, Sweep, Usage, turn_at};

/// A solver within one of this many equal shares of the memory.
fn solver(shares: usize, usage: &Usage) -> Solver {
    let monitor = usage.limits().monitor.clone();
    Solver::new()
        .memory(usage.memory_limit() / shares)
        .monitor(monitor)
}

fn time_left(usage: &Usage) -> Option<Duration> {
    (usage.limits().deadline).map(|end| end.saturating_duration_since(Instant::now()))
}

/// Adds the values of the empty board and of its moves, as far as they are proven in time.
pub(super) fn add_openings(stats: &mut Stats, usage: &Usage) {
    let question = Question::default().all_moves(true).estimates(false);
    let mut solver = solver(1, usage).threads(rayon::current_num_threads());
    let empty = Position::empty(&stats.game, Side::X);
    if let Ok(solution) = solver.ask(&empty, question.time_limit(time_left(usage))) {
        stats.value = solution.value;
        stats.openings = solution
            .moves
            .unwrap_or(std::mem::take(&mut stats.openings));
        stats.openings.sort_by_key(|opening| opening.cell);
    }
}

/// Counts the first plies by result, for as long as the openings or what is built in know every position.
pub(super) fn add_known_plies(stats: &mut Stats, usage: &Usage) -> Result<(), BudgetError> {
    let (oracle, _) = Oracles::built_in(&stats.game, usage.memory_limit());
    let result_of = |position: &Position| match position.stone_count() {
        _ if position.outcome().is_some() => position.outcome(),
        0 => stats.value.result(),
        1 => (stats
            .openings
            .iter()
            .find(|m| position.stone(m.cell).is_some()))?
        .value
        .result(),
        _ => (oracle.as_ref()?.look_up(position, &mut Vec::new).ok()??)
            .value
            .result(),
    };
    let mut sweep = Sweep::new(&stats.game, usage)?;
    for ply in &mut stats.by_ply {
        if ply.ply > 0 {
            sweep.extend(usage)?;
        }
        let solved = |group: &Group| {
            let entry = |(pattern, entry): (_, Entry)| match entry.is_open() {
                true => result_of(&sweep.graph.position(group.occupied, pattern)?)
                    .map(|result| Entry::of_result(result, turn_at(ply.ply))),
                false => Some(entry),
            };
            let entries: Vec<_> = group.slots().map(entry).collect::<Option<_>>()?;
            Some(group.with_entries(entries.into_iter()))
        };
        let Some(groups) = sweep.plies[ply.ply]
            .par_iter()
            .map(solved)
            .collect::<Option<Vec<_>>>()
        else {
            break;
        };
        let census = Census::of_ply(&sweep.graph, &groups, usage)?;
        [ply.positions, ply.positions_up_to_symmetry] = census.counts(&stats.game, ply.ply, true);
    }
    Ok(())
}

impl Sampler<'_> {
    /// Solves a sample of each ply that has no counts by result.
    pub(super) fn solve(&self, plies: &mut [PlyEstimates], usage: &Usage) {
        let open = Vec::from_iter(plies.iter_mut().rev().filter(|ply| ply.by_result.is_none()));
        let seconds = self.seconds * params::SHARE_OF_SOLVING / open.len() as f64;
        open.into_iter().par_bridge().for_each(|ply| {
            let Interval {
                value, low, high, ..
            } = ply.positions;
            let counts = |share: &Interval| {
                Interval::new([share.value * value, share.low * low, share.high * high])
            };
            ply.by_result = self
                .shares(ply.ply, seconds, usage)
                .map(|shares| shares.map(counts));
        });
    }

    /// The share of each result among a ply's positions. Those that stay unknown widen every interval.
    fn shares(
        &self,
        stones: usize,
        mut seconds: f64,
        usage: &Usage,
    ) -> Option<ByOutcome<Interval>> {
        let (game, rng) = (&self.sizes.game, &mut self.rng(2, stones));
        let cells = game.shape().cell_count();
        let of_a_node = if cells <= 64 {
            params::SECONDS_OF_A_NODE
        } else {
            params::SECONDS_OF_A_WIDE_NODE
        };
        let question = Question::default().distance(Distance::Off);
        let question = question.node_limit((seconds / of_a_node / params::LEAST_SOLVED) as u64);
        let mut solver = solver(rayon::current_num_threads(), usage).threads(1);
        let (mut known, mut all, mut squares) = (ByOutcome::<f64>::default(), 0.0, 0.0);
        while seconds > 0.0 && usage.advance(0).is_ok() {
            seconds -= self.seconds_of_a_stone() * (stones + cells) as f64;
            let Some(filling) = self.fillings.draw(stones, rng) else {
                continue;
            };
            let position = filling.position(game)?;
            let at_once = position
                .winning_cell(position.turn())
                .map(|_| Outcome::Win(position.turn()));
            let result = position.outcome().or(at_once).or_else(|| {
                let solution = solver
                    .ask(&position, question.time_limit(time_left(usage)))
                    .ok()?;
                seconds -= of_a_node * (solution.nodes + params::NODES_OF_A_QUESTION) as f64;
                solution.value.result()
            });
            result
                .into_iter()
                .for_each(|result| known[result] += filling.weight);
            (all, squares) = (all + filling.weight, squares + filling.weight.powi(2));
        }
        // Draws of unequal weight are worth this many even ones (Kish's effective sample size).
        let (draws, solved) = (all * all / squares, known.x + known.o + known.draw);
        let share = |&weight: &f64| {
            let [least, most] = [weight, weight + (all - solved).max(0.0)]
                .map(|weight| Interval::of_share((weight / all).min(1.0), draws));
            Interval::new([
                (weight / solved).clamp(least.low, most.high),
                least.low,
                most.high,
            ])
        };
        (draws >= params::LEAST_SOLVED && 2.0 * solved >= all).then(|| known.map(share))
    }
}
