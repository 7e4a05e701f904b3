//! Gradient descent on the network's weights, by Adam.

use std::array::from_fn;

use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use super::sample::Sample;
use crate::estimate::curve::sigmoid;
use crate::estimate::network::{FEATURES, UNIT, dot, layout, squash};
use crate::estimate::pattern::Pattern;
use crate::game::Side;
use crate::params::estimate::training::{DRAW_WEIGHT, MOST_WEIGHT, POLICY_WEIGHT};
use crate::params::estimate::{CHANNELS, HIDDEN};

/// After the network's weights come a vector for each own threat, and one for each of the other
/// side's. A pattern's vector is its own plus those two, so that rare patterns learn from others.
const SHARED: usize = layout::LEN;
const PARAMETERS: usize = SHARED + 2 * 16 * CHANNELS;

/// The parameters whose sum is one feature of a pattern's vector.
fn parts(pattern: usize, feature: usize) -> [usize; 3] {
    let side = [Side::X, Side::O][feature / CHANNELS];
    let (seen, channel) = (
        Pattern(pattern as u8).seen_by(side).index(),
        feature % CHANNELS,
    );
    let shared = |row: usize| SHARED + row * CHANNELS + channel;
    [
        seen * CHANNELS + channel,
        shared(seen % 16),
        shared(16 + seen / 16),
    ]
}

pub(super) struct Fitter {
    parameters: Vec<f32>,
    /// Running means of each gradient, and of its square.
    moments: Vec<[f32; 2]>,
    steps: i32,
}

impl Fitter {
    pub fn new(rng: &mut Rng) -> Fitter {
        let spread = |at: usize| match at {
            ..layout::POLICY => 0.02,
            layout::POLICY..layout::LAYER | SHARED.. => 0.15,
            _ => 0.25,
        };
        let random = |at| spread(at) * (2.0 * rng.f32() - 1.0);
        Fitter {
            parameters: (0..PARAMETERS).map(random).collect(),
            moments: vec![[0.0; 2]; PARAMETERS],
            steps: 0,
        }
    }

    /// The weights as the search reads them.
    pub fn rounded(&self) -> Vec<i16> {
        let pass = Pass::new(&self.parameters);
        let vectors = pass.vectors.iter().flat_map(|vector| &vector[..CHANNELS]);
        let weights = vectors.chain(&self.parameters[layout::POLICY..layout::LEN]);
        weights.map(|w| (w * UNIT).round() as i16).collect()
    }

    /// The mean losses of the value and of the policy.
    pub fn loss(&self, samples: &[Sample]) -> [f32; 2] {
        let mut pass = Pass::new(&self.parameters);
        samples.iter().for_each(|sample| pass.learn(sample));
        pass.loss.map(|loss| loss / samples.len().max(1) as f32)
    }

    pub fn step<'a>(&mut self, batch: impl Iterator<Item = &'a Sample>, rate: f32) {
        const DECAYS: [f32; 2] = [0.9, 0.995];
        let mut pass = Pass::new(&self.parameters);
        batch.for_each(|sample| pass.learn(sample));
        let gradients = pass.gradients();
        self.steps += 1;
        let [first, second] = DECAYS.map(|decay| 1.0 - decay.powi(self.steps));
        let each = self.parameters.iter_mut().zip(&mut self.moments);
        for ((parameter, [mean, square]), gradient) in each.zip(gradients) {
            // The small addend keeps unused means from becoming denormal, which is slow.
            let gradient = gradient + 1e-12;
            *mean += (1.0 - DECAYS[0]) * (gradient - *mean);
            *square += (1.0 - DECAYS[1]) * (gradient * gradient - *square);
            *parameter -= rate * (*mean / first) / ((*square / second).sqrt() + 1e-2);
            *parameter = parameter.clamp(-MOST_WEIGHT, MOST_WEIGHT);
        }
    }
}

/// The network in floating point, with the gradients and losses of the samples so far.
struct Pass<'a> {
    parameters: &'a [f32],
    vectors: Vec<[f32; FEATURES]>,
    gradients: Vec<f32>,
    vector_gradients: Vec<[f32; FEATURES]>,
    loss: [f32; 2],
    /// For each group of the present sample, its features and its policy.
    features: Vec<[f32; FEATURES]>,
    policy: Vec<f32>,
}

#[inline(always)]
fn row<const N: usize>(numbers: &[f32], at: usize) -> [f32; N] {
    *numbers[at..].first_chunk().expect("the layout holds it")
}

#[inline(always)]
fn add_scaled<const N: usize>(to: &mut [f32], scale: f32, from: &[f32; N]) {
    let mut sum: [f32; N] = row(to, 0);
    for i in 0..N {
        sum[i] += scale * from[i];
    }
    to[..N].copy_from_slice(&sum);
}

