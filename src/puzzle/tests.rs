use std::collections::HashSet;
use std::time::Duration;

use fastrand::Rng;

use super::find::Find;
use super::prover::Prover;
use super::*;
use crate::game::{Game, Rules, Side};
use crate::limits::{Limit, Monitor};
use crate::solver::Solver;
use crate::testing::{Minimax, game, quiet_position, random_game_under};

/// Each rule alone and with others, with a length that it has puzzles of.
const GAMES: [(&str, usize, &str, usize); 14] = [
    ("3x3", 3, "", 3),
    ("4x3", 3, "", 5),
    ("4x4", 4, "", 3),
    ("3x2x2", 3, "", 1),
    ("4x4", 3, "gravity", 5),
    ("5x4", 4, "gravity", 5),
    ("3x3", 3, "misere", 4),
    ("4x3", 3, "gravity misere", 4),
    ("4x3", 4, "torus", 1),
    ("5x2", 3, "torus", 3),
    ("4x3", 3, "exact", 3),
    ("5x3", 3, "caro", 3),
    ("5x3", 3, "caro exact gravity", 5),
    ("6x3", 5, "renju", 1),
];

fn make(plan: &PuzzlePlan, threads: usize) -> Vec<Puzzle> {
    let puzzles = plan.start(&Solver::new().threads(threads)).unwrap();
    puzzles.collect::<Result<_, _>>().unwrap()
}

/// The moves that win, each with its plies.
fn wins(minimax: &mut Minimax, position: &Position) -> Vec<(Cell, usize)> {
    let win = |cell| match minimax.solve(&position.after(cell).unwrap()) {
        (Outcome::Win(side), plies) if side == position.turn() => Some((cell, plies + 1)),
        _ => None,
    };
    position.moves().filter_map(win).collect()
}

fn assert_distinct<'a>(positions: impl Iterator<Item = &'a Position>) {
    let mut seen = HashSet::new();
    for position in positions {
        let stones = [Side::X, Side::O].map(|side| position.stones(side));
        assert!(!seen.contains(&stones), "{position:?}");
        let maps = position.game().symmetries().iter();
        seen.extend(maps.map(|map| stones.map(|set| map.apply_to_set(set))));
    }
}

/// Solves a puzzle again, and follows its line.
fn assert_true(minimax: &mut Minimax, puzzle: &Puzzle, plies: usize) {
    let mut position = puzzle.position().clone();
    let mut wins = wins(minimax, &position);
    wins.retain(|&(_, length)| !puzzle.forcing || length <= plies);
    assert_eq!(wins, [(puzzle.best, plies)], "{position:?}");
    assert_eq!(puzzle.continuation[0], puzzle.best);
    let winner = position.turn();
    for (&cell, left) in puzzle.continuation.iter().zip((0..plies).rev()) {
        position.play(cell).unwrap();
        assert_eq!(minimax.solve(&position), (Outcome::Win(winner), left));
        if puzzle.forcing && left > 0 && position.turn() != winner {
            assert!(position.winning_cell(winner).is_some(), "{position:?}");
        }
    }
    assert_eq!(position.outcome(), Some(Outcome::Win(winner)));
}

#[test]
fn minimax_confirms_each_puzzle_under_every_rule() {
    for (board, k, rules, plies) in GAMES {
        let (game, mut minimax) = (game(board, k, rules), Minimax::default());
        for forcing in [false, true] {
            if forcing && game.rules().misere {
                continue;
            }
            let puzzles = make(&PuzzlePlan::new(&game, plies).forcing(forcing).count(6), 1);
            assert_distinct(puzzles.iter().map(Puzzle::position));
            for puzzle in &puzzles {
                assert_eq!(puzzle.forcing, forcing);
                assert_true(&mut minimax, puzzle, plies);
            }
        }
    }
}

