//! Runs searches beside the requests, with bounds on their number, time and memory.
//!
//! There are two lanes, so that a game of tic-tac-toe never queues behind an analysis of gomoku.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;
use linesum::{Budget, Game, Level, Monitor, Opponent, Position, Side, Solver, Table};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::failure::{Failure, Result};
use crate::cli::options::SolverOptions;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
/// With no more empty cells than this, any search is over in moments.
const QUICK_CELLS: usize = 9;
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
    seats: Arc<Semaphore>,
    idle: Idle,
}

/// Opponents between searches, at most one for each free seat. They keep what they have learned.
#[derive(Clone, Default)]
struct Idle(Arc<Mutex<Vec<(Game, Opponent)>>>);

/// Stops a search when the request that waits for it is dropped, as it is when its client leaves.
struct CancelOnDrop(Monitor);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub fn is_quick(position: &Position) -> bool {
    position.game().shape().cell_count() - position.stone_count() <= QUICK_CELLS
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

    /// Does `work`, which searches from `position`, on a thread of its own.
    pub async fn run<T: Send + 'static>(
        &self,
        position: &Position,
        work: impl FnOnce(&mut Opponent) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (lane, game) = (self.lane(position), position.game().clone());
        let seat = lane.seat().await?;
        let (idle, fresh) = (lane.idle.clone(), self.opponent(&game, lane.threads));
        seated(seat, move |monitor| {
            let mut opponent = idle.take(Some(&game)).unwrap_or(fresh);
            let solver = opponent.solver();
            *solver = std::mem::take(solver).monitor(monitor);
            let answer = work(&mut opponent);
            lock(&idle.0).push((game, opponent));
            answer
        })
        .await
    }

    /// Does `work`, which counts a game's positions, under the same bounds as a search.
    pub async fn count<T: Send + 'static>(
        &self,
        game: &Game,
        work: impl FnOnce(Budget) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let lane = self.lane(&Position::empty(game, Side::X));
        let budget = Budget::default().threads(lane.threads).memory(self.memory);
        let idle = lane.idle.clone();
        seated(lane.seat().await?, move |monitor| {
            idle.take(None);
            work(budget.monitor(monitor))
        })
        .await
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
            seats: Arc::new(Semaphore::new(seats)),
            idle: Idle::default(),
        }
    }

    async fn seat(&self) -> Result<OwnedSemaphorePermit> {
        let seat = tokio::time::timeout(PATIENCE, self.seats.clone().acquire_owned()).await;
        seat.ok().and_then(|seat| seat.ok()).ok_or_else(|| {
            let reason = "too many searches are running: try again in a few seconds";
            Failure::new(StatusCode::TOO_MANY_REQUESTS, reason)
        })
    }
}

impl Idle {
    /// One that knows this game. Failing that the oldest is dropped, which frees a share of memory.
    fn take(&self, game: Option<&Game>) -> Option<Opponent> {
        let mut idle = lock(&self.0);
        let known = idle.iter().rposition(|(known, _)| Some(known) == game);
        let (_, opponent) = (!idle.is_empty()).then(|| idle.remove(known.unwrap_or(0)))?;
        known.and(Some(opponent))
    }
}

/// Whatever is behind these locks is whole between any two statements, so a panic spoils nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps the seat until the work has really ended, even if its client leaves before that.
async fn seated<T: Send + 'static>(
    seat: OwnedSemaphorePermit,
    work: impl FnOnce(Monitor) -> Result<T> + Send + 'static,
) -> Result<T> {
    let waiting = CancelOnDrop(Monitor::default());
    let monitor = waiting.0.clone();
    let task = tokio::task::spawn_blocking(move || {
        let _seat = seat;
        work(monitor)
    });
    task.await?
}
