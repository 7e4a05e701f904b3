//! Questions about a position or a game, which store nothing.

use std::time::Duration;

use axum::Json;
use linesum::{Distance, Game, Outcome, Position, Question, Side, Solution, Stats};
use serde::Serialize;

use super::State;
use super::extract::Body;
use crate::web::failure::{Failure, Result};

/// All that it takes to draw a position without knowing the rules.
#[derive(Serialize)]
pub struct Drawing {
    position: String,
    turn: Side,
    over: bool,
    cells: Vec<CellJson>,
    lines: Vec<LineJson>,
}

#[derive(Serialize)]
struct CellJson {
    name: String,
    stone: Option<Side>,
    playable: bool,
}

#[derive(Serialize)]
struct LineJson {
    cells: Vec<usize>,
    sum: i8,
    complete: bool,
}

impl Drawing {
    pub fn of(position: &Position) -> Drawing {
        let (game, moves) = (position.game(), Vec::from_iter(position.moves()));
        let completed = Vec::from_iter(position.completed_lines());
        let cells = game.shape().cells().map(|cell| CellJson {
            name: game.shape().cell_name(cell),
            stone: position.stone(cell),
            playable: moves.contains(&cell),
        });
        let sums = game.lines().zip(position.line_sums());
        let lines = sums.map(|(line, &sum)| LineJson {
            cells: line.iter().map(|cell| cell.index()).collect(),
            sum,
            complete: completed.contains(&line),
        });
        Drawing {
            position: position.to_string(),
            turn: position.turn(),
            over: position.outcome().is_some(),
            cells: cells.collect(),
            lines: lines.collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Board {
    #[serde(flatten)]
    game: Game,
    outcome: Option<&'static str>,
    #[serde(flatten)]
    drawing: Drawing,
}

pub async fn board(body: Body) -> Result<Json<Board>> {
    let position = body.position()?;
    Ok(Json(Board {
        game: position.game().clone(),
        outcome: position.outcome().map(Outcome::name),
        drawing: Drawing::of(&position),
    }))
}

pub async fn solve(app: State, body: Body) -> Result<Json<Solution>> {
    let position = body.position()?;
    let question = Question::default()
        .all_moves(body.optional("all_moves")?.unwrap_or(false))
        .distance(distance(&body)?)
        .time_limit(time_limit(&app, &body)?);
    let start = position.clone();
    let search = (app.searches).run(&start, move |opponent| {
        Ok(opponent.solver().ask(&position, question)?)
    });
    search.await.map(Json)
}

pub async fn stats(app: State, body: Body) -> Result<Json<Stats>> {
    let count = app.searches.count(body.game()?, time_limit(&app, &body)?);
    count.await.map(Json)
}

fn distance(body: &Body) -> Result<Distance> {
    match body.optional::<String>("distance")?.as_deref() {
        None | Some("auto") => Ok(Distance::Auto),
        Some("exact") => Ok(Distance::Exact),
        Some("off") => Ok(Distance::Off),
        Some(_) => Err(Failure::bad("`distance` must be auto, exact or off")),
    }
}

/// A request may shorten the server's time limit, but not lengthen it.
pub fn time_limit(app: &State, body: &Body) -> Result<Duration> {
    let most = app.searches.time_limit;
    match body.optional::<f64>("time_limit")? {
        Some(seconds) if seconds < 0.0 => Err(Failure::bad("`time_limit` cannot be negative")),
        Some(seconds) => Ok(Duration::try_from_secs_f64(seconds).map_or(most, |t| t.min(most))),
        None => Ok(most),
    }
}
