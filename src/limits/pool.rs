//! The threads of a search, or of work on a table.

use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Work, erased};

pub(crate) struct Pool(ThreadPool);

impl Pool {
    /// This many threads, or fewer if the system refuses some. `None` if it refuses all.
    pub fn start(threads: usize, stack_bytes: usize) -> Option<Pool> {
        let mut started = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        let builder = builder.spawn_handler(|thread| {
            let spawner = std::thread::Builder::new().stack_size(stack_bytes);
            started.push(spawner.spawn(|| thread.run())?);
            Ok(())
        });
        builder.build().ok().map(Pool).or_else(|| {
            // Their stacks are free once they have ended. Taking half leaves room for the caches.
            let fewer = started.len().div_ceil(2);
            started.into_iter().for_each(|thread| _ = thread.join());
            let is_worth_trying = (1..threads).contains(&fewer);
            is_worth_trying.then(|| Pool::start(fewer, stack_bytes))?
        })
    }

    /// Does `work` on one of the threads, where its parallel iterators use them all.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        erased(work, |work| self.install_erased(work))
    }

    fn install_erased(&self, work: Work) {
        self.wait_for(&mut || self.0.install(&mut *work));
    }

    /// Does `work` on every thread, given the thread's number. The results come as they are ready.
    pub fn broadcast<T: Send>(&self, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let results = Mutex::new(Vec::new());
        self.broadcast_erased(&|number| {
            let result = work(number);
            (results.lock().unwrap_or_else(PoisonError::into_inner)).push(result);
        });
        results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn broadcast_erased(&self, work: &(dyn Fn(usize) + Sync)) {
        self.wait_for(&mut || _ = self.0.broadcast(|thread| work(thread.index())));
    }

    /// Makes a call that waits for the pool.
    ///
    /// A thread of the caller's own rayon pool would start further jobs while it waits, each on top
    /// of the last, until its stack overflows. So a plain thread waits in its place.
    fn wait_for(&self, call: Work) {
        if rayon::current_thread_index().is_some() && self.0.current_thread_index().is_none() {
            let outcome = std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().spawn_scoped(scope, &mut *call);
                thread.map(|thread| thread.join())
            });
            if let Ok(outcome) = outcome {
                return outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        }
        call();
    }
}
