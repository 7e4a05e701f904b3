//! Answering moves by the threat search's trees.

use super::Unproven;
use super::draft::Draft;
use crate::game::{Bits, Cell, Side};
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::search::threats::memory::key_of_win;
use crate::search::threats::zone::Zone;
use crate::search::worker::Worker;
use crate::value::Score;

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// Finds trees, and takes the moves that they answer out of `open`. A tree for a pass or for one
    /// move may answer every move outside its zone.
    #[inline(never)]
    pub fn answer_by_trees(
        &mut self,
        board: &Board<S, C, L>,
        open: &mut Bits<C>,
        draft: &Draft<C, L>,
    ) -> Result<Vec<u32>, Unproven> {
        let (mut trees, mut sibling) = (Vec::new(), None);
        let us = !board.turn;
        let pass = board.their_threats().is_empty().then_some(None);
        for reply in pass.into_iter().chain(open.cells().map(Some)) {
            // The threat search has no tree for a mirror image, nor for a move that negamax refuted.
            let is_skipped = |cell| {
                !open.has(cell)
                    || board.least_image_of_move(cell).0 != cell
                    || self
                        .caches
                        .recall_negamax(&board.after(cell), Score::ANY_WIN)
                        .is_some()
            };
            if reply.is_some_and(is_skipped) {
                continue;
            }
            let stones = [board.theirs, board.mine | reply.into_iter().collect()];
            if let Some((index, zone)) = self.tree_against(us, stones, &mut sibling, draft)? {
                let before = *open;
                if reply.is_none_or(|cell| !zone.near.has(cell)) {
                    *open &= zone.near.resized();
                }
                *open -= reply.into_iter().collect();
                trees.extend((*open != before).then_some(index));
            }
        }
        Ok(trees)
    }

    /// A tree that wins for `ours`, and its zone here. It may be the tree of a similar position.
    fn tree_against(
        &mut self,
        us: Side,
        [ours, theirs]: [Bits<C>; 2],
        sibling: &mut Option<u64>,
        draft: &Draft<C, L>,
    ) -> Result<Option<(u32, Zone)>, Unproven> {
        let similar = self.threats(us, [ours, theirs]).and_then(|mut search| {
            let is_known = search
                .known_win()
                .is_some_and(|win| win.zone.bears_one_stone());
            (!is_known).then(|| search.inherited(theirs.cells()))?
        });
        if let Some((stone, _)) = similar
            && let Some((index, zone)) =
                self.tree(us, [ours, theirs.without(stone)], &mut None, draft)?
            && !zone.near.has(stone)
        {
            return Ok(Some((index, Zone::ALL)));
        }
        self.tree(us, [ours, theirs], sibling, draft)
    }

    fn tree(
        &mut self,
        us: Side,
        stones: [Bits<C>; 2],
        sibling: &mut Option<u64>,
        draft: &Draft<C, L>,
    ) -> Result<Option<(u32, Zone)>, Unproven> {
        let key = key_of_win(&self.geometry.game, us, stones.map(|set| set.resized()));
        if let Some(known) = draft.tree_for(&key) {
            return Ok(Some(known));
        }
        let Some(mut search) = self.threats(us, stones) else {
            return Ok(None);
        };
        let Some((tree, zone)) = search.tree(sibling)? else {
            return Ok(None);
        };
        draft.add_tree(key, tree, zone).map(Some)
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// A move's least image under the position's own symmetries, and the inverse of that symmetry.
    pub(super) fn least_image_of_move(&self, cell: Cell) -> (Cell, impl Fn(Cell) -> Cell) {
        let maps = self.geometry.game.symmetries();
        let is_mirrored = self.geometry.layout().is_some()
            && self.stone_count() <= crate::search::board::wide::STONES_WORTH_MIRRORING;
        let keeping = maps.iter().filter(|map| {
            is_mirrored && map.apply(cell) < cell && map.keeps([self.mine, self.theirs])
        });
        let map = keeping
            .min_by_key(|map| map.apply(cell))
            .unwrap_or(&maps[0]);
        (map.apply(cell), |image| map.undo(image))
    }
}
