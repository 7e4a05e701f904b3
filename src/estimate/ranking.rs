//! What the estimator says of a position.

use std::hash::{Hash, Hasher};

use serde::Serialize;

use crate::game::{Cell, Outcome, Side};
use crate::notation::{NamedMove, Names};
use crate::params::estimate::HOPELESS;
use crate::value::Value;

/// A move that looks good. Nothing about it is proven.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub cell: Cell,
    /// The mover's expected score after it, with 1 for a win and a half for a draw.
    pub chance: f64,
    /// How play may go on, starting with the move itself.
    pub line: Vec<Cell>,
}

/// How likely each outcome is between good players. The three add up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Chances {
    /// The chance that X wins.
    pub x: f64,
    /// The chance that O wins.
    pub o: f64,
    /// The chance of a draw.
    pub draw: f64,
}

/// The best few moves, best first, and the chances if the first is played.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    pub candidates: Vec<Candidate>,
    pub estimate: Chances,
}

impl Candidate {
    /// Its JSON: the move's `name` and `cell`, its `chance` and its `line`.
    pub fn json(&self, names: Names) -> CandidateJson {
        CandidateJson {
            name: names.json(self.cell),
            chance: self.chance,
            line: self.line.iter().map(|&cell| names.json(cell)).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct CandidateJson {
    #[serde(flatten)]
    name: NamedMove,
    chance: f64,
    line: Vec<NamedMove>,
}

impl Chances {
    pub(crate) fn certain(outcome: Outcome) -> Chances {
        let outcomes = [Outcome::Win(Side::X), Outcome::Win(Side::O), Outcome::Draw];
        let [x, o, draw] = outcomes.map(|each| f64::from(each == outcome));
        Chances { x, o, draw }
    }

    /// A side's expected score, with 1 for a win and a half for a draw.
    pub fn score(self, side: Side) -> f64 {
        [self.x, self.o][side as usize] + self.draw / 2.0
    }
}

impl Ranking {
    /// Makes it agree with what is proven of the position and of its moves, and leaves out the
    /// alternatives that look lost.
    pub fn within(mut self, mover: Side, value: Value, of_move: impl Fn(Cell) -> Value) -> Ranking {
        for candidate in &mut self.candidates {
            let own = of_move(candidate.cell);
            if value.cannot_win(mover) || own.cannot_win(mover) {
                candidate.chance = candidate.chance.min(0.5);
            }
            if own.cannot_win(!mover) {
                candidate.chance = candidate.chance.max(0.5);
            }
        }
        (self.candidates).sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let hopeful = self.candidates.partition_point(|c| c.chance > HOPELESS);
        self.candidates.truncate(hopeful.max(1));

        let Chances { x, o, draw } = &mut self.estimate;
        for (side, wins) in [(Side::X, x), (Side::O, o)] {
            if value.cannot_win(side) {
                *draw += std::mem::take(wins);
            }
        }
        self
    }
}

// No chance is ever NaN.
impl Eq for Candidate {}
impl Eq for Chances {}

impl Hash for Candidate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.line.hash(state);
    }
}

impl Hash for Chances {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns −0 into the 0 that it equals.
        (self.x + 0.0).to_bits().hash(state);
    }
}
