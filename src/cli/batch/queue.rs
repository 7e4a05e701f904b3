//! Lines that wait for a worker, and answers that wait for their turn to be printed.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use linesum::Monitor;

use super::job::Job;
use crate::cli::Status;

/// The reader pauses while this many bytes of lines wait.
const JOB_BYTES: usize = 256 * 1024;
/// The workers pause while this many bytes of answers wait behind a hard line or a slow pipe.
const ANSWER_BYTES: usize = 4 * 1024 * 1024;
/// Waking the printer costs as much as a small solve, so it is woken for this many at once.
const ANSWERS_PER_WAKE: usize = 256;
/// The longest that an answer waits for company, and that Ctrl-C goes unnoticed.
const POLL: Duration = Duration::from_millis(10);

/// One line of output.
pub struct Answer {
    pub line: usize,
    pub text: Vec<u8>,
    pub notes: Vec<String>,
    pub status: Status,
    /// For a bad line, its number and its error.
    pub fault: Option<String>,
}

/// A job's place in the output.
pub struct Ticket {
    place: usize,
    /// Whether no other line was waiting when this one was taken.
    pub is_last: bool,
}

pub struct Queue {
    state: Mutex<State>,
    monitor: Monitor,
    for_reader: Condvar,
    for_workers: Condvar,
    for_printer: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    job_bytes: usize,
    /// A slot for each job that is taken and not yet printed.
    answers: VecDeque<Option<Answer>>,
    answer_bytes: usize,
    printed: usize,
    working: usize,
    /// Whether one job has all the cores.
    is_reserved: bool,
    is_closed: bool,
}

impl Queue {
    /// A queue that hands out no more jobs once `monitor` is cancelled.
    pub fn new(monitor: Monitor) -> Queue {
        Queue {
            state: Mutex::default(),
            monitor,
            for_reader: Condvar::new(),
            for_workers: Condvar::new(),
            for_printer: Condvar::new(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds jobs, once there is room.
    pub fn push(&self, jobs: Vec<Job>) {
        let state = self
            .for_reader
            .wait_while(self.lock(), |state| state.job_bytes > JOB_BYTES);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        state.job_bytes += jobs.iter().map(Job::bytes).sum::<usize>();
        state.jobs.extend(jobs);
        self.for_workers.notify_all();
    }

    /// Says that no more jobs will come.
    pub fn close(&self) {
        self.lock().is_closed = true;
        self.for_printer.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.lock().is_closed
    }

    /// Hands in a worker's last answer, and waits for its next job.
    pub fn exchange(&self, done: Option<(Ticket, Answer)>) -> (Ticket, Job) {
        let mut state = self.lock();
        if let Some((ticket, answer)) = done {
            let slot = ticket.place - state.printed;
            state.answer_bytes += answer.text.capacity();
            state.answers[slot] = Some(answer);
            state.working -= 1;
            if std::mem::take(&mut state.is_reserved) {
                self.for_workers.notify_all();
            }
            if state.jobs.is_empty() || ticket.place.is_multiple_of(ANSWERS_PER_WAKE) {
                self.for_printer.notify_one();
            }
        }
        loop {
            let may_start = !state.is_reserved
                && state.answer_bytes < ANSWER_BYTES
                && !self.monitor.is_cancelled();
            if let Some(job) = state.jobs.pop_front_if(|_| may_start) {
                let was_full = state.job_bytes > JOB_BYTES;
                state.job_bytes -= job.bytes();
                if was_full && state.job_bytes <= JOB_BYTES {
                    self.for_reader.notify_one();
                }
                let place = state.printed + state.answers.len();
                state.answers.push_back(None);
                state.working += 1;
                return (
                    Ticket {
                        place,
                        is_last: state.jobs.is_empty(),
                    },
                    job,
                );
            }
            state = self
                .for_workers
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// If the caller's job is the only one, keeps the other workers idle until it is handed in.
    pub fn reserve_all_cores(&self) -> bool {
        let mut state = self.lock();
        state.is_reserved = state.working == 1 && state.jobs.is_empty();
        state.is_reserved
    }

    /// The next answers in input order, perhaps none yet; or `None` once there will be no more.
    pub fn collect(&self) -> Option<Vec<Answer>> {
        let mut state = self.lock();
        let is_over = self.monitor.is_cancelled() || (state.is_closed && state.jobs.is_empty());
        if is_over && state.answers.is_empty() {
            return None;
        }
        let is_busy = !state.jobs.is_empty() && state.answers.len() < ANSWERS_PER_WAKE;
        if is_busy || !matches!(state.answers.front(), Some(Some(_))) {
            let waited = self.for_printer.wait_timeout(state, POLL);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        let ready = state
            .answers
            .iter()
            .take_while(|slot| slot.is_some())
            .count();
        let answers: Vec<Answer> = state.answers.drain(..ready).flatten().collect();
        if state.answer_bytes >= ANSWER_BYTES {
            self.for_workers.notify_all();
        }
        state.answer_bytes -= answers
            .iter()
            .map(|answer| answer.text.capacity())
            .sum::<usize>();
        state.printed += ready;
        Some(answers)
    }

    /// How many jobs are done.
    pub fn answered(&self) -> usize {
        let state = self.lock();
        state.printed + state.answers.len() - state.working
    }
}
