//! The routes under `/api/games`.
//!
//! The player's move and the computer's reply are separate requests. So a move is stored and shown
//! at once however long the reply takes, and a game cut off between the two just asks again.

use axum::Json;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use linesum::{Cell, Level, Position, Reply, Review, Side, Value};
use serde::Serialize;

use super::State;
use super::extract::{Body, Id};
use super::positions::{Drawing, time_limit};
use crate::web::database::games::{self, Filter, Page, SavedGame, Summary};
use crate::web::failure::{Failure, Result};

#[derive(Serialize)]
pub struct GameJson {
    #[serde(flatten)]
    summary: Summary,
    moves: Vec<MoveJson>,
    #[serde(flatten)]
    drawing: Drawing,
}

#[derive(Serialize)]
pub struct MoveJson {
    name: String,
    cell: usize,
    side: Side,
    proven: Option<bool>,
    #[serde(flatten)]
    value: Option<Value>,
}

impl MoveJson {
    fn new(before: &Position, cell: Cell, proven: Option<bool>) -> MoveJson {
        MoveJson {
            name: before.game().shape().cell_name(cell),
            cell: cell.index(),
            side: before.turn(),
            proven,
            value: None,
        }
    }
}

fn answer(game: SavedGame) -> Json<GameJson> {
    let played = game.record.positions().iter().zip(game.record.moves());
    let moves = (played.zip(game.proven))
        .map(|((before, &cell), proven)| MoveJson::new(before, cell, proven));
    Json(GameJson {
        summary: game.summary,
        moves: moves.collect(),
        drawing: Drawing::of(game.record.position()),
    })
}

pub async fn list(
    app: State,
    filter: std::result::Result<Query<Filter>, QueryRejection>,
) -> Result<Json<Page>> {
    let Query(filter) = filter.map_err(|error| Failure::bad(error.body_text()))?;
    let page = app.database.read(move |db| games::list(db, &filter));
    page.await.map(Json)
}

pub async fn show(app: State, Id(id): Id) -> Result<Json<GameJson>> {
    let game = app.database.read(move |db| games::find(db, id));
    game.await.map(answer)
}

pub async fn start(app: State, body: Body) -> Result<(StatusCode, Json<GameJson>)> {
    let game = body.game()?;
    let player = body.optional("player")?;
    let side = body.parsed("side")?.unwrap_or(Side::X);
    let level = body.parsed("level")?.unwrap_or_default();
    let game = (app.database).write(move |db| games::add(db, player, &game, side, level));
    Ok((StatusCode::CREATED, answer(game.await?)))
}

pub async fn play(app: State, Id(id): Id, body: Body) -> Result<Json<GameJson>> {
    let revision = body.required("revision")?;
    let written: serde_json::Value = body.required("move")?;
    let game = app.database.write(move |db| {
        let game = games::find_current(db, id, revision)?;
        check_turn(&game, game.side)?;
        game.play(db, read_move(game.record.position(), &written)?, None)
    });
    game.await.map(answer)
}

pub async fn reply(app: State, Id(id): Id, body: Body) -> Result<Json<GameJson>> {
    let revision = body.required("revision")?;
    let game = current(&app, id, revision).await?;
    check_turn(&game, !game.side)?;
    let reply = choose(&app, &game, game.level).await?;
    let proven = (game.level == Level::Perfect).then_some(reply.proven);
    // The database was free during the search, so the game is checked again.
    let game = (app.database)
        .write(move |db| games::find_current(db, id, revision)?.play(db, reply.cell, proven));
    game.await.map(answer)
}

/// Takes back the player's last move, and the reply to it if there is one.
pub async fn undo(app: State, Id(id): Id, body: Body) -> Result<Json<GameJson>> {
    let revision = body.required("revision")?;
    let game = app.database.write(move |db| {
        let game = games::find_current(db, id, revision)?;
        let earlier = &game.record.positions()[..game.record.moves().len()];
        let count = earlier.iter().rposition(|at| at.turn() == game.side);
        let nothing = || Failure::conflict("the player has no move to take back");
        game.rewind(db, count.ok_or_else(nothing)?)
    });
    game.await.map(answer)
}

pub async fn hint(app: State, Id(id): Id, body: Body) -> Result<Json<MoveJson>> {
    let game = current(&app, id, body.required("revision")?).await?;
    check_turn(&game, game.side)?;
    let hint = choose(&app, &game, Level::Perfect).await?;
    Ok(Json(MoveJson {
        value: Some(hint.value),
        ..MoveJson::new(game.record.position(), hint.cell, Some(hint.proven))
    }))
}

pub async fn review(app: State, Id(id): Id, body: Body) -> Result<Json<Review>> {
    let limit = time_limit(&app, &body)?;
    let game = app.database.read(move |db| games::find(db, id)).await?;
    let start = game.record.start().clone();
    let review = app.searches.run(&start, move |opponent| {
        Ok(Review::new(opponent.solver(), &game.record, Some(limit))?)
    });
    review.await.map(Json)
}

async fn current(app: &State, id: i64, revision: u32) -> Result<SavedGame> {
    let game = (app.database).read(move |db| games::find_current(db, id, revision));
    game.await
}

fn check_turn(game: &SavedGame, side: Side) -> Result<()> {
    match game.record.position().turn() {
        turn if turn == side => Ok(()),
        turn if turn == game.side => Err(Failure::conflict("it is the player's turn")),
        _ => Err(Failure::conflict(
            "it is the computer's turn: ask for its reply",
        )),
    }
}

/// A move is a name or a `cell` value, as in a JSON list of moves.
fn read_move(position: &Position, written: &serde_json::Value) -> Result<Cell> {
    if let Some(name) = written.as_str() {
        return Ok(position.read_move(name)?);
    }
    let index = written.as_u64().and_then(|index| index.try_into().ok());
    (index.and_then(|index| position.game().shape().cell(index)))
        .ok_or_else(|| Failure::bad("`move` must be the name or number of a cell of this board"))
}

async fn choose(app: &State, game: &SavedGame, level: Level) -> Result<Reply> {
    let reply = (app.replies).choose(&app.searches, &game.record, level, game.seed());
    reply.await
}
