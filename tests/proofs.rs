//! Proofs and checkpoints, end to end.
#![cfg(feature = "cli")]

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::Assert;
use serde_json::{Value, json};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples");

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_linesum"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn run(folder: &Path, arguments: &str) -> Assert {
    Assert::new(command(folder, arguments).output().unwrap())
}

fn rows(run: Assert) -> Vec<Value> {
    let lines = serde_json::Deserializer::from_slice(&run.get_output().stdout).into_iter();
    lines.map(Result::unwrap).collect()
}

fn answer(folder: &Path, arguments: &str) -> Value {
    rows(run(folder, &format!("{arguments} --json")).success()).remove(0)
}

fn complaint(run: Assert) -> String {
    String::from_utf8_lossy(&run.get_output().stderr).into()
}

#[test]
fn a_proof_is_written_described_verified_exported_and_used() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let searched = answer(folder, "solve -b 7x4 -k 4 --proof p");
    let info = answer(folder, "table verify p");
    assert_eq!(
        json!([info["kind"], info["result"], info["verified"]]),
        json!(["proof", "draw", true])
    );

    let exported = rows(run(folder, "table export p").success());
    assert_eq!(
        json!([exported[0]["type"], exported[0]["result"]]),
        json!(["claim", "draw"])
    );
    assert_eq!(json!(exported.len() - 1), info["entries"]);
    assert!(complaint(run(folder, "table export p --csv").code(2)).contains("JSON Lines"));

    let looked_up = answer(folder, "solve -b 7x4 -k 4 --table p");
    assert_eq!(
        json!([looked_up["result"], looked_up["best"]["name"]]),
        json!(["draw", exported[0]["opening"]])
    );
    assert!(looked_up["nodes"].as_u64().unwrap() * 20 < searched["nodes"].as_u64().unwrap());
    assert!(complaint(run(folder, "solve --table p").code(1)).contains("another game"));
}

#[test]
fn solve_uses_the_built_in_proof_of_qubic_unless_told_not_to() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let solve = "solve --game qubic --distance off --time-limit 0";
    run(root, &format!("{solve} --no-book")).code(3);
    for (options, source) in [
        ("", "book"),
        (" --no-book --table data/qubic.proof", "table"),
    ] {
        let answer = answer(root, &format!("{solve}{options}"));
        assert_eq!(
            json!([answer["result"], answer["source"]]),
            json!(["x", source])
        );
    }
}

#[test]
fn a_proof_is_followed_no_further_once_time_is_up() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let length = |limit: &str| {
        let solve = format!("solve --game qubic --distance off --table data/qubic.proof{limit}");
        answer(root, &solve)["continuation"]
            .as_array()
            .unwrap()
            .len()
    };
    assert!(length(" --time-limit 0") < length(""));
}

#[test]
fn a_stopped_or_damaged_proof_costs_no_earlier_file_and_gives_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("p"));
    run(folder, "solve --proof p").success();
    let bytes = std::fs::read(&path).unwrap();
    assert!(
        complaint(run(folder, "solve --game gomoku --time-limit 0.05 --proof p").code(3))
            .contains("no proof")
    );
    assert!(
        complaint(run(folder, "solve -b 7x4 -k 4 --memory 128K --proof p").code(3))
            .contains("--memory")
    );
    assert!(
        complaint(run(folder, "solve --game gomoku --checkpoint p").code(2))
            .contains("holds a proof")
    );
    assert_eq!(std::fs::read(&path).unwrap(), bytes);
    assert!(
        complaint(run(folder, "solve --game gomoku --proof missing/p").code(1)).contains("folder")
    );

    for length in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[length] ^= 1 << (length % 8);
        for damaged in [&bytes[..length], &flipped] {
            std::fs::write(&path, damaged).unwrap();
            assert!(linesum::Table::open(&path).is_err(), "byte {length}");
        }
    }
}

