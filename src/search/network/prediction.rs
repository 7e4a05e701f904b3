//! What the network says of a position, and a cache of it.
//!
//! Df-pn returns to a position many times, and each MCTS repeats much of the one before it.

use super::FEATURE_BITS;
use crate::game::{Bits, Cell, CellSet, Shape};
use crate::search::cache::{Cache, Cached, Key};

/// The bits after the point, in the logarithms of a prediction.
const BITS: u32 = 6;
/// The same for how far a move falls below the best.
const FALL_BITS: u32 = 3;
const SET_WORDS: usize = size_of::<CellSet>() / size_of::<u64>();
/// A prediction for more cells than this is not cached.
const CELLS_CACHED: usize = 176;
const WORDS: usize = SET_WORDS + CELLS_CACHED / 8;

/// By a position's digest, which is inverted where the defender is to move.
pub(crate) type Predictions = Cache<1, 0, WORDS>;

pub(crate) struct Prediction {
    /// The free cells on live lines.
    cells: CellSet,
    /// For each of them in order, how far its logarithm falls below the best.
    falls: [u8; Shape::MAX_CELLS],
    best: i16,
    log_pn: i16,
}

impl Prediction {
    /// A proof number of 1, and no preference among these moves.
    pub fn even(cells: CellSet) -> Prediction {
        Prediction {
            cells,
            falls: [0; _],
            best: 0,
            log_pn: 0,
        }
    }

    /// From the network's outputs, which are products of two features.
    #[inline(always)]
    pub(super) fn new(cells: CellSet, policy: &[i32], log_pn: i32) -> Prediction {
        let (best, mut falls) = (policy.iter().copied().max().unwrap_or(0), [0; _]);
        for (fall, &weight) in falls.iter_mut().zip(policy) {
            *fall = (best.abs_diff(weight) >> (2 * FEATURE_BITS - FALL_BITS)).min(255) as u8;
        }
        let [best, log_pn] =
            [best, log_pn].map(|output| (output >> (2 * FEATURE_BITS - BITS)) as i16);
        Prediction {
            cells,
            falls,
            best,
            log_pn,
        }
    }

    /// The binary logarithm of the proof number.
    pub fn log_pn(&self) -> f32 {
        f32::from(self.log_pn) / (1 << BITS) as f32
    }

    /// Each cell, and the binary logarithm of its weight as a move. A cell on no line weighs 1.
    pub fn policy(&self) -> impl Iterator<Item = (Cell, f32)> {
        let best = f32::from(self.best) / (1 << BITS) as f32;
        let weights =
            (self.falls.iter()).map(move |&fall| best - f32::from(fall) / (1 << FALL_BITS) as f32);
        self.cells.cells().zip(weights)
    }

    pub fn recall(cache: &Predictions, digest: u64) -> Option<Prediction> {
        let Cached { data, set } = cache.get(&Key(Bits([digest]), Bits::EMPTY))?;
        let mut prediction = Prediction::even(Bits(*set.0.first_chunk()?));
        for (falls, word) in prediction
            .falls
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(&set.0[SET_WORDS..])
        {
            *falls = word.to_ne_bytes();
        }
        (prediction.best, prediction.log_pn) = (data as i16, (data >> 16) as i16);
        Some(prediction)
    }

    pub fn store(&self, cache: &Predictions, digest: u64) {
        if self.cells.len() <= CELLS_CACHED {
            let set = Bits(std::array::from_fn(|i| match i.checked_sub(SET_WORDS) {
                None => self.cells.0[i],
                Some(word) => u64::from_ne_bytes(self.falls.as_chunks().0[word]),
            }));
            let data = u32::from(self.best as u16) | u32::from(self.log_pn as u16) << 16;
            cache.put(&Key(Bits([digest]), Bits::EMPTY), Cached { data, set }, 1);
        }
    }
}

#[test]
fn a_prediction_is_recalled_as_it_was_made_or_not_at_all() {
    let mut cache = Predictions::new();
    cache.grow_to(1 << 16, Default::default());
    for count in [0, 1, 9, CELLS_CACHED, CELLS_CACHED + 1] {
        let cells = (0..count).map(|i| Cell::new(2 * i)).collect();
        let policy = Vec::from_iter((0..count as i32).map(|i| (i * 37 % 101 - 120) << 15));
        let made = Prediction::new(cells, &policy, -3 << (2 * FEATURE_BITS));
        made.store(&cache, count as u64);
        let recalled = Prediction::recall(&cache, count as u64);
        assert_eq!(recalled.is_some(), count <= CELLS_CACHED);
        if let Some(recalled) = recalled {
            assert_eq!(recalled.log_pn(), -3.0);
            assert!(recalled.policy().eq(made.policy()));
        }
    }
}
