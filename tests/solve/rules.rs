//! Exactly k, caro and renju on the command line.

use serde_json::{Value, json};

use super::{batch, solve};

/// X to move, for whom j8 is a double three.
const THREES: &str = "h8 a1 i8 a3 j9 a5 j10 a7";

fn answer(options: &str, after: &str) -> Value {
    let rest = ["--json", "--time-limit", "0.2", "--after", after];
    let args = Vec::from_iter(options.split(' ').chain(rest));
    solve(&args, "").answers().remove(0)
}

#[test]
fn one_position_has_another_result_under_each_rule() {
    // X can make six in row 8, or five between O's stones in row 3.
    let six = "c8 a1 d8 a3 e8 a5 g8 a7 h8 a9";
    let closed = "c3 b3 d3 h3 e3 a9 g3 a11";
    for (game, after, wins_at_once) in [
        ("gomoku", six, true),
        ("gomoku-standard", six, false),
        ("renju", six, false),
        ("gomoku-standard", closed, true),
        ("caro", closed, false),
    ] {
        let answer = answer(&format!("--game {game}"), after);
        assert_eq!(answer["plies"] == 1, wins_at_once, "{answer}");
    }
}

#[test]
fn forbidden_moves_are_listed_and_marked_and_lose() {
    let j8 = json!([{"name": "j8", "cell": 114, "foul": "double_three"}]);
    assert_eq!(answer("--renju", THREES)["forbidden"], j8);
    assert_eq!(answer("--renju", "h8")["forbidden"], Value::Null);
    let over = answer("--renju", &format!("{THREES} j8"));
    assert_eq!([&over["result"], &over["foul"]], ["o", "double_three"]);

    let text = solve(&["--renju", "--time-limit", "0.2", "--after", THREES], "").stdout;
    assert!(
        text.contains("!33") && text.contains("j8 (a double three)"),
        "{text}"
    );
    let again = solve(&["-", "--json", "--time-limit", "0.05"], &text);
    assert_eq!(again.column("forbidden")[0], j8, "{}", again.stderr);
}

#[test]
fn what_has_no_meaning_is_refused_with_the_reason() {
    for (options, reason) in [
        ("--renju -k 4", "five in a row"),
        ("--renju -b 5x5x5", "flat board"),
        ("--renju --gravity", "gravity"),
        ("--game renju --torus", "torus"),
        ("--game caro --renju", "caro"),
    ] {
        let run = solve(&Vec::from_iter(options.split(' ')), "");
        assert!(
            run.code == 2 && run.stderr.contains(reason),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_composed_puzzle_needs_its_turn_and_a_large_board() {
    let puzzle = format!(".xxx.....{}", "/.........".repeat(8));
    let run = solve(&[&puzzle, "--renju", "--json", "--turn", "x"], "");
    assert_eq!(run.column("plies"), json!([3]));
    assert!(run.stderr.contains("composed"), "{}", run.stderr);
    assert_eq!(solve(&[&puzzle, "--renju"], "").code, 2);
    assert_eq!(solve(&["xx./.../...", "--turn", "o"], "").code, 2);
}

#[test]
fn a_file_of_several_records_is_a_batch() {
    let pgn = |moves| format!("[Black \"a\"]\r\n[White \"b\"]\r\n\r\n{moves}\r\n1-0\r\n\r\n");
    let rif = |moves| format!("<game id=\"1\">\n<move>{moves}</move>\n</game>\n");
    let c5 = |moves| format!("{{[C5][a][b][先手胜][2017.07.29 14:00];\n{moves}}}\n");
    for file in [
        pgn("1. h8") + &pgn("1. h8 i9"),
        format!(
            "<?xml version=\"1.0\"?>\n<database>\n<player id=\"1\"/>\n{}{}</database>\n",
            rif("h8"),
            rif("h8 i9")
        ),
        c5("B(H,8)") + &c5("B(H,8);W(I,9)"),
    ] {
        let run = batch(&["--game", "renju", "--time-limit", "0.01"], &file);
        assert_eq!(
            run.column("turn"),
            json!(["o", "x"]),
            "{file}{}",
            run.stdout
        );
    }
}
