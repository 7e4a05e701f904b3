//! How many in a row end the game when nothing says so.

use super::NotationError;
use crate::game::{Rules, Shape};

/// The shortest side. A flat board with both sides over 5 has none: people play those with a
/// shorter line, and at the full length nearly every position would be called a draw.
pub fn of(shape: Shape) -> Option<usize> {
    let is_flat = shape.sides().filter(|&side| side > 1).count() == 2;
    Some(shape.default_k()).filter(|&k| !is_flat || k <= 5)
}

/// The error for a board that has none.
pub fn missing(shape: Shape, rules: Rules) -> NotationError {
    let (likely, usual) = if rules.gravity || has_connect4_sides(shape) {
        (Some("connect4"), has_connect4_sides(shape))
    } else {
        let is_usual = shape.sides().eq([15, 15]);
        ((shape.default_k() > 8).then_some("gomoku"), is_usual)
    };
    NotationError::NeedsK {
        shape,
        likely_game: likely,
        is_its_board: usual,
    }
}

/// Whether the board is Connect Four's, which programs also list column by column.
pub fn has_connect4_sides(shape: Shape) -> bool {
    shape.sides().eq([7, 6]) || shape.sides().eq([6, 7])
}
