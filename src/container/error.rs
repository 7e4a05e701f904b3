//! The ways in which a file can fail.

use std::io;
use std::path::PathBuf;

use crate::game::Game;

/// What [`FileError::Occupied`] says of a file that linesum did not write.
pub(super) const OTHER_DATA: &str = "other data";

/// Why a saved table, proof or checkpoint cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// There is no such file.
    #[error("{} does not exist", .0.display())]
    Missing(PathBuf),
    /// The system refused to read the file.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The file cannot be written. Any earlier file of that name is untouched.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// Writing the file would destroy what it holds, which is no earlier output of the same kind.
    /// [`Output::force`](super::Output::force) allows that.
    #[error(
        "{} holds {}{holds} that would be lost; choose another file",
        path.display(),
        if *holds == OTHER_DATA { "" } else { "a " }
    )]
    #[non_exhaustive]
    Occupied {
        /// The file.
        path: PathBuf,
        /// What it holds: `table`, `proof`, `checkpoint`, `book`, `book's checkpoint`, `job's part`,
        /// `picture` or `other data`.
        holds: &'static str,
    },
    /// A search that has not ended keeps its checkpoint in the file.
    #[error("{} is in use as a search's checkpoint; choose another file", .0.display())]
    InUse(PathBuf),
    /// The file is of some other format.
    #[error("{} is not a linesum table, proof or checkpoint", .0.display())]
    Foreign(PathBuf),
    /// The end of the file is missing.
    #[error("{} is truncated: it ends after {bytes} bytes; copy or build it again", path.display())]
    #[non_exhaustive]
    Truncated {
        /// The file.
        path: PathBuf,
        /// Its length.
        bytes: u64,
    },
    /// The file's bytes have changed since it was written.
    #[error("{} is damaged: {fault}; copy or build it again", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        fault: String,
    },
    /// A later release wrote the file, in a form that this one does not know.
    #[error(
        "{} was written by a newer linesum (format version {version}); upgrade to read it",
        path.display()
    )]
    #[non_exhaustive]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format version.
        version: u16,
    },
    /// The file holds another kind of content.
    #[error("{} holds a {holds}, not a {wanted}", path.display())]
    #[non_exhaustive]
    OtherKind {
        /// The file.
        path: PathBuf,
        /// What it holds: `table`, `proof`, `checkpoint`, `book`, `book's checkpoint` or `job's part`.
        holds: &'static str,
        /// What was asked of it.
        wanted: &'static str,
    },
    /// The file is for another game.
    #[error("{} is for another game ({holds}), not this one ({wanted})", path.display())]
    #[non_exhaustive]
    OtherGame {
        /// The file.
        path: PathBuf,
        /// Its game.
        holds: Game,
        /// The game that was asked about.
        wanted: Game,
    },
}
