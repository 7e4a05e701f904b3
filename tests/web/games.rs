//! Playing: moves, replies, undo, hints, reviews, and two tabs at once.

use serde_json::{Value, json};

use crate::server::playable;
use crate::{Server, assert_refused, column, finish, fresh};

#[test]
fn a_careless_player_loses_and_the_review_says_where() {
    let (client, _server, _folder) = fresh(&[]);
    let game = client.ok("POST /api/games", json!({}));
    let game = finish(&client, client.act(&game, "move", "A1"));
    // b2 is the only answer to a1, and c1 the only one to b1. Then a2 overlooks a3.
    assert_eq!(game["position"], "xxo/xo./o..");
    assert_eq!(game["outcome"], "o");
    assert_eq!(
        column(&game["moves"], "proven"),
        json!([null, true, null, true, null, true])
    );
    assert_eq!(client.get("/api/games/1"), game);
    assert_eq!(
        client.ok("POST /api/games/1/review", Value::Null)["first_blunder"],
        5
    );
    for action in ["move", "reply", "undo", "hint"] {
        let body = json!({"revision": 6, "move": "c3"});
        assert_refused(
            &client,
            &format!("POST /api/games/1/{action}"),
            body,
            409,
            "over",
        );
    }
}

#[test]
fn openings_vary_and_a_remembered_one_stays_with_its_rules() {
    let (client, _server, _folder) = fresh(&[]);
    let opening = |rules: &[&str]| {
        let game = client.ok("POST /api/games", json!({"side": "o", "rules": rules}));
        client.act(&game, "reply", ())["moves"][0]["cell"]
            .as_u64()
            .unwrap()
    };
    // The corners leave the most ways to go wrong, but in misère only the centre draws.
    let corners: std::collections::BTreeSet<_> = (0..60).map(|_| opening(&[])).collect();
    assert!(
        corners.len() > 1 && corners.is_subset(&[0, 2, 6, 8].into()),
        "{corners:?}"
    );
    assert!((0..20).all(|_| opening(&["misere"]) == 4));
}

#[test]
fn hints_are_perfect_whatever_the_level() {
    let (client, _server, _folder) = fresh(&[]);
    let mut game = client.ok("POST /api/games", json!({"board": "4x3", "level": "Easy"}));
    while game["over"] == false {
        if game["turn"] == "o" {
            game = client.act(&game, "reply", ());
        }
        let hint = client.act(&game, "hint", ());
        assert_eq!(
            (&hint["result"], &hint["proven"]),
            (&json!("x"), &json!(true))
        );
        game = client.act(&game, "move", hint["cell"].clone());
    }
    assert_eq!(game["outcome"], "x");
}

#[test]
fn undo_returns_to_the_players_turn() {
    let (client, _server, _folder) = fresh(&[]);
    let game = client.ok(
        "POST /api/games",
        json!({"board": "3x4", "side": "o", "level": "easy"}),
    );
    let opened = client.act(&game, "reply", ());
    assert_refused(
        &client,
        "POST /api/games/1/undo",
        json!({"revision": 1}),
        409,
        "no move",
    );
    let cell = crate::playable(&opened).remove(0);

    let answered = client.act(&client.act(&opened, "move", cell.clone()), "reply", ());
    let undone = client.act(&answered, "undo", ());
    assert_eq!(undone["moves"], opened["moves"]);
    let unanswered = client.act(&client.act(&undone, "move", cell), "undo", ());
    assert_eq!(unanswered["moves"], opened["moves"]);
    // The stones are as they were at revision 1, but a tab that is still there has missed things.
    let stale = json!({"revision": 1, "move": "a1"});
    assert_refused(
        &client,
        "POST /api/games/1/move",
        stale,
        409,
        "revision 6, not 1",
    );
}

