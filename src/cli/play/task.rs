//! The searches that a game needs. They only read the session, so it can be drawn meanwhile.

use std::time::Duration;

use anyhow::{Context, Result};
use linesum::{Cell, Hint, Level, Monitor, Opponent, Question, Reply, Review, Solution, Solver};

use super::session::Session;

/// A review may take as long as this many moves.
const REVIEW_MOVES: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Reply,
    Hint,
    Values,
    Review,
}

pub enum Finding {
    Reply(Reply),
    Hint(Hint),
    Values(Solution),
    Review(Review),
}

/// A hinted move and the play after it, if they are a proven win of more than one ply.
pub fn hinted_win(hint: &Hint) -> Vec<Cell> {
    let rest = hint.reason.as_ref().map(|reason| &reason.continuation[..]);
    let rest = rest.filter(|rest| !rest.is_empty());
    rest.map(|rest| [&[hint.reply.cell], rest].concat())
        .unwrap_or_default()
}

/// The lines at stake.
pub fn hinted_lines(hint: &Hint) -> &[Vec<Cell>] {
    hint.reason.as_ref().map_or(&[], |reason| &reason.lines)
}

pub struct Thinker {
    opponent: Opponent,
    time: Duration,
    /// Cancelling it cuts short this search and every later one.
    pub monitor: Monitor,
}

impl Thinker {
    pub fn new(solver: Solver, time: Duration) -> Thinker {
        let monitor = Monitor::default();
        let solver = solver.monitor(monitor.clone());
        Thinker {
            opponent: Opponent::new(solver, Level::default(), 0, time),
            time,
            monitor,
        }
    }

    pub fn work(&mut self, task: Task, session: &Session) -> Result<Finding> {
        let (opponent, record) = (&mut self.opponent, &session.record);
        opponent.set_level(session.series.level);
        opponent.set_seed(session.series.seed);
        Ok(match task {
            Task::Reply => Finding::Reply(opponent.reply(record)?.context("the game is over")?),
            Task::Hint => Finding::Hint(opponent.full_hint(record)?.context("the game is over")?),
            Task::Values => {
                let question = Question::default().all_moves(true).time_limit(self.time);
                Finding::Values(opponent.solver().ask(record.position(), question)?)
            }
            Task::Review => {
                let time = self.time.saturating_mul(REVIEW_MOVES);
                Finding::Review(Review::new(opponent.solver(), record, Some(time))?)
            }
        })
    }
}
