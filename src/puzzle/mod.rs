//! Puzzles and training sets: positions from plausible play, chosen by what is proven of them.
//!
//! The [`sampler`] plays seeded games on every thread. [`find`] looks through one for a puzzle, and
//! [`training`] takes one position from each. [`verdict`] judges a try at a puzzle.

mod error;
mod find;
mod plan;
mod prover;
mod sampler;
mod training;
mod verdict;

use serde::{Serialize, Serializer};

pub use error::PuzzleError;
pub use plan::{Plies, PuzzlePlan, Puzzles};
pub use training::{Mix, TrainingPlan};
pub use verdict::Verdict;

use crate::game::{Cell, Outcome, Position};
use crate::notation::{NamedMove, Names, RowsFrom};
use crate::play::Record;
use crate::value::Value;

/// A position in which the side to move wins by one move only. It serializes as a line of
/// `linesum puzzles --json`.
///
/// ```
/// use linesum::{Game, PuzzlePlan, Solver};
///
/// let plan = PuzzlePlan::new(&Game::named("connect4")?, 5).count(3).seed(1);
/// for puzzle in plan.start(&Solver::new())? {
///     let puzzle = puzzle?;
///     assert_eq!(Solver::new().solve(puzzle.position())?.best, Some(puzzle.best));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The game that led to it, from the empty board.
    pub history: Record,
    /// The only move that wins or, if the puzzle is `forcing`, that wins so fast.
    pub best: Cell,
    /// Perfect play to the end of the game, starting with `best`.
    pub continuation: Vec<Cell>,
    /// Whether it is a win by one threat after another (VCF). Other moves may then win more slowly.
    pub forcing: bool,
}

impl Puzzle {
    /// The position to solve.
    pub fn position(&self) -> &Position {
        self.history.position()
    }

    /// The exact length of the win, against the longest defence.
    pub fn plies(&self) -> usize {
        self.continuation.len()
    }

    /// The object that it serializes as, with row 1 at the top or at the bottom.
    pub fn json(&self, rows_from: RowsFrom) -> impl Serialize + use<> {
        #[derive(Serialize)]
        struct Json {
            #[serde(flatten)]
            position: Position,
            #[serde(skip_serializing_if = "RowsFrom::is_top")]
            rows_from: RowsFrom,
            #[serde(flatten)]
            value: Value,
            best: NamedMove,
            continuation: Vec<NamedMove>,
            forcing: bool,
            history: Vec<NamedMove>,
        }

        let position = self.position().clone();
        let names = Names::new(position.game(), rows_from);
        let named = |cells: &[Cell]| cells.iter().map(|&cell| names.json(cell)).collect();
        Json {
            value: Value::exact(Outcome::Win(position.turn()), self.plies()),
            position,
            rows_from,
            best: names.json(self.best),
            continuation: named(&self.continuation),
            forcing: self.forcing,
            history: named(self.history.moves()),
        }
    }
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json(RowsFrom::Top).serialize(serializer)
    }
}

#[cfg(test)]
mod tests;
