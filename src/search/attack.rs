//! A best-first search for a win, guided by proof numbers.
//!
//! Each position has a *cost*, an estimate of the work left in proving it: the least of the
//! attacker's moves, and the sum of the defender's. The search follows the cheapest line until its
//! cost passes that of the next cheapest. A move that threatens a forcing sequence leaves the
//! defender only the replies in its zone, so such moves are cheap and are found first.
//!
//! **Claim:** a position of cost zero is won, since every defence has been met by a forcing
//! sequence or by another such position. Any other cost proves nothing. It rests on forcing
//! sequences and dominance, so it holds neither under gravity nor under misère.

use super::board::Board;
use super::cache::{Entry, Key};
use super::crew::claim_on;
use super::knob;
use super::lanes::Lanes;
use super::limits::Halted;
use super::ordering::Moves;
use super::worker::Worker;
use crate::game::{Bits, Cell, Symmetry};

pub(super) type Cost = u32;

pub(super) const WON: Cost = 0;
pub(super) const HOPELESS: Cost = 1 << 30;
/// Set in the cache's data where the defender is to move, since either side may be the attacker.
const DEFENDING: u32 = 1 << 31;

#[derive(Clone, Copy)]
struct Child<const C: usize> {
    cell: Cell,
    key: Key<C, C>,
    cost: Cost,
    /// What is added to the cost for the move's poor looks.
    handicap: Cost,
}

impl<'a, S: Lanes, const C: usize, const L: usize> Worker<'a, S, C, L> {
    /// The cached cost of a position, with the winning move or the replies still open.
    #[inline(always)]
    pub fn recall(&self, key: &Key<C, C>, defending: bool) -> Option<(Cost, Bits<C>)> {
        let entry = self.caches.attack.get(key)?;
        ((entry.data & DEFENDING != 0) == defending).then_some((entry.data & !DEFENDING, entry.set))
    }

    #[inline(always)]
    fn note(
        &self,
        (key, map): (Key<C, C>, &Symmetry),
        defending: bool,
        cost: Cost,
        cells: Bits<C>,
        nodes: u64,
    ) {
        if cost == WON
            || self
                .recall(&key, defending)
                .is_none_or(|(known, _)| known != WON)
        {
            let data = cost | if defending { DEFENDING } else { 0 };
            let nodes = if cost == WON { nodes * 16 } else { nodes };
            self.caches.attack.put(
                &key,
                Entry {
                    data,
                    set: map.apply_to_set(cells),
                },
                nodes,
            );
        }
    }

    /// Takes in what other lines and other threads have learnt.
    #[inline(always)]
    fn refresh(&self, children: &mut [Child<C>], defending: bool) {
        for child in children.iter_mut().filter(|child| child.cost != WON) {
            if let Some((cost, _)) = self.recall(&child.key, defending) {
                child.cost = if cost == WON {
                    WON
                } else {
                    cost.max(child.cost)
                };
            }
        }
    }

