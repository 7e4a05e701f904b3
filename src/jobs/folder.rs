//! The files of a folder of jobs. Each is put in place whole, by a rename.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::report::{Job, Report, Reports};
use super::{JobPlan, JobsError};
use crate::container::{FileError, Kind, Reader, temporary, write_atomically};
use crate::solver::SolveError;

const FORMAT: &str = "linesum-jobs";
const VERSION: u16 = 2;
const PLAN: &str = "plan.json";
const CHECKPOINT: &str = "root.checkpoint";
const LAST_ROUND: &str = "last-round.json";
const JOBS: &str = "jobs";
const PARTS: &str = "parts";

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: String,
    version: u16,
    #[serde(flatten)]
    content: T,
}

#[derive(Debug)]
pub(super) struct Folder(PathBuf);

pub(super) fn unreadable(path: &Path) -> impl Fn(io::Error) -> FileError {
    move |cause| match (cause.kind(), path.to_owned()) {
        (io::ErrorKind::NotFound | io::ErrorKind::NotADirectory, path) => FileError::Missing(path),
        (_, path) => FileError::Unreadable { path, cause },
    }
}

pub(super) fn unwritable(path: &Path) -> impl Fn(io::Error) -> FileError {
    move |cause| FileError::Unwritable {
        path: path.to_owned(),
        cause,
    }
}

/// Whether a file is lost or spoilt, so that doing its work again is the remedy. A file that the system
/// will not read just now, or that a newer release has written, may be good.
pub(super) fn is_damage(error: &FileError) -> bool {
    !matches!(
        error,
        FileError::Unreadable { .. } | FileError::Unwritable { .. } | FileError::Newer { .. }
    )
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    let bytes = fs::read(path).map_err(unreadable(path))?;
    serde_json::from_slice(&bytes).map_err(|error| FileError::Damaged {
        path: path.to_owned(),
        fault: error.to_string(),
    })
}

pub(super) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    let text = serde_json::to_string(value).map_err(|error| unwritable(path)(error.into()))?;
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(unwritable(path))?;
    write_atomically(path, (text + "\n").as_bytes())
}

/// Puts the plan in place, unless there is one.
fn write_plan(folder: &Path, plan: &JobPlan) -> io::Result<()> {
    let text = serde_json::to_string(&Versioned {
        format: FORMAT.into(),
        version: VERSION,
        content: plan,
    })?;
    fs::create_dir_all(folder)?;
    let mut file = temporary::create(folder)?;
    writeln!(file, "{text}")?;
    file.as_file().sync_all()?;
    file.persist_noclobber(folder.join(PLAN))?;
    Ok(())
}

impl Folder {
    pub fn create(path: &Path, plan: &JobPlan) -> Result<Folder, JobsError> {
        let is_empty = match fs::read_dir(path) {
            Ok(mut entries) => entries
                .all(|entry| entry.is_ok_and(|entry| temporary::is_temporary(&entry.file_name()))),
            Err(_) => !path.exists(),
        };
        let written = is_empty.then(|| write_plan(path, plan));
        // Whichever plan is there now stands, whoever has written it.
        match (Folder::open(path), written) {
            (Ok((folder, found)), written) if found == *plan => {
                if matches!(written, Some(Ok(()))) {
                    // No worker can have started in a folder without a plan.
                    temporary::clear(path, Duration::ZERO);
                }
                Ok(folder)
            }
            (Err(JobsError::NoPlan(_)), Some(Err(cause))) => {
                Err(unwritable(&path.join(PLAN))(cause).into())
            }
            (Err(error @ JobsError::Solve(SolveError::File(FileError::Unreadable { .. }))), _) => {
                Err(error)
            }
            _ => Err(JobsError::Occupied(path.to_owned())),
        }
    }

