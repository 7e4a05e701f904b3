//! The oracles that are built in. `data/README.md` has the commands that make them.

use std::sync::{Arc, LazyLock, OnceLock};

use super::opening::OpeningStrategy;
use super::{Entry, Error, Oracle, Ordering};
use crate::container::{FileError, PREAMBLE_LENGTH, Reader};
use crate::game::{Game, Position};
use crate::proof::Proof;
use crate::search::Fact;
use crate::table::book::Book;

/// Enough for all the pages of an opening strategy that one game reads.
const MOST_PAGE_BYTES: usize = 64 << 20;

/// One of the files in `data/` that the feature `built-in` puts into a program. Without that feature
/// a program may [supply](BuiltIn::supply) each when its game comes up, as a web page does.
pub struct BuiltIn {
    name: &'static str,
    game: LazyLock<Option<Game>>,
    /// It has the checksum of all the others, so it tells the file from any other.
    preamble: [u8; PREAMBLE_LENGTH],
    included: Option<&'static [u8]>,
    open: fn(Reader) -> Option<Opened>,
    opened: OnceLock<Option<Opened>>,
}

enum Opened {
    /// It does not grow with the work, and all solvers share it, so it counts as part of the program.
    Shared(Arc<dyn Oracle>),
    Opening(Arc<Reader>),
}

macro_rules! built_in {
    ($game:literal, $name:literal, $open:expr) => {
        BuiltIn {
            name: $name,
            game: LazyLock::new(|| Game::named($game).ok()),
            preamble: *include_bytes!(concat!("../../data/", $name))
                .first_chunk()
                .expect("the file has a preamble"),
            included: match cfg!(feature = "built-in") {
                true => Some(include_bytes!(concat!("../../data/", $name))),
                false => None,
            },
            open: $open,
            opened: OnceLock::new(),
        }
    };
}

static FILES: [BuiltIn; 3] = [
    built_in!("connect4", "connect4.book", |file| {
        let (_, most_stones): (usize, usize) = file.header().ok()?;
        let read = |file: &Reader| Book::read(file, |_| Ok(()));
        Some(Opened::Shared(Packed::new(file, most_stones, read)))
    }),
    built_in!("qubic", "qubic.proof", |file| {
        let read = |file: &Reader| Proof::read(file, |_| Ok(()));
        Some(Opened::Shared(Packed::new(file, usize::MAX, read)))
    }),
    built_in!("gomoku", "gomoku.opening", |file| {
        Some(Opened::Opening(Arc::new(file)))
    }),
];

impl BuiltIn {
    /// The file of a game, if it has one.
    pub fn of(game: &Game) -> Option<&'static BuiltIn> {
        // Making a game takes far longer than solving a small one.
        let is_large = game.shape().cell_count() > 25;
        (FILES.iter()).find(|file| is_large && file.game.as_ref() == Some(game))
    }

    /// The file with this name.
    pub fn named(name: &str) -> Option<&'static BuiltIn> {
        FILES.iter().find(|file| file.name == name)
    }

    /// Its name in `data/`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether solvers have it.
    pub fn is_present(&self) -> bool {
        self.included.is_some() || self.opened.get().is_some()
    }

    /// Gives its bytes to every solver that takes up its game from now on. They are kept until the
    /// program ends. A damaged file is refused, and so is another release's.
    pub fn supply(&self, bytes: Vec<u8>) -> Result<(), FileError> {
        let is_own = bytes.starts_with(&self.preamble);
        let file = Reader::from_bytes(self.name, bytes.into())?;
        if !is_own {
            return Err(file.damaged("it is not the file of this release"));
        }
        file.check_sums()?;
        self.opened.get_or_init(|| (self.open)(file));
        Ok(())
    }

    fn opened(&self) -> Option<&Opened> {
        let Some(bytes) = self.included else {
            return self.opened.get()?.as_ref();
        };
        let open = || (self.open)(Reader::from_bytes(self.name, bytes.into()).ok()?);
        self.opened.get_or_init(open).as_ref()
    }
}

impl std::fmt::Debug for BuiltIn {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("BuiltIn").field(&self.name).finish()
    }
}

/// A game's oracle, and how much of `memory` it takes.
pub(super) fn of(game: &Game, memory: usize) -> Option<(Arc<dyn Oracle>, usize)> {
    match BuiltIn::of(game)?.opened()? {
        Opened::Shared(oracle) => Some((oracle.clone(), 0)),
        Opened::Opening(file) => {
            let bytes = MOST_PAGE_BYTES.min(memory / 4);
            let strategy = OpeningStrategy::new(file.clone(), bytes).ok()?;
            Some((Arc::new(strategy), bytes))
        }
    }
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
