//! Judging a move in a puzzle: the longest defence to a right one, and the refutation of a wrong one.

use std::time::Duration;

use serde::Serialize;
use web_time::Instant;

use super::PuzzleError;
use super::prover::{Prover, Unproven};
use crate::game::{Cell, Outcome, Position};
use crate::limits::{Limit, Limits};
use crate::notation::{NamedMove, Names};
use crate::params::puzzles::REFUTATION_TIME;
use crate::play::{Grade, Reason, Record, Review};
use crate::solver::Solver;

/// What is proven about a move that was to win within some plies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It wins in time.
    #[non_exhaustive]
    Right {
        /// The reply that lasts longest, unless the move has ended the game.
        defence: Option<Cell>,
        /// The exact plies left after that reply. With none left, the puzzle is solved.
        plies: usize,
    },
    /// It does not.
    #[non_exhaustive]
    Wrong {
        /// The play after it, the opponent's answer first.
        refutation: Vec<Cell>,
        /// Why it gives up the win, where that is proven too.
        reason: Option<Box<Reason>>,
        /// Whether it is proven to win more slowly.
        still_wins: bool,
    },
}

impl Verdict {
    /// Judges a move, in a position that the side to move is to win within `plies`.
    pub fn new(
        solver: &mut Solver,
        position: &Position,
        plies: usize,
        cell: Cell,
        time_limit: Option<Duration>,
    ) -> Result<Verdict, PuzzleError> {
        if plies == 0 {
            let reason = "a win takes at least one ply".into();
            return Err(PuzzleError::Impossible(reason));
        }
        let record = Record::with_moves(position.clone(), [cell])?;
        let (_, monitor, _) = solver.settings();
        let limits = Limits::start(&monitor, time_limit);
        let plies = plies.min(position.empty_count());
        judge(solver, &record, plies, limits.deadline).map_err(|unproven| match unproven {
            Unproven::Halted => PuzzleError::Stopped(limits.reached().unwrap_or(Limit::Time)),
            Unproven::Failed(error) => error.into(),
        })
    }

    /// What the move does, in words that follow its name.
    pub fn words(&self, names: Names) -> String {
        match self {
            Verdict::Right { plies: 0, .. } => "wins".into(),
            Verdict::Right { .. } => "is right".into(),
            Verdict::Wrong {
                reason: Some(reason),
                ..
            } => reason.words(names),
            Verdict::Wrong {
                refutation,
                still_wins,
                ..
            } => {
                let fault = match still_wins {
                    true => "still wins, but too slowly",
                    false => "does not win in time",
                };
                let answer = refutation.first().map(|&cell| names.cell(cell));
                let answer = answer.map(|name| format!(": the answer is {name}"));
                format!("{fault}{}", answer.unwrap_or_default())
            }
        }
    }

    /// The lines at stake in a refutation, each as its cells.
    pub fn lines(&self) -> &[Vec<Cell>] {
        match self {
            Verdict::Wrong {
                reason: Some(reason),
                ..
            } => &reason.lines,
            _ => &[],
        }
    }

    /// The verdict as `/api/attempt` gives it.
    pub fn json(&self, names: Names) -> impl Serialize + use<> {
        #[derive(Serialize)]
        struct Json {
            right: bool,
            text: String,
            replies: Vec<NamedMove>,
            plies: Option<usize>,
            lines: Vec<Vec<usize>>,
        }

        let (replies, plies) = match self {
            Verdict::Right { defence, plies } => (defence.as_slice(), Some(*plies)),
            Verdict::Wrong { refutation, .. } => (&refutation[..], None),
        };
        let numbers = |line: &Vec<Cell>| line.iter().map(|cell| cell.index()).collect();
        Json {
            right: plies.is_some(),
            text: self.words(names),
            replies: replies.iter().map(|&cell| names.json(cell)).collect(),
            plies,
            lines: self.lines().iter().map(numbers).collect(),
        }
    }
}

/// Judges the one move of `record`.
fn judge(
    solver: &mut Solver,
    record: &Record,
    plies: usize,
    deadline: Option<Instant>,
) -> Result<Verdict, Unproven> {
    let mut prover = Prover {
        solver,
        deadline,
        nodes_left: u64::MAX,
    };
    let (after, win) = (record.position(), Outcome::Win(record.start().turn()));
    let right = |defence, plies| Ok(Verdict::Right { defence, plies });
    let escape = match after.outcome() {
        Some(outcome) if outcome == win => return right(None, 0),
        Some(_) => None,
        None => prover.defence(after, plies - 1)?,
    };
    if escape.is_none() && after.outcome().is_none() {
        let (defence, plies) = prover.longest_defence(after, plies - 1)?;
        return right(Some(defence), plies - 1);
    }

    let time = (prover.time_left()).map_or(REFUTATION_TIME, |left| left.min(REFUTATION_TIME));
    let played = Review::new(solver, record, Some(time))?.moves.remove(0);
    let is_blunder = played.grade == Grade::Blunder || played.value.cannot_win(played.side);
    let reason = played.reason.filter(|_| is_blunder).map(Box::new);
    let mut refutation = (reason.as_ref()).map_or(Vec::new(), |r| r.continuation.clone());
    if played.value.result() != Some(Outcome::Win(!played.side)) {
        // A drawn line fills the board, and only its first move is to the point.
        refutation.truncate(1);
    }
    if refutation.is_empty() {
        refutation.extend(escape);
    }
    Ok(Verdict::Wrong {
        refutation,
        reason,
        still_wins: played.value.result() == Some(win),
    })
}
