//! What a proof says. `docs/reference/proofs.md` explains it at length.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::step::Fault;
use super::tree::Zone;
use crate::game::{Cell, CellSet, Outcome, Position, Side};
use crate::proof::parts::{Part, Shelf};

/// A claim about one position, and the strategies that make it good.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    pub root: Position,
    pub outcome: Outcome,
    /// The first move, if the side to move has something to prove.
    pub opening: Option<Cell>,
    pub steps: FxHashMap<Situation, Step>,
    pub shields: Vec<Shield>,
    pub trees: Vec<Tree>,
    pub parts: Vec<Part>,
    pub(in crate::proof) shelf: Option<Arc<Shelf>>,
}

/// What a strategy achieves for its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Aim {
    Win,
    /// Win or draw.
    Hold,
}

/// A position with the opponent to move, as the strategy's side sees it. One stands for all its
/// images under the game's symmetries, and, except under renju, for either colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Situation {
    pub aim: Aim,
    pub ours: CellSet,
    pub theirs: CellSet,
}

/// Why the aim of a [`Situation`] is achieved.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// Each move of theirs has an answer. None is listed where we can complete a line at once, or
    /// where the move is dominated by one that has an answer.
    Answers {
        /// Their move and ours, which ends the game or leads to another situation.
        moves: Vec<[Cell; 2]>,
        /// Our moves in forcing sequences. Each answers every move after which it wins.
        sequences: Vec<Vec<Cell>>,
        /// Indices into [`Proof::trees`]. Each answers every move that its zone bears.
        trees: Vec<u32>,
    },
    /// We can stop every line of theirs.
    Covered(Cover),
    /// Under gravity, we achieve the aim by playing on top of their stones.
    FollowUp,
    /// The same, with the claims spelt out.
    Claimed(Box<Claims>),
    /// No line that would lose us the game can still be completed.
    Dead,
    /// The [part](crate::proof::parts) with this number has a step for the position.
    Elsewhere(u32),
}

/// The cells that we get by following up, and pairs of which we get one.
#[derive(Clone, Debug)]
pub(crate) struct Claims {
    pub cells: CellSet,
    /// Where one cell is on the other, the lower is first.
    pub pairs: Vec<[Cell; 2]>,
}

/// Defences on separate cells. We answer each move within the one that it touches.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cover {
    /// They never get both cells of a pair.
    pub pairs: Vec<[Cell; 2]>,
    /// Indices into [`Proof::shields`].
    pub shields: Vec<u32>,
}

/// The claim that they, moving first, never get all the cells of any of these sets.
#[derive(Clone, Debug)]
pub(crate) struct Shield {
    pub needs: Vec<Vec<Cell>>,
    /// Each is our move and a cover of the sets that it misses. It answers any move on a cell that
    /// it does not use. With no replies the claim rests on the Erdős–Selfridge bound.
    pub replies: Vec<(Cell, Cover)>,
}

/// A win by threats, with us to move. Its stones need not be those of a legal position.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub ours: CellSet,
    pub theirs: CellSet,
    /// Depth first. After a move that threatens to complete a line comes our turn after each block
    /// that is allowed, in reading order: there may be none. After any other come branches, each a
    /// reply or a pass and then our turn, and an end.
    pub tokens: Vec<Token>,
    /// What the checker has made of it, and for which side. No file holds this.
    pub(in crate::proof) checked: OnceLock<(Side, Result<Zone, Fault>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    /// Our move. If its position `is_kept`, the tree may come back to it.
    Move {
        cell: Cell,
        is_kept: bool,
    },
    /// In place of our move: the position was kept.
    Seen,
    /// Their move. If it `is_general`, its branch also answers the moves outside its zone.
    Reply {
        cell: Cell,
        is_general: bool,
    },
    /// A general branch without a move.
    Pass,
    End,
}

impl Token {
    pub fn of(cell: Cell) -> Token {
        let is_kept = false;
        Token::Move { cell, is_kept }
    }
}

impl Tree {
    /// The search starts no branch after this many tokens, so that a tree fits a block of a file.
    pub const LONGEST: usize = 1 << 18;

    pub fn new([ours, theirs]: [CellSet; 2], mut tokens: Vec<Token>) -> Tree {
        tokens.shrink_to_fit();
        Tree {
            ours,
            theirs,
            tokens,
            checked: OnceLock::new(),
        }
    }
}

impl Proof {
    /// A claim with nothing behind it yet.
    pub fn new(root: Position, outcome: Outcome) -> Proof {
        Proof {
            root,
            outcome,
            opening: None,
            steps: FxHashMap::default(),
            shields: Vec::new(),
            trees: Vec::new(),
            parts: Vec::new(),
            shelf: None,
        }
    }

    /// The sides that have something to prove.
    pub fn duties(&self) -> Vec<(Side, Aim)> {
        match self.outcome {
            Outcome::Win(side) => vec![(side, Aim::Win)],
            Outcome::Draw => vec![(Side::X, Aim::Hold), (Side::O, Aim::Hold)],
        }
    }
}

impl Situation {
    /// The position as the side that has just moved sees it.
    pub fn of(position: &Position, aim: Aim) -> Situation {
        let [ours, theirs] = [!position.turn(), position.turn()].map(|side| position.stones(side));
        Situation { aim, ours, theirs }
    }
}

impl Aim {
    /// What the other side achieves if this aim is missed.
    pub fn opposite(self) -> Aim {
        match self {
            Aim::Win => Aim::Hold,
            Aim::Hold => Aim::Win,
        }
    }

    pub fn is_met(self, us: Side, outcome: Outcome) -> bool {
        outcome == Outcome::Win(us) || (self == Aim::Hold && outcome == Outcome::Draw)
    }
}

// A part's size: the cells that it names, and roughly the bytes that it takes in memory, with its
// place in the maps that find it.

fn bytes(cells: usize, lists: usize) -> usize {
    600 + 4 * cells + 48 * lists
}

impl Step {
    pub fn cell_count(&self) -> usize {
        match self {
            Step::Answers {
                moves,
                sequences,
                trees,
            } => 2 * moves.len() + trees.len() + sequences.iter().map(Vec::len).sum::<usize>(),
            Step::Covered(cover) => cover.cell_count(),
            Step::Claimed(claims) => claims.cells.len() + 2 * claims.pairs.len(),
            Step::FollowUp | Step::Dead | Step::Elsewhere(_) => 0,
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Step::Answers { sequences, .. } => bytes(self.cell_count(), sequences.len()),
            _ => bytes(self.cell_count(), 0),
        }
    }
}

impl Tree {
    pub fn cell_count(&self) -> usize {
        (self.ours | self.theirs).len() + self.tokens.len()
    }

    /// The checker holds a zone for each position that is kept.
    pub fn bytes(&self) -> usize {
        let is_kept = |token: &&Token| matches!(token, Token::Move { is_kept: true, .. });
        bytes(
            self.tokens.len(),
            6 * self.tokens.iter().filter(is_kept).count(),
        )
    }
}

impl Cover {
    fn cell_count(&self) -> usize {
        2 * (self.pairs.len() + self.shields.len())
    }
}

impl Shield {
    pub fn cell_count(&self) -> usize {
        let replies = self.replies.iter().map(|(_, cover)| 1 + cover.cell_count());
        replies.chain(self.needs.iter().map(Vec::len)).sum()
    }

    pub fn bytes(&self) -> usize {
        bytes(self.cell_count(), self.needs.len() + 2 * self.replies.len())
    }
}
