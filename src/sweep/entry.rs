//! A position's value in one byte.

use super::pattern::MAX_STONES;
use crate::game::{Outcome, Rules, Side};
use crate::value::Value;

/// What a position is worth to the side to move, who prefers higher entries: a loss in `n` plies
/// is `1 + n`, a draw is 128 and a win in `n` is `255 - n`. The numbers are part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry(pub u8);

impl Entry {
    /// No game reaches the position.
    pub const ABSENT: Entry = Entry(0);
    /// The last move completed a line and won.
    pub const LOST: Entry = Entry(1);
    /// Also stands for any position without a line, until it is solved.
    pub const DRAW: Entry = Entry(128);
    /// The last move completed a line and lost, under misère, or was forbidden.
    pub const WON: Entry = Entry(255);

    #[inline(always)]
    pub fn is_reached(self) -> bool {
        self != Entry::ABSENT
    }

    #[inline(always)]
    pub fn has_line(self) -> bool {
        self == Entry::LOST || self == Entry::WON
    }

    /// Whether the position is reached and has no line, so that play goes on if a cell is empty.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        Entry::LOST < self && self < Entry::WON
    }

    /// The worth of the move that leads here, to the side that plays it.
    #[inline(always)]
    pub fn one_ply_earlier(self) -> Entry {
        Entry(match self.0 {
            ..128 => 255 - self.0,
            128 => 128,
            _ => 255 - self.0 + 2,
        })
    }

    pub fn outcome(self, turn: Side) -> Outcome {
        match self.0 {
            ..128 => Outcome::Win(!turn),
            128 => Outcome::Draw,
            _ => Outcome::Win(turn),
        }
    }

    /// Whether it has the same result as another entry for the same side.
    #[inline(always)]
    pub fn has_result_of(self, other: Entry) -> bool {
        // Flipping the top bit leaves a loss negative, a draw zero and a win positive.
        let sign = |entry: Entry| (entry.0 ^ 128).cast_signed().signum();
        sign(self) == sign(other)
    }

    /// The moves left in a win or a loss.
    pub fn plies(self) -> Option<usize> {
        self.plies_plus_one().checked_sub(1).map(usize::from)
    }

    /// One more than those, or 0 where there are none. It has no branch, so loops over it use vectors.
    #[inline(always)]
    pub fn plies_plus_one(self) -> u8 {
        self.0.min(self.0.wrapping_neg()) % 128
    }

    /// The entry of an open position with this result, for counts that need no distance.
    pub fn of_result(result: Outcome, turn: Side) -> Entry {
        match result {
            Outcome::Draw => Entry::DRAW,
            Outcome::Win(winner) if winner == turn => Entry::LOST.one_ply_earlier(),
            Outcome::Win(_) => Entry::WON.one_ply_earlier(),
        }
    }

    /// The value of a position that is reached.
    pub fn value(self, turn: Side) -> Value {
        Value::exact(self.outcome(turn), self.plies().unwrap_or(0))
    }

    /// Whether a game can end as this entry says, from a position with this many stones.
    pub fn is_possible(self, stones: usize, cells: usize, rules: Rules) -> bool {
        self.plies().is_none_or(|plies| {
            let (moves_last, wins) = (plies % 2 == 1, self > Entry::DRAW);
            stones + plies <= cells.min(MAX_STONES)
                && (rules.renju || (moves_last == wins) != rules.misere)
        })
    }
}

/// The side to move after this many plies of a game that X started.
pub(crate) fn turn_at(ply: usize) -> Side {
    [Side::X, Side::O][ply % 2]
}
