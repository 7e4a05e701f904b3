//! A kept solver, and all that is asked of one.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;
use std::{mem, process};

use linesum::{
    Audit, AuditPlan, Choice, Coverage, Level, Monitor, Opponent, Output, Question, Review,
    Solution, api,
};
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::{Raise, duration, invalid, limit};
use crate::position::Position;
use crate::table::Table;
use crate::{json, worker};

/// How long a solve runs on the caller's thread, deaf to Ctrl-C. Most need less time than it takes
/// to start another.
const TRIAL: Duration = Duration::from_millis(20);

#[pyclass(frozen, module = "linesum._native")]
pub struct Solver {
    /// Zero means one for each core.
    pub threads: usize,
    pub memory: Option<usize>,
    table: Option<Arc<linesum::Table>>,
    books: bool,
    /// The solver while nobody uses it, and the process that its threads are in.
    idle: Mutex<Option<(linesum::Solver, u32)>>,
}

/// The arguments `all_moves`, `distance` and `time_limit`.
#[derive(FromPyObject)]
pub struct Asked(pub bool, String, Option<f64>);

impl Asked {
    pub fn question(&self) -> PyResult<Question> {
        let distance = self.1.parse().map_err(invalid)?;
        let question = Question::default().all_moves(self.0).distance(distance);
        Ok(question.time_limit(limit(self.2)?))
    }
}

/// An answer's keys, and whether the time limit cut it short.
#[derive(Serialize)]
pub struct Limited<T> {
    #[serde(flatten)]
    pub keys: T,
    pub stopped: bool,
}

fn solution_json(solution: &Solution, position: &Position) -> String {
    json(Limited {
        keys: solution.json(position.rows_from),
        stopped: solution.stopped.is_some(),
    })
}

impl Solver {
    /// A new solver like this one, with these threads and this memory.
    pub fn fresh(&self, threads: usize, memory: Option<usize>) -> linesum::Solver {
        let solver = linesum::Solver::new().threads(threads).books(self.books);
        let solver = memory.into_iter().fold(solver, linesum::Solver::memory);
        (self.table.iter().cloned()).fold(solver, linesum::Solver::table)
    }

    pub fn has_table(&self) -> bool {
        self.table.is_some()
    }

    fn idle(&self) -> MutexGuard<'_, Option<(linesum::Solver, u32)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lends the kept solver to `work`. A call that comes meanwhile, from another thread or from an
    /// audited player, gets a new one, so no call ever waits for another.
    fn lend<T>(&self, work: impl FnOnce(&mut linesum::Solver, &Monitor) -> T) -> T {
        let (monitor, here) = (Monitor::default(), process::id());
        let kept = self.idle().take();
        let solver = match kept {
            Some((solver, home)) if home == here => solver,
            forked => {
                // Its threads did not survive the fork, so it can neither be used nor told to end.
                mem::forget(forked);
                self.fresh(self.threads, self.memory)
            }
        };
        let mut solver = solver.monitor(monitor.clone());
        let outcome = work(&mut solver, &monitor);
        *self.idle() = Some((solver, here));
        outcome
    }

