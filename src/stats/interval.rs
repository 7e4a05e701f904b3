//! Intervals of 95%, and the sums that they are made from.

use std::f64::consts::LN_10;

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// The normal distribution's quantile for 95%.
const Z: f64 = 1.96;
/// If none of n draws shows something, its chance is below this over n, at 97.5%.
pub(super) const UNSEEN: f64 = 3.7;
/// Figures with a higher natural logarithm are near the end of a float's range.
const LARGEST_LN: f64 = 300.0 * LN_10;

/// A figure, and a 95% interval for it. An exact figure is its own interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// All three are to be multiplied by ten to this power. It is 0 unless they outgrow a float, as
    /// gomoku's games do. In JSON they are then strings, such as `"2.5e400"`.
    pub exponent: u32,
}

impl Interval {
    /// Whether the figure is known, and not estimated.
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    pub(super) fn new([value, low, high]: [f64; 3]) -> Interval {
        Interval {
            value,
            low,
            high,
            exponent: 0,
        }
    }

    pub(super) fn exact(value: f64) -> Interval {
        Interval::new([value; 3])
    }

    /// From the natural logarithms of the value and of both ends.
    pub(super) fn from_logs(logs: [f64; 3]) -> Interval {
        let scale = if logs[0].is_finite() {
            logs[0].max(logs[2] - LARGEST_LN)
        } else {
            logs[2]
        };
        let exponent = if logs[2] > LARGEST_LN {
            (scale / LN_10) as u32
        } else {
            0
        };
        let figures = logs.map(|ln| (ln - f64::from(exponent) * LN_10).exp());
        Interval {
            exponent,
            ..Interval::new(figures)
        }
    }

    /// Wilson's interval for a share of this many draws.
    pub(super) fn of_share(share: f64, draws: f64) -> Interval {
        let pull = Z * Z / draws;
        let spread = (pull * share * (1.0 - share).max(0.0) + pull * pull / 4.0).sqrt();
        let end = |spread: f64| (share + pull / 2.0 + spread) / (1.0 + pull);
        Interval::new([
            share,
            end(-spread).clamp(0.0, share),
            end(spread).min(1.0).max(share),
        ])
    }

    /// The normal interval for the mean of some numbers, each given with how often it was drawn.
    pub(super) fn of_mean(numbers: impl Iterator<Item = (f64, f64)> + Clone) -> Interval {
        let moment = |power| {
            numbers
                .clone()
                .map(|(number, times)| f64::powi(number, power) * times)
                .sum::<f64>()
        };
        let (draws, mean) = (moment(0), moment(1) / moment(0));
        let variance = (moment(2) / draws - mean * mean).max(0.0);
        let spread = Z * (variance / draws).sqrt() + UNSEEN / draws;
        Interval::new([mean, mean - spread, mean + spread])
    }
}

impl Serialize for Interval {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_struct("Interval", 3)?;
        for (key, figure) in [
            ("value", self.value),
            ("low", self.low),
            ("high", self.high),
        ] {
            match self.exponent {
                0 => keys.serialize_field(key, &figure)?,
                exponent => keys.serialize_field(key, &format_args!("{figure:.6}e{exponent}"))?,
            }
        }
        keys.end()
    }
}

/// The natural logarithm of a sum, from those of its terms.
pub(super) fn ln_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    match logs.clone().fold(f64::NEG_INFINITY, f64::max) {
        f64::NEG_INFINITY => f64::NEG_INFINITY,
        largest => largest + logs.map(|ln| (ln - largest).exp()).sum::<f64>().ln(),
    }
}

/// The mean of independent estimates, and both ends of its interval, all as natural logarithms. They
/// rest on this many draws in all. Such estimates are skewed, so the interval is even in the logarithm.
pub(super) fn ln_mean(logs: impl ExactSizeIterator<Item = f64> + Clone, draws: usize) -> [f64; 3] {
    let count = logs.len() as f64;
    let mean = ln_sum(logs.clone()) - count.ln();
    if mean == f64::NEG_INFINITY {
        return [mean; 3];
    }
    let variance = logs.map(|ln| (ln - mean).exp_m1().powi(2)).sum::<f64>() / (count - 1.0);
    // Student's quantile, nearly. The last term allows for what no draw has shown.
    let spread = (Z + 2.5 / (count - 1.0)) * (variance / count).sqrt() + UNSEEN / draws as f64;
    [mean, mean - spread, mean + spread]
}
