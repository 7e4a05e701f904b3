//! Requests and answers as JSON, with no server.

use linesum::api::{self, Body};
use linesum::{Budget, Solver};
use serde::Serialize;
use serde_json::{Value, json};

fn body(keys: Value) -> Body {
    Body::parse(keys.to_string().as_bytes()).unwrap()
}

/// The answer, or else the error.
fn sent(answer: Result<impl Serialize, impl Into<api::Error>>) -> Value {
    answer.map_or_else(|error| json!(error.into()), |answer| json!(answer))
}

#[test]
fn each_call_reads_its_own_keys() {
    let solver = &mut Solver::new().threads(1);
    let asked =
        json!({"pos": "xx./oo./...", "side": "o", "all_moves": true, "rows_from": "bottom"});
    let solution = sent(api::solve(&body(asked), solver));
    assert_eq!(solution["best"], json!({"name": "c2", "cell": 5}));
    assert_eq!(solution["moves"].as_array().unwrap().len(), 5);

    let review = sent(api::review(&body(json!({"moves": "b2 b1 a1 c3"})), solver));
    assert_eq!(review["first_blunder"], 2);

    let asked = json!({"after": "a1", "level": "perfect", "seed": 3, "thinking_time": 60});
    let reply = sent(api::reply(&body(asked), solver));
    assert_eq!(json!([reply["name"], reply["proven"]]), json!(["b2", true]));
    let over = body(json!({"position": "xxx/oo./..."}));
    assert_eq!(sent(api::reply(&over, solver)), Value::Null);

    let stats = sent(api::stats(&body(json!({"max_ply": 2})), Budget::default()));
    assert_eq!(stats["positions"]["total"], 1 + 9 + 72);
}

#[test]
fn an_error_says_what_it_needs() {
    let solver = &mut Solver::new().threads(1);
    let error = sent(api::solve(&body(json!({"board": "15x15"})), solver));
    assert_eq!(
        json!([error["needs"], error["likely_game"]]),
        json!(["game", "gomoku"])
    );
    let error = sent(api::stats(
        &body(json!({"gmae": "qubic"})),
        Budget::default(),
    ));
    assert!(
        error["error"].as_str().unwrap().contains("`gmae`"),
        "{error}"
    );
}

#[test]
fn the_game_that_an_error_offers_reads_the_pasted_text() {
    let rows = |width: usize, height| vec![".".repeat(width); height].join("\n");
    for (text, game, board) in [
        (rows(7, 6), "connect4", "7x6"),
        (format!("Four in a row\n{}", rows(7, 6)), "connect4", "7x6"),
        (rows(19, 19), "gomoku", "19x19"),
        (format!("Pente\n{}", rows(15, 15)), "gomoku", "15x15"),
        ("(;GM[4]RU[2]SZ[20];B[hh])".into(), "gomoku", "20x20"),
    ] {
        let error = sent(api::read(&body(json!({"text": text}))));
        assert_eq!(error["likely_game"], game, "{error}");
        let read = sent(api::read(&body(json!({"text": text, "game": game}))));
        assert_eq!(read["board"], board, "{read}");
    }
    let named = json!({"text": "Connect Four\n4453", "board": "5x5", "rules": ["torus"]});
    let read = sent(api::read(&body(named)));
    assert_eq!(
        json!([read["board"], read["rules"]]),
        json!(["7x6", ["gravity"]])
    );
}

#[test]
fn a_size_has_a_unit_or_counts_bytes() {
    for (text, bytes) in [
        ("256M", 256 << 20),
        (" 1.5 GiB", 3 << 29),
        ("65536", 1 << 16),
    ] {
        assert_eq!(api::bytes(text), Ok(bytes));
    }
    for text in ["", "512", "-1G", "nan", "2 bushels"] {
        assert!(api::bytes(text).is_err(), "{text}");
    }
}
