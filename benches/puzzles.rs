//! Times the making of 100 puzzles, and has the solver check some.
//!
//!     cargo bench --bench puzzles

mod process;

use std::time::Duration;

use linesum::{Distance, Outcome, Position, Question, Solver};
use process::Run;
use serde_json::Value;

const COUNT: usize = 100;
const SEEDS: [u64; 3] = [0, 1, 2];

fn main() {
    println!("| Game | Plies | Kind | Median | Slowest | Memory | Mean stones |");
    println!("|---|--:|---|--:|--:|--:|--:|");
    for (game, plies) in [
        ("connect4", 7),
        ("connect4", 15),
        ("gomoku", 9),
        ("renju", 9),
    ] {
        let make = |seed| {
            let options = format!("--plies {plies} --count {COUNT} --seed {seed} --json");
            let arguments = format!("puzzles --game {game} {options}");
            Run::new(&std::env::temp_dir(), &arguments)
        };
        let mut runs = SEEDS.map(make);
        let lines = serde_json::Deserializer::from_slice(&runs[0].head).into_iter();
        let puzzles: Vec<Value> = lines.map(Result::unwrap).collect();
        assert_eq!(puzzles.len(), COUNT);
        // On a wide board an exact distance can take the solver a minute.
        let checked = if game == "connect4" { COUNT } else { 3 };
        puzzles[..checked]
            .iter()
            .for_each(|puzzle| check(puzzle, plies));
        let stones: usize = (puzzles
            .iter()
            .map(|puzzle| puzzle["history"].as_array().unwrap().len()))
        .sum();
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let [_, median, slowest] = &runs;
        println!(
            "| {game} | {plies} | {} | {:.1} s | {:.1} s | {} | {} |",
            match puzzles[0]["forcing"] == true {
                true => "forcing",
                false => "only move",
            },
            median.seconds,
            slowest.seconds,
            median.memory(),
            stones / COUNT,
        );
    }
}

/// Solves a puzzle again as `solve` would. The other moves of a forcing one are out of reach that way.
fn check(puzzle: &Value, plies: usize) {
    let position: Position = serde_json::from_value(puzzle.clone()).unwrap();
    let question = Question::default()
        .distance(Distance::Exact)
        .time_limit(Duration::from_secs(60));
    let mut solver = Solver::new();
    let solution = solver.ask(&position, question).unwrap();
    let win = Some(Outcome::Win(position.turn()));
    let best = solution.best.unwrap();
    assert_eq!(solution.value.result(), win, "{puzzle}");
    assert_eq!(solution.value.plies(), Some(plies), "{puzzle}");
    assert_eq!(best.index(), puzzle["best"]["cell"], "{puzzle}");
    if puzzle["forcing"] == false {
        let question = question.all_moves(true).distance(Distance::Off);
        let moves = solver.ask(&position, question).unwrap().moves.unwrap();
        let loses_win = |m: &linesum::MoveValue| m.value.cannot_win(position.turn());
        assert!(moves.iter().all(|m| loses_win(m) != (m.cell == best)));
    }
}
