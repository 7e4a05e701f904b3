//! The checkpoint in which one root job leaves its search to the next.
//!
//! It only saves work: a job can do without it, and what a job proves with it is checked like any
//! other part. A search locks its checkpoint and many jobs read this one, so each has its own copy.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::folder::{Folder, is_damage, unreadable, unwritable};
use crate::container::{FileError, temporary};
use crate::limits::{Limits, Monitor};
use crate::search::{Checkpoint, Search};

impl Folder {
    /// Fills the search's caches from the checkpoint, if there is one. A damaged one is removed.
    pub fn load_checkpoint(
        &self,
        search: &mut dyn Search,
        monitor: &Monitor,
    ) -> Result<(), FileError> {
        let path = self.checkpoint();
        let mut shared = match File::open(&path).map_err(unreadable(&path)) {
            Err(FileError::Missing(_)) => return Ok(()),
            file => file?,
        };
        let mut copy = temporary::create(self.path()).map_err(unwritable(&path))?;
        io::copy(&mut shared, copy.as_file_mut()).map_err(unreadable(&path))?;
        // Windows would let nobody else read a locked file.
        #[cfg(windows)]
        let _ = copy.as_file().unlock();
        let loaded = Checkpoint::new(copy.path(), Duration::MAX)
            .and_then(|checkpoint| search.keep(&checkpoint))
            .and_then(|()| search.resume(Limits::start(monitor, None)));
        if loaded.as_ref().is_err_and(is_damage) {
            self.remove_checkpoint();
            // This ends the reading of the damaged one.
            return self.keep_afresh(search).map(drop);
        }
        loaded
    }

    /// Replaces the checkpoint with the search's caches.
    pub fn save_checkpoint(&self, search: &mut dyn Search) -> Result<(), FileError> {
        let (own, shared) = (self.keep_afresh(search)?, self.checkpoint());
        search.save()?;
        fs::rename(own, &shared).map_err(unwritable(&shared))
    }

    pub fn remove_checkpoint(&self) {
        _ = fs::remove_file(self.checkpoint());
    }

    /// Gives the search a checkpoint that does not exist yet, so that a save holds nothing older.
    fn keep_afresh(&self, search: &mut dyn Search) -> Result<PathBuf, FileError> {
        let path = temporary::create(self.path())
            .map(|file| file.path().to_owned())
            .map_err(unwritable(self.path()))?;
        search.keep(&Checkpoint::new(path.as_path(), Duration::MAX)?)?;
        Ok(path)
    }
}
