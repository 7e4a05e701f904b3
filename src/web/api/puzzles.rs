//! Puzzles and pictures. Nothing is stored.

use axum::Json;
use axum::response::{IntoResponse, Response};
use linesum::{Position, Setup, Side, api};
use serde::de::IgnoredAny;

use super::extract::{Body, MAX_ANSWER};
use super::{State, answer, aside};
use crate::web::failure::{Failure, Result};

/// The most that one request may have made or drawn.
const MOST_PUZZLES: usize = 200;

pub async fn make(app: State, mut body: Body) -> Result<Response> {
    body.limit_time(app.searches.time_limit)?;
    admit(body.optional("count")?)?;
    let empty = Position::empty(&body.game().await?, Side::X);
    let search = (app.searches).run(&empty, move |opponent| {
        Ok(Json(api::puzzles(&body, opponent.solver())?).into_response())
    });
    search.await
}

pub async fn attempt(app: State, Body(mut body): Body) -> Result<Response> {
    body.limit_time(app.searches.time_limit)?;
    let (reading, body) = aside(move || Ok((body.reading(&Setup::default())?, body))).await?;
    let search = (app.searches).run(reading.position(), move |opponent| {
        Ok(Json(api::attempt(&body, opponent.solver())?).into_response())
    });
    search.await
}

pub async fn picture(Body(body): Body<MAX_ANSWER>) -> Result<Response> {
    let puzzles: Option<Vec<IgnoredAny>> = body.optional("puzzles")?;
    admit(puzzles.map(|puzzles| puzzles.len()))?;
    answer(move || Ok(api::picture(&body)?)).await
}

fn admit(count: Option<usize>) -> Result<()> {
    match count > Some(MOST_PUZZLES) {
        true => Err(Failure::bad(format_args!(
            "a request is for at most {MOST_PUZZLES} puzzles; `linesum puzzles` makes more"
        ))),
        false => Ok(()),
    }
}
