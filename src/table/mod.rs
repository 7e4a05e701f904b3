//! Saved tables of every position.
//!
//! Positions that occupy the same cells form a [`Group`], with a byte for each. [`Geometry`] reduces
//! the groups by symmetry and links them by moves, and [`Sweep`] finds and solves them all. `blocks`
//! writes them to a file, which `store` reads for look-ups, `verify` and `export`.

mod blocks;
mod budget;
mod entry;
mod estimate;
mod export;
mod geometry;
mod group;
mod info;
mod pattern;
mod store;
mod sweep;
mod verify;

use std::path::Path;
use std::{fmt, io};

pub(crate) use budget::Meter;
pub use budget::{Budget, BudgetError};
pub(crate) use entry::{Entry, turn_at};
pub use estimate::Estimate;
pub(crate) use estimate::{PlySize, ply_sizes};
pub use export::{Export, ExportFormat};
pub(crate) use geometry::Geometry;
pub(crate) use group::Group;
pub use info::{TableInfo, TableKind};
use store::{Cache, Store};
pub(crate) use sweep::{Sweep, try_map};

use crate::container::{Destination, FileError, Kind, Reader};
use crate::game::{Game, Position, Side};
use crate::solver::Value;

/// A saved table of every position of a game. A look-up reads only the block that it needs, and
/// threads can share one table.
///
/// ```
/// use linesum::{Budget, Game, Outcome, Position, Side, Table};
///
/// let folder = tempfile::tempdir()?;
/// let game = Game::named("tictactoe")?;
/// let table = Table::build(&game, folder.path().join("3x3.table"), &Budget::default())?;
/// let value = table.lookup(&"xo./.../...".parse::<Position>()?)?.unwrap();
/// assert_eq!((value.result(), value.plies()), (Some(Outcome::Win(Side::X)), Some(5)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table {
    store: Store,
    cache: Cache,
}

/// Why a table cannot be built or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The file cannot be read or written, is damaged, or is for another game.
    #[error(transparent)]
    File(#[from] FileError),
    /// The game is too large, or the work was stopped.
    #[error(transparent)]
    Budget(#[from] BudgetError),
    /// Exported rows cannot be written.
    #[error("cannot write the rows: {0}")]
    Output(io::Error),
}

impl Table {
    /// What [`Table::build`] would take. It answers in a moment for any game.
    pub fn estimate(game: &Game) -> Estimate {
        Estimate::of_table(game)
    }

    /// Solves every reachable position of a game, saves the table and opens it.
    ///
    /// A game that is too large and a path that cannot be written are refused before the work.
    /// Whatever fails, an earlier file at `path` stays whole.
    pub fn build(
        game: &Game,
        path: impl AsRef<Path>,
        budget: &Budget,
    ) -> Result<Table, TableError> {
        budget.admit(game, Table::estimate(game))?;
        let destination = Destination::check(path.as_ref())?;
        budget.run(|meter| blocks::write(&Sweep::solved(game, meter)?, &destination, meter))?;
        Table::open(path)
    }

    /// Opens a saved table, reading only its index.
    pub fn open(path: impl AsRef<Path>) -> Result<Table, TableError> {
        let file = Reader::open(path.as_ref())?;
        file.expect_kind(Kind::Table)?;
        Ok(Table {
            store: Store::new(file)?,
            cache: Cache::within(usize::MAX),
        })
    }

    /// The game that the table is for.
    pub fn game(&self) -> &Game {
        self.store.file.game()
    }

    /// The position's result and distance, if the table holds it. Another game's is an error.
    ///
    /// A complete table lacks only positions that no game reaches, which exist under gravity.
    pub fn lookup(&self, position: &Position) -> Result<Option<Value>, TableError> {
        self.store.file.expect_game(position.game())?;
        let entry = self.store.entry(position, &self.cache)?;
        Ok(entry.is_reached().then(|| entry.value(position.turn())))
    }

    /// Describes the file, after checking all its checksums.
    pub fn info(&self) -> Result<TableInfo, TableError> {
        let file = &self.store.file;
        file.check_sums()?;
        let position = Position::empty(self.game(), Side::X);
        Ok(TableInfo {
            kind: TableKind::Complete,
            value: self.lookup(&position)?.ok_or_else(|| file.malformed(0))?,
            position,
            positions: self.store.positions,
            entries: self.store.entries,
            format_version: file.version(),
            bytes: file.file_length(),
        })
    }

    /// Checks every entry against the rules and its successors, and that none is missing. The
    /// budget's monitor counts up to [`TableInfo::positions`].
    pub fn verify(&self, budget: &Budget) -> Result<(), TableError> {
        budget.run(|meter| verify::verify(&self.store, meter))
    }

    /// Streams a row for each position, ply by ply, and returns how many. The budget's monitor
    /// counts up to [`TableInfo::positions`]. Work that is stopped ends with a whole row.
    pub fn export(
        &self,
        export: Export,
        mut out: impl io::Write,
        budget: &Budget,
    ) -> Result<u64, TableError> {
        export::export(&self.store, export, &mut out, &budget.start())
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({})", self.game())
    }
}

#[cfg(test)]
mod tests;
