//! `linesum play` through a pipe, and `linesum review`.

#![cfg(feature = "cli")]

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use linesum::{Budget, Game, Table};
use serde_json::{Value, json};
use tempfile::TempDir;

const SAMPLE: &str = include_str!("samples/game-v1.json");

struct Run {
    status: i32,
    out: String,
    errors: String,
}

/// Runs the program with `home` as its working folder and the home of its data.
fn run_in(home: &TempDir, args: &str, input: impl Into<Vec<u8>>) -> Run {
    let mut command = cargo_bin_cmd!("linesum");
    command.args(args.split(' ')).current_dir(home);
    for variable in ["XDG_DATA_HOME", "APPDATA"] {
        command.env(variable, home.path());
    }
    let output = command.write_stdin(input).output().unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        errors: String::from_utf8(output.stderr).unwrap(),
    }
}

fn run(args: &str, input: impl Into<Vec<u8>>) -> Run {
    run_in(&TempDir::new().unwrap(), args, input)
}

impl Run {
    /// Checks the exit status, and that the output holds these texts in this order.
    #[track_caller]
    fn says(self, texts: &[&str]) -> Run {
        assert_eq!(self.status, 0, "{}", self.errors);
        let mut rest = self.out.as_str();
        for text in texts {
            let found = rest.split_once(text);
            rest = found.unwrap_or_else(|| panic!("no `{text}` in\n{rest}")).1;
        }
        self
    }

    #[track_caller]
    fn complains(self, status: i32, text: &str) {
        assert_eq!(self.status, status, "{}", self.errors);
        assert!(self.errors.contains(text), "{}", self.errors);
    }
}

#[test]
fn a_game_starts_with_no_options_and_takes_numbers_and_names() {
    let reply = "O plays b2 (proven: a draw";
    for input in ["1\n", "a1", "\u{feff} A1 \r\n", "\n\n1\nquit\nb1\n"] {
        let run = run("play", input).says(&["3 in a row wins", reply, "Moves: a1 b2\n"]);
        assert_eq!((run.errors.as_str(), run.out.contains('\x1b')), ("", false));
    }
}

#[test]
fn numbers_are_taken_only_where_they_are_drawn() {
    run("play --game connect4 --as both", "4\nd\n1\n").says(&["Moves: d6 d5 a6\n"]);
    run("play -b 5x5 --as both", "25\n").says(&["25", "Moves: e5\n"]);
    run("play --game gomoku --as both", "25\n").complains(0, "bare number");
    run("play", "10\n").complains(0, "from 1 to 9");
    run("play", "0\n").complains(0, "from 1 to 9");
}

#[test]
fn nonsense_is_refused_and_the_game_goes_on() {
    let mut input = b"z9\n\xff\xfe\x00\nundo\nreview\nlevel silly\n\x1b[A\n".to_vec();
    input.extend([b'7'; 100_000]);
    input.extend(b"\n5\n5\n");
    let run = run("play --as both", input).says(&["Moves: b2\n"]);
    assert_eq!(run.errors.lines().count(), 8, "{}", run.errors);
    assert!(run.errors.len() < 1000 && !run.errors.contains('\x1b'));
}

#[test]
fn undo_takes_back_the_reply_too() {
    run("play", "1\nundo\n9\n").says(&["Moves: c3 b2\n"]);
    run("play --as both", "1\n2\nundo\n").says(&["Moves: a1\n"]);
    run("play --as o", "undo\n").complains(0, "no move of yours");
}

#[test]
fn hints_values_and_sums_describe_the_position() {
    run("play xx./oo./... --level easy", "hint\nvalues\nsums\n").says(&[
        "Hint: c1 (X wins). It wins: it completes a1–c1.",
        "1  *X  *X  *.",
        "W1",
        "a1-c1 XX. +2 one short",
        "a2-c2 OO. -2 one short",
        "a1-a3 XO.  0 blocked",
    ]);
}

#[test]
fn a_rematch_changes_sides_and_keeps_the_score() {
    run("play xx./oo./...", "c1\nundo\nc1\nreview\nnew\n").says(&[
        "X wins. Well played! Score: you 1, computer 0, drawn 0.",
        "Score: you 1, computer 0, drawn 0.",
        "Nobody blundered.",
        "You are O",
        "X wins. Score: you 1, computer 1, drawn 0.",
    ]);
}

