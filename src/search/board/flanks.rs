//! What exactly k, caro and renju add to the [`Board`]. It is not inlined, so other games do not pay for it.

use super::Board;
use super::lanes::Lanes;
use crate::game::{Bits, Game, Side};

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// Drops the lines that the stones on these cells have stopped, as their flanks.
    #[inline(always)]
    pub fn heed_flanks(&mut self, cells: Bits<C>) {
        // A method would need the board's address, and so keep it out of the registers.
        #[inline(never)]
        fn stopped<const C: usize, const L: usize>(
            game: &Game,
            cells: Bits<C>,
            side: Side,
            [own, other]: [Bits<C>; 2],
        ) -> Bits<L> {
            let mut lines = Bits::EMPTY;
            for &line in cells.cells().flat_map(|cell| game.lines_beside(cell)) {
                if !game.flanks_allow(line.into(), side, [&own, &other]) {
                    lines.insert_index(line.into());
                }
            }
            lines
        }

        let game = &self.geometry.game;
        self.my_lines -= stopped(game, cells, self.turn, [self.mine, self.theirs]);
        self.their_lines -= stopped(game, cells, !self.turn, [self.theirs, self.mine]);
    }

    /// Those of X's moves that renju allows, whatever further stones O gets.
    #[inline(never)]
    pub fn surely_allowed(&self, moves: Bits<C>) -> Bits<C> {
        let stones = [self.mine.resized(), self.theirs.resized()];
        let rulings = moves
            .cells()
            .map(|c| (c, self.geometry.game.ruling(stones.each_ref(), c)));
        let allowed = rulings.filter(|(_, ruling)| ruling.foul.is_none() && !ruling.looks_ahead);
        allowed.map(|(cell, _)| cell).collect()
    }

    /// My moves that renju forbids.
    #[inline(never)]
    pub fn forbidden(&self) -> Bits<C> {
        if !self.geometry.rules.can_foul(self.turn) {
            return Bits::EMPTY;
        }
        let (game, lanes) = (&self.geometry.game, self.geometry.lanes);
        let stones = [self.mine.resized(), self.theirs.resized()];
        // Every foul lies on a line with two of X's stones or more, and none of O's.
        let lines = (self.sums).at_least(lanes, Bits::below(game.lines().len()), 2);
        let cells = self.free_cells_on(lines).cells();
        (cells.filter(|&cell| game.foul(stones.each_ref(), cell).is_some())).collect()
    }

    /// My moves after which they cannot complete a line. Under caro a stone on a flank may stop one.
    #[inline(never)]
    pub fn safe_moves(&self) -> Bits<C> {
        let (playable, game) = (self.playable(), &self.geometry.game);
        let mut moves = playable;
        for line in self.their_lines_with_gap(1).indices() {
            let cell = self.free_cells_of(line);
            let closing = game.closing_flank(line, [&self.theirs, &self.mine]);
            let stops = cell | closing.into_iter().collect();
            match cell.meets(playable) {
                true => moves &= stops,
                false => moves -= cell.raised_by(self.geometry.stride) - stops,
            }
        }
        moves
    }
}
