//! The whole screen: the rules and the score, the board, a panel, the news, the prompt and the keys.

use anstyle::{AnsiColor, Style};

use super::board::{Board, DIM};
use super::canvas::{Canvas, Point, at};
use super::controls::{Controls, acts_at_once};
use super::layout::{FOOTER, INDENT, Layout};
use super::panel;
use crate::cli::play::command::{Command, menu};
use crate::cli::play::session::Session;
use crate::cli::play::task::{Task, marks};
use crate::cli::play::words;
use crate::cli::review;

const BOLD: Style = Style::new().bold();
const LEGEND: &str = "W5 wins in 5 plies, L4 loses in 4, = draws, ? is unproven.";

/// The screen while the computer works on `task`, if on any.
pub fn draw(session: &Session, controls: &Controls, layout: &Layout, task: Option<Task>) -> Canvas {
    let mut canvas = Canvas::new(layout.screen);
    if layout.room().y == 0 {
        canvas.write(at(0, 0), "Too small. q quits.", BOLD);
        return canvas;
    }
    canvas.write(
        at(INDENT, 0),
        &words::rules(session.position().game()),
        BOLD,
    );
    let standing = format!("{}.  {}.", words::players(session), words::score(session));
    canvas.write(at(INDENT, 1), &standing, Style::new());

    if !layout.fits() {
        canvas.write(at(INDENT, 2), "The board scrolls with the cursor.", DIM);
    }

    let (origin, room) = (layout.origin(), layout.room());
    let board = board(session, controls).draw(layout);
    canvas.copy(origin, &board, layout.scroll(controls.focus(session)), room);
    let covering = panel::is_requested(session).then_some((origin, room));
    if let Some((place, size)) = layout.panel().or(covering) {
        canvas.copy(place, &panel::draw(session, controls, size), at(0, 0), size);
    }

    let footer = at(INDENT, layout.screen.y - FOOTER);
    let (news, style) = news(session, controls);
    let lines = wrapped(&news, room.x);
    // The news sits on the prompt, and grows upward.
    let has_spare_row = layout.board().y < room.y;
    for (up, line) in lines
        .iter()
        .take(2 + usize::from(has_spare_row))
        .rev()
        .enumerate()
    {
        canvas.write(at(footer.x, footer.y + 1 - up), line, style);
    }
    prompt(&mut canvas, footer + at(0, 2), session, controls, task);
    keys(&mut canvas, footer + at(0, 3), session);
    canvas
}

fn board<'a>(session: &'a Session, controls: &Controls) -> Board<'a> {
    let (record, position) = (&session.record, session.position());
    if let (Some(review), Some(index)) = (&session.review, controls.reviewed) {
        let played = &review.moves[index];
        return Board {
            position: &record.positions()[index + 1],
            names: session.names(),
            last: Some(played.cell),
            cursor: None,
            values: &played.best,
            before: &record.positions()[index],
            candidates: &[],
            win: review::punishment(played).to_vec(),
            at_stake: played.reason.as_ref().map_or(&[], |reason| &reason.lines),
            is_numbered: false,
            count_from: None,
        };
    }
    let can_move = !session.is_over() && session.series.people.play(position.turn());
    let values = session.values.as_ref().filter(|_| session.shows_values);
    let (win, at_stake) = marks(session);
    Board {
        position,
        names: session.names(),
        last: record.moves().last().copied(),
        cursor: can_move.then(|| controls.focus(session)),
        values: values
            .and_then(|solution| solution.moves.as_deref())
            .unwrap_or_default(),
        before: position,
        candidates: values.map_or(&[], |solution| &solution.candidates),
        win,
        at_stake,
        is_numbered: session.run.is_none() || !session.is_over(),
        count_from: session.count_from,
    }
}

fn news(session: &Session, controls: &Controls) -> (String, Style) {
    if let Some(complaint) = &controls.complaint {
        return (format!("Sorry: {complaint}."), AnsiColor::Red.on_default());
    }
    let text = if let (Some(review), Some(index)) = (&session.review, controls.reviewed) {
        let comment = review::comment(session.names(), &review.moves[index]);
        match review::key_move(review) == index + 1 {
            true => format!("{} {comment}", review.summary(session.names())[0]),
            false => comment,
        }
    } else if session.shows_values && !session.is_over() {
        let news = session.news.as_deref().unwrap_or_default();
        let estimates =
            (session.values.as_ref()).and_then(|values| words::estimates(session, values));
        format!("{news}\n{}", estimates.as_deref().unwrap_or(LEGEND))
    } else if let Some(news) = &session.news {
        let forbidden = words::forbidden(session).filter(|_| !session.is_asking());
        format!("{news} {}", forbidden.unwrap_or_default())
    } else if let Some(forbidden) = words::forbidden(session) {
        forbidden
    } else if session.task().is_none() && !session.is_over() {
        let how = words::how_to_move(session);
        format!("Use the arrows and Enter, click, or type {how}.")
    } else {
        String::new()
    };
    (text, Style::new())
}

fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_inclusive(' ') {
            if !line.is_empty() && line.chars().count() + word.trim_end().chars().count() > width {
                lines.push(std::mem::take(&mut line));
            }
            line += word;
        }
        lines.push(line);
    }
    lines
}

fn prompt(
    canvas: &mut Canvas,
    start: Point,
    session: &Session,
    controls: &Controls,
    task: Option<Task>,
) {
    let (state, advice) = match task {
        Some(Task::Review) => ("Reviewing…".into(), String::new()),
        Some(Task::Puzzle) => ("Looking for a puzzle…".into(), String::new()),
        Some(_) => ("Thinking…".into(), String::new()),
        None if controls.reviewed.is_some() => (
            "Review:".into(),
            "arrows step through the moves, Esc goes back".into(),
        ),
        None if session.is_over() && session.run.is_some() => (
            words::state(session),
            "Press n for the next puzzle, u to try this one again.".into(),
        ),
        None if session.is_over() => (
            words::state(session),
            "Press r to review the game, n for a rematch.".into(),
        ),
        None => (
            words::state(session) + ":",
            session.names().cell(controls.focus(session)),
        ),
    };
    let next = canvas.write(start, &state, BOLD) + at(1, 0);
    if controls.typed.is_empty() {
        canvas.write(next, &advice, DIM);
        return;
    }
    let next = canvas.write(next, &controls.typed, Style::new());
    let next = canvas.write(next, " ", Style::new().invert()) + at(1, 0);
    let key = |&&(key, ..): &&(char, _, _)| Command::read(&key.to_string());
    let command = Command::read(&controls.typed);
    if let Some((.., effect)) = menu(session.run.is_some())
        .iter()
        .find(|entry| key(entry) == command)
    {
        canvas.write(next, &format!("Enter: {effect}"), DIM);
    }
}

/// A key that has to be entered, because it could start a move, is shown with `↵`.
fn keys(canvas: &mut Canvas, mut place: Point, session: &Session) {
    for (key, word, _) in menu(session.run.is_some())
        .into_iter()
        .filter(|&(_, word, _)| word != "level")
    {
        place = canvas.write(place, &key.to_string(), BOLD);
        let gap = if acts_at_once(key, session) {
            ' '
        } else {
            '↵'
        };
        place = canvas.write(place, &format!("{gap}{word}  "), DIM);
    }
}
