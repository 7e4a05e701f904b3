//! Noticing that rounds go by in vain, as they do when the scheduler cannot start any job.
//!
//! A scheduler's exit status does not tell that from a single job being killed, which is harmless.

use serde::{Deserialize, Serialize};

use super::folder::{read_json, write_json};
use super::{Jobs, JobsError};
use crate::container::FileError;
use crate::params::jobs::MOST_USEFUL_STARTS;

#[derive(Serialize, Deserialize)]
struct LastRound {
    /// Each job's name, and how often it had started.
    jobs: Vec<(String, u64)>,
    /// How often it has been handed out again with nothing changed.
    retries: u32,
}

impl Jobs {
    /// Notes that this round of [`Jobs::next`] is about to be run. It [fails](JobsError::Stalled) if the
    /// round has been retried this often and no job has made progress. The count then starts again.
    pub fn expect_progress(&self, round: &[String], most_retries: u32) -> Result<(), JobsError> {
        let starts = |name: &String| self.folder.starts(name).min(MOST_USEFUL_STARTS);
        let jobs = Vec::from_iter(round.iter().map(|name| (name.clone(), starts(name))));
        let path = self.folder.last_round();
        let retries = match read_json::<LastRound>(&path) {
            Ok(last) if last.jobs == jobs && !jobs.is_empty() => last.retries.saturating_add(1),
            Err(error @ FileError::Unreadable { .. }) => return Err(error.into()),
            _ => 0,
        };
        if retries <= most_retries {
            return Ok(write_json(&path, &LastRound { jobs, retries })?);
        }
        _ = std::fs::remove_file(path);
        let failing = jobs.iter().find(|job| job.1 == MOST_USEFUL_STARTS);
        Err(JobsError::Stalled {
            failing: failing.map(|(name, _)| name.clone()),
        })
    }
}
