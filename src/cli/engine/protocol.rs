//! The lines of the Gomocup protocol. Coordinates are a column and a row, both from 0.

use std::fmt::Display;

pub type Point = [usize; 2];

pub enum Command<'a> {
    Start(Point),
    Restart,
    Begin,
    Turn(Point),
    TakeBack(Point),
    /// Stones follow, each on a line, until `DONE`.
    Board,
    /// Likewise, the stones of a Swap2 opening so far.
    Swap2Board,
    Info {
        key: String,
        value: &'a str,
    },
    About,
    End,
}

pub enum Response {
    Nothing,
    Line(String),
    End,
}

impl Response {
    pub fn error(cause: impl Display) -> Response {
        Response::Line(format!(
            "ERROR {}",
            cause.to_string().replace(['\r', '\n'], " ")
        ))
    }
}

impl Command<'_> {
    /// A line's command, or else the response to it.
    pub fn parse(line: &str) -> Result<Command<'_>, Response> {
        let (word, rest) = first_word(line);
        let point =
            |what| numbers(rest).ok_or_else(|| Response::error(format!("{word} needs {what}")));
        Ok(match word.to_ascii_uppercase().as_str() {
            "" => return Err(Response::Nothing),
            "START" => match numbers(rest) {
                Some([side]) => Command::Start([side; 2]),
                None => return Err(Response::error(format!("{word} needs a size, as in 15"))),
            },
            "RECTSTART" => Command::Start(point("a width and a height, as in 20,15")?),
            "RESTART" => Command::Restart,
            "BEGIN" => Command::Begin,
            "TURN" => Command::Turn(point("a column and a row, as in 7,7")?),
            "TAKEBACK" => Command::TakeBack(point("a column and a row, as in 7,7")?),
            "BOARD" => Command::Board,
            "SWAP2BOARD" => Command::Swap2Board,
            "INFO" => {
                let (key, value) = first_word(rest);
                let key = key.to_ascii_lowercase();
                Command::Info { key, value }
            }
            "ABOUT" => Command::About,
            "END" => Command::End,
            _ => return Err(Response::Line(format!("UNKNOWN {word:?} is not a command"))),
        })
    }
}

fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = (line.trim().split_once(char::is_whitespace)).unwrap_or((line.trim(), ""));
    (word, rest.trim())
}

/// Exactly `N` numbers, separated by commas or spaces.
pub fn numbers<const N: usize>(text: &str) -> Option<[usize; N]> {
    let words = text.split([',', ' ', '\t']).filter(|word| !word.is_empty());
    let numbers: Option<Vec<_>> = words.map(|word| word.parse().ok()).collect();
    numbers?.try_into().ok()
}
