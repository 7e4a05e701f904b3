//! The queries.

use std::fmt::Display;

use linesum::routes::store::{
    Filter, Move, NewGame, Order, Owner, Player, Revision, Store, Summary, Tally, Terms,
};
use linesum::routes::{Failure, Result};
use linesum::{Outcome, Value};
use rusqlite::types::Type;
use rusqlite::{Connection, Params, Row};
use serde::Deserialize;
use serde_json::json;

const PLAYERS: &str = "
    SELECT players.id, name,
        count(*) FILTER (WHERE outcome = side),
        count(*) FILTER (WHERE outcome = 'draw'),
        count(*) FILTER (WHERE outcome NOT IN (side, 'draw')),
        count(games.id) FILTER (WHERE outcome IS NULL)
    FROM players LEFT JOIN games ON player = players.id";

const GAMES: &str = "
    SELECT games.id, player, name, board, k, rules, side, level, outcome, resigned,
        (SELECT count(*) FROM moves WHERE game = games.id) AS moves_played,
        revision, started, updated, seed
    FROM games LEFT JOIN players ON player = players.id";

const MOST_RECENT: &str = "(SELECT coalesce(max(recency), 0) + 1 FROM games)";

pub fn failed(error: impl Display) -> Failure {
    Failure::internal(format_args!("the database failed: {error}"))
}

/// The tables, within a transaction.
pub struct Tables<'a>(pub &'a Connection);

impl Tables<'_> {
    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let rows = || {
            self.0
                .prepare_cached(sql)?
                .query_map(params, read)?
                .collect()
        };
        rusqlite::Result::map_err(rows(), failed)
    }

    fn number(&self, sql: &str, params: impl Params) -> Result<Option<i64>> {
        Ok(self.rows(sql, params, |row| row.get(0))?.pop())
    }

    /// Returns how many rows it has changed.
    fn change(&self, sql: &str, params: impl Params) -> Result<usize> {
        let statement = self.0.prepare_cached(sql);
        (statement.and_then(|mut statement| statement.execute(params))).map_err(failed)
    }
}

