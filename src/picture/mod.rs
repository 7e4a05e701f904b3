//! Pictures as SVG, for files, notebooks and the page.
//!
//! An [`answer`] is drawn from its JSON, so every language that has one can have its picture. All kinds
//! are put together from [`figure`]s: boards, charts and paragraphs.

mod answer;
mod board;
mod chart;
mod figure;
mod look;
mod pairing;
mod review;
mod sheet;
mod stats;
mod strategy;
mod sums;

use std::fmt;

use serde::Serialize;

pub use chart::{Chart, Point};
use figure::Figure;

#[cfg(feature = "files")]
use crate::container::{Destination, FileError, Kind, Output};
use crate::game::Position;
use crate::notation::RowsFrom;
use crate::solver::{SolveError, Solver};

/// A picture, which displays as SVG. It needs no other file, can be read without colour, and describes
/// itself in words.
///
/// ```
/// use linesum::{Picture, Position, Solver};
///
/// let position: Position = "xo./.../...".parse()?;
/// let picture = Picture::of(&Solver::new().solve(&position)?)?;
/// assert!(picture.to_string().contains("X wins in 5 plies"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(String);

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// The keys are not those of an answer that has a picture.
    #[error("there is no picture of this answer: {0}")]
    Unreadable(#[from] serde_json::Error),
    /// There is no such proof to draw, for the reason given.
    #[error("{0}")]
    NoProof(String),
    /// The solver failed.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl Picture {
    /// Draws a [`Position`], a [`Solution`](crate::Solution), a [`Review`](crate::Review),
    /// [`Stats`](crate::Stats) or a [`Puzzle`](crate::Puzzle), or anything with their JSON. A list of
    /// puzzles makes a sheet to print, with the answers on pages of their own.
    pub fn of(answer: &impl Serialize) -> Result<Picture, PictureError> {
        Ok(answer::draw(serde_json::to_value(answer)?, false)?)
    }

    /// As [`Picture::of`], with the line sums around a position's board.
    pub fn with_sums(answer: &impl Serialize) -> Result<Picture, PictureError> {
        Ok(answer::draw(serde_json::to_value(answer)?, true)?)
    }

    /// Draws charts under a title, two abreast.
    pub fn charts(title: &str, charts: &[Chart]) -> Picture {
        let charts = Figure::flow(charts.iter().map(Chart::figure), 2.5 * chart::WIDTH);
        Figure::titled(title, [charts])
    }

    /// Finds and draws a pairing against each side that has one: pairs of cells, one in each of its
    /// open lines. That proves that it cannot win.
    pub fn pairing(position: &Position, rows_from: RowsFrom) -> Result<Picture, PictureError> {
        pairing::draw(position, rows_from)
    }

    /// Draws a whole strategy as a tree: the winner's, or both sides' in a draw. The position may have
    /// up to 12 empty cells.
    pub fn strategy(solver: &mut Solver, position: &Position) -> Result<Picture, PictureError> {
        strategy::draw(solver, position)
    }

    /// Tries an output before long work. It fails if [`Picture::save`] would.
    #[cfg(feature = "files")]
    pub fn check(output: impl Into<Output>) -> Result<(), FileError> {
        Destination::check_for(Kind::Picture, &output.into()).map(drop)
    }

    /// Writes the SVG. Unless the output is forced, it replaces only an earlier picture of linesum's.
    #[cfg(feature = "files")]
    pub fn save(&self, output: impl Into<Output>) -> Result<(), FileError> {
        Destination::check_for(Kind::Picture, &output.into())?.write(self.0.as_bytes())
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests;
