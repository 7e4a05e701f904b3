use fastrand::Rng;

use std::sync::Arc;

use super::*;
use crate::container::{Destination, Kind};
use crate::game::Side;
use crate::table::Table;
use crate::table::book::{Verdict, position_with};
use crate::testing::{Minimax, game, random_game, random_position};
use crate::{Budget, Outcome};

fn true_value(minimax: &mut Minimax, position: &Position) -> Value {
    let (outcome, plies) = minimax.solve(position);
    Value::exact(outcome, plies)
}

/// Checks the value, every move's value and the continuation against minimax.
fn assert_exact(solver: &mut Solver, minimax: &mut Minimax, position: &Position) {
    for all_moves in [false, true] {
        let question = Question::default().distance(Distance::Exact);
        let solution = solver.ask(position, question.all_moves(all_moves)).unwrap();
        assert_eq!(
            solution.value,
            true_value(minimax, position),
            "{position:?}"
        );
        assert_eq!(solution.best.is_some(), position.outcome().is_none());
        let mut line = position.clone();
        for &cell in &solution.continuation {
            let before = true_value(minimax, &line);
            line.play(cell).unwrap();
            let after = true_value(minimax, &line).one_ply_earlier();
            assert_eq!(after, before, "{position:?}");
        }
        for m in solution.moves.iter().flatten() {
            let child = true_value(minimax, &position.after(m.cell).unwrap());
            assert_eq!(m.value, child.one_ply_earlier(), "{position:?} {m:?}");
        }
    }
}

#[test]
fn every_tic_tac_toe_position_matches_minimax() {
    let game = game("3x3", 3, "");
    let (mut solver, mut minimax) = (Solver::new(), Minimax::default());
    let mut legal = 0;
    for digits in 0..3_usize.pow(9) {
        let stone = |i| [None, Some(Side::X), Some(Side::O)][digits / 3_usize.pow(i) % 3];
        let cells: Vec<_> = (0..9).map(stone).collect();
        for turn in [Side::X, Side::O] {
            if let Ok(position) = Position::from_cells(&game, &cells, Some(turn)) {
                assert_exact(&mut solver, &mut minimax, &position);
                legal += 1;
            }
        }
    }
    assert_eq!(
        legal,
        2 * 5478,
        "those that X started, and those that O did"
    );
}

#[test]
fn random_endgames_match_minimax() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..400 {
        let game = random_game(&mut rng, 48);
        let position = random_position(&mut rng, &game, 9);
        if position.empty_count() <= 11 {
            assert_exact(&mut Solver::new(), &mut Minimax::default(), &position);
        }
    }
}

#[test]
fn a_false_entry_in_a_book_is_caught_by_its_successors_or_by_a_search() {
    let (file, budget) = (tempfile::NamedTempFile::new().unwrap(), Budget::default());
    let plan = BookPlan::new(&game("3x3", 3, ""), 3, &budget).unwrap();
    let table = plan.build(file.path(), None, &budget).unwrap();
    let true_book = table.book().unwrap();
    for (stones, is_move_false) in [(1, false), (1, true), (3, false), (3, true)] {
        let mut book = true_book.clone();
        let ply = &mut book.plies[stones];
        let position = position_with(&book.game, ply.stones(0)).unwrap();
        let worth = |cell| Minimax::default().solve(&position.after(cell).unwrap());
        let best = worth(ply.findings[0].best);
        match is_move_false {
            true => ply.findings[0].best = position.moves().find(|&c| worth(c) != best).unwrap(),
            false => {
                ply.findings[0].verdict =
                    Verdict::of(Value::exact(Outcome::Win(Side::O), 1), &position)
            }
        }
        if stones == 3 {
            book.back_up();
        }
        book.write(Kind::Book, &Destination::check(file.path()).unwrap())
            .unwrap();
        let forged = Table::open(file.path()).unwrap();
        assert_eq!(forged.verify(&budget).is_ok(), stones == 3);
        assert_eq!(
            forged.verify_leaves(usize::MAX, 0, &budget).is_ok(),
            stones == 1
        );
    }
}

#[test]
fn a_search_that_meets_a_books_later_positions_is_exact_and_shorter() {
    let (file, budget) = (
        tempfile::NamedTempFile::new().unwrap(),
        Budget::default().threads(1),
    );
    let (mut rng, question) = (
        Rng::with_seed(3),
        Question::default().distance(Distance::Exact),
    );
    let mut nodes = [0, 0];
    for (board, k, rules) in [("4x4", 4, "gravity"), ("4x3", 3, "misere"), ("4x3", 3, "")] {
        let game = game(board, k, rules);
        let plan = BookPlan::new(&game, 1, &budget).unwrap().later(60);
        let table = Arc::new(plan.build(file.path(), None, &budget).unwrap());
        table.verify(&budget).unwrap();
        let (book, mut minimax) = (table.book().unwrap(), Minimax::default());
        assert_eq!(book.leaves().count(), book.plies[1].len() + 60);
        for _ in 0..60 {
            let empty = game.shape().cell_count() - rng.usize(2..=4);
            let position = random_position(&mut rng, &game, empty);
            if book.value(&position).is_none() && !book.ahead_of(&position).is_empty() {
                let with_book = || Solver::new().threads(1).table(table.clone());
                assert_exact(&mut with_book(), &mut minimax, &position);
                for (nodes, mut solver) in nodes
                    .iter_mut()
                    .zip([with_book(), Solver::new().threads(1)])
                {
                    *nodes += solver
                        .ask(&position, question.all_moves(true))
                        .unwrap()
                        .nodes;
                }
            }
        }
    }
    assert!(nodes[0] < nodes[1], "{nodes:?}");
}
