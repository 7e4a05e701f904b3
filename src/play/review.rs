//! A game's moves, each graded against perfect play.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::Record;
use super::clock::Clock;
use super::worth::{Worth, is_exact, sharper};
use crate::game::{Cell, Game, Position, Side};
use crate::solver::{Distance, Limit, MoveJson, MoveValue, SolveError, Solver, Value};

/// Each position's time in the first round. Every later round allows four times as much.
const FIRST_ROUND: Duration = Duration::from_millis(5);

/// How a move compares with perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// No move is better.
    Best,
    /// It keeps the result, but wins more slowly or loses sooner than need be.
    Inexact,
    /// It makes the result worse.
    Blunder,
    /// Too little is proven to say.
    Unknown,
}

/// A played move and its grade.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Who played it.
    pub side: Side,
    /// Where the stone went.
    pub cell: Cell,
    /// What is proven about the game after it. The distance counts the move itself.
    pub value: Value,
    /// How it compares with the best moves.
    pub grade: Grade,
    /// The best moves in its place, in reading order, as far as they are proven.
    pub best: Vec<MoveValue>,
}

/// A game's moves, graded. It serializes as `linesum review --json` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The position before the first move.
    pub start: Position,
    /// The moves, in the order played.
    pub moves: Vec<ReviewedMove>,
    /// Why part of the review is unproven, if it is.
    pub stopped: Option<Limit>,
}

impl Review {
    /// Grades every move, or as many as the time limit and the solver's monitor allow.
    ///
    /// The positions take turns of growing length, from the last to the first, so that a hard
    /// opening cannot starve an easy ending.
    pub fn new(
        solver: &mut Solver,
        record: &Record,
        time_limit: Option<Duration>,
    ) -> Result<Review, SolveError> {
        let clock = Clock::start(time_limit.unwrap_or(Duration::MAX));
        let played = record.positions().iter().zip(record.moves());
        let mut studies: Vec<_> = played.map(|(at, &cell)| Study::new(at, cell)).collect();
        let (mut turn, mut stopped) = (FIRST_ROUND, None);
        while stopped.is_none() && !studies.iter().all(Study::is_complete) {
            let mut later: Option<Value> = None;
            for study in studies.iter_mut().rev() {
                if let Some(value) = later {
                    study.learn(study.played, value.one_ply_earlier());
                }
                if stopped.is_none() && !study.is_complete() {
                    stopped = study.deepen(solver, turn, clock)?;
                }
                later = Some(study.value);
            }
            turn = turn.saturating_mul(4);
        }
        Ok(Review {
            start: record.start().clone(),
            moves: studies.iter().map(Study::verdict).collect(),
            stopped: stopped.filter(|_| !studies.iter().all(Study::is_complete)),
        })
    }

    /// The number, from 1, of the first move that is proven to be a blunder.
    pub fn first_blunder(&self) -> Option<usize> {
        let index = self.moves.iter().position(|m| m.grade == Grade::Blunder)?;
        Some(index + 1)
    }
}

/// What is proven so far about one position of the game.
struct Study<'a> {
    position: &'a Position,
    played: Cell,
    value: Value,
    /// In reading order.
    moves: Vec<MoveValue>,
}

