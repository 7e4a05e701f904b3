//! Files and folders that no other account can read.
//!
//! On Windows a file takes its folder's permissions, and the data folder is private already.

use std::fs::{DirBuilder, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// Creates a folder and its parents. Those that exist are left as they are.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let missing = path.ancestors().take_while(|f| !f.exists()).count();
    builder.recursive(true).create(path)?;
    // A power cut could otherwise take a new folder, and all that was flushed inside it.
    for parent in path.ancestors().skip(1).take(missing) {
        // Not every system can flush a folder.
        _ = std::fs::File::open(parent).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

/// Creates an empty file, unless there is one.
pub fn create_file(path: &Path) -> io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    if !path.exists() {
        options.append(true).create(true).open(path)?;
    }
    Ok(())
}

/// Takes all rights from other accounts, if the file or folder exists.
#[cfg(unix)]
pub fn restrict(path: &Path) -> anyhow::Result<()> {
    use anyhow::Context;
    use std::os::unix::fs::PermissionsExt;

    let restricted = path.metadata().and_then(|file| {
        let mode = file.permissions().mode();
        match mode & 0o077 {
            0 => Ok(()),
            _ => std::fs::set_permissions(path, PermissionsExt::from_mode(mode & !0o077)),
        }
    });
    match restricted {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot keep others out of {}", path.display())),
    }
}

#[cfg(not(unix))]
pub fn restrict(_: &Path) -> anyhow::Result<()> {
    Ok(())
}

/// A file that belongs to another, as `games.db-journal` does to `games.db`.
pub fn companion(path: &Path, suffix: &str) -> PathBuf {
    let mut companion = PathBuf::from(path);
    companion.as_mut_os_string().push(suffix);
    companion
}
