//! The network's policy, for choosing a move where nothing is proven.

use super::memory::Memory;
use super::{ProofNumber, ThreatSearch};
use crate::game::{Cell, CellSet, Side};
use crate::search::board::wide::Role::{self, Attacker, Defender};
use crate::search::board::wide::{Layout, ThreatBoard};
use crate::search::network::{Evaluator, exp2, nets_for};

/// Whether the network gives the other side's win a smaller proof number than mine. I am to move.
/// A plan of mine that looks won overrules the network.
pub(crate) fn is_behind(
    layout: &Layout,
    me: Side,
    [mine, theirs]: [CellSet; 2],
    memory: &Memory,
) -> bool {
    let plan = memory.plan(ThreatBoard::new(layout, me, [mine, theirs]).digest);
    if plan.is_some_and(|plan| plan.is_convincing()) {
        return false;
    }
    let mut evaluator = Evaluator::default();
    let mut pn = |attacker, stones, mover: Role| {
        let board = ThreatBoard::new(layout, attacker, stones);
        evaluator
            .predict(&nets_for(&board)[mover as usize], &board, CellSet::EMPTY)
            .log_pn()
    };
    // It has nothing to go by before a side's first stone.
    !theirs.is_empty()
        && (mine.is_empty() || pn(!me, [theirs, mine], Defender) < pn(me, [mine, theirs], Attacker))
}

impl ThreatSearch<'_, '_> {
    /// The probability of each of this side's moves, and the position's proof number. A defender's
    /// move that a forcing sequence refutes is left out, and so is a forbidden move.
    pub fn shares(&mut self, mover: Role) -> (Vec<(Cell, f32)>, ProofNumber) {
        let replies = (mover == Defender).then(|| self.replies()).flatten();
        let (open, marked) = replies.map_or((self.board.free, CellSet::EMPTY), |replies| {
            (replies.open, replies.marked())
        });
        let pn = self.predict(mover, marked);
        let is_open = |cell| open.has(cell) && !self.board.forbids(mover, cell);
        let mut shares: Vec<_> = (self.prediction.policy().filter(|&(cell, _)| is_open(cell)))
            .map(|(cell, weight)| (cell, exp2(weight)))
            .collect();
        let total: f32 = shares.iter().map(|&(_, share)| share).sum();
        shares.iter_mut().for_each(|(_, share)| *share /= total);
        (shares, pn)
    }
}
