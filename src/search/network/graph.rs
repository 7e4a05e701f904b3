//! What the [network](super) sees of a position: which free cells lie on which live lines.

use crate::game::{Cell, CellSet, Shape};
use crate::search::board::wide::Role::{self, Attacker, Defender};
use crate::search::board::wide::{ThreatBoard, WIDEST_GAP};

/// A line's kind is its side and its gap, from 2 up. Forced moves are never asked about.
pub(crate) const KINDS: usize = 2 * (WIDEST_GAP - 1);

/// A *ray* is one side's lines through one cell in one direction. Its *pattern* is the side and how
/// many of them have each gap, up to the gap itself. So an open three differs from two closed ones.
pub(crate) const PATTERNS: usize = 2 * PATTERNS_OF_A_SIDE;
const PATTERNS_OF_A_SIDE: usize = 3 * 4 * 5;
/// The bits of each count of a ray's lines.
const COUNT_BITS: usize = 5;

/// The cells that a line needs, as indices into [`Graph::cells`].
pub(crate) type Needs = [u16; WIDEST_GAP];

#[derive(Clone, Default)]
pub(crate) struct Graph {
    /// The free cells on the lines.
    pub cells: Vec<Cell>,
    /// The same cells.
    pub set: CellSet,
    /// For each of them, its nearness to the edge, and 1 if it is marked or −1 if renju forbids it to X.
    pub inputs: Vec<[f32; 2]>,
    /// The live lines of each kind that hold a stone.
    pub lines: [Vec<Needs>; KINDS],
    /// Each ray's cell and pattern.
    pub rays: Vec<[u16; 2]>,
    /// Scratch space: line counts by cell and direction.
    counts: Vec<u16>,
}

impl Graph {
    #[inline(always)]
    pub fn read(&mut self, board: &ThreatBoard, marked: CellSet) {
        let mut touched = CellSet::EMPTY;
        for (kind, lines) in self.lines.iter_mut().enumerate() {
            let role = [Attacker, Defender][2 * kind / KINDS];
            touched |= list(board, role, 2 + kind % (KINDS / 2), lines);
        }
        let mut indices = [0; Shape::MAX_CELLS];
        self.cells.clear();
        self.inputs.clear();
        self.set = touched & board.free;
        for cell in self.set.cells() {
            indices[cell.index() % Shape::MAX_CELLS] = self.cells.len() as u16;
            self.cells.push(cell);
            let near_edge = board.layout.edge_nearness[cell.index()];
            self.inputs.push([near_edge, f32::from(marked.has(cell))]);
        }
        if board.layout.game.rules().renju {
            for cell in (forbidden(board) & self.set).cells() {
                self.inputs[usize::from(indices[cell.index()])][1] = -1.0;
            }
        }
        self.rays.clear();
        for side in 0..2 {
            let first = self.rays.len();
            (self.counts).resize(self.cells.len() * board.layout.direction_count, 0);
            self.spell::<2>(board, &indices, side);
            self.spell::<3>(board, &indices, side);
            self.spell::<4>(board, &indices, side);
            for [_, pattern] in &mut self.rays[first..] {
                let counts = usize::from(self.counts[usize::from(*pattern)]);
                let count =
                    |gap: usize| gap.min((counts >> (COUNT_BITS * (gap - 2))) % (1 << COUNT_BITS));
                let number = (count(2) * 4 + count(3)) * 5 + count(4);
                *pattern = (side * PATTERNS_OF_A_SIDE + number) as u16;
            }
            self.counts.clear();
        }
    }

    /// Replaces each line's number with the indices of its free cells, and counts it in their rays.
    /// Until `read` works out the patterns, a ray holds the index of its counts instead.
    #[inline(always)]
    fn spell<const GAP: usize>(
        &mut self,
        board: &ThreatBoard,
        indices: &[u16; Shape::MAX_CELLS],
        side: usize,
    ) {
        let (lines, mut next) = (&mut self.lines[side * KINDS / 2 + GAP - 2], self.rays.len());
        self.rays.resize(next + GAP * lines.len(), [0; 2]);
        let (rays, counts) = (&mut self.rays[..], &mut self.counts[..]);
        let directions = board.layout.direction_count as u16;
        for needs in lines {
            let line = usize::from(needs[0]);
            let (cells, direction) = (board.needs::<GAP>(line), board.layout.directions[line]);
            for i in 0..GAP {
                needs[i] = indices[cells[i].index() % Shape::MAX_CELLS];
                let place = needs[i] * directions + direction;
                rays[next] = [needs[i], place];
                next += usize::from(counts[usize::from(place)] == 0);
                counts[usize::from(place)] += 1 << (COUNT_BITS * (GAP - 2));
            }
        }
        self.rays.truncate(next);
    }
}

/// Puts the number of each line of a kind at the start of an entry, and returns the lines' cells.
#[inline(always)]
fn list(board: &ThreatBoard, role: Role, gap: usize, lines: &mut Vec<Needs>) -> CellSet {
    lines.resize(board.listed(role, gap), Needs::default());
    let mut count = 0;
    // Freestyle's weights serve exact and caro too, and misjudge a row that lacks the lines which overhang it.
    let heeds_flanks = board.layout.game.rules().renju;
    // A branch here could not be predicted.
    for (line, has_gap) in board.listing(role, gap, 0) {
        let is_current = match heeds_flanks {
            true => has_gap && board.flanks_allow(role, line),
            false => has_gap,
        };
        lines[count][0] = line as u16;
        count += usize::from(is_current);
    }
    lines.truncate(count);
    let mut cells = CellSet::EMPTY;
    for needs in lines {
        cells |= board.layout.sets[usize::from(needs[0])];
    }
    cells
}

/// The cells that renju forbids to X.
#[inline(never)]
fn forbidden(board: &ThreatBoard) -> CellSet {
    // An open three lies on two lines. So a foul has a weight of 4, from these for each gap.
    const WEIGHTS: [(usize, u8); 3] = [(1, 4), (2, 2), (3, 1)];
    let x = if board.can_foul(Attacker) {
        Attacker
    } else {
        Defender
    };
    let (mut weights, mut suspects) = ([0_u8; Shape::MAX_CELLS], CellSet::EMPTY);
    for (gap, weight) in WEIGHTS {
        for (line, _) in board.listing(x, gap, 0).filter(|line| line.1) {
            for &cell in board.layout.game.line(line) {
                weights[cell.index()] += weight;
                if weights[cell.index()] >= 4 {
                    suspects.insert_index(cell.index());
                }
            }
        }
    }
    let suspects = (suspects & board.free).cells();
    suspects.filter(|&cell| board.forbids(x, cell)).collect()
}
