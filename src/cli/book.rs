//! The parts of `linesum table` that are particular to books.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};
use indicatif::HumanDuration;
use linesum::{BookPlan, Budget, BudgetError, Game, Output, SolveError, Table};

use super::output::{self, grouped};
use super::progress::Progress;
use super::{Refusal, interrupt};

/// How many leaves `verify` searches again unless it is told.
pub const USUAL_SAMPLE: usize = 20;

pub fn build(
    game: &Game,
    (max_ply, later): (usize, usize),
    file: Output,
    checkpoint: Option<&Path>,
    budget: &Budget,
) -> Result<Table> {
    let plan = match BookPlan::new(game, max_ply, budget) {
        Err(error @ BudgetError::OutOfMemory(_)) => bail!(Refusal(format!(
            "{game} has too many positions of up to {max_ply} stones: {error}; raise --memory, or lower --max-ply"
        ))),
        plan => plan.map_err(linesum::TableError::from)?,
    };
    let leaves = plan.leaves();
    let plan = plan.later(later);
    if plan.leaves() - leaves < later {
        output::note(format_args!(
            "the memory has room for {} later positions; raise --memory for more",
            grouped(plan.leaves() - leaves)
        ));
    }
    output::note(format_args!(
        "the book has {} leaves to search",
        grouped(plan.leaves())
    ));
    let _progress = progress(plan.leaves(), 1);
    plan.build(file, checkpoint, budget).map_err(plain)
}

/// Searches a sample of a book's leaves again, another at each run, and says how many.
pub fn verify_leaves(table: &Table, count: usize, budget: &Budget) -> Result<usize> {
    let _progress = progress(count, 2);
    table
        .verify_leaves(count, fastrand::u64(..), budget)
        .map_err(plain)
}

/// Reads a number of leaves, or `all`.
pub fn sample(text: &str) -> Result<usize, &'static str> {
    match text.trim().eq_ignore_ascii_case("all") {
        true => Ok(usize::MAX),
        false => text
            .trim()
            .parse()
            .map_err(|_| "give a number of leaves, or `all`"),
    }
}

/// A table's error as itself, so that it gets its usual exit status.
fn plain(error: SolveError) -> anyhow::Error {
    match error {
        SolveError::Table(error) => error.into(),
        error => error.into(),
    }
}

/// Shows the leaves that are done, and the time that the rest will take at this run's pace.
fn progress(leaves: usize, searches_each: u64) -> Progress {
    let monitor = interrupt::monitor();
    let (before, first_seen) = (monitor.nodes(), std::sync::OnceLock::new());
    Progress::with(move || {
        // The first look comes after a checkpoint's leaves are counted, and those took no time.
        let done = (monitor.nodes() - before) / searches_each;
        let &(start, resumed) = first_seen.get_or_init(|| (Instant::now(), done));
        let count = format!("{} of {} leaves", grouped(done), grouped(leaves));
        match done - resumed {
            0 => count,
            solved => {
                let left = start
                    .elapsed()
                    .mul_f64((leaves as u64).saturating_sub(done) as f64 / solved as f64);
                format!("{count}, about {} left", HumanDuration(left))
            }
        }
    })
}
