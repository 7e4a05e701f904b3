//! Whether some game reaches a legal position, under gravity or where flanks matter. One does if its
//! stones can be taken back, by the sides in turn, through positions in which the game goes on.

use rustc_hash::FxHashSet;

use super::super::entry::turn_at;
use crate::game::{Cell, CellSet, Game, Side};

/// The search gives up after this many dead ends. Connect Four hardly ever needs as many.
const MOST_DEAD_ENDS: usize = 20_000;

/// Takes X's stones and O's, and the cells that lie on every line. `None` if the search gives up.
pub(super) fn is_reached(game: &Game, stones: [CellSet; 2], last_moves: CellSet) -> Option<bool> {
    let occupied = stones[0] | stones[1];
    // A search from the top would find this out only at the very end.
    let can_start = stones[0].cells().any(|cell| game.support(cell).is_none());
    let mut search = Undoing {
        game,
        stones,
        dead_ends: FxHashSet::default(),
    };
    match can_start || occupied.is_empty() {
        true => search.undo(occupied.len(), game.uncovered(occupied), last_moves),
        false => Some(false),
    }
}

struct Undoing<'a> {
    game: &'a Game,
    stones: [CellSet; 2],
    dead_ends: FxHashSet<CellSet>,
}

impl Undoing<'_> {
    /// Whether all `count` stones can be taken back, starting with one of the `candidates`.
    fn undo(&mut self, count: usize, uncovered: CellSet, candidates: CellSet) -> Option<bool> {
        if count == 0 {
            return Some(true);
        } else if self.dead_ends.contains(&(self.stones[0] | self.stones[1])) {
            return Some(false);
        }
        let side = turn_at(count - 1);
        // Reading order takes from the tallest columns first, which keeps the most of them open.
        for cell in (candidates & self.stones[side as usize]).cells() {
            self.stones[side as usize].toggle(cell);
            let mut uncovered = uncovered.without(cell);
            self.game
                .support(cell)
                .into_iter()
                .for_each(|below| uncovered.toggle(below));
            if self.goes_on_before(side, cell) && self.undo(count - 1, uncovered, uncovered)? {
                return Some(true);
            }
            self.stones[side as usize].toggle(cell);
        }
        self.dead_ends.insert(self.stones[0] | self.stones[1]);
        (self.dead_ends.len() < MOST_DEAD_ENDS).then_some(false)
    }

    /// Whether a move that has just been taken back is allowed, and stopped no line as its flank.
    fn goes_on_before(&self, side: Side, cell: Cell) -> bool {
        let (game, [x, o]) = (self.game, &self.stones);
        let is_complete = |&line: &u16| {
            [(Side::X, [x, o]), (Side::O, [o, x])]
                .into_iter()
                .any(|(owner, stones)| {
                    let line = usize::from(line);
                    game.line(line).iter().all(|&cell| stones[0].has(cell))
                        && game.flanks_allow(line, owner, stones)
                })
        };
        !game.lines_beside(cell).iter().any(is_complete)
            && game.foul_of(side, [x, o], cell).is_none()
    }
}
