//! Counting positions and games with no search, by sums over subsets, where moves may come in any order.
//!
//! A position is then reached exactly if the side to move has no line, and the other's lines share a
//! cell. So for each set of the other's stones it is enough to know how many sets without a line fit in the
//! cells that are left. The zeta transform gives that for all sets at once. Burnside's lemma gives the
//! classes, from the positions that each rotation or reflection keeps.

use fearless_simd::{Level, dispatch};
use num_bigint::BigUint;
use rayon::prelude::*;

use super::PlyStats;
use super::counts::{ByOutcome, GameCount, PositionCounts};
use crate::game::{Cell, Game, Outcome, Symmetry};
use crate::sweep::{BudgetError, Estimate, Usage, turn_at};

const MOST_CELLS: usize = u32::BITS as usize;
/// For each set: its sum, and its size and shared cells on the whole board and among cycles.
const BYTES_OF_A_SET: f64 = 6.1;
/// The rough cost of a set in one transform.
const SECONDS_OF_A_SET: f64 = 3e-9;
/// This many sets fit in a near cache, and are transformed together.
const BLOCK: usize = 1 << 15;
/// In place of the number of shared cells, for a set that has no line.
const LINELESS: u8 = u8::MAX;

/// What counting up to this ply takes, given the game's positions. `None` if the method does not serve it.
pub(super) fn estimate(game: &Game, last_ply: usize, of_positions: Estimate) -> Option<Estimate> {
    let cells = game.shape().cell_count();
    let (sets, transforms) = (2_f64.powi(cells as i32), (last_ply / 2 + 1) as f64);
    (game.rules().allows_any_order() && cells <= MOST_CELLS).then_some(Estimate {
        memory: sets * BYTES_OF_A_SET,
        cpu_seconds: sets * transforms * SECONDS_OF_A_SET,
        nodes: sets * transforms,
        ..of_positions
    })
}

/// The counts of each ply up to `last_ply` that a game reaches.
pub(super) fn count(
    game: &Game,
    last_ply: usize,
    usage: &Usage,
) -> Result<Vec<PlyStats>, BudgetError> {
    let bytes = (2_f64.powi(game.shape().cell_count() as i32) * BYTES_OF_A_SET) as usize;
    usage.reserve(bytes)?;
    let board = Sets::of_board(game);
    let all = board.count(last_ply, usage)?;
    let mut kept = all.clone();
    for turn in &game.isometries()[1..] {
        let counts = board.kept_by(turn, game).count(last_ply, usage)?;
        (kept.iter_mut().zip(counts)).for_each(|(sum, tally)| *sum = sum.plus(tally));
    }
    usage.release(bytes);
    let reached = all
        .iter()
        .zip(kept)
        .take_while(|(all, _)| all.lineless + all.finished > 0);
    let plies = reached.enumerate().map(|(ply, (all, kept))| PlyStats {
        ply,
        positions: all.positions(game, ply, 1),
        positions_up_to_symmetry: kept.positions(game, ply, game.isometries().len() as u64),
        games: all.games(game, ply),
    });
    Ok(plies.collect())
}

/// Sets of cells, each a union of some disjoint parts, and numbered by a bit for each part.
struct Sets {
    sizes: Vec<u8>,
    /// How many cells lie on all the lines within each set.
    shared: Vec<u8>,
}

impl Sets {
    fn of_board(game: &Game) -> Sets {
        let mut shared = vec![u32::MAX; 1 << game.shape().cell_count()];
        // A side has only half the cells, so a line of 32 is never its own.
        for line in game.lines().map(mask) {
            shared[line as usize] = line;
        }
        transform(&mut shared, |a, b| a & b);
        let count = |&cells: &u32| {
            if cells == u32::MAX {
                LINELESS
            } else {
                cells.count_ones() as u8
            }
        };
        Sets {
            sizes: (0..shared.len())
                .map(|set| set.count_ones() as u8)
                .collect(),
            shared: shared.iter().map(count).collect(),
        }
    }

    /// Those of the board's sets that a symmetry keeps: the unions of its cycles.
    fn kept_by(&self, symmetry: &Symmetry, game: &Game) -> Sets {
        let mut unions = vec![0];
        for start in game.shape().cells() {
            let next = |&cell: &Cell| Some(symmetry.apply(cell)).filter(|&next| next != start);
            let cycle = Vec::from_iter(std::iter::successors(Some(start), next));
            if cycle.iter().all(|&cell| cell >= start) {
                let (cycle, half) = (mask(&cycle), unions.len());
                unions.extend_from_within(..);
                unions[half..].iter_mut().for_each(|union| *union |= cycle);
            }
        }
        let of = |all: &[u8]| unions.iter().map(|&set| all[set as usize]).collect();
        Sets {
            sizes: of(&self.sizes),
            shared: of(&self.shared),
        }
    }

