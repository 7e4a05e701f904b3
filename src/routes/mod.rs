//! The routes of the web API, with no server and no database. `linesum serve` and the static site
//! both answer through them, each with its own [`Host`]. `docs/reference/web-api.md` is their reference.

mod failure;
mod games;
mod players;
mod positions;
mod replies;
mod reviews;
mod route;
mod saved_game;
pub mod store;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Serialize;

use crate::api::Body;
use crate::game::{Game, Position};
use crate::play::Opponent;
use crate::sweep::Budget;
pub use failure::{Failure, Result};
use replies::Replies;
use reviews::Reviews;
use route::Action;
pub use route::Route;
use store::Store;

/// What requests run on: where games are kept, and what a search may use.
pub trait Host {
    /// The longest that one search may take. A request can only shorten it.
    fn time_limit(&self) -> Option<Duration>;

    /// Does `work` on one state of the store, and keeps all of its changes or, if it fails, none.
    /// Work that changes nothing says so with `writes`.
    fn transact<T: Send + 'static>(
        &self,
        writes: bool,
        work: impl FnOnce(&mut dyn Store) -> Result<T> + Send + 'static,
    ) -> Result<T>;

    /// Lends an opponent, with its solver, for work on a position. Work that was cancelled must fail.
    fn search<T>(
        &self,
        position: &Position,
        work: impl FnOnce(&mut Opponent) -> Result<T>,
    ) -> Result<T>;

    /// Lends a budget for counting a game's positions.
    fn count<T>(&self, game: &Game, work: impl FnOnce(Budget) -> Result<T>) -> Result<T>;
}

/// What a client has sent to a [`Route`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// What follows the `?`.
    pub query: &'a str,
    /// A JSON object, or nothing.
    pub body: &'a [u8],
    /// Two requests to start a game that have the same one start one game.
    pub idempotency_key: Option<&'a str>,
}

/// An answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Response {
    /// Its status in HTTP.
    pub status: u16,
    /// A JSON object. There is none with status 204.
    pub json: String,
}

impl Response {
    fn new(status: u16, answer: &impl Serialize) -> Response {
        let json = serde_json::to_string(answer).expect("an answer has only string keys");
        Response { status, json }
    }

    fn ok(answer: impl Serialize) -> Result<Response> {
        Ok(Response::new(200, &answer))
    }

    fn created(self) -> Response {
        Response {
            status: 201,
            ..self
        }
    }

    fn empty() -> Response {
        Response {
            status: 204,
            json: String::new(),
        }
    }
}

/// The handlers, and what they remember between requests.
#[derive(Default)]
pub struct Routes {
    replies: Replies,
    reviews: Reviews,
}

impl Routes {
    /// Answers a request. It blocks while the host searches or stores.
    pub fn respond(&self, host: &impl Host, route: Route, request: Request) -> Result<Response> {
        let (id, query) = (route.id, request.query);
        let body = || Body::parse(request.body);
        match route.action {
            Action::Board => Response::ok(crate::api::board(&body()?)?),
            Action::Read => Response::ok(crate::api::read(&body()?)?),
            Action::Solve => positions::solve(host, body()?),
            Action::SolveByQuery => positions::solve(host, Body::from_query(query)),
            Action::Review => positions::review(host, body()?),
            Action::Reply => positions::reply(host, body()?),
            Action::Stats => positions::stats(host, body()?),
            Action::Puzzles => positions::puzzles(host, body()?),
            Action::Attempt => positions::attempt(host, body()?),
            Action::Picture => positions::picture(body()?),
            Action::ListPlayers => players::list(host),
            Action::AddPlayer => players::add(host, body()?),
            Action::ShowPlayer => players::show(host, id),
            Action::RenamePlayer => players::rename(host, id, body()?),
            Action::RemovePlayer => players::remove(host, id),
            Action::ListGames => games::list(host, query),
            Action::StartGame => games::start(host, request.idempotency_key, body()?),
            Action::ShowGame => games::show(host, id, query),
            Action::RemoveGame => games::remove(host, id),
            Action::Move => games::play(host, id, body()?),
            Action::ReplyInGame => games::reply(host, &self.replies, id, body()?),
            Action::Undo => games::undo(host, id, body()?),
            Action::Resign => games::resign(host, id, body()?),
            Action::Hint => games::hint(host, id, body()?),
            Action::ReviewGame => games::review(host, &self.reviews, id, body()?),
            Action::KeptReview => games::kept_review(host, &self.reviews, id, query),
        }
    }
}

impl std::fmt::Debug for Routes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Routes").finish_non_exhaustive()
    }
}

/// Whether so few cells are empty that any search is over in moments.
pub fn is_quick(position: &Position) -> bool {
    position.empty_count() <= 9
}

/// Whatever is behind these locks is whole between any two statements, so a panic spoils nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
