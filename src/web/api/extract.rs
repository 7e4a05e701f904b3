//! The parts of a request. Unlike axum's own extractors, these fail in JSON.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::{StatusCode, request::Parts};
use linesum::{Game, Position, Setup, Side};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::web::failure::{Failure, Result};

/// Room for the largest board, drawn generously.
pub const MAX_BODY: usize = 64 << 10;

/// A JSON object, whatever type it claims to be. No body is an empty object.
pub struct Body(Map<String, Value>);

impl<S: Send + Sync> FromRequest<S> for Body {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Body> {
        let bytes = Bytes::from_request(request, state).await;
        let bytes = bytes.map_err(|error| match error.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Failure::new(status, format!("the body is over {} KiB", MAX_BODY >> 10))
            }
            status => Failure::new(status, error.body_text()),
        })?;
        let unreadable = |error| Failure::bad(format!("the body is not a JSON object: {error}"));
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        Ok(Body(match text.trim_ascii() {
            [] => Map::new(),
            text => serde_json::from_slice(text).map_err(unreadable)?,
        }))
    }
}

impl Body {
    /// A key's value. `null` is as good as none.
    pub fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.0.get(key).unwrap_or(&Value::Null);
        Option::deserialize(value).map_err(|error| Failure::bad(format!("`{key}`: {error}")))
    }

    pub fn required<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        (self.optional(key)?).ok_or_else(|| Failure::bad(format!("the key `{key}` is missing")))
    }

    /// A name such as a side's or a level's, read as the command line reads it.
    pub fn parsed<T: std::str::FromStr<Err: std::fmt::Display>>(
        &self,
        key: &str,
    ) -> Result<Option<T>> {
        let text: Option<String> = self.optional(key)?;
        text.map(|text| text.parse().map_err(Failure::bad))
            .transpose()
    }

    /// The position that the keys of `solve --batch` describe.
    pub fn position(&self) -> Result<Position> {
        let request = linesum::Request::deserialize(&self.0).map_err(Failure::bad)?;
        Ok(request.position(&Setup::default())?)
    }

    /// The game, for a route that takes no position.
    pub fn game(&self) -> Result<Game> {
        let position = self.position()?;
        match position.stone_count() == 0 && position.turn() == Side::X {
            true => Ok(position.game().clone()),
            false => Err(Failure::bad(
                "this starts from the empty board, with X to move",
            )),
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
