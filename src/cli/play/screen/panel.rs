//! The list beside or below the board: help, a review, the line sums or the moves.

use anstyle::Style;
use linesum::{Names, Review};

use super::board::{DIM, colour};
use super::canvas::{Canvas, Point, at};
use super::controls::Controls;
use crate::cli::play::command::menu;
use crate::cli::play::session::Session;
use crate::cli::{chart, review, sums};

/// The width of each column, where the panel is wide and low.
const COLUMN: usize = 38;

type Line = (String, Style);

/// Whether the panel holds more than the moves, and so is wanted even where it has no room.
pub fn is_requested(session: &Session) -> bool {
    session.shows_help || session.shows_sums
}

pub fn draw(session: &Session, controls: &Controls, size: Point) -> Canvas {
    // One row is the heading, and the last stays blank.
    let rows = size.y.saturating_sub(2).max(1);
    let most = rows * (size.x / COLUMN).max(1);
    let (heading, lines) = match (&session.review, controls.reviewed) {
        _ if session.shows_help => ("Keys".into(), help(session)),
        (Some(review), Some(index)) => (
            "Review".into(),
            around(index, grades(review, session.names(), index), most),
        ),
        _ if session.shows_sums => (
            sums::heading(session.position()),
            sums(session, controls, most),
        ),
        _ if session.record.moves().is_empty() => Default::default(),
        _ => ("Moves".into(), around(usize::MAX, moves(session), most)),
    };
    let mut canvas = Canvas::new(size);
    canvas.write(at(0, 0), &heading, Style::new().bold());
    for (index, (text, style)) in lines.iter().enumerate() {
        canvas.write(at(index / rows * COLUMN, 1 + index % rows), text, *style);
    }
    canvas
}

/// At most `most` lines, with the one at `index` among them.
fn around(index: usize, mut lines: Vec<Line>, most: usize) -> Vec<Line> {
    let first = (index.saturating_sub(most / 2)).min(lines.len().saturating_sub(most));
    lines.drain(first..).take(most).collect()
}

fn help(session: &Session) -> Vec<Line> {
    let keys = menu(session.run.is_some())
        .into_iter()
        .map(|(key, _, effect)| format!("{key}  {effect}"));
    let notes = ["", "[ ] marks the last move,", "* * the lines at stake."];
    let lines = keys.chain(notes.map(String::from));
    lines.map(|line| (line, Style::new())).collect()
}

fn grades(review: &Review, names: Names, shown: usize) -> Vec<Line> {
    let lines = review.moves.iter().enumerate().map(|(index, played)| {
        let (grade, style) = review::grade(played);
        let (side, name) = (played.side, names.cell(played.cell));
        let bar = chart::bar(review, index + 1);
        let text = format!("{:3}. {side} {name:4} {grade:7} {bar}", index + 1);
        (
            text,
            if index == shown {
                style.invert()
            } else {
                style
            },
        )
    });
    lines.collect()
}

/// The lines through the cursor are pointed out.
fn sums(session: &Session, controls: &Controls, most: usize) -> Vec<Line> {
    let cursor = Some(controls.focus(session)).filter(|_| !session.is_over());
    let lines = sums::strongest(session.position());
    let texts = sums::describe(session.position(), session.names(), &lines, most);
    let lines = lines.iter().zip(texts).map(|(line, text)| {
        let is_pointed_at = cursor.is_some_and(|cell| line.cells.contains(&cell));
        let text = format!("{}{text}", if is_pointed_at { '›' } else { ' ' });
        (text, line.owner().map_or(DIM, colour))
    });
    lines.collect()
}

fn moves(session: &Session) -> Vec<Line> {
    let (record, names) = (&session.record, session.names());
    let played = record.moves().iter().zip(record.positions()).zip(1..);
    let lines = played.map(|((&cell, before), number)| {
        let is_unproven = session.series.unproven.contains(&number);
        let remark = if is_unproven { "unproven" } else { "" };
        let (side, name) = (before.turn(), names.cell(cell));
        let style = colour(side).effects(anstyle::Effects::new());
        (format!("{number:3}. {side} {name:4} {remark}"), style)
    });
    lines.collect()
}
