//! A board on one line: `xo_|_x_|__o`, `xo1/1x1/2o o`, `x,o,b,b,x,b,b,b,o,negative`.

use super::clean::{is_number, unquote};
use super::grid::{Layout, Piece};
use super::marks::{is_foreign, is_mark, is_marks, shows_empty};

/// What parts the pieces of a line, from the widest to the narrowest. Slashes come before all.
const SEPARATORS: [char; 5] = [';', '|', '\t', ',', ' '];

/// The ways to cut up a line, the likeliest first.
pub fn layouts(line: &str) -> Vec<Layout> {
    let line = without_name(line);
    let mut layouts = among_labels(line);
    if layouts.is_empty() {
        layouts.push(whole(line));
    }
    layouts.extend(with_spaces_as_cells(line));
    layouts
}

/// Whether a word is long enough, and plain enough, to be a whole position.
pub fn is_position(word: &str) -> bool {
    let length = word.chars().count();
    (length >= 9 || (length >= 5 && word.contains('/'))) && !is_foreign(word) && !is_mark(word)
}

fn whole(line: &str) -> Layout {
    Layout {
        has_slashes: line.contains('/'),
        ..nest(unquote_whole(line)).into()
    }
}

/// The line without a name before it or a comment after it: `board = "xo..x...o"; # a puzzle`.
fn without_name(line: &str) -> &str {
    let line = line
        .split_once(" #")
        .filter(|(_, comment)| is_foreign(comment))
        .map_or(line, |(line, _)| line);
    match line.split_once([':', '=']) {
        Some((name, rest)) if is_foreign(name) && !name.contains(['/', ',']) && rest.len() > 5 => {
            rest.trim().trim_end_matches(';')
        }
        _ => line,
    }
}

/// The inside of a line that is one quoted string.
fn unquote_whole(line: &str) -> &str {
    Some(unquote(line))
        .filter(|inside| !inside.contains(['"', '\'']))
        .unwrap_or(line)
}

/// Cuts text at its widest separator, and each piece at the next.
pub fn nest(text: &str) -> Piece {
    if text.contains('/') {
        let text = text.trim_matches(['/', ',', ';']);
        let text = if shows_empty(text) {
            text.trim().trim_matches('/')
        } else {
            text
        };
        let slashes = ["///", "//", "/"]
            .into_iter()
            .position(|slashes| text.contains(slashes));
        return at_slashes(text, slashes.map_or(0, |position| 3 - position));
    }
    // Blanks are the empty cells of a row that has no other mark for them.
    let is_spaced = |text: &str| text.trim().contains(' ') && text.split(' ').any(shows_empty);
    let separator = SEPARATORS.into_iter().find(|&c| match c {
        ' ' => is_spaced(text) || is_evenly_spaced(text),
        '\t' => text.trim().contains(c) || text.matches(c).count() > 3,
        _ => text.contains(c),
    });
    match separator {
        Some(separator) => Piece::group(cells(text, separator).into_iter().map(nest)),
        None if shows_empty(text) || text.trim().len() > 8 && !text.trim().contains(' ') => {
            Piece::word(unquote(text))
        }
        None => Piece::word(text),
    }
}

/// Whether the text is three or more words of one length, or numbers, with a space between each.
fn is_evenly_spaced(text: &str) -> bool {
    let words: Vec<&str> = text.trim().split(' ').collect();
    let is_like_first = |word: &&str| word.chars().count() == words[0].chars().count();
    words.len() > 2 && words.iter().all(is_like_first)
        || words.len() > 1 && text.contains(|c: char| c.is_ascii_digit())
}

/// Each further slash is a further axis, even where the axes within have one cell.
fn at_slashes(text: &str, slashes: usize) -> Piece {
    match slashes {
        0 => nest(text),
        _ => Piece::List(
            text.split(&"///"[..slashes])
                .map(|part| at_slashes(part, slashes - 1))
                .collect(),
        ),
    }
}

/// The text between separators, without quotes.
pub fn fields(text: &str, separator: char) -> Vec<&str> {
    match separator {
        ' ' => text.split_whitespace().map(unquote).collect(),
        _ => text.split(separator).map(unquote).collect(),
    }
}

