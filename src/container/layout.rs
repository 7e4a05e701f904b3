//! The parts of a file that frame its blocks: the preamble before them and the directory after.

use serde::{Deserialize, Serialize};

use crate::game::{Game, Rules, Shape};

/// The first byte is not ASCII, so that no text file starts this way.
pub(super) const MAGIC: [u8; 8] = *b"\x89LINESUM";

/// The start of a file. Every version keeps its length, and the places of the magic, the version
/// and the final checksum, so that a newer file can be told from a damaged one.
#[derive(Clone, Copy)]
pub(super) struct Preamble {
    pub version: u16,
    pub kind: u16,
    pub file_length: u64,
    pub directory_start: u64,
    pub directory_checksum: u32,
}

impl Preamble {
    pub const LENGTH: usize = 36;

    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(self.version.to_le_bytes());
        bytes.extend(self.kind.to_le_bytes());
        bytes.extend(self.file_length.to_le_bytes());
        bytes.extend(self.directory_start.to_le_bytes());
        bytes.extend(self.directory_checksum.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// `None` unless the magic and the checksum are right.
    pub fn from_bytes(bytes: &[u8]) -> Option<Preamble> {
        fn field<const N: usize>(bytes: &[u8], start: usize) -> Option<[u8; N]> {
            bytes.get(start..)?.first_chunk().copied()
        }
        let preamble = Preamble {
            version: u16::from_le_bytes(field(bytes, 8)?),
            kind: u16::from_le_bytes(field(bytes, 10)?),
            file_length: u64::from_le_bytes(field(bytes, 12)?),
            directory_start: u64::from_le_bytes(field(bytes, 20)?),
            directory_checksum: u32::from_le_bytes(field(bytes, 28)?),
        };
        (preamble.to_bytes() == bytes).then_some(preamble)
    }
}

/// The end of a file: its game, and the size and checksum of each block. The last block is the
/// content's header.
#[derive(Serialize, Deserialize)]
pub(super) struct Directory {
    sides: Vec<usize>,
    k: usize,
    rules: Vec<String>,
    pub blocks: Vec<BlockRecord>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct BlockRecord {
    pub stored_length: u32,
    pub length: u32,
    /// Of the stored bytes, so that damaged ones never reach the decompressor.
    pub checksum: u32,
}

impl Directory {
    pub fn new(game: &Game) -> Directory {
        Directory {
            sides: game.shape().sides().collect(),
            k: game.k(),
            rules: game.rules().names().into_iter().map(String::from).collect(),
            blocks: Vec::new(),
        }
    }

    pub fn game(&self) -> Option<Game> {
        let rules = Rules::from_names(&self.rules).ok()?;
        Game::new(Shape::new(&self.sides).ok()?, self.k, rules).ok()
    }
}
