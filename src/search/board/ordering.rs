//! The order in which moves are tried. It changes how long a search takes, never its answer.

use super::Board;
use super::lanes::Lanes;
use super::sums::Sums;
use crate::game::{Bits, Cell};
use crate::params::negamax as params;

/// What a live line is worth to a move on it, by its gap: 2, 3, 4, and wider.
pub(crate) type Weights = [u32; 4];

/// Each line as the Erdős–Selfridge bound weighs it.
pub(crate) const HALVING: Weights = [8, 4, 2, 1];

/// Moves that come out best first.
pub(crate) struct Moves<const C: usize> {
    /// Each move's priority, above nine bits that rank lower cells higher.
    ranked: [[u32; 64]; C],
    len: usize,
}

const CELL_BITS: u32 = 9;
const CELL_MASK: u32 = (1 << CELL_BITS) - 1;

impl<const C: usize> Moves<C> {
    #[inline(always)]
    pub fn new() -> Self {
        Moves {
            ranked: [[0; 64]; C],
            len: 0,
        }
    }

    #[inline(always)]
    pub fn by(cells: Bits<C>, priority: impl Fn(Cell) -> u32) -> Self {
        let mut moves = Moves::new();
        for cell in cells.cells() {
            moves.add(cell, priority(cell));
        }
        moves
    }

    #[inline(always)]
    pub fn add(&mut self, cell: Cell, priority: u32) {
        let rank = (priority + 1) << CELL_BITS | (CELL_MASK - cell.index() as u32);
        self.ranked[self.len / 64][self.len % 64] = rank;
        self.len += 1;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Puts a move back at the end of the order.
    #[inline(always)]
    pub fn put_off(&mut self, cell: Cell) {
        self.ranked[self.len / 64][self.len % 64] = CELL_MASK - cell.index() as u32;
        self.len += 1;
    }
}

impl<const C: usize> Iterator for Moves<C> {
    type Item = Cell;

    /// A selection rather than a sort, because the first move often settles the node.
    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        self.len = self.len.checked_sub(1)?;
        let mut best = self.ranked[self.len / 64][self.len % 64];
        // `as_flattened_mut` is not always inlined.
        for (word, ranks) in self.ranked.iter_mut().enumerate() {
            for rank in &mut ranks[..self.len.saturating_sub(64 * word).min(64)] {
                (best, *rank) = (best.max(*rank), best.min(*rank));
            }
        }
        Some(Cell::new((CELL_MASK - (best & CELL_MASK)) as usize))
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// Moves by the weight of the lines that they advance or block.
    #[inline(always)]
    pub fn ordered(&self, cells: Bits<C>, attacking: bool) -> Moves<C> {
        match Sums::<L>::IS_WIDE {
            true => self.ordered_apart(cells, attacking),
            false => self.ranked(cells, attacking),
        }
    }

    /// [`Board::ordered`], not inlined. Use it outside hot loops, to keep builds short.
    #[inline(never)]
    pub fn ordered_apart(&self, cells: Bits<C>, attacking: bool) -> Moves<C> {
        (self.geometry.lanes).enabled(
            #[inline(always)]
            || self.ranked(cells, attacking),
        )
    }

    #[inline(always)]
    fn ranked(&self, cells: Bits<C>, attacking: bool) -> Moves<C> {
        let rules = self.geometry.rules;
        if rules.misere {
            // The move on the fewest live lines is the safest.
            let weight =
                self.weigher([if attacking { HALVING } else { params::AVOIDING }, HALVING]);
            return Moves::by(
                cells,
                #[inline(always)]
                |cell| (1 << 16) - weight(cell),
            );
        }
        if rules.gravity {
            return Moves::by(cells, self.gravity_weigher());
        }
        Moves::by(
            cells,
            self.weigher(if attacking {
                params::ATTACKING
            } else {
                params::DEFENDING
            }),
        )
    }

    /// Under gravity a threat stays on the board, so making one counts most. One that must be blocked
    /// at once counts more still, since it leaves a single reply to search.
    #[inline(always)]
    pub fn gravity_weigher(&self) -> impl Fn(Cell) -> u32 {
        let (two, three) = (self.my_lines_with_gap(2), self.my_lines_with_gap(3));
        let [_, playable_twice] = self.lines_with_playable_cells();
        let (live, urgent) = (self.my_lines | self.their_lines, two & playable_twice);
        #[inline(always)]
        move |cell| {
            let upright = two & self.geometry.lines_just_over[cell.index()];
            let count = |lines| (self.lines_through(cell) & lines).len() as u32;
            let opens_nothing = u32::from(self.geometry.above[cell.index()].is_empty());
            params::urgent_threat_weight() * count(urgent | upright)
                + params::threat_weight() * count(two)
                + count(three)
                + count(live)
                + params::top_cell_weight() * opens_nothing
        }
    }

    /// A function that sums the weights of the live lines through a cell.
    #[inline(always)]
    pub fn weigher(&self, [mine, theirs]: [Weights; 2]) -> impl Fn(Cell) -> u32 {
        let (my_weight, their_weight) = (self.my_weigher(mine), self.passed().my_weigher(theirs));
        #[inline(always)]
        move |cell| my_weight(cell) + their_weight(cell)
    }

    /// A function that sums the weights of my live lines through a cell.
    #[inline(always)]
    pub fn my_weigher(self, weights: Weights) -> impl Fn(Cell) -> u32 {
        let near = self.my_lines_within(2);
        let (three, four) = (self.my_lines_with_gap(3), self.my_lines_with_gap(4));
        let classes = [near, three, four, self.my_lines - near - three - four];
        let cell_lines = &self.geometry.cell_lines;
        #[inline(always)]
        move |cell| {
            let lines = cell_lines[cell.index()];
            (0..4)
                .map(|i| weights[i] * (lines & classes[i]).len() as u32)
                .sum()
        }
    }
}
