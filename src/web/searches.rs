//! Runs searches beside the requests, with bounds on their number, time and memory.
//!
//! There are two lanes, so that a game of tic-tac-toe never queues behind an analysis of gomoku.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use linesum::routes::{Failure, Result, is_quick};
use linesum::{Budget, Game, Level, Monitor, Opponent, Position, Side, Solver, Table};

use crate::cli::options::SolverOptions;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
const QUICK_SEATS: usize = 2;
const LONG_SEATS: usize = 4;
/// How long a search waits for a seat before it is refused.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Searches {
    /// The longest that a search may take.
    pub time_limit: Duration,
    /// Each search's share of the memory.
    memory: usize,
    table: Option<Arc<Table>>,
    uses_books: bool,
    quick: Lane,
    long: Lane,
}

struct Lane {
    threads: usize,
    /// The free seats, the one freed last at the end. Each may have an opponent, who keeps what it has learned.
    free: Mutex<Vec<Option<(Game, Opponent)>>>,
    freed: Condvar,
}

/// The right to one search, and its share of the memory.
struct Seat<'a> {
    lane: &'a Lane,
    opponent: Option<(Game, Opponent)>,
}

impl Searches {
    pub fn new(options: &SolverOptions) -> anyhow::Result<Searches> {
        let limits = &options.limits;
        Ok(Searches {
            time_limit: limits.time_limit.unwrap_or(DEFAULT_TIME_LIMIT),
            memory: limits.memory() / (QUICK_SEATS + LONG_SEATS),
            table: options.table()?,
            uses_books: options.uses_books(),
            quick: Lane::new(QUICK_SEATS, 1),
            long: Lane::new(LONG_SEATS, limits.threads()),
        })
    }

    /// Does `work`, which searches from `position`, once a seat is free.
    pub fn run<T>(
        &self,
        position: &Position,
        monitor: &Monitor,
        work: impl FnOnce(&mut Opponent) -> Result<T>,
    ) -> Result<T> {
        let (lane, game) = (self.lane(position), position.game());
        let mut seat = lane.seat(Some(game))?;
        let (game, mut opponent) = (seat.opponent.take())
            .unwrap_or_else(|| (game.clone(), self.opponent(game, lane.threads)));
        opponent.set_monitor(monitor.clone());
        let answer = work(&mut opponent);
        seat.opponent = Some((game, opponent));
        answer
    }

    /// Does `work`, which counts a game's positions, under the same bounds as a search.
    pub fn count<T>(
        &self,
        game: &Game,
        monitor: &Monitor,
        work: impl FnOnce(Budget) -> Result<T>,
    ) -> Result<T> {
        let lane = self.lane(&Position::empty(game, Side::X));
        let _seat = lane.seat(None)?;
        let budget = Budget::default().threads(lane.threads).memory(self.memory);
        work(budget.monitor(monitor.clone()))
    }

    fn lane(&self, position: &Position) -> &Lane {
        match is_quick(position) {
            true => &self.quick,
            false => &self.long,
        }
    }

    fn opponent(&self, game: &Game, threads: usize) -> Opponent {
        let mut solver = Solver::new()
            .threads(threads)
            .memory(self.memory)
            .books(self.uses_books);
        if let Some(table) = self.table.as_ref().filter(|table| table.game() == game) {
            solver = solver.table(table.clone());
        }
        let thinking_time = self.time_limit.min(Opponent::THINKING_TIME);
        Opponent::new(solver, Level::Perfect, 0, thinking_time)
    }
}

impl Lane {
    fn new(seats: usize, threads: usize) -> Lane {
        Lane {
            threads,
            free: Mutex::new((0..seats).map(|_| None).collect()),
            freed: Condvar::new(),
        }
    }

    /// A seat whose opponent knows this game. Failing that, the one that has been free longest, emptied.
    fn seat(&self, game: Option<&Game>) -> Result<Seat<'_>> {
        let waited = (self.freed).wait_timeout_while(self.lock(), PATIENCE, |free| free.is_empty());
        let (mut free, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if free.is_empty() {
            let reason = "too many searches are running: try again in a few seconds";
            return Err(Failure::new(429, reason));
        }
        let known = (free.iter()).rposition(|seat| seat.as_ref().map(|(known, _)| known) == game);
        let opponent = free.remove(known.unwrap_or(0));
        drop(free);
        Ok(Seat {
            lane: self,
            opponent: known.and(opponent),
        })
    }

    /// The list is whole between any two statements, so a panic spoils nothing.
    fn lock(&self) -> MutexGuard<'_, Vec<Option<(Game, Opponent)>>> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.lane.lock().push(self.opponent.take());
        self.lane.freed.notify_one();
    }
}
