//! Samples for any rules, labelled by the solver.
//!
//! A random game is labelled from its end backwards, for as long as the solver keeps up. The network's
//! extra input marks the legal moves, which under gravity gives it the heights of the columns.

use fastrand::Rng;

use super::sample::Sample;
use super::self_play::Stage;
use crate::game::{Cell, CellSet, Outcome, Position, Side};
use crate::search::board::wide::{Layout, Role, ThreatBoard};
use crate::search::network::MAX_LOG_PN;
use crate::search::network::graph::Graph;
use crate::solver::{Distance, Question, Solver};

/// The solver's nodes cost far less than the threat search's.
const NODES_FOR_EACH: u64 = 50;

pub fn label(layout: &Layout, stage: Stage, rng: &mut Rng) -> Vec<Sample> {
    let mut game = vec![Position::empty(&layout.game, Side::X)];
    while let Some(next) = game.last().and_then(|position| quiet_move(position, rng)) {
        game.push(next);
    }
    let question = Question::default().distance(Distance::Off).all_moves(true);
    let question = question.node_limit(NODES_FOR_EACH * stage.nodes);
    let sample = |position: &Position| {
        let solution = Solver::new()
            .threads(1)
            .books(false)
            .ask(position, question);
        let solution = solution
            .ok()
            .filter(|solution| solution.stopped.is_none())?;
        let (turn, result) = (position.turn(), solution.value.result()?);
        let attacker = match result {
            Outcome::Win(side) => side,
            Outcome::Draw => turn,
        };
        let (legal, mut graph) = (CellSet::from_iter(position.moves()), Graph::default());
        let stones = [attacker, !attacker].map(|side| position.stones(side));
        graph.read(&ThreatBoard::new(layout, attacker, stones), legal);

        let best = (solution.moves?.into_iter()).filter(|m| m.value.result() == Some(result));
        let best = CellSet::from_iter(best.map(|m| m.cell)) & graph.cells.iter().copied().collect();
        let share = |cell: Cell| f32::from(best.has(cell)) / best.len().max(1) as f32;
        let policy = Vec::from_iter(
            graph
                .cells
                .iter()
                .map(|&cell| legal.has(cell).then(|| share(cell))),
        );
        Some(Sample {
            mover: if attacker == turn {
                Role::Attacker
            } else {
                Role::Defender
            },
            others: legal.len() - policy.iter().flatten().count(),
            graph,
            policy,
            log_pn: Some(match result {
                Outcome::Win(_) => (solution.nodes as f32 + 1.0).log2(),
                Outcome::Draw => MAX_LOG_PN,
            }),
            is_proven: true,
        })
    };
    game.iter().rev().map_while(sample).collect()
}

/// The position after a random move that neither ends the game nor lets the other side win at once.
fn quiet_move(position: &Position, rng: &mut Rng) -> Option<Position> {
    let children = position
        .moves()
        .filter_map(|cell| position.after(cell).ok());
    let is_quiet =
        |next: &Position| next.outcome().is_none() && next.winning_cell(next.turn()).is_none();
    rng.choice(Vec::from_iter(children.filter(is_quiet)))
}
