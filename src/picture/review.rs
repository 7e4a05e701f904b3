//! A reviewed game: its moves on the board, who stood better after each, and its mistakes.

use serde::Deserialize;

use super::Picture;
use super::answer::{About, Move, name};
use super::board::{BAD, Board};
use super::figure::{FAINT, Figure, Font, GAP, INK, PAPER, rectangle, strokes};
use super::look::Look;
use crate::game::{Cell, Outcome, Position, Side};
use crate::play::Grade;
use crate::value::Value;

const WIDTH: f32 = 860.0;
/// The chart's height on each side of its axis.
const REACH: f32 = 62.0;
/// A game of random moves has dozens, so only the first are drawn.
const MOST_MISTAKES: usize = 9;

#[derive(Deserialize)]
pub(super) struct Reviewed {
    #[serde(flatten)]
    about: About,
    start: Standing,
    moves: Vec<Graded>,
    summary: Vec<String>,
    likeliest_mistakes: Vec<usize>,
    concessions: Vec<usize>,
}

#[derive(Deserialize)]
struct Standing {
    #[serde(flatten)]
    value: Value,
    estimate: Option<Chances>,
}

#[derive(Deserialize)]
struct Chances {
    x: f32,
    o: f32,
}

#[derive(Deserialize)]
struct Graded {
    cell: usize,
    #[serde(flatten)]
    standing: Standing,
    grade: Grade,
    best: Vec<Move>,
    reason: Option<Reason>,
    refutation: Option<Vec<Move>>,
}

#[derive(Deserialize)]
struct Reason {
    text: String,
}

pub(super) fn draw(review: &Reviewed) -> Picture {
    let (start, names) = (&review.about.position, review.about.names());
    let cells = review
        .moves
        .iter()
        .map_while(|m| start.game().shape().cell(m.cell));
    let cells = Vec::from_iter(cells);
    let mut board = Board::new(start, names);
    board.line = &cells;
    let board = board.figure();

    let beside = WIDTH - GAP - board.width;
    let width = if beside < 340.0 { WIDTH } else { beside };
    let summary = Font::BODY.paragraph(&review.summary.join(" "), width);
    let verdict = Figure::stack(12.0, [review.chart(width), summary]);

    let (mut position, mut mistakes) = (start.clone(), Vec::new());
    for (&cell, number) in cells.iter().zip(1..) {
        if position.play(cell).is_err() {
            break;
        }
        mistakes.extend(
            review
                .sign(number)
                .map(|_| (position.clone(), cell, number)),
        );
    }
    let heading = match mistakes.len() {
        0 => String::new(),
        1..=MOST_MISTAKES => "Mistakes".into(),
        count => format!("The first {MOST_MISTAKES} of {count} mistakes"),
    };
    let shown = mistakes.iter().take(MOST_MISTAKES);
    let shown = shown.map(|(after, cell, number)| review.mistake(after, *cell, *number));
    let legend = if heading.is_empty() { "" } else { LEGEND };
    let parts = [
        Figure::flow([board, verdict], WIDTH + 1.0),
        Font::HEADING.paragraph(&heading, WIDTH),
        Figure::flow(shown, WIDTH + 1.0),
        Font::NOTE.paragraph(legend, WIDTH),
    ];
    Figure::titled(&format!("{}: a review", name(start.game())), parts)
}

const LEGEND: &str = "?? is a proven blunder, and ? another mistake. The numbered stones are its \
                      refutation, and a ring marks a better move.";

