//! Finding a [pairing](super::pairing) by local search, where the greedy search falls short.
//!
//! On a large board with long lines a pairing can need nearly every cell, and no early choice can be
//! judged alone. So a line without a pair takes the pair that does least harm, and breaks up those in
//! its way. Lines that keep losing their pair count for more, which is the *breakout* method. The
//! result is an ordinary pairing, so it is exact. Finding none proves nothing.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use fastrand::Rng;

use crate::game::{Cell, CellSet, Game};
use crate::limits::Halted;
use crate::params::breaker as params;
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::search::worker::Worker;

/// The last few pairings that were found. One serves many positions, and a proof needs it again.
pub(crate) struct Repaired(Mutex<VecDeque<Vec<[Cell; 2]>>>);

impl Repaired {
    pub const fn new() -> Repaired {
        Repaired(Mutex::new(VecDeque::new()))
    }

    fn keep(&self, pairs: Vec<[Cell; 2]>) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.push_front(pairs);
        kept.truncate(4);
    }

    /// The free pairs of a pairing that still stops the lines of the side to move.
    pub fn against<S: Lanes, const C: usize, const L: usize>(
        &self,
        board: &Board<S, C, L>,
    ) -> Option<Vec<[Cell; 2]>> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.iter().find_map(|pairs| {
            let (mut pairs, mut open) = (pairs.clone(), board.my_lines);
            pairs.retain(|&[a, b]| board.free.has(a) && board.free.has(b));
            for &[a, b] in &pairs {
                open -= board.lines_through(a) & board.lines_through(b);
            }
            open.is_empty().then_some(pairs)
        })
    }
}

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// Looks for a pairing against the side to move until it is halted, which is after about `nodes`.
    /// `false` means that it gives up.
    pub fn repair(&mut self, board: &Board<S, C, L>, nodes: u64) -> Result<bool, Halted> {
        if self.caches.repaired.against(board).is_some() {
            return Ok(true);
        }
        let Some(search) = Repair::of(board).filter(|_| nodes < params::local_search_nodes())
        else {
            return Ok(false);
        };
        // Each slice restarts with another seed.
        let pairs = search.run(Rng::with_seed(nodes), &mut || self.meter.tick())?;
        self.caches.repaired.keep(pairs);
        Ok(true)
    }
}

/// Two cells, and the lines that hold both.
struct Pair {
    cells: [Cell; 2],
    lines: Vec<usize>,
    /// The step from which it may be taken again.
    allowed_from: u64,
}

struct Repair {
    pairs: Vec<Pair>,
    /// For each line, the pairs that it may take.
    choices: Vec<Vec<usize>>,
    /// For each cell, the pair that it is in.
    holder: Vec<Option<usize>>,
    /// For each line, how many pairs it holds.
    held: Vec<u32>,
    weights: Vec<i64>,
    /// Holds every line without a pair, and maybe others.
    open: Vec<usize>,
    step: u64,
}

#[cfg(test)]
pub fn within_steps<S: Lanes, const C: usize, const L: usize>(
    board: &Board<S, C, L>,
    steps: usize,
) -> Option<Vec<[Cell; 2]>> {
    let mut steps = 0..steps;
    Repair::of(board)?
        .run(Rng::with_seed(0), &mut || {
            steps.next().map(drop).ok_or(Halted)
        })
        .ok()
}

impl Repair {
    fn of<S: Lanes, const C: usize, const L: usize>(board: &Board<S, C, L>) -> Option<Repair> {
        Repair::new(
            &board.geometry.game,
            board.free.resized(),
            board.my_lines.indices().collect(),
        )
    }

