//! The sentences that the screen and the dialogue share.

use std::path::Path;

use linesum::{Game, Hint, Outcome, Puzzle, Reply, Solution, Verdict};

use super::command::highest_number;
use super::puzzles::Stage;
use super::session::{People, Session};
use crate::cli::draw;
use crate::cli::estimates;
use crate::cli::puzzles::task;
use crate::cli::review::value_in_words;

/// The most moves of a hint's line that are named.
const LONGEST_LINE: usize = 6;

/// As in `7x6: 4 in a row wins, stones fall`.
pub fn rules(game: &Game) -> String {
    let rules = game.rules();
    let effect = if rules.misere { "loses" } else { "wins" };
    let gravity = if rules.gravity { ", stones fall" } else { "" };
    let torus = if rules.torus { ", lines wrap" } else { "" };
    let (shape, k) = (game.shape(), game.k());
    // Gomoku is also played with rules against six in a row.
    let is_gomoku =
        k == 5 && game.rules() == Default::default() && shape.sides().any(|side| side > k);
    let clauses = [
        (is_gomoku, ", as do more (freestyle)"),
        (rules.exact, ", but no more (exact)"),
        (rules.caro, ", unless closed at both ends (caro)"),
        (rules.renju, ", and X has forbidden moves (renju)"),
    ];
    let clauses = String::from_iter(clauses.map(|(holds, text)| if holds { text } else { "" }));
    format!("{shape}: {k} in a row {effect}{clauses}{gravity}{torus}")
}

pub fn players(session: &Session) -> String {
    if let Some(run) = &session.run {
        return format!("Puzzle {}: {}", run.earlier.len() + 1, task(&run.puzzle));
    }
    let (people, level) = (session.series.people, session.series.level);
    match people.side() {
        Some(side) => format!("You are {side}, the computer is {} ({level})", !side),
        None if people == People::Both => "Two players".into(),
        None => format!("The computer plays itself ({level})"),
    }
}

pub fn score(session: &Session) -> String {
    if let Some((clean, all)) = session.run.as_ref().map(|run| run.score()) {
        return format!("First try: {clean} of {all}");
    }
    let score = session.score();
    let (one, other) = match session.series.people.side() {
        Some(_) => ("you", "computer"),
        None => ("X", "O"),
    };
    let (won, lost, drawn) = (score.won, score.lost, score.drawn);
    format!("Score: {one} {won}, {other} {lost}, drawn {drawn}")
}

/// Whose move it is, or how the game ended.
pub fn state(session: &Session) -> String {
    let (position, you) = (session.position(), session.series.people.side());
    match session.run.as_ref().map(|run| &run.stage) {
        Some(Stage::Open(plies)) => {
            return format!("Your move ({}), to win in {plies}", position.turn());
        }
        Some(Stage::Refuted(_)) => return "Not that move.".into(),
        Some(Stage::Shown) => return "That is the answer.".into(),
        Some(Stage::Solved) => return "Solved!".into(),
        Some(Stage::Moved(_)) | None => {}
    }
    match position.outcome() {
        None if you == Some(position.turn()) => format!("Your move ({})", position.turn()),
        None => format!("{} to move", position.turn()),
        Some(Outcome::Draw) => "The game is a draw.".into(),
        Some(Outcome::Win(side)) if let Some(foul) = position.foul() => {
            format!("{side} wins: X made {foul}.")
        }
        Some(Outcome::Win(side)) if you == Some(side) => format!("{side} wins. Well played!"),
        Some(Outcome::Win(side)) => format!("{side} wins."),
    }
}

/// The moves that a person must avoid.
pub fn forbidden(session: &Session) -> Option<String> {
    let moves = draw::forbidden(session.position(), session.names())?;
    let is_asked = session.series.people.play(session.position().turn());
    is_asked.then(|| format!("Forbidden: {moves}."))
}

/// How to type a move on this board.
pub fn how_to_move(session: &Session) -> String {
    let position = session.position();
    let shape = position.game().shape();
    let example = position.moves().next().or(shape.cell(0));
    let name = example.map(|c| session.names().cell(c)).unwrap_or_default();
    match highest_number(position) {
        Some(_) => format!("a number or a name such as {name}"),
        None => format!("a name such as {name}"),
    }
}

