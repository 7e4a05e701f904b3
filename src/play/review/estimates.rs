//! Where a reviewed game was probably decided, among the moves that are not proven.

use std::ops::RangeInclusive;

use super::Review;
use crate::estimate::Chances;
use crate::game::{Outcome, Side};
use crate::params::review::LEAST_FALL;

impl Review {
    /// How likely each outcome is after this many moves. It is an estimate, unless
    /// [`Review::value_after`] has a result.
    pub fn chances_after(&self, moves: usize) -> Option<Chances> {
        let estimate = || Some(self.schedule.ranking(moves)?.estimate);
        (self.value_after(moves).result().map(Chances::certain)).or_else(estimate)
    }

    /// The numbers of the moves that the estimates blame, in the order of play: one in each swing that
    /// spans several, and after the last swing the worst move of each side that has not won.
    pub fn likeliest_mistakes(&self) -> Vec<usize> {
        let (swings, last) = (self.swings(), self.moves.len());
        let spans = swings.iter().filter(|swing| swing.from < swing.to);
        let blamed = spans.filter_map(|swing| self.worst(swing.side, swing.from..=swing.to));
        let mut numbers = Vec::from_iter(blamed.map(|(number, _)| number));

        let rest = swings.last().map_or(1, |swing| swing.to + 1)..=last;
        for side in [Side::X, Side::O] {
            let has_won = self.value_after(last).result() == Some(Outcome::Win(side));
            let worst = self.worst(side, rest.clone());
            let worst = worst.filter(|&(_, fall)| !has_won && fall >= LEAST_FALL);
            numbers.extend(worst.map(|(number, _)| number));
        }
        numbers.sort_unstable();
        numbers
    }

    /// The mover's expected score before and after the move with this number.
    pub(super) fn scores_around(&self, number: usize) -> Option<[f64; 2]> {
        let score = |moves| {
            Some(
                self.chances_after(moves)?
                    .score(self.moves[number - 1].side),
            )
        };
        Some([score(number - 1)?, score(number)?])
    }

    /// The side's move among these after which its expected score fell most, and by how much.
    fn worst(&self, side: Side, numbers: RangeInclusive<usize>) -> Option<(usize, f64)> {
        let fall = |number: usize| {
            let (played, [before, after]) = (&self.moves[number - 1], self.scores_around(number)?);
            // Where the estimator knew no better move, the fall only corrects its view.
            let has_rival = played.candidates.iter().any(|c| c.cell != played.cell);
            let is_suspect = played.side == side && !played.keeps_result;
            is_suspect.then_some((number, if has_rival { before - after } else { 0.0 }))
        };
        (numbers.filter_map(fall)).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
