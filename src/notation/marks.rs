//! What people write in a cell.

use std::sync::LazyLock;

use super::clean::{is_number, unquote};
use crate::game::Side;

/// A board's cells in reading order.
pub type Stones = Vec<Option<Side>>;

/// Every mark but the numbers: its characters, and its words in any case.
#[rustfmt::skip]
const MARKS: [(Mark, &str, &[&str]); 13] = [
    (Mark::Stone(Stone::X), "xXхХ×╳✕✖✗✘❌❎●", &["x", "cross"]),
    (Mark::Stone(Stone::O), "oOоО○◯〇⭕🅾", &["o", "nought", "circle"]),
    (Mark::Stone(Stone::Red), "🔴🟥rR", &["red"]),
    (Mark::Stone(Stone::Black), "⚫bB", &["black"]),
    (Mark::Stone(Stone::Blue), "🔵🟦", &["blue"]),
    (Mark::Stone(Stone::Green), "🟢🟩", &["green"]),
    (Mark::Stone(Stone::Purple), "🟣🟪", &["purple"]),
    (Mark::Stone(Stone::Orange), "🟠🟧", &["orange"]),
    (Mark::Stone(Stone::Yellow), "🟡🟨yY", &["yellow"]),
    (Mark::Stone(Stone::White), "⚪wW", &["white"]),
    (Mark::Empty, ".-_ ·∙⋅・□▢☐▫◻◽⬜➖➕", &["empty", "blank", "none", "null", "nil", "undefined", "nan", "&nbsp;"]),
    (Mark::Filler, "eE*•▪◼◾⬛🔲🔳🔘🟫🟤", &[]),
    (Mark::Value, "=?L", &[]),
];

/// The text of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Stone(Stone),
    Empty,
    /// An empty cell, where nothing else is.
    Filler,
    /// A move's value, which the program prints in an empty cell.
    Value,
    /// Its meaning depends on the rest of the board.
    Number(i16),
}

/// A kind of stone. Of the two on a board, the one that comes first here is X's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stone {
    X,
    Red,
    Black,
    Blue,
    Green,
    Purple,
    Orange,
    Yellow,
    White,
    O,
}

impl Stone {
    pub fn parse(text: &str) -> Option<Stone> {
        match Mark::parse(text)? {
            Mark::Stone(stone) => Some(stone),
            _ => None,
        }
    }

    /// Whose it is where there is no other kind to compare it with.
    pub fn usual_side(self) -> Side {
        if self <= Stone::Black {
            Side::X
        } else {
            Side::O
        }
    }

    /// Whether boards use it for their empty cells too, as `b` is "blank" or "black".
    pub fn may_be_empty(self) -> bool {
        matches!(self, Stone::Black | Stone::Blue | Stone::White)
    }

    /// The name of its colour. The letters have none.
    pub fn colour(self) -> Option<&'static str> {
        let (.., words) = MARKS[2..]
            .iter()
            .find(|(mark, ..)| *mark == Mark::Stone(self))?;
        words.first().copied()
    }
}

impl Mark {
    pub fn parse(text: &str) -> Option<Mark> {
        let text = text.trim();
        let mut chars = text.chars();
        match (chars.next(), chars.next()) {
            (None, _) => Some(Mark::Empty),
            (Some(c), None) => Mark::of_char(c),
            _ => Mark::of_number(text).or_else(|| Mark::of_word(text)),
        }
    }

    pub fn of_char(c: char) -> Option<Mark> {
        // Batches are mostly ASCII, and ask about each character several times.
        static ASCII: LazyLock<[Option<Mark>; 128]> =
            LazyLock::new(|| std::array::from_fn(|byte| look_up(char::from(byte as u8))));
        fn look_up(c: char) -> Option<Mark> {
            let listed = MARKS.iter().find(|(_, chars, _)| chars.contains(c));
            let digit = c.to_digit(10).map(|digit| Mark::Number(digit as i16));
            listed.map(|&(mark, ..)| mark).or(digit)
        }
        ASCII.get(c as usize).copied().unwrap_or_else(|| look_up(c))
    }

