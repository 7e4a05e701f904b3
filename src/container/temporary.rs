//! The hidden file that is written first, and then renamed. A killed process leaves it behind.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".linesum-";
const SUFFIX: &str = ".tmp";
/// A lock may not be visible from another machine, so a file must also be this old to be removed.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);

/// A new file in `folder`, locked for as long as it is open.
pub(super) fn create(folder: &Path) -> io::Result<NamedTempFile> {
    // Made by hand for the usual permissions: a temporary file's own are private.
    let file = tempfile::Builder::new()
        .prefix(PREFIX)
        .suffix(SUFFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // Where locks do not work, nothing is taken for abandoned either.
    _ = file.as_file().try_lock();
    Ok(file)
}

/// Removes the temporary files in `folder` that nobody is writing. A failure costs only disk space.
pub(super) fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_temporary = (entry.file_name().to_str())
            .is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        if is_temporary && is_abandoned(&entry.path()).unwrap_or(false) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(path: &Path) -> io::Result<bool> {
    let metadata = fs::symlink_metadata(path)?;
    let age = metadata.modified()?.elapsed().unwrap_or_default();
    Ok(metadata.is_file() && age > ABANDONED_AFTER && File::open(path)?.try_lock_shared().is_ok())
}
