//! The searches that a game needs. They only read the session, so it can be drawn meanwhile.

use std::time::Duration;

use anyhow::{Context, Result};
use linesum::{
    Cell, Hint, Level, Monitor, Opponent, Puzzle, Question, Reply, Review, Solution, Solver,
    Verdict,
};

use super::puzzles::Stage;
use super::session::Session;

/// A review may take as long as this many moves.
const REVIEW_MOVES: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Reply,
    Hint,
    Values,
    Review,
    /// Judging the last move of a puzzle, which was to win within this many plies.
    Verdict(usize),
    Puzzle,
}

pub enum Finding {
    Reply(Reply),
    Hint(Hint),
    Values(Solution),
    Review(Review),
    Verdict(Verdict),
    Puzzle(Puzzle),
}

/// A hinted move and the play after it, if they are a proven win of more than one ply.
fn hinted_win(hint: &Hint) -> Vec<Cell> {
    let rest = hint.reason.as_ref().map(|reason| &reason.continuation[..]);
    let rest = rest.filter(|rest| !rest.is_empty());
    rest.map(|rest| [&[hint.reply.cell], rest].concat())
        .unwrap_or_default()
}

/// The numbered stones and the lines at stake of a hint, or of a puzzle's refutation or answer.
pub fn marks(session: &Session) -> (Vec<Cell>, &[Vec<Cell>]) {
    match (&session.hint, &session.run) {
        (Some(hint), _) => (
            hinted_win(hint),
            hint.reason.as_ref().map_or(&[], |r| &r.lines),
        ),
        (_, Some(run)) if let Stage::Refuted(verdict) = &run.stage => {
            (run.line().into(), verdict.lines())
        }
        (_, Some(run)) => (run.line().into(), &[]),
        (None, None) => (Vec::new(), &[]),
    }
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
            Task::Verdict(plies) => {
                let mut before = record.clone();
                let cell = before.undo().context("no move has been played")?;
                let verdict = Verdict::new(opponent.solver(), before.position(), plies, cell, None);
                Finding::Verdict(verdict?)
            }
            Task::Puzzle => {
                let run = session.run.as_ref().context("this is no run of puzzles")?;
                let seed = session
                    .series
                    .seed
                    .wrapping_add(1 + run.earlier.len() as u64);
                Finding::Puzzle(run.find_next(opponent.solver(), seed)?)
            }
        })
    }
}
