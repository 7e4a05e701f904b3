//! A job's time. It is processor time, since a job on a busy machine would otherwise give up too soon.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use web_time::Instant;

use crate::limits::Monitor;
use crate::limits::system::cpu_time;
use crate::params::jobs::MOST_SLOWDOWN;
use crate::solver::SolveError;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Does `work` with a monitor for each of `times`, which is cancelled when that is up or `outer` is.
pub(super) fn with_timers<T, const N: usize>(
    outer: &Monitor,
    times: [Duration; N],
    work: impl FnOnce(&[Monitor; N]) -> Result<T, SolveError>,
) -> Result<T, SolveError> {
    let (start, cpu_at_start) = (Instant::now(), cpu_time());
    let monitors = times.map(|_| Monitor::default());
    let mut counted = 0;
    let mut poll = || {
        let cpu = || Some(cpu_time()?.saturating_sub(cpu_at_start?));
        for (monitor, time) in monitors.iter().zip(times) {
            if !monitor.is_cancelled()
                && (outer.is_cancelled() || is_up(time, start.elapsed(), cpu))
            {
                monitor.cancel();
            }
        }
        let nodes: u64 = monitors.iter().map(Monitor::nodes).sum();
        outer.add_nodes(nodes - std::mem::replace(&mut counted, nodes));
    };
    poll();
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let watch = move || {
            while finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                poll();
            }
            poll();
        };
        (std::thread::Builder::new().spawn_scoped(scope, watch))
            .map_err(|_| SolveError::NoThread)?;
        let _working = working;
        work(&monitors)
    })
}

/// The clock must agree, since several threads use up processor time faster than it runs.
fn is_up(time: Duration, elapsed: Duration, cpu: impl Fn() -> Option<Duration>) -> bool {
    elapsed >= time.saturating_mul(MOST_SLOWDOWN)
        || (elapsed >= time && cpu().is_none_or(|cpu| cpu >= time))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_starved_job_goes_on_but_not_for_ever() {
        let seconds = Duration::from_secs;
        for (elapsed, cpu, is_over) in [
            (9, Some(36), false),
            (10, Some(10), true),
            (30, Some(9), false),
            (40, Some(9), true),
            (10, None, true),
        ] {
            let found = is_up(seconds(10), seconds(elapsed), || cpu.map(seconds));
            assert_eq!(found, is_over, "{elapsed} {cpu:?}");
        }
    }
}
