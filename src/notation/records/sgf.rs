//! The Smart Game Format, for gomoku: `(;GM[4]SZ[15];B[hh];W[ig])`. Black is X.

use sgf_parse::unknown_game::Prop;
use sgf_parse::{Color, GameTree, SgfNode, SgfProp};

use super::{ORDINARY, Stated, cell, gomoku, rules_named, several_games, usual_board};
use crate::game::{Cell, Shape, Side};
use crate::notation::{NotationError, Note, Reading, Remedy, Setup, quote, unreadable};

/// The most nodes, variations included. Each is a level of the parsed tree, which is dropped by
/// recursion, so this also bounds the nesting and the stack.
const MAX_NODES: usize = 2048;
/// The format's number for gomoku and renju.
const GOMOKU: i64 = 4;

/// The record that the text holds, from its first bracket.
pub fn find(text: &str) -> Option<&str> {
    let mut starts = text.match_indices('(').map(|(start, _)| &text[start..]);
    starts.find(|rest| {
        let Some(node) = rest[1..].trim_start().strip_prefix(';') else {
            return false;
        };
        let node = node.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
        let values = node.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        values.len() < node.len() && values.trim_start().starts_with('[')
    })
}

pub fn read(record: &str, setup: &Setup) -> Result<Reading, NotationError> {
    let root = parse(record)?;
    let properties: Vec<&Prop> = root
        .main_variation()
        .flat_map(SgfNode::properties)
        .collect();
    properties
        .iter()
        .try_for_each(|property| check_is_sound(property))?;
    check_game(&properties, setup)?;
    let has_variations = root.main_variation().any(|node| node.children.len() > 1);
    let size = properties.iter().find_map(|property| match property {
        Prop::SZ((width, height)) => Some(Shape::new(&[*width, *height].map(usize::from))),
        _ => None,
    });
    let shape = size.transpose()?.map_or_else(|| usual_board(setup), Ok)?;
    let first_move = properties
        .iter()
        .position(|property| as_move(property).is_some());
    let (before, after) = properties.split_at(first_move.unwrap_or(properties.len()));
    let first = after.first().and_then(|property| as_move(property));
    let mut reading = set_up(before, first.map(|(side, _)| side), setup, shape)?;
    for property in after {
        let number = reading.moves().len() + 1;
        play(&mut reading, property).map_err(|error| error.in_move(number))?;
    }
    reading
        .notes
        .extend(has_variations.then_some(Note::MainLine));
    Ok(reading)
}

/// The tree of the one game in the text.
fn parse(record: &str) -> Result<SgfNode<Prop>, NotationError> {
    if hides_a_property(record) {
        return Err(damaged(
            "a text runs on into the next property: close it, or name its charset in `CA`",
        ));
    }
    let (tree, rest) = record.split_at(tree_length(record)?);
    if find(rest).is_some() {
        return Err(several_games());
    } else if rest.contains(['[', ']', ')']) {
        return Err(damaged("it goes on after its last bracket"));
    }
    // The parser picks its types by the root's game. Under this root, points stay text whatever
    // game the record names.
    let parsed = sgf_parse::parse(&format!("(;GM[{GOMOKU}]{tree})"));
    match parsed
        .map_err(|error| damaged(&error.to_string().to_lowercase()))?
        .pop()
    {
        Some(GameTree::Unknown(mut root)) => root.children.pop(),
        _ => None,
    }
    .ok_or_else(|| damaged("it has no game"))
}

/// The length of the first game's text. It also makes the checks that the parser lacks: the limit
/// on nodes, and that no name without a value swallows the next move.
fn tree_length(text: &str) -> Result<usize, NotationError> {
    let (mut depth, mut nodes, mut is_in_name) = (0, 0, false);
    let mut chars = text.char_indices();
    while let Some((index, c)) = chars.next() {
        match c {
            '[' => {
                while let Some((_, c)) = chars.next().filter(|&(_, c)| c != ']') {
                    _ = (c == '\\').then(|| chars.next());
                }
                is_in_name = false;
            }
            '(' | ')' | ';' if is_in_name => return Err(damaged("a property has no value")),
            '(' => depth += 1,
            ')' if depth == 1 => return Ok(index + 1),
            ')' => depth -= 1,
            ';' if nodes == MAX_NODES => {
                return Err(unreadable!(
                    "the SGF record is too large: the limit is {MAX_NODES} nodes"
                ));
            }
            ';' => nodes += 1,
            _ => is_in_name |= !c.is_whitespace(),
        }
    }
    Err(damaged("a bracket is opened that is never closed"))
}

/// Whether a value has lost its closing bracket, and so ends with the next property: `C[text\];W[hh]`.
pub fn hides_a_property(text: &str) -> bool {
    let mut chars = text.chars();
    while chars.any(|c| c == '[') {
        let mut value = String::new();
        while let Some(c) = chars.next().filter(|&c| c != ']') {
            value.extend(
                [c].into_iter()
                    .chain((c == '\\').then(|| chars.next()).flatten()),
            );
        }
        if let Some((before, last)) = value.rsplit_once('[')
            && !last.contains(']')
        {
            let text = before
                .trim_end()
                .trim_end_matches(|c: char| c.is_ascii_uppercase());
            let has_name = text.len() < before.trim_end().len();
            if text.trim_end().ends_with("\\]") || has_name && text.trim_end().ends_with(';') {
                return true;
            }
        }
    }
    false
}

