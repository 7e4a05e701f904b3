//! The tuned numbers of jobs. They change which jobs are run, and never a result.

use std::time::Duration;

// Splitting. Measured by the nodes and rounds of the draws 8x7 and 8x8 with k 5.

/// After this many of its moves have failed, a subproblem is expected to fail.
pub const GUESSES: usize = 4;
/// Among the jobs of one subproblem's moves, each gets this many times the moves of the one before.
pub const GROWTH_OF_GROUPS: f32 = 1.5;

// Resuming the root's search. Measured on the wins of `cargo bench --bench jobs`.

/// The bytes of each cache that a checkpoint keeps, for each second of job time. Saving and loading
/// more would take longer than searching it again.
pub const CHECKPOINT_BYTES_PER_SECOND: f64 = 32e6;
/// However short the job time is.
pub const LEAST_CHECKPOINT_BYTES: usize = 4 << 20;
/// The threat search's trees take a fifth of the search's time to write, or more from a checkpoint.
/// So each root job adds this many job times to the time for writing them.
pub const TREE_TIME_PER_ROOT_JOB: f64 = 0.5;

// The rest are chosen, and not measured.

/// A root job with fewer nodes has hardly started, so resuming it would lead nowhere.
pub const NODES_WORTH_RESUMING: u64 = 2_000;
/// Beside a resumed search, a round has one other job for this many root jobs so far...
pub const ROOT_JOBS_PER_OTHER_JOB: usize = 16;
/// ...or n² other jobs once the search has had n times this long, if that is more.
pub const TIME_WORTH_MORE_WORKERS: Duration = Duration::from_secs(60);

/// A book's round has about this many jobs at most.
pub const MOST_BOOK_JOBS: usize = 1024;

/// A job that has started this often without ending is likely too large for its machine, or too slow
/// for its scheduler. Each later start gets half the time of the one before, until the job ends.
pub const STARTS_AT_FULL_TIME: u64 = 2;
/// By then a job has no time left to halve, so more starts are no progress.
pub const MOST_USEFUL_STARTS: u64 = 24;
/// On a busy machine a job may take this many times its time by the clock.
pub const MOST_SLOWDOWN: u32 = 4;
