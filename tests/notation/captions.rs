//! Captions that name a game, its rules or its k.

use linesum::{Note, Setup};

use super::{named, setup};

const THREE: &str = "x..\n...\n...";
const FIVE: &str = ".....\n.....\n..xo.\n.....\n.....";

fn floor() -> String {
    ".......\n".repeat(5) + "...xo.."
}

fn wide(side: usize) -> String {
    let row = ".".repeat(side);
    format!("xo{}\n{}", &row[2..], (row.clone() + "\n").repeat(side - 1))
}

/// Checks that each caption over its text gives this game, or is refused with these words.
#[track_caller]
fn check(setup: Setup, cases: &[(&str, &str, &str)]) {
    let fault = |&(caption, text, expected): &(&str, &str, &str)| {
        let is_game = expected.starts_with(|c: char| c.is_ascii_digit());
        match setup.read(&format!("{caption}\n{text}")) {
            Ok(position) if position.game().to_string() == expected => None,
            Err(error) if !is_game && error.to_string().contains(expected) => None,
            other => Some(format!("{caption:?} gave {other:?}, not {expected}")),
        }
    };
    let faults = Vec::from_iter(cases.iter().filter_map(fault));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_caption_gives_its_game() {
    let (floor, misere, connect4) = (&floor(), "3x3, k 3, misere", "7x6, k 4, gravity");
    check(
        Setup::default(),
        &[
            ("Misère tic-tac-toe", THREE, misere),
            ("MISERE", THREE, misere),
            ("Mise\u{300}re no. 3", THREE, misere),
            ("Misère, no draws", THREE, misere),
            ("Reverse noughts and crosses", THREE, misere),
            ("Three in a row loses", THREE, misere),
            ("Avoid three in a row", "b2 a1", misere),
            ("Toroidal tic-tac-toe", THREE, "3x3, k 3, torus"),
            ("Tic-tac-toe", FIVE, "5x5, k 5"),
            ("Tic-tac-toe", "x..............o", "4x4, k 4"),
            ("5×5, four in a row", FIVE, "5x5, k 4"),
            ("Four-in-a-row on a torus", FIVE, "5x5, k 4, torus"),
            ("First to get 3 marks in a line", FIVE, "5x5, k 3"),
            ("Connect three", FIVE, "5x5, k 3"),
            ("4x4, three in a row", "b2 a1", "4x4, k 3"),
            ("Connect Four", floor, connect4),
            ("# connect-4 puzzle 0", floor, connect4),
            ("Four in a row, with gravity", floor, connect4),
            ("Connect Four (6x7)", "4453", connect4),
            ("Connect Four, no gravity", floor, "7x6, k 4"),
            ("Gomoku", &wide(15), "15x15, k 5"),
            ("Gomoku, no restrictions", &wide(19), "19x19, k 5"),
            ("Gomoku 19x19", "h8 i9", "19x19, k 5"),
            ("Five in a row", &wide(15), "15x15, k 5"),
            ("Renju", &wide(15), "15x15, k 5, renju"),
            ("Standard gomoku", &wide(15), "15x15, k 5, exact"),
            ("Exactly five in a row", &wide(19), "19x19, k 5, exact"),
            ("Caro: five in a row", &wide(15), "15x15, k 5, caro, exact"),
            ("15x15, k 5, caro: X to move", &wide(15), "15x15, k 5, caro"),
            (
                "3x3: 3 in a row wins, but no more (exact)",
                THREE,
                "3x3, k 3, exact",
            ),
            ("Qubic", "a1:1 b2:2", "4x4x4, k 4"),
        ],
    );
    let moves = Setup::default().interpret_moves("Connect Four\n4453");
    assert_eq!(moves.unwrap().start().game().to_string(), connect4);
}

#[test]
fn words_that_state_no_rule_change_nothing() {
    check(
        Setup::default(),
        &[
            ("misere: false, gravity: no", THREE, "3x3, k 3"),
            ("Not misère", THREE, "3x3, k 3"),
            ("Caro against Anna, a wild game", THREE, "3x3, k 3"),
            ("X has two in a row", THREE, "3x3, k 3"),
        ],
    );
}

#[test]
fn a_caption_that_leaves_doubt_or_names_another_game_is_refused() {
    let (floor, wide) = (&floor(), &wide(15));
    let floating = &floor.replacen(".......\n.......", ".......\nxo.....", 1);
    check(
        Setup::default(),
        &[
            ("Four in a row", floor, "whether stones fall"),
            ("4 in a row", floor, "whether stones fall"),
            ("Connect five", floor, "whether stones fall"),
            ("Four in a row", floating, "7x6, k 4"),
            ("7x6, k 4", floor, "7x6, k 4"),
            ("7x6: 4 in a row wins", floor, "7x6, k 4"),
            ("Pente", wide, "`pente`"),
            ("Caro", FIVE, "leaves open"),
            ("Wild tic-tac-toe", THREE, "`wild tic tac toe`"),
            ("Notakto", THREE, "`notakto`"),
            ("Gomoku, four in a row", wide, "both 5 and 4"),
            ("Gomoku", THREE, "by the caption k is 5"),
            ("Puzzle, 4x4", THREE, "the caption says 4x4"),
        ],
    );
    check(
        named("connect4"),
        &[("Four in a row", floor, "7x6, k 4, gravity")],
    );
    check(named("gomoku"), &[("Renju", wide, "15x15, k 5")]);
}

#[test]
fn what_a_setting_overrides_is_named_in_a_note() {
    let mut given = setup("", "torus");
    given.k = Some(3);
    let reading = given.interpret(&format!("Four in a row, no torus\n{FIVE}"));
    let ignored = ["4 in a row", "no torus"].map(|words| Note::CaptionIgnored(words.into()));
    assert_eq!(reading.unwrap().notes(), ignored);
}
