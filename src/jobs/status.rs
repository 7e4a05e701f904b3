//! What is proven, what is open, and the work so far.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::book::Progress;
use super::tree::Tree;
use super::{Jobs, JobsError, round};
use crate::game::{Outcome, Position};
use crate::sweep::Budget;
use crate::value::Value;

/// How far a folder of jobs has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JobsStatus {
    /// The position to be proven, or a book's empty board.
    pub position: Position,
    /// A book's depth.
    pub max_ply: Option<usize>,
    /// What the jobs have reported about the position. [`Jobs::merge`] checks it.
    pub value: Value,
    /// The jobs of the next round. The work is finished when there are none.
    pub open: usize,
    /// The positions that the finished jobs have visited.
    pub nodes: u64,
    /// The time that each finished job took, round by round.
    pub rounds: Vec<Vec<Duration>>,
}

impl JobsStatus {
    /// How many jobs have finished.
    pub fn finished(&self) -> usize {
        self.rounds.iter().map(Vec::len).sum()
    }

    /// A simulation of how long the finished jobs would take on this many workers, at least one. Each
    /// takes the longest job that is left, and a round starts when the one before has ended.
    pub fn time_on(&self, workers: usize) -> Duration {
        let round = |times: &Vec<Duration>| {
            let mut ends = BinaryHeap::from(vec![
                Reverse(Duration::ZERO);
                workers.clamp(1, times.len().max(1))
            ]);
            for &time in BinaryHeap::from_iter(times)
                .into_sorted_vec()
                .into_iter()
                .rev()
            {
                ends.peek_mut()
                    .into_iter()
                    .for_each(|mut end| end.0 = end.0.saturating_add(time));
            }
            ends.into_iter().map(|end| end.0).max().unwrap_or_default()
        };
        self.rounds
            .iter()
            .map(round)
            .fold(Duration::ZERO, Duration::saturating_add)
    }
}

impl Serialize for JobsStatus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            #[serde(flatten)]
            position: &'a Position,
            kind: &'static str,
            max_ply: Option<usize>,
            result: &'static str,
            open: usize,
            finished: usize,
            nodes: u64,
            rounds: usize,
            seconds: f64,
            simulated_seconds: BTreeMap<usize, f64>,
        }

        let seconds = |workers| self.time_on(workers).as_secs_f64();
        Keys {
            position: &self.position,
            kind: self.max_ply.map_or("proof", |_| "book"),
            max_ply: self.max_ply,
            result: self.value.result().map_or("unknown", Outcome::name),
            open: self.open,
            finished: self.finished(),
            nodes: self.nodes,
            rounds: self.rounds.len(),
            seconds: seconds(1),
            simulated_seconds: [64, 1024].map(|workers| (workers, seconds(workers))).into(),
        }
        .serialize(serializer)
    }
}

impl Jobs {
    /// Reads the reports, and changes nothing.
    pub fn status(&self, budget: &Budget) -> Result<JobsStatus, JobsError> {
        let (reports, position) = (self.folder.reports(&self.plan)?, self.plan.position.clone());
        let (open, value) = match self.plan.max_ply {
            Some(max_ply) => {
                let progress = Progress::new(self.plan.game(), max_ply, &reports, budget)?;
                (
                    progress.open_jobs(&reports).len(),
                    progress.finish().and_then(|book| book.value(&position)),
                )
            }
            None => {
                let (tree, turn) = (Tree::new(&position, &reports), position.turn());
                let value = match (
                    tree.outcome(),
                    tree.roots.map(|root| tree.nodes[root].succeeds),
                ) {
                    (Some(Outcome::Win(side)), _) => {
                        Some(Value::win_within(side, position.empty_count()))
                    }
                    (Some(draw), _) => Some(Value::exact(draw, 0)),
                    (_, [Some(false), _]) => Some(Value::no_win_for(turn)),
                    (_, [_, holds]) => holds.map(|_| Value::no_win_for(!turn)),
                };
                (round::open_jobs(&tree, &self.plan, &reports).len(), value)
            }
        };
        let (mut rounds, mut nodes) = (BTreeMap::<_, Vec<_>>::new(), 0u64);
        for (_, report) in &reports.0 {
            rounds
                .entry(report.round)
                .or_default()
                .push(Duration::from_millis(report.milliseconds));
            nodes = nodes.saturating_add(report.nodes);
        }
        Ok(JobsStatus {
            position,
            max_ply: self.plan.max_ply,
            value: value.unwrap_or(Value::UNKNOWN),
            open,
            nodes,
            rounds: rounds.into_values().collect(),
        })
    }
}
