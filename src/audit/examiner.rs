//! Asks the player for moves, grades them, and keeps the tally.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;
use web_time::Instant;

use super::{Audit, AuditError, AuditPlan, Choice, Loss, Mistake, PlayerError, policy};
use crate::game::{Cell, Outcome, Position};
use crate::limits::Limits;
use crate::play::{Grade, Record, Review, ReviewedMove};
use crate::solver::{Limit, Question, Solution, SolveError, Solver};

/// Why an audit ends before its last game.
pub(super) enum Halt {
    Stopped(Limit),
    Failed(AuditError),
}

impl From<SolveError> for Halt {
    fn from(error: SolveError) -> Halt {
        Halt::Failed(error.into())
    }
}

/// The moves of a game so far.
#[derive(Clone, Default)]
pub(super) struct Line {
    pub moves: Vec<Cell>,
    /// The player's last move that is proven to lose a game that was not lost.
    pub losing_move: Option<Arc<Mistake>>,
}

impl Line {
    /// Adds a move of the player's.
    pub fn push_graded(&mut self, position: &Position, played: &ReviewedMove) {
        self.moves.push(played.cell);
        if played.grade == Grade::Blunder && loses(played) {
            let (position, played) = (position.clone(), played.clone());
            self.losing_move = Some(Arc::new(Mistake { position, played }));
        }
    }
}

/// Whether the side that made a move is proven to be lost after it.
pub(super) fn loses(played: &ReviewedMove) -> bool {
    played.value.result() == Some(Outcome::Win(!played.side))
}

/// The position after a move that is known to be legal.
pub(super) fn after(position: &Position, cell: Cell) -> Position {
    position.after(cell).expect("the move is legal")
}

pub(super) struct Examiner<'a> {
    solver: &'a mut Solver,
    player: &'a mut dyn FnMut(&Position) -> Result<Choice, PlayerError>,
    limits: Limits<'a>,
    /// A 64-bit hash of each position and move that is in the tally.
    counted: FxHashSet<u64>,
    hasher: RandomState,
    pub audit: Audit,
}

