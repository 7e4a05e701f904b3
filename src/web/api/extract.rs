//! The parts of a request. Unlike axum's own extractors, these fail in JSON.

use std::ops::{Deref, DerefMut};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Path, Request};
use axum::http::{StatusCode, request::Parts};
use linesum::{Game, api};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::aside;
use crate::web::connections::SENDING_TIME;
use crate::web::failure::{Failure, Result};

/// Room for the largest board, drawn generously.
const MAX_BODY: usize = 64 << 10;
/// Room for an answer that is sent back to be drawn, such as a long game's review.
pub const MAX_ANSWER: usize = 2 << 20;

/// A JSON object, whatever type it claims to be.
pub struct Body<const MAX: usize = MAX_BODY>(pub api::Body);

impl<S: Send + Sync, const MAX: usize> FromRequest<S> for Body<MAX> {
    type Rejection = Failure;

    async fn from_request(mut request: Request, state: &S) -> Result<Self> {
        DefaultBodyLimit::max(MAX).apply(&mut request);
        let bytes = tokio::time::timeout(SENDING_TIME, Bytes::from_request(request, state)).await;
        let bytes = bytes.map_err(|_| {
            let reason = format!("the body did not arrive within {SENDING_TIME:?}");
            Failure::new(StatusCode::REQUEST_TIMEOUT, reason)
        })?;
        let bytes = bytes.map_err(|error| match error.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Failure::new(status, format!("the body is over {} KiB", MAX >> 10))
            }
            status => Failure::new(status, error.body_text()),
        })?;
        Ok(Body(api::Body::parse(&bytes)?))
    }
}

impl Deref for Body {
    type Target = api::Body;

    fn deref(&self) -> &api::Body {
        &self.0
    }
}

impl DerefMut for Body {
    fn deref_mut(&mut self) -> &mut api::Body {
        &mut self.0
    }
}

impl Body {
    /// The game, for a route that takes no position. There `side` is the player's, and not the turn.
    pub async fn game(&self) -> Result<Game> {
        let mut body = self.0.clone();
        for key in ["player", "side"] {
            body.take::<IgnoredAny>(key)?;
        }
        aside(move || Ok(body.game()?)).await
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

/// The number in a path.
pub struct Id(pub i64);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Id> {
        let id = Path::from_request_parts(parts, state).await;
        let Path(id) = id.map_err(|_| Failure::bad("the id in the path must be a whole number"))?;
        Ok(Id(id))
    }
}

/// The keys after the `?`.
pub struct Query<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Query<T>> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        Ok(Query(query.map_err(|e| Failure::bad(e.body_text()))?.0))
    }
}
