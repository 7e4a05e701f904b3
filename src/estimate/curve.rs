//! From a score to the chances of a win, a draw and a loss.

use super::Chances;
use super::score::{PER_LOGIT, Score};
use crate::game::Side;
use crate::params::estimate::LEAST_CHANCE;

pub(super) fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// The slope of a score's logit, and the slope and the offset of a draw's, as fitted to the results
/// of games that the network was not trained on.
#[derive(Clone, Copy)]
pub(super) struct Curve(pub [f64; 3]);

impl Curve {
    /// The mover's expected score: 1 for a win and a half for a draw.
    pub fn chance(self, score: Score) -> f64 {
        let logit = self.0[0] * f64::from(score) / f64::from(PER_LOGIT);
        sigmoid(logit).clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE)
    }

    /// The mover's chances of a win, a draw and a loss, given the network's logit of a draw.
    pub fn outcomes(self, score: Score, draw_logit: f32) -> [f64; 3] {
        let chance = self.chance(score);
        // An expected score allows only so many draws.
        let most = 2.0 * chance.min(1.0 - chance);
        let share = sigmoid(self.0[1] * f64::from(draw_logit) + self.0[2]);
        let draw = most * share.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE);
        [chance - draw / 2.0, draw, 1.0 - chance - draw / 2.0]
    }

    pub fn estimate(self, score: Score, draw_logit: f32, mover: Side) -> Chances {
        match (mover, self.outcomes(score, draw_logit)) {
            (Side::X, [x, draw, o]) | (Side::O, [o, draw, x]) => Chances { x, o, draw },
        }
    }
}
