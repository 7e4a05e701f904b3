//! The lower levels: a shallow search over threats and line weights.
//!
//! It only chooses between moves. Nothing that it finds is ever reported as a value.

use std::cmp::Reverse;

use fastrand::Rng;

use super::Level;
use super::clock::Clock;
use super::weights::WeighedBoard;
use crate::game::{Cell, Position};
use crate::params::play::{MAX_WORK, ROOT_WIDTH, WIDTH, WORK_PER_MILLISECOND};

/// A win, far above any estimate. Each ply on the way to it costs `PLY`, which is too.
const WIN: i64 = 1 << 56;
const PLY: i64 = 1 << 40;

/// A level's search depth and noise.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    plies: usize,
    /// Whether forced blocks are followed past the horizon.
    follows_threats: bool,
    /// The most by which a move is overrated, in percent of the heaviest cell's weight.
    noise: i64,
}

impl Sight {
    /// Enough to choose sensibly between moves that are already proven equal.
    pub const SHALLOW: Sight = Sight {
        plies: 2,
        follows_threats: true,
        noise: 0,
    };

    /// The perfect level has none: it uses the solver and the estimator.
    pub fn of(level: Level) -> Option<Sight> {
        let (plies, noise) = match level {
            Level::Easy => (1, 400),
            Level::Medium => (2, 300),
            Level::Hard => (4, 300),
            Level::Perfect => return None,
        };
        Some(Sight {
            plies,
            follows_threats: false,
            noise,
        })
    }
}

/// The work or the time ran out.
struct Spent;

struct Lookahead<'a> {
    board: WeighedBoard<'a>,
    misere: bool,
    follows_threats: bool,
    clock: Clock,
    work_left: usize,
}

/// Narrows `moves` to those that look best. The first ply is searched however short the time.
pub(super) fn keep_likeliest(
    position: &Position,
    moves: &mut Vec<Cell>,
    sight: Sight,
    clock: Clock,
    rng: &mut Rng,
) {
    let work = (clock.total().as_millis() * WORK_PER_MILLISECOND).min(MAX_WORK);
    let mut search = Lookahead {
        board: WeighedBoard::new(position),
        misere: position.game().rules().misere,
        follows_threats: sight.follows_threats,
        clock,
        work_left: work as usize,
    };
    let mut noises = search.first_moves(moves, sight.noise, rng);
    for plies in 1..=sight.plies.min(position.empty_count()) {
        let Ok((score, best)) = search.best_of(&noises, plies) else {
            break;
        };
        // Trying the best so far first makes the next pass cheaper.
        noises.sort_by_key(|(cell, _)| !best.contains(cell));
        *moves = best;
        if score.abs() > WIN / 2 {
            break;
        }
    }
    moves.sort();
}

impl Lookahead<'_> {
    /// The moves worth a look, each with the amount by which it is overrated.
    fn first_moves(&self, moves: &[Cell], noise: i64, rng: &mut Rng) -> Vec<(Cell, i64)> {
        let (board, mut moves) = (&self.board, moves.to_vec());
        let threats = [board.turn(), !board.turn()].map(|side| board.threat(side));
        rng.shuffle(&mut moves);
        moves.sort_by_cached_key(|&cell| {
            let is_urgent = !self.misere && threats.contains(&Some(cell));
            let appeal = (Reverse(board.appeal(cell)), board.remoteness(cell));
            (board.is_fatal(cell), !is_urgent, appeal)
        });
        moves.truncate(ROOT_WIDTH);
        let heaviest = moves.iter().map(|&cell| board.appeal(cell).abs()).max();
        let most = heaviest.unwrap_or(0) * noise / 100;
        moves.iter().map(|&c| (c, rng.i64(0..=most))).collect()
    }

    /// The best score, and every move that has it.
    fn best_of(&mut self, moves: &[(Cell, i64)], plies: usize) -> Result<(i64, Vec<Cell>), Spent> {
        let (mut best, mut cells) = (-2 * WIN, Vec::new());
        for &(cell, noise) in moves {
            // One below the best, so that a tie is told from a worse move.
            let score = noise + self.score_move(cell, plies - 1, 1, best - noise - 1, 2 * WIN)?;
            if score > best {
                (best, cells) = (score, vec![cell]);
            } else if score == best {
                cells.push(cell);
            }
        }
        Ok((best, cells))
    }

    /// The score of `cell` as the move at `ply`, with `plies` more to look at after it.
    fn score_move(
        &mut self,
        cell: Cell,
        plies: usize,
        ply: i64,
        alpha: i64,
        beta: i64,
    ) -> Result<i64, Spent> {
        if self.board.is_fatal(cell) {
            return Ok(ply * PLY - WIN);
        } else if self.board.completes(cell) {
            return Ok(WIN - ply * PLY);
        }
        self.board.play(cell);
        let reply = self.negamax(plies, ply + 1, -beta, -alpha);
        self.board.take_back(cell);
        Ok(-reply?)
    }

    fn negamax(&mut self, plies: usize, ply: i64, mut alpha: i64, beta: i64) -> Result<i64, Spent> {
        // The first pass is never interrupted, so that there is always a move.
        let is_first_pass = ply == 2 && plies == 0;
        if !is_first_pass {
            self.spend()?;
        }
        let turn = self.board.turn();
        if !self.misere && (plies > 0 || self.follows_threats) {
            if self.board.threat(turn).is_some() {
                return Ok(WIN - ply * PLY);
            }
            if !is_first_pass && let Some(block) = self.board.threat(!turn) {
                let plies = plies - usize::from(!self.follows_threats);
                return self.score_move(block, plies, ply, alpha, beta);
            }
        }
        if plies == 0 {
            return Ok(self.board.estimate());
        }
        let rank = |cell| (Reverse(self.board.appeal(cell)), cell);
        let mut moves: Vec<_> = self.board.moves().map(rank).collect();
        if moves.is_empty() {
            return Ok(0);
        }
        moves.sort_unstable();
        for (_, cell) in moves.into_iter().take(WIDTH) {
            alpha = alpha.max(self.score_move(cell, plies - 1, ply, alpha, beta)?);
            if alpha >= beta {
                break;
            }
        }
        Ok(alpha)
    }

    fn spend(&mut self) -> Result<(), Spent> {
        self.work_left = self.work_left.checked_sub(self.board.size()).ok_or(Spent)?;
        match self.clock.left().is_zero() {
            true => Err(Spent),
            false => Ok(()),
        }
    }
}
