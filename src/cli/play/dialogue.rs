//! The game line by line, for a pipe, a dumb terminal or a screen reader.

use std::io::{self, BufRead, IsTerminal, Read};

use anyhow::{Context, Result};

use super::command::{self, Command};
use super::session::{People, Session};
use super::task::{Task, Thinker, marks};
use super::{saved, words};
use crate::cli::draw::{self, Label};
use crate::cli::{Status, advice, interrupt, output, review, sums};

/// The bytes of a line that are read. No move or file name is longer.
const LONGEST_LINE: u64 = 4096;
const MOST_SUMS: usize = 20;

pub fn run(mut session: Session, mut thinker: Thinker) -> Result<Status> {
    // Reading a line cannot be cancelled.
    interrupt::on_signal(|_| {
        let _held = saved::hold_saves();
        interrupt::exit()
    });
    let (rules, players) = (
        words::rules(session.position().game()),
        words::players(&session),
    );
    output::text(format_args!("{rules}. {players}.\n"))?;
    tell(&mut session, Ok(()))?;
    let is_watched = session.series.people == People::None;
    if !is_watched {
        let how = words::how_to_move(&session);
        output::text(format_args!("Type a move as {how}, or help.\n"))?;
    }

    let mut shown = String::new();
    loop {
        while let Some(task) = session.task() {
            let finding = thinker.work(task, &session)?;
            let accepted = session.accept(finding);
            if task == Task::Puzzle {
                output::text(format_args!("\n{}.\n", words::players(&session)))?;
            }
            tell(&mut session, accepted)?;
        }
        let page = page(&session);
        if page != shown {
            output::text(&page)?;
            shown = page;
        }
        if is_watched {
            break;
        }
        match ask(&session)? {
            Command::Quit => break,
            Command::Move(text) if text.is_empty() => {}
            command => {
                let is_new = command == Command::New && !session.is_asking();
                let obeyed = session.obey(command);
                if is_new && session.run.is_none() {
                    session.add_news(format!("New game. {}.", words::players(&session)));
                }
                tell(&mut session, obeyed)?;
            }
        }
    }
    output::text(words::transcript(&session))?;
    Ok(session.status(Status::Done))
}

/// Prints, once, what a command or a search has brought.
fn tell(session: &mut Session, outcome: Result<()>) -> io::Result<()> {
    if let Err(error) = outcome {
        output::error(advice::for_error(&error));
    }
    if let Some(news) = session.news.take() {
        output::text(format_args!("{news}\n"))?;
    }
    let names = session.names();
    if (session.hint.as_ref()).is_some_and(|hint| hint.reason.is_some()) {
        let (win, lines) = marks(session);
        let board = review::marked_board(session.position(), names, &win, lines);
        output::text(format_args!("\n{board}\n"))?;
    }
    session.hint = None;
    if let Some(review) = session.review.take() {
        output::text(format_args!("\n{}", review::report(&review, names)))?;
        session.trusted.print_caveat()?;
    }
    if std::mem::take(&mut session.shows_help) {
        let how = words::how_to_move(session);
        output::text(format_args!("To move, type {how}. Commands:\n"))?;
        for (key, word, effect) in command::menu(session.run.is_some()) {
            output::text(format_args!("  {key}  {word:7} {effect}\n"))?;
        }
        output::text(
            "`level` takes a level's name, and `save` a file's; `save --force FILE` replaces any file.\n",
        )?;
    }
    Ok(())
}

/// The board, with whatever views are on, and the result if there is one.
fn page(session: &Session) -> String {
    let (position, names) = (session.position(), session.names());
    let numbered = |cell| {
        let number = command::number(position, session.count_from, cell)?;
        Some(Label::dim(&number.to_string()))
    };
    let (line, at_stake) = marks(session);
    let mut page = match session.values.as_ref().filter(|_| session.shows_values) {
        _ if !line.is_empty() => {
            format!(
                "\n{}\n",
                review::marked_board(position, names, &line, at_stake)
            )
        }
        Some(values) => {
            let board = draw::board_with_values(values, names);
            let estimates = words::estimates(session, values).map(|words| words + "\n");
            format!(
                "\n{board}{}\n{}\n",
                draw::LEGEND,
                estimates.unwrap_or_default()
            )
        }
        None => format!("\n{}\n", draw::board(position, names, numbered)),
    };
    page.extend(words::forbidden(session).map(|sentence| sentence + "\n"));
    if session.shows_sums {
        page += &format!("{}\n", sums::heading(position));
        for line in sums::describe(position, names, &sums::strongest(position), MOST_SUMS) {
            page += &format!("  {line}\n");
        }
        page += "\n";
    }
    if session.is_over() {
        page += &format!("{} {}.\n", words::state(session), words::score(session));
    }
    page
}

/// Prompts for a command. The end of input is a request to leave.
fn ask(session: &Session) -> Result<Command> {
    match session.is_over() {
        true if session.run.is_some() => output::text("Type new, undo, hint or quit: ")?,
        true => output::text("Type review, new, undo or quit: ")?,
        false => output::text(format_args!("{}: ", words::state(session)))?,
    }
    let line = read_line().context("cannot read standard input")?;
    if line.is_empty() || !io::stdin().is_terminal() {
        // No terminal has echoed the end of the line.
        output::text("\n")?;
    }
    Ok(match line.is_empty() {
        true => Command::Quit,
        false => Command::read(&String::from_utf8_lossy(&line)),
    })
}

fn read_line() -> io::Result<Vec<u8>> {
    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    (stdin.by_ref().take(LONGEST_LINE)).read_until(b'\n', &mut line)?;
    if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        stdin.skip_until(b'\n')?;
    }
    Ok(line)
}
