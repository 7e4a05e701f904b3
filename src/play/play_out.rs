//! A line of play that shows a proven result.

use std::time::Duration;

use fastrand::Rng;

use super::Record;
use super::clock::Clock;
use super::effort::Effort;
use super::lookahead::{Sight, keep_likeliest};
use super::threats::{forced_block, forcing_win};
use crate::game::{Cell, Outcome, Position};
use crate::solver::{Distance, Question, SolveError, Value};

/// The moves that follow the last of `record`, whose value is `value`: to the end of the game, or
/// as far as the effort goes. Every one keeps the result, and the distance too where that is known.
pub(super) fn play_out(
    effort: &mut Effort,
    mut record: Record,
    value: Value,
) -> Result<Vec<Cell>, SolveError> {
    let (start, mut value) = (record.moves().len(), value.one_ply_later());
    while record.position().outcome().is_none() && value.result().is_some() {
        let moves = next_moves(effort, &record, value)?;
        if moves.is_empty() || moves.iter().any(|&cell| record.play(cell).is_err()) {
            break;
        }
        value = value.one_ply_later();
    }
    Ok(record.moves()[start..].to_vec())
}

/// One move, or all the rest, or none if there is no time to prove one.
fn next_moves(effort: &mut Effort, record: &Record, value: Value) -> Result<Vec<Cell>, SolveError> {
    let position = record.position();
    let is_winning = value.result() == Some(Outcome::Win(position.turn()));
    let is_in_time = |line: &Vec<Cell>| value.plies().is_none_or(|plies| line.len() <= plies);
    if is_winning && let Some(line) = forcing_win(position).filter(is_in_time) {
        return Ok(line);
    } else if let Some(block) = forced_block(position) {
        return Ok(vec![block]);
    } else if !value.is_exact() && !is_winning {
        return Ok(Vec::from_iter(likeliest(position)));
    } else if !value.is_exact()
        && let Some(advice) = (effort.solver.oracles(position.game())?).advise(record.positions())
        && advice.value.result().is_some()
    {
        return Ok(Vec::from_iter(advice.best.or_else(|| likeliest(position))));
    }
    let distance = value.plies().map_or(Distance::Off, |_| Distance::Exact);
    let solution = effort.ask(position, Question::default().distance(distance))?;
    let solution = solution.filter(|solution| solution.stopped.is_none());
    Ok(Vec::from_iter(solution.and_then(|solution| solution.best)))
}

/// A plausible move, for where any would do.
fn likeliest(position: &Position) -> Option<Cell> {
    let (mut cells, no_time) = (position.moves().collect(), Clock::start(Duration::ZERO));
    let rng = &mut Rng::with_seed(0);
    keep_likeliest(position, &mut cells, Sight::SHALLOW, no_time, rng);
    cells.first().copied()
}
