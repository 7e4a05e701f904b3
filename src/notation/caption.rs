//! What the words around a board say of its game and its turn.

use super::Setup;
use super::clean::is_number;
use super::marks::is_foreign;
use crate::game::{Rules, Shape, Side};

/// Ways to name the side to move, with `?` for the side.
const TURN_PHRASES: [&str; 13] = [
    "? to move",
    "? to play",
    "? to go",
    "? s turn",
    "? s move",
    "? moves next",
    "? next",
    "to move ?",
    "to play ?",
    "your move ?",
    "turn ?",
    "next ?",
    "next player ?",
];

/// Reads phrases such as `O to move`, `4 in a row wins, stones fall` and `7x6, k 4, gravity`.
pub fn read(text: &str) -> Setup {
    let mut setup = Setup::default();
    let has_phrase =
        |line: &&str| line.contains([' ', ':', '=']) && (is_foreign(line) || line.contains('k'));
    for line in text.lines().filter(has_phrase) {
        let line = line.to_lowercase();
        let words = line.split(|c: char| !c.is_alphanumeric());
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        for start in 0..words.len() {
            match words[start..] {
                [board, "k", k, ref rest @ ..]
                    if is_number(k) && board.parse::<Shape>().is_ok() =>
                {
                    (setup.shape, setup.k) = (board.parse().ok(), k.parse().ok());
                    let rules = rest
                        .iter()
                        .take_while(|name| Rules::from_names([name]).is_ok());
                    setup.rules = Rules::from_names(rules).unwrap_or_default();
                }
                ["k", k, ..] | [k, "in", "a", "row", ..] => setup.k = setup.k.or(k.parse().ok()),
                ["in", "a", "row", "loses", ..] => setup.rules.misere = true,
                ["stones", "fall", ..] => setup.rules.gravity = true,
                ["lines", "wrap", ..] => setup.rules.torus = true,
                // Only layers need this, and people often give a flat board's height first.
                [board, _, "in", "a", "row", ..] if board.matches('x').count() > 1 => {
                    setup.shape = board.parse().ok()
                }
                _ => setup.turn = setup.turn.or_else(|| turn(&words[start..])),
            }
        }
    }
    setup
}

/// The side that a phrase at the start of `words` puts on the move.
fn turn(words: &[&str]) -> Option<Side> {
    TURN_PHRASES.iter().find_map(|phrase| {
        let (mut words, mut side) = (words.iter(), None);
        for expected in phrase.split(' ') {
            match (expected, *words.next()?) {
                ("?", "x") => side = Some(Side::X),
                ("?", "o") => side = Some(Side::O),
                (expected, word) if expected == word => {}
                _ => return None,
            }
        }
        side
    })
}
