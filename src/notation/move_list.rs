//! Cuts a list of moves into its moves: names, columns, cell numbers or `(row, column)` pairs.

use serde_json::Value as Json;

use super::clean::is_number;
use super::error::check_is_no_setting;
use super::marks::{is_foreign, is_marks, is_position};
use super::{CountFrom, NotationError, Note, Remedy, Setup, quote, unreadable};
use crate::game::{Game, Shape, Side};

/// One move, not yet matched to a board.
pub enum Move {
    /// A cell's name, or a column's letter or number.
    Word(String),
    /// A column's number after its side, as in `x4`.
    Column(Side, String),
    /// The cell's place in reading order.
    Index(usize),
    /// A row from the top, and a column.
    Pair([usize; 2]),
}

pub struct MoveList {
    pub moves: Vec<Move>,
    /// How its numbers count: as given, else as they show.
    pub count_from: Option<CountFrom>,
    pub note: Option<Note>,
}

/// The moves of a cleaned text.
pub fn split(text: &str, game: &Game, setup: &Setup) -> Result<MoveList, NotationError> {
    let moves = if let Some(pairs) = pairs(text, has_columns(game), setup.count_from) {
        pairs.into_iter().map(Move::Pair).collect()
    } else if let Ok(array) = serde_json::from_str::<Vec<Json>>(text) {
        let moves = from_json(&array, game, setup)?;
        check_columns_are_counted(&moves, game, setup)?;
        moves
    } else {
        from_words(text, game, setup)?
    };
    let is_zero =
        |written: &Move| matches!(written, Move::Word(word) | Move::Column(_, word) if word == "0");
    let shows_zero = setup.count_from.is_none() && has_columns(game) && moves.iter().any(is_zero);
    Ok(MoveList {
        moves,
        count_from: setup.count_from.or(shows_zero.then_some(CountFrom::Zero)),
        note: shows_zero.then_some(Note::ColumnsFromZero),
    })
}

/// Whether a column alone makes a move.
pub fn has_columns(game: &Game) -> bool {
    game.rules().gravity && game.shape().sides().len() == 2
}

/// Whether every column is one digit, so that columns can run together: `4453`.
fn has_runs(game: &Game, setup: &Setup) -> bool {
    let first = setup.count_from.unwrap_or(CountFrom::One).first();
    has_columns(game) && first + game.shape().side(0) <= 10
}

/// The pairs that a text is made of: `(1, 1) (2, 0)`, `[[1, 1], [2, 0]]`, and where numbers are
/// no columns `1,1 2,0`, or a pair on each line.
pub fn pairs(text: &str, has_columns: bool, count: Option<CountFrom>) -> Option<Vec<[usize; 2]>> {
    let is_part = |c: char| c.is_ascii_digit() || c.is_whitespace() || ",;()[]".contains(c);
    if !text.chars().all(is_part) || text.replace(char::is_whitespace, "").contains("[[[") {
        return None;
    }
    let between: &[char] = match text.matches('[').count() {
        _ if text.contains('(') => &['(', ')'],
        2.. => &['[', ']'],
        0 if !has_columns && text.contains(',') => &[' ', '\t', '\n', ';'],
        0 if !has_columns && count.is_some() => &['\n', ';'],
        _ => return None,
    };
    let text = text.replace(", ", ",");
    let groups = text.split(between).map(|group| {
        let numbers = group.split(|c: char| !c.is_ascii_digit());
        let numbers = numbers.filter(|number| !number.is_empty());
        Vec::from_iter(numbers.map(|number| number.parse().unwrap_or(usize::MAX)))
    });
    let groups = groups.filter(|numbers| !numbers.is_empty());
    let pairs: Option<Vec<_>> = groups.map(|numbers| numbers.try_into().ok()).collect();
    pairs.filter(|pairs| !pairs.is_empty())
}

