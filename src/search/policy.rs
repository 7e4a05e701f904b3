//! Ranking moves by the network's policy, for splitting a proof into jobs. None of it is a proof.

use super::board::geometry::Geometry;
use super::board::lanes::Lanes;
use super::board::wide::Role::{Attacker, Defender};
use super::threads::Runner;
use super::worker::Worker;
use crate::game::{Cell, Position};
use crate::limits::Limits;

impl<const C: usize, const L: usize> Runner<C, L> {
    /// The legal moves, by what the network expects of them in attack or defence.
    pub fn plausible_moves<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        position: &Position,
        limits: Limits,
    ) -> Vec<Cell> {
        let weigh = |worker: &mut Worker<S, C, L>| {
            let Some(layout) = geometry.layout() else {
                return Ok(None);
            };
            let mut weights: Vec<_> = layout
                .edge_nearness
                .iter()
                .map(|near_edge| -1e-6 * near_edge)
                .collect();
            for (side, mover) in [(position.turn(), Attacker), (!position.turn(), Defender)] {
                let stones = [side, !side].map(|side| position.stones(side).resized());
                let shares = worker
                    .threats(side, stones)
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
}
