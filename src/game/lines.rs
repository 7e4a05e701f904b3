//! Lines, derived from a board's shape.

use rustc_hash::FxHashSet;

use super::{Cell, CellSet, Rules, Shape};

/// The lines of a game, and the lines through each cell.
pub(super) struct Lines {
    k: usize,
    /// `k` cells for each line.
    cells: Vec<Cell>,
    /// Sixteen bits suffice: at most 40 lines start at each of at most 512 cells.
    through: Vec<Vec<u16>>,
    /// For each line, in rising order. Empty unless the rules heed them.
    flanks: Vec<[Option<Cell>; 2]>,
    /// For each cell, the lines that it flanks.
    beside: Vec<Vec<u16>>,
}

impl Lines {
    /// Walks `k` cells from every cell in every direction, and keeps the walks that fit.
    pub fn derive(shape: Shape, k: usize, rules: Rules) -> Lines {
        let wrap = rules.torus;
        let mut lines = Lines {
            k,
            cells: Vec::new(),
            through: vec![Vec::new(); shape.cell_count()],
            flanks: Vec::new(),
            beside: vec![Vec::new(); shape.cell_count()],
        };
        // On a torus several walks can cover the same cells, and a walk can meet itself. Walks with
        // different flanks are different lines.
        let mut seen = FxHashSet::default();
        for direction in directions(shape) {
            for start in shape.cells() {
                let from = shape.coordinates(start);
                let at = |steps: isize| moved(shape, from, direction.map(|d| d * steps), wrap);
                let steps = k as isize;
                if at(steps - 1).is_none() {
                    continue;
                }
                let walk = Vec::from_iter((0..steps).filter_map(at));
                let set: CellSet = walk.iter().copied().collect();
                let mut flanks = [None; 2];
                if rules.has_flanks() {
                    flanks = [at(-1), at(steps)].map(|f| f.filter(|&f| !set.has(f)));
                    flanks.sort();
                }
                if set.len() == k && seen.insert((set, flanks)) {
                    let number = seen.len() as u16 - 1;
                    (walk.iter()).for_each(|cell| lines.through[cell.index()].push(number));
                    (flanks.iter().flatten()).for_each(|f| lines.beside[f.index()].push(number));
                    lines.flanks.extend(rules.has_flanks().then_some(flanks));
                    lines.cells.extend(walk);
                }
            }
        }
        lines
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.cells.chunks_exact(self.k)
    }

    pub fn get(&self, index: usize) -> &[Cell] {
        &self.cells[index * self.k..][..self.k]
    }

    pub fn through(&self, cell: Cell) -> &[u16] {
        &self.through[cell.index()]
    }

    #[inline]
    pub fn flanks(&self, index: usize) -> [Option<Cell>; 2] {
        self.flanks.get(index).copied().unwrap_or_default()
    }

    pub fn beside(&self, cell: Cell) -> &[u16] {
        &self.beside[cell.index()]
    }
}

type Direction = [isize; Shape::MAX_AXES];

/// Steps of −1, 0 or 1 along each axis, one from each pair of opposites.
fn directions(shape: Shape) -> impl Iterator<Item = Direction> {
    (0..3_isize.pow(shape.sides().len() as u32))
        .map(|digits| std::array::from_fn(|axis| (digits / 3_isize.pow(axis as u32) + 1) % 3 - 1))
        .filter(|direction: &Direction| direction.iter().rfind(|&&step| step != 0) == Some(&1))
}

/// The cell at an offset from these coordinates, if it is on the board.
fn moved(
    shape: Shape,
    mut coordinates: [usize; Shape::MAX_AXES],
    offset: Direction,
    wrap: bool,
) -> Option<Cell> {
    for (axis, coordinate) in coordinates.iter_mut().enumerate() {
        let mut sum = *coordinate as isize + offset[axis];
        if wrap {
            sum = sum.rem_euclid(shape.side(axis) as isize);
        }
        *coordinate = usize::try_from(sum).ok()?;
    }
    shape.cell_at(coordinates)
}

#[cfg(test)]
mod tests {
    use crate::testing::game;

    #[test]
    fn line_counts_match_the_closed_forms() {
        // An n^d board has ((n + 2)^d − n^d) / 2 lines of n cells.
        for (board, k, rules, lines) in [
            ("3x3", 3, "", 8),
            ("4x4x4", 4, "", 76),
            ("3x3x3x3", 3, "", 272),
            ("7x6", 4, "gravity", 69),
            ("15x15", 5, "", 572),
            ("3x3", 3, "torus", 12),
            ("5x5", 4, "torus", 100),
            ("5x1", 3, "torus", 5),
            ("3x2", 1, "", 6),
            ("1x1", 1, "", 1),
        ] {
            assert_eq!(
                game(board, k, rules).lines().len(),
                lines,
                "{board} {rules}"
            );
        }
    }
}
