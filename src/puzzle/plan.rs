//! Which puzzles are asked for, and their stream.

use std::collections::VecDeque;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::find::Find;
use super::sampler::{Sampler, Series};
use super::{Puzzle, PuzzleError};
use crate::game::Game;
use crate::params::puzzles as params;
use crate::search::board::wide::Layout;
use crate::solver::Solver;

/// The length of a puzzle's win, or a range of lengths with both its ends: `7` or `5..9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plies {
    least: usize,
    most: usize,
}

impl From<usize> for Plies {
    fn from(plies: usize) -> Plies {
        (plies..=plies).into()
    }
}

impl From<RangeInclusive<usize>> for Plies {
    fn from(range: RangeInclusive<usize>) -> Plies {
        let (least, most) = range.into_inner();
        Plies { least, most }
    }
}

impl FromStr for Plies {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Plies, PuzzleError> {
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        match [least, most.trim_start_matches('=')].map(|end| end.trim().parse()) {
            [Ok(least), Ok(most)] if least <= most => Ok(Plies { least, most }),
            _ => Err(PuzzleError::Impossible(
                "give the plies as a number or a rising range, as in 7 or 5..9".into(),
            )),
        }
    }
}

impl fmt::Display for Plies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.least == self.most {
            true => write!(f, "{}", self.least),
            false => write!(f, "{}..{}", self.least, self.most),
        }
    }
}

/// Which [`Puzzle`]s to make. By default there are ten, from seed 0, with no time limit.
#[derive(Clone, Debug)]
#[must_use]
pub struct PuzzlePlan {
    game: Game,
    plies: Plies,
    count: usize,
    seed: u64,
    forcing: bool,
    time_limit: Option<Duration>,
}

impl PuzzlePlan {
    /// Puzzles of this length. The lengths of a range take turns, the shortest first.
    pub fn new(game: &Game, plies: impl Into<Plies>) -> PuzzlePlan {
        PuzzlePlan {
            game: game.clone(),
            plies: plies.into(),
            count: 10,
            seed: 0,
            forcing: false,
            time_limit: None,
        }
    }

    /// Sets how many to make.
    pub fn count(self, count: usize) -> PuzzlePlan {
        PuzzlePlan { count, ..self }
    }

    /// Sets the seed. It gives the same puzzles in the same order, whatever the count and the threads.
    pub fn seed(self, seed: u64) -> PuzzlePlan {
        PuzzlePlan { seed, ..self }
    }

    /// Asks for [forcing](Puzzle::forcing) wins. A board of over 64 cells without gravity or misère gets
    /// them regardless, since there it is out of reach to prove that a move never wins.
    pub fn forcing(self, forcing: bool) -> PuzzlePlan {
        PuzzlePlan { forcing, ..self }
    }

    /// Sets the time after which the stream ends.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> PuzzlePlan {
        let time_limit = limit.into();
        PuzzlePlan { time_limit, ..self }
    }

    /// Starts the clock. The solver lends its threads, its memory and its monitor. A request that
    /// the rules alone show to be impossible is refused.
    pub fn start(&self, solver: &Solver) -> Result<Puzzles, PuzzleError> {
        let (rules, cells) = (self.game.rules(), self.game.shape().cell_count());
        let is_wide = cells > params::CELLS_OF_A_WIDE_BOARD && !rules.gravity && !rules.misere;
        let forcing = self.forcing || is_wide;
        let wide = is_wide
            .then(|| Layout::of(&self.game))
            .flatten()
            .map(Arc::new);
        let series = |plies: usize| {
            let seed = self.seed ^ (plies as u64) << 48;
            let wide = wide.clone();
            Series::new(
                Find {
                    plies,
                    forcing,
                    wide,
                },
                seed,
            )
        };
        Ok(Puzzles {
            series: self.lengths()?.into_iter().map(series).collect(),
            sampler: Sampler::new(&self.game, solver, self.time_limit),
            found: 0,
            wanted: self.count,
        })
    }

    /// The lengths that a win can have, of those asked for.
    fn lengths(&self) -> Result<Vec<usize>, PuzzleError> {
        let (Plies { least, most }, misere) = (self.plies, self.game.rules().misere);
        let cells = self.game.shape().cell_count();
        let lengths = (least.max(1)..=most.min(cells)).filter(|n| n.is_multiple_of(2) == misere);
        let lengths = Vec::from_iter(lengths);
        let reason = match misere {
            true if self.forcing => "under misère nothing threatens, so no win is forcing".into(),
            _ if !lengths.is_empty() => return Ok(lengths),
            _ if least > cells => format!("a game of {} has at most {cells} plies", self.game),
            _ if most == 0 || least > most => "a win takes at least one ply".into(),
            true => "under misère the loser moves last, so give an even number of plies".into(),
            false => "the winner moves first and last, so give an odd number of plies".into(),
        };
        let plies = self.plies;
        Err(PuzzleError::Impossible(format!(
            "no puzzle has {plies} plies: {reason}"
        )))
    }
}

/// The puzzles of a [`PuzzlePlan`], as they are found. No two are symmetric images of each other.
///
/// If there are fewer than were asked for, the last item is an error that says why.
pub struct Puzzles {
    sampler: Sampler,
    /// One for each length that is not exhausted, in the order of their turns.
    series: VecDeque<Series<Find>>,
    found: usize,
    wanted: usize,
}

impl Puzzles {
    fn find(&mut self) -> Result<Puzzle, PuzzleError> {
        let mut games = 0;
        while let Some(mut series) = self.series.pop_front() {
            if let Some(puzzle) = self.sampler.next(&mut series, |_| true)? {
                self.series.push_back(series);
                return Ok(puzzle);
            }
            games += series.idle_games;
            // Where a length has none at all, longer ones are rarer still.
            if series.is_barren() {
                (self.series).retain(|other| other.quest.plies < series.quest.plies);
            }
        }
        Err(PuzzleError::Exhausted {
            found: self.found,
            wanted: self.wanted,
            games,
        })
    }
}

impl Iterator for Puzzles {
    type Item = Result<Puzzle, PuzzleError>;

    fn next(&mut self) -> Option<Self::Item> {
        let puzzle = (self.found < self.wanted).then(|| self.find())?;
        match puzzle {
            Ok(_) => self.found += 1,
            Err(_) => self.wanted = self.found,
        }
        Some(puzzle)
    }
}

impl fmt::Debug for Puzzles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzles")
            .field("found", &self.found)
            .field("wanted", &self.wanted)
            .finish_non_exhaustive()
    }
}
