//! Seeded games on every thread, and the distinct positions that they give.
//!
//! Each game has its own seed and a new solver, whose limits count nodes. Games are read in order. So
//! what is found depends neither on the threads nor on the machine's speed.

use std::collections::VecDeque;
use std::time::Duration;

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use web_time::Instant;

use super::PuzzleError;
use super::prover::{Prover, Unproven};
use crate::game::{CellSet, Game, Position, Side};
use crate::limits::{Limits, Monitor, Pool, system};
use crate::params::puzzles as params;
use crate::solver::Solver;

/// Room for a search, which would otherwise start a thread of its own for each game. An unoptimized
/// build needs far more.
const STACK_BYTES: usize = if cfg!(debug_assertions) {
    1100 << 20
} else {
    48 << 20
};

/// What a sampler looks for in each game.
pub(super) trait Quest: Sync {
    type Found: Send;

    /// Plays a game from `empty`. It adds the moves that it has played to `moves`.
    fn look(
        &self,
        empty: &Position,
        prover: &mut Prover,
        rng: &mut Rng,
        moves: &mut usize,
    ) -> Result<Option<Self::Found>, Unproven>;

    fn position(found: &Self::Found) -> &Position;
}

/// How many nodes of a small board take as long as one of this game's.
pub(super) fn node_weight(game: &Game) -> u64 {
    (game.lines().len() as u64 / 64).max(1)
}

/// The threads and the limits, which several series may share.
pub(super) struct Sampler {
    empty: Position,
    /// Where the system has no threads to give, the caller's will do.
    pool: Option<Pool>,
    threads: usize,
    memory: usize,
    uses_books: bool,
    monitor: Monitor,
    deadline: Option<Instant>,
}

/// What one game gave, and its work.
type Played<T> = Result<(Option<T>, u64), PuzzleError>;

/// The games of one seed.
pub(super) struct Series<Q: Quest> {
    pub quest: Q,
    seeds: Rng,
    batch: usize,
    ready: VecDeque<Played<Q::Found>>,
    seen: FxHashSet<[CellSet; 2]>,
    work: u64,
    /// The games since the last position was found.
    pub idle_games: u64,
}

impl Sampler {
    pub fn new(game: &Game, solver: &Solver, time_limit: Option<Duration>) -> Sampler {
        let (resources, monitor, uses_books) = solver.settings();
        let (threads, memory) = system::grant(resources.threads, STACK_BYTES, resources.memory);
        let threads = threads.min(memory / params::MEMORY).max(1);
        Sampler {
            empty: Position::empty(game, Side::X),
            pool: Pool::start(threads, STACK_BYTES),
            threads,
            memory: memory.min(params::MEMORY),
            uses_books,
            deadline: Limits::start(&monitor, time_limit).deadline,
            monitor,
        }
    }

    /// The next position of a series that is new and wanted, or `None` once it seems to have no more.
    pub fn next<Q: Quest>(
        &self,
        series: &mut Series<Q>,
        is_wanted: impl Fn(&Q::Found) -> bool,
    ) -> Result<Option<Q::Found>, PuzzleError> {
        let mean = series.work / series.seen.len().max(1) as u64;
        let last = series.work + params::PATIENCE.max(params::PATIENCE_IN_MEANS * mean);
        series.idle_games = 0;
        while series.work < last {
            let Some(played) = series.ready.pop_front() else {
                self.play_batch(series);
                continue;
            };
            let (found, work) = played?;
            series.work += work;
            series.idle_games += 1;
            if let Some(found) = found.filter(&is_wanted)
                && series.seen.insert(least_image(Q::position(&found)))
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Batches start small, so that the first position comes at once.
    fn play_batch<Q: Quest>(&self, series: &mut Series<Q>) {
        let seeds = Vec::from_iter((0..series.batch * self.threads).map(|_| series.seeds.u64(..)));
        series.batch = (2 * series.batch).min(params::GAMES_IN_A_BATCH);
        let play = |&seed: &u64| self.play(&series.quest, seed);
        let played: Vec<_> = match &self.pool {
            Some(pool) => pool.install(|| seeds.par_iter().with_max_len(1).map(play).collect()),
            None => seeds.iter().map(play).collect(),
        };
        series.ready = played.into();
    }

    fn play<Q: Quest>(&self, quest: &Q, seed: u64) -> Played<Q::Found> {
        let limits = Limits {
            deadline: self.deadline,
            ..Limits::start(&self.monitor, None)
        };
        let expect_time = || (limits.reached()).map_or(Ok(()), |l| Err(PuzzleError::Stopped(l)));
        expect_time()?;
        let monitor = self.monitor.with_own_count();
        let solver = Solver::new().threads(1).memory(self.memory);
        let mut prover = Prover {
            solver: &mut solver.books(self.uses_books).monitor(monitor.clone()),
            deadline: self.deadline,
            nodes_left: 0,
        };
        let (rng, mut moves) = (&mut Rng::with_seed(seed), 0);
        let found = match quest.look(&self.empty, &mut prover, rng, &mut moves) {
            Ok(found) => found,
            Err(Unproven::Halted) => None,
            Err(Unproven::Failed(error)) => return Err(error.into()),
        };
        // A game that a limit has cut short might have given something else.
        expect_time()?;
        self.monitor.add_nodes(monitor.nodes() + moves as u64);
        let game = self.empty.game();
        let playing = params::GAME_WORK + (moves * game.lines().len()) as u64;
        Ok((found, playing + monitor.nodes() * node_weight(game)))
    }
}

impl<Q: Quest> Series<Q> {
    pub fn new(quest: Q, seed: u64) -> Series<Q> {
        Series {
            quest,
            seeds: Rng::with_seed(seed),
            batch: 1,
            ready: VecDeque::new(),
            seen: FxHashSet::default(),
            work: 0,
            idle_games: 0,
        }
    }

    /// Whether it has given nothing.
    pub fn is_barren(&self) -> bool {
        self.seen.is_empty()
    }
}

/// The stones of a position, as all its symmetric images have them.
fn least_image(position: &Position) -> [CellSet; 2] {
    let stones = [Side::X, Side::O].map(|side| position.stones(side));
    let maps = position.game().symmetries().iter();
    let images = maps.map(|map| stones.map(|set| map.apply_to_set(set)));
    images.min().unwrap_or(stones)
}
