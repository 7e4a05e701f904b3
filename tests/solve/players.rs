//! Positions and games as players of Connect Four and gomoku have them, and the remedies for slips.

use serde_json::json;

use super::{Run, batch, solve, start};

const SGF: &str = "(;GM[4]SZ[9];B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db])";

fn run(line: &str) -> Run {
    let args: Vec<&str> = line.split(' ').collect();
    start(&args).wait_with_output().unwrap().into()
}

#[test]
fn an_answer_names_moves_as_the_labels_do_and_reads_back() {
    let board = "3 X X .\n2 . O .\n1 . O .\n  a b c\n";
    let answer = &solve(&["-", "--json"], board).answers()[0];
    assert_eq!(
        (&answer["best"], &answer["rows_from"]),
        (&json!({"name": "c3", "cell": 2}), &json!("bottom"))
    );
    let text = solve(&["-", "--after", "a1"], board).stdout;
    assert!(text.contains("\n1   X   O  "), "{text}");
    for printed in [text, answer.to_string()] {
        assert_eq!(
            solve(&["-", "--json"], printed).column("rows_from"),
            json!(["bottom"])
        );
    }
    let answer = &solve(&["-", "--json", "--rows-from", "top"], board).answers()[0];
    assert_eq!(
        (&answer["best"]["name"], answer.get("rows_from")),
        (&json!("c1"), None)
    );
}

#[test]
fn a_run_of_columns_is_a_position_and_its_score_is_no_move() {
    let scored = solve(&["--game", "connect4", "--json", "121212 18"], "");
    assert_eq!(
        scored.column("best"),
        json!([{"name": "a3", "cell": 14, "column": 0}])
    );
    assert!(scored.stderr.contains("score"), "{}", scored.stderr);
    let refused = solve(&["--game", "connect4", "--after", "121212 4"], "");
    assert!(refused.code == 2 && refused.stderr.contains("not a move"));
}

#[test]
fn a_file_is_read_where_standard_input_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    let solved = |path: &std::path::Path| solve(&[path.to_str().unwrap(), "--json"], "");
    let missing = solved(&path);
    assert!(missing.code == 2 && missing.stderr.contains("there is no file"));
    std::fs::write(&path, super::utf16(SGF, u16::to_le_bytes)).unwrap();
    assert_eq!(
        solved(&path).column("best"),
        json!([{"name": "e1", "cell": 4}])
    );
}

#[test]
fn errors_and_notes_name_the_remedy() {
    for (line, status, remedy) in [
        ("review connect4", 2, "--game connect4"),
        ("stats qubic", 2, "--game qubic"),
        ("review 4453", 2, "--game connect4"),
        ("solve 5 5 4", 2, "-b 5x5 -k 4"),
        ("solve -b 5,5,4", 2, "-b 5x5 -k 4"),
        ("solve -b 5 5 4", 2, "-b 5x5 -k 4"),
        ("solve 5,5,4", 2, "`5x5` is a size"),
        ("review x../.../...", 2, "not a list of moves"),
        ("solve 4x4", 2, "--board"),
        ("solve xo..", 2, "--board"),
        ("solve b2 b1", 2, "quotes"),
        ("solve --after (1,1)", 2, "--count-from"),
        ("review --game connect4 d1 d2", 2, "--rows-from bottom"),
        ("verify", 2, "linesum table verify"),
        (
            "solve -b 7x6 --after a1,a2,b1,b2,c1,c2,d1,d2,e1,e2,f1",
            2,
            "--game connect4",
        ),
    ] {
        let run = run(line);
        assert!(
            run.code == status && run.stderr.contains(remedy),
            "{line}: {}",
            run.stderr
        );
    }
}

#[test]
fn every_help_has_its_summary_and_examples_and_says_where_a1_is() {
    let mut commands = vec![(String::new(), "Solves tic-tac-toe".to_owned())];
    while let Some((command, summary)) = commands.pop() {
        let help = run(&format!("{command}--help")).stdout;
        assert!(help.starts_with(&summary), "{help}");
        let has_example = help
            .split_once("Examples:")
            .is_some_and(|(_, rest)| rest.contains(&format!("  linesum {}", command.trim())));
        assert!(has_example && help.contains("a1 is top left"), "{help}");
        let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
        let rows = listed.map_while(|line| line.strip_prefix("  ")?.split_once(' '));
        for (name, summary) in rows.filter(|&(name, _)| !name.is_empty() && name != "help") {
            commands.push((format!("{command}{name} "), summary.trim().to_owned()));
        }
    }
}

