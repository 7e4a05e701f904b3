//! Fitting the [network of gravity](crate::search::gravity::network) to its own games, by Adam.
//!
//! Each round makes samples by [self-play](self_play), and then learns from the latest ones.

// Iterator adapters are not always inlined, and one that is not loses the vector instructions.
#![allow(clippy::needless_range_loop)]

use std::collections::VecDeque;

use fastrand::Rng;
use fearless_simd::{Level, dispatch, prelude::*};

use super::train::vector::{Row, Vector, multiply};
use super::{Error, Report};
use crate::game::Game;
use crate::search::gravity::network::{BLOCKS, Network, OUTPUT_SCALE, Prediction, rows};
use crate::search::gravity::self_play::{self, Sample};
use crate::search::network::{FEATURE_BITS, MATRIX_BITS, WIDTH};

/// The rounds that make the built-in weights for pegs.
pub const GRAVITY_ROUNDS: usize = 1500;
const SAMPLES_A_ROUND: usize = 20_000;
const SAMPLES_KEPT: usize = 2_000_000;
/// How often a sample is learnt from, on average.
const USES: usize = 3;
const BATCH: usize = 2048;
/// The highest learning rate. It falls to nothing.
const RATE: f32 = 0.004;
/// What an error in a size counts, beside one in the chance.
const WEIGHT_OF_SIZES: f32 = 0.15;
/// A larger error in a size pulls no harder.
const LARGE_ERROR: f32 = 3.0;

/// Returns the contents of a file of weights.
pub fn train_gravity(games: &[Game], rounds: usize, report: Report) -> Result<Vec<u8>, Error> {
    let mut rng = Rng::with_seed(1);
    let (mut fit, mut kept) = (Fit::new(&mut rng), VecDeque::new());
    for (round, game) in games.iter().cycle().take(rounds).enumerate() {
        let network = Network::new(&fit.bytes());
        let samples = self_play::samples(game, &network, SAMPLES_A_ROUND, &mut rng);
        kept.extend(samples.ok_or_else(|| {
            format!("{game} needs gravity, no other rule but a torus, and at most 128 cells and 256 lines")
        })?);
        kept.drain(..kept.len().saturating_sub(SAMPLES_KEPT));

        let progress = round as f32 / rounds as f32;
        let rate = RATE * (1.02 - progress).min(100.0 * progress + 0.1);
        let (batches, mut errors) = (USES * SAMPLES_A_ROUND / BATCH, [0.0; 2]);
        for _ in 0..batches {
            // Copying the batch first lets its reads from memory overlap.
            let batch = Vec::from_iter((0..BATCH).map(|_| kept[rng.usize(..kept.len())].clone()));
            let sums = fit.add_gradients(&batch);
            (0..2).for_each(|i| errors[i] += sums[i] / (batches * BATCH) as f32);
            dispatch!(Level::new(), _ => fit.step(rate));
        }
        if round % 50 == 49 {
            let [chance, size] = errors;
            report(format!(
                "round {}: squared error of the chance {chance:.4}, error of the size {size:.2}",
                round + 1
            ));
        }
    }
    Ok(fit.bytes())
}

struct Fit {
    weights: Vec<Row>,
    gradients: Vec<Row>,
    /// Running means of the gradient, and of its square.
    moments: [Vec<Row>; 2],
}

#[inline(always)]
fn numbers(rows: &mut [Row]) -> impl Iterator<Item = &mut f32> {
    rows.iter_mut().flat_map(|row| row.0.as_flattened_mut())
}

