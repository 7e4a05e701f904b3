//! Counts of positions and of games.

use std::fmt;
use std::ops::{AddAssign, Index, IndexMut};

use num_bigint::BigUint;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::game::{Outcome, Side};

/// A figure for each way in which a game can end. It can be indexed by an [`Outcome`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct ByOutcome<T> {
    /// For wins by X.
    pub x: T,
    /// For wins by O.
    pub o: T,
    /// For draws.
    pub draw: T,
}

impl<T> Index<Outcome> for ByOutcome<T> {
    type Output = T;

    fn index(&self, outcome: Outcome) -> &T {
        match outcome {
            Outcome::Win(Side::X) => &self.x,
            Outcome::Win(Side::O) => &self.o,
            Outcome::Draw => &self.draw,
        }
    }
}

impl<T> IndexMut<Outcome> for ByOutcome<T> {
    fn index_mut(&mut self, outcome: Outcome) -> &mut T {
        match outcome {
            Outcome::Win(Side::X) => &mut self.x,
            Outcome::Win(Side::O) => &mut self.o,
            Outcome::Draw => &mut self.draw,
        }
    }
}

impl<T> ByOutcome<T> {
    pub(super) fn map<U>(&self, mut change: impl FnMut(&T) -> U) -> ByOutcome<U> {
        ByOutcome {
            x: change(&self.x),
            o: change(&self.o),
            draw: change(&self.draw),
        }
    }

    pub(super) fn total_of(parts: impl Iterator<Item = ByOutcome<T>>) -> ByOutcome<T>
    where
        T: AddAssign + Default,
    {
        let mut total = ByOutcome::default();
        parts.for_each(|part| total.add(part));
        total
    }

    pub(super) fn add(&mut self, other: ByOutcome<T>)
    where
        T: AddAssign,
    {
        self.x += other.x;
        self.o += other.o;
        self.draw += other.draw;
    }
}

/// How many positions there are, of a whole game or of one ply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct PositionCounts {
    /// All of them.
    pub total: u64,
    /// Those in which the game is over.
    pub terminal: u64,
    /// All of them, by the result of perfect play; `None` unless every one is solved.
    pub by_result: Option<ByOutcome<u64>>,
    /// Those in which the game is over, by how it ended.
    pub terminal_by_result: ByOutcome<u64>,
}

impl PositionCounts {
    pub(super) fn total_of(plies: impl Iterator<Item = PositionCounts> + Clone) -> PositionCounts {
        let by_result: Option<Vec<_>> = plies.clone().map(|ply| ply.by_result).collect();
        PositionCounts {
            total: plies.clone().map(|ply| ply.total).sum(),
            terminal: plies.clone().map(|ply| ply.terminal).sum(),
            by_result: by_result.map(|plies| ByOutcome::total_of(plies.into_iter())),
            terminal_by_result: ByOutcome::total_of(plies.map(|ply| ply.terminal_by_result)),
        }
    }
}

/// A number of games, which can outgrow every machine integer. In JSON it is a string of digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameCount(pub(super) BigUint);

impl GameCount {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0).try_into().ok()
    }

    /// The number as a float, for shares and charts.
    pub fn to_f64(&self) -> f64 {
        let digits = self.0.iter_u64_digits().rev();
        digits.fold(0.0, |high, digit| high * 2_f64.powi(64) + digit as f64)
    }
}

impl AddAssign for GameCount {
    fn add_assign(&mut self, other: GameCount) {
        self.0 += other.0;
    }
}

impl fmt::Display for GameCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for GameCount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl ByOutcome<GameCount> {
    /// The games of all outcomes.
    pub fn total(&self) -> GameCount {
        GameCount(&self.x.0 + &self.o.0 + &self.draw.0)
    }
}

/// Games in JSON: `total`, and then each outcome.
pub(super) fn with_total<S: Serializer>(
    games: &ByOutcome<GameCount>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut keys = serializer.serialize_struct("Games", 4)?;
    keys.serialize_field("total", &games.total())?;
    keys.serialize_field("x", &games.x)?;
    keys.serialize_field("o", &games.o)?;
    keys.serialize_field("draw", &games.draw)?;
    keys.end()
}
