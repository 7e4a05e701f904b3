//! The parts of a proof that is too large to hold at once.
//!
//! Only the root part of such a proof is read with the file. Some of its steps say no more than which part
//! has their position. A part is a proof of its own, without a claim, that refers to no other.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::Proof;
use crate::container::{FileError, Reader};

/// The size of a part. Only its blocks matter to the argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PartSize {
    pub blocks: usize,
    pub steps: u64,
    /// Steps, shields and trees.
    pub entries: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub size: PartSize,
    pub blocks: Range<usize>,
    kept: OnceLock<Option<Box<Proof>>>,
}

impl Part {
    pub(super) fn new(size: PartSize, blocks: Range<usize>) -> Part {
        let kept = OnceLock::new();
        Part { size, blocks, kept }
    }
}

/// Where parts are read from when a game comes to them, and the memory that they may still take.
pub(crate) struct Shelf {
    file: Arc<Reader>,
    room: AtomicUsize,
}

impl std::fmt::Debug for Shelf {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Shelf({})", self.file.path().display())
    }
}

impl Proof {
    /// Lets play read the parts from `file`, up to this many bytes of them.
    pub fn shelve(&mut self, file: Arc<Reader>, room: usize) {
        let room = room.into();
        self.shelf = Some(Arc::new(Shelf { file, room }));
    }

    /// A part, which is read on first use and then kept. `None` if it cannot be read, or does not fit.
    pub(super) fn part(&self, number: u32) -> Option<&Proof> {
        let (part, Shelf { file, room }) =
            (self.parts.get(number as usize)?, self.shelf.as_deref()?);
        let read = || {
            let taken = std::cell::Cell::new(0);
            let admit = |bytes| {
                taken.set(bytes);
                let fits = (bytes <= room.load(Relaxed)).then_some(());
                fits.ok_or_else(|| file.damaged("a part does not fit the memory"))
            };
            let proof = self
                .read_part::<FileError>(file, part.blocks.clone(), admit)
                .ok()?;
            room.update(Relaxed, Relaxed, |room| room.saturating_sub(taken.get()));
            Some(Box::new(proof))
        };
        part.kept.get_or_init(read).as_deref()
    }

    /// The size of this proof as a part, in this many blocks.
    pub fn size(&self, blocks: usize) -> PartSize {
        PartSize {
            blocks,
            steps: self.steps.len() as u64,
            entries: (self.steps.len() + self.shields.len() + self.trees.len()) as u64,
        }
    }
}
