//! Ctrl-C.

use std::sync::OnceLock;

use linesum::Monitor;

use super::Status;

/// The monitor that Ctrl-C cancels. A second Ctrl-C ends the program at once.
///
/// Until the first call Ctrl-C has its usual effect, so read any input before it.
pub fn monitor() -> Monitor {
    static MONITOR: OnceLock<Monitor> = OnceLock::new();
    let install = || {
        let monitor = Monitor::default();
        let handle = monitor.clone();
        // If no handler can be set, Ctrl-C still ends the program.
        _ = ctrlc::set_handler(move || match handle.is_cancelled() {
            false => handle.cancel(),
            true => std::process::exit(Status::Interrupted.code().into()),
        });
        monitor
    };
    MONITOR.get_or_init(install).clone()
}
