//! Depth-first proof-number search (df-pn) for a win, on small boards.
//!
//! A position's *proof number* (pn) estimates the work left in proving it: the least over the
//! attacker's moves, and the sum over the defender's. The search follows the smallest until it passes
//! the second smallest. A move that threatens a forcing sequence leaves the defender only the replies
//! in its zone, so such moves have small proof numbers and are tried first.
//!
//! [`threats`](super::threats) is a df-pn too. Both are kept because their strengths differ. This one
//! keys positions by symmetry, and prunes by dominance and Maker-Breaker, which decide tight wins such
//! as Qubic and 9x4. That one has zones and a network, which decide wins with room to spare.
//! `linesum-tools ablate` measures each in the other's place.
//!
//! **Claim:** a position with proof number 0 is won, since every defence has been met by a forcing
//! sequence or by another such position. Any other number proves nothing. It rests on forcing
//! sequences and dominance, so it holds neither under gravity nor under misère.

use super::board::Board;
use super::board::lanes::Lanes;
use super::board::ordering::Moves;
use super::cache::{Cached, Key};
use super::shortcuts::potential;
use super::threads::abdada::{Meter, mark_of};
use super::worker::{Caches, Worker};
use crate::game::{Bits, Cell, Symmetry};
use crate::limits::Halted;
use crate::params::dfpn as params;

pub(crate) type ProofNumber = u32;

pub(crate) const WON: ProofNumber = 0;
pub(crate) const INFINITE: ProofNumber = 1 << 30;

/// Set in the cache's data where the defender is to move, since either side may be the attacker.
const DEFENDING: u32 = 1 << 31;

/// A move, and the position and proof number that it leads to.
#[derive(Clone, Copy)]
struct Child<const C: usize> {
    cell: Cell,
    key: Key<C, C>,
    pn: ProofNumber,
}

/// An attacking move's proof number is scaled up for each move that looked better.
fn handicapped(pn: ProofNumber, rank: usize) -> ProofNumber {
    (u64::from(pn) * (params::rank_divisor() + rank as u64) / params::rank_divisor())
        .min(INFINITE.into()) as ProofNumber
}