/// The fields, less those that only a stray separator at either end makes.
fn cells(text: &str, separator: char) -> Vec<&str> {
    let mut fields = fields(text, separator);
    // Rows keep their spaces, which may be cells: `XO | X |  O`.
    if separator != ' '
        && fields
            .iter()
            .any(|field| !is_mark(field) && !is_foreign(field))
        && !text.contains(['"', '\''])
    {
        fields = text.split(separator).collect();
    }
    let is_blank = |field: &&str| field.trim().is_empty();
    let is_square = |count: usize| count > 4 && count.isqrt().pow(2) == count;
    if fields.iter().any(|field| shows_empty(field)) {
        fields.drain(..fields.iter().take_while(|field| is_blank(field)).count());
        while fields.pop_if(|field| is_blank(field)).is_some() {}
    } else if is_square(fields.len() - 1) {
        fields.pop_if(|field| is_blank(field));
    }
    fields
}

/// The ways to find a board among labels, numbers and a word for the turn. None if it has none.
fn among_labels(line: &str) -> Vec<Layout> {
    let is_separator = |c: char| c != '|' && SEPARATORS.contains(&c);
    let words: Vec<&str> = line
        .split(is_separator)
        .map(unquote)
        .filter(|word| !word.is_empty())
        .collect();
    let is_side = |word: &str| matches!(word, "x" | "X" | "o" | "O");
    let is_label = |word: &str| is_foreign(word) && !is_mark(word);

    // One word is the whole position, and no other can be part of it.
    let (positions, others): (Vec<&str>, Vec<&str>) =
        words.iter().partition(|word| is_position(word));
    let is_beside =
        |word: &&str| is_side(word) || is_label(word) || is_number(word.trim_start_matches('-'));
    if let [position] = *positions
        && !others.is_empty()
        && (others.iter().all(is_beside) || others.iter().any(|word| is_label(word)))
    {
        let layout = whole(position);
        let turn = match others.iter().any(|word| is_label(word)) && line.contains(' ') {
            true => None,
            false => others.iter().find_map(|word| word.parse().ok()),
        };
        // After a space a side is the turn. In a column of its own it may as well be the winner.
        let may_be_label = turn.is_some() && line.contains([',', ';', '\t']);
        let unturned = may_be_label.then(|| layout.clone());
        return [Layout { turn, ..layout }]
            .into_iter()
            .chain(unturned)
            .collect();
    }

    // The turn after rows that are words: `xo. .x. ..o o`.
    if let Some((rows, last)) = line.trim().rsplit_once(' ')
        && is_side(last)
        && words.len() > 2
        && words
            .iter()
            .rev()
            .skip(1)
            .all(|word| !is_mark(word) && is_marks(word) && word.len() == words[0].len())
    {
        return vec![Layout {
            turn: last.parse().ok(),
            ..whole(rows)
        }];
    }

    // Labels before or after the cells.
    let separator = SEPARATORS
        .into_iter()
        .find(|&c| line.trim().contains(c))
        .unwrap_or(' ');
    let fields: Vec<&str> = line.split(separator).collect();
    let is_cells = |field: &&str| !field.split(is_separator).map(unquote).any(is_label);
    let stretches = fields.split(|field| !is_cells(field));
    let longest = stretches
        .rev()
        .max_by_key(|fields| fields.concat().len() + fields.len());
    match longest {
        Some(cells) if cells.len() < fields.len() && !cells.is_empty() => {
            let layout = whole(&cells.join(separator.encode_utf8(&mut [0; 4])));
            // A row of slips would pass for a label, and leave a board that is a row short.
            let is_flat = cells.len() == 1 || layout.pieces.words().into_iter().all(is_mark);
            match is_flat {
                true => vec![layout],
                false => vec![whole(line), layout.guess()],
            }
        }
        _ => Vec::new(),
    }
}

/// The line as cells of one character each, if its blanks can be its empty cells: `XO  X   O`.
fn with_spaces_as_cells(line: &str) -> Option<Layout> {
    let line = if line.trim().starts_with(['"', '\'']) {
        unquote(line)
    } else {
        line
    };
    let is_stones = line.chars().all(|c| "xoXO ".contains(c));
    (is_stones && line.contains(' ')).then(|| Layout::from(Piece::word(line)).guess())
}
