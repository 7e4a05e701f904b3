//! The defender's turn: every move must lose.

use super::memory::{Note, Progress};
use super::simulation::Idle;
use super::zone::{Replies, Win, Zone};
use super::{INFINITE, NO_LIMIT, ProofNumber, ThreatSearch, Verdict, weighted};
use crate::game::{Cell, CellSet};
use crate::limits::Halted;
use crate::params::threats as params;
use crate::search::board::wide::Role::{Attacker, Defender};
use crate::search::board::wide::Threats;
use crate::search::network::exp2;

/// A move of the defender, or a pass.
#[derive(Clone, Copy)]
pub(super) struct Reply {
    pub cell: Option<Cell>,
    /// The part of the work that the network expects it to take.
    share: f32,
    pub pn: ProofNumber,
}

/// The search of a position with the defender to move, where every reply must be refuted.
pub(super) struct AndNode {
    pub replies: Replies,
    /// All that were open at first, the hardest first.
    pub ranked: Vec<Reply>,
    /// How many of them have been looked at.
    opened: usize,
    /// The opened replies that are not yet refuted.
    pub survivors: Vec<Reply>,
    /// The digest after the reply that was last refuted by a search.
    sibling: Option<u64>,
}

impl AndNode {
    pub(super) fn is_open(&self, reply: &Reply) -> bool {
        reply.cell.is_none_or(|cell| self.replies.open.has(cell))
    }

    fn unopened(&self) -> impl Iterator<Item = (usize, &Reply)> {
        let rest = self.ranked.iter().enumerate().skip(self.opened);
        rest.filter(|(_, reply)| self.is_open(reply))
    }
}

impl ThreatSearch<'_, '_> {
    /// Searches with the defender to move, until he is lost or the proof number passes `limit`.
    /// `is_hinted` says that the attacker's last move has won in a similar position.
    pub fn defend(&mut self, limit: ProofNumber, is_hinted: bool) -> Result<Verdict<Zone>, Halted> {
        self.meter.tick()?;
        let (start, digest) = (self.meter.nodes, !self.board.digest);

        // 1. Look the position up, and try a forcing sequence.
        let earlier = match self.memory.note(digest) {
            Some(Note::Open(earlier)) if earlier.pn > limit => {
                return Ok(Verdict::Open(earlier.pn));
            }
            Some(Note::Open(earlier)) => Some(earlier),
            _ => None,
        };
        let is_forced = self.board.threats(Attacker) != Threats::None;
        let can_counter = !is_forced && earlier.is_none() && self.force(Defender).is_some();
        let replies = (!can_counter).then(|| self.replies()).flatten();
        let Some(replies) = replies.filter(|replies| self.is_within_breadth(replies)) else {
            let (pn, opened) = (INFINITE, 0);
            return Ok(self.left_open(digest, Progress { pn, opened }, start));
        };

        // 2. Rank the replies that are left.
        let mut prediction = 0.0;
        if !is_forced {
            prediction = self.predict(Defender, replies.marked());
            if is_hinted {
                prediction = prediction.min(params::hinted_pn());
            }
            if earlier.is_none() && prediction > limit {
                let (pn, opened) = (prediction, 0);
                return Ok(self.left_open(digest, Progress { pn, opened }, start));
            }
        }
        let mut node = self.and_node(replies, is_forced);

        // 3. Search the hardest reply, repeatedly. It is the likeliest to refute the attack.
        while !node.replies.open.is_empty() {
            let unseen: f32 = node.unopened().map(|(_, reply)| reply.share).sum();
            let seen: ProofNumber = node.survivors.iter().map(Reply::weighted_pn).sum();
            let pn = (seen + unseen * prediction).min(INFINITE);
            let was_opened = |rank| earlier.is_some_and(|earlier| rank < earlier.opened);
            let next = node.unopened().next().map(|(rank, &reply)| (rank, reply));
            if self.is_past(pn, limit)
                && (pn >= INFINITE || !next.is_some_and(|(rank, _)| was_opened(rank)))
            {
                let opened = node.opened;
                return Ok(self.left_open(digest, Progress { pn, opened }, start));
            }
            let is_idle = |reply: &Reply| !self.meter.is_busy(self.mark_after(reply));
            let hardest = (node.survivors.iter().enumerate())
                .map(|(i, reply)| (is_idle(reply), reply.weighted_pn(), i))
                .max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            // A first look is cheap, and may find a reply that is harder still.
            let work = (self.meter.nodes - start) as f32;
            let is_due = |&(rank, reply): &(usize, Reply)| match hardest {
                Some((true, weighted_pn, _)) => {
                    was_opened(rank)
                        || reply.cell.is_none()
                        || reply.share * (work + params::head_start())
                            > params::nodes_to_open_a_reply()
                        || reply.share * prediction > weighted_pn
                }
                _ => true,
            };
            match (next.filter(is_due), hardest) {
                (Some((rank, reply)), _) => {
                    node.opened = rank + 1;
                    self.try_reply(&mut node, reply, 0.0, Self::attack)?;
                }
                (None, Some((_, weighted_pn, i))) => {
                    let reply = node.survivors.swap_remove(i);
                    let allowed = (limit - (pn - weighted_pn)) / reply.weight();
                    self.try_reply(
                        &mut node,
                        reply,
                        allowed.max(reply.pn).min(NO_LIMIT),
                        Self::attack,
                    )?;
                }
                (None, None) => return Ok(Verdict::Open(INFINITE)),
            }
        }
        Ok(Verdict::Won(node.replies.finish(&self.board)))
    }

