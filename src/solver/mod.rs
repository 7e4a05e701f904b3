//! The one front door: a table if there is one, else a search; with limits, progress and cancelling.

use web_time::Instant;

#[cfg(feature = "files")]
mod books;
mod error;
mod estimates;
#[cfg_attr(not(feature = "files"), path = "without_files.rs")]
mod files;
mod goals;
mod query;
mod question;
mod root;
mod solution;
#[cfg(feature = "files")]
mod survey;

use std::time::Duration;

pub use crate::limits::{Limit, Monitor};
pub use crate::oracle::Source;
pub use crate::value::{MoveValue, Value};
#[cfg(feature = "files")]
pub use books::BookPlan;
pub use error::SolveError;
use files::Files;
use query::Query;
pub use question::{Distance, Question};
pub(crate) use solution::MoveJson;
pub use solution::Solution;
#[cfg(feature = "files")]
pub(crate) use {books::first_contradicted, survey::Survey};

use crate::estimate::Estimator;
use crate::game::{Cell, Game, Position};
use crate::limits::{Halted, Limits, system};
use crate::oracle::Oracles;
use crate::search::{Goals, Portfolio, Resources, Search, search_of};
use crate::value::Score;

/// Solves positions. It keeps what it learns, so reuse one for positions of the same game.
pub struct Solver {
    resources: Resources,
    monitor: Monitor,
    files: Files,
    search: Option<Box<dyn Search>>,
    estimator: Option<Estimator>,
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
            files: Files::default(),
            search: None,
            estimator: None,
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
        self.estimator = None;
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

    /// Sets whether to answer from what is built in, which is a book of Connect Four, the proof of Qubic
    /// and gomoku's opening strategy. That is the default, except in writing a proof and with a checkpoint.
    #[must_use]
    pub fn books(mut self, uses_books: bool) -> Solver {
        (self.uses_books, self.search, self.oracles) = (uses_books, None, None);
        self
    }

    /// The oracles of a game. A table for another game is an error.
    pub(crate) fn oracles(&mut self, game: &Game) -> Result<Oracles, SolveError> {
        if let Some((_, oracles, _)) = self.oracles.as_ref().filter(|kept| kept.0 == *game) {
            return Ok(oracles.clone());
        }
        let saved = self.files.oracle();
        (saved.iter()).try_for_each(|oracle| oracle.expect_game(game))?;
        // What a search takes from a book would find its way into the checkpoint.
        let (built_in, bytes) = match self.uses_books && !self.files.has_checkpoint() {
            true => Oracles::built_in(game, self.resources.memory),
            false => (None, 0),
        };
        let oracles = Oracles { saved, built_in };
        self.oracles = Some((game.clone(), oracles.clone(), bytes));
        Ok(oracles)
    }

    /// What is left for the search of the game whose oracles are kept.
    fn search_resources(&self) -> Resources {
        let taken = self.oracles.as_ref().map_or(0, |kept| kept.2) + self.estimator_memory();
        let memory = self.resources.memory.saturating_sub(taken);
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
        let (oracles, may_assume) = (self.oracles(position.game())?, !self.files.has_checkpoint());
        let mut query = self.query(position, question, oracles)?;
        if may_assume {
            query.assume_facts();
        }
        query.solve()?;
        let (solution, moves) = query.finish()?;
        Ok(self.add_estimates(solution, &moves, question))
    }

    /// A move with which the side to move lasts more than `plies` plies, if it has one.
    pub(crate) fn outlast(
        &mut self,
        position: &Position,
        plies: usize,
        time: Duration,
    ) -> Result<Result<Option<Cell>, Halted>, SolveError> {
        let (search, limits) = self.lend(position.game(), Some(time))?;
        let goal = (-Score::win_at(position.stone_count() + plies)).next();
        let answer = search.pursue(
            position,
            Goals::only(goal),
            &mut Portfolio::default(),
            limits,
        );
        Ok(answer.map(|(_, answer)| answer.witness()))
    }

    /// Whether the threat search serves this game.
    pub(crate) fn is_wide(&mut self, game: &Game) -> Result<bool, SolveError> {
        Ok(self.lend(game, None)?.0.is_wide())
    }

    /// The search of a game, with the limits of work that may take this long from now.
    fn lend(
        &mut self,
        game: &Game,
        time: Option<Duration>,
    ) -> Result<(&mut dyn Search, Limits<'_>), SolveError> {
        self.oracles(game)?;
        let (limits, resources) = (Limits::start(&self.monitor, time), self.search_resources());
        let search = match self.search.take().filter(|search| search.game() == game) {
            Some(search) => search,
            None => {
                let mut search = search_of(game, resources);
                if !search.has_stack() {
                    return Err(SolveError::NoThread);
                }
                self.files.attach(&mut *search)?;
                search
            }
        };
        Ok((&mut **self.search.insert(search), limits))
    }

    fn query(
        &mut self,
        position: &Position,
        question: Question,
        oracles: Oracles,
    ) -> Result<Query<'_>, SolveError> {
        let start = Instant::now();
        let (search, limits) = self.lend(position.game(), question.time_limit)?;
        let last_node = question.node_limit.map(|nodes| search.nodes() + nodes);
        let limits = limits.until(last_node.unwrap_or(u64::MAX));
        Files::resume(search, limits)?;
        search.focus_on(position);
        Query::new(search, oracles, limits, position, question, start)
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("threads", &self.resources.threads)
            .field("memory", &self.resources.memory)
            .field("files", &self.files)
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
mod estimate_tests;
#[cfg(test)]
mod straying_tests;
#[cfg(test)]
mod tests;
