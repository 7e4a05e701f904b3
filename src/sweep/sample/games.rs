//! Counting move sequences by sequential Monte Carlo.
//!
//! A population of positions stands for all the sequences that have not ended. Their mean number of
//! moves is the factor by which the count grows (Knuth's estimate). A position with more moves leaves more
//! descendants, which keeps the estimate steady where nearly every game has ended.

use fastrand::Rng;

use super::PlySample;
use crate::game::{Cell, CellSet, Game, Outcome, Position, Side};

#[derive(Clone)]
struct Walker {
    position: Position,
    playable: Vec<Cell>,
}

/// An estimate for each ply up to `last_ply`. Its positions hold only if moves may come in any order.
pub(super) fn play(
    game: &Game,
    last_ply: usize,
    population: usize,
    rng: &mut Rng,
) -> Vec<PlySample> {
    let mut walkers = vec![Walker::new(game); population];
    let mut plies = vec![PlySample::NONE; last_ply + 1];
    (plies[0].positions, plies[0].ln_sequences) = (1.0, 0.0);
    // The sequences that each walker stands for, and the orders in which one position's stones can be played.
    let (mut ln_weight, mut ln_orders) = (-(population as f64).ln(), 0.0);
    for (stones, ply) in plies.iter_mut().enumerate().skip(1) {
        let own = stones.div_ceil(2) as f64;
        ln_orders += own.ln();
        let (mut moves, mut ending, mut positions) = (0, 0, 0.0);
        let mut survivors = Vec::with_capacity(population);
        for mut walker in walkers {
            let completing = walker.completing();
            let others = walker.playable.len() - completing.len();
            moves += walker.playable.len();
            ending += completing.len();
            // A finished position has fewer orders, since a cell of all its lines must come last.
            positions += others as f64;
            if game.rules().allows_any_order() {
                positions += (completing
                    .cells()
                    .map(|cell| own / walker.last_moves(cell) as f64))
                .sum::<f64>();
            }
            match others > 0 && walker.play_any_but(completing, rng) {
                true => survivors.push((walker, others)),
                false => ending += others,
            }
        }
        ply.positions = (ln_weight - ln_orders).exp() * positions;
        ply.ln_sequences = ln_weight + (moves as f64).ln();
        ply.ln_games = ln_weight + (ending as f64).ln();
        if survivors.is_empty() {
            break;
        }
        ln_weight += ((moves - ending) as f64 / population as f64).ln();
        walkers = resample(survivors, population, rng);
    }
    plies
}

/// Systematic resampling: copies of the walkers in proportion to their weights.
fn resample(weighted: Vec<(Walker, usize)>, population: usize, rng: &mut Rng) -> Vec<Walker> {
    let total: usize = weighted.iter().map(|(_, weight)| weight).sum();
    let (mut walkers, mut passed) = (Vec::with_capacity(population), rng.usize(..total));
    for (walker, weight) in weighted {
        passed += weight * population;
        walkers.extend(std::iter::repeat_n(walker, passed / total - walkers.len()));
    }
    walkers
}

/// The outcome and the length of a game in which every move is drawn evenly.
pub(crate) fn random_game(game: &Game, rng: &mut Rng) -> (Outcome, usize) {
    let mut walker = Walker::new(game);
    while walker.play_any_but(CellSet::EMPTY, rng) {}
    let end = walker.position;
    (end.outcome().unwrap_or(Outcome::Draw), end.stone_count())
}

impl Walker {
    fn new(game: &Game) -> Walker {
        let position = Position::empty(game, Side::X);
        let playable = position.moves().collect();
        Walker { position, playable }
    }

    /// The moves that complete a line.
    fn completing(&self) -> CellSet {
        let (position, occupied) = (&self.position, self.position.occupied());
        let cells = position.completing_cells(position.turn()).cells();
        cells
            .filter(|&cell| position.game().is_playable(&occupied, cell))
            .collect()
    }

    /// How many cells lie on all the lines that this move completes.
    fn last_moves(&self, cell: Cell) -> usize {
        let (game, sums) = (self.position.game(), self.position.line_sums());
        let short = self.position.turn().sign() * (game.k() as i8 - 1);
        let lines = game
            .lines_through(cell)
            .iter()
            .map(|&line| usize::from(line));
        let mut lines = lines
            .filter(|&line| sums[line] == short)
            .map(|line| game.line(line));
        let first = lines.next().unwrap_or_default().iter();
        first
            .filter(|cell| lines.clone().all(|line| line.contains(cell)))
            .count()
    }

    /// Plays one of the other moves at random, and says whether the game goes on.
    fn play_any_but(&mut self, avoided: CellSet, rng: &mut Rng) -> bool {
        let mut indices = std::iter::repeat_with(|| rng.usize(..self.playable.len()));
        let index = indices.find(|&index| !avoided.has(self.playable[index]));
        let cell = self.playable.swap_remove(index.unwrap_or_default());
        self.playable.extend(self.position.game().cell_above(cell));
        self.position.play(cell).is_ok() && self.position.outcome().is_none()
    }
}
