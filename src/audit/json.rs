//! An audit as JSON, and the question that an audited program reads.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Audit, ExpectedScore, Mistake, Sample};
use crate::game::{Outcome, Position, Side};
use crate::notation::{ForbiddenMove, NamedMove, Names, RowsFrom};
use crate::play::{Grade, Record};
use crate::solver::MoveJson;

#[derive(Serialize)]
struct PromptJson<'a> {
    #[serde(flatten)]
    position: &'a Position,
    #[serde(skip_serializing_if = "RowsFrom::is_top")]
    rows_from: RowsFrom,
    cells: Vec<i8>,
    legal: Vec<NamedMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forbidden: Option<Vec<ForbiddenMove>>,
}

#[derive(Serialize)]
struct AuditJson<'a, R> {
    #[serde(flatten)]
    start: &'a Position,
    #[serde(skip_serializing_if = "RowsFrom::is_top")]
    rows_from: RowsFrom,
    sides: &'a [Side],
    complete: bool,
    varies_at: Option<String>,
    sample: Option<Sample>,
    positions: u64,
    all_equal: u64,
    blunders: u64,
    inexact: u64,
    slow_wins: u64,
    unknown: u64,
    shortest_loss: Option<Vec<NamedMove>>,
    losing_move: Option<MistakeJson<R>>,
    unproven_loss: Option<Vec<NamedMove>>,
    mistakes: Vec<MistakeJson<R>>,
    #[serde(flatten)]
    policy: Option<PolicyJson>,
}

/// Scores by side. Only a policy has these keys.
#[derive(Serialize)]
struct PolicyJson {
    policy: bool,
    expected_score: Option<BTreeMap<&'static str, f64>>,
    perfect_score: Option<BTreeMap<&'static str, f64>>,
}

#[derive(Serialize)]
struct MistakeJson<R> {
    number: usize,
    position: String,
    side: Side,
    #[serde(flatten)]
    played: MoveJson,
    grade: Grade,
    best: Vec<NamedMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<R>,
}

impl Audit {
    /// What `linesum audit` tells a program whose move it is: the position's keys, its `cells` as
    /// +1, −1 and 0, the `legal` moves, and under renju those of them that are `forbidden`.
    pub fn prompt(position: &Position, rows_from: RowsFrom) -> impl Serialize {
        let names = Names::new(position.game(), rows_from);
        let sign = |cell| position.stone(cell).map_or(0, Side::sign);
        PromptJson {
            position,
            rows_from,
            cells: position.game().shape().cells().map(sign).collect(),
            legal: position.moves().map(|cell| names.json(cell)).collect(),
            forbidden: ForbiddenMove::all(position, names),
        }
    }

    /// The JSON report, with rows in its moves' names counted from the top or the bottom.
    pub fn json(&self, rows_from: RowsFrom) -> impl Serialize {
        let names = Names::new(self.start.game(), rows_from);
        let game = |record: &Record| record.moves().iter().map(|&c| names.json(c)).collect();
        let mistake = |Mistake { position, played }: &Mistake| MistakeJson {
            number: position.stone_count() - self.start.stone_count() + 1,
            position: position.to_string(),
            side: played.side,
            played: MoveJson::new(names, played.cell, Some(played.value)),
            grade: played.grade,
            best: played.best.iter().map(|m| names.json(m.cell)).collect(),
            reason: played.reason.as_ref().map(|reason| reason.json(names)),
        };
        let loss = self.shortest_loss.as_ref();
        let by_side = |figure: fn(&ExpectedScore) -> f64| {
            let entry = |one: &ExpectedScore| (Outcome::Win(one.side).name(), figure(one));
            let scores = &self.expected_scores;
            (!scores.is_empty()).then(|| scores.iter().map(entry).collect())
        };
        AuditJson {
            start: &self.start,
            rows_from,
            sides: &self.sides,
            complete: self.complete,
            varies_at: self.varies_at.as_ref().map(Position::to_string),
            sample: self.sample,
            positions: self.positions,
            all_equal: self.all_equal,
            blunders: self.blunders,
            inexact: self.inexact,
            slow_wins: self.slow_wins,
            unknown: self.unknown,
            shortest_loss: loss.map(|loss| game(&loss.record)),
            losing_move: loss.map(|loss| mistake(&loss.losing_move)),
            unproven_loss: self.unproven_loss.as_ref().map(game),
            mistakes: self.mistakes.iter().map(mistake).collect(),
            policy: self.is_policy.then(|| PolicyJson {
                policy: true,
                expected_score: by_side(|one| one.score),
                perfect_score: by_side(|one| one.perfect),
            }),
        }
    }
}

impl Serialize for Audit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json(RowsFrom::Top).serialize(serializer)
    }
}