impl Store for Tables<'_> {
    fn players(&self, only: Option<i64>) -> Result<Vec<Player>> {
        // An `OR` would keep SQLite from using the index.
        let who = only.map_or("?1 IS NULL", |_| "players.id = ?1");
        let sql = format!("{PLAYERS} WHERE {who} GROUP BY folded_name ORDER BY folded_name");
        self.rows(&sql, [only], player)
    }

    fn has_player(&self, id: i64) -> Result<bool> {
        let found = self.number("SELECT 1 FROM players WHERE id = ?1", [id])?;
        Ok(found.is_some())
    }

    fn player_called(&self, folded_name: &str) -> Result<Option<Owner>> {
        let sql = "SELECT id, name FROM players WHERE folded_name = ?1";
        let owner = |row: &Row| row.try_into().map(|(id, name)| Owner { id, name });
        Ok(self.rows(sql, [folded_name], owner)?.pop())
    }

    fn add_player(&mut self, name: &str) -> Result<i64> {
        let sql = "INSERT INTO players (name, folded_name) VALUES (?1, ?2)";
        self.change(sql, (name, name.to_lowercase()))?;
        Ok(self.0.last_insert_rowid())
    }

    fn rename_player(&mut self, id: i64, name: &str) -> Result<()> {
        let sql = "UPDATE players SET name = ?1, folded_name = ?2 WHERE id = ?3";
        self.change(sql, (name, name.to_lowercase(), id)).map(drop)
    }

    fn remove_player(&mut self, id: i64) -> Result<()> {
        (self.change("DELETE FROM players WHERE id = ?1", [id])).map(drop)
    }

    fn games(&self, filter: &Filter, count: u32) -> Result<Vec<Summary>> {
        let whose = filter.player.map_or("?1 IS NULL", |_| "player = ?1");
        let (rank, before) = match (filter.order, filter.before) {
            (Order::Started, before) => ("games.id", before.unwrap_or(i64::MAX)),
            (Order::Played, None) => ("recency", i64::MAX),
            (Order::Played, Some(id)) => {
                let recency = self.number("SELECT recency FROM games WHERE id = ?1", [id])?;
                ("recency", recency.ok_or(Failure::missing("game", id))?)
            }
        };
        let sql = format!(
            "{GAMES} WHERE {whose} AND {rank} < ?2 AND (?3 IS NULL OR ?3 = (outcome IS NOT NULL))
             ORDER BY {rank} DESC LIMIT ?4"
        );
        self.rows(&sql, (filter.player, before, filter.over, count), summary)
    }

    fn game(&self, id: i64) -> Result<Option<(Summary, Vec<Move>)>> {
        let mut found = self.rows(&format!("{GAMES} WHERE games.id = ?1"), [id], summary)?;
        let sql = "SELECT cell, proven, result, plies, plies_at_most FROM moves
                   WHERE game = ?1 ORDER BY ply";
        Ok(found.pop().zip(Some(self.rows(sql, [id], stored_move)?)))
    }

    fn game_started_with(&self, key: &str) -> Result<Option<i64>> {
        self.number("SELECT id FROM games WHERE idempotency_key = ?1", [key])
    }

    fn add_game(&mut self, game: &NewGame) -> Result<i64> {
        let sql = format!(
            "INSERT INTO games (player, board, k, rules, side, level, idempotency_key, recency)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, {MOST_RECENT})"
        );
        let (terms, key) = (&game.terms, &game.idempotency_key);
        let (board, rules, side) = (&terms.board, terms.rules.join(" "), &terms.side);
        let values = (game.player, board, terms.k, rules, side, &terms.level, key);
        self.change(&sql, values)?;
        Ok(self.0.last_insert_rowid())
    }

    fn revise_game(&mut self, id: i64, revision: &Revision) -> Result<()> {
        let sql = "DELETE FROM moves WHERE game = ?1 AND ply > ?2";
        self.change(sql, (id, revision.kept))?;
        if let Some(Move {
            cell,
            proven,
            value,
        }) = revision.added
        {
            let sql = "INSERT INTO moves (game, ply, cell, proven, result, plies, plies_at_most)
                       VALUES (?1, ?2 + 1, ?3, ?4, ?5, ?6, ?7)";
            let result = value.and_then(Value::result).map(Outcome::name);
            let [plies, bound] = [Value::plies, Value::plies_at_most]
                .map(|distance| value.and_then(distance).map(|plies| plies as i64));
            let bound = bound.filter(|_| plies.is_none());
            self.change(sql, (id, revision.kept, cell, proven, result, plies, bound))?;
        }
        let sql = format!(
            "UPDATE games
             SET revision = revision + 1, outcome = ?2, resigned = ?3, recency = {MOST_RECENT},
                 updated = strftime('%Y-%m-%dT%H:%M:%SZ')
             WHERE id = ?1"
        );
        (self.change(&sql, (id, revision.outcome, revision.resigned))).map(drop)
    }

    fn remove_game(&mut self, id: i64) -> Result<bool> {
        Ok(self.change("DELETE FROM games WHERE id = ?1", [id])? > 0)
    }
}

fn player(row: &Row) -> rusqlite::Result<Player> {
    let (id, name, won, drawn, lost, unfinished) = row.try_into()?;
    let record = Tally {
        won,
        drawn,
        lost,
        unfinished,
    };
    Ok(Player { id, name, record })
}

fn summary(row: &Row) -> rusqlite::Result<Summary> {
    let player = Option::zip(row.get("player")?, row.get("name")?);
    let rules: String = row.get("rules")?;
    Ok(Summary {
        id: row.get("id")?,
        player: player.map(|(id, name)| Owner { id, name }),
        terms: Terms {
            board: row.get("board")?,
            k: row.get("k")?,
            rules: rules.split_whitespace().map(str::to_owned).collect(),
            side: row.get("side")?,
            level: row.get("level")?,
        },
        outcome: row.get("outcome")?,
        resigned: row.get("resigned")?,
        moves_played: row.get("moves_played")?,
        revision: row.get("revision")?,
        started: row.get("started")?,
        updated: row.get("updated")?,
        seed: i64::cast_unsigned(row.get("seed")?),
    })
}

fn stored_move(row: &Row) -> rusqlite::Result<Move> {
    let (cell, proven, result, plies, bound): (_, _, Option<String>, Option<u16>, Option<u16>) =
        row.try_into()?;
    let keys =
        result.map(|result| json!({"result": result, "plies": plies, "plies_at_most": bound}));
    let value = keys.map(Value::deserialize).transpose();
    let damaged = |error| rusqlite::Error::FromSqlConversionFailure(2, Type::Text, Box::new(error));
    Ok(Move {
        cell,
        proven,
        value: value.map_err(damaged)?,
    })
}
