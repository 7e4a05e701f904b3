//! Pairing strategies.
//!
//! A *pairing* is a set of disjoint pairs of free cells such that each of the attacker's live lines
//! holds both cells of some pair. One pair may serve several lines.
//!
//! **Claim:** an attacker who faces a pairing cannot win, even moving first: whenever he takes one
//! cell of a pair, the defender takes the other. The defender must be free to take any cell and
//! unharmed by doing so, so this holds neither under gravity nor under misère.
//!
//! The search for one is greedy with a little backtracking, so finding none proves nothing.

use super::board::Board;
use super::knob;
use super::lanes::Lanes;
use crate::game::{Bits, Cell};

/// Of a long line's cells, only this many are considered for its pair.
const CELLS_CONSIDERED: usize = 8;

/// A search for a pairing.
#[derive(Default)]
pub(super) struct Pairing {
    /// The pairs of the last pairing found.
    pub pairs: Vec<[Cell; 2]>,
    /// The pairs tried by the last search.
    pub steps: u64,
}

impl Pairing {
    /// The cells of a pairing against the side to move. It prefers to leave out the cells in `spare`.
    #[inline(always)]
    pub fn find<S: Lanes, const C: usize, const L: usize>(
        &mut self,
        board: &Board<S, C, L>,
        spare: Bits<C>,
    ) -> Option<Bits<C>> {
        self.pairs.clear();
        self.steps = 0;
        let possible = board.geometry.techniques.pairing && board.my_lines_within(1).is_empty();
        (possible && self.extend(board, spare, knob(24, 2) as u32))
            .then(|| self.pairs.as_flattened().iter().copied().collect())
    }

    /// Covers the lines that are left, departing from the greedy choice at most `detours` times. A
    /// paired cell may fall to the attacker, so it is counted as his on every other line.
    fn extend<S: Lanes, const C: usize, const L: usize>(
        &mut self,
        board: &Board<S, C, L>,
        spare: Bits<C>,
        detours: u32,
    ) -> bool {
        board.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let (mut board, start) = (*board, self.pairs.len());
                while !board.my_lines.is_empty() {
                    self.steps += 1;
                    let [Some(best), second] = best_pairs(&board, spare) else {
                        self.pairs.truncate(start);
                        return false;
                    };
                    let mut choice = best;
                    if let Some(second) = second.filter(|_| {
                        detours > 0 && self.steps < knob(25, 40) + board.free.len() as u64
                    }) {
                        self.pairs.push(best);
                        if self.extend(&board.paired(best), spare, detours) {
                            return true;
                        }
                        self.pairs.pop();
                        if self.steps >= knob(25, 40) + board.free.len() as u64 {
                            self.pairs.truncate(start);
                            return false;
                        }
                        choice = second;
                    }
                    self.pairs.push(choice);
                    board = board.paired(choice);
                }
                true
            },
        )
    }
}

/// The two best pairs in the line with the fewest free cells: many lines shared, few merely touched.
#[inline(always)]
fn best_pairs<S: Lanes, const C: usize, const L: usize>(
    board: &Board<S, C, L>,
    spare: Bits<C>,
) -> [Option<[Cell; 2]>; 2] {
    let [two, three, four] = [
        board.my_lines_with_gap(2),
        board.my_lines_with_gap(3),
        board.my_lines_with_gap(4),
    ];
    let tightest = [two, three, four, board.my_lines]
        .into_iter()
        .find(|lines| !lines.is_empty());
    let Some(line) = tightest.and_then(|lines| lines.indices().next()) else {
        return [None; 2];
    };

    let mut cells = [(Cell::default(), Bits::EMPTY); CELLS_CONSIDERED];
    let mut count = 0;
    for cell in board.free_cells_of(line).cells().take(CELLS_CONSIDERED) {
        cells[count] = (cell, board.lines_through(cell) & board.my_lines);
        count += 1;
    }
    let mut best = [(i32::MIN, None); 2];
    for (i, &(a, through_a)) in cells[..count].iter().enumerate() {
        for &(b, through_b) in &cells[..i] {
            let shared = through_a & through_b;
            let touched = (through_a | through_b) - shared;
            let merit = knob(26, 16) as i32 * shared.len() as i32
                - knob(27, 4) as i32 * touched.len() as i32
                - knob(28, 6) as i32 * (touched & three).len() as i32
                - knob(29, 2) as i32 * (touched & four).len() as i32
                - knob(30, 1) as i32 * (i32::from(spare.has(a)) + i32::from(spare.has(b)));
            if !touched.meets(two) && merit > best[1].0 {
                best[1] = (merit, Some([b, a]));
                if merit > best[0].0 {
                    best.swap(0, 1);
                }
            }
        }
    }
    [best[0].1, best[1].1]
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// What is left for me once the defender has paired two cells.
    #[inline(always)]
    pub fn paired(mut self, [a, b]: [Cell; 2]) -> Self {
        self.my_lines -= self.lines_through(a) & self.lines_through(b);
        self.take(a);
        self.take(b);
        self
    }
}
