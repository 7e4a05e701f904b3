//! A game's statistics: its positions, its games, and how they end.

mod census;
mod counts;
mod csv;
mod exact;
mod flow;
mod interval;
mod json;
mod results;
mod sampling;
mod subsets;

use std::time::Duration;

use web_time::Instant;

pub use counts::{ByOutcome, GameCount, PositionCounts};
use exact::{Depth, Work};
pub use interval::Interval;
use sampling::Sampler;
pub use sampling::{Estimates, PlyEstimates};

use crate::game::{Game, Position, Side};
use crate::params::stats as params;
use crate::solver::{Limit, MoveValue, Value};
use crate::sweep::sample::Fillings;
use crate::sweep::{Budget, BudgetError, Estimate, Sizes};

/// The statistics of the games that X starts. They serialize as `linesum stats --json` prints them,
/// and `docs/statistics.md` defines each figure.
///
/// ```
/// use linesum::{Budget, Game, Stats};
///
/// let stats = Stats::count(&Game::named("tictactoe")?, None, &Budget::default())?;
/// assert_eq!(stats.positions.total, 5478);
/// assert_eq!(stats.games.total().to_u128(), Some(255_168));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The game.
    pub game: Game,
    /// Whether every figure is there. If not, the counts cover only the plies in `by_ply`, and
    /// what needs the whole game may be missing.
    pub complete: bool,
    /// The limit that ended the work early, if one did.
    pub stopped: Option<Limit>,
    /// The value of the empty board.
    pub value: Value,
    /// The reachable positions, the empty board among them.
    pub positions: PositionCounts,
    /// The same, counting rotations and reflections of one another once.
    pub positions_up_to_symmetry: PositionCounts,
    /// The move sequences from the empty board to an end.
    pub games: ByOutcome<GameCount>,
    /// The games in which no move changes the result.
    pub perfect_games: Option<GameCount>,
    /// The chance of each outcome when every move is drawn uniformly from the legal ones.
    pub random_play: Option<ByOutcome<f64>>,
    /// The same by the ply at which the game ends, or nothing.
    pub random_play_by_ply: Vec<ByOutcome<f64>>,
    /// The mean number of plies in random play.
    pub random_length: Option<f64>,
    /// Every first move, in reading order.
    pub openings: Vec<MoveValue>,
    /// The earliest position from which a forced win takes the most plies, if any is won.
    pub longest_win: Option<(Position, Value)>,
    /// The counts for each number of stones, from 0.
    pub by_ply: Vec<PlyStats>,
    /// Where [`Stats::gather`] has had to sample, its estimates. All the other figures are exact.
    pub estimates: Option<Estimates>,
}

/// The counts for one number of stones.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct PlyStats {
    /// The number of stones.
    pub ply: usize,
    /// The reachable positions.
    pub positions: PositionCounts,
    /// The same, counting rotations and reflections of one another once.
    pub positions_up_to_symmetry: PositionCounts,
    /// The games that end here.
    #[serde(serialize_with = "counts::with_total")]
    pub games: ByOutcome<GameCount>,
}

impl Stats {
    /// The time for which a sample is sized, where the budget has no limit.
    pub const SAMPLING_TIME: Duration = Duration::from_secs(10);

    /// What [`Stats::count`] would take. It answers in a moment for any game, so compare it with
    /// your own bounds, or pass it to [`Budget::admit`].
    pub fn estimate(game: &Game, max_ply: Option<usize>) -> Estimate {
        Work::new(&Sizes::of(game), max_ply, Depth::PerfectGames).estimate()
    }

    /// What [`Stats::gather`] would take within a budget, or `None` if it would sample.
    pub fn estimate_within(
        game: &Game,
        max_ply: Option<usize>,
        budget: &Budget,
    ) -> Option<Estimate> {
        affordable(&Sizes::of(game), max_ply, budget).map(|work| work.estimate())
    }

    /// The largest `max_ply` that is estimated to fit a budget's memory.
    pub fn deepest_ply(game: &Game, budget: &Budget) -> usize {
        let sizes = Sizes::of(game);
        let estimate = |ply| Work::new(&sizes, Some(ply), Depth::PerfectGames).estimate();
        let fits = |&ply: &usize| budget.admit(game, estimate(ply)).is_ok();
        (1..sizes.plies.len()).take_while(fits).count()
    }

