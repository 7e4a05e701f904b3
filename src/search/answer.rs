//! The answer of a null-window search.

use crate::game::Cell;

/// Whether the side to move scores at least a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// It does, with this move.
    Reached(Cell),
    Missed,
}

impl Answer {
    /// Reached by this move, if there is one.
    #[inline(always)]
    pub fn by(witness: Option<Cell>) -> Answer {
        witness.map_or(Answer::Missed, Answer::Reached)
    }

    #[inline(always)]
    pub fn witness(self) -> Option<Cell> {
        match self {
            Answer::Reached(cell) => Some(cell),
            Answer::Missed => None,
        }
    }
}
