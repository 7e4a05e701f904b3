//! `linesum solve`, end to end.
#![cfg(feature = "cli")]

mod batches;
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
