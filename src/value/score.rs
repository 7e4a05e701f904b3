//! The score of a position, for the side to move.

use std::ops::Neg;

use crate::game::Shape;

/// The end of perfect play, as the side to move sees it: above zero a win, below zero a loss.
///
/// A score names the number of stones on the board when the game ends, so that an earlier win is a
/// higher score. It belongs to the position and needs no correction by ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(pub(crate) i16);

impl Score {
    pub const DRAW: Score = Score(0);
    /// Every win is worth at least this.
    pub const ANY_WIN: Score = Score(1);
    pub const MAX: Score = Score(Shape::MAX_CELLS as i16 + 1);

    /// A win that ends the game with this many stones on the board.
    #[inline(always)]
    pub const fn win_at(stones: usize) -> Score {
        Score(Score::MAX.0 - stones as i16)
    }

    /// The stones on the board at the end of a win or a loss with this score.
    #[inline(always)]
    pub fn last_stone(self) -> usize {
        (Score::MAX.0 - self.0.abs()) as usize
    }

    #[inline(always)]
    pub fn is_win(self) -> bool {
        self > Score::DRAW
    }

    /// 1 for a win, 0 for a draw and −1 for a loss.
    pub fn result(self) -> i16 {
        self.0.signum()
    }

    /// Every goal asks whether one side, the *attacker*, wins in time: the side to move if the goal
    /// is a win, and otherwise its opponent. This is the most stones that such a win may end with.
    #[inline(always)]
    pub fn deadline(self) -> usize {
        self.max(self.denied()).last_stone()
    }

    #[inline(always)]
    pub fn next(self) -> Score {
        Score(self.0 + 1)
    }

    #[inline(always)]
    pub fn previous(self) -> Score {
        Score(self.0 - 1)
    }

    /// The goal that the opponent reaches exactly when this goal is missed.
    #[inline(always)]
    pub fn denied(self) -> Score {
        (-self).next()
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline(always)]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}
