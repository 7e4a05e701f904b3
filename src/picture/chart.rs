//! Figures by ply, as lines that differ in their markers and dashes as well as in colour.

use super::figure::{At, FAINT, Figure, Font, INK, PAPER, RULE, circle, strokes};

pub(super) const WIDTH: f32 = 430.0;
/// The left, top, right and bottom edges of the plot.
const PLOT: [f32; 4] = [48.0, 8.0, WIDTH - 14.0, 218.0];
/// Each series' colour, its dashes, and its marker's corners. A circle has none.
const STYLES: [(&str, &str, usize); 4] = [
    ("#1d4fc4", "none", 0),
    ("#b34700", "6 4", 4),
    ("#4a4f5c", "1 4", 3),
    ("#116b3c", "9 4 1 4", 5),
];

/// A figure at one ply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    ply: usize,
    pub(super) value: f64,
    interval: Option<[f64; 2]>,
}

impl Point {
    /// An exact figure.
    pub fn new(ply: usize, value: f64) -> Point {
        Point {
            ply,
            value,
            interval: None,
        }
    }

    /// Makes it an estimate, with a hollow marker and an error bar, unless the two ends are equal.
    #[must_use]
    pub fn between(self, low: f64, high: f64) -> Point {
        let interval = (low < high).then_some([low, high]);
        Point { interval, ..self }
    }
}

/// Series of figures by ply, for [`Picture::charts`](super::Picture::charts).
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart {
    title: String,
    series: Vec<(String, Vec<Point>)>,
    is_logarithmic: bool,
}

impl Chart {
    /// A chart with no series yet, whose scale is linear and starts at 0.
    pub fn new(title: impl Into<String>) -> Chart {
        Chart {
            title: title.into(),
            series: Vec::new(),
            is_logarithmic: false,
        }
    }

    /// Adds a series, in the order of its plies. Points that the scale cannot show are left out.
    pub fn series(
        mut self,
        name: impl Into<String>,
        points: impl IntoIterator<Item = Point>,
    ) -> Chart {
        self.series
            .push((name.into(), points.into_iter().collect()));
        self
    }

    /// Sets whether the scale is logarithmic.
    pub fn log_scale(self, is_logarithmic: bool) -> Chart {
        Chart {
            is_logarithmic,
            ..self
        }
    }

