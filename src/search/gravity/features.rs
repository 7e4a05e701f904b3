//! What the [network](super::network) sees of a position.
//!
//! A feature names no place. It says what kind of line or cell there is: whose, how near to being
//! played, and who would get it by following up. So the same weights fit any shape.

use super::evaluation::Task;
use crate::game::Bits;
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;

// Each kind of feature is a number of several digits. These are how many values each digit has.
const LINE: [usize; 7] = [2, 2, 4, 4, 3, 2, 4];
const CELL: [usize; 6] = [4, 3, 4, 4, 3, 3];
const UNCLAIMED: [usize; 5] = [2, 2, 3, 5, 6];
const GOAL: [usize; 2] = [65, 2];
const MOVES: [usize; 2] = [17, 2];

const FIRST_CELL: usize = count(LINE);
const FIRST_UNCLAIMED: usize = FIRST_CELL + count(CELL);
const FIRST_GOAL: usize = FIRST_UNCLAIMED + count(UNCLAIMED);
const FIRST_MOVES: usize = FIRST_GOAL + count(GOAL);
pub(crate) const COUNT: usize = FIRST_MOVES + count(MOVES);

const fn count<const N: usize>(radices: [usize; N]) -> usize {
    let (mut product, mut i) = (1, 0);
    while i < N {
        (product, i) = (product * radices[i], i + 1);
    }
    product
}

/// The features of a position. One may occur several times.
#[derive(Clone, Default)]
pub(crate) struct Features {
    pub numbers: Vec<u16>,
    /// The parity of the free cells, which says who can follow up.
    pub parity: usize,
}

impl Features {
    /// A digit that is too large counts as the largest.
    #[inline(always)]
    fn add<const N: usize>(&mut self, first: usize, radices: [usize; N], digits: [usize; N]) {
        let mut number = 0;
        for i in 0..N {
            number = number * radices[i] + digits[i].min(radices[i] - 1);
        }
        self.numbers.push((first + number) as u16);
    }
}

/// The cells on which one side is near a line.
#[derive(Clone, Copy, Default)]
struct Nearness<const C: usize> {
    threats: Bits<C>,
    /// Those on a line that lacks two stones, and on several.
    once: Bits<C>,
    twice: Bits<C>,
}

impl<const C: usize> Nearness<C> {
    /// From 0 for none of those to 3 for a threat.
    #[inline(always)]
    fn of(&self, cell: usize) -> usize {
        let has = |cells: &Bits<C>| usize::from(cells.has_index(cell));
        (3 * has(&self.threats)).max(has(&self.once) + has(&self.twice))
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    #[inline(always)]
    pub(super) fn read_features(&self, task: &Task<C, L>, features: &mut Features) {
        let (geometry, playable, parity) = (self.geometry, self.playable(), self.free.len() % 2);
        let (next, evens) = (playable.lowered_by(geometry.stride), geometry.claimeven[0]);
        let threats = [task.my_threats, task.their_threats];
        features.numbers.clear();
        features.parity = parity;

        // Side 1 is the one that would fill the board.
        let mut nearness = [Nearness::default(); 2];
        for (mover, board) in [(0, *self), (1, self.passed())] {
            let (side, against) = (mover ^ parity, threats[1 - mover]);
            let (near, shadow) = (&mut nearness[side], geometry.over.union(against));
            let lines = [
                board.my_lines_with_gap(1),
                board.my_lines_with_gap(2),
                board.my_lines_with_gap(3),
            ];
            near.threats = threats[mover];
            for gap in [2, 3] {
                for line in lines[gap - 1].indices() {
                    let cells = self.free_cells_of(line);
                    if gap == 2 {
                        near.twice |= near.once & cells;
                        near.once |= cells;
                    }
                    let digits = [
                        side,
                        gap - 2,
                        (cells & evens).len(),
                        (cells & playable).len(),
                        (cells & next).len(),
                        usize::from(cells.meets(shadow)),
                        geometry.over[cells.first().unwrap_or_default().index()].len(),
                    ];
                    features.add(0, LINE, digits);
                }
            }
            // The lines that would be left if the other side claimed the even cells, or the odd ones.
            let unplayable = self.free - playable;
            for (odd, claimed) in [(0, unplayable & evens), (1, unplayable - evens)] {
                let beyond = geometry.over.union(against & claimed);
                let stopped = geometry.cells_lines.union(claimed | beyond);
                let left = |gap: usize| (lines[gap - 1] - stopped).len();
                let digits = [side, odd, left(1), left(2), left(3)];
                features.add(FIRST_UNCLAIMED, UNCLAIMED, digits);
            }
        }

        let [a, b] = nearness;
        for cell in (playable | a.threats | a.once | b.threats | b.once).indices() {
            let (wait, below) = match playable.has_index(cell) {
                true => (0, [0, 0]),
                false => {
                    let below = cell + geometry.stride;
                    let wait = 2 - usize::from(next.has_index(cell));
                    (wait, [a.of(below).div_ceil(2), b.of(below).div_ceil(2)])
                }
            };
            let depth = geometry.over[cell].len();
            let digits = [depth, wait, a.of(cell), b.of(cell), below[0], below[1]];
            features.add(FIRST_CELL, CELL, digits);
        }
        let goal = [self.free.len(), usize::from(task.goal.is_win())];
        features.add(FIRST_GOAL, GOAL, goal);
        features.add(FIRST_MOVES, MOVES, [task.moves.len(), parity]);
    }
}
