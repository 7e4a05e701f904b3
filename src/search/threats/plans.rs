//! The first moves of a long win, where df-pn has no guidance: choose a move by MCTS, and commit to it.
//!
//! A *plan* is such a move, and its *effort* is the nodes that went into choosing it. [MCTS](super::mcts)
//! runs for twice as long each time, until a move looks won. Its replies are then refuted one by one,
//! each by a plan of its own. A plan is reconsidered when one reply needs many times its effort, or all
//! of them together do.
//!
//! **Claim:** as in df-pn, a position is won only when every reply has been met. Plans decide
//! only which move is tried.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::defence::Reply;
use super::memory::Plan;
use super::simulation::Suggestion;
use super::zone::{Win, Zone};
use super::{INFINITE, NO_LIMIT, ThreatSearch, Verdict};
use crate::game::Cell;
use crate::limits::Halted;
use crate::params::plans as params;
use crate::search::board::wide::Role::{Attacker, Defender};
use crate::search::board::wide::Threats;
use crate::search::network::log2;

impl Plan {
    pub(super) fn is_convincing(&self) -> bool {
        self.value
            < params::won_value()
                + params::won_value_step() * log2(self.effort / params::first_effort())
    }
}

impl ThreatSearch<'_, '_> {
    /// Searches with the attacker to move, until he wins or some position needs more effort than
    /// `limit`. An open verdict carries that effort in place of a proof number.
    pub fn plan(&mut self, limit: f32, sibling: Option<u64>) -> Result<Verdict<Win>, Halted> {
        if !self.techniques.plans {
            return self.attack(limit, sibling);
        }
        let start = self.meter.nodes;
        if let Verdict::Won(win) = self.attack(0.0, sibling)? {
            return Ok(Verdict::Won(win));
        }
        let verdict = match self.board.threats(Defender) {
            Threats::Many => return Ok(Verdict::Open(INFINITE)),
            Threats::One(cell) => self.block(cell, |search| search.carry_out(limit))?,
            Threats::None | Threats::Either(_) => return self.choose_and_follow(limit, sibling),
        };
        Ok(verdict.map(|win| self.won(win, start)))
    }

    fn choose_and_follow(
        &mut self,
        limit: f32,
        sibling: Option<u64>,
    ) -> Result<Verdict<Win>, Halted> {
        let start = self.meter.nodes;

        // 1. Take up the earlier plan, or the move of a similar position.
        let mut plan = self.memory.plan(self.board.digest);
        if plan.is_none_or(|plan| plan.effort < params::hinted_effort()) {
            match self.simulate(sibling)? {
                Suggestion::Won(win) => return Ok(Verdict::Won(win)),
                Suggestion::Try(cell) => plan = Some(Plan::unjudged(cell, params::hinted_effort())),
                Suggestion::None => {}
            }
        }
        let mut effort = plan
            .map_or(0.0, |plan| plan.effort)
            .max(params::first_effort());
        loop {
            // 2. Try df-pn, in case the win is short. At the root of a game of renju, try threats first.
            if limit >= NO_LIMIT
                && self.board.layout.game.rules().renju
                && let Some(win) = self.win_by_threats(effort)?
            {
                return Ok(Verdict::Won(win));
            }
            let reach = NO_LIMIT.min(params::dfpn_limit() * effort);
            if let Some(verdict) = self.attack_for(params::dfpn_nodes() * effort, reach, sibling)? {
                return Ok(verdict);
            }

            // 3. Follow the plan.
            let (patience, mut asked) = (params::effort_of_a_reply() * effort, 0.0);
            if let Some(Plan { cell, .. }) = plan.filter(Plan::is_convincing)
                && self.board.free.has(cell)
            {
                match self.follow(
                    cell,
                    limit.min(patience),
                    params::effort_of_all_replies() * effort,
                )? {
                    Verdict::Won(win) => return Ok(Verdict::Won(self.won(win, start))),
                    Verdict::Open(effort) => asked = effort,
                }
            }

            // 4. Past the limit, give up. First update this position's value, for the MCTS of its parents.
            let wanted = if asked > patience {
                2.0 * effort
            } else {
                asked.max(2.0 * effort)
            };
            if self.meter.nodes > self.last_node {
                return Ok(Verdict::Open(0.0));
            } else if wanted > limit {
                if asked > 0.0 {
                    self.replan(effort, params::effort_after_failure() * effort.min(limit))?;
                }
                return Ok(Verdict::Open(wanted));
            }

            // 5. Double the effort. Only df-pn can show that there is no win, so at the root it always
            // gets a share.
            if limit >= NO_LIMIT
                && let Some(verdict) = self.attack_for(effort / 2.0, NO_LIMIT, sibling)?
            {
                return Ok(verdict);
            }
            plan = self.replan(effort, effort)?;
            effort *= 2.0;
        }
    }

