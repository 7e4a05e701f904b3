//! What keeps other accounts out: the key, and the files' permissions.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::serve;
use crate::{Server, assert_refused, fresh};

#[test]
fn players_and_games_need_the_key_and_nothing_else_does() {
    let (client, server, _folder) = fresh(&[]);
    client.ok("POST /api/players", json!({"name": "A"}));
    let game = client.ok("POST /api/games", json!({"player": 1}));
    let mut routes = Vec::from(
        [
            "GET /api/players",
            "POST /api/players",
            "GET /api/players/1",
            "PATCH /api/players/1",
            "DELETE /api/players/1",
            "GET /api/games",
            "POST /api/games",
            "GET /api/games/1",
            "GET /api/games/2",
            "DELETE /api/games/1",
            "GET /api/games/1/review",
        ]
        .map(String::from),
    );
    let actions = ["move", "reply", "undo", "resign", "hint", "review"];
    routes.extend(actions.map(|action| format!("POST /api/games/1/{action}")));
    let key = &server.key;
    let wrong = [
        "Bearer".to_owned(),
        format!("Bearer {}", &key[1..]),
        format!("Bearer {key}0"),
        format!("Basic {key}"),
    ];
    for authorization in wrong.iter().map(|w| Some(w.as_str())).chain([None]) {
        for route in &routes {
            let stranger = server.client_with(authorization);
            assert_refused(&stranger, route, Value::Null, 401, "Bearer KEY");
        }
    }
    assert_eq!(client.get("/api/games/1"), game);

    let stranger = server.client_with(None);
    for route in ["solve", "board", "stats"] {
        stranger.ok(&format!("POST /api/{route}"), json!({}));
    }
    stranger.ok("POST /api/read", json!({"text": "x../.../..."}));
    let page = stranger.send("GET /", &[], "").unwrap();
    assert!(page.status() == 200 && !format!("{page:?}").contains(key));
    (server.client_with(Some(&format!("bearer  {key}")))).get("/api/players");
}

#[test]
fn the_key_lasts_until_its_file_is_deleted() {
    let (_client, first, folder) = fresh(&[]);
    let restart = || {
        Server::start(&folder.path().join("games.db"), &[])
            .key
            .clone()
    };
    assert_eq!(first.key.len(), 32);
    assert_eq!(restart(), first.key);
    fs::remove_file(folder.path().join("games.db-key")).unwrap();
    assert_ne!(restart(), first.key);
}

#[test]
fn the_environment_sets_the_key_but_cannot_turn_it_off() {
    let folder = TempDir::new().unwrap();
    let with_key = |key: &str| {
        let mut command = serve();
        command
            .current_dir(&folder)
            .args(["--database", "games.db"]);
        command.env("LINESUM_KEY", key);
        command
    };
    let server = Server::spawn(&mut with_key("a+b/c#d=\n"));
    assert_eq!(server.key, "a%2Bb%2Fc%23d%3D");
    (server.client_with(Some("Bearer a+b/c#d="))).get("/api/players");
    assert_eq!(Server::spawn(&mut with_key("")).key.len(), 32);

    fs::write(folder.path().join("games.db-key"), "\n").unwrap();
    for (key, reason) in [("é", "LINESUM_KEY"), ("", "games.db-key")] {
        let mut command = assert_cmd::Command::from_std(with_key(key));
        let output = command
            .timeout(std::time::Duration::from_secs(30))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(reason));
    }
}

#[test]
#[cfg(unix)]
fn new_files_are_private_and_old_ones_become_so() {
    use std::os::unix::fs::PermissionsExt;

    let home = TempDir::new().unwrap();
    let at = |name: &str| home.path().join(name);
    let mode = |name: &str| at(name).metadata().unwrap().permissions().mode() & 0o777;
    let open_up = |name: &str| fs::set_permissions(at(name), PermissionsExt::from_mode(0o755));
    let names = ["linesum", "linesum/games.db", "linesum/games.db-key"];
    let start = || drop(Server::spawn(serve().env("XDG_DATA_HOME", home.path())));
    start();
    assert_eq!(names.map(mode), [0o700, 0o600, 0o600]);
    names.into_iter().try_for_each(open_up).unwrap();
    start();
    assert_eq!(names.map(mode), [0o700; 3]);

    // A folder that the user names may be shared on purpose.
    open_up(".").unwrap();
    drop(Server::start(&at("own.db"), &[]));
    assert_eq!(
        [".", "own.db", "own.db-key"].map(mode),
        [0o755, 0o600, 0o600]
    );
}
