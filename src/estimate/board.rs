//! The board of the search: stones, threats and the network's features, played and taken back.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::network::{Accumulator, Network, Totals};
use super::pattern::{Pattern, Tally};
use super::reader::{Change, Reader, above};
use super::referee::Referee;
use crate::game::{Cell, CellSet, Game, Position, Side};

/// What the threats on the board leave to the side to move.
#[derive(Debug, PartialEq)]
pub(super) enum Situation {
    /// It wins, in this many plies.
    Won(i32),
    Lost(i32),
    Drawn,
    /// It must block a four here.
    Forced(Cell),
    /// Under caro, it must stop a four on either of these cells.
    Either([Cell; 2]),
    /// It must stop an open three or a double four by one of these moves, or put that off by a four.
    Threatened(CellSet),
    /// These moves do not end the game.
    Free(CellSet),
}

/// The cells on which one side's stone would make a threat. They may be filled or out of reach.
#[derive(Clone, Copy, Default)]
struct Threats {
    fives: CellSet,
    fours: CellSet,
    double_fours: CellSet,
}

pub(super) struct Board {
    game: Game,
    reader: Reader,
    turn: Side,
    key: u64,
    referee: Referee,
    empty: CellSet,
    playable: CellSet,
    tallies: Vec<Tally>,
    threats: [Threats; 2],
    /// The moves since the root, each with where its changes start.
    moves: Vec<(Cell, usize)>,
    changes: Vec<Change>,
    /// It follows the moves only when asked, since a sequence of fours needs no evaluation.
    accumulator: Accumulator,
    /// What it needs to undo each of the moves that it has followed.
    followed: Vec<Totals>,
    simd: Level,
}

/// A stone's part of a position's key.
fn key_of(cell: Cell, side: Side) -> u64 {
    fastrand::Rng::with_seed((2 * cell.index() + side as usize + 1) as u64 * 0x9e37_79b9_7f4a)
        .u64(..)
}

impl Board {
    /// The game must not be over.
    pub fn new(position: &Position, network: Arc<Network>) -> Board {
        let game = position.game().clone();
        let cell_count = game.shape().cell_count();
        let keys = |side| (position.stones(side).cells()).map(move |cell| key_of(cell, side));
        // With the stones, the side that started tells whose turn it is.
        let starter = (position.turn() as usize + position.stone_count()) as u64 % 2;
        let mut board = Board {
            reader: Reader::new(position),
            turn: position.turn(),
            key: (keys(Side::X).chain(keys(Side::O))).fold(starter, |all, key| all ^ key),
            referee: Referee::new(position),
            empty: CellSet::below(cell_count) - position.occupied(),
            playable: position.moves().collect(),
            tallies: vec![Tally::default(); cell_count],
            threats: Default::default(),
            moves: Vec::new(),
            changes: Vec::new(),
            accumulator: Accumulator::new(network, cell_count),
            followed: Vec::new(),
            simd: Level::new(),
            game,
        };
        let mut patterns = Vec::new();
        for cell in board.empty.cells() {
            (board.reader).patterns(cell, &board.empty, |pattern| patterns.push(pattern));
            for pattern in patterns.drain(..) {
                board.accumulator.add(cell, pattern);
                board.retally(cell, Pattern::default(), pattern);
            }
        }
        board
    }

    pub fn turn(&self) -> Side {
        self.turn
    }

    pub fn key(&self) -> u64 {
        self.key
    }

    /// How many moves have been played since the root.
    pub fn ply(&self) -> usize {
        self.moves.len()
    }

    /// Plays a move that completes no line.
    pub fn play(&mut self, cell: Cell) {
        let start = self.changes.len();
        self.moves.push((cell, start));
        self.toggle(cell, self.turn);
        (self.reader).put(cell, self.turn, &self.empty, &mut self.changes);
        for i in start..self.changes.len() {
            let Change { cell, old, new } = self.changes[i];
            self.retally(cell, old, new);
        }
        self.turn = !self.turn;
    }

    pub fn undo(&mut self) {
        let (cell, start) = self.moves.pop().expect("a move has been played");
        self.turn = !self.turn;
        if self.followed.len() > self.moves.len()
            && let Some(totals) = self.followed.pop()
        {
            let (accumulator, changes) = (&mut self.accumulator, &self.changes[start..]);
            dispatch!(self.simd, _ => accumulator.undo(changes, totals));
        }
        for i in start..self.changes.len() {
            let Change { cell, old, new } = self.changes[i];
            self.retally(cell, new, old);
        }
        self.changes.truncate(start);
        self.reader.remove(cell, self.turn);
        self.toggle(cell, self.turn);
    }

    #[inline(always)]
    fn toggle(&mut self, cell: Cell, side: Side) {
        self.key ^= key_of(cell, side);
        self.referee.toggle(cell, side);
        self.empty.toggle(cell);
        self.playable.toggle(cell);
        if let Some(above) = above(&self.game, cell) {
            self.playable.toggle(above);
        }
    }

