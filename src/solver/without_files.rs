//! Takes the place of `files` in a build that leaves them out.

use std::sync::Arc;

use super::SolveError;
use crate::limits::Limits;
use crate::oracle::Oracle;
use crate::search::Search;

#[derive(Debug, Default)]
pub(super) struct Files {}

impl Files {
    pub fn oracle(&self) -> Option<Arc<dyn Oracle>> {
        None
    }

    pub fn has_checkpoint(&self) -> bool {
        false
    }

    pub fn attach(&self, _: &mut dyn Search) -> Result<(), SolveError> {
        Ok(())
    }

    pub fn resume(_: &mut dyn Search, _: Limits) -> Result<(), SolveError> {
        Ok(())
    }
}
