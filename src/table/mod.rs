//! Saved tables of every position.

use crate::game::Position;
use crate::solver::Value;

/// A saved table.
pub struct Table;

/// Why a table cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {}

impl Table {
    /// The position's result and distance, if the table holds it. Another game's is an error.
    pub fn lookup(&self, _position: &Position) -> Result<Option<Value>, TableError> {
        Ok(None)
    }
}
