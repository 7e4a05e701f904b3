//! Plausible play with no search: each move is drawn from the network's policy.

use fastrand::Rng;

use super::board::{Board, Situation};
use super::network::{Family, Network, UNIT};
use crate::game::{Cell, CellSet, Position};
use crate::params::puzzles as params;

/// Up to `most` moves that do not end the game. They stop early where the mover can win at once.
pub(crate) fn rollout(start: &Position, most: usize, rng: &mut Rng) -> Vec<Cell> {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    if start.outcome().is_some() {
        return moves;
    }
    let mut board = Board::new(start, Network::built_in(Family::of(start.game())));
    // Among many moves, a high temperature would scatter the stones.
    let temperature = 1.0 + rng.f32() * params::TEMPERATURE_SPREAD / start.moves().count() as f32;
    while moves.len() < most {
        let choices = match board.situation() {
            Situation::Won(1) | Situation::Lost(1) | Situation::Drawn => break,
            _ if !board.is_misere() && rng.f32() < params::OVERSIGHT => position.moves().collect(),
            Situation::Won(_) => board.double_fours(board.turn()),
            Situation::Lost(2) => board.fives(!board.turn()),
            Situation::Lost(_) => position.moves().collect(),
            Situation::Forced(block) => CellSet::of(block),
            Situation::Either(blocks) => blocks.into_iter().collect(),
            Situation::Threatened(moves) | Situation::Free(moves) => moves,
        };
        match draw(&mut board, choices, temperature, rng) {
            Some(cell) if position.play(cell).is_ok() && position.outcome().is_none() => {
                board.play(cell);
                moves.push(cell);
            }
            _ => break,
        }
    }
    moves
}

/// One of the choices that are not forbidden, by the softmax of the policy.
fn draw(board: &mut Board, choices: CellSet, temperature: f32, rng: &mut Rng) -> Option<Cell> {
    let mut rated = Vec::new();
    board.policy(choices, |cell, logit| {
        let gumbel = -(-rng.f32().ln()).ln();
        rated.push((logit as f32 / UNIT + temperature * gumbel, cell));
    });
    loop {
        let best = (0..rated.len()).max_by(|&a, &b| rated[a].0.total_cmp(&rated[b].0))?;
        let (_, cell) = rated.swap_remove(best);
        if !board.forbids(cell) {
            return Some(cell);
        }
    }
}
