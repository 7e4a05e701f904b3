//! Where work is saved, and what it may replace there.

use std::path::{Path, PathBuf};

/// A file to save work in. Any path converts to one that replaces only an earlier output of the
/// same kind, such as a proof with a proof, or an empty file.
#[derive(Clone, Debug)]
#[must_use]
pub struct Output {
    path: PathBuf,
    pub(super) force: bool,
}

impl Output {
    /// Sets whether the file may be replaced whatever it holds.
    pub fn force(self, force: bool) -> Output {
        Output { force, ..self }
    }

    /// Another file, which is forced if this one is.
    pub(crate) fn with_path(&self, path: &Path) -> Output {
        Output::from(path).force(self.force)
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl<P: AsRef<Path>> From<P> for Output {
    fn from(path: P) -> Output {
        let path = path.as_ref().to_owned();
        Output { path, force: false }
    }
}
