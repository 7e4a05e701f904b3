//! Positions and moves as text.

mod written;

use crate::game::{GameError, PositionError};

/// Why text is not a position or a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// The text does not describe a board.
    #[error("{0}")]
    Unreadable(String),
    /// The game cannot be set up.
    #[error(transparent)]
    Game(#[from] GameError),
    /// The position or move is against the rules.
    #[error(transparent)]
    Illegal(#[from] PositionError),
}
