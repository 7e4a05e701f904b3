//! The routes that store nothing, and the page's files.

use serde_json::{Value, json};

use crate::{assert_refused, column, fresh, playable};

/// What the command line prints for these arguments and `--json`.
fn printed(arguments: &str) -> Value {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_linesum"));
    let output = command.args(arguments.split(' ')).arg("--json").output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

#[test]
fn a_solution_is_the_object_that_the_command_line_prints() {
    let (client, _server, _folder) = fresh(&[]);
    for (arguments, request) in [
        (
            "solve x../.../... --all-moves",
            json!({"position": "x../.../...", "all_moves": true}),
        ),
        (
            "solve -b 4x3 --gravity --misere --after b3 --distance exact --threads 1",
            json!({"board": "4x3", "rules": ["gravity", "misere"], "after": ["b3"], "distance": "exact"}),
        ),
    ] {
        let answers = [printed(arguments), client.ok("POST /api/solve", request)];
        let [expected, served] = answers.map(|mut answer| {
            // Which of several equal lines is found depends on the memory and the threads.
            for effort in ["nodes", "seconds", "best", "continuation"] {
                assert!(!answer[effort].take().is_null());
            }
            answer
        });
        assert_eq!(served, expected);
    }
}

#[test]
fn a_query_asks_as_a_body_does_and_gets_the_scores_of_connect_four() {
    let (client, _server, _folder) = fresh(&[]);
    let scores = |query| client.get(&format!("/api/solve?game=connect4&{query}"))["scores"].take();
    assert_eq!(scores("pos=&all_moves=1"), json!([-2, -1, 0, 1, 0, -1, -2]));
    // X wins at once in the first column, with the fourth stone. Any move but a block then loses to O's fourth.
    assert_eq!(
        scores("pos=121212&all_moves=true&time_limit=5")[0],
        json!(18)
    );
    assert_eq!(scores("pos=121212&all_moves=true&time_limit=0.5")[6], -18);
    assert_eq!(
        scores("pos=444444&all_moves=True&time_limit=0.1")[3],
        json!(null)
    );
    assert_eq!(scores("pos=4453"), json!(null));
    let asked = "GET /api/solve?pos=x../.../...&all_moves=perhaps";
    assert_refused(&client, asked, Value::Null, 400, "`all_moves`");
}

#[test]
fn a_game_that_is_not_stored_gets_a_reply_and_a_review() {
    let (client, _server, _folder) = fresh(&[]);
    let reply = client.ok("POST /api/reply", json!({"after": "a1"}));
    assert_eq!(json!([reply["name"], reply["proven"]]), json!(["b2", true]));
    let review = client.ok("POST /api/review", json!({"after": "b2 b1"}));
    assert_eq!(
        column(&review["moves"], "grade"),
        json!(["best", "blunder"])
    );
}

#[test]
fn small_games_are_counted_and_large_ones_sampled() {
    let (client, _server, _folder) = fresh(&["--memory", "6M"]);
    let stats = client.ok("POST /api/stats", json!({}));
    assert_eq!(stats["positions"]["total"], 5478);
    assert_eq!(stats["by_ply"][5]["games"]["x"], "1440");
    let asked = json!({"board": "5x4", "time_limit": 0.5, "seed": 1, "csv": true});
    let sampled = client.ok("POST /api/stats", asked);
    let positions = sampled["estimates"]["positions"]["value"].as_f64().unwrap();
    assert!((positions / 674_794_169.0 - 1.0).abs() < 0.1, "{positions}");
    assert_eq!(sampled["csv"].as_str().unwrap().lines().count(), 22);
}

#[test]
fn a_table_answers_for_its_own_game_only() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("table");
    let game = linesum::Game::named("tictactoe").unwrap();
    linesum::Table::build(&game, &path, &linesum::Budget::default()).unwrap();
    let (client, _server, _folder) = fresh(&["--table", path.to_str().unwrap()]);
    let looked_up = client.ok("POST /api/solve", json!({"all_moves": true}));
    assert_eq!(
        (&looked_up["result"], &looked_up["nodes"]),
        (&json!("draw"), &json!(0))
    );
    assert_eq!(
        client.ok("POST /api/solve", json!({"board": "4x3"}))["result"],
        "x"
    );
}

#[test]
fn a_board_has_its_cells_and_its_line_sums() {
    let (client, _server, _folder) = fresh(&[]);
    let board = client.ok("POST /api/board", json!({"position": "xxx/oo./..."}));
    assert_eq!(board["outcome"], "x");
    assert_eq!(
        board["cells"][3],
        json!({"name": "a2", "stone": "o", "playable": false})
    );
    assert_eq!(
        column(&board["lines"], "sum"),
        json!([3, -2, 0, 0, 0, 1, 0, 0])
    );
    assert_eq!(
        board["lines"][0],
        json!({"cells": [0, 1, 2], "sum": 3, "complete": true})
    );

    let board = client.ok(
        "POST /api/board",
        json!({"game": "connect4", "after": "44"}),
    );
    assert_eq!(playable(&board), ["d4", "a6", "b6", "c6", "e6", "f6", "g6"]);
}

