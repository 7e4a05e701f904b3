//! Solves a batch's lines: one on each core, or a lone hard one on all of them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use linesum::{Position, Question, RowsFrom, Setup, Solution, Solver, Table};
use serde::Serialize;
use serde_json::Value;

use super::job::{Entry, Job};
use super::queue::{Answer, Queue, Ticket};
use crate::cli::options::SolverOptions;
use crate::cli::output::Format;
use crate::cli::{Status, advice, interrupt};

/// A worker searches on its own stack, which must be as deep as a main thread's.
pub const STACK: usize = 16 * 1024 * 1024;
/// A line that may be the last gets this long on one core. Most need less, and are not worth
/// starting threads for.
const TRIAL: Duration = Duration::from_millis(20);

/// What the workers share.
pub struct Solvers {
    setup: Setup,
    question: Question,
    format: Format,
    time_limit: Option<Duration>,
    memory: usize,
    table: Option<Arc<Table>>,
    uses_books: bool,
    /// Each worker's solver, with one thread and an equal share of the memory.
    narrow: Vec<Mutex<Option<Solver>>>,
    /// The solver with all threads and all memory. It never lives at the same time as those.
    wide: Mutex<Option<Solver>>,
}

impl Solvers {
    pub fn new(
        setup: Setup,
        question: Question,
        format: Format,
        options: &SolverOptions,
    ) -> Result<Solvers> {
        let limits = &options.limits;
        Ok(Solvers {
            setup,
            question,
            format,
            time_limit: limits.time_limit,
            memory: limits.memory(),
            table: options.table()?,
            uses_books: options.uses_books(),
            narrow: (0..limits.threads()).map(|_| Mutex::default()).collect(),
            wide: Mutex::default(),
        })
    }

    /// Answers jobs as the worker with this number, for as long as the program runs.
    pub fn work(&self, worker: usize, queue: &Queue) {
        let mut done = None;
        loop {
            let (ticket, job) = queue.exchange(done);
            let Entry { id, reading, notes } = job.read(&self.setup);
            let solution = reading.and_then(|reading| {
                let solution = self.solve(worker, reading.position(), &ticket, queue)?;
                Ok((solution, reading.names().rows_from()))
            });
            done = Some((ticket, answer(&job, id, solution, notes, self.format)));
        }
    }

    fn solve(
        &self,
        worker: usize,
        position: &Position,
        ticket: &Ticket,
        queue: &Queue,
    ) -> Result<Solution> {
        let has_time = self.time_limit.is_none_or(|limit| limit > TRIAL * 2);
        if !(ticket.is_last && has_time && self.narrow.len() > 1) {
            return self.on_one_core(worker, position, self.question);
        }
        let question = self.question.estimates(false).time_limit(TRIAL);
        let trial = self.on_one_core(worker, position, question)?;
        if trial.elapsed < TRIAL && trial.stopped.is_none() {
            return Ok(trial);
        }
        let time_left = self
            .time_limit
            .map(|limit| limit.saturating_sub(trial.elapsed));
        let question = self.question.time_limit(time_left);
        let mut solution = match queue.reserve_all_cores() {
            true => self.on_all_cores(position, question)?,
            false => self.on_one_core(worker, position, question)?,
        };
        solution.nodes += trial.nodes;
        solution.elapsed += trial.elapsed;
        Ok(solution)
    }

    fn on_one_core(
        &self,
        worker: usize,
        position: &Position,
        question: Question,
    ) -> Result<Solution> {
        let mut solver = lock(&self.narrow[worker]);
        let solver = solver.get_or_insert_with(|| {
            *lock(&self.wide) = None;
            self.solver(1, self.memory / self.narrow.len())
        });
        Ok(solver.ask(position, question)?)
    }

    fn on_all_cores(&self, position: &Position, question: Question) -> Result<Solution> {
        self.narrow.iter().for_each(|solver| *lock(solver) = None);
        let mut solver = lock(&self.wide);
        let solver = solver.get_or_insert_with(|| self.solver(self.narrow.len(), self.memory));
        Ok(solver.ask(position, question)?)
    }

    fn solver(&self, threads: usize, memory: usize) -> Solver {
        let solver = Solver::new()
            .threads(threads)
            .memory(memory)
            .books(self.uses_books)
            .monitor(interrupt::monitor());
        self.table.iter().cloned().fold(solver, Solver::table)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn answer(
    job: &Job,
    id: Option<Value>,
    solution: Result<(Solution, RowsFrom)>,
    notes: Vec<String>,
    format: Format,
) -> Answer {
    #[derive(Serialize)]
    struct Json<A> {
        line: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<Value>,
        #[serde(flatten)]
        solution: Option<A>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    }

    let line = Json {
        line: job.line,
        id,
        solution: (solution.as_ref().ok()).map(|(solution, rows_from)| solution.json(*rows_from)),
        error: solution.as_ref().err().map(advice::for_error),
    };
    let text = format.line(&line);
    let fault = line
        .error
        .map(|error| format!("line {}: {error}", job.line));
    let status =
        (solution.as_ref()).map_or(Status::Failed, |(solution, _)| solution.stopped.into());
    Answer {
        line: job.line,
        text,
        notes,
        status,
        fault,
    }
}
