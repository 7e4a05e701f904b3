//! Writing a file so that its path always names a whole one: the earlier file, or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::error::OTHER_DATA;
use super::{FileError, Kind, Lock, Output, Reader, temporary};

/// A longer chain of links is taken for a loop, as Linux does.
const MOST_LINKS: usize = 40;

/// Saves `bytes` as linesum saves its own files: after a crash or a power cut the path names the
/// earlier file or the new one, whole. Links are followed, permissions are kept, and a read-only
/// file is refused.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), FileError> {
    Destination::new(path.as_ref())?.write(bytes)
}

/// A path that was found writable. Check it before long work, and write to it any number of times.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    /// As it was given, for messages.
    path: PathBuf,
    /// With links followed, so that a link's target is replaced and not the link.
    target: PathBuf,
    /// The only kind of file that may be replaced. With `None`, any may.
    replaces: Option<Kind>,
}

impl Destination {
    fn new(path: &Path) -> Result<Destination, FileError> {
        match follow_links(path) {
            Ok(target) => Ok(Destination {
                path: path.to_owned(),
                target,
                replaces: None,
            }),
            Err(cause) => Err(FileError::Unwritable {
                path: path.to_owned(),
                cause,
            }),
        }
    }

    /// Tries the path out, and leaves nothing behind. Whatever it holds will be replaced.
    pub fn check(path: &Path) -> Result<Destination, FileError> {
        let destination = Destination::new(path)?;
        (destination.temporary_file()).map_err(|cause| destination.unwritable(cause))?;
        Ok(destination)
    }

    /// As [`Destination::check`], for a path that a user chose. Unless the output is forced, only a
    /// file of this kind is replaced. Files that killed writers left in its folder are removed.
    pub fn guarded(kind: Kind, output: &Output) -> Result<Destination, FileError> {
        let destination = Destination {
            replaces: (!output.force).then_some(kind),
            ..Destination::check(output.path())?
        };
        destination.expect_replaceable()?;
        temporary::clear(destination.folder(), temporary::ABANDONED_AFTER);
        Ok(destination)
    }

    /// As [`Destination::guarded`], and refuses a path that a search keeps its checkpoint in.
    pub fn check_for(kind: Kind, output: &Output) -> Result<Destination, FileError> {
        match Lock::is_held(&Destination::new(output.path())?) {
            true => Err(FileError::InUse(output.path().to_owned())),
            false => Destination::guarded(kind, output),
        }
    }

    fn expect_replaceable(&self) -> Result<(), FileError> {
        let Some(kind) = self.replaces else {
            return Ok(());
        };
        let holds = match fs::metadata(&self.target) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(cause) => return Err(self.unwritable(cause)),
            // An empty file, such as `mktemp` makes, has nothing to lose.
            Ok(earlier) if earlier.len() == 0 => return Ok(()),
            Ok(_) => match Reader::kind_at(&self.target) {
                Some(held) if held == kind => return Ok(()),
                held => held.map_or(OTHER_DATA, Kind::name),
            },
        };
        let path = self.path.clone();
        Err(FileError::Occupied { path, holds })
    }

    /// The earlier file, if there is one of this kind to go on from.
    pub fn open_earlier(&self, kind: Kind) -> Result<Option<Reader>, FileError> {
        self.expect_replaceable()?;
        let is_earlier = Reader::kind_at(&self.path) == Some(kind);
        is_earlier.then(|| Reader::open(&self.path)).transpose()
    }

    /// Writes the whole file.
    pub fn write(&self, bytes: &[u8]) -> Result<(), FileError> {
        let write = || {
            let mut file = self.temporary_file()?;
            file.write_all(bytes).map(|()| file)
        };
        self.put_in_place(write().map_err(|cause| self.unwritable(cause))?)
    }

    pub fn is_forced(&self) -> bool {
        self.replaces.is_none()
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

    pub(super) fn put_in_place(&self, mut file: NamedTempFile) -> Result<(), FileError> {
        (file.as_file().sync_all()).map_err(|cause| self.unwritable(cause))?;
        // Another file may have appeared while the work ran.
        self.expect_replaceable()?;
        // On Windows this replaces a file that is open, which `NamedTempFile::persist` cannot.
        fs::rename(file.path(), &self.target).map_err(|cause| self.unwritable(cause))?;
        file.disable_cleanup(true);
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
        let file = temporary::create(self.folder())?;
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
