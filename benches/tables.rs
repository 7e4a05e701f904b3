//! Times `table` and `stats` as whole processes, and checks their answers.
//!
//!     cargo bench --bench tables

mod process;

use process::Run;

impl Run {
    fn report(&self, work: &str, remark: &str) {
        println!(
            "| {work} | {:.3} s | {} | {remark} |",
            self.seconds,
            self.memory()
        );
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    println!("| Work | Time | Peak memory | |\n|---|--:|--:|---|");
    for (name, options, result, published) in [
        ("4x4", "-b 4x4", "draw", Some(9_722_011)),
        ("5x4", "-b 5x4", "draw", None),
        ("6x4-gravity", "-b 6x4 --gravity", "o", Some(94_910_577)),
        ("5x5-k2", "-b 5x5 -k 2", "x", None),
    ] {
        let build = Run::median(
            folder,
            &format!("table build {options} -o {name} --json"),
            |_| (),
        );
        let info = build.json();
        let positions = info["positions"].as_u64().unwrap();
        assert_eq!(info["result"], result);
        assert_eq!(positions, published.unwrap_or(positions));
        let remark = format!("{positions} positions in {} bytes", info["bytes"]);
        build.report(&format!("`table build {options}`"), &remark);
        let verify = Run::median(folder, &format!("table verify {name}"), |_| ());
        verify.report(&format!("`table verify` of {name}"), "");
        let stats = Run::median(folder, &format!("stats {options} --json"), |_| ());
        assert_eq!(stats.json()["result"], result);
        assert_eq!(stats.json()["positions"]["total"], positions);
        stats.report(&format!("`stats {options}`"), "");
    }
    for (options, positions) in [("-k 4", 135_554_807_014_u64), ("-k 5", 158_977_021_146)] {
        let stats = Run::new(folder, &format!("stats -b 5x5 {options} --json"));
        assert_eq!(stats.json()["positions"]["total"], positions);
        stats.report(&format!("`stats -b 5x5 {options}`"), "results are sampled");
    }
    let stats = Run::new(folder, "stats --game connect4 --json");
    let positions = stats.json()["estimates"]["positions"]["value"].as_f64();
    // Tromp's count.
    let error = 100.0 * (positions.unwrap() / 4_531_985_219_092.0 - 1.0);
    assert!(error.abs() < 1.0);
    stats.report("`stats --game connect4`", &format!("off by {error:+.2}%"));
    for question in [
        "-b 5x4",
        "-b 5x4 --all-moves",
        "x..../.o.../..x../..... --all-moves",
    ] {
        let solve = Run::median(
            folder,
            &format!("solve {question} --table 5x4 --json"),
            |_| (),
        );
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
