//! How many 3x3 positions a second `linesum solve --batch` answers, as a whole process.
//!
//! Run it with `cargo bench --bench batch`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Instant;

use linesum::{Outcome, Position, Setup};
use serde_json::{Value, json};

/// How many times each position is asked for.
const ROUNDS: usize = 60;

/// Writes a line of a batch from a position's written form.
type Form = fn(&str) -> String;

fn main() {
    let mut results = BTreeMap::new();
    minimax(&Setup::default().empty().unwrap(), &mut results);
    let mut questions: Vec<_> = results
        .iter()
        .cycle()
        .take(results.len() * ROUNDS)
        .collect();
    fastrand::Rng::with_seed(1).shuffle(&mut questions);

    let written: Form = str::to_owned;
    let object: Form = |position| json!({"board": "3x3", "k": 3, "position": position}).to_string();
    let csv: Form = |position| {
        position
            .replace('/', "")
            .replace('.', "b")
            .chars()
            .flat_map(|mark| [mark, ','])
            .collect::<String>()
            + "label"
    };
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("input"), folder.path().join("output"));

    println!(
        "{} lines, each position of 3x3 {ROUNDS} times in random order.\n",
        questions.len()
    );
    println!("| Lines | Options | Seconds | Positions a second |\n|---|---|--:|--:|");
    for (name, form, options) in [
        ("written form", written, ""),
        ("written form", written, "--threads 1"),
        ("written form", written, "--all-moves"),
        ("JSON objects", object, ""),
        ("CSV with a label", csv, ""),
    ] {
        let lines: String = questions
            .iter()
            .map(|(position, _)| form(position) + "\n")
            .collect();
        fs::write(&input, lines).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_linesum"));
        command
            .args(["solve", "--batch"])
            .arg(&input)
            .args(options.split_whitespace());
        command
            .stdout(File::create(&output).unwrap())
            .stderr(Stdio::null());
        let start = Instant::now();
        assert!(command.status().unwrap().success());
        let seconds = start.elapsed().as_secs_f64();

        let answers = fs::read_to_string(&output).unwrap();
        assert_eq!(answers.lines().count(), questions.len());
        for (answer, (position, result)) in answers.lines().zip(&questions) {
            let answer: Value = serde_json::from_str(answer).unwrap();
            assert_eq!(
                [&answer["position"], &answer["result"]],
                [position.as_str(), result.name()]
            );
        }
        let rate = questions.len() as f64 / seconds;
        println!("| {name} | {options} | {seconds:.2} | {rate:.0} |");
    }
}

/// Finds the result of a position and of all that follow from it, without the solver.
fn minimax(position: &Position, results: &mut BTreeMap<String, Outcome>) -> Outcome {
    if let Some(&known) = results.get(&position.to_string()) {
        return known;
    }
    let children = position
        .moves()
        .map(|cell| minimax(&position.after(cell).unwrap(), results));
    let best = children.max_by_key(|&result| match result {
        Outcome::Win(side) => side.sign() * position.turn().sign(),
        Outcome::Draw => 0,
    });
    let result = best.or(position.outcome()).unwrap();
    results.insert(position.to_string(), result);
    result
}