    /// `None` if there are plainly too few cells for a pairing.
    fn new(game: &Game, free: CellSet, lines: Vec<usize>) -> Option<Repair> {
        const MOST_LINES: usize = 4096;
        if lines.len() > MOST_LINES {
            return None;
        }
        let mut numbers = rustc_hash::FxHashMap::default();
        let (mut pairs, mut choices) = (Vec::<Pair>::new(), Vec::new());
        for (number, &line) in lines.iter().enumerate() {
            let cells: Vec<Cell> = game
                .line(line)
                .iter()
                .copied()
                .filter(|&c| free.has(c))
                .collect();
            let mut mine = Vec::new();
            // Neighbours share the most lines. With other pairs too, the search does far worse.
            for neighbours in cells.windows(2) {
                let cells = [
                    neighbours[0].min(neighbours[1]),
                    neighbours[0].max(neighbours[1]),
                ];
                let pair = *numbers.entry(cells).or_insert(pairs.len());
                if pair == pairs.len() {
                    pairs.push(Pair {
                        cells,
                        lines: Vec::new(),
                        allowed_from: 0,
                    });
                }
                pairs[pair].lines.push(number);
                mine.push(pair);
            }
            choices.push(mine);
        }
        // A line costs two cells, shared with the other lines that its pair serves.
        let mut cells_needed = 0.0;
        for mine in &choices {
            cells_needed += 2.0 / mine.iter().map(|&pair| pairs[pair].lines.len()).max()? as f64;
        }
        (cells_needed <= free.len() as f64 + 0.5).then(|| Repair {
            pairs,
            choices,
            holder: vec![None; game.shape().cell_count()],
            held: vec![0; lines.len()],
            weights: vec![1; lines.len()],
            step: 0,
            open: (0..lines.len()).collect(),
        })
    }

    fn run(
        mut self,
        mut rng: Rng,
        tick: &mut dyn FnMut() -> Result<(), Halted>,
    ) -> Result<Vec<[Cell; 2]>, Halted> {
        while !self.open.is_empty() {
            let line = self.open.swap_remove(rng.usize(..self.open.len()));
            if self.held[line] > 0 {
                continue;
            }
            tick()?;
            self.weights[line] += 1;
            self.step += 1;
            let allowed = self.choices[line]
                .iter()
                .filter(|&&pair| self.pairs[pair].allowed_from <= self.step);
            match allowed.max_by_key(|&&pair| (self.gain(pair), rng.u32(..))) {
                Some(&pair) => self.take(pair),
                None => self.open.push(line),
            }
        }
        let mut taken: Vec<_> = self
            .holder
            .iter()
            .flatten()
            .map(|&pair| self.pairs[pair].cells)
            .collect();
        taken.sort_unstable();
        taken.dedup();
        Ok(taken)
    }

    /// The weight of the lines that a pair would stop, less that of those that would lose theirs.
    fn gain(&self, pair: usize) -> i64 {
        let Pair { cells, lines, .. } = &self.pairs[pair];
        let stopped = lines.iter().filter(|&&line| self.held[line] == 0);
        let mut gain: i64 = stopped.map(|&line| self.weights[line]).sum();
        for other in cells.iter().filter_map(|cell| self.holder[cell.index()]) {
            let lost = self.pairs[other]
                .lines
                .iter()
                .filter(|&line| self.held[*line] == 1 && !lines.contains(line));
            gain -= lost.map(|&line| self.weights[line]).sum::<i64>();
        }
        gain
    }

    fn take(&mut self, pair: usize) {
        for cell in self.pairs[pair].cells {
            if let Some(other) = self.holder[cell.index()] {
                self.pairs[other]
                    .cells
                    .iter()
                    .for_each(|cell| self.holder[cell.index()] = None);
                self.pairs[other].allowed_from = self.step + params::tabu_steps();
                for &line in &self.pairs[other].lines {
                    self.held[line] -= 1;
                    if self.held[line] == 0 {
                        self.open.push(line);
                    }
                }
            }
            self.holder[cell.index()] = Some(pair);
        }
        self.pairs[pair]
            .lines
            .iter()
            .for_each(|&line| self.held[line] += 1);
    }
}
