//! Line sums around a board, each where its line points.

use std::collections::BTreeMap;

use super::figure::{At, FAINT, Figure, Font, INK, PAPER, circle, strokes};
use crate::game::{Cell, Position, Shape};
use crate::notation::Names;

/// Rows have their sums on the right, columns below, and diagonals at their upper ends.
const WAYS: [(isize, isize); 4] = [(1, 0), (0, 1), (-1, -1), (1, -1)];
/// How many of the lines that have no place at the edge are named.
const MOST_LISTED: usize = 12;

fn radius(size: f32) -> f32 {
    (0.25 * size).min(12.0)
}

/// The room that the sums need around cells of this size.
pub(super) fn rim(size: f32) -> f32 {
    4.2 * radius(size)
}

/// Where several lines share a place it shows the largest sum, and then none if that is 0.
pub(super) fn draw(
    figure: &mut Figure,
    position: &Position,
    size: f32,
    centre: impl Fn(Cell) -> At,
) {
    let (game, radius) = (position.game(), radius(size));
    let mut tracks: BTreeMap<_, Vec<i8>> = BTreeMap::new();
    for (line, &sum) in game.lines().zip(position.line_sums()) {
        if let Some(track) = track(game.shape(), line) {
            tracks.entry(track).or_default().push(sum);
        }
    }
    for ((last, (dx, dy)), sums) in tracks {
        let sum = sums
            .iter()
            .fold(0, |a: i8, &b| if b.abs() > a.abs() { b } else { a });
        if sum == 0 && sums.len() > 1 {
            continue;
        }
        // Diagonals end further out, clear of the rows' sums and of each other.
        let beyond = if dx == 0 || dy == 0 { 1.3 } else { 3.1 };
        let (x, y) = centre(last);
        let out = |length: f32| (x + dx as f32 * length, y + dy as f32 * length);
        let at = out(size / 2.0 + beyond * radius);
        let is_threat = usize::from(sum.unsigned_abs()) + 1 >= game.k();
        let (fill, font) = match is_threat {
            true => (INK, Font::new(1.15 * radius, PAPER).bold()),
            false => (PAPER, Font::new(1.15 * radius, INK)),
        };
        figure.add(strokes([[out(size / 2.0), at]], FAINT, 0.7));
        figure.add(
            circle(at, radius, fill)
                .set("stroke", FAINT)
                .set("stroke-width", 0.7),
        );
        figure.add(font.text(&signed(sum), at, "middle"));
    }
}

/// What the sums mean, and the largest of those that are not drawn.
pub(super) fn legend(position: &Position, names: Names) -> String {
    let game = position.game();
    let lines = game.lines().zip(position.line_sums());
    let mut rest =
        Vec::from_iter(lines.filter(|&(l, &sum)| sum != 0 && track(game.shape(), l).is_none()));
    rest.sort_by_key(|(_, sum)| -sum.abs());
    let name = |&(line, &sum): &(&[Cell], &i8)| {
        let [first, last] = [line[0], line[line.len() - 1]].map(|cell| names.cell(cell));
        format!("{first}–{last} {}", signed(sum))
    };
    let listed = Vec::from_iter(rest.iter().take(MOST_LISTED).map(name)).join(", ");
    let mut text = format!(
        "Line sums: X is +1, O is −1, and the goal is ±{}.",
        game.k()
    );
    if game.shape().sides().take(2).any(|side| side > game.k()) {
        text += " Where lines overlap, the largest is shown.";
    }
    if !listed.is_empty() {
        text += &format!(" The largest on lines that cross layers or wrap: {listed}.");
    }
    text
}

fn signed(sum: i8) -> String {
    match sum {
        0 => "0".into(),
        _ => format!("{sum:+}").replace('-', "−"),
    }
}

/// The last cell on the way of a line that runs straight within one layer, and that way.
fn track(shape: Shape, line: &[Cell]) -> Option<(Cell, (isize, isize))> {
    WAYS.into_iter().find_map(|(dx, dy)| {
        let step = |&cell: &Cell| {
            let [x, y, layer, cube] = shape.coordinates(cell);
            shape.cell_at([
                x.checked_add_signed(dx)?,
                y.checked_add_signed(dy)?,
                layer,
                cube,
            ])
        };
        let last = |&cell: &Cell| std::iter::successors(Some(cell), step).last();
        let end = last(line.first()?)?;
        (line.iter().all(|cell| last(cell) == Some(end))).then_some((end, (dx, dy)))
    })
}
