//! The moves that the solver cannot tell apart in the time that it has.

use super::clock::Clock;
use crate::game::{Cell, Outcome, Position};
use crate::params::play::{DISTANCE, EQUALS, REFUTATIONS, RESULT};
use crate::solver::{Distance, MoveValue, Solution, SolveError, Solver, Value};
use crate::value::Score;

/// The moves of a game that is not over, in reading order, that are not proven worse than another.
/// There is always one.
pub(super) fn shortlist(
    solver: &mut Solver,
    position: &Position,
    clock: Clock,
) -> Result<Vec<MoveValue>, SolveError> {
    let mut ask = |percent, distance, all_moves| {
        let question = clock.share(percent).question();
        solver.ask(position, question.distance(distance).all_moves(all_moves))
    };

    let mut known = ask(RESULT, Distance::Off, false)?;
    if known.best.is_none() {
        known = ask(REFUTATIONS, Distance::Off, true)?;
    }
    if known.best.is_some() && !known.value.is_exact() {
        let hurried = ask(DISTANCE, Distance::Exact, false)?;
        if hurried.best.is_some() {
            known = hurried;
        }
    }

    let value = known.value;
    let valued = |cell| MoveValue { cell, value };
    let mut moves = match known.best {
        None => unrefuted(known),
        Some(best) if value.is_exact() => {
            let distance = value.plies().map_or(Distance::Off, |_| Distance::Exact);
            let equals = equals(ask(EQUALS, distance, true)?, value);
            equals.chain([best]).map(valued).collect()
        }
        // Any move that is proven to win makes progress, since the board fills.
        Some(best) if value.result() == Some(Outcome::Win(position.turn())) => {
            vec![valued(best)]
        }
        // Every move loses, and which holds out longest is not known.
        Some(_) => position.moves().map(valued).collect(),
    };
    moves.sort_by_key(|m| m.cell);
    moves.dedup();
    Ok(moves)
}

fn equals(solution: Solution, value: Value) -> impl Iterator<Item = Cell> {
    let moves = solution.moves.into_iter().flatten();
    moves.filter(move |m| m.value == value).map(|m| m.cell)
}

/// The moves of an unsolved position that are proven not to lose; failing those, the moves that
/// are not proven to lose.
fn unrefuted(solution: Solution) -> Vec<MoveValue> {
    let turn = solution.position.turn();
    let promise = |m: &MoveValue| {
        let bounds = m.value.bounds(turn);
        (
            bounds.lower.max(-Score::ANY_WIN),
            bounds.upper.min(Score::DRAW),
        )
    };
    let mut moves = solution.moves.unwrap_or_default();
    let most = moves.iter().map(promise).max();
    moves.retain(|m| Some(promise(m)) == most);
    moves
}
