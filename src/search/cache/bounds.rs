//! What negamax remembers of a position.

use super::{Cached, Key};
use crate::game::{Cell, Game, Symmetry};
use crate::search::answer::Answer;
use crate::search::worker::Caches;
use crate::value::Bounds;
use crate::value::Score;

const SCORE_BITS: u32 = 11;

/// Proven bounds on a position's score, and a move that reaches the lower one. The move is for the
/// position's least image, so it goes in and comes out through the symmetry that gives that image.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub bounds: Bounds,
    witness: Cell,
}

impl Entry {
    const NOTHING: Entry = Entry {
        bounds: Bounds::UNKNOWN,
        witness: Cell::new(0),
    };

    /// Negamax's answer about a goal, if the bounds decide it.
    #[inline(always)]
    pub fn answer(self, goal: Score, map: &Symmetry) -> Option<Answer> {
        let is_reached = self.bounds.deciding(goal)? >= goal;
        Some(Answer::by(is_reached.then(|| self.witness(map))))
    }

    #[inline(always)]
    pub fn witness(self, map: &Symmetry) -> Cell {
        map.undo(self.witness)
    }

    /// The entry, narrowed by negamax's answer about a goal that lay between its bounds.
    #[inline(always)]
    pub fn with(mut self, goal: Score, answer: Answer, map: &Symmetry) -> Entry {
        match answer {
            Answer::Reached(cell) => (self.bounds.lower, self.witness) = (goal, map.apply(cell)),
            Answer::Missed => self.bounds.upper = goal.previous(),
        }
        self
    }

    /// An exact score, and a move that reaches it.
    pub fn exactly(score: Score, cell: Cell, map: &Symmetry) -> Entry {
        Entry {
            bounds: Bounds::exactly(score),
            witness: map.apply(cell),
        }
    }

    /// On a board of up to 64 cells this takes 28 bits.
    #[inline(always)]
    fn pack(self) -> u32 {
        let pack = |score: Score| (score.0 + Score::MAX.0) as u32;
        pack(self.bounds.lower)
            | pack(self.bounds.upper) << SCORE_BITS
            | (self.witness.index() as u32) << (2 * SCORE_BITS)
    }

    #[inline(always)]
    fn unpack(data: u32) -> Entry {
        let unpack = |bits: u32| Score((bits % (1 << SCORE_BITS)) as i16 - Score::MAX.0);
        Entry {
            bounds: Bounds {
                lower: unpack(data),
                upper: unpack(data >> SCORE_BITS),
            },
            witness: Cell::new((data >> (2 * SCORE_BITS)) as usize),
        }
    }
}

/// All that two entries for one position prove together.
pub(crate) fn merge(a: Cached<0>, b: Cached<0>) -> Cached<0> {
    let [a, b] = [a, b].map(|entry| Entry::unpack(entry.data));
    let merged = Entry {
        bounds: a.bounds.intersection(b.bounds),
        ..if b.bounds.lower > a.bounds.lower {
            b
        } else {
            a
        }
    };
    Cached::of(merged.pack())
}

/// Whether cache data from a file can be used without harm.
pub(crate) fn is_valid(data: u32, game: &Game) -> bool {
    Entry::unpack(data).witness.index() < game.shape().cell_count()
}

impl<const C: usize, const L: usize> Caches<C, L> {
    #[inline(always)]
    pub fn recall_bounds(&self, key: &Key<C, C>) -> Entry {
        self.negamax
            .get(key)
            .map_or(Entry::NOTHING, |entry| Entry::unpack(entry.data))
    }

    #[inline(always)]
    pub fn note_bounds(&self, key: &Key<C, C>, entry: Entry, nodes: u64) {
        self.negamax.put(key, Cached::of(entry.pack()), nodes);
    }
}
