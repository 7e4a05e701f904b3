//! The network's policy, for choosing a move where nothing is proven.

use super::{ProofNumber, ThreatSearch};
use crate::game::{Cell, CellSet};
use crate::search::board::wide::Role::{self, Attacker, Defender};
use crate::search::board::wide::{Layout, ThreatBoard};
use crate::search::network::graph::Graph;
use crate::search::network::{NETS, Prediction};

/// Whether the network gives the other side's win a smaller proof number than mine. I am to move.
pub(crate) fn is_behind(layout: &Layout, [mine, theirs]: [CellSet; 2]) -> bool {
    let (mut graph, mut prediction) = (Graph::default(), Prediction::default());
    let mut pn = |stones, mover: Role| {
        graph.read(&ThreatBoard::new(layout, stones), CellSet::EMPTY);
        prediction.make(&NETS[mover as usize], &graph);
        prediction.log_pn
    };
    // It has nothing to go by before a side's first stone.
    !theirs.is_empty()
        && (mine.is_empty() || pn([theirs, mine], Defender) < pn([mine, theirs], Attacker))
}

impl ThreatSearch<'_, '_> {
    /// The probability of each of this side's moves, and the position's proof number. A defender's
    /// move that a forcing sequence refutes is left out.
    pub fn shares(&mut self, mover: Role) -> (Vec<(Cell, f32)>, ProofNumber) {
        let replies = (mover == Defender).then(|| self.replies()).flatten();
        let (open, marked) = replies.map_or((self.board.free, CellSet::EMPTY), |replies| {
            (replies.open, replies.marked())
        });
        let pn = self.predict(mover, marked);
        let guessed = self.graph.cells.iter().zip(&self.prediction.policy);
        let mut shares: Vec<_> = (guessed.filter(|(cell, _)| open.has(**cell)))
            .map(|(&cell, &weight)| (cell, crate::search::network::exp2(weight)))
            .collect();
        let total: f32 = shares.iter().map(|&(_, share)| share).sum();
        shares.iter_mut().for_each(|(_, share)| *share /= total);
        (shares, pn)
    }
}