#[test]
fn requests_say_how_rows_and_numbers_count() {
    let (client, _server, _folder) = fresh(&[]);
    let request = json!({"after": "a1 a2 b1 b2", "rows_from": "bottom", "position": null});
    let solution = client.ok("POST /api/solve", request.clone());
    assert_eq!(solution["best"], json!({"name": "c1", "cell": 8}));
    let board = client.ok("POST /api/board", request);
    assert_eq!(
        (&board["rows_from"], &board["cells"][0]["name"]),
        (&json!("bottom"), &json!("a3"))
    );
    assert_eq!(
        column(&board["history"]["after"], "cell"),
        json!([6, 3, 7, 4])
    );
    assert_eq!(
        client.ok("POST /api/board", board.clone())["position"],
        board["position"]
    );

    let pairs = |count_from: Value| json!({"after": "(0, 1)", "count_from": count_from});
    assert_eq!(
        client.ok("POST /api/board", pairs(0.into()))["position"],
        ".x./.../..."
    );
    assert_eq!(
        client.call("POST /api/board", &pairs(Value::Null)).1["needs"],
        "count_from"
    );
}

#[test]
fn a_pasted_text_is_of_its_own_game_or_else_of_the_one_on_show() {
    let (client, _server, _folder) = fresh(&[]);
    let grid = "x...\n.o..\n....\n....";
    let floor = ".......\n".repeat(5) + "xo.....";
    let [three, four] = [3, 4].map(|k| json!({"board": "4x4", "k": k}));
    let connect4 = json!({"game": "connect4"});
    for (shown, text, expected) in [
        (&three, grid.into(), json!(["4x4", 3, []])),
        (&four, format!("3 in a row\n{grid}"), json!(["4x4", 3, []])),
        (&three, format!("4 in a row\n{grid}"), json!(["4x4", 4, []])),
        (
            &four,
            json!({"k": 3, "position": grid}).to_string(),
            json!(["4x4", 3, []]),
        ),
        (&four, "x../.../...".into(), json!(["3x3", 3, []])),
        (
            &four,
            "5 in a row\nx....\n.....\n.....".into(),
            json!(["5x3", 5, []]),
        ),
        (&connect4, "4453".into(), json!(["7x6", 4, ["gravity"]])),
        (
            &connect4,
            format!("4 in a row\n{floor}"),
            json!(["7x6", 4, ["gravity"]]),
        ),
        (
            &connect4,
            json!({"board": "7x6", "k": 5, "position": floor}).to_string(),
            json!(["7x6", 5, []]),
        ),
    ] {
        let mut body = shown.clone();
        body["text"] = text.into();
        let board = client.ok("POST /api/read", body.clone());
        assert_eq!(
            json!([board["board"], board["k"], board["rules"]]),
            expected,
            "{body}"
        );
    }
    let (status, error) = client.call("POST /api/read", &json!({"text": floor}));
    assert_eq!(
        json!([status, error["needs"], error["likely_game"]]),
        json!([400, "game", "connect4"])
    );
    for (mut body, reason) in [
        (json!({"game": "connect4", "text": "a1 b2"}), "float"),
        (
            json!({"board": "4x4", "text": "3 in a row\nxxx.\noo..\n..o.\n.x.o"}),
            "both sides have a line",
        ),
    ] {
        body["turn"] = "x".into();
        assert_refused(&client, "POST /api/read", body, 400, reason);
    }
}

#[test]
fn bad_requests_get_the_reason() {
    let (client, _server, _folder) = fresh(&[]);
    for (body, reason) in [
        (json!({"position": "xxx/.../..."}), "differ by one"),
        (json!({"board": "99x99"}), "512 cells"),
        (json!({"board": "7x6"}), "no default k"),
        (json!({"game": "connect4", "seq": "44"}), "`seq` is unknown"),
        (json!({"k": 4}), "from 1 to 3"),
        (json!({"rules": ["sideways"]}), "not a rule"),
        (json!({"after": ["b2", "b2"]}), "already taken"),
        (json!({"all_moves": "yes"}), "`all_moves`"),
        (json!({"distance": "far"}), "auto, exact or off"),
        (json!({"time_limit": -1}), "negative"),
    ] {
        assert_refused(&client, "POST /api/solve", body, 400, reason);
    }
    assert_refused(
        &client,
        "GET /api/board",
        Value::Null,
        405,
        "/api/board does not take GET",
    );
    assert_refused(
        &client,
        "GET /api/nothing",
        Value::Null,
        404,
        "/api/nothing",
    );
    assert_refused(
        &client,
        "GET /api/games/one",
        Value::Null,
        400,
        "whole number",
    );
    assert_refused(&client, "GET /api/games?limit=x", Value::Null, 400, "limit");
    for body in ["{", "[]", "3", &"[".repeat(9000)] {
        let answer = client.send("POST /api/solve", &[], body).unwrap();
        assert_eq!(answer.status(), 400);
        assert!(answer.body().contains("not a JSON object"));
    }
}

#[test]
fn every_file_of_the_page_is_served() {
    let (client, _server, _folder) = fresh(&[]);
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/web/page")).unwrap() {
        let file = file.unwrap();
        let name = file.file_name().to_string_lossy().replace("index.html", "");
        let answer = client.send(&format!("GET /{name}"), &[], "").unwrap();
        assert_eq!(
            answer.body(),
            &std::fs::read_to_string(file.path()).unwrap()
        );
        let policy = &answer.headers()["content-security-policy"];
        assert!(policy.to_str().unwrap().starts_with("default-src 'self'"));
    }
}
