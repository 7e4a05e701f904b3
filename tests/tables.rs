//! `linesum table` and `linesum stats`, as users and scripts meet them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use linesum::{Budget, FileError, Outcome, Side, Table, TableError};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder to run the program in.
struct Desk(TempDir);

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    /// With tic-tac-toe's table in `3x3.table`.
    fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.ok("table build -o 3x3.table");
        desk
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_linesum"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn ok(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "{arguments}: {}", run.err);
        run.out
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(arguments)).unwrap()
    }

    #[track_caller]
    fn fails(&self, arguments: &str, status: i32, complaint: &str) {
        let run = self.run(arguments);
        assert_eq!(
            (run.status, run.out.as_str()),
            (status, ""),
            "{arguments}: {}",
            run.err
        );
        assert!(run.err.contains(complaint), "{arguments}: {}", run.err);
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

#[test]
fn a_table_is_described_verified_and_answered_from() {
    let desk = Desk::new();
    let info = desk.json("table info 3x3.table --json");
    assert_eq!((&info["board"], &info["k"]), (&json!("3x3"), &json!(3)));
    assert_eq!(
        (&info["kind"], &info["result"]),
        (&json!("table"), &json!("draw"))
    );
    assert_eq!(info["positions"], 5478);
    assert_eq!(info["bytes"], desk.read("3x3.table").len());
    assert!(desk.ok("table info 3x3.table -b 3x3").contains("5,478"));
    assert_eq!(desk.json("table verify 3x3.table --json")["verified"], true);
    for (position, winner) in [("xo./.../...", "x"), ("ox./.../... --turn o", "o")] {
        let answer = desk.json(&format!(
            "solve {position} --table 3x3.table --all-moves --json"
        ));
        assert_eq!(
            (&answer["result"], &answer["plies"]),
            (&json!(winner), &json!(5))
        );
        assert_eq!(answer["nodes"], 0);
    }
}

#[test]
fn csv_and_json_lines_hold_the_same_rows() {
    let desk = Desk::new();
    desk.ok("table build -o game.table -b 3x2x2 -k 3 --gravity --misere");
    let (csv, lines) = (
        desk.ok("table export game.table"),
        desk.ok("table export game.table --json"),
    );
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let columns = reader.headers().unwrap().clone();
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(
        desk.json("table info game.table --json")["positions"],
        records.len()
    );
    assert_eq!(records.len(), lines.lines().count());
    fn field(value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(field).collect::<Vec<_>>().join(" "),
            Value::Object(a_move) => field(&a_move["name"]),
            number => number.to_string(),
        }
    }
    for (record, line) in records.iter().zip(lines.lines()) {
        let row: Value = serde_json::from_str(line).unwrap();
        assert!(
            columns.iter().map(|column| field(&row[column])).eq(record),
            "{line}"
        );
    }
    assert_eq!(
        desk.ok("table export 3x3.table --json --up-to-symmetry")
            .lines()
            .count(),
        765
    );
}

