//! What people write in a cell, and what a board's cells mean when taken together.

use super::clean::{is_number, unquote};
use super::grid::Grid;
use super::{NotationError, quote, unreadable};
use crate::game::Side;

/// A board's cells in reading order.
pub type Stones = Vec<Option<Side>>;

/// The text of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Stone(Side),
    Empty,
    /// An empty cell on some boards and a stone on others, as `b` is "blank" or "black". It counts
    /// as empty where nothing else does.
    Filler,
    /// A move's value, which the program prints in an empty cell.
    Value,
    /// Its meaning depends on the rest of the board.
    Number(i16),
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
        Some(match c {
            'x' | 'X' | 'х' | 'Х' | '×' | '╳' | '✕'..='✘' | '❌' | '❎' | '●' | '🔴' => {
                Mark::Stone(Side::X)
            }
            'o' | 'O' | 'о' | 'О' | '○' | '◯' | '〇' | '⭕' | '🅾' | '🟡' => {
                Mark::Stone(Side::O)
            }
            '.' | '-' | '_' | ' ' | '·' | '∙' | '⋅' | '・' | '□' | '▢' | '☐' | '▫' | '◻' | '◽'
            | '⬜' | '➖' => Mark::Empty,
            'b' | 'B' | 'e' | 'E' | '*' | '•' | '▪' | '◼' | '◾' | '⬛' | '🔲' | '🔳' | '🟦'
            | '⚪' | '⚫' => Mark::Filler,
            '=' | '?' | 'W' | 'L' => Mark::Value,
            _ => Mark::Number(c.to_digit(10)? as i16),
        })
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
        if let Some(distance) = text.strip_prefix(['W', 'L'])
            && is_number(distance.trim_start_matches('≤'))
        {
            return Some(Mark::Value);
        }
        // Emphasis around a stone, or the type before a name: `**X**`, `[O]`, `Cell::Empty`.
        let emphasis = [("**", "**"), ("*", "*"), ("[", "]"), ("(", ")"), ("<", ">")];
        let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
        let typed = text
            .rsplit_once(['.', ':'])
            .filter(|(name, _)| is_foreign(name));
        let bare = emphasis
            .into_iter()
            .find_map(inside)
            .or(typed.map(|(_, name)| name));
        let word = bare.unwrap_or(text).trim();
        let is_any = |names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
        if is_any(&["x", "cross"]) {
            Some(Mark::Stone(Side::X))
        } else if is_any(&["o", "nought", "circle"]) {
            Some(Mark::Stone(Side::O))
        } else {
            let empty = [
                "empty",
                "blank",
                "none",
                "null",
                "nil",
                "undefined",
                "nan",
                "&nbsp;",
            ];
            is_any(&empty).then_some(Mark::Empty)
        }
    }
}

/// Whether the text is one cell.
pub fn is_mark(text: &str) -> bool {
    Mark::parse(text).is_some()
}

/// Whether the text is one cell, or several run together.
pub fn is_marks(text: &str) -> bool {
    text.chars().all(|c| c == '/' || Mark::of_char(c).is_some()) || is_mark(text)
}

/// Whether the text can be a row whose empty cells are spaces.
pub fn is_stones_and_spaces(text: &str) -> bool {
    text.chars().all(|c| "xoXO ".contains(c))
}

/// Whether the text has two letters that are no marks. One alone may be a slip in a row of cells.
pub fn is_foreign(text: &str) -> bool {
    let is_foreign =
        |c: &char| c.is_alphabetic() && matches!(Mark::of_char(*c), None | Some(Mark::Value));
    // `no` is a common label, and too short for the rule.
    text.chars().filter(is_foreign).nth(1).is_some() || unquote(text).eq_ignore_ascii_case("no")
}

/// Whether the text is language, and no cell or row.
pub fn is_word(text: &str) -> bool {
    is_foreign(text) && !is_mark(text)
}

/// Whether the text shows an empty cell by something other than a blank.
pub fn shows_empty(text: &str) -> bool {
    let is_empty = |mark| matches!(mark, Some(Mark::Empty | Mark::Filler | Mark::Number(0)));
    let text = text.trim();
    match Mark::parse(text) {
        None => !is_foreign(text) && text.chars().any(|c| c != ' ' && is_empty(Mark::of_char(c))),
        mark => !text.is_empty() && is_empty(mark),
    }
}

