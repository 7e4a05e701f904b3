//! Saved tables and proofs, and statistics: the work that runs under a budget.

use std::path::PathBuf;
use std::sync::Arc;

use linesum::{Budget, Export, ExportFormat, Monitor, Output, Stats, api};
use pyo3::prelude::*;

use crate::errors::{Raise, invalid, limit};
use crate::position::Position;
use crate::solver::Limited;
use crate::{json, worker};

/// The arguments `threads`, `memory` and `time_limit`.
#[derive(FromPyObject)]
pub struct Allowed(pub usize, pub Option<usize>, pub Option<f64>);

impl Allowed {
    pub fn budget(&self) -> PyResult<Budget> {
        let budget = Budget::default().threads(self.0).time_limit(limit(self.2)?);
        Ok(self.1.into_iter().fold(budget, Budget::memory))
    }

    fn run<T: Send, E: Raise + Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Budget) -> Result<T, E> + Send,
    ) -> PyResult<T> {
        let monitor = Monitor::default();
        let budget = self.budget()?.monitor(monitor.clone());
        worker::run(py, &monitor, || work(&budget))?.map_err(Raise::raise)
    }
}

/// The bytes in a size such as `256M`.
#[pyfunction]
pub fn size(text: &str) -> PyResult<usize> {
    api::bytes(text).map_err(|error| invalid(format!("memory cannot be {text:?}: {error}")))
}

#[pyfunction]
pub fn stats(
    py: Python,
    of: &Position,
    max_ply: Option<usize>,
    seed: u64,
    allowed: Allowed,
) -> PyResult<String> {
    let stats = allowed.run(py, |budget| {
        Stats::gather(of.inner.game(), max_ply, seed, budget)
    })?;
    Ok(json(Limited {
        stopped: stats.stopped.is_some(),
        keys: stats,
    }))
}

#[pyclass(frozen, module = "linesum._native")]
pub struct Table(pub Arc<linesum::Table>);

#[pymethods]
impl Table {
    #[staticmethod]
    fn open(py: Python, path: PathBuf, allowed: Allowed) -> PyResult<Table> {
        let table = allowed.run(py, |budget| linesum::Table::open_within(path, budget))?;
        Ok(Table(Arc::new(table)))
    }

    #[staticmethod]
    fn build(
        py: Python,
        of: &Position,
        path: PathBuf,
        force: bool,
        allowed: Allowed,
    ) -> PyResult<()> {
        let (game, output) = (of.inner.game(), Output::from(path).force(force));
        allowed.run(py, |budget| {
            linesum::Table::build(game, output, budget).map(drop)
        })
    }

    fn game(&self) -> String {
        json(self.0.game())
    }

    fn info(&self, py: Python) -> PyResult<String> {
        let info = worker::run(py, &Monitor::default(), || self.0.info())?;
        Ok(json(info.map_err(Raise::raise)?))
    }

    fn lookup(&self, py: Python, position: &Position) -> PyResult<Option<String>> {
        let look_up = || self.0.lookup(&position.inner);
        let value = match worker::has_stack() {
            true => py.detach(look_up),
            false => worker::run(py, &Monitor::default(), look_up)?,
        };
        Ok(value.map_err(Raise::raise)?.map(json))
    }

    fn verify(&self, py: Python, allowed: Allowed) -> PyResult<()> {
        allowed.run(py, |budget| self.0.verify(budget))
    }

    fn export(
        &self,
        py: Python,
        path: PathBuf,
        format: &str,
        up_to_symmetry: bool,
        allowed: Allowed,
    ) -> PyResult<u64> {
        let format = match format {
            "csv" => ExportFormat::Csv,
            "jsonl" => ExportFormat::JsonLines,
            _ => {
                return Err(invalid(format!(
                    "`{format}` is not a format: choose csv or jsonl"
                )));
            }
        };
        let export = Export::default()
            .format(format)
            .up_to_symmetry(up_to_symmetry);
        let file = std::fs::File::create(path)?;
        allowed.run(py, |budget| self.0.export(export, file, budget))
    }
}
