//! `linesum jobs`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Subcommand;
use linesum::{
    BudgetError, JobPlan, Jobs, JobsError, JobsStatus, Outcome, Output, Side, SolveError,
    TableError,
};

use super::options::{CoordinateOptions, GameOptions, LimitOptions, bytes, seconds};
use super::output::grouped;
use super::progress::Progress;
use super::whole_game::budget;
use super::{Refusal, Status, book, given, interrupt, output, table};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Action {
    /// Start a folder of jobs that prove a position's result, or make a book
    Init(Init),
    /// Take in what has finished, and print a shell command for each open job
    Next {
        /// The folder
        dir: PathBuf,
        /// Fail once the same round has been printed again this often and no job has made progress
        #[arg(long, value_name = "N")]
        retries: Option<u32>,
        #[command(flatten)]
        limits: LimitOptions,
    },
    /// Do one job. `next` prints these commands
    Run {
        /// The folder
        dir: PathBuf,
        /// The job's name
        job: String,
    },
    /// Show what is proven, what is open, and the work so far
    Status {
        /// The folder
        dir: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        limits: LimitOptions,
    },
    /// Check the finished jobs' parts, and put them into one proof or book
    Merge {
        /// The folder
        dir: PathBuf,
        /// The file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Replace the file even if it is not an earlier proof or book
        #[arg(long)]
        force: bool,
        /// For a book, how many of the jobs' values to search again, or `all`
        #[arg(long, value_name = "N", value_parser = book::sample, default_value_t = book::USUAL_SAMPLE)]
        sample: usize,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        limits: LimitOptions,
    },
}

#[derive(clap::Args)]
pub struct Init {
    /// A new or empty folder, which every worker can reach by the same path
    dir: PathBuf,
    /// The position: a board such as xo./.x./..o, moves, a record or a file [default: the empty board]
    position: Option<String>,
    /// The side to move, where the stones leave it open
    #[arg(long, value_name = "x|o")]
    turn: Option<Side>,
    /// Play these moves first, as in "b2 a1"
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    /// Make a book of every position of up to this many stones, in place of a proof
    #[arg(long, value_name = "N", conflicts_with_all = ["position", "turn", "after"])]
    max_ply: Option<usize>,
    /// The processor time for which a job searches. Writing its proof may take as long again
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60", allow_negative_numbers = true)]
    job_time: Duration,
    /// Each job's threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Each job's memory, as in 512M or 4G
    #[arg(long, value_name = "SIZE", value_parser = bytes, default_value = "1G")]
    memory: usize,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    coordinates: CoordinateOptions,
}

pub fn run(action: Action) -> Result<Status> {
    let error = match act(action).map_err(anyhow::Error::downcast::<JobsError>) {
        Ok(()) => return Ok(Status::Done),
        Err(error) => error?,
    };
    match error {
        JobsError::Solve(SolveError::Table(TableError::Budget(
            error @ BudgetError::Stopped(limit),
        ))) => {
            output::note(format_args!("{error}: the same command can be run again"));
            Ok(Some(limit).into())
        }
        JobsError::Solve(SolveError::Table(TableError::Budget(
            error @ BudgetError::OutOfMemory(_),
        ))) => Err(Refusal(format!("{error}; raise --memory")).into()),
        JobsError::Solve(error) => Err(error.into()),
        JobsError::Unfinished(_) => {
            Err(Refusal(format!("{error}; `linesum jobs next` prints them")).into())
        }
        JobsError::NoPlan(_) => {
            Err(Refusal(format!("{error}; `linesum jobs init` starts one")).into())
        }
        JobsError::Stalled { .. } => Err(anyhow::anyhow!(
            "{error}; see what the scheduler has said, or run a command of `linesum jobs next` by hand"
        )),
        JobsError::Occupied(_) | JobsError::OwnFile(_) => Err(Refusal(error.to_string()).into()),
        _ => Err(anyhow::anyhow!(
            "{error}; `linesum jobs next` prints its job again"
        )),
    }
}

