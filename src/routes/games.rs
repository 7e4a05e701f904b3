//! The routes under `/api/games`.
//!
//! The player's move and the computer's reply are separate requests. So a move is stored and shown
//! at once however long the reply takes, and a game cut off between the two just asks again.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::players::check_exists;
use super::positions::{game_of, limited};
use super::saved_game::SavedGame;
use super::store::{Filter, NewGame, Summary, Terms};
use super::{Failure, Host, Replies, Response, Result, Reviews};
use crate::api::{self, Body, Drawing};
use crate::game::{Cell, Outcome, Side};
use crate::notation::{NamedMove, Names, RowsFrom, Setup};
use crate::play::Level;

const DEFAULT_PAGE: u32 = 20;
const MAX_PAGE: u32 = 500;

fn answer(game: SavedGame, rows_from: RowsFrom) -> Result<Response> {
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

    let names = Names::new(game.record.start().game(), rows_from);
    let played = game.record.positions().iter().zip(game.record.moves());
    let moves = (played.zip(game.moves)).map(|((before, &cell), stored)| MoveJson {
        name: names.json(cell),
        side: before.turn(),
        proven: stored.proven,
    });
    Response::ok(GameJson {
        moves: moves.collect(),
        drawing: Drawing::of(game.record.position(), names, game.summary.resigned),
        summary: game.summary,
    })
}

fn parse_query<T: DeserializeOwned>(query: &str) -> Result<T> {
    serde_urlencoded::from_str(query)
        .map_err(|error| Failure::bad(format_args!("cannot read the query `{query}`: {error}")))
}

fn rows_from(query: &str) -> Result<RowsFrom> {
    #[derive(Deserialize)]
    struct Naming {
        #[serde(default)]
        rows_from: RowsFrom,
    }

    Ok(parse_query::<Naming>(query)?.rows_from)
}

pub fn list(host: &impl Host, query: &str) -> Result<Response> {
    #[derive(Serialize)]
    struct Page {
        games: Vec<Summary>,
        more: bool,
    }

    let filter: Filter = parse_query(query)?;
    let limit = filter.limit.unwrap_or(DEFAULT_PAGE);
    if !(1..=MAX_PAGE).contains(&limit) {
        return Err(Failure::bad(format!("limit must be from 1 to {MAX_PAGE}")));
    }
    let mut games = host.transact(false, move |store| {
        (filter.player).map_or(Ok(()), |id| check_exists(store, id))?;
        store.games(&filter, limit + 1)
    })?;
    let more = games.len() > limit as usize;
    games.truncate(limit as usize);
    Response::ok(Page { games, more })
}

pub fn show(host: &impl Host, id: i64, query: &str) -> Result<Response> {
    answer(find(host, id)?, rows_from(query)?)
}

/// A first move is stored with the game, so that one that fails leaves no empty game behind.
pub fn start(host: &impl Host, idempotency_key: Option<&str>, mut body: Body) -> Result<Response> {
    let (first_move, coordinates) = (body.take("move")?, body.coordinates()?);
    let side = body.parsed("side")?.unwrap_or(Side::X);
    let level: Level = body.parsed("level")?.unwrap_or_default();
    let game = game_of(&body)?;
    let new = NewGame {
        player: body.optional("player")?,
        terms: Terms {
            board: game.shape().to_string(),
            k: game.k() as u8,
            rules: game.rules().names().into_iter().map(Into::into).collect(),
            side: Outcome::Win(side).name().into(),
            level: level.name().into(),
        },
        idempotency_key: idempotency_key
            .filter(|key| !key.is_empty())
            .map(Into::into),
    };
    let game = host.transact(true, move |store| {
        if let Some(key) = &new.idempotency_key
            && let Some(id) = store.game_started_with(key)?
        {
            return SavedGame::find(store, id);
        }
        (new.player).map_or(Ok(()), |id| check_exists(store, id))?;
        let id = store.add_game(&new)?;
        let game = SavedGame::find(store, id)?;
        match first_move {
            Some(written) => game.play(store, read_move(&game, &written, coordinates)?, None),
            None => Ok(game),
        }
    })?;
    answer(game, body.rows_from()?).map(Response::created)
}

