//! The program's peak memory, as the system counts it.
#![cfg(all(feature = "cli", target_os = "linux"))]

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

/// The peak memory in MiB of a command that has answered each of these lines, and waits for more.
fn peak_after(args: &str, setup: &str, lines: &[&str]) -> u64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_linesum"));
    command
        .args(args.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut answers = BufReader::new(output).lines();
    write!(input, "{setup}").unwrap();
    for line in lines {
        writeln!(input, "{line}").unwrap();
        let answer = answers.next().unwrap().unwrap();
        assert!(!answer.to_lowercase().contains("error"), "{answer}");
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    drop(input);
    child.wait().unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap()
        .trim_end_matches("kB")
        .trim()
        .parse::<u64>()
        .unwrap()
        >> 10
}

#[test]
fn the_opening_strategy_keeps_within_the_memory() {
    let solve =
        "solve --batch - --game gomoku --distance off --threads 1 --memory 1M --time-limit 1";
    let lines = ["h8", "h8 h7", "h8 i7", "h8 a1", "h8 i7 g8 h9 f9 g10"];
    let bare = peak_after(
        &format!("{solve} --no-book"),
        "",
        &["h8 a1 h9 a2 h10 a3 h11 a4"],
    );
    let peak = peak_after(solve, "", &lines);
    // The file's own 4 MiB are part of the program, and a search takes some stack.
    assert!(peak < bare + 16, "{peak} MiB against {bare}");
}

#[test]
fn the_engine_keeps_within_the_managers_memory() {
    let setup = "INFO max_memory 73400320\nINFO timeout_turn 200\nINFO thread_num 64\n";
    let lines = [
        "START 15",
        "BEGIN",
        "TURN 0,0",
        "TURN 14,0",
        "TURN 0,14",
        "RESTART",
        "TURN 7,7",
    ];
    let peak = peak_after("engine", setup, &lines);
    assert!(peak < 70, "{peak} MiB");
}

#[test]
fn the_engine_takes_the_managers_number_of_threads() {
    let threads = |count: usize| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_linesum"));
        let mut child = (command
            .arg("engine")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped()))
        .spawn()
        .unwrap();
        let mut input = child.stdin.take().unwrap();
        writeln!(
            input,
            "INFO thread_num {count}\nINFO timeout_turn 50\nSTART 12\nTURN 5,5"
        )
        .unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().nth(1);
        let threads = std::fs::read_dir(format!("/proc/{}/task", child.id()))
            .unwrap()
            .count();
        drop(input);
        child.wait().unwrap();
        threads
    };
    assert_eq!(threads(4), threads(1) + 3);
}
