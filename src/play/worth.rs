//! Partly proven values as ranges, so that "proven worse" is a comparison.

use crate::game::{Outcome, Shape, Side};
use crate::solver::Value;

/// The range in which a move's worth to one side is proven to lie. A draw is 0, a faster win is
/// higher, and a faster loss is lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Worth {
    pub floor: i32,
    pub ceiling: i32,
}

impl Worth {
    pub fn of(value: Value, side: Side) -> Worth {
        let win_in = |plies: usize| (Shape::MAX_CELLS + 1 - plies) as i32;
        let slowest = value.plies_at_most().map_or(1, win_in);
        let fastest = win_in(value.plies().unwrap_or(1));
        let (floor, ceiling) = match value.result() {
            Some(Outcome::Win(winner)) if winner == side => (slowest, fastest),
            Some(Outcome::Win(_)) => (-fastest, -slowest),
            _ => (
                if value.cannot_win(!side) { 0 } else { -fastest },
                if value.cannot_win(side) { 0 } else { fastest },
            ),
        };
        Worth { floor, ceiling }
    }

    pub fn is_exact(self) -> bool {
        self.floor == self.ceiling
    }
}

/// Whether the result is proven, and the distance too unless it is a draw.
pub(super) fn is_exact(value: Value) -> bool {
    Worth::of(value, Side::X).is_exact()
}

/// Of two proven values of the same thing, the one that says more.
pub(super) fn sharper(a: Value, b: Value) -> Value {
    std::cmp::min_by_key(a, b, |&value| {
        let worth = Worth::of(value, Side::X);
        (value.result().is_none(), worth.ceiling - worth.floor)
    })
}