    pub fn open(path: &Path) -> Result<(Folder, JobPlan), JobsError> {
        let file = path.join(PLAN);
        match read_json::<Versioned<serde_json::Value>>(&file) {
            Ok(Versioned {
                format, version, ..
            }) if format == FORMAT && version > VERSION => Err(FileError::Newer {
                path: file,
                version,
            }
            .into()),
            Ok(Versioned { format, .. }) if format == FORMAT => {
                Ok((Folder(path.to_owned()), read_json(&file)?))
            }
            Ok(_) | Err(FileError::Missing(_)) => Err(JobsError::NoPlan(path.to_owned())),
            Err(error) => Err(error.into()),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.0.join(CHECKPOINT)
    }

    pub fn last_round(&self) -> PathBuf {
        self.0.join(LAST_ROUND)
    }

    /// Whether a path leads to a place where the folder keeps its own files.
    pub fn owns(&self, path: &Path) -> bool {
        let resolve = |path: &Path| {
            let path = std::path::absolute(path).ok()?;
            let new_file = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
            path.canonicalize().ok().or_else(new_file)
        };
        let own =
            [PLAN, CHECKPOINT, LAST_ROUND, JOBS, PARTS].map(|name| resolve(&self.0.join(name)));
        resolve(path).is_some_and(|path| own.iter().flatten().any(|own| path.starts_with(own)))
    }

    /// Removes the temporary files that killed processes have left, if they are this old.
    pub fn clear_temporary_files(&self, least_age: Duration) {
        for folder in [self.0.clone(), self.0.join(JOBS), self.0.join(PARTS)] {
            temporary::clear(&folder, least_age);
        }
    }

    fn file(&self, folder: &str, name: &str, extension: &str) -> PathBuf {
        self.0.join(folder).join(format!("{name}.{extension}"))
    }

    /// Writes a job's file, unless it is there, and returns its name.
    pub fn post(&self, mut job: Job, reports: &Reports) -> Result<String, JobsError> {
        // Root jobs are numbered by counting their parts. If one is lost, a later one has this number.
        while let Some(number) = job.root_job
            && (reports.0.iter()).any(|(path, _)| *path == self.file(PARTS, &job.name(), "part"))
        {
            job.root_job = Some(number + 1);
        }
        let name = job.name();
        if self.job(&name).is_err() {
            write_json(&self.file(JOBS, &name, "json"), &job)?;
        }
        Ok(name)
    }

    pub fn job(&self, name: &str) -> Result<Job, FileError> {
        let path = self.file(JOBS, name, "json");
        let job: Job = read_json(&path)?;
        let fault = "its subproblems are not those of its name".into();
        (job.name() == name)
            .then_some(job)
            .ok_or(FileError::Damaged { path, fault })
    }

    /// Counts a start of a job, and returns how many came before it since it last ended.
    pub fn count_start(&self, name: &str) -> Result<u64, FileError> {
        let path = self.file(JOBS, name, "starts");
        let count = || {
            let mut file = File::options().append(true).create(true).open(&path)?;
            let earlier = file.metadata()?.len();
            file.write_all(b".").map(|()| earlier)
        };
        count().map_err(unwritable(&path))
    }

    /// How often a job has started since it last ended.
    pub fn starts(&self, name: &str) -> u64 {
        fs::metadata(self.file(JOBS, name, "starts")).map_or(0, |file| file.len())
    }

    pub fn forget_starts(&self, name: &str) {
        // A count that stays only makes a job split sooner.
        _ = fs::remove_file(self.file(JOBS, name, "starts"));
    }

    /// Where a job's part goes.
    pub fn part(&self, name: &str) -> Result<PathBuf, FileError> {
        let folder = self.0.join(PARTS);
        fs::create_dir_all(&folder).map_err(unwritable(&folder))?;
        Ok(self.file(PARTS, name, "part"))
    }

    /// The report of each part whose first and last bytes are intact. Other parts count as missing.
    pub fn reports(&self, plan: &JobPlan) -> Result<Reports, FileError> {
        let folder = self.0.join(PARTS);
        let list = || {
            fs::read_dir(&folder)?
                .map(|entry| Ok(entry?.path()))
                .collect::<io::Result<Vec<_>>>()
        };
        let mut paths = match list().map_err(unreadable(&folder)) {
            Err(FileError::Missing(_)) => Vec::new(),
            paths => paths?,
        };
        paths.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension == "part")
        });
        paths.sort();
        let mut reports = Vec::new();
        for path in paths {
            match open_part(&path, plan) {
                Ok((_, report)) => reports.push((path, report)),
                Err(error) if is_damage(&error) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Reports(reports))
    }

    /// Sets aside the parts that fail a checksum, and says whether any report no longer counts.
    pub fn set_aside_damaged(&self, reports: &Reports) -> Result<bool, FileError> {
        let mut found = false;
        for (path, _) in &reports.0 {
            match Reader::open(path).and_then(|file| file.check_sums()) {
                Ok(()) => continue,
                Err(FileError::Missing(_)) => {}
                Err(error) if is_damage(&error) => set_aside(path)?,
                Err(error) => return Err(error),
            }
            found = true;
        }
        Ok(found)
    }
}

pub(super) fn open_part(path: &Path, plan: &JobPlan) -> Result<(Reader, Report), FileError> {
    let file = Reader::open(path)?;
    file.expect_kind(Kind::Part)?;
    file.expect_game(plan.game())?;
    let report: Report = file.header()?;
    let fits = report.fits(plan.game(), plan.max_ply.is_some()) && !report.findings.is_empty();
    match fits && report.size.blocks == file.block_count() {
        true => Ok((file, report)),
        false => Err(file.damaged("its report is malformed")),
    }
}

/// Renames a part, so that it no longer counts and can still be looked at.
pub(super) fn set_aside(path: &Path) -> Result<(), FileError> {
    match fs::rename(path, path.with_extension("false")) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(unwritable(path)(cause)),
        _ => Ok(()),
    }
}
