//! Forcing sequences: threat after threat, each with one answer, until two come at once.
//!
//! **Claim:** a sequence that is found wins. Each move threatens to complete a line while the
//! defender has no line to complete, so he must block; if a block makes a threat of his own, the
//! next move has to stop it. The search skips unpromising orders and has a budget, so finding
//! nothing proves nothing. Threats must be playable and welcome: no gravity, no misère.
//!
//! A win comes with its *zone*: the cells of the sequence, and every cell that would give the
//! defender a counter-threat along the way. **Claim:** the same sequence still wins if the defender
//! has one more stone outside the zone, and also if he has fewer. The stone neither blocks the
//! sequence nor interrupts it, and his missing stones can only let it win sooner.

use super::board::Board;
use super::knob;
use super::lanes::Lanes;
use super::ordering::Moves;
use crate::game::{Bits, Cell};

const SEEN_SLOTS: usize = 256;

/// A search for a forcing sequence.
pub(super) struct Forcing {
    /// The attacker's moves in the last sequence found, last move first.
    pub reversed: Vec<Cell>,
    /// The positions visited by the last search.
    pub steps: u64,
    /// Digests of positions that led nowhere. A false match only hides a sequence.
    seen: [u32; SEEN_SLOTS],
    /// Differs for each search, which spares clearing `seen`.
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
        if let Some(cell) = board.my_threats().first() {
            self.reversed.push(cell);
            return Some(Bits::of(cell));
        }
        self.salt = self.salt.wrapping_add(0x9e37_79b9);
        let is_possible =
            board.geometry.techniques.forcing && !board.my_lines_with_gap(2).is_empty();
        if is_possible && plies >= 3 {
            self.extend(board, plies, board.my_lines, board.my_lines, 0)
        } else {
            None
        }
    }

    /// Goes on from a position in which I have no line to complete at once. The next move must lie
    /// on one of the `recent` lines, so that unrelated threats are not tried in every combination.
    fn extend<S: Lanes, const C: usize, const L: usize>(
        &mut self,
        board: &Board<S, C, L>,
        plies: usize,
        recent: Bits<L>,
        all: Bits<L>,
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
                let allowed = if blocks.is_empty() {
                    single
                } else {
                    single & blocks
                };
                let threats_of = |cell| {
                    board
                        .free_cells_on(twos & board.lines_through(cell))
                        .without(cell)
                };
                let zone_of = |cell| {
                    let counters = board.their_lines_with_gap(2) - board.lines_through(cell);
                    (threats_of(cell) | board.free_cells_on(counters)).with(cell)
                };

                for cell in (double & allowed).cells() {
                    if threats_of(cell).len() > 1 {
                        self.reversed.push(cell);
                        return Some(zone_of(cell));
                    }
                }
                if plies < 5 {
                    return None;
                }
                // A threat is worth making if it prepares another.
                let threes = board.my_lines_with_gap(3);
                let mut useful = Bits::<C>::EMPTY;
                for cell in allowed.cells() {
                    let lines = board.lines_through(cell);
                    if !blocks.is_empty()
                        || (lines.meets(threes) && lines.meets(recent & (twos | threes)))
                    {
                        useful = useful.with(cell);
                    }
                }
                for cell in Moves::by(
                    useful,
                    #[inline(always)]
                    |cell| (board.lines_through(cell) & threes).len() as u32,
                ) {
                    let block = threats_of(cell).first()?;
                    let digest = digest.wrapping_add(scramble(cell, block));
                    if self.steps >= knob(31, 200) {
                        return None;
                    } else if self.is_new(digest) {
                        let mut next = *board;
                        next.take(cell);
                        next.concede(block);
                        let lines = board.lines_through(cell);
                        let recent = match knob(32, 0) {
                            0 if blocks.is_empty() => lines,
                            0 => lines | recent,
                            1 if digest == scramble(cell, block) => lines,
                            1 => lines | recent,
                            _ => all,
                        };
                        if let Some(zone) = self.extend(&next, plies - 2, recent, all, digest) {
                            self.reversed.push(cell);
                            return Some(zone | zone_of(cell));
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

#[inline(always)]
fn scramble(threat: Cell, block: Cell) -> u64 {
    let mixed =
        ((threat.index() << 9 | block.index()) as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
