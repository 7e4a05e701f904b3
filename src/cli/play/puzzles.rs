//! A run of puzzles. Each is longer than the last if that was solved at the first try, and else shorter.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Result, bail};
use linesum::{Cell, Game, Puzzle, PuzzleError, PuzzlePlan, Solver, Verdict};

/// The length of the first puzzle, unless one is asked for.
pub const FIRST_PLIES: usize = 3;
/// How long to look for a puzzle of one length before trying a shorter.
const PATIENCE: Duration = Duration::from_secs(5);

/// Where the try at a puzzle stands.
pub enum Stage {
    /// The player is to move, and to win within this many plies.
    Open(usize),
    /// The player has moved, with that many plies to win in.
    Moved(usize),
    Refuted(Verdict),
    /// The answer is on the board.
    Shown,
    Solved,
}

pub struct Run {
    pub puzzle: Puzzle,
    pub stage: Stage,
    /// Whether it was solved at the first try, once that is settled.
    pub passed: Option<bool>,
    /// The puzzles before this one.
    pub earlier: Vec<Puzzle>,
    /// How many of those were solved at the first try.
    clean: usize,
}

impl Run {
    pub fn new(puzzle: Puzzle) -> Run {
        Run {
            stage: Stage::Open(puzzle.plies()),
            puzzle,
            passed: None,
            earlier: Vec::new(),
            clean: 0,
        }
    }

    /// Takes in a wrong move, or help.
    pub fn fail(&mut self) {
        self.passed.get_or_insert(false);
    }

    pub fn accept(&mut self, verdict: Verdict) {
        self.stage = match verdict {
            Verdict::Right { plies: 0, .. } => {
                self.passed.get_or_insert(true);
                Stage::Solved
            }
            Verdict::Right { plies, .. } => Stage::Open(plies),
            wrong => {
                self.fail();
                Stage::Refuted(wrong)
            }
        };
    }

    /// How many puzzles were solved at the first try, and of how many.
    pub fn score(&self) -> (usize, usize) {
        (
            self.clean + usize::from(self.passed == Some(true)),
            self.earlier.len() + usize::from(self.passed.is_some()),
        )
    }

    /// The moves that are drawn as numbered stones.
    pub fn line(&self) -> &[Cell] {
        match &self.stage {
            Stage::Refuted(Verdict::Wrong { refutation, .. }) => refutation,
            Stage::Shown => &self.puzzle.continuation,
            _ => &[],
        }
    }

    pub fn find_next(&self, solver: &Solver, seed: u64) -> Result<Puzzle> {
        let plies = match (self.passed == Some(true), self.puzzle.plies()) {
            (true, plies) => plies + 2,
            (false, plies @ ..=4) => plies,
            (false, plies) => plies - 2,
        };
        let seen = self.earlier.iter().chain([&self.puzzle]);
        find(self.puzzle.position().game(), plies, seen, solver, seed)
    }

    pub fn go_on_to(&mut self, puzzle: Puzzle) {
        (self.clean, self.passed) = (self.score().0, None);
        self.earlier
            .push(std::mem::replace(&mut self.puzzle, puzzle));
    }
}

/// A puzzle of this length, or of one ply more where the rules need that, or else a shorter one. One
/// that has been seen comes again only where there is no other.
pub fn find<'a>(
    game: &Game,
    plies: usize,
    seen: impl IntoIterator<Item = &'a Puzzle>,
    solver: &Solver,
    seed: u64,
) -> Result<Puzzle> {
    let seen = HashSet::<String>::from_iter(seen.into_iter().map(|p| p.position().to_string()));
    let (mut repeat, longest) = (None, plies.min(game.shape().cell_count()));
    let lengths = (1..=longest + 1).rev();
    for plies in lengths.filter(|plies| plies.is_multiple_of(2) == game.rules().misere) {
        let plan = PuzzlePlan::new(game, plies);
        let plan = plan.count(seen.len() + 1).seed(seed).time_limit(PATIENCE);
        for item in plan.start(solver).into_iter().flatten() {
            match item {
                Ok(puzzle) if !seen.contains(&puzzle.position().to_string()) => return Ok(puzzle),
                Ok(puzzle) => _ = repeat.get_or_insert(puzzle),
                Err(error @ PuzzleError::Solve(_)) => return Err(error.into()),
                Err(_) => {}
            }
        }
    }
    match repeat {
        Some(puzzle) => Ok(puzzle),
        None => bail!("no puzzle of {game} was found with up to {plies} plies"),
    }
}
