//! A small neural network that guesses which moves matter, and how hard a win is to prove. Its
//! guesses change how long a search takes, never its answer.
//!
//! It sees only which free cells lie on which live lines, so it suits any shape and number of axes.
//! Each cell starts from the lines that it has in each direction. Then, in rounds, it hears from each
//! line what that line's other cells hold, and from the whole board what stands out. `data/README.md`
//! has the command that fits the weights.

use std::sync::LazyLock;

use fearless_simd::{Level, Simd, dispatch};

use super::graph::{Graph, Needs};
use super::vector::{Row, Vector, multiply};

pub(super) const ROUNDS: usize = 3;
/// The guess for an attack that fails.
pub(super) const DEAREST: f32 = 44.0;
/// Keeps sums over all cells about as large as single features.
pub(super) const POOLING: f32 = 1.0 / 32.0;

/// Where each group of weights starts.
pub(super) mod rows {
    use super::super::graph::{KINDS, PATTERNS};
    use super::super::vector::WIDTH;

    pub const PATTERN: usize = 0;
    pub const BIAS: usize = PATTERN + PATTERNS;
    pub const CRAMPED: usize = BIAS + 1;
    pub const MARKED: usize = CRAMPED + 1;
    pub const POLICY: usize = MARKED + 1;
    /// A matrix for the cells' sum, and one for their maximum.
    pub const HIDDEN: [usize; 2] = [POLICY + 1, POLICY + 1 + WIDTH];
    pub const HIDDEN_BIAS: usize = HIDDEN[1] + WIDTH;
    pub const COST: usize = HIDDEN_BIAS + 1;
    pub const COUNT: usize = round(super::ROUNDS);

    // From the start of a round:
    /// A factor and a bias for each kind of line.
    pub const LINES: usize = 0;
    /// A matrix for what a cell has heard, and one for the maximum of all cells.
    pub const HEARD: usize = LINES + 2 * KINDS;
    pub const BOARD: usize = HEARD + WIDTH;
    pub const ROUND_BIAS: usize = BOARD + WIDTH;

    pub const fn round(number: usize) -> usize {
        COST + 1 + number * (ROUND_BIAS + 1)
    }
}

/// The weights for one side to move.
pub(super) type Net = [Row; rows::COUNT];
/// For the attacker to move, and for the defender.
pub(super) type Nets = [Net; 2];

pub(super) static NETS: LazyLock<Box<Nets>> = LazyLock::new(|| {
    let mut nets = Box::new([[Row::default(); rows::COUNT]; 2]);
    // A file of another length does not compile.
    let bytes: &[u8; size_of::<Nets>()] = include_bytes!("../../../data/threats.weights");
    let (numbers, _) = bytes.as_chunks();
    for (weight, &bytes) in weights_of(&mut nets).zip(numbers) {
        *weight = f32::from_le_bytes(bytes);
    }
    nets
});

pub(super) fn weights_of(nets: &mut Nets) -> impl Iterator<Item = &mut f32> {
    (nets.as_flattened_mut().iter_mut()).flat_map(|row| row.0.as_flattened_mut())
}

/// The network's work on one graph.
#[derive(Default)]
pub(super) struct Guess {
    /// Each cell's features before the first round, and after each.
    pub layers: [Vec<Row>; ROUNDS + 1],
    /// The maximum of each layer.
    pub most: [Row; ROUNDS + 1],
    /// In each round, a cell's features with all that its lines tell it.
    pub heard: [Vec<Row>; ROUNDS],
    /// The sum of the last layer.
    pub pooled: Row,
    pub hidden: Row,
    /// For each cell, the binary logarithm of its weight as a move. A cell on no line weighs 1.
    pub policy: Vec<f32>,
    /// The binary logarithm of the work that a proof will take.
    pub cost: f32,
}

impl Guess {
    pub fn make(&mut self, net: &Net, graph: &Graph) {
        dispatch!(Level::new(), simd => self.compute(simd, net, graph));
    }

    #[inline(always)]
    fn compute<S: Simd>(&mut self, simd: S, net: &Net, graph: &Graph) {
        let splat = |number| Vector::splat(simd, number);
        let first = &mut self.layers[0];
        first.clear();
        for &[cramped, marked] in &graph.inputs {
            let inputs = net[rows::CRAMPED].load(simd) * splat(cramped)
                + net[rows::MARKED].load(simd) * splat(marked);
            first.push((net[rows::BIAS].load(simd) + inputs).row());
        }
        for &[cell, pattern] in &graph.rays {
            first[usize::from(cell)].add(net[rows::PATTERN + usize::from(pattern)].load(simd));
        }
        self.most[0] = rectify(simd, first, splat(0.0));

        for round in 0..ROUNDS {
            let (done, next) = self.layers.split_at_mut(round + 1);
            let (before, heard, after) = (&done[round], &mut self.heard[round], &mut next[0]);
            let weights = &net[rows::round(round)..];
            heard.clone_from(before);
            for side in 0..2 {
                let (lines, gates) = (&graph.lines[3 * side..], &weights[rows::LINES + 6 * side..]);
                tell::<S, 2>(simd, &lines[0], gates, before, heard);
                tell::<S, 3>(simd, &lines[1], &gates[2..], before, heard);
                tell::<S, 4>(simd, &lines[2], &gates[4..], before, heard);
            }
            after.clone_from(before);
            multiply(simd, &weights[rows::HEARD..], heard, after);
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
        self.cost = self.hidden.load(simd).dot(net[rows::COST].load(simd));
    }
}

/// Tells each cell of these lines about the others, through the factor and bias that start `gate`.
#[inline(always)]
fn tell<S: Simd, const GAP: usize>(
    simd: S,
    lines: &[Needs],
    gate: &[Row],
    layer: &[Row],
    heard: &mut [Row],
) {
    let (factor, bias) = (gate[0].load(simd), gate[1].load(simd));
    for line in lines {
        let (mut parts, mut sum) = ([bias; GAP], bias);
        for i in 0..GAP {
            parts[i] = layer[usize::from(line[i])].load(simd) * factor;
            sum = sum + parts[i];
        }
        for i in 0..GAP {
            heard[usize::from(line[i])].add((sum - parts[i]).rectified());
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
pub(super) fn exp2(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-60.0, 60.0) + 127.0) * (1 << 23) as f32) as u32)
}

/// The inverse of [`exp2`].
pub(super) fn log2(number: f32) -> f32 {
    number.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
