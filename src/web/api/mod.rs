//! The JSON routes. `docs/web.md` is their reference.

mod extract;
mod games;
mod players;
mod positions;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};

use super::App;

type State = axum::extract::State<Arc<App>>;

/// Whatever searches or changes anything is no `GET`, since browsers name a request's `Origin`
/// only for the other methods.
pub fn routes() -> Router<Arc<App>> {
    let player = get(players::show).patch(players::rename);
    Router::new()
        .route("/board", post(positions::board))
        .route("/solve", post(positions::solve))
        .route("/stats", post(positions::stats))
        .route("/players", get(players::list).post(players::add))
        .route("/players/{id}", player.delete(players::remove))
        .route("/games", get(games::list).post(games::start))
        .route("/games/{id}", get(games::show))
        .route("/games/{id}/move", post(games::play))
        .route("/games/{id}/reply", post(games::reply))
        .route("/games/{id}/undo", post(games::undo))
        .route("/games/{id}/hint", post(games::hint))
        .route("/games/{id}/review", post(games::review))
        .layer(DefaultBodyLimit::max(extract::MAX_BODY))
}