#[test]
fn the_computer_draws_with_itself_and_a_seed_repeats_the_game() {
    let game = |seed| {
        run(
            &format!("play --as none --time-limit 100 --seed {seed}"),
            "",
        )
        .says(&["is a draw"])
    };
    assert_eq!(game(5).out, game(5).out);
}

#[test]
fn unproven_moves_are_named() {
    let run = run("play --game gomoku --no-book --time-limit 0.05", "h8\n");
    run.says(&["5 in a row wins", "(unproven)", "Unproven: "]);
}

#[test]
fn a_saved_game_goes_on_as_if_it_had_never_stopped() {
    let whole = run("play --level medium --seed 3 -b 5x5", "1\n25\n").says(&["Moves: a1 "]);
    let transcript = &whole.out[whole.out.find("Moves:").unwrap()..];
    for (saving, input, resuming) in [
        ("", "1\nsave\n", "play --resume"),
        ("", "1\nsave \"a.json\"\n", "play --resume a.json"),
        ("", "1\nw c.json\n", "play --resume c.json"),
        (" --save b.json", "1\n", "play --resume b.json"),
    ] {
        let home = TempDir::new().unwrap();
        let args = format!("play --level medium --seed 3 -b 5x5{saving}");
        run_in(&home, &args, input).says(&[]);
        run_in(&home, resuming, "25\n").says(&[transcript]);
    }
}

#[test]
fn the_first_version_of_a_saved_game_opens() {
    for text in [SAMPLE, &format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))] {
        let home = TempDir::new().unwrap();
        fs::write(home.path().join("old"), text).unwrap();
        run_in(&home, "play --resume old", "a\nhint\nb\n").says(&[
            "4x3: 3 in a row wins, stones fall. You are X, the computer is O (hard).",
            "O wins. Score: you 2, computer 2, drawn 4.",
            "From: ..../..../.o..\nMoves: b2 c3 a3 d3\nUnproven: c3\nSeed: 12",
        ]);
    }
}

#[test]
fn files_that_are_no_sound_saved_game_are_refused_and_left_alone() {
    let home = TempDir::new().unwrap();
    let file = home.path().join("game");
    run_in(&home, "play --resume game", "").complains(1, "cannot resume the game in game");
    for (text, reason) in [
        (SAMPLE.replace("\"version\": 1", "\"version\": 2"), "newer"),
        (SAMPLE.replace("c3", "b2"), "b2 is already taken"),
        (SAMPLE.replace("\"k\"", "\"j\""), "missing field `k`"),
        (SAMPLE[..100].to_owned(), "not a saved game"),
        ("[\"shopping\"]".to_owned(), "not a saved game"),
    ] {
        fs::write(&file, text).unwrap();
        run_in(&home, "play --resume game", "").complains(1, reason);
    }
    run_in(&home, "play --resume game -k 2", "").complains(2, "its own board");
    run_in(&home, "play --save game", "").complains(2, "is not a saved game");
    run_in(&home, "play --save nowhere/game", "").complains(1, "folder does not exist");
    run_in(&home, "play", "save game\n").complains(1, "is not a saved game");
    assert_eq!(fs::read_to_string(file).unwrap(), "[\"shopping\"]");
}

#[test]
fn a_named_file_keeps_another_game_unless_the_save_is_forced() {
    let home = TempDir::new().unwrap();
    let moves = |name: &str| run_in(&home, &format!("play --resume {name}"), "");
    run_in(&home, "play --as both --save g", "").says(&[]);
    run_in(&home, "play --as both --save g", "a1\nb1\n").says(&[]);
    run_in(&home, "play --save g", "").complains(2, "another game");
    run_in(&home, "play --as both", "c3\nsave g\n").complains(1, "another game");
    moves("g").says(&["Moves: a1 b1\n"]);

    run_in(&home, "play --resume g --save g", "undo\nb2\n").says(&[]);
    run_in(&home, "play g --as both --save g", "c3\n").says(&[]);
    moves("g").says(&["Moves: a1 b2 c3\n"]);
    run_in(&home, "play --as both --save g --force", "c1\n").says(&[]);
    moves("g").says(&["Moves: c1\n"]);
    run_in(&home, "play --as both", "a3\nsave --force g\n").says(&[]);
    moves("g").says(&["Moves: a3\n"]);
    assert_eq!(fs::read_dir(&home).unwrap().count(), 1);
}

