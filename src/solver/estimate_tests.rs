use std::time::Duration;

use fastrand::Rng;

use crate::testing::{Minimax, random_game, random_position};
use crate::{Game, Monitor, Outcome, Position, Question, Setup, Solver};

fn gomoku_after(moves: &str) -> Position {
    Setup::from(&Game::named("gomoku").unwrap())
        .read(moves)
        .unwrap()
}

fn in_no_time() -> Question {
    Question::default().time_limit(Duration::ZERO)
}

#[test]
fn exactly_the_unknown_positions_get_estimates_and_only_losing_moves_are_called_refuted() {
    let (mut rng, mut unknown, mut refuted) = (Rng::with_seed(1), 0, 0);
    for _ in 0..300 {
        let game = random_game(&mut rng, 16);
        let position = random_position(&mut rng, &game, 9);
        let question = in_no_time().all_moves(rng.bool());
        let solution = Solver::new().threads(1).ask(&position, question).unwrap();
        let is_unknown = solution.value.result().is_none();
        assert_eq!(
            [solution.estimate.is_some(), !solution.candidates.is_empty()],
            [is_unknown; 2]
        );
        unknown += usize::from(is_unknown);
        if solution.unrefuted.is_empty() {
            continue;
        }
        assert!(
            solution
                .candidates
                .iter()
                .all(|c| solution.unrefuted.contains(&c.cell))
        );
        let mut minimax = Minimax::default();
        for cell in position
            .moves()
            .filter(|cell| !solution.unrefuted.contains(cell))
        {
            let outcome = minimax.solve(&position.after(cell).unwrap()).0;
            assert_eq!(outcome, Outcome::Win(!position.turn()), "{position:?}");
            refuted += 1;
        }
    }
    assert!(unknown > 20 && refuted > 20, "{unknown} {refuted}");
}

#[test]
fn a_forced_block_is_named_however_short_the_time() {
    let position = gomoku_after("h8 g8 i8 h7 j8 i6 k8");
    let solution = Solver::new()
        .books(false)
        .ask(&position, in_no_time())
        .unwrap();
    let json = serde_json::json!(solution);
    assert_eq!(json["result"], "unknown");
    assert_eq!(
        json["unrefuted"],
        serde_json::json!([{"name": "l8", "cell": 116}])
    );
    assert_eq!(
        (solution.candidates.len(), &json["candidates"][0]["name"]),
        (1, &"l8".into())
    );
}

#[test]
fn a_cancelled_search_still_looks_ahead_unless_estimates_are_off() {
    let (position, monitor) = (gomoku_after("h8 h7 i7 g9 i9 g7"), Monitor::default());
    monitor.cancel();
    let mut solver = Solver::new().books(false).monitor(monitor);
    assert!(solver.solve(&position).unwrap().candidates[0].line.len() > 2);
    let bare = solver
        .ask(&position, Question::default().estimates(false))
        .unwrap();
    assert!(bare.estimate.is_none() && bare.candidates.is_empty());
}
