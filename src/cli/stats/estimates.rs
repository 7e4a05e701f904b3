//! Sampled statistics for people, each with its interval.

use linesum::{ByOutcome, Estimates, Interval, PlyEstimates, Stats};

use super::text::{Row, table};
use crate::cli::output::grouped;

/// What the exact tables lack.
pub fn sections(stats: &Stats, estimates: &Estimates) -> Vec<String> {
    let legend = "A figure with ~ is estimated from a sample, and has a 95% interval. The others are exact.\n";
    let mut sections = vec![legend.to_owned()];
    if !stats.has_every_ply() {
        sections.push(summary(estimates));
    }
    let counts = if stats.has_every_ply() {
        [].as_slice()
    } else {
        &["Positions", "Games ending"]
    };
    let headings = [&["Ply"], counts, &["X wins", "O wins", "Draws"]].concat();
    let rows = estimates.by_ply.iter().map(|ply| {
        let figures = [ply.positions, ply.games]
            .map(with_margin)
            .into_iter()
            .take(counts.len());
        Row::of(
            [ply.ply.to_string()]
                .into_iter()
                .chain(figures)
                .chain(shares(ply)),
        )
    });
    sections.push(table(&Vec::from_iter(
        [Row::of(headings)].into_iter().chain(rows),
    )));
    sections
}

fn summary(estimates: &Estimates) -> String {
    let row = |label: &str, figure: Interval, written: &dyn Fn(f64) -> String| {
        let range = format!("{} to {}", written(figure.low), written(figure.high));
        match figure.is_exact() {
            true => Row::of([label.into(), written(figure.value)]),
            false => Row::of([label.into(), format!("~{}", written(figure.value)), range]),
        }
    };
    let count = |label, figure: Interval| {
        row(label, figure, &|number| {
            scientific(number, figure.exponent, 3)
        })
    };
    let chance = |label, figure| row(label, figure, &|share| format!("{:.2}%", 100.0 * share));
    let ByOutcome { x, o, draw } = estimates.random_play;
    table(&[
        Row::of(["", "Total", "Interval"]),
        count("Positions", estimates.positions),
        count("Games", estimates.games),
        chance("Random play: X wins", x),
        chance("  O wins", o),
        chance("  a draw", draw),
        row("  its mean length", estimates.random_length, &|plies| {
            format!("{plies:.2}")
        }),
    ])
}

/// A number times a power of ten, as in `4.53e12`.
fn scientific(number: f64, exponent: u32, decimals: usize) -> String {
    let text = format!("{number:.decimals$e}");
    match text
        .split_once('e')
        .map(|(digits, power)| (digits, power.parse::<i64>()))
    {
        Some((digits, Ok(power))) if number > 0.0 => {
            format!("{digits}e{}", power + i64::from(exponent))
        }
        _ => "0".into(),
    }
}

/// As in `~4.53e12 ±0.4%`, or with the factor by which a rough figure may be off.
fn with_margin(figure: Interval) -> String {
    let factor = (figure.high / figure.value).max(figure.value / figure.low);
    let [value, high] =
        [figure.value, figure.high].map(|number| scientific(number, figure.exponent, 2));
    match factor {
        _ if figure.is_exact() && figure.value < 1e15 => grouped(figure.value),
        _ if figure.is_exact() => value,
        ..1.1 => format!("~{value} ±{:.1}%", (1000.0 * (factor - 1.0)).ceil() / 10.0),
        ..1.5 => format!("~{value} ±{:.0}%", 100.0 * (factor - 1.0)),
        ..100.0 => format!("~{value} ×÷{factor:.1}"),
        _ => format!("~0 to {high}"),
    }
}

/// Each result's share of a ply's positions.
fn shares(ply: &PlyEstimates) -> Vec<String> {
    let all = ply.positions;
    let share = |count: Interval| {
        let percent = |part: f64, whole: f64| {
            if part > 0.0 {
                100.0 * part / whole
            } else {
                0.0
            }
        };
        match count.is_exact() {
            true => format!("{:.1}%", percent(count.value, all.value)),
            false => format!(
                "~{:.0}–{:.0}%",
                percent(count.low, all.low).floor(),
                percent(count.high, all.high).ceil().min(100.0)
            ),
        }
    };
    (ply.by_result
        .iter()
        .flat_map(|counts| [counts.x, counts.o, counts.draw]))
    .map(share)
    .collect()
}
