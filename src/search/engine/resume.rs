//! What checkpoints need: saving the caches, and filling them again.

use super::Engine;
use crate::container::FileError;
use crate::limits::Limits;
use crate::search::Checkpoint;
use crate::search::board::lanes::Lanes;
use crate::search::threads::Runner;

pub(crate) trait Resume {
    /// Saves to the checkpoint at intervals from now on. It must be for this game.
    fn keep(&mut self, checkpoint: &Checkpoint) -> Result<(), FileError>;

    /// Takes in what the checkpoint holds. If the limits come first, the next call goes on.
    fn resume(&mut self, limits: Limits) -> Result<(), FileError>;

    /// Saves to the checkpoint now, if there is one.
    fn save(&self) -> Result<(), FileError>;
}

impl<S: Lanes, const C: usize, const L: usize> Resume for Engine<S, C, L> {
    fn keep(&mut self, checkpoint: &Checkpoint) -> Result<(), FileError> {
        let Runner {
            caches, resources, ..
        } = &mut self.runner;
        self.loading = checkpoint.begin_loading(&self.geometry.game, caches, resources.memory)?;
        self.runner.checkpoint = Some(checkpoint.clone());
        Ok(())
    }

    fn resume(&mut self, limits: Limits) -> Result<(), FileError> {
        if let Some(loading) = &mut self.loading
            && loading.advance(&self.runner.caches, limits)?
        {
            self.loading = None;
        }
        Ok(())
    }

    fn save(&self) -> Result<(), FileError> {
        if self.loading.is_some() {
            // Nothing has been searched, so the file holds all that is known.
            return Ok(());
        }
        let save =
            |checkpoint: &Checkpoint| checkpoint.save(&self.geometry.game, &self.runner.caches);
        self.runner.checkpoint.as_ref().map_or(Ok(()), save)
    }
}
