//! A board that estimates who stands better, by weighing the lines that each side can still fill.

use crate::game::{Cell, CellSet, Game, Position, Side};

/// Each stone makes a line four times heavier, from this many cells short of complete.
const NEAR: usize = 8;

/// A line's signed sum, and the stone count that tells an open line from a blocked one.
#[derive(Clone, Copy, Default)]
struct Tally {
    sum: i8,
    stones: i8,
}

impl Tally {
    fn is_open_to(self, side: Side) -> bool {
        self.sum * side.sign() == self.stones
    }
}

pub(super) struct WeighedBoard<'a> {
    game: &'a Game,
    turn: Side,
    /// X's and O's.
    stones: [CellSet; 2],
    supports: Vec<Option<Cell>>,
    tallies: Vec<Tally>,
    /// The weight of an open line, by its stone count.
    weights: Vec<i64>,
    /// The weight of the lines open to X, less that of the lines open to O.
    balance: i64,
}

impl<'a> WeighedBoard<'a> {
    pub fn new(position: &'a Position) -> WeighedBoard<'a> {
        let game = position.game();
        let weight = |stones| stones as i64 + (1 << (2 * NEAR.saturating_sub(game.k() - stones)));
        let mut board = WeighedBoard {
            game,
            turn: position.turn(),
            stones: [CellSet::EMPTY; 2],
            supports: game.shape().cells().map(|c| game.support(c)).collect(),
            tallies: vec![Tally::default(); game.lines().len()],
            weights: (0..=game.k()).map(weight).collect(),
            balance: 0,
        };
        for cell in game.shape().cells() {
            if let Some(side) = position.stone(cell) {
                board.change(cell, side, 1);
            }
        }
        board
    }

    pub fn turn(&self) -> Side {
        self.turn
    }

    pub fn play(&mut self, cell: Cell) {
        self.change(cell, self.turn, 1);
        self.turn = !self.turn;
    }

    pub fn take_back(&mut self, cell: Cell) {
        self.turn = !self.turn;
        self.change(cell, self.turn, -1);
    }

    fn change(&mut self, cell: Cell, side: Side, stones: i8) {
        self.stones[side as usize].toggle(cell);
        for &line in self.game.lines_through(cell) {
            let before = self.tallies[usize::from(line)];
            let after = Tally {
                sum: before.sum + stones * side.sign(),
                stones: before.stones + stones,
            };
            self.balance += self.signed_weight(after) - self.signed_weight(before);
            self.tallies[usize::from(line)] = after;
        }
    }

    fn signed_weight(&self, tally: Tally) -> i64 {
        let sign = i64::from(tally.is_open_to(Side::X)) - i64::from(tally.is_open_to(Side::O));
        sign * self.weights[tally.stones as usize]
    }

    /// How well the side to move stands. Under misère its own lines are a burden.
    pub fn estimate(&self) -> i64 {
        let lead = self.balance * i64::from(self.turn.sign());
        if self.game.rules().misere {
            -lead
        } else {
            lead
        }
    }

    /// The work of one pass over the lines and cells.
    pub fn size(&self) -> usize {
        self.tallies.len() + self.supports.len()
    }

    fn is_playable(&self, cell: Cell) -> bool {
        let is_taken = |cell: Cell| self.stones.iter().any(|stones| stones.has(cell));
        !is_taken(cell) && self.supports[cell.index()].is_none_or(is_taken)
    }

    pub fn moves(&self) -> impl Iterator<Item = Cell> {
        (self.game.shape().cells()).filter(|&cell| self.is_playable(cell))
    }

    /// Whether the side to move would complete a line at `cell`.
    pub fn completes(&self, cell: Cell) -> bool {
        let mut lines = self.game.lines_through(cell).iter();
        lines.any(|&line| self.is_one_short(line.into(), self.turn))
    }

    /// Whether the side to move would lose at once by this move.
    pub fn is_fatal(&self, cell: Cell) -> bool {
        self.game.rules().misere && self.completes(cell)
            || (self.game.foul_of(self.turn, self.stones.each_ref(), cell)).is_some()
    }

    /// A playable cell that would complete a line of `side`.
    pub fn threat(&self, side: Side) -> Option<Cell> {
        let threats = (0..self.tallies.len()).filter(|&line| self.is_one_short(line, side));
        let mut cells = threats.flat_map(|line| self.game.line(line).iter().copied());
        cells.find(|&cell| self.is_playable(cell))
    }

    fn is_one_short(&self, line: usize, side: Side) -> bool {
        let stones = || [side, !side].map(|side| &self.stones[side as usize]);
        self.tallies[line].sum == side.sign() * (self.game.k() - 1) as i8
            && self.game.flanks_allow(line, side, stones())
    }

    /// A cell's priority as a move: the weight of the open lines
    /// through it, of either side. Under misère the lightest cell is the best.
    pub fn appeal(&self, cell: Cell) -> i64 {
        let open = (self.through(cell)).filter(|tally| tally.sum.abs() == tally.stones);
        let weight: i64 = open.map(|tally| self.weights[tally.stones as usize]).sum();
        if self.game.rules().misere {
            -weight
        } else {
            weight
        }
    }

    /// How far a cell is from the middle of the board, where lines have the most room to grow.
    pub fn remoteness(&self, cell: Cell) -> usize {
        let shape = self.game.shape();
        let offset = |(side, at): (usize, usize)| (side - 1).abs_diff(2 * at).pow(2);
        shape.sides().zip(shape.coordinates(cell)).map(offset).sum()
    }

    fn through(&self, cell: Cell) -> impl Iterator<Item = Tally> {
        let lines = self.game.lines_through(cell).iter();
        lines.map(|&line| self.tallies[usize::from(line)])
    }
}
