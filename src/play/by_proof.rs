//! Moves that a saved proof gives without a search.

use fastrand::Rng;

use super::Record;
use super::clock::Clock;
use super::lookahead::{Sight, keep_likeliest};
use crate::game::{Cell, Outcome, Position};
use crate::oracle::{Entry, Oracles};
use crate::params::play::LOOK_FOR_BETTER;
use crate::solver::{Distance, MoveValue, SolveError, Solver};
use crate::value::Value;

/// What the oracles show of a game's last move, and of the moves that they advise in its place.
pub(super) fn proven_moves(
    oracles: &Oracles,
    game: &[Position],
) -> Result<Vec<(Cell, Value)>, SolveError> {
    let [.., before, after] = game else {
        return Ok(Vec::new());
    };
    let mut moves = Vec::new();
    if let Some(advice) = oracles.advise(&game[..game.len() - 1]) {
        moves.extend(advised(before, advice).map(|cell| (cell, advice.value)));
    }
    // A game that has left a strategy can come back to one of its positions.
    let played = (after.occupied() - before.occupied()).first();
    for (entry, _) in oracles.look_up(after, &mut Vec::new, || true)? {
        moves.extend(played.map(|cell| (cell, entry.value.one_ply_earlier())));
    }
    Ok(moves)
}

fn advised(position: &Position, advice: Entry) -> impl Iterator<Item = Cell> {
    (position.moves()).filter(move |&cell| advice.best.is_none_or(|advised| advised == cell))
}

/// The moves that a proof allows in a game that has kept to it.
pub(super) fn moves_by_proof(
    solver: &mut Solver,
    record: &Record,
    clock: Clock,
    rng: &mut Rng,
) -> Result<Option<Vec<MoveValue>>, SolveError> {
    let (position, turn) = (record.position(), record.position().turn());
    let Some(advice) = solver.oracles(position.game())?.advise(record.positions()) else {
        return Ok(None);
    };
    let mut value = advice.value;
    if value.result().is_none() {
        let question = Clock::start(clock.left().min(LOOK_FOR_BETTER)).question();
        let solution = solver.ask(position, question.distance(Distance::Off))?;
        value = match (solution.best, solution.value) {
            (Some(cell), value) if value.result() == Some(Outcome::Win(turn)) => {
                return Ok(Some(vec![MoveValue { cell, value }]));
            }
            (_, value) if value.cannot_win(turn) => Value::exact(Outcome::Draw, 0),
            _ => Value::no_win_for(!turn),
        };
    }
    let mut cells: Vec<_> = advised(position, advice).collect();
    if cells.len() > 1 {
        keep_likeliest(position, &mut cells, Sight::SHALLOW, clock, rng);
    }
    let moves: Vec<_> = cells
        .into_iter()
        .map(|cell| MoveValue { cell, value })
        .collect();
    Ok(Some(moves).filter(|moves| !moves.is_empty()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use super::*;
    use crate::testing::game;
    use crate::{Game, Level, Opponent, Position, Question, Side, Table};

    /// Plays a game out, and returns it. The perfect level has no time to search.
    fn play(
        perfect: &mut Opponent,
        side: Side,
        mut record: Record,
        mut other: impl FnMut(&Record) -> crate::Cell,
    ) -> Record {
        while record.position().outcome().is_none() {
            let cell = match record.position().turn() == side {
                true => perfect.reply(&record).unwrap().unwrap().cell,
                false => other(&record),
            };
            record.play(cell).unwrap();
        }
        record
    }

    #[test]
    fn the_shipped_proof_wins_a_thousand_games_of_qubic() {
        let qubic = Game::named("qubic").unwrap();
        let mut perfect = Opponent::new(Solver::new(), Level::Perfect, 0, Duration::ZERO);
        let mut hard = Opponent::new(Solver::new(), Level::Hard, 0, Duration::from_millis(50));
        let mut longest = 0;
        for seed in 0..1000 {
            let mut rng = Rng::with_seed(seed);
            hard.set_seed(seed);
            let first = if seed % 3 == 0 { Side::O } else { Side::X };
            let start = Record::new(Position::empty(&qubic, first));
            // The hard level opens at random too, so that the games differ.
            let record = play(&mut perfect, first, start, |record| {
                match seed % 2 == 0 && record.moves().len() > 3 {
                    true => hard.reply(record).unwrap().unwrap().cell,
                    false => rng
                        .choice(record.position().moves().collect::<Vec<_>>())
                        .unwrap(),
                }
            });
            assert_eq!(
                record.position().outcome(),
                Some(Outcome::Win(first)),
                "{record:?}"
            );
            longest = longest.max(record.moves().len());
        }
        assert!(longest > 20, "the opponents put up a fight");
    }

    #[test]
    fn a_drawing_proof_never_loses_and_takes_a_win_that_is_offered() {
        let (file, start) = (
            tempfile::NamedTempFile::new().unwrap(),
            Position::empty(&game("5x5", 4, ""), Side::X),
        );
        Solver::new()
            .prove(&start, Question::default(), file.path())
            .unwrap();
        let table = Arc::new(Table::open(file.path()).unwrap());
        let opponent =
            |time| Opponent::new(Solver::new().table(table.clone()), Level::Perfect, 0, time);
        let mut hard = Opponent::new(Solver::new(), Level::Hard, 0, Duration::from_millis(50));
        for (seed, side) in (0..20).zip([Side::X, Side::O].into_iter().cycle()) {
            hard.set_seed(seed);
            let record = play(
                &mut opponent(Duration::ZERO),
                side,
                Record::new(start.clone()),
                |record| hard.reply(record).unwrap().unwrap().cell,
            );
            assert_ne!(record.position().outcome(), Some(Outcome::Win(!side)));
        }
        let first_free = |record: &Record| record.position().moves().next().unwrap();
        let record = play(
            &mut opponent(Opponent::THINKING_TIME),
            Side::X,
            Record::new(start),
            first_free,
        );
        assert_eq!(record.position().outcome(), Some(Outcome::Win(Side::X)));
    }
}
