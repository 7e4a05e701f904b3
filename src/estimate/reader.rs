//! Two ways to read the patterns of a board, and to follow them from move to move.

use super::network::Family;
use super::pattern::{self, Pattern, REACH, Threat, Windows};
use crate::game::{Cell, CellSet, Game, Position, Shape, Side};

/// One of an empty cell's patterns has changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub cell: Cell,
    pub old: Pattern,
    pub new: Pattern,
}

pub(super) enum Reader {
    Windows(WindowReader),
    Lines(LineReader),
}

impl Reader {
    pub fn new(position: &Position) -> Reader {
        match Family::of(position.game()) {
            Family::Five => Reader::Windows(WindowReader::new(position)),
            _ => Reader::Lines(LineReader::new(position)),
        }
    }

    /// The patterns of an empty cell.
    pub fn patterns(&self, cell: Cell, empty: &CellSet, mut take: impl FnMut(Pattern)) {
        match self {
            Reader::Windows(reader) => {
                let windows = &reader.windows[cell.index() * DIRECTIONS..][..DIRECTIONS];
                windows.iter().for_each(|&window| take(reader.read(window)));
            }
            Reader::Lines(reader) => {
                let lines = reader.game.lines_through(cell).iter();
                lines.for_each(|&line| take(reader.read(line.into())));
                take(reader.place(cell, empty));
            }
        }
    }

    /// Adds a stone, and lists what that changes for the cells that are still `empty`.
    #[inline(always)]
    pub fn put(&mut self, cell: Cell, side: Side, empty: &CellSet, changes: &mut Vec<Change>) {
        match self {
            Reader::Windows(reader) => reader.put(cell, side, empty, changes),
            Reader::Lines(reader) => reader.put(cell, side, empty, changes),
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: Cell, side: Side) {
        match self {
            Reader::Windows(reader) => reader.toggle(cell, side),
            Reader::Lines(reader) => {
                for &line in reader.game.lines_through(cell) {
                    reader.counts[usize::from(line)][side as usize] -= 1;
                }
            }
        }
    }
}

const DIRECTIONS: usize = 4;
const NEIGHBOURS: usize = 2 * REACH;
/// Stands for the cells off the board. Its windows are written to, and mean nothing.
const OUTSIDE: u16 = Shape::MAX_CELLS as u16;

/// For five in a row on a plane: a cell has a pattern for each direction, from a table of windows.
pub(super) struct WindowReader {
    table: &'static Windows,
    /// For each cell and direction. The length is a power of two, which spares a bounds check.
    windows: Box<[u16; 2 * Shape::MAX_CELLS * DIRECTIONS]>,
    neighbours: Vec<[[u16; NEIGHBOURS]; DIRECTIONS]>,
}

impl WindowReader {
    fn new(position: &Position) -> WindowReader {
        let (shape, wraps) = (position.game().shape(), position.game().rules().torus);
        let moved = |from: usize, by: isize, axis: usize| match wraps {
            true => (from as isize + by).rem_euclid(shape.side(axis) as isize) as usize,
            false => from.wrapping_add_signed(by),
        };
        let neighbours = |cell: Cell| {
            let [x, y, ..] = shape.coordinates(cell);
            [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(dx, dy)| {
                [-4, -3, -2, -1, 1, 2, 3, 4].map(|steps| {
                    let at = [moved(x, dx * steps, 0), moved(y, dy * steps, 1), 0, 0];
                    shape.cell_at(at).map_or(OUTSIDE, Cell::number)
                })
            })
        };
        let mut reader = WindowReader {
            table: pattern::five_in_a_row(position.game().rules()),
            windows: Box::new([0; _]),
            neighbours: shape.cells().map(neighbours).collect(),
        };
        for (window, row) in (reader.windows.iter_mut()).zip(reader.neighbours.as_flattened()) {
            let outside = (0..NEIGHBOURS).filter(|&i| row[i] == OUTSIDE);
            *window = outside.map(|i| 0x101 << i).sum();
        }
        for side in [Side::X, Side::O] {
            (position.stones(side).cells()).for_each(|cell| reader.toggle(cell, side));
        }
        reader
    }

    #[inline(always)]
    fn read(&self, window: u16) -> Pattern {
        self.table[usize::from(window)]
    }

    /// Visits each neighbour of `cell`, with its window and the bit that the stone has in it.
    #[inline(always)]
    fn each_window(&mut self, cell: Cell, side: Side, mut visit: impl FnMut(u16, &mut u16, u16)) {
        for (direction, row) in self.neighbours[cell.index()].iter().enumerate() {
            for (i, &neighbour) in row.iter().enumerate() {
                let at = (usize::from(neighbour) * DIRECTIONS + direction) % self.windows.len();
                let bit = 0x80 << (8 * side as usize) >> i;
                visit(neighbour, &mut self.windows[at], bit);
            }
        }
    }

