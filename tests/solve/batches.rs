//! `solve --batch`.

use super::*;

#[test]
fn a_batch_keeps_its_order_and_goes_on_after_bad_lines() {
    let lines = [
        "x../x.o/.o.",
        "",
        "xx./.../...",
        r#"{"board": "4x3", "turn": "o", "after": []}"#,
        "{\"k\": ",
        "nonsense",
        r#"{"postion": "x........"}"#,
    ];
    let input = format!("{}\n{}\n", lines.join("\n"), "x".repeat(100_000)).repeat(20)
        + &"xxx/oo./...\n".repeat(5000);
    for threads in ["1", "5"] {
        let run = batch(&["--threads", threads], &input);
        let answers = run.answers();
        assert_eq!((run.code, answers.len()), (1, 7 * 20 + 5000));
        let numbers = (1..=8 * 20 + 5000).filter(|line| *line > 8 * 20 || line % 8 != 2);
        assert_eq!(run.column("line"), numbers.collect::<Value>());
        for round in answers[..7 * 20].chunks(7) {
            assert_eq!(
                (&round[0]["plies"], &round[2]["result"]),
                (&json!(1), &json!("o"))
            );
            for (index, cause) in [
                (1, "differ"),
                (3, "JSON"),
                (4, "not a position"),
                (5, "`postion` holds a position"),
                (6, "64 KiB"),
            ] {
                assert!(
                    round[index]["error"].as_str().unwrap().contains(cause),
                    "{}",
                    round[index]
                );
            }
        }
    }
}

#[test]
fn a_batch_is_the_same_however_it_was_saved() {
    let expected = json!(["x.o/.x./o..", "xxx/oo./..."]);
    let uci = "top-left-square,top-middle-square,top-right-square,middle-left-square,middle-middle-square,middle-right-square,\
               bottom-left-square,bottom-middle-square,bottom-right-square,Class\nx,b,o,b,x,b,o,b,b,negative\nx,x,x,o,o,b,b,b,b,positive\n";
    let files = [
        "x.o/.x./o..\nxxx/oo./...",
        "My puzzles, 2nd set\n\nposition\nx.o.x.o..\n \n# won\nXXXOO----\n",
        uci,
        uci.split_once('\n').unwrap().1,
        "Week 3,,,,,,,,,\n,,,,,,,,,\nX,,O,,X,,O,,,no\nX,X,X,O,O,,,,,yes\n",
        "sep=;\nPosition;Winner\n\"x.o/.x./o..\";o\n;\nxxx/oo./...;x;\n",
        "note,k,board,position\n\"two\nlines, quoted\",3.0,3x3,\"[1,0,2,0,1,0,2,0,0]\"\n,,,xxx/oo./...\n",
        "game,board\n1,x.o.x.o..\n2,xxxoo....\n",
        "0,1,2,3,4,5,6,7,8\n1,0,-1,0,1,0,-1,0,0\n1,1,1,-1,-1,0,0,0,0\n",
        "y,x1,x2,x3,x4,x5,x6,x7,x8,x9\n0,1,0,-1,0,1,0,-1,0,0\n1,1,1,1,-1,-1,0,0,0,0\n",
        "a1,a2,a3,b1,b2,b3,c1,c2,c3\nX,,O,,X,,O,,\nX,O,,X,O,,X,,\n",
        "[\n{\"position\": \"x.o/.x./o..\"},\n{\"after\": \"a1 a2 b1 b2 c1\"}\n]\n",
    ];
    let tabs = uci.replace(',', "\t");
    let saved = [
        format!("\u{feff}{}", uci.replace(',', ";").replace('\n', "\r\n")).into_bytes(),
        uci.replace('\n', "\r").into_bytes(),
        uci.replace(',', ", ").to_uppercase().into_bytes(),
        utf16(&format!("\u{feff}{tabs}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{tabs}"), u16::to_be_bytes),
        utf16(&tabs, u16::to_le_bytes),
        [b"Caf\xe9 in Latin-1\n", uci.as_bytes()].concat(),
        uci.replacen(
            "negative\n",
            &format!("negative\n{}\n", uci.lines().next().unwrap()),
            1,
        )
        .into_bytes(),
    ];
    for file in files.map(Vec::from).into_iter().chain(saved) {
        let (run, text) = (batch(&[], &file), String::from_utf8_lossy(&file));
        assert_eq!(
            (run.code, run.column("position")),
            (0, expected.clone()),
            "{text}\n{}",
            run.stdout
        );
    }
    assert_eq!(
        batch(&[], uci).stderr,
        "note: line 1 is read as a header; the columns [\"Class\"] are ignored\n"
    );
    assert_eq!(
        solve(
            &["-", "--json"],
            utf16("\u{feff}X;;O\r\n;X;\r\nO;;\r\n", u16::to_le_bytes)
        )
        .column("position")[0],
        expected[0]
    );
}