fn without_handicap(pn: ProofNumber, rank: usize) -> ProofNumber {
    (u64::from(pn) * params::rank_divisor() / (params::rank_divisor() + rank as u64)) as ProofNumber
}

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// Searches for the side to move until it wins or its proof number passes `limit`. Returns
    /// that number, and the winning move if there is one.
    #[inline(never)]
    pub fn attack(
        &mut self,
        board: &Board<S, C, L>,
        limit: ProofNumber,
    ) -> Result<(ProofNumber, Option<Cell>), Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.meter.tick()?;
                let (start, (key, map)) = (self.meter.nodes, board.key());
                match self.caches.recall_attack(&key, false) {
                    Some((WON, cells)) => {
                        return Ok((WON, cells.first().map(|cell| map.undo(cell))));
                    }
                    Some((pn, _)) if pn > limit => return Ok((pn, None)),
                    None if self.force(board, usize::MAX).is_some() => {
                        return Ok((WON, self.forcing.first_move()));
                    }
                    _ => {}
                }
                let threats = board.their_threats();
                let moves = match threats.len() {
                    0 if !board.lacks_potential() => board.undominated(board.free),
                    1 => threats,
                    _ => Bits::EMPTY,
                };
                let moves = Moves::by(moves, board.weigher(params::WEIGHTS));
                let (pn, winner) = self.try_attacks(board, moves, limit)?;
                self.caches.note_attack(
                    (key, map),
                    false,
                    pn,
                    winner.into_iter().collect(),
                    self.meter.nodes - start,
                );
                Ok((pn, winner))
            },
        )
    }

    /// Searches the move with the smallest proof number, repeatedly. A new move is tried once all the
    /// earlier ones have grown large (progressive widening).
    #[inline(always)]
    fn try_attacks(
        &mut self,
        board: &Board<S, C, L>,
        mut untried: Moves<C>,
        limit: ProofNumber,
    ) -> Result<(ProofNumber, Option<Cell>), Halted> {
        let mut children: Vec<Child<C>> = Vec::new();
        loop {
            self.refresh(&mut children, true);
            if let Some(child) = children.iter().find(|child| child.pn == WON) {
                return Ok((WON, Some(child.cell)));
            }
            let fresh = if untried.is_empty() {
                INFINITE
            } else {
                params::unseen_pn() * (children.len() as ProofNumber + 2)
            };
            let (mut best, mut least, mut second) = (None, fresh, INFINITE);
            for (rank, child) in children.iter().enumerate() {
                match handicapped(child.pn, rank) {
                    pn if pn < least => (best, least, second) = (Some(rank), pn, least),
                    pn => second = second.min(pn),
                }
            }
            if least > limit || least == INFINITE {
                return Ok((least, None));
            } else if let Some(rank) = best {
                // Overshooting the runner-up keeps the search from switching back and forth.
                let allowed = without_handicap(
                    limit.min(second + second / params::overshoot_divisor()),
                    rank,
                );
                let child = &mut children[rank];
                child.pn = self.defend(&board.after(child.cell), allowed.max(child.pn))?;
            } else if let Some(cell) = untried.next() {
                let key = board.after(cell).key().0;
                if children.iter().all(|child| child.key != key) {
                    children.push(Child { cell, key, pn: 1 });
                }
            }
        }
    }

    /// Searches against the side to move until it is lost or the proof number passes `limit`.
    #[inline(never)]
    pub fn defend(
        &mut self,
        board: &Board<S, C, L>,
        limit: ProofNumber,
    ) -> Result<ProofNumber, Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.meter.tick()?;
                let (start, (key, map)) = (self.meter.nodes, board.key());
                let open = match self.caches.recall_attack(&key, true) {
                    Some((pn, _)) if pn == WON || pn > limit => return Ok(pn),
                    Some((_, open)) => Some(open.cells().map(|cell| map.undo(cell)).collect()),
                    None => self.defences(board),
                };
                let (pn, open) = match open {
                    Some(open) => self.try_defences(board, open, limit)?,
                    None => (INFINITE, board.free),
                };
                self.caches
                    .note_attack((key, map), true, pn, open, self.meter.nodes - start);
                Ok(pn)
            },
        )
    }

    /// The replies that are not lost to a forcing sequence, or `None` if the defender cannot lose.
    #[inline(always)]
    fn defences(&mut self, board: &Board<S, C, L>) -> Option<Bits<C>> {
        if board.free.is_empty() || self.force(board, usize::MAX).is_some() {
            return None;
        }
        let threats = board.their_threats();
        Some(match threats.len() {
            0 => {
                let zone = self.force(&board.passed(), usize::MAX);
                board.undominated(
                    zone.map_or(board.free, |zone| board.free & self.zone_or_all(zone)),
                )
            }
            1 => threats,
            _ => Bits::EMPTY,
        })
    }

    /// Meets the `open` replies with forcing sequences where it can, and then searches the rest.
    /// Returns the proof number and the replies that are still open.
    #[inline(always)]
    fn try_defences(
        &mut self,
        board: &Board<S, C, L>,
        mut open: Bits<C>,
        limit: ProofNumber,
    ) -> Result<(ProofNumber, Bits<C>), Halted> {
        let (mut unseen, mut order) = (open, None);
        let mut survivors: Vec<Child<C>> = Vec::new();
        loop {
            self.refresh(&mut survivors, false);
            open -= survivors
                .iter()
                .filter(|child| child.pn == WON)
                .map(|child| child.cell)
                .collect();
            survivors.retain(|child| open.has(child.cell));
            unseen &= open;
            let rest = params::move_pn() + params::unseen_pn() * unseen.len() as ProofNumber;
            let pn = survivors
                .iter()
                .fold(rest, |sum, child| (sum + child.pn).min(INFINITE));
            if open.is_empty() || pn > limit {
                return Ok((if open.is_empty() { WON } else { pn }, open));
            }
            let order = order.get_or_insert_with(
                #[inline(always)]
                || board.ordered_apart(open, false),
            );
            if let Some(cell) = order.find(|&cell| unseen.has(cell)) {
                unseen = unseen.without(cell);
                open &= self.look_at_reply(board, cell, &mut survivors)?;
                continue;
            }
            // The hardest reply is the likeliest to refute the attack, so it goes first.
            let mark =
                |meter: &Meter, child: &Child<C>| meter.shared(mark_of(child.key.digest(), 0));
            let urgency =
                |child: &&mut Child<C>| (!self.meter.is_busy(mark(&self.meter, child)), child.pn);
            let Some(child) = survivors.iter_mut().rev().max_by_key(urgency) else {
                return Ok((INFINITE, open));
            };
            // Other threads are told to leave this reply only if it is refuted.
            let mark = mark(&self.meter, child);
            self.meter.mark(mark);
            let outcome = self.attack(&board.after(child.cell), limit - (pn - child.pn));
            self.meter.release(mark, matches!(outcome, Ok((WON, _))));
            child.pn = outcome?.0;
        }
    }

    /// Adds a reply to the survivors, unless it mirrors one or loses to a forcing sequence. Returns
    /// the replies that this leaves open.
    #[inline(always)]
    fn look_at_reply(
        &mut self,
        board: &Board<S, C, L>,
        cell: Cell,
        survivors: &mut Vec<Child<C>>,
    ) -> Result<Bits<C>, Halted> {
        self.meter.tick()?;
        let next = board.after(cell);
        let (key, map) = next.key();
        if survivors.iter().any(|child| child.key == key) {
            return Ok(next.free);
        }
        let pn = match self.caches.recall_attack(&key, false) {
            Some((pn, _)) => pn,
            None => {
                if let Some(zone) = self.force(&next, usize::MAX) {
                    return Ok(next.free & self.zone_or_all(zone));
                }
                let pn = if next.potential() < params::holdable_potential() * potential::ONE
                    && self.is_held(&next)?
                {
                    INFINITE
                } else {
                    params::survivor_pn()
                };
                self.caches
                    .note_attack((key, map), false, pn, Bits::EMPTY, 1);
                pn
            }
        };
        survivors.push(Child { cell, key, pn });
        Ok(board.free)
    }

    /// Takes in what other lines and other threads have learnt. A number that the cache has lost
    /// stays here, so the search moves on however small the cache is.
    #[inline(always)]
    fn refresh(&self, children: &mut [Child<C>], defending: bool) {
        for child in children.iter_mut().filter(|child| child.pn != WON) {
            if let Some((pn, _)) = self.caches.recall_attack(&child.key, defending) {
                child.pn = if pn == WON { WON } else { pn.max(child.pn) };
            }
        }
    }
}

