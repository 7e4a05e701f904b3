//! The routes of puzzles and pictures.

use serde_json::{Value, json};

use crate::{assert_refused, column, fresh};

#[test]
fn a_puzzle_is_made_judged_and_drawn() {
    let (client, _server, _folder) = fresh(&[]);
    let wanted = json!({"game": "connect4", "plies": "3..5", "count": 2, "seed": 4});
    let made = client.ok("POST /api/puzzles", wanted);
    assert_eq!(column(&made["puzzles"], "plies"), json!([3, 5]));
    assert_eq!(made["shortfall"], Value::Null);

    let puzzle = &made["puzzles"][1];
    let after = [&puzzle["best"]["name"]];
    let attempt =
        json!({"game": "connect4", "position": puzzle["position"], "after": after, "plies": 5});
    let verdict = client.ok("POST /api/attempt", attempt);
    assert_eq!(
        [&verdict["right"], &verdict["plies"]],
        [&json!(true), &json!(3)]
    );

    let sheet = client.ok("POST /api/picture", made);
    assert!(
        sheet["svg"]
            .as_str()
            .unwrap()
            .contains("Connect Four: answers")
    );
}

#[test]
fn a_wrong_move_gets_its_refutation() {
    let (client, _server, _folder) = fresh(&[]);
    let attempt = json!({"position": "xx./oo./...", "after": "a3", "plies": 1});
    let verdict = client.ok("POST /api/attempt", attempt);
    assert_eq!(verdict["right"], false);
    assert_eq!(column(&verdict["replies"], "name"), json!(["c2"]));
}

#[test]
fn what_cannot_be_done_is_refused_with_the_reason() {
    let (client, _server, _folder) = fresh(&[]);
    for (route, body, reason) in [
        ("puzzles", json!({}), "`plies` is missing"),
        ("puzzles", json!({"plies": 4}), "odd number"),
        ("puzzles", json!({"plies": 3, "count": 201}), "at most 200"),
        ("attempt", json!({"plies": 3}), "the move to judge"),
        ("picture", json!({"board": "3x3"}), "no picture"),
        ("picture", json!({"puzzles": vec![0; 201]}), "at most 200"),
    ] {
        assert_refused(&client, &format!("POST /api/{route}"), body, 400, reason);
    }
    let late = client.ok("POST /api/puzzles", json!({"plies": 3, "time_limit": 0}));
    let shortfall = "the time limit came first";
    assert_eq!(late, json!({"puzzles": [], "shortfall": shortfall}));
}

#[test]
fn an_answer_to_be_drawn_may_be_larger_than_other_bodies() {
    let (client, _server, _folder) = fresh(&[]);
    let mut answer = client.ok("POST /api/solve", json!({}));
    answer["padding"] = " ".repeat(100_000).into();
    assert!(client.ok("POST /api/picture", answer)["svg"].is_string());
}
