//! Many positions at a time. They cross as bytes, which NumPy views without a copy.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::thread;

use fastrand::Rng;
use linesum::{Cell, Game, MemoryTable, Monitor, MoveValue, Outcome, Question, SolveError, Value};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use rustc_hash::FxHashMap;

use crate::errors::{Raise, invalid};
use crate::position::{Position, from_signs, signs};
use crate::solver::{Asked, Solver};
use crate::table::Allowed;
use crate::worker::{self, Progress};

/// A row of labels starts with the turn, the result, the distance and the best move. Three planes
/// follow, with a number for each cell: whether it is a legal move, its result, and its distance.
const SCALARS: usize = 4;
const PLANES: usize = 3;

/// A table takes about as long as this many searches, and one more for each thousand ways to fill
/// the board.
const SEARCHES_FOR_A_TABLE: f64 = 300.0;

/// A position's signed cells and its turn.
type Row<'a> = (&'a [u8], u8);

/// Returns a row of labels for each distinct position, and each position's index among those.
#[pyfunction]
pub fn label<'py>(
    py: Python<'py>,
    solver: &Solver,
    of: &Position,
    cells: &[u8],
    turns: &[u8],
    asked: Asked,
    show: &Bound<PyAny>,
) -> PyResult<(Bound<'py, PyBytes>, Bound<'py, PyBytes>)> {
    let question = asked.question()?.estimates(false);
    let (game, monitor) = (of.inner.game(), Monitor::default());
    let budget = Allowed(solver.threads, solver.memory, None).budget()?;
    let (labels, indices) = worker::watch(show, &monitor, |progress| -> PyResult<_> {
        let (rows, indices) = distinct(game, cells, turns, &monitor)?;
        progress.total.store(rows.len(), Relaxed);
        let workers = budget.granted_threads().min(rows.len()).max(1);
        let (threads, memory) = (budget.granted_threads(), budget.granted_memory());
        let share = || solver.fresh(threads / workers, Some(memory / workers));
        let solvers = (0..workers).map(|_| share().monitor(monitor.clone()));
        // If the table does not fit the memory, searches still do.
        let table = (is_table_quicker(game, rows.len()) && !solver.has_table())
            .then(|| MemoryTable::build(game, &budget.clone().monitor(monitor.clone())).ok());
        let labeller = Labeller {
            game,
            question,
            all_moves: asked.0,
            table: table.flatten(),
            progress,
        };
        let labels = labeller.label_all(&rows, solvers.collect(), &monitor)?;
        let labels: Vec<_> = labels.into_iter().map(f32::to_ne_bytes).collect();
        Ok((labels, indices))
    })??;
    let bytes = |bytes| PyBytes::new(py, bytes);
    Ok((bytes(labels.as_flattened()), bytes(indices.as_flattened())))
}

fn is_table_quicker(game: &Game, positions: usize) -> bool {
    let fillings = 3f64.powi(game.shape().cell_count() as i32);
    SEARCHES_FOR_A_TABLE + fillings / 1000.0 < positions as f64
}

/// The distinct rows, all checked before any is solved, and each row's index among them.
fn distinct<'a>(
    game: &Game,
    cells: &'a [u8],
    turns: &[u8],
    monitor: &Monitor,
) -> PyResult<(Vec<Row<'a>>, Vec<[u8; 8]>)> {
    let (mut rows, mut indices, mut seen) = (Vec::new(), Vec::new(), FxHashMap::default());
    let all = (cells.chunks(game.shape().cell_count())).zip(turns.iter().copied());
    for row in all.take_while(|_| !monitor.is_cancelled()) {
        let index = *seen.entry(row).or_insert(rows.len());
        if index == rows.len() {
            let refusal = |error| invalid(format!("position {}: {error}", indices.len()));
            from_signs(game, row.0, row.1).map_err(refusal)?;
            rows.push(row);
        }
        indices.push((index as u64).to_ne_bytes());
    }
    Ok((rows, indices))
}

struct Labeller<'a> {
    game: &'a Game,
    question: Question,
    all_moves: bool,
    table: Option<MemoryTable>,
    progress: &'a Progress,
}

