//! Solving many related positions exactly: one on each thread, with caches that all share.
//!
//! Shared caches can grow only while no thread searches, so the work goes in rounds. A search that is
//! cut short resumes from the caches in the next round.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::prelude::*;
use web_time::Instant;

use super::SolveError;
use super::root::Root;
use crate::game::Game;
use crate::limits::{Halted, Limits};
use crate::search::{Resources, Search, search_of};
use crate::sweep::Usage;
use crate::table::book::{Finding, Verdict, position_with};

const FIRST_ROUND: Duration = Duration::from_millis(1);
/// A round grows past this length only if the one before it solved nothing.
const LONG_ROUND: Duration = Duration::from_secs(10);

pub(crate) struct Survey<'a> {
    search: Box<dyn Search>,
    usage: &'a Usage<'a>,
    round: Duration,
    pub nodes: u64,
}

/// A position under way.
struct Task {
    stones: Vec<u16>,
    root: Root,
    nodes: u64,
}

/// The work that the threads share.
struct Queue {
    waiting: std::vec::IntoIter<Vec<u16>>,
    unfinished: Vec<Task>,
    solved: Vec<(Vec<u16>, Finding)>,
}

impl<'a> Survey<'a> {
    /// The caches may take all the memory that is not reserved.
    pub fn new(game: &Game, usage: &'a Usage) -> Survey<'a> {
        let resources = Resources {
            threads: rayon::current_num_threads(),
            ..Resources::with_memory(usage.spare_memory())
        };
        Survey {
            search: search_of(game, resources),
            usage,
            round: FIRST_ROUND,
            nodes: 0,
        }
    }

    /// Solves the positions with these stones, about in this order, and counts them on the monitor.
    /// `hand_over` gets each round's results, even if a limit ends that round.
    pub fn solve(
        &mut self,
        positions: Vec<Vec<u16>>,
        mut hand_over: impl FnMut(&[(Vec<u16>, Finding)]),
    ) -> Result<(), SolveError> {
        let queue = Mutex::new(Queue {
            waiting: positions.into_iter(),
            unfinished: Vec::new(),
            solved: Vec::new(),
        });
        let (outer, threads) = (self.usage.limits(), rayon::current_num_threads());
        let monitor = &outer.monitor.with_own_count();
        loop {
            let mut helpers = self.search.helpers(threads, outer);
            let end = Instant::now() + self.round;
            let deadline = Some(outer.deadline.map_or(end, |deadline| deadline.min(end)));
            let limits = Limits {
                monitor,
                deadline,
                ..outer
            };
            let outcome = (helpers.par_iter_mut().with_max_len(1))
                .try_for_each(|helper| self.work(&mut **helper, &queue, limits));

            self.nodes += helpers.iter().map(|helper| helper.nodes()).sum::<u64>();
            let mut queue = lock(&queue);
            if self.round < LONG_ROUND || queue.solved.is_empty() {
                self.round += self.round / 2;
            }
            hand_over(&std::mem::take(&mut queue.solved));
            outcome?;
            if queue.waiting.len() + queue.unfinished.len() == 0 {
                return Ok(());
            }
            self.usage.advance(0)?;
        }
    }

    /// One thread's part in a round.
    fn work(
        &self,
        search: &mut dyn Search,
        queue: &Mutex<Queue>,
        limits: Limits,
    ) -> Result<(), SolveError> {
        if !search.has_stack() {
            return Err(SolveError::NoThread);
        }
        while !limits.expired() {
            let Some(mut task) = lock(queue).next(search.game())? else {
                break;
            };
            let (start, root) = (search.nodes(), &mut task.root);
            let outcome = (root.find_distance(search, limits))
                .and_then(|()| root.find_witness(search, limits));
            task.nodes += search.nodes() - start;
            match outcome {
                Err(Halted) => lock(queue).unfinished.push(task),
                Ok(()) => {
                    let finding = Finding {
                        verdict: Verdict::of(root.value(), &root.position),
                        best: root.witness.ok_or(SolveError::Contradicted)?,
                        effort: (4.0 * (task.nodes as f64).log2()) as u8,
                    };
                    lock(queue).solved.push((task.stones, finding));
                    self.usage.advance(1)?;
                }
            }
        }
        Ok(())
    }
}

impl Queue {
    fn next(&mut self, game: &Game) -> Result<Option<Task>, SolveError> {
        let begin = |stones: Vec<u16>| {
            let position = position_with(game, &stones).ok_or(SolveError::Contradicted)?;
            let (root, nodes) = (Root::new(position), 0);
            Ok(Task {
                stones,
                root,
                nodes,
            })
        };
        (self.unfinished.pop().map(Ok))
            .or_else(|| self.waiting.next().map(begin))
            .transpose()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
