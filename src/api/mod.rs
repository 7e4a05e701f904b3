//! Requests and answers as JSON, with no server in them: what batches, the web's routes and other
//! languages share. Nothing here opens a file, or uses more threads than the caller allows.
//!
//! ```
//! use linesum::{Solver, api};
//!
//! let body = api::Body::parse(br#"{"after": "b2 b1", "distance": "exact"}"#)?;
//! let answer = serde_json::to_value(api::solve(&body, &mut Solver::new())?)?;
//! assert_eq!((&answer["result"], &answer["plies"]), (&"x".into(), &5.into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod body;
mod calls;
mod drawing;
mod error;
mod paste;
mod puzzles;
mod quantities;

pub use board::{board, read};
pub use body::Body;
pub use calls::{choose, hint, reply, review, solve, stats};
pub use drawing::Drawing;
pub use error::{Error, Needs};
pub use puzzles::{attempt, picture, puzzles};
pub use quantities::{bytes, duration};
