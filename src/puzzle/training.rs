//! Distinct positions to learn from, with a choice of their stones and their results.

use fastrand::Rng;

use super::PuzzleError;
use super::prover::{Prover, Unproven};
use super::sampler::{Quest, Sampler, Series, node_weight};
use crate::estimate::rollout;
use crate::game::{Game, Outcome, Position};
use crate::params::puzzles as params;
use crate::play::Record;
use crate::solver::{Distance, Question, Solver};

/// The weights of the results in a training set, as the side to move sees them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mix {
    /// It wins.
    pub win: f64,
    /// It draws.
    pub draw: f64,
    /// It loses.
    pub loss: f64,
}

/// Which positions to draw from plausible play. X moves first, no game is over, and no two positions
/// are symmetric images of each other.
///
/// ```
/// use linesum::{Game, Mix, Solver, TrainingPlan};
///
/// let mix = Mix { win: 1.0, draw: 1.0, loss: 0.0 };
/// let plan = TrainingPlan::new(&Game::named("tictactoe")?, 3..=5).mix(mix);
/// assert_eq!(plan.sample(&Solver::new(), 20, |_| {})?.len(), 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TrainingPlan {
    game: Game,
    stones: Vec<usize>,
    mix: Option<Mix>,
    seed: u64,
}

impl TrainingPlan {
    /// Positions whose number of stones is drawn evenly from these.
    pub fn new(game: &Game, stones: impl IntoIterator<Item = usize>) -> TrainingPlan {
        TrainingPlan {
            game: game.clone(),
            stones: stones.into_iter().collect(),
            mix: None,
            seed: 0,
        }
    }

    /// Sets the shares of the results. Each position is then solved, and left out if that is hard.
    pub fn mix(self, mix: impl Into<Option<Mix>>) -> TrainingPlan {
        let mix = mix.into();
        TrainingPlan { mix, ..self }
    }

    /// Sets the seed. It gives the same positions on any number of threads.
    pub fn seed(self, seed: u64) -> TrainingPlan {
        TrainingPlan { seed, ..self }
    }

    /// Draws `count` positions, in random order, and tells `progress` how many it has so far. The
    /// solver lends its threads, its memory and its monitor.
    pub fn sample(
        &self,
        solver: &Solver,
        count: usize,
        mut progress: impl FnMut(usize),
    ) -> Result<Vec<Position>, PuzzleError> {
        let cells = self.game.shape().cell_count();
        if self.stones.is_empty() || self.stones.iter().any(|&stones| stones >= cells) {
            let (game, most) = (&self.game, cells - 1);
            let reason = format!("give a number of stones: an unfinished {game} has 0 to {most}");
            return Err(PuzzleError::Impossible(reason));
        }
        let mut quotas = self
            .mix
            .map_or(Ok([count, 0, 0]), |mix| mix.quotas(count))?;
        let sampler = Sampler::new(&self.game, solver, None);
        let (mut series, mut positions) = (Series::new(self.clone(), self.seed), Vec::new());
        while positions.len() < count {
            let found = sampler.next(&mut series, |&(_, class)| quotas[class] > 0)?;
            let (position, class) = found.ok_or(PuzzleError::Exhausted {
                found: positions.len(),
                wanted: count,
                games: series.idle_games,
            })?;
            quotas[class] -= 1;
            positions.push(position);
            progress(positions.len());
        }
        // The rarest result fills its quota last.
        Rng::with_seed(self.seed).shuffle(&mut positions);
        Ok(positions)
    }
}

impl Mix {
    /// How many of `count` positions are wins, draws and losses.
    fn quotas(self, count: usize) -> Result<[usize; 3], PuzzleError> {
        let Mix { win, draw, loss } = self;
        let total = win + draw + loss;
        if !total.is_normal() || win.min(draw).min(loss) < 0.0 {
            let reason = "the weights of the results must be 0 or more, and not all 0";
            return Err(PuzzleError::Impossible(reason.into()));
        }
        let up_to = |weight: f64| ((weight / total * count as f64).round() as usize).min(count);
        let (wins, unlost) = (up_to(win), up_to(win + draw));
        Ok([wins, unlost - wins, count - unlost])
    }
}

impl Quest for TrainingPlan {
    /// A position, and the index of its quota.
    type Found = (Position, usize);

    fn look(
        &self,
        empty: &Position,
        prover: &mut Prover,
        rng: &mut Rng,
        moves: &mut usize,
    ) -> Result<Option<Self::Found>, Unproven> {
        let stones = self.stones[rng.usize(..self.stones.len())];
        let Some(position) = play_until(empty, stones, rng, moves) else {
            return Ok(None);
        };
        if self.mix.is_none() {
            return Ok(Some((position, 0)));
        }
        let nodes = params::RESULT_WORK / node_weight(&self.game);
        let question = Question::default().distance(Distance::Off);
        let solution = prover.solver.ask(&position, question.node_limit(nodes))?;
        let class = solution.value.result().map(|result| match result {
            Outcome::Win(side) if side == position.turn() => 0,
            Outcome::Draw => 1,
            Outcome::Win(_) => 2,
        });
        Ok(class.map(|class| (position, class)))
    }

    fn position((position, _): &Self::Found) -> &Position {
        position
    }
}

/// A position with this many stones. A game that is decided sooner takes a few moves back and goes on.
fn play_until(
    empty: &Position,
    stones: usize,
    rng: &mut Rng,
    moves: &mut usize,
) -> Option<Position> {
    let mut record = Record::new(empty.clone());
    for _ in 0..params::RETRIES {
        for cell in rollout(record.position(), stones - record.moves().len(), rng) {
            record.play(cell).ok()?;
            *moves += 1;
        }
        if record.moves().len() == stones {
            return Some(record.position().clone());
        }
        for _ in 0..rng.usize(2..=params::MOST_TAKEN_BACK) {
            record.undo();
        }
    }
    None
}
