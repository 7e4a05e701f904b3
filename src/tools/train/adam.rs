//! Gradient descent on samples, by Adam.

use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::forward::{Activations, Nets, bytes_of, weights_of};
use super::gradients::{backward, transposed};
use super::sample::Sample;
use super::vector::Row;
use crate::search::network::{self, ROUNDS, WIDTH, rows};

const BATCH: usize = 128;

pub struct Adam {
    pub nets: Box<Nets>,
    /// Running means of the gradient, and of its square.
    moments: [Box<Nets>; 2],
}

fn zeros() -> Box<Nets> {
    Box::new([[Row::default(); rows::COUNT]; 2])
}

impl Adam {
    pub fn new(rng: &mut Rng) -> Adam {
        let mut nets = zeros();
        for net in nets.iter_mut() {
            let mut fill = |rows: &mut [Row], spread: f32| {
                for weight in rows.iter_mut().flat_map(|row| row.0.as_flattened_mut()) {
                    *weight = spread * (2.0 * rng.f32() - 1.0);
                }
            };
            fill(net, 0.03);
            fill(&mut net[..rows::POLICY], 0.4);
            for start in (0..ROUNDS).map(rows::round) {
                fill(&mut net[start + rows::LINES..start + rows::MESSAGES], 0.2);
            }
            // Start with proof numbers in the usual range.
            net[rows::HIDDEN_BIAS] = Row([[1.0; _]; _]);
            net[rows::LOG_PN] = Row([[1.0; _]; _]);
            net[rows::LOG_PN].0[0][..WIDTH / 4].fill(-1.0);
        }
        let moments = [zeros(), zeros()];
        Adam { nets, moments }
    }

    /// The weights as the search takes them.
    pub fn quantized(&self) -> Box<network::Nets> {
        network::quantized(&bytes_of(&self.nets))
    }

    /// Learns from `count` random samples. Returns the mean losses in the policy and in the proof number.
    pub fn train(
        &mut self,
        samples: &[Sample],
        count: usize,
        rate: f32,
        rng: &mut Rng,
    ) -> [f32; 2] {
        let mut losses = [0.0; 2];
        for _ in 0..count / BATCH {
            let batch: Vec<_> = (0..BATCH)
                .map(|_| &samples[rng.usize(..samples.len())])
                .collect();
            let halves = batch.par_chunks(BATCH / 2).map(|half| self.gradient(half));
            let mut halves: Vec<_> = halves.collect();
            let [(a, first), (b, second)] = &mut halves[..] else {
                unreachable!()
            };
            (0..2).for_each(|i| losses[i] += (first[i] + second[i]) / count as f32);
            let [means, squares] = self.moments.each_mut().map(|moment| weights_of(moment));
            let gradients = weights_of(a)
                .zip(weights_of(b))
                .map(|(a, b)| (*a + *b) / BATCH as f32);
            for (((weight, gradient), mean), square) in weights_of(&mut self.nets)
                .zip(gradients)
                .zip(means)
                .zip(squares)
            {
                // The small terms keep the means of unused weights from numbers so tiny that they are slow.
                *mean += 0.1 * (gradient + 1e-12 - *mean);
                *square += 0.01 * (gradient * gradient + 1e-12 - *square);
                *weight -= rate * (*mean / square.sqrt() + 0.01 * *weight);
            }
        }
        losses
    }

    fn gradient(&self, samples: &[&Sample]) -> (Box<Nets>, [f32; 2]) {
        let (mut gradients, mut losses, mut activations) =
            (zeros(), [0.0; 2], Activations::default());
        let back = self.nets.each_ref().map(transposed);
        for sample in samples {
            let side = sample.mover as usize;
            activations.make(&self.nets[side], &sample.graph);
            let (net, gradients) = (&back[side], &mut gradients[side]);
            let loss = dispatch!(Level::new(), simd => backward(simd, net, sample, &activations, gradients));
            (0..2).for_each(|i| losses[i] += loss[i]);
        }
        (gradients, losses)
    }
}

#[test]
fn the_gradient_foretells_the_change_in_the_loss() {
    use super::gradients::WEIGHT_OF_PN;
    use crate::search::board::wide::Layout;

    let layout = Layout::of(&crate::testing::game("11x11", 5, "")).unwrap();
    let (mut rng, mut samples) = (Rng::with_seed(1), Vec::new());
    let mut fit = Adam::new(&mut rng);
    while samples.len() < 12 {
        samples.extend(super::self_play::play(
            &layout,
            crate::game::Side::X,
            &fit.quantized(),
            super::Stage::first(0.0),
            &mut rng,
        ));
    }
    samples
        .iter_mut()
        .for_each(|sample| sample.log_pn = Some(20.0));
    let loss = |fit: &Adam| -> f32 {
        let losses = samples.iter().map(|sample| fit.gradient(&[sample]).1);
        let pn = |error: f32| error.min(12.0) * (error - error.min(12.0) / 2.0);
        losses
            .map(|[moves, error]| moves + WEIGHT_OF_PN * pn(error))
            .sum()
    };
    let (gradients, _) = fit.gradient(&Vec::from_iter(&samples));
    let gates = rows::round(1) + rows::LINES;
    let groups = [
        0..rows::POLICY,
        gates..gates + rows::MESSAGES,
        rows::POLICY..rows::COUNT,
    ];
    for group in groups {
        let squares = gradients.iter().flat_map(|net| &net[group.clone()]);
        let square: f32 = (squares.flat_map(|row| row.0.as_flattened()).map(|s| s * s)).sum();
        let mut step = |size: f32| {
            for (net, gradients) in fit.nets.iter_mut().zip(gradients.iter()) {
                for number in group.clone() {
                    let weights = net[number].0.as_flattened_mut().iter_mut();
                    (weights.enumerate()).for_each(|(i, w)| *w += size * gradients[number].at(i));
                }
            }
            loss(&fit)
        };
        let change = step(0.01 / square) - step(-0.02 / square);
        assert!((0.018..0.022).contains(&change), "{group:?}: {change}");
    }
}
