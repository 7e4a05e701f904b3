//! Saved tables, books and proofs, behind one type.
//!
//! `build` solves a game and writes it as `blocks`, which `store` reads for look-ups, `verify` and `export`.

mod blocks;
pub(crate) mod book;
mod build;
mod export;
mod info;
mod saved_proof;
mod store;
mod verify;

use std::path::Path;
use std::{fmt, io};

use book::Book;
pub use export::{Export, ExportFormat};
pub use info::{TableInfo, TableKind};
use rayon::prelude::*;
use saved_proof::SavedProof;
use store::{BlockCache, Store, cache_within};

use crate::container::{FileError, Kind, Reader};
use crate::game::{Game, Position, Side};
use crate::proof::Proof;
use crate::sweep::{Budget, BudgetError, Group, GroupGraph, Usage};
use crate::value::Value;

/// A saved table of every position of a game, a [book](crate::BookPlan) of its openings, or a saved [proof](crate::Solver::prove) of one
/// position's result. Threads can share it.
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
pub struct Table(Content);

enum Content {
    Complete(Box<Store>, BlockCache),
    Proof(Box<SavedProof>),
    Book(Box<Reader>, Book),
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
    /// A proof does not show what it claims.
    #[error("the proof fails at {position}: {fault}")]
    #[non_exhaustive]
    FalseProof {
        /// Where it fails, and the side to move there.
        position: String,
        /// What is wrong there.
        fault: String,
    },
    /// Exported rows cannot be written.
    #[error("cannot write the rows: {0}")]
    Output(io::Error),
}

impl Table {
    /// Opens a saved table or proof. Of a table it reads only the index, and a look-up then reads
    /// the block that it needs. A book or proof is read whole, however large it is: for a file from
    /// elsewhere use [`Table::open_within`].
    pub fn open(path: impl AsRef<Path>) -> Result<Table, TableError> {
        Table::open_within(path, &Budget::default().memory(usize::MAX))
    }

    /// As [`Table::open`], but gives up at the budget's memory or time.
    pub fn open_within(path: impl AsRef<Path>, budget: &Budget) -> Result<Table, TableError> {
        let (usage, file) = (budget.start(), Reader::open(path.as_ref())?);
        if file.kind() == Kind::Proof {
            return Ok(Table(Content::Proof(Box::new(SavedProof::new(
                file, &usage,
            )?))));
        }
        if file.kind() == Kind::Book {
            let book = Book::read::<TableError>(&file, |bytes| Ok(usage.admit_reading(bytes)?))?;
            return Ok(Table(Content::Book(Box::new(file), book)));
        }
        file.expect_kind(Kind::Table)?;
        usage.admit_reading(Store::index_bytes(&file))?;
        Ok(Table(Content::Complete(
            Box::new(Store::new(file)?),
            cache_within(usage.memory_limit()),
        )))
    }

    pub(crate) fn file(&self) -> &Reader {
        match &self.0 {
            Content::Complete(store, _) => &store.file,
            Content::Proof(saved) => &saved.file,
            Content::Book(file, _) => file,
        }
    }

    /// Refuses a path that leads to this table's own file.
    pub(crate) fn expect_elsewhere(&self, path: &Path) -> Result<(), FileError> {
        match same_file::is_same_file(self.file().path(), path) {
            Ok(true) => Err(FileError::Occupied {
                path: path.to_owned(),
                holds: self.file().kind().name(),
            }),
            _ => Ok(()),
        }
    }

    /// The game that the table is for.
    pub fn game(&self) -> &Game {
        self.file().game()
    }

    /// What the file shows about a position, if anything. Another game's is an error.
    ///
    /// A complete table gives the result and distance. It lacks only positions that no game
    /// reaches, which exist under gravity and where flanks matter, and games of renju that O started. A proof has no distances, and may show only that one
    /// side cannot win.
    pub fn lookup(&self, position: &Position) -> Result<Option<Value>, TableError> {
        self.file().expect_game(position.game())?;
        Ok(match &self.0 {
            _ if position.foul().is_some() => position.outcome().map(|end| Value::exact(end, 0)),
            Content::Complete(store, cache) => {
                let entry = store.entry(position, cache)?;
                entry.is_reached().then(|| entry.value(position.turn()))
            }
            Content::Proof(saved) => saved.proof.value(position),
            Content::Book(_, book) => book.value(position),
        })
    }

