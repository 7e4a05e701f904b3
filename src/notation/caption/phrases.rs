//! The words in which people name a game, a rule or the side to move.

use std::sync::LazyLock;

use crate::notation::marks::Stone;

/// What a phrase says.
#[derive(Clone, Copy)]
pub enum Meaning {
    /// A game with its usual board, and its k if that is the same on every board.
    Game(&'static str, Option<usize>),
    /// The rule with this name, unless the phrase is denied.
    Rule(&'static str),
    /// A game or a rule that is not played here.
    Unplayed,
    /// The rule with this name in five in a row. In another game the phrase may be somebody's name.
    RuleOfFive(&'static str),
}

/// A phrase may have several meanings.
#[rustfmt::skip]
const PHRASES: [(Meaning, &str); 16] = [
    (Meaning::Game("3x3", None), TIC_TAC_TOE),
    (Meaning::Game("7x6", Some(4)), CONNECT_FOUR),
    (Meaning::Game("4x4x4", Some(4)), "qubic, score four"),
    (Meaning::Game("15x15", Some(5)), "gomoku, go moku, gobang, 五子棋, 五目並べ, гомоку"),
    (Meaning::Game("15x15", Some(5)), RENJU),
    (Meaning::Game("15x15", Some(5)), STANDARD_GOMOKU),
    (Meaning::Game("15x15", Some(5)), OTHER_GOMOKU),
    (Meaning::Rule("renju"), RENJU),
    (Meaning::Rule("exact"), STANDARD_GOMOKU),
    (Meaning::Rule("gravity"), CONNECT_FOUR),
    (Meaning::Rule("gravity"), "gravity, score four, stones fall, pieces fall, discs fall, \
        stones drop, pieces drop, discs drop"),
    (Meaning::Rule("misere"), "misere, misère, toe tac tic"),
    (Meaning::Rule("torus"), "torus, toroidal, lines wrap, edges wrap, board wraps, wraparound, \
        wrap around, wraps around, wrapping, wrap true"),
    (Meaning::Unplayed, OTHER_GOMOKU),
    (Meaning::RuleOfFive("exact"), "caro, no overlines, overlines do not, overlines don t"),
    (Meaning::RuleOfFive("caro"), "caro"),
];

const TIC_TAC_TOE: &str =
    "tic tac toe, tictactoe, tick tack toe, noughts and crosses, naughts and crosses";
const CONNECT_FOUR: &str = "connect four, connect 4, connectfour, connect4, vier gewinnt, \
    4 gewinnt, puissance 4, forza 4, conecta 4";
const RENJU: &str = "renju, 连珠, 連珠, рэндзю";
const STANDARD_GOMOKU: &str = "standard gomoku, gomoku standard";
const OTHER_GOMOKU: &str = "pente, omok";
/// Games that look like those played here, and are not.
const OTHER_GAMES: &str = "notakto, connect6, connect 6, connect six, order and chaos, popout, \
    pop out, quixo, teeko, achi, cylinder, cylindrical, klein bottle, möbius, mobius";

/// Words that make a game's name that of its misère form, and that of another game.
pub const REVERSING: [&str; 7] = [
    "reverse",
    "reversed",
    "inverse",
    "inverted",
    "anti",
    "avoidance",
    "suicide",
];
pub const VARYING: [&str; 4] = ["wild", "ultimate", "numerical", "quantum"];

/// Ways to name the side to move, with `?` for the side.
const TURNS: &str = "? to move, ? to play, ? to go, ? s turn, ? s move, ? moves next, \
    ? next, to move ?, to play ?, your move ?, turn ?, side ?, next ?, next player ?, \
    current player ?, tomove ?, nextplayer ?, currentplayer ?";

/// Each phrase that `words` start with, and its meaning.
pub fn meanings<'a>(words: &'a [&str]) -> impl Iterator<Item = (&'a [&'a str], Meaning)> {
    static ALL: LazyLock<Vec<(Vec<&str>, Meaning)>> = LazyLock::new(|| {
        let lists = PHRASES
            .into_iter()
            .chain([(Meaning::Unplayed, OTHER_GAMES)]);
        let each = lists.flat_map(|(meaning, list)| split(list).map(move |one| (one, meaning)));
        each.collect()
    });
    let found = ALL.iter().filter(|(phrase, _)| words.starts_with(phrase));
    found.map(|(phrase, meaning)| (&phrase[..], *meaning))
}

/// The stones that a phrase at the start of `words` puts on the move.
pub fn mover(words: &[&str]) -> Option<Stone> {
    static ALL: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| split(TURNS).collect());
    ALL.iter().find_map(|phrase| {
        let pairs = || phrase.iter().zip(words);
        let fits = pairs().all(|(expected, word)| *expected == "?" || expected == word);
        let side = pairs().find(|(expected, _)| **expected == "?");
        Stone::parse(side.filter(|_| fits && words.len() >= phrase.len())?.1)
    })
}

/// A count in digits or in words.
pub fn number(word: &str) -> Option<usize> {
    const WORDS: [&str; 12] = [
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
        "twelve",
    ];
    let spelt = || Some(WORDS.iter().position(|&known| known == word)? + 1);
    word.parse().ok().or_else(spelt)
}

fn split(list: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    list.split(", ").map(|phrase| phrase.split(' ').collect())
}
