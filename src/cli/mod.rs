//! The command line: options in, text and JSON out.

mod advice;
pub mod audit;
mod batch;
mod book;
mod chart;
pub mod draw;
pub mod engine;
mod estimates;
mod given;
mod grid;
pub mod input;
pub mod interrupt;
pub mod jobs;
pub mod options;
pub mod output;
mod picture;
pub mod play;
pub mod progress;
pub mod puzzles;
mod report;
pub mod review;
mod rows;
pub mod solve;
pub mod stats;
mod sums;
pub mod table;
mod trust;
mod whole_game;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use linesum::{FileError, GameError, Limit, NotationError, PositionError, SolveError, TableError};

/// The exit status. Where several apply, the greatest is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All that was asked for is done.
    Done,
    /// A limit came first.
    Limited,
    /// An audited program blundered.
    Blundered,
    /// A file cannot be read or is damaged, or a batch has bad lines.
    Failed,
    /// The options or the position are bad.
    Refused,
    /// Ctrl-C came first.
    Interrupted,
}

impl Status {
    /// The number that the shell sees.
    pub fn code(self) -> u8 {
        match self {
            Status::Done => 0,
            Status::Failed => 1,
            Status::Refused => 2,
            Status::Limited => 3,
            Status::Blundered => 4,
            Status::Interrupted => 130,
        }
    }
}

impl From<Option<Limit>> for Status {
    fn from(stopped: Option<Limit>) -> Status {
        match stopped {
            None => Status::Done,
            Some(Limit::Cancelled) => Status::Interrupted,
            Some(_) => Status::Limited,
        }
    }
}

/// An error in what was asked for, which ends the program with [`Status::Refused`]. The library's
/// errors about games, positions and notation do so too; every other error is [`Status::Failed`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// Reports a command's error, if it has one, and gives its exit status.
pub fn conclude(outcome: Result<Status>) -> ExitCode {
    let status = outcome.unwrap_or_else(|error| {
        if error.chain().any(is_closed_pipe) {
            return Status::Done;
        }
        let is_occupied = |cause| matches!(file_error(cause), Some(FileError::Occupied { .. }));
        let remedy = match error.chain().any(is_occupied) {
            true => ", or replace it with --force",
            false => "",
        };
        output::error(advice::for_error(&error) + remedy);
        match error.chain().any(is_refusal) {
            true => Status::Refused,
            false => Status::Failed,
        }
    });
    status.code().into()
}

/// The error about a file that this one is, or passes on.
fn file_error<'a>(error: &'a (dyn std::error::Error + 'static)) -> Option<&'a FileError> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(SolveError::File(file) | SolveError::Table(TableError::File(file))), _)
        | (_, Some(TableError::File(file))) => Some(file),
        _ => error.downcast_ref(),
    }
}

fn is_refusal(error: &(dyn std::error::Error + 'static)) -> bool {
    matches!(
        file_error(error),
        Some(FileError::Occupied { .. } | FileError::InUse(_))
    ) || error.is::<Refusal>()
        || error.is::<NotationError>()
        || error.is::<GameError>()
        || error.is::<PositionError>()
}

/// Whether the reader of the output has gone, as `head` does once it has enough.
fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    let of_json = || (error.downcast_ref()).and_then(serde_json::Error::io_error_kind);
    let kind = (error.downcast_ref().map(io::Error::kind)).or_else(of_json);
    kind == Some(io::ErrorKind::BrokenPipe)
}
