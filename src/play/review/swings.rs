//! Where a reviewed game was decided.

use std::cmp::Reverse;

use serde::Serialize;

use super::{Grade, Review, ReviewedMove};
use crate::game::{Outcome, Side};
use crate::params::review as params;
use crate::value::Value;

/// A proven change of result. Moves are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Swing {
    /// The side that went wrong.
    pub side: Side,
    /// The first of its moves that may have been the mistake.
    pub from: usize,
    /// The last. It equals `from` where the blunder is proven.
    pub to: usize,
}

impl Review {
    /// What is proven about the position after this many moves.
    pub fn value_after(&self, moves: usize) -> Value {
        match (self.moves.get(moves), self.moves.last()) {
            (Some(next), _) => next.before,
            (None, Some(last)) => last.value.one_ply_later(),
            (None, None) => {
                (self.start.outcome()).map_or(Value::UNKNOWN, |end| Value::exact(end, 0))
            }
        }
    }

    fn results(&self) -> impl DoubleEndedIterator<Item = (usize, Option<Outcome>)> {
        (0..=self.moves.len()).map(|moves| (moves, self.value_after(moves).result()))
    }

    /// The least number of moves after which every position is proven to have one result.
    pub fn decided_at(&self) -> Option<usize> {
        let last = self.value_after(self.moves.len()).result()?;
        let same = (self.results().rev()).take_while(|&(_, result)| result == Some(last));
        same.last().map(|(moves, _)| moves)
    }

    /// Each proven change of result, in the order of play.
    pub fn swings(&self) -> Vec<Swing> {
        let known = Vec::from_iter(self.results().filter_map(|(n, result)| Some((n, result?))));
        let swing = |pair: &[(usize, Outcome)]| {
            let ((first, before), (last, after)) = (pair[0], pair[1]);
            let side = match (before, after) {
                _ if before == after => return None,
                (Outcome::Win(winner), _) => winner,
                (_, Outcome::Win(winner)) => !winner,
                _ => return None,
            };
            // A move that is proven to keep the result was not the mistake.
            let mut suspects = (first + 1..=last).filter(|&number| {
                let played = &self.moves[number - 1];
                played.side == side && !played.keeps_result
            });
            let from = suspects.next()?;
            let to = suspects.next_back().unwrap_or(from);
            Some(Swing { side, from, to })
        };
        known.windows(2).filter_map(swing).collect()
    }

    /// The numbers of the few moves that gave up most in a game that was already lost, the worst first.
    /// Each is proven to hasten the loss.
    pub fn concessions(&self) -> Vec<usize> {
        let plies_given_up = |played: &ReviewedMove| {
            let is_lost = played.before.result() == Some(Outcome::Win(!played.side));
            let (best, left) = (
                played.before.plies_at_most()?,
                played.value.plies_at_most()?,
            );
            (is_lost && played.grade == Grade::Inexact).then_some(best.saturating_sub(left))
        };
        let numbered = self.moves.iter().zip(1..);
        let mut moves =
            Vec::from_iter(numbered.filter_map(|(m, n)| Some((Reverse(plies_given_up(m)?), n))));
        moves.sort_unstable();
        let worst = moves.into_iter().take(params::CONCESSIONS);
        worst.map(|(_, number)| number).collect()
    }
}
