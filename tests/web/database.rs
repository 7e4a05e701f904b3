//! The file: what survives a crash, what old versions hold, and what is refused.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::serve;
use crate::{Server, assert_refused, column, finish, fresh};

/// A copy of the sample of version 1.
fn sample() -> (PathBuf, TempDir) {
    copy(include_bytes!("../samples/games-v1.db"))
}

fn copy(database: &[u8]) -> (PathBuf, TempDir) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("games.db");
    fs::write(&path, database).unwrap();
    (path, folder)
}

fn alter(path: &Path, sql: &str) {
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn a_game_resumes_after_a_kill_at_every_move() {
    let (client, mut server, folder) = fresh(&[]);
    let mut game = client.ok("POST /api/games", json!({}));
    for (action, played) in [("move", "a1"), ("reply", ""), ("move", "b1"), ("undo", "")] {
        game = server.client().act(&game, action, played);
        drop(server);
        server = Server::start(&folder.path().join("games.db"), &[]);
        assert_eq!(server.client().get("/api/games/1"), game);
    }
    assert_eq!(finish(&server.client(), game)["outcome"], "o");
}

#[test]
fn version_1_opens_and_its_games_go_on() {
    let (path, _folder) = sample();
    let server = Server::start(&path, &[]);
    let client = server.client();
    let record = json!({"won": 0, "drawn": 0, "lost": 1, "unfinished": 1});
    let player = json!({"id": 1, "name": "Sample <é>", "record": record});
    assert_eq!(client.get("/api/players")["players"], json!([player]));
    let games = client.get("/api/games")["games"].take();
    assert_eq!(
        column(&games, "rules"),
        json!([["gravity", "misere"], [], []])
    );
    assert_eq!(client.get("/api/games/1")["position"], "xxo/xo./o..");
    assert_eq!(client.get("/api/games/3")["player"], Value::Null);
    let waiting = client.get("/api/games/2");
    assert_eq!(client.act(&waiting, "reply", ())["position"], "x../.o./...");
}

#[test]
fn version_1_is_migrated_whole_with_its_games_in_the_order_played() {
    let (path, _folder) = sample();
    alter(
        &path,
        "UPDATE games SET updated = '2100-01-01T00:00:00Z' WHERE id = 2",
    );
    let rows = || {
        let db = Connection::open(&path).unwrap();
        let games = "id, player, board, k, rules, side, level, seed, outcome, revision, started, updated FROM games";
        [
            "* FROM players",
            games,
            "game, ply, cell, proven FROM moves",
        ]
        .map(|what| {
            let mut query = db.prepare(&format!("SELECT {what}")).unwrap();
            let columns = 0..query.column_count();
            let values = |row: &rusqlite::Row| columns.clone().map(|i| row.get(i)).collect();
            let rows = query.query_map([], values).unwrap().map(Result::unwrap);
            rows.collect::<Vec<Vec<rusqlite::types::Value>>>()
        })
    };
    let before = rows();
    let server = Server::start(&path, &[]);
    let games = server.client().get("/api/games?order=played")["games"].take();
    assert_eq!(column(&games, "id"), json!([2, 3, 1]));
    assert_eq!(column(&games, "resigned"), json!([false, false, false]));
    assert_eq!(rows(), before);
}

#[test]
fn version_2_opens() {
    let (path, _folder) = copy(include_bytes!("../samples/games-v2.db"));
    let server = Server::start(&path, &[]);
    let client = server.client();
    let games = client.get("/api/games?order=played")["games"].take();
    assert_eq!(column(&games, "id"), json!([2, 5, 4, 3, 1]));
    assert_eq!(
        column(&games, "outcome"),
        json!([null, "o", "o", null, "x"])
    );
    assert_eq!(client.get("/api/games/5")["resigned"], true);
    assert_eq!(client.get("/api/games/1")["position"], "xox/ox./x.o");
    assert_eq!(client.get("/api/players/1")["record"]["lost"], 2);
}

#[test]
fn version_3_opens() {
    let (path, _folder) = copy(include_bytes!("../samples/games-v3.db"));
    let server = Server::start(&path, &["--time-limit", "0"]);
    let client = server.client();
    assert_eq!(client.get("/api/games/1")["position"], "xxo/xo./o..");
    let review = client.ok("POST /api/games/1/review", Value::Null);
    assert_eq!(review["moves"][1]["result"], "draw");
    let again = client.send("POST /api/games", &[("Idempotency-Key", "sample")], "");
    assert!(again.unwrap().body().starts_with(r#"{"id":1,"#));
}

#[test]
fn commits_in_a_write_ahead_log_are_kept_and_the_log_is_given_up() {
    let samples: [&[u8]; 2] = [
        include_bytes!("../samples/games-v1.db"),
        include_bytes!("../samples/games-v2.db"),
    ];
    for sample in samples {
        let (path, folder) = copy(sample);
        leave_in_the_log(&path, "UPDATE players SET name = 'Logged' WHERE id = 1");
        assert!(fs::read(&path).unwrap() == sample, "it is only in the log");
        let server = Server::start(&path, &[]);
        assert_eq!(server.client().get("/api/players/1")["name"], "Logged");
        server.client().ok("POST /api/games", json!({}));
        let files = Vec::from_iter(contents(folder.path()).into_keys());
        assert_eq!(files, [path.clone(), folder.path().join("games.db-key")]);
        // These bytes of the header are 2 in a file that uses a write-ahead log.
        assert_eq!(fs::read(&path).unwrap()[18..20], [1, 1]);
    }
}

#[test]
fn an_acknowledged_move_is_in_the_file_itself() {
    let (client, _server, folder) = fresh(&[]);
    let game = client.ok("POST /api/games", json!({"move": "a1"}));
    let (path, _other) = copy(&fs::read(folder.path().join("games.db")).unwrap());
    assert_eq!(Server::start(&path, &[]).client().get("/api/games/1"), game);
}

#[test]
fn an_unusable_file_is_refused_and_left_untouched() {
    type Spoil = fn(&Path);
    fn edit(path: &Path, change: fn(&mut Vec<u8>)) {
        let mut bytes = fs::read(path).unwrap();
        change(&mut bytes);
        fs::write(path, bytes).unwrap();
    }
    let spoilers: [(Spoil, &str); 8] = [
        (|p| alter(p, "PRAGMA user_version = 4"), "newer linesum"),
        (|p| alter(p, "PRAGMA application_id = 0"), "not a linesum"),
        (|p| alter(p, "DROP TABLE moves"), "damaged"),
        (
            |p| fs::write(p, "a shopping list").unwrap(),
            "not a linesum",
        ),
        (|p| fs::write(p, "\n").unwrap(), "not a linesum"),
        (|p| edit(p, |bytes| bytes.truncate(10_000)), "damaged"),
        (|p| edit(p, |bytes| bytes[4096..8192].fill(7)), "damaged"),
        (leave_newer_version_in_the_log, "newer linesum"),
    ];
    for (spoil, reason) in spoilers {
        let (path, folder) = sample();
        spoil(&path);
        let before = contents(folder.path());
        let mut command = assert_cmd::Command::from_std(serve());
        let command = command.timeout(std::time::Duration::from_secs(30));
        let output = command.arg("--database").arg(&path).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{reason}: {error}");
        assert!(
            error.contains(reason) && error.contains("games.db"),
            "{error}"
        );
        assert!(contents(folder.path()) == before, "{error}");
    }
}

/// As a newer release would, if it were killed after upgrading the file.
fn leave_newer_version_in_the_log(path: &Path) {
    leave_in_the_log(path, "PRAGMA user_version = 4");
}

/// Commits to a write-ahead log, and leaves it as a killed server would.
fn leave_in_the_log(path: &Path, sql: &str) {
    let connection = Connection::open(path).unwrap();
    connection
        .execute_batch("PRAGMA journal_mode = WAL")
        .unwrap();
    let keep_log = rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
    connection.set_db_config(keep_log, true).unwrap();
    connection.execute_batch(sql).unwrap();
}

/// Every file but SQLite's shared memory, which holds only locks and an index of the log.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|file| file.unwrap().path());
    let kept = paths.filter(|path| !path.ends_with("games.db-shm"));
    kept.map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn a_game_with_impossible_moves_spoils_no_other() {
    let (path, _folder) = sample();
    alter(&path, "UPDATE moves SET cell = 0 WHERE game = 1");
    let server = Server::start(&path, &[]);
    let client = server.client();
    assert_refused(
        &client,
        "GET /api/games/1",
        Value::Null,
        500,
        "game 1 is damaged",
    );
    assert_eq!(client.get("/api/games/2")["position"], "x../.../...");
    client.ok("DELETE /api/games/1", Value::Null);
}

#[test]
#[cfg(unix)]
fn the_default_file_is_in_the_data_folder_and_a_signal_closes_it() {
    // Under `nohup` a child would inherit an ignored hang-up. A handler is not inherited.
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGHUP, always).unwrap();
    // A hang-up is handled only where the program can tell that `nohup` has not turned it off.
    let hang_up = cfg!(target_os = "linux").then_some("HUP");
    for signal in ["INT", "TERM"].into_iter().chain(hang_up) {
        let folder = TempDir::new().unwrap();
        let mut server = Server::spawn(serve().env("XDG_DATA_HOME", folder.path()));
        server.client().ok("POST /api/games", json!({}));
        let _searching = crate::post_raw(&server, "solve", json!({"board": "15x15", "k": 6}));
        let mut kill = std::process::Command::new("sh");
        let kill = kill.args(["-c", &format!("kill -{signal} {}", server.process.id())]);
        assert!(kill.status().unwrap().success());
        assert_eq!(server.process.wait().unwrap().code(), Some(130), "{signal}");
        let kept = Vec::from_iter(contents(&folder.path().join("linesum")).into_keys());
        let expected = ["linesum/games.db", "linesum/games.db-key"];
        assert_eq!(kept, expected.map(|name| folder.path().join(name)));
    }
}

#[test]
fn a_port_in_use_is_an_error_with_a_remedy() {
    let (_client, server, folder) = fresh(&[]);
    let port = server.origin.rsplit(':').next().unwrap();
    let mut second = std::process::Command::new(env!("CARGO_BIN_EXE_linesum"));
    let second = second.args(["serve", "--port", port, "--database", "other.db"]);
    let output = second.current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--port"));
    assert!(!folder.path().join("other.db").exists());
}
