//! The hidden file that is written first, and then renamed. A writer locks its own, and a killed one
//! leaves it behind.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".linesum-";
const SUFFIX: &str = ".tmp";
/// Some file systems hide a lock from other machines. No live writer's file gets this old.
pub const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);

pub fn create(folder: &Path) -> io::Result<NamedTempFile> {
    // Made by hand for the usual permissions: a temporary file's own are private.
    let file = tempfile::Builder::new()
        .prefix(PREFIX)
        .suffix(SUFFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // Where locks do not work, nothing is removed either.
    _ = file.as_file().try_lock();
    Ok(file)
}

/// Whether this names a temporary file, or the lock beside one that is used as a checkpoint.
pub fn is_temporary(name: &OsStr) -> bool {
    let name = name.to_str().unwrap_or_default();
    let locked = (name.strip_prefix('.')).and_then(|name| name.strip_suffix(".lock"));
    let name = locked.unwrap_or(name);
    name.starts_with(PREFIX) && name.ends_with(SUFFIX)
}

/// Removes those in `folder` that are not locked and are at least this old. A failure costs only space.
pub fn clear(folder: &Path, least_age: Duration) {
    let is_abandoned = |path: &Path| {
        let metadata = fs::symlink_metadata(path).ok()?;
        let age = metadata.modified().ok()?.elapsed().unwrap_or_default();
        let is_free = metadata.is_file() && File::open(path).ok()?.try_lock_shared().is_ok();
        Some(is_free && age >= least_age)
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_temporary(&entry.file_name()) && is_abandoned(&entry.path()) == Some(true) {
            _ = fs::remove_file(entry.path());
        }
    }
}
