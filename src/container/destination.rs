//! Writing a file so that its path always names a whole one: the earlier file, or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{FileError, Kind, Lock, Output, Reader};

/// A longer chain of links is taken for a loop, as Linux does.
const MOST_LINKS: usize = 40;

/// Saves `bytes` as linesum saves its own files: after a crash or a power cut the path names the
/// earlier file or the new one, whole. Links are followed, permissions are kept, and a read-only
/// file is refused.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), FileError> {
    let destination = Destination::new(path.as_ref())?;
    let write = || {
        let mut file = destination.temporary_file()?;
        file.write_all(bytes)?;
        destination.put_in_place(file)
    };
    write().map_err(|cause| destination.unwritable(cause))
}

/// A path that was found writable. Check it before long work, and write to it any number of times.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    /// As it was given, for messages.
    path: PathBuf,
    /// With links followed, so that a link's target is replaced and not the link.
    target: PathBuf,
}

impl Destination {
    fn new(path: &Path) -> Result<Destination, FileError> {
        match follow_links(path) {
            Ok(target) => Ok(Destination {
                path: path.to_owned(),
                target,
            }),
            Err(cause) => Err(FileError::Unwritable {
                path: path.to_owned(),
                cause,
            }),
        }
    }

    /// Tries the path out, and leaves nothing behind.
    pub fn check(path: &Path) -> Result<Destination, FileError> {
        let destination = Destination::new(path)?;
        (destination.temporary_file()).map_err(|cause| destination.unwritable(cause))?;
        Ok(destination)
    }

    /// As [`Destination::check`], and refuses a path that holds saved work of another kind, or that
    /// a search is about to keep its checkpoint in.
    pub fn check_for(kind: Kind, output: &Output) -> Result<Destination, FileError> {
        let path = output.path();
        let destination = Destination::check(path)?;
        match Reader::kind_at(path) {
            Some(held) if held != kind && !output.force => Err(FileError::Occupied {
                path: path.to_owned(),
                holds: held.name(),
            }),
            _ if Lock::is_held(&destination) => Err(FileError::InUse(path.to_owned())),
            _ => Ok(destination),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn target(&self) -> &Path {
        &self.target
    }

    pub(super) fn unwritable(&self, cause: io::Error) -> FileError {
        let path = self.path.clone();
        FileError::Unwritable { path, cause }
    }

    pub(super) fn put_in_place(&self, file: NamedTempFile) -> io::Result<()> {
        file.as_file().sync_all()?;
        file.persist(&self.target)?;
        // This makes the rename outlast a power cut. Not every system can sync a folder.
        _ = File::open(self.folder()).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    /// A file in the destination's folder, since a rename is atomic only within one file system.
    pub(super) fn temporary_file(&self) -> io::Result<NamedTempFile> {
        let earlier = match fs::metadata(&self.target) {
            Ok(earlier) if earlier.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(earlier) if !earlier.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            Ok(earlier) if earlier.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Ok(earlier) => Some(earlier),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) if (self.path.to_string_lossy()).ends_with(std::path::is_separator) => {
                return Err(io::Error::other("it names a folder"));
            }
            Err(_) if !self.folder().is_dir() => {
                return Err(io::Error::other("its folder does not exist"));
            }
            Err(_) => None,
        };
        // Made by hand for the usual permissions: a temporary file's own are private.
        let file = tempfile::Builder::new()
            .prefix(".linesum-")
            .suffix(".tmp")
            .make_in(self.folder(), |path| File::create_new(path))?;
        if let Some(earlier) = earlier {
            // Some file systems have no permissions to keep.
            _ = file.as_file().set_permissions(earlier.permissions());
        }
        Ok(file)
    }
}

/// The one name of the file that `path` leads to, though it may not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(link) => path = path.parent().unwrap_or(&path).join(link),
            Err(_) => break,
        }
    }
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    Ok(path
        .canonicalize()
        .ok()
        .or_else(in_real_folder)
        .unwrap_or(path))
}
