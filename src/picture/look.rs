//! How a game's board and pieces usually look. In each look the sides differ in shape or in shade.

use super::figure::{At, Figure, Font, INK, PAPER, circle, rectangle, short, strokes};
use crate::game::{Game, Side};

const X_INK: &str = "#1d4fc4";
const O_INK: &str = "#b34700";
const RED: &str = "#b81d24";
const YELLOW: &str = "#ffd83d";
const FRAME: &str = "#5b93ea";
const WOOD: &str = "#f2d9a0";
const BLACK: &str = "#16181d";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    /// Crosses and rings in a grid.
    Marks,
    /// Red and yellow discs in a frame.
    Discs,
    /// Black and white stones where lines cross.
    Stones,
}

impl Look {
    pub fn of(game: &Game) -> Look {
        let shape = game.shape();
        match shape.sides().len() {
            2 if game.rules().gravity => Look::Discs,
            2 if game.k() >= 5 && shape.sides().all(|side| side >= 8) => Look::Stones,
            _ => Look::Marks,
        }
    }

    /// As in `X (black)`.
    pub fn name(self, side: Side) -> String {
        let colours = match self {
            Look::Marks => return side.to_string(),
            Look::Discs => ["red, dark", "yellow, light"],
            Look::Stones => ["black", "white"],
        };
        format!("{side} ({})", colours[side as usize])
    }

    /// What an empty cell shows, and so what a label stands on.
    pub fn ground(self) -> &'static str {
        if self == Look::Stones { WOOD } else { PAPER }
    }

    /// The colour of the band behind a line, and its width in cells.
    pub fn band(self) -> (&'static str, f32) {
        match self {
            Look::Marks => ("#d5e8c4", 0.8),
            Look::Discs => (BLACK, 1.0),
            Look::Stones => ("#2e9e4f", 1.16),
        }
    }

    /// One empty layer, with cells of this size.
    pub fn surface(self, [columns, rows]: [usize; 2], size: f32) -> Figure {
        let (width, height) = (columns as f32 * size, rows as f32 * size);
        let mut figure = Figure::sized(width, height);
        // Lines run between the cells, or through them.
        let grid = |inset: f32, more: usize| {
            let step = move |index: usize| inset + index as f32 * size;
            let down =
                (0..columns + more).map(move |x| [(step(x), inset), (step(x), height - inset)]);
            down.chain((0..rows + more).map(move |y| [(inset, step(y)), (width - inset, step(y))]))
        };
        let centre = |index: usize| (index as f32 + 0.5) * size;
        match self {
            Look::Marks => figure.add(strokes(grid(0.0, 1), "#8a8f9c", (size / 45.0).max(0.6))),
            Look::Discs => {
                let frame = rectangle((0.0, 0.0), (width, height), FRAME);
                figure.add(frame.set("rx", short(0.15 * size)));
                for (x, y) in (0..columns).flat_map(|x| (0..rows).map(move |y| (x, y))) {
                    figure.add(circle((centre(x), centre(y)), 0.4 * size, PAPER));
                }
            }
            Look::Stones => {
                figure.add(rectangle((0.0, 0.0), (width, height), WOOD));
                figure.add(strokes(grid(size / 2.0, 0), "#6b5a36", size / 36.0));
                if columns == rows && columns % 2 == 1 && columns >= 13 {
                    let (near, middle, far) = (3, columns / 2, columns - 4);
                    let corners = [(near, near), (near, far), (far, near), (far, far)];
                    for (x, y) in corners.into_iter().chain([(middle, middle)]) {
                        figure.add(circle((centre(x), centre(y)), 0.1 * size, "#6b5a36"));
                    }
                }
            }
        }
        figure
    }

    /// A piece in a cell of this size, with a number or a sign on it unless that is empty.
    pub fn piece(self, side: Side, (x, y): At, size: f32, text: &str) -> Figure {
        let mut figure = Figure::default();
        let (fills, radius) = match self {
            Look::Marks => return mark(side, (x, y), size, text),
            Look::Discs => ([RED, YELLOW], 0.4),
            Look::Stones => ([BLACK, PAPER], 0.46),
        };
        let disc = circle((x, y), radius * size, fills[side as usize]);
        figure.add(
            disc.set("stroke", BLACK)
                .set("stroke-width", short(size / 32.0)),
        );
        if !text.is_empty() {
            let scale = if text.len() > 2 { 0.38 } else { 0.48 };
            let font = Font::new(scale * size, [PAPER, BLACK][side as usize]).bold();
            figure.add(font.text(text, (x, y), "middle"));
        }
        figure
    }
}

/// A cross or a ring. With text it is smaller, and makes room for it.
fn mark(side: Side, (x, y): At, size: f32, text: &str) -> Figure {
    let mut figure = Figure::default();
    let (shift, reach) = if text.is_empty() {
        (0.0, 0.25)
    } else {
        (0.11, 0.18)
    };
    let (corner, reach) = ((x + 0.27 * size, y + 0.29 * size), reach * size);
    let (x, y, width) = (x - shift * size, y - shift * size, 0.36 * reach);
    match side {
        Side::X => {
            let stroke = |rise: f32| [(x - reach, y - rise), (x + reach, y + rise)];
            figure.add(strokes([reach, -reach].map(stroke), X_INK, width));
        }
        Side::O => {
            let ring = circle((x, y), 1.1 * reach, "none").set("stroke", O_INK);
            figure.add(ring.set("stroke-width", short(width)));
        }
    }
    if !text.is_empty() {
        figure.add(
            Font::new(0.32 * size, INK)
                .bold()
                .text(text, corner, "middle"),
        );
    }
    figure
}