    /// Counts a whole game exactly, or its plies up to `max_ply`.
    ///
    /// A game that is too large is refused before the work. Running out of time is no failure:
    /// see [`Stats::stopped`].
    pub fn count(
        game: &Game,
        max_ply: Option<usize>,
        budget: &Budget,
    ) -> Result<Stats, BudgetError> {
        let sizes = Sizes::of(game);
        let work = Work::new(&sizes, max_ply, Depth::PerfectGames);
        budget.admit(game, work.estimate())?;
        let (stats, outcome) = Stats::by(work, budget);
        outcome.map(|()| stats)
    }

    /// As [`Stats::count`], but answers for any game. What the budget's memory or time does not allow is
    /// sampled, into [`Stats::estimates`]. The seed fixes the sample, and the time limit its size.
    ///
    /// ```
    /// use linesum::{Budget, Game, Stats};
    /// use std::time::Duration;
    ///
    /// let budget = Budget::default().time_limit(Duration::from_millis(300));
    /// let stats = Stats::gather(&Game::named("qubic")?, None, 1, &budget)?;
    /// let positions = stats.estimates.unwrap().positions;
    /// assert!(1e28 < positions.low && positions.high < 1e30);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gather(
        game: &Game,
        max_ply: Option<usize>,
        seed: u64,
        budget: &Budget,
    ) -> Result<Stats, BudgetError> {
        let (sizes, start) = (Sizes::of(game), Instant::now());
        if let Some(work) = affordable(&sizes, max_ply, budget) {
            match Stats::by(work, budget) {
                // The sizes are estimates, so the work may turn out not to fit.
                (_, Err(BudgetError::OutOfMemory(_) | BudgetError::TooLong(_))) => {}
                (stats, outcome) => return outcome.map(|()| stats),
            }
        }
        let time = budget.time().map_or(Stats::SAMPLING_TIME, |limit| {
            limit.saturating_sub(start.elapsed())
        });
        let whole = Work::new(&sizes, max_ply, Depth::Counts);
        let sampler = Sampler {
            sizes: &sizes,
            fillings: Fillings::of(game),
            last_ply: whole.last_ply,
            seed,
            seconds: budget.time().unwrap_or(Stats::SAMPLING_TIME).as_secs_f64(),
        };
        Stats::sample(whole, &sampler, time, budget)
    }

    /// Counts as many plies as are quick to count, and samples the rest within this time.
    fn sample(
        whole: Work,
        sampler: &Sampler,
        time: Duration,
        budget: &Budget,
    ) -> Result<Stats, BudgetError> {
        let (game, start) = (&whole.sizes.game, Instant::now());
        let until = |part: f64| {
            budget
                .clone()
                .time_limit(time.mul_f64(part).saturating_sub(start.elapsed()))
        };
        let mut stats = if whole
            .of_subsets()
            .is_some_and(|work| budget.affords(game, work))
        {
            Stats::by(whole, budget).0
        } else {
            let works = (0..=whole.last_ply).map(|last_ply| Work { last_ply, ..whole });
            let is_quick = |work: &Work| {
                let estimate = work.estimate();
                estimate.cpu_seconds <= sampler.seconds * params::SHARE_OF_COUNTING
                    && budget.admit(game, estimate).is_ok()
            };
            let work = works.take_while(is_quick).last().unwrap_or(Work {
                last_ply: 0,
                ..whole
            });
            Stats::by(work, &until(params::END_OF_COUNTING)).0
        };
        budget
            .clone()
            .time_limit(time.mul_f64(params::TIME_FOR_OPENINGS))
            .run(|usage| {
                results::add_openings(&mut stats, usage);
                Ok::<_, BudgetError>(())
            })?;
        // Plies that it does not get to are sampled like the others.
        _ = until(params::END_OF_SAMPLING).run(|usage| results::add_known_plies(&mut stats, usage));
        stats.add_up();
        let mut estimates = until(params::END_OF_SAMPLING)
            .run(|usage| Ok::<_, BudgetError>(sampler.count(&stats, usage)))?;
        until(1.0).run(|usage| {
            sampler.play(&stats, &mut estimates, usage);
            sampler.solve(&mut estimates.by_ply, usage);
            stats.stopped = usage
                .limits()
                .reached()
                .filter(|&limit| limit == Limit::Cancelled);
            Ok::<_, BudgetError>(())
        })?;
        stats.estimates = Some(estimates);
        Ok(stats)
    }

    /// Whether the counts are those of the whole game, and not only of its first plies.
    pub fn has_every_ply(&self) -> bool {
        (self.by_ply.last()).is_some_and(|last| last.positions.total == last.positions.terminal)
    }

    /// What exact work finds, and why it failed, if it did so for any reason but a limit.
    fn by(work: Work, budget: &Budget) -> (Stats, Result<(), BudgetError>) {
        let mut stats = Stats::nothing(&work.sizes.game);
        let mut outcome = budget.run(|usage| work.fill(&mut stats, usage));
        if let Err(BudgetError::Stopped(limit)) = outcome {
            (stats.stopped, outcome) = (Some(limit), Ok(()));
        }
        stats.add_up();
        (stats, outcome)
    }

    /// Sets the totals from the plies.
    fn add_up(&mut self) {
        self.positions = PositionCounts::total_of(self.by_ply.iter().map(|ply| ply.positions));
        self.positions_up_to_symmetry =
            PositionCounts::total_of(self.by_ply.iter().map(|ply| ply.positions_up_to_symmetry));
        self.games = ByOutcome::total_of(self.by_ply.iter().map(|ply| ply.games.clone()));
    }

    fn set_random_play(&mut self, by_ply: Vec<ByOutcome<f64>>) {
        let lengths = (0..)
            .zip(&by_ply)
            .map(|(ply, end)| f64::from(ply) * (end.x + end.o + end.draw));
        self.random_length = Some(lengths.sum());
        self.random_play = Some(ByOutcome::total_of(by_ply.iter().copied()));
        self.random_play_by_ply = by_ply;
    }

    fn nothing(game: &Game) -> Stats {
        let unknown = |cell| MoveValue {
            cell,
            value: Value::UNKNOWN,
        };
        let one = PositionCounts {
            total: 1,
            ..PositionCounts::default()
        };
        Stats {
            game: game.clone(),
            complete: false,
            stopped: None,
            value: Value::UNKNOWN,
            positions: PositionCounts::default(),
            positions_up_to_symmetry: PositionCounts::default(),
            games: ByOutcome::default(),
            perfect_games: None,
            random_play: None,
            random_play_by_ply: Vec::new(),
            random_length: None,
            openings: Position::empty(game, Side::X)
                .moves()
                .map(unknown)
                .collect(),
            longest_win: None,
            by_ply: vec![PlyStats {
                ply: 0,
                positions: one,
                positions_up_to_symmetry: one,
                games: ByOutcome::default(),
            }],
            estimates: None,
        }
    }
}

