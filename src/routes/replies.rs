//! The computer's moves, with a memory for the small games that many people play alike.
//!
//! The perfect level weighs every way in which its opponent might go wrong, so its first move at
//! tic-tac-toe costs as much as twenty other requests. It is also the same work in every game.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::{Failure, Host, Result, is_quick, lock};
use crate::game::Position;
use crate::play::{Level, Record, Reply};

/// A quick move draws one of this many seeds, so that games vary and yet replies recur.
const SEEDS: u64 = 16;
/// The memory starts afresh when it is full. A key is at most about a kilobyte.
const MOST_REMEMBERED: usize = 4096;

#[derive(Default)]
pub struct Replies(Mutex<HashMap<String, Arc<Mutex<Option<Reply>>>>>);

impl Replies {
    /// The move that a level chooses. The same seed gives the same move in the same position.
    pub fn choose(
        &self,
        host: &impl Host,
        record: &Record,
        level: Level,
        seed: u64,
    ) -> Result<Reply> {
        let position = record.position();
        if level != Level::Perfect || !is_quick(position) {
            return search(host, record, level, seed);
        }
        let seed = seed.rotate_right(SEEDS.ilog2() * record.moves().len() as u32) % SEEDS;
        let slot = self.slot(key(position, seed));
        // Requests that share a slot wait for one search, instead of each making its own.
        let mut kept = lock(&slot);
        let reply = kept.map_or_else(|| search(host, record, level, seed), Ok)?;
        *kept = reply.proven.then_some(reply);
        Ok(reply)
    }

    fn slot(&self, key: String) -> Arc<Mutex<Option<Reply>>> {
        let mut slots = lock(&self.0);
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

fn search(host: &impl Host, record: &Record, level: Level, seed: u64) -> Result<Reply> {
    let reply = host.search(record.position(), |opponent| {
        opponent.set_level(level);
        opponent.set_seed(seed);
        Ok(opponent.reply(record)?)
    });
    reply?.ok_or_else(|| Failure::conflict("the game is over"))
}
