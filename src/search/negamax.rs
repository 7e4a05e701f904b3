//! Negamax with alpha-beta.
//!
//! The window is always the narrowest there is, alpha = beta − 1, so it is one number: the goal.
//! Such a search prunes the most, and the solver finds a score by asking about a few goals.

use super::board::Board;
use super::breaker::Effort;
use super::cache::Entry;
use super::crew::claim_on;
use super::knob;
use super::lanes::Lanes;
use super::limits::Halted;
use super::score::Score;
use super::tactics::Tactics;
use super::worker::Worker;
use crate::game::{Bits, Cell};

/// With fewer free cells than this, a node is too small for threads to share.
const CELLS_WORTH_SHARING: usize = 14;

impl<'a, S: Lanes, const C: usize, const L: usize> Worker<'a, S, C, L> {
    /// A move with which the side to move scores at least `goal`, or `None` if there is none.
    ///
    /// The game must not be over. A move reaches the goal exactly if, after it, the opponent cannot
    /// reach the goal that denies it. A search that is halted stores nothing about its position.
    pub fn negamax(
        &mut self,
        board: &Board<'a, S, C, L>,
        goal: Score,
    ) -> Result<Option<Cell>, Halted> {
        board.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.meter.tick()?;
                let moves = match board.tactics(goal) {
                    Tactics::Decided(answer) => return Ok(answer),
                    Tactics::Open(moves) => moves,
                };
                // Lines that cannot be completed in time for the goal have no bearing on it.
                let plies = goal.deadline().min(board.geometry.cell_count) - board.stone_count();
                let relevant = board.within(plies);
                if relevant.is_out_of_reach(goal) {
                    return Ok(moves.first().filter(|_| !goal.is_win()));
                } else if let (1, Some(forced)) = (moves.len(), moves.first()) {
                    let reply = self.negamax(&board.after(forced), goal.denied())?;
                    return Ok(reply.is_none().then_some(forced));
                }

                let (key, map) = board.key();
                let known = self
                    .caches
                    .negamax
                    .get(&key)
                    .map_or(Known::NOTHING, Known::from);
                if known.lower >= goal {
                    return Ok(Some(map.undo(known.witness)));
                } else if known.upper < goal {
                    return Ok(None);
                }

                let start = self.meter.nodes;
                let answer = match self.consult_aids(&relevant, goal, plies, moves)? {
                    Tactics::Decided(answer) => answer,
                    Tactics::Open(moves) => {
                        self.try_moves(board, &relevant, goal, moves, key.digest())?
                    }
                };
                let known = match answer {
                    Some(cell) => Known {
                        lower: goal,
                        witness: map.apply(cell),
                        ..known
                    },
                    None => Known {
                        upper: goal.previous(),
                        ..known
                    },
                };
                self.caches
                    .negamax
                    .put(&key, known.into(), self.meter.nodes - start);
                Ok(answer)
            },
        )
    }

    /// Searches `moves`, best first, until one reaches the goal: the cut-off of alpha-beta.
    #[inline(always)]
    fn try_moves(
        &mut self,
        board: &Board<'a, S, C, L>,
        relevant: &Board<'a, S, C, L>,
        goal: Score,
        moves: Bits<C>,
        node: u64,
    ) -> Result<Option<Cell>, Halted> {
        let is_shared = self.meter.has_company() && board.free.len() >= CELLS_WORTH_SHARING;
        let mut moves = relevant.ordered(relevant.undominated(moves), goal.is_win());
        let mut met = Bits::<C>::EMPTY;
        while let Some(cell) = moves.next() {
            let claim = is_shared.then(|| claim_on(node, cell.index()));
            // All threads try the first move, which is likely to make the others needless.
            let may_wait = !met.is_empty() && !met.has(cell);
            met = met.with(cell);
            if may_wait && self.meter.is_claimed(claim) {
                moves.put_off(cell);
                continue;
            }
            self.meter.claim(claim);
            let reply = self.negamax(&board.after(cell), goal.denied());
            self.meter.release(claim, reply.is_ok());
            if reply?.is_none() {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    /// What the proof aids make of a node: an answer, or the moves that are still worth a search.
    #[inline(always)]
    fn consult_aids(
        &mut self,
        board: &Board<'a, S, C, L>,
        goal: Score,
        plies: usize,
        moves: Bits<C>,
    ) -> Result<Tactics<C>, Halted> {
        if !board.geometry.rules.stones_only_help() {
            return Ok(Tactics::Open(moves));
        }
        if goal.is_win() {
            if board.lacks_potential() {
                return Ok(Tactics::Decided(None));
            } else if self.force(board, plies).is_some() {
                return Ok(Tactics::Decided(self.forcing.reversed.last().copied()));
            }
            let held = match knob(60, 0) {
                0 => self.pair(board, Bits::EMPTY),
                n => self.hold(
                    board.one_sided(),
                    Effort {
                        width: knob(61, 1) as u32,
                        last_node: self.meter.nodes + n,
                        depth: 9,
                    },
                    Bits::EMPTY,
                )?,
            };
            Ok(if held.is_some() {
                Tactics::Decided(None)
            } else {
                Tactics::Open(moves)
            })
        } else {
            if knob(62, 1) == 1 && self.force(board, usize::MAX).is_some() {
                return Ok(Tactics::Decided(self.forcing.reversed.last().copied()));
            }
            // If passing would lose to a forcing sequence, so does every move outside its zone.
            let zone = self.force(&board.passed(), plies - 1);
            Ok(Tactics::Open(
                zone.map_or(moves, |zone| moves & self.zone_or_all(zone)),
            ))
        }
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// Whether the side that needs a win for this goal is plainly without one. Exact under all
    /// rules: a win needs a line, the winner's or under misère the loser's.
    #[inline(always)]
    fn is_out_of_reach(&self, goal: Score) -> bool {
        let rules = self.geometry.rules;
        let needed = if goal.is_win() != rules.misere {
            self.my_lines
        } else {
            self.their_lines
        };
        needed.is_empty()
            || (rules.gravity && !rules.misere && goal.is_win() && self.is_followed_up())
    }
}

/// Proven bounds on a position's score, and a move that reaches the lower one.
#[derive(Clone, Copy)]
struct Known {
    lower: Score,
    upper: Score,
    witness: Cell,
}

impl Known {
    const NOTHING: Known = Known {
        lower: Score(-Score::MAX.0),
        upper: Score::MAX,
        witness: Cell::new(0),
    };
}

/// Eleven bits for each score, and the rest for the cell.
impl From<Known> for Entry<0> {
    #[inline(always)]
    fn from(known: Known) -> Entry<0> {
        let pack = |score: Score| (score.0 + Score::MAX.0) as u32;
        let data =
            pack(known.lower) | pack(known.upper) << 11 | (known.witness.index() as u32) << 22;
        Entry {
            data,
            set: Bits::EMPTY,
        }
    }
}

impl From<Entry<0>> for Known {
    #[inline(always)]
    fn from(Entry { data, .. }: Entry<0>) -> Known {
        let unpack = |bits: u32| Score((bits & 0x7ff) as i16 - Score::MAX.0);
        Known {
            lower: unpack(data),
            upper: unpack(data >> 11),
            witness: Cell::new(data as usize >> 22),
        }
    }
}