/// Every way in which the grid's cells can be stones. If its `columns` have labels it
/// may be the program's own, with values and numbers in some of the empty cells.
pub fn interpret(grid: &Grid, columns: Option<usize>) -> Result<Vec<Stones>, NotationError> {
    let fault = |index: usize, reason: &str| {
        unreadable!(
            "{}: {} {reason}",
            grid.place(index),
            quote(grid.cells[index])
        )
    };
    let unknown = |index| fault(index, "is not a mark: write x, o, or . for an empty cell");
    let parse = |(index, text): (usize, &&str)| {
        let mark = Mark::parse(text).filter(|&mark| columns.is_some() || mark != Mark::Value);
        mark.ok_or_else(|| unknown(index))
    };
    let marks: Vec<Mark> = grid
        .cells
        .iter()
        .enumerate()
        .map(parse)
        .collect::<Result<_, _>>()?;
    if let Some(filler) = marks.iter().position(|&mark| mark == Mark::Filler) {
        let differs = |(&mark, text): (&Mark, &&str)| {
            let is_same = text.trim().eq_ignore_ascii_case(grid.cells[filler].trim());
            mark == Mark::Empty || (mark == Mark::Filler && !is_same)
        };
        if marks.iter().zip(&grid.cells).any(differs) {
            return Err(fault(
                filler,
                "is unclear, since other marks stand for empty cells",
            ));
        }
    }
    let codes = codes(&marks, columns).map_err(|(index, reason)| fault(index, reason))?;
    let stones = |code: &Code| marks.iter().map(|&mark| code.stone(mark)).collect();
    Ok(codes.iter().map(stones).collect())
}

/// The numbers that stand for stones. Any other number is an empty cell.
struct Code {
    x: Option<i16>,
    o: Option<i16>,
}

impl Code {
    const NO_STONES: Code = Code { x: None, o: None };

    fn new(x: i16, o: i16) -> Code {
        Code {
            x: Some(x),
            o: Some(o),
        }
    }

    fn stone(&self, mark: Mark) -> Option<Side> {
        match mark {
            Mark::Stone(side) => Some(side),
            Mark::Number(number) if self.x == Some(number) => Some(Side::X),
            Mark::Number(number) if self.o == Some(number) => Some(Side::O),
            _ => None,
        }
    }
}

/// The meanings that the board's numbers can have, or else the first that has none, and why.
fn codes(marks: &[Mark], columns: Option<usize>) -> Result<Vec<Code>, (usize, &'static str)> {
    let numbers = marks
        .iter()
        .enumerate()
        .filter_map(|(index, mark)| match *mark {
            Mark::Number(number) => Some((index, number)),
            _ => None,
        });
    let first_outside = |allowed: &[i16]| numbers.clone().find(|(_, n)| !allowed.contains(n));
    let has = |mark| marks.contains(&mark);
    let has_empty = has(Mark::Empty) || has(Mark::Filler);
    let has_letters = has(Mark::Stone(Side::X)) || has(Mark::Stone(Side::O));

    // Cells count from 0, from 1, or as on a keypad, whose top row is 7 8 9. Under gravity the
    // program shows a column's number in the cell where its stone would land.
    let all = |count: &dyn Fn(usize) -> usize| {
        (numbers.clone()).all(|(index, number)| usize::try_from(number) == Ok(count(index)))
    };
    let are_counted = all(&|index| index)
        || all(&|index| index + 1)
        || marks.len() == 9 && all(&|index| 7 + index % 3 - index / 3 * 3)
        || columns.is_some_and(|width| all(&|index| index % width + 1));
    let is_own = columns.is_some() && (has_letters || first_outside(&[1, 2]).is_some());
    let counts_cells = are_counted && (is_own || !has_empty);
    let Some((first, _)) = numbers.clone().next() else {
        return Ok(vec![Code::NO_STONES]);
    };
    let mut codes = Vec::new();
    if has_letters {
        let stray = first_outside(&[0]);
        if counts_cells || (!has_empty && stray.is_none()) {
            codes.push(Code::NO_STONES);
        }
        if stray.is_none() && !has(Mark::Stone(Side::O)) {
            codes.push(Code {
                x: None,
                o: Some(0),
            });
        }
        if codes.is_empty() {
            let reason = "is unclear: beside x and o, numbers must stand in every empty cell, and be all 0 or count the cells";
            return Err((stray.map_or(first, |(index, _)| index), reason));
        }
    } else if counts_cells && marks.len() > 3 {
        codes.push(Code::NO_STONES);
    } else if has_empty && has(Mark::Number(0)) && first_outside(&[0, 1]).is_none() {
        // With another mark for empty cells 0 is a player, and nothing says which.
        codes.extend([Code::new(1, 0), Code::new(0, 1)]);
    } else {
        let o = if has(Mark::Number(-1)) { -1 } else { 2 };
        if let Some((index, _)) = first_outside(&[0, 1, o]) {
            return Err((
                index,
                "does not fit: write 1 for X, 0 for empty, and either -1 or 2 for O",
            ));
        }
        if let Some(gap) = marks
            .iter()
            .position(|&mark| mark == Mark::Empty)
            .filter(|_| has(Mark::Number(0)))
        {
            return Err((
                gap,
                "looks like a missing value, since the other empty cells are 0",
            ));
        }
        codes.push(Code::new(1, o));
    }
    Ok(codes)
}
