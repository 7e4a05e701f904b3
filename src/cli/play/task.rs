//! The searches that a game needs. They only read the session, so it can be drawn meanwhile.

use std::time::Duration;

use anyhow::{Context, Result};
use linesum::{Level, Monitor, MoveValue, Opponent, Question, Reply, Review, Solver};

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
    Hint(Reply),
    Values(Vec<MoveValue>),
    Review(Review),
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
            Task::Hint => Finding::Hint(opponent.hint(record)?.context("the game is over")?),
            Task::Values => {
                let question = Question::default().all_moves(true).time_limit(self.time);
                let solution = opponent.solver().ask(record.position(), question)?;
                Finding::Values(solution.moves.unwrap_or_default())
            }
            Task::Review => {
                let time = self.time.saturating_mul(REVIEW_MOVES);
                Finding::Review(Review::new(opponent.solver(), record, Some(time))?)
            }
        })
    }
}
