//! Negamax with alpha-beta.
//!
//! The window is always null, alpha = beta − 1, so it is one number: the goal. Such a search
//! prunes the most, and the solver finds a score by asking about a few goals.

use super::answer::Answer::{self, Missed, Reached};
use super::board::Board;
use super::board::lanes::Lanes;
use super::board::sums::Sums;
use super::cache::Key;
use super::maker_breaker::Effort;
use super::shortcuts::tactics::Tactics::{self, Decided, Open};
use super::threads::abdada::SharedMoves;
use super::worker::Worker;
use crate::game::Bits;
use crate::limits::Halted;
use crate::params::threads as params;
use crate::value::Score;

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// Whether the side to move scores at least `goal`, and with which move.
    #[inline(never)]
    pub fn negamax(&mut self, board: &Board<S, C, L>, goal: Score) -> Result<Answer, Halted> {
        (self.geometry.lanes).enabled(
            #[inline(always)]
            || self.node(board, goal),
        )
    }

    /// A move reaches the goal exactly if, after it, the opponent misses the goal that denies it.
    /// A search that is halted stores nothing about its position.
    #[inline(always)]
    fn node(&mut self, board: &Board<S, C, L>, goal: Score) -> Result<Answer, Halted> {
        debug_assert!(!board.free.is_empty(), "the board is not full");
        debug_assert!(
            board.their_lines_with_gap(0).is_empty(),
            "nobody has a line"
        );
        self.meter.tick()?;
        self.caches.negamax.prefetch(&Key(board.mine, board.theirs));

        // 1. Tactics: win in one, block a threat, or lose to two.
        let threats = board.their_threats();
        let moves = match board.tactics(goal, threats) {
            Decided(moves) => return Ok(Answer::by(moves.first())),
            Open(moves) => moves,
        };

        // Gravity has its own version of steps 2 to 6. Wide boards do not use or compile it.
        if const { !Sums::<L>::IS_WIDE } && self.geometry.techniques.partition {
            return self.under_gravity(board, goal, moves);
        }

        // 2. Lines that cannot be completed in time have no bearing on the goal. If the attacker
        //    has no other, or following up or mirroring stops them all, he fails.
        let plies = board.plies_for(goal);
        let relevant = board.within(plies);
        if relevant.cannot_win(goal.is_win()) {
            return Ok(Answer::by(moves.first().filter(|_| !goal.is_win())));
        } else if relevant.followed_up(goal, threats).is_some() || board.is_mirrored(goal) {
            return Ok(Missed);
        }

        // 3. A forced move needs no place in the transposition table.
        if let (1, Some(forced)) = (moves.len(), moves.first()) {
            let reply = self.negamax(&board.after(forced), goal.denied())?;
            return Ok(if reply == Missed {
                Reached(forced)
            } else {
                Missed
            });
        }

        // 4. Look the position up.
        let (key, map) = board.key();
        let entry = self.caches.recall_bounds(&key);
        if let Some(answer) = entry.answer(goal, map) {
            return Ok(answer);
        }

        // 5. Ask the proof aids, then search the moves that they leave.
        let start = self.meter.nodes;
        let answer = match self.consult_aids(&relevant, goal, plies, moves)? {
            Decided(moves) => Answer::by(moves.first()),
            Open(moves) => self.try_moves(board, &relevant, goal, moves, key.digest())?,
        };

        // 6. Store the bound, with the work that it saves.
        let work = self.meter.nodes - start;
        self.caches
            .note_bounds(&key, entry.with(goal, answer, map), work);
        Ok(answer)
    }

    /// Searches `moves`, best first, until one reaches the goal: the cut-off of alpha-beta.
    #[inline(always)]
    fn try_moves(
        &mut self,
        board: &Board<S, C, L>,
        relevant: &Board<S, C, L>,
        goal: Score,
        moves: Bits<C>,
        digest: u64,
    ) -> Result<Answer, Halted> {
        let node =
            (self.meter.shared(digest)).filter(|_| board.free.len() >= params::CELLS_WORTH_SHARING);
        let mut moves = relevant.ordered(relevant.undominated(moves), goal.is_win());
        let mut moves = SharedMoves::new(&mut moves, node).first_together();
        while let Some((cell, mark)) = moves.next(&self.meter) {
            let next = board.after(cell);
            if self.busy(mark, |worker| worker.negamax(&next, goal.denied()))? == Missed {
                return Ok(Reached(cell));
            }
        }
        Ok(Missed)
    }

    /// What the proof aids make of a node: an answer, or the moves that are still worth a search.
    #[inline(always)]
    fn consult_aids(
        &mut self,
        board: &Board<S, C, L>,
        goal: Score,
        plies: usize,
        moves: Bits<C>,
    ) -> Result<Tactics<C>, Halted> {
        if self.geometry.rules.gravity | self.geometry.rules.misere {
            Ok(self
                .avoid_by_pairing(board, goal)
                .map_or(Open(moves), Decided))
        } else if goal.is_win() && board.lacks_potential() {
            Ok(Decided(Bits::EMPTY))
        } else if self.force(board, plies).is_some() {
            Ok(Decided(self.forcing.first_move().into_iter().collect()))
        } else if goal.is_win() {
            Ok(if self.geometry.allows_breaker && self.is_held(board)? {
                Decided(Bits::EMPTY)
            } else {
                Open(moves)
            })
        } else {
            // If passing would lose to a forcing sequence, so does every move outside its zone.
            let zone = self.force(&board.passed(), plies - 1);
            Ok(Open(
                zone.map_or(moves, |zone| moves & self.zone_or_all(zone)),
            ))
        }
    }

    /// Under misère, the moves that reach the goal if the defender can pair his own lines.
    #[inline(always)]
    pub fn avoid_by_pairing(&mut self, board: &Board<S, C, L>, goal: Score) -> Option<Bits<C>> {
        let defender = || {
            if goal.is_win() {
                board.passed()
            } else {
                *board
            }
        };
        if !self.geometry.techniques.pairing {
            return None;
        }
        let paired = self.pair(&defender()).zone()?;
        // Opening a pair is safe only if the other side moves last.
        Some(match goal.is_win() {
            true => Bits::EMPTY,
            false if paired == board.free => paired,
            false => board.free - paired,
        })
    }

    /// Whether a brief Maker-Breaker search shows that the side to move cannot win.
    #[inline(always)]
    pub fn is_held(&mut self, board: &Board<S, C, L>) -> Result<bool, Halted> {
        let effort = match self.geometry.techniques.breaker {
            true => Effort::brief(self.meter.nodes),
            false => Effort::STATIC,
        };
        Ok(self.hold(&board.one_sided(), effort)?.zone().is_some())
    }
}
