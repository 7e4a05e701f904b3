//! A small graph neural network. It predicts a policy over moves, and the size of a win's proof. Its
//! predictions change how long a search takes, never its answer.
//!
//! It sees only which free cells lie on which live lines, so it suits any shape and number of axes.
//! A cell's features start from its lines in each direction. Each round of message passing then adds
//! the features of the other cells on those lines, and the maximum over the board. `data/README.md`
//! has the command that fits the weights.

mod evaluator;
pub mod graph;
mod prediction;
pub mod vector;

use std::sync::{LazyLock, OnceLock};

use super::board::wide::ThreatBoard;
pub(crate) use evaluator::Evaluator;
pub(crate) use prediction::{Prediction, Predictions};
use vector::Row;

/// The features of a cell.
pub(crate) const WIDTH: usize = 32;
pub(crate) const ROUNDS: usize = 3;
/// The predicted logarithm of the proof number, for an attack that fails.
pub(crate) const MAX_LOG_PN: f32 = 44.0;
/// A sum over all cells is shifted down by this, to be about as large as a single feature.
pub(crate) const POOLING_BITS: u32 = 5;

// The search works in 16-bit fixed point, with this many bits after the point:
pub(crate) const FEATURE_BITS: u32 = 9;
pub(crate) const MATRIX_BITS: u32 = 11;
const FACTOR_BITS: u32 = 12;

/// Where each group of weights starts.
pub(crate) mod rows {
    use super::WIDTH;
    use super::graph::{KINDS, PATTERNS};

    pub const PATTERN: usize = 0;
    pub const BIAS: usize = PATTERN + PATTERNS;
    pub const EDGE: usize = BIAS + 1;
    pub const MARKED: usize = EDGE + 1;
    pub const POLICY: usize = MARKED + 1;
    /// A matrix for the cells' sum, and one for their maximum.
    pub const HIDDEN: [usize; 2] = [POLICY + 1, POLICY + 1 + WIDTH];
    pub const HIDDEN_BIAS: usize = HIDDEN[1] + WIDTH;
    pub const LOG_PN: usize = HIDDEN_BIAS + 1;
    pub const COUNT: usize = round(super::ROUNDS);

    // From the start of a round:
    /// A factor and a bias for each kind of line.
    pub const LINES: usize = 0;
    /// A matrix for a cell's messages, and one for the maximum of all cells.
    pub const MESSAGES: usize = LINES + 2 * KINDS;
    pub const BOARD: usize = MESSAGES + WIDTH;
    pub const ROUND_BIAS: usize = BOARD + WIDTH;

    pub const fn round(number: usize) -> usize {
        LOG_PN + 1 + number * (ROUND_BIAS + 1)
    }
}

/// The weights for one side to move.
pub(crate) type Net = [Row; rows::COUNT];
/// For the attacker to move, and for the defender.
pub(crate) type Nets = [Net; 2];

/// The weights as floats. A file of another length does not compile.
pub(crate) const WEIGHTS: &[u8; 2 * size_of::<Nets>()] =
    include_bytes!("../../../data/threats.weights");

/// The same for renju, where X attacks and where O does.
const RENJU_WEIGHTS: [&[u8; WEIGHTS.len()]; 2] = [
    include_bytes!("../../../data/renju-x.weights"),
    include_bytes!("../../../data/renju-o.weights"),
];

pub(crate) static NETS: LazyLock<Box<Nets>> = LazyLock::new(|| quantized(WEIGHTS));

/// The weights that suit a board's game and attacker.
pub(crate) fn nets_for(board: &ThreatBoard) -> &'static Nets {
    static RENJU: [OnceLock<Box<Nets>>; 2] = [const { OnceLock::new() }; _];
    let side = board.attacker as usize;
    match board.layout.game.rules().renju {
        true => RENJU[side].get_or_init(|| quantized(RENJU_WEIGHTS[side])),
        false => &NETS,
    }
}

/// The weights in fixed point, from the contents of their file.
pub(crate) fn quantized(bytes: &[u8]) -> Box<Nets> {
    let floats = bytes.as_chunks().0.as_chunks::<WIDTH>().0;
    let mut nets = Box::new([[Row::default(); rows::COUNT]; 2]);
    for (net, floats) in nets.iter_mut().zip(floats.chunks(rows::COUNT)) {
        let row = |number: usize, bits: u32| {
            floats[number]
                .map(|bytes| (f32::from_le_bytes(bytes) * (1 << bits) as f32).round() as i16)
        };
        let mut matrices = rows::HIDDEN.to_vec();
        *net = std::array::from_fn(|number| Row::from(row(number, FEATURE_BITS)));
        for start in (0..ROUNDS).map(rows::round) {
            for kind in 0..graph::KINDS {
                let gate = start + rows::LINES + 2 * kind;
                net[gate] = row(gate, FACTOR_BITS).into();
            }
            matrices.extend([start + rows::MESSAGES, start + rows::BOARD]);
        }
        for first in matrices
            .into_iter()
            .flat_map(|start| (start..start + WIDTH).step_by(2))
        {
            [net[first], net[first + 1]] =
                Row::interleaved([first, first + 1].map(|number| row(number, MATRIX_BITS)));
        }
    }
    nets
}

/// About 2 to this power, from a float's own bits, so that it is the same on every system.
pub(crate) fn exp2(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-60.0, 60.0) + 127.0) * (1 << 23) as f32) as u32)
}

/// The inverse of [`exp2`].
pub(crate) fn log2(number: f32) -> f32 {
    number.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
