//! Lists of moves, and requests.

use linesum::Request;

use super::setup;

fn moves(board: &str, rules: &str, text: &str) -> Result<String, String> {
    let start = setup(board, rules).empty().unwrap();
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
        "1. b2 a1 2.c3",
        "[4, 0, 8]",
        r#"["b2", 0, {"name": "c3", "cell": 8}]"#,
        "['b2', 'a1', 'c3']",
    ] {
        assert_eq!(moves("3x3", "", text).as_deref(), Ok("b2 a1 c3"), "{text}");
    }
    for text in ["4453", "4 4 5 3", "d d e c", "d6 4 e 3", "[38, 31, 39, 37]"] {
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
    ] {
        let error = moves(board, rules, text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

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
        ask(r#"{"board": "3x2", "rules": ["misere"], "position": null}"#),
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
