//! Looking through one game for a puzzle.
//!
//! **Claim:** in a puzzle of n plies, `best` wins within n, no move wins sooner, and no other move wins
//! at all. In a forcing puzzle no other move wins within n, whether by threats or not. The search
//! proves each of these, and a position on which it gives up is no puzzle.

use std::sync::Arc;

use fastrand::Rng;

use super::Puzzle;
use super::prover::{ANY_LENGTH, Prover, Unproven};
use super::sampler::{Quest, node_weight};
use crate::estimate::rollout;
use crate::game::{Cell, Position};
use crate::params::puzzles as params;
use crate::play::{Record, forcing_win};
use crate::search::board::wide::Layout;
use crate::search::threats::survival::Survival;

/// Puzzles of one length.
pub(super) struct Find {
    pub plies: usize,
    pub forcing: bool,
    /// The board, if it is so wide that the solver would take too long over the other moves.
    pub wide: Option<Arc<Layout>>,
}

impl Quest for Find {
    type Found = Puzzle;

    /// A game gives one puzzle at most, so that no two look alike. Its last positions are the cheapest
    /// to prove, so the search goes backwards, until a proof is too hard.
    fn look(
        &self,
        empty: &Position,
        prover: &mut Prover,
        rng: &mut Rng,
        moves: &mut usize,
    ) -> Result<Option<Puzzle>, Unproven> {
        let cells = rollout(empty, usize::MAX, rng);
        *moves += cells.len();
        let mut history = Record::with_moves(empty.clone(), cells).expect("the moves are legal");
        let work = match self.forcing {
            true => params::FORCING_PROOF_WORK,
            false => params::PROOF_WORK,
        };
        loop {
            prover.nodes_left =
                work * (self.plies.max(5) as u64).pow(2) / node_weight(empty.game());
            if let Some(continuation) = self.solution(history.position(), prover)? {
                return Ok(Some(Puzzle {
                    history,
                    best: continuation[0],
                    continuation,
                    forcing: self.forcing,
                }));
            } else if history.undo().is_none() {
                return Ok(None);
            }
        }
    }

    fn position(puzzle: &Puzzle) -> &Position {
        puzzle.position()
    }
}

impl Find {
    /// Perfect play from the position, if it is a puzzle.
    pub fn solution(
        &self,
        position: &Position,
        prover: &mut Prover,
    ) -> Result<Option<Vec<Cell>>, Unproven> {
        let plies = self.plies;
        if position.empty_count() < plies || self.is_obvious(position) {
            return Ok(None);
        } else if let Some(layout) = self.wide.as_ref().filter(|_| plies > 1) {
            return self.wide_solution(layout, position, prover);
        }
        let (line, rival_plies) = match self.forcing {
            true => {
                let line = forcing_win(position).filter(|line| line.len() == plies);
                (line.unwrap_or_default(), plies)
            }
            false => (Vec::from_iter(prover.win(position, plies)?), ANY_LENGTH),
        };
        let Some(&best) = line.first() else {
            return Ok(None);
        };
        if prover.win(position, plies - 1)?.is_some() {
            return Ok(None);
        }
        let mut moves = prover.solver.ordered_moves(position)?;
        // The likeliest rival is a later move of the same win.
        moves.sort_by_key(|cell| !line.contains(cell));
        for cell in moves
            .into_iter()
            .filter(|&cell| cell != best || self.forcing)
        {
            let after = position.after(cell).expect("the move is legal");
            if prover.is_lost(&after, rival_plies - 1)? != (cell == best) {
                return Ok(None);
            }
        }
        match self.forcing {
            true => Ok(Some(line)),
            false => prover.line(position, best, plies).map(Some),
        }
    }

    fn wide_solution(
        &self,
        layout: &Layout,
        position: &Position,
        prover: &mut Prover,
    ) -> Result<Option<Vec<Cell>>, Unproven> {
        let plies = self.plies;
        let mut survival = Survival::new(
            layout,
            position,
            params::SURVIVAL_WORK * (plies as u64).pow(2),
        );
        let is_likely = !survival.seems_forced(plies - 2) && survival.seems_forced(plies);
        let line = is_likely.then(|| forcing_win(position)).flatten();
        let Some(line) = line.filter(|line| line.len() == plies) else {
            return Ok(None);
        };
        let after = position.after(line[0]).expect("the move is legal");
        let is_puzzle = survival.is_proven(plies - 1, None)
            && survival.is_proven(plies, Some(line[0]))
            && prover.is_lost(&after, plies - 1)?;
        Ok(is_puzzle.then_some(line))
    }

    /// Whether the move can be found with no look ahead: it is the only one, or a forced block.
    pub fn is_obvious(&self, position: &Position) -> bool {
        let is_tiny = position.game().shape().cell_count() <= params::CELLS_OF_A_TINY_BOARD;
        let must_block = self.plies > 1 && position.winning_cell(!position.turn()).is_some();
        (must_block && !is_tiny) || position.moves().nth(1).is_none()
    }
}