impl<'a> Study<'a> {
    fn new(position: &'a Position, played: Cell) -> Study<'a> {
        let by_the_rules = |cell| {
            let outcome = position.after(cell).ok().and_then(|next| next.outcome());
            let value = outcome.map_or(Value::UNKNOWN, |outcome| Value::exact(outcome, 1));
            MoveValue { cell, value }
        };
        Study {
            position,
            played,
            value: Value::UNKNOWN,
            moves: position.moves().map(by_the_rules).collect(),
        }
    }

    fn learn(&mut self, cell: Cell, value: Value) {
        if let Ok(index) = self.moves.binary_search_by_key(&cell, |m| m.cell) {
            self.moves[index].value = sharper(self.moves[index].value, value);
        }
    }

    /// Searches for a while, and returns the limit that ends the whole review if one has come.
    fn deepen(
        &mut self,
        solver: &mut Solver,
        turn: Duration,
        clock: Clock,
    ) -> Result<Option<Limit>, SolveError> {
        // The position's own distance comes first, since asking for every move's would put it off
        // until all their results are known. The dearest question is often not needed.
        for (distance, all_moves) in [
            (Distance::Exact, false),
            (Distance::Off, true),
            (Distance::Exact, true),
        ] {
            let has_results = self.moves.iter().all(|m| m.value.result().is_some());
            let is_wanted = match (all_moves, distance) {
                (false, _) => !is_exact(self.value),
                (true, Distance::Off) => !has_results,
                (true, _) => has_results,
            };
            if !is_wanted || self.is_complete() {
                continue;
            }
            let question = Clock::start(turn.min(clock.left())).question();
            let question = question.distance(distance).all_moves(all_moves);
            let solution = solver.ask(self.position, question)?;
            self.value = sharper(self.value, solution.value);
            if let Some(best) = solution.best {
                self.learn(best, solution.value);
            }
            for known in solution.moves.into_iter().flatten() {
                self.learn(known.cell, known.value);
            }
            if solution.stopped == Some(Limit::Cancelled) {
                return Ok(solution.stopped);
            }
        }
        Ok(clock.left().is_zero().then_some(Limit::Time))
    }

    fn worth(&self, value: Value) -> Worth {
        Worth::of(value, self.position.turn())
    }

    /// The worth of the best move.
    fn par(&self) -> Worth {
        let worths = || self.moves.iter().map(|m| self.worth(m.value));
        let own = self.worth(self.value);
        Worth {
            floor: worths().map(|w| w.floor).fold(own.floor, i32::max),
            ceiling: (worths().map(|w| w.ceiling).max()).map_or(0, |c| c.min(own.ceiling)),
        }
    }

    /// Whether the played move's value is exact, and every other's is exact or proven not best.
    fn is_complete(&self) -> bool {
        let par = self.par();
        self.moves.iter().all(|m| {
            let is_also_ran = m.cell != self.played && self.worth(m.value).ceiling < par.floor;
            // Nothing but a win on the spot equals one, and the rules have found all those.
            let is_outrun = m.cell != self.played && self.wins_at_once();
            is_exact(m.value) || is_also_ran || is_outrun
        })
    }

    fn wins_at_once(&self) -> bool {
        self.value.plies() == Some(1) && self.worth(self.value).floor > 0
    }

    fn verdict(&self) -> ReviewedMove {
        let played = self.moves.iter().find(|m| m.cell == self.played);
        let value = played.map_or(Value::UNKNOWN, |m| m.value);
        let (worth, par) = (self.worth(value), self.par());
        let keeps_result = worth.floor.signum() >= par.ceiling.signum();
        let grade = if worth.ceiling.signum() < par.floor.signum() {
            Grade::Blunder
        } else if worth.floor >= par.ceiling || self.moves.len() == 1 {
            Grade::Best
        } else if keeps_result && worth.ceiling < par.floor {
            Grade::Inexact
        } else {
            Grade::Unknown
        };
        // A floor below a draw says nothing for a move, unless it is the most that can be had.
        let is_telling = par.floor >= 0 || par.is_exact() || self.moves.len() == 1;
        let is_best = |m: &&MoveValue| is_telling && self.worth(m.value).floor >= par.floor;
        ReviewedMove {
            side: self.position.turn(),
            cell: self.played,
            value,
            grade,
            best: self.moves.iter().filter(is_best).copied().collect(),
        }
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            game: &'a Game,
            position: String,
            turn: Side,
            first_blunder: Option<usize>,
            moves: Vec<GradedJson>,
        }

        #[derive(Serialize)]
        struct GradedJson {
            side: Side,
            #[serde(flatten)]
            played: MoveJson,
            grade: Grade,
            best: Vec<MoveJson>,
        }

        let game = self.start.game();
        let bare = |m: &MoveValue| MoveJson::new(game.shape(), m.cell, None);
        let graded = |m: &ReviewedMove| GradedJson {
            side: m.side,
            played: MoveJson::new(game.shape(), m.cell, Some(m.value)),
            grade: m.grade,
            best: m.best.iter().map(bare).collect(),
        };
        Json {
            game,
            position: self.start.to_string(),
            turn: self.start.turn(),
            first_blunder: self.first_blunder(),
            moves: self.moves.iter().map(graded).collect(),
        }
        .serialize(serializer)
    }
}