    /// A whole number however it is printed: `-1`, `+1`, `1.`, `1.000e+00`. Not `010`, a row.
    fn of_number(text: &str) -> Option<Mark> {
        match text.trim_start_matches(['-', '+']).as_bytes() {
            [b'0', b'0'..=b'9', ..] => None,
            [b'0'..=b'9', ..] => {
                let number: f64 = text.parse().ok()?;
                (f64::from(number as i16) == number).then_some(Mark::Number(number as i16))
            }
            _ => None,
        }
    }

    fn of_word(text: &str) -> Option<Mark> {
        let is_distance = |text: &str| text == "?" || is_number(text.trim_start_matches('≤'));
        if text.strip_prefix(['W', 'L', '!']).is_some_and(is_distance)
            || text.strip_suffix('%').is_some_and(is_number)
        {
            return Some(Mark::Value);
        }
        // Emphasis around a stone, or the type before a name: `**X**`, `[O]`, `Cell::Empty`.
        let emphasis = [("**", "**"), ("*", "*"), ("[", "]"), ("(", ")"), ("<", ">")];
        let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
        let typed = text
            .rsplit_once(['.', ':'])
            .filter(|(name, _)| is_foreign(name));
        let bare = emphasis.into_iter().find_map(inside);
        let word = bare.or(typed.map(|(_, name)| name)).unwrap_or(text).trim();
        let is_it = |known: &&str| word.eq_ignore_ascii_case(known);
        let (mark, ..) = MARKS.iter().find(|(.., words)| words.iter().any(is_it))?;
        Some(*mark)
    }
}

/// The emoji that a chat's code stands for: `red_circle`, `white_large_square`, `x`.
pub fn emoji(code: &str) -> Option<char> {
    const DIGITS: [&str; 10] = [
        "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine",
    ];
    let code = code.replace("large_", "");
    match code.split_once('_') {
        Some(("white", "square")) => Some('⬜'),
        Some(("black", "square")) => Some('⬛'),
        Some((colour, "circle" | "square")) => MARKS
            .iter()
            .find(|(.., words)| words.contains(&colour))?
            .1
            .chars()
            .next(),
        _ if code == "x" || code == "o" => code.chars().next(),
        _ => char::from_digit(DIGITS.iter().position(|&digit| digit == code)? as u32, 10),
    }
}

/// Whether the text is one cell. A colour's name does not count, since titles and labels have those.
pub fn is_mark(text: &str) -> bool {
    let is_colour = |mark| matches!(mark, Mark::Stone(stone) if stone.colour().is_some());
    Mark::parse(text)
        .is_some_and(|mark| text.len() == 1 || text.trim().chars().count() == 1 || !is_colour(mark))
}

/// Whether the text is one cell, or several run together.
pub fn is_marks(text: &str) -> bool {
    text.chars().all(|c| c == '/' || Mark::of_char(c).is_some()) && !is_foreign(text)
        || is_mark(text)
}

/// Whether the text has two letters that are no marks. One alone may be a slip in a row of cells.
/// The initials of colours are marks only among themselves, since words are full of them.
pub fn is_foreign(text: &str) -> bool {
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    let is_foreign = |c: &char| {
        matches!(c, 'r' | 'R' | 'y' | 'Y' | 'w' | 'W' | 'L') || Mark::of_char(*c).is_none()
    };
    letters().filter(is_foreign).nth(1).is_some() && !letters().all(|c| "rRyYwWbBeE".contains(c))
        // `no` is a common label, and too short for the rule.
        || unquote(text).eq_ignore_ascii_case("no")
}

/// Whether the text is language, and no cell or row.
pub fn is_word(text: &str) -> bool {
    is_foreign(text) && !is_mark(text)
}

/// Whether a word is long enough, and plain enough, to be a whole position.
pub fn is_position(word: &str) -> bool {
    let length = word.chars().count();
    (length >= 9 || (length >= 5 && word.contains('/'))) && !is_foreign(word) && !is_mark(word)
}
