//! `linesum puzzles`.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use linesum::{Names, Picture, Plies, Puzzle, PuzzleError, PuzzlePlan, RowsFrom};

use super::options::{GameOptions, LimitOptions};
use super::picture::SvgOption;
use super::progress::Progress;
use super::{Refusal, Status, draw, interrupt, output};

#[derive(clap::Args)]
#[command(mut_arg("svg", |arg| arg.help("Also draw a sheet to print in this file, with the answers on pages of their own")))]
#[command(mut_arg("time_limit", |arg| arg.help("Stop after this long, with the puzzles found so far")))]
pub struct Args {
    /// The length of the win, counting both sides' moves. The lengths of a range take turns
    #[arg(long, value_name = "N[..M]")]
    plies: Plies,
    /// How many puzzles to make
    #[arg(long, value_name = "C", default_value_t = 10)]
    count: usize,
    /// The same seed gives the same puzzles
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Make wins by one threat after another (VCF), as boards of over 64 cells always get
    #[arg(long)]
    forcing: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    svg: SvgOption,
    /// Let the picture replace a file of any other kind
    #[arg(long)]
    force: bool,
    /// Where row 1 is, in the names printed [default: top]
    #[arg(long, value_name = "top|bottom")]
    rows_from: Option<RowsFrom>,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

const COLUMNS: [&str; 11] = [
    "board",
    "k",
    "rules",
    "position",
    "turn",
    "rows_from",
    "result",
    "plies",
    "best",
    "continuation",
    "forcing",
];

pub fn run(args: Args) -> Result<Status> {
    let game = args.game.game()?;
    let names = Names::new(&game, args.rows_from.unwrap_or_default());
    let plan = PuzzlePlan::new(&game, args.plies)
        .count(args.count)
        .seed(args.seed)
        .forcing(args.forcing)
        .time_limit(args.limits.time_limit);
    let solver = args.limits.solver().monitor(interrupt::monitor());
    let stream = (plan.start(&solver)).map_err(|error| Refusal(error.to_string()))?;
    let svg = args.svg.check(args.force)?;
    if args.csv {
        print_row(COLUMNS)?;
    }

    let (found, count) = (Arc::new(AtomicUsize::new(0)), args.count);
    let (shown, monitor) = (found.clone(), interrupt::monitor());
    let progress = Progress::with(move || {
        let (found, nodes) = (shown.load(Relaxed), output::grouped(monitor.nodes()));
        format!("{found} of {count} puzzles, after {nodes} positions")
    });
    let (mut puzzles, mut shortfall) = (Vec::new(), None);
    for item in stream {
        match item {
            Ok(puzzle) => {
                let number = found.fetch_add(1, Relaxed) + 1;
                progress.aside(|| args.print(&puzzle, number, names))?;
                puzzles.push(puzzle);
            }
            Err(error) => shortfall = Some(error),
        }
    }
    drop(progress);

    if !args.json && !args.csv {
        output::text(answers(&puzzles, names))?;
    } else if puzzles.first().is_some_and(|puzzle| puzzle.forcing) {
        output::note(FORCING);
    }
    if !puzzles.is_empty() {
        let all = puzzles.iter().map(|puzzle| puzzle.json(names.rows_from()));
        svg.save(|| Picture::of(&Vec::from_iter(all)))?;
    }
    match shortfall {
        None => Ok(Status::Done),
        Some(error @ PuzzleError::Stopped(limit)) => {
            output::note(format_args!(
                "{error}: {} of {count} puzzles",
                puzzles.len()
            ));
            Ok(Some(limit).into())
        }
        Some(error @ PuzzleError::Exhausted { .. }) => {
            output::error(error);
            Ok(Status::Limited)
        }
        Some(error) => Err(error.into()),
    }
}

const FORCING: &str = "these are forcing wins (VCF): only the first move given wins so fast, \
                       and others may win more slowly";

impl Args {
    fn print(&self, puzzle: &Puzzle, number: usize, names: Names) -> Result<()> {
        let position = puzzle.position();
        let (game, turn) = (position.game(), position.turn());
        if self.json {
            output::json(&puzzle.json(names.rows_from()))?;
        } else if self.csv {
            let side = turn.to_string().to_lowercase();
            print_row([
                &game.shape().to_string(),
                &game.k().to_string(),
                &game.rules().names().join(" "),
                &position.to_string(),
                &side,
                if names.rows_from().is_top() {
                    "top"
                } else {
                    "bottom"
                },
                &side,
                &puzzle.plies().to_string(),
                &names.cell(puzzle.best),
                &names.list(&puzzle.continuation),
                &puzzle.forcing.to_string(),
            ])?;
        } else {
            let (task, board) = (task(puzzle), draw::board(position, names, |_| None));
            output::text(format_args!("Puzzle {number}. {game}: {task}\n\n{board}\n"))?;
        }
        Ok(())
    }
}

fn print_row(fields: [&str; COLUMNS.len()]) -> Result<()> {
    let mut writer = csv::Writer::from_writer(io::stdout());
    writer.write_record(fields)?;
    Ok(writer.flush()?)
}

/// As in `X wins in 7 plies`.
pub fn task(puzzle: &Puzzle) -> String {
    let (turn, plies) = (puzzle.position().turn(), puzzle.plies());
    let unit = if plies == 1 { "ply" } else { "plies" };
    let manner = if puzzle.forcing { ", by threats" } else { "" };
    format!("{turn} to move and win in {plies} {unit}{manner}")
}

/// The answers come last, so that the puzzles can be tried first.
fn answers(puzzles: &[Puzzle], names: Names) -> String {
    let heading = match puzzles.first() {
        None => return String::new(),
        Some(first) if first.forcing => format!("Answers ({FORCING})\n"),
        Some(_) => "Answers (only the first move given wins)\n".into(),
    };
    let line =
        |(puzzle, n): (&Puzzle, usize)| format!("{n:3}. {}\n", names.list(&puzzle.continuation));
    heading + &String::from_iter(puzzles.iter().zip(1..).map(line))
}
