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

pub mod defence;
mod matching;
pub mod pairing;
mod reduction;
pub mod repair;
mod replies;

use crate::game::{Bits, Cell};
use crate::limits::Halted;
use crate::params::breaker as params;
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::search::board::ordering::{HALVING, Moves};
use crate::search::cache::Key;
use crate::search::threads::abdada::SharedMoves;
use crate::search::worker::Worker;
use defence::Defence;

/// How hard to look for a defence.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// How many of Breaker's replies are searched.
    pub breadth: u8,
    /// The worker's node count at which to give up.
    pub last_node: u64,
    /// How many moves Maker has made since the search began.
    pub depth: u32,
}

impl Effort {
    /// No search: only the cache, a pairing and the potential.
    pub const STATIC: Effort = Effort::of_breadth(0);
    /// A failure at this breadth is final. A broader search spends long on games that Maker wins.
    pub const FULL: Effort = Effort::of_breadth(params::BREADTH);
    /// For finding a defence again, when the cache may have lost what led to it.
    pub const AGAIN: Effort = Effort::of_breadth(params::BREADTH_AGAIN);

    const fn of_breadth(breadth: u8) -> Effort {
        Effort {
            breadth,
            last_node: u64::MAX,
            depth: 0,
        }
    }

    /// A cached failure at this breadth or more is not searched again.
    fn final_breadth(self) -> u8 {
        match self.breadth {
            0 => Effort::FULL.breadth,
            breadth => breadth.min(Effort::FULL.breadth),
        }
    }

    /// A short search in the middle of another, by a worker that has visited `nodes`.
    pub fn brief(nodes: u64) -> Effort {
        Effort {
            breadth: 1,
            last_node: nodes + params::brief_nodes(),
            depth: params::symmetric_depth(),
        }
    }
}

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// A defence against Maker, who is to move.
    #[inline(never)]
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
                    return Ok(Defence::Broken(zone | board.my_threats()));
                }
                // An attack on the reduced game may start by forcing one of the pairs set aside.
                let set_aside = zone;
                while let Some(part) = board.split_off_component() {
                    match self.hold_component(&part, effort)? {
                        Defence::Found(cells) => zone |= cells,
                        Defence::Broken(attack) => return Ok(Defence::Broken(attack | set_aside)),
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
            Some(entry) => match Defence::unpack(entry, effort.final_breadth()) {
                short @ Defence::Short(_) if effort.breadth > 0 => short,
                known => return Ok(known),
            },
            None => match self.pair(board) {
                Defence::Short(_) if board.lacks_potential() => Defence::Found(board.free),
                found @ Defence::Found(_) => {
                    self.caches.note_pairing(&key, &self.pairing.pairs);
                    found
                }
                short => short,
            },
        };
        let (mut breadth, mut shortfall) = (effort.breadth, 0);
        if let Defence::Short(lines) = defence {
            shortfall = lines;
            if breadth > 0 {
                (defence, breadth) = self.search_component(board, effort)?;
            }
        }
        let entry = defence.pack(shortfall, breadth);
        cache.put(&key, entry, self.meter.nodes - start);
        Ok(defence)
    }

    /// The outcome of a search, and the breadth that it searched in full.
    #[inline(always)]
    fn search_component(
        &mut self,
        board: &Board<S, C, L>,
        effort: Effort,
    ) -> Result<(Defence<C>, u8), Halted> {
        if let Some(attack) = self.force(board, usize::MAX) {
            return Ok((Defence::Broken(attack), u8::MAX));
        }
        let reply = |worker: &mut Self, next: &Board<S, C, L>, effort| {
            Ok::<_, Halted>(worker.reply(next, effort)?.0)
        };
        let defence = self.answer_every_move(board, effort, reply)?;
        // Running out of nodes says nothing about the breadth.
        let ran_out = self.meter.nodes >= effort.last_node;
        Ok((defence, if ran_out { 0 } else { effort.breadth }))
    }

    /// A defence against each of Maker's moves. `reply` looks for one after a single move.
    #[inline(always)]
    pub fn answer_every_move<E>(
        &mut self,
        board: &Board<S, C, L>,
        effort: Effort,
        mut reply: impl FnMut(&mut Self, &Board<S, C, L>, Effort) -> Result<Defence<C>, E>,
    ) -> Result<Defence<C>, E> {
        let uses_zones = board.geometry.techniques.zones;
        let distinct = if effort.depth < params::symmetric_depth() {
            board.distinct_moves()
        } else {
            board.free
        };
        let mut moves = board.attacks(distinct);
        let node = self.meter.shared(Key(board.free, board.my_lines).digest());
        let mut moves = SharedMoves::new(&mut moves, node);
        let deeper = Effort {
            depth: effort.depth + 1,
            ..effort
        };
        let (mut zone, mut unanswered) = (Bits::EMPTY, board.free);

        while let Some((cell, mark)) = moves.next(&self.meter) {
            if !unanswered.has(cell) {
                continue;
            } else if self.meter.nodes >= effort.last_node {
                return Ok(Defence::HOPELESS);
            }
            let mut next = *board;
            next.take(cell);
            let used = self.busy(
                mark,
                #[inline(always)]
                |worker| reply(worker, &next, deeper),
            );
            let used = match used? {
                Defence::Found(used) => used,
                Defence::Broken(attack) => return Ok(Defence::Broken(attack.with(cell))),
                short => return Ok(short),
            };
            zone |= used;
            unanswered &= if uses_zones { used } else { next.free };
        }
        if distinct != board.free || !uses_zones {
            return Ok(Defence::Found(board.free));
        }
        // A dominated move is answered as its dominator would be, so the zone must hold a dominator.
        for cell in unanswered.cells() {
            let dominators = board.dominators(cell, board.free - unanswered);
            if let Some(dominator) = dominators.first().filter(|_| !dominators.meets(zone)) {
                zone = zone.with(dominator);
            }
        }
        Ok(Defence::Found(zone))
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// Those of these moves of Maker's that need an answer, the hardest first.
    #[inline(always)]
    fn attacks(&self, cells: Bits<C>) -> Moves<C> {
        Moves::by(self.undominated(cells), self.my_weigher(HALVING))
    }

    /// The move of Maker's with which a search of this board starts.
    pub fn first_attack(mut self) -> Option<Cell> {
        self.reduce(|_| ());
        let part = self.split_off_component()?;
        part.attacks(part.distinct_moves()).next()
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
