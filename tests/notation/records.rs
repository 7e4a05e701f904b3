//! SGF and Piskvork records, and saved games.

use linesum::{Note, RowsFrom, Setup};

use super::{check, named};

const GAME: &str = "x:h8,c9 o:i7 O";

#[test]
fn sgf_records() {
    check(
        Setup::default(),
        &[
            ("(;FF[4]GM[4]SZ[15];B[hh];W[ig];B[ci])", GAME),
            (
                "\u{feff}From a friend (thanks):\r\n( ;GM[4]\r\n;B[hh]BL[9]\r\n;W[ig]\r\n;B[ci])\r\n",
                GAME,
            ),
            (
                "(;GM[4]SZ[9:12]C[a \\] and ;B[aa\\] :)];B[hh](;W[ig];B[ci])(;W[aa]))",
                GAME,
            ),
            ("(;GaMe[4]AddBlack[hh][aa]AE[aa]AW[ig];Black[ci])", GAME),
            ("(;GM[4]AB[aa:ba]AW[ab][bb]PL[W])", "x:a1,b1 o:a2,b2 O"),
            ("(;GM[4];W[hh])", "x: o:h8 X"),
            ("(;GM[1]SZ[19];B[dd])", "another game"),
            ("(;SZ[15];B[dd])", "does not name its game"),
            ("(;GM[4]RU[Pente];B[hh])", "are not played"),
            ("(;GM[4];B[hh];B[ig])", "move 2: `B[ig]` is out of turn"),
            ("(;GM[4];B[hh];W[])", "pass"),
            ("(;GM[4];B[hh];W[hh])", "move 2: h8 is already taken"),
            ("(;GM[4];B[pp])", "off the record's 15x15 board"),
            ("(;GM[4];B[h8])", "not an SGF point"),
            ("(;GM[4];B[hh][ii])", "cannot be read"),
            ("(;GM[4]SZ[big];B[hh])", "cannot be read"),
            ("(;GM[4]SZ[99])", "too large"),
            ("(;GM[4];B[hh];AB[aa])", "after the game has begun"),
            ("(;GM[4];B[hh];w[ig])", "no capitals"),
            ("(;GM[4];B[hh];W;W[ig])", "no value"),
            ("(;GM[4];B[hh];W[ig]", "never closed"),
            ("(;GM[4];B[hh]);W[ig])", "goes on"),
            ("(;GM[4];B[hh])(;GM[4];B[aa])", "several records"),
        ],
    );
    check(
        named("connect4"),
        &[("(;GM[4]SZ[15];B[hh])", "the board is 7x6")],
    );
    let reading = named("gomoku")
        .interpret("(;RU[Renju];B[hh](;W[aa])(;W[bb]))")
        .unwrap();
    assert_eq!(
        reading.notes(),
        [Note::OtherRules("renju".into()), Note::MainLine]
    );
}

#[test]
fn a_record_chooses_its_rules_unless_the_game_is_given() {
    let sgf = |rules| format!("(;GM[4]RU[{rules}];B[hh];W[ig];B[ci])");
    let psq = |last| {
        format!(
            "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,1\n3,9,2\nCARBON.zip\nrenju.zip\n-1\n{last}\n"
        )
    };
    for (text, rules) in [
        (sgf("1"), "exact"),
        (sgf("4"), "renju"),
        (sgf(" 8"), "caro"),
        (sgf("9"), "caro exact"),
        (sgf("Taraguchi-10"), "renju"),
        (sgf("Free Renju"), "renju"),
        (psq("1,Renju"), "renju"),
        (psq("2,Standard1"), "exact"),
        (psq("0;CARO"), "caro exact"),
        (psq("\"1\",\"Renju\""), "renju"),
        (psq("Renju"), "renju"),
        (format!("Renju\n{}", sgf("")), "renju"),
        (format!("Gomoku\n{}", sgf("4")), "renju"),
    ] {
        let reading = Setup::default().interpret(&text).unwrap();
        assert_eq!(
            reading.position().game().rules().names().join(" "),
            rules,
            "{text}"
        );
        assert_eq!(reading.notes(), [], "{text}");
        let reading = named("gomoku").interpret(&text).unwrap();
        assert!(
            reading.position().game().rules().names().is_empty(),
            "{text}"
        );
        assert!(matches!(reading.notes(), [Note::OtherRules(_)]), "{text}");
    }
    for text in [
        sgf("0"),
        sgf("Free-style"),
        psq("1,Freestyle15"),
        psq("3,Fastgame"),
    ] {
        check(Setup::default(), &[(&text, GAME)]);
        assert_eq!(Setup::default().interpret(&text).unwrap().notes(), []);
    }
}

