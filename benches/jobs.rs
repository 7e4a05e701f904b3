//! Compares the nodes of jobs with those of one process, for wins and draws at several job times.
//!
//!     cargo bench --bench jobs

mod process;

use process::Run;

fn main() {
    println!("| Game | Result | Job time | Jobs | Rounds | Nodes | Against one process |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (board, k) in [("10x4", 4), ("9x4", 4), ("4x4x4", 4), ("8x7", 5)] {
        let game = format!("-b {board} -k {k}");
        let solve = format!("solve {game} --distance off --threads 1 --no-book --json");
        let alone = Run::new(&std::env::temp_dir(), &solve).json();
        for seconds in [1.0, 0.3] {
            let folder = tempfile::tempdir().unwrap();
            let run = |arguments: &str| Run::new(folder.path(), arguments);
            run(&format!("jobs init work {game} --job-time {seconds}"));
            while let round = String::from_utf8(run("jobs next work").head).unwrap()
                && !round.is_empty()
            {
                for command in round.lines() {
                    run(&format!(
                        "jobs run work {}",
                        command.rsplit(' ').next().unwrap()
                    ));
                }
            }
            let status = run("jobs status work --json").json();
            assert_eq!(
                run("jobs merge work -o proof --json").json()["result"],
                alone["result"]
            );
            let [nodes, one] = [&status, &alone].map(|answer| answer["nodes"].as_f64().unwrap());
            println!(
                "| {board} k {k} | {} | {seconds} s | {} | {} | {:.1} million | {:.2} |",
                status["result"].as_str().unwrap(),
                status["finished"],
                status["rounds"],
                nodes / 1e6,
                nodes / one,
            );
        }
    }
}