fn damaged(reason: &str) -> NotationError {
    unreadable!("the SGF record is damaged: {reason}")
}

/// Refuses a property that may have been meant to change the board, and cannot be read.
fn check_is_sound(property: &Prop) -> Result<(), NotationError> {
    const VITAL: [&str; 8] = ["B", "W", "AB", "AW", "AE", "PL", "SZ", "GM"];
    match property {
        Prop::Invalid(name, _) if VITAL.contains(&name.as_str()) => Err(damaged(&format!(
            "{} cannot be read",
            quote(&property.to_string())
        ))),
        Prop::Unknown(name, _) if name.is_empty() => {
            Err(damaged("a property's name has no capitals"))
        }
        _ => Ok(()),
    }
}

/// Refuses a record of another game. Where the record names none, a k or a rule settles it.
fn check_game(properties: &[&Prop], setup: &Setup) -> Result<(), NotationError> {
    let remedy = Remedy::Game(Some("gomoku"));
    match properties
        .iter()
        .find(|property| property.identifier() == "GM")
    {
        Some(Prop::GM(GOMOKU)) => {}
        Some(other) => {
            return Err(unreadable!(
                "the SGF record is of another game, {other}: gomoku is GM[{GOMOKU}]"
            ));
        }
        None if setup.is_chosen() => {}
        None => {
            return Err(unreadable!(remedy => "the SGF record does not name its game: choose one"));
        }
    }
    Ok(())
}

/// What `RU` says. A number is a rule of the Gomocup protocol.
pub fn rules(record: &str) -> Stated {
    let Some(Prop::RU(rules)) = parse(record).ok().and_then(|root| {
        root.main_variation()
            .find_map(|node| node.get_property("RU").cloned())
    }) else {
        return ORDINARY;
    };
    let name = rules.text.trim();
    match &*name.to_lowercase().replace([' ', '-', '_'], "") {
        "" | "0" | "gomoku" | "fiveinarow" | "无禁手" => ORDINARY,
        "1" => Stated::Rules(&["exact"]),
        "4" => Stated::Rules(&["renju"]),
        "8" => Stated::Rules(&["caro"]),
        "9" => Stated::Rules(&["caro", "exact"]),
        plain => rules_named(name).unwrap_or_else(|| match plain.contains("free") {
            true => ORDINARY,
            false => Stated::Unplayed(name.into()),
        }),
    }
}

/// The position that the properties before the first move set up.
fn set_up(
    properties: &[&Prop],
    first: Option<Side>,
    setup: &Setup,
    shape: Shape,
) -> Result<Reading, NotationError> {
    let (mut stones, mut turn) = (vec![None; shape.cell_count()], None);
    for property in properties {
        let (points, stone) = match property {
            Prop::AB(points) => (points, Some(Side::X)),
            Prop::AW(points) => (points, Some(Side::O)),
            Prop::AE(points) => (points, None),
            Prop::PL(colour) => {
                turn = Some(if *colour == Color::Black {
                    Side::X
                } else {
                    Side::O
                });
                continue;
            }
            _ => continue,
        };
        for text in points {
            // `aa:cc` is a rectangle.
            let (from, to) = text.split_once(':').unwrap_or((text, text));
            let [from, to] = [point(from, shape)?, point(to, shape)?].map(|c| shape.coordinates(c));
            let rows = from[1].min(to[1])..=from[1].max(to[1]);
            for row in rows.map(|row| row * shape.side(0)) {
                stones[row + from[0].min(to[0])..=row + from[0].max(to[0])].fill(stone);
            }
        }
    }
    gomoku(setup, shape)?
        .with_turn(first.or(turn))?
        .place(shape, &stones)
}

fn as_move(property: &Prop) -> Option<(Side, &str)> {
    match property {
        Prop::B(point) => Some((Side::X, point)),
        Prop::W(point) => Some((Side::O, point)),
        _ => None,
    }
}

fn play(reading: &mut Reading, property: &Prop) -> Result<(), NotationError> {
    let (written, position) = (|| quote(&property.to_string()), reading.position());
    match as_move(property) {
        Some((_, "")) => Err(unreadable!(
            "{} is a pass, which these games do not have",
            written()
        )),
        Some((side, _)) if side != position.turn() => {
            Err(unreadable!("{} is out of turn", written()))
        }
        Some((_, text)) => reading.advance(point(text, position.game().shape())?),
        None if matches!(property, Prop::AB(_) | Prop::AW(_) | Prop::AE(_)) => {
            Err(unreadable!("stones are set up after the game has begun"))
        }
        None => Ok(()),
    }
}

/// The cell that two letters name: its column, then its row from the top.
fn point(text: &str, shape: Shape) -> Result<Cell, NotationError> {
    let place = |letter: u8| match letter {
        b'a'..=b'z' => usize::from(letter - b'a'),
        _ => usize::from(letter - b'A') + 26,
    };
    match *text.trim().as_bytes() {
        [column, row] if column.is_ascii_alphabetic() && row.is_ascii_alphabetic() => {
            cell(shape, [place(column), place(row)], &quote(text))
        }
        _ => Err(unreadable!(
            "{} is not an SGF point, such as `hh`",
            quote(text)
        )),
    }
}