#[test]
fn an_sgf_record_is_read_in_the_charset_that_it_declares() {
    let record = |charset: &str, comment: &[u8]| {
        let rest = format!("]CA[{charset}];B[hh]C[");
        [
            b"(;GM[4]PB[",
            comment,
            rest.as_bytes(),
            comment,
            b"];W[ig];B[ci])",
        ]
        .concat()
    };
    for (charset, comment) in [
        // The second byte of each is `\` or `]`.
        ("Shift_JIS", &b"\x94\x5c"[..]),
        ("cp932", b"\x83\x5d"),
        ("Big5", b"\xa5\x5c"),
        ("gb2312", b"\x81\x5c"),
        ("ISO-2022-JP", b"\x1b$BG\x5c\x1b(B"),
        // These bytes are UTF-8 too.
        ("Shift_JIS", b"\xe3\x81\x94\x5c"),
        ("ISO-8859-1", b"caf\xe9"),
        // Converted since.
        ("GBK", "能".as_bytes()),
        ("UTF-16", "能".as_bytes()),
    ] {
        let bytes = record(charset, comment);
        check(Setup::default(), &[(&Setup::decode(&bytes), GAME)]);
    }
    let undeclared = Setup::decode(b"(;GM[4];B[hh];W[ig]C[\x94\x5c];B[ci])");
    let unclosed = "(;GM[4];B[hh];W[ig]C[good;B[ci])";
    check(
        Setup::default(),
        &[(&undeclared, "`CA`"), (unclosed, "runs on")],
    );
}

#[test]
fn an_sgf_record_at_its_limit_fits_a_small_stack() {
    let nested = |nodes: usize| format!("(;GM[4]{}{}", "(;".repeat(nodes - 1), ")".repeat(nodes));
    let read = move || {
        check(
            Setup::default(),
            &[(&nested(2048), "x: o: X"), (&nested(2049), "2048 nodes")],
        )
    };
    let thread = std::thread::Builder::new().stack_size(512 * 1024);
    thread.spawn(read).unwrap().join().unwrap();
}

#[test]
fn piskvork_records() {
    let record = |lines: &str| format!("Piskvorky 20x20, 11:11, 0\n{lines}");
    check(
        Setup::default(),
        &[
            (&record("8,8,0\n9,7,120\n3,9,15\n"), GAME),
            (
                &record("8,8\r\n\r\n9,7\r\n3,9\r\nA 2.zip\r\npbrain-b.exe\r\n-1\r\n1,Freestyle"),
                GAME,
            ),
            (
                &record("8,8,0\n9,7,120\n3,9,15\n0\n").replace(',', ";"),
                GAME,
            ),
            (&record(""), "no moves"),
            (&record("8,8,0\n21,7,0"), "move 2: `21,7,0` is off"),
            (&record("0,8,0"), "is off"),
            (&record("8,8,0\n8,8,0"), "already taken"),
            (
                &record("8,8,0\nhello\n9,7,0"),
                "`hello` is not column,row,time",
            ),
            (&record("8,8,0\n9,?,10"), "move 2: `9,?,10` is not"),
            (&record("8,8,0\n9,"), "move 2: `9,` is not"),
            (
                &record(&format!("8,8,0\n{}", record("1,1,0"))),
                "several records",
            ),
        ],
    );
    let reading = Setup::default().interpret_moves(&record("8,8,0")).unwrap();
    assert_eq!(reading.start().game().to_string(), "20x20, k 5");
}

#[test]
fn a_saved_game_has_its_moves_whatever_the_names() {
    let saved = include_str!("../samples/game-v1.json");
    let mut setup = Setup::default();
    for (rows_from, names) in [(RowsFrom::Top, "b2 c3"), (RowsFrom::Bottom, "b2 c1")] {
        setup.rows_from = Some(rows_from);
        let reading = setup.interpret(saved).unwrap();
        assert_eq!(reading.start().to_string(), "..../..../.o..");
        assert_eq!(reading.position().to_string(), "..../.x../.oo.");
        assert_eq!(reading.names().list(reading.moves()), names);
        assert_eq!(reading.notes(), []);
    }
    check(
        setup,
        &[(&saved.replace("\"version\": 1", "\"version\": 2"), "newer")],
    );
}