    fn run<T: Send, E: Raise + Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut linesum::Solver) -> Result<T, E> + Send,
    ) -> PyResult<T> {
        self.lend(|solver, monitor| worker::run(py, monitor, || work(solver)))?
            .map_err(Raise::raise)
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new(threads: usize, memory: Option<usize>, table: Option<&Table>, books: bool) -> Solver {
        Solver {
            threads,
            memory,
            table: table.map(|table| table.0.clone()),
            books,
            idle: Mutex::default(),
        }
    }

    fn solve(&self, py: Python, position: &Position, asked: Asked) -> PyResult<String> {
        let (question, time_limit) = (asked.question()?, limit(asked.2)?);
        let (mut nodes, mut elapsed) = (0, Duration::ZERO);
        if worker::has_stack() {
            let is_whole = time_limit.is_some_and(|limit| limit <= 2 * TRIAL);
            let brief = question.estimates(false).time_limit(TRIAL);
            let first = if is_whole { question } else { brief };
            let ask = |solver: &mut linesum::Solver| solver.ask(&position.inner, first);
            let trial = self.lend(|solver, _| py.detach(|| ask(solver)));
            let trial = trial.map_err(Raise::raise)?;
            if is_whole || trial.elapsed < TRIAL {
                return Ok(solution_json(&trial, position));
            }
            (nodes, elapsed) = (trial.nodes, trial.elapsed);
        }
        let question = question.time_limit(time_limit.map(|limit| limit.saturating_sub(elapsed)));
        let mut solution = self.run(py, |solver| solver.ask(&position.inner, question))?;
        solution.nodes += nodes;
        solution.elapsed += elapsed;
        Ok(solution_json(&solution, position))
    }

    fn prove(
        &self,
        py: Python,
        position: &Position,
        asked: Asked,
        path: PathBuf,
        force: bool,
    ) -> PyResult<String> {
        let (question, output) = (asked.question()?, Output::from(path).force(force));
        let solution = self.run(py, |solver| solver.prove(&position.inner, question, output))?;
        Ok(solution_json(&solution, position))
    }

    fn reply(
        &self,
        py: Python,
        start: &Position,
        moves: Vec<usize>,
        level: &str,
        seed: u64,
        thinking_time: f64,
    ) -> PyResult<Option<String>> {
        let (record, level) = (start.record(moves)?, level.parse().map_err(invalid)?);
        let time = duration(thinking_time)?;
        let reply = self.run(py, |solver| {
            api::choose(solver, &record, start.names(), level, seed, time)
        })?;
        Ok(reply.map(json))
    }

    fn hint(
        &self,
        py: Python,
        start: &Position,
        moves: Vec<usize>,
        seed: u64,
        thinking_time: f64,
    ) -> PyResult<Option<String>> {
        let (record, time) = (start.record(moves)?, duration(thinking_time)?);
        let hint = self.run(py, |solver| {
            let mut opponent = Opponent::new(mem::take(solver), Level::Perfect, seed, time);
            let hint = api::hint(&mut opponent, &record, start.names());
            mem::swap(solver, opponent.solver());
            hint
        })?;
        Ok(hint.map(json))
    }

    fn review(
        &self,
        py: Python,
        start: &Position,
        moves: Vec<usize>,
        time_limit: Option<f64>,
    ) -> PyResult<String> {
        let (record, time_limit) = (start.record(moves)?, limit(time_limit)?);
        let review = self.run(py, |solver| Review::new(solver, &record, time_limit))?;
        Ok(json(Limited {
            keys: review.json(start.rows_from),
            stopped: review.stopped.is_some(),
        }))
    }

    /// The player is called on the caller's thread, where its thread-local settings hold and
    /// Ctrl-C reaches it.
    fn audit(&self, start: &Position, player: &Bound<PyAny>, plan: Plan) -> PyResult<String> {
        let plan = plan.read()?;
        let audit = self.lend(|solver, monitor| {
            let plan = plan.monitor(monitor.clone());
            let work = |caller: &mpsc::Sender<_>| {
                Audit::of_policy(solver, &start.inner, &plan, |position| {
                    let (reply, answer) = mpsc::sync_channel::<PyResult<Answer>>(1);
                    caller.send((position.clone(), reply))?;
                    Ok(match answer.recv()?? {
                        Answer::Cell(cell) => Choice::Move(start.cell(cell)?),
                        Answer::Weights(weights) => Choice::Probabilities(weights),
                    })
                })
            };
            worker::serve(player.py(), monitor, work, |(position, reply)| {
                let answer = player.call1((start.like(position),));
                _ = reply.send(answer.and_then(|answer| answer.extract()));
            })
        })?;
        let audit = audit.map_err(Raise::raise)?;
        Ok(json(Limited {
            keys: audit.json(start.rows_from),
            stopped: audit.stopped.is_some(),
        }))
    }
}

/// What an audited player gives.
#[derive(FromPyObject)]
enum Answer {
    Cell(usize),
    Weights(Vec<f64>),
}

/// The arguments of an audit, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Plan {
    side: Option<String>,
    games: Option<NonZero<u64>>,
    every_line: bool,
    seed: u64,
    grading_time: Option<f64>,
    time_limit: Option<f64>,
}

impl Plan {
    fn read(self) -> PyResult<AuditPlan> {
        let coverage = match (self.games, self.every_line) {
            (Some(_), true) => return Err(invalid("give games or every_line, but not both")),
            (Some(games), false) => Coverage::Games(games),
            (None, true) => Coverage::EveryLine,
            (None, false) => Coverage::Auto,
        };
        let plan = (AuditPlan::default().coverage(coverage).seed(self.seed))
            .grading_time(limit(self.grading_time)?.unwrap_or(AuditPlan::GRADING_TIME))
            .time_limit(limit(self.time_limit)?);
        let side = self.side.map(|side| side.parse()).transpose();
        Ok(side
            .map_err(invalid)?
            .into_iter()
            .fold(plan, AuditPlan::side))
    }
}
