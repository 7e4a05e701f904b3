use std::time::Duration;

use crate::{Distance, Game, Level, Opponent, Position, Question, Record, Side, Solver};

#[test]
fn what_is_built_in_serves_its_own_rules_alone() {
    let built_in = |rules| super::Oracles::built_in(&crate::testing::game("4x4x4", 4, rules), 0).0;
    assert!(built_in("").is_some() && built_in("gravity").is_none());
}

#[test]
fn a_win_in_one_is_taken_whatever_is_built_in() {
    for (name, moves, win) in [
        ("gomoku", "h8 i7 g8 h9 f9 g10 i8 j8 f8 a1", "e8"),
        ("qubic", "a1:1 b2:2 b1:1 c3:2 c1:1 d3:4", "d1:1"),
    ] {
        let start = Position::empty(&Game::named(name).unwrap(), Side::X);
        let record = Record::with_moves(start.clone(), start.read_moves(moves).unwrap()).unwrap();
        let win = record.position().read_moves(win).unwrap();
        let mut opponent = Opponent::new(Solver::new(), Level::Perfect, 0, Duration::ZERO);
        let reply = opponent.reply(&record).unwrap().unwrap();
        assert_eq!(
            (reply.cell, reply.value.plies()),
            (win[0], Some(1)),
            "{name}"
        );
        let question = Question::default().distance(Distance::Off);
        let solution = Solver::new().ask(record.position(), question).unwrap();
        assert_eq!(solution.continuation, win, "{name}");
    }
}
