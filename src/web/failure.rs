//! Why a request failed, as a status and `{"error": reason}`.

use std::fmt::Display;

use axum::Json;
use axum::extract::OriginalUri;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use linesum::{NotationError, PositionError, Remedy, SolveError};
use serde::Serialize;
use tokio::task::JoinError;

use crate::cli::output;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, Serialize)]
pub struct Failure {
    #[serde(skip)]
    status: StatusCode,
    #[serde(rename = "error")]
    reason: String,
    #[serde(flatten)]
    remedy: RemedyJson,
}

/// The key of a request that an error or a note asks for, and the game that is probably meant.
#[derive(Debug, Default, Serialize)]
pub struct RemedyJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    needs: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    likely_game: Option<&'static str>,
}

impl From<Option<Remedy>> for RemedyJson {
    fn from(remedy: Option<Remedy>) -> RemedyJson {
        let (needs, likely_game) = match remedy {
            Some(Remedy::Board) => (Some("board"), None),
            Some(Remedy::Game(name)) => (Some("game"), name),
            Some(Remedy::RowsFrom) => (Some("rows_from"), None),
            Some(Remedy::CountFrom) => (Some("count_from"), None),
            _ => (None, None),
        };
        RemedyJson { needs, likely_game }
    }
}

impl Failure {
    pub fn new(status: StatusCode, reason: impl Display) -> Failure {
        Failure {
            status,
            reason: reason.to_string(),
            remedy: RemedyJson::default(),
        }
    }

    pub fn asking_for(self, remedy: Option<Remedy>) -> Failure {
        let remedy = remedy.into();
        Failure { remedy, ..self }
    }

    /// The request is malformed, or against the rules.
    pub fn bad(reason: impl Display) -> Failure {
        Failure::new(StatusCode::BAD_REQUEST, reason)
    }

    pub fn missing(what: &str, id: i64) -> Failure {
        Failure::new(StatusCode::NOT_FOUND, format!("there is no {what} {id}"))
    }

    /// The request is sound, but does not fit what is stored.
    pub fn conflict(reason: impl Display) -> Failure {
        Failure::new(StatusCode::CONFLICT, reason)
    }

    /// The fault is not the client's, so whoever runs the server hears of it too.
    pub fn internal(reason: impl Display) -> Failure {
        output::error(&reason);
        Failure::new(StatusCode::INTERNAL_SERVER_ERROR, reason)
    }

    pub fn database(error: impl Display) -> Failure {
        Failure::internal(format_args!("the database failed: {error}"))
    }

    pub async fn no_route(OriginalUri(uri): OriginalUri) -> Failure {
        let reason = format!("there is nothing at {}", uri.path());
        Failure::new(StatusCode::NOT_FOUND, reason)
    }

    pub async fn wrong_method(method: Method, OriginalUri(uri): OriginalUri) -> Failure {
        let reason = format!("{} does not take {method}", uri.path());
        Failure::new(StatusCode::METHOD_NOT_ALLOWED, reason)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

impl From<NotationError> for Failure {
    fn from(error: NotationError) -> Failure {
        Failure::bad(&error).asking_for(error.remedy())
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

impl From<JoinError> for Failure {
    fn from(error: JoinError) -> Failure {
        Failure::internal(error)
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Failure {
        Failure::database(error)
    }
}
