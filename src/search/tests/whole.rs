//! The search as a whole: at each width, on many threads, with tiny caches, and without its aids.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fastrand::Rng;
use rayon::prelude::*;

use super::quiet_position;
use crate::game::{Cell, Game, Outcome, Position, Side};
use crate::search::Techniques;
use crate::testing::{Minimax, game, random_game, random_position};
use crate::{Distance, FileError, Limit, Monitor, Question, SolveError, Solver, Value};

fn exact() -> Question {
    Question::default().distance(Distance::Exact)
}

fn result_only() -> Question {
    Question::default().distance(Distance::Off)
}

fn empty(board: &str, k: usize, rules: &str) -> Position {
    Position::empty(&game(board, k, rules), Side::X)
}

#[test]
fn every_choice_of_techniques_matches_minimax() {
    let mut rng = Rng::with_seed(3);
    let choices = Techniques::SWITCHES.map(|(_, switch)| Techniques::all_but(switch));
    for _ in 0..150 {
        let game = random_game(&mut rng, 30);
        let position = quiet_position(&mut rng, &game, 9);
        if position.empty_count() <= 10 {
            let (outcome, plies) = Minimax::default().solve(&position);
            for techniques in choices.into_iter().chain([Techniques::every(false)]) {
                let solution = Solver::new().techniques(techniques).ask(&position, exact());
                assert_eq!(
                    solution.unwrap().value,
                    Value::exact(outcome, plies),
                    "{position:?}"
                );
            }
        }
    }
}

