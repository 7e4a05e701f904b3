//! The history heuristic: a move that has lately reached the goal is tried early.
//!
//! It changes how long a search takes, never its answer. Answering alike in like positions also
//! leads to the same heights, and so to verdicts whose zones are in the table.

use crate::game::{Bits, Cell, Shape};
use crate::params::gravity as params;

/// For each cell and side, a running mean of how its move fared where some move reached the goal.
#[derive(Default)]
pub(super) struct History {
    means: Vec<[i32; 2]>,
    /// The mean of a move that always reaches the goal.
    most: i32,
}

/// Means have this many bits after the point.
const FRACTION_BITS: u32 = 4;

impl History {
    pub fn prepare(&mut self, shape: Shape) {
        self.means.resize(shape.cell_count(), [0; 2]);
        self.most = match shape.sides().count() {
            ..=2 => params::weight_of_history(),
            _ => params::weight_of_history_on_pegs(),
        } << FRACTION_BITS;
    }

    /// What it adds to a move's priority, with this many stones on the board.
    #[inline(always)]
    pub fn priority(&self, stones: usize, cell: Cell) -> i32 {
        self.means[cell.index()][stones % 2] >> FRACTION_BITS
    }

    /// Notes that `best` was the one among `moves` to reach the goal. `searched` were tried, up to it.
    #[inline(always)]
    pub fn note<const C: usize>(
        &mut self,
        stones: usize,
        moves: Bits<C>,
        searched: Bits<C>,
        best: Cell,
    ) {
        for cell in moves.cells() {
            let outcome = i32::from(cell == best) - i32::from(searched.has(cell) & (cell != best));
            let mean = &mut self.means[cell.index()][stones % 2];
            *mean += (outcome * self.most - *mean) / params::CUT_OFFS_AVERAGED;
        }
    }
}
