//! Long work runs on a thread of its own. Its stack is then deep enough whatever the caller's is,
//! and the caller is free to look for Ctrl-C, which Python reports only to the main thread.

use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use linesum::Monitor;
use pyo3::prelude::*;

/// Only the part in use takes up memory.
const STACK_BYTES: usize = 16 << 20;
/// What a search may need of the stack that it is called on.
const SEARCH_BYTES: usize = 4 << 20;
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// A thread that can search.
pub fn builder() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Whether the calling thread could search too.
pub fn has_stack() -> bool {
    stacker::remaining_stack().is_some_and(|bytes| bytes >= SEARCH_BYTES)
}

/// Does `work` without the GIL. If a signal raises an exception, it cancels `monitor`, waits for
/// the work to stop, and returns that exception.
pub fn run<T: Send>(py: Python, monitor: &Monitor, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    serve(py, monitor, |_| work(), |never: Infallible| match never {})
}

/// How many items of some work are done, and of how many.
#[derive(Default)]
pub struct Progress {
    pub done: AtomicUsize,
    pub total: AtomicUsize,
}

/// As [`run`], and `show` is called now and then with the work's progress.
pub fn watch<T: Send>(
    show: &Bound<PyAny>,
    monitor: &Monitor,
    work: impl FnOnce(&Progress) -> T + Send,
) -> PyResult<T> {
    let progress = Progress::default();
    let tick = |_: Option<Infallible>| {
        let figures = (progress.done.load(Relaxed), progress.total.load(Relaxed));
        show.call1(figures).map(drop)
    };
    attend(show.py(), monitor, |_| work(&progress), tick)
}

/// As [`run`], and whatever the work sends is given to `handle` on the calling thread.
pub fn serve<T: Send, Message: Send>(
    py: Python,
    monitor: &Monitor,
    work: impl FnOnce(&Sender<Message>) -> T + Send,
    mut handle: impl FnMut(Message),
) -> PyResult<T> {
    attend(py, monitor, work, |message| {
        message.into_iter().for_each(&mut handle);
        Ok(())
    })
}

/// `wake` gets each message, and `None` while there is none. Its exception counts as a signal's.
fn attend<T: Send, Message: Send>(
    py: Python,
    monitor: &Monitor,
    work: impl FnOnce(&Sender<Message>) -> T + Send,
    mut wake: impl FnMut(Option<Message>) -> PyResult<()>,
) -> PyResult<T> {
    thread::scope(|scope| {
        let (sender, mut receiver) = mpsc::channel();
        let worker = builder().spawn_scoped(scope, move || work(&sender))?;
        let signals = loop {
            let receiver = &mut receiver;
            let message = match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
                Err(RecvTimeoutError::Disconnected) => break Ok(()),
                message => message.ok(),
            };
            if let Err(exception) = wake(message).and_then(|()| py.check_signals()) {
                monitor.cancel();
                break Err(exception);
            }
        };
        drop(receiver);
        let outcome = py.detach(|| worker.join());
        signals.map(|()| outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
