//! Puzzles, one at a time, and training sets.

use std::process;
use std::sync::atomic::Ordering::Relaxed;

use linesum::{Mix, Monitor, Plies, PuzzleError, PuzzlePlan, RowsFrom, TrainingPlan};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::errors::{Raise, invalid, limit};
use crate::position::{Position, signs};
use crate::solver::Solver;
use crate::{json, worker};

#[pyclass(module = "linesum._native")]
pub struct Puzzles {
    stream: linesum::Puzzles,
    monitor: Monitor,
    rows_from: RowsFrom,
    found: usize,
    count: usize,
    shortfall: Option<String>,
    /// The process that its threads are in.
    home: u32,
}

/// The arguments of `puzzles`, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Plan {
    plies: String,
    count: usize,
    seed: u64,
    forcing: bool,
    time_limit: Option<f64>,
}

#[pymethods]
impl Puzzles {
    #[new]
    fn new(solver: &Solver, of: &Position, plan: Plan) -> PyResult<Puzzles> {
        let plies: Plies = plan.plies.parse().map_err(invalid)?;
        let monitor = Monitor::default();
        let solver = (solver.fresh(solver.threads, solver.memory)).monitor(monitor.clone());
        let stream = PuzzlePlan::new(of.inner.game(), plies)
            .count(plan.count)
            .seed(plan.seed)
            .forcing(plan.forcing)
            .time_limit(limit(plan.time_limit)?)
            .start(&solver);
        Ok(Puzzles {
            stream: stream.map_err(Raise::raise)?,
            monitor,
            rows_from: of.rows_from,
            found: 0,
            count: plan.count,
            shortfall: None,
            home: process::id(),
        })
    }

    fn next(&mut self, show: &Bound<PyAny>) -> PyResult<Option<String>> {
        if self.home != process::id() {
            let advice = "these puzzles were started before a fork: call puzzles again";
            return Err(PyRuntimeError::new_err(advice));
        }
        let (found, count) = (self.found, self.count);
        let item = worker::watch(show, &self.monitor, |progress| {
            progress.done.store(found, Relaxed);
            progress.total.store(count, Relaxed);
            self.stream.next()
        })?;
        self.shortfall = match item {
            None => None,
            Some(Ok(puzzle)) => {
                self.found += 1;
                return Ok(Some(json(puzzle.json(self.rows_from))));
            }
            Some(Err(error @ PuzzleError::Exhausted { .. })) => Some(error.to_string()),
            Some(Err(error @ PuzzleError::Stopped(_))) => {
                Some(format!("{error}: {found} of {count} puzzles"))
            }
            Some(Err(error)) => return Err(error.raise()),
        };
        Ok(None)
    }

    fn shortfall(&self) -> Option<String> {
        self.shortfall.clone()
    }
}

/// The signed cells of `count` positions from plausible play.
#[pyfunction]
pub fn training_positions<'py>(
    solver: &Solver,
    of: &Position,
    count: usize,
    stones: Vec<usize>,
    mix: Option<(f64, f64, f64)>,
    seed: u64,
    show: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyByteArray>> {
    let mix = mix.map(|(win, draw, loss)| Mix { win, draw, loss });
    let plan = TrainingPlan::new(of.inner.game(), stones)
        .mix(mix)
        .seed(seed);
    let monitor = Monitor::default();
    let positions = worker::watch(show, &monitor, |progress| {
        let solver = (solver.fresh(solver.threads, solver.memory)).monitor(monitor.clone());
        progress.total.store(count, Relaxed);
        plan.sample(&solver, count, |done| progress.done.store(done, Relaxed))
    })?;
    let cells = Vec::from_iter(positions.map_err(Raise::raise)?.iter().flat_map(signs));
    Ok(PyByteArray::new(show.py(), &cells))
}
