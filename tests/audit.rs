//! `linesum audit`, end to end, against programs written for `sh`.
#![cfg(all(feature = "cli", unix))]

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const LINESUM: &str = env!("CARGO_BIN_EXE_linesum");
/// Sets `name` and `cell` to the first legal move of the prompt in `line`.
const FIRST_FREE: &str = r#"
    rest=${line#*'"legal":[{"name":"'}; name=${rest%%'"'*}
    rest=${rest#*'"cell":'}; cell=${rest%%[!0-9]*}"#;

fn each_move(script: &str) -> String {
    format!("while read -r line; do {FIRST_FREE}\n{script}\ndone")
}

fn command(options: &str, script: &str) -> Command {
    let mut command = Command::new(LINESUM);
    command.arg("audit").args(options.split_whitespace());
    command.args(["--", "sh", "-c", script, LINESUM, "-10"]);
    command.env_remove("CLICOLOR_FORCE");
    command
}

/// The status, the output and the errors. The program shares the last, so this returns only once the
/// program and all that it started have ended.
fn audit(options: &str, script: &str) -> (i32, String, String) {
    let output = command(options, script).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code().unwrap();
    (status, text(output.stdout), text(output.stderr))
}

fn report(options: &str, script: &str) -> (i32, Value) {
    let (status, stdout, stderr) = audit(&format!("--json {options}"), script);
    (status, serde_json::from_str(&stdout).expect(&stderr))
}

#[test]
fn the_solver_itself_passes() {
    // Each thread has its own cache, so two may choose differently among equally good moves.
    let script = r#""$0" solve --batch - --threads 1 | while read -r line; do
        rest=${line#*'"best":{"name":"'}; echo "${rest%%'"'*}"; done"#;
    let (status, report) = report("", script);
    assert_eq!((status, &report["complete"]), (0, &json!(true)));
    for key in ["blunders", "inexact", "unknown"] {
        assert_eq!(report[key], 0, "{key}");
    }
    assert_eq!(report["shortest_loss"], Value::Null);
    assert!(audit("--as X", script).1.contains("plays perfectly"));
}

#[test]
fn a_lost_game_is_drawn_with_the_move_that_lost_it() {
    let (status, stdout, _) = audit("--as o", &each_move("echo $name"));
    assert_eq!(status, 4);
    for part in [
        "on every line of play",
        "The shortest lost game, as O: a1 b1 a2 c1 a3",
        "1   X1  O2?   O4\n2   X3    .    .\n3   X5    .    .",
        "Move 2 lost it. O's b1 loses (X wins in 6 plies).",
        "Better: b2 (draw).",
    ] {
        assert!(stdout.contains(part), "{part} is not in\n{stdout}");
    }
}

#[test]
fn names_and_numbers_give_the_same_report_however_they_are_printed() {
    let by_name = report("x../.../...", &each_move("echo $name"));
    assert_eq!(by_name.1["losing_move"]["name"], "b1");
    assert_eq!(
        by_name.1["shortest_loss"][0],
        json!({"name": "b1", "cell": 1})
    );
    for script in [
        each_move("echo $cell"),
        each_move(r#"printf '\n "%s" \r\n' $name"#),
        each_move("echo thinking >&2; echo $cell") + "; echo goodbye",
    ] {
        assert_eq!(report("x../.../...", &script), by_name, "{script}");
    }
}

#[test]
fn the_program_gets_its_arguments_and_the_position() {
    let (_, _, stderr) = audit("xox/xo./o.. --as x", r#"read -r line; echo "$1 $line" >&2"#);
    let (argument, prompt) = stderr.lines().next().unwrap().split_once(' ').unwrap();
    let legal = json!([
        {"name": "c2", "cell": 5}, {"name": "b3", "cell": 7}, {"name": "c3", "cell": 8}
    ]);
    assert_eq!(argument, "-10");
    assert_eq!(
        serde_json::from_str::<Value>(prompt).unwrap(),
        json!({
            "board": "3x3", "k": 3, "rules": [], "position": "xox/xo./o..", "turn": "x",
            "cells": [1, -1, 1, 1, -1, 0, -1, 0, 0], "legal": legal
        })
    );
}

#[test]
fn rows_count_from_the_bottom_for_the_program_and_in_the_report() {
    let (_, report) = report("--as o --rows-from bottom", &each_move("echo $name"));
    assert_eq!(report["shortest_loss"][1], json!({"name": "b3", "cell": 1}));
    let stderr = audit("--as o --rows-from bottom", "read line; echo 0").2;
    assert!(stderr.contains("a3 is already taken"), "{stderr}");
}

#[test]
fn a_sample_says_that_it_is_one() {
    let options = "-b 4x4 --games 4 --seed 7 --grading-time 1h";
    let (status, report) = report(options, &each_move("echo $cell"));
    assert_eq!((status, &report["complete"]), (4, &json!(false)));
    assert_eq!(report["sample"]["games"], 4);
    let text = audit(options, &each_move("echo $cell")).1;
    assert!(text.contains("in a sample of 4 games (seed 7)"), "{text}");
}

#[test]
fn a_faulty_program_is_named_with_the_position_and_ended() {
    for (options, script, message) in [
        (
            "",
            "read line; exit 7",
            "ended without a move (exit status: 7)",
        ),
        ("", "exec >&-; sleep 999", "closed its output"),
        (
            "--move-time 0.1",
            "sleep 999 & sleep 999",
            "gave no move in 100ms",
        ),
        ("--move-time 0.1", "tr -d '\\n' </dev/zero", "gave no move"),
        ("", "read line; echo Hello; sleep 999", "printed \"Hello\""),
        ("", "read line; yes noise", "printed \"noise\""),
        ("", "read line; echo a1; sleep 999", "a1 is already taken"),
        ("", "read line; echo 9", "the board has no cell 9"),
    ] {
        let (status, stdout, stderr) = audit(&format!("--as o {options}"), script);
        assert_eq!((status, &*stdout), (1, ""), "{script}");
        assert!(stderr.contains("at x../.../... with O to move"), "{stderr}");
        assert!(stderr.contains(message), "{stderr}");
    }
    let column = audit("--game connect4", "read line; echo 7").2;
    assert!(column.contains("--count-from 1"), "{column}");
}

#[test]
fn under_gravity_a_program_may_answer_with_a_column() {
    let game = "-b 4x3 -k 3 --gravity";
    let column = r#"rest=${rest#*'"column":'}; column=${rest%%[!0-9]*}"#;
    let by_name = report(game, &each_move("echo $name"));
    for (options, answer) in [
        ("", "$cell"),
        ("", "$column"),
        ("--count-from 0", "$column"),
        ("--count-from 1", "$((column + 1))"),
    ] {
        let script = each_move(&format!("{column}; echo {answer}"));
        assert_eq!(
            report(&format!("{game} {options}"), &script),
            by_name,
            "{answer}"
        );
    }
}

#[test]
fn a_program_whose_answers_vary_is_reported_as_a_sample() {
    // It takes the first and the last free cell in turn.
    let script = each_move(
        r#"last=${line##*'"cell":'}; turns=$((turns + 1))
        [ $((turns % 2)) = 0 ] && echo $cell || echo ${last%%[!0-9]*}"#,
    );
    let (_, report) = report("--as x", &script);
    assert_eq!(
        json!([
            report["complete"],
            report["varies_at"],
            report["sample"]["games"]
        ]),
        json!([false, ".../.../...", 40])
    );
    let text = audit("--as x", &script).1;
    assert!(text.contains("in a sample of 40 games") && text.contains("in two ways"));
}

#[test]
fn a_spare_move_is_not_taken_for_an_answer() {
    let (status, _, stderr) = audit("xox/xoo/ox. --as x", &each_move("echo $cell; echo $cell"));
    assert_eq!(status, 1);
    assert!(
        stderr.contains("more moves than it was asked for"),
        "{stderr}"
    );
}

#[test]
fn what_cannot_be_audited_is_refused() {
    assert_eq!(audit("xxx/oo./...", "cat").0, 2);
    assert_eq!(audit("--games 0", "cat").0, 2);
    let (status, _, stderr) = audit("--game gomoku --every-line", "cat");
    assert!(status == 2 && stderr.contains("--games"), "{stderr}");
    let missing = ["audit", "--", "./no-such-program"];
    let output = Command::new(LINESUM).args(missing).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot start"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn an_interrupt_ends_the_program_and_reports_what_was_found() {
    let mut command = command(
        "--json --move-time 1h",
        "read line; echo asked >&2; sleep 999",
    );
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    stderr.read_line(&mut said).unwrap();
    let kill = format!("kill -INT {}", child.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
    stderr.read_to_string(&mut said).unwrap();
    let output = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130), "{said}");
    assert_eq!(report["complete"], false);
}
