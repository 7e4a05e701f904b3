//! Games in which both sides leave a proof. Whatever is then called proven must be true.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use crate::testing::{game, quiet_position};
use crate::{
    Distance, Game, Level, Opponent, Outcome, Position, Question, Record, Reply, Side, Solver,
    Table,
};

/// Checks all that a reply claims against a search that knows no proof.
fn assert_true(reply: Reply, position: &Position, judge: &mut Solver) {
    let mut result = |position: &Position| {
        let question = Question::default().distance(Distance::Off);
        judge
            .ask(position, question)
            .unwrap()
            .value
            .result()
            .unwrap()
    };
    let after = result(&position.after(reply.cell).unwrap());
    let is_true = reply.value.result().is_none_or(|claimed| claimed == after)
        && [Side::X, Side::O]
            .iter()
            .all(|&side| !reply.value.cannot_win(side) || after != Outcome::Win(side))
        && (!reply.proven || after == result(position));
    assert!(is_true, "{reply:?} in {position:?}");
}

#[test]
fn a_forcing_sequence_is_dropped_once_the_game_leaves_it() {
    let start = Position::empty(&Game::named("qubic").unwrap(), Side::X);
    let moves = "a1:1 d2:1 b1:1 b2:2 d1:1 c2:2 a4:1 c1:1 b3:1 b2:1 d4:4 c2:1";
    let record = Record::with_moves(start.clone(), start.read_moves(moves).unwrap()).unwrap();
    let mut opponent = Opponent::new(Solver::new(), Level::Perfect, 0, Opponent::THINKING_TIME);
    let hint = opponent.hint(&record).unwrap().unwrap();
    assert_ne!(hint.value.result(), Some(Outcome::Win(Side::X)));
    assert_true(hint, record.position(), &mut Solver::new());
}

#[test]
fn nothing_false_is_claimed_when_both_sides_stray() {
    let (mut rng, file) = (Rng::with_seed(1), tempfile::NamedTempFile::new().unwrap());
    // Between them: forcing sequences, pairs, shields, following up, dead ends and plain answers.
    for (board, k, rules, empty) in [
        ("4x4", 3, "", 16),
        ("5x5", 4, "", 21),
        ("6x5", 4, "", 24),
        ("7x6", 4, "", 24),
        ("5x4", 4, "torus", 16),
        ("5x4", 4, "gravity", 20),
        ("6x4", 4, "gravity", 20),
        ("4x4", 3, "gravity", 16),
        ("4x3", 3, "misere", 12),
        ("4x4", 4, "misere gravity", 14),
    ] {
        let game = game(board, k, rules);
        let (mut judge, mut claims) = (Solver::new().threads(1), 0);
        for _ in 0..3 {
            let start = quiet_position(&mut rng, &game, empty);
            let question = Question::default().distance(Distance::Off);
            judge.prove(&start, question, file.path()).unwrap();
            let solver = Solver::new().table(Arc::new(Table::open(file.path()).unwrap()));
            // With no time to search, the claims are the proof's.
            let mut opponent = Opponent::new(solver, Level::Perfect, 0, Duration::ZERO);
            for _ in 0..12 {
                let mut record = Record::new(start.clone());
                while let Some(reply) = opponent.reply(&record).unwrap() {
                    let position = record.position().clone();
                    let hint = opponent.hint(&record).unwrap().unwrap();
                    assert_true(reply, &position, &mut judge);
                    assert_true(hint, &position, &mut judge);
                    claims += usize::from(reply.proven);
                    // Passing up a win in one leaves a proof while seeming to keep to it.
                    let ends = position.after(reply.cell).unwrap().outcome().is_some();
                    let strays = rng.u8(..10) < if ends { 8 } else { 2 };
                    let makes_threat = |&cell: &_| {
                        let threats = |at: &Position| at.completing_cells(position.turn()).len();
                        threats(&position.after(cell).unwrap()) > threats(&position)
                    };
                    let threats: Vec<_> = position.moves().filter(makes_threat).collect();
                    let stray = (rng.choice(threats).filter(|_| ends))
                        .or_else(|| rng.choice(position.moves().collect::<Vec<_>>()));
                    record
                        .play(stray.filter(|_| strays).unwrap_or(reply.cell))
                        .unwrap();
                }
            }
        }
        assert!(claims > 20, "{game}: {claims}");
    }
}
