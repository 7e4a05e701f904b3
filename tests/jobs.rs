//! `linesum jobs`, end to end. `.ci/jobs` runs the test that needs GNU parallel.
#![cfg(all(feature = "cli", unix))]

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

const LINESUM: &str = env!("CARGO_BIN_EXE_linesum");
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples");
/// A folder's name with all that a shell might take for its own.
const WORK: &str = "it's $HOME; {} `a` \"b\" *é";

/// Runs a script in which `linesum` is the program, and `$W` the folder of jobs.
fn shell(folder: &Path, script: &str) -> Output {
    let script = format!("set -e; linesum() {{ \"$LINESUM\" \"$@\"; }}; {script}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).current_dir(folder);
    shell
        .envs([("LINESUM", LINESUM), ("W", WORK), ("SAMPLES", SAMPLES)])
        .output()
        .unwrap()
}

fn answer(folder: &Path, script: &str) -> Value {
    let output = shell(folder, script);
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Starts jobs, gives each round to `runner`, and returns the last status and the verified file's keys.
fn through(runner: &str, options: &str) -> (Value, Value) {
    let folder = tempfile::tempdir().unwrap();
    let rounds = format!(
        "linesum jobs init \"$W\" {options} > log
         while linesum jobs next \"$W\" > round && [ -s round ]; do {runner}; done
         linesum jobs status \"$W\" --json"
    );
    let merge = "linesum jobs merge \"$W\" -o file > log; linesum table verify file --json";
    (answer(folder.path(), &rounds), answer(folder.path(), merge))
}

#[test]
fn the_printed_commands_prove_a_position_and_make_a_book() {
    // Each job is run twice and from elsewhere, while two more planners are at work.
    let runner = "linesum jobs next \"$W\" > a & linesum jobs next \"$W\" > b & \
                  cat round round | (cd / && sh); wait";
    for (options, kind, result) in [
        ("-b 5x5 -k 4 --memory 200K", "proof", "draw"),
        ("x../.../... --after b1", "proof", "x"),
        ("-b 4x3 -k 3 --gravity --max-ply 2", "book", "x"),
    ] {
        let (status, file) = through(runner, options);
        assert_eq!(
            json!([status["result"], status["open"]]),
            json!([result, 0])
        );
        assert!(status["finished"].as_u64() > Some(0) && status["nodes"].as_u64() > Some(0));
        assert_eq!(
            json!([file["kind"], file["result"], file["verified"]]),
            json!([kind, result, true])
        );
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_finishes_the_work_though_workers_are_killed_at_random() {
    // Three jobs in ten get between 1 and 9 milliseconds.
    let runner = "n=$((n + 1)); awk -v n=$n 'BEGIN { srand(n) } \
                  { print (rand() < 0.3 ? \"timeout -s KILL 0.00\" 1 + int(9 * rand()) \" \" : \"\") $0 }' \
                  round | parallel --will-cite --joblog +joblog 2> log || true";
    let runner = format!("{runner}; awk '$7 == 137 || $8 == 9' joblog >> \"$KILLS\"");
    let kills = tempfile::NamedTempFile::new().unwrap();
    let runner = runner.replace("$KILLS", kills.path().to_str().unwrap());
    for (options, result) in [
        ("-b 7x7 -k 5 --job-time 0.02", "draw"),
        ("-b 7x5 -k 4 --memory 64K", "x"),
        ("-b 5x4 -k 4 --gravity --job-time 0.02", "draw"),
        ("-b 5x4 -k 4 --gravity --max-ply 3", "draw"),
    ] {
        let (status, file) = through(&runner, options);
        assert_eq!(
            json!([status["result"], file["result"], file["verified"]]),
            json!([result, result, true])
        );
    }
    assert!(
        kills.as_file().metadata().unwrap().len() > 0,
        "no worker was killed"
    );
}

#[test]
fn mistakes_are_refused_with_their_cause_and_nothing_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let started = shell(
        folder.path(),
        "linesum jobs init w; linesum jobs init w; touch other",
    );
    assert!(started.status.success());
    for (script, status, cause) in [
        ("linesum jobs init w -b 4x4", 2, "holds other work"),
        ("linesum jobs init .", 2, "holds other work"),
        ("linesum jobs init other", 2, "holds other work"),
        ("linesum jobs init 'a\nb'", 2, "one-line command"),
        ("linesum jobs init v xxx/.../...", 2, "X has 3 stones"),
        (
            "linesum jobs init v --game gomoku --max-ply 9",
            2,
            "raise --memory",
        ),
        ("linesum jobs next v", 2, "not a folder of jobs"),
        ("linesum jobs merge w -o p", 2, "1 of its jobs are open"),
        (
            "linesum jobs merge w -o w/plan.json --force",
            2,
            "belongs to the jobs",
        ),
        (
            "while linesum jobs next w --retries 3 > round; do :; done; exit 1",
            1,
            "no job has started",
        ),
        ("linesum jobs run w 123", 1, "does not exist"),
        (
            "mkdir n; sed 's/\"version\":2/\"version\":3/' w/plan.json > n/plan.json; linesum jobs next n",
            1,
            "newer",
        ),
    ] {
        let output = shell(folder.path(), script);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && complaint.contains(cause),
            "{script}: {output:?}"
        );
    }
    assert_eq!(
        answer(folder.path(), "linesum jobs status w --json")["board"],
        "3x3"
    );
}

#[test]
fn a_folder_of_each_format_version_is_finished_from_where_it_was() {
    for (sample, result) in [("v1-jobs", "draw"), ("v2-jobs", "o")] {
        let folder = tempfile::tempdir().unwrap();
        let copy = format!("cp -R \"$SAMPLES/{sample}\" w; linesum jobs status w --json");
        let before = answer(folder.path(), &copy);
        assert!(before["finished"].as_u64() > Some(0) && before["open"].as_u64() > Some(0));
        let rest = "while linesum jobs next w > round && [ -s round ]; do sh round; done; linesum jobs merge w -o p --json";
        assert_eq!(answer(folder.path(), rest)["result"], result);
    }
}
