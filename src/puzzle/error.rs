//! Why there are no puzzles or positions, or fewer than were asked for.

use crate::game::PositionError;
use crate::limits::Limit;
use crate::solver::SolveError;

/// Why a puzzle, a training set or a verdict is not to be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The rules alone show that nothing can meet the request, for the reason given.
    #[error("{0}")]
    Impossible(String),
    /// Many games in a row gave nothing new.
    #[error(
        "found {found} of the {wanted} asked for, and then none in {games} games: \
         there may be no {}such positions, or they are too rare or too hard to prove",
        if *found > 0 { "more " } else { "" }
    )]
    #[non_exhaustive]
    Exhausted {
        /// How many were found.
        found: usize,
        /// How many were asked for.
        wanted: usize,
        /// The games played since the last was found.
        games: u64,
    },
    /// The time limit passed or the monitor was cancelled.
    #[error("{}", match .0 {
        Limit::Cancelled => "interrupted",
        _ => "the time limit came first",
    })]
    Stopped(Limit),
    /// The move to be judged is against the rules.
    #[error(transparent)]
    Illegal(#[from] PositionError),
    /// The solver failed.
    #[error(transparent)]
    Solve(#[from] SolveError),
}
