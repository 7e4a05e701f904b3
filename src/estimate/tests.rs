//! The estimator as its callers see it, and its board against a fresh one.

use std::time::Duration;

use fastrand::Rng;

use super::board::Board;
use super::network::{Family, Network};
use super::{Candidate, Chances, Estimator};
use crate::game::{Cell, Game, Outcome, Position, Side};
use crate::limits::{Limits, Monitor};
use crate::testing::{game, quiet_position, random_game, random_position};

const MEMORY: usize = 1 << 20;

fn rank(
    position: &Position,
    moves: &[Cell],
    count: usize,
    nodes: u64,
) -> (Vec<Candidate>, Chances) {
    let monitor = Monitor::default();
    let limits = Limits::start(&monitor, None).until(nodes);
    let ranking = Estimator::new(position.game(), MEMORY).rank(position, moves, count, limits);
    assert!(monitor.nodes() <= nodes);
    (ranking.candidates, ranking.estimate)
}

/// Games of every family, and some of any shape and rules.
fn games(rng: &mut Rng) -> Vec<Game> {
    let mut games = vec![
        game("15x15", 5, ""),
        game("6x5", 5, ""),
        game("9x9", 5, "torus"),
        game("22x22", 5, ""),
        game("4x4x4", 4, ""),
        game("7x6", 4, "gravity"),
        game("4x4x4", 4, "gravity"),
        game("6x6", 4, "misere"),
    ];
    games.extend((0..60).map(|_| random_game(rng, 100)));
    games
}

fn gomoku_after(names: &str) -> Position {
    let game = game("15x15", 5, "");
    let mut position = Position::empty(&game, Side::X);
    for name in names.split_whitespace() {
        let is_named = |&cell: &Cell| game.shape().cell_name(cell) == name;
        position
            .play(game.shape().cells().find(is_named).unwrap())
            .unwrap();
    }
    position
}

#[test]
fn a_board_that_follows_moves_equals_a_fresh_one() {
    let describe = |board: &mut Board, position: &Position| {
        let mut policy = Vec::new();
        board.policy(position.moves().collect(), |_, logit| policy.push(logit));
        let threats = [Side::X, Side::O].map(|side| (board.fives(side), board.fours(side)));
        (
            board.key(),
            board.situation(),
            threats,
            board.evaluate(),
            policy,
        )
    };
    let mut rng = Rng::with_seed(1);
    for game in games(&mut rng) {
        let network = Network::built_in(Family::of(&game));
        let mut path = vec![Position::empty(&game, Side::X)];
        let mut board = Board::new(&path[0], network.clone());
        for _ in 0..game.shape().cell_count().min(150) {
            let position = path.last().unwrap();
            let cell = rng.choice(position.moves().collect::<Vec<_>>()).unwrap();
            let next = position.after(cell).unwrap();
            if next.outcome().is_none() && rng.u8(..4) > 0 {
                board.play(cell);
                path.push(next);
            } else if path.len() > 1 {
                board.undo();
                path.pop();
            }
            // Not after every move, since the network catches up only when it is asked.
            if let (Some(position), 0) = (path.last(), rng.u8(..3)) {
                let fresh = describe(&mut Board::new(position, network.clone()), position);
                assert!(describe(&mut board, position) == fresh, "{position:?}");
            }
        }
    }
}