pub fn remove(host: &impl Host, id: i64) -> Result<Response> {
    match host.transact(true, move |store| store.remove_game(id))? {
        true => Ok(Response::empty()),
        false => Err(Failure::missing("game", id)),
    }
}

pub fn play(host: &impl Host, id: i64, body: Body) -> Result<Response> {
    let (revision, coordinates) = (body.required("revision")?, body.coordinates()?);
    let written = body.required("move")?;
    let game = host.transact(true, move |store| {
        let game = SavedGame::find_current(store, id, revision)?;
        game.play(store, read_move(&game, &written, coordinates)?, None)
    })?;
    answer(game, body.rows_from()?)
}

pub fn reply(host: &impl Host, replies: &Replies, id: i64, body: Body) -> Result<Response> {
    let (revision, rows_from) = (body.required("revision")?, body.rows_from()?);
    let game = current(host, id, revision)?;
    check_turn(&game, !game.side)?;
    let reply = replies.choose(host, &game.record, game.level, game.summary.seed)?;
    let perfect = (game.level == Level::Perfect).then_some(reply);
    // The store was free during the search, so the game is checked again.
    let game = host.transact(true, move |store| {
        SavedGame::find_current(store, id, revision)?.play(store, reply.cell, perfect)
    })?;
    answer(game, rows_from)
}

/// Takes back the player's last move, and the reply to it if there is one.
pub fn undo(host: &impl Host, id: i64, body: Body) -> Result<Response> {
    let (revision, rows_from) = (body.required("revision")?, body.rows_from()?);
    let game = host.transact(true, move |store| {
        let game = SavedGame::find_current(store, id, revision)?;
        let earlier = &game.record.positions()[..game.moves.len()];
        let count = earlier.iter().rposition(|at| at.turn() == game.side);
        let nothing = || Failure::conflict("the player has no move to take back");
        game.rewind(store, count.ok_or_else(nothing)?)
    })?;
    answer(game, rows_from)
}

pub fn resign(host: &impl Host, id: i64, body: Body) -> Result<Response> {
    let (revision, rows_from) = (body.required("revision")?, body.rows_from()?);
    let game = host.transact(true, move |store| {
        SavedGame::find_current(store, id, revision)?.resign(store)
    })?;
    answer(game, rows_from)
}

pub fn hint(host: &impl Host, id: i64, body: Body) -> Result<Response> {
    let game = current(host, id, body.required("revision")?)?;
    check_turn(&game, game.side)?;
    let names = Names::new(game.record.start().game(), body.rows_from()?);
    host.search(game.record.position(), |opponent| {
        opponent.set_seed(game.summary.seed);
        let hint = api::hint(opponent, &game.record, names)?;
        Response::ok(hint.ok_or_else(|| Failure::conflict("the game is over"))?)
    })
}

pub fn review(host: &impl Host, reviews: &Reviews, id: i64, body: Body) -> Result<Response> {
    let (rows_from, limit) = (body.rows_from()?, limited(host, body)?.time_limit()?);
    let review = reviews.deepen(host, &find(host, id)?, limit)?;
    Response::ok(review.json(rows_from))
}

pub fn kept_review(host: &impl Host, reviews: &Reviews, id: i64, query: &str) -> Result<Response> {
    let review = reviews.kept(&find(host, id)?.record);
    let review = review.ok_or_else(|| Failure::missing("review of game", id))?;
    Response::ok(review.json(rows_from(query)?))
}

fn find(host: &impl Host, id: i64) -> Result<SavedGame> {
    host.transact(false, move |store| SavedGame::find(store, id))
}

fn current(host: &impl Host, id: i64, revision: u32) -> Result<SavedGame> {
    host.transact(false, move |store| {
        SavedGame::find_current(store, id, revision)
    })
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
