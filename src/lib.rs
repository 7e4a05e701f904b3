//! Solves tic-tac-toe and its larger relatives exactly, and plays them perfectly: any board of two to
//! four axes, any k in a row, with misère, torus and gravity. What is not proven is called unknown.
//!
//! ```
//! use linesum::{Outcome, Position, Side, Solver};
//!
//! let position: Position = "xo./.../...".parse()?;
//! let solution = Solver::new().solve(&position)?;
//! assert_eq!(solution.value.result(), Some(Outcome::Win(Side::X)));
//! assert_eq!(solution.value.plies(), Some(5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | set up a game, or read a position | [`Game`], [`Position`], [`Setup`] |
//! | solve a position, or save its proof | [`Solver`], [`Question`], [`Solution`] |
//! | see what is likely where nothing is proven | [`Candidate`], [`Chances`] |
//! | play, or grade a game | [`Opponent`], [`Record`], [`Review`] |
//! | make puzzles, or positions to learn from | [`PuzzlePlan`], [`TrainingPlan`] |
//! | check another player | [`Audit`] |
//! | solve every position, or every opening | [`Table`], [`BookPlan`] |
//! | share a proof or a book among machines | [`Jobs`] |
//! | count positions and games | [`Stats`] |
//! | draw any of these | [`Picture`], [`Chart`] |
//! | watch or stop long work | [`Monitor`], [`Budget`] |
//!
//! With no features the library solves, plays, reviews and counts, and needs no C compiler.
//!
//! | Feature | Adds |
//! |---|---|
//! | `system` | huge pages, and limits that fit the machine |
//! | `files` | `system`, saved tables, books, proofs and checkpoints, and jobs |
//! | `built-in` | `files`, and what is known of Connect Four, Qubic and gomoku |
//! | `paste` | boards as people paste them |
//! | `routes` | `paste`, and the handlers of the web API for a server or a page of your own |
//! | `cli`, `web` (the default) | all of those, and the `linesum` program |

// Some of the core serves only the features. The full build finds what is really unused.
#![cfg_attr(not(all(feature = "built-in", feature = "paste")), allow(dead_code))]

pub mod api;
mod audit;
#[cfg(feature = "files")]
mod container;
mod estimate;
mod game;
#[cfg(feature = "files")]
mod jobs;
mod json;
mod limits;
mod notation;
mod oracle;
mod params;
mod picture;
mod play;
#[cfg(feature = "files")]
mod proof;
mod puzzle;
#[cfg(feature = "routes")]
pub mod routes;
mod search;
mod solver;
mod stats;
mod sweep;
#[cfg(feature = "files")]
mod table;
#[cfg(any(test, feature = "tools"))]
pub mod tools;
mod value;

pub use audit::{
    Audit, AuditError, AuditPlan, Choice, Coverage, ExpectedScore, Loss, Mistake, Sample,
};
pub use estimate::{Candidate, Chances};
pub use game::{Cell, Foul, Game, GameError, Outcome, Position, PositionError, Rules, Shape, Side};
pub use notation::{
    Caption, CountFrom, NamedMove, Names, NotationError, Note, Reading, Remedy, Request, RowsFrom,
    Setup,
};
pub use picture::{Chart, Picture, PictureError, Point};
pub use play::{
    Grade, Hint, Level, Opponent, Reason, ReasonKind, Record, Reply, Review, ReviewedMove, Swing,
    UnknownLevel,
};
pub use puzzle::{Mix, Plies, Puzzle, PuzzleError, PuzzlePlan, Puzzles, TrainingPlan, Verdict};
pub use solver::{
    Distance, Limit, Monitor, MoveValue, Question, Solution, SolveError, Solver, Source, Value,
};
pub use stats::{
    ByOutcome, Estimates, GameCount, Interval, PlyEstimates, PlyStats, PositionCounts, Stats,
};
pub use sweep::{Budget, BudgetError, Estimate, MemoryTable};
#[cfg(feature = "files")]
pub use {
    container::{FileError, Output, write_atomically},
    jobs::{JobPlan, Jobs, JobsError, JobsStatus},
    oracle::BuiltIn,
    solver::BookPlan,
    table::{Export, ExportFormat, Table, TableError, TableInfo, TableKind},
};

#[cfg(any(test, feature = "tools"))]
#[cfg_attr(not(test), allow(dead_code))]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Guide;