#[test]
fn a_rematch_and_a_save_without_a_name_keep_the_earlier_game_beside_the_new() {
    let home = TempDir::new().unwrap();
    let moves = |name: &str| run_in(&home, &format!("play --resume {name}"), "");
    run_in(
        &home,
        "play --as both --save g.json",
        "a1\nnew\nb1\nnew\nc1\n",
    )
    .says(&["kept in g-1.json", "kept in g-2.json"]);
    moves("g-1.json").says(&["Moves: a1\n"]);
    moves("g-2.json").says(&["Moves: b1\n"]);
    moves("g.json").says(&["Moves: c1\n"]);

    run_in(&home, "play --as both", "a2\nsave\nb2\nsave\n").says(&[]);
    run_in(&home, "play --as both", "c2\nsave\n").says(&["game-1.json", "Saved."]);
    moves("linesum/game-1.json").says(&["Moves: a2 b2\n"]);
    run_in(&home, "play --resume", "").says(&["Moves: c2\n"]);
}

#[test]
fn the_name_of_a_game_starts_it() {
    for arguments in [
        "play connect4",
        "play --as both Connect-Four",
        "play connect4 4453",
    ] {
        run(arguments, "").says(&["7x6: 4 in a row wins, stones fall"]);
    }
    run("play gomoku -b 9x9", "").says(&["9x9: 5 in a row"]);
    run("play qubic", "").says(&["4x4x4"]);
    run("play --save qubic", "").says(&["3x3"]);
    run("play --resume qubic", "").complains(1, "cannot resume the game in qubic");
}

#[test]
fn a_table_serves_its_own_game_only() {
    let (home, game) = (TempDir::new().unwrap(), Game::named("tictactoe").unwrap());
    Table::build(&game, home.path().join("t"), &Budget::default()).unwrap();
    run_in(&home, "play --table t --time-limit 0", "1\n")
        .says(&["O plays b2 (if the claims of t hold"]);
    run_in(&home, "review --table t b2 b1", "").says(&["first blunder is move 2"]);
    run_in(&home, "play --table t -b 4x4", "").complains(1, "3x3");
}

#[test]
fn a_review_names_the_first_blunder_and_what_was_better() {
    let verdict = "The first blunder is move 2.\nO was drawing after move 1 and lost after move 2";
    run("review b2 b1 a1 c3", "").says(&[
        "3x3, k 3",
        "better: a1, c1, a3, c3 (draw)",
        "X   ███\n",
        "══───",
        verdict,
    ]);
    run("review -", "b2 b1\r\n").says(&[verdict]);
    run("review b2,b1,b3", "").says(&["3. X b3  blunder  draw"]);
    run("review b2 b2", "").complains(2, "b2 is already taken");
    run("review - --from -", "").complains(2, "not both");
}

#[test]
fn a_review_prints_the_promised_json() {
    let run = run("review --json --from x.x/.o./..o --turn o b1 b3", "").says(&[]);
    let review: Value = serde_json::from_str(&run.out).unwrap();
    let expected = json!({
        "board": "3x3", "k": 3, "rules": [], "position": "x.x/.o./..o", "turn": "o",
        "start": {"result": "draw", "plies": null},
        "first_blunder": null, "decided_at": 0, "swings": [], "concessions": [],
        "likeliest_mistakes": [], "summary": ["Nobody blundered."],
        "moves": [
            {"side": "o", "name": "b1", "cell": 1, "result": "draw", "plies": null,
             "grade": "best", "best": [{"name": "b1", "cell": 1}]},
            {"side": "x", "name": "b3", "cell": 7, "result": "draw", "plies": null,
             "grade": "best", "best": [{"name": "b3", "cell": 7}]},
        ],
    });
    assert_eq!(review, expected);
}

#[test]
fn a_review_that_runs_out_of_time_says_so() {
    let run = run(
        "review --game gomoku --no-book --time-limit 0.1 --json h8 h9",
        "",
    );
    let review: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!((run.status, &review["first_blunder"]), (3, &Value::Null));
    assert_eq!(review["decided_at"], Value::Null);
    for played in review["moves"].as_array().unwrap() {
        assert_eq!([&played["grade"], &played["result"]], ["unknown"; 2]);
        assert!(played["estimate"]["x"].is_f64() && played["candidates"][0]["chance"].is_f64());
    }
}

