//! The requests that search or count. The caller's solver or budget says what they may use.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::{Body, Error};
use crate::estimate::{CandidateJson, Chances};
use crate::game::Side;
use crate::notation::{NamedMove, Names, RowsFrom, Setup};
use crate::play::{Level, Opponent, Record, Review};
use crate::solver::{Solution, SolveError, Solver, Value};
use crate::stats::Stats;
use crate::sweep::Budget;

/// Solves a position, as `solve --json` does. It reads `all_moves`, `distance` and `time_limit`.
pub fn solve(body: &Body, solver: &mut Solver) -> Result<impl Serialize + use<>, Error> {
    let (reading, question) = (body.reading(&Setup::default())?, body.question()?);
    let solution = solver.ask(reading.position(), question)?;
    Ok(Named(solution, reading.names().rows_from()))
}

/// Grades the moves that lead to a position, as `review --json` does. It reads `time_limit`.
pub fn review(body: &Body, solver: &mut Solver) -> Result<impl Serialize + use<>, Error> {
    let (record, names) = record(body)?;
    let review = Review::new(solver, &record, body.time_limit()?)?;
    Ok(Named(review, names.rows_from()))
}

/// An opponent's move, as [`choose`] gives it. It reads `level`, `seed` and `thinking_time`, which
/// `time_limit` may shorten.
pub fn reply(body: &Body, solver: &mut Solver) -> Result<impl Serialize + use<>, Error> {
    let (record, names) = record(body)?;
    let level = body.parsed("level")?.unwrap_or_default();
    let seed = body.optional("seed")?.unwrap_or(0);
    let time = body
        .time("thinking_time")?
        .unwrap_or(Opponent::THINKING_TIME);
    let time = body.time_limit()?.map_or(time, |limit| limit.min(time));
    Ok(choose(solver, &record, names, level, seed, time)?)
}

/// The move of an opponent with this solver, its value, and whether it is `proven` to be best.
/// There is none once the game is over.
pub fn choose(
    solver: &mut Solver,
    record: &Record,
    names: Names,
    level: Level,
    seed: u64,
    thinking_time: Duration,
) -> Result<Option<impl Serialize + use<>>, SolveError> {
    #[derive(Serialize)]
    struct Json {
        #[serde(flatten)]
        name: NamedMove,
        #[serde(flatten)]
        value: Value,
        proven: bool,
    }

    let mut opponent = Opponent::new(std::mem::take(solver), level, seed, thinking_time);
    let reply = opponent.reply(record);
    std::mem::swap(solver, opponent.solver());
    Ok(reply?.map(|reply| Json {
        name: names.json(reply.cell),
        value: reply.value,
        proven: reply.proven,
    }))
}

/// An opponent's [full hint](Opponent::full_hint). There is none once the game is over.
pub fn hint(
    opponent: &mut Opponent,
    record: &Record,
    names: Names,
) -> Result<Option<impl Serialize + use<>>, SolveError> {
    #[derive(Serialize)]
    struct Json<ReasonJson> {
        #[serde(flatten)]
        name: NamedMove,
        side: Side,
        proven: bool,
        #[serde(flatten)]
        value: Value,
        reason: Option<ReasonJson>,
        continuation: Vec<NamedMove>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        candidates: Vec<CandidateJson>,
        #[serde(skip_serializing_if = "Option::is_none")]
        estimate: Option<Chances>,
    }

    let Some(hint) = opponent.full_hint(record)? else {
        return Ok(None);
    };
    let rest = hint.reason.iter().flat_map(|reason| &reason.continuation);
    Ok(Some(Json {
        name: names.json(hint.reply.cell),
        side: record.position().turn(),
        proven: hint.reply.proven,
        value: hint.reply.value,
        reason: hint.reason.as_ref().map(|reason| reason.json(names)),
        continuation: rest.map(|&cell| names.json(cell)).collect(),
        candidates: hint.candidates.iter().map(|c| c.json(names)).collect(),
        estimate: hint.estimate,
    }))
}

/// Counts or samples a game's positions and games, as `stats --json` does. It reads `max_ply`, `seed`,
/// and `time_limit` in place of the budget's.
pub fn stats(body: &Body, budget: Budget) -> Result<Stats, Error> {
    let budget = (body.time_limit()?.into_iter()).fold(budget, Budget::time_limit);
    let (max_ply, seed) = (body.optional("max_ply")?, body.optional("seed")?);
    Ok(Stats::gather(
        &body.game()?,
        max_ply,
        seed.unwrap_or(0),
        &budget,
    )?)
}

/// An answer, and where row 1 is in its moves' names.
struct Named<T>(T, RowsFrom);

impl Serialize for Named<Solution> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.json(self.1).serialize(serializer)
    }
}

impl Serialize for Named<Review> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.json(self.1).serialize(serializer)
    }
}

pub(super) fn record(body: &Body) -> Result<(Record, Names), Error> {
    let reading = body.reading(&Setup::default())?;
    let record = Record::with_moves(reading.start().clone(), reading.moves().iter().copied());
    Ok((
        record.map_err(|error| Error::Request(error.into()))?,
        reading.names(),
    ))
}