#[test]
fn candidates_are_legal_and_in_order_in_any_game() {
    let mut rng = Rng::with_seed(2);
    for game in games(&mut rng) {
        for nodes in [0, 7, 1_000] {
            let empty = rng.usize(1..=game.shape().cell_count());
            let position = quiet_position(&mut rng, &game, empty);
            let (candidates, Chances { x, o, draw }) = rank(&position, &[], 3, nodes);
            assert_eq!(candidates.len(), position.moves().count().min(3));
            assert!(candidates.is_sorted_by(|a, b| a.chance >= b.chance && a.cell != b.cell));
            assert!(x > 0.0 && o > 0.0 && draw > 0.0 && (x + o + draw - 1.0).abs() < 1e-9);
            let expected = [x, o][position.turn() as usize] + draw / 2.0;
            assert!((candidates[0].chance - expected).abs() < 1e-9);
            for Candidate { cell, line, .. } in candidates {
                assert_eq!(line[0], cell);
                let end = (line.iter()).try_fold(position.clone(), |at, &cell| at.after(cell));
                assert!(end.is_ok(), "{line:?} in {position:?}");
            }
        }
    }
}

#[test]
fn a_win_in_one_is_taken_and_a_loss_in_one_is_avoided() {
    let mut rng = Rng::with_seed(3);
    let (mut wins, mut blocks) = (0, 0);
    for game in games(&mut rng) {
        for nodes in [0, 0, 300, 300] {
            let cells = game.shape().cell_count();
            let empty = rng.usize(cells.div_ceil(2)..=cells);
            let position = random_position(&mut rng, &game, empty);
            let (mover, best) = (position.turn(), rank(&position, &[], 1, nodes).0[0].cell);
            let outcome = |cell: Cell| position.after(cell).unwrap().outcome();
            let loses = |cell: Cell| outcome(cell) == Some(Outcome::Win(!mover));
            if game.rules().misere {
                assert!(!loses(best) || position.moves().all(loses), "{position:?}");
            } else if position.winning_cell(mover).is_some() {
                assert_eq!(outcome(best), Some(Outcome::Win(mover)), "{position:?}");
                wins += 1;
            } else if position.winning_cell(!mover).is_some() {
                assert!(position.completing_cells(!mover).has(best), "{position:?}");
                blocks += 1;
            }
        }
    }
    assert!(wins > 10 && blocks > 10, "{wins} wins and {blocks} blocks");
}

#[test]
fn an_open_three_is_stopped_and_a_double_three_is_made() {
    for (moves, good) in [
        ("h8 a1 i8 o1 j8", "g8 k8"),
        ("h8 a1 i8 o1 j9 a15 j10 o15", "j8"),
    ] {
        let position = gomoku_after(moves);
        let best = &rank(&position, &[], 1, 20_000).0[0];
        let name = position.game().shape().cell_name(best.cell);
        assert!(
            good.contains(&name) || best.chance > 0.99,
            "{name} after {moves}"
        );
    }
}

#[test]
fn only_the_given_moves_are_ranked_unless_none_is_legal() {
    let position = gomoku_after("h8 h9");
    let (filled, corner) = (position.occupied().first().unwrap(), Cell::new(0));
    let ranked = |moves: &[Cell]| rank(&position, moves, 3, 200).0;
    let candidates = ranked(&[filled, corner, Cell::new(500)]);
    assert!(candidates.len() == 1 && candidates[0].cell == corner);
    assert_eq!(ranked(&[filled]).len(), 3);
}

#[test]
fn a_finished_game_has_its_outcome_and_no_candidate() {
    let position = gomoku_after("a1 b1 a2 b2 a3 b3 a4 b4 a5");
    let (x, o, draw) = (1.0, 0.0, 0.0);
    assert_eq!(
        rank(&position, &[], 3, 100),
        (vec![], Chances { x, o, draw })
    );
}

#[test]
fn a_search_without_time_or_memory_still_names_a_move() {
    let position = gomoku_after("h8 h9");
    let (running, cancelled) = (Monitor::default(), Monitor::default());
    cancelled.cancel();
    for (monitor, time) in [(&running, Some(Duration::ZERO)), (&cancelled, None)] {
        let mut estimator = Estimator::new(position.game(), 0);
        let ranking = estimator.rank(&position, &[], 1, Limits::start(monitor, time));
        assert_eq!((ranking.candidates.len(), estimator.nodes()), (1, 0));
    }
}
