//! The JSON routes. `docs/reference/web-api.md` is their reference.

mod drawing;
mod extract;
mod games;
mod paste;
mod players;
mod positions;
mod puzzles;

use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Serialize;

use super::App;
use super::failure::Result;
use super::key::{self, Key};

type State = axum::extract::State<Arc<App>>;

/// Whatever searches or changes anything is no `GET`, since browsers name a request's `Origin`
/// only for the other methods.
pub fn routes(key: Key) -> Router<Arc<App>> {
    Router::new()
        .route("/board", post(positions::board))
        .route("/read", post(positions::read))
        .route("/solve", post(positions::solve))
        .route("/stats", post(positions::stats))
        .route("/puzzles", post(puzzles::make))
        .route("/attempt", post(puzzles::attempt))
        .route("/picture", post(puzzles::picture))
        .merge(stored().route_layer(middleware::from_fn_with_state(key, key::require)))
}

/// The routes that read or change players and games.
fn stored() -> Router<Arc<App>> {
    let player = get(players::show).patch(players::rename);
    Router::new()
        .route("/players", get(players::list).post(players::add))
        .route("/players/{id}", player.delete(players::remove))
        .route("/games", get(games::list).post(games::start))
        .route("/games/{id}", get(games::show).delete(games::remove))
        .route("/games/{id}/move", post(games::play))
        .route("/games/{id}/reply", post(games::reply))
        .route("/games/{id}/undo", post(games::undo))
        .route("/games/{id}/resign", post(games::resign))
        .route("/games/{id}/hint", post(games::hint))
        .route(
            "/games/{id}/review",
            get(games::kept_review).post(games::review),
        )
}

/// Does work that grows with the board, such as deriving its lines, where it holds up no other
/// request.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await?
}

/// Makes an answer and writes its JSON [`aside`]: a large board's takes megabytes.
async fn answer<T: Serialize>(
    make: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Response> {
    aside(|| Ok(Json(make()?).into_response())).await
}
