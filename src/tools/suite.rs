//! The positions on which the search is measured.

use std::time::Duration;

use rayon::prelude::*;

use super::Error;
use crate::game::{Game, Outcome, Position, Side};
use crate::play::{Level, Opponent, Record};
use crate::search::Techniques;
use crate::solver::{Distance, Question, Solver};
use crate::testing::{game, quiet_position};

/// A set of positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "tools", derive(clap::ValueEnum))]
pub enum Suite {
    /// Empty boards that take up to some seconds each, under every rule.
    Boards,
    /// Smaller ones.
    Mixed,
    /// Drawn empty boards.
    Draws,
    /// Wins on small boards.
    Wins,
    /// Empty boards under gravity.
    Gravity,
    /// Positions with 24 stones from 40 games of Score Four.
    ScoreFour,
    /// Wins from 24 games of gomoku, and a long one.
    Gomoku,
}

/// Positions whose nodes are counted together.
pub(super) struct Work {
    pub name: String,
    positions: Vec<Position>,
    distance: Distance,
    /// The most nodes for each.
    node_limit: u64,
    /// The first result that was found for each. Every later one must agree.
    results: Vec<Option<Outcome>>,
}

/// What a piece of work took.
pub(super) struct Measure {
    pub nodes: u64,
    pub seconds: f64,
    /// How many positions reached the limit on nodes.
    pub unsolved: usize,
}

impl Suite {
    pub(super) fn work(self) -> Result<Vec<Work>, Error> {
        let (boards, node_limit): (&[_], _) = match self {
            Suite::Boards => (
                &[
                    ("8x4", 4, ""),
                    ("9x6", 5, ""),
                    ("8x7", 5, ""),
                    ("9x4", 4, ""),
                    ("4x4x4", 4, ""),
                    ("8x4", 4, "gravity"),
                    ("5x4", 4, "misere"),
                ],
                40_000_000,
            ),
            Suite::Mixed => (
                &[
                    ("7x4", 4, ""),
                    ("6x5", 4, ""),
                    ("13x13", 4, ""),
                    ("20x20", 9, ""),
                    ("6x5", 4, "gravity"),
                    ("5x4", 3, "misere"),
                ],
                5_000_000,
            ),
            Suite::Draws => (
                &[
                    ("7x4", 4, ""),
                    ("7x7", 5, ""),
                    ("10x5", 5, ""),
                    ("20x20", 9, ""),
                ],
                5_000_000,
            ),
            Suite::Wins => (
                &[("6x5", 4, ""), ("8x8", 4, ""), ("9x4", 4, "")],
                30_000_000,
            ),
            Suite::Gravity => (
                &[
                    ("6x6", 4, "gravity"),
                    ("8x4", 4, "gravity"),
                    ("7x6", 4, "gravity"),
                    ("8x5", 4, "gravity"),
                ],
                300_000_000,
            ),
            Suite::ScoreFour => {
                let positions = score_four_middlegames(40)?;
                let mut work = Work::new("40 middlegames of Score Four", positions, 10_000_000);
                work.distance = Distance::Off;
                return Ok(vec![work]);
            }
            Suite::Gomoku => {
                // A short win does without plans and simulation, which a long one needs.
                let mut long = Position::empty(&Game::named("gomoku")?, Side::X);
                for name in ["h8", "a1"] {
                    long.play(long.read_move(name)?)?;
                }
                return Ok(vec![
                    Work::new("24 wins of gomoku", gomoku_wins(24)?, 100_000),
                    Work::new("gomoku after h8 a1", vec![long], 5_000_000),
                ]);
            }
        };
        let work = |&(board, k, rules): &(_, _, _)| {
            let game = game(board, k, rules);
            Work::new(
                &game.to_string(),
                vec![Position::empty(&game, Side::X)],
                node_limit,
            )
        };
        Ok(boards.iter().map(work).collect())
    }
}

/// Positions in which X has played by the opening strategy for five to eight moves, against `hard`.
fn gomoku_wins(count: u64) -> Result<Vec<Position>, Error> {
    let start = Position::empty(&Game::named("gomoku")?, Side::X);
    let win = |seed: u64| {
        let mut players = [
            (Level::Perfect, Duration::ZERO),
            (Level::Hard, Duration::MAX),
        ]
        .map(|(level, time)| Opponent::new(Solver::new().threads(1), level, seed, time));
        let mut record = Record::new(start.clone());
        for ply in 0..2 * (5 + seed as usize % 4) {
            match players[ply % 2].reply(&record)? {
                Some(reply) if reply.proven || ply % 2 == 1 => record.play(reply.cell)?,
                // The strategy has ended, so the last position in which X had a move is taken.
                _ => break,
            }
        }
        Ok(record.positions()[record.moves().len().saturating_sub(2) / 2 * 2].clone())
    };
    (0..count).into_par_iter().map(win).collect()
}

/// Positions with 24 stones from games of `hard` against itself, after four random moves.
fn score_four_middlegames(count: usize) -> Result<Vec<Position>, Error> {
    let (game, mut positions) = (Game::named("score4")?, Vec::new());
    let mut rng = fastrand::Rng::with_seed(1);
    while positions.len() < count {
        let mut record = Record::new(quiet_position(&mut rng, &game, 60));
        let mut player = Opponent::new(
            Solver::new().threads(1),
            Level::Hard,
            rng.u64(..),
            Duration::MAX,
        );
        while let Some(reply) = player.reply(&record)? {
            record.play(reply.cell)?;
        }
        // A game that is nearly over by then would take no search.
        if record.moves().len() > 32 {
            positions.push(record.positions()[20].clone());
        }
    }
    Ok(positions)
}

impl Work {
    fn new(name: &str, positions: Vec<Position>, node_limit: u64) -> Work {
        Work {
            name: name.into(),
            results: vec![None; positions.len()],
            // Under gravity some techniques serve only the search for a distance.
            distance: match positions
                .iter()
                .any(|position| position.game().rules().gravity)
            {
                true => Distance::Exact,
                false => Distance::Off,
            },
            positions,
            node_limit,
        }
    }

    /// Solves each position from nothing on one thread, so that the nodes repeat exactly.
    pub fn measure(&mut self, techniques: Techniques) -> Result<Measure, Error> {
        let mut total = Measure {
            nodes: 0,
            seconds: 0.0,
            unsolved: 0,
        };
        for (position, known) in self.positions.iter().zip(&mut self.results) {
            let question = Question::default()
                .distance(self.distance)
                .node_limit(self.node_limit);
            let mut solver = Solver::new().threads(1).books(false).techniques(techniques);
            let solution = solver.ask(position, question)?;
            if (solution.value.result())
                .is_some_and(|result| result != *known.get_or_insert(result))
            {
                return Err(format!("two searches disagree about {position:?}").into());
            }
            total.nodes += solution.nodes;
            total.seconds += solution.elapsed.as_secs_f64();
            total.unsolved += usize::from(solution.stopped.is_some());
        }
        Ok(total)
    }
}