#[test]
fn short_runs_with_a_checkpoint_add_up_to_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let solve = "solve -b 10x5 -k 5 --distance off --json --checkpoint c";
    run(folder.path(), &format!("{solve} --time-limit 0")).code(3);
    let attempt = |_| rows(run(folder.path(), &format!("{solve} --time-limit 0.2"))).remove(0);
    let last = (0..200)
        .map(attempt)
        .find(|answer| answer["result"] != "unknown");
    assert_eq!(last.unwrap()["result"], "draw");
    assert!(
        rows(run(folder.path(), solve).success())[0]["nodes"]
            .as_u64()
            .unwrap()
            < 20_000
    );
}

#[test]
fn a_killed_search_leaves_a_checkpoint_to_go_on_from() {
    let folder = tempfile::tempdir().unwrap();
    let solve = "solve -b 7x7 -k 4 --misere --checkpoint c";
    let mut search = command(folder.path(), &format!("{solve} --checkpoint-interval 0.1"));
    let mut child = search.stdout(Stdio::null()).spawn().unwrap();
    let size = || std::fs::metadata(folder.path().join("c")).map_or(0, |file| file.len());
    while size() < 5_000 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    // With no time to search, all that this run can save is what it has loaded.
    run(folder.path(), &format!("{solve} --time-limit 0")).code(3);
    assert!(size() > 4_000);
}

#[test]
fn samples_of_format_version_1_open() {
    for (name, result) in [
        ("v1-5x5-k4.proof", "draw"),
        ("v1-6x5-k4.proof", "x"),
        ("v1-4x4-gravity.proof", "draw"),
    ] {
        let info = answer(Path::new(SAMPLES), &format!("table verify {name}"));
        assert_eq!(
            json!([info["result"], info["format_version"]]),
            json!([result, 1])
        );
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        Path::new(SAMPLES).join("v1-5x5-k4.checkpoint"),
        folder.path().join("c"),
    )
    .unwrap();
    let resumed = answer(folder.path(), "solve -b 5x5 -k 4 --checkpoint c");
    assert_eq!(resumed["result"], "draw");
    assert!(resumed["nodes"].as_u64().unwrap() < 3_000);
}

#[test]
fn a_sample_of_format_version_3_opens() {
    let name = "v3-5x4-gravity.proof";
    let info = answer(Path::new(SAMPLES), &format!("table verify {name}"));
    assert_eq!(
        json!([info["result"], info["format_version"]]),
        json!(["draw", 3])
    );
    let rows = rows(run(Path::new(SAMPLES), &format!("table export {name}")).success());
    assert!((rows.iter()).any(|row| row["type"] == "claimed" && row["pairs"][0][1].is_string()));
}

#[test]
fn samples_of_format_version_2_open() {
    for (name, result) in [("v2-9x9-k4.proof", "x"), ("v2-5x5-k4-parts.proof", "draw")] {
        let info = answer(Path::new(SAMPLES), &format!("table verify {name}"));
        assert_eq!(
            json!([info["result"], info["format_version"]]),
            json!([result, 2])
        );
        let rows = rows(run(Path::new(SAMPLES), &format!("table export {name}")).success());
        assert_eq!(json!(rows.len() - 1), info["entries"]);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        Path::new(SAMPLES).join("v2-9x9-k4.checkpoint"),
        folder.path().join("c"),
    )
    .unwrap();
    let solve = "solve -b 9x9 -k 4 --distance off --threads 1";
    let [fresh, resumed] =
        [solve, &format!("{solve} --checkpoint c")].map(|solve| answer(folder.path(), solve));
    assert_eq!(resumed["result"], "x");
    assert!(resumed["nodes"].as_u64().map(|nodes| 2 * nodes) < fresh["nodes"].as_u64());
}

#[test]
fn the_sample_of_a_book_opens() {
    let info = answer(
        Path::new(SAMPLES),
        "table verify v1-5x4-gravity.book --sample all",
    );
    assert_eq!(
        json!([info["kind"], info["result"], info["format_version"]]),
        json!(["book", "draw", 1])
    );
}

