//! A small graph neural network. It predicts a policy over moves, and the size of a win's proof. Its
//! predictions change how long a search takes, never its answer.
//!
//! It sees only which free cells lie on which live lines, so it suits any shape and number of axes.
//! A cell's features start from its lines in each direction. Each round of message passing then adds
//! the features of the other cells on those lines, and the maximum over the board. `data/README.md`
//! has the command that fits the weights.

// Iterator adapters are not always inlined, and one that is not loses the vector instructions.
#![allow(clippy::needless_range_loop)]

pub mod graph;
pub mod vector;

use std::sync::LazyLock;

use fearless_simd::{Level, Simd, dispatch};

use graph::{Graph, Needs};
use vector::{Row, Vector, multiply};

pub(crate) const ROUNDS: usize = 3;
/// The predicted logarithm of the proof number, for an attack that fails.
pub(crate) const MAX_LOG_PN: f32 = 44.0;
/// Keeps sums over all cells about as large as single features.
pub(crate) const POOLING: f32 = 1.0 / 32.0;

/// Where each group of weights starts.
pub(crate) mod rows {
    use super::graph::{KINDS, PATTERNS};
    use super::vector::WIDTH;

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

pub(crate) static NETS: LazyLock<Box<Nets>> = LazyLock::new(|| {
    let mut nets = Box::new([[Row::default(); rows::COUNT]; 2]);
    // A file of another length does not compile.
    let bytes: &[u8; size_of::<Nets>()] = include_bytes!("../../../data/threats.weights");
    let (numbers, _) = bytes.as_chunks();
    for (weight, &bytes) in weights_of(&mut nets).zip(numbers) {
        *weight = f32::from_le_bytes(bytes);
    }
    nets
});

pub(crate) fn weights_of(nets: &mut Nets) -> impl Iterator<Item = &mut f32> {
    (nets.as_flattened_mut().iter_mut()).flat_map(|row| row.0.as_flattened_mut())
}

/// The network's activations and outputs for one graph.
#[derive(Default)]
pub(crate) struct Prediction {
    /// Each cell's features before the first round, and after each.
    pub layers: [Vec<Row>; ROUNDS + 1],
    /// The maximum of each layer.
    pub most: [Row; ROUNDS + 1],
    /// In each round, a cell's features plus its messages.
    pub messages: [Vec<Row>; ROUNDS],
    /// The sum of the last layer.
    pub pooled: Row,
    pub hidden: Row,
    /// For each cell, the binary logarithm of its weight as a move. A cell on no line weighs 1.
    pub policy: Vec<f32>,
    /// The binary logarithm of the proof number.
    pub log_pn: f32,
}

impl Prediction {
    pub fn make(&mut self, net: &Net, graph: &Graph) {
        dispatch!(Level::new(), simd => self.compute(simd, net, graph));
    }

    #[inline(always)]
    fn compute<S: Simd>(&mut self, simd: S, net: &Net, graph: &Graph) {
        let splat = |number| Vector::splat(simd, number);
        let first = &mut self.layers[0];
        first.clear();
        for &[near_edge, marked] in &graph.inputs {
            let inputs = net[rows::EDGE].load(simd) * splat(near_edge)
                + net[rows::MARKED].load(simd) * splat(marked);
            first.push((net[rows::BIAS].load(simd) + inputs).row());
        }
        for &[cell, pattern] in &graph.rays {
            first[usize::from(cell)].add(net[rows::PATTERN + usize::from(pattern)].load(simd));
        }
        self.most[0] = rectify(simd, first, splat(0.0));

        for round in 0..ROUNDS {
            let (done, next) = self.layers.split_at_mut(round + 1);
            let (before, messages, after) = (&done[round], &mut self.messages[round], &mut next[0]);
            let weights = &net[rows::round(round)..];
            messages.clone_from(before);
            for side in 0..2 {
                let (lines, gates) = (&graph.lines[3 * side..], &weights[rows::LINES + 6 * side..]);
                send_messages::<S, 2>(simd, &lines[0], gates, before, messages);
                send_messages::<S, 3>(simd, &lines[1], &gates[2..], before, messages);
                send_messages::<S, 4>(simd, &lines[2], &gates[4..], before, messages);
            }
            after.clone_from(before);
            multiply(simd, &weights[rows::MESSAGES..], messages, after);
            let mut board = [weights[rows::ROUND_BIAS]];
            multiply(
                simd,
                &weights[rows::BOARD..],
                &[self.most[round]],
                &mut board,
            );
            self.most[round + 1] = rectify(simd, after, board[0].load(simd));
        }

        let mut sum = splat(0.0);
        self.policy.clear();
        for row in &self.layers[ROUNDS] {
            (self.policy).push(row.load(simd).dot(net[rows::POLICY].load(simd)));
            sum = sum + row.load(simd);
        }
        self.pooled = (sum * splat(POOLING)).row();
        let mut hidden = [net[rows::HIDDEN_BIAS]];
        multiply(simd, &net[rows::HIDDEN[0]..], &[self.pooled], &mut hidden);
        multiply(
            simd,
            &net[rows::HIDDEN[1]..],
            &self.most[ROUNDS..],
            &mut hidden,
        );
        self.hidden = hidden[0].load(simd).rectified().row();
        self.log_pn = self.hidden.load(simd).dot(net[rows::LOG_PN].load(simd));
    }
}

/// Sends each cell of these lines the others' features, through the factor and bias that start `gate`.
#[inline(always)]
fn send_messages<S: Simd, const GAP: usize>(
    simd: S,
    lines: &[Needs],
    gate: &[Row],
    layer: &[Row],
    messages: &mut [Row],
) {
    let (factor, bias) = (gate[0].load(simd), gate[1].load(simd));
    for line in lines {
        let (mut parts, mut sum) = ([bias; GAP], bias);
        for i in 0..GAP {
            parts[i] = layer[usize::from(line[i])].load(simd) * factor;
            sum = sum + parts[i];
        }
        for i in 0..GAP {
            messages[usize::from(line[i])].add((sum - parts[i]).rectified());
        }
    }
}

/// Adds `shift` to each row, and zeroes what is negative. Returns the maximum.
#[inline(always)]
fn rectify<S: Simd>(simd: S, layer: &mut [Row], shift: Vector<S>) -> Row {
    let mut most = Vector::splat(simd, 0.0);
    for row in layer {
        let features = (row.load(simd) + shift).rectified();
        (*row, most) = (features.row(), most.max(features));
    }
    most.row()
}

/// About 2 to this power, from a float's own bits, so that it is the same on every system.
pub(crate) fn exp2(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-60.0, 60.0) + 127.0) * (1 << 23) as f32) as u32)
}

/// The inverse of [`exp2`].
pub(crate) fn log2(number: f32) -> f32 {
    number.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
