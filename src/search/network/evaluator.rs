//! The network's forward pass, in fixed point. An overflow would only spoil a guess.

// Iterator adapters are not always inlined, and one that is not loses the vector instructions.
#![allow(clippy::needless_range_loop)]

use fearless_simd::{Level, dispatch, i32x16, prelude::*};

use super::graph::{Graph, Needs};
use super::vector::{Row, Vector, dot, multiply, multiply_high, rectified};
use super::{FACTOR_BITS, Net, POOLING_BITS, Prediction, ROUNDS, rows};
use crate::game::CellSet;
use crate::search::board::wide::ThreatBoard;

/// The space that predictions are made in.
#[derive(Default)]
pub(crate) struct Evaluator {
    pub graph: Graph,
    /// Each cell's features.
    layer: Vec<Row>,
    /// Each cell's features plus its messages.
    messages: Vec<Row>,
    policy: Vec<i32>,
}

impl Evaluator {
    /// `marked` holds the replies that meet a threat, if the defender faces one.
    pub fn predict(&mut self, net: &Net, board: &ThreatBoard, marked: CellSet) -> Prediction {
        dispatch!(Level::new(), simd => {
            self.graph.read(board, marked);
            self.compute(simd, net)
        })
    }

    #[inline(always)]
    fn compute<S: Simd>(&mut self, simd: S, net: &Net) -> Prediction {
        let Evaluator {
            graph,
            layer,
            messages,
            policy,
        } = self;
        let zero = Vector::splat(simd, 0);
        layer.resize(graph.cells.len(), Row::default());
        messages.resize(graph.cells.len(), Row::default());
        policy.resize(graph.cells.len(), 0);
        let (layer, messages) = (&mut layer[..], &mut messages[..]);

        let (bias, edge) = (net[rows::BIAS].load(simd), net[rows::EDGE].load(simd) << 1);
        for i in 0..layer.len() {
            let [near_edge, marked] = graph.inputs[i];
            let near_edge = multiply_high(edge, Vector::splat(simd, (near_edge * 32768.0) as i16));
            let mark = net[rows::MARKED].load(simd) * marked as i16;
            layer[i] = Row::of(bias + near_edge + mark);
        }
        for &[cell, pattern] in &graph.rays {
            layer[usize::from(cell)].add(net[rows::PATTERN + usize::from(pattern)].load(simd));
        }
        let mut most = rectify(layer, zero, messages);

        for round in 0..ROUNDS {
            let weights = &net[rows::round(round)..];
            for side in 0..2 {
                let (lines, gates) = (&graph.lines[3 * side..], &weights[rows::LINES + 6 * side..]);
                send_messages::<S, 2>(simd, &lines[0], gates, layer, messages);
                send_messages::<S, 3>(simd, &lines[1], &gates[2..], layer, messages);
                send_messages::<S, 4>(simd, &lines[2], &gates[4..], layer, messages);
            }
            multiply(simd, &weights[rows::MESSAGES..], messages, layer);
            let mut board = [weights[rows::ROUND_BIAS]];
            multiply(simd, &weights[rows::BOARD..], &[most], &mut board);
            most = rectify(layer, board[0].load(simd), messages);
        }

        let mut sums = [i32x16::splat(simd, 0); 2];
        for i in 0..layer.len() {
            let (low, high) = layer[i].load(simd).widen();
            sums = [sums[0] + low, sums[1] + high];
            policy[i] = dot(layer[i].load(simd), net[rows::POLICY].load(simd));
        }
        let pooled = Row::of((sums[0] >> POOLING_BITS).saturating_narrow(sums[1] >> POOLING_BITS));
        let mut hidden = [net[rows::HIDDEN_BIAS]];
        multiply(simd, &net[rows::HIDDEN[0]..], &[pooled], &mut hidden);
        multiply(simd, &net[rows::HIDDEN[1]..], &[most], &mut hidden);
        let log_pn = dot(
            rectified(hidden[0].load(simd)),
            net[rows::LOG_PN].load(simd),
        );
        Prediction::new(graph.set, policy, log_pn)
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
    // No one 16-bit product has the bits that are needed, so the factor is split in two.
    let whole = (factor + (1 << (FACTOR_BITS - 1))) >> FACTOR_BITS;
    let fraction = factor << (16 - FACTOR_BITS);
    let messages = &mut messages[..layer.len()];
    for line in lines {
        let (mut parts, mut sum) = ([bias; GAP], bias);
        for i in 0..GAP {
            let features = layer[usize::from(line[i])].load(simd);
            parts[i] = features * whole + multiply_high(features, fraction);
            sum += parts[i];
        }
        for i in 0..GAP {
            let received = &mut messages[usize::from(line[i])];
            *received = Row::of(received.load(simd) + rectified(sum - parts[i]));
        }
    }
}

/// Adds `shift` to each row, and zeroes what is negative. The next messages start from the result.
/// Returns its maximum.
#[inline(always)]
fn rectify<S: Simd>(layer: &mut [Row], shift: Vector<S>, messages: &mut [Row]) -> Row {
    let mut most = Vector::splat(shift.simd, 0);
    for i in 0..layer.len() {
        let features = rectified(layer[i].load(shift.simd).saturating_add(shift));
        (layer[i], most) = (Row::of(features), most.max(features));
        messages[i] = layer[i];
    }
    Row::of(most)
}