/// A search that no test waits for, with a checkpoint. It has begun once this returns.
#[cfg(unix)]
fn endless_search(folder: &Path, launcher: &str) -> std::process::Child {
    let mut command = Command::new(launcher);
    let solve = "solve -b 9x9 -k 5 --threads 1 --checkpoint c --json --time-limit 100";
    command
        .arg(env!("CARGO_BIN_EXE_linesum"))
        .args(solve.split(' '));
    command.current_dir(folder).stdin(Stdio::null());
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !folder.join(".c.lock").exists() {
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}

#[cfg(unix)]
fn send(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

fn names_in(folder: &Path) -> Vec<std::ffi::OsString> {
    let entries = std::fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name()).collect()
}

#[test]
#[cfg(target_os = "linux")]
fn termination_and_hang_up_end_a_search_as_ctrl_c_does() {
    use rustix::process::Signal;
    // Under `nohup` a child would inherit an ignored hang-up. A handler is not inherited.
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGHUP, always).unwrap();
    for signal in [Signal::TERM, Signal::HUP] {
        let folder = tempfile::tempdir().unwrap();
        let child = endless_search(folder.path(), "env");
        // `timeout` sends its signal twice.
        send(&child, signal);
        send(&child, signal);
        let ended = Assert::new(child.wait_with_output().unwrap()).code(130);
        assert_eq!(rows(ended)[0]["result"], "unknown");
        assert_eq!(names_in(folder.path()), ["c"]);
    }
}

#[test]
#[cfg(unix)]
fn a_running_search_keeps_its_checkpoint_to_itself_and_outlives_a_hang_up_under_nohup() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = endless_search(folder.path(), "nohup");
    send(&child, rustix::process::Signal::HUP);
    std::thread::sleep(Duration::from_millis(300));
    for intruder in [
        "solve -b 9x9 -k 5 --time-limit 0 --checkpoint ./c",
        "solve --proof c",
        "table build -o c",
    ] {
        assert!(complaint(run(folder.path(), intruder).code(2)).contains("in use"));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    run(
        folder.path(),
        "solve -b 9x9 -k 5 --time-limit 0 --checkpoint c",
    )
    .code(3);
    assert_eq!(names_in(folder.path()), ["c"]);
}

#[test]
fn a_run_with_little_memory_carries_the_checkpoint_over() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, solve) = (
        folder.path(),
        "solve -b 7x4 -k 4 --threads 1 --checkpoint c",
    );
    let size = || std::fs::metadata(folder.join("c")).unwrap().len();
    let (first, before) = (answer(folder, &format!("{solve} --all-moves")), size());
    answer(folder, &format!("{solve} --memory 64K --after d2"));
    assert!(size() > before / 10 * 9, "{} of {before}", size());
    let nodes = |answer: Value| answer["nodes"].as_u64().unwrap();
    assert!(nodes(answer(folder, &format!("{solve} --all-moves"))) < nodes(first) / 10);
}

#[test]
fn saved_work_is_not_replaced_by_another_kind_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::create_dir(folder.join("d")).unwrap();
    answer(folder, "solve --proof p --checkpoint c");
    answer(folder, "table build -o t");
    std::fs::hard_link(folder.join("p"), folder.join("twin")).unwrap();
    let contents = || ["p", "c", "t"].map(|name| std::fs::read(folder.join(name)).unwrap());
    let before = contents();
    for arguments in [
        "solve --table t --proof t",
        "solve --table p --proof d/../p",
        "solve --table p --proof twin",
        "solve --table p --proof p --force",
        "solve --checkpoint t",
        "solve --checkpoint new --proof d/../new",
        "solve --proof c",
        "solve --proof t",
        "table build -o c",
        "table build -o p",
    ] {
        run(folder, arguments).code(2);
        assert_eq!(contents(), before, "{arguments}");
    }
    assert_eq!(names_in(folder).len(), 5);
}

