//! Why a request failed, as a status and `{"error": reason}`.

use std::fmt::Display;

use serde::Serialize;

use super::Response;
use crate::api::{self, Needs};
use crate::game::PositionError;
use crate::notation::NotationError;
use crate::solver::SolveError;

/// What a handler, a host or a store gives.
pub type Result<T> = std::result::Result<T, Failure>;

/// Why a request failed.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{reason}")]
pub struct Failure {
    #[serde(skip)]
    status: u16,
    #[serde(rename = "error")]
    reason: String,
    #[serde(flatten)]
    needs: Needs,
}

impl Failure {
    /// A failure with this status in HTTP.
    pub fn new(status: u16, reason: impl Display) -> Failure {
        Failure {
            status,
            reason: reason.to_string(),
            needs: Needs::default(),
        }
    }

    /// The fault is not the client's.
    pub fn internal(reason: impl Display) -> Failure {
        Failure::new(500, reason)
    }

    /// The path is known, and does not take the method.
    pub fn wrong_method(method: &str, path: &str) -> Failure {
        Failure::new(405, format_args!("{path} does not take {method}"))
    }

    /// There is no player, or no game, with this id.
    pub fn missing(what: &str, id: i64) -> Failure {
        Failure::new(404, format_args!("there is no {what} {id}"))
    }

    /// The request is malformed, or against the rules.
    pub(super) fn bad(reason: impl Display) -> Failure {
        Failure::new(400, reason)
    }

    /// The request is sound, but does not fit what is stored.
    pub(super) fn conflict(reason: impl Display) -> Failure {
        Failure::new(409, reason)
    }

    /// The answer that tells the client.
    pub fn response(&self) -> Response {
        Response::new(self.status, self)
    }
}

impl From<NotationError> for Failure {
    fn from(error: NotationError) -> Failure {
        Failure {
            needs: error.remedy().into(),
            ..Failure::bad(error)
        }
    }
}

impl From<PositionError> for Failure {
    fn from(error: PositionError) -> Failure {
        Failure::bad(error)
    }
}

impl From<SolveError> for Failure {
    fn from(error: SolveError) -> Failure {
        Failure::internal(error)
    }
}

impl From<api::Error> for Failure {
    fn from(error: api::Error) -> Failure {
        match error {
            api::Error::Request(error) => error.into(),
            api::Error::Solve(error) => error.into(),
            error => Failure::bad(error),
        }
    }
}
