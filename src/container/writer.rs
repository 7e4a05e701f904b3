//! Writing a file block by block.

use std::borrow::Borrow;
use std::io::{self, BufWriter, Seek, Write};

use serde::Serialize;
use tempfile::NamedTempFile;

use super::layout::{BlockRecord, Directory, Preamble};
use super::{Destination, FileError, Kind, encode};
use crate::game::Game;

const COMPRESSION_LEVEL: i32 = 6;

impl Destination {
    /// Starts a file beside the destination. Dropping the writer unfinished removes it.
    pub fn begin(&self, kind: Kind, game: &Game) -> Result<Writer<'_>, FileError> {
        let start = || {
            let mut file = BufWriter::new(self.temporary_file()?);
            file.write_all(&[0; Preamble::LENGTH])?;
            Ok(file)
        };
        Ok(Writer {
            file: start().map_err(|cause| self.unwritable(cause))?,
            destination: self,
            kind,
            directory: Directory::new(game),
        })
    }

    /// Encodes and compresses a value as one block. Threads can do this side by side.
    pub fn pack(&self, value: &impl Serialize) -> Result<Packed, FileError> {
        self.pack_at(COMPRESSION_LEVEL, value)
    }

    /// The same, at another level of compression.
    pub fn pack_at(&self, level: i32, value: &impl Serialize) -> Result<Packed, FileError> {
        let pack = || {
            let bytes = encode(value).ok_or_else(|| io::Error::other("a block is too large"))?;
            let stored = super::codec::compress(&bytes, level)?;
            let record = BlockRecord {
                stored_length: stored.len() as u32,
                length: bytes.len() as u32,
                checksum: crc32fast::hash(&stored),
            };
            Ok(Packed { stored, record })
        };
        pack().map_err(|cause| self.unwritable(cause))
    }
}

/// A block that is ready to be appended.
pub(crate) struct Packed {
    pub(super) stored: Vec<u8>,
    pub(super) record: BlockRecord,
}

impl Packed {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Packed>() + self.stored.len()
    }
}

/// A file being written.
pub(crate) struct Writer<'a> {
    destination: &'a Destination,
    file: BufWriter<NamedTempFile>,
    kind: Kind,
    directory: Directory,
}

impl Writer<'_> {
    /// Adds a block. Blocks are numbered from 0 in the order of these calls.
    pub fn append(&mut self, block: impl Borrow<Packed>) -> Result<(), FileError> {
        let block = block.borrow();
        self.directory.blocks.push(block.record);
        (self.file.write_all(&block.stored)).map_err(|cause| self.destination.unwritable(cause))
    }

    /// Adds the content's header, which comes last so that it can describe the blocks, and puts
    /// the file in place.
    pub fn finish(mut self, header: &impl Serialize) -> Result<(), FileError> {
        let destination = self.destination;
        self.append(destination.pack(header)?)?;
        destination.put_in_place(self.seal().map_err(|cause| destination.unwritable(cause))?)
    }

    /// Writes the directory and the preamble.
    fn seal(mut self) -> io::Result<NamedTempFile> {
        let directory = encode(&self.directory);
        let directory = directory.ok_or_else(|| io::Error::other("it has too many blocks"))?;
        let directory_start = self.file.stream_position()?;
        let preamble = Preamble {
            version: self.kind.newest_version(),
            kind: self.kind as u16,
            file_length: directory_start + directory.len() as u64,
            directory_start,
            directory_checksum: crc32fast::hash(&directory),
        };
        self.file.write_all(&directory)?;
        self.file.rewind()?;
        self.file.write_all(&preamble.to_bytes())?;
        Ok(self.file.into_inner()?)
    }
}
