//! Games as sites and contests export them.

use linesum::{RowsFrom, Setup};
use serde_json::json;

use super::{check, named};

/// `h8 i9 c7`, with rows from the bottom.
const GAME: &str = "x:h8,c9 o:i7 O";
const PGN: &str = "[Black \"a [b]\"]\r\n[White \"c\"]\r\n[GameType \"61,15\"]\r\n\r\n1. h8 i9 2. c7 white 3. -- 1-0\r\n";
const RIF: &str =
    "<game id=\"1\" rule=\"1\">\n<move>h8 i9 c7</move>\n<info>a &amp; b</info></game>";
const C5: &str = "{[C5][甲;队][乙队][先手胜];B(H,8);W(I,9)MARK[1];B(C,7)}";

#[test]
fn records_whose_rows_count_from_the_bottom() {
    check(
        named("gomoku"),
        &[
            (PGN, GAME),
            ("\u{feff}[Black \"a\"] [White \"b\"] 1.h8 i9 2.c7 *", GAME),
            (&PGN.repeat(2), "several records"),
            (&PGN.replace("61,15", "61,19"), "19x19"),
            (&PGN.replace("white", "1-0"), "move 4"),
            (RIF, GAME),
            (
                &format!("<?xml version=\"1.0\"?><database><games>{RIF}</games></database>"),
                GAME,
            ),
            (&format!("<games>{RIF}{RIF}</games>"), "several records"),
            (&RIF.replace("</game>", ""), "not sound XML"),
            (&RIF.replace("c7", "h8"), "move 3: h8 is already taken"),
            (C5, GAME),
            (&C5.replace(';', "；\n").replace(',', "，"), GAME),
            (&C5.repeat(2), "several records"),
            (&C5.replace("W(", "B("), "move 2"),
            (&C5.replace('}', ""), "brace"),
        ],
    );
    check(
        Setup::default(),
        &[(PGN, "leaves open"), (RIF, "leaves open")],
    );
    assert!(Setup::default().read(C5).unwrap().game().rules().renju);
    for record in [PGN, RIF, C5] {
        let mut setup = named("gomoku");
        for (rows_from, names) in [(None, "h8 i9 c7"), (Some(RowsFrom::Top), "h8 i7 c9")] {
            setup.rows_from = rows_from;
            let reading = setup.interpret_moves(record).unwrap();
            assert_eq!(reading.names().list(reading.moves()), names);
        }
    }
}

#[test]
fn piskvork_rec_needs_its_board() {
    let record = "First\r\nSecond\r\n7,7,283\r\n8,6,0\r\n2,8,15\r\n";
    check(
        named("gomoku"),
        &[
            (record, GAME),
            (
                &record.replace("2,8", "15,8"),
                "off the record's 15x15 board",
            ),
        ],
    );
    check(
        Setup::default(),
        &[
            (record, "does not give its board"),
            ("My game\nA puzzle\n1,0,0\n0,2,0\n0,0,0", "x:a1 o:b2 X"),
        ],
    );
}

#[test]
fn links_and_columns_after_their_sides() {
    let game = "x:d6,e6 o:d5 O";
    check(
        named("connect4"),
        &[
            ("https://a.example/en/?pos=445\n", game),
            ("http://a.example/#/?x=1&moves=4%2C4%2C5", game),
            ("https://a.example/?pos=4453#3", game),
            ("https://a.example/?pos=", "x: o: X"),
            ("https://a.example/?pos=445#4", "more moves than the 3"),
            ("https://a.example/?pos=448", "no column"),
            ("https://a.example/p/?g=gm123", "carries no moves"),
            ("x4 o4 x5", game),
            ("X0, O3", "x:a6 o:d6 X"),
        ],
    );
    let error = named("connect4").interpret_moves("x4 x4").unwrap_err();
    assert!(error.to_string().contains("it is O's turn"), "{error}");
    check(
        named("gomoku"),
        &[("https://a.example/p/?g=gm+h8i7c9a1#3", GAME)],
    );
}

#[test]
fn a_connectx_episode_is_read_from_its_boards() {
    let episode = |boards: &[[u8; 6]]| {
        let step = |board| json!([{"action": 9, "observation": {"board": board}}, {"observation": {"mark": 2}}]);
        let steps = Vec::from_iter(boards.iter().map(step));
        json!({"configuration": {"columns": 3, "rows": 2, "inarow": 3}, "steps": steps}).to_string()
    };
    let (first, second) = ([0, 0, 0, 0, 1, 0], [0, 2, 0, 0, 1, 0]);
    let played = episode(&[[0; 6], first, second, second]);
    check(
        Setup::default(),
        &[
            (&played, "x:b2 o:b1 X"),
            (&episode(&[[0; 6], second]), "step 1"),
            (&episode(&[[0; 6], [0, 0, 0, 2, 0, 0]]), "step 1"),
            (&played[..played.len() - 1], "damaged"),
        ],
    );
    let reading = Setup::default().interpret(&played).unwrap();
    assert_eq!(reading.position().game().to_string(), "3x2, k 3, gravity");
}
