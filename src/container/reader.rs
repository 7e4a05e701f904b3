//! Reading any block of a file, trusting no length until it is checked.

use std::borrow::Cow;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use positioned_io::{ReadAt, Size};
use serde::de::DeserializeOwned;

use super::layout::{BlockRecord, Directory, MAGIC, Preamble};
use super::{FileError, Kind, MAX_BLOCK, Packed, decode};
use crate::game::Game;

/// An open file. Opening reads the preamble and the directory; a block is read when asked for.
pub(crate) struct Reader {
    source: Source,
    preamble: Preamble,
    kind: Kind,
    game: Game,
    /// Each block's place in the file. The last is the content's header.
    blocks: Vec<(u64, BlockRecord)>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Reader, FileError> {
        Reader::new(Source::open(path)?)
    }

    /// What the file at `path` holds, if it starts as a linesum file does.
    pub fn kind_at(path: &Path) -> Option<Kind> {
        let source = Source::open(path).ok()?;
        match source.read(0, Preamble::LENGTH).ok()? {
            bytes if bytes.starts_with(br#"<svg class="linesum""#) => Some(Kind::Picture),
            bytes => Kind::from_tag(Preamble::from_bytes(&bytes)?.kind),
        }
    }

    /// Reads a file that is in memory. Errors call it `name`.
    pub fn from_bytes(name: &str, bytes: Cow<'static, [u8]>) -> Result<Reader, FileError> {
        Reader::new(Source {
            path: name.into(),
            length: bytes.len() as u64,
            bytes: Bytes::InMemory(bytes),
        })
    }

    fn new(source: Source) -> Result<Reader, FileError> {
        let (preamble, kind) = source.preamble()?;
        let malformed = || source.damaged("its directory is malformed");
        let length = (source.length.checked_sub(preamble.directory_start))
            .filter(|&length| length <= MAX_BLOCK as u64)
            .ok_or_else(malformed)?;
        let bytes = source.read(preamble.directory_start, length as usize)?;
        if crc32fast::hash(&bytes) != preamble.directory_checksum {
            return Err(source.damaged("its directory fails its checksum"));
        }
        let directory: Directory = decode(&bytes).ok_or_else(malformed)?;
        let mut end = Preamble::LENGTH as u64;
        let mut blocks = Vec::new();
        for &record in &directory.blocks {
            if record.length as usize > MAX_BLOCK || record.stored_length as usize > 2 * MAX_BLOCK {
                return Err(malformed());
            }
            blocks.push((end, record));
            end += u64::from(record.stored_length);
        }
        if blocks.is_empty() || end != preamble.directory_start {
            return Err(malformed());
        }
        Ok(Reader {
            game: directory.game().ok_or_else(malformed)?,
            source,
            preamble,
            kind,
            blocks,
        })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn version(&self) -> u16 {
        self.preamble.version
    }

    pub fn file_length(&self) -> u64 {
        self.source.length
    }

    /// How many blocks were appended.
    pub fn block_count(&self) -> usize {
        self.blocks.len() - 1
    }

    /// The bytes of a block once it is decompressed.
    pub fn block_length(&self, number: usize) -> usize {
        self.blocks
            .get(number)
            .map_or(0, |(_, record)| record.length as usize)
    }

    /// Refuses a file whose blocks or header are longer than any that is written for its kind.
    /// Decoding takes many times a block's length in memory.
    pub fn expect_lengths(&self, block: usize, header: usize) -> Result<(), FileError> {
        let longest = |number| {
            if number == self.block_count() {
                header
            } else {
                block
            }
        };
        match (0..self.blocks.len()).find(|&number| self.block_length(number) > longest(number)) {
            Some(number) => Err(self.damaged(format!("block {number} is too long"))),
            None => Ok(()),
        }
    }

    pub fn expect_kind(&self, wanted: Kind) -> Result<(), FileError> {
        match self.kind == wanted {
            true => Ok(()),
            false => Err(self.other_kind(wanted)),
        }
    }

    /// The error for a file that is not of the kind that is wanted.
    pub fn other_kind(&self, wanted: Kind) -> FileError {
        FileError::OtherKind {
            path: self.source.path.clone(),
            holds: self.kind.name(),
            wanted: wanted.name(),
        }
    }

    pub fn expect_game(&self, wanted: &Game) -> Result<(), FileError> {
        if self.game == *wanted {
            return Ok(());
        }
        Err(FileError::OtherGame {
            path: self.source.path.clone(),
            holds: self.game.clone(),
            wanted: wanted.clone(),
        })
    }

    /// The value that the writer finished with.
    pub fn header<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        self.block(self.block_count())
    }

    /// The value in a block.
    pub fn block<T: DeserializeOwned>(&self, number: usize) -> Result<T, FileError> {
        decode(&self.block_bytes(number)?).ok_or_else(|| self.malformed(number))
    }

    /// A block's bytes, for a value that borrows from them: see [`decode`].
    pub fn block_bytes(&self, number: usize) -> Result<Vec<u8>, FileError> {
        let (stored, length) = self.stored(number)?;
        super::codec::decompress(&stored, length).ok_or_else(|| self.malformed(number))
    }

    /// A block as it is, for another file.
    pub fn packed(&self, number: usize) -> Result<Packed, FileError> {
        let stored = self.stored(number)?.0.into_owned();
        let (_, record) = self.blocks[number];
        Ok(Packed { stored, record })
    }

    /// Checks every block's checksum, without decompressing any.
    pub fn check_sums(&self) -> Result<(), FileError> {
        (0..self.blocks.len()).try_for_each(|number| self.stored(number).map(drop))
    }

    /// A block as the file holds it, and its length once decompressed.
    fn stored(&self, number: usize) -> Result<(Cow<'_, [u8]>, usize), FileError> {
        let Some(&(start, record)) = self.blocks.get(number) else {
            return Err(self.damaged(format!("block {number} is missing")));
        };
        let stored = self.source.read(start, record.stored_length as usize)?;
        if crc32fast::hash(&stored) != record.checksum {
            return Err(self.damaged(format!("block {number} fails its checksum")));
        }
        Ok((stored, record.length as usize))
    }

    /// The error for content that passes its checksum and still makes no sense.
    pub fn damaged(&self, fault: impl Into<String>) -> FileError {
        self.source.damaged(fault)
    }

    /// The error for a block that does not hold what it should.
    pub fn malformed(&self, number: usize) -> FileError {
        self.damaged(format!("block {number} is malformed"))
    }
}

struct Source {
    path: PathBuf,
    length: u64,
    bytes: Bytes,
}

#[cfg(target_family = "wasm")]
type Disk = Vec<u8>;
#[cfg(not(target_family = "wasm"))]
type Disk = positioned_io::RandomAccessFile;

enum Bytes {
    /// Read by position, since threads and forked processes share the file's offset.
    OnDisk(Disk),
    InMemory(Cow<'static, [u8]>),
}

impl Source {
    fn open(path: &Path) -> Result<Source, FileError> {
        let failed = |cause: io::Error| match (cause.kind(), path.to_owned()) {
            (io::ErrorKind::NotFound, path) => FileError::Missing(path),
            (_, path) => FileError::Unreadable { path, cause },
        };
        // Asked before opening, which would wait for ever on a pipe.
        if !fs::metadata(path).map_err(failed)?.is_file() {
            return Err(failed(io::Error::other("it is not a regular file")));
        }
        let file = cfg_select! {
            target_family = "wasm" => fs::read(path),
            _ => Disk::open(path),
        };
        let file = file.map_err(failed)?;
        Ok(Source {
            path: path.to_owned(),
            length: file.size().map_err(failed)?.unwrap_or(0),
            bytes: Bytes::OnDisk(file),
        })
    }

