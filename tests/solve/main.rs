//! `linesum solve`, end to end.
#![cfg(feature = "cli")]

mod grids;
mod players;
mod rules;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

use linesum::{Game, Position, Rules, Side};
use serde_json::{Value, json};

/// A position that no search will finish, as a batch line.
const HOPELESS: &str = r#"{"board": "19x19", "k": 6, "rules": ["misere", "gravity"]}"#;

fn start(args: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_linesum"));
    command.args(args).env_remove("CLICOLOR_FORCE");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        Run {
            code: output.status.code().expect("no signal ends the program"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    fn answers(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// One key of every answer.
    fn column(&self, key: &str) -> Value {
        self.answers()
            .iter()
            .map(|answer| answer[key].clone())
            .collect()
    }
}

fn solve(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut child = start(&[&["solve"], args].concat());
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The program may refuse its input before reading all of it.
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap().into()
}

fn batch(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    solve(&[&["--batch", "-"], args].concat(), input)
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn json_has_the_result_the_distance_and_every_move() {
    let run = solve(&["x../.../...", "--all-moves", "--json"], "");
    assert_eq!((run.code, &*run.stderr), (0, ""));
    let answer = &run.answers()[0];
    let expected = json!({
        "board": "3x3", "k": 3, "rules": [], "position": "x../.../...", "turn": "o", "over": false,
        "result": "draw", "plies": null, "best": {"name": "b2", "cell": 4},
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&answer[key], value, "{key}");
    }
    assert_eq!(answer["continuation"][0], answer["best"]);
    assert_eq!(answer["moves"].as_array().unwrap().len(), 8);
    assert_eq!(
        answer["moves"][1],
        json!({"name": "b1", "cell": 1, "result": "x", "plies": 6})
    );
}

#[test]
fn people_get_the_board_with_its_values() {
    let run = solve(&[".../xoo/.x."], "");
    let expected =
        "3x3, k 3: X to move\n\n    a   b   c\n1   =  L4   =\n2   X   O   O\n3  W3   X   =\n";
    assert!(run.stdout.starts_with(expected), "{}", run.stdout);
    assert!(
        run.stdout
            .contains("Result     X wins in 3 plies\nBest move  a3\nBest play  a3 ")
    );
    let run = solve(&["xxx/oo./...", "--misere"], "");
    assert!(
        run.stdout.ends_with("O has won: X completed a line\n"),
        "{}",
        run.stdout
    );
}

#[test]
fn options_choose_the_game_and_the_position() {
    for (args, key, expected) in [
        ("-b4x3 -k3 --distance exact", "plies", json!(7)),
        ("-b 4x3 --turn O", "result", json!("o")),
        (
            "--torus --misere --gravity",
            "rules",
            json!(["gravity", "misere", "torus"]),
        ),
        (
            "--game connect4 -b 4x4 --after 22",
            "position",
            json!("..../..../.o../.x.."),
        ),
        (
            "-x-o----- --threads 3 --memory 1.5MiB --time-limit 2m",
            "position",
            json!(".x./o../..."),
        ),
        (
            "---/-x-/--- --after a1,c3",
            "position",
            json!("o../.x./..x"),
        ),
        ("-1,0,0,0,1,0,0,0,0", "position", json!("o../.x./...")),
    ] {
        let run = solve(&[args.split(' ').collect(), vec!["--json"]].concat(), "");
        assert_eq!(
            (run.code, run.column(key)),
            (0, json!([expected])),
            "{args}: {}",
            run.stderr
        );
    }
}

#[test]
fn bad_requests_are_refused_with_the_reason() {
    for (args, reason) in [
        ("xx./.../...", "differ by one"),
        ("x../.z./...", "row 2, column 2"),
        ("-", "empty"),
        ("-b 23x23", "512"),
        ("-b 7x6", "(-k, or --game connect4)"),
        ("-b 19x19", "(-k, or --game gomoku --board 19x19)"),
        ("-b 7x7", "(-k)"),
        ("-k 4", "from 1 to 3"),
        ("x../.../... --turn x", "X has more"),
        ("x../.../... -b 4x4", "3x3"),
        ("--after 5", "bare number"),
        ("--game chess", "qubic"),
        ("--memory 512", "512M"),
        ("--time-limit -1", "seconds"),
        ("--time-limit nan", "seconds"),
        ("--threads 0", "1"),
        ("--jsno", "--json"),
        ("--batch - -b 3x3 -k 9", "from 1 to 3"),
        ("--batch - x........", "cannot be used"),
    ] {
        let run = solve(&args.split(' ').collect::<Vec<_>>(), "");
        assert_eq!((run.code, &*run.stdout), (2, ""), "{args}");
        assert!(run.stderr.contains(reason), "{args}: {}", run.stderr);
    }
    let run = solve(&["-"], ".".repeat(1 << 20));
    assert!(run.code == 2 && run.stderr.contains("64 KiB"));
    for option in ["--batch", "--table"] {
        let run = solve(&[option, "no/such/file"], "");
        assert!(
            run.code == 1 && run.stderr.contains("no/such/file"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_time_limit_ends_a_hopeless_solve_as_unknown() {
    let run = solve(&["-", "--time-limit", "0.1", "--json"], HOPELESS);
    assert_eq!(
        (run.code, run.column("result"), run.column("best")),
        (3, json!(["unknown"]), json!([null]))
    );
    let run = batch(
        &["--time-limit", "0.1", "--threads", "2"],
        format!("{HOPELESS}\nx........\n{HOPELESS}\n"),
    );
    assert_eq!(
        (run.code, run.column("result")),
        (3, json!(["unknown", "draw", "unknown"]))
    );
}

#[test]
fn every_printed_answer_reads_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    let boards = [
        "3x3", "4x3", "7x6", "15x15", "30x2", "1x5", "5x1", "1x1", "2x2", "3x3x3", "4x4x4",
        "8x8x8", "3x1x2", "1x2x3", "3x3x1", "3x3x3x3", "2x3x1x2",
    ];
    for (board, round) in boards
        .into_iter()
        .flat_map(|board| (0..3).map(move |round| (board, round)))
    {
        let mut rules = Rules::default();
        (rules.gravity, rules.misere, rules.torus) = (rng.bool(), rng.bool(), rng.bool());
        let shape: linesum::Shape = board.parse().unwrap();
        let game = Game::new(shape, shape.sides().max().unwrap().min(5), rules).unwrap();
        let mut position = Position::empty(&game, if rng.bool() { Side::X } else { Side::O });
        for _ in 0..rng.usize(..shape.cell_count()) * round / 2 {
            if let Some(cell) = rng.choice(position.moves().collect::<Vec<_>>()) {
                position.play(cell).unwrap();
            }
        }
        let request = json!({"board": board, "k": game.k(), "rules": rules.names(), "position": position.to_string(), "turn": position.turn()});
        for form in [
            "--all-moves",
            "--json",
            "--distance=off",
            "--sums",
            "--rows-from=bottom",
        ] {
            let printed = solve(&["-", "--time-limit", "5ms", form], request.to_string()).stdout;
            assert_eq!(printed.parse().as_ref(), Ok(&position), "{printed}");
        }
    }
}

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

#[cfg(unix)]
#[test]
fn a_terminal_shows_progress_and_ctrl_c_prints_what_is_proven() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_linesum"));
    command.args(["solve", HOPELESS, "--threads", "1", "--time-limit", "60"]);
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    let mut terminal = rexpect::session::spawn_command(command, Some(30_000)).unwrap();
    terminal.exp_string("solving: ").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_string("Result     unknown").unwrap();
    terminal.exp_string("interrupted").unwrap();
    let status = terminal.process().wait().unwrap();
    assert!(matches!(
        status,
        rexpect::process::WaitStatus::Exited(_, 130)
    ));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Run::from(start(&["completions", shell]).wait_with_output().unwrap());
        assert!(run.code == 0 && run.stdout.contains("all-moves"), "{shell}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_deep_search_takes_the_threads_that_it_can_get_or_says_why_not() {
    let within = |kibibytes: u32| -> Run {
        let solve = "solve -b 22x22 -k 8 --misere --torus --threads 64 --memory 20M --time-limit 1";
        let script = format!("ulimit -v {kibibytes}; exec \"$0\" {solve}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_linesum")]);
        shell.output().unwrap().into()
    };
    assert_eq!(within(4_000_000).code, 3);
    let refused = within(250_000);
    assert_eq!(refused.code, 1);
    assert!(
        refused.stderr.contains("refuses the thread"),
        "{}",
        refused.stderr
    );
}
