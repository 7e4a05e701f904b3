//! The library's pictures.

use std::path::PathBuf;

use linesum::{Monitor, Output, PictureError, Solver};
use pyo3::prelude::*;

use crate::errors::{Raise, invalid};
use crate::position::Position;
use crate::worker;

#[pyclass(frozen, module = "linesum._native")]
pub struct Picture(linesum::Picture);

fn draw(
    py: Python,
    work: impl FnOnce(&Monitor) -> Result<linesum::Picture, PictureError> + Send,
) -> PyResult<Picture> {
    let monitor = Monitor::default();
    let picture = worker::run(py, &monitor, || work(&monitor))?;
    picture.map(Picture).map_err(Raise::raise)
}

#[pymethods]
impl Picture {
    #[staticmethod]
    fn of(py: Python, answer: &str, sums: bool) -> PyResult<Picture> {
        let answer: serde_json::Value = serde_json::from_str(answer).map_err(invalid)?;
        draw(py, |_| match sums {
            true => linesum::Picture::with_sums(&answer),
            false => linesum::Picture::of(&answer),
        })
    }

    #[staticmethod]
    fn pairing(py: Python, position: &Position) -> PyResult<Picture> {
        draw(py, |_| {
            linesum::Picture::pairing(&position.inner, position.rows_from)
        })
    }

    #[staticmethod]
    fn strategy(py: Python, position: &Position) -> PyResult<Picture> {
        draw(py, |monitor| {
            let mut solver = Solver::new().threads(1).monitor(monitor.clone());
            linesum::Picture::strategy(&mut solver, &position.inner)
        })
    }

    fn svg(&self) -> String {
        self.0.to_string()
    }

    fn save(&self, path: PathBuf, force: bool) -> PyResult<()> {
        (self.0.save(Output::from(path).force(force))).map_err(Raise::raise)
    }
}
