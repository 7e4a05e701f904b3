//! The oracles that are built in. `data/README.md` has the commands that make them.

use std::sync::{Arc, LazyLock, OnceLock};

use super::opening::OpeningStrategy;
use super::{Entry, Error, Oracle, Ordering};
use crate::container::{FileError, Reader};
use crate::game::{Game, Position};
use crate::proof::Proof;
use crate::search::Fact;
use crate::table::book::Book;

const CONNECT4: &[u8] = include_bytes!("../../data/connect4.book");
const QUBIC: &[u8] = include_bytes!("../../data/qubic.proof");
const GOMOKU: &[u8] = include_bytes!("../../data/gomoku.opening");

/// Enough for all the pages of an opening strategy that one game reads.
const MOST_PAGE_BYTES: usize = 64 << 20;

/// A game's oracle, and how much of `memory` it takes. The book and the proof do not grow with the
/// work, and all solvers share them, so they count as part of the program.
pub(super) fn of(game: &Game, memory: usize) -> Option<(Arc<dyn Oracle>, usize)> {
    static BOOK: LazyLock<Option<Arc<Packed<Book>>>> = LazyLock::new(|| {
        let file = open(CONNECT4)?;
        let (_, most_stones): (usize, usize) = file.header().ok()?;
        Some(Packed::new(file, most_stones, |file| {
            Book::read(file, |_| Ok(()))
        }))
    });
    static PROOF: LazyLock<Option<Arc<Packed<Proof>>>> = LazyLock::new(|| {
        Some(Packed::new(open(QUBIC)?, usize::MAX, |file| {
            Proof::read(file, |_| Ok(()))
        }))
    });
    static OPENING: LazyLock<Option<Arc<Reader>>> = LazyLock::new(|| open(GOMOKU).map(Arc::new));

    if let Some(book) = BOOK.as_ref().filter(|book| book.file.game() == game) {
        return Some((book.clone(), 0));
    } else if let Some(proof) = PROOF.as_ref().filter(|proof| proof.file.game() == game) {
        return Some((proof.clone(), 0));
    }
    let file = OPENING.as_ref().filter(|file| file.game() == game)?;
    let bytes = MOST_PAGE_BYTES.min(memory / 4);
    Some((
        Arc::new(OpeningStrategy::new(file.clone(), bytes).ok()?),
        bytes,
    ))
}

fn open(bytes: &'static [u8]) -> Option<Reader> {
    Reader::from_static("built-in data", bytes).ok()
}

/// An oracle that is unpacked when a position first needs it.
struct Packed<T> {
    file: Reader,
    /// It holds no position with more stones.
    most_stones: usize,
    read: fn(&Reader) -> Result<T, FileError>,
    oracle: OnceLock<Option<T>>,
}

impl<T> Packed<T> {
    fn new(
        file: Reader,
        most_stones: usize,
        read: fn(&Reader) -> Result<T, FileError>,
    ) -> Arc<Self> {
        Arc::new(Packed {
            file,
            most_stones,
            read,
            oracle: OnceLock::new(),
        })
    }

    fn reaching(&self, position: &Position) -> Option<&T> {
        let unpacked = || self.oracle.get_or_init(|| (self.read)(&self.file).ok());
        (position.stone_count() <= self.most_stones)
            .then(unpacked)?
            .as_ref()
    }
}

impl<T: Oracle> Oracle for Packed<T> {
    fn look_up(&self, position: &Position, moves: &mut Ordering) -> Result<Option<Entry>, Error> {
        (self.reaching(position)).map_or(Ok(None), |oracle| oracle.look_up(position, moves))
    }

    fn advise(&self, game: &[Position]) -> Option<Entry> {
        self.reaching(game.last()?)?.advise(game)
    }

    fn facts_ahead(&self, position: &Position) -> Vec<Fact> {
        (self.reaching(position)).map_or(Vec::new(), |oracle| oracle.facts_ahead(position))
    }
}
