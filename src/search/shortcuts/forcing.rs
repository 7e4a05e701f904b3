//! Forcing sequences (VCF): threat after threat, each with one answer, until two come at once.
//!
//! **Claim:** a sequence that is found wins. Each move threatens to complete a line while the
//! defender has no line to complete, so he must block; if a block makes a threat of his own, the
//! next move has to stop it. The search skips unpromising orders and has a budget, so finding
//! nothing proves nothing. Threats must be playable and welcome, and have one block: no
//! gravity, misère or caro.
//!
//! A win comes with its *relevance zone*: the cells of the sequence, and every cell that would give the
//! defender a counter-threat along the way. **Claim:** the same sequence still wins if the defender
//! has one more stone outside the zone, and also if he has fewer. The stone neither blocks the
//! sequence nor interrupts it, and his missing stones can only let it win sooner. Where flanks matter,
//! only the claim about one more stone holds.

use crate::game::{Bits, Cell};
use crate::params::negamax as params;
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::search::board::ordering::Moves;

const SEEN_SLOTS: usize = 256;

/// A search for a forcing sequence.
pub(crate) struct Forcing {
    /// The attacker's moves in the last sequence found, last move first.
    pub reversed: Vec<Cell>,
    /// The positions visited by the last search.
    pub steps: u64,
    /// Digests of positions that led nowhere. A false match only hides a sequence.
    seen: [u32; SEEN_SLOTS],
    /// Changes with each search, so that `seen` need not be cleared.
    salt: u32,
}

impl Forcing {
    pub fn new() -> Forcing {
        Forcing {
            reversed: Vec::new(),
            steps: 0,
            seen: [0; SEEN_SLOTS],
            salt: 0,
        }
    }

    /// The zone of a forcing sequence with which the side to move wins within `plies`.
    #[inline(always)]
    pub fn find<S: Lanes, const C: usize, const L: usize>(
        &mut self,
        board: &Board<S, C, L>,
        plies: usize,
    ) -> Option<Bits<C>> {
        self.reversed.clear();
        self.steps = 0;
        if !board.geometry.techniques.forcing {
            return None;
        } else if let Some(cell) = board.my_threats().first() {
            self.reversed.push(cell);
            return Some(Bits::of(cell));
        }
        self.salt = self.salt.wrapping_add(0x9e37_79b9);
        if plies >= 3 && !board.my_lines_with_gap(2).is_empty() {
            self.extend(board, plies, None, 0)
        } else {
            None
        }
    }

    /// The attacker's first move in the last sequence found.
    #[inline(always)]
    pub fn first_move(&self) -> Option<Cell> {
        self.reversed.last().copied()
    }

    /// Goes on from a position in which I have no line to complete at once. The next move must lie
    /// on one of the `recent` lines, those through the sequence so far, so that
    /// unrelated threats are not tried in every combination.
    #[inline(never)]
    fn extend<S: Lanes, const C: usize, const L: usize>(
        &mut self,
        board: &Board<S, C, L>,
        plies: usize,
        recent: Option<Bits<L>>,
        digest: u64,
    ) -> Option<Bits<C>> {
        board.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.steps += 1;
                let twos = board.my_lines_with_gap(2);
                let (mut single, mut double) = (Bits::EMPTY, Bits::EMPTY);
                for line in twos.indices() {
                    let cells = board.free_cells_of(line);
                    double |= single & cells;
                    single |= cells;
                }
                let blocks = board.their_threats();
                if blocks.len() > 1 {
                    return None;
                }
                let mut allowed = if blocks.is_empty() {
                    single
                } else {
                    single & blocks
                };
                if board.geometry.rules.can_foul(board.turn) {
                    allowed = board.surely_allowed(allowed);
                }
                for cell in (double & allowed).cells() {
                    if board.threats_made_by(cell, twos).len() > 1 {
                        self.reversed.push(cell);
                        return Some(board.zone_of(cell, twos));
                    }
                }
                if plies < 5 {
                    return None;
                }
                // A threat is worth making if it prepares another.
                let threes = board.my_lines_with_gap(3);
                let related = recent.unwrap_or(board.my_lines) & (twos | threes);
                let mut useful = Bits::<C>::EMPTY;
                for cell in allowed.cells() {
                    let lines = board.lines_through(cell);
                    if !blocks.is_empty() || (lines.meets(threes) && lines.meets(related)) {
                        useful = useful.with(cell);
                    }
                }
                for cell in Moves::by(
                    useful,
                    #[inline(always)]
                    |cell| (board.lines_through(cell) & threes).len() as u32,
                ) {
                    let block = board.threats_made_by(cell, twos).first()?;
                    let digest = digest.wrapping_add(scramble(cell, block));
                    if self.steps >= params::forcing_steps() {
                        return None;
                    } else if self.is_new(digest) {
                        let mut next = *board;
                        next.take(cell);
                        next.concede(block);
                        if board.geometry.has_flanks {
                            next.heed_flanks(Bits::of(cell).with(block));
                        }
                        let recent = Some(recent.unwrap_or_default() | board.lines_through(cell));
                        if let Some(zone) = self.extend(&next, plies - 2, recent, digest) {
                            self.reversed.push(cell);
                            return Some(zone | board.zone_of(cell, twos));
                        }
                    }
                }
                None
            },
        )
    }

    #[inline(always)]
    fn is_new(&mut self, digest: u64) -> bool {
        let mark = digest as u32 ^ self.salt;
        std::mem::replace(&mut self.seen[(digest >> 48) as usize % SEEN_SLOTS], mark) != mark
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// The cells that I would threaten from `cell`, given my lines with a gap of two.
    #[inline(always)]
    fn threats_made_by(&self, cell: Cell, twos: Bits<L>) -> Bits<C> {
        self.free_cells_on(twos & self.lines_through(cell))
            .without(cell)
    }

    /// Where one more stone of theirs would spoil my threat from `cell`.
    #[inline(always)]
    fn zone_of(&self, cell: Cell, twos: Bits<L>) -> Bits<C> {
        let counters = self.their_lines_with_gap(2) - self.lines_through(cell);
        (self.threats_made_by(cell, twos) | self.free_cells_on(counters)).with(cell)
    }
}

#[inline(always)]
fn scramble(threat: Cell, block: Cell) -> u64 {
    let mixed =
        ((threat.index() << 9 | block.index()) as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
