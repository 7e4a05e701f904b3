//! Samples: the positions of a game as the network sees them, with what it should say.

use std::sync::Arc;

use super::selfplay::{Played, Turn};
use crate::estimate::board::{Board, Situation};
use crate::estimate::curve::sigmoid;
use crate::estimate::network::Network;
use crate::estimate::pattern::Pattern;
use crate::estimate::score::{self, PER_LOGIT};
use crate::game::Outcome;
use crate::params::estimate::training::{SAMPLES_PER_GAME, TD_LAMBDA};

/// Empty cells that have the same patterns.
pub(super) struct Group {
    pub pattern_count: u8,
    pub cells: u16,
    /// How many of them the search may play.
    pub moves: u16,
}

pub(super) struct Sample {
    pub groups: Vec<Group>,
    /// Those of each group in turn, as the mover sees them.
    pub patterns: Vec<Pattern>,
    /// The group of the best move, unless every move loses.
    pub best: Option<usize>,
    /// The mover's expected score.
    pub value: f32,
    pub is_draw: bool,
}

/// The value of each sample is a mean of the search's scores from there on, as in TD(λ).
pub(super) fn of_game(played: &Played, network: &Arc<Network>) -> Vec<Sample> {
    let mut samples = Vec::new();
    let mut later = (played.turns.last()).map_or(0.5, |turn| played.points(turn.position.turn()));
    for (ply, turn) in played.turns.iter().enumerate().rev() {
        let own = sigmoid(f64::from(turn.score) / f64::from(PER_LOGIT));
        let lambda = if turn.played_best { TD_LAMBDA } else { 0.0 };
        let value = own + lambda * (later - own);
        // The late moves of long games are mostly idle, so few of them are kept.
        if ply < SAMPLES_PER_GAME || ply % 5 == 0 {
            samples.extend(of_turn(
                turn,
                value,
                played.outcome == Outcome::Draw,
                network,
            ));
        }
        later = 1.0 - value;
    }
    samples
}

/// There is none where the search would not ask the network.
fn of_turn(turn: &Turn, value: f64, is_draw: bool, network: &Arc<Network>) -> Option<Sample> {
    let board = Board::new(&turn.position, network.clone());
    let (Situation::Threatened(moves) | Situation::Free(moves)) = board.situation() else {
        return None;
    };
    let mut cells: Vec<_> = board.patterns().collect();
    cells.iter_mut().for_each(|(_, patterns)| patterns.sort());
    cells.sort_by(|a, b| a.1.cmp(&b.1));
    let (mut groups, mut patterns, mut best) = (Vec::new(), Vec::new(), None);
    for alike in cells.chunk_by(|a, b| a.1 == b.1) {
        if moves.has(turn.best) && alike.iter().any(|&(cell, _)| cell == turn.best) {
            best = Some(groups.len());
        }
        patterns.extend(&alike[0].1);
        groups.push(Group {
            pattern_count: alike[0].1.len() as u8,
            cells: alike.len() as u16,
            moves: alike.iter().filter(|&&(cell, _)| moves.has(cell)).count() as u16,
        });
    }
    groups.shrink_to_fit();
    patterns.shrink_to_fit();
    Some(Sample {
        groups,
        patterns,
        best: best.filter(|_| !score::is_loss(turn.score)),
        value: value as f32,
        is_draw,
    })
}