    /// Runs df-pn for about this many nodes. `None` unless it wins or finds that it cannot.
    pub(super) fn attack_for(
        &mut self,
        nodes: f32,
        limit: f32,
        sibling: Option<u64>,
    ) -> Result<Option<Verdict<Win>>, Halted> {
        let last = self
            .meter
            .nodes
            .saturating_add(nodes as u64)
            .min(self.last_node);
        let verdict = self.until(last, |search| search.attack(limit, sibling))?;
        Ok(Some(verdict).filter(|verdict| !matches!(verdict, Verdict::Open(pn) if *pn < NO_LIMIT)))
    }

    fn follow(&mut self, cell: Cell, limit: f32, nodes: f32) -> Result<Verdict<Win>, Halted> {
        let last = self
            .meter
            .nodes
            .saturating_add(nodes as u64)
            .min(self.last_node);
        self.after_move(cell, |search| {
            search.until(last, |search| search.carry_out(limit))
        })
    }

    fn until<T>(&mut self, last_node: u64, search: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.last_node, last_node);
        let found = search(self);
        self.last_node = outer;
        found
    }

    /// Searches with the defender to move, as [`Self::plan`] does with the attacker.
    pub fn carry_out(&mut self, limit: f32) -> Result<Verdict<Zone>, Halted> {
        if !self.techniques.plans {
            return self.defend(limit, false);
        }
        self.meter.tick()?;
        let digest = self.board.digest;
        let is_forced = self.board.threats(Attacker) != Threats::None;
        let can_counter = !is_forced && self.force(Defender).is_some();
        let Some(replies) = (!can_counter).then(|| self.replies()).flatten() else {
            return Ok(Verdict::Open(INFINITE));
        };
        if !is_forced {
            self.predict(Defender, replies.marked());
        }

        // After the pass, try the reply that was not refuted last time, then those that MCTS visited most.
        let (mut node, setback) = (self.and_node(replies, is_forced), self.memory.plan(!digest));
        let urgency = |cell| match setback {
            Some(setback) if setback.cell == cell => u64::MAX - 1,
            _ => (self
                .memory
                .plan(digest ^ self.board.layout.key(Defender, cell)))
            .map_or(0, |plan| plan.effort as u64),
        };
        (node.ranked).sort_by_cached_key(|reply| Reverse(reply.cell.map_or(u64::MAX, urgency)));

        let mut waiting = VecDeque::from_iter(node.ranked.iter().map(|&reply| (reply, false)));
        while let Some((reply, is_due)) = waiting.pop_front() {
            if node.replies.open.is_empty() || !node.is_open(&reply) {
                continue;
            } else if !is_due && self.meter.is_busy(self.mark_after(&reply)) {
                waiting.push_back((reply, true));
                continue;
            }
            self.try_reply(&mut node, reply, limit, Self::plan)?;
            if let Some(&Reply { cell, pn, .. }) = node.survivors.first() {
                if let Some(cell) = cell {
                    (self.memory).note_plan(!digest, Plan::unjudged(cell, params::first_effort()));
                }
                return Ok(Verdict::Open(pn));
            }
        }
        Ok(match node.replies.open.is_empty() {
            true => Verdict::Won(node.replies.finish(&self.board)),
            false => Verdict::Open(INFINITE),
        })
    }
}
