//! `linesum serve`, tested over HTTP against the real program and a real database file.

mod access;
mod database;
mod games;
mod guards;
mod players;
mod positions;
mod puzzles;
mod server;

use std::io::Write;
use std::net::TcpStream;

use serde_json::Value;
use server::{Client, Server, playable};
use tempfile::TempDir;

/// A server with a new database, which lasts as long as the folder.
fn fresh(options: &[&str]) -> (Client, Server, TempDir) {
    let folder = TempDir::new().unwrap();
    let server = Server::start(&folder.path().join("games.db"), options);
    (server.client(), server, folder)
}

#[track_caller]
fn assert_refused(client: &Client, route: &str, body: Value, status: u16, reason: &str) {
    let (given, answer) = client.call(route, &body);
    let error = answer["error"].as_str().unwrap_or_default();
    let is_right = given == status && error.contains(reason);
    assert!(is_right, "{route} {body}: {given} {answer}");
}

/// Sends text on a socket of its own, so that the test can stall or hang up when it chooses.
fn send_raw(server: &Server, text: &str) -> TcpStream {
    let mut socket = TcpStream::connect(server.origin.trim_start_matches("http://")).unwrap();
    socket.write_all(text.as_bytes()).unwrap();
    socket
}

/// Sends a whole request, and does not wait for its answer.
fn post_raw(server: &Server, route: &str, body: Value) -> TcpStream {
    let body = body.to_string();
    let (key, length) = (&server.key, body.len());
    let head =
        format!("Host: localhost\r\nAuthorization: Bearer {key}\r\nContent-Length: {length}");
    send_raw(
        server,
        &format!("POST /api/{route} HTTP/1.1\r\n{head}\r\n\r\n{body}"),
    )
}

/// Plays a game out. The player always takes the first free cell.
fn finish(client: &Client, mut game: Value) -> Value {
    while game["over"] == false {
        game = match game["turn"] == game["side"] {
            true => client.act(&game, "move", playable(&game).remove(0)),
            false => client.act(&game, "reply", ()),
        };
    }
    game
}

/// One key of each object in an array.
fn column(objects: &Value, key: &str) -> Value {
    let objects = objects.as_array().unwrap().iter();
    objects.map(|object| object[key].clone()).collect()
}