impl Labeller<'_> {
    /// Labels the rows, on a thread for each solver.
    fn label_all(
        &self,
        rows: &[Row],
        solvers: Vec<linesum::Solver>,
        monitor: &Monitor,
    ) -> PyResult<Vec<f32>> {
        let width = SCALARS + PLANES * self.game.shape().cell_count();
        let mut labels = vec![f32::NAN; width * rows.len()];
        let jobs = Mutex::new(rows.iter().zip(labels.chunks_mut(width)));
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |mut solver| -> Result<(), SolveError> {
            while let Some((&row, labels)) = next().filter(|_| !monitor.is_cancelled()) {
                (self.label(&mut solver, row, labels)).inspect_err(|_| monitor.cancel())?;
                self.progress.done.fetch_add(1, Relaxed);
            }
            Ok(())
        };
        thread::scope(|scope| -> PyResult<()> {
            let spawn = |solver| worker::builder().spawn_scoped(scope, || work(solver));
            let workers: Result<Vec<_>, _> = solvers.into_iter().map(spawn).collect();
            for worker in workers.inspect_err(|_| monitor.cancel())? {
                let outcome = worker.join();
                (outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .map_err(Raise::raise)?;
            }
            Ok(())
        })?;
        Ok(labels)
    }

    fn label(
        &self,
        solver: &mut linesum::Solver,
        (cells, turn): Row,
        labels: &mut [f32],
    ) -> Result<(), SolveError> {
        let position = from_signs(self.game, cells, turn).expect("the rows were checked");
        match (self.table.as_ref()).and_then(|table| table.lookup(&position)) {
            Some((value, moves)) => {
                let wanted = if self.all_moves { &moves[..] } else { &[] };
                let best = moves.first().map(|best| best.cell);
                write_labels(&position, value, best, wanted, labels);
            }
            None => {
                let solution = solver.ask(&position, self.question)?;
                let moves = solution.moves.unwrap_or_default();
                write_labels(&position, solution.value, solution.best, &moves, labels);
            }
        }
        Ok(())
    }
}

/// Whatever is not proven, or does not exist, is NaN.
fn write_labels(
    position: &linesum::Position,
    value: Value,
    best: Option<Cell>,
    moves: &[MoveValue],
    labels: &mut [f32],
) {
    let number = |number: Option<usize>| number.map_or(f32::NAN, |number| number as f32);
    let result = |value: Value| match value.result() {
        Some(Outcome::Win(side)) => side.sign().into(),
        Some(Outcome::Draw) => 0.0,
        None => f32::NAN,
    };
    let (scalars, planes) = labels.split_at_mut(SCALARS);
    scalars.copy_from_slice(&[
        position.turn().sign().into(),
        result(value),
        number(value.plies()),
        number(best.map(Cell::index)),
    ]);
    let cells = planes.len() / PLANES;
    position.moves().for_each(|cell| planes[cell.index()] = 1.0);
    for known in moves {
        planes[cells + known.cell.index()] = result(known.value);
        planes[2 * cells + known.cell.index()] = number(known.value.plies());
    }
}

/// The signed cells of `count` positions, each a number of random moves, one of `stones`, from `start`.
#[pyfunction]
pub fn random_positions<'py>(
    py: Python<'py>,
    start: &Position,
    count: usize,
    stones: Vec<usize>,
    seed: u64,
) -> PyResult<Bound<'py, PyByteArray>> {
    let (start, monitor) = (&start.inner, Monitor::default());
    let cells = worker::run(py, &monitor, || -> PyResult<_> {
        let (mut rng, mut cells) = (Rng::with_seed(seed), Vec::new());
        let bytes = count.saturating_mul(start.game().shape().cell_count());
        (cells.try_reserve_exact(bytes))
            .map_err(|error| pyo3::exceptions::PyMemoryError::new_err(error.to_string()))?;
        for _ in (0..count).take_while(|_| !monitor.is_cancelled()) {
            let moves = *rng
                .choice(&stones)
                .ok_or_else(|| invalid("stones is empty"))?;
            let position = start
                .after_random_moves(moves, rng.u64(..))
                .ok_or_else(|| {
                    invalid(format!(
                        "random play finds no unfinished game with {moves} stones"
                    ))
                })?;
            cells.extend(signs(&position));
        }
        Ok(cells)
    })??;
    Ok(PyByteArray::new(py, &cells))
}