#[test]
fn an_unproven_hint_and_unproven_values_give_chances() {
    let play = "play --game gomoku --no-book --as both --time-limit 0.05 h8,h7,i7,g9,i9,g7";
    run(play, "hint\n").says(&["(unproven). Estimated chances: ", "Play may go "]);
    run(play, "values\n").says(&["% ", "Estimated chances: "]);
}

#[test]
fn a_move_in_a_lost_game_is_not_praised() {
    let review = run("review --game gomoku --time-limit 0 h8 h9 i7", "").out;
    assert!(
        review.contains("2. O h9  lost") && review.contains("O was lost from the start"),
        "{review}"
    );
    let solved = run("solve --game gomoku --distance off", "").says(&["Result     X wins\n"]);
    assert!(!solved.out.contains("225"), "{}", solved.out);
}

#[test]
fn a_review_ends_once_every_grade_is_proven() {
    // Were the time used up, the status would be 3.
    run("review -b 8x8 -k 4 d4 --time-limit 120", "").says(&["1. X d4", "Nobody blundered."]);
}

#[test]
fn a_blunder_has_its_reason_its_refutation_and_its_board() {
    let review = "review --from .../xo./.x. --rows-from bottom c2";
    run(review, "").says(&[
        "Move 1: O's c2 allows a fork: a1 threatens ",
        "Refutation: a1 ",
        "\n1  *X1   *X",
        "*: the lines at stake",
    ]);
    let json = run(&format!("{review} --json"), "").says(&[]).out;
    let json: Value = serde_json::from_str(&json).unwrap();
    let blunder = &json["moves"][0];
    assert_eq!(
        (&json["rows_from"], &blunder["reason"]["kind"]),
        (&json!("bottom"), &json!("allows-fork"))
    );
    assert_eq!(blunder["refutation"][0], json!({"name": "a1", "cell": 6}));
}

#[test]
fn a_hint_draws_a_proven_win() {
    run("play .../xoo/.x.", "hint\n").says(&["Hint: a3", "It makes a fork", "*X1", "X1, O2…"]);
}

#[test]
fn records_and_saved_games_are_reviewed_and_played_on() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("old"), SAMPLE).unwrap();
    fs::write(
        home.path().join("a.psq"),
        "Piskvorky 3x3, 0:0, 0\n2,2,0\n2,1,0\n",
    )
    .unwrap();
    run_in(&home, "review old", "").says(&["1. X b2", "2. O c3"]);
    run_in(&home, "review -", SAMPLE).says(&["1. X b2", "2. O c3"]);
    run_in(&home, "review a.psq", "").says(&["first blunder is move 2"]);
    run_in(&home, "review --from a.psq a1", "").says(&["1. X a1"]);
    run_in(&home, "play a.psq --as both", "undo\nc3\n").says(&["Moves: b2 c3\n"]);
}

#[test]
fn a_game_keeps_its_names_and_numbers() {
    let home = TempDir::new().unwrap();
    let play = "play --game connect4 --as both --rows-from bottom --count-from 0 --save g";
    run_in(&home, play, "0\na2\nl hard\n").says(&[
        "1  0  1  2",
        "The level is now hard",
        "Moves: a1 a2\n",
    ]);
    assert!(
        fs::read_to_string(home.path().join("g"))
            .unwrap()
            .contains("\"a6\"")
    );
    let resumed = run_in(&home, "play --resume g", "b1\nb1\n").says(&["Moves: a1 a2 b1\n"]);
    resumed.complains(0, "b1 is already taken");
    run("play --as both --count-from 0", "0,2\n").says(&["Moves: c1\n"]);
}

#[test]
fn a_forbidden_move_is_played_only_on_a_yes() {
    let moves = "h8 a1 i8 a3 j9 a5 j10 a7 j8 n yes j8 yes".replace(' ', "\n") + "\n";
    let warning = "j8 makes a double three, which is forbidden and loses.";
    let run = run("play --game renju --as both", moves).says(&[
        "!33",
        "Forbidden: j8 (a double three).",
        warning,
        warning,
        "O wins: X made a double three.",
    ]);
    assert_eq!(run.errors.lines().count(), 1, "{}", run.errors);
}

#[test]
fn a_review_names_a_forbidden_move() {
    let moves = "h8 a1 i8 a3 j9 a5 j10 a7 j8";
    let text = run("review --game renju --time-limit 0.3 -", moves).out;
    assert!(
        text.contains("is forbidden: it makes a double three"),
        "{text}"
    );
}
