//! The solver against the published results in `data/boards.csv`.

use linesum::{Distance, Game, Outcome, Position, Question, Rules, Side, Solver};

#[test]
fn small_empty_boards_have_their_published_results() {
    let mut solved = 0;
    for row in include_str!("../data/boards.csv").lines() {
        if let [board, k, rules, result, "small", _] = row.split(',').collect::<Vec<_>>()[..] {
            let rules = Rules::from_names(rules.split_whitespace()).unwrap();
            let game = Game::new(board.parse().unwrap(), k.parse().unwrap(), rules).unwrap();
            let question = Question::default().distance(Distance::Off);
            let solution = Solver::new()
                .ask(&Position::empty(&game, Side::X), question)
                .unwrap();
            assert_eq!(
                solution.value.result().map(Outcome::name),
                Some(result),
                "{game}"
            );
            solved += 1;
        }
    }
    assert!(solved > 10);
}
