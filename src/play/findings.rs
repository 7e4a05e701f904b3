//! All that is proven about a reviewed game, and the order in which to look for more.

use std::time::Duration;

use super::by_proof::proven_moves;
use super::effort::Effort;
use super::study::{Study, Topic};
use super::{Grade, Record, ReviewedMove};
use crate::solver::{Limit, SolveError, Solver};

/// Each question's time in the first round. Every later round allows four times as much.
const FIRST_ROUND: Duration = Duration::from_millis(5);

#[derive(Clone, Debug)]
pub(super) struct Findings {
    record: Record,
    /// One for each move.
    studies: Vec<Study>,
}

impl Findings {
    /// What the rules and saved proofs show.
    pub fn new(solver: &mut Solver, record: &Record) -> Result<Findings, SolveError> {
        let (oracles, mut studies) = (solver.oracles(record.start().game())?, Vec::new());
        for (ply, &cell) in record.moves().iter().enumerate() {
            let mut study = Study::new(&record.positions()[ply], cell);
            study.learn_moves(proven_moves(&oracles, &record.positions()[..ply + 2])?);
            studies.push(study);
        }
        let record = record.clone();
        Ok(Findings { record, studies })
    }

    /// Searches, and returns the limit that left a grade unknown, if one did.
    pub fn deepen(&mut self, effort: &mut Effort) -> Result<Option<Limit>, SolveError> {
        let mut turn = FIRST_ROUND;
        self.pass_values_on();
        while !effort.is_spent() && !self.studies.iter().all(Study::is_complete) {
            self.round(effort, turn)?;
            turn = turn.saturating_mul(4);
        }
        // Threats and proofs take no search, so they explain a move even when the time is up.
        for (ply, study) in self.studies.iter_mut().enumerate() {
            study.pursue(Topic::Refutation, effort, &self.record, ply)?;
        }
        self.pass_values_on();
        Ok(effort.limit().filter(|_| !self.is_graded()))
    }

    pub fn verdicts(&self) -> Vec<ReviewedMove> {
        self.studies.iter().map(Study::verdict).collect()
    }

    fn round(&mut self, effort: &mut Effort, turn: Duration) -> Result<(), SolveError> {
        for ply in (0..self.studies.len()).rev() {
            for topic in Topic::ALL {
                if effort.is_spent() || self.studies[ply].is_complete() {
                    break;
                } else if self.is_graded() {
                    effort.wind_down(self.record.start().game());
                }
                effort.start_turn(turn);
                self.studies[ply].pursue(topic, effort, &self.record, ply)?;
                self.pass_values_on();
            }
        }
        Ok(())
    }

    /// A move is worth what the position after it is, so each study tells its neighbours.
    fn pass_values_on(&mut self) {
        let studies = &mut self.studies;
        for ply in (1..studies.len()).rev() {
            let value = studies[ply].value().one_ply_earlier();
            studies[ply - 1].learn_played(value);
        }
        for ply in 1..studies.len() {
            let value = studies[ply - 1].played_value().one_ply_later();
            studies[ply].learn(value);
        }
    }

    fn is_graded(&self) -> bool {
        (self.studies.iter()).all(|study| study.grade() != Grade::Unknown)
    }
}
