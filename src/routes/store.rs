//! Where players and games are kept. A store holds rows and knows no rules: the handlers check each change.

use serde::{Deserialize, Serialize};

use super::Result;
use crate::value::Value;

/// Players and games, within one transaction. Ids are never used again, so that an old link cannot
/// open somebody else's game.
pub trait Store {
    /// Every player by their name in lower case, or the one with this id.
    fn players(&self, only: Option<i64>) -> Result<Vec<Player>>;

    /// Whether there is a player with this id.
    fn has_player(&self, id: i64) -> Result<bool>;

    /// The player whose name is this in lower case.
    fn player_called(&self, folded_name: &str) -> Result<Option<Owner>>;

    /// Adds a player, and gives the id.
    fn add_player(&mut self, name: &str) -> Result<i64>;

    /// Renames a player who exists.
    fn rename_player(&mut self, id: i64, name: &str) -> Result<()>;

    /// Removes a player, and their games.
    fn remove_player(&mut self, id: i64) -> Result<()>;

    /// The first `count` games that pass a filter, whose own `limit` is ignored.
    fn games(&self, filter: &Filter, count: u32) -> Result<Vec<Summary>>;

    /// A game and its moves.
    fn game(&self, id: i64) -> Result<Option<(Summary, Vec<Move>)>>;

    /// The id of the game that a request with this key has started.
    fn game_started_with(&self, idempotency_key: &str) -> Result<Option<i64>>;

    /// Adds a game with no moves and a random seed, and gives the id.
    fn add_game(&mut self, game: &NewGame) -> Result<i64>;

    /// Changes a game that exists. Its revision goes up by one, and it becomes the latest played.
    fn revise_game(&mut self, id: i64, revision: &Revision) -> Result<()>;

    /// Removes a game, even a damaged one, and says whether it was there.
    fn remove_game(&mut self, id: i64) -> Result<bool>;
}

/// A player and their record.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Player {
    pub id: i64,
    pub name: String,
    pub record: Tally,
}

/// A player's games. They are counted each time, so that the record cannot disagree with them.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[allow(missing_docs)]
pub struct Tally {
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
    pub unfinished: u32,
}

/// A player, as a game names them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Owner {
    pub id: i64,
    pub name: String,
}

/// What a game is played by, in the words of the web API.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Terms {
    pub board: String,
    pub k: u8,
    pub rules: Vec<String>,
    /// The player's side. X starts.
    pub side: String,
    pub level: String,
}

/// A game that is to be added.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct NewGame {
    /// There is none for a guest.
    pub player: Option<i64>,
    pub terms: Terms,
    pub idempotency_key: Option<String>,
}

/// What a list shows of a game.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Summary {
    pub id: i64,
    pub player: Option<Owner>,
    #[serde(flatten)]
    pub terms: Terms,
    pub outcome: Option<String>,
    pub resigned: bool,
    pub moves_played: u16,
    pub revision: u32,
    /// As in `2026-01-31T18:04:05Z`.
    pub started: String,
    pub updated: String,
    /// Picks among the computer's equal moves, the same way after an undo or a restart.
    #[serde(skip)]
    pub seed: u64,
}

/// A move of a game.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Move {
    /// From 0, in reading order.
    pub cell: u16,
    /// Whether it was proven, if the perfect level chose it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proven: Option<bool>,
    /// What was proven, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
}

/// A change to a game.
#[derive(Clone, Copy, Debug)]
pub struct Revision {
    /// How many of its moves stay.
    pub kept: u16,
    /// The move that follows them.
    pub added: Option<Move>,
    /// `x`, `o` or `draw`, if it is now over.
    pub outcome: Option<&'static str>,
    /// Whether the player gives it up.
    pub resigned: bool,
}

/// Which games to list.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filter {
    /// Only this player's.
    pub player: Option<i64>,
    /// Only those that are over, or only those that are not.
    pub over: Option<bool>,
    /// Which comes first.
    #[serde(default)]
    pub order: Order,
    /// Only those that come after the one with this id. In the order of play it must exist.
    pub before: Option<i64>,
    /// How many a page has.
    pub limit: Option<u32>,
}

/// Which game comes first.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// The one that was started last.
    #[default]
    Started,
    /// The one that was changed last.
    Played,
}