    pub(crate) fn proof(&self) -> Option<&Proof> {
        match &self.0 {
            Content::Proof(saved) => Some(&saved.proof),
            _ => None,
        }
    }

    pub(crate) fn book(&self) -> Option<&Book> {
        match &self.0 {
            Content::Book(_, book) => Some(book),
            _ => None,
        }
    }

    fn complete(&self) -> Result<(&Store, &BlockCache), FileError> {
        match &self.0 {
            Content::Complete(store, cache) => Ok((store, cache)),
            _ => Err(self.file().other_kind(Kind::Table)),
        }
    }

    /// The symmetries that a complete table is reduced by.
    pub(crate) fn graph(&self) -> Result<&GroupGraph, FileError> {
        Ok(&self.complete()?.0.graph)
    }

    /// Adds every group of a complete table to some sum, and combines the sums.
    pub(crate) fn fold<T: Default + Send>(
        &self,
        add: impl Fn(&mut T, &Group) + Sync,
        combine: impl Fn(T, T) -> T + Sync,
        usage: &Usage,
    ) -> Result<T, TableError> {
        let (store, cache) = self.complete()?;
        let add_block = |mut sum: T, number| -> Result<T, TableError> {
            for group in store.groups_from(number, cache)? {
                add(&mut sum, &group);
                usage.advance(group.entries.len())?;
            }
            Ok(sum)
        };
        let sums = (0..store.file.block_count())
            .into_par_iter()
            .try_fold(T::default, add_block);
        sums.try_reduce(T::default, |a, b| Ok(combine(a, b)))
    }

    /// Describes the file, after checking all its checksums.
    pub fn info(&self) -> Result<TableInfo, TableError> {
        let (store, file) = match &self.0 {
            Content::Complete(store, _) => (store, &store.file),
            Content::Proof(saved) => return Ok(saved.info()),
            Content::Book(file, book) => return book.info(file),
        };
        file.check_sums()?;
        let position = Position::empty(self.game(), Side::X);
        Ok(TableInfo {
            kind: TableKind::Complete,
            value: self.lookup(&position)?.ok_or_else(|| file.malformed(0))?,
            position,
            positions: store.positions,
            entries: store.entries,
            max_ply: None,
            leaves: None,
            format_version: file.version(),
            bytes: file.file_length(),
        })
    }

    /// Checks every entry against the rules and its successors, and that none is missing. The
    /// budget's monitor counts up to [`TableInfo::positions`], or for a book its entries.
    ///
    /// A book's leaves have no successors in it, so their values are left to [`Table::verify_leaves`].
    pub fn verify(&self, budget: &Budget) -> Result<(), TableError> {
        budget.run(|usage| match &self.0 {
            Content::Complete(store, _) => verify::verify(store, usage),
            Content::Proof(saved) => saved.verify(usage),
            Content::Book(file, book) => book.verify(file, usage),
        })
    }

    /// Streams a row for each position, ply by ply, and returns how many. The budget's monitor
    /// counts up to [`TableInfo::positions`]. Work that is stopped ends with a whole row.
    ///
    /// A proof is written as JSON Lines whatever the format: its claim, steps and shields.
    pub fn export(
        &self,
        export: Export,
        mut out: impl io::Write,
        budget: &Budget,
    ) -> Result<u64, TableError> {
        match &self.0 {
            Content::Complete(store, _) => export::export(store, export, &mut out, &budget.start()),
            Content::Proof(saved) => saved.export(out, &budget.start()),
            Content::Book(_, book) => book.export(export, out, &budget.start()),
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({})", self.game())
    }
}

#[cfg(test)]
mod tests;