    /// The positions of each ply in which both sides' stones are among these sets.
    fn count(&self, last_ply: usize, usage: &Usage) -> Result<Vec<Tally>, BudgetError> {
        let (mut tallies, mut within) = (Vec::new(), vec![0_u32; self.sizes.len()]);
        let blocks = || {
            self.sizes
                .par_chunks(BLOCK)
                .zip(self.shared.par_chunks(BLOCK))
        };
        // The side to move has this many stones in two plies: the other has as many, and then one more.
        for size in 0..=(last_ply / 2) as u8 {
            usage.advance(within.len())?;
            (within.par_chunks_mut(BLOCK).zip(blocks())).for_each(|(within, (sizes, shared))| {
                for (within, (&own, &shared)) in within.iter_mut().zip(sizes.iter().zip(shared)) {
                    *within = u32::from((own == size) & (shared == LINELESS));
                }
            });
            transform(&mut within, u32::wrapping_add);
            // A set's complement is as far from the end as the set is from the start.
            let tally = |(within, (sizes, shared)): (&[u32], (&[u8], &[u8]))| dispatch!(Level::new(), _ => [Tally::of(size, sizes, shared, within), Tally::of(size + 1, sizes, shared, within)]);
            let add = |a: [Tally; 2], b: [Tally; 2]| [a[0].plus(b[0]), a[1].plus(b[1])];
            tallies.extend(
                (within.par_rchunks(BLOCK).zip(blocks()).map(tally)).reduce(Default::default, add),
            );
        }
        tallies.truncate(last_ply + 1);
        Ok(tallies)
    }
}

fn mask(cells: &[Cell]) -> u32 {
    cells.iter().map(|cell| 1 << cell.index()).sum()
}

/// The zeta transform: combines each set's number with those of all its subsets.
fn transform(numbers: &mut [u32], combine: impl Fn(u32, u32) -> u32 + Copy + Sync) {
    #[inline(always)]
    fn merge(without: &[u32], with: &mut [u32], combine: impl Fn(u32, u32) -> u32) {
        (with.iter_mut().zip(without)).for_each(|(with, &without)| *with = combine(*with, without));
    }

    #[inline(always)]
    fn pass(numbers: &mut [u32], half: usize, combine: impl Fn(u32, u32) -> u32 + Copy) {
        for pair in numbers.chunks_exact_mut(2 * half) {
            let (without, with) = pair.split_at_mut(half);
            merge(without, with, combine);
        }
    }

    if numbers.len() <= BLOCK {
        return dispatch!(Level::new(), _ => {
            // Short runs become vector code only where the compiler knows their length.
            pass(numbers, 1, combine);
            pass(numbers, 2, combine);
            pass(numbers, 4, combine);
            pass(numbers, 8, combine);
            pass(numbers, 16, combine);
            for bit in 5..numbers.len().ilog2() {
                pass(numbers, 1 << bit, combine);
            }
        });
    }
    let (without, with) = numbers.split_at_mut(numbers.len() / 2);
    rayon::join(|| transform(without, combine), || transform(with, combine));
    let blocks = without.par_chunks(BLOCK).zip(with.par_chunks_mut(BLOCK));
    blocks.for_each(|(without, with)| merge(without, with, combine));
}

/// The positions of one ply.
#[derive(Clone, Copy, Default)]
struct Tally {
    lineless: u64,
    finished: u64,
    /// The finished ones, each counted for every move that can have finished it.
    last_moves: u64,
}

impl Tally {
    /// For the sets of this size as the stones of the side that has just moved. `within` runs the other way.
    #[inline(always)]
    fn of(size: u8, sizes: &[u8], shared: &[u8], within: &[u32]) -> Tally {
        let mut tally = Tally::default();
        for ((&own, &shared), &others) in sizes.iter().zip(shared).zip(within.iter().rev()) {
            let others = u64::from(others) * u64::from(own == size);
            let last_moves = u64::from(shared) * u64::from(shared != LINELESS);
            tally.lineless += others * u64::from(shared == LINELESS);
            tally.finished += others * u64::from(last_moves > 0);
            tally.last_moves += others * last_moves;
        }
        tally
    }

    fn plus(self, other: Tally) -> Tally {
        Tally {
            lineless: self.lineless + other.lineless,
            finished: self.finished + other.finished,
            last_moves: self.last_moves + other.last_moves,
        }
    }

    /// Who has won if the last move of this ply completed a line, and whether the board is full.
    fn endings(game: &Game, ply: usize) -> (Outcome, bool) {
        let winner = if game.rules().misere {
            turn_at(ply)
        } else {
            !turn_at(ply)
        };
        (Outcome::Win(winner), ply == game.shape().cell_count())
    }

    fn positions(self, game: &Game, ply: usize, divisor: u64) -> PositionCounts {
        let ((by_line, is_full), mut ends) = (Tally::endings(game, ply), ByOutcome::default());
        ends[by_line] = self.finished / divisor;
        ends.draw = u64::from(is_full) * self.lineless / divisor;
        PositionCounts {
            total: (self.lineless + self.finished) / divisor,
            terminal: ends[by_line] + ends.draw,
            by_result: None,
            terminal_by_result: ends,
        }
    }

    /// A game is its last move, and an order of the other stones of each side.
    fn games(self, game: &Game, ply: usize) -> ByOutcome<GameCount> {
        let orders =
            |stones: usize| -> BigUint { (1..=stones).map(|stone| stone.div_ceil(2)).product() };
        let ((by_line, is_full), mut games) = (Tally::endings(game, ply), ByOutcome::default());
        games[by_line] = GameCount(orders(ply.saturating_sub(1)) * self.last_moves);
        games.draw = GameCount(orders(ply) * self.lineless * u64::from(is_full));
        games
    }
}