/// Plausible play seldom fills a board on which flanks and fouls matter, so these positions are random.
#[test]
fn a_position_is_a_puzzle_exactly_if_minimax_says_so() {
    let mut rng = Rng::with_seed(1);
    for rules in [
        "",
        "gravity",
        "misere",
        "torus",
        "exact",
        "caro",
        "renju",
        "caro exact",
        "gravity misere torus",
    ] {
        let mut found = 0;
        while found < 12 {
            let game = match rules {
                "renju" => game("7x7", 5, rules),
                _ => {
                    let rules = Rules::from_names(rules.split_whitespace()).unwrap();
                    random_game_under(&mut rng, 30, rules)
                }
            };
            let position = quiet_position(&mut rng, &game, 8);
            if position.empty_count() > 9 {
                continue;
            }
            let (mut minimax, mut solver) = (Minimax::default(), Solver::new().threads(1));
            let wins = wins(&mut minimax, &position);
            let mut prover = Prover {
                solver: &mut solver,
                deadline: None,
                nodes_left: u64::MAX,
            };
            for (plies, forcing) in (1..=8).flat_map(|plies| [(plies, false), (plies, true)]) {
                let find = Find {
                    plies,
                    forcing,
                    wide: None,
                };
                let is_puzzle = matches!(wins[..], [(_, length)] if length == plies);
                let Some(continuation) = find.solution(&position, &mut prover).ok().unwrap() else {
                    let is_missed = is_puzzle && !forcing && !find.is_obvious(&position);
                    assert!(!is_missed, "{position:?}");
                    continue;
                };
                let puzzle = Puzzle {
                    history: Record::new(position.clone()),
                    best: continuation[0],
                    continuation,
                    forcing,
                };
                assert_true(&mut minimax, &puzzle, plies);
                found += usize::from(plies > 2);
            }
        }
    }
}

/// Whether the side to move wins within `plies`, by plain minimax to that depth.
fn wins_within(position: &Position, plies: usize) -> bool {
    let win = Some(Outcome::Win(position.turn()));
    let holds = |next: Position| match next.outcome() {
        None => wins_within(&next, plies - 2),
        outcome => outcome == win,
    };
    position.moves().any(|cell| {
        let after = position.after(cell).unwrap();
        let goes_on = plies > 1 && after.outcome().is_none();
        after.outcome() == win || goes_on && after.moves().all(|c| holds(after.after(c).unwrap()))
    })
}

#[test]
fn a_wide_board_gets_forcing_wins_and_no_other_move_is_as_fast() {
    for rules in ["", "renju", "exact"] {
        for puzzle in make(&PuzzlePlan::new(&game("9x8", 5, rules), 5).count(2), 1) {
            let position = puzzle.position();
            assert!(puzzle.forcing && !wins_within(position, 3), "{position:?}");
            let is_fast = |&cell: &Cell| {
                let after = position.after(cell).unwrap();
                let holds = |next: Position| match next.outcome() {
                    None => wins_within(&next, 3),
                    outcome => outcome == Some(Outcome::Win(position.turn())),
                };
                after.outcome().is_none() && after.moves().all(|c| holds(after.after(c).unwrap()))
            };
            let fast = Vec::from_iter(position.moves().filter(is_fast));
            assert_eq!(fast, [puzzle.best], "{position:?}");
        }
    }
}

#[test]
fn a_seed_gives_the_same_puzzles_on_any_number_of_threads() {
    let plan = PuzzlePlan::new(&Game::named("connect4").unwrap(), 2..=7).count(7);
    let puzzles = make(&plan, 1);
    let lengths = Vec::from_iter(puzzles.iter().map(Puzzle::plies));
    assert_eq!(lengths, [3, 5, 7, 3, 5, 7, 3]);
    assert_eq!(make(&plan, 3), puzzles);
    assert_eq!(make(&plan.clone().count(2), 2), puzzles[..2]);
    assert_ne!(make(&plan.seed(1).count(2), 1), puzzles[..2]);
}