/// Names, cell numbers, or moves as the program prints them: `{"name": "b2", "cell": 4}`.
fn from_json(array: &[Json], game: &Game, setup: &Setup) -> Result<Vec<Move>, NotationError> {
    // Programs list columns too. Numbers that small are cells of the top row, which fills last.
    let numbers: Vec<u64> = array.iter().map_while(Json::as_u64).collect();
    let are_columns = has_columns(game)
        && game.shape().side(1) > 1
        && numbers.len() == array.len()
        && numbers.iter().all(|&n| n <= game.shape().side(0) as u64)
        && setup.count_from.is_some();
    let read = |(json, number): (&Json, usize)| {
        let plain = json.get("cell").or(json.get("name")).unwrap_or(json);
        match (plain.as_str(), plain.as_u64()) {
            (Some(word), _) => Ok(Move::Word(word.trim().to_owned())),
            (_, Some(column)) if are_columns => Ok(Move::Word(column.to_string())),
            (_, Some(index)) => Ok(Move::Index(index.try_into().unwrap_or(usize::MAX))),
            _ => {
                let text = quote(&json.to_string());
                Err(unreadable!("{text} is neither a cell's name nor its number").in_move(number))
            }
        }
    };
    array.iter().zip(1..).map(read).collect()
}

/// Programs count columns from 0 as often as from 1, so an array has to show which, or be told.
fn check_columns_are_counted(
    moves: &[Move],
    game: &Game,
    setup: &Setup,
) -> Result<(), NotationError> {
    let columns = Vec::from_iter(moves.iter().filter_map(|written| match written {
        Move::Word(word) => word.parse::<usize>().ok(),
        _ => None,
    }));
    let fit_both = columns
        .iter()
        .all(|n| (1..game.shape().side(0)).contains(n));
    match has_columns(game) && setup.count_from.is_none() && !columns.is_empty() && fit_both {
        true => Err(unreadable!(Remedy::CountFrom =>
            "the columns in the array may count from 0 or from 1: say which"
        )),
        false => Ok(()),
    }
}

fn from_words(text: &str, game: &Game, setup: &Setup) -> Result<Vec<Move>, NotationError> {
    check_is_no_setting(text)?;
    if let Some((_, score)) = text.lines().find_map(|line| scored_run(line, game, setup)) {
        return Err(unreadable!(
            "{} after a run of columns is a score or a label, not a move: leave it out, \
             or give the whole line as the position",
            quote(score)
        ));
    } else if text.contains('/') || text.starts_with("(;") || text.starts_with("Piskvorky") {
        return Err(unreadable!(
            "{} is a position or a record, not a list of moves",
            quote(text)
        ));
    } else if let Some(row) = text
        .lines()
        .find(|line| line.trim().len() > 1 && words(line).next().is_none())
    {
        return Err(unreadable!("{} is not a move", quote(row)));
    } else if text.starts_with('[') && words(text).any(is_number) {
        // `[4 0]` could be cells or columns.
        return Err(unreadable!("cell numbers need a JSON array, as in [4, 0]"));
    }
    // From 15 columns on, `o3` is a cell's name.
    if has_columns(game)
        && game.shape().side(0) < 15
        && let Some(moves) = words(text).map(column_after_side).collect()
    {
        return Ok(moves);
    }
    let mut moves = Vec::new();
    for word in words(text) {
        match has_runs(game, setup) && is_number(word) {
            true => moves.extend(word.chars().map(|digit| Move::Word(digit.into()))),
            false => moves.push(Move::Word(word.into())),
        }
    }
    Ok(moves)
}

fn column_after_side(word: &str) -> Option<Move> {
    let (side, column) = word
        .split_at_checked(1)
        .filter(|(_, column)| is_number(column))?;
    Some(Move::Column(side.parse().ok()?, column.into()))
}