#[test]
fn solves_in_a_callers_rayon_pool_do_not_pile_up_on_its_stack() {
    let (position, under_way) = (empty("13x13", 9, ""), AtomicUsize::new(0));
    let solve = |_| {
        let earlier = under_way.fetch_add(1, Relaxed);
        Solver::new().ask(&position, result_only()).unwrap();
        under_way.fetch_sub(1, Relaxed);
        earlier
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let most = pool.install(|| (0..8).into_par_iter().map(solve).max());
    assert_eq!(most, Some(0));
}

/// A nearly full board on which nobody has a threat, and the lines that are left decide the game.
/// Playing at random rarely gets there, so stones are changed until no line is whole or nearly so.
fn open_endgame(rng: &mut Rng, game: &Game, empty: usize) -> Option<Position> {
    let (shape, k) = (game.shape(), game.k());
    let mut cells: Vec<_> = shape
        .cells()
        .map(|c| Some([Side::X, Side::O][c.index() % 2]))
        .collect();
    rng.shuffle(&mut cells);
    // Lines that cross at one cell are given to one side or the other, with two gaps each.
    let centre = rng.choice(shape.cells())?;
    let mut planted = vec![centre];
    cells[centre.index()] = None;
    while cells.iter().filter(|stone| stone.is_none()).count() < empty {
        let gap = *rng.choice(&planted)?;
        let line = game.line((*rng.choice(game.lines_through(gap))?).into());
        let (side, other) = (*rng.choice(&[Side::X, Side::O])?, *rng.choice(line)?);
        for &cell in line.iter().filter(|cell| !planted.contains(cell)) {
            cells[cell.index()] = Some(side).filter(|_| cell != other);
        }
        planted.extend(Some(other).filter(|cell| cells[cell.index()].is_none()));
    }
    for _ in 0..2_000 {
        let sum = |line: &[Cell]| {
            line.iter()
                .filter_map(|c| cells[c.index()])
                .map(|side| i32::from(side.sign()))
                .sum::<i32>()
        };
        let balance = sum(&shape.cells().collect::<Vec<_>>());
        let cell = match game
            .lines()
            .find(|line| sum(line).unsigned_abs() as usize + 1 >= k)
        {
            Some(line) => *rng.choice(line)?,
            None if balance.abs() <= 1 => return Position::from_cells(game, &cells, None).ok(),
            None => rng.choice(shape.cells())?,
        };
        cells[cell.index()] = cells[cell.index()].map(|side| !side);
    }
    None
}

#[test]
fn wide_boards_match_minimax() {
    let mut rng = Rng::with_seed(4);
    for (board, k, rules) in [
        ("9x9", 5, ""),
        ("15x15", 6, ""),
        ("14x14", 7, "misere"),
        ("22x22", 9, "torus"),
        ("22x22", 9, "torus misere"),
        ("8x8x8", 8, "torus"),
    ] {
        let game = game(board, k, rules);
        let positions = std::iter::repeat_with(|| open_endgame(&mut rng, &game, 8)).take(200);
        let mut searched = 0;
        for position in positions.flatten().take(8) {
            let (outcome, plies) = Minimax::default().solve(&position);
            let solution = Solver::new().ask(&position, exact()).unwrap();
            assert_eq!(solution.value, Value::exact(outcome, plies), "{position:?}");
            assert!(plies >= 3, "{position:?}");
            searched += usize::from(solution.nodes > 10);
        }
        assert!(searched >= 3, "{game}: {searched}");
    }
    let game = game("12x9", 6, "gravity");
    let positions = std::iter::repeat_with(|| random_position(&mut rng, &game, 7));
    for position in positions
        .filter(|position| position.empty_count() <= 8)
        .take(3)
    {
        let (outcome, plies) = Minimax::default().solve(&position);
        let solution = Solver::new().ask(&position, exact()).unwrap();
        assert_eq!(solution.value, Value::exact(outcome, plies), "{position:?}");
    }
}

#[test]
fn middlegames_match_the_bare_negamax() {
    let counts = crate::tools::agree(5, 300, 16).unwrap();
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn vector_and_portable_paths_visit_the_same_nodes() {
    let portable = Techniques {
        vectors: false,
        ..Techniques::ALL
    };
    for (board, k, rules) in [
        ("5x5", 4, ""),
        ("6x6", 4, ""),
        ("8x6", 5, ""),
        ("9x9", 4, ""),
        ("13x13", 4, ""),
        ("5x4", 4, "gravity"),
        ("4x4", 3, "misere"),
    ] {
        let [with, without] = [Techniques::ALL, portable].map(|techniques| {
            let mut solver = Solver::new().threads(1).techniques(techniques);
            let solution = solver.ask(&empty(board, k, rules), result_only()).unwrap();
            (solution.value, solution.continuation, solution.nodes)
        });
        assert_eq!(with, without, "{board}");
    }
}

#[test]
fn threads_that_contend_for_a_tiny_table_agree_with_one_thread() {
    for (board, k, rules) in [
        ("7x4", 4, ""),
        ("7x7", 5, ""),
        ("6x5", 4, ""),
        ("5x4", 4, "gravity"),
        ("4x4", 3, "misere"),
    ] {
        let position = empty(board, k, rules);
        let alone = Solver::new().threads(1).ask(&position, exact()).unwrap();
        let crowd = Solver::new()
            .threads(8)
            .memory(64 << 10)
            .ask(&position, exact())
            .unwrap();
        assert_eq!(crowd.value, alone.value, "{board}");
    }
}

#[test]
fn a_search_with_no_memory_still_ends() {
    let solution = Solver::new()
        .memory(0)
        .ask(&empty("4x4", 3, ""), exact())
        .unwrap();
    assert_eq!(solution.value, Value::exact(Outcome::Win(Side::X), 5));
}

#[test]
fn a_stopped_search_says_unknown_and_poisons_nothing() {
    let monitor = Monitor::default();
    monitor.cancel();
    let unsolved = empty("15x15", 6, "");
    let solution = Solver::new().monitor(monitor).solve(&unsolved).unwrap();
    assert_eq!(
        (solution.value.result(), solution.best, solution.stopped),
        (None, None, Some(Limit::Cancelled))
    );

    let (position, mut solver) = (empty("7x4", 4, ""), Solver::new());
    let limits = (0..).map(|step| Duration::from_micros(200 * step));
    let mut attempts =
        limits.map(|limit| solver.ask(&position, exact().time_limit(limit)).unwrap());
    assert_eq!(attempts.next().unwrap().stopped, Some(Limit::Time));
    assert_eq!(
        attempts.find_map(|solution| solution.value.result()),
        Some(Outcome::Draw)
    );
}

#[test]
fn a_checkpoint_spares_the_next_solver_the_work() {
    let folder = tempfile::tempdir().unwrap();
    for (board, k, rules) in [
        ("7x4", 4, ""),
        ("7x7", 5, ""),
        ("9x9", 4, ""),
        ("5x4", 4, "gravity"),
    ] {
        let path = folder.path().join(board);
        let [first, second] = [(); 2].map(|()| {
            let mut solver = Solver::new().checkpoint(&path, Duration::MAX).unwrap();
            let solution = solver.ask(&empty(board, k, rules), result_only()).unwrap();
            solver.save_checkpoint().unwrap();
            solution
        });
        assert_eq!(second.value, first.value);
        assert!(
            second.nodes < first.nodes.min(10_000),
            "{board}: {} nodes",
            second.nodes
        );
    }
    let mut solver = Solver::new()
        .checkpoint(folder.path().join("7x4"), Duration::MAX)
        .unwrap();
    let refusal = solver.solve(&empty("7x4", 3, ""));
    assert!(matches!(
        refusal,
        Err(SolveError::File(FileError::OtherGame { .. }))
    ));
}

/// One thread repeats its search node for node. A change that is meant to leave the search alone
/// keeps these counts, and one that is meant to improve it shows here what it is worth.
#[test]
fn one_thread_visits_the_pinned_number_of_nodes() {
    let pinned = [
        ("5x5", 4, "", 33_235),
        ("7x4", 4, "", 182_743),
        ("6x5", 4, "", 5_467),
        ("7x7", 5, "", 179_746),
        ("9x9", 4, "", 2_025),
        ("13x13", 4, "", 1_730),
        ("6x4", 4, "gravity", 45_172),
        ("5x4", 3, "misere", 446_209),
        ("5x4", 4, "torus", 1_908),
    ];
    let visited = pinned.map(|(board, k, rules, _)| {
        let solution = Solver::new()
            .threads(1)
            .ask(&empty(board, k, rules), result_only());
        (board, k, rules, solution.unwrap().nodes)
    });
    assert_eq!(visited, pinned);
}
