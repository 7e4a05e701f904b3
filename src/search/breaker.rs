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

use super::board::Board;
use super::cache::{Entry, Key};
use super::crew::claim_on;
use super::knob;
use super::lanes::Lanes;
use super::limits::Halted;
use super::ordering::{Moves, Weights};
use super::worker::Worker;
use crate::game::{Bits, Cell};

/// The cells that a defence uses, or `None` where none was found.
pub(super) type Defence<const C: usize> = Option<Bits<C>>;

/// How hard to look for a defence.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many of Breaker's replies are searched. At 0 there is no search, only a look.
    pub width: u32,
    /// The worker's node count at which to give up.
    pub last_node: u64,
    /// How many moves Maker has made since the search began.
    pub depth: u32,
}

/// In the cache, the data of a game that Breaker holds. Other data is the width that failed.
pub(super) const HELD: u32 = u32::MAX;
/// The data of a game that Maker wins by force, whatever the width.
const LOST: u32 = HELD - 1;

fn weights(i: usize, d: Weights) -> Weights {
    std::array::from_fn(|j| knob(i + j, d[j] as u64) as u32)
}

impl<'a, S: Lanes, const C: usize, const L: usize> Worker<'a, S, C, L> {
    /// A defence against Maker, who is to move on a [one-sided](Board::one_sided) board. It prefers
    /// to leave out the cells in `spare`.
    pub fn hold(
        &mut self,
        mut board: Board<'a, S, C, L>,
        effort: Effort,
        spare: Bits<C>,
    ) -> Result<Defence<C>, Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let mut zone = Bits::EMPTY;
                board.reduce(
                    #[inline(always)]
                    |[a, b]| zone = zone.with(a).with(b),
                );
                if !board.my_lines_within(1).is_empty() {
                    return Ok(None);
                }
                while let Some(part) = board.split_off_component() {
                    match self.hold_component(&part, effort, spare)? {
                        Some(cells) => zone |= cells,
                        None => return Ok(None),
                    }
                }
                Ok(Some(zone))
            },
        )
    }

    pub fn hold_component(
        &mut self,
        board: &Board<'a, S, C, L>,
        effort: Effort,
        spare: Bits<C>,
    ) -> Result<Defence<C>, Halted> {
        board.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.meter.tick()?;
                let (cache, key) = (&self.caches.breaker, Key(board.free, board.my_lines));
                let start = self.meter.nodes;
                match cache.get(&key) {
                    Some(Entry { data: HELD, set }) => return Ok(Some(set)),
                    Some(Entry { data: width, .. }) if width >= effort.width => return Ok(None),
                    Some(_) => {}
                    None => {
                        if let Some(zone) = self.pair(board, spare) {
                            cache.put(
                                &key,
                                Entry {
                                    data: HELD,
                                    set: zone,
                                },
                                1,
                            );
                            return Ok(Some(zone));
                        } else if board.lacks_potential() {
                            return Ok(Some(board.free));
                        } else if effort.width == 0 {
                            cache.put(
                                &key,
                                Entry {
                                    data: 0,
                                    set: Bits::EMPTY,
                                },
                                1,
                            );
                            return Ok(None);
                        }
                    }
                }
                let (defence, failure) = match self.force(board, usize::MAX) {
                    Some(_) => (None, LOST),
                    None => (
                        self.answer_every_move(board, effort, |_, _| ())?,
                        effort.width,
                    ),
                };
                // A search that ran out of nodes says nothing about its width.
                if defence.is_some() || self.meter.nodes < effort.last_node {
                    let data = if defence.is_some() { HELD } else { failure };
                    cache.put(
                        &key,
                        Entry {
                            data,
                            set: defence.unwrap_or_default(),
                        },
                        self.meter.nodes - start,
                    );
                }
                Ok(defence)
            },
        )
    }

    /// Finds a reply to each of Maker's moves that needs one, and reports each move and reply.
    #[inline(always)]
    pub fn answer_every_move(
        &mut self,
        board: &Board<'a, S, C, L>,
        effort: Effort,
        mut on_reply: impl FnMut(Cell, Cell),
    ) -> Result<Defence<C>, Halted> {
        let distinct = if effort.depth < 3 {
            distinct_moves(board)
        } else {
            board.free
        };
        let candidates = board.undominated(board.free) & distinct;
        let mut moves = Moves::by(candidates, board.my_weigher(weights(33, [8, 4, 2, 1])));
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
            let reply = self.reply(&next, deeper, unanswered & candidates);
            self.meter.release(claim, reply.is_ok());
            let Some((reply, used)) = reply? else {
                return Ok(None);
            };
            on_reply(cell, reply);
            zone |= used;
            unanswered &= if board.geometry.techniques.zones {
                used
            } else {
                next.free
            };
        }
        if distinct != board.free || !board.geometry.techniques.zones {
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

    /// Breaker's move on a board that is still seen from Maker's side, and the cells that the
    /// defence uses, that move among them.
    pub fn reply(
        &mut self,
        board: &Board<'a, S, C, L>,
        effort: Effort,
        spare: Bits<C>,
    ) -> Result<Option<(Cell, Bits<C>)>, Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let threats = board.my_threats();
                let mut candidates = match threats.len() {
                    0 => board.free,
                    1 => threats,
                    _ => return Ok(None),
                };
                if knob(41, 1) == 1
                    && threats.is_empty()
                    && let Some(zone) = self.force(board, usize::MAX)
                {
                    candidates &= zone;
                }
                let mut replies = [Cell::default(); 16];
                let mut count = 0;
                let looks = (effort.width as usize + knob(42, 1) as usize).min(replies.len());
                for cell in Moves::by(
                    board.undominated(candidates),
                    board.my_weigher(weights(37, [8, 4, 2, 1])),
                )
                .take(looks)
                {
                    replies[count] = cell;
                    count += 1;
                }
                // A reply that holds at a glance is far cheaper than the best one searched.
                let glances = replies[..count].iter().map(|&cell| (cell, 0));
                let searches = replies[..count]
                    .iter()
                    .take(effort.width as usize)
                    .map(|&cell| (cell, effort.width));
                for (cell, width) in glances.chain(searches) {
                    let mut next = *board;
                    next.concede(cell);
                    if let Some(zone) = self.hold(next, Effort { width, ..effort }, spare)? {
                        return Ok(Some((cell, zone.with(cell))));
                    }
                }
                Ok(None)
            },
        )
    }
}

/// One free cell from each orbit of the symmetries that map Maker's lines onto themselves.
fn distinct_moves<S: Lanes, const C: usize, const L: usize>(board: &Board<S, C, L>) -> Bits<C> {
    let mut moves = board.free;
    let needs = || {
        board
            .my_lines
            .indices()
            .map(|line| board.free_cells_of(line))
    };
    let maps = board.geometry.game.symmetries().iter().skip(1);
    for map in maps.filter(|_| board.geometry.techniques.symmetry) {
        if board
            .free
            .cells()
            .all(|cell| board.free.has(map.apply(cell)))
            && needs().all(|cells| {
                let image = map.apply_to_set(cells);
                let through = image
                    .first()
                    .map(|cell| board.lines_through(cell) & board.my_lines);
                through.is_some_and(|lines| {
                    lines
                        .indices()
                        .any(|line| board.free_cells_of(line) == image)
                })
            })
        {
            moves -= moves
                .cells()
                .filter(|&cell| map.apply(cell) < cell)
                .collect();
        }
    }
    moves
}
