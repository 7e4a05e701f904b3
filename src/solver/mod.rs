//! The one front door: a table if there is one, else a search; with limits, progress and cancelling.

mod books;
mod query;
mod root;
mod solution;
mod survey;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use crate::oracle::Source;
pub use crate::value::{MoveValue, Value};
pub use books::BookPlan;
pub(crate) use books::first_contradicted;
use query::Query;
pub(crate) use solution::MoveJson;
pub use solution::Solution;
pub(crate) use survey::Survey;

use crate::container::{Destination, FileError, Kind, Output};
use crate::game::{Cell, Game, Position};
use crate::limits::{Halted, Limits, system};
pub use crate::limits::{Limit, Monitor};
use crate::oracle::Oracles;
use crate::search::{Checkpoint, Goals, Portfolio, Resources, Search, Unproven, search_of};
use crate::value::Score;
use crate::table::{BudgetError, Table, TableError};

/// How hard to look for the length of a win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distance {
    /// Spend a bounded extra effort once the result is known.
    #[default]
    Auto,
    /// Always find it.
    Exact,
    /// Never look.
    Off,
}

/// What to find out about a position. The default asks for the result, a best move and, if it
/// comes cheaply, the distance.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Question {
    distance: Distance,
    all_moves: bool,
    time_limit: Option<Duration>,
    node_limit: Option<u64>,
}

impl Question {
    /// Sets how hard to look for distances.
    pub fn distance(self, distance: Distance) -> Question {
        Question { distance, ..self }
    }

    /// Sets whether to find the value of every legal move.
    pub fn all_moves(self, all_moves: bool) -> Question {
        Question { all_moves, ..self }
    }

    /// Sets the time after which the solver returns what it has proven.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> Question {
        let time_limit = limit.into();
        Question { time_limit, ..self }
    }

    /// Stops the search after about this many nodes, so that its answer does not depend on the machine.
    #[cfg(any(test, feature = "tools"))]
    pub(crate) fn node_limit(self, nodes: u64) -> Question {
        let node_limit = Some(nodes);
        Question { node_limit, ..self }
    }
}

/// Why a solve failed. Running out of time is no failure: see [`Solution::stopped`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The solver's table is damaged, or is for another game.
    #[error(transparent)]
    Table(#[from] TableError),
    /// A proof or checkpoint cannot be written, or a checkpoint cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The result is known, but its proof does not fit this many bytes of memory.
    #[error("the proof does not fit the {} MiB of memory allowed", .0.div_ceil(1 << 20))]
    ProofTooLarge(usize),
    /// A proof was asked for, and the search refutes what the table or checkpoint says.
    #[error("the search contradicts the saved table or checkpoint; do not trust that file")]
    Contradicted,
    /// The system refuses a thread with the stack that a search of this board needs.
    #[error(
        "the system refuses the thread that this board needs; raise its limit on memory or threads"
    )]
    NoThread,
}

impl From<BudgetError> for SolveError {
    fn from(error: BudgetError) -> SolveError {
        SolveError::Table(error.into())
    }
}

/// Solves positions. It keeps what it learns, so reuse one for positions of the same game.
pub struct Solver {
    resources: Resources,
    monitor: Monitor,
    table: Option<Arc<Table>>,
    checkpoint: Option<Checkpoint>,
    search: Option<Box<dyn Search>>,
    uses_books: bool,
    /// The oracles of the game that was last asked about, and the memory that they take.
    oracles: Option<(Game, Oracles, usize)>,
}

impl Solver {
    /// The memory that a solver may use unless told otherwise: 2 GiB, or half of what its
    /// machine or container has if that is less. It takes only what it needs.
    pub const DEFAULT_MEMORY: usize = system::USUAL_MEMORY;

    /// A solver that uses every core.
    pub fn new() -> Solver {
        Solver {
            resources: Resources::with_memory(system::default_memory()),
            monitor: Monitor::default(),
            table: None,
            checkpoint: None,
            search: None,
            uses_books: true,
            oracles: None,
        }
    }

