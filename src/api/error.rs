//! Why a request has no answer.

use serde::{Serialize, Serializer};

use crate::notation::{NotationError, Remedy};
use crate::puzzle::PuzzleError;
use crate::solver::SolveError;
use crate::sweep::BudgetError;

/// Why a request has no answer. It serializes as `{"error": reason}`, with the keys of [`Needs`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request is malformed, or against the rules.
    #[error(transparent)]
    Request(#[from] NotationError),
    /// The work is too large for its budget.
    #[error(transparent)]
    Budget(#[from] BudgetError),
    /// No puzzle can meet the request, or a move could not be judged in time.
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    /// The solver failed, through no fault of the request.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json {
            error: String,
            #[serde(flatten)]
            needs: Needs,
        }

        let remedy = match self {
            Error::Request(error) => error.remedy(),
            _ => None,
        };
        let (error, needs) = (self.to_string(), remedy.into());
        Json { error, needs }.serialize(serializer)
    }
}

/// The key of a request that an error or a note asks for, and the game that is probably meant.
#[derive(Debug, Default, Serialize)]
pub struct Needs {
    #[serde(skip_serializing_if = "Option::is_none")]
    needs: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    likely_game: Option<&'static str>,
}

impl From<Option<Remedy>> for Needs {
    fn from(remedy: Option<Remedy>) -> Needs {
        let (needs, likely_game) = match remedy {
            Some(Remedy::Board) => (Some("board"), None),
            Some(Remedy::Game(name)) => (Some("game"), name),
            Some(Remedy::RowsFrom) => (Some("rows_from"), None),
            Some(Remedy::CountFrom) => (Some("count_from"), None),
            Some(Remedy::Batch) | None => (None, None),
        };
        Needs { needs, likely_game }
    }
}