#[test]
fn a_refused_request_changes_nothing() {
    let (client, _server, _folder) = fresh(&[]);
    let game = client.ok("POST /api/games", json!({}));
    let waiting = client.act(&game, "move", "b2");
    let early = json!({"revision": 1, "move": "a1"});
    assert_refused(
        &client,
        "POST /api/games/1/move",
        early,
        409,
        "computer's turn",
    );
    let game = client.act(&waiting, "reply", ());
    for (route, body, status, reason) in [
        (
            "/1/move",
            json!({"revision": 2, "move": "b2"}),
            400,
            "taken",
        ),
        ("/1/move", json!({"revision": 2, "move": "z9"}), 400, "z9"),
        ("/1/move", json!({"revision": 2, "move": 9}), 400, "`move`"),
        ("/1/move", json!({"revision": 2}), 400, "`move` is missing"),
        (
            "/1/move",
            json!({"move": "b1"}),
            400,
            "`revision` is missing",
        ),
        ("/1/reply", json!({"revision": 2}), 409, "player's turn"),
        ("/2/undo", json!({"revision": 0}), 404, "no game 2"),
        ("", json!({"move": "z9"}), 400, "z9"),
        (
            "",
            json!({"move": "a1", "side": "o"}),
            409,
            "computer's turn",
        ),
        ("", json!({"level": "grand"}), 400, "not a level"),
        ("", json!({"side": "y"}), 400, "not a side"),
        ("", json!({"after": "b2"}), 400, "empty board"),
    ] {
        assert_refused(
            &client,
            &format!("POST /api/games{route}"),
            body,
            status,
            reason,
        );
    }
    assert_eq!(client.get("/api/games/1"), game);
    assert_eq!(column(&client.get("/api/games")["games"], "id"), json!([1]));
}

#[test]
fn of_many_tabs_on_one_game_only_one_gets_its_way() {
    let (client, first, folder) = fresh(&[]);
    let second = Server::start(&folder.path().join("games.db"), &[]);
    client.ok("POST /api/games", json!({}));
    for (revision, action) in ["move", "reply", "undo", "move", "reply"]
        .iter()
        .enumerate()
    {
        let route = format!("POST /api/games/1/{action}");
        let mut answers = std::thread::scope(|scope| {
            let tab = |cell: usize| {
                let (client, route) = ([&first, &second][cell % 2].client(), &route);
                scope
                    .spawn(move || client.call(route, &json!({"revision": revision, "move": cell})))
            };
            std::array::from_fn::<_, 8, _>(tab).map(|tab| tab.join().unwrap())
        });
        answers.sort_by_key(|&(status, _)| status);
        assert_eq!(
            answers.each_ref().map(|a| a.0),
            [200, 409, 409, 409, 409, 409, 409, 409]
        );
        assert_eq!(client.get("/api/games/1"), answers[0].1);
    }
}

#[test]
fn a_game_can_be_resigned_and_deleted() {
    let (client, _server, _folder) = fresh(&[]);
    client.ok("POST /api/players", json!({"name": "First"}));
    let game = client.ok("POST /api/games", json!({"player": 1, "move": "b2"}));
    let game = client.act(&game, "resign", ());
    let state = ["position", "outcome", "over", "resigned"].map(|key| &game[key]);
    assert_eq!(json!(state), json!([".../.x./...", "o", true, true]));
    assert!(crate::playable(&game).is_empty());
    assert_eq!(client.get("/api/players/1")["record"]["lost"], 1);
    for action in ["reply", "undo", "resign"] {
        let route = format!("POST /api/games/1/{action}");
        assert_refused(&client, &route, json!({"revision": 2}), 409, "over");
    }

    client.ok("DELETE /api/games/1", Value::Null);
    assert_eq!(client.get("/api/players/1")["record"]["lost"], 0);
    assert_refused(
        &client,
        "DELETE /api/games/1",
        Value::Null,
        404,
        "no game 1",
    );
}

#[test]
fn games_are_listed_by_their_last_change() {
    let (client, _server, _folder) = fresh(&[]);
    let games = [(); 3].map(|()| client.ok("POST /api/games", json!({})));
    client.act(&games[0], "move", "a1");
    let ids = |query| column(&client.get(&format!("/api/games?{query}"))["games"], "id");
    assert_eq!(ids("order=played"), json!([1, 3, 2]));
    assert_eq!(ids("order=played&before=1&limit=1"), json!([3]));
    assert_eq!(ids("order=started"), json!([3, 2, 1]));
}

