//! Questions about a position or a game, which store nothing.

use std::time::Duration;

use axum::Json;
use axum::response::{IntoResponse, Response};
use linesum::{Setup, Stats, api};
use serde::Serialize;

use super::extract::Body;
pub use super::paste::read;
use super::{State, answer, aside};
use crate::web::failure::Result;

pub async fn board(Body(body): Body) -> Result<Response> {
    answer(move || Ok(api::board(&body)?)).await
}

pub async fn solve(app: State, Body(mut body): Body) -> Result<Response> {
    body.limit_time(app.searches.time_limit)?;
    // The position decides which seat the search waits for, and a bad one waits for none.
    let (reading, body) = aside(move || Ok((body.reading(&Setup::default())?, body))).await?;
    let search = (app.searches).run(reading.position(), move |opponent| {
        Ok(Json(api::solve(&body, opponent.solver())?).into_response())
    });
    search.await
}

pub async fn stats(app: State, mut body: Body) -> Result<Response> {
    #[derive(Serialize)]
    struct Answer {
        #[serde(flatten)]
        stats: Stats,
        #[serde(skip_serializing_if = "Option::is_none")]
        csv: Option<String>,
    }

    body.0.limit_time(app.searches.time_limit)?;
    let wants_csv = body.0.take("csv")?.unwrap_or(false);
    let game = body.game().await?;
    let count = app.searches.count(&game, move |budget| {
        let stats = api::stats(&body.0, budget)?;
        let csv = wants_csv.then(|| stats.to_csv());
        Ok(Json(Answer { stats, csv }).into_response())
    });
    count.await
}

/// A request may shorten the server's time limit, but not lengthen it.
pub fn time_limit(app: &State, body: &Body) -> Result<Duration> {
    let most = app.searches.time_limit;
    Ok(body.time_limit()?.map_or(most, |limit| limit.min(most)))
}