impl Reviewed {
    /// The sign of the move with this number, if it is a mistake.
    fn sign(&self, number: usize) -> Option<&'static str> {
        let played = self.moves.get(number.checked_sub(1)?)?;
        let is_blamed = [&self.likeliest_mistakes, &self.concessions].map(|n| n.contains(&number));
        match played.grade {
            Grade::Blunder => Some("??"),
            _ => is_blamed.contains(&true).then_some("?"),
        }
    }

    fn mistake(&self, after: &Position, cell: Cell, number: usize) -> Figure {
        let (played, side, names) = (&self.moves[number - 1], !after.turn(), self.about.names());
        let is_lost = played.standing.value.result() == Some(Outcome::Win(!side));
        let refutation = (self.about).cells(played.refutation.iter().flatten().filter(|_| is_lost));
        let mut better = self.about.cells(&played.best);
        better.retain(|&other| other != cell);
        better.truncate(3);

        let what = match &played.reason {
            Some(reason) => &reason.text,
            None if self.concessions.contains(&number) => "hastens the loss",
            None => "is the likeliest mistake, by estimate",
        };
        let mut caption = format!("Move {number}: {side}'s {} {what}.", names.cell(cell));
        if !better.is_empty() {
            caption += &format!(" Better: {}.", names.list(&better));
        }
        let mut board = Board::new(after, names);
        (board.line, board.rings) = (&refutation, better);
        board.signed = self.sign(number).map(|sign| (cell, sign));
        let board = board.figure();
        let abreast = if board.width > 400.0 { 2.0 } else { 3.0 };
        let width = (WIDTH + GAP) / abreast - GAP;
        let scale = (width / board.width).min(1.0);
        let caption = Font::BODY.paragraph(&caption, width);
        let figure = Figure::stack(6.0, [board.scaled(scale), caption]);
        Figure { width, ..figure }
    }

    /// A bar for each position, which rises for X and hangs for O.
    fn chart(&self, width: f32) -> Figure {
        let standings =
            || std::iter::once(&self.start).chain(self.moves.iter().map(|m| &m.standing));
        let (left, axis, count) = (18.0, 16.0 + REACH, self.moves.len() + 1);
        let pitch = ((width - left) / count as f32).min(40.0);
        let mut figure = Figure::sized(width, axis + REACH + 20.0);
        let (tick, mut said) = (
            if pitch > 20.0 {
                1
            } else {
                5 * (1 + (5.0 / pitch) as usize)
            },
            Vec::new(),
        );
        for (number, standing) in standings().enumerate() {
            let (x, result) = (left + number as f32 * pitch, standing.value.result());
            let lead = match (result, &standing.estimate) {
                (Some(Outcome::Win(side)), _) => side.sign().into(),
                (None, Some(chances)) => (chances.x - chances.o).clamp(-1.0, 1.0),
                _ => 0.0,
            };
            let (top, height) = match result {
                Some(Outcome::Draw) => (axis - 3.0, 6.0),
                _ => (axis - lead.max(0.0) * REACH, lead.abs() * REACH),
            };
            let fill = if result.is_some() { FAINT } else { PAPER };
            let bar = rectangle((x + 0.12 * pitch, top), (0.76 * pitch, height), fill);
            figure.add(bar.set("stroke", FAINT).set("stroke-width", 0.8));
            let middle = x + pitch / 2.0;
            if let Some(sign) = self.sign(number) {
                figure.add(
                    Font::new(12.0, BAD)
                        .bold()
                        .text(sign, (middle, 7.0), "middle"),
                );
            }
            if number % tick == 0 {
                let at = (middle, axis + REACH + 12.0);
                figure.add(Font::NOTE.text(&number.to_string(), at, "middle"));
            }
            said.push(format!(
                "{number} {}",
                result.map_or("unproven", Outcome::name)
            ));
        }
        let right = left + count as f32 * pitch;
        figure.add(strokes([[(left, axis), (right, axis)]], INK, 1.0));
        for side in [Side::X, Side::O] {
            let y = axis - f32::from(side.sign()) * REACH / 2.0;
            figure.add(Font::HEADING.text(&side.to_string(), (0.0, y), "start"));
        }
        figure
            .words
            .push(format!("The result after each move: {}.", said.join(", ")));
        let [x, o] = [Side::X, Side::O].map(|side| Look::of(self.about.position.game()).name(side));
        let legend = format!(
            "Bars rise for {x} and hang for {o}. A full bar is a proven win, a flat one a proven \
             draw, and a hollow one an estimate."
        );
        let heading = Font::HEADING.paragraph("Who stands better after each move", width);
        Figure::stack(4.0, [heading, figure, Font::NOTE.paragraph(&legend, width)])
    }
}
