//! Games and their moves.
//!
//! Every change names the revision that it was made for and fails if the game has moved on, so of
//! two tabs that change one game only the first succeeds.

use anyhow::Context;
use linesum::{Cell, Game, Level, Outcome, Record, Reply, Rules, Setup, Side, Value};
use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::players;
use crate::web::failure::{Failure, Result};

/// What a list shows of a game.
#[derive(Serialize)]
pub struct Summary {
    id: i64,
    player: Option<Owner>,
    board: String,
    k: u8,
    rules: Vec<String>,
    side: String,
    level: String,
    outcome: Option<String>,
    pub resigned: bool,
    moves_played: u16,
    revision: u32,
    started: String,
    updated: String,
    #[serde(skip)]
    seed: i64,
}

#[derive(Serialize)]
struct Owner {
    id: i64,
    name: String,
}

/// A game, replayed under its rules.
pub struct SavedGame {
    pub summary: Summary,
    /// The player's side.
    pub side: Side,
    pub level: Level,
    pub record: Record,
    /// For each move, whether it was proven, if the perfect level chose it.
    pub proven: Vec<Option<bool>>,
    /// The number, from 1, and the value of each move that the perfect level proved.
    pub proven_replies: Vec<(usize, Value)>,
}

struct StoredMove {
    cell: u16,
    proven: Option<bool>,
    /// The keys of a [`Value`].
    value: serde_json::Value,
}

/// Which games to list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filter {
    player: Option<i64>,
    over: Option<bool>,
    #[serde(default)]
    order: Order,
    /// Only games that come after the one with this id.
    before: Option<i64>,
    limit: Option<u32>,
}

/// Which game comes first.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    /// The one that was started last.
    #[default]
    Started,
    /// The one that was changed last.
    Played,
}

#[derive(Serialize)]
pub struct Page {
    games: Vec<Summary>,
    more: bool,
}

const DEFAULT_PAGE: u32 = 20;
const MAX_PAGE: u32 = 500;

const SELECT: &str = "
    SELECT games.id, player, name, board, k, rules, side, level, outcome, resigned,
        (SELECT count(*) FROM moves WHERE game = games.id) AS moves_played,
        revision, started, updated, seed
    FROM games LEFT JOIN players ON player = players.id";

const MOST_RECENT: &str = "(SELECT coalesce(max(recency), 0) + 1 FROM games)";

fn summary(row: &Row) -> rusqlite::Result<Summary> {
    let player = Option::zip(row.get("player")?, row.get("name")?);
    let rules: String = row.get("rules")?;
    Ok(Summary {
        id: row.get("id")?,
        player: player.map(|(id, name)| Owner { id, name }),
        board: row.get("board")?,
        k: row.get("k")?,
        rules: rules.split_whitespace().map(str::to_owned).collect(),
        side: row.get("side")?,
        level: row.get("level")?,
        outcome: row.get("outcome")?,
        resigned: row.get("resigned")?,
        moves_played: row.get("moves_played")?,
        revision: row.get("revision")?,
        started: row.get("started")?,
        updated: row.get("updated")?,
        seed: row.get("seed")?,
    })
}

pub fn list(db: &Connection, filter: &Filter) -> Result<Page> {
    let limit = filter.limit.unwrap_or(DEFAULT_PAGE);
    if !(1..=MAX_PAGE).contains(&limit) {
        return Err(Failure::bad(format!("limit must be from 1 to {MAX_PAGE}")));
    }
    (filter.player).map_or(Ok(()), |id| players::check_exists(db, id))?;
    // An `OR` would keep SQLite from using the index.
    let whose = filter.player.map_or("?1 IS NULL", |_| "player = ?1");
    let (rank, before) = match (filter.order, filter.before) {
        (Order::Started, before) => ("games.id", before.unwrap_or(i64::MAX)),
        (Order::Played, None) => ("recency", i64::MAX),
        (Order::Played, Some(id)) => ("recency", recency(db, id)?),
    };
    let mut query = db.prepare_cached(&format!(
        "{SELECT} WHERE {whose} AND {rank} < ?2 AND (?3 IS NULL OR ?3 = (outcome IS NOT NULL))
         ORDER BY {rank} DESC LIMIT ?4 + 1"
    ))?;
    let games = query.query_map((filter.player, before, filter.over, limit), summary)?;
    let mut games = games.collect::<rusqlite::Result<Vec<_>>>()?;
    let more = games.len() > limit as usize;
    games.truncate(limit as usize);
    Ok(Page { games, more })
}

fn recency(db: &Connection, id: i64) -> Result<i64> {
    let sql = "SELECT recency FROM games WHERE id = ?1";
    let found = db.query_row(sql, [id], |row| row.get(0)).optional()?;
    found.ok_or_else(|| Failure::missing("game", id))
}

pub fn add(
    db: &Connection,
    player: Option<i64>,
    game: &Game,
    side: Side,
    level: Level,
    idempotency_key: Option<&str>,
) -> Result<SavedGame> {
    player.map_or(Ok(()), |id| players::check_exists(db, id))?;
    let mut insert = db.prepare_cached(&format!(
        "INSERT INTO games (player, board, k, rules, side, level, idempotency_key, recency)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, {MOST_RECENT})"
    ))?;
    let (board, rules) = (game.shape().to_string(), game.rules().names().join(" "));
    let side = side.to_string().to_lowercase();
    let (k, level) = (game.k() as i64, level.name());
    let id = insert.insert((player, board, k, rules, side, level, idempotency_key))?;
    find(db, id)
}

