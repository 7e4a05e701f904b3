//! A game's statistics: its positions, its games, and how they end.

mod census;
mod counts;
mod flow;
mod json;

pub use counts::{ByOutcome, GameCount, PositionCounts};
use flow::{Amount, Flow, LAST_NARROW_PLY};

use crate::game::{Game, Position, Side};
use crate::solver::{Limit, MoveValue, Value};
use crate::sweep::{Budget, BudgetError, Estimate, PlySize, Sweep, Usage, ply_sizes};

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
    /// Every first move, in reading order.
    pub openings: Vec<MoveValue>,
    /// The earliest position from which a forced win takes the most plies, if any is won.
    pub longest_win: Option<(Position, Value)>,
    /// The counts for each number of stones, from 0.
    pub by_ply: Vec<PlyStats>,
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
    /// What [`Stats::count`] would take. It answers in a moment for any game, so compare it with
    /// your own bounds, or pass it to [`Budget::admit`].
    pub fn estimate(game: &Game, max_ply: Option<usize>) -> Estimate {
        estimate(game, &ply_sizes(game), max_ply)
    }

    /// The largest `max_ply` that is estimated to fit a budget's memory.
    pub fn deepest_ply(game: &Game, budget: &Budget) -> usize {
        let sizes = ply_sizes(game);
        let fits = |&ply: &usize| {
            budget
                .admit(game, estimate(game, &sizes, Some(ply)))
                .is_ok()
        };
        (1..sizes.len()).take_while(fits).count()
    }

    /// Counts a whole game, or its plies up to `max_ply`.
    ///
    /// A game that is too large is refused before the work. Running out of time is no failure:
    /// see [`Stats::stopped`].
    pub fn count(
        game: &Game,
        max_ply: Option<usize>,
        budget: &Budget,
    ) -> Result<Stats, BudgetError> {
        budget.admit(game, Stats::estimate(game, max_ply))?;
        let mut stats = Stats::nothing(game);
        let last_ply = max_ply.unwrap_or(usize::MAX).min(game.shape().cell_count());
        let finished = budget.run(|usage| match last_ply <= LAST_NARROW_PLY {
            true => stats.fill::<u64>(last_ply, usage),
            false => stats.fill::<u128>(last_ply, usage),
        });
        match finished {
            Err(BudgetError::Stopped(limit)) => stats.stopped = Some(limit),
            finished => finished?,
        }
        for ply in &stats.by_ply {
            stats.positions.add(ply.positions);
            stats
                .positions_up_to_symmetry
                .add(ply.positions_up_to_symmetry);
            stats.games.add(ply.games.clone());
        }
        Ok(stats)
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
        }
    }

    /// Adds figures as they are proven, counting the games through a position in `Games`.
    fn fill<Games: Amount<Total = GameCount>>(
        &mut self,
        last_ply: usize,
        usage: &Usage,
    ) -> Result<(), BudgetError> {
        let mut sweep = Sweep::new(&self.game);
        let mut games = Flow::<Games>::new(&sweep, None);
        while self.by_ply.len() <= last_ply && !sweep.is_complete() {
            let ply = self.by_ply.len();
            sweep.extend(usage)?;
            let [positions, positions_up_to_symmetry] =
                census::count_ply(&sweep, ply, false, usage)?;
            let games = games.advance(&sweep, usage)?;
            self.by_ply.push(PlyStats {
                ply,
                positions,
                positions_up_to_symmetry,
                games,
            });
        }
        games.finish(usage);
        if !sweep.is_complete() {
            return Ok(());
        }
        sweep.solve(usage)?;
        self.add_results(&sweep, usage)?;
        let perfect = Flow::<Games>::new(&sweep, self.value.result()).drain(&sweep, usage)?;
        self.perfect_games = Some(perfect.total());
        self.random_play = Some(match self.game.rules().gravity {
            true => Flow::<f64>::new(&sweep, None).drain(&sweep, usage)?,
            false => self.chances_from_games(),
        });
        self.complete = true;
        Ok(())
    }

    fn add_results(&mut self, sweep: &Sweep, usage: &Usage) -> Result<(), BudgetError> {
        let empty = Position::empty(&self.game, Side::X);
        self.value = sweep.entry(&empty).value(Side::X);
        for opening in &mut self.openings {
            if let Ok(position) = empty.after(opening.cell) {
                opening.value = sweep.entry(&position).one_ply_earlier().value(Side::X);
            }
        }
        self.longest_win = census::longest_win(sweep);
        // All plies or none, so that the totals never cover only some.
        let counts = (0..self.by_ply.len()).map(|ply| census::count_ply(sweep, ply, true, usage));
        let counts: Vec<_> = counts.collect::<Result<_, _>>()?;
        for (ply, counts) in self.by_ply.iter_mut().zip(counts) {
            [ply.positions, ply.positions_up_to_symmetry] = counts;
        }
        Ok(())
    }

    /// Without gravity every empty cell is a move, so all games of one length are equally likely.
    fn chances_from_games(&self) -> ByOutcome<f64> {
        let (mut chances, mut sequences) = (ByOutcome::default(), 1.0);
        let empty_cells = (1..=self.game.shape().cell_count()).rev();
        for (ply, moves) in self.by_ply[1..].iter().zip(empty_cells) {
            sequences *= moves as f64;
            let ByOutcome { x, o, draw } = &ply.games;
            let [x, o, draw] = [x, o, draw].map(|games| games.to_f64() / sequences);
            chances.add(ByOutcome { x, o, draw });
        }
        chances
    }
}

fn estimate(game: &Game, sizes: &[PlySize], max_ply: Option<usize>) -> Estimate {
    let last_ply = max_ply.unwrap_or(usize::MAX).min(game.shape().cell_count());
    let counted = &sizes[..sizes.len().min(last_ply + 1)];
    // Positions and games; then results and perfect games; then random play.
    let passes = match (counted.len() == sizes.len(), game.rules().gravity) {
        (false, _) => 2.0,
        (true, false) => 4.0,
        (true, true) => 5.0,
    };
    let amount_bytes = if last_ply <= LAST_NARROW_PLY {
        8.0
    } else {
        16.0
    };
    let flow_bytes =
        |ply: &PlySize| ply.slots * amount_bytes + ply.groups * flow::GROUP_BYTES as f64;
    let two_plies = counted
        .windows(2)
        .map(|pair| pair.iter().map(flow_bytes).sum());
    let mut estimate = Estimate::of_passes(game, counted, passes);
    estimate.memory += two_plies.fold(0.0, f64::max);
    estimate
}

#[cfg(test)]
mod tests;
