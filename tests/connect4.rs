//! The built-in book of Connect Four.

use std::time::Duration;

use linesum::{
    Budget, Distance, Game, Level, Opponent, Outcome, Position, Question, Record, Setup, Side,
    Solver, Source, Table,
};

fn after(moves: &str) -> Position {
    let mut reading = Setup::from(&Game::named("connect4").unwrap())
        .start()
        .unwrap();
    reading.play(moves).unwrap();
    reading.into_position()
}

fn empty() -> Position {
    Position::empty(&Game::named("connect4").unwrap(), Side::X)
}

#[test]
fn the_book_is_small_and_its_entries_agree() {
    let table = Table::open(concat!(env!("CARGO_MANIFEST_DIR"), "/data/connect4.book")).unwrap();
    table.verify(&Budget::default()).unwrap();
    let info = table.info().unwrap();
    assert!(info.max_ply == Some(8) && info.bytes <= 2_000_000);
}

#[test]
fn the_first_moves_have_their_published_values_without_a_search() {
    let question = Question::default()
        .all_moves(true)
        .distance(Distance::Exact);
    let solution = Solver::new().ask(&empty(), question).unwrap();
    let mut moves = solution.moves.unwrap();
    moves.sort_by_key(|m| m.cell);
    let values: Vec<_> = moves
        .iter()
        .map(|m| m.value.result().zip(m.value.plies()))
        .collect();
    let (win, loss) = (
        |plies| Some((Outcome::Win(Side::X), plies)),
        |plies| Some((Outcome::Win(Side::O), plies)),
    );
    assert_eq!(
        values,
        [loss(40), loss(42), None, win(41), None, loss(42), loss(40)]
    );
    assert!(moves.iter().all(|m| m.value.result().is_some()));
    assert_eq!(solution.source, Source::Book);

    let at_once = Question::default().time_limit(Duration::ZERO);
    let result = |mut solver: Solver| solver.ask(&after("44"), at_once).unwrap().value.result();
    assert_eq!(
        [Solver::new(), Solver::new().books(false)].map(result),
        [Some(Outcome::Win(Side::X)), None]
    );
}

#[test]
fn the_perfect_level_proves_every_reply_and_gives_up_no_result() {
    for seed in 0..4 {
        let side = [Side::X, Side::O][seed as usize % 2];
        // Far more time than it takes, so that a slow machine passes too.
        let mut perfect =
            Opponent::new(Solver::new(), Level::Perfect, seed, Duration::from_secs(60));
        let level = [Level::Easy, Level::Hard][seed as usize / 2];
        let mut rival = Opponent::new(Solver::new(), level, seed, Duration::from_millis(50));
        let worth = |outcome| match outcome {
            Outcome::Win(winner) => winner.sign() * side.sign(),
            Outcome::Draw => 0,
        };
        let (mut record, mut promised) = (Record::new(empty()), side.sign());
        while record.position().outcome().is_none() {
            let is_perfect = record.position().turn() == side;
            let reply = if is_perfect { &mut perfect } else { &mut rival }
                .reply(&record)
                .unwrap()
                .unwrap();
            if is_perfect {
                let result = worth(reply.value.result().unwrap());
                assert!(reply.proven && result >= promised, "{record:?}");
                promised = result;
            }
            record.play(reply.cell).unwrap();
        }
        assert!(
            worth(record.position().outcome().unwrap()) >= promised,
            "{record:?}"
        );
    }
}

#[test]
fn every_column_gets_its_score_past_the_book_too() {
    let game = linesum::Game::named("connect4").unwrap();
    let position = linesum::Setup::from(&game).read("44534431").unwrap();
    let question = Question::default().all_moves(true);
    let solution = Solver::new().threads(1).ask(&position, question).unwrap();
    assert_eq!(
        solution.scores().unwrap(),
        [-3, -2, 3, 3, 2, 3, 2].map(Some)
    );
}
