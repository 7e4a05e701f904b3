//! Exact statistics: which method counts a game, what that takes, and the work itself.

use super::census::Census;
use super::flow::{self, Amount, Flow, LAST_NARROW_PLY};
use super::{ByOutcome, GameCount, PlyStats, Stats, subsets};
use crate::game::Game;
use crate::sweep::{BudgetError, Estimate, PlySize, Retrograde, Sizes, Sweep, Usage};

/// How much is worked out. Each needs more memory than the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// Positions, games and random play.
    Counts,
    /// Each position's result too.
    Results,
    PerfectGames,
}

/// The exact work on a game's plies up to some last one.
#[derive(Clone, Copy)]
pub(super) struct Work<'a> {
    pub sizes: &'a Sizes,
    pub last_ply: usize,
    pub depth: Depth,
}

impl Work<'_> {
    pub fn new(sizes: &Sizes, max_ply: Option<usize>, depth: Depth) -> Work<'_> {
        let last_ply = max_ply
            .unwrap_or(usize::MAX)
            .min(sizes.game.shape().cell_count());
        Work {
            sizes,
            last_ply,
            depth,
        }
    }

    fn game(&self) -> &Game {
        &self.sizes.game
    }

    /// For a pass forward that counts the games through each position.
    fn of_flow(&self) -> Estimate {
        let forward = Estimate::of_forward(self.sizes, self.last_ply);
        let amount_bytes = if self.last_ply <= LAST_NARROW_PLY {
            8.0
        } else {
            16.0
        };
        let bytes =
            |ply: &PlySize| ply.slots * amount_bytes + ply.groups * flow::GROUP_BYTES as f64;
        let pairs = self.sizes.plies[..=forward.plies].windows(2);
        let memory = pairs
            .map(|pair| pair.iter().map(bytes).sum())
            .fold(0.0, f64::max);
        let with_games = forward.beside(Estimate { memory, ..forward });
        // Under gravity random play needs a flow of its own.
        match self.game().rules().gravity && self.is_whole() {
            true => with_games.beside(Estimate {
                memory: 0.0,
                ..forward
            }),
            false => with_games,
        }
    }

    /// For sums over subsets, if they serve the game and take less memory than the flow.
    pub fn of_subsets(&self) -> Option<Estimate> {
        let flow = self.of_flow();
        subsets::estimate(self.game(), self.last_ply, flow)
            .filter(|subsets| subsets.memory < flow.memory)
    }

    fn is_whole(&self) -> bool {
        self.last_ply + 1 >= self.sizes.plies.len()
    }

    pub fn estimate(&self) -> Estimate {
        let (subsets, perfect) = (self.of_subsets(), self.depth == Depth::PerfectGames);
        let counting = subsets.unwrap_or_else(|| self.of_flow());
        let solving = match subsets {
            _ if self.depth == Depth::Counts || !self.is_whole() => return counting,
            Some(_) => Estimate::of_retrograde(self.sizes, perfect),
            None => Estimate::of_backward(self.sizes, perfect),
        };
        // The first has given back most of its memory before the second starts.
        let memory = counting
            .memory
            .max(solving.memory + subsets.map_or(self.sizes.bytes(), |_| 0.0));
        Estimate {
            memory,
            ..counting.beside(solving)
        }
    }

    /// Adds figures as they are proven.
    pub fn fill(&self, stats: &mut Stats, usage: &Usage) -> Result<(), BudgetError> {
        let mut sweep = None;
        match self.of_subsets() {
            Some(_) => stats.by_ply = subsets::count(self.game(), self.last_ply, usage)?,
            None if self.last_ply <= LAST_NARROW_PLY => {
                sweep = Some(self.flow::<u64>(stats, usage)?)
            }
            None => sweep = Some(self.flow::<u128>(stats, usage)?),
        }
        if !stats.has_every_ply() {
            return Ok(());
        }
        stats.set_random_play(match &sweep {
            Some(sweep) if self.game().rules().gravity => {
                Flow::<f64>::new(sweep).drain(sweep, usage)?
            }
            _ => chances_from_games(stats),
        });
        if self.depth == Depth::Counts {
            return Ok(());
        }
        let mut retrograde = match sweep {
            Some(sweep) => Retrograde::after(sweep),
            None => Retrograde::new(self.sizes, usage)?,
        };
        if self.depth == Depth::PerfectGames {
            retrograde.count_perfect_games();
        }
        let mut census = Census::default();
        while retrograde.step(usage)? {
            census = census.plus(Census::of_ply(
                &retrograde.graph,
                &retrograde.groups,
                usage,
            )?);
        }
        census.fill_in(&retrograde.graph, stats);
        stats.perfect_games = retrograde
            .perfect_games()
            .map(|games| GameCount(games.into()));
        stats.complete = stats.perfect_games.is_some();
        Ok(())
    }

    /// Adds the counts of each ply, counting the games through a position in `Games`.
    fn flow<Games: Amount<Total = GameCount>>(
        &self,
        stats: &mut Stats,
        usage: &Usage,
    ) -> Result<Sweep, BudgetError> {
        let mut sweep = Sweep::new(self.game(), usage)?;
        let mut games = Flow::<Games>::new(&sweep);
        while stats.by_ply.len() <= self.last_ply && !sweep.is_complete() {
            let ply = stats.by_ply.len();
            sweep.extend(usage)?;
            let census = Census::of_ply(&sweep.graph, &sweep.plies[ply], usage)?;
            let [positions, positions_up_to_symmetry] = census.counts(self.game(), ply, false);
            let games = games.advance(&sweep, usage)?;
            stats.by_ply.push(PlyStats {
                ply,
                positions,
                positions_up_to_symmetry,
                games,
            });
        }
        games.finish(usage);
        Ok(sweep)
    }
}

/// Without gravity every empty cell is a move, so all games of one length are equally likely.
fn chances_from_games(stats: &Stats) -> Vec<ByOutcome<f64>> {
    let (cells, mut sequences) = (stats.game.shape().cell_count(), 1.0);
    let chances = |ply: &PlyStats| {
        let chances = ply.games.map(|games| games.to_f64() / sequences);
        sequences *= (cells - ply.ply) as f64;
        chances
    };
    stats.by_ply.iter().map(chances).collect()
}
