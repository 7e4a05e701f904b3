//! The requests for puzzles and pictures.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Body, Error};
use crate::notation::unreadable;
use crate::picture::Picture;
use crate::puzzle::{Plies, PuzzleError, PuzzlePlan, Verdict};
use crate::solver::Solver;

/// Makes `puzzles` of a game, each as `puzzles --json` does. It reads `plies`, `count`, `seed`, `forcing`
/// and `time_limit`. If there are fewer than `count`, `shortfall` says why.
pub fn puzzles(body: &Body, solver: &mut Solver) -> Result<impl Serialize + use<>, Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "give a number, or a range as in \"5..9\"")]
    enum Length {
        Number(usize),
        Text(String),
    }

    #[derive(Serialize)]
    struct Answer<T> {
        puzzles: Vec<T>,
        shortfall: Option<String>,
    }

    let plies: Plies = match body.required("plies")? {
        Length::Number(plies) => plies.into(),
        Length::Text(text) => text.parse()?,
    };
    let plan = PuzzlePlan::new(&body.game()?, plies)
        .seed(body.optional("seed")?.unwrap_or(0))
        .forcing(body.optional("forcing")?.unwrap_or(false))
        .time_limit(body.time_limit()?);
    let plan = body
        .optional("count")?
        .into_iter()
        .fold(plan, PuzzlePlan::count);
    let (rows_from, mut puzzles, mut shortfall) = (body.rows_from()?, Vec::new(), None);
    for item in plan.start(solver)? {
        match item {
            Ok(puzzle) => puzzles.push(puzzle.json(rows_from)),
            Err(PuzzleError::Solve(error)) => return Err(error.into()),
            Err(error) => shortfall = Some(error.to_string()),
        }
    }
    Ok(Answer { puzzles, shortfall })
}

/// The [`Verdict`] on the last move of `after`, which was to win within `plies`. It reads `time_limit`.
pub fn attempt(body: &Body, solver: &mut Solver) -> Result<impl Serialize + use<>, Error> {
    let (mut record, names) = super::calls::record(body)?;
    let cell = (record.undo()).ok_or_else(|| unreadable!("give the move to judge in `after`"))?;
    let (plies, time_limit) = (body.required("plies")?, body.time_limit()?);
    Ok(Verdict::new(solver, record.position(), plies, cell, time_limit)?.json(names))
}

/// Draws an earlier answer, as [`Picture::of`] does, and gives the key `svg`. It searches nothing.
pub fn picture(body: &Body) -> Result<impl Serialize + use<>, Error> {
    let picture = Picture::of(&body.object()).map_err(|error| unreadable!("{error}"))?;
    Ok(Json::from_iter([("svg", picture.to_string())]))
}
