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
//! | play, or grade a game | [`Opponent`], [`Record`], [`Review`] |
//! | check another player | [`Audit`] |
//! | solve every position, or every opening | [`Table`], [`BookPlan`] |
//! | share a proof or a book among machines | [`Jobs`] |
//! | count positions and games | [`Stats`] |
//! | watch or stop long work | [`Monitor`], [`Budget`] |
//!
//! The default features `cli` and `web` build the `linesum` program. A library user can turn them off.

pub mod api;
mod audit;
mod container;
mod estimate;
mod game;
mod jobs;
mod json;
mod limits;
mod notation;
mod oracle;
mod params;
mod play;
mod proof;
mod search;
mod solver;
mod stats;
mod table;
#[cfg(any(test, feature = "tools"))]
pub mod tools;
mod value;

pub use audit::*;
pub use container::*;
pub use game::{Cell, Game, GameError, Outcome, Position, PositionError, Rules, Shape, Side};
pub use jobs::*;
pub use notation::*;
pub use play::{
    Grade, Level, Opponent, Reason, ReasonKind, Record, Reply, Review, ReviewedMove, Swing, UnknownLevel,
};
pub use solver::{
    BookPlan, Distance, Limit, Monitor, MoveValue, Question, Solution, SolveError, Solver, Source,
    Value,
};

pub use stats::{ByOutcome, GameCount, PlyStats, PositionCounts, Stats};
pub use table::*;

#[cfg(any(test, feature = "tools"))]
#[cfg_attr(not(test), allow(dead_code))]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
