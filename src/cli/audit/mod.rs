//! `linesum audit`.

mod program;
mod text;

use std::ffi::OsString;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use linesum::{Audit, AuditError, AuditPlan, CountFrom, Coverage, Limit, Names, Side};

use super::options::{CoordinateOptions, GameOptions, SolverOptions, seconds};
use super::output::{self, grouped};
use super::progress::Progress;
use super::trust::Trusted;
use super::{Refusal, Status, draw, given, interrupt};
use program::Program;

pub const PROTOCOL: &str = r#"For each of its moves the program reads a line, and prints a line with a cell's name or number.
Under gravity a column will do, counted from 0 unless --count-from 1 is given.

  {"board":"3x3","k":3,"rules":[],"position":"x../.../...","turn":"o",
   "cells":[1,0,0,0,0,0,0,0,0],"legal":[{"name":"b1","cell":1},...]}

Examples:
  linesum audit -- python bot.py
  linesum audit --game connect4 --as o --games 10 -- ./bot"#;

#[derive(clap::Args)]
pub struct Args {
    /// The position from which the games start, a file that holds it, or - for standard input [default: the empty board]
    position: Option<String>,
    /// The program and its arguments. It is started once, without a shell
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    /// The side that the program plays
    #[arg(long = "as", value_enum, ignore_case = true, default_value_t = Sides::Both)]
    sides: Sides,
    /// The side that moves first, where the stones leave it open
    #[arg(long, value_name = "x|o")]
    turn: Option<Side>,
    /// Play a sample of this many games [default: every line of a small game, else 40 games]
    #[arg(long, value_name = "N")]
    games: Option<NonZero<u64>>,
    /// Walk every line of a game that would be sampled, up to about 4x4
    #[arg(long, conflicts_with = "games")]
    every_line: bool,
    /// The seed of a sample's games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How long the program may take for a move
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    move_time: Duration,
    /// How long to search before a move of a sample is called unknown [default: 0.1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    grading_time: Option<Duration>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    coordinates: CoordinateOptions,
    #[command(flatten)]
    trusted: Trusted,
    #[command(flatten)]
    solver: SolverOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sides {
    X,
    O,
    Both,
}

impl Args {
    fn plan(&self) -> AuditPlan {
        let plan = match self.sides {
            Sides::X => AuditPlan::default().side(Side::X),
            Sides::O => AuditPlan::default().side(Side::O),
            Sides::Both => AuditPlan::default(),
        };
        let coverage = match self.games {
            Some(games) => Coverage::Games(games),
            None if self.every_line => Coverage::EveryLine,
            None => Coverage::Auto,
        };
        (plan.coverage(coverage).seed(self.seed))
            .grading_time(self.grading_time.unwrap_or(AuditPlan::GRADING_TIME))
            .monitor(interrupt::monitor())
    }

    /// The command as it was typed. An argument such as `-10` was taken for a position on its way
    /// here, and given a byte order mark.
    fn command(&self) -> Vec<OsString> {
        let typed = |word: &OsString| match word.to_str().and_then(|w| w.strip_prefix('\u{feff}')) {
            Some(word) => word.into(),
            None => word.clone(),
        };
        self.command.iter().map(typed).collect()
    }
}

pub fn run(args: Args) -> Result<Status> {
    let setup = args.coordinates.setup(&args.game, args.turn);
    let reading = given::position(&setup, args.position.as_deref())?;
    given::tell(reading.notes());
    let (start, names) = (reading.position(), reading.names());
    let (mut solver, time_limit) = args.solver.interruptible_solver()?;
    let count_from = args.coordinates.count_from.unwrap_or(CountFrom::Zero);
    let mut program = Program::start(&args.command(), names, count_from, args.move_time)?;

    let moves = Arc::new(AtomicU64::new(0));
    let shown = moves.clone();
    let progress =
        Progress::with(move || format!("auditing: {} moves", grouped(shown.load(Relaxed))));
    let plan = args.plan().time_limit(time_limit);
    let audit = Audit::new(&mut solver, start, &plan, |position| {
        moves.fetch_add(1, Relaxed);
        Ok(program.ask(position)?)
    });
    drop(progress);
    let audit = audit.map_err(|error| explain(error, names))?;
    if audit.stopped != Some(Limit::Cancelled) {
        program.finish()?;
    }

    match args.json {
        true => output::json(&audit.json(names.rows_from()))?,
        false => {
            output::text(text::Report(&audit, names))?;
            args.trusted.print_caveat()?;
        }
    }
    match audit.stopped {
        Some(Limit::Cancelled) => output::note("interrupted: the audit is unfinished"),
        Some(_) => output::note("the time limit came first: the audit is unfinished"),
        None => {}
    }
    Ok(match audit.blunders {
        0 => audit.stopped.into(),
        _ => Status::Blundered.max(audit.stopped.into()),
    })
}

/// An error with its remedy, or with a drawing of its position.
fn explain(error: AuditError, names: Names) -> anyhow::Error {
    match &error {
        AuditError::Player { position, .. } | AuditError::Illegal { position, .. } => {
            let board = draw::board(position, names, |_| None);
            anyhow!("{error}\n\n{}", board.trim_end())
        }
        AuditError::GameOver => Refusal(error.to_string()).into(),
        AuditError::TooManyLines => Refusal(format!("{error}; sample it with --games")).into(),
        _ => error.into(),
    }
}
