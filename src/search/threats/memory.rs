//! What the threat search remembers.
//!
//! A win is kept under its whole position. Everything else is only advice, so a digest does as its
//! key: a false match can hide a win or suggest a poor move, and proves nothing.

use super::zone::{Win, Zone};
use super::{INFINITE, ProofNumber};
use crate::game::{Bits, Cell, CellSet, Game, Side};
use crate::search::board::wide::ThreatBoard;
use crate::search::cache::{Cache, Cached, Key};
use crate::search::network::{Predictions, exp2, log2};

const WORDS: usize = size_of::<CellSet>() / size_of::<u64>();

// A note's data. Its low bits are a count or a cell, and those between hold the top of a float.
const WON: u32 = 1 << 31;
const HAS_ZONE: u32 = 1 << 10;
const LOW_BITS: u32 = HAS_ZONE - 1;
const FLOAT_BITS: u32 = !WON & !(2 * HAS_ZONE - 1);
/// Turns the digest of a position into that of its plan.
const PLANNED: u64 = 0x9e37_79b9_7f4a_7c15;
/// A plan's data is its cell and two logarithms, each as wide as the low bits.
const STEPS_OF_A_BIT: f32 = 16.0;

pub(crate) type WinKey = Key<WORDS, WORDS>;

/// How far the search of a position has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    pub pn: ProofNumber,
    /// How many of its moves have been looked at.
    pub opened: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Note {
    Open(Progress),
    /// The attacker, to move, has won with this move in a search that ended with this many nodes.
    Won {
        cell: Cell,
        has_zone: bool,
        nodes: f32,
    },
}

/// The move that [planning](super::plans) has chosen in a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plan {
    /// The attacker's best move, or the defender's reply that is not yet refuted.
    pub cell: Cell,
    /// The nodes that went into finding it.
    pub effort: f32,
    /// The position's value by [MCTS](super::mcts).
    pub value: f32,
}

impl Plan {
    /// A plan whose move does not come from MCTS, and so has no value.
    pub fn unjudged(cell: Cell, effort: f32) -> Plan {
        let value = 0.0;
        Plan {
            cell,
            effort,
            value,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Memory {
    /// By digest, which is inverted where the defender is to move.
    pub notes: Cache<1, 0, 0>,
    /// The move and zone of each win, by both sides' stones.
    pub wins: Cache<WORDS, WORDS, WORDS>,
    /// Keyed as the notes are.
    pub predictions: Predictions,
    /// The most that one Monte Carlo tree may take.
    pub tree_bytes: usize,
}

impl Memory {
    pub fn new() -> Memory {
        Memory {
            notes: Cache::new(),
            wins: Cache::new(),
            predictions: Cache::new(),
            tree_bytes: usize::MAX,
        }
    }

    pub fn bytes(&self) -> usize {
        self.notes.bytes() + self.wins.bytes() + self.predictions.bytes()
    }

    pub(crate) fn note(&self, digest: u64) -> Option<Note> {
        let data = self.notes.get(&key(digest))?.data;
        let (float, low) = (f32::from_bits(data & FLOAT_BITS), data & LOW_BITS);
        Some(match data & WON {
            0 => Note::Open(Progress {
                pn: float.min(INFINITE),
                opened: low as usize,
            }),
            _ => Note::Won {
                cell: Cell::new(low as usize % (64 * WORDS)),
                has_zone: data & HAS_ZONE != 0,
                nodes: float,
            },
        })
    }

    /// Stores progress, unless another thread has won the position meanwhile. The proof number is
    /// rounded up.
    pub(crate) fn note_progress(&self, digest: u64, progress: Progress, nodes: u64) {
        if !matches!(self.note(digest), Some(Note::Won { .. })) {
            let pn = (progress.pn.to_bits() + 2 * HAS_ZONE - 1) & FLOAT_BITS;
            let data = pn | progress.opened as u32;
            self.notes.put(&key(digest), Cached::of(data), nodes);
        }
    }

    pub(crate) fn plan(&self, digest: u64) -> Option<Plan> {
        let data = self.notes.get(&key(digest ^ PLANNED))?.data;
        let field = |i: u32| (data >> (i * LOW_BITS.count_ones())) & LOW_BITS;
        Some(Plan {
            cell: Cell::new(field(0) as usize % (64 * WORDS)),
            effort: exp2(field(1) as f32 / STEPS_OF_A_BIT),
            value: field(2) as f32 / STEPS_OF_A_BIT,
        })
    }

    pub(crate) fn note_plan(&self, digest: u64, plan: Plan) {
        let steps = |bits: f32| LOW_BITS.min((bits * STEPS_OF_A_BIT).round() as u32);
        let fields = [
            steps(plan.value),
            steps(log2(plan.effort)),
            plan.cell.index() as u32,
        ];
        let data = (fields.iter()).fold(0, |data, field| data << LOW_BITS.count_ones() | field);
        (self.notes).put(&key(digest ^ PLANNED), Cached::of(data), plan.effort as u64);
    }

    /// Stores a win, and returns it as it will be recalled. A proof outlasts other entries.
    pub(crate) fn note_win(&self, board: &ThreatBoard, win: Win, nodes: u64) -> Win {
        let (cell, set) = (win.cell.index() as u32, win.zone.near);
        let has_zone = u32::from(win.zone.bears_one_stone()) * HAS_ZONE;
        let data = WON | (nodes as f32).to_bits() & FLOAT_BITS | has_zone | cell;
        (self.notes).put(&key(board.digest), Cached::of(data), 16 * nodes);
        let (data, set) = (has_zone | cell, set & (board.free | board.stones[1]));
        // A win without a zone rests on many others, so it is kept even if it was quick to find.
        let nodes = if has_zone == 0 { 64 * nodes } else { nodes };
        let key = key_of_win(&board.layout.game, board.attacker, board.stones);
        (self.wins).put(&key, Cached { data, set }, nodes);
        let zone = Zone::for_one_stone(win.zone.near);
        Win { zone, ..win }
    }

    /// The win with the attacker to move, given his stones and the defender's.
    pub fn win(&self, game: &Game, attacker: Side, stones: [CellSet; 2]) -> Option<Win> {
        let Cached { data, set } = self.wins.get(&key_of_win(game, attacker, stones))?;
        Some(Win {
            cell: Cell::new((data & LOW_BITS) as usize),
            zone: match data & HAS_ZONE {
                0 => Zone::ALL,
                _ => Zone::for_one_stone(set),
            },
        })
    }
}

pub(crate) fn key_of_win(game: &Game, attacker: Side, stones: [CellSet; 2]) -> WinKey {
    let key = Key(stones[0], stones[1]);
    match game.rules().can_foul(!attacker) {
        true => key.inverted(game.shape().cell_count()),
        false => key,
    }
}

fn key(digest: u64) -> Key<1, 0> {
    Key(Bits([digest]), Bits::EMPTY)
}

/// Whether a note's data stands for a win.
pub(crate) fn is_won(data: u32) -> bool {
    data & WON != 0
}

/// Whether a win's data from a file can be used without harm on a board of this many cells.
pub(crate) fn is_valid_win(data: u32, cell_count: usize) -> bool {
    ((data & !HAS_ZONE) as usize) < cell_count
}
