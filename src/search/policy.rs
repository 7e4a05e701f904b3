//! Ranking moves by the network's policy and by MCTS. None of it is a proof.

use super::board::geometry::Geometry;
use super::board::lanes::Lanes;
use super::board::wide::Role::{Attacker, Defender};
use super::threads::Runner;
use super::threats::Mcts;
use super::worker::Worker;
use crate::game::{Bits, Cell, Position};
use crate::limits::Limits;

const NODES_OF_A_ROUND: u64 = 1_000;
/// By then a tree has filled its memory.
const MOST_ROUNDS: usize = 20_000;
/// One round in so many goes to the less urgent tree.
const ROUNDS_OF_A_CYCLE: usize = 5;
/// An attack must look this much better than the other side's, since its tree scores a loss
/// as it does a draw.
const CAUTION: f32 = 1.0;

/// The stones of the attacker and the defender, where the side to move attacks and where it defends.
fn both_ways<const C: usize>(position: &Position) -> [[Bits<C>; 2]; 2] {
    let [mine, theirs] =
        [position.turn(), !position.turn()].map(|side| position.stones(side).resized());
    [[mine, theirs], [theirs, mine]]
}

impl<const C: usize, const L: usize> Runner<C, L> {
    /// The legal moves, by what the network expects of them in attack or defence.
    pub fn plausible_moves<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        position: &Position,
        limits: Limits,
    ) -> Vec<Cell> {
        let weigh = |worker: &mut Worker<S, C, L>| {
            let Some(layout) = &geometry.layout else {
                return Ok(None);
            };
            let mut weights: Vec<_> = layout
                .edge_nearness
                .iter()
                .map(|near_edge| -1e-6 * near_edge)
                .collect();
            for (stones, mover) in both_ways(position).into_iter().zip([Attacker, Defender]) {
                let shares = worker
                    .threats(stones)
                    .map(|mut search| search.shares(mover));
                let (shares, pn) = shares.unwrap_or_default();
                for (cell, share) in shares {
                    // The nearer a win, the more it matters.
                    weights[cell.index()] += share / pn.max(2.0).log2().powi(2);
                }
            }
            Ok(Some(weights))
        };
        let Ok(Some(weights)) = self.run_slice(geometry, limits, 1, false, weigh) else {
            return Vec::new();
        };
        let mut moves: Vec<_> = position.moves().collect();
        moves.sort_by(|a, b| weights[b.index()].total_cmp(&weights[a.index()]));
        moves
    }

    /// The moves that MCTS favours, best first. One tree attacks and one defends. The one whose
    /// attacker looks nearer to a win gets most of the work, and gives the ranking.
    pub fn mcts_moves<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        position: &Position,
        limits: Limits,
    ) -> Vec<Cell> {
        let pressing =
            |[attack, defence]: &[Mcts; 2]| usize::from(defence.value() < attack.value() + CAUTION);
        let look = |worker: &mut Worker<S, C, L>| {
            let (mut trees, stones) = ([Attacker, Defender].map(Mcts::new), both_ways(position));
            for round in 0..MOST_ROUNDS {
                let next = match round {
                    0 | 1 => round,
                    _ => pressing(&trees) ^ usize::from(round % ROUNDS_OF_A_CYCLE == 0),
                };
                let search = worker.threats(stones[next]);
                let outcome = search.map(|mut s| s.run_mcts(&mut trees[next], NODES_OF_A_ROUND));
                if outcome != Some(Ok(())) {
                    break;
                }
            }
            for (tree, stones) in trees.iter().zip(stones) {
                _ = worker.threats(stones).map(|mut s| s.leave_plans(tree));
            }
            Ok(Some(trees[pressing(&trees)].favourites()))
        };
        let moves = self.run_slice(geometry, limits, u64::MAX, false, look);
        moves.ok().flatten().unwrap_or_default()
    }
}