    /// Searches for the side to move until it wins or its cost passes `limit`. Returns the cost,
    /// and the winning move if there is one.
    pub fn attack(
        &mut self,
        board: &Board<'a, S, C, L>,
        limit: Cost,
    ) -> Result<(Cost, Option<Cell>), Halted> {
        board.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.meter.tick()?;
                let (key, map) = board.key();
                match self.recall(&key, false) {
                    Some((WON, cells)) => {
                        return Ok((WON, cells.first().map(|cell| map.undo(cell))));
                    }
                    Some((cost, _)) if cost > limit => return Ok((cost, None)),
                    Some(_) => {}
                    None if self.force(board, usize::MAX).is_some() => {
                        return Ok((WON, self.forcing.reversed.last().copied()));
                    }
                    None => {}
                }
                let threats = board.their_threats();
                let moves = match threats.len() {
                    0 if !board.lacks_potential() => board.undominated(board.free),
                    1 => threats,
                    _ => Bits::EMPTY,
                };
                let w = |i: usize, d: [u32; 4]| {
                    std::array::from_fn(|j| knob(i + j, d[j] as u64) as u32)
                };
                let mut untried = Moves::by(
                    moves,
                    board.weigher(w(44, [2, 8, 3, 1]), w(48, [4, 2, 1, 0])),
                )
                .peekable();
                let mut children: Vec<Child<C>> = Vec::new();
                let start = self.meter.nodes;
                let (cost, winner) = loop {
                    self.refresh(&mut children, true);
                    if let Some(child) = children.iter().find(|child| child.cost == WON) {
                        break (WON, Some(child.cell));
                    }
                    // The next untried move competes with a cost that grows with its rank.
                    let rank = children.len() as Cost;
                    let fresh = if untried.peek().is_some() {
                        knob(52, 16) as Cost + rank * knob(53, 8) as Cost
                    } else {
                        HOPELESS
                    };
                    let (mut best, mut least, mut second) = (None, fresh, HOPELESS);
                    for (index, child) in children.iter().enumerate() {
                        let cost = child.handicapped();
                        if cost < least {
                            (best, second, least) = (Some(index), least, cost);
                        } else {
                            second = second.min(cost);
                        }
                    }
                    if least > limit || least >= HOPELESS {
                        break (least, None);
                    }
                    let Some(child) = best.map(|index| &mut children[index]) else {
                        if let Some(cell) = untried.next() {
                            let key = board.after(cell).key().0;
                            let is_repeat = children.iter().any(|child| child.key == key);
                            if !is_repeat {
                                children.push(Child {
                                    cell,
                                    key,
                                    cost: 1,
                                    handicap: rank * knob(54, 1) as Cost,
                                });
                            }
                        }
                        continue;
                    };
                    // Overshooting the runner-up keeps the search from switching back and forth.
                    let allowed = limit
                        .min(second.saturating_add((second as u64 * knob(55, 8) / 16) as Cost))
                        .min(HOPELESS - 1);
                    let allowed =
                        (u64::from(allowed) * 16 / u64::from(16 + child.handicap)) as Cost;
                    child.cost = self.defend(&board.after(child.cell), allowed.max(child.cost))?;
                };
                self.note(
                    (key, map),
                    false,
                    cost,
                    winner.into_iter().collect(),
                    self.meter.nodes - start,
                );
                Ok((cost, winner))
            },
        )
    }

    /// Searches against the side to move until it is lost or the cost passes `limit`.
    pub fn defend(&mut self, board: &Board<'a, S, C, L>, limit: Cost) -> Result<Cost, Halted> {
        board.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.meter.tick()?;
                let start = self.meter.nodes;
                let (key, map) = board.key();
                let mut open = match self.recall(&key, true) {
                    Some((cost, _)) if cost == WON || cost > limit => return Ok(cost),
                    Some((_, open)) => open.cells().map(|cell| map.undo(cell)).collect(),
                    None => match self.defences(board) {
                        Some(open) => open,
                        None => {
                            self.note((key, map), true, HOPELESS, Bits::EMPTY, 1);
                            return Ok(HOPELESS);
                        }
                    },
                };
                let (step, unseen, survivor) = (
                    knob(56, 8) as Cost,
                    knob(57, 8) as Cost,
                    knob(58, 32) as Cost,
                );
                let mut untested = open;
                let mut order = None;
                let mut children: Vec<Child<C>> = Vec::new();
                let cost =
                    loop {
                        self.refresh(&mut children, false);
                        open -= children
                            .iter()
                            .filter(|child| child.cost == WON)
                            .map(|child| child.cell)
                            .collect();
                        children.retain(|child| open.has(child.cell));
                        untested &= open;
                        let rest = step + unseen * untested.len() as Cost;
                        let cost = children
                            .iter()
                            .fold(rest, |sum, child| (sum + child.cost).min(HOPELESS));
                        if open.is_empty() {
                            break WON;
                        } else if cost > limit || cost == HOPELESS {
                            break cost;
                        }
                        let order = order.get_or_insert_with(
                            #[inline(always)]
                            || board.ordered(open, false),
                        );
                        if let Some(cell) = order.find(|&cell| untested.has(cell)) {
                            untested = untested.without(cell);
                            let next = board.after(cell);
                            let next_key = next.key();
                            if children.iter().any(|child| child.key == next_key.0) {
                                open = open.without(cell);
                                continue;
                            }
                            let known = self.recall(&next_key.0, false);
                            if known.is_none() {
                                if let Some(zone) = self.force(&next, usize::MAX) {
                                    open &= self.zone_or_all(zone).without(cell);
                                    continue;
                                }
                                self.note(next_key, false, survivor, Bits::EMPTY, 1);
                            }
                            let cost = known.map_or(survivor, |(cost, _)| cost);
                            children.push(Child {
                                cell,
                                key: next_key.0,
                                cost,
                                handicap: 0,
                            });
                            continue;
                        }
                        // The hardest reply is the likeliest to refute the attack, so it goes first.
                        let has_company = self.meter.has_company();
                        let claim_of =
                            |child: &Child<C>| has_company.then(|| claim_on(child.key.digest(), 0));
                        let Some(child) = children.iter_mut().rev().max_by_key(|child| {
                            (!self.meter.is_claimed(claim_of(child)), child.cost)
                        }) else {
                            break HOPELESS;
                        };
                        let claim = claim_of(child);
                        self.meter.claim(claim);
                        let outcome =
                            self.attack(&board.after(child.cell), limit - (cost - child.cost));
                        self.meter.release(claim, matches!(outcome, Ok((WON, _))));
                        child.cost = outcome?.0;
                    };
                self.note((key, map), true, cost, open, self.meter.nodes - start);
                Ok(cost)
            },
        )
    }

    /// The replies that are not lost at a glance, or `None` if the defender is safe or even winning.
    #[inline(always)]
    pub fn defences(&mut self, board: &Board<'a, S, C, L>) -> Option<Bits<C>> {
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
}

impl<const C: usize> Child<C> {
    #[inline(always)]
    fn handicapped(&self) -> Cost {
        (u64::from(self.cost) * u64::from(16 + self.handicap) / 16).min(HOPELESS.into()) as Cost
    }
}