#[test]
fn a_win_is_numbered_and_sums_stand_at_the_edges() {
    let text = solve(&["xo./.x./..o", "--after", "a2,c2", "--sums"], "").stdout;
    assert!(
        text.lines().all(|line| line.chars().count() <= 80),
        "{text}"
    );
    let sums = "
          a    b    c
   ↘+1                 ↙+1
1         X    O    .   ←0
2         X    X    O  ←+1
3         .    .    O  ←-1
        ↑+2   ↑0  ↑-2
";
    assert!(text.ends_with(sums), "{text}");
    let text = solve(&[".../xoo/.x."], "").stdout;
    let stars = text.split_once("line that ends it").unwrap().1.matches('*');
    assert!(
        text.contains("*X1") && text.contains(" O2") && text.contains("*X3"),
        "{text}"
    );
    assert_eq!(stars.count(), 3);
    let cube = solve(&["x./..//../..", "--sums"], "").stdout;
    assert!(cube.contains("a1:1-b2:2 X. +1 one short"), "{cube}");
    let answer = &solve(&["x../.../...", "--sums", "--json"], "").answers()[0];
    let sums = answer["sums"].as_array().unwrap();
    assert!(sums.len() == 8 && sums.contains(&json!({"cells": [0, 4, 8], "sum": 1})));
}

#[test]
fn a_batch_reads_what_states_the_question_and_names_the_rest() {
    let run = batch(
        &[],
        "ID,position,To move,misere,source\n7,xo./.../...,O,TRUE,a book\n8,,x,no,\n",
    );
    assert_eq!(run.column("id"), json!(["7", "8"]));
    assert_eq!(
        (run.column("turn"), run.column("rules")),
        (json!(["o", null]), json!([["misere"], null]))
    );
    assert!(
        run.stderr.contains("the columns [\"source\"] are ignored"),
        "{}",
        run.stderr
    );

    let lines = [
        r#"{"id": 1, "after": "a1", "rows_from": "bottom"}"#,
        r#"{"id": [2], "position": null}"#,
        r#"{"after": "", "trun": "o"}"#,
    ];
    let run = batch(&[], [lines.join("\n"), lines[2].into()].join("\n"));
    assert_eq!(run.column("id"), json!([1, [2], null, null]));
    assert_eq!(
        run.column("position"),
        json!([".../.../x..", null, ".../.../...", ".../.../..."])
    );
    assert_eq!(run.stderr.matches("trun").count(), 1, "{}", run.stderr);

    let expected = json!([".o./.x./..."]);
    for file in [
        "after\nb2,b1\n",
        "Tic-tac-toe\n\"After\"\n\"b2 b1\"\n",
        "game,moves\n1,b2 b1\n",
    ] {
        let run = batch(&[], file);
        assert_eq!(
            (run.code, run.column("position")),
            (0, expected.clone()),
            "{file}"
        );
    }
    assert!(
        batch(&[], "after\nb2\n")
            .stderr
            .contains("read as a header")
    );
    let run = batch(&["--rows-from", "bottom"], "a1,b1,a2,b2,a3,b3\nx,,,,,\n");
    assert_eq!(run.column("position"), json!(["../../x."]));
    let run = batch(&[], "game,position\nconnect4,121212\n");
    assert_eq!(run.column("plies"), json!([1]));
}

#[test]
fn a_batch_takes_records_and_objects_that_run_over_several_lines() {
    let psq = "Piskvorky 9x9, 0:0, 0\n1,1,0\n1,2,0\n2,1,0\n2,2,0\n3,1,0\n3,2,0\n4,1,0\n4,2,0\n-1\n";
    let object = serde_json::to_string_pretty(&json!({"position": SGF, "id": "}"})).unwrap();
    let file = format!(
        "{SGF}\n(;GM[4];B[aa]\n{}\n{object}\n{psq}{psq}",
        SGF.replace(";W", "\n;W")
    );
    let run = batch(&[], file);
    assert_eq!(
        run.column("plies"),
        json!([1, null, 1, 1, 1, 1]),
        "{}",
        run.stdout
    );
    assert_eq!(run.column("line"), json!([1, 2, 3, 8, 12, 22]));
    for array in [
        r#"[{"after": "a1"}, {"after": "b2"}]"#,
        "[{\n\"position\": \"x../.../...\"\n}]",
    ] {
        let run = batch(&[], array);
        assert!(
            run.code == 1
                && run.answers().len() == 1
                && run.stderr.contains("one object on each line")
        );
    }
}
