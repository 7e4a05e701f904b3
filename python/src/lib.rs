//! `linesum._native`: the library's calls, for the Python package to wrap. Answers cross as the
//! library's own JSON, so a key that it gains is an attribute in Python with no change here.

mod arrays;
mod errors;
mod picture;
mod position;
mod puzzles;
mod solver;
mod table;
mod worker;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        arrays::{label, random_positions},
        errors::AuditError,
        picture::Picture,
        position::{Position, decode},
        puzzles::{Puzzles, training_positions},
        solver::Solver,
        table::{Table, size, stats},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

fn json(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value).expect("an answer has only string keys")
}