    #[inline(always)]
    fn retally(&mut self, cell: Cell, old: Pattern, new: Pattern) {
        let before = self.tallies[cell.index()];
        let after = before.replacing(old, new);
        self.tallies[cell.index()] = after;
        if before.differs_in_fives_or_fours(after) {
            let (word, bit) = (cell.index() / 64 % 8, cell.index() % 64);
            let set = |cells: &mut CellSet, is_in: bool| {
                cells.0[word] = cells.0[word] & !(1 << bit) | u64::from(is_in) << bit;
            };
            for side in [Side::X, Side::O] {
                let threats = &mut self.threats[side as usize];
                set(&mut threats.fives, after.fives(side) > 0);
                set(&mut threats.fours, after.fours(side) > 0);
                set(&mut threats.double_fours, after.fours(side) > 1);
            }
        }
    }

    /// The moves that complete a line for this side.
    #[inline(always)]
    pub fn fives(&self, side: Side) -> CellSet {
        let fives = self.threats[side as usize].fives & self.playable;
        (self.referee).confirm(fives, |cell| self.referee.is_five(cell, side))
    }

    /// The moves that leave a line of this side one stone short.
    #[inline(always)]
    pub fn fours(&self, side: Side) -> CellSet {
        self.threats[side as usize].fours & self.playable
    }

    /// The moves that make two fours which no one stone can block. Only windows tell them: two
    /// lines may lack the same cell, or one that is out of reach.
    #[inline(always)]
    pub fn double_fours(&self, side: Side) -> CellSet {
        let doubles = match self.reader {
            Reader::Windows(_) => self.threats[side as usize].double_fours & self.playable,
            Reader::Lines(_) => CellSet::EMPTY,
        };
        (self.referee).confirm(doubles, |cell| self.referee.is_unstoppable(cell, side))
    }

    /// Whether renju forbids this move to the side to move.
    #[inline(always)]
    pub fn forbids(&self, cell: Cell) -> bool {
        self.referee.forbids(cell, self.turn)
    }

    /// Whether a four of the mover's on this cell also makes a three or a second four, or may
    /// force a foul.
    pub fn four_leads_on(&self, cell: Cell) -> bool {
        let tally = self.tallies[cell.index()];
        tally.threes(self.turn) > 0
            || tally.fours(self.turn) > 1
            || self.game.rules().can_foul(!self.turn)
    }

    /// The cells whose patterns the last move changed.
    pub fn last_changed(&self) -> CellSet {
        let start = self.moves.last().map_or(0, |&(_, start)| start);
        self.changes[start..].iter().map(|c| c.cell).collect()
    }

    pub fn is_misere(&self) -> bool {
        self.game.rules().misere
    }

    pub fn situation(&self) -> Situation {
        let (mover, other) = (self.turn, !self.turn);
        if self.playable.is_empty() {
            return Situation::Drawn;
        } else if self.is_misere() {
            let safe = self.playable - self.fives(mover);
            return match safe.is_empty() {
                true => Situation::Lost(1),
                false => Situation::Free(safe),
            };
        } else if !self.fives(mover).is_empty() {
            return Situation::Won(1);
        }
        let fives = self.fives(other);
        if !fives.is_empty() {
            let mut blocks = (self.referee.blocks(fives, other) & self.playable).cells();
            return match (blocks.next(), blocks.next()) {
                (Some(a), Some(b)) => Situation::Either([a, b]),
                (Some(block), None) if !self.forbids(block) => Situation::Forced(block),
                _ => Situation::Lost(2),
            };
        } else if !self.double_fours(mover).is_empty() {
            return Situation::Won(3);
        }
        let doubles = self.double_fours(other);
        let (Reader::Windows(reader), false) = (&self.reader, doubles.is_empty()) else {
            return Situation::Free(self.playable);
        };
        let defences = doubles.cells().fold(self.playable, |defences, cell| {
            let fours = self.tallies[cell.index()].fours(other);
            defences
                & (reader.defences(cell, other, fours) | self.referee.flanks_of_fours(cell, other))
        });
        match (self.referee).confirm(defences | self.fours(mover), |cell| !self.forbids(cell)) {
            moves if moves.is_empty() => Situation::Lost(4),
            moves => Situation::Threatened(moves),
        }
    }

    /// The network's logits of the mover's score and of a draw.
    pub fn evaluate(&mut self) -> [f32; 2] {
        dispatch!(self.simd, _ => {
            self.catch_up();
            self.accumulator.outputs(self.turn)
        })
    }

    /// Gives each of these moves with the policy's logit.
    pub fn policy(&mut self, moves: CellSet, mut take: impl FnMut(Cell, i32)) {
        dispatch!(self.simd, _ => {
            self.catch_up();
            for cell in moves.cells() {
                take(cell, self.accumulator.policy(cell, self.turn));
            }
        });
    }

    #[inline(always)]
    fn catch_up(&mut self) {
        for ply in self.followed.len()..self.moves.len() {
            let (cell, start) = self.moves[ply];
            let end = (self.moves.get(ply + 1)).map_or(self.changes.len(), |next| next.1);
            let totals = self.accumulator.play(cell, &self.changes[start..end]);
            self.followed.push(totals);
        }
    }

    /// Each empty cell with its patterns, as the mover sees them.
    #[cfg(any(test, feature = "tools"))]
    pub fn patterns(&self) -> impl Iterator<Item = (Cell, Vec<Pattern>)> {
        self.empty.cells().map(|cell| {
            let mut patterns = Vec::new();
            (self.reader).patterns(cell, &self.empty, |p| patterns.push(p.seen_by(self.turn)));
            (cell, patterns)
        })
    }
}
