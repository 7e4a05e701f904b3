//! The Maker-Breaker search: can the defender stop every line without ever making a threat?
//!
//! **Claim:** if Breaker holds, the attacker cannot win the real game, where the defender plays the
//! same moves and his own lines can only end it in his favour. If Breaker fails, nothing follows:
//! Maker wins 3x3. The defender must be free to take any cell and unharmed by doing so, so this
//! holds neither under gravity nor under misère.
//!
//! A defence comes with its *zone*, the cells that it uses. **Claim:** it still holds if Maker owns
//! every other cell. So one reply answers all of Maker's moves outside its zone, and only the moves
//! inside every zone found so far are left to try.
//!
//! Boards here are [one-sided](Board::one_sided), and always seen from Maker's side.

use super::board::Board;
use super::cache::{Entry, Key};
use super::crew::claim_on;
use super::lanes::Lanes;
use super::limits::Halted;
use super::ordering::{HALVING, Moves, Weights};
use super::pairing::Defence;
use super::potential;
use super::worker::Worker;
use crate::game::{Bits, Cell};

/// Symmetry is looked for only this few of Maker's moves into a search.
const SYMMETRIC_DEPTH: u32 = 3;
const BRIEF_NODES: u64 = 250;
const REPLIES_GLANCED_AT: u8 = 6;
/// A long line costs a pairing as much as a short one, so Breaker's replies mostly count lines.
const REPLY_WEIGHTS: Weights = [4, 1, 1, 1];

/// How hard to look for a defence.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many of Breaker's replies are searched.
    pub width: u8,
    /// The worker's node count at which to give up.
    pub last_node: u64,
    /// How many moves Maker has made since the search began.
    pub depth: u32,
}

impl Effort {
    /// No search: only the cache, a pairing and the potential.
    pub const GLANCE: Effort = Effort::of_width(0);
    pub const MAX_WIDTH: u8 = 16;

    pub const fn of_width(width: u8) -> Effort {
        Effort {
            width,
            last_node: u64::MAX,
            depth: 0,
        }
    }

    /// A short search in the middle of another, by a worker that has visited `nodes`.
    pub fn brief(nodes: u64) -> Effort {
        Effort {
            width: 1,
            last_node: nodes + BRIEF_NODES,
            depth: SYMMETRIC_DEPTH,
        }
    }
}

