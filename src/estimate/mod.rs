//! Estimates, for positions that are not proven: the likely best moves, and each side's chances.
//!
//! An alpha-beta [`search`] runs over a [`board`] that keeps each empty cell's [`pattern`]s. They
//! give the threats, and are the input of a small [`network`] that evaluates positions and orders
//! moves. Its weights come from self-play alone. Nothing here is a proof, or feeds one.

mod board;
mod curve;
mod network;
mod pattern;
mod ranking;
mod reader;
mod referee;
mod rollout;
mod root;
mod score;
mod search;
mod table;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "tools"))]
pub mod train;

use std::sync::Arc;

use board::Board;
use network::{FEATURES, Family, Network};
pub use ranking::{Candidate, Chances};
pub(crate) use ranking::{CandidateJson, Ranking};
pub(crate) use rollout::rollout;
use root::RootMove;
use search::Search;
use table::Table;

use crate::game::{Cell, CellSet, Game, Position};
use crate::limits::Limits;

/// The heuristic search for one game. What it learns of one position helps with the next.
pub(crate) struct Estimator {
    game: Game,
    network: Arc<Network>,
    table: Table,
    nodes: u64,
}

impl Estimator {
    /// The table gets what a search's board and path leave of `memory` bytes.
    pub fn new(game: &Game, memory: usize) -> Estimator {
        Estimator::with_network(game, memory, Network::built_in(Family::of(game)))
    }

    fn with_network(game: &Game, memory: usize, network: Arc<Network>) -> Estimator {
        let working = (16 << 10) + game.shape().cell_count() * (2 * FEATURES + 128);
        let bytes = memory.saturating_sub(working);
        Estimator {
            game: game.clone(),
            network,
            table: Table::new(bytes),
            nodes: 0,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The nodes of all its searches so far, which is the count that `Limits::last_node` bounds.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The best `count` of `moves`, best first, and the chances if the first is played.
    ///
    /// It searches until a limit is reached, or until it sees how the game ends. However soon that
    /// is, there is a candidate, unless the game is over. Illegal and forbidden moves are passed
    /// over, and if no other is given, all moves are ranked. The position must be of this estimator's game.
    pub fn rank(
        &mut self,
        position: &Position,
        moves: &[Cell],
        count: usize,
        limits: Limits,
    ) -> Ranking {
        if let Some(outcome) = position.outcome() {
            let (candidates, estimate) = (Vec::new(), Chances::certain(outcome));
            return Ranking {
                candidates,
                estimate,
            };
        }
        let (roots, draw_logit) = self.search(position, moves, count, limits);
        let curve = self.network.curve;
        let estimate = curve.estimate(roots[0].score, draw_logit, position.turn());
        let candidate = |root: RootMove| Candidate {
            cell: root.cell,
            chance: curve.chance(root.score),
            line: root.line,
        };
        let candidates = roots.into_iter().map(candidate).collect();
        Ranking {
            candidates,
            estimate,
        }
    }

    /// The best moves of a game that is not over, and the network's logit of a draw.
    fn search(
        &mut self,
        position: &Position,
        moves: &[Cell],
        count: usize,
        limits: Limits,
    ) -> (Vec<RootMove>, f32) {
        debug_assert_eq!(position.game(), &self.game);
        let all: CellSet = position.moves().collect();
        let legal = Some(all - position.forbidden().map(|(cell, _)| cell).collect());
        let legal = legal.filter(|legal| !legal.is_empty()).unwrap_or(all);
        let cells = self.game.shape().cell_count();
        let given = moves.iter().copied().filter(|cell| cell.index() < cells);
        let allowed = Some(legal & given.collect()).filter(|allowed| !allowed.is_empty());

        let mut board = Board::new(position, self.network.clone());
        let draw_logit = board.evaluate()[1];
        self.table.grow_older();
        let mut search = Search::new(board, cells, &mut self.table, limits, self.nodes);
        let roots = search.rank(allowed.unwrap_or(legal), count, position.empty_count());
        limits.monitor.add_nodes(search.nodes - self.nodes);
        self.nodes = search.nodes;
        (roots, draw_logit)
    }
}
