//! What one look at the line sums decides: wins in one, forced blocks and double threats.

use crate::game::{Bits, Rules};
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::value::{Bounds, Score};

pub(crate) enum Tactics<const C: usize> {
    /// Moves that all reach the goal. If there are none, no move does.
    Decided(Bits<C>),
    /// If any move reaches the goal, one of these does. None of them ends the game.
    Open(Bits<C>),
}

/// What the next two plies show.
pub(crate) struct TwoPlies<const C: usize> {
    /// The moves that are no worse than any other so far. Each reaches the lower bound.
    pub moves: Bits<C>,
    pub bounds: Bounds,
}

impl<const C: usize> TwoPlies<C> {
    #[inline(always)]
    fn exactly(score: Score, moves: Bits<C>) -> Self {
        TwoPlies {
            moves,
            bounds: Bounds::exactly(score),
        }
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// What the position decides about a goal, given their threats.
    ///
    /// Exact under all rules: each case spells out the next two plies. Under gravity only playable
    /// cells count, and under misère a threat is a cell to avoid.
    #[inline(always)]
    pub fn tactics(&self, goal: Score, threats: Bits<C>) -> Tactics<C> {
        // `playable` and `facing` already heed gravity, and the lines heed a torus and their flanks.
        let Rules {
            misere,
            caro,
            renju,
            exact: _,
            gravity: _,
            torus: _,
        } = self.geometry.rules;
        let playable = self.playable();
        let completing = self.my_threats() & playable;
        let TwoPlies { moves, bounds } = match misere {
            true if completing == playable => TwoPlies::exactly(-self.win_in(1), playable),
            true => TwoPlies {
                moves: playable - completing,
                bounds: Bounds {
                    lower: -self.win_in(3),
                    upper: self.win_in(2),
                },
            },
            false if !completing.is_empty() => TwoPlies::exactly(self.win_in(1), completing),
            false if caro | renju => self.facing_under_caro_or_renju(),
            false => self.facing(threats),
        };
        if bounds.lower >= goal {
            Tactics::Decided(moves)
        } else if bounds.upper < goal {
            Tactics::Decided(Bits::EMPTY)
        } else {
            Tactics::Open(moves)
        }
    }

    /// The next two plies, given their threats, if I have no line to complete and lines win.
    #[inline(always)]
    pub fn facing(&self, threats: Bits<C>) -> TwoPlies<C> {
        let playable = self.playable();
        let blocks = threats & playable;
        let candidates = if blocks.is_empty() { playable } else { blocks };
        let moves = candidates - (threats - playable).raised_by(self.geometry.stride);
        match moves.is_empty() || blocks.len() > 1 {
            true => TwoPlies::exactly(-self.win_in(2), candidates),
            false => TwoPlies {
                moves,
                bounds: Bounds {
                    lower: -self.win_in(4),
                    upper: self.win_in(3),
                },
            },
        }
    }

    /// The same where a flank can stop a threat, or a move can be forbidden. A side that has only
    /// forbidden moves loses on its own turn.
    #[inline(never)]
    fn facing_under_caro_or_renju(&self) -> TwoPlies<C> {
        let allowed = self.playable() - self.forbidden();
        let moves = allowed & self.safe_moves();
        let can_foul = self.geometry.rules.can_foul(self.turn);
        if allowed.is_empty() {
            TwoPlies::exactly(-self.win_in(1), self.playable())
        } else if moves.is_empty() {
            TwoPlies::exactly(-self.win_in(2), allowed)
        } else {
            let lower = -self.win_in(4 - usize::from(can_foul));
            let upper = self.win_in(3 - usize::from(self.they_can_foul()));
            let bounds = Bounds { lower, upper };
            TwoPlies { moves, bounds }
        }
    }

    /// The score of a win in this many plies, or a draw if the board is full before.
    #[inline(always)]
    fn win_in(&self, plies: usize) -> Score {
        match plies <= self.free.len() {
            true => Score::win_at(self.stone_count() + plies),
            false => Score::DRAW,
        }
    }
}