#[test]
fn an_output_replaces_its_own_kind_or_an_empty_file_and_any_other_only_by_force() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("f"));
    let game = b"(;GM[4]SZ[5];B[cc])";
    for command in [
        "solve --proof f",
        "solve --checkpoint f",
        "table build -o f",
        "table build --max-ply 1 -o f",
        "table build --max-ply 1 -o book --checkpoint f",
    ] {
        std::fs::write(&path, game).unwrap();
        let refused = run(folder, command).code(2).stdout("");
        assert!(complaint(refused).contains("--force"), "{command}");
        assert_eq!(std::fs::read(&path).unwrap(), game, "{command}");
        run(folder, &format!("{command} --force")).success();
        assert!(std::fs::read(&path).unwrap().starts_with(b"\x89LINESUM"));
        run(folder, command).success();
        std::fs::write(&path, "").unwrap();
        run(folder, command).success();
    }
}

#[test]
fn text_says_that_an_answer_from_a_file_is_its_claim() {
    let folder = tempfile::tempdir().unwrap();
    let text = |arguments| {
        let run = run(folder.path(), arguments).success();
        String::from_utf8_lossy(&run.get_output().stdout).into_owned()
    };
    assert!(!text("solve --proof p").contains("claim"));
    assert!(text("table info p").contains("the file's own claims"));
    for command in [
        "solve --table p",
        "review b2 --table p",
        "play --as none --table p",
    ] {
        let text = text(command);
        assert!(
            text.contains("claims of p") && !text.contains("(proven"),
            "{text}"
        );
    }
    std::fs::write(
        folder.path().join("answer"),
        text("solve x../.o./... --table p"),
    )
    .unwrap();
    assert_eq!(
        answer(folder.path(), "solve answer")["position"],
        "x../.o./..."
    );
}

#[test]
#[cfg(unix)]
fn a_proof_that_cannot_be_written_does_not_cost_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" solve -b 5x5 -k 4 --json --proof p";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_linesum")]);
    let output = shell.current_dir(folder.path()).output().unwrap();
    assert!(complaint(Assert::new(output.clone()).code(1)).contains("cannot write p"));
    assert_eq!(rows(Assert::new(output))[0]["result"], "draw");
    assert!(names_in(folder.path()).is_empty());
}

#[test]
fn reading_a_proof_heeds_the_memory_limit() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for command in [
        "table verify",
        "table info",
        "table export",
        "solve --game qubic --table",
    ] {
        let refused = run(root, &format!("{command} data/qubic.proof --memory 1M")).code(2);
        assert!(complaint(refused).contains("--memory"));
    }
}

#[test]
#[cfg(unix)]
fn a_game_is_saved_as_tables_are() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let play = |arguments: &str, input: &str| {
        let command = command(folder, &format!("play --as both {arguments}"));
        assert_cmd::Command::from_std(command)
            .write_stdin(input)
            .assert()
    };
    symlink("game", folder.join("link")).unwrap();
    play("--save link", "b2\n").success();
    assert!(folder.join("link").is_symlink());
    std::fs::write(folder.join("usual"), "").unwrap();
    let mode = |name| {
        std::fs::metadata(folder.join(name))
            .unwrap()
            .permissions()
            .mode()
    };
    assert_eq!(mode("game"), mode("usual"));

    let saved = std::fs::read(folder.join("game")).unwrap();
    std::fs::set_permissions(folder.join("game"), PermissionsExt::from_mode(0o444)).unwrap();
    assert!(complaint(play("--save game --force", "a1\n").code(1)).contains("read-only"));
    play("--plain", "a1\nsave game\n").code(1);
    play("--plain", "a1\nsave game\nsave other\n").success();
    assert_eq!(std::fs::read(folder.join("game")).unwrap(), saved);
}

#[test]
#[cfg(target_os = "linux")]
fn a_batch_takes_fewer_threads_where_address_space_is_short() {
    let script = "ulimit -v 524288; exec \"$0\" solve --batch - --threads 64";
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_linesum")]);
    assert_eq!(
        rows(
            shell
                .write_stdin("x../.o./...\n".repeat(500))
                .assert()
                .success()
        )
        .len(),
        500
    );
}
