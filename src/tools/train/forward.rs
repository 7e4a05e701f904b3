//! The network's forward pass in floats, keeping all that backpropagation needs.

use fearless_simd::{Level, Simd, dispatch};

use super::vector::{Row, Vector, multiply};
use crate::search::network::graph::{Graph, Needs};
use crate::search::network::{POOLING_BITS, ROUNDS, rows};

pub const POOLING: f32 = 1.0 / (1 << POOLING_BITS) as f32;

/// The weights for one side to move.
pub type Net = [Row; rows::COUNT];
/// For the attacker to move, and for the defender.
pub type Nets = [Net; 2];

pub fn weights_of(nets: &mut Nets) -> impl Iterator<Item = &mut f32> {
    (nets.as_flattened_mut().iter_mut()).flat_map(|row| row.0.as_flattened_mut())
}

/// The weights of the ordinary rules.
pub fn built_in() -> Box<Nets> {
    let mut nets = Box::new([[Row::default(); rows::COUNT]; 2]);
    let floats = crate::search::network::WEIGHTS.as_chunks().0;
    for (weight, &bytes) in weights_of(&mut nets).zip(floats) {
        *weight = f32::from_le_bytes(bytes);
    }
    nets
}

/// The contents of a file of these weights.
pub fn bytes_of(nets: &Nets) -> Vec<u8> {
    let weights = nets
        .as_flattened()
        .iter()
        .flat_map(|row| row.0.as_flattened());
    weights.flat_map(|weight| weight.to_le_bytes()).collect()
}

/// The network's activations and outputs for one graph.
#[derive(Default)]
pub struct Activations {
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

impl Activations {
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

#[test]
fn the_integer_network_agrees_with_the_floats() {
    use crate::game::{Cell, CellSet};
    use crate::search::board::wide::{Layout, ThreatBoard};
    use crate::search::network::{Evaluator, NETS};

    let nets = built_in();
    let rng = &mut fastrand::Rng::with_seed(1);
    for (board, k) in [
        ("15x15", 5),
        ("9x9", 4),
        ("22x22", 5),
        ("12x12", 7),
        ("5x5x5", 4),
        ("7x7x7", 5),
        ("4x4x4x4", 4),
    ] {
        let game = crate::testing::game(board, k, "");
        let (layout, mut errors) = (Layout::of(&game).unwrap(), [0.0; 2]);
        for count in 2..42 {
            let mut cells = Vec::from_iter((0..game.shape().cell_count()).map(Cell::new));
            cells.sort_by_cached_key(|cell| {
                rng.u32(..100) + (200.0 * layout.edge_nearness[cell.index()]) as u32
            });
            let stones = [0, 1].map(|side| cells[side..count].iter().copied().step_by(2).collect());
            let (mut evaluator, mut exact) = (Evaluator::default(), Activations::default());
            let board = ThreatBoard::new(&layout, crate::game::Side::X, stones);
            let prediction = evaluator.predict(&NETS[count % 2], &board, CellSet::EMPTY);
            exact.make(&nets[count % 2], &evaluator.graph);
            let moves = prediction.policy().zip(&exact.policy);
            let best = moves.max_by(|a, b| a.1.total_cmp(b.1));
            errors[0] += best.map_or(0.0, |((_, weight), exact)| (weight - exact).abs()) / 40.0;
            errors[1] += (prediction.log_pn() - exact.log_pn).abs() / 40.0;
        }
        // The mean errors, in bits, of the best move's weight and of the proof number.
        assert!(errors[0] < 0.1 && errors[1] < 0.25, "{game}: {errors:?}");
    }
}
