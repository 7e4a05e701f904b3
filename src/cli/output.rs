//! The two streams: results on standard output; notes and errors on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::rows;

/// Prints text for people. Its styles are dropped in a pipe and under `NO_COLOR`.
pub fn text(text: impl Display) -> io::Result<()> {
    let mut stdout = anstream::stdout().lock();
    stdout.write_all(text.to_string().as_bytes())?;
    stdout.flush()
}

/// Prints a value as one line of JSON.
pub fn json(value: &impl Serialize) -> io::Result<()> {
    io::stdout().write_all(&Format::Json.line(value))
}

/// How answers are printed for programs: one to a line.
#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Csv,
}

impl Format {
    pub fn print_header(self) -> io::Result<()> {
        match self {
            Format::Json => Ok(()),
            Format::Csv => io::stdout().write_all(&rows::header()),
        }
    }

    pub fn line(self, answer: &impl Serialize) -> Vec<u8> {
        if let Format::Csv = self {
            return rows::row(answer);
        }
        let mut json = Vec::with_capacity(512);
        serde_json::to_writer(&mut json, answer).expect("an answer has only string keys");
        json.push(b'\n');
        json
    }
}

/// Tells the user something that is not part of the result.
pub fn note(message: impl Display) {
    remark("note", Style::new().bold(), message);
}

/// Tells the user what went wrong.
pub fn error(message: impl Display) {
    remark("error", AnsiColor::Red.on_default().bold(), message);
}

fn remark(kind: &str, style: Style, message: impl Display) {
    let line = format!("{style}{kind}:{style:#} {message}\n");
    // With standard error closed there is nobody left to tell.
    _ = anstream::stderr().write_all(line.as_bytes());
}

/// A count with its thousands apart, as in `255,168`.
pub fn grouped(count: impl Display) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}