    /// Sets the number of threads. Zero means one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Solver {
        (self.resources.threads, self.search) = (threads, None);
        self
    }

    /// Bounds, in bytes, all the memory that grows with the work. Less is slower, never wrong.
    #[must_use]
    pub fn memory(mut self, bytes: usize) -> Solver {
        (self.resources.memory, self.search, self.oracles) = (bytes, None, None);
        self
    }

    #[cfg(any(test, feature = "tools"))]
    pub(crate) fn techniques(mut self, techniques: crate::search::Techniques) -> Solver {
        (self.resources.techniques, self.search) = (techniques, None);
        self
    }

    /// Reports progress to `monitor`, and stops when it is cancelled.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Solver {
        self.monitor = monitor;
        self
    }

    /// Changes the monitor, and keeps what the solver has learned. One that is cancelled stays so,
    /// so a solver that is to be stopped again and again needs a new one each time.
    pub fn set_monitor(&mut self, monitor: Monitor) {
        self.monitor = monitor;
    }

    /// Answers from `table` where it can, and searches what the table lacks.
    #[must_use]
    pub fn table(mut self, table: Arc<Table>) -> Solver {
        (self.table, self.oracles) = (Some(table), None);
        self
    }

    /// Sets whether to answer from what is built in, which is a book of Connect Four, the proof of Qubic
    /// and gomoku's opening strategy. That is the default, except in writing a proof and with a checkpoint.
    #[must_use]
    pub fn books(mut self, uses_books: bool) -> Solver {
        (self.uses_books, self.search, self.oracles) = (uses_books, None, None);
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
        (self.checkpoint, self.search) = (Some(Checkpoint::new(path.as_ref(), interval)?), None);
        self.oracles = None;
        Ok(self)
    }

    /// Saves what is proven to the [checkpoint](Solver::checkpoint), if there is one.
    pub fn save_checkpoint(&self) -> Result<(), FileError> {
        self.search.as_ref().map_or(Ok(()), |search| search.save())
    }

    /// The oracles of a game. A table for another game is an error.
    pub(crate) fn oracles(&mut self, game: &Game) -> Result<Oracles, SolveError> {
        if let Some((_, oracles, _)) = self.oracles.as_ref().filter(|kept| kept.0 == *game) {
            return Ok(oracles.clone());
        }
        let expected = |table: &Arc<Table>| table.file().expect_game(game);
        (self.table.iter().try_for_each(expected)).map_err(TableError::from)?;
        // What a search takes from a book would find its way into the checkpoint.
        let (built_in, bytes) = match self.uses_books && self.checkpoint.is_none() {
            true => Oracles::built_in(game, self.resources.memory),
            false => (None, 0),
        };
        let saved = self.table.clone().map(|table| table as _);
        let oracles = Oracles { saved, built_in };
        self.oracles = Some((game.clone(), oracles.clone(), bytes));
        Ok(oracles)
    }

    /// What is left for the search of the game whose oracles are kept.
    fn search_resources(&self) -> Resources {
        let memory = self.resources.memory - self.oracles.as_ref().map_or(0, |kept| kept.2);
        Resources {
            memory,
            ..self.resources
        }
    }

    /// Answers the default [`Question`], with no time limit.
    pub fn solve(&mut self, position: &Position) -> Result<Solution, SolveError> {
        self.ask(position, Question::default())
    }

    /// Answers as much of a question as its time limit and the monitor allow.
    pub fn ask(&mut self, position: &Position, question: Question) -> Result<Solution, SolveError> {
        Ok(self.answer(position, question, None)?.0)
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
        let destination = Destination::check_for(Kind::Proof, &output.into())?;
        (self.table.iter()).try_for_each(|table| table.expect_elsewhere(destination.path()))?;
        self.answer(position, question, Some(destination))
    }

    /// The search that is kept, or a new one if that is for another game.
    fn search_for<'a>(
        kept: &'a mut Option<Box<dyn Search>>,
        game: &Game,
        resources: Resources,
        checkpoint: &Option<Checkpoint>,
    ) -> Result<&'a mut dyn Search, SolveError> {
        let search = match kept.take().filter(|search| search.game() == game) {
            Some(search) => search,
            None => {
                let mut search = search_of(game, resources);
                if !search.has_stack() {
                    return Err(SolveError::NoThread);
                }
                (checkpoint.iter()).try_for_each(|checkpoint| search.keep(checkpoint))?;
                search
            }
        };
        Ok(&mut **kept.insert(search))
    }

    /// A move with which the side to move lasts more than `plies` plies, if it has one.
    pub(crate) fn outlast(&mut self, position: &Position, plies: usize, time: Duration) -> Result<Result<Option<Cell>, Halted>, SolveError> {
        let (search, limits) = self.lend(position.game(), time)?;
        let goal = (-Score::win_at(position.stone_count() + plies)).next();
        let answer = search.pursue(position, Goals::only(goal), &mut Portfolio::default(), limits);
        Ok(answer.map(|(_, answer)| answer.witness()))
    }

    /// Lends the search of a game, with the limits of work that may take this long.
    pub(crate) fn lend(
        &mut self,
        game: &Game,
        time: Duration,
    ) -> Result<(&mut dyn Search, Limits<'_>), SolveError> {
        self.oracles(game)?;
        let resources = self.search_resources();
        let search = Self::search_for(&mut self.search, game, resources, &self.checkpoint)?;
        Ok((search, Limits::start(&self.monitor, Some(time))))
    }

    fn answer(
        &mut self,
        position: &Position,
        question: Question,
        proof_file: Option<Destination>,
    ) -> Result<(Solution, Result<(), SolveError>), SolveError> {
        let start = Instant::now();
        let mut oracles = self.oracles(position.game())?;
        // A proof must not rest on anything that it does not hold.
        oracles.built_in.take_if(|_| proof_file.is_some());
        let may_assume = proof_file.is_none() && self.checkpoint.is_none();
        let (limits, resources) = (
            Limits::start(&self.monitor, question.time_limit),
            self.search_resources(),
        );
        let search = Self::search_for(
            &mut self.search,
            position.game(),
            resources,
            &self.checkpoint,
        )?;
        let limits = limits.until(
            question
                .node_limit
                .map_or(u64::MAX, |nodes| search.nodes() + nodes),
        );
        search.resume(limits)?;
        search.focus_on(position);
        let memory = search.memory();
        if proof_file.is_some() {
            search.expect_proof();
        }
        let mut query = Query::new(search, oracles, limits, position, question.all_moves)?;
        if may_assume {
            query.assume_facts();
        }
        let mut progress = query.find_results(question.distance);
        progress = progress.and_then(|()| query.find_distances(question.distance));
        progress = progress.and(query.find_best_move());
        let source = query.source();
        let mut written = Ok(());
        if let (Ok(()), Some(destination)) = (progress, proof_file) {
            match query.prove() {
                Ok(proof) => written = query.save(&proof, &destination).map_err(Into::into),
                Err(Unproven::Halted) => progress = Err(Halted),
                Err(Unproven::TooLarge) => written = Err(SolveError::ProofTooLarge(memory)),
                Err(Unproven::Refuted) => return Err(SolveError::Contradicted),
            }
        }
        let continuation = query.continuation()?;
        let solution = Solution {
            position: position.clone(),
            value: query.value(),
            best: continuation.first().copied(),
            continuation,
            source,
            moves: question.all_moves.then(|| query.move_values()),
            stopped: progress
                .err()
                .map(|Halted| limits.reached().unwrap_or(Limit::Time)),
            nodes: query.nodes(),
            elapsed: start.elapsed(),
        };
        Ok((solution, written))
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("threads", &self.resources.threads)
            .field("memory", &self.resources.memory)
            .field("table", &self.table)
            .field("books", &self.uses_books)
            .finish_non_exhaustive()
    }
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

#[cfg(test)]
mod straying;
#[cfg(test)]
mod tests;
