//! Times, sizes and efforts, as every front end takes them.

use std::str::FromStr;
use std::time::Duration;

use crate::notation::{NotationError, quote, unreadable};
use crate::solver::Distance;

/// A time in seconds, which may be infinite.
pub fn duration(seconds: f64) -> Result<Duration, NotationError> {
    match seconds >= 0.0 {
        true => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        false => Err(unreadable!(
            "a time must be 0 seconds or more, and cannot be negative or NaN: {seconds}"
        )),
    }
}

/// Reads a size in bytes, or with a unit that is a power of 1024: `64K`, `512MB`, `1.5GiB`.
pub fn bytes(text: &str) -> Result<usize, NotationError> {
    const LEAST: f64 = 1024.0 * 64.0;
    const ADVICE: &str = "give a size such as 512M or 4G";
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_lowercase();
    let prefix = (unit.strip_suffix("ib").or(unit.strip_suffix('b'))).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|&known| known == prefix);
    let size = number.trim().parse::<f64>().ok().zip(power);
    match size.map(|(number, power)| number * 1024f64.powi(power as i32)) {
        Some(bytes @ LEAST..) => Ok(bytes as usize),
        Some(0.0..) => Err(unreadable!(
            "the least is 64K, and a bare number counts bytes: {ADVICE}"
        )),
        _ => Err(unreadable!("{ADVICE}")),
    }
}

/// Reads `auto`, `exact` or `off`.
impl FromStr for Distance {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Distance, NotationError> {
        match text {
            "auto" => Ok(Distance::Auto),
            "exact" => Ok(Distance::Exact),
            "off" => Ok(Distance::Off),
            _ => Err(unreadable!(
                "{} is not a distance: choose auto, exact or off",
                quote(text)
            )),
        }
    }
}
