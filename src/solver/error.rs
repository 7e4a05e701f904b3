//! The ways in which a solve can fail.

#[cfg(feature = "files")]
use crate::{container::FileError, sweep::BudgetError, table::TableError};

/// Why a solve failed. Running out of time is no failure: see [`Solution::stopped`](super::Solution::stopped).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The solver's table is damaged, or is for another game.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Table(#[from] TableError),
    /// A proof or checkpoint cannot be written, or a checkpoint cannot be read.
    #[cfg(feature = "files")]
    #[error(transparent)]
    File(#[from] FileError),
    /// The result is known, but its proof does not fit this many bytes of memory.
    #[error("the proof does not fit the {} MiB of memory allowed", .0.div_ceil(1 << 20))]
    ProofTooLarge(usize),
    /// A forbidden move has ended the game. A proof holds only stones, which may not show that.
    #[error("there is nothing to prove: X has lost by a forbidden move")]
    EndedByFoul,
    /// A proof was asked for, and the search refutes what the table or checkpoint says.
    #[error("the search contradicts the saved table or checkpoint; do not trust that file")]
    Contradicted,
    /// The system refuses a thread with the stack that a search of this board needs.
    #[error(
        "the system refuses the thread that this board needs; raise its limit on memory or threads"
    )]
    NoThread,
}

#[cfg(feature = "files")]
impl From<BudgetError> for SolveError {
    fn from(error: BudgetError) -> SolveError {
        SolveError::Table(error.into())
    }
}

#[cfg(not(feature = "files"))]
impl From<crate::oracle::Error> for SolveError {
    fn from(never: crate::oracle::Error) -> SolveError {
        match never {}
    }
}
