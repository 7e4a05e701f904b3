//! The claims that need misère, against plain minimax.

use fastrand::Rng;

use super::case::{Board, until_fired};
use crate::game::{Outcome, Position, Rules, Side};
use crate::search::Techniques;
use crate::search::board::geometry::Geometry;
use crate::search::board::lanes::Portable;
use crate::testing::{Minimax, game};
use crate::value::Score;

const MISERE: Rules = Rules {
    caro: false,
    exact: false,
    renju: false,
    gravity: false,
    misere: true,
    torus: false,
};

#[test]
fn a_move_that_dominance_keeps_is_as_good_as_any() {
    until_fired(100, Some(MISERE), Techniques::ALL, |case| {
        let board = case.board.within(case.position.empty_count());
        let kept = board.undominated(board.free);
        let best = kept.cells().map(|cell| case.score_of_move(cell)).max();
        assert_eq!(best, Some(case.score()), "{:?}", case.position);
        kept != board.free && case.score() != Score::DRAW
    });
}

#[test]
fn a_side_that_pairs_its_own_lines_does_not_lose() {
    for parity in [0, 1] {
        until_fired(40 + parity, Some(MISERE), Techniques::ALL, |case| {
            let board = case.board;
            let they_pair = case
                .worker
                .avoid_by_pairing(&board, Score::ANY_WIN)
                .is_some();
            assert!(!they_pair || !case.score().is_win(), "{:?}", case.position);
            let moves = case.worker.avoid_by_pairing(&board, Score::DRAW);
            for cell in moves.unwrap_or_default().cells() {
                assert!(
                    case.score_of_move(cell) >= Score::DRAW,
                    "{:?}",
                    case.position
                );
            }
            let lines = |pairs, lines: usize| if pairs { lines } else { 0 };
            let paired = lines(they_pair, board.their_lines.len())
                .max(lines(moves.is_some(), board.my_lines.len()));
            paired >= 2 && board.free.len() % 2 == parity
        });
    }
}

#[test]
fn a_side_that_is_mirrored_does_not_win_and_loses_where_no_draw_exists() {
    let (mut rng, mut held, mut won) = (Rng::with_seed(1), 0, 0);
    for (board, k, rules) in [
        ("3x3", 3, "misere"),
        ("3x3x3", 3, "misere"),
        ("3x3", 3, "misere torus"),
        ("4x4", 3, "misere"),
        ("5x3", 3, "misere"),
        ("6x3", 3, "misere gravity"),
        ("5x4", 3, "misere gravity"),
    ] {
        let (game, mut minimax) = (game(board, k, rules), Minimax::default());
        let geometry = Geometry::new(Portable, &game, Techniques::ALL);
        for _ in 0..300 {
            // Random play is seldom symmetric, so the moves mostly come in mirrored pairs.
            let (map, mut position) = (
                rng.choice(game.symmetries()).unwrap(),
                Position::empty(&game, Side::X),
            );
            let fixed: Vec<_> = game
                .shape()
                .cells()
                .rev()
                .filter(|&cell| map.apply(cell) == cell)
                .collect();
            fixed.into_iter().for_each(|cell| _ = position.play(cell));
            while position.empty_count() > 8 && position.outcome().is_none() {
                let cell = rng.choice(position.moves().collect::<Vec<_>>()).unwrap();
                let order = if rng.u8(..4) > 0 {
                    [cell, map.apply(cell)]
                } else {
                    [map.apply(cell), cell]
                };
                order.into_iter().for_each(|cell| _ = position.play(cell));
            }
            let board = Board::new(&geometry, &position);
            if position.outcome().is_none() && board.is_mirrored(Score::ANY_WIN) {
                let (outcome, is_lost) =
                    (minimax.solve(&position).0, board.is_mirrored(Score::DRAW));
                assert_ne!(outcome, Outcome::Win(position.turn()), "{position:?}");
                assert!(!is_lost || outcome != Outcome::Draw, "{position:?}");
                (held, won) = (held + 1, won + usize::from(is_lost));
            }
        }
    }
    assert!(held > 100 && won > 10 && won < held, "{held}, {won}");
}
