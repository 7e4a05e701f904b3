//! Times `table` and `stats` as whole processes, and checks their answers.
//!
//!     cargo bench --bench tables

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::Value;

/// One run of the program.
struct Run {
    seconds: f64,
    /// The peak resident memory, where the system tells it.
    peak_kib: Option<u64>,
    lines: u64,
    /// The start of the output.
    head: Vec<u8>,
}

impl Run {
    fn new(folder: &Path, arguments: &str) -> Run {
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

    /// The median of some runs.
    fn typical(folder: &Path, arguments: &str, runs: usize) -> Run {
        let mut runs: Vec<_> = (0..runs).map(|_| Run::new(folder, arguments)).collect();
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs.swap_remove(runs.len() / 2)
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&self.head).unwrap()
    }

    fn report(&self, work: &str, remark: &str) {
        // A short run is over before its memory has been seen.
        let peak = self.peak_kib.filter(|_| self.seconds > 0.05);
        let memory = peak.map_or(String::new(), |kib| format!("{} MiB", kib.div_ceil(1024)));
        println!("| {work} | {:.3} s | {memory} | {remark} |", self.seconds);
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

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    println!("| Work | Time | Peak memory | |\n|---|--:|--:|---|");
    for (name, options, runs, result, published) in [
        ("4x4", "-b 4x4", 5, "draw", Some(9_722_011)),
        ("5x4", "-b 5x4", 1, "draw", None),
        ("6x4-gravity", "-b 6x4 --gravity", 1, "o", Some(94_910_577)),
        ("5x5-k2", "-b 5x5 -k 2", 1, "x", None),
    ] {
        let build = Run::typical(
            folder,
            &format!("table build {options} -o {name} --json"),
            runs,
        );
        let info = build.json();
        let positions = info["positions"].as_u64().unwrap();
        assert_eq!(info["result"], result);
        assert_eq!(positions, published.unwrap_or(positions));
        let remark = format!("{positions} positions in {} bytes", info["bytes"]);
        build.report(&format!("`table build {options}`"), &remark);
        let verify = Run::typical(folder, &format!("table verify {name}"), runs);
        verify.report(&format!("`table verify` of {name}"), "");
        let stats = Run::typical(folder, &format!("stats {options} --json"), runs);
        assert_eq!(stats.json()["result"], result);
        assert_eq!(stats.json()["positions"]["total"], positions);
        stats.report(&format!("`stats {options}`"), "");
    }
    for question in [
        "-b 5x4",
        "-b 5x4 --all-moves",
        "x..../.o.../..x../..... --all-moves",
    ] {
        let solve = Run::typical(folder, &format!("solve {question} --table 5x4 --json"), 21);
        assert_eq!(solve.json()["nodes"], 0);
        assert_eq!(solve.json()["result"], "draw");
        solve.report(&format!("`solve {question} --table`"), "");
    }
    for (options, header, rows) in [
        ("--csv", 1, 9_722_011),
        ("--json", 0, 9_722_011),
        ("--csv --up-to-symmetry", 1, 1_217_977),
    ] {
        let export = Run::new(folder, &format!("table export 4x4 {options}"));
        assert_eq!(export.lines, header + rows);
        let rate = format!(
            "{:.1} million rows a second",
            rows as f64 / export.seconds / 1e6
        );
        export.report(&format!("`table export {options}` of 4x4"), &rate);
    }
}
