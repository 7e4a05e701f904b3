//! Connect Four and gomoku boards: their discs, and which way up they are.

use linesum::{Note, Setup};

use super::{all_read_as, check, setup};

#[test]
fn discs_and_their_initials() {
    all_read_as(
        "..../.o../xxo.",
        &[
            "....\n.Y..\nRRY.",
            "....\n.w..\nbbw.",
            "| | | | |\n| |W| | |\n|B|B|W| |",
            ",,,\n,W,,\nB,B,W,\n4x3, k 3: O to move",
            "0 0 0 0\n0 Y 0 0\nR R Y 0",
            "- - - -\n- B - -\nR R B -",
            "4/1w2/bbw1",
            "Red vs Yellow\n....\n.Y..\nRRY.",
            "empty,empty,empty,empty\nempty,yellow,empty,empty\nred,red,yellow,empty",
            "⚪⚪⚪⚪\n⚪🔵⚪⚪\n🔴🔴🔵⚪",
            "🔵🔵🔵🔵\n🔵🟡🔵🔵\n🔴🔴🟡🔵",
            "⚫⚫⚫⚫\n⚫🟡⚫⚫\n🔵🔵🟡⚫",
            "➕➕➕➕\n➕⚪➕➕\n⚫⚫⚪➕",
            "1\u{fe0f}\u{20e3}2\u{fe0f}\u{20e3}3\u{fe0f}\u{20e3}4\u{fe0f}\u{20e3}\n⬛⬛⬛⬛\n⬛🟨⬛⬛\n🟥🟥🟨⬛",
            &"WWWW\nWYWW\nRRYW"
                .replace('W', ":white_circle:")
                .replace('R', ":red_circle:")
                .replace('Y', ":yellow_circle:"),
            r#"[[null,null,null,null],[null,"yellow",null,null],["red","red","yellow",null]]"#,
        ],
    );
}

#[test]
fn a_colour_names_the_turn() {
    all_read_as(
        ".../.../xo. o",
        &[
            "⚪⚪⚪\n⚪⚪⚪\n🔴🟡⚪\n🟡 to move",
            "Yellow's turn\n...\n...\nRY.",
            "White to play\n...\n...\nbw.",
            "Black to play\n...\n...\nRB.",
            "Player 2's turn\n[[0,0,0],[0,0,0],[1,2,0]]",
            r#"{"board": ".../.../RB.", "turn": "B"}"#,
            r#"{"squares": [0,0,0,0,0,0,1,2,0], "xIsNext": false}"#,
        ],
    );
    all_read_as(".../.../xo. x", &["🔵 to move\n⚪⚪⚪\n⚪⚪⚪\n🔵🟡⚪"]);
    check(
        Setup::default(),
        &[
            ("🔴 to move\n⚪⚪⚪\n⚪⚪⚪\n🔴⚪⚪", "cannot be X's turn"),
            ("...\n.B.\nRY.", "unclear"),
            ("🔴🔵⚪\n🔵⚪🔴\n🔵🔴⚪", "can be read as"),
        ],
    );
    let reading = Setup::default().interpret("...\n...\nRB.").unwrap();
    assert_eq!(reading.notes()[0].to_string(), "red is X and black is O");
}

#[test]
fn a_board_with_gravity_is_turned_only_if_it_must_be() {
    let setup = setup("4x3", "gravity");
    for (text, note) in [
        ("[[0,0,0,0],[0,2,0,0],[1,1,0,2]]", None),
        ("[[1,1,0,2],[0,2,0,0],[0,0,0,0]]", Some(Note::UpsideDown)),
        ("xx.o.o......", Some(Note::UpsideDown)),
        ("x,b,b,x,o,b,b,b,b,o,b,b,win", Some(Note::ByColumns)),
        ("[[1,0,0],[1,2,0],[0,0,0],[2,0,0]]", Some(Note::ByColumns)),
        ("[[0,0,1],[0,2,1],[0,0,0],[0,0,2]]", Some(Note::ByColumns)),
    ] {
        let reading = setup.interpret(text).unwrap();
        assert_eq!(reading.position().to_string(), "..../.o../xx.o", "{text}");
        assert_eq!(reading.notes().first(), note.as_ref(), "{text}");
    }
    check(
        setup,
        &[
            ("xx.o/.o../....", "float"),
            ("....\nx...\n....", "float"),
            ("[1,2,0,0,0,0,0,0,0,0,0,0]", "can be read as"),
            ("x,o,b,b,b,b,b,b,b,b,b,b", "x:a3 o:a2 X"),
        ],
    );
    let mut reading = setup.interpret("1 x . . .\n2 . . . .\n3 . . . .").unwrap();
    reading.play("b1").unwrap();
    assert_eq!(reading.position().to_string(), "..../..../xo..");
}
