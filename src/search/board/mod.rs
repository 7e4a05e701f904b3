//! The signed-sum board, as the side to move sees it.

mod flanks;
pub mod geometry;
pub mod lanes;
mod lookup;
pub mod ordering;
pub mod sums;
pub mod wide;

use crate::game::{Bits, Cell, Position, Side, Symmetry};
use crate::search::cache::Key;
use crate::value::Score;
use geometry::Geometry;
use lanes::Lanes;
use sums::Sums;

/// A position in the search. "My" stones are those of the side to move.
///
/// My stones count +1 in a line's sum and theirs −1, so a change of side is a negation. A line is
/// *live* for a side while it holds none of the other's stones, and its flanks allow it. The sum of a
/// live line is its stone count, so `k` less the sum is its *gap*: the number of cells that it still needs.
#[derive(Clone, Copy)]
pub(crate) struct Board<'a, S, const C: usize, const L: usize> {
    pub geometry: &'a Geometry<S, C, L>,
    sums: Sums<L>,
    pub my_lines: Bits<L>,
    pub their_lines: Bits<L>,
    pub mine: Bits<C>,
    pub theirs: Bits<C>,
    pub free: Bits<C>,
    /// The cells with no empty cell below them. Without gravity that is all of them.
    supported: Bits<C>,
    /// Only renju tells the sides apart.
    pub turn: Side,
}

impl<'a, S: Lanes, const C: usize, const L: usize> Board<'a, S, C, L> {
    pub fn new(geometry: &'a Geometry<S, C, L>, position: &Position) -> Self {
        let turn = position.turn();
        let [mine, theirs] = [turn, !turn].map(|side| position.stones(side).resized());
        let lines = geometry.lines;
        let free = Bits::below(geometry.cell_count);
        let floor = geometry.cell_count - geometry.game.shape().last_stride();
        let mut board = Board {
            geometry,
            sums: Sums::ZERO,
            my_lines: lines,
            their_lines: lines,
            mine: Bits::EMPTY,
            theirs: Bits::EMPTY,
            free,
            supported: if geometry.rules.gravity {
                free - Bits::below(floor)
            } else {
                free
            },
            turn,
        };
        geometry.lanes.run(
            !Sums::<L>::IS_WIDE,
            #[inline(always)]
            || board.add_stones(mine, theirs),
        );
        if geometry.has_flanks {
            board.heed_flanks(mine | theirs);
        }
        board
    }

    /// Puts stones on free cells, and keeps the turn.
    #[inline(always)]
    pub fn add_stones(&mut self, mine: Bits<C>, theirs: Bits<C>) {
        for cell in mine.cells() {
            self.take(cell);
            self.supported |= self.geometry.above[cell.index()];
        }
        for cell in theirs.cells() {
            self.concede(cell);
            self.supported |= self.geometry.above[cell.index()];
        }
    }

    /// Does a long computation, which on a wide board is [not inlined](Lanes::run).
    #[inline(always)]
    pub fn compute<R>(&self, work: impl FnOnce() -> R) -> R {
        self.geometry.lanes.run(Sums::<L>::IS_WIDE, work)
    }

    /// The board after my move, as the other side sees it.
    #[inline(always)]
    pub fn after(&self, cell: Cell) -> Self {
        let mut next = self.after_without_flanks(cell);
        if self.geometry.has_flanks {
            next.heed_flanks(Bits::of(cell));
        }
        next
    }

    /// The same, for the hot loops of searches that never run where flanks matter.
    #[inline(always)]
    pub fn after_without_flanks(&self, cell: Cell) -> Self {
        self.compute(
            #[inline(always)]
            || {
                let mut next = *self;
                next.take(cell);
                next.supported |= self.geometry.above[cell.index()];
                next.passed()
            },
        )
    }

    /// The same stones, with the other side to move.
    #[inline(always)]
    pub fn passed(mut self) -> Self {
        self.sums.negate(self.geometry.lanes);
        // `mem::swap` is not always inlined, and then the whole board goes through memory.
        (self.my_lines, self.their_lines) = (self.their_lines, self.my_lines);
        (self.mine, self.theirs) = (self.theirs, self.mine);
        self.turn = !self.turn;
        self
    }

    /// Puts my stone on a cell, and keeps the turn. Flanks are not heeded, as Maker-Breaker needs.
    #[inline(always)]
    pub fn take(&mut self, cell: Cell) {
        self.mine = self.mine.with(cell);
        self.their_lines -= self.lines_through(cell);
        self.count(cell, 1);
    }

    /// Puts their stone on a cell, and keeps the turn.
    #[inline(always)]
    pub fn concede(&mut self, cell: Cell) {
        self.theirs = self.theirs.with(cell);
        self.my_lines -= self.lines_through(cell);
        self.count(cell, -1);
    }

    #[inline(always)]
    fn count(&mut self, cell: Cell, sign: i8) {
        let geometry = self.geometry;
        self.free = self.free.without(cell);
        if Sums::<L>::IS_WIDE {
            for &line in geometry.game.lines_through(cell) {
                self.sums.add_at(line.into(), sign);
            }
        } else {
            self.sums
                .add(geometry.lanes, &geometry.incidence[cell.index()], sign);
        }
    }

