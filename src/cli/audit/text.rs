//! An audit in words, for people.

use std::fmt;

use anstyle::{AnsiColor, Style};
use linesum::{Audit, Cell, Grade, Loss, MoveValue, Names, Record, Side};

use crate::cli::draw::{self, Label};
use crate::cli::output::grouped;
use crate::cli::review::comment;

/// How many mistakes of each grade are listed.
const MOST_LISTED: usize = 3;

/// Displays the counts, the shortest lost game, the earliest mistakes and the verdict.
pub struct Report<'a>(pub &'a Audit, pub Names);

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (audit, names, bold) = (self.0, self.1, Style::new().bold());
        let sides: Vec<_> = audit.sides.iter().map(Side::to_string).collect();
        let (game, sides) = (audit.start.game(), sides.join(" and as "));
        writeln!(f, "{game}: the program as {sides}, {}\n", extent(audit))?;
        if let Some(position) = &audit.varies_at {
            writeln!(
                f,
                "It answered {position} in two ways, so no walk covers every line of its play.\n"
            )?;
        }
        counts(f, audit)?;
        if let Some(loss) = &audit.shortest_loss {
            lost_game(f, audit, names, loss)?;
        } else if let Some(record) = &audit.unproven_loss {
            let moves = names.list(record.moves());
            writeln!(
                f,
                "\nIts shortest lost game, not proven avoidable: {moves}\n"
            )?;
            write!(f, "{}", numbered_board(record, names, None))?;
        }
        earliest(f, audit, names, Grade::Blunder, "blunders")?;
        earliest(f, audit, names, Grade::Inexact, "inexact moves")?;
        writeln!(f, "\n{bold}{}{bold:#}", verdict(audit))
    }
}

fn extent(audit: &Audit) -> String {
    match audit.sample {
        Some(sample) => format!(
            "in a sample of {} game{} (seed {})",
            grouped(sample.games),
            if sample.games == 1 { "" } else { "s" },
            sample.seed
        ),
        None if audit.complete => "on every line of play".into(),
        None => "on some of the lines of play".into(),
    }
}

fn counts(f: &mut fmt::Formatter<'_>, audit: &Audit) -> fmt::Result {
    if let Some(sample) = audit.sample {
        let [won, drawn, lost] = [sample.won, sample.drawn, sample.lost].map(grouped);
        writeln!(f, "Games      {won} won, {drawn} drawn, {lost} lost")?;
    }
    let [positions, equal] = [audit.positions, audit.all_equal].map(grouped);
    let choices = grouped(audit.positions - audit.all_equal);
    writeln!(
        f,
        "Positions  {positions}: {choices} to choose in, {equal} where every move is equal"
    )?;
    writeln!(f, "Blunders   {}", grouped(audit.blunders))?;
    write!(f, "Inexact    {}", grouped(audit.inexact))?;
    if audit.inexact > 0 {
        let [slow, hasty] = [audit.slow_wins, audit.inexact - audit.slow_wins].map(grouped);
        write!(f, ": {slow} that win more slowly, {hasty} that lose sooner")?;
    }
    writeln!(f)?;
    if audit.unknown > 0 {
        let unknown = grouped(audit.unknown);
        writeln!(
            f,
            "Unknown    {unknown}: a longer --grading-time may grade more"
        )?;
    }
    Ok(())
}

fn lost_game(f: &mut fmt::Formatter<'_>, audit: &Audit, names: Names, loss: &Loss) -> fmt::Result {
    let (position, played) = (&loss.losing_move.position, &loss.losing_move.played);
    let number = loss.move_number();
    let found = if audit.complete { "" } else { " found" };
    let (side, moves) = (played.side, names.list(loss.record.moves()));
    writeln!(f, "\nThe shortest lost game{found}, as {side}: {moves}\n")?;
    writeln!(
        f,
        "{}",
        numbered_board(&loss.record, names, Some(played.cell))
    )?;

    let comment = comment(names, played);
    let value_of = |cell| match played.best.iter().find(|m| m.cell == cell) {
        Some(&MoveValue { value, .. }) => Some(value),
        None => (cell == played.cell).then_some(played.value),
    };
    let board = draw::board(position, names, |cell| {
        Some(Label::of_value(value_of(cell)?, position))
    });
    let dim = Style::new().dimmed();
    writeln!(f, "Move {number} lost it. {comment}\n\n{board}")?;
    writeln!(f, "{dim}{}{dim:#}", draw::LEGEND)
}

/// The board with each move's side and number, as in `X1`, and a `?` after the losing move.
fn numbered_board(record: &Record, names: Names, losing_move: Option<Cell>) -> String {
    draw::board(record.start(), names, |cell| {
        let mut label = Label::of_move(record.start(), record.moves(), cell)?;
        if losing_move == Some(cell) {
            label.text.push('?');
            label.style = AnsiColor::Red.on_default().bold();
        }
        Some(label)
    })
}

fn earliest(
    f: &mut fmt::Formatter<'_>,
    audit: &Audit,
    names: Names,
    grade: Grade,
    title: &str,
) -> fmt::Result {
    let alike = audit.mistakes.iter().filter(|m| m.played.grade == grade);
    for (index, mistake) in alike.take(MOST_LISTED).enumerate() {
        if index == 0 {
            writeln!(f, "\nThe earliest {title}:")?;
        }
        let comment = comment(names, &mistake.played);
        writeln!(f, "  {}  {comment}", mistake.position)?;
    }
    Ok(())
}

fn verdict(audit: &Audit) -> &'static str {
    match (audit.complete, audit.blunders, audit.inexact) {
        _ if audit.shortest_loss.is_some() => "The program can be beaten.",
        (true, 0, 0) => "The program plays perfectly.",
        (true, 0, _) => "The program never gives up a result, but some of its moves are inexact.",
        (true, ..) => "The program never loses a game that it can hold, but it gives up wins.",
        (false, 0, _) if audit.unproven_loss.is_some() => {
            "The program loses games, but no blunder is proven."
        }
        (false, 0, _) => "No blunder is proven in these games. Others may hold one.",
        (false, ..) => "The program blunders.",
    }
}