#[test]
fn a_hint_has_its_reason_in_the_names_asked_for() {
    let (client, _server, _folder) = fresh(&[]);
    let call = |action, revision, written: &str| {
        let body =
            json!({"revision": revision, "move": written, "rows_from": "bottom", "count_from": 0});
        client.ok(&format!("POST /api/games/1/{action}"), body)
    };
    client.ok("POST /api/games", json!({}));
    assert_eq!(call("move", 0, "a3")["position"], "x../.../...");
    call("reply", 1, "");
    call("move", 2, "(0, 1)");
    assert_eq!(call("reply", 3, "")["moves"][3]["name"], "c3");
    let hint = call("hint", 4, "");
    assert_eq!((&hint["name"], &hint["cell"]), (&json!("a1"), &json!(6)));
    let reason = json!({"kind": "block", "lines": [[2, 4, 6]], "text": "blocks a1–c3"});
    assert_eq!(hint["reason"], reason);
    assert_eq!(
        client.get("/api/games/1?rows_from=bottom")["cells"][0]["name"],
        "a3"
    );
}

#[test]
fn a_review_is_kept_and_a_shorter_one_proves_no_less() {
    let (client, _server, _folder) = fresh(&[]);
    finish(&client, client.ok("POST /api/games", json!({"move": "a1"})));
    assert_refused(
        &client,
        "GET /api/games/1/review",
        Value::Null,
        404,
        "no review",
    );
    let review = |seconds| client.ok("POST /api/games/1/review", json!({"time_limit": seconds}));
    assert_eq!(review(0)["moves"][0]["grade"], "unknown");
    let full = review(60);
    assert_eq!(full["moves"][0]["grade"], "best");
    assert_eq!(full["moves"][4]["reason"]["kind"], "unblocked-threat");
    assert_eq!(review(0), full);
    assert_eq!(client.get("/api/games/1/review"), full);
}

#[test]
fn a_request_that_is_sent_again_starts_no_second_game() {
    let (client, _server, _folder) = fresh(&[]);
    let start = |key| {
        let answer = client.send(
            "POST /api/games",
            &[("Idempotency-Key", key)],
            r#"{"move": "a1"}"#,
        );
        answer.unwrap().into_body()
    };
    assert_eq!(start("first"), start("first"));
    assert_ne!(start("first"), start("second"));
    assert_eq!(
        column(&client.get("/api/games")["games"], "id"),
        json!([2, 1])
    );
}

#[test]
fn what_play_has_proven_stays_in_a_review_with_no_time_and_agrees_with_a_full_one() {
    let (client, server, folder) = fresh(&[]);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut ids = Vec::new();
    for (board, side, rules) in [
        ("3x3", "x", json!([])),
        ("3x3", "o", json!(["misere"])),
        ("4x3", "x", json!([])),
        ("4x3", "o", json!(["gravity"])),
    ] {
        for _ in 0..5 {
            let wanted = json!({"board": board, "k": 3, "side": side, "rules": rules});
            let mut game = client.ok("POST /api/games", wanted);
            while game["over"] == false {
                game = match game["turn"] == side {
                    true => client.act(&game, "move", rng.choice(playable(&game))),
                    false => client.act(&game, "reply", ()),
                };
            }
            ids.push(game["id"].clone());
        }
    }
    drop(server);
    let server = Server::start(&folder.path().join("games.db"), &[]);
    let (client, mut blunders) = (server.client(), 0);
    for id in ids {
        let route = format!("POST /api/games/{id}/review");
        let [hasty, full] =
            [0, 60].map(|seconds| client.ok(&route, json!({"time_limit": seconds})));
        let [hasty, full] = [&hasty, &full].map(|review| review["moves"].as_array().unwrap());
        for (ply, (hasty, full)) in hasty.iter().zip(full).enumerate() {
            assert_eq!(hasty["result"], full["result"], "{hasty} {full}");
            assert!(hasty["plies"].is_null() || hasty["plies"] == full["plies"]);
            let bound = hasty["plies_at_most"].as_u64();
            assert!(
                bound.is_none() || bound >= full["plies"].as_u64(),
                "{hasty} {full}"
            );
            if ply > 0 {
                let is_blunder = full["grade"] == "blunder";
                assert_eq!(hasty["grade"] == "blunder", is_blunder, "{hasty} {full}");
                assert!(hasty["reason"].is_object() || !is_blunder, "{hasty}");
                assert!(
                    full["reason"].is_object() || hasty["reason"].is_null(),
                    "{hasty} {full}"
                );
                assert!(hasty["grade"] != "unknown" || hasty["keeps_result"] == true);
                blunders += usize::from(is_blunder);
            }
        }
    }
    assert!(blunders > 0);
}
