//! `linesum solve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use clap::ValueEnum;
use linesum::{
    Distance, FileError, Limit, Names, Output, Question, Side, Solution, SolveError, Solver,
};
use serde::Serialize;

use super::grid::{self, GridOptions};
use super::options::{CoordinateOptions, SolverOptions, seconds};
use super::output::Format;
use super::picture::{Subject, SvgOption};
use super::progress::Progress;
use super::report::Report;
use super::trust::Trusted;
use super::{Refusal, Status, batch, given, interrupt, output, sums};

/// With this many empty cells or fewer every move's value is cheap, and people get it unasked.
const FEW_CELLS: usize = 10;

#[derive(clap::Args)]
#[command(mut_arg("svg", |arg| arg.conflicts_with("batch")))]
pub struct Args {
    /// The position: a board such as xo./.x./..o, moves, a record, a file, or - for standard input [default: the empty board]
    position: Option<String>,
    /// The side to move, where the stones leave it open
    #[arg(long, value_name = "x|o")]
    turn: Option<Side>,
    /// Play these moves first, as in "b2 a1"
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    /// Find the value of every legal move
    #[arg(long)]
    all_moves: bool,
    /// How hard to look for the length of a win
    #[arg(long, value_enum, default_value_t = Effort::Auto)]
    distance: Effort,
    /// Draw each line's sum at the board's edge
    #[arg(long, conflicts_with = "batch")]
    sums: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV, with a row for each line of a batch or each game of a range
    #[arg(long, conflicts_with_all = ["json", "sums"])]
    csv: bool,
    /// Answer a position a line from this file, or - for standard input, as one JSON object a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "after"])]
    batch: Option<PathBuf>,
    /// Save the strategy that proves the result, for `table verify` and `--table`
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    proof: Option<PathBuf>,
    /// Save the search to this file as it goes, and go on from there if the file exists
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    checkpoint: Option<PathBuf>,
    /// The time between two saves of the checkpoint
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60", requires = "checkpoint")]
    checkpoint_interval: Duration,
    #[command(flatten)]
    svg: SvgOption,
    /// What --svg draws [default: values]
    #[arg(long, value_enum, value_name = "WHAT", requires = "svg")]
    draw: Option<Subject>,
    /// Let the proof, the checkpoint and the picture replace files of any other kind
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    games: GridOptions,
    #[command(flatten)]
    coordinates: CoordinateOptions,
    #[command(flatten)]
    trusted: Trusted,
    #[command(flatten)]
    solver: SolverOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Effort {
    /// Spend a bounded extra effort once the result is known
    Auto,
    /// Always find it
    Exact,
    /// Never look
    Off,
}

impl Args {
    fn print(&self, solution: &Solution, names: Names) -> io::Result<()> {
        #[derive(Serialize)]
        struct Json<A, S> {
            #[serde(flatten)]
            answer: A,
            #[serde(skip_serializing_if = "Option::is_none")]
            sums: Option<S>,
        }

        if self.csv {
            Format::Csv.print_header()?;
            return io::stdout().write_all(&Format::Csv.line(&solution.json(names.rows_from())));
        } else if self.json {
            return output::json(&Json {
                answer: solution.json(names.rows_from()),
                sums: self.sums.then(|| sums::json(&solution.position)),
            });
        }
        output::text(Report(solution, names))?;
        if self.sums {
            output::text(format_args!(
                "\n{}",
                sums::at_the_edges(&solution.position, names)
            ))?;
        }
        self.trusted.print_caveat()
    }

    /// Empties the file at `path` unless it is a checkpoint, which the search then goes on from.
    fn make_way_for_checkpoint(&self, path: &Path) -> Result<(), FileError> {
        match Solver::new().checkpoint(path, self.checkpoint_interval) {
            Err(FileError::Occupied { .. }) => linesum::write_atomically(path, &[]),
            tried => tried.map(drop),
        }
    }

