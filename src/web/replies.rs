//! The computer's moves, with a memory for the small games that many people play alike.
//!
//! The perfect level weighs every way in which its opponent might go wrong, so its first move at
//! tic-tac-toe costs as much as twenty other requests. It is also the same work in every game.

use std::collections::HashMap;
use std::sync::Arc;

use linesum::{Level, Position, Record, Reply};
use tokio::sync::{Mutex, OnceCell};

use super::failure::{Failure, Result};
use super::searches::{Searches, is_quick};

/// A quick move draws one of this many seeds, so that games vary and yet replies recur.
const SEEDS: u64 = 16;
/// The memory starts afresh when it is full. A key is at most about a kilobyte.
const MOST_REMEMBERED: usize = 4096;

#[derive(Default)]
pub struct Replies(Mutex<HashMap<String, Arc<OnceCell<Reply>>>>);

impl Replies {
    /// The move that a level chooses. The same seed gives the same move in the same position.
    pub async fn choose(
        &self,
        searches: &Searches,
        record: &Record,
        level: Level,
        seed: u64,
    ) -> Result<Reply> {
        let position = record.position();
        if level != Level::Perfect || !is_quick(position) {
            return search(searches, record, level, seed).await;
        }
        let seed = seed.rotate_right(SEEDS.ilog2() * record.moves().len() as u32) % SEEDS;
        let key = key(position, seed);
        let slot = self.slot(key.clone()).await;
        let reply = slot.get_or_try_init(|| search(searches, record, level, seed));
        let reply = *reply.await?;
        if !reply.proven {
            self.0.lock().await.remove(&key);
        }
        Ok(reply)
    }

    /// Requests that share a slot wait for one search, instead of each making its own.
    async fn slot(&self, key: String) -> Arc<OnceCell<Reply>> {
        let mut slots = self.0.lock().await;
        if slots.len() >= MOST_REMEMBERED {
            slots.clear();
        }
        slots.entry(key).or_default().clone()
    }
}

/// Text, since a position would keep its game's lines alive.
fn key(position: &Position, seed: u64) -> String {
    format!("{} {position} {} {seed}", position.game(), position.turn())
}

async fn search(searches: &Searches, record: &Record, level: Level, seed: u64) -> Result<Reply> {
    let played = record.clone();
    let reply = searches.run(record.position(), move |opponent| {
        opponent.set_level(level);
        opponent.set_seed(seed);
        Ok(opponent.reply(&played)?)
    });
    (reply.await?).ok_or_else(|| Failure::conflict("the game is over"))
}
