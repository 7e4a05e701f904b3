//! The solver's answer, and its JSON.

use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::estimate::{Candidate, CandidateJson, Chances};
use crate::game::{Cell, Foul, Game, Outcome, Position, Side};
use crate::limits::Limit;
use crate::notation::{ForbiddenMove, NamedMove, Names, RowsFrom};
use crate::oracle::Source;
use crate::value::{MoveValue, Value};

/// All that a solve proved, and estimates where it proved no result. It serializes as `linesum solve --json` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The position that was solved.
    pub position: Position,
    /// Its result and distance.
    pub value: Value,
    /// A move that keeps the result: where the distance is known, a fastest win or a slowest loss.
    /// `None` when the game is over or the result unknown.
    pub best: Option<Cell>,
    /// A line of perfect play that starts with `best`, as far as it is known.
    pub continuation: Vec<Cell>,
    /// Every legal move, best first, if the question asked for them.
    pub moves: Option<Vec<MoveValue>>,
    /// Where the result is unknown, the moves that look best, best first. None is proven to lose.
    pub candidates: Vec<Candidate>,
    /// Where the result is unknown, how likely each outcome seems.
    pub estimate: Option<Chances>,
    /// Where the result is unknown and some move is proven to lose, those that are not, in reading order.
    pub unrefuted: Vec<Cell>,
    /// Why part of the question is unanswered, if it is.
    pub stopped: Option<Limit>,
    /// Where the values and the best move come from. The rest of the line may be searched regardless.
    pub source: Source,
    /// The positions visited.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

impl Solution {
    /// Each column's score from the left, as Pons's Connect Four solver gives it: 0 for a draw, and for a
    /// win the more the sooner it comes, down to 1 with the winner's last stone. A loss is negative.
    /// A column has none if it is full, or if its distance is not proven.
    ///
    /// There are scores for a flat game under gravity, if the question asked for all moves.
    pub fn scores(&self) -> Option<Vec<Option<i32>>> {
        let (position, game) = (&self.position, self.position.game());
        let is_upright = game.shape().sides().len() == 2 && game.rules().gravity;
        let (moves, width) = (
            self.moves.as_ref().filter(|_| is_upright)?,
            game.shape().side(0),
        );
        let score = |value: Value| match value.result()? {
            Outcome::Draw => Some(0),
            Outcome::Win(side) => {
                let size = (position.empty_count() + 2 - value.plies()?) as i32 / 2;
                Some(if side == position.turn() { size } else { -size })
            }
        };
        let mut scores = vec![None; width];
        for m in moves {
            scores[m.cell.index() % width] = score(m.value);
        }
        Some(scores)
    }

    /// Whether the result is known, and [`Solution::continuation`] stops before the game ends.
    pub fn is_cut_short(&self) -> bool {
        let mut end = self.position.clone();
        let is_legal = self.continuation.iter().all(|&cell| end.play(cell).is_ok());
        self.value.result().is_some() && !(is_legal && end.outcome().is_some())
    }
}

/// A move in JSON: `{"name": "b2", "cell": 4}`, with its value's keys if it has one.
#[derive(Serialize)]
pub(crate) struct MoveJson {
    #[serde(flatten)]
    name: NamedMove,
    #[serde(flatten)]
    value: Option<Value>,
}

impl MoveJson {
    pub fn new(names: Names, cell: Cell, value: Option<Value>) -> MoveJson {
        MoveJson {
            name: names.json(cell),
            value,
        }
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json(RowsFrom::Top).serialize(serializer)
    }
}

impl Solution {
    /// The JSON answer, with rows in its moves' names counted from the top or the bottom.
    pub fn json(&self, rows_from: RowsFrom) -> impl Serialize {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            game: &'a Game,
            position: String,
            turn: Side,
            #[serde(skip_serializing_if = "RowsFrom::is_top")]
            rows_from: RowsFrom,
            over: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            foul: Option<Foul>,
            #[serde(skip_serializing_if = "Option::is_none")]
            forbidden: Option<Vec<ForbiddenMove>>,
            #[serde(flatten)]
            value: Value,
            best: Option<MoveJson>,
            continuation: Vec<MoveJson>,
            cut_short: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            moves: Option<Vec<MoveJson>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            scores: Option<Vec<Option<i32>>>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            candidates: Vec<CandidateJson>,
            #[serde(skip_serializing_if = "Option::is_none")]
            estimate: Option<Chances>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            unrefuted: Vec<MoveJson>,
            source: Source,
            nodes: u64,
            seconds: f64,
        }

        let game = self.position.game();
        let names = Names::new(game, rows_from);
        let bare = |cell| MoveJson::new(names, cell, None);
        let valued = |m: &MoveValue| MoveJson::new(names, m.cell, Some(m.value));
        Json {
            game,
            position: self.position.to_string(),
            turn: self.position.turn(),
            rows_from,
            over: self.position.outcome().is_some(),
            foul: self.position.foul(),
            forbidden: ForbiddenMove::all(&self.position, names),
            value: self.value,
            best: self.best.map(bare),
            continuation: self.continuation.iter().copied().map(bare).collect(),
            cut_short: self.is_cut_short(),
            moves: (self.moves.as_ref()).map(|moves| moves.iter().map(valued).collect()),
            scores: self.scores(),
            candidates: self.candidates.iter().map(|c| c.json(names)).collect(),
            estimate: self.estimate,
            unrefuted: self.unrefuted.iter().copied().map(bare).collect(),
            source: self.source,
            nodes: self.nodes,
            seconds: self.elapsed.as_secs_f64(),
        }
    }
}
