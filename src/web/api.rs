//! Carries requests from HTTP to the library's routes, and lends those the database and the searches.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use linesum::routes::store::Store;
use linesum::routes::{self, Failure, Host, Result, Route};
use linesum::{Budget, Game, Monitor, Opponent, Position};

use super::App;
use super::connections::SENDING_TIME;
use crate::cli::output;

pub async fn respond(State(app): State<Arc<App>>, request: Request) -> Response {
    if Route::is_stored(request.uri().path()) && !app.key.is_in(request.headers()) {
        let reason = "players and games need the server's key: open the link that `linesum serve` \
                      printed, or send its key as `Authorization: Bearer KEY`";
        let challenge = [(WWW_AUTHENTICATE, "Bearer")];
        return (challenge, refusal(Failure::new(401, reason))).into_response();
    }
    answer(app, request).await.map_or_else(refusal, http)
}

pub async fn wrong_method(method: Method, uri: Uri) -> Response {
    refusal(Failure::wrong_method(method.as_str(), uri.path()))
}

pub fn refusal(failure: Failure) -> Response {
    let response = http(failure.response());
    // The fault is not the client's, so whoever runs the server hears of it too.
    if response.status().is_server_error() {
        output::error(&failure);
    }
    response
}

fn http(response: routes::Response) -> Response {
    let status = StatusCode::from_u16(response.status).unwrap_or_default();
    (status, [(CONTENT_TYPE, "application/json")], response.json).into_response()
}

/// Even reading a large board takes a while, so each request has a thread of its own.
async fn answer(app: Arc<App>, request: Request) -> Result<routes::Response> {
    let (uri, method) = (request.uri().clone(), request.method().as_str());
    let route = Route::find(if method == "HEAD" { "GET" } else { method }, uri.path())?;
    let key = request.headers().get("idempotency-key").cloned();
    let body = body(request, route.largest_body()).await?;
    let waiting = CancelOnDrop(Monitor::default());
    let client = waiting.0.clone();
    let work = tokio::task::spawn_blocking(move || {
        let key = key
            .as_ref()
            .map(|key| String::from_utf8_lossy(key.as_bytes()));
        let request = routes::Request {
            query: uri.query().unwrap_or_default(),
            body: &body,
            idempotency_key: key.as_deref(),
        };
        (app.routes).respond(&Server { app: &app, client }, route, request)
    });
    work.await.map_err(Failure::internal)?
}

/// The body, whatever type it claims to be.
async fn body(mut request: Request, most: usize) -> Result<Bytes> {
    DefaultBodyLimit::max(most).apply(&mut request);
    let bytes = tokio::time::timeout(SENDING_TIME, Bytes::from_request(request, &())).await;
    let late = |_| {
        Failure::new(
            408,
            format!("the body did not arrive within {SENDING_TIME:?}"),
        )
    };
    bytes.map_err(late)?.map_err(|error| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => {
            Failure::new(413, format!("the body is over {} KiB", most >> 10))
        }
        status => Failure::new(status.as_u16(), error.body_text()),
    })
}

/// Stops the work when the request that waits for it is dropped, as it is when its client leaves.
struct CancelOnDrop(Monitor);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// The server, as one request has it.
struct Server<'a> {
    app: &'a App,
    /// Cancelled once the client has left.
    client: Monitor,
}

impl Host for Server<'_> {
    fn time_limit(&self) -> Option<Duration> {
        Some(self.app.searches.time_limit)
    }

    fn transact<T: Send + 'static>(
        &self,
        writes: bool,
        work: impl FnOnce(&mut dyn Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        (self.app.database).transact(writes, self.client.clone(), work)
    }

    fn search<T>(
        &self,
        position: &Position,
        work: impl FnOnce(&mut Opponent) -> Result<T>,
    ) -> Result<T> {
        let answer = self.app.searches.run(position, &self.client, work);
        match self.client.is_cancelled() {
            true => Err(Failure::new(408, "the client has left")),
            false => answer,
        }
    }

    fn count<T>(&self, game: &Game, work: impl FnOnce(Budget) -> Result<T>) -> Result<T> {
        self.app.searches.count(game, &self.client, work)
    }
}
