//! The rules that patterns cannot see: flanks and forbidden moves. Patterns propose a threat, and
//! this confirms it from the stones.

use crate::game::{Cell, CellSet, Game, Position, Rules, Side};

pub(super) struct Referee {
    game: Game,
    rules: Rules,
    /// X's and O's.
    stones: [CellSet; 2],
}

impl Referee {
    pub fn new(position: &Position) -> Referee {
        Referee {
            game: position.game().clone(),
            rules: position.game().rules(),
            stones: [Side::X, Side::O].map(|side| position.stones(side)),
        }
    }

    #[inline(always)]
    pub fn toggle(&mut self, cell: Cell, side: Side) {
        self.stones[side as usize].toggle(cell);
    }

    /// Those of the cells that pass a test. Without flanks the patterns are right, and all do.
    #[inline(always)]
    pub fn confirm(&self, cells: CellSet, test: impl Fn(Cell) -> bool) -> CellSet {
        match self.rules.has_flanks() {
            true => cells.cells().filter(|&cell| test(cell)).collect(),
            false => cells,
        }
    }

    #[inline(always)]
    pub fn forbids(&self, cell: Cell, side: Side) -> bool {
        self.rules.can_foul(side) && self.game.foul(self.stones.each_ref(), cell).is_some()
    }

    fn stones_of(&self, side: Side) -> [&CellSet; 2] {
        [side, !side].map(|side| &self.stones[side as usize])
    }

    /// A side's live lines through an empty cell that lack this many stones.
    fn lines(&self, cell: Cell, side: Side, gap: usize) -> impl Iterator<Item = usize> {
        let stones @ [own, other] = self.stones_of(side);
        let lines = self.game.lines_through(cell).iter().map(|&l| l.into());
        lines.filter(move |&line| {
            let cells = || self.game.line(line).iter();
            cells().filter(|&&cell| !own.has(cell)).count() == gap
                && !cells().any(|&cell| other.has(cell))
                && self.game.flanks_allow(line, side, stones)
        })
    }

    pub fn is_five(&self, cell: Cell, side: Side) -> bool {
        self.lines(cell, side, 1).next().is_some()
    }

    /// The moves that stop all these `fives` of a side.
    #[inline(always)]
    pub fn blocks(&self, fives: CellSet, side: Side) -> CellSet {
        if self.rules.caro {
            let lines = fives
                .cells()
                .flat_map(|c| self.lines(c, side, 1).map(move |l| (l, c)));
            self.stopping(lines, side)
        } else if fives.len() == 1 {
            fives
        } else {
            CellSet::EMPTY
        }
    }

    /// Whether a move is allowed, and makes fours that no one move stops.
    pub fn is_unstoppable(&self, cell: Cell, side: Side) -> bool {
        let is_lacking = |&&c: &&Cell| c != cell && !self.stones[side as usize].has(c);
        let lines = (self.lines(cell, side, 2))
            .filter_map(|line| Some((line, *self.game.line(line).iter().find(is_lacking)?)));
        self.stopping(lines, side).is_empty() && !self.forbids(cell, side)
    }

    /// The moves that stop all these lines, each given with its last cell.
    fn stopping(&self, lines: impl Iterator<Item = (usize, Cell)>, side: Side) -> CellSet {
        let all = CellSet::below(self.game.shape().cell_count());
        lines.fold(all, |blocks, (line, cell)| {
            let flank = self.game.closing_flank(line, self.stones_of(side));
            blocks & flank.into_iter().chain([cell]).collect()
        })
    }

    /// Under caro, the flanks that could close the fours that a move would make.
    #[inline(always)]
    pub fn flanks_of_fours(&self, cell: Cell, side: Side) -> CellSet {
        if !self.rules.caro {
            return CellSet::EMPTY;
        }
        let flanks = |line| self.game.closable_flanks(line, &self.stones[side as usize]);
        self.lines(cell, side, 2)
            .filter_map(flanks)
            .flatten()
            .collect()
    }
}
