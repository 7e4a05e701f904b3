//! A solver's files: the table that it answers from, its checkpoint, and the proofs that it writes.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Question, Solution, SolveError, Solver};
use crate::container::{Destination, FileError, Kind, Output};
use crate::game::Position;
use crate::limits::{Halted, Limits};
use crate::oracle::Oracle;
use crate::search::{Checkpoint, Search, Unproven};
use crate::table::Table;

#[derive(Debug, Default)]
pub(super) struct Files {
    table: Option<Arc<Table>>,
    checkpoint: Option<Checkpoint>,
}

impl Files {
    pub fn oracle(&self) -> Option<Arc<dyn Oracle>> {
        self.table.clone().map(|table| table as _)
    }

    pub fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Has a new search save to the checkpoint.
    pub fn attach(&self, search: &mut dyn Search) -> Result<(), SolveError> {
        Ok((self.checkpoint.iter()).try_for_each(|checkpoint| search.keep(checkpoint))?)
    }

    /// Reads what the search has not yet taken from the checkpoint.
    pub fn resume(search: &mut dyn Search, limits: Limits) -> Result<(), SolveError> {
        Ok(search.resume(limits)?)
    }
}

impl Solver {
    /// Answers from `table` where it can, and searches what the table lacks.
    #[must_use]
    pub fn table(mut self, table: Arc<Table>) -> Solver {
        (self.files.table, self.oracles) = (Some(table), None);
        self
    }

    /// Makes long searches survive. The solver starts from what the file at `path` holds, if it
    /// exists, and saves to it whenever `interval` has passed. Call [`Solver::save_checkpoint`] when
    /// the work is done or stopped. A checkpoint serves every position of one game, and one
    /// process at a time.
    pub fn checkpoint(
        mut self,
        path: impl AsRef<Path>,
        interval: Duration,
    ) -> Result<Solver, FileError> {
        (self.files.checkpoint, self.search) =
            (Some(Checkpoint::new(path.as_ref(), interval)?), None);
        self.oracles = None;
        Ok(self)
    }

    /// Saves what is proven to the [checkpoint](Solver::checkpoint), if there is one.
    pub fn save_checkpoint(&self) -> Result<(), FileError> {
        self.search.as_ref().map_or(Ok(()), |search| search.save())
    }

    /// Answers a question, and saves the strategy that proves the result as a file that
    /// [`Table::open`] reads.
    ///
    /// The path is checked first. If [`Solution::stopped`] is set, no file was written, and an
    /// earlier one is untouched.
    pub fn prove(
        &mut self,
        position: &Position,
        question: Question,
        output: impl Into<Output>,
    ) -> Result<Solution, SolveError> {
        let (solution, written) = self.ask_and_prove(position, question, output)?;
        written.map(|()| solution)
    }

    /// As [`Solver::prove`], but keeps the solution if its proof turns out too large or cannot be
    /// written. That failure comes beside it.
    pub fn ask_and_prove(
        &mut self,
        position: &Position,
        question: Question,
        output: impl Into<Output>,
    ) -> Result<(Solution, Result<(), SolveError>), SolveError> {
        if position.foul().is_some() {
            return Err(SolveError::EndedByFoul);
        }
        let destination = Destination::check_for(Kind::Proof, &output.into())?;
        (self.files.table.iter())
            .try_for_each(|table| table.expect_elsewhere(destination.path()))?;
        let mut oracles = self.oracles(position.game())?;
        // A proof must not rest on anything that it does not hold.
        oracles.built_in = None;
        let memory = self.resources.memory;
        let mut query = self.query(position, question, oracles)?;
        query.search.expect_proof();
        query.solve()?;
        let mut written = Ok(());
        if let (Ok(()), Some(outcome)) = (query.progress, query.value().result()) {
            let search = &mut *query.search;
            match search.prove(position, outcome, query.limits) {
                Ok(proof) => {
                    search.in_pool(&mut || written = proof.write(&destination).map_err(Into::into))
                }
                Err(Unproven::Halted) => query.progress = Err(Halted),
                Err(Unproven::TooLarge) => written = Err(SolveError::ProofTooLarge(memory)),
                Err(Unproven::Refuted) => return Err(SolveError::Contradicted),
            }
        }
        let (solution, moves) = query.finish()?;
        Ok((self.add_estimates(solution, &moves, question), written))
    }
}
