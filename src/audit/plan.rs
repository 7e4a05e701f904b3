//! What an audit is asked to do, and the choice between a walk and a sample.

use std::num::NonZero;
use std::time::Duration;

use super::AuditError;
use super::policy::most_positions;
use crate::game::{Position, Side};
use crate::limits::Monitor;

/// Which games an [`Audit`](super::Audit) plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// Every line of play if there can be at most 200,000, else a sample of 40 games.
    #[default]
    Auto,
    /// Every line of play. It is refused if there can be more than 20 million.
    EveryLine,
    /// A sample of this many games.
    Games(NonZero<u64>),
}

impl Coverage {
    /// The lines of play that are walked unasked: those of 13 empty cells, or more under gravity.
    const FEW_LINES: u64 = 200_000;
    /// The lines of play that are walked on request: those of 16 empty cells, or more under gravity.
    pub(super) const MAX_LINES: u64 = 20_000_000;
    /// The positions over which a policy is evaluated unasked: those of 13 empty cells.
    const FEW_POSITIONS: f64 = 5e5;
    /// Those over which it is on request: of 16 empty cells. No 32 have so few, even in one column.
    const MAX_POSITIONS: f64 = 12e6;
    /// The usual size of a sample.
    pub(super) const GAMES: u64 = 40;
}

/// What an [`Audit`](super::Audit) is to do. By default the player takes each side in turn, with
/// [`Coverage::Auto`] and no time limit.
#[derive(Clone, Debug)]
#[must_use]
pub struct AuditPlan {
    pub(super) sides: Vec<Side>,
    coverage: Coverage,
    pub(super) seed: u64,
    pub(super) grading_time: Duration,
    pub(super) time_limit: Option<Duration>,
    pub(super) monitor: Monitor,
}

impl Default for AuditPlan {
    fn default() -> AuditPlan {
        AuditPlan {
            sides: vec![Side::X, Side::O],
            coverage: Coverage::Auto,
            seed: 0,
            grading_time: AuditPlan::GRADING_TIME,
            time_limit: None,
            monitor: Monitor::default(),
        }
    }
}

impl AuditPlan {
    /// The usual time allowed to grade one move of a sample.
    pub const GRADING_TIME: Duration = Duration::from_millis(100);

    /// Lets the player take only this side.
    pub fn side(self, side: Side) -> AuditPlan {
        let sides = vec![side];
        AuditPlan { sides, ..self }
    }

    /// Sets which games are played.
    pub fn coverage(self, coverage: Coverage) -> AuditPlan {
        AuditPlan { coverage, ..self }
    }

    /// Sets the seed of a sample's games.
    pub fn seed(self, seed: u64) -> AuditPlan {
        AuditPlan { seed, ..self }
    }

    /// Sets the time after which a move of a sample is called unknown. A walk grades every move.
    pub fn grading_time(self, grading_time: Duration) -> AuditPlan {
        AuditPlan {
            grading_time,
            ..self
        }
    }

    /// Sets the time after which the audit returns what it has found.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> AuditPlan {
        let time_limit = limit.into();
        AuditPlan { time_limit, ..self }
    }

    /// Stops between moves when `monitor` is cancelled, and then ignores the player's errors. Give
    /// the solver the same monitor to stop its searches too.
    pub fn monitor(self, monitor: Monitor) -> AuditPlan {
        AuditPlan { monitor, ..self }
    }

    /// Whether a walk from here is followed by a policy's expected scores.
    pub(super) fn evaluates_from(&self, start: &Position) -> bool {
        most_positions(start)
            <= match self.coverage {
                Coverage::EveryLine => Coverage::MAX_POSITIONS,
                _ => Coverage::FEW_POSITIONS,
            }
    }

    /// The size of the sample, or `None` if every line is to be walked.
    pub(super) fn games_from(&self, start: &Position) -> Result<Option<u64>, AuditError> {
        let lines = self.sides.iter().map(|&side| most_lines(start, side));
        match (self.coverage, lines.max().unwrap_or(0)) {
            (Coverage::Auto, ..=Coverage::FEW_LINES) => Ok(None),
            (Coverage::Auto, _) => Ok(Some(Coverage::GAMES)),
            (Coverage::EveryLine, ..=Coverage::MAX_LINES) => Ok(None),
            (Coverage::EveryLine, _) => Err(AuditError::TooManyLines),
            (Coverage::Games(games), _) => Ok(Some(games.get())),
        }
    }
}

/// A bound on the lines of play against a player of `side`. Only its opponent's turns branch, and
/// none has more moves than the start has, or than there are empty cells.
fn most_lines(start: &Position, side: Side) -> u64 {
    let widest = start.moves().count();
    let empty_cells = (1..=start.empty_count()).rev();
    let turns = empty_cells
        .skip(usize::from(start.turn() == side))
        .step_by(2);
    (turns.map(|empty| empty.min(widest) as u64)).fold(1, u64::saturating_mul)
}
