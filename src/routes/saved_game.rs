//! A stored game, replayed under its rules.
//!
//! Every change names the revision that it was made for and fails if the game has moved on, so of
//! two tabs that change one game only the first succeeds.

use std::error::Error;

use super::store::{Move, Revision, Store, Summary};
use super::{Failure, Result};
use crate::game::{Cell, Game, Outcome, Position, Rules, Side};
use crate::play::{Level, Record, Reply};

/// A change to one must be made in the transaction that found it.
pub(super) struct SavedGame {
    pub summary: Summary,
    pub moves: Vec<Move>,
    /// The player's side.
    pub side: Side,
    pub level: Level,
    pub record: Record,
}

impl SavedGame {
    pub fn find(store: &dyn Store, id: i64) -> Result<SavedGame> {
        let (summary, moves) = (store.game(id)?).ok_or_else(|| Failure::missing("game", id))?;
        SavedGame::replay(summary, moves)
            .map_err(|error| Failure::internal(format_args!("game {id} is damaged: {error}")))
    }

    /// The game, provided that it still has the revision that the client saw and is not over.
    pub fn find_current(store: &dyn Store, id: i64, revision: u32) -> Result<SavedGame> {
        let game = SavedGame::find(store, id)?;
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

    fn replay(summary: Summary, moves: Vec<Move>) -> std::result::Result<Self, Box<dyn Error>> {
        let terms = &summary.terms;
        let rules = Rules::from_names(&terms.rules)?;
        let game = Game::new(terms.board.parse()?, terms.k.into(), rules)?;
        let mut record = Record::new(Position::empty(&game, Side::X));
        for stored in &moves {
            let cell = game.shape().cell(stored.cell.into());
            record.play(cell.ok_or("a move is off the board")?)?;
        }
        Ok(SavedGame {
            side: terms.side.parse()?,
            level: terms.level.parse()?,
            record,
            moves,
            summary,
        })
    }

    /// Stores a move, with the reply of the perfect level if it is one.
    pub fn play(&self, store: &mut dyn Store, cell: Cell, reply: Option<Reply>) -> Result<Self> {
        let added = Move {
            cell: cell.number(),
            proven: reply.map(|reply| reply.proven),
            value: reply.filter(|reply| reply.proven).map(|reply| reply.value),
        };
        let revision = Revision {
            added: Some(added),
            outcome: (self.record.position().after(cell)?.outcome()).map(Outcome::name),
            ..self.keeping(self.moves.len())
        };
        self.revise(store, revision)
    }

    /// Keeps only the first `count` moves.
    pub fn rewind(&self, store: &mut dyn Store, count: usize) -> Result<SavedGame> {
        self.revise(store, self.keeping(count))
    }

    /// Gives the game to the computer.
    pub fn resign(&self, store: &mut dyn Store) -> Result<SavedGame> {
        let revision = Revision {
            outcome: Some(Outcome::Win(!self.side).name()),
            resigned: true,
            ..self.keeping(self.moves.len())
        };
        self.revise(store, revision)
    }

    fn keeping(&self, count: usize) -> Revision {
        Revision {
            kept: count as u16,
            added: None,
            outcome: self.record.positions()[count].outcome().map(Outcome::name),
            resigned: false,
        }
    }

    fn revise(&self, store: &mut dyn Store, revision: Revision) -> Result<SavedGame> {
        store.revise_game(self.summary.id, &revision)?;
        SavedGame::find(store, self.summary.id)
    }
}
