//! Backpropagation: how a sample's loss changes with each weight.

use fearless_simd::{f32x16, prelude::*};

use super::forward::{Activations, Net, POOLING};
use super::sample::Sample;
use super::vector::{Row, Vector, multiply};
use crate::search::network::graph::Needs;
use crate::search::network::{ROUNDS, WIDTH, rows};

/// How much an error in the proof number counts, beside one in the policy.
pub const WEIGHT_OF_PN: f32 = 0.12;

/// A network with each matrix transposed, for the backward pass.
pub fn transposed(net: &Net) -> Net {
    let rounds =
        (0..ROUNDS).flat_map(|i| [rows::MESSAGES, rows::BOARD].map(|at| rows::round(i) + at));
    let mut back = *net;
    for start in rounds.chain(rows::HIDDEN) {
        for (i, row) in back[start..start + WIDTH].iter_mut().enumerate() {
            for (j, weight) in row.0.as_flattened_mut().iter_mut().enumerate() {
                *weight = net[start + j].at(i);
            }
        }
    }
    back
}

/// Adds a sample's gradient to `gradients`, given the [transposed] network and its activations. Returns
/// the losses in the policy and in the proof number.
#[inline(always)]
pub fn backward<S: Simd>(
    simd: S,
    net: &Net,
    sample: &Sample,
    activations: &Activations,
    gradients: &mut Net,
) -> [f32; 2] {
    let (graph, last) = (&sample.graph, &activations.layers[ROUNDS]);
    let splat = |number| Vector::splat(simd, number);
    let mut back = vec![Row::default(); last.len()];

    // The policy, by cross-entropy.
    let candidates = (sample.policy.iter().enumerate()).filter_map(|(i, part)| Some((i, (*part)?)));
    let weight = |i: usize| activations.policy[i].clamp(-30.0, 60.0).exp2();
    let total = candidates.clone().map(|(i, _)| weight(i)).sum::<f32>() + sample.others as f32;
    let taught: f32 = candidates.clone().map(|(_, part)| part).sum();
    let mut surprise = 0.0;
    for (i, part) in candidates {
        let gradient = splat(taught * weight(i) / total - part);
        if part > 0.0 {
            surprise += part * (total.log2() - activations.policy[i]);
        }
        gradients[rows::POLICY].add(last[i].load(simd) * gradient);
        back[i].add(net[rows::POLICY].load(simd) * gradient);
    }

    // The proof number, by Huber's loss.
    let error = sample.log_pn.map_or(0.0, |pn| activations.log_pn - pn);
    let gradient = splat(WEIGHT_OF_PN * error.clamp(-12.0, 12.0));
    gradients[rows::LOG_PN].add(activations.hidden.load(simd) * gradient);
    let hidden = [masked(
        net[rows::LOG_PN].load(simd) * gradient,
        activations.hidden.load(simd),
    )
    .row()];
    gradients[rows::HIDDEN_BIAS].add(hidden[0].load(simd));
    let [sum, most] = rows::HIDDEN;
    let sum = multiply_backward(simd, net, gradients, sum, &[activations.pooled], &hidden)[0];
    let mut most = multiply_backward(
        simd,
        net,
        gradients,
        most,
        &activations.most[ROUNDS..],
        &hidden,
    )[0];
    for back in &mut back {
        back.add(sum.load(simd) * splat(POOLING));
    }

    for round in (0..ROUNDS).rev() {
        let (start, before) = (rows::round(round), &activations.layers[round]);
        let board = [rectify_backward(
            simd,
            activations,
            round + 1,
            most,
            &mut back,
        )];
        gradients[start + rows::ROUND_BIAS].add(board[0].load(simd));
        let inputs = [activations.most[round]];
        most = multiply_backward(simd, net, gradients, start + rows::BOARD, &inputs, &board)[0];
        let inputs = &activations.messages[round];
        let messages =
            multiply_backward(simd, net, gradients, start + rows::MESSAGES, inputs, &back);
        for i in 0..back.len() {
            back[i].add(messages[i].load(simd));
        }
        for side in 0..2 {
            let (lines, at) = (&graph.lines[3 * side..], start + rows::LINES + 6 * side);
            let (gates, gradients, rows) = (&net[at..], &mut gradients[at..], [before, &messages]);
            messages_backward::<S, 2>(simd, &lines[0], gates, gradients, rows, &mut back);
            messages_backward::<S, 3>(
                simd,
                &lines[1],
                &gates[2..],
                &mut gradients[2..],
                rows,
                &mut back,
            );
            messages_backward::<S, 4>(
                simd,
                &lines[2],
                &gates[4..],
                &mut gradients[4..],
                rows,
                &mut back,
            );
        }
    }
    gradients[rows::BIAS].add(rectify_backward(simd, activations, 0, most, &mut back).load(simd));
    for i in 0..back.len() {
        let [near_edge, marked] = graph.inputs[i];
        gradients[rows::EDGE].add(back[i].load(simd) * splat(near_edge));
        gradients[rows::MARKED].add(back[i].load(simd) * splat(marked));
    }
    for &[cell, pattern] in &graph.rays {
        gradients[rows::PATTERN + usize::from(pattern)].add(back[usize::from(cell)].load(simd));
    }
    [surprise, error.abs()]
}

