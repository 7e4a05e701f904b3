//! Positions as JSON objects.

use linesum::{Note, Request, RowsFrom, Setup};

use super::{check, setup};

#[test]
fn a_request_overrides_the_defaults() {
    let ask = |json: &str| {
        let request: Request = serde_json::from_str(json).unwrap();
        let position = request.position(&setup("4x4", "torus"));
        position.map_or_else(
            |error| error.to_string(),
            |position| format!("{position:?}"),
        )
    };
    assert_eq!(
        ask(r#"{"k": "3", "turn": "O", "after": [0]}"#),
        "Position(o.../..../..../...., X to move, 4x4, k 3, torus)"
    );
    assert_eq!(
        ask(r#"{"board": "3x2", "rules": ["misere"]}"#),
        "Position(.../..., X to move, 3x2, k 2, misere)"
    );
    assert!(
        ask(r#"{"game": "connect4", "after": 44}"#)
            .ends_with("...o.../...x..., X to move, 7x6, k 4, gravity)")
    );
    assert!(ask(r#"{"k": 2.5}"#).contains("whole number"));
    assert!(ask(r#"{"rules": "gravity,flat"}"#).contains("`flat` is not a rule"));
    assert!(ask(r#"{"turn": 1}"#).contains("not a side"));
}

#[test]
fn what_states_the_turn_or_a_rule_is_read_or_is_an_error() {
    for (json, expected) in [
        (r#"{"to_move": "O"}"#, "O to move, 3x3, k 3, torus)"),
        (r#"{"Current Player": "yellow"}"#, "O to move"),
        (r#"{"xIsNext": false}"#, "O to move"),
        (r#"{"misere": true}"#, "k 3, misere, torus)"),
        (r#"{"Gravity": "YES", "torus": 0}"#, "k 3, gravity)"),
        (
            r#"{"moves": ["b2"], "rows_from": "bottom"}"#,
            "(.../.x./..., O",
        ),
        (
            r#"{"position": "x../.../...", "moves": ["b2"]}"#,
            "(x../.../..., O",
        ),
        (r#"{"after": [[0, 1]], "count_from": 0}"#, "(.x./.../..., O"),
        (r#"{"position": null, "after": "a1"}"#, "(x../.../..., O"),
        (r#"{"misere": "perhaps"}"#, "true or false"),
        (r#"{"misere": false, "rules": ["misere"]}"#, "given twice"),
        (r#"{"turn": "x", "to_move": "o"}"#, "given twice"),
        (r#"{"position": null}"#, "`position` is null"),
        (
            r#"{"board": "3x3", "position": null}"#,
            "`position` is null",
        ),
        (r#"{"board": null}"#, "`board` is null"),
        (
            r#"{"k": 3, "state": "x../.../..."}"#,
            "`state` holds a position",
        ),
        (r#"{"rows_from": "left"}"#, "top or the bottom"),
        (r#"{"count_from": 2}"#, "0 or 1"),
    ] {
        let request: Request = serde_json::from_str(json).unwrap();
        let answer = match request.position(&setup("3x3", "torus")) {
            Ok(position) => format!("{position:?}"),
            Err(error) => error.to_string(),
        };
        assert!(answer.contains(expected), "{json}: {answer}");
    }
}

#[test]
fn an_object_as_the_position_keeps_its_own_names_and_tells_its_ignored_keys() {
    let mut setup = Setup::default();
    setup.rows_from = Some(RowsFrom::Top);
    let text = r#"{"after": "a1", "rows_from": "bottom", "trun": "o"}"#;
    check(setup, &[(text, "x:a3 o: O")]);
    let reading = setup.interpret(text).unwrap();
    assert_eq!(reading.names().list(reading.moves()), "a3");
    assert_eq!(reading.notes(), [Note::IgnoredKeys(vec!["trun".into()])]);
}

#[test]
fn pos_and_side_are_the_position_and_the_turn() {
    check(
        Setup::default(),
        &[
            (
                r#"{"game": "connect4", "pos": "4453"}"#,
                "x:d6,e6 o:d5,c6 X",
            ),
            (r#"{"Pos": "xo./.../...", "side": "white"}"#, "x:a1 o:b1 O"),
            (
                r#"{"grid": ["xo.", "...", "..."], "side": "o"}"#,
                "x:a1 o:b1 O",
            ),
            (
                r#"{"pos": "xo./.../...", "side": "o", "turn": "x"}"#,
                "twice",
            ),
            (
                r#"{"position": "xo./.../...", "turn": "x", "side": "o", "revision": 2}"#,
                "x:a1 o:b1 X",
            ),
        ],
    );
}

#[test]
fn an_unknown_key_with_no_position_is_refused() {
    check(
        Setup::default(),
        &[
            (r#"{"game": "connect4", "seq": "4453"}"#, "`seq` is unknown"),
            (
                r#"{"board": "3x3", "history": [4]}"#,
                "`history` is unknown",
            ),
            (r#"{"board": "4x4", "kk": 3}"#, "`kk` is unknown"),
            (r#"{"game": "connect4", "id": 7, "note": null}"#, "x: o: X"),
            (r#"{"game": "connect4", "after": [], "note": 1}"#, "x: o: X"),
        ],
    );
}

#[test]
fn columns_as_strings_must_show_how_they_count() {
    let after = |rest: &str| format!(r#"{{"game": "connect4", "after": {rest}}}"#);
    check(
        Setup::default(),
        &[
            (&after(r#"["3", "3"]"#), "from 0 or from 1"),
            (&after(r#"["3", "d"]"#), "from 0 or from 1"),
            (&after(r#"["3", "3"], "count_from": 0"#), "x:d6 o:d5 X"),
            (&after(r#"["3", "3"], "count_from": 1"#), "x:c6 o:c5 X"),
            (&after(r#"["3", "0"]"#), "x:d6 o:a6 X"),
            (&after(r#"["3", "7"]"#), "x:c6 o:g6 X"),
        ],
    );
    check(
        super::named("connect4"),
        &[(r#"["3", "3"]"#, "from 0 or from 1")],
    );
}
