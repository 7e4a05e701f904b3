//! `linesum puzzles`, `play --puzzles` through a pipe, and `--svg`.

#![cfg(feature = "cli")]

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

/// The exit status, the output and the errors.
fn run(folder: &TempDir, args: &str, input: &str) -> (i32, String, String) {
    let mut command = cargo_bin_cmd!("linesum");
    command.args(args.split(' ')).current_dir(folder);
    let output = command.write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code().unwrap();
    (status, text(output.stdout), text(output.stderr))
}

fn output(args: &str, input: &str) -> String {
    let (status, output, errors) = run(&TempDir::new().unwrap(), args, input);
    assert_eq!(status, 0, "{errors}");
    output
}

fn objects(lines: &str) -> Vec<Value> {
    Vec::from_iter(lines.lines().map(|l| serde_json::from_str(l).unwrap()))
}

#[test]
fn each_line_is_a_batch_line_that_solve_agrees_with() {
    let args = "puzzles connect4 --plies 5..7 --count 4 --rows-from bottom";
    let lines = output(&format!("{args} --json"), "");
    let (puzzles, table) = (objects(&lines), output(&format!("{args} --csv"), ""));
    assert_eq!((puzzles.len(), table.lines().count()), (4, 5));
    for input in [lines, table] {
        let solved = objects(&output("solve --batch - --distance exact --json", &input));
        assert_eq!(solved.len(), 4);
        for (puzzle, solution) in puzzles.iter().zip(solved) {
            for key in ["position", "result", "plies", "best"] {
                assert_eq!(puzzle[key], solution[key], "{key} of {puzzle}");
            }
        }
    }
}

#[test]
fn the_text_says_what_is_proven_and_keeps_the_answers_for_the_end() {
    let text = output("puzzles gomoku --plies 3 --count 2", "");
    let (boards, answers) = text.split_once("Answers").unwrap();
    assert_eq!(boards.matches("win in 3 plies, by threats").count(), 2);
    assert!(answers.contains("others may win more slowly"), "{answers}");
}

#[test]
fn a_request_that_cannot_be_met_ends_with_a_message() {
    let folder = TempDir::new().unwrap();
    for (args, status, reason) in [
        ("--plies 4", 2, "odd number"),
        ("--plies 7..3", 2, "rising range"),
        ("--plies 3 --time-limit 0", 3, "0 of 10 puzzles"),
        ("-b 2x2 -k 1 --plies 3", 3, "found 0 of the 10"),
    ] {
        let (given, output, errors) = run(&folder, &format!("puzzles {args}"), "");
        assert_eq!((given, &*output), (status, ""), "{args}");
        assert!(errors.contains(reason), "{errors}");
    }
}

#[test]
fn each_command_draws_and_replaces_only_an_earlier_picture() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.svg");
    for (command, title) in [
        ("solve x../.../...", "O to move"),
        ("solve -b 5x5 --draw pairing", "a draw, by pairing"),
        ("solve xo./.../... --draw strategy", "a whole strategy"),
        ("review b2,b1,a1", "a review"),
        ("stats", "statistics"),
        ("puzzles --plies 3", "puzzles"),
    ] {
        let command = format!("{command} --svg a.svg");
        fs::write(&path, "<svg>someone else's</svg>").unwrap();
        let (status, output, errors) = run(&folder, &command, "");
        assert_eq!((status, &*output), (2, ""), "{command}");
        assert!(errors.contains("--force"), "{errors}");
        assert_eq!(run(&folder, &format!("{command} --force"), "").0, 0);
        assert_eq!(run(&folder, &command, "").0, 0);
        let picture = fs::read_to_string(&path).unwrap();
        assert!(picture.contains(title), "{command}");
    }
}

#[test]
fn a_run_gets_harder_after_a_solution_and_easier_after_a_wrong_move() {
    let puzzle = |plies: usize, seed: usize| {
        let args = format!("puzzles connect4 --plies {plies} --count 1 --seed {seed} --json");
        objects(&output(&args, "")).remove(0)
    };
    let column = |puzzle: &Value, ply: usize| puzzle["continuation"][ply]["column"].as_u64();
    let (first, second) = (puzzle(3, 7), puzzle(5, 8));
    let [fork, win] = [0, 2].map(|ply| column(&first, ply).unwrap() + 1);
    let top_row = second["position"].as_str().unwrap().bytes().take(7);
    let is_wrong = |&(mark, index): &(u8, u64)| mark == b'.' && Some(index) != column(&second, 0);
    let wrong = top_row.zip(0..).find(is_wrong).unwrap().1 + 1;

    let input = format!("{fork}\n{win}\nnext\n{wrong}\n1\nundo\nhint\nnext\n");
    let text = output("play connect4 --puzzles --seed 7", &input);
    let mut rest = &*text;
    for part in [
        "Puzzle 1:",
        "in 3 plies",
        "is right",
        "Solved!",
        "First try: 1 of 1",
        "Puzzle 2:",
        "in 5 plies",
        "Not that move.",
        "First try: 1 of 2",
        "The win:",
        "Puzzle 3:",
        "in 3 plies",
    ] {
        let found = rest.split_once(part);
        rest = found.unwrap_or_else(|| panic!("no `{part}` in\n{rest}")).1;
    }
}