/// In the cache, the data of a game that Breaker holds. Other data is the shortfall of a pairing,
/// above a byte for the width that failed.
pub(super) const HELD: u32 = u32::MAX;

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// A defence against Maker, who is to move.
    pub fn hold(&mut self, board: &Board<S, C, L>, effort: Effort) -> Result<Defence<C>, Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let (mut board, mut zone) = (*board, Bits::EMPTY);
                board.reduce(
                    #[inline(always)]
                    |[a, b]| zone = zone.with(a).with(b),
                );
                if !board.my_lines_within(1).is_empty() {
                    return Ok(Defence::HOPELESS);
                }
                while let Some(part) = board.split_off_component() {
                    match self.hold_component(&part, effort)? {
                        Defence::Found(cells) => zone |= cells,
                        short => return Ok(short),
                    }
                }
                Ok(Defence::Found(zone))
            },
        )
    }

    #[inline(always)]
    fn hold_component(
        &mut self,
        board: &Board<S, C, L>,
        effort: Effort,
    ) -> Result<Defence<C>, Halted> {
        self.meter.tick()?;
        let (cache, key) = (&self.caches.breaker, Key(board.free, board.my_lines));
        let start = self.meter.nodes;
        let mut defence = match cache.get(&key) {
            Some(Entry { data: HELD, set }) => return Ok(Defence::Found(set)),
            Some(Entry { data, .. }) if data as u8 >= effort.width => {
                return Ok(Defence::Short(data >> 8));
            }
            Some(Entry { data, .. }) => Defence::Short(data >> 8),
            None => match self.pair(board) {
                Defence::Short(_) if board.lacks_potential() => Defence::Found(board.free),
                found @ Defence::Found(_) => {
                    self.caches.note_pairing(&key, &self.pairing.pairs);
                    found
                }
                short => short,
            },
        };
        let mut width = effort.width;
        if width > 0 && defence.zone().is_none() {
            let reply = |worker: &mut Self, next: &Board<S, C, L>, effort| {
                Ok::<_, Halted>(worker.reply(next, effort)?.map(|(_, zone)| zone))
            };
            if self.force(board, usize::MAX).is_some() {
                width = u8::MAX;
            } else if let Some(zone) = self.answer_every_move(board, effort, reply)? {
                defence = Defence::Found(zone);
            } else if self.meter.nodes >= effort.last_node {
                // Running out of nodes says nothing about the width.
                width = 0;
            }
        }
        let entry = match defence {
            Defence::Found(zone) => Entry {
                data: HELD,
                set: zone,
            },
            Defence::Short(lines) => Entry {
                data: lines << 8 | u32::from(width),
                set: Bits::EMPTY,
            },
        };
        cache.put(&key, entry, self.meter.nodes - start);
        Ok(defence)
    }

    /// The zone of a defence against each of Maker's moves. `reply` gives the zone after one of them.
    #[inline(always)]
    pub fn answer_every_move<E>(
        &mut self,
        board: &Board<S, C, L>,
        effort: Effort,
        mut reply: impl FnMut(&mut Self, &Board<S, C, L>, Effort) -> Result<Option<Bits<C>>, E>,
    ) -> Result<Option<Bits<C>>, E> {
        let uses_zones = board.geometry.techniques.zones;
        let distinct = if effort.depth < SYMMETRIC_DEPTH {
            board.distinct_moves()
        } else {
            board.free
        };
        let mut moves = Moves::by(board.undominated(distinct), board.my_weigher(HALVING));
        let node = Key(board.free, board.my_lines).digest();
        let deeper = Effort {
            depth: effort.depth + 1,
            ..effort
        };
        let (mut zone, mut unanswered, mut put_off) = (Bits::EMPTY, board.free, Bits::<C>::EMPTY);

        while let Some(cell) = moves.next() {
            let claim = self
                .meter
                .has_company()
                .then(|| claim_on(node, cell.index()));
            if !unanswered.has(cell) {
                continue;
            } else if self.meter.nodes >= effort.last_node {
                return Ok(None);
            } else if self.meter.is_claimed(claim) && !put_off.has(cell) {
                put_off = put_off.with(cell);
                moves.put_off(cell);
                continue;
            }
            let mut next = *board;
            next.take(cell);
            self.meter.claim(claim);
            let used = reply(self, &next, deeper);
            self.meter.release(claim, used.is_ok());
            let Some(used) = used? else { return Ok(None) };
            zone |= used;
            unanswered &= if uses_zones { used } else { next.free };
        }
        if distinct != board.free || !uses_zones {
            return Ok(Some(board.free));
        }
        // A dominated move is answered as if it were its dominator, which must be there to stand in.
        for cell in unanswered.cells() {
            let dominators = board.dominators(cell, board.free - unanswered);
            if let Some(dominator) = dominators.first().filter(|_| !dominators.meets(zone)) {
                zone = zone.with(dominator);
            }
        }
        Ok(Some(zone))
    }

    /// Breaker's move, and the zone of his defence, which includes that move.
    pub fn reply(
        &mut self,
        board: &Board<S, C, L>,
        effort: Effort,
    ) -> Result<Option<(Cell, Bits<C>)>, Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let threats = board.my_threats();
                let candidates = match threats.len() {
                    0 => board.undominated(board.free),
                    1 => threats,
                    _ => return Ok(None),
                };
                let likeliest = Moves::by(candidates, board.my_weigher(REPLY_WEIGHTS));
                let mut replies = [(0, Cell::default()); Effort::MAX_WIDTH as usize];
                let mut count = 0;
                // A reply that holds at a glance is far cheaper than the best one searched.
                for cell in likeliest.take(effort.width.max(REPLIES_GLANCED_AT).into()) {
                    let next = board.conceding(cell);
                    match self.hold(&next, Effort::GLANCE)? {
                        Defence::Found(zone) => return Ok(Some((cell, zone.with(cell)))),
                        Defence::Short(lines) => replies[count] = (u64::from(lines), cell),
                    }
                    count += 1;
                }
                for (rank, cell) in &mut replies[..count] {
                    *rank = board.conceding(*cell).difficulty(*rank);
                }
                replies[..count].sort_unstable();
                for &(_, cell) in replies[..count].iter().take(effort.width.into()) {
                    if let Defence::Found(zone) = self.hold(&board.conceding(cell), effort)? {
                        return Ok(Some((cell, zone.with(cell))));
                    }
                }
                Ok(None)
            },
        )
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    #[inline(always)]
    pub fn conceding(mut self, cell: Cell) -> Self {
        self.concede(cell);
        self
    }

    /// A guess at how much search Breaker's defence will take, given the shortfall of a pairing. The
    /// factors are tuned by node counts on several boards.
    #[inline(always)]
    fn difficulty(mut self, shortfall: u64) -> u64 {
        let before = self.potential();
        self.reduce(|_| ());
        let potential = (before + self.potential()) / (potential::ONE / 256);
        let weight = self.my_weigher(HALVING);
        let crowding: u64 = self
            .free
            .cells()
            .map(
                #[inline(always)]
                |cell| u64::from(weight(cell)).pow(2),
            )
            .sum();
        potential + crowding * 3 / 64 + 9 * self.my_lines.len() as u64 + 12 * shortfall
    }

    /// One free cell from each orbit of the symmetries that map Maker's lines onto themselves.
    fn distinct_moves(&self) -> Bits<C> {
        let is_needed = |cells: Bits<C>| {
            let lines = cells
                .first()
                .map(|cell| self.lines_through(cell) & self.my_lines);
            lines.is_some_and(|lines| {
                lines
                    .indices()
                    .any(|line| self.free_cells_of(line) == cells)
            })
        };
        let mut moves = self.free;
        let maps = self.geometry.game.symmetries().iter().skip(1);
        for map in maps.filter(|_| self.geometry.techniques.symmetry) {
            let repeats: Bits<C> = (moves.cells())
                .filter(|&cell| map.apply(cell) < cell)
                .collect();
            if !repeats.is_empty()
                && self.free.cells().all(|cell| self.free.has(map.apply(cell)))
                && (self.my_lines.indices())
                    .all(|line| is_needed(map.apply_to_set(self.free_cells_of(line))))
            {
                moves -= repeats;
            }
        }
        moves
    }
}
