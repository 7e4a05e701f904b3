//! What is known without a search: a saved table, book or proof, and what is built in.

#[cfg(feature = "files")]
mod built_in;
#[cfg(feature = "files")]
pub mod opening;
#[cfg(feature = "files")]
mod saved;

use std::sync::Arc;

use serde::Serialize;

#[cfg(feature = "files")]
pub use built_in::BuiltIn;

use crate::game::{Cell, Game, Outcome, Position};
use crate::search::Fact;
use crate::value::Value;

/// Why a look-up failed. Only a file's can.
#[cfg(feature = "files")]
pub(crate) type Error = crate::table::TableError;
#[cfg(not(feature = "files"))]
pub(crate) type Error = std::convert::Infallible;

/// Where an answer comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// A book, or what is built in.
    Book,
    /// The solver's complete table or proof.
    Table,
    /// A search, for at least a part of it.
    Search,
}

/// What an oracle holds about a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub value: Value,
    /// A move that secures the value.
    pub best: Option<Cell>,
}

/// Lists a position's legal moves, the most promising first. It is called only to break a tie.
pub(crate) type Ordering<'a> = dyn FnMut() -> Vec<Cell> + 'a;

/// Saved knowledge of one game. Every position given to it must be of that game.
pub(crate) trait Oracle: Send + Sync {
    fn source(&self) -> Source {
        Source::Book
    }

    /// Refuses any game but its own. Only a caller's file can be for another.
    fn expect_game(&self, _game: &Game) -> Result<(), Error> {
        Ok(())
    }

    fn look_up(&self, position: &Position, moves: &mut Ordering) -> Result<Option<Entry>, Error>;

    /// Whether a look-up takes so long that it is left out once time is up.
    fn is_slow(&self) -> bool {
        false
    }

    /// What a strategy plays at the end of a game that has kept to it, given as the position after
    /// each move. An entry without a best move allows any.
    fn advise(&self, _game: &[Position]) -> Option<Entry> {
        None
    }

    /// The exact scores that a search from this position may come to.
    fn facts_ahead(&self, _position: &Position) -> Vec<Fact> {
        Vec::new()
    }
}

/// A solver's oracles for one game. The caller's file is asked before what is built in.
#[derive(Clone, Default)]
pub(crate) struct Oracles {
    pub saved: Option<Arc<dyn Oracle>>,
    pub built_in: Option<Arc<dyn Oracle>>,
}

impl Oracles {
    /// The built-in oracle of a game, if it has one, and how much of `memory` it takes.
    pub fn built_in(game: &Game, memory: usize) -> (Option<Arc<dyn Oracle>>, usize) {
        cfg_select! {
            feature = "files" => built_in::of(game, memory).map_or((None, 0), |(oracle, bytes)| (Some(oracle), bytes)),
            _ => {
                _ = (game, memory);
                (None, 0)
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn Oracle> {
        self.saved
            .as_deref()
            .into_iter()
            .chain(self.built_in.as_deref())
    }

    /// Each oracle's entry for a position, up to the first that is exact.
    pub fn look_up(
        &self,
        position: &Position,
        moves: &mut Ordering,
        has_time: impl Fn() -> bool,
    ) -> Result<Vec<(Entry, Source)>, Error> {
        let mut entries = Vec::new();
        for oracle in self.iter().filter(|oracle| !oracle.is_slow() || has_time()) {
            if let Some(entry) = oracle.look_up(position, moves)? {
                entries.push((entry.or_win_in_one(position), oracle.source()));
                if entry.value.is_exact() {
                    break;
                }
            }
        }
        Ok(entries)
    }

    /// See [`Oracle::advise`].
    pub fn advise(&self, game: &[Position]) -> Option<Entry> {
        let entry = self.iter().find_map(|oracle| oracle.advise(game))?;
        Some(entry.or_win_in_one(game.last()?))
    }
}

impl Entry {
    /// A strategy's move also serves where the opponent has failed to block, but is too slow there.
    fn or_win_in_one(self, position: &Position) -> Entry {
        let value = Value::exact(Outcome::Win(position.turn()), 1);
        match position.winning_cell(position.turn()) {
            best @ Some(_) if self.value != value => Entry { value, best },
            _ => self,
        }
    }
}

#[cfg(test)]
mod tests;
