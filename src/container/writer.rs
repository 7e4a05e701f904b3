//! Writing a file so that its path always names a whole one: the earlier file, or the new.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::NamedTempFile;

use super::layout::{BlockRecord, Directory, Preamble};
use super::{FileError, Kind, VERSION, encode};
use crate::game::Game;

const COMPRESSION_LEVEL: i32 = 6;

/// A path that was found writable. Check it before long work, and write to it any number of times.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    /// As it was given, for messages.
    path: PathBuf,
    /// With links followed, so that a link's target is replaced and not the link.
    target: PathBuf,
}

impl Destination {
    /// Tries the path out, and leaves nothing behind.
    pub fn check(path: &Path) -> Result<Destination, FileError> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path));
        let destination = Destination {
            path: path.to_owned(),
            target: target.map_err(|cause| unwritable(path, cause))?,
        };
        (destination.temporary_file()).map_err(|cause| unwritable(path, cause))?;
        Ok(destination)
    }

    /// Starts a file beside the destination. Dropping the writer unfinished removes it.
    pub fn begin(&self, kind: Kind, game: &Game) -> Result<Writer<'_>, FileError> {
        let start = || {
            let mut file = BufWriter::new(self.temporary_file()?);
            file.write_all(&[0; Preamble::LENGTH])?;
            Ok(file)
        };
        Ok(Writer {
            file: start().map_err(|cause| unwritable(&self.path, cause))?,
            destination: self,
            kind,
            directory: Directory::new(game),
        })
    }

    /// Encodes and compresses a value as one block. Threads can do this side by side.
    pub fn pack(&self, value: &impl Serialize) -> Result<Packed, FileError> {
        let pack = || {
            let bytes = encode(value).ok_or_else(|| io::Error::other("a block is too large"))?;
            let stored = zstd::bulk::compress(&bytes, COMPRESSION_LEVEL)?;
            let record = BlockRecord {
                stored_length: stored.len() as u32,
                length: bytes.len() as u32,
                checksum: crc32fast::hash(&stored),
            };
            Ok(Packed { stored, record })
        };
        pack().map_err(|cause| unwritable(&self.path, cause))
    }

    fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    /// A file in the destination's folder, since a rename is atomic only within one file system.
    fn temporary_file(&self) -> io::Result<NamedTempFile> {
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

/// A block that is ready to be appended.
pub(crate) struct Packed {
    stored: Vec<u8>,
    record: BlockRecord,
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
    pub fn append(&mut self, block: Packed) -> Result<(), FileError> {
        self.directory.blocks.push(block.record);
        (self.file.write_all(&block.stored))
            .map_err(|cause| unwritable(&self.destination.path, cause))
    }

    /// Adds the content's header, which comes last so that it can describe the blocks, and puts
    /// the file in place.
    pub fn finish(mut self, header: &impl Serialize) -> Result<(), FileError> {
        let destination = self.destination;
        self.append(destination.pack(header)?)?;
        (self.commit()).map_err(|cause| unwritable(&destination.path, cause))
    }

    fn commit(mut self) -> io::Result<()> {
        let directory = encode(&self.directory);
        let directory = directory.ok_or_else(|| io::Error::other("it has too many blocks"))?;
        let directory_start = self.file.stream_position()?;
        let preamble = Preamble {
            version: VERSION,
            kind: self.kind as u16,
            file_length: directory_start + directory.len() as u64,
            directory_start,
            directory_checksum: crc32fast::hash(&directory),
        };
        self.file.write_all(&directory)?;
        self.file.rewind()?;
        self.file.write_all(&preamble.to_bytes())?;
        let file = self.file.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(&self.destination.target)?;
        // This makes the rename outlast a power cut. Not every system can sync a folder.
        _ = File::open(self.destination.folder()).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn unwritable(path: &Path, cause: io::Error) -> FileError {
    let path = path.to_owned();
    FileError::Unwritable { path, cause }
}