impl Fit {
    /// The features' weights start at zero, and so those that never occur take no room in a download.
    fn new(rng: &mut Rng) -> Fit {
        let zeros = vec![Row::default(); rows::COUNT];
        let mut weights = zeros.clone();
        numbers(&mut weights[rows::BIAS..]).for_each(|weight| *weight = 0.4 * rng.f32() - 0.2);
        numbers(&mut weights[rows::BIAS..][..BLOCKS]).for_each(|weight| *weight = 0.3);
        for head in [0, 1].map(rows::head) {
            weights[head + rows::HIDDEN_BIAS] = Row([[0.3; _]; _]);
        }
        Fit {
            weights,
            gradients: zeros.clone(),
            moments: [zeros.clone(), zeros],
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let matrices =
            [0, 1].map(|parity| rows::head(parity)..rows::head(parity) + rows::HIDDEN_BIAS);
        let mut bytes = Vec::new();
        for (number, row) in self.weights.iter().enumerate() {
            let is_matrix = matrices.iter().any(|rows| rows.contains(&number));
            let scale = (1 << if is_matrix { MATRIX_BITS } else { FEATURE_BITS }) as f32;
            let rounded = row
                .0
                .as_flattened()
                .iter()
                .map(|w| (w * scale).round() as i16);
            bytes.extend(rounded.flat_map(i16::to_le_bytes));
        }
        bytes
    }

    /// Returns the sums of the squared errors in the chance, and of the errors in the size.
    fn add_gradients(&mut self, samples: &[Sample]) -> [f32; 2] {
        let transposed: [[Vec<Row>; BLOCKS]; 2] = [0, 1].map(|parity| {
            std::array::from_fn(|block| {
                let matrix = &self.weights[rows::head(parity) + rows::MATRICES + block * WIDTH..];
                let mut columns = vec![Row::default(); WIDTH];
                for (i, number) in numbers(&mut columns).enumerate() {
                    *number = matrix[i % WIDTH].at(i / WIDTH);
                }
                columns
            })
        });
        let mut sums = [0.0; 2];
        for sample in samples {
            let transposed = &transposed[sample.0.parity];
            let errors = dispatch!(Level::new(), simd => self.backward(simd, sample, transposed));
            (0..2).for_each(|i| sums[i] += errors[i]);
        }
        sums
    }

    /// The first layer's sums and the hidden layer, both rectified, and the prediction.
    #[inline(always)]
    fn forward<S: Simd>(
        &self,
        simd: S,
        (features, _): &Sample,
    ) -> ([Row; BLOCKS], Row, Prediction) {
        let head = &self.weights[rows::head(features.parity)..];
        let (mut first, mut hidden) = ([Row::default(); BLOCKS], [head[rows::HIDDEN_BIAS]]);
        for block in 0..BLOCKS {
            let mut sum = self.weights[rows::BIAS + block].load(simd);
            for &number in &features.numbers {
                sum = sum + self.weights[usize::from(number) * BLOCKS + block].load(simd);
            }
            first[block] = sum.rectified().row();
            let matrix = &head[rows::MATRICES + block * WIDTH..];
            multiply(simd, matrix, &first[block..=block], &mut hidden);
        }
        let (hidden, mut outputs) = (hidden[0].load(simd).rectified(), [0.0; 3]);
        for i in 0..outputs.len() {
            outputs[i] = OUTPUT_SCALE * hidden.dot(head[rows::OUTPUTS + i].load(simd));
        }
        (first, hidden.row(), outputs.into())
    }

    #[inline(always)]
    fn backward<S: Simd>(
        &mut self,
        simd: S,
        sample: &Sample,
        transposed: &[Vec<Row>; BLOCKS],
    ) -> [f32; 2] {
        let ((features, target), (first, hidden, prediction)) =
            (sample, self.forward(simd, sample));
        let (head, chance) = (rows::head(features.parity), target.chance);
        let errors = [
            prediction.chance() - chance,
            chance * (prediction.proof - target.proof).clamp(-LARGE_ERROR, LARGE_ERROR),
            (1.0 - chance)
                * (prediction.disproof - target.disproof).clamp(-LARGE_ERROR, LARGE_ERROR),
        ];
        let mut of_hidden = Row::default();
        for i in 0..errors.len() {
            let error = Vector::splat(simd, errors[i] * if i == 0 { 1.0 } else { WEIGHT_OF_SIZES });
            self.gradients[head + rows::OUTPUTS + i].add(error * hidden.load(simd));
            of_hidden.add(error * self.weights[head + rows::OUTPUTS + i].load(simd));
        }
        let of_hidden = where_positive(simd, of_hidden, hidden);
        self.gradients[head + rows::HIDDEN_BIAS].add(of_hidden);
        for block in 0..BLOCKS {
            let matrix = &mut self.gradients[head + rows::MATRICES + block * WIDTH..][..WIDTH];
            for i in 0..WIDTH {
                matrix[i].add(of_hidden * Vector::splat(simd, first[block].at(i)));
            }
            let mut of_sum = [Row::default()];
            multiply(simd, &transposed[block], &[of_hidden.row()], &mut of_sum);
            let of_sum = where_positive(simd, of_sum[0], first[block]);
            self.gradients[rows::BIAS + block].add(of_sum);
            for &number in &features.numbers {
                self.gradients[usize::from(number) * BLOCKS + block].add(of_sum);
            }
        }
        [errors[0] * errors[0], errors[1].abs() + errors[2].abs()]
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) {
        let [means, squares] = &mut self.moments;
        for row in 0..rows::COUNT {
            let gradients = std::mem::take(&mut self.gradients[row]);
            let weights = self.weights[row].0.as_flattened_mut();
            let (mean, square) = (
                means[row].0.as_flattened_mut(),
                squares[row].0.as_flattened_mut(),
            );
            for i in 0..WIDTH {
                let gradient = gradients.at(i) / BATCH as f32;
                // The small terms keep the means of unused weights from numbers so tiny that they are slow.
                mean[i] += 0.1 * (gradient + 1e-15 - mean[i]);
                square[i] += 0.005 * (gradient * gradient + 1e-10 - square[i]);
                weights[i] -= rate * (mean[i] / square[i].sqrt() + 0.01 * weights[i]);
            }
        }
    }
}

/// The gradient before a rectifier, given the one after it and its output.
#[inline(always)]
fn where_positive<S: Simd>(simd: S, mut gradient: Row, output: Row) -> Vector<S> {
    let numbers = gradient.0.as_flattened_mut();
    for i in 0..WIDTH {
        numbers[i] = if output.at(i) > 0.0 { numbers[i] } else { 0.0 };
    }
    gradient.load(simd)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::game;

    #[test]
    fn learning_lowers_the_errors_and_the_search_predicts_what_was_learnt() {
        let (game, mut rng) = (game("5x4", 4, "gravity"), Rng::with_seed(1));
        let mut fit = Fit::new(&mut rng);
        let samples =
            self_play::samples(&game, &Network::new(&fit.bytes()), 500, &mut rng).unwrap();
        let errors = Vec::from_iter((0..100).map(|_| {
            let errors = fit.add_gradients(&samples);
            fit.step(RATE);
            errors
        }));
        assert!(
            (0..2).all(|i| 3.0 * errors[99][i] < errors[0][i]),
            "{errors:?}"
        );

        let network = Network::new(&fit.bytes());
        for sample in &samples {
            let rounded = network.predict(&sample.0);
            let (_, _, exact) = dispatch!(Level::new(), simd => fit.forward(simd, sample));
            let gap = (rounded.odds - exact.odds).abs() + (rounded.proof - exact.proof).abs();
            assert!(gap < 0.5, "{rounded:?} {exact:?}");
        }
    }

    #[test]
    fn a_game_without_the_partition_search_is_refused() {
        for (board, rules) in [("4x4", ""), ("4x4", "gravity misere"), ("8x8x4", "gravity")] {
            let error = train_gravity(&[game(board, 4, rules)], 1, &mut |_| ()).unwrap_err();
            assert!(error.to_string().contains("needs gravity"));
        }
    }
}
