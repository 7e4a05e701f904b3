//! The routes under `/api/games`.
//!
//! The player's move and the computer's reply are separate requests. So a move is stored and shown
//! at once however long the reply takes, and a game cut off between the two just asks again.

use axum::Json;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use linesum::{Cell, Level, NamedMove, Names, RowsFrom, Setup, Side, api};
use serde::{Deserialize, Serialize};

use super::drawing::Drawing;
use super::extract::{Body, Id, Query};
use super::positions::time_limit;
use super::{State, answer};
use crate::web::database::games::{self, Filter, Page, SavedGame, Summary};
use crate::web::failure::{Failure, Result};

#[derive(Serialize)]
struct GameJson {
    #[serde(flatten)]
    summary: Summary,
    moves: Vec<MoveJson>,
    #[serde(flatten)]
    drawing: Drawing,
}

#[derive(Serialize)]
struct MoveJson {
    #[serde(flatten)]
    name: NamedMove,
    side: Side,
    proven: Option<bool>,
}

#[derive(Deserialize)]
pub struct Naming {
    #[serde(default)]
    rows_from: RowsFrom,
}

async fn answer_game(game: SavedGame, rows_from: RowsFrom) -> Result<Response> {
    answer(move || {
        let names = Names::new(game.record.start().game(), rows_from);
        let played = game.record.positions().iter().zip(game.record.moves());
        let moves = (played.zip(game.proven)).map(|((before, &cell), proven)| MoveJson {
            name: names.json(cell),
            side: before.turn(),
            proven,
        });
        Ok(GameJson {
            moves: moves.collect(),
            drawing: Drawing::of(game.record.position(), names, game.summary.resigned),
            summary: game.summary,
        })
    })
    .await
}

pub async fn list(app: State, Query(filter): Query<Filter>) -> Result<Json<Page>> {
    let page = app.database.read(move |db| games::list(db, &filter));
    page.await.map(Json)
}

pub async fn show(app: State, Id(id): Id, Query(naming): Query<Naming>) -> Result<Response> {
    answer_game(find(&app, id).await?, naming.rows_from).await
}

/// A first move is stored with the game, so that one that fails leaves no empty game behind.
pub async fn start(
    app: State,
    headers: HeaderMap,
    mut body: Body,
) -> Result<(StatusCode, Response)> {
    let once = headers.get("idempotency-key").filter(|key| !key.is_empty());
    let once = once.map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned());
    let (first_move, coordinates) = (body.take("move")?, body.coordinates()?);
    let player = body.take("player")?;
    let side = body.parsed("side")?.unwrap_or(Side::X);
    let level = body.parsed("level")?.unwrap_or_default();
    // What is left names the game. There `side` would be the side to move.
    for key in ["side", "level"] {
        body.take::<String>(key)?;
    }
    let game = body.game().await?;
    let game = app.database.write(move |db| {
        if let Some(started) = games::started_with(db, once.as_deref())? {
            return Ok(started);
        }
        let game = games::add(db, player, &game, side, level, once.as_deref())?;
        match first_move {
            Some(written) => game.play(db, read_move(&game, &written, coordinates)?, None),
            None => Ok(game),
        }
    });
    let game = answer_game(game.await?, body.rows_from()?);
    Ok((StatusCode::CREATED, game.await?))
}

pub async fn remove(app: State, Id(id): Id) -> Result<StatusCode> {
    let removal = app.database.write(move |db| games::remove(db, id));
    removal.await.map(|()| StatusCode::NO_CONTENT)
}

pub async fn play(app: State, Id(id): Id, body: Body) -> Result<Response> {
    let (revision, coordinates) = (body.required("revision")?, body.coordinates()?);
    let written = body.required("move")?;
    let game = app.database.write(move |db| {
        let game = games::find_current(db, id, revision)?;
        game.play(db, read_move(&game, &written, coordinates)?, None)
    });
    answer_game(game.await?, body.rows_from()?).await
}

pub async fn reply(app: State, Id(id): Id, body: Body) -> Result<Response> {
    let (revision, rows_from) = (body.required("revision")?, body.rows_from()?);
    let game = current(&app, id, revision).await?;
    check_turn(&game, !game.side)?;
    let reply = (app.replies).choose(&app.searches, &game.record, game.level, game.seed());
    let reply = reply.await?;
    let perfect = (game.level == Level::Perfect).then_some(reply);
    // The database was free during the search, so the game is checked again.
    let game = (app.database)
        .write(move |db| games::find_current(db, id, revision)?.play(db, reply.cell, perfect));
    answer_game(game.await?, rows_from).await
}

/// Takes back the player's last move, and the reply to it if there is one.
pub async fn undo(app: State, Id(id): Id, body: Body) -> Result<Response> {
    let (revision, rows_from) = (body.required("revision")?, body.rows_from()?);
    let game = app.database.write(move |db| {
        let game = games::find_current(db, id, revision)?;
        let earlier = &game.record.positions()[..game.record.moves().len()];
        let count = earlier.iter().rposition(|at| at.turn() == game.side);
        let nothing = || Failure::conflict("the player has no move to take back");
        game.rewind(db, count.ok_or_else(nothing)?)
    });
    answer_game(game.await?, rows_from).await
}

pub async fn resign(app: State, Id(id): Id, body: Body) -> Result<Response> {
    let (revision, rows_from) = (body.required("revision")?, body.rows_from()?);
    let game = (app.database).write(move |db| games::find_current(db, id, revision)?.resign(db));
    answer_game(game.await?, rows_from).await
}

pub async fn hint(app: State, Id(id): Id, body: Body) -> Result<Response> {
    let game = current(&app, id, body.required("revision")?).await?;
    check_turn(&game, game.side)?;
    let names = Names::new(game.record.start().game(), body.rows_from()?);
    let (record, seed) = (game.record.clone(), game.seed());
    let search = (app.searches).run(game.record.position(), move |opponent| {
        opponent.set_seed(seed);
        let hint = api::hint(opponent, &record, names)?;
        let hint = hint.ok_or_else(|| Failure::conflict("the game is over"))?;
        Ok(Json(hint).into_response())
    });
    search.await
}

pub async fn review(app: State, Id(id): Id, body: Body) -> Result<Response> {
    let (limit, rows_from) = (time_limit(&app, &body)?, body.rows_from()?);
    let game = find(&app, id).await?;
    let review = app.reviews.deepen(&app.searches, game, limit).await?;
    Ok(Json(review.json(rows_from)).into_response())
}

pub async fn kept_review(app: State, Id(id): Id, Query(naming): Query<Naming>) -> Result<Response> {
    let game = find(&app, id).await?;
    let review = app.reviews.kept(&game.record);
    let review = review.ok_or_else(|| Failure::missing("review of game", id))?;
    Ok(Json(review.json(naming.rows_from)).into_response())
}

async fn find(app: &State, id: i64) -> Result<SavedGame> {
    app.database.read(move |db| games::find(db, id)).await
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

/// The player's move: a name or a `cell` value, as in a JSON list of moves.
fn read_move(game: &SavedGame, written: &serde_json::Value, coordinates: Setup) -> Result<Cell> {
    check_turn(game, game.side)?;
    let position = game.record.position();
    if let Some(name) = written.as_str() {
        return Ok(coordinates.read_move(position, name)?);
    }
    let index = written.as_u64().and_then(|index| index.try_into().ok());
    (index.and_then(|index| position.game().shape().cell(index)))
        .ok_or_else(|| Failure::bad("`move` must be the name or number of a cell of this board"))
}
