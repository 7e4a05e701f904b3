//! Does a player ever lose, and how?
//!
//! [`walk`] tries every line of play against the player, and [`sample`] plays seeded games where
//! there are too many lines, or the player's answers vary. Both go through an [`Examiner`], which asks for moves and grades them.
//! [`policy`] finds the expected score of a player that gives probabilities.

mod examiner;
mod json;
mod plan;
mod policy;
mod sample;
mod walk;

use std::error::Error;

use examiner::{Examiner, Halt};
pub use plan::{AuditPlan, Coverage};
pub use policy::{Choice, ExpectedScore};

use crate::game::{Cell, Position, PositionError, Side};
use crate::play::{Record, ReviewedMove};
use crate::solver::{Limit, SolveError, Solver};

/// Why a player has no move to give.
type PlayerError = Box<dyn Error + Send + Sync>;

/// How a player's moves compare with perfect play. It serializes as `linesum audit --json` prints it.
///
/// ```
/// use linesum::{Audit, AuditPlan, Position, Solver};
///
/// let start: Position = ".../.../...".parse()?;
/// let audit = Audit::new(&mut Solver::new(), &start, &AuditPlan::default(), |position| {
///     Ok(position.moves().next().ok_or("no move")?)
/// })?;
/// assert!(audit.complete && audit.blunders > 0);
/// assert_eq!(audit.shortest_loss.unwrap().record.moves().len(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The position from which every game starts.
    pub start: Position,
    /// The sides that the player took.
    pub sides: Vec<Side>,
    /// Whether every line of play was walked, and the player's answers never varied.
    pub complete: bool,
    /// A position that the player answered in two ways during a walk. The audit is then a sample.
    pub varies_at: Option<Position>,
    /// The games played, if this is a sample.
    pub sample: Option<Sample>,
    /// How many positions the player was graded in. One that it meets again counts again only if
    /// it answers differently.
    pub positions: u64,
    /// The positions in which every move is as good as any other, so that nothing can go wrong.
    pub all_equal: u64,
    /// The moves that make the result worse.
    pub blunders: u64,
    /// The moves that keep the result, but win more slowly or lose sooner than need be.
    pub inexact: u64,
    /// The inexact moves that win.
    pub slow_wins: u64,
    /// The moves about which too little is proven to say.
    pub unknown: u64,
    /// The earliest blunders, then the earliest inexact moves: up to 20 of each.
    pub mistakes: Vec<Mistake>,
    /// The shortest game found that the player loses though it need not.
    pub shortest_loss: Option<Loss>,
    /// The shortest lost game of which that is neither proven nor refuted. Only a sample has one.
    pub unproven_loss: Option<Record>,
    /// Whether the player gave probabilities. All the above is then about its likeliest moves.
    pub is_policy: bool,
    /// What such a policy scores on each of its sides, if the game is small enough to tell exactly.
    pub expected_scores: Vec<ExpectedScore>,
    /// What ended the audit early, if anything did.
    pub stopped: Option<Limit>,
}

/// How the seeded games of an [`Audit`] ended for the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// The seed that gives these games.
    pub seed: u64,
    /// The games played to the end.
    pub games: u64,
    /// Those that the player won.
    pub won: u64,
    /// Those that were drawn.
    pub drawn: u64,
    /// Those that the player lost, whether or not it had to.
    pub lost: u64,
}

/// A move that is proven worse than another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// The position in which it was played.
    pub position: Position,
    /// The move, its grade and the better moves.
    pub played: ReviewedMove,
}

/// A game that a player lost though it need not have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The whole game.
    pub record: Record,
    /// The last move that is proven to turn a drawn or won position into a lost one.
    pub losing_move: Mistake,
}

impl Loss {
    /// The losing move's place in the game, from 1.
    pub fn move_number(&self) -> usize {
        self.losing_move.position.stone_count() - self.record.start().stone_count() + 1
    }
}

/// Why an audit failed. Running out of time is no failure: see [`Audit::stopped`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AuditError {
    /// The player returned an error in place of a move.
    #[error("at {position} with {} to move, {cause}", position.turn())]
    #[non_exhaustive]
    Player {
        /// The position that it was asked about.
        position: Box<Position>,
        /// Its error.
        cause: PlayerError,
    },
    /// The player's move is against the rules.
    #[error("at {position} with {} to move, the move is illegal: {cause}", position.turn())]
    #[non_exhaustive]
    Illegal {
        /// The position that it was asked about.
        position: Box<Position>,
        /// The rule that the move breaks.
        cause: PositionError,
    },
    /// The game is over at the start.
    #[error("the game is already over, so there is nothing to audit")]
    GameOver,
    /// Every line was asked for, and there may be more than 20 million.
    #[error(
        "the game has too many lines of play to walk: the limit is {} million",
        Coverage::MAX_LINES / 1_000_000
    )]
    TooManyLines,
    /// The solver failed.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl Audit {
    /// How many mistakes of each grade are kept as examples.
    const MAX_MISTAKES: usize = 20;

    /// Plays against `player` from `start`, and grades each of its moves.
    ///
    /// A walk asks about each position at least twice, and not in the order of a game. If the answers
    /// differ, the walk proves nothing, so a sample follows it and the audit is not
    /// [complete](Audit::complete).
    pub fn new(
        solver: &mut Solver,
        start: &Position,
        plan: &AuditPlan,
        mut player: impl FnMut(&Position) -> Result<Cell, Box<dyn Error + Send + Sync>>,
    ) -> Result<Audit, AuditError> {
        Audit::of_policy(solver, start, plan, |position| {
            player(position).map(Choice::Move)
        })
    }

    /// As [`Audit::new`], for a player that may give probabilities. Its likeliest move is graded, and
    /// the first of several. A complete walk is followed by its [expected
    /// scores](Audit::expected_scores), if at most 500,000 positions can arise, or 12 million with
    /// [`Coverage::EveryLine`].
    ///
    /// ```
    /// use linesum::{Audit, AuditPlan, Choice, Position, Solver};
    ///
    /// let (start, plan): (Position, _) = (".../.../...".parse()?, AuditPlan::default());
    /// let uniform = |_: &Position| Ok(Choice::Probabilities(vec![1.0; 9]));
    /// let audit = Audit::of_policy(&mut Solver::new(), &start, &plan, uniform)?;
    /// assert!(audit.expected_scores.iter().all(|side| side.score < side.perfect));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_policy(
        solver: &mut Solver,
        start: &Position,
        plan: &AuditPlan,
        mut player: impl FnMut(&Position) -> Result<Choice, Box<dyn Error + Send + Sync>>,
    ) -> Result<Audit, AuditError> {
        if start.outcome().is_some() {
            return Err(AuditError::GameOver);
        }
        let games = plan.games_from(start)?;
        let mut examiner = Examiner::new(solver, &mut player, start, plan);
        let finished = match games {
            None => walk::walk(&mut examiner).and_then(|()| match examiner.audit.varies_at {
                Some(_) => sample::sample(&mut examiner, Coverage::GAMES, plan),
                None if examiner.audit.is_policy && plan.evaluates_from(start) => {
                    policy::evaluate(&mut examiner)
                }
                None => Ok(()),
            }),
            Some(games) => sample::sample(&mut examiner, games, plan),
        };
        let mut audit = examiner.audit;
        match finished {
            Ok(()) => audit.complete = audit.sample.is_none(),
            Err(Halt::Stopped(limit)) => audit.stopped = Some(limit),
            Err(Halt::Failed(error)) => return Err(error),
        }
        Ok(audit)
    }
}

#[cfg(test)]
mod tests;
