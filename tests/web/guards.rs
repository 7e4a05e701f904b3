//! Who may call the server, and how much they may ask of it.

use std::io::Read;
use std::time::Duration;

use serde_json::json;

use crate::server::serve;
use crate::{Server, assert_refused, finish, fresh, post_raw, send_raw};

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
fn an_allowed_site_may_call_only_the_routes_that_store_nothing() {
    let (client, _server, _folder) = fresh(&["--allow-origin", "HTTPS://Site.example:443/"]);
    let ask = |request, origin| {
        let answer = client.send(request, &[("Origin", origin)], "").unwrap();
        let allowed = answer.headers().get("access-control-allow-origin");
        (
            answer.status().as_u16(),
            allowed.is_some_and(|a| a == origin),
        )
    };
    let site = "https://site.example";
    assert_eq!(ask("POST /api/solve", site), (200, true));
    assert_eq!(ask("OPTIONS /api/solve", site), (204, true));
    assert_eq!(ask("GET /api/solve?k=9", site), (400, true));
    assert_eq!(ask("GET /api/players", site), (403, false));
    assert_eq!(ask("OPTIONS /api/games", site), (403, false));
    for other in ["http://site.example", "https://site.example.org", "null"] {
        assert_eq!(ask("POST /api/solve", other), (403, false), "{other}");
    }
    for (site, status) in [("cross-site", 403), ("same-site", 403), ("none", 200)] {
        let answer = client.send("GET /api/solve", &[("Sec-Fetch-Site", site)], "");
        assert_eq!(answer.unwrap().status(), status, "{site}");
    }
    for site in [
        "site.example",
        "http://localhost:*",
        "https://*.example",
        "http://a:84433",
    ] {
        let refused = serve().args(["--allow-origin", site]).output();
        assert_eq!(refused.unwrap().status.code(), Some(2), "{site}");
    }
}

#[test]
fn a_large_body_is_refused() {
    let (client, _server, _folder) = fresh(&[]);
    let padded = |length| json!({"id": " ".repeat(length)});
    client.ok("POST /api/board", padded(65_000));
    assert_refused(&client, "POST /api/board", padded(66_000), 413, "64 KiB");
}

#[test]
fn a_request_cannot_lengthen_the_time_limit() {
    let (client, _server, _folder) = fresh(&["--time-limit", "0.05", "--threads", "1"]);
    let solution = client.ok(
        "POST /api/solve",
        json!({"board": "15x15", "k": 6, "time_limit": 1e300}),
    );
    assert_eq!(solution["result"], "unknown");
    let game = client.ok(
        "POST /api/games",
        json!({"board": "15x15", "k": 6, "side": "o"}),
    );
    assert_eq!(client.act(&game, "reply", ())["moves"][0]["proven"], false);
}

#[test]
fn long_searches_are_few_block_nothing_and_end_with_their_clients() {
    let (client, server, _folder) = fresh(&["--time-limit", "600", "--threads", "1"]);
    let hold_seat = |_| post_raw(&server, "solve", json!({"board": "15x15", "k": 6}));
    let sockets: Vec<_> = (0..4).map(hold_seat).collect();
    let another = json!({"board": "15x15", "k": 6, "time_limit": 0});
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

#[test]
fn work_on_the_largest_boards_holds_up_no_other_request() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut command = serve();
    command
        .arg("--database")
        .arg(folder.path().join("games.db"));
    let server = Server::spawn(command.env("TOKIO_WORKER_THREADS", "1"));
    let game = |k| json!({"board": "2x2x2x64", "k": k, "rules": ["torus"], "time_limit": 0.1});
    for route in ["stats", "board", "games"] {
        // A server that did this work on its one thread would answer in the order of arrival.
        let sockets = [63, 62, 61, 60].map(|k| post_raw(&server, route, game(k)));
        let page = server.client().send("GET /", &[], "").unwrap();
        assert_eq!(page.status(), 200);
        let is_waiting = |socket: &std::net::TcpStream| {
            socket.set_nonblocking(true).unwrap();
            socket.peek(&mut [0]).is_err()
        };
        assert!(sockets.iter().any(is_waiting), "{route}");
    }
}

#[test]
fn a_half_sent_request_is_dropped() {
    let (_client, server, _folder) = fresh(&[]);
    let head = "POST /api/board HTTP/1.1\r\nHost: localhost\r\n";
    let half_body = format!("{head}Content-Length: 9\r\n\r\n{{");
    let sockets = ["", head, &half_body].map(|text| send_raw(&server, text));
    let [silent, in_head, in_body] = sockets.map(|mut socket| {
        let mut answer = String::new();
        socket
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        socket.read_to_string(&mut answer).unwrap();
        answer
    });
    assert_eq!([silent, in_head], ["", ""]);
    assert!(in_body.starts_with("HTTP/1.1 408"), "{in_body}");
    assert!(in_body.contains("the body did not arrive"), "{in_body}");
}
