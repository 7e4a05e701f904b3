//! The whole solver, its proofs and its opponents against plain minimax, on endgames in which exactly k,
//! caro or renju changes what a move is worth.

use fastrand::Rng;

use crate::game::{Game, Position, Side};
use crate::solver::{Distance, Question, Solver};
use crate::testing::{Minimax, game};
use crate::{Level, Opponent, Record, Value};

const EMPTY: usize = 8;

/// A position of long runs, which leave gaps for fours and overlines, and with no win in one.
fn endgame(game: &Game, rng: &mut Rng) -> Option<Position> {
    let (mut cells, lines) = (vec![None; game.shape().cell_count()], game.lines().len());
    for _ in 0..lines {
        let side = [Side::X, Side::O][rng.usize(..2)];
        for cell in game.line(rng.usize(..lines)) {
            cells[cell.index()].get_or_insert(side);
        }
    }
    // Play the stones in a random order, each by its own side if that ends nothing.
    let mut position = Position::empty(game, [Side::X, Side::O][rng.usize(..2)]);
    while position.empty_count() > EMPTY {
        let mut moves = Vec::from_iter(position.moves());
        rng.shuffle(&mut moves);
        moves.sort_by_key(|cell| cells[cell.index()] != Some(position.turn()));
        let is_quiet =
            |next: &Position| next.outcome().is_none() && next.winning_cell(!next.turn()).is_none();
        position = (moves.into_iter().map(|cell| position.after(cell).unwrap())).find(is_quiet)?;
    }
    Some(position)
}

fn values(position: &Position) -> Vec<Value> {
    let mut minimax = Minimax::default();
    let children = position
        .moves()
        .map(|cell| minimax.solve(&position.after(cell).unwrap()));
    (children.map(|(outcome, plies)| Value::exact(outcome, plies + 1))).collect()
}

/// Calls `check` with endgames in which the rule matters, and the value of each move.
fn where_the_rule_matters(times: usize, mut check: impl FnMut(&Position, &[Value])) {
    for (board, k, rules) in [
        ("5x5", 3, "exact"),
        ("7x6", 4, "exact"),
        ("7x6", 4, "caro"),
        ("7x6", 4, "caro exact gravity"),
        ("5x5", 4, "caro torus"),
        ("6x5", 4, "caro gravity torus"),
        ("5x4", 3, "caro exact misere"),
        ("4x4x2", 3, "exact"),
        ("8x7", 5, "renju"),
        ("9x8", 5, "renju"),
    ] {
        let (game, mut rng) = (game(board, k, rules), Rng::with_seed(1));
        let ordinary = Game::new(game.shape(), k, game.rules().without_flanks()).unwrap();
        let positions = (0..4000 * times).filter_map(|_| endgame(&game, &mut rng));
        let cases = positions.filter_map(|position| {
            let cells = Vec::from_iter(game.shape().cells().map(|cell| position.stone(cell)));
            let plain = Position::from_cells(&ordinary, &cells, Some(position.turn()));
            let expected = values(&position);
            let matters = !plain.is_ok_and(|plain| values(&plain) == expected);
            matters.then_some((position, expected))
        });
        let checked = cases.take(times).map(|case| check(&case.0, &case.1));
        assert_eq!(checked.count(), times, "{game}");
    }
}

#[test]
fn every_move_has_the_value_that_minimax_gives_it() {
    let mut solver = Solver::new().threads(1);
    where_the_rule_matters(12, |position, expected| {
        for distance in [Distance::Off, Distance::Exact] {
            let question = Question::default().all_moves(true).distance(distance);
            let mut moves = solver.ask(position, question).unwrap().moves.unwrap();
            moves.sort_by_key(|m| m.cell);
            for (found, expected) in moves.iter().zip(expected) {
                assert_eq!(
                    found.value.result(),
                    expected.result(),
                    "{position:?} {found:?}"
                );
                assert!(
                    distance == Distance::Off || found.value == *expected,
                    "{position:?} {found:?}"
                );
            }
        }
    });
}

#[cfg(feature = "files")]
#[test]
fn a_proof_verifies_and_is_played_by() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut rng) = (folder.path().join("proof"), Rng::with_seed(1));
    where_the_rule_matters(4, |position, _| {
        let question = Question::default().distance(Distance::Off);
        Solver::new()
            .threads(1)
            .prove(position, question, &path)
            .unwrap();
        let table = crate::Table::open(&path).unwrap();
        let verdict = table.verify(&crate::Budget::default().threads(1));
        assert!(verdict.is_ok(), "{position:?}: {verdict:?}");
        let proof = table.proof().unwrap();
        for (us, aim) in proof.duties().into_iter().cycle().take(10) {
            let mut game = vec![position.clone()];
            while let Some(now) = game.last().filter(|now| now.outcome().is_none()) {
                let advice = (now.turn() == us).then(|| proof.advise(&game).expect("advice"));
                let any = rng.choice(Vec::from_iter(now.moves())).unwrap();
                game.push(
                    now.after(advice.and_then(|advice| advice.cell).unwrap_or(any))
                        .unwrap(),
                );
            }
            assert!(
                aim.is_met(us, game.last().unwrap().outcome().unwrap()),
                "{game:?}"
            );
        }
    });
}

#[test]
fn no_level_fouls_by_choice_and_the_perfect_one_keeps_the_result() {
    where_the_rule_matters(3, |position, expected| {
        let best = expected
            .iter()
            .max_by_key(|value| value.preference(position.turn()));
        let has_choice = position.forbidden().count() < expected.len();
        for &level in Level::ALL {
            let mut opponent =
                Opponent::new(Solver::new().threads(1), level, 1, Opponent::THINKING_TIME);
            let cell = opponent
                .reply(&Record::new(position.clone()))
                .unwrap()
                .unwrap()
                .cell;
            assert!(
                position.foul_at(cell).is_none() || !has_choice,
                "{position:?} {level}"
            );
            let value = expected[position.moves().position(|other| other == cell).unwrap()];
            assert!(
                level != Level::Perfect || value.result() == best.unwrap().result(),
                "{position:?}"
            );
        }
    });
}