    #[inline(always)]
    fn toggle(&mut self, cell: Cell, side: Side) {
        self.each_window(cell, side, |_, window, bit| *window ^= bit);
    }

    #[inline(always)]
    fn put(&mut self, cell: Cell, side: Side, empty: &CellSet, changes: &mut Vec<Change>) {
        let (table, start) = (self.table, changes.len());
        changes.extend([Change::default(); DIRECTIONS * NEIGHBOURS]);
        let (found, mut count) = (&mut changes[start..][..DIRECTIONS * NEIGHBOURS], 0);
        self.each_window(cell, side, |neighbour, window, bit| {
            let (cell, old) = (Cell::new(neighbour.into()), table[usize::from(*window)]);
            *window ^= bit;
            let new = table[usize::from(*window)];
            // Writing every change and counting only the true ones needs no branch.
            found[count % found.len()] = Change { cell, old, new };
            count += usize::from((old != new) & empty.has(cell) & (neighbour != OUTSIDE));
        });
        changes.truncate(start + count);
    }

    /// The cells on which a stone of the other side leaves `side` fewer than two fours at `cell`,
    /// where it has `fours` now.
    pub fn defences(&self, cell: Cell, side: Side, fours: u8) -> CellSet {
        let fours_in = |window| self.read(window).tally().fours(side);
        let mut defences = CellSet::of(cell);
        for (direction, row) in self.neighbours[cell.index()].iter().enumerate() {
            let window = self.windows[cell.index() * DIRECTIONS + direction];
            let elsewhere = fours - fours_in(window);
            for i in (0..NEIGHBOURS).filter(|i| elsewhere < fours && window & 0x101 << i == 0) {
                if elsewhere + fours_in(window | 1 << (8 * !side as usize + i)) < 2 {
                    defences.insert_index(row[i].into());
                }
            }
        }
        defences
    }
}

/// For any game: a cell has a pattern for each line through it, and one for its place.
pub(super) struct LineReader {
    game: Game,
    /// Each side's stones in each line.
    counts: Vec<[u8; 2]>,
    /// The side that moves last if the board fills.
    last: Side,
}

impl LineReader {
    fn new(position: &Position) -> LineReader {
        let (game, turn) = (position.game().clone(), position.turn());
        let stones = [Side::X, Side::O].map(|side| position.stones(side));
        let count =
            |line: &[Cell]| stones.map(|s| line.iter().filter(|&&c| s.has(c)).count() as u8);
        LineReader {
            counts: game.lines().map(count).collect(),
            last: [!turn, turn][position.empty_count() % 2],
            game,
        }
    }

    fn read(&self, line: usize) -> Pattern {
        let threat = |own: u8, other: u8| match other {
            0 => Threat::of_line(self.game.k() as u8 - own),
            _ => Threat::Dead,
        };
        let [x, o] = self.counts[line];
        Pattern::new(threat(x, o), threat(o, x))
    }

    fn place(&self, cell: Cell, empty: &CellSet) -> Pattern {
        let below = std::iter::successors(self.game.support(cell), |&c| self.game.support(c));
        self.place_over(cell, below.take(2).filter(|&c| empty.has(c)).count())
    }

    fn place_over(&self, cell: Cell, gap: usize) -> Pattern {
        let above = match self.game.rules().gravity {
            true => cell.index() / self.game.shape().last_stride(),
            false => 0,
        };
        Pattern::of_place(gap, [self.last, !self.last][above % 2])
    }

    fn put(&mut self, cell: Cell, side: Side, empty: &CellSet, changes: &mut Vec<Change>) {
        for &line in self.game.lines_through(cell) {
            let line = usize::from(line);
            let old = self.read(line);
            self.counts[line][side as usize] += 1;
            let new = self.read(line);
            if old != new {
                let cells = self.game.line(line).iter().filter(|&&cell| empty.has(cell));
                changes.extend(cells.map(|&cell| Change { cell, old, new }));
            }
        }
        let next = |&cell: &Cell| above(&self.game, cell);
        for (gap, cell) in std::iter::successors(next(&cell), next).take(2).enumerate() {
            let (old, new) = (self.place_over(cell, gap + 1), self.place_over(cell, gap));
            changes.push(Change { cell, old, new });
        }
    }
}

/// The cell that rests on this one, under gravity.
#[inline(always)]
pub(super) fn above(game: &Game, cell: Cell) -> Option<Cell> {
    let index = || cell.index().checked_sub(game.shape().last_stride());
    game.rules().gravity.then(index)?.map(Cell::new)
}
