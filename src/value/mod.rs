//! What is proven about a position or a move.

mod bounds;
mod score;
mod words;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde::{Deserialize, Deserializer, de};

use crate::game::{Cell, Outcome, Shape, Side};
pub(crate) use bounds::Bounds;
pub(crate) use score::Score;

/// A move and its value, whose distance counts the move itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MoveValue {
    /// Where the stone goes.
    pub cell: Cell,
    /// What is proven about the game after it.
    pub value: Value,
}

/// What is proven about perfect play from a position. Nothing in it is a guess.
///
/// In JSON it is the keys `result`, `plies` and, where only a bound is proven, `plies_at_most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(Proven);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Proven {
    Nothing,
    CannotWin(Side),
    Draw,
    WinsWithin(Side, u16),
    WinsIn(Side, u16),
}

impl Value {
    pub(crate) const UNKNOWN: Value = Value(Proven::Nothing);

    /// A result with its exact distance, which a draw ignores.
    pub(crate) fn exact(outcome: Outcome, plies: usize) -> Value {
        Value(match outcome {
            Outcome::Win(side) => Proven::WinsIn(side, plies as u16),
            Outcome::Draw => Proven::Draw,
        })
    }

    pub(crate) fn win_within(side: Side, plies: usize) -> Value {
        Value(Proven::WinsWithin(side, plies as u16))
    }

    pub(crate) fn no_win_for(side: Side) -> Value {
        Value(Proven::CannotWin(side))
    }

    /// The outcome of perfect play, or `None` where it is not proven.
    pub fn result(self) -> Option<Outcome> {
        match self.0 {
            Proven::Nothing | Proven::CannotWin(_) => None,
            Proven::Draw => Some(Outcome::Draw),
            Proven::WinsWithin(side, _) | Proven::WinsIn(side, _) => Some(Outcome::Win(side)),
        }
    }

    /// The exact number of moves left when the winner hurries and the loser delays. It is `None`
    /// for a draw, and where it is not known.
    pub fn plies(self) -> Option<usize> {
        match self.0 {
            Proven::WinsIn(_, plies) => Some(plies.into()),
            _ => None,
        }
    }

    /// A proven bound on the length of a win. It equals [`Value::plies`] where that is known.
    pub fn plies_at_most(self) -> Option<usize> {
        match self.0 {
            Proven::WinsIn(_, plies) | Proven::WinsWithin(_, plies) => Some(plies.into()),
            _ => None,
        }
    }

    /// [`Value::plies_at_most`], unless it says no more than that this many empty cells fill up.
    pub fn telling_bound(self, empty_cells: usize) -> Option<usize> {
        (self.plies()).or(self.plies_at_most().filter(|bound| bound + 1 < empty_cells))
    }

    /// Whether it is proven that `side` cannot force a win. This can be known before the result is.
    pub fn cannot_win(self, side: Side) -> bool {
        self.0 == Proven::CannotWin(side) || self.result().is_some_and(|r| r != Outcome::Win(side))
    }

    /// The value of a move that leads to a position of this value: the same, one ply further off.
    pub(crate) fn one_ply_earlier(self) -> Value {
        Value(match self.0 {
            Proven::WinsIn(side, plies) => Proven::WinsIn(side, plies + 1),
            Proven::WinsWithin(side, plies) => Proven::WinsWithin(side, plies + 1),
            timeless => timeless,
        })
    }

    /// The value of the position after a move of this value.
    pub(crate) fn one_ply_later(self) -> Value {
        Value(match self.0 {
            Proven::WinsIn(side, plies) => Proven::WinsIn(side, plies.saturating_sub(1)),
            Proven::WinsWithin(side, plies) => Proven::WinsWithin(side, plies.saturating_sub(1)),
            timeless => timeless,
        })
    }

    /// Its bounds for `side`, for comparing the moves of one position.
    pub(crate) fn bounds(self, side: Side) -> Bounds {
        Bounds::of(self, side, 0)
    }

    /// Whether the result is proven, and the distance too unless it is a draw.
    pub(crate) fn is_exact(self) -> bool {
        self.bounds(Side::X).is_exact()
    }

    /// All that two proven values of the same thing say.
    pub(crate) fn and(self, other: Value) -> Value {
        let both = self.bounds(Side::X).intersection(other.bounds(Side::X));
        both.value(Side::X, 0)
    }

    /// A key that is higher for the values that `side` prefers.
    pub(crate) fn preference(self, side: Side) -> impl Ord + Copy + use<> {
        match self.0 {
            Proven::WinsIn(winner, plies) | Proven::WinsWithin(winner, plies) => {
                let sign = if winner == side { 1 } else { -1 };
                (3 * sign, -sign * i32::from(plies))
            }
            Proven::CannotWin(other) if other != side => (2, 0),
            Proven::Draw => (1, 0),
            Proven::Nothing => (0, 0),
            Proven::CannotWin(_) => (-1, 0),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_map(None)?;
        keys.serialize_entry("result", self.result().map_or("unknown", Outcome::name))?;
        keys.serialize_entry("plies", &self.plies())?;
        if let Proven::WinsWithin(_, plies) = self.0 {
            keys.serialize_entry("plies_at_most", &plies)?;
        }
        keys.end()
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        #[derive(Deserialize)]
        struct Keys {
            result: String,
            plies: Option<u16>,
            plies_at_most: Option<u16>,
        }

        let keys = Keys::deserialize(deserializer)?;
        let winner = match &*keys.result {
            "unknown" => return Ok(Value::UNKNOWN),
            "draw" => return Ok(Value(Proven::Draw)),
            name => name.parse().map_err(de::Error::custom)?,
        };
        let is_possible = |&plies: &u16| usize::from(plies) <= Shape::MAX_CELLS;
        match [keys.plies, keys.plies_at_most].map(|plies| plies.filter(is_possible)) {
            [Some(plies), _] => Ok(Value(Proven::WinsIn(winner, plies))),
            [_, Some(plies)] => Ok(Value(Proven::WinsWithin(winner, plies))),
            _ => Err(de::Error::custom(
                "a win needs a length that a game can have",
            )),
        }
    }
}
