//! The claims that need gravity, against plain minimax.

use std::collections::HashSet;

use fastrand::Rng;

use super::case::{Board, Case, Generator, until_fired, until_fired_in, until_fired_on};
use crate::game::{Cell, Game, Outcome, Position, Rules, Side};
use crate::search::gravity::board::GravityBoard;
use crate::search::gravity::follow_up::FollowUp;
use crate::search::gravity::zone::Verdict;
use crate::search::shortcuts::tactics::Tactics;
use crate::search::{Answer, Techniques};
use crate::solver::{Distance, Question, Solver};
use crate::testing::{Minimax, game, play_randomly, quiet_position};
use crate::value::{Score, Value};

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
                if let Some(follow_up) = relevant.followed_up(goal, board.their_threats()) {
                    let bound = follow_up.score;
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

/// A game whose endings are often quiet.
fn roomy_game(rng: &mut Rng, _: usize) -> Game {
    let board = rng
        .choice(["5x4", "4x5", "6x4", "5x5", "4x6", "4x2x3", "4x1x2x3"])
        .unwrap();
    game(
        board,
        4,
        ["gravity torus", "gravity"][rng.usize(..5).min(1)],
    )
}

/// Goals of every kind: with and without a deadline, for either side.
fn goals(board: &Board) -> impl Iterator<Item = Score> {
    let wins = (3..board.free.len()).map(|plies| Score::win_at(board.stone_count() + plies));
    (wins.chain([Score::ANY_WIN])).flat_map(|win| [win, win.denied()])
}

/// The search's verdict, unless tactics leave nothing to search.
fn verdict(case: &mut Case, board: &Board, goal: Score) -> Option<Verdict<1, 2>> {
    match board.tactics(goal, board.their_threats()) {
        Tactics::Open(moves) => case.worker.verdict(board, goal, moves).ok(),
        Tactics::Decided(_) => None,
    }
}

/// Checks a verdict on its position, and on others that differ only outside its zone. Says whether
/// one of those has another score.
fn check_zone(case: &mut Case, verdict: Verdict<1, 2>, rng: &mut Rng) -> bool {
    let (
        position,
        Verdict {
            score,
            witness,
            zone,
        },
    ) = (case.position, verdict);
    let (game, turn) = (position.game(), position.turn());
    let prover = if witness.is_some() { turn } else { !turn };
    let spare = Vec::from_iter((position.occupied() - zone.cells.resized()).cells());
    let mut stones = Vec::from_iter(game.shape().cells().map(|cell| position.stone(cell)));
    let mut differs = false;
    for _ in 0..=4 * spare.len() {
        let is_dead = |line: &[Cell]| {
            (line.iter()).any(|&cell| stones[cell.index()] == Some(prover) || witness == Some(cell))
        };
        let mut lines = game.lines().enumerate();
        if lines.all(|(index, line)| !zone.lines.has_index(index) || is_dead(line))
            && let Ok(other) = Position::from_cells(game, &stones, Some(turn))
            && other.outcome().is_none()
        {
            let holds = match witness {
                Some(cell) => -case.score_of(&other.after(cell).unwrap()) >= score,
                None => case.score_of(&other) <= score,
            };
            assert!(holds, "{verdict:?} of {position:?} in {other:?}");
            differs |= case.score_of(&other) != case.score();
        }
        stones = Vec::from_iter(game.shape().cells().map(|cell| position.stone(cell)));
        for _ in 0..rng.usize(..=2.min(spare.len())) {
            let [a, b] = [(); 2].map(|()| spare[rng.usize(..spare.len())].index());
            stones.swap(a, b);
        }
    }
    differs
}

#[test]
fn a_verdict_holds_in_every_position_that_has_its_zone() {
    let mut rng = Rng::with_seed(1);
    until_fired_in(200, roomy_game, Techniques::ALL, |case| {
        let board = case.board;
        let goal = rng.choice(Vec::from_iter(goals(&board))).unwrap();
        verdict(case, &board, goal).is_some_and(|verdict| check_zone(case, verdict, &mut rng))
    });
}

/// An unfinished position in which two columns are left low, with room for threats in them.
fn uneven_position(rng: &mut Rng, game: &Game, empty: usize) -> Position {
    let stride = game.shape().last_stride();
    let low = [(); 2].map(|()| rng.usize(..stride));
    let is_room = |cell: Cell| cell.index() < 3 * stride && low.contains(&(cell.index() % stride));
    let leaves_room = |child: &Position| !child.occupied().cells().any(is_room);
    play_randomly(rng, Position::empty(game, Side::X), empty, leaves_room)
}

/// Checks the bound and the zone of each cover that `counts`.
fn check_covers(times: usize, counts: impl Fn(&Board, &FollowUp<1, 2>) -> bool) {
    let mut rng = Rng::with_seed(1);
    let game = |rng: &mut Rng, _| {
        let boards = [
            ("5x4", 4),
            ("4x6", 4),
            ("5x5", 4),
            ("4x2x3", 4),
            ("3x6", 3),
            ("4x4", 3),
        ];
        let (board, k) = rng.choice(boards).unwrap();
        game(board, k, "gravity")
    };
    let generators = [uneven_position as Generator; 16];
    until_fired_on(times, game, &generators, Techniques::ALL, |case| {
        let (board, mut fired) = (case.board, false);
        for goal in goals(&board) {
            let relevant = board.within(board.plies_for(goal));
            if let Some(follow_up) = relevant.followed_up(goal, board.their_threats())
                && counts(&relevant, &follow_up)
            {
                assert!(case.score() <= follow_up.score && follow_up.score < goal);
                let verdict = GravityBoard::new(&board).by_following_up(goal, &follow_up);
                check_zone(case, verdict, &mut rng);
                fired = true;
            }
        }
        fired
    });
}

#[test]
fn a_baseinverse_stops_the_lines_through_both_its_cells() {
    check_covers(40, |board, FollowUp { cover, .. }| {
        (cover.pairs().iter()).any(|&[_, second]| board.playable().has(second))
    });
}

#[test]
fn an_aftereven_stops_the_lines_on_top_of_it() {
    check_covers(10, |board, FollowUp { cover, threats, .. }| {
        let out_of_reach = cover.claimed | board.geometry.over.union(*threats);
        let is_left = |line| !board.free_cells_of(line).meets(out_of_reach);
        cover.pairs().is_empty() && board.my_lines.indices().any(is_left)
    });
}

#[test]
fn a_before_stops_the_lines_on_top_of_it() {
    check_covers(10, |board, FollowUp { cover, .. }| {
        (cover.pairs().iter()).any(|&[_, second]| !board.playable().has(second))
    });
}

#[test]
fn a_side_that_is_followed_up_to_two_ceilings_does_not_win() {
    check_covers(10, |board, follow_up| {
        (follow_up.threats - board.geometry.claimeven[0]).len() == 2
    });
}

/// Checks each pair that settles a position, on positions that have one that `counts`.
fn check_pairs(times: usize, counts: impl Fn(&Board, [Cell; 2], Verdict<1, 2>) -> bool) {
    let mut rng = Rng::with_seed(1);
    until_fired_in(times, roomy_game, Techniques::ALL, |case| {
        let (board, mut fired) = (case.board, false);
        let goal = rng.choice([Score::ANY_WIN, Score::DRAW]).unwrap();
        let Tactics::Open(moves) = board.tactics(goal, board.their_threats()) else {
            return false;
        };
        for cell in moves.cells() {
            if let Some(after) = verdict(case, &board.after(cell), goal.denied())
                && let Some(reply) = after.witness
                && let Some(paired) =
                    GravityBoard::new(&board).paired([cell, reply], -after.score, after.zone)
            {
                check_zone(case, paired, &mut rng);
                fired |= counts(&board, [cell, reply], after);
            }
        }
        fired
    });
}

#[test]
fn a_claimeven_that_refutes_one_move_refutes_all() {
    check_pairs(20, |board, [mine, theirs], after| {
        let only_theirs = board.lines_through(theirs) - board.lines_through(mine);
        after.zone.lines.meets(only_theirs & board.my_lines)
    });
}

#[test]
fn a_vertical_or_a_baseinverse_that_refutes_one_move_refutes_all() {
    for is_playable in [false, true] {
        check_pairs(20, |board, [mine, theirs], after| {
            let both = board.lines_through(theirs) & board.lines_through(mine);
            board.playable().has(theirs) == is_playable
                && after.zone.lines.meets(both & board.my_lines)
        });
    }
}

/// A zone that claims too much shows only in another position, so this asks about all of them.
#[test]
fn one_table_of_zones_gives_every_position_of_a_small_game_its_score() {
    let (game, mut minimax) = (game("4x3", 4, "gravity"), Minimax::default());
    let mut positions = vec![Position::empty(&game, Side::X)];
    let mut seen = HashSet::new();
    for index in 0.. {
        let Some(position) = positions.get(index).cloned() else {
            break;
        };
        let children = position.moves().map(|cell| position.after(cell).unwrap());
        positions.extend(children.filter(|child| seen.insert(child.to_string())));
    }
    // Draws come first, since a false one is what a weak zone would hand on.
    positions.sort_by_cached_key(|position| minimax.solve(position).0 != Outcome::Draw);
    for techniques in [Techniques::ALL, Techniques::all_but(|t| &mut t.follow_up)] {
        let mut solver = Solver::new().threads(1).techniques(techniques);
        for position in &positions {
            let (outcome, plies) = minimax.solve(position);
            let question = Question::default().distance(Distance::Exact);
            let value = solver.ask(position, question).unwrap().value;
            assert_eq!(value, Value::exact(outcome, plies), "{position:?}");
        }
    }
}

/// Longer games nest pairs, and one table serves many positions and goals.
#[test]
fn one_table_of_zones_gives_related_positions_their_scores() {
    let mut rng = Rng::with_seed(1);
    for (board, k, rules) in [
        ("5x4", 4, "gravity"),
        ("4x5", 4, "gravity"),
        ("5x5", 4, "gravity"),
        ("4x5", 4, "gravity torus"),
        ("4x2x3", 4, "gravity"),
    ] {
        let (game, mut minimax) = (game(board, k, rules), Minimax::default());
        let mut solver = Solver::new().threads(1);
        let start = quiet_position(&mut rng, &game, 15);
        for _ in 0..150 {
            let mut position = start.clone();
            for _ in 0..rng.usize(..6) {
                let cell = rng.choice(Vec::from_iter(position.moves()));
                _ = cell.map(|cell| position.play(cell));
            }
            let (outcome, plies) = minimax.solve(&position);
            let question = Question::default().distance(Distance::Exact);
            let value = solver.ask(&position, question).unwrap().value;
            assert_eq!(value, Value::exact(outcome, plies), "{position:?}");
        }
    }
}

#[test]
fn the_network_changes_no_result_of_score_four_and_saves_nodes() {
    let (game, mut rng) = (game("4x4x4", 4, "gravity"), Rng::with_seed(1));
    let mut log_nodes = [0.0; 2];
    for _ in 0..60 {
        let position = quiet_position(&mut rng, &game, 36);
        let [guided, plain] =
            [Techniques::ALL, Techniques::all_but(|t| &mut t.network)].map(|techniques| {
                let question = Question::default().distance(Distance::Off).estimates(false);
                let mut solver = Solver::new().threads(1).techniques(techniques);
                solver.ask(&position, question.node_limit(500_000)).unwrap()
            });
        let results = guided.value.result().zip(plain.value.result());
        assert!(results.is_none_or(|(a, b)| a == b), "{position:?}");
        log_nodes[0] += (guided.nodes as f64).log2();
        log_nodes[1] += (plain.nodes as f64).log2();
    }
    assert!(log_nodes[0] + 15.0 < log_nodes[1], "{log_nodes:?}");
}