/// The game that a request with this key has started, if one has.
pub fn started_with(db: &Connection, idempotency_key: Option<&str>) -> Result<Option<SavedGame>> {
    let mut query = db.prepare_cached("SELECT id FROM games WHERE idempotency_key = ?1")?;
    let id = query.query_row([idempotency_key], |row| row.get(0));
    id.optional()?.map(|id| find(db, id)).transpose()
}

/// Its moves go too. A damaged game can be removed like any other.
pub fn remove(db: &Connection, id: i64) -> Result<()> {
    match db.execute("DELETE FROM games WHERE id = ?1", [id])? {
        0 => Err(Failure::missing("game", id)),
        _ => Ok(()),
    }
}

pub fn find(db: &Connection, id: i64) -> Result<SavedGame> {
    let mut query = db.prepare_cached(&format!("{SELECT} WHERE games.id = ?1"))?;
    let summary = query.query_row([id], summary).optional()?;
    let summary = summary.ok_or_else(|| Failure::missing("game", id))?;
    let mut query = db.prepare_cached(
        "SELECT cell, proven, result, plies, plies_at_most FROM moves WHERE game = ?1 ORDER BY ply",
    )?;
    let moves = query.query_map([id], stored_move)?;
    replay(summary, &moves.collect::<rusqlite::Result<Vec<_>>>()?)
        .map_err(|error| Failure::internal(format_args!("game {id} is damaged: {error}")))
}

/// The game, provided that it still has the revision that the client saw and is not over.
pub fn find_current(db: &Connection, id: i64, revision: u32) -> Result<SavedGame> {
    let game = find(db, id)?;
    let current = game.summary.revision;
    if current != revision {
        Err(Failure::conflict(format!(
            "the game is at revision {current}, not {revision}: fetch it again"
        )))
    } else if game.summary.resigned || game.record.position().outcome().is_some() {
        Err(Failure::conflict("the game is over"))
    } else {
        Ok(game)
    }
}

fn stored_move(row: &Row) -> rusqlite::Result<StoredMove> {
    let (cell, proven, result, plies, bound): (_, _, Option<String>, Option<u16>, Option<u16>) =
        row.try_into()?;
    // Before version 3 a proven move had no value.
    let result = result.as_deref().unwrap_or("unknown");
    let value = json!({"result": result, "plies": plies, "plies_at_most": bound});
    Ok(StoredMove {
        cell,
        proven,
        value,
    })
}

fn replay(summary: Summary, moves: &[StoredMove]) -> anyhow::Result<SavedGame> {
    let mut setup = Setup::default();
    setup.shape = Some(summary.board.parse()?);
    setup.k = Some(summary.k.into());
    setup.rules = Rules::from_names(&summary.rules)?;
    let mut record = Record::new(setup.empty()?);
    for stored in moves {
        let cell = record.start().game().shape().cell(stored.cell.into());
        record.play(cell.context("a move is off the board")?)?;
    }
    let replies = (moves.iter().zip(1..)).filter(|(stored, _)| stored.proven == Some(true));
    let replies = replies.map(|(stored, number)| Ok((number, Value::deserialize(&stored.value)?)));
    Ok(SavedGame {
        side: summary.side.parse()?,
        level: summary.level.parse()?,
        record,
        proven: moves.iter().map(|stored| stored.proven).collect(),
        proven_replies: replies.collect::<serde_json::Result<_>>()?,
        summary,
    })
}

impl SavedGame {
    /// Picks among the computer's equal moves, the same way after an undo or a restart.
    pub fn seed(&self) -> u64 {
        self.summary.seed.cast_unsigned()
    }

    /// Stores a move, with the reply of the perfect level if it is one. The game must have been
    /// found in the same transaction.
    pub fn play(&self, db: &Connection, cell: Cell, reply: Option<Reply>) -> Result<SavedGame> {
        let position = self.record.position().after(cell)?;
        let value = reply.map(|reply| reply.value);
        let mut insert = db.prepare_cached(
            "INSERT INTO moves (game, ply, cell, proven, result, plies, plies_at_most)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
        )?;
        let plies = value.and_then(Value::plies);
        let bound = value
            .and_then(Value::plies_at_most)
            .filter(|_| plies.is_none());
        insert.execute((
            self.summary.id,
            self.summary.moves_played + 1,
            cell.index() as i64,
            reply.map(|reply| reply.proven),
            value.and_then(Value::result).map(Outcome::name),
            plies.map(|plies| plies as i64),
            bound.map(|plies| plies as i64),
        ))?;
        self.revise(db, position.outcome())
    }

    /// Keeps only the first `count` moves. The game must have been found in the same transaction.
    pub fn rewind(&self, db: &Connection, count: usize) -> Result<SavedGame> {
        let sql = "DELETE FROM moves WHERE game = ?1 AND ply > ?2";
        db.execute(sql, (self.summary.id, count as i64))?;
        self.revise(db, self.record.positions()[count].outcome())
    }

    /// Gives the game to the computer. The game must have been found in the same transaction.
    pub fn resign(&self, db: &Connection) -> Result<SavedGame> {
        let sql = "UPDATE games SET resigned = TRUE WHERE id = ?1";
        db.execute(sql, [self.summary.id])?;
        self.revise(db, Some(Outcome::Win(!self.side)))
    }

    fn revise(&self, db: &Connection, outcome: Option<Outcome>) -> Result<SavedGame> {
        let mut update = db.prepare_cached(&format!(
            "UPDATE games
             SET revision = revision + 1, outcome = ?2, recency = {MOST_RECENT},
                 updated = strftime('%Y-%m-%dT%H:%M:%SZ')
             WHERE id = ?1"
        ))?;
        update.execute((self.summary.id, outcome.map(Outcome::name)))?;
        find(db, self.summary.id)
    }
}
