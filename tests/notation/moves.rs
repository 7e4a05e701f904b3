//! Lists of moves, and how rows and numbers count.

use linesum::{CountFrom, Note, Remedy, RowsFrom, Setup, Side};

use super::{check, named, setup};

fn moves(board: &str, rules: &str, text: &str) -> Result<String, String> {
    let mut setup = setup(board, rules);
    setup.k = (board == "7x6").then_some(4);
    let start = setup.empty().unwrap();
    let cells = start.read_moves(text).map_err(|error| error.to_string())?;
    let names: Vec<_> = cells
        .iter()
        .map(|&cell| start.game().shape().cell_name(cell))
        .collect();
    Ok(names.join(" "))
}

#[test]
fn lists_of_moves() {
    for text in [
        "b2 a1 c3",
        " B2, A1;c3\n",
        "b2a1c3",
        "b2_a1_c3",
        "b2-a1 - c3",
        "1. b2 a1 2.c3",
        "[4, 0, 8]",
        r#"["b2", 0, {"name": "c3", "cell": 8}]"#,
        "['b2', 'a1', 'c3']",
    ] {
        assert_eq!(moves("3x3", "", text).as_deref(), Ok("b2 a1 c3"), "{text}");
    }
    for text in [
        "4453",
        "4 4 5 3",
        "d d e c",
        "4-4-5-3",
        "44 53",
        "d6 4 e 3",
        "[38, 31, 39, 37]",
    ] {
        assert_eq!(
            moves("7x6", "gravity", text).as_deref(),
            Ok("d6 d5 e6 c6"),
            "{text}"
        );
    }
    assert_eq!(moves("12x4", "gravity", "12 1").as_deref(), Ok("l4 a4"));
    assert_eq!(
        moves("3x3x3", "gravity", "b2 b2 a1:3").as_deref(),
        Ok("b2:3 b2:2 a1:3")
    );
    assert_eq!(moves("28x2", "", "z1 AB2").as_deref(), Ok("z1 ab2"));
    for (board, rules, text, cause) in [
        ("3x3", "", "b2 5", "move 2: `5` is a bare number"),
        ("3x3", "", "[4 0]", "JSON array"),
        ("3x3", "", "b2 b2", "move 2: b2 is already taken"),
        ("3x3", "", "d1", "off the board"),
        ("3x3", "", "a0", "off the board"),
        ("3x3", "", "[9]", "no cell 9"),
        ("3x3", "", "[-1]", "neither"),
        (
            "3x3",
            "",
            "a1 b1 a2 b2 a3 b3",
            "move 6: the game is already over",
        ),
        ("3x3x3", "", "b2", "from a1:1 to c3:3"),
        ("7x6", "gravity", "48", "no column `8`"),
        ("7x6", "gravity", "1111111", "move 7: column `1` is full"),
        ("7x6", "gravity", "a1", "float"),
        ("7x6", "gravity", "4453 4", "score"),
        ("7x6", "gravity", "4453 -2", "score"),
        ("7x6", "gravity", "4453\t0", "score"),
        ("7x6", "gravity", "4453 12\n12 3", "score"),
        ("7x6", "gravity", "4453 -5 -5 -2 -3 -4 -2 -2", "score"),
        ("7x6", "gravity", "407", "they run from 0 to 6"),
        ("7x6", "gravity", "[3, 3]", "say how they count"),
    ] {
        let error = moves(board, rules, text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn moves_stand_for_the_position_after_them() {
    let expected = "x:b2 o:b1 X";
    for text in [
        "b2 b1",
        "B2,B1\n",
        "b2b1",
        "[4, 1]",
        "[\"b2\", \"b1\"]",
        "Game 7\nMoves: b2 b1\n",
    ] {
        check(Setup::default(), &[(text, expected)]);
    }
    let expected = "x:d6,e6 o:d5,c6 X";
    for text in [
        "4453",
        "4453 -2",
        "4453,18",
        "4453 draw",
        "4 4 5 3",
        "d d e c",
    ] {
        check(named("connect4"), &[(text, expected)]);
    }
    check(
        named("connect4"),
        &[("330", "x:a6,d6 o:d5 O"), ("48", "no column `8`")],
    );
    check(named("gomoku"), &[("o8o9", "x:o8 o:o9 X")]);
    assert_eq!(
        named("connect4").interpret("44 2").unwrap().notes(),
        [Note::Score]
    );
    assert_eq!(
        named("connect4").interpret("330").unwrap().notes(),
        [Note::ColumnsFromZero]
    );
}

#[test]
fn the_turn_is_that_of_the_position_but_of_a_game_s_first_move() {
    let mut setup = Setup::default();
    setup.turn = Some(Side::O);
    check(setup, &[("b2", "x:b2 o: O"), ("b2 b1", "x:b1 o:b2 O")]);
    let game = setup.interpret_moves("b2").unwrap();
    assert_eq!(game.position().to_string(), ".../.o./...");
}

#[test]
fn numbers_count_as_they_are_said_to() {
    let from = |mut setup: Setup, count_from| {
        setup.count_from = Some(count_from);
        setup
    };
    let (zero, one) = (CountFrom::Zero, CountFrom::One);
    for text in [
        "(2,0) (0,1)",
        "[[2, 0], [0, 1]]",
        "[(2, 0), (0, 1)]",
        "2,0 0,1",
        "2 0\n0 1",
    ] {
        check(from(Setup::default(), zero), &[(text, "x:a3 o:b1 X")]);
    }
    check(
        from(Setup::default(), one),
        &[("(3,1)", "x:a3 o: O"), ("(0,1)", "from (1, 1) to (3, 3)")],
    );
    check(
        from(named("connect4"), zero),
        &[
            ("33", "x:d6 o:d5 X"),
            ("[3, 3]", "x:d6 o:d5 X"),
            ("(5, 3)", "x:d6 o: O"),
        ],
    );
    check(
        from(named("connect4"), one),
        &[("30", "from 1 to 7"), ("[38]", "x:d6 o: O")],
    );
    check(from(named("qubic"), one), &[("(1, 1)", "no layer")]);
    let board = Setup::default().interpret("[[1,0],[0,2]]").unwrap();
    assert_eq!(board.notes(), [Note::PairsAsRows]);
}

#[test]
fn names_follow_the_labels_unless_the_setup_says_otherwise() {
    let after_a1 = |setup: Setup, text: &str| {
        let mut reading = setup.interpret(text).unwrap();
        reading.play("a1").unwrap();
        assert_eq!(reading.names().list(reading.moves()), "a1");
        (reading.position().to_string(), reading.notes().to_vec())
    };
    let (mut setup, upward) = (Setup::default(), "3 . . .\n2 . x .\n1 . . .\n  a b c");
    assert_eq!(after_a1(setup, upward), (".../.x./o..".into(), vec![]));
    assert_eq!(
        after_a1(setup, "1 . . .\n2 . x .\n3 . . .").0,
        "o../.x./..."
    );
    assert_eq!(
        after_a1(
            setup,
            "   0  1  2\n\n2  _  _  _\n\n1  _  X  _\n\n0  _  _  _\n"
        ),
        (".../.x./o..".into(), vec![Note::OtherLabels])
    );
    let without_i = "A B C D E F G H J\n. . . . . . . . .\n. . . . . . . . x";
    assert_eq!(after_a1(setup, without_i).1, [Note::OtherLabels]);
    setup.rows_from = Some(RowsFrom::Top);
    assert_eq!(after_a1(setup, upward).0, "o../.x./...");
}

#[test]
fn errors_name_cells_as_the_user_does() {
    let mut setup = named("connect4");
    let error = setup.interpret("d1 d2").unwrap_err();
    assert_eq!(error.remedy(), Some(Remedy::RowsFrom));
    setup.rows_from = Some(RowsFrom::Bottom);
    check(
        setup,
        &[
            ("d1 d2 e", "x:d6,e6 o:d5 O"),
            ("d1 d1", "move 2: d1 is already taken"),
            ("d1 d3", "a stone at d3 would float"),
            ("7/7/7/7/x6/7", "a stone at a2 would float"),
        ],
    );
}
