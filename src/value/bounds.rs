//! Bounds on a score, so that "proven worse" is a comparison.

use super::{Score, Value};
use crate::game::{Outcome, Shape, Side};

/// The range in which a score is proven to lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: Score,
    pub upper: Score,
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds {
        lower: Score(-Score::MAX.0),
        upper: Score::MAX,
    };

    #[inline(always)]
    pub fn exactly(score: Score) -> Bounds {
        let (lower, upper) = (score, score);
        Bounds { lower, upper }
    }

    #[inline(always)]
    pub fn at_least(lower: Score) -> Bounds {
        let upper = Score::MAX;
        Bounds { lower, upper }
    }

    #[inline(always)]
    pub fn at_most(upper: Score) -> Bounds {
        let lower = -Score::MAX;
        Bounds { lower, upper }
    }

    /// What a value says for `side`, on a board that has this many stones.
    pub fn of(value: Value, side: Side, stones: usize) -> Bounds {
        let win_in = |plies: usize| Score::win_at((stones + plies).min(Shape::MAX_CELLS));
        let slowest = value.plies_at_most().map_or(Score::ANY_WIN, win_in);
        let fastest = win_in(value.plies().unwrap_or(1));
        let best_for = |side| match value.cannot_win(side) {
            true => Score::DRAW,
            false => fastest,
        };
        let (lower, upper) = match value.result() {
            Some(Outcome::Win(winner)) if winner == side => (slowest, fastest),
            Some(Outcome::Win(_)) => (-fastest, -slowest),
            _ => (-best_for(!side), best_for(side)),
        };
        Bounds { lower, upper }
    }

    /// The inverse of [`Bounds::of`]. A value keeps only the slower end of a win's range.
    pub fn value(self, side: Side, stones: usize) -> Value {
        let win = |winner, slowest: Score| {
            let plies = slowest.last_stone() - stones;
            match self.is_exact() {
                true => Value::exact(Outcome::Win(winner), plies),
                false => Value::win_within(winner, plies),
            }
        };
        match (self.lower, self.upper) {
            (lower, _) if lower > Score::DRAW => win(side, lower),
            (_, upper) if upper < Score::DRAW => win(!side, upper),
            (Score::DRAW, Score::DRAW) => Value::exact(Outcome::Draw, 0),
            (Score::DRAW, _) => Value::no_win_for(!side),
            (_, Score::DRAW) => Value::no_win_for(side),
            _ => Value::UNKNOWN,
        }
    }

    /// All that two bounds on one score prove together.
    #[inline(always)]
    pub fn intersection(self, other: Bounds) -> Bounds {
        Bounds {
            lower: self.lower.max(other.lower),
            upper: self.upper.min(other.upper),
        }
    }

    pub fn is_exact(self) -> bool {
        self.lower >= self.upper
    }

    pub fn has_result(self) -> bool {
        self.is_exact() || self.lower > Score::DRAW || self.upper < Score::DRAW
    }

    /// The bound that decides whether the score reaches a goal, if one does.
    #[inline(always)]
    pub fn deciding(self, goal: Score) -> Option<Score> {
        match self.lower >= goal {
            true => Some(self.lower),
            false => (self.upper < goal).then_some(self.upper),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_comes_back_from_its_bounds() {
        for value in [
            Value::UNKNOWN,
            Value::no_win_for(Side::X),
            Value::exact(Outcome::Draw, 0),
            Value::exact(Outcome::Win(Side::O), 4),
            Value::win_within(Side::X, 9),
        ] {
            for (side, stones) in [(Side::X, 0), (Side::O, 0), (Side::X, 500)] {
                assert_eq!(Bounds::of(value, side, stones).value(side, stones), value);
            }
        }
    }
}
