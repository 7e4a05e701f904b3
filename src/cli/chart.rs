//! Who stands better in a reviewed game, move by move.

use linesum::{Outcome, Review, Side};

use super::draw::Label;

/// The rows above the axis, and below it.
const HEIGHT: usize = 4;
/// A longer game goes on in a second chart.
const WIDTH: usize = 70;
const TICK: usize = 5;

/// The side that stands better after this many moves, by how many of `steps`, and the mark for them.
fn lead(review: &Review, moves: usize, steps: usize) -> (Side, usize, &'static str) {
    let score = (review.chances_after(moves)).map_or(0.5, |chances| chances.score(Side::X));
    let side = if score >= 0.5 { Side::X } else { Side::O };
    let size = ((2.0 * score - 1.0).abs() * steps as f64).round() as usize;
    let is_proven = review.value_after(moves).result().is_some();
    (side, size, if is_proven { "█" } else { "░" })
}

fn is_drawn(review: &Review, moves: usize) -> bool {
    review.value_after(moves).result() == Some(Outcome::Draw)
}

/// A column for each position, which rises for X and hangs for O.
pub fn columns(review: &Review) -> String {
    let mut text = String::from("Who stands better after each move:\n\n");
    for band in Vec::from_iter(0..=review.moves.len()).chunks(WIDTH) {
        let row = |side: Side, level: usize| {
            let mark = |&moves: &usize| match lead(review, moves, HEIGHT) {
                (ahead, size, mark) if ahead == side && size >= level => mark,
                _ => " ",
            };
            let (Label { text, style }, marks) =
                (Label::of_stone(Some(side)), band.iter().map(mark));
            let title = if level == HEIGHT { &text } else { " " };
            let line = format!("{title} {}", String::from_iter(marks));
            format!("{style}{}{style:#}\n", line.trim_end())
        };
        let axis = band
            .iter()
            .map(|&n| if is_drawn(review, n) { '═' } else { '─' });
        let ticks = band.iter().step_by(TICK).map(|n| format!("{n:<TICK$}"));
        text.extend((1..=HEIGHT).rev().map(|level| row(Side::X, level)));
        text += &format!("  {}\n", String::from_iter(axis));
        text.extend((1..=HEIGHT).map(|level| row(Side::O, level)));
        text += &format!("  {}\n", String::from_iter(ticks).trim_end());
    }
    let Label {
        text: legend,
        style,
    } = Label::dim("█ a proven win  ═ a proven draw  ░ an estimate");
    format!("{text}{style}{legend}{style:#}\n")
}

/// The same for one position, on its side: X's lead goes to the left, and O's to the right.
pub fn bar(review: &Review, moves: usize) -> String {
    let (side, size, mark) = lead(review, moves, HEIGHT);
    let [x, o] = [Side::X, Side::O].map(|own| mark.repeat(if own == side { size } else { 0 }));
    let axis = if is_drawn(review, moves) {
        '║'
    } else {
        '│'
    };
    format!("X{x:>HEIGHT$}{axis}{o:HEIGHT$}O")
}
