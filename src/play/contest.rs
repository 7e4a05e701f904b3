//! Choosing an unproven move on a wide board.
//!
//! MCTS ranks the moves. The solver then tests the best, and a move that it proves to lose gives way
//! to the next. Nothing but a proof is ever reported as a value.

use super::clock::Clock;
use crate::game::{Cell, Outcome, Position};
use crate::solver::{Distance, MoveValue, SolveError, Solver, Value};

// Shares of the thinking time, in percent.
const RESULT: u32 = 35;
const SCOUTING: u32 = 40;
const TESTING: u32 = 20;
/// A move's share of what is left for testing, so that the next one gets a test too.
const ONE_TEST: u32 = 70;

/// The move for a position in which the solver finds neither a win nor a draw. `None` if it finds one,
/// or if the threat search does not serve this game.
pub(super) fn best_by_threats(
    solver: &mut Solver,
    position: &Position,
    block: Option<Cell>,
    clock: Clock,
) -> Result<Option<MoveValue>, SolveError> {
    let (search, limits) = solver.lend(position.game(), Some(clock.left()))?;
    let mut moves = search.plausible_moves(position, limits);
    if moves.is_empty() {
        return Ok(None);
    }
    let (value, turn) = (
        result(solver, position, clock.share(RESULT))?,
        position.turn(),
    );
    if value.cannot_win(!turn) || (value.result().is_some() && value.plies().is_some()) {
        return Ok(None);
    } else if let Some(cell) = block {
        return Ok(Some(MoveValue { cell, value }));
    }

    let (search, limits) = solver.lend(position.game(), Some(clock.share(SCOUTING).left()))?;
    let visited = search.mcts_moves(position, limits);
    moves.sort_by_key(|cell| (visited.iter().position(|m| m == cell)).unwrap_or(usize::MAX));

    let testing = clock.share(TESTING);
    for &cell in moves.iter().filter(|_| value.result().is_none()) {
        let Ok(after) = position.after(cell) else {
            continue;
        };
        let test = Clock::start(testing.left()).share(ONE_TEST);
        let found = result(solver, &after, test)?.one_ply_earlier();
        match found.result() {
            Some(Outcome::Win(side)) if side == turn => {
                return Ok(Some(MoveValue { cell, value: found }));
            }
            Some(Outcome::Win(_)) => {}
            _ => return Ok(Some(MoveValue { cell, value })),
        }
    }
    // Every move loses. The first is the likeliest to be answered wrongly.
    Ok(moves.first().map(|&cell| MoveValue { cell, value }))
}

fn result(solver: &mut Solver, position: &Position, clock: Clock) -> Result<Value, SolveError> {
    let question = clock.question().distance(Distance::Off);
    Ok(solver.ask(position, question)?.value)
}