/// The computer's move, and what it has proven if it tried to.
pub fn reply(session: &Session, reply: Reply, should_prove: bool) -> String {
    let position = session.position();
    let is_last = (position.after(reply.cell)).is_ok_and(|next| next.outcome().is_some());
    let grounds = session.trusted.grounds();
    let remark = match reply.value.result() {
        _ if is_last || !should_prove => String::new(),
        Some(Outcome::Win(side)) => format!(" ({grounds}: {side} can force a win)"),
        Some(Outcome::Draw) => format!(" ({grounds}: a draw with best play)"),
        None => " (unproven)".into(),
    };
    let name = session.names().cell(reply.cell);
    format!("{} plays {name}{remark}.", position.turn())
}

pub fn hint(session: &Session, hint: &Hint) -> String {
    let (names, Hint { reply, reason, .. }) = (session.names(), hint);
    let why = reason
        .as_ref()
        .map(|reason| format!(" It {}.", reason.words(names)));
    let (name, value) = (names.cell(reply.cell), value_in_words(reply.value));
    let estimate = hint.candidates.first().map(|first| {
        let all = estimates::candidates(&hint.candidates, names);
        let line = names.list(&first.line[..first.line.len().min(LONGEST_LINE)]);
        format!(" Estimated chances: {all}. Play may go {line}.")
    });
    let caveat = session.trusted.caveat().map(|caveat| format!(" {caveat}"));
    let rest: String = why.into_iter().chain(estimate).chain(caveat).collect();
    format!("Hint: {name} ({value}).{rest}")
}

/// What is likely in a position whose result is unknown.
pub fn estimates(session: &Session, solution: &Solution) -> Option<String> {
    let (names, _) = (session.names(), solution.estimate?);
    let proven = estimates::unrefuted(solution, names).map(|sentence| sentence + " ");
    let all = estimates::candidates(&solution.candidates, names);
    Some(format!(
        "{}Estimated chances: {all}.",
        proven.unwrap_or_default()
    ))
}

/// What is proven of a puzzle.
pub fn puzzle(puzzle: &Puzzle) -> String {
    match puzzle.forcing {
        true => "Only one move wins so fast. Others may win more slowly.".into(),
        false => "Only one move wins.".into(),
    }
}

/// What a move in a puzzle does, and the defence to it.
pub fn verdict(session: &Session, verdict: &Verdict) -> String {
    let (names, moves) = (session.names(), session.record.moves());
    let played = names.list(&moves[moves.len() - 1..]);
    let sequel = match verdict {
        Verdict::Right {
            defence: Some(cell),
            ..
        } => {
            format!(
                " {} plays {}.",
                session.position().turn(),
                names.cell(*cell)
            )
        }
        _ => String::new(),
    };
    format!("{played} {}.{sequel}", verdict.words(names))
}

pub fn answer(session: &Session) -> String {
    let line = session.run.as_ref().map_or(&[][..], |run| run.line());
    format!("The win: {}.", session.names().list(line))
}

pub fn saved(file: Option<&Path>) -> String {
    let name = file.map(|file| match file.display().to_string() {
        name if name.contains(' ') => format!(" \"{name}\""),
        name => format!(" {name}"),
    });
    let name = name.unwrap_or_default();
    format!("Saved. To go on later: linesum play --resume{name}")
}

/// The moves so far, as `review` and `solve --after` take them, and the seed that repeats them.
pub fn transcript(session: &Session) -> String {
    let name = |&cell| session.names().cell(cell);
    let moves = session.record.moves();
    let names: Vec<String> = moves.iter().map(name).collect();
    let mut text = String::new();
    if session.record.start().stone_count() > 0 {
        text += &format!("From: {}\n", session.record.start());
    }
    if !moves.is_empty() {
        text += &format!("Moves: {}\n", names.join(" "));
    }
    if !moves.is_empty() && !session.series.rows_from.is_top() {
        text += "Names: --rows-from bottom\n";
    }
    let unproven = (names.iter().zip(1..)).filter(|(_, n)| session.series.unproven.contains(n));
    let unproven: Vec<&str> = unproven.map(|(name, _)| name.as_str()).collect();
    if !unproven.is_empty() {
        text += &format!("Unproven: {}\n", unproven.join(" "));
    }
    if session.series.people != People::Both {
        text += &format!("Seed: {}\n", session.series.seed);
    }
    text
}
