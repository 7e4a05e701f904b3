//! The route that reads a pasted text.

use axum::response::Response;
use linesum::api;

use super::answer;
use super::extract::Body;
use crate::web::failure::Result;

pub async fn read(Body(body): Body) -> Result<Response> {
    answer(move || Ok(api::read(&body)?)).await
}
