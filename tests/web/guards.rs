//! Who may call the server, and how much they may ask of it.

use std::time::Duration;

use serde_json::json;

use crate::{assert_refused, finish, fresh};

#[test]
fn only_the_servers_own_page_may_call_it() {
    let (client, server, _folder) = fresh(&[]);
    assert!(server.origin.starts_with("http://127.0.0.1:"));
    let add = |headers: &[(&str, &str)]| {
        let answer = client.send("POST /api/players", headers, r#"{"name": "A"}"#);
        answer.unwrap().status()
    };
    for host in [
        "site.example",
        "localhost.example",
        "127.0.0.1.example:80",
        "a@localhost",
    ] {
        let origin = format!("http://{host}");
        assert_eq!(add(&[("Host", host), ("Origin", &origin)]), 403, "{host}");
        assert_eq!(
            client
                .send("GET /", &[("Host", host)], "")
                .unwrap()
                .status(),
            403
        );
    }
    for origin in [
        "http://site.example",
        "null",
        "http://127.0.0.1:1",
        "http://127.0.0.1",
    ] {
        assert_eq!(add(&[("Origin", origin)]), 403, "{origin}");
    }
    assert_eq!(client.get("/api/players"), json!({"players": []}));

    let tunnelled = [
        ("Host", "LocalHost:9000"),
        ("Origin", "http://localhost:9000"),
    ];
    assert_eq!(client.send("GET /", &tunnelled, "").unwrap().status(), 200);
    let own = client.send("POST /api/board", &[("Origin", &server.origin)], "");
    assert_eq!(own.unwrap().status(), 200);
}

#[test]
fn a_large_body_is_refused() {
    let (client, _server, _folder) = fresh(&[]);
    let padded = |length| json!({"padding": " ".repeat(length)});
    client.ok("POST /api/board", padded(65_000));
    assert_refused(&client, "POST /api/board", padded(66_000), 413, "64 KiB");
}

#[test]
fn a_request_cannot_lengthen_the_time_limit() {
    let (client, _server, _folder) = fresh(&["--time-limit", "0.05", "--threads", "1"]);
    let solution = client.ok(
        "POST /api/solve",
        json!({"game": "gomoku", "time_limit": 1e300}),
    );
    assert_eq!(solution["result"], "unknown");
    let game = client.ok("POST /api/games", json!({"game": "gomoku", "side": "o"}));
    assert_eq!(client.act(&game, "reply", ())["moves"][0]["proven"], false);
}

#[test]
fn long_searches_are_few_block_nothing_and_end_with_their_clients() {
    let (client, server, _folder) = fresh(&["--time-limit", "600", "--threads", "1"]);
    // Sockets of its own let the test hang up at the moment that it chooses.
    let hold_seat = |_| {
        use std::io::Write;
        let address = server.origin.trim_start_matches("http://");
        let mut socket = std::net::TcpStream::connect(address).unwrap();
        let body = r#"{"game": "gomoku"}"#;
        let head = format!("Host: {address}\r\nContent-Length: {}", body.len());
        write!(socket, "POST /api/solve HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
        socket
    };
    let sockets: Vec<_> = (0..4).map(hold_seat).collect();
    let another = json!({"game": "gomoku", "time_limit": 0});
    let is_refused = |_| {
        std::thread::sleep(Duration::from_millis(20));
        client.call("POST /api/solve", &another).0 == 429
    };
    assert!((0..100).any(is_refused));

    let game = finish(&client, client.ok("POST /api/games", json!({})));
    assert_eq!(game["outcome"], "o");

    drop(sockets);
    client.ok("POST /api/solve", another);
}
