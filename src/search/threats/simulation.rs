//! Reusing the wins of similar positions (Kawano's simulation).
//!
//! Most of a defender's moves are *idle*: they lose as a pass does. A *similar* position lacks some of
//! the idle moves that led to this one. Its win may hold here as it is, by its zone. If not, its moves
//! are tried first and alone. They are only advice, and the win is proven afresh.

use super::memory::{Memory, Note};
use super::zone::{Replies, Win, Zone};
use super::{INFINITE, ThreatSearch, Verdict};
use crate::game::Cell;
use crate::limits::Halted;
use crate::params::threats as params;
use crate::search::board::wide::Role::{Attacker, Defender};
use crate::search::board::wide::{ThreatBoard, Threats};

/// A move of the defender that may not matter.
#[derive(Clone, Copy)]
pub(super) struct Idle {
    pub cell: Cell,
    /// What it adds to the digest, with the attacker's block if it is a four.
    pub key: u64,
}

/// The defender's stones without which the attacker, to move, has won. In a game, one of them is the
/// move that a zone has answered.
pub(super) fn idle_at_root(board: &ThreatBoard, memory: &Memory) -> Vec<Idle> {
    let stones = board.stones[Defender as usize].cells();
    let idle = stones.map(|cell| Idle {
        cell,
        key: board.layout.key(Defender, cell),
    });
    idle.filter(|idle| matches!(memory.note(board.digest ^ idle.key), Some(Note::Won { .. })))
        .collect()
}

/// What similar positions suggest.
pub(super) enum Suggestion {
    Won(Win),
    Try(Cell),
    None,
}

impl ThreatSearch<'_, '_> {
    /// The win of this position without one of these stones, if that stone is outside its zone.
    /// Returns the stone too.
    pub fn inherited(&self, stones: impl Iterator<Item = Cell>) -> Option<(Cell, Win)> {
        let [attacker, defender] = self.board.stones;
        stones
            .filter(|_| self.techniques.simulation)
            .find_map(|stone| {
                let similar = self.board.digest ^ self.board.layout.key(Defender, stone);
                self.zoned_move(similar)?;
                let win = self.recall_win([attacker, defender.without(stone)])?;
                (!win.zone.near.has(stone)).then_some((stone, win))
            })
    }

    fn zoned_move(&self, similar: u64) -> Option<Cell> {
        match self.memory.note(similar)? {
            Note::Won { cell, has_zone, .. } => has_zone.then_some(cell),
            Note::Open(_) => None,
        }
    }

    /// Tries the wins of similar positions, with the attacker to move, and then that of a `sibling`.
    pub(super) fn simulate(&mut self, sibling: Option<u64>) -> Result<Suggestion, Halted> {
        if !self.techniques.simulation {
            return Ok(Suggestion::None);
        }
        let (count, mut suggestion) = (self.idle.len().min(params::idle_moves()), Suggestion::None);
        // The first is the position itself, whose win may have been forgotten while its note was not.
        for choice in 0..=1 << count {
            let latest = self.idle.iter().rev().take(count).enumerate();
            let left_out = latest.filter(|(i, _)| choice >> i & 1 == 1);
            let similar = left_out.fold(self.board.digest, |similar, (_, idle)| similar ^ idle.key);
            let similar = if choice < 1 << count {
                Some(similar)
            } else {
                sibling
            };
            let Some((similar, Note::Won { cell, has_zone, .. })) =
                similar.and_then(|similar| Some((similar, self.memory.note(similar)?)))
            else {
                continue;
            };
            if !self.board.free.has(cell) {
                continue;
            } else if has_zone {
                let next = similar ^ self.board.layout.key(Attacker, cell);
                if let Some(win) = self.replay_move(cell, next)? {
                    return Ok(Suggestion::Won(win));
                }
            } else if matches!(suggestion, Suggestion::None) && choice < 1 << count {
                suggestion = Suggestion::Try(cell);
            }
        }
        Ok(suggestion)
    }

    /// Plays a move, and meets every reply as it was met in the `similar` position after that move.
    fn replay_move(&mut self, cell: Cell, similar: u64) -> Result<Option<Win>, Halted> {
        let start = self.meter.nodes;
        let verdict = self.after_move(cell, |search| {
            let zone = search.replay_replies(similar)?;
            Ok(zone.map_or(Verdict::Open(INFINITE), Verdict::Won))
        })?;
        Ok(verdict.won().map(|win| self.won(win, start)))
    }

    fn replay_replies(&mut self, similar: u64) -> Result<Option<Zone>, Halted> {
        self.meter.tick()?;
        let Some(mut replies) = self.replies().filter(|replies| !replies.is_quiet) else {
            return Ok(None);
        };
        // The replies that needed a search there are the likeliest to fail here, so they go first.
        let similar_after = |reply| similar ^ self.board.layout.key(Defender, reply);
        let mut order: Vec<_> = (replies.open.cells())
            .map(|reply| (reply, self.zoned_move(similar_after(reply))))
            .collect();
        order.sort_by_key(|(_, answer)| answer.is_none());
        for (reply, answer) in order {
            if replies.open.has(reply)
                && !replies.meet_if_forbidden(&self.board, reply)
                && !self.replay_reply(&mut replies, reply, answer, similar)?
            {
                return Ok(None);
            }
        }
        Ok(Some(replies.finish(&self.board)))
    }

    /// Says whether a reply is met, given its answer in the similar position.
    fn replay_reply(
        &mut self,
        replies: &mut Replies,
        reply: Cell,
        answer: Option<Cell>,
        similar: u64,
    ) -> Result<bool, Halted> {
        self.meter.tick()?;
        self.board.make(Defender, reply);
        let key = |role, cell| self.board.layout.key(role, cell);
        let next = match (self.board.threats(Defender), answer) {
            (Threats::Many, _) => None,
            // The similar position never had this four. After the block the two are alike again.
            (Threats::One(block), answer) if answer != Some(block) => Some((block, similar)),
            (Threats::Either(blocks), answer) if answer.is_none_or(|a| !blocks.contains(&a)) => {
                Some((blocks[0], similar))
            }
            (_, answer) => (answer.filter(|&cell| self.board.free.has(cell)))
                .map(|cell| (cell, similar ^ key(Defender, reply) ^ key(Attacker, cell))),
        };
        let win = match (self.known_win(), next) {
            (None, Some((cell, similar))) => self.replay_move(cell, similar),
            (win, _) => Ok(win),
        };
        self.board.unmake();
        Ok((win?.map(|win| replies.meet(Some(reply), &win.zone))).is_some())
    }
}