    pub(super) fn and_node(&self, mut replies: Replies, is_forced: bool) -> AndNode {
        if replies.is_quiet {
            replies.dismiss(self.board.free - self.board.distinct_moves());
        }
        AndNode {
            ranked: self.ranked_replies(&replies, is_forced),
            replies,
            opened: 0,
            survivors: Vec::new(),
            sibling: None,
        }
    }

    /// The open replies by the network's latest prediction. After a quiet move a pass comes first, since
    /// its zone may answer most of the others.
    fn ranked_replies(&self, replies: &Replies, is_forced: bool) -> Vec<Reply> {
        let reply = |cell, share| Reply {
            cell,
            share,
            pn: 0.0,
        };
        let (mut ranked, mut rest) = (Vec::new(), replies.open);
        if !is_forced {
            for (cell, weight) in self.prediction.policy() {
                if rest.has(cell) {
                    rest.toggle(cell);
                    ranked.push(reply(Some(cell), exp2(weight)));
                }
            }
        }
        ranked.extend(rest.cells().map(|cell| reply(Some(cell), 1.0)));
        ranked.sort_by(|a, b| b.share.total_cmp(&a.share));
        let total: f32 = ranked.iter().map(|reply| reply.share).sum();
        for reply in &mut ranked {
            reply.share /= total;
        }
        if replies.is_quiet {
            ranked.insert(0, reply(None, 0.0));
        }
        ranked
    }

    pub(super) fn mark_after(&self, reply: &Reply) -> Option<u64> {
        let key = reply
            .cell
            .map_or(0, |cell| self.board.layout.key(Defender, cell));
        self.meter.shared(self.board.digest ^ key)
    }

    /// Searches a reply within the limit. It is then either refuted, or among the survivors.
    pub(super) fn try_reply(
        &mut self,
        node: &mut AndNode,
        reply: Reply,
        limit: ProofNumber,
        search: impl FnOnce(&mut Self, ProofNumber, Option<u64>) -> Result<Verdict<Win>, Halted>,
    ) -> Result<(), Halted> {
        if reply
            .cell
            .is_some_and(|cell| node.replies.meet_if_forbidden(&self.board, cell))
        {
            return Ok(());
        }
        let (mark, idle) = (
            self.mark_after(&reply).filter(|_| limit > 0.0),
            self.idle.len(),
        );
        let mut inherited = None;
        if let Some(cell) = reply.cell {
            self.board.make(Defender, cell);
            if node.replies.is_quiet {
                inherited = self.inherited(self.idle.iter().map(|idle| idle.cell));
            }
            if node.replies.is_quiet || self.board.threats(Defender) != Threats::None {
                let key = self.board.layout.key(Defender, cell);
                self.idle.push(Idle { cell, key });
            }
        }
        let verdict = match inherited {
            Some((_, win)) => Verdict::Won(Win {
                zone: Zone::ALL,
                ..win
            }),
            None => {
                self.meter.mark(mark);
                let verdict = search(self, limit, node.sibling);
                self.meter
                    .release(mark, matches!(verdict, Ok(Verdict::Won(_))));
                verdict?
            }
        };
        match verdict {
            Verdict::Open(pn) => node.survivors.push(Reply { pn, ..reply }),
            Verdict::Won(Win { zone, .. }) => {
                if zone.bears_one_stone() && !zone.bears_two_stones() && reply.cell.is_some() {
                    node.sibling = Some(self.board.digest);
                }
                if node.replies.meet(reply.cell, &zone) {
                    let open = node.replies.open;
                    (node.survivors).retain(|reply| reply.cell.is_none_or(|cell| open.has(cell)));
                }
            }
        }
        self.idle.truncate(idle);
        if reply.cell.is_some() {
            self.board.unmake();
        }
        Ok(())
    }
}

impl Reply {
    /// How many times its proof number counts.
    fn weight(&self) -> f32 {
        self.cell.map_or(params::pass_weight(), |_| 1.0)
    }

    fn weighted_pn(&self) -> ProofNumber {
        weighted(self.pn, self.weight())
    }
}

impl Replies {
    /// The network's extra input: the replies that meet a threat.
    pub fn marked(&self) -> CellSet {
        match self.is_quiet {
            true => CellSet::EMPTY,
            false => self.open,
        }
    }
}