fn act(action: Action) -> Result<()> {
    match action {
        Action::Init(init) => start(init)?,
        Action::Next {
            dir,
            retries,
            limits,
        } => {
            let (jobs, command) = (Jobs::open(&dir)?, command(&dir)?);
            let names = jobs.next(&budget(&limits))?;
            if let Some(retries) = retries {
                jobs.expect_progress(&names, retries)?;
            }
            output::text(String::from_iter(
                names.iter().map(|name| format!("{command} {name}\n")),
            ))?;
        }
        Action::Run { dir, job } => Jobs::open(dir)?.run(&job, &interrupt::monitor())?,
        Action::Status { dir, json, limits } => {
            let status = Jobs::open(dir)?.status(&budget(&limits))?;
            if json {
                output::json(&status)?
            } else {
                output::text(describe(&status)?)?
            }
        }
        Action::Merge {
            dir,
            output: file,
            force,
            sample,
            json,
            limits,
        } => {
            let monitor = interrupt::monitor();
            let progress =
                Progress::with(move || format!("{} entries checked", grouped(monitor.nodes())));
            let destination = Output::from(&file).force(force);
            let merged = Jobs::open(dir)?.merge(destination, sample, &budget(&limits))?;
            drop(progress);
            table::describe(&merged.info()?, json)?;
            if !json {
                output::text(format_args!("\nWrote {}.\n", file.display()))?;
            }
        }
    }
    Ok(())
}

fn start(init: Init) -> Result<()> {
    let plan = match init.max_ply {
        Some(max_ply) => JobPlan::book(&init.game.game()?, max_ply),
        None => {
            let setup = init.coordinates.setup(&init.game, init.turn);
            let reading =
                given::position_after(&setup, init.position.as_deref(), init.after.as_deref())?;
            JobPlan::proof(reading.position().clone())
        }
    };
    let plan = plan
        .job_time(init.job_time)
        .threads(init.threads.into())
        .memory(init.memory);
    command(&init.dir)?;
    Jobs::create(
        &init.dir,
        plan,
        &linesum::Budget::default().memory(init.memory),
    )?;
    let dir = quoted(&init.dir)?;
    Ok(output::text(format_args!(
        "To run the jobs on this machine:\n\n    while linesum jobs next {dir} --retries 10 > round && [ -s round ]; do parallel < round; done\n"
    ))?)
}

/// The command that runs a job of this folder from anywhere, but for the job's name.
fn command(dir: &Path) -> Result<String> {
    let program = std::env::current_exe().context("cannot find this program's own path")?;
    Ok(format!(
        "{} jobs run {}",
        quoted(&program)?,
        quoted(&std::path::absolute(dir)?)?
    ))
}

/// A path as one word for a POSIX shell, on one line.
fn quoted(path: &Path) -> Result<String, Refusal> {
    let text = path
        .to_str()
        .filter(|text| !text.contains(char::is_control));
    let word = text.and_then(|text| shlex::try_quote(text).ok());
    word.map(String::from).ok_or_else(|| {
        Refusal(format!(
            "the path {path:?} cannot be part of a one-line command; choose another"
        ))
    })
}

fn describe(status: &JobsStatus) -> Result<String> {
    let (position, value, mut text) = (&status.position, status.value, String::new());
    writeln!(text, "Game       {}", position.game())?;
    match status.max_ply {
        Some(max_ply) => writeln!(text, "Book       of up to {max_ply} stones")?,
        None => writeln!(text, "Position   {position}, {} to move", position.turn())?,
    }
    let held = [Side::X, Side::O]
        .into_iter()
        .find(|&side| value.cannot_win(side));
    match (value.result(), held) {
        (Some(Outcome::Win(side)), _) => {
            writeln!(text, "Result     {side} wins, which `jobs merge` checks")?
        }
        (Some(_), _) => writeln!(text, "Result     a draw, which `jobs merge` checks")?,
        (None, Some(side)) => writeln!(text, "Result     unknown, but {side} cannot win")?,
        (None, None) => writeln!(text, "Result     unknown")?,
    }
    let (finished, open) = (grouped(status.finished()), grouped(status.open));
    writeln!(
        text,
        "Jobs       {finished} finished, {open} open\nRounds     {}",
        status.rounds.len()
    )?;
    let [one, some, many] = [1, 64, 1024].map(|workers| status.time_on(workers).as_secs_f64());
    writeln!(
        text,
        "Work       {} nodes in {one:.1} s",
        grouped(status.nodes)
    )?;
    writeln!(
        text,
        "Simulated  {some:.1} s on 64 workers, and {many:.1} s on 1,024"
    )?;
    Ok(text)
}