    /// How to print for programs, if that is asked for.
    fn format(&self) -> Option<Format> {
        (self.csv.then_some(Format::Csv)).or(self.json.then_some(Format::Json))
    }

    fn solve_grid(&self) -> Result<Status> {
        let others = [
            (
                "a position",
                self.position.is_some() || self.after.is_some(),
            ),
            ("--batch", self.batch.is_some()),
            ("--sums", self.sums),
            ("--proof", self.proof.is_some()),
            ("--checkpoint", self.checkpoint.is_some()),
        ];
        if let Some((other, _)) = others.iter().find(|(_, is_given)| *is_given) {
            bail!(Refusal(format!(
                "a range of boards or of k solves each empty board, and does not go with {other}"
            )));
        }
        let setup = |game: &_| self.coordinates.setup(game, self.turn);
        grid::run(
            &self.games,
            setup,
            self.question(),
            self.format(),
            &self.solver,
        )
    }

    fn question(&self) -> Question {
        let distance = match self.distance {
            Effort::Auto => Distance::Auto,
            Effort::Exact => Distance::Exact,
            Effort::Off => Distance::Off,
        };
        (Question::default().distance(distance))
            .all_moves(self.all_moves)
            .time_limit(self.solver.limits.time_limit)
    }
}

pub fn run(args: Args) -> Result<Status> {
    let Some(game) = args.games.single() else {
        return args.solve_grid();
    };
    let setup = args.coordinates.setup(&game, args.turn);
    if let Some(file) = &args.batch {
        let format = args.format().unwrap_or(Format::Json);
        return batch::run(file, setup, args.question(), format, &args.solver);
    }
    let reading = given::position_after(&setup, args.position.as_deref(), args.after.as_deref())?;
    let (names, position) = (reading.names(), reading.into_position());
    let all_moves =
        args.all_moves || (args.format().is_none() && position.empty_count() <= FEW_CELLS);
    let svg = args.svg.check(args.force)?;
    let drawn_proof = args.draw.unwrap_or_default().proof(&position, names)?;
    let (mut solver, time_limit) = args.solver.interruptible_solver()?;
    if let Some(path) = &args.checkpoint {
        if args.force {
            args.make_way_for_checkpoint(path)?;
        }
        solver = solver.checkpoint(path, args.checkpoint_interval)?;
    }
    let question = args.question().all_moves(all_moves).time_limit(time_limit);
    let progress = Progress::start("solving", &interrupt::monitor());
    let answer = match &args.proof {
        Some(path) => {
            solver.ask_and_prove(&position, question, Output::from(path).force(args.force))
        }
        None => (solver.ask(&position, question)).map(|solution| (solution, Ok(()))),
    };
    let saved = solver.save_checkpoint();
    // The result stands even if its proof or the checkpoint cannot be kept.
    let (solution, written) = answer.map_err(|error| match error {
        // The file is the one that `--table` reads, and no force replaces that.
        SolveError::File(FileError::Occupied { .. }) if args.force => {
            anyhow::Error::new(Refusal(error.to_string()))
        }
        error => error.into(),
    })?;
    drop(progress);
    args.print(&solution, names)?;
    match solution.stopped {
        Some(Limit::Cancelled) => output::note("interrupted before everything was proven"),
        Some(_) => output::note("the time limit came first: not everything is proven"),
        None => {}
    }
    saved?;
    svg.save_solution(drawn_proof, &solution, names, args.sums)?;
    match written {
        Err(error @ SolveError::ProofTooLarge(_)) => {
            output::error(format_args!(
                "{error}, so it was not written; raise --memory"
            ));
            return Ok(Status::Limited);
        }
        written => written?,
    }
    match (&args.proof, solution.stopped) {
        (Some(_), Some(_)) => output::note("no proof was written"),
        (Some(path), None) => output::note(format_args!("wrote the proof to {}", path.display())),
        (None, _) => {}
    }
    Ok(solution.stopped.into())
}