    #[inline(always)]
    pub fn stone_count(&self) -> usize {
        (self.mine | self.theirs).len()
    }

    #[inline(always)]
    pub fn playable(&self) -> Bits<C> {
        self.free & self.supported
    }

    /// The position's key in the caches, and the symmetry that takes it there.
    #[inline(always)]
    pub fn key(&self) -> (Key<C, C>, &'a Symmetry) {
        let (key, map) = self.geometry.key_of(self.mine, self.theirs);
        match self.they_can_foul() {
            true => (key.inverted(self.geometry.cell_count), map),
            false => (key, map),
        }
    }

    /// The sum of my live line with this gap. For a gap over `k` it is −1, which matches no such line.
    #[inline(always)]
    fn sum_at_gap(&self, gap: usize) -> i8 {
        (self.geometry.k as isize - gap as isize).max(-1) as i8
    }

    #[inline(always)]
    pub fn my_lines_with_gap(&self, gap: usize) -> Bits<L> {
        self.sums
            .equal(self.geometry.lanes, self.my_lines, self.sum_at_gap(gap))
    }

    #[inline(always)]
    pub fn their_lines_with_gap(&self, gap: usize) -> Bits<L> {
        self.sums
            .equal(self.geometry.lanes, self.their_lines, -self.sum_at_gap(gap))
    }

    /// My live lines that this many moves could complete.
    #[inline(always)]
    pub fn my_lines_within(&self, moves: usize) -> Bits<L> {
        self.sums
            .at_least(self.geometry.lanes, self.my_lines, self.sum_at_gap(moves))
    }

    /// Their live lines that this many moves could complete.
    #[inline(always)]
    pub fn their_lines_within(&self, moves: usize) -> Bits<L> {
        self.sums.at_most(
            self.geometry.lanes,
            self.their_lines,
            -self.sum_at_gap(moves),
        )
    }

    /// The cells that would complete a line of mine.
    #[inline(always)]
    pub fn my_threats(&self) -> Bits<C> {
        self.free_cells_on(self.my_lines_with_gap(1))
    }

    /// The cells that would complete a line of theirs.
    #[inline(always)]
    pub fn their_threats(&self) -> Bits<C> {
        self.free_cells_on(self.their_lines_with_gap(1))
    }

    #[inline(always)]
    pub fn lines_through(&self, cell: Cell) -> Bits<L> {
        self.geometry.cell_lines[cell.index()]
    }

    /// The lines that have a playable cell, and those that have several.
    #[inline(always)]
    pub fn lines_with_playable_cells(&self) -> [Bits<L>; 2] {
        let (mut once, mut twice) = (Bits::EMPTY, Bits::EMPTY);
        for cell in self.playable().cells() {
            twice |= once & self.lines_through(cell);
            once |= self.lines_through(cell);
        }
        [once, twice]
    }

    /// The cells that a line still needs.
    #[inline(always)]
    pub fn free_cells_of(&self, line: usize) -> Bits<C> {
        self.geometry.line_cells[line] & self.free
    }

    #[inline(always)]
    pub fn free_cells_on(&self, lines: Bits<L>) -> Bits<C> {
        self.compute(
            #[inline(always)]
            || self.geometry.line_cells.union(lines) & self.free,
        )
    }

    /// The plies in which the attacker must win, for this goal.
    #[inline(always)]
    pub fn plies_for(&self, goal: Score) -> usize {
        goal.deadline().min(self.geometry.cell_count) - self.stone_count()
    }

    /// Whether the goal only asks if the attacker wins, however slowly.
    pub fn accepts_any_win(&self, goal: Score) -> bool {
        let attacker_moves_last = (self.free.len() % 2 == 1) == goal.is_win();
        let defender = if goal.is_win() { !self.turn } else { self.turn };
        let can_win_last = attacker_moves_last || self.geometry.rules.can_foul(defender);
        goal.deadline() + usize::from(!can_win_last) >= self.geometry.cell_count
    }

    /// The board without the lines that cannot be completed in this many plies.
    #[inline(always)]
    pub fn within(mut self, plies: usize) -> Self {
        self.my_lines = self.my_lines_within(plies.div_ceil(2));
        self.their_lines = self.their_lines_within(plies / 2);
        self
    }

    /// The lines that can give me the win, or them if `me` is false: the winner's own, or under misère
    /// the loser's. A side without such a line cannot win, unless the other side can foul.
    #[inline(always)]
    pub fn lines_to_win_by(&self, me: bool) -> Bits<L> {
        if me != self.geometry.rules.misere {
            self.my_lines
        } else {
            self.their_lines
        }
    }

    /// Whether I am sure not to win, or they if `me` is false, for lack of lines.
    #[inline(always)]
    pub fn cannot_win(&self, me: bool) -> bool {
        let loser = if me { !self.turn } else { self.turn };
        self.lines_to_win_by(me).is_empty() && !self.geometry.rules.can_foul(loser)
    }

    #[inline(always)]
    pub fn they_can_foul(&self) -> bool {
        self.geometry.rules.can_foul(!self.turn)
    }

    /// The Maker-Breaker game: I must complete a line, and their lines do not count.
    #[inline(always)]
    pub fn one_sided(mut self) -> Self {
        self.their_lines = Bits::EMPTY;
        self
    }
}
