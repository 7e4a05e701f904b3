//! A review as JSON.

use serde::{Serialize, Serializer};

use super::{Grade, Review, ReviewedMove, Swing};
use crate::estimate::{CandidateJson, Chances};
use crate::game::{Cell, Game, Side};
use crate::notation::{NamedMove, Names, RowsFrom};
use crate::value::Value;

impl Review {
    /// The object that it serializes as, with row 1 at the top or at the bottom.
    pub fn json(&self, rows_from: RowsFrom) -> impl Serialize {
        let names = Names::new(self.start.game(), rows_from);
        let named = |&cell: &Cell| names.json(cell);
        let graded = |m: &ReviewedMove| GradedJson {
            side: m.side,
            played: named(&m.cell),
            value: m.value,
            grade: m.grade,
            // The other grades say it themselves.
            keeps_result: (m.grade == Grade::Unknown && m.keeps_result).then_some(true),
            best: m.best.iter().map(|best| named(&best.cell)).collect(),
            longer_defence: m.longer_defence.as_ref().map(named),
            reason: m.reason.as_ref().map(|reason| reason.json(names)),
            refutation: (m.reason.as_ref()).map(|r| r.continuation.iter().map(named).collect()),
            estimate: m.estimate,
            candidates: m.candidates.iter().map(|c| c.json(names)).collect(),
        };
        let start = StartJson {
            value: self.value_after(0),
            estimate: self.schedule.ranking(0).map(|ranking| ranking.estimate),
        };
        ReviewJson {
            game: self.start.game(),
            position: self.start.to_string(),
            turn: self.start.turn(),
            rows_from,
            start,
            first_blunder: self.first_blunder(),
            decided_at: self.decided_at(),
            swings: self.swings(),
            concessions: self.concessions(),
            likeliest_mistakes: self.likeliest_mistakes(),
            summary: self.summary(names),
            moves: self.moves.iter().map(graded).collect(),
        }
    }
}

#[derive(Serialize)]
struct ReviewJson<'a, ReasonJson> {
    #[serde(flatten)]
    game: &'a Game,
    position: String,
    turn: Side,
    #[serde(skip_serializing_if = "RowsFrom::is_top")]
    rows_from: RowsFrom,
    start: StartJson,
    first_blunder: Option<usize>,
    decided_at: Option<usize>,
    swings: Vec<Swing>,
    concessions: Vec<usize>,
    likeliest_mistakes: Vec<usize>,
    summary: Vec<String>,
    moves: Vec<GradedJson<ReasonJson>>,
}

#[derive(Serialize)]
struct StartJson {
    #[serde(flatten)]
    value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<Chances>,
}

#[derive(Serialize)]
struct GradedJson<ReasonJson> {
    side: Side,
    #[serde(flatten)]
    played: NamedMove,
    #[serde(flatten)]
    value: Value,
    grade: Grade,
    #[serde(skip_serializing_if = "Option::is_none")]
    keeps_result: Option<bool>,
    best: Vec<NamedMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    longer_defence: Option<NamedMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<ReasonJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refutation: Option<Vec<NamedMove>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<Chances>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<CandidateJson>,
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json(RowsFrom::Top).serialize(serializer)
    }
}
