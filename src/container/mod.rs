//! The file that holds a table, a proof or a checkpoint: numbered blocks, each compressed and
//! checksummed on its own. It knows nothing of what the blocks mean. `docs/reference/formats.md` gives the bytes.

mod codec;
mod destination;
mod error;
mod layout;
mod lock;
mod output;
mod reader;
pub(crate) mod temporary;
mod writer;

pub(crate) use codec::{decode, encode};
pub(crate) use destination::Destination;
pub use destination::write_atomically;
pub use error::FileError;
pub(crate) use lock::Lock;
pub use output::Output;
pub(crate) use reader::Reader;
pub(crate) use writer::{Packed, Writer};

/// The most bytes that one block may hold before compression.
pub(crate) const MAX_BLOCK: usize = 16 << 20;

/// The bytes before a file's first block.
pub(crate) const PREAMBLE_LENGTH: usize = layout::Preamble::LENGTH;

/// What a file's blocks hold. The numbers are part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Table = 1,
    Proof = 2,
    Checkpoint = 3,
    Book = 4,
    /// The leaves of a book, as far as they are solved.
    UnfinishedBook = 5,
    /// What one job has found.
    Part = 6,
    /// An opening strategy: the hardest moves of a proof.
    Opening = 7,
    /// One ply of a table that is being built.
    Ply = 8,
    /// An SVG file. It has no blocks, and is a kind only as what an output may replace.
    Picture = 0,
}

impl Kind {
    fn from_tag(tag: u16) -> Option<Kind> {
        let mut kinds = [
            Kind::Table,
            Kind::Proof,
            Kind::Checkpoint,
            Kind::Book,
            Kind::UnfinishedBook,
            Kind::Part,
            Kind::Opening,
            Kind::Ply,
        ]
        .into_iter();
        kinds.find(|&kind| kind as u16 == tag)
    }

    /// The format version that this release writes. It reads all earlier ones too.
    fn newest_version(self) -> u16 {
        match self {
            Kind::Proof => 3,
            Kind::Checkpoint | Kind::Part => 2,
            Kind::Table | Kind::Book | Kind::UnfinishedBook | Kind::Opening | Kind::Ply => 1,
            Kind::Picture => 0,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Table => "table",
            Kind::Proof => "proof",
            Kind::Checkpoint => "checkpoint",
            Kind::Book => "book",
            Kind::UnfinishedBook => "book's checkpoint",
            Kind::Part => "job's part",
            Kind::Opening => "strategy for the opening",
            Kind::Ply => "ply of a table's checkpoint",
            Kind::Picture => "picture",
        }
    }
}

#[cfg(test)]
mod tests;
