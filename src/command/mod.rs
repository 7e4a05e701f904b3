//! The program's commands.

mod arguments;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::cli::{self, Status, audit, engine, jobs, play, puzzles, review, solve, stats, table};

/// Runs the command that the program's arguments name.
pub fn run() -> ExitCode {
    cli::conclude(arguments::parse().command.run())
}

/// Solves tic-tac-toe and its larger relatives exactly, and plays them perfectly.
#[derive(Parser)]
#[command(name = "linesum", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Building every command's options would take a fifth of a short run, so it is deferred. A doc
// comment on a struct of options would then replace the command's summary: give those plain comments.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Prove a position's result, its distance and the best move
    Solve(solve::Args),
    /// Play a game against the computer or another person
    Play(play::Args),
    /// Grade each move of a game, and name the first blunder
    Review(review::Args),
    /// Make puzzles: positions that one move only wins, in so many plies
    Puzzles(puzzles::Args),
    /// Play against your own program, and find the game that beats it
    #[command(after_help = audit::PROTOCOL)]
    Audit(audit::Args),
    /// Play freestyle gomoku for a manager such as Piskvork, by the Gomocup protocol
    Engine(engine::Args),
    /// Count a game's positions and games, and find the value of every opening
    Stats(stats::Args),
    /// Build, describe, verify or export a table of every position
    #[command(subcommand)]
    Table(table::Action),
    /// Cut a proof or a book into jobs, for GNU parallel or a cluster to run
    #[command(subcommand)]
    Jobs(jobs::Action),
    /// Play and explore in a browser
    #[cfg(feature = "web")]
    Serve(crate::web::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self) -> Result<Status> {
        match self {
            Command::Solve(args) => solve::run(args),
            Command::Play(args) => play::run(args),
            Command::Review(args) => review::run(args),
            Command::Puzzles(args) => puzzles::run(args),
            Command::Audit(args) => audit::run(args),
            Command::Engine(args) => engine::run(args),
            Command::Stats(args) => stats::run(args),
            Command::Table(action) => table::run(action),
            Command::Jobs(action) => jobs::run(action),
            #[cfg(feature = "web")]
            Command::Serve(args) => crate::web::run(args),
            Command::Completions { shell } => completions(shell),
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Status> {
    // The generator panics on a failed write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "linesum", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}