    /// Reads the preamble, and tells foreign, truncated, damaged and newer files apart.
    fn preamble(&self) -> Result<(Preamble, Kind), FileError> {
        let path = self.path.clone();
        let bytes = self.read(0, self.length.min(Preamble::LENGTH as u64) as usize)?;
        if bytes.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
            return Err(FileError::Foreign(path));
        } else if bytes.len() < Preamble::LENGTH {
            return Err(self.truncated(self.length));
        }
        let preamble = Preamble::from_bytes(&bytes)
            .ok_or_else(|| self.damaged("its first bytes fail their checksum"))?;
        let version = preamble.version;
        let Some(kind) =
            Kind::from_tag(preamble.kind).filter(|kind| version <= kind.newest_version())
        else {
            return Err(FileError::Newer { path, version });
        };
        if self.length < preamble.file_length {
            return Err(self.truncated(self.length));
        } else if self.length > preamble.file_length {
            return Err(self.damaged("bytes follow its end"));
        }
        Ok((preamble, kind))
    }

    /// Bytes that lay within the file when it was opened.
    fn read(&self, start: u64, length: usize) -> Result<Cow<'_, [u8]>, FileError> {
        let file = match &self.bytes {
            Bytes::InMemory(bytes) => return Ok(bytes[start as usize..][..length].into()),
            Bytes::OnDisk(file) => file,
        };
        let mut bytes = vec![0; length];
        match file.read_exact_at(start, &mut bytes) {
            Ok(()) => Ok(bytes.into()),
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                Err(self.truncated(file.size().ok().flatten().unwrap_or(start)))
            }
            Err(cause) => {
                let path = self.path.clone();
                Err(FileError::Unreadable { path, cause })
            }
        }
    }

    fn truncated(&self, bytes: u64) -> FileError {
        let path = self.path.clone();
        FileError::Truncated { path, bytes }
    }

    fn damaged(&self, fault: impl Into<String>) -> FileError {
        let (path, fault) = (self.path.clone(), fault.into());
        FileError::Damaged { path, fault }
    }
}
