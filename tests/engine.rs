//! `linesum engine`, as a Gomocup manager sees it.
#![cfg(feature = "cli")]

use assert_cmd::Command;

const LINESUM: &str = env!("CARGO_BIN_EXE_linesum");

/// The answers to these commands, which are separated by semicolons.
fn session(mut command: Command, script: &str) -> Vec<String> {
    let input = format!("INFO timeout_turn 60;{script};").replace(';', "\r\n");
    let run = command.write_stdin(input).assert().success().stderr("");
    let output = String::from_utf8(run.get_output().stdout.clone()).unwrap();
    output.lines().map(String::from).collect()
}

fn answers(script: &str) -> Vec<String> {
    let mut command = Command::new(LINESUM);
    command.args(["engine", "--threads", "1"]);
    session(command, script)
}

/// The first word of each answer, or `move`.
fn kinds(script: &str) -> String {
    let kind = |answer: &String| match answer.starts_with(|c: char| c.is_ascii_digit()) {
        true => "move".to_owned(),
        false => answer.split(' ').next().unwrap().to_owned(),
    };
    Vec::from_iter(answers(script).iter().map(kind)).join(" ")
}

const THEIR_FOUR: &str = "3,1,2;4,1,2;5,1,2;6,1,2;2,1,1;0,4,1;9,4,1";

#[test]
fn it_wins_and_blocks_in_columns_and_rows_from_zero() {
    assert_eq!(
        answers(&format!("RECTSTART 12,7;BOARD;{THEIR_FOUR};DONE")),
        ["OK", "7,1"]
    );
    let own_four = "0,0,1;9,9,2;0,1,1;9,7,2;0,2,1;7,9,2;0,3,1;5,5,2";
    assert_eq!(
        answers(&format!("start 20;board;{own_four};;done")),
        ["OK", "0,4"]
    );
}

#[test]
fn a_game_is_played_taken_back_and_restarted() {
    let script = "START 15;BEGIN;TURN 0,0;TURN 0,0;TAKEBACK 14,14;RESTART;TURN 0,0;END;ABOUT";
    assert_eq!(kinds(script), "OK move move ERROR ERROR OK move");
    let script = format!("START 12;BOARD;{THEIR_FOUR};DONE;TAKEBACK 7,1;TAKEBACK 3,1;TURN 3,1");
    assert_eq!(answers(&script), ["OK", "7,1", "OK", "OK", "7,1"]);
}

#[test]
fn a_bad_line_gets_an_answer_and_changes_nothing() {
    let script = "BEGIN;START 99;START x;START 15;YXBOARD;\u{1}é;TURN 15,0;TURN 1;TURN -1,2;\
                  BOARD;1,1,3;2,2,1;DONE;BOARD;1,1,1;DONE;BOARD;1,1,2;1,1,1;DONE;INFO;INFO colour red;TURN 7,7";
    let errors = "ERROR ERROR ERROR OK UNKNOWN UNKNOWN ERROR ERROR ERROR ERROR ERROR ERROR";
    assert_eq!(kinds(script), format!("{errors} move"));
}

#[test]
fn rules_and_memory_that_cannot_be_met_are_reported_at_the_move() {
    for info in ["rule 2", "rule 12", "rule renju", "max_memory 1000"] {
        let lifted = "INFO rule 0;INFO max_memory 83886080";
        let script = format!("START 15;INFO {info};BEGIN;{lifted};BEGIN");
        assert_eq!(kinds(&script), "OK ERROR move", "{info}");
    }
}

#[test]
fn it_moves_without_any_time_and_not_once_the_game_is_over() {
    assert_eq!(
        kinds("START 15;INFO timeout_turn 0;TURN 7,7;INFO time_left -5;TURN 0,0"),
        "OK move move"
    );
    let five = format!("START 15;BOARD;{THEIR_FOUR};12,12,1;7,1,2;DONE");
    assert_eq!(answers(&five), ["OK", "ERROR the game is over"]);
}

#[test]
#[cfg(unix)]
fn under_a_brains_name_it_needs_no_command() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pbrain-linesum");
    std::os::unix::fs::symlink(LINESUM, &path).unwrap();
    assert!(session(Command::new(path), "ABOUT")[0].starts_with("name=\"linesum\", version="));
}

#[test]
fn each_rule_changes_its_move() {
    let reply =
        |rule, stones| answers(&format!("START 15;INFO rule {rule};BOARD;{stones};DONE")).remove(1);
    // It can make six at 5,7, and must otherwise stop a four at 0,4.
    let six = "2,7,1;0,0,2;3,7,1;0,1,2;4,7,1;0,2,2;6,7,1;0,3,2;7,7,1;14,14,2";
    assert_eq!(
        [0, 1, 4, 8, 9].map(|rule| reply(rule, six)),
        ["5,7", "0,4", "0,4", "5,7", "0,4"]
    );
    // Its five at 5,7 would be closed at both ends.
    let closed = "2,7,1;0,0,2;3,7,1;0,1,2;4,7,1;0,2,2;6,7,1;0,3,2;14,0,1;1,7,2;14,9,1;7,7,2";
    assert_eq!([1, 8].map(|rule| reply(rule, closed)), ["5,7", "0,4"]);
}

#[test]
fn in_swap2_it_offers_three_stones_and_takes_the_better_side() {
    let swap2 = |stones| {
        answers(&format!(
            "START 15;INFO timeout_turn 400;SWAP2BOARD;{stones};DONE"
        ))
        .remove(1)
    };
    assert_eq!(swap2("").split(' ').count(), 3);
    assert_eq!(swap2("7,7;0,0;8,7"), "SWAP");
    assert!(swap2("0,0;7,7;14,14;8,8;0,14").starts_with(|c: char| c.is_ascii_digit()));
    assert!(swap2("7,7;8,8").starts_with("ERROR"));
}
