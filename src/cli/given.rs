//! The position or game that an argument gives: its own text, a file's, or standard input's.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result};
use linesum::{NotationError, Note, Reading, Record, Setup};

use super::{Refusal, advice, input, output};

/// The position that an argument gives. None is the empty board.
pub fn position(setup: &Setup, argument: Option<&str>) -> Result<Reading> {
    match argument {
        None => Ok(setup.start()?),
        Some(argument) => read(argument, |text| setup.interpret(text)),
    }
}

/// Likewise, with the moves of `--after` played on it. The user is told what was assumed.
pub fn position_after(
    setup: &Setup,
    argument: Option<&str>,
    after: Option<&str>,
) -> Result<Reading> {
    let mut reading = position(setup, argument)?;
    if let Some(moves) = after {
        let played = reading.play(moves);
        played.with_context(|| format!("--after, from {}", reading.position()))?;
    }
    tell(reading.notes());
    Ok(reading)
}

/// Reads what an argument stands for: standard input if it is `-`, else the file that it names,
/// else itself.
pub fn read<T>(argument: &str, parse: impl Fn(&str) -> Result<T, NotationError>) -> Result<T> {
    if argument == "-" {
        if io::stdin().is_terminal() {
            output::note("reading standard input: type or paste, then press Ctrl-D on a new line");
        }
        let text = text_of(io::stdin()).context("cannot read standard input")?;
        return Ok(parse(&text)?);
    }
    let path = Path::new(argument);
    let is_file = path.metadata().is_ok_and(|found| !found.is_dir());
    match parse(argument) {
        Ok(value) if !is_file => Ok(value),
        // A script may well name its output after the position.
        Ok(value) if path.components().count() == 1 => {
            output::note(format_args!(
                "to read the file of that name, write ./{argument}"
            ));
            Ok(value)
        }
        Err(_) if !is_file && has_extension(path) => {
            Err(Refusal(format!("there is no file {argument}")).into())
        }
        Err(error) if !is_file => Err(error.into()),
        _ => {
            let text = File::open(path).and_then(text_of);
            let text = text.with_context(|| format!("cannot read {argument}"))?;
            parse(&text).context(argument.to_owned())
        }
    }
}

fn has_extension(path: &Path) -> bool {
    let is_plain = |text: &str| {
        (3..=5).contains(&text.len())
            && text.chars().all(|c| c.is_ascii_alphabetic())
            && text.contains(|c| !"xoXO".contains(c))
    };
    path.to_str()
        .is_some_and(|name| name.len() < 256 && !name.contains(char::is_control))
        && path
            .extension()
            .and_then(|text| text.to_str())
            .is_some_and(is_plain)
}

fn text_of(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the reader to refuse an input that never ends.
    let mut text = input::decoded(source)?.take(Setup::MAX_TEXT as u64 + 1);
    text.read_to_end(&mut bytes)?;
    match bytes.len() > Setup::MAX_TEXT {
        true => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        false => Ok(Setup::decode(&bytes).into_owned()),
    }
}

/// Tells the user what was assumed in reading.
pub fn tell(notes: &[Note]) {
    notes.iter().map(advice::for_note).for_each(output::note);
}

/// The game that was read, from its start.
pub fn record(reading: &Reading) -> Result<Record> {
    let moves = reading.moves().iter().copied();
    Ok(Record::with_moves(reading.start().clone(), moves)?)
}
