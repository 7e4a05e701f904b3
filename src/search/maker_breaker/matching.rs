//! Finding a [pairing](super::pairing) by bipartite matching, where no two lines share two cells.
//!
//! That is so on a cube with lines from side to side. No pair can then serve two lines, so a pairing
//! gives each line two cells of its own, and augmenting paths find one whenever there is one. The
//! result is an ordinary pairing, so it is exact under the same rules.

use crate::game::{Bits, Cell};
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;

/// Starts from its last matching, since neighbours in a search differ by a stone or two.
#[derive(Default)]
pub(super) struct Matching {
    /// For each line, its cells.
    held: Vec<[Option<Cell>; 2]>,
    /// For each cell that is held, the line and which of its two cells it is.
    holders: Vec<(usize, usize)>,
    /// The breadth-first search for an augmenting path: each place, and the index of its parent.
    queue: Vec<((usize, usize), usize)>,
}

impl Matching {
    /// Adds a pair for each of my lines to `pairs`, or returns how many pairs are lacking.
    #[inline(always)]
    pub fn find<S: Lanes, const C: usize, const L: usize>(
        &mut self,
        board: &Board<S, C, L>,
        pairs: &mut Vec<[Cell; 2]>,
    ) -> Result<(), usize> {
        let mut lacking = (2 * board.my_lines.len()).saturating_sub(board.free.len());
        if lacking > 0 {
            return Err(lacking.div_ceil(2));
        }
        (self.held).resize(board.geometry.game.lines().len(), [None; 2]);
        self.holders.resize(board.geometry.cell_count, (0, 0));
        let places = || (board.my_lines.indices()).flat_map(|line| [(line, 0), (line, 1)]);
        let mut spare = board.free;
        for place @ (line, slot) in places() {
            match self.held[line][slot].take() {
                Some(cell) if spare.has(cell) => {
                    spare = spare.without(cell);
                    self.give(cell, place);
                }
                _ => {}
            }
        }
        for place @ (line, slot) in places() {
            if self.held[line][slot].is_none() && !self.augment(board, place, &mut spare) {
                lacking += 1;
            }
        }
        if lacking > 0 {
            return Err(lacking.div_ceil(2));
        }
        let pair = |line: usize| Some([self.held[line][0]?, self.held[line][1]?]);
        pairs.extend(board.my_lines.indices().filter_map(pair));
        Ok(())
    }

    /// Finds a cell for an empty place: a spare one, or that of a line which can find another.
    #[inline(always)]
    fn augment<S: Lanes, const C: usize, const L: usize>(
        &mut self,
        board: &Board<S, C, L>,
        place: (usize, usize),
        spare: &mut Bits<C>,
    ) -> bool {
        let (mut seen, mut next) = (Bits::<L>::EMPTY, 0);
        seen.insert_index(place.0);
        self.queue.clear();
        self.queue.push((place, 0));
        while let Some(&((line, _), _)) = self.queue.get(next) {
            let cells = board.free_cells_of(line);
            let mut found = (cells & *spare).first();
            if let Some(cell) = found {
                *spare = spare.without(cell);
                // Each place on the path passes its old cell on. The first has none.
                while let Some(cell) = found {
                    let (place, wanting) = self.queue[next];
                    (found, next) = (self.give(cell, place), wanting);
                }
                return true;
            }
            for cell in cells.cells() {
                let holder = self.holders[cell.index()];
                if !seen.has_index(holder.0) {
                    seen.insert_index(holder.0);
                    self.queue.push((holder, next));
                }
            }
            next += 1;
        }
        false
    }

    /// Returns the cell that the place had before.
    #[inline(always)]
    fn give(&mut self, cell: Cell, place @ (line, slot): (usize, usize)) -> Option<Cell> {
        self.holders[cell.index()] = place;
        self.held[line][slot].replace(cell)
    }
}