impl<'a> Pass<'a> {
    fn new(parameters: &'a [f32]) -> Pass<'a> {
        let vector =
            |pattern| from_fn(|i| parts(pattern, i).iter().map(|&at| parameters[at]).sum());
        Pass {
            parameters,
            vectors: (0..Pattern::COUNT).map(vector).collect(),
            gradients: vec![0.0; PARAMETERS],
            vector_gradients: vec![[0.0; FEATURES]; Pattern::COUNT],
            loss: [0.0; 2],
            features: Vec::new(),
            policy: Vec::new(),
        }
    }

    fn gradients(mut self) -> Vec<f32> {
        for (pattern, vector) in self.vector_gradients.iter().enumerate() {
            for (i, gradient) in vector.iter().enumerate() {
                (parts(pattern, i).iter()).for_each(|&at| self.gradients[at] += gradient);
            }
        }
        self.gradients
    }

    fn learn(&mut self, sample: &Sample) {
        dispatch!(Level::new(), _ => {
            let totals = self.forward(sample);
            let by_total = self.learn_outputs(sample, &totals);
            self.learn_policy(sample);
            self.backward(sample, &by_total);
        });
    }

    /// Finds each group's features and logit, and returns the features' totals.
    #[inline(always)]
    fn forward(&mut self, sample: &Sample) -> [f32; FEATURES] {
        let (mut totals, mut patterns) = ([0.0; FEATURES], sample.patterns.iter());
        let policy = row(self.parameters, layout::POLICY);
        self.features.clear();
        self.policy.clear();
        for group in &sample.groups {
            let mut features = [0.0; FEATURES];
            for pattern in patterns.by_ref().take(group.pattern_count.into()) {
                add_scaled(&mut features, 1.0, &self.vectors[pattern.index()]);
            }
            for feature in &mut features {
                *feature = if *feature > 0.0 { *feature } else { 0.0 };
            }
            add_scaled(&mut totals, group.cells.into(), &features);
            self.policy.push(if group.moves > 0 {
                dot(&features, &policy)
            } else {
                f32::MIN
            });
            self.features.push(features);
        }
        totals
    }

    /// Learns the score and the draw, and returns the gradient by each total.
    #[inline(always)]
    fn learn_outputs(&mut self, sample: &Sample, totals: &[f32; FEATURES]) -> [f32; FEATURES] {
        let at = |input: usize| layout::LAYER + input * HIDDEN;
        let inputs: [f32; FEATURES + 1] = from_fn(|i| totals.get(i).map_or(1.0, |&t| squash(t)));
        let mut hidden = [0.0; HIDDEN];
        for (i, &input) in inputs.iter().enumerate() {
            add_scaled::<HIDDEN>(&mut hidden, input, &row(self.parameters, at(i)));
        }
        let hidden = hidden.map(|sum| sum.max(0.0));

        let mut by_hidden = [0.0; HIDDEN];
        let targets = [(sample.value, 1.0), (sample.is_draw.into(), DRAW_WEIGHT)];
        for (output, (target, weight)) in targets.into_iter().enumerate() {
            let at = layout::OUTPUTS + output * HIDDEN;
            let weights = row(self.parameters, at);
            let logit = dot(&hidden, &weights);
            let error = weight * (sigmoid(logit.into()) as f32 - target);
            add_scaled(&mut self.gradients[at..], error, &hidden);
            add_scaled(&mut by_hidden, error, &weights);
            if output == 0 {
                self.loss[0] += (-logit.abs()).exp().ln_1p() + logit.max(0.0) - target * logit;
            }
        }
        let by_hidden: [f32; HIDDEN] =
            from_fn(|i| if hidden[i] > 0.0 { by_hidden[i] } else { 0.0 });
        for (i, &input) in inputs.iter().enumerate() {
            add_scaled(&mut self.gradients[at(i)..], input, &by_hidden);
        }
        let squash_slope = |total: f32| 0.125 / (total + 1.0).sqrt();
        from_fn(|i| dot(&by_hidden, &row(self.parameters, at(i))) * squash_slope(totals[i]))
    }

    /// Replaces each group's logit with the gradient by it.
    #[inline(always)]
    fn learn_policy(&mut self, sample: &Sample) {
        let Some(best) = sample.best else {
            return self.policy.fill(0.0);
        };
        let top = self.policy.iter().copied().fold(f32::MIN, f32::max);
        self.loss[1] += top - self.policy[best];
        for (logit, group) in self.policy.iter_mut().zip(&sample.groups) {
            *logit = f32::from(group.moves) * (*logit - top).max(-30.0).exp();
        }
        let sum: f32 = self.policy.iter().sum();
        self.loss[1] += sum.ln();
        (self.policy.iter_mut()).for_each(|share| *share *= POLICY_WEIGHT / sum);
        self.policy[best] -= POLICY_WEIGHT;
    }

    #[inline(always)]
    fn backward(&mut self, sample: &Sample, by_total: &[f32; FEATURES]) {
        let policy: [f32; FEATURES] = row(self.parameters, layout::POLICY);
        let (mut by_policy, mut patterns) = ([0.0; FEATURES], sample.patterns.iter());
        for ((group, features), &by_logit) in
            sample.groups.iter().zip(&self.features).zip(&self.policy)
        {
            add_scaled(&mut by_policy, by_logit, features);
            let mut by_sum = [0.0; FEATURES];
            for i in 0..FEATURES {
                let gradient = f32::from(group.cells) * by_total[i] + by_logit * policy[i];
                by_sum[i] = if features[i] > 0.0 { gradient } else { 0.0 };
            }
            for pattern in patterns.by_ref().take(group.pattern_count.into()) {
                add_scaled(&mut self.vector_gradients[pattern.index()], 1.0, &by_sum);
            }
        }
        add_scaled(&mut self.gradients[layout::POLICY..], 1.0, &by_policy);
    }
}
