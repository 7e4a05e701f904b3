//! Players and games as one JSON text, which the browser keeps. `docs/reference/formats.md` has its keys.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use linesum::routes::store::{
    Filter, Move, NewGame, Order, Owner, Player, Revision, Store, Summary, Tally,
};
use linesum::routes::{Failure, Result};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// What only JavaScript can tell.
#[derive(Clone, Default, Deserialize)]
pub struct Moment {
    /// As in `2026-01-31T18:04:05Z`.
    now: String,
    random: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Shelf {
    version: u32,
    last_player: i64,
    last_game: i64,
    last_change: i64,
    players: BTreeMap<i64, String>,
    games: BTreeMap<i64, Game>,
    #[serde(skip)]
    moment: Moment,
}

#[derive(Serialize, Deserialize)]
struct Game {
    start: NewGame,
    seed: u64,
    moves: Vec<Move>,
    outcome: Option<String>,
    resigned: bool,
    revision: u32,
    started: String,
    updated: String,
    /// Highest for the game that was started or changed last.
    recency: i64,
}

impl Shelf {
    /// No text is an empty shelf. One that cannot be read is refused, and so is never replaced.
    pub fn read(text: Option<&str>, moment: &Moment) -> Result<Shelf> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let damaged = |error| Failure::internal(format!("the stored games are damaged: {error}"));
        let shelf = match text.map(|text| (text, serde_json::from_str(text))) {
            None => Shelf::default(),
            Some((_, Ok(Versioned { version }))) if version > VERSION => {
                let reason = "the stored games are from a newer linesum: reload the page";
                return Err(Failure::internal(reason));
            }
            Some((text, _)) => serde_json::from_str(text).map_err(damaged)?,
        };
        Ok(Shelf {
            version: VERSION,
            moment: moment.clone(),
            ..shelf
        })
    }

    pub fn text(&self) -> Result<String> {
        serde_json::to_string(self).map_err(Failure::internal)
    }

    fn owner(&self, id: i64) -> Option<Owner> {
        let name = self.players.get(&id)?.clone();
        Some(Owner { id, name })
    }

    fn summary(&self, id: i64, game: &Game) -> Summary {
        Summary {
            id,
            player: game.start.player.and_then(|id| self.owner(id)),
            terms: game.start.terms.clone(),
            outcome: game.outcome.clone(),
            resigned: game.resigned,
            moves_played: game.moves.len() as u16,
            revision: game.revision,
            started: game.started.clone(),
            updated: game.updated.clone(),
            seed: game.seed,
        }
    }

    fn record(&self, player: i64) -> Tally {
        let mut tally = Tally::default();
        for game in (self.games.values()).filter(|game| game.start.player == Some(player)) {
            *match game.outcome.as_deref() {
                None => &mut tally.unfinished,
                Some("draw") => &mut tally.drawn,
                Some(winner) if winner == game.start.terms.side => &mut tally.won,
                Some(_) => &mut tally.lost,
            } += 1;
        }
        tally
    }
}

impl Store for Shelf {
    fn players(&self, only: Option<i64>) -> Result<Vec<Player>> {
        let wanted = (self.players.iter()).filter(|&(&id, _)| only.is_none_or(|only| only == id));
        let by_name = BTreeMap::from_iter(wanted.map(|(&id, name)| {
            let (name, record) = (name.clone(), self.record(id));
            (name.to_lowercase(), Player { id, name, record })
        }));
        Ok(by_name.into_values().collect())
    }

    fn has_player(&self, id: i64) -> Result<bool> {
        Ok(self.players.contains_key(&id))
    }

    fn player_called(&self, folded_name: &str) -> Result<Option<Owner>> {
        let found = (self.players.iter()).find(|(_, name)| name.to_lowercase() == folded_name);
        Ok(found.and_then(|(&id, _)| self.owner(id)))
    }

    fn add_player(&mut self, name: &str) -> Result<i64> {
        self.last_player += 1;
        self.players.insert(self.last_player, name.into());
        Ok(self.last_player)
    }

    fn rename_player(&mut self, id: i64, name: &str) -> Result<()> {
        self.players.insert(id, name.into());
        Ok(())
    }

    fn remove_player(&mut self, id: i64) -> Result<()> {
        self.players.remove(&id);
        self.games.retain(|_, game| game.start.player != Some(id));
        Ok(())
    }

    fn games(&self, filter: &Filter, count: u32) -> Result<Vec<Summary>> {
        let rank = |id: i64| match filter.order {
            Order::Started => Some(id),
            Order::Played => self.games.get(&id).map(|game| game.recency),
        };
        let end = (filter.before).map_or(Ok(i64::MAX), |id| {
            rank(id).ok_or_else(|| Failure::missing("game", id))
        })?;
        let mut games = Vec::from_iter(self.games.iter().filter(|&(&id, game)| {
            rank(id) < Some(end)
                && (filter.player).is_none_or(|player| game.start.player == Some(player))
                && (filter.over).is_none_or(|over| game.outcome.is_some() == over)
        }));
        games.sort_unstable_by_key(|&(&id, _)| Reverse(rank(id)));
        let page = games.into_iter().take(count as usize);
        Ok(page.map(|(&id, game)| self.summary(id, game)).collect())
    }

    fn game(&self, id: i64) -> Result<Option<(Summary, Vec<Move>)>> {
        Ok((self.games.get(&id)).map(|game| (self.summary(id, game), game.moves.clone())))
    }

    fn game_started_with(&self, key: &str) -> Result<Option<i64>> {
        let mut games = self.games.iter();
        let found = games.find(|(_, game)| game.start.idempotency_key.as_deref() == Some(key));
        Ok(found.map(|(&id, _)| id))
    }

    fn add_game(&mut self, start: &NewGame) -> Result<i64> {
        (self.last_game, self.last_change) = (self.last_game + 1, self.last_change + 1);
        let game = Game {
            start: start.clone(),
            seed: self.moment.random,
            moves: Vec::new(),
            outcome: None,
            resigned: false,
            revision: 0,
            started: self.moment.now.clone(),
            updated: self.moment.now.clone(),
            recency: self.last_change,
        };
        self.games.insert(self.last_game, game);
        Ok(self.last_game)
    }

    fn revise_game(&mut self, id: i64, revision: &Revision) -> Result<()> {
        let game = (self.games.get_mut(&id)).ok_or_else(|| Failure::missing("game", id))?;
        self.last_change += 1;
        game.moves.truncate(revision.kept.into());
        game.moves.extend(revision.added);
        game.outcome = revision.outcome.map(Into::into);
        game.resigned = revision.resigned;
        game.revision += 1;
        game.updated = self.moment.now.clone();
        game.recency = self.last_change;
        Ok(())
    }

    fn remove_game(&mut self, id: i64) -> Result<bool> {
        Ok(self.games.remove(&id).is_some())
    }
}
