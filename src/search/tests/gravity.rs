//! The claims that need gravity, against plain minimax.

use super::case::{Board, until_fired};
use crate::game::Rules;
use crate::search::{Answer, Techniques};
use crate::value::Score;

const GRAVITY: Rules = Rules {
    caro: false,
    exact: false,
    renju: false,
    gravity: true,
    misere: false,
    torus: false,
};

/// Checks following up against every goal, on positions where it denies one that `counts`.
fn check_following_up(times: usize, counts: impl Fn(&Board, Score) -> bool) {
    until_fired(times, Some(GRAVITY), Techniques::ALL, |case| {
        let (board, mut fired) = (case.board, false);
        for plies in 1..=board.free.len() {
            let (relevant, win) = (
                board.within(plies),
                Score::win_at(board.stone_count() + plies),
            );
            for goal in [win, win.denied()] {
                if let Some(bound) = relevant.follow_up(goal, board.their_threats()) {
                    assert!(
                        case.score() <= bound && bound < goal,
                        "{:?} {goal:?}",
                        case.position
                    );
                    fired |= counts(&relevant, goal);
                }
            }
        }
        fired
    });
}

#[test]
fn a_side_that_is_followed_up_does_not_win() {
    check_following_up(200, |board, _| !board.my_lines.is_empty());
}

#[test]
fn a_side_that_is_followed_up_to_a_ceiling_does_not_win() {
    check_following_up(20, |board, _| {
        board.free.len() % 2 == 1 && !board.my_lines.is_empty()
    });
}

#[test]
fn following_up_wins_in_time() {
    check_following_up(100, |_, goal| !goal.is_win());
    check_following_up(20, |board, goal| {
        !goal.is_win() && board.their_threats().is_empty()
    });
    check_following_up(10, |board, goal| {
        !goal.is_win() && goal.deadline() < board.geometry.cell_count
    });
}

#[test]
fn a_fail_soft_bound_is_true_and_its_move_scores_it() {
    until_fired(100, Some(GRAVITY), Techniques::ALL, |case| {
        let (board, mut fired) = (case.board, false);
        let early = Score::win_at(board.stone_count() + 5);
        for goal in [Score::ANY_WIN, Score::DRAW, early, early.denied()] {
            let answer = case.worker.negamax(&board, goal).unwrap();
            assert_eq!(
                answer != Answer::Missed,
                case.score() >= goal,
                "{:?}",
                case.position
            );
            let (key, map) = board.key();
            let bounds = case.worker.caches.recall_bounds(&key);
            match bounds.bounds.deciding(goal) {
                Some(lower) if lower >= goal => {
                    assert!(
                        case.score_of_move(bounds.witness(map)) >= lower,
                        "{:?}",
                        case.position
                    );
                    fired |= lower > goal;
                }
                Some(upper) => assert!(case.score() <= upper, "{:?}", case.position),
                None => {}
            }
        }
        fired
    });
}
