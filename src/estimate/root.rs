//! Iterative deepening, which keeps a score and a line for each of the best few moves.

use std::cmp::Reverse;

use super::board::Situation;
use super::score::{self, Score, WIN};
use super::search::{Search, is_late, reduction};
use crate::game::{Cell, CellSet};
use crate::limits::Halted;
use crate::params::estimate::{ASPIRATION, DEPTHS_AFTER_DECISION, MAX_DEPTH, ROOT_WIDENING};

pub(super) struct RootMove {
    pub cell: Cell,
    /// Only an upper bound, unless the move has been among the best few.
    pub score: Score,
    /// It starts with the move.
    pub line: Vec<Cell>,
    /// How many logits the policy puts it behind its favourite.
    gap: f32,
    ends_game: bool,
}

impl Search<'_> {
    /// The best `count` of these moves, best first. The search cannot be used afterwards.
    pub fn rank(&mut self, moves: CellSet, count: usize, empty_count: usize) -> Vec<RootMove> {
        let mut roots = self.first_order(moves);
        let count = count.clamp(1, roots.len());
        roots[..count]
            .iter_mut()
            .for_each(|root| self.score_statically(root));
        // Reductions take up to half of the depth, so the end of the game is seen that much later.
        let (mut decided, last_depth) = (0, MAX_DEPTH.min(2 * empty_count + 4));
        for depth in 0..last_depth {
            if self.deepen(&mut roots, count, depth as f32).is_err() {
                break;
            }
            let is_decided = (roots[..count].iter()).all(|root| score::is_decided(root.score));
            decided = if is_decided { decided + 1 } else { 0 };
            if decided > DEPTHS_AFTER_DECISION {
                break;
            }
        }
        // A halt may have come between finding that a move loses and finding a better one.
        roots.sort_by_key(|root| score::is_loss(root.score));
        roots.truncate(count);
        roots.sort_by_key(|root| Reverse(root.score));
        roots
    }

    /// The moves in the policy's order, but with wins first, and those that lose at once last.
    fn first_order(&mut self, moves: CellSet) -> Vec<RootMove> {
        let (mover, evaluation) = (self.board.turn(), self.evaluate());
        let fives = self.board.fives(mover);
        let (sound, otherwise) = match self.board.situation() {
            Situation::Won(1) => (fives, evaluation),
            Situation::Won(_) => (self.board.double_fours(mover), evaluation),
            Situation::Lost(2) => (self.board.fives(!mover), 2 - WIN),
            Situation::Lost(plies) => (moves, plies - WIN),
            Situation::Forced(block) => (CellSet::of(block), 2 - WIN),
            Situation::Either(blocks) => (blocks.into_iter().collect(), 2 - WIN),
            Situation::Threatened(defences) => (defences, 4 - WIN),
            Situation::Free(safe) => (safe, 1 - WIN),
            Situation::Drawn => (moves, 0),
        };
        self.rate(moves);
        let mut rated = std::mem::take(&mut self.moves);
        rated.sort_by_key(|&rated| Reverse((sound.has(rated.cell()), rated)));
        let five = if self.board.is_misere() {
            1 - WIN
        } else {
            WIN - 1
        };
        let root = |cell: Cell, logit: f32| RootMove {
            cell,
            score: match (fives.has(cell), sound.has(cell)) {
                (true, _) => five,
                (_, true) => evaluation,
                _ => otherwise,
            },
            line: vec![cell],
            gap: (rated[0].logit() - logit).max(0.0),
            ends_game: fives.has(cell),
        };
        rated.iter().map(|r| root(r.cell(), r.logit())).collect()
    }

    /// Scores a move without a search, in case there is no time for one.
    fn score_statically(&mut self, root: &mut RootMove) {
        if root.ends_game {
            return;
        }
        self.board.play(root.cell);
        root.score = match self.board.situation() {
            Situation::Won(plies) => 1 + plies - WIN,
            Situation::Lost(plies) => WIN - 1 - plies,
            Situation::Drawn => 0,
            // The network is not trained on forced positions, so the root's evaluation stands.
            Situation::Forced(_) | Situation::Either(_) => root.score,
            Situation::Threatened(_) | Situation::Free(_) => -self.evaluate(),
        };
        self.board.undo();
    }

    /// Searches the moves with this depth left after them, and keeps the best `count` in front.
    fn deepen(&mut self, roots: &mut [RootMove], count: usize, depth: f32) -> Result<(), Halted> {
        for place in 0..roots.len() {
            let (alpha, root) = (roots[count - 1].score, &mut roots[place]);
            if root.ends_game {
                // Its score is known.
            } else if place < count {
                self.aspire(root, depth)?;
            } else {
                let lateness = place + 1 - count;
                let is_skipped = match score::is_loss(alpha) {
                    true => root.score <= alpha && score::is_loss(root.score),
                    false => {
                        score::is_loss(root.score)
                            || is_late(depth + ROOT_WIDENING, lateness, root.gap)
                    }
                };
                if is_skipped {
                    continue;
                }
                let reduction = reduction(depth, lateness, root.gap);
                root.score = self.after_later(root.cell, alpha, WIN, depth, reduction)?;
                if root.score > alpha {
                    root.line = self.line.drain(..).rev().collect();
                }
            }
            let (score, leaders) = (roots[place].score, &roots[..place.min(count)]);
            if let Some(rank) = leaders.iter().position(|leader| leader.score < score) {
                roots[rank..=place].rotate_right(1);
            }
        }
        Ok(())
    }

    /// Finds a move's score, in a window round its last one that widens until it holds.
    fn aspire(&mut self, root: &mut RootMove, depth: f32) -> Result<(), Halted> {
        let (mut guess, mut width) = (root.score, ASPIRATION);
        loop {
            let (alpha, beta) = match score::is_decided(guess) {
                true => (-WIN, WIN),
                false => ((guess - width).max(-WIN), (guess + width).min(WIN)),
            };
            guess = self.after(root.cell, alpha, beta, depth)?;
            if alpha < guess && guess < beta || beta - alpha == 2 * WIN {
                (root.score, root.line) = (guess, self.line.drain(..).rev().collect());
                return Ok(());
            }
            width *= 3;
        }
    }
}
