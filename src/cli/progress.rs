//! A progress line on standard error, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use linesum::Monitor;

/// Work that ends sooner than this shows nothing.
const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Shows progress until it is dropped, if standard error is a terminal. Drop it before printing.
#[must_use]
pub struct Progress(Option<(Sender<()>, JoinHandle<()>, Shown)>);

/// The line, once it is on the screen.
type Shown = Arc<Mutex<Option<ProgressBar>>>;

impl Progress {
    /// Shows `task` with the count of positions that `monitor` has seen, and their rate.
    pub fn start(task: impl Into<String>, monitor: &Monitor) -> Progress {
        let (task, monitor) = (task.into(), monitor.clone());
        let (start, before) = (Instant::now(), monitor.nodes());
        Progress::with(move || {
            let nodes = monitor.nodes() - before;
            let rate = nodes as f64 / start.elapsed().as_secs_f64();
            let (nodes, rate) = (HumanCount(nodes), HumanCount(rate as u64));
            format!("{task}: {nodes} positions, {rate} a second")
        })
    }

    /// Shows whatever `message` returns, ten times a second.
    pub fn with(message: impl Fn() -> String + Send + 'static) -> Progress {
        if !io::stderr().is_terminal() {
            return Progress(None);
        }
        let (stop, stopped) = mpsc::channel();
        let shown = Shown::default();
        let slot = shown.clone();
        let painter = thread::Builder::new().spawn(move || {
            if stopped.recv_timeout(DELAY) != Err(Timeout) {
                return;
            }
            let style = ProgressStyle::with_template("{spinner} {elapsed_precise} {wide_msg}");
            let bar = ProgressBar::new_spinner()
                .with_style(style.expect("the template is valid"))
                .with_elapsed(DELAY);
            *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(bar.clone());
            loop {
                bar.set_message(message());
                bar.tick();
                if stopped.recv_timeout(TICK) != Err(Timeout) {
                    return bar.finish_and_clear();
                }
            }
        });
        Progress(painter.ok().map(|painter| (stop, painter, shown)))
    }

    /// Takes the line off the screen while `print` runs.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        let shown = self.0.as_ref().and_then(|(.., shown)| shown.lock().ok());
        match shown.as_deref() {
            Some(Some(bar)) => bar.suspend(print),
            _ => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, painter, _)) = self.0.take() {
            drop(stop);
            _ = painter.join();
        }
    }
}
