//! The Swap2 opening. One player sets out three stones, and the other takes a side or adds two more and
//! leaves the choice to the first.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fastrand::Rng;
use linesum::{Cell, Distance, Game, Outcome, Position, Question, Side, Solver};

/// How many openings are judged, in search of an even one.
const OPENINGS: u32 = 12;
/// How far from the first stone the others lie, along each axis.
const SPREAD: isize = 3;

/// X's expected score, from 0 to 1: proven if that is quick, and else estimated.
pub fn score_of_x(solver: &mut Solver, position: &Position, time: Duration) -> Result<f64> {
    let question = Question::default().distance(Distance::Off).time_limit(time);
    let solution = solver.ask(position, question)?;
    Ok(match (solution.value.result(), solution.estimate) {
        (Some(Outcome::Win(side)), _) => f64::from(side == Side::X),
        (None, Some(chances)) => chances.x + chances.draw / 2.0,
        _ => 0.5,
    })
}

/// Three stones after which the sides seem as even as can be found in this time.
pub fn opening(solver: &mut Solver, game: &Game, time: Duration, seed: u64) -> Result<Vec<Cell>> {
    let (start, mut rng, mut best) = (Instant::now(), Rng::with_seed(seed), None);
    let shape = game.shape();
    let openings = std::iter::repeat_with(|| {
        let first = [0, 1].map(|axis| rng.usize(..shape.side(axis)));
        let mut near = || {
            let [x, y] = first.map(|at| at.wrapping_add_signed(rng.isize(-SPREAD..=SPREAD)));
            shape.cell_at([x, y, 0, 0])
        };
        let cells = vec![shape.cell_at([first[0], first[1], 0, 0])?, near()?, near()?];
        let empty = Position::empty(game, Side::X);
        let position = cells
            .iter()
            .try_fold(empty, |before, &cell| before.after(cell));
        Some((cells, position.ok()?))
    });
    for (cells, position) in openings.flatten().take(OPENINGS as usize) {
        let lead = (score_of_x(solver, &position, time / OPENINGS)? - 0.5).abs();
        if best.as_ref().is_none_or(|&(least, _)| lead < least) {
            best = Some((lead, cells));
        }
        if start.elapsed() + time / OPENINGS > time {
            break;
        }
    }
    Ok(best.context("no opening fits the board")?.1)
}
