//! Saved tables of every position.

use std::path::Path;

use crate::container::{FileError, Reader};
use crate::game::{Game, Position};
use crate::solver::Value;

/// A saved table.
pub struct Table(Reader);

/// Why a table cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The file cannot be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}

impl Table {
    /// Opens a saved table.
    pub fn open(path: impl AsRef<Path>) -> Result<Table, TableError> {
        Ok(Table(Reader::open(path.as_ref())?))
    }

    /// The game that the table is for.
    pub fn game(&self) -> &Game {
        self.0.game()
    }

    /// The position's result and distance, if the table holds it. Another game's is an error.
    pub fn lookup(&self, position: &Position) -> Result<Option<Value>, TableError> {
        self.0.expect_game(position.game())?;
        Ok(None)
    }
}