#[test]
fn a_batch_s_title_and_columns_give_its_game() {
    for (file, key, expected) in [
        (
            "Misère puzzles\nx../.../...\nx.../..../....",
            "rules",
            json!([["misere"], ["misere"]]),
        ),
        ("Connect Four\n121212\n", "board", json!(["7x6"])),
        ("id,pos,side\n1,xo./.../...,o\n", "turn", json!(["o"])),
        (
            "game,board,seq\ntictactoe,3x3,b2\n",
            "result",
            json!([null]),
        ),
        (
            "Renju\nh8 a1 h9 a2 h10 a3 h11 a5\n",
            "rules",
            json!([["renju"]]),
        ),
    ] {
        let run = batch(&["--distance", "off"], file);
        assert_eq!(run.column(key), expected, "{file}\n{}", run.stdout);
    }
}

#[test]
fn a_record_s_charset_holds_in_files_pipes_and_batches() {
    // In Shift JIS the comment's second byte is a backslash.
    let record = |end: &str| {
        let end = end.as_bytes();
        let parts: [&[u8]; 5] = [
            b"(;GM[4]SZ[5]PB[\x94\x5c]",
            end,
            b"CA[Shift_JIS];B[aa]C[\x94\x5c]",
            end,
            b";W[bb])\n",
        ];
        parts.concat()
    };
    let expected = "x..../.o.../...../...../.....";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, record("")).unwrap();
    for source in ["-", file.path().to_str().unwrap()] {
        let run = solve(&[source, "--json"], record(""));
        assert_eq!(run.column("position"), json!([expected]), "{}", run.stderr);
    }
    let run = batch(
        &[],
        [record(""), record("\r\n"), b"x........".into()].concat(),
    );
    assert_eq!(
        run.column("position"),
        json!([expected, expected, "x../.../..."])
    );
}

#[test]
fn a_flawed_first_line_is_an_error_and_no_title() {
    for line in [
        "x.o/.z./o..",
        "x.o/.zz/o..",
        "x,b,o,b,x,b,o,b,negative",
        "xx./.../...",
        "x.o .x. zzz",
    ] {
        let run = batch(&[], line);
        assert_eq!((run.code, run.column("line")), (1, json!([1])), "{line}");
    }
}

#[test]
fn a_batch_answers_each_line_before_the_next_is_sent() {
    let mut child = start(&["solve", "--batch", "-"]);
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (position, result) in [
        ("x../.../...\n", "draw"),
        ("xo./.../...\r", "x"),
        ("ox./.../... o\r\n", "o"),
    ] {
        child
            .stdin
            .as_ref()
            .unwrap()
            .write_all(position.as_bytes())
            .unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(answer["result"], result);
    }
    assert_eq!(Run::from(child.wait_with_output().unwrap()).code, 0);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for args in [
        &["solve", "-"][..],
        &["solve", "-", "--json"],
        &["solve", "--batch", "-"],
    ] {
        let mut child = start(args);
        drop(child.stdout.take());
        child
            .stdin
            .as_ref()
            .unwrap()
            .write_all(b"x........\n")
            .unwrap();
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!((run.code, &*run.stderr), (0, ""), "{args:?}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_batch_whose_input_is_still_open() {
    let mut child = start(&["solve", "--batch", "-"]);
    let stdin = child.stdin.take().unwrap();
    writeln!(&stdin, "x........").unwrap();
    let mut first = String::new();
    BufReader::new(child.stdout.as_mut().unwrap())
        .read_line(&mut first)
        .unwrap();
    assert!(first.contains("draw"));
    let signal = format!("kill -INT {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &signal])
            .status()
            .unwrap()
            .success()
    );
    let run = Run::from(child.wait_with_output().unwrap());
    assert!(
        run.code == 130 && run.stderr.contains("interrupted"),
        "{}",
        run.stderr
    );
}