/// Whether cache data stands for a proof, and not for an estimate.
pub(crate) fn is_proven(data: u32) -> bool {
    data & !DEFENDING == WON
}

/// Whether cache data from a file can be used without harm.
pub(crate) fn is_valid(data: u32) -> bool {
    data & !DEFENDING <= INFINITE
}

impl<const C: usize, const L: usize> Caches<C, L> {
    /// The cached proof number of a position, with the winning move or the replies still open.
    #[inline(always)]
    pub fn recall_attack(
        &self,
        key: &Key<C, C>,
        defending: bool,
    ) -> Option<(ProofNumber, Bits<C>)> {
        let entry = self.attack.get(key)?;
        ((entry.data & DEFENDING != 0) == defending).then_some((entry.data & !DEFENDING, entry.set))
    }

    /// Stores a proof number, unless the position is already proven. A proof outlasts other entries.
    #[inline(always)]
    fn note_attack(
        &self,
        (key, map): (Key<C, C>, &Symmetry),
        defending: bool,
        pn: ProofNumber,
        cells: Bits<C>,
        nodes: u64,
    ) {
        if pn == WON
            || self
                .attack
                .get(&key)
                .is_none_or(|entry| !is_proven(entry.data))
        {
            let data = pn | if defending { DEFENDING } else { 0 };
            let nodes = if pn == WON { nodes * 16 } else { nodes };
            self.attack.put(
                &key,
                Cached {
                    data,
                    set: map.apply_to_set(cells),
                },
                nodes,
            );
        }
    }
}
