//! A value in words, for text and pictures alike.

use super::Value;
use crate::game::{Outcome, Position, Side};

impl Value {
    /// The value of a position with this many empty cells, as in `X wins in 5 plies`.
    pub fn verdict(self, empty_cells: usize) -> String {
        let plies = |count| format!("{count} {}", if count == 1 { "ply" } else { "plies" });
        match (self.result(), self.plies(), self.telling_bound(empty_cells)) {
            (Some(Outcome::Draw), ..) => "a draw".into(),
            (Some(Outcome::Win(side)), Some(exact), _) => {
                format!("{side} wins in {}", plies(exact))
            }
            (Some(Outcome::Win(side)), _, Some(bound)) => {
                format!("{side} wins within {}", plies(bound))
            }
            (Some(Outcome::Win(side)), ..) => format!("{side} wins"),
            (None, ..) => match [Side::X, Side::O]
                .into_iter()
                .find(|&side| self.cannot_win(side))
            {
                Some(side) => format!("unknown, but {side} cannot force a win"),
                None => "unknown".into(),
            },
        }
    }

    /// The value of a move in the position `before`, as its mover sees it: `W5`, `W≤9`, `W?`, `L4`, `=`
    /// or `?`.
    pub fn label(self, before: &Position) -> String {
        let distance = match (self.plies(), self.telling_bound(before.empty_count())) {
            (Some(plies), _) => plies.to_string(),
            (None, Some(bound)) => format!("≤{bound}"),
            (None, None) => "?".into(),
        };
        match self.result() {
            Some(Outcome::Win(side)) if side == before.turn() => format!("W{distance}"),
            Some(Outcome::Win(_)) => format!("L{distance}"),
            Some(Outcome::Draw) => "=".into(),
            None => "?".into(),
        }
    }
}