#[cfg(feature = "files")]
impl Stats {
    /// A game's statistics, with the results that its saved table holds. They lack only the perfect
    /// games. A book or a proof is refused.
    pub fn of_table(
        table: &crate::table::Table,
        budget: &Budget,
    ) -> Result<Stats, crate::table::TableError> {
        let (graph, sizes) = (table.graph()?, Sizes::of(table.game()));
        let work = Work::new(&sizes, None, Depth::Counts);
        budget.admit(table.game(), work.estimate())?;
        let mut stats = Stats::nothing(table.game());
        budget.run(|usage| {
            work.fill(&mut stats, usage)?;
            let add = |census: &mut census::Census, group: &_| census.add(graph, group);
            table
                .fold(add, census::Census::plus, usage)
                .map(|census| census.fill_in(graph, &mut stats))
        })?;
        stats.add_up();
        Ok(stats)
    }
}

/// The most exact work that a budget allows, if that includes each position's result.
fn affordable<'a>(sizes: &'a Sizes, max_ply: Option<usize>, budget: &Budget) -> Option<Work<'a>> {
    let works = [Depth::PerfectGames, Depth::Results].map(|depth| Work::new(sizes, max_ply, depth));
    // Where sums over subsets count a game in seconds, its results must not take minutes unasked.
    let is_unasked = |work: &Work| {
        !budget.is_generous()
            && sizes.game.shape().cell_count() > params::CELLS_ALWAYS_SOLVED
            && work.of_subsets().is_some()
            && work.estimate().cpu_seconds > params::MOST_SECONDS_UNASKED
    };
    (works.into_iter())
        .find(|work| budget.affords(&sizes.game, work.estimate()) && !is_unasked(work))
}

#[cfg(test)]
mod sampling_tests;
#[cfg(test)]
mod tests;
