//! Mirroring, under misère.
//!
//! Take a symmetry that is its own inverse, maps free cells to free cells and moves each of them. The
//! defender answers every move with its image. A column's image is as high as the column, so he can
//! do that under gravity too.
//!
//! ```text
//!     a b c
//!     d X d      X has the centre, and answers with the cell of the same letter
//!     c b a
//! ```
//!
//! **Claim:** he completes no line first, if each of his live lines either holds a free cell and its
//! image, of which he gets only one, or has an image that is live for the attacker, who completes that
//! a move sooner. And if no full board is a draw, he wins.

use crate::game::{Cell, Game, Symmetry};
use crate::params::negamax as params;
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::value::Score;

/// A game's mirrors.
#[derive(Default)]
pub(crate) struct Mirrors {
    maps: Vec<Symmetry>,
    /// Whether every full board is proven to hold a line.
    is_drawless: bool,
}

impl Mirrors {
    pub fn of(game: &Game) -> Mirrors {
        let is_own_inverse =
            |map: &&Symmetry| game.shape().cells().all(|c| map.apply(c) == map.undo(c));
        let (mut sums, mut steps) = (vec![0; game.lines().len()], params::drawless_steps());
        Mirrors {
            maps: game
                .symmetries()
                .iter()
                .skip(1)
                .filter(is_own_inverse)
                .cloned()
                .collect(),
            is_drawless: game.shape().cell_count() <= 128
                && !may_fill(game, 0, &mut sums, &mut steps),
        }
    }
}

/// Whether the cells from `index` on can take stones, in any numbers, that complete no line. Also
/// true once the steps run out.
fn may_fill(game: &Game, index: usize, sums: &mut [i8], steps: &mut u32) -> bool {
    let (Some(cell), 1..) = (game.shape().cell(index), *steps) else {
        return true;
    };
    *steps -= 1;
    let lines = || {
        game.lines_through(cell)
            .iter()
            .map(|&line| usize::from(line))
    };
    [1, -1].into_iter().any(|sign| {
        lines().for_each(|line| sums[line] += sign);
        let is_open = lines().all(|line| usize::from(sums[line].unsigned_abs()) < game.k());
        let may = is_open && may_fill(game, index + 1, sums, steps);
        lines().for_each(|line| sums[line] -= sign);
        may
    })
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// Whether they keep me from my goal by mirroring. The board must have all its live lines.
    #[inline(always)]
    pub fn is_mirrored(&self, goal: Score) -> bool {
        let Mirrors { maps, is_drawless } = &self.geometry.mirrors;
        !maps.is_empty()
            && self.free.len().is_multiple_of(2)
            && (goal.is_win() || *is_drawless && goal.deadline() + 1 >= self.geometry.cell_count)
            && self.has_mirror(maps)
    }

    #[inline(never)]
    fn has_mirror(&self, maps: &[Symmetry]) -> bool {
        maps.iter().any(|map| {
            let has_image = |cell: Cell| map.apply(cell) != cell && self.free.has(map.apply(cell));
            let is_safe = |line: usize| {
                let cells = self.geometry.line_cells[line];
                let image = map.apply_to_set(cells);
                !image.meets(self.theirs) || (cells & image).meets(self.free)
            };
            self.free.cells().all(has_image) && self.their_lines.indices().all(is_safe)
        })
    }
}
