//! An opening strategy: the moves of a proof that is too large to ship, in the positions with the
//! longest wins. After them a search finds the win in a moment.
//!
//! It cannot be checked without the proof that it was cut from, so only the built-in one is ever read.
//!
//! Each block of its file is a [`Page`], and the header has each page's first key. A key with many
//! wins runs on over several pages, so that none is large.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Entry, Error, Oracle, Ordering};
use crate::container::{FileError, Reader};
use crate::game::{Cell, CellSet, Position};
use crate::limits::BlockCache;
use crate::value::Value;

/// How many stones the winner has, and which.
pub(crate) type Key = (usize, Vec<u16>);

/// Keys in order, each with its wins.
pub(crate) type Page = Vec<(Key, Vec<Win>)>;

/// What a win takes in an unpacked page, with its share of the keys.
const BYTES_OF_A_WIN: usize = 256;

/// The winning move against these stones, or some of them.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Win {
    pub theirs: Vec<u16>,
    pub cell: u16,
    /// A bit for each cell on which they may have one more stone. Those past the end are clear.
    #[serde(with = "serde_bytes")]
    pub harmless: Vec<u8>,
}

impl Win {
    /// Whether it wins against these stones, of which there are `count`.
    fn holds_against(&self, theirs: &CellSet, count: usize) -> bool {
        let is_harmless = |cell: usize| {
            (self.harmless.get(cell / 8)).is_some_and(|byte| byte >> (cell % 8) & 1 == 1)
        };
        let listed = self.theirs.iter().map(|&number| Cell::new(number.into()));
        // A key has up to thousands of wins, and counting rules out most of them cheaply.
        count <= 1 + listed.clone().filter(|&cell| theirs.has(cell)).count() && {
            let extra = *theirs - listed.collect();
            extra.len() <= 1 && extra.cells().all(|cell| is_harmless(cell.index()))
        }
    }
}

pub(crate) fn key(ours: CellSet) -> Key {
    (ours.len(), ours.cells().map(Cell::number).collect())
}

pub(crate) struct OpeningStrategy {
    file: Arc<Reader>,
    first_keys: Vec<Key>,
    pages: BlockCache<Arc<Page>>,
}

impl OpeningStrategy {
    /// Keeps at most `memory` bytes of unpacked pages.
    pub fn new(file: Arc<Reader>, memory: usize) -> Result<OpeningStrategy, FileError> {
        Ok(OpeningStrategy {
            first_keys: file.header()?,
            file,
            pages: BlockCache::new(memory),
        })
    }

    /// A move by which the side to move wins.
    pub fn winning_move(&self, position: &Position) -> Option<Cell> {
        let [ours, theirs] = [position.turn(), !position.turn()].map(|side| position.stones(side));
        (position.outcome().is_none()).then(|| self.winning_moves(ours, theirs).next())?
    }

    /// The entry of a position before or after one of the winning moves.
    pub fn entry(&self, position: &Position) -> Option<Entry> {
        let (turn, best) = (position.turn(), self.winning_move(position));
        let [waiting, moving] = [!turn, turn].map(|side| position.stones(side));
        let has_won_by =
            |last| (self.winning_moves(waiting.without(last), moving)).any(|m| m == last);
        let winner = match best {
            Some(_) => turn,
            None if position.outcome().is_none() && waiting.cells().any(has_won_by) => !turn,
            None => return None,
        };
        let value = Value::win_within(winner, position.empty_count());
        Some(Entry { value, best })
    }

    fn winning_moves(&self, ours: CellSet, theirs: CellSet) -> impl Iterator<Item = Cell> {
        self.file.game().symmetries().iter().flat_map(move |map| {
            let moves = self.moves_of_image(key(map.apply_to_set(ours)), map.apply_to_set(theirs));
            moves.into_iter().map(|cell| map.undo(cell))
        })
    }

    fn moves_of_image(&self, key: Key, theirs: CellSet) -> Vec<Cell> {
        let first = self.first_keys.partition_point(|first| *first < key);
        let end = self.first_keys.partition_point(|first| *first <= key);
        let (mut moves, count) = (Vec::new(), theirs.len());
        for page in (first.saturating_sub(1)..end).map(|number| self.page(number)) {
            if let Ok(index) = page.binary_search_by(|(other, _)| other.cmp(&key)) {
                let wins = (page[index].1.iter()).filter(|win| win.holds_against(&theirs, count));
                moves.extend(wins.map(|win| Cell::new(win.cell.into())));
            }
        }
        moves
    }

    fn page(&self, number: usize) -> Arc<Page> {
        self.pages.get(number).unwrap_or_else(|| {
            let page: Arc<Page> = Arc::new(self.file.block(number).unwrap_or_default());
            let wins: usize = page.iter().map(|(_, wins)| wins.len()).sum();
            (self.pages).insert(number, page.clone(), wins * BYTES_OF_A_WIN);
            page
        })
    }
}

impl Oracle for OpeningStrategy {
    fn look_up(&self, position: &Position, _: &mut Ordering) -> Result<Option<Entry>, Error> {
        Ok(self.entry(position))
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn advise(&self, game: &[Position]) -> Option<Entry> {
        let now = game.last()?;
        Some(Entry {
            best: Some(self.winning_move(now)?),
            value: Value::win_within(now.turn(), now.empty_count()),
        })
    }
}