/// A run of columns and the first thing after it, if that is a score, a score for each column or
/// a label, as in the lines of Pascal Pons's test sets: `4453 -2`.
pub fn scored_run<'a>(line: &'a str, game: &Game, setup: &Setup) -> Option<(&'a str, &'a str)> {
    let fields = line.split([' ', '\t', ',', ';', '"']);
    let fields: Vec<&str> = fields.filter(|field| !field.is_empty()).collect();
    let [run, ref rest @ ..] = *fields else {
        return None;
    };
    // A score counts the stones that the winner has to spare.
    let most = game.shape().cell_count().div_ceil(2) as f64;
    let is_score = |text: &str| text.parse().is_ok_and(|score: f64| score <= most);
    let is_label = |text: &str| is_foreign(text) && text.chars().all(char::is_alphabetic);
    let is_scored = match rest {
        [one] => is_score(one) || is_label(one),
        _ => rest.len() == game.shape().side(0) && rest.iter().all(|text| is_score(text)),
    };
    (has_runs(game, setup) && run.len() > 1 && is_number(run) && is_scored).then(|| (run, rest[0]))
}

/// The words of a list. Names may run together, since a letter after a digit starts the next.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;[]'\"_>→".contains(c));
    words.flat_map(|word| {
        // The numbering of `1. b2 a1 2. c3` is no move.
        let mut rest = match word.split_once('.') {
            Some((number, name)) if is_number(number) && !is_number(name) => name,
            _ => word,
        };
        std::iter::from_fn(move || {
            let ends = |pair: &[u8]| {
                pair[0].is_ascii_digit() && (pair[1].is_ascii_alphabetic() || pair[1] == b'-')
            };
            let end = rest.as_bytes().windows(2).position(ends);
            let (first, tail) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
            rest = tail.strip_prefix('-').unwrap_or(tail);
            (!first.is_empty()).then_some(first)
        })
        .filter(|&word| word != "-")
    })
}

/// Whether a word has the form of a cell's name.
fn is_name(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    matches!(word.len() - rest.len(), 1 | 2)
        && !rest.starts_with('0')
        && rest.split(':').all(is_number)
}

/// Whether the text is meant as names, and is no board whose empty cells are counted, as `x2o4x6o89` is.
pub fn is_names(text: &str) -> bool {
    let (names, others): (Vec<&str>, Vec<&str>) = words(text).partition(|word| is_name(word));
    let has_only_slips = names.len() >= others.len()
        && !text.contains(['\n', '/', '['])
        && !others.iter().any(|word| is_position(word));
    (others.is_empty() || has_only_slips)
        && names
            .iter()
            .any(|name| !name.starts_with(['x', 'o', 'X', 'O']))
        && !text.contains(",,")
}

/// The list without the titles above and below it, or a name before it: `Moves: b2 a1`.
pub fn without_titles(text: &str) -> String {
    let is_title = |line: &&str| {
        let is_blank = line.is_empty();
        // A size such as `5x5` would pass for a number and a name.
        let is_size = |word: &&str| {
            word.trim_matches(|c| "(),:;.".contains(c))
                .parse::<Shape>()
                .is_ok()
        };
        let rest = Vec::from_iter(line.split(' ').filter(|word| !is_size(word))).join(" ");
        let line = rest.as_str();
        let holds_data = line.starts_with(|c: char| c.is_ascii_digit())
            && !line.to_lowercase().contains("row")
            || line.contains(['/', '[', '|'])
            || line.contains(",,")
            || words(line).filter(|word| is_marks(word)).count() > 2
            || words(line).any(|word| is_name(word) || is_position(word));
        is_blank || line.starts_with("```") || is_foreign(line) && !holds_data
    };
    let lines = text.lines().map(|line| match line.split_once([':', '=']) {
        Some((name, moves)) if name.trim().eq_ignore_ascii_case("moves") => moves.trim(),
        _ => line.trim(),
    });
    let mut lines: Vec<&str> = lines.skip_while(is_title).collect();
    while lines.pop_if(|line| is_title(line)).is_some() {}
    match lines.is_empty() {
        true => text.trim().to_owned(),
        false => lines.join("\n"),
    }
}
