//! The routes that search or draw, and store nothing.

use serde::Serialize;
use serde::de::IgnoredAny;

use super::{Failure, Host, Response, Result};
use crate::api::{self, Body};
use crate::game::{Game, Position, Side};
use crate::notation::Setup;
use crate::solver::Solver;
use crate::stats::Stats;

/// The most that one request may have made or drawn.
const MOST_PUZZLES: usize = 200;

pub fn solve(host: &impl Host, body: Body) -> Result<Response> {
    search(host, body, api::solve)
}

pub fn review(host: &impl Host, body: Body) -> Result<Response> {
    let body = limited(host, body)?;
    // It searches every position from the start, however nearly full the last one is.
    host.search(body.reading(&Setup::default())?.start(), |opponent| {
        Response::ok(api::review(&body, opponent.solver())?)
    })
}

pub fn attempt(host: &impl Host, body: Body) -> Result<Response> {
    search(host, body, api::attempt)
}

pub fn reply(host: &impl Host, body: Body) -> Result<Response> {
    search(host, body, api::reply)
}

fn search<T: Serialize>(
    host: &impl Host,
    body: Body,
    call: impl FnOnce(&Body, &mut Solver) -> std::result::Result<T, api::Error>,
) -> Result<Response> {
    let body = limited(host, body)?;
    host.search(body.reading(&Setup::default())?.position(), |opponent| {
        Response::ok(call(&body, opponent.solver())?)
    })
}

pub fn stats(host: &impl Host, mut body: Body) -> Result<Response> {
    #[derive(Serialize)]
    struct Answer {
        #[serde(flatten)]
        stats: Stats,
        #[serde(skip_serializing_if = "Option::is_none")]
        csv: Option<String>,
    }

    let wants_csv = body.take("csv")?.unwrap_or(false);
    let body = limited(host, body)?;
    host.count(&game_of(&body)?, |budget| {
        let stats = api::stats(&body, budget)?;
        let csv = wants_csv.then(|| stats.to_csv());
        Response::ok(Answer { stats, csv })
    })
}

pub fn puzzles(host: &impl Host, body: Body) -> Result<Response> {
    let body = limited(host, body)?;
    admit(body.optional("count")?)?;
    host.search(&Position::empty(&game_of(&body)?, Side::X), |opponent| {
        Response::ok(api::puzzles(&body, opponent.solver())?)
    })
}

pub fn picture(body: Body) -> Result<Response> {
    let puzzles: Option<Vec<IgnoredAny>> = body.optional("puzzles")?;
    admit(puzzles.map(|puzzles| puzzles.len()))?;
    Response::ok(api::picture(&body)?)
}

fn admit(count: Option<usize>) -> Result<()> {
    match count > Some(MOST_PUZZLES) {
        true => Err(Failure::bad(format_args!(
            "a request is for at most {MOST_PUZZLES} puzzles; `linesum puzzles` makes more"
        ))),
        false => Ok(()),
    }
}

/// The body, with no more time than the host allows.
pub fn limited(host: &impl Host, mut body: Body) -> Result<Body> {
    (host.time_limit()).map_or(Ok(()), |most| body.limit_time(most))?;
    Ok(body)
}

/// The game, for a route that takes no position. There `side` is the player's, and not the turn.
pub fn game_of(body: &Body) -> Result<Game> {
    let mut body = body.clone();
    for key in ["player", "side"] {
        body.take::<IgnoredAny>(key)?;
    }
    Ok(body.game()?)
}
