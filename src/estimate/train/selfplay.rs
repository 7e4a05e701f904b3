//! Games of the estimator against itself, from balanced random openings.

use std::sync::Arc;

use fastrand::Rng;

use crate::estimate::Estimator;
use crate::estimate::network::Network;
use crate::estimate::score::{self, Score};
use crate::game::{Cell, Game, Outcome, Position, Side};
use crate::limits::{Limits, Monitor};
use crate::params::estimate::training::{OPENING_NODES, OPENING_TRIES};

pub(super) struct SelfPlay {
    pub network: Arc<Network>,
    /// For each move.
    pub nodes: u64,
    /// How often another move than the best is played, so that mistakes are seen too.
    pub exploration: f64,
}

/// A position of a game, and what the search made of it.
pub(super) struct Turn {
    pub position: Position,
    pub best: Cell,
    pub score: Score,
    pub draw_logit: f32,
    pub played_best: bool,
}

pub(super) struct Played {
    pub turns: Vec<Turn>,
    pub outcome: Outcome,
}

impl Played {
    /// 1 for a win, a half for a draw and 0 for a loss.
    pub fn points(&self, side: Side) -> f64 {
        match self.outcome {
            Outcome::Win(winner) => f64::from(winner == side),
            Outcome::Draw => 0.5,
        }
    }
}

impl SelfPlay {
    pub fn game(&self, game: &Game, rng: &mut Rng) -> Played {
        let memory = (256 << 10) + 32 * self.nodes as usize;
        let mut estimator = Estimator::with_network(game, memory, self.network.clone());
        let mut think = |position: &Position, moves: &[Cell], nodes: u64| {
            let monitor = Monitor::default();
            let limits = Limits::start(&monitor, None).until(estimator.nodes() + nodes);
            let (roots, draw_logit) = estimator.search(position, moves, 1, limits);
            (roots[0].cell, roots[0].score, draw_logit)
        };
        let openings = (0..OPENING_TRIES).map(|_| random_opening(game, rng));
        let most_even = openings.min_by_key(|opening| think(opening, &[], OPENING_NODES).1.abs());
        let mut position = most_even.expect("some openings are tried");
        let mut turns = Vec::new();
        loop {
            if let Some(outcome) = position.outcome() {
                return Played { turns, outcome };
            }
            let (best, score, draw_logit) = think(&position, &[], self.nodes);
            let mut cell = best;
            if rng.f64() < self.exploration && !score::is_decided(score) {
                let others: Vec<_> = position
                    .moves()
                    .filter(|&c| c != best && rng.bool())
                    .collect();
                let (other, score, _) = think(&position, &others, OPENING_NODES);
                if !score::is_loss(score) {
                    cell = other;
                }
            }
            turns.push(Turn {
                position: position.clone(),
                best,
                score,
                draw_logit,
                played_best: cell == best,
            });
            position.play(cell).expect("the search gives legal moves");
        }
    }
}

/// A few stones near one another, anywhere on the board. The game is not over.
fn random_opening(game: &Game, rng: &mut Rng) -> Position {
    let shape = game.shape();
    let centre = [0, 1, 2, 3].map(|axis| rng.usize(..shape.side(axis)));
    let radius = rng.usize(2..=4);
    let is_near = |&cell: &Cell| {
        let mut axes = shape.coordinates(cell).into_iter().zip(centre);
        game.rules().gravity || axes.all(|(a, b)| a.abs_diff(b) <= radius)
    };
    let near: Vec<_> = shape.cells().filter(is_near).collect();
    let mut position = Position::empty(game, Side::X);
    for _ in 0..rng.usize(1..=9) {
        let occupied = position.occupied();
        let moves = near
            .iter()
            .filter(|&&cell| game.is_playable(&occupied, cell));
        let next = rng.choice(moves.collect::<Vec<_>>());
        match next.and_then(|&cell| position.after(cell).ok()) {
            Some(next) if next.outcome().is_none() => position = next,
            _ => break,
        }
    }
    position
}
