//! The same games for the `minimax` crate: bitboards, central moves first, and its parallel search.

use std::sync::OnceLock;

use linesum::{Game, Rules, Shape};
use minimax::{
    Evaluation, Evaluator, IterativeOptions, ParallelOptions, ParallelSearch, Strategy, Winner,
};

/// The lines, and the cells with the most lines first. The crate's traits have no `self` to hold them.
static BOARD: OnceLock<(Vec<u64>, Vec<u64>)> = OnceLock::new();

#[derive(Clone, Default)]
struct Stones {
    mover: u64,
    other: u64,
}

#[derive(Clone)]
struct InARow;

impl minimax::Game for InARow {
    type S = Stones;
    type M = u8;

    fn generate_moves(stones: &Stones, moves: &mut Vec<u8>) -> Option<Winner> {
        Self::get_winner(stones).or_else(|| {
            let free = BOARD
                .wait()
                .1
                .iter()
                .filter(|&cell| cell & (stones.mover | stones.other) == 0);
            moves.extend(free.map(|cell| cell.trailing_zeros() as u8));
            None
        })
    }

    fn apply(stones: &mut Stones, cell: u8) -> Option<Stones> {
        Some(Stones {
            mover: stones.other,
            other: stones.mover | 1 << cell,
        })
    }

    fn get_winner(stones: &Stones) -> Option<Winner> {
        let (lines, cells) = BOARD.wait();
        let is_full = (stones.mover | stones.other).count_ones() as usize == cells.len();
        match lines.iter().any(|line| line & !stones.other == 0) {
            true => Some(Winner::PlayerJustMoved),
            false => is_full.then_some(Winner::Draw),
        }
    }

    fn zobrist_hash(stones: &Stones) -> u64 {
        let hash = (stones.mover << 32 | stones.other).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash ^ hash >> 32)
            .wrapping_mul(0xd6e8_feb8_6659_fd93)
            .rotate_left(32)
    }
}

impl Evaluator for InARow {
    type G = InARow;

    fn evaluate(&self, _: &Stones) -> Evaluation {
        0
    }
}

/// The result of the empty board, which must have at most 32 cells.
pub fn solve(shape: Shape, k: usize) -> &'static str {
    let game = Game::new(shape, k, Rules::default()).unwrap();
    let lines: Vec<u64> = game
        .lines()
        .map(|line| line.iter().map(|cell| 1 << cell.index()).sum())
        .collect();
    let mut cells: Vec<u64> = shape.cells().map(|cell| 1 << cell.index()).collect();
    cells.sort_by_key(|cell| lines.iter().filter(|&line| line & cell == 0).count());
    BOARD.set((lines, cells)).unwrap();
    let table_bytes = 1 << (shape.cell_count() + 8).min(28);
    let options = IterativeOptions::new().with_table_byte_size(table_bytes);
    let mut search = ParallelSearch::new(InARow, options, ParallelOptions::new());
    search.set_max_depth(shape.cell_count() as u8);
    search.choose_move(&Stones::default());
    ["o", "draw", "x"][(search.root_value().signum() + 1) as usize]
}