/// The gradients, without those of features that are not positive.
#[inline(always)]
fn masked<S: Simd>(Vector([a, b]): Vector<S>, Vector([x, y]): Vector<S>) -> Vector<S> {
    let zero = f32x16::splat(a.simd, 0.0);
    Vector([
        x.simd_gt(zero).select(a, zero),
        y.simd_gt(zero).select(b, zero),
    ])
}

/// Takes a layer's gradients and those of its maximum to the sums that it was made from. Returns their
/// total.
#[inline(always)]
fn rectify_backward<S: Simd>(
    simd: S,
    activations: &Activations,
    layer: usize,
    most: Row,
    back: &mut [Row],
) -> Row {
    let (mut most, mut total) = (most.load(simd), Row::default());
    for i in 0..back.len() {
        let features = activations.layers[layer][i].load(simd);
        // The first cell that has the maximum takes its gradient.
        let left = masked(most, activations.most[layer].load(simd) - features);
        back[i] = masked(back[i].load(simd) + (most - left), features).row();
        total.add(back[i].load(simd));
        most = left;
    }
    total
}

/// Given the gradients of a matrix's outputs, adds its own and returns those of its inputs.
#[inline(always)]
fn multiply_backward<S: Simd>(
    simd: S,
    net: &Net,
    gradients: &mut Net,
    start: usize,
    inputs: &[Row],
    outputs: &[Row],
) -> Vec<Row> {
    for first in (0..WIDTH / 2).map(|block| 2 * block) {
        let mut sums = [Vector::splat(simd, 0.0); 2];
        for n in 0..inputs.len() {
            let output = outputs[n].load(simd);
            for i in 0..2 {
                sums[i] = sums[i] + output * Vector::splat(simd, inputs[n].at(first + i));
            }
        }
        for i in 0..2 {
            gradients[start + first + i].add(sums[i]);
        }
    }
    let mut back = vec![Row::default(); inputs.len()];
    multiply(simd, &net[start..], outputs, &mut back);
    back
}

/// Given a layer and the gradients of its cells' messages, adds those of the gate and of the layer.
#[inline(always)]
fn messages_backward<S: Simd, const GAP: usize>(
    simd: S,
    lines: &[Needs],
    gate: &[Row],
    gradients: &mut [Row],
    [layer, messages]: [&Vec<Row>; 2],
    back: &mut [Row],
) {
    let (factor, bias, zero) = (
        gate[0].load(simd),
        gate[1].load(simd),
        Vector::splat(simd, 0.0),
    );
    let [mut of_factor, mut of_bias] = [zero; 2];
    for line in lines {
        let (mut own, mut sent, [mut sum, mut total]) = ([zero; GAP], [zero; GAP], [zero; 2]);
        for i in 0..GAP {
            own[i] = layer[usize::from(line[i])].load(simd);
            sum = sum + own[i];
        }
        for i in 0..GAP {
            let others = sum - own[i];
            sent[i] = masked(
                messages[usize::from(line[i])].load(simd),
                others * factor + bias,
            );
            (total, of_factor) = (total + sent[i], of_factor + sent[i] * others);
        }
        for i in 0..GAP {
            back[usize::from(line[i])].add((total - sent[i]) * factor);
        }
        of_bias = of_bias + total;
    }
    gradients[0].add(of_factor);
    gradients[1].add(of_bias);
}
