//! Running the program as a whole process, with its time and memory.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::Value;

/// One run of the program.
pub struct Run {
    pub seconds: f64,
    /// The peak resident memory, where the system tells it.
    peak_kib: Option<u64>,
    pub lines: u64,
    /// The start of the output.
    pub head: Vec<u8>,
}

impl Run {
    pub fn new(folder: &Path, arguments: &str) -> Run {
        let start = Instant::now();
        let mut child = Command::new(env!("CARGO_BIN_EXE_linesum"))
            .args(arguments.split(' '))
            .current_dir(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (id, mut stdout) = (child.id(), child.stdout.take().unwrap());
        let done = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let watcher = scope.spawn(|| watch_memory(id, &done));
            let (mut buffer, mut head, mut lines) = (vec![0; 1 << 16], Vec::new(), 0);
            while let length @ 1.. = stdout.read(&mut buffer).unwrap() {
                lines += buffer[..length]
                    .iter()
                    .map(|&b| u32::from(b == b'\n'))
                    .sum::<u32>() as u64;
                if head.len() < 1 << 20 {
                    head.extend(&buffer[..length]);
                }
            }
            let status = child.wait().unwrap();
            let seconds = start.elapsed().as_secs_f64();
            done.store(true, Relaxed);
            assert!(status.success(), "{arguments}");
            let peak_kib = watcher.join().unwrap();
            Run {
                seconds,
                peak_kib,
                lines,
                head,
            }
        })
    }

    /// The median of up to 15 runs, or of as many as ten seconds allow. Each passes `check`.
    pub fn median(folder: &Path, arguments: &str, check: impl Fn(&Run)) -> Run {
        let (start, mut runs) = (Instant::now(), Vec::new());
        while runs.len() < 15 && start.elapsed() < Duration::from_secs(10) {
            runs.push(Run::new(folder, arguments));
        }
        runs.iter().for_each(check);
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs.swap_remove(runs.len() / 2)
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.head).unwrap()
    }

    /// The peak memory. A short run is over before that has been seen.
    pub fn memory(&self) -> String {
        let peak = self.peak_kib.filter(|_| self.seconds > 0.05);
        peak.map_or(String::new(), |kib| format!("{} MiB", kib.div_ceil(1024)))
    }
}

fn watch_memory(process: u32, done: &AtomicBool) -> Option<u64> {
    let read = || {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        status
            .split_once("VmHWM:")?
            .1
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    };
    let mut peak = None;
    while !done.load(Relaxed) {
        std::thread::sleep(Duration::from_millis(10));
        peak = peak.max(read());
    }
    peak
}
