//! One proof or book, cut into independent jobs that any scheduler can run.
//!
//! The folder holds the plan, the jobs and what each has reported. What is left to do is worked out
//! from the reports each time. So no process waits for another, and a report that is lost only opens
//! its job again. `docs/reference/formats.md` has the layout.

mod book;
mod checkpoint;
mod folder;
mod merge;
mod progress;
mod report;
mod round;
mod status;
mod timer;
mod tree;
mod work;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::container::FileError;
use crate::container::temporary;
use crate::game::{Game, Position, Side};
use crate::solver::{BookPlan, SolveError};
use crate::sweep::{Budget, BudgetError};
use crate::table::TableError;
use folder::Folder;
use report::{Job, Reports};
pub use status::JobsStatus;

/// What is to be made by jobs, and what each job may use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct JobPlan {
    #[serde(flatten)]
    position: Position,
    max_ply: Option<usize>,
    job_seconds: f64,
    threads: usize,
    memory: usize,
}

impl JobPlan {
    /// The time for which a job searches, unless told otherwise.
    const JOB_TIME: Duration = Duration::from_secs(60);

    /// The proof of a position's result, by jobs of a minute, one thread and 1 GiB each.
    pub fn proof(position: Position) -> JobPlan {
        JobPlan {
            position,
            max_ply: None,
            job_seconds: Self::JOB_TIME.as_secs_f64(),
            threads: 1,
            memory: 1 << 30,
        }
    }

    /// Likewise, the [book](crate::BookPlan) of every position of up to this many stones.
    pub fn book(game: &Game, max_ply: usize) -> JobPlan {
        JobPlan {
            max_ply: Some(max_ply.min(game.shape().cell_count())),
            ..JobPlan::proof(Position::empty(game, Side::X))
        }
    }

    /// Sets the processor time for which a job searches. It may take as long again to write down its proof.
    pub fn job_time(self, time: Duration) -> JobPlan {
        let job_seconds = time.as_secs_f64();
        JobPlan {
            job_seconds,
            ..self
        }
    }

    /// Sets each job's threads. Zero means one for each core.
    pub fn threads(self, threads: usize) -> JobPlan {
        JobPlan { threads, ..self }
    }

    /// Sets each job's memory, in bytes. Merging and verifying need as much.
    pub fn memory(self, memory: usize) -> JobPlan {
        JobPlan { memory, ..self }
    }

    fn game(&self) -> &Game {
        self.position.game()
    }

    /// Whether the Maker-Breaker search applies, which shows early if a draw is likely.
    fn has_ordinary_rules(&self) -> bool {
        let rules = self.game().rules();
        !rules.gravity && !rules.misere && !rules.renju
    }
}

/// Why jobs cannot be planned, run or merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JobsError {
    /// A search, a file or a budget has failed.
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// The position is composed, or is of a game of renju that O started or a foul has ended.
    #[error(
        "jobs need a position in which the sides have taken turns, and under renju X has started"
    )]
    Irregular,
    /// The folder has no plan.
    #[error("{} is not a folder of jobs", .0.display())]
    NoPlan(PathBuf),
    /// A new plan's folder holds another plan, or other files.
    #[error("{} holds other work; choose a new or empty folder", .0.display())]
    Occupied(PathBuf),
    /// The output would replace one of the folder's own files, or lie among them.
    #[error("{} belongs to the jobs themselves; choose another file", .0.display())]
    OwnFile(PathBuf),
    /// The same round has been handed out again and again, and no job has made progress.
    #[error("{}", match failing {
        Some(name) => format!("the job {name} starts again and again, and never finishes"),
        None => "no job has started or finished, however often the round was tried".into(),
    })]
    #[non_exhaustive]
    Stalled {
        /// A job that starts and never finishes, if there is one.
        failing: Option<String>,
    },
    /// This many jobs are open, so there is nothing to merge yet.
    #[error("the work is not finished: {0} of its jobs are open")]
    Unfinished(usize),
    /// A job's part is false or damaged. It has been set aside, so that its work is open again.
    #[error("the part {} is false, and has been set aside: {fault}", path.display())]
    #[non_exhaustive]
    FalsePart {
        /// Where it was.
        path: PathBuf,
        /// What is wrong with it.
        fault: String,
    },
}

macro_rules! by_way_of_solve_error {
    ($($Error:ty),*) => {$(
        impl From<$Error> for JobsError {
            fn from(error: $Error) -> JobsError {
                JobsError::Solve(error.into())
            }
        }
    )*};
}

by_way_of_solve_error!(FileError, TableError, BudgetError);

/// A folder of jobs. Any number of processes may use it at once, on any machines that share it.
///
/// ```
/// use linesum::{Budget, JobPlan, Jobs, Outcome};
///
/// let (folder, budget) = (tempfile::tempdir()?, Budget::default());
/// let jobs = Jobs::create(folder.path().join("work"), JobPlan::proof("x../.../...".parse()?), &budget)?;
/// while let round = jobs.next(&budget)? && !round.is_empty() {
///     round.iter().try_for_each(|name| jobs.run(name, &Default::default()))?;
/// }
/// let proof = jobs.merge(folder.path().join("3x3.proof"), 0, &budget)?;
/// assert_eq!(proof.info()?.value.result(), Some(Outcome::Draw));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Jobs {
    folder: Folder,
    plan: JobPlan,
}

impl Jobs {
    /// Starts work in a folder that is new or empty, or that has the same plan. A book whose list of
    /// positions outgrows the budget is refused.
    pub fn create(
        path: impl AsRef<Path>,
        plan: JobPlan,
        budget: &Budget,
    ) -> Result<Jobs, JobsError> {
        if !plan.position.is_regular() {
            return Err(JobsError::Irregular);
        } else if let Some(max_ply) = plan.max_ply {
            BookPlan::new(plan.game(), max_ply, budget)?;
        }
        let folder = Folder::create(path.as_ref(), &plan)?;
        Ok(Jobs { folder, plan })
    }

    /// Opens a folder that [`Jobs::create`] has made.
    pub fn open(path: impl AsRef<Path>) -> Result<Jobs, JobsError> {
        let (folder, plan) = Folder::open(path.as_ref())?;
        Ok(Jobs { folder, plan })
    }

    /// Takes in what has finished, and returns the name of each open job for [`Jobs::run`], the likely
    /// longest first. There are none at the end.
    pub fn next(&self, budget: &Budget) -> Result<Vec<String>, JobsError> {
        loop {
            let reports = self.folder.reports(&self.plan)?;
            let open = self.open_jobs(&reports, budget)?;
            if !open.is_empty() {
                self.folder
                    .clear_temporary_files(temporary::ABANDONED_AFTER);
                return (open.into_iter().map(|job| self.folder.post(job, &reports))).collect();
            }
            // Reading every byte takes long, so damage inside parts is looked for only at the end.
            if !self.folder.set_aside_damaged(&reports)? {
                // Nothing that a worker may still write is needed, so the locks alone decide.
                self.folder.clear_temporary_files(Duration::ZERO);
                return Ok(Vec::new());
            }
        }
    }

    fn open_jobs(&self, reports: &Reports, budget: &Budget) -> Result<Vec<Job>, JobsError> {
        let plan = &self.plan;
        Ok(match plan.max_ply {
            Some(max_ply) => {
                book::Progress::new(plan.game(), max_ply, reports, budget)?.open_jobs(reports)
            }
            None => round::open_jobs(&tree::Tree::new(&plan.position, reports), plan, reports),
        })
    }
}

#[cfg(test)]
mod tests;
