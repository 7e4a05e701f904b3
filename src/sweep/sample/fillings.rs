//! Random positions of a given size, by importance sampling.
//!
//! A *filling* is a choice of cells that respects gravity, with half of them X's. Fillings are easy to
//! count and to draw evenly. Their cells are coloured one by one, never so that the position becomes
//! illegal, and the weight is the chance that an even draw would have done the same.

use fastrand::Rng;

use super::super::entry::turn_at;
use super::undo;
use crate::game::{Cell, CellSet, Game, Position, Side};

pub(crate) struct Fillings {
    game: Game,
    /// Without gravity each cell is a column of its own.
    height: usize,
    /// For each number of columns and of stones, the ways to share the stones among those columns.
    ways: Vec<Vec<f64>>,
    /// For each number of stones, the ways to choose X's.
    colourings: Vec<f64>,
}

/// A position that some game reaches.
pub(crate) struct Filling {
    /// X's stones, and O's.
    stones: [CellSet; 2],
    /// At most 1. Its mean over all draws, with 0 for a failure, is the share of fillings that are reached.
    pub weight: f64,
    /// Whether the search for such a game gave up.
    pub is_doubtful: bool,
}

impl Filling {
    pub fn position(&self, game: &Game) -> Option<Position> {
        let stone = |cell| {
            [Side::X, Side::O]
                .into_iter()
                .find(|&side| self.stones[side as usize].has(cell))
        };
        let cells = Vec::from_iter(game.shape().cells().map(stone));
        Position::from_cells(game, &cells, Some(turn_at(cells.iter().flatten().count()))).ok()
    }
}

impl Fillings {
    pub fn of(game: &Game) -> Fillings {
        let cells = game.shape().cell_count();
        let height = if game.rules().gravity {
            cells / game.shape().last_stride()
        } else {
            1
        };
        let mut ways = vec![Vec::from_iter(
            (0..=cells).map(|stones| f64::from(stones == 0)),
        )];
        for fewer in 0..cells / height {
            let sum = |stones: usize| {
                ways[fewer][stones.saturating_sub(height)..=stones]
                    .iter()
                    .sum()
            };
            ways.push((0..=cells).map(sum).collect());
        }
        let mut colourings = vec![1.0];
        for stones in 1..=cells {
            colourings.push(colourings[stones - 1] * stones as f64 / stones.div_ceil(2) as f64);
        }
        Fillings {
            game: game.clone(),
            height,
            ways,
            colourings,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The sets of cells that this many stones can occupy.
    pub fn occupancies(&self, stones: usize) -> f64 {
        self.ways[self.ways.len() - 1][stones]
    }

    /// The fillings with this many stones.
    pub fn count(&self, stones: usize) -> f64 {
        self.occupancies(stones) * self.colourings[stones]
    }

    /// `None` if no game reaches the filling that is drawn.
    pub fn draw(&self, stones: usize, rng: &mut Rng) -> Option<Filling> {
        let occupied = self.draw_cells(stones, rng);
        let mut board = Colouring {
            game: &self.game,
            sums: vec![0; self.game.lines().len()],
            stones: [CellSet::EMPTY; 2],
            uncoloured: occupied,
            last_moves: self.game.uncovered(occupied),
            turn: turn_at(stones),
        };
        let (mut left, mut weight) = ([stones.div_ceil(2), stones / 2], 1.0);
        for cell in occupied.cells() {
            board.uncoloured.toggle(cell);
            let [as_x, as_o] = board.last_moves_after(cell);
            let allowed = [
                left[0] * usize::from(as_x.is_some()),
                left[1] * usize::from(as_o.is_some()),
            ];
            let choices = Some(allowed[0] + allowed[1]).filter(|&choices| choices > 0)?;
            weight *= choices as f64 / (left[0] + left[1]) as f64;
            let (side, last_moves) = if rng.usize(..choices) < allowed[0] {
                (Side::X, as_x)
            } else {
                (Side::O, as_o)
            };
            left[side as usize] -= 1;
            board.last_moves = last_moves?;
            board.put(cell, side);
        }
        let is_reached = match self.game.rules().allows_any_order() {
            true => Some(true),
            false => undo::is_reached(&self.game, board.stones, board.last_moves),
        };
        (is_reached != Some(false)).then_some(Filling {
            stones: board.stones,
            weight,
            is_doubtful: is_reached.is_none(),
        })
    }

    fn draw_cells(&self, mut stones: usize, rng: &mut Rng) -> CellSet {
        let (mut occupied, columns) = (CellSet::EMPTY, self.ways.len() - 1);
        for column in (0..columns).rev() {
            let (mut luck, mut height) = (rng.f64() * self.ways[column + 1][stones], 0);
            while height < self.height.min(stones) && luck >= self.ways[column][stones - height] {
                luck -= self.ways[column][stones - height];
                height += 1;
                occupied.insert_index((self.height - height) * columns + column);
            }
            stones -= height;
        }
        occupied
    }
}

/// A filling whose cells are being given their sides.
struct Colouring<'a> {
    game: &'a Game,
    sums: Vec<i8>,
    stones: [CellSet; 2],
    uncoloured: CellSet,
    /// The uncovered cells that lie on every line so far.
    last_moves: CellSet,
    turn: Side,
}

impl Colouring<'_> {
    fn put(&mut self, cell: Cell, side: Side) {
        self.stones[side as usize].toggle(cell);
        for &line in self.game.lines_through(cell) {
            self.sums[usize::from(line)] += side.sign();
        }
    }

    /// What `last_moves` becomes with a stone of X on this cell, and with one of O. `None` if the side to
    /// move gets a line, or no one move can have made all those of the other.
    fn last_moves_after(&self, cell: Cell) -> [Option<CellSet>; 2] {
        let (k, mut after) = (self.game.k() as i8, [Some(self.last_moves); 2]);
        // A line counts from when its last cell or flank is coloured.
        for (lines, own_stones) in [
            (self.game.lines_through(cell), 1),
            (self.game.lines_beside(cell), 0),
        ] {
            for line in lines.iter().map(|&line| usize::from(line)) {
                if self.sums[line].abs() + own_stones < k {
                    continue;
                }
                for side in [Side::X, Side::O] {
                    let sum = self.sums[line] + own_stones * side.sign();
                    let owner = if sum > 0 { Side::X } else { Side::O };
                    if sum.abs() == k && self.counts(line, owner, cell, side) {
                        let cells = CellSet::from_iter(self.game.line(line).iter().copied());
                        let shared = after[side as usize].map(|last_moves| last_moves & cells);
                        after[side as usize] =
                            shared.filter(|shared| owner != self.turn && !shared.is_empty());
                    }
                }
            }
        }
        after
    }

    /// Whether a line's flanks are settled and allow it, once `cell` has a stone of `side`.
    fn counts(&self, line: usize, owner: Side, cell: Cell, side: Side) -> bool {
        let mut stones = self.stones;
        stones[side as usize].toggle(cell);
        let is_settled = !self
            .game
            .flanks(line)
            .into_iter()
            .flatten()
            .any(|flank| self.uncoloured.has(flank));
        is_settled
            && self.game.flanks_allow(
                line,
                owner,
                [&stones[owner as usize], &stones[!owner as usize]],
            )
    }
}