impl<'a> Examiner<'a> {
    pub fn new(
        solver: &'a mut Solver,
        player: &'a mut dyn FnMut(&Position) -> Result<Choice, PlayerError>,
        start: &Position,
        plan: &'a AuditPlan,
    ) -> Examiner<'a> {
        let audit = Audit {
            start: start.clone(),
            sides: plan.sides.clone(),
            complete: false,
            varies_at: None,
            sample: None,
            positions: 0,
            all_equal: 0,
            blunders: 0,
            inexact: 0,
            slow_wins: 0,
            unknown: 0,
            mistakes: Vec::new(),
            shortest_loss: None,
            unproven_loss: None,
            is_policy: false,
            expected_scores: Vec::new(),
            stopped: None,
        };
        Examiner {
            solver,
            player,
            limits: Limits::start(&plan.monitor, plan.time_limit),
            counted: FxHashSet::default(),
            hasher: RandomState::new(),
            audit,
        }
    }

    /// As much of `wanted` as the time limit leaves. It fails once the audit must stop.
    fn allow(&self, wanted: Duration) -> Result<Duration, Halt> {
        if let Some(limit) = self.limits.reached() {
            return Err(Halt::Stopped(limit));
        }
        let left = |end: Instant| end.saturating_duration_since(Instant::now());
        Ok(wanted.min(self.limits.deadline.map_or(wanted, left)))
    }

    /// The player's move, or the first of its likeliest. It is legal.
    pub fn ask(&mut self, position: &Position) -> Result<Cell, Halt> {
        let moves = self.distribution(position)?.into_iter().rev();
        let likeliest = moves.max_by(|a, b| a.1.total_cmp(&b.1));
        Ok(likeliest.expect("a distribution has a move").0)
    }

    /// The legal moves that the player may make, each with its probability.
    pub fn distribution(&mut self, position: &Position) -> Result<Vec<(Cell, f64)>, Halt> {
        self.allow(Duration::MAX)?;
        let answer = (self.player)(position);
        if self.limits.monitor.is_cancelled() {
            return Err(Halt::Stopped(Limit::Cancelled));
        }
        let at = || Box::new(position.clone());
        let fault = |cause| AuditError::Player {
            position: at(),
            cause,
        };
        let illegal = |cause| AuditError::Illegal {
            position: at(),
            cause,
        };
        let moves = answer.map_err(fault).and_then(|choice| match choice {
            Choice::Move(cell) => {
                (position.after(cell).map_err(illegal)).map(|_| vec![(cell, 1.0)])
            }
            Choice::Probabilities(weights) => {
                self.audit.is_policy = true;
                policy::distribution(position, &weights).map_err(|cause| fault(cause.into()))
            }
        });
        moves.map_err(Halt::Failed)
    }

    /// Grades a legal move within `time`, and counts it unless it is counted already.
    pub fn grade(
        &mut self,
        position: &Position,
        cell: Cell,
        time: Duration,
    ) -> Result<ReviewedMove, Halt> {
        let record = Record::with_moves(position.clone(), [cell]).expect("the move is legal");
        let time = self.allow(time)?;
        let mut review = Review::new(self.solver, &record, Some(time))?;
        match review.stopped {
            Some(Limit::Cancelled) => return Err(Halt::Stopped(Limit::Cancelled)),
            // A move that the end of the audit cut short is left out, not called unknown.
            Some(_) => _ = self.allow(time)?,
            None => {}
        }
        let played = review.moves.remove(0);
        if self.counted.insert(self.hasher.hash_one((position, cell))) {
            self.count(position, &played);
        }
        Ok(played)
    }

    fn count(&mut self, position: &Position, played: &ReviewedMove) {
        let audit = &mut self.audit;
        audit.positions += 1;
        match played.grade {
            Grade::Best => {
                audit.all_equal += u64::from(played.best.len() == position.moves().count());
            }
            Grade::Unknown => audit.unknown += 1,
            Grade::Blunder => {
                audit.blunders += 1;
                self.keep_if_early(position, played);
            }
            Grade::Inexact => {
                audit.inexact += 1;
                audit.slow_wins += u64::from(!loses(played));
                self.keep_if_early(position, played);
            }
        }
    }

    fn keep_if_early(&mut self, position: &Position, played: &ReviewedMove) {
        let mistakes = &mut self.audit.mistakes;
        let (position, grade, played) = (position.clone(), played.grade, played.clone());
        mistakes.push(Mistake { position, played });
        mistakes.sort_by_key(|m| (m.played.grade != Grade::Blunder, m.position.stone_count()));
        let mut alike = (0..mistakes.len()).filter(|&i| mistakes[i].played.grade == grade);
        if let Some(surplus) = alike.nth(Audit::MAX_MISTAKES) {
            mistakes.remove(surplus);
        }
    }

    /// What the solver proves of a position within `time`.
    pub fn solve(&mut self, position: &Position, time: Duration) -> Result<Solution, Halt> {
        let question = (Question::default().estimates(false)).time_limit(self.allow(time)?);
        let solution = self.solver.ask(position, question)?;
        self.allow(time).map(|_| solution)
    }

    /// Whether a needless loss in this many moves would be the shortest so far.
    pub fn is_shortest(&self, moves: usize) -> bool {
        (self.audit.shortest_loss.as_ref()).is_none_or(|loss| moves < loss.record.moves().len())
    }

    /// Takes in a game that the player has lost.
    pub fn note_loss(&mut self, line: &Line) {
        if let Some(losing_move) = &line.losing_move
            && self.is_shortest(line.moves.len())
        {
            self.audit.shortest_loss = Some(Loss {
                record: self.record(line),
                losing_move: Mistake::clone(losing_move),
            });
        }
    }

    pub fn record(&self, line: &Line) -> Record {
        Record::with_moves(self.audit.start.clone(), line.moves.iter().copied())
            .expect("the moves are legal")
    }
}
