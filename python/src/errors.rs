//! The library's errors as Python's usual exceptions, with the same messages.

use std::time::Duration;

use linesum::{
    BudgetError, FileError, NotationError, PictureError, PuzzleError, Remedy, SolveError,
    TableError, api,
};
use pyo3::exceptions::{
    PyException, PyFileExistsError, PyFileNotFoundError, PyMemoryError, PyOSError, PyRuntimeError,
    PyTimeoutError, PyValueError,
};
use pyo3::prelude::*;

pyo3::create_exception!(
    linesum,
    AuditError,
    PyRuntimeError,
    "An audited player raised an exception or gave no legal move. `position` says where."
);

/// An error that has a Python exception to match.
pub trait Raise {
    fn raise(self) -> PyErr;
}

/// The exception for a bad argument.
pub fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// A message that ends by asking for a setting, with the keyword that gives it.
pub fn with_remedy(message: impl ToString, remedy: Option<Remedy>) -> String {
    message.to_string()
        + &match remedy {
            Some(Remedy::Board) => " with board=".into(),
            Some(Remedy::Game(Some(name))) => format!(" with game={name:?}"),
            Some(Remedy::Game(None)) => " with game=".into(),
            Some(Remedy::RowsFrom) => " with rows_from=\"bottom\"".into(),
            Some(Remedy::CountFrom) => " with count_from=".into(),
            _ => String::new(),
        }
}

/// A time in seconds, which may be infinite.
pub fn duration(seconds: f64) -> PyResult<Duration> {
    api::duration(seconds).map_err(invalid)
}

/// A time limit in seconds, or none.
pub fn limit(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    seconds.map(duration).transpose()
}

impl Raise for NotationError {
    fn raise(self) -> PyErr {
        invalid(match self {
            NotationError::NeedsK {
                likely_game: None, ..
            } => format!("{self} with k="),
            NotationError::NeedsK {
                shape,
                is_its_board: false,
                ..
            } => {
                format!("{}, board=\"{shape}\"", with_remedy(&self, self.remedy()))
            }
            _ => with_remedy(&self, self.remedy()),
        })
    }
}

impl Raise for FileError {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            FileError::Missing(_) => PyFileNotFoundError::new_err(message),
            FileError::Occupied { .. } | FileError::InUse(_) => PyFileExistsError::new_err(message),
            FileError::Unreadable { .. } | FileError::Unwritable { .. } => {
                PyOSError::new_err(message)
            }
            _ => invalid(message),
        }
    }
}

impl Raise for BudgetError {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            BudgetError::TooLarge { .. } | BudgetError::OutOfMemory(_) => {
                PyMemoryError::new_err(message)
            }
            BudgetError::Stopped(_) => PyTimeoutError::new_err(message),
            BudgetError::Threads(_) => PyRuntimeError::new_err(message),
            _ => invalid(message),
        }
    }
}

impl Raise for TableError {
    fn raise(self) -> PyErr {
        match self {
            TableError::File(error) => error.raise(),
            TableError::Budget(error) => error.raise(),
            TableError::Output(_) => PyOSError::new_err(self.to_string()),
            _ => invalid(self),
        }
    }
}

impl Raise for SolveError {
    fn raise(self) -> PyErr {
        match self {
            SolveError::Table(error) => error.raise(),
            SolveError::File(error) => error.raise(),
            SolveError::ProofTooLarge(_) => PyMemoryError::new_err(self.to_string()),
            SolveError::NoThread => PyRuntimeError::new_err(self.to_string()),
            _ => invalid(self),
        }
    }
}

impl Raise for PuzzleError {
    fn raise(self) -> PyErr {
        match self {
            PuzzleError::Solve(error) => error.raise(),
            _ => invalid(self),
        }
    }
}

impl Raise for PictureError {
    fn raise(self) -> PyErr {
        match self {
            PictureError::Solve(error) => error.raise(),
            _ => invalid(self),
        }
    }
}

impl Raise for linesum::AuditError {
    fn raise(self) -> PyErr {
        let fault = AuditError::new_err(self.to_string());
        match self {
            Self::Solve(error) => error.raise(),
            Self::Illegal { .. } => fault,
            Self::Player { cause, .. } => Python::attach(|py| match cause.downcast::<PyErr>() {
                // Ctrl-C and `sys.exit` are no faults of the player's.
                Ok(cause) if !cause.is_instance_of::<PyException>(py) => *cause,
                cause => {
                    fault.set_cause(py, cause.ok().map(|cause| *cause));
                    fault
                }
            }),
            _ => invalid(self),
        }
    }
}
