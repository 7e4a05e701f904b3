//! How well an opponent plays.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How well an [`Opponent`](super::Opponent) plays. The lower levels err by seeing less far ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Sees its own move: takes a win, but can overlook a threat.
    Easy,
    /// Sees the reply too: blocks a threat, but walks into a fork.
    Medium,
    /// Sees two moves of each side, which is enough for a fork.
    Hard,
    /// Plays a proven best move wherever the solver finds one in time.
    #[default]
    Perfect,
}

impl Level {
    /// Every level, the weakest first.
    pub const ALL: &[Level] = &[Level::Easy, Level::Medium, Level::Hard, Level::Perfect];

    /// The level's name in options and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Level::Easy => "easy",
            Level::Medium => "medium",
            Level::Hard => "hard",
            Level::Perfect => "perfect",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// No [`Level`] has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a level: choose easy, medium, hard or perfect")]
pub struct UnknownLevel(String);

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Level, UnknownLevel> {
        let mut levels = Level::ALL.iter().copied();
        let level = levels.find(|level| level.name().eq_ignore_ascii_case(text.trim()));
        level.ok_or_else(|| UnknownLevel(text.to_owned()))
    }
}
