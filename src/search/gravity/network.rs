//! A small neural network that predicts whether a goal is reached, and the nodes that it takes to
//! show that it is, or that it is not. It changes how long a search takes, never its answer.
//!
//! The first layer adds a row of weights for each of the position's [features].
//! `data/README.md` has the command that fits the weights.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, prelude::*};

use super::features::{self, Features};
use crate::game::Game;
use crate::params::guidance as params;
use crate::search::network::vector::{Row, dot, multiply, rectified};
use crate::search::network::{FEATURE_BITS, WIDTH, exp2, log2};

/// The rows of the first layer's sums.
pub(crate) const BLOCKS: usize = 2;
/// The outputs are this many times their sums, so that their weights need not be large.
pub(crate) const OUTPUT_SCALE: f32 = 4.0;

/// Where each group of weights starts.
pub(crate) mod rows {
    use super::{BLOCKS, WIDTH, features};

    pub const BIAS: usize = features::COUNT * BLOCKS;
    pub const COUNT: usize = head(2);

    // From the start of a head:
    /// A matrix for each block.
    pub const MATRICES: usize = 0;
    pub const HIDDEN_BIAS: usize = MATRICES + BLOCKS * WIDTH;
    pub const OUTPUTS: usize = HIDDEN_BIAS + 1;

    /// The later layers, for this parity of the free cells.
    pub const fn head(parity: usize) -> usize {
        BIAS + BLOCKS + parity * (OUTPUTS + 3)
    }
}

/// A file of another length does not compile.
type Weights = [u8; rows::COUNT * size_of::<Row>()];

const FLAT: &Weights = include_bytes!("../../../data/gravity-flat.weights");
const PEGS: &Weights = include_bytes!("../../../data/gravity-pegs.weights");

/// With fewer columns a node has so few moves that the network saves no more than it costs.
const FEWEST_COLUMNS: usize = 9;

pub(crate) struct Network(Vec<Row>);

impl Network {
    /// The built-in network that suits a game, if one does.
    pub fn of(game: &Game) -> Option<&'static Network> {
        static FOR_FLAT: LazyLock<Network> = LazyLock::new(|| Network::new(FLAT));
        static FOR_PEGS: LazyLock<Network> = LazyLock::new(|| Network::new(PEGS));
        let shape = game.shape();
        if cfg!(small_games) || game.k() != 4 || shape.last_stride() < FEWEST_COLUMNS {
            return None;
        }
        match shape.sides().filter(|&side| side >= game.k()).count() {
            ..2 => None,
            2 => Some(&FOR_FLAT),
            _ => Some(&FOR_PEGS),
        }
    }

    /// From the contents of a file: little-endian 16-bit integers, row by row.
    pub fn new(bytes: &[u8]) -> Network {
        let numbers = bytes.as_chunks().0.as_chunks::<WIDTH>().0;
        let row = |number: usize| numbers[number].map(i16::from_le_bytes);
        let mut weights = Vec::from_iter((0..rows::COUNT).map(|number| Row::from(row(number))));
        for head in [0, 1].map(rows::head) {
            for first in (head + rows::MATRICES..head + rows::HIDDEN_BIAS).step_by(2) {
                [weights[first], weights[first + 1]] =
                    Row::interleaved([row(first), row(first + 1)]);
            }
        }
        Network(weights)
    }

    pub fn predict(&self, features: &Features) -> Prediction {
        dispatch!(Level::new(), simd => self.compute(simd, features))
    }

    // Iterator adapters are not always inlined, and one that is not loses the vector instructions.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    fn compute<S: Simd>(&self, simd: S, features: &Features) -> Prediction {
        let (weights, head) = (&self.0, &self.0[rows::head(features.parity)..]);
        let mut sums = [weights[rows::BIAS].load(simd); BLOCKS];
        for block in 1..BLOCKS {
            sums[block] = weights[rows::BIAS + block].load(simd);
        }
        for &number in &features.numbers {
            let rows = &weights[usize::from(number) * BLOCKS..][..BLOCKS];
            for block in 0..BLOCKS {
                sums[block] += rows[block].load(simd);
            }
        }
        let mut hidden = [head[rows::HIDDEN_BIAS]];
        for block in 0..BLOCKS {
            let matrix = &head[rows::MATRICES + block * WIDTH..];
            multiply(
                simd,
                matrix,
                &[Row::of(rectified(sums[block]))],
                &mut hidden,
            );
        }
        let (hidden, mut outputs) = (rectified(hidden[0].load(simd)), [0.0; 3]);
        for i in 0..outputs.len() {
            let sum = dot(hidden, head[rows::OUTPUTS + i].load(simd));
            outputs[i] = sum as f32 * (OUTPUT_SCALE / (1 << (2 * FEATURE_BITS)) as f32);
        }
        Prediction::from(outputs)
    }
}

/// A guess about a goal, for the side to move. All three are logarithms to base 2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prediction {
    /// The odds that it is reached.
    pub odds: f32,
    /// The nodes of the search if it is, and if it is not.
    pub proof: f32,
    pub disproof: f32,
}

impl From<[f32; 3]> for Prediction {
    fn from([odds, proof, disproof]: [f32; 3]) -> Prediction {
        Prediction {
            odds,
            proof,
            disproof,
        }
    }
}

impl Prediction {
    /// The same for the other side and the goal that denies this one.
    pub fn denied(self) -> Prediction {
        Prediction::from([-self.odds, self.disproof, self.proof])
    }

    pub fn chance(self) -> f32 {
        1.0 / (1.0 + exp2(-self.odds))
    }

    /// The logarithm of the nodes to expect.
    pub fn size(self) -> f32 {
        self.disproof + self.chance() * (self.proof - self.disproof)
    }

    /// What speaks against trying this move first: a large proof, or a small chance of one.
    pub fn cost(self) -> f32 {
        self.proof - params::weight_of_doubt() * log2(self.chance())
    }
}