#[test]
fn an_export_ends_quietly_when_its_reader_leaves() {
    let desk = Desk::new();
    let mut command = desk.command("table export 3x3.table --json");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert!(
        first
            .unwrap()
            .unwrap()
            .contains(r#"{"name":"b2","cell":4}"#)
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn each_kind_of_bad_file_has_its_own_error() {
    let desk = Desk::new();
    let bytes = desk.read("3x3.table");
    desk.write("foreign", b"position,result\n");
    desk.write("truncated", &bytes[..bytes.len() / 2]);
    let mut damaged = bytes.clone();
    damaged[40] ^= 1;
    desk.write("damaged", &damaged);
    let mut newer = bytes;
    newer[8] += 1;
    let checksum = crc32fast::hash(&newer[..32]);
    newer[32..36].copy_from_slice(&checksum.to_le_bytes());
    desk.write("newer", &newer);
    for command in [
        "table info",
        "table verify",
        "table export",
        "solve --table",
    ] {
        for (file, complaint) in [
            ("missing", "missing does not exist"),
            ("foreign", "foreign is not a linesum table"),
            ("truncated", "truncated is truncated"),
            ("damaged", "damaged is damaged"),
            ("newer", "a newer linesum (format version 2)"),
            (".", "not a regular file"),
            ("3x3.table --misere", "for another game"),
        ] {
            desk.fails(&format!("{command} {file}"), 1, complaint);
        }
    }
}

#[test]
fn every_truncation_and_seeded_bit_flips_are_refused() {
    let desk = Desk::new();
    let (bytes, path) = (desk.read("3x3.table"), desk.0.path().join("changed"));
    for length in 0..bytes.len() {
        desk.write("changed", &bytes[..length]);
        let opened = Table::open(&path);
        assert!(
            matches!(opened, Err(TableError::File(FileError::Truncated { .. }))),
            "{length}"
        );
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut flipped = bytes.clone();
        flipped[rng.usize(..bytes.len())] ^= 1 << rng.u8(..8);
        desk.write("changed", &flipped);
        assert!(Table::open(&path).and_then(|table| table.info()).is_err());
    }
}

#[test]
fn samples_of_format_version_1_open() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    for (name, game, result) in [
        ("v1-3x3.table", "3x3, k 3", Outcome::Draw),
        // These have listed patterns, and cells beyond the first word.
        (
            "v1-4x4-k2-torus.table",
            "4x4, k 2, torus",
            Outcome::Win(Side::X),
        ),
        (
            "v1-3x30-k2-gravity.table",
            "3x30, k 2, gravity",
            Outcome::Win(Side::X),
        ),
    ] {
        let table = Table::open(samples.join(name)).unwrap();
        let info = table.info().unwrap();
        assert_eq!(
            (info.format_version, info.value.result()),
            (1, Some(result))
        );
        assert_eq!(table.game().to_string(), game);
        table.verify(&Budget::default()).unwrap();
    }
}

#[test]
fn a_build_that_cannot_finish_says_why_and_leaves_the_earlier_file() {
    let desk = Desk::new();
    let earlier = desk.read("3x3.table");
    desk.fails("table build -o 3x3.table -b 5x5", 2, "GiB of memory");
    desk.fails("table build -o 3x3.table --game gomoku", 2, "too large");
    desk.fails(
        "table build -o 3x3.table -b 5x4 --memory 10M",
        2,
        "--memory",
    );
    desk.fails(
        "table build -o 3x3.table -b 5x4 --time-limit 0",
        3,
        "no table was written",
    );
    desk.fails(
        "table build -o absent/5x4.table -b 5x4",
        1,
        "folder does not exist",
    );
    assert_eq!(desk.read("3x3.table"), earlier);
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 1);
}

#[test]
fn statistics_come_as_json_csv_and_text() {
    let desk = Desk::new();
    let stats = desk.json("stats --json");
    assert_eq!(
        (&stats["lines"], &stats["result"]),
        (&json!(8), &json!("draw"))
    );
    assert_eq!(
        stats["positions"]["terminal_by_result"],
        json!({"x": 626, "o": 316, "draw": 16})
    );
    assert_eq!(stats["positions_up_to_symmetry"]["terminal"], 138);
    let games = json!({"total": "255168", "x": "131184", "o": "77904", "draw": "46080"});
    assert_eq!(
        (&stats["games"], &stats["perfect_games"]),
        (&games, &json!("3584"))
    );
    assert!((stats["random_play"]["x"].as_f64().unwrap() - 737.0 / 1260.0).abs() < 1e-15);
    let centre = json!({"name": "b2", "cell": 4, "result": "draw", "plies": null});
    assert_eq!(stats["openings"][4], centre);
    assert_eq!(stats["longest_win"]["plies"], 5);

    let csv = desk.ok("stats --csv");
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let columns = reader.headers().unwrap().clone();
    let fifth = reader.records().nth(5).unwrap().unwrap();
    let field = |name| &fifth[columns.iter().position(|column| column == name).unwrap()];
    let fields = ["ply", "positions_total", "positions_terminal", "games_x"].map(field);
    assert_eq!(fields, ["5", "1260", "120", "1440"]);

    let text = desk.ok("stats");
    for part in [
        "3x3, k 3",
        "5,478",
        "255,168",
        "58.49%",
        "████",
        "Openings",
        "wins in 5 plies",
    ] {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
}

#[test]
fn a_large_game_is_sampled_unless_its_first_plies_are_asked_for() {
    let desk = Desk::new();
    let sampled = desk.json("stats --game connect4 --time-limit 1 --json");
    assert_eq!(
        (&sampled["positions"], &sampled["result"]),
        (&json!(null), &json!("x"))
    );
    let positions = sampled["estimates"]["positions"]["value"].as_f64().unwrap();
    assert!(
        (positions / 4_531_985_219_092.0 - 1.0).abs() < 0.3,
        "{positions}"
    );
    assert!(
        desk.ok("stats --game renju --time-limit 0.2")
            .contains("95% interval")
    );
    let stats = desk.json("stats --game connect4 --max-ply 7 --json");
    assert_eq!(
        (&stats["result"], &stats["complete"]),
        (&json!("unknown"), &json!(false))
    );
    assert_eq!(stats["by_ply"][7]["positions"]["terminal"], 728);
    assert!(
        desk.ok("stats --game connect4 --max-ply 0")
            .contains("Plies 0 to 0 only")
    );
    let hurried = desk.json("stats -b 5x4 --time-limit 0 --json");
    assert_eq!(
        (&hurried["result"], &hurried["complete"]),
        (&json!("unknown"), &json!(false))
    );
    assert!(hurried["estimates"]["positions"]["low"].as_f64().unwrap() > 1e8);
}

#[test]
fn a_book_has_the_rows_of_the_complete_table_up_to_its_depth() {
    let desk = Desk::new();
    for game in [
        "-b 3x3",
        "-b 4x3 -k 3 --misere",
        "-b 4x4 -k 3 --gravity",
        "-b 3x3 --torus",
    ] {
        desk.ok(&format!("table build {game} -o t"));
        let info = desk.json(&format!("table build {game} --max-ply 5 -o b --json"));
        assert_eq!(json!([info["kind"], info["max_ply"]]), json!(["book", 5]));
        let rows = |file: &str| -> std::collections::BTreeSet<String> {
            let row = |line: &str| {
                let fields: Vec<_> = line.split(',').collect();
                let stones = fields[3].matches(['x', 'o']).count();
                // A book has no moves for its leaves, and no finished games.
                let width = if stones == 5 { 7 } else { 9 };
                (stones <= 5 && fields[6] != "0").then(|| fields[..width].join(","))
            };
            desk.ok(&format!("table export {file}"))
                .lines()
                .filter_map(row)
                .collect()
        };
        assert_eq!(rows("b"), rows("t"), "{game}");
        assert_eq!(json!(rows("b").len() - 1), info["positions"]);
        assert_eq!(
            desk.json("table verify b --sample all --json")["leaves_searched"],
            info["leaves"]
        );
    }
    assert!(desk.ok("table verify b --sample 1").contains("Not checked"));
    assert_eq!(
        desk.json("solve -b 3x3 --torus --all-moves --turn o --table b --json")["source"],
        "book"
    );
    desk.fails("table build --game gomoku --max-ply 9 -o g", 2, "--max-ply");
}

#[test]
fn a_book_that_is_stopped_goes_on_from_its_checkpoint() {
    let (desk, build) = (Desk::new(), "table build -b 5x4 -k 4 --gravity --max-ply 3");
    desk.ok(&format!("{build} -o whole"));
    let attempt = |step| {
        desk.command(&format!(
            "{build} -o b --checkpoint c --time-limit {}ms",
            20 * step
        ))
        .output()
    };
    let codes: Vec<_> = (0..200)
        .map_while(|step| {
            attempt(step)
                .unwrap()
                .status
                .code()
                .filter(|&code| code != 0)
        })
        .collect();
    assert!(!codes.is_empty() && codes.iter().all(|&code| code == 3));
    assert_eq!(desk.ok("table export b"), desk.ok("table export whole"));
    desk.fails(
        "table build -b 5x4 -k 4 --gravity --max-ply 2 -o b --checkpoint c",
        2,
        "another depth",
    );
    desk.fails(&format!("{build} -o c"), 2, "would be lost");
    desk.fails(
        "solve -b 5x4 -k 4 --gravity --table c",
        1,
        "book's checkpoint",
    );
}

#[test]
fn a_book_takes_no_more_later_positions_than_fit_the_memory() {
    let desk = Desk::new();
    let build = "table build -b 5x4 -k 3 --max-ply 2 -o b --json --time-limit 100";
    let leaves = |options| {
        desk.json(&format!("{build} {options}"))["leaves"]
            .as_u64()
            .unwrap()
    };
    let first = leaves("--later 0");
    assert_eq!(leaves("--later 50 --memory 256K"), first + 50);
    assert!((first + 50..1000).contains(&leaves("--later 1000000 --memory 256K")));
    desk.ok("table verify b");
}