#[test]
fn what_cannot_be_met_ends_with_the_reason() {
    for (rules, plies, forcing, reason) in [
        ("", 4, false, "odd number"),
        ("", 0, false, "at least one ply"),
        ("", 11, false, "at most 9 plies"),
        ("misere", 3, false, "even number"),
        ("misere", 2, true, "no win is forcing"),
    ] {
        let plan = PuzzlePlan::new(&game("3x3", 3, rules), plies).forcing(forcing);
        let error = plan.start(&Solver::new()).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    // With one in a row the first move wins, so no win takes longer.
    let plan = PuzzlePlan::new(&game("2x2", 1, ""), 3);
    let items = Vec::from_iter(plan.start(&Solver::new().threads(1)).unwrap());
    assert!(matches!(
        items[..],
        [Err(PuzzleError::Exhausted { found: 0, .. })]
    ));
}

#[test]
fn a_limit_ends_the_stream() {
    let (plan, monitor) = (PuzzlePlan::new(&game("4x4", 4, ""), 3), Monitor::default());
    let solver = Solver::new().monitor(monitor.clone());
    let items = Vec::from_iter(
        plan.clone()
            .time_limit(Duration::ZERO)
            .start(&solver)
            .unwrap(),
    );
    assert!(matches!(
        items[..],
        [Err(PuzzleError::Stopped(Limit::Time))]
    ));
    monitor.cancel();
    let items = Vec::from_iter(plan.start(&solver).unwrap());
    assert!(matches!(
        items[..],
        [Err(PuzzleError::Stopped(Limit::Cancelled))]
    ));
}

#[test]
fn minimax_confirms_the_verdict_on_every_move() {
    for (board, k, rules, plies) in GAMES {
        let (game, mut minimax) = (game(board, k, rules), Minimax::default());
        let mut solver = Solver::new().threads(1);
        let puzzle = make(&PuzzlePlan::new(&game, plies).count(1), 1).remove(0);
        let (mut position, win) = (
            puzzle.position().clone(),
            Outcome::Win(puzzle.position().turn()),
        );
        for (turn, left) in puzzle
            .continuation
            .chunks(2)
            .zip((1..=plies).rev().step_by(2))
        {
            let wins = wins(&mut minimax, &position);
            for cell in position.moves() {
                let length = wins.iter().find(|win| win.0 == cell).map(|win| win.1);
                let mut next = position.after(cell).unwrap();
                match Verdict::new(&mut solver, &position, left, cell, None).unwrap() {
                    Verdict::Right { defence, plies } => {
                        assert_eq!(length, Some(left), "{position:?}");
                        defence.into_iter().for_each(|c| next.play(c).unwrap());
                        assert_eq!(plies, left.saturating_sub(2));
                        assert_eq!(minimax.solve(&next), (win, plies));
                    }
                    Verdict::Wrong { refutation, .. } => {
                        assert!(length.is_none_or(|length| length > left), "{position:?}");
                        assert_eq!(refutation.is_empty(), next.outcome().is_some());
                        (refutation.iter().take(1)).for_each(|&c| next.play(c).unwrap());
                        let (result, plies) = minimax.solve(&next);
                        assert!(result != win || plies + 2 > left, "{next:?}");
                    }
                }
            }
            turn.iter().for_each(|&cell| position.play(cell).unwrap());
        }
    }
}

#[test]
fn a_training_set_has_its_stones_and_its_mix_and_no_duplicates() {
    let (win, draw, loss) = (2.0, 1.0, 1.0);
    let plan = TrainingPlan::new(&game("5x4", 4, "gravity"), 11..=14).mix(Mix { win, draw, loss });
    let sample = |threads| plan.sample(&Solver::new().threads(threads), 60, |_| {});
    let (positions, mut minimax, mut counts) = (sample(1).unwrap(), Minimax::default(), [0; 3]);
    assert_eq!(sample(2).unwrap(), positions);
    assert_distinct(positions.iter());
    for position in &positions {
        assert!((11..=14).contains(&position.stone_count()) && position.outcome().is_none());
        counts[match minimax.solve(position).0 {
            Outcome::Win(side) => 2 * usize::from(side != position.turn()),
            Outcome::Draw => 1,
        }] += 1;
    }
    assert_eq!(counts, [30, 15, 15]);
}