    /// A value's place on the scale, if it has one.
    fn scaled(&self, value: f64) -> Option<f64> {
        let scaled = if self.is_logarithmic {
            value.log10()
        } else {
            value
        };
        (scaled.is_finite() && value >= 0.0).then_some(scaled)
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &Point> {
        let points = self.series.iter().flat_map(|(_, points)| points);
        points.filter(|point| self.scaled(point.value).is_some())
    }

    pub(super) fn figure(&self) -> Figure {
        let [left, top, right, bottom] = PLOT;
        let values = self
            .points()
            .flat_map(|p| [p.value, p.interval.map_or(p.value, |i| i[1])]);
        let values = values.filter_map(|value| self.scaled(value));
        let (least, most) = values.fold((0.0, 0.0), |(a, b), v| (v.min(a), v.max(b)));
        let step = match self.is_logarithmic {
            true => round_step((most - least) / 6.0).max(1.0),
            false => round_step(most / 5.0),
        };
        let ticks = ((least / step).floor(), (most / step).ceil().max(1.0));
        let last = self
            .points()
            .map(|point| point.ply)
            .max()
            .unwrap_or(0)
            .max(1);
        let x = |ply: usize| left + 8.0 + (right - left - 8.0) * (ply as f32 / last as f32);
        let y = |scaled: f64| {
            let share = ((scaled / step - ticks.0) / (ticks.1 - ticks.0)).clamp(0.0, 1.0);
            bottom - (bottom - top) * share as f32
        };

        let mut figure = Figure::sized(WIDTH, bottom + 34.0);
        for scaled in (ticks.0 as i32..=ticks.1 as i32).map(|tick| f64::from(tick) * step) {
            let text = if self.is_logarithmic {
                power(scaled)
            } else {
                compact(scaled)
            };
            figure.add(strokes(
                [[(left, y(scaled)), (right, y(scaled))]],
                RULE,
                0.7,
            ));
            figure.add(Font::NOTE.text(&text, (left - 6.0, y(scaled)), "end"));
        }
        for ply in (0..=last).step_by(round_step(last as f64 / 12.0).max(1.0) as usize) {
            figure.add(Font::NOTE.text(&ply.to_string(), (x(ply), bottom + 13.0), "middle"));
        }
        figure.add(Font::NOTE.text("ply", ((left + right) / 2.0, bottom + 27.0), "middle"));
        figure.add(strokes([[(left, bottom), (right, bottom)]], FAINT, 1.0));

        let mut legend = Vec::new();
        for ((name, points), &style) in self.series.iter().zip(STYLES.iter().cycle()) {
            let place = |point: &Point| Some((x(point.ply), y(self.scaled(point.value)?)));
            let places = Vec::from_iter(points.iter().filter_map(place));
            if !places.is_empty() {
                figure.add(strokes([places], style.0, 1.5).set("stroke-dasharray", style.1));
            }
            let radius = if last > 60 { 1.8 } else { 3.4 };
            for (point, at) in points
                .iter()
                .filter_map(|point| Some((point, place(point)?)))
            {
                if let Some(ends) = point.interval {
                    let [low, high] = ends.map(|end| self.scaled(end).map_or(bottom, y));
                    let cap = |y| [(at.0 - radius, y), (at.0 + radius, y)];
                    let bar = [[(at.0, low), (at.0, high)], cap(low), cap(high)];
                    figure.add(strokes(bar, style.0, 1.0));
                }
                marker(&mut figure, at, radius, style, point.interval.is_some());
            }
            figure.words.push(in_words(name, points));
            legend.push(key(name, style));
        }
        let has_estimates = self.points().any(|point| point.interval.is_some());
        let note = if has_estimates { ESTIMATES } else { "" };
        let parts = [
            Font::HEADING.paragraph(&self.title, WIDTH),
            Figure::flow(legend, WIDTH),
            figure,
            Font::NOTE.paragraph(note, WIDTH),
        ];
        Figure::stack(4.0, parts)
    }
}

const ESTIMATES: &str = "Hollow markers are estimates, and their bars show the intervals.";

fn marker(
    figure: &mut Figure,
    (x, y): At,
    radius: f32,
    style: (&str, &str, usize),
    is_hollow: bool,
) {
    let (colour, _, corners) = style;
    let fill = if is_hollow { PAPER } else { colour };
    let corner = |index: usize| {
        let (sin, cos) = (std::f32::consts::TAU * index as f32 / corners as f32).sin_cos();
        (x + 1.25 * radius * sin, y - 1.25 * radius * cos)
    };
    match corners {
        0 => figure.add(circle((x, y), radius, fill).set("stroke", colour)),
        _ => figure.add(
            strokes([Vec::from_iter((0..=corners).map(corner))], colour, 1.0).set("fill", fill),
        ),
    }
}

/// A series' entry in the legend.
fn key(name: &str, style: (&str, &str, usize)) -> Figure {
    let font = Font::new(12.0, INK);
    let mut key = Figure::sized(36.0 + font.width(name), 16.0);
    key.add(strokes([[(0.0, 8.0), (30.0, 8.0)]], style.0, 1.5).set("stroke-dasharray", style.1));
    marker(&mut key, (15.0, 8.0), 3.4, style, false);
    key.add(font.text(name, (36.0, 8.0), "start"));
    key
}

fn in_words(name: &str, points: &[Point]) -> String {
    let point = |point: &Point| match point.interval {
        None if point.value < 1e15 => format!("{} at ply {}", point.value, point.ply),
        _ => format!("about {:.2e} at ply {}", point.value, point.ply),
    };
    format!(
        "{name}: {}.",
        Vec::from_iter(points.iter().map(point)).join(", ")
    )
}

/// The least of 1, 2, 5, 10 and so on, or of their tenths, that is at least `least`.
fn round_step(least: f64) -> f64 {
    let unit = 10f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0, 10.0].into_iter().map(|digit| digit * unit);
    steps
        .find(|&step| step >= least && step.is_normal())
        .unwrap_or(1.0)
}

/// As in `0.25`, `40k` or `1.5M`.
fn compact(value: f64) -> String {
    let thousands = (value.max(1.0).log10() / 3.0 + 1e-9) as usize;
    match ["", "k", "M", "G"].get(thousands) {
        Some(unit) => format!("{}{unit}", (value / 1000f64.powi(thousands as i32)) as f32),
        None => format!("{:e}", value as f32),
    }
}

/// Ten to this power, as in `100` or `10¹²`.
fn power(exponent: f64) -> String {
    let raise = |c: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(c.to_digit(10)? as usize);
    match exponent as i32 {
        small @ 0..=2 => 10i32.pow(small as u32).to_string(),
        other => "10"
            .chars()
            .chain(other.to_string().chars().map(|c| raise(c).unwrap_or('⁻')))
            .collect(),
    }
}
