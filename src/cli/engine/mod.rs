//! `linesum engine`: the Gomocup protocol, by which gomoku programs and tournaments run a player.

mod brain;
mod protocol;
mod swap2;

use std::io::{self, BufRead, Write};

use anyhow::Result;

use super::Status;
use super::input::{Lines, decoded};
use super::options::SolverOptions;
use brain::Brain;
use protocol::Response;

const LONGEST_LINE: usize = 4096;

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |arg| arg.help("The time for each move, until the manager gives one [default: 2]")))]
pub struct Args {
    /// Fix the choices among equal moves, to repeat a game
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    solver: SolverOptions,
}

pub fn run(args: Args) -> Result<Status> {
    let mut brain = Brain::new(args.solver, args.seed.unwrap_or_else(|| fastrand::u64(..)))?;
    let (mut input, mut cutter) = (decoded(io::stdin())?, Lines::new(LONGEST_LINE));
    let mut lines = Vec::new();
    loop {
        let bytes = input.fill_buf()?;
        if bytes.is_empty() {
            answer(&mut brain, cutter.finish())?;
            return Ok(Status::Done);
        }
        cutter.feed(bytes, |line| lines.push(line));
        let length = bytes.len();
        input.consume(length);
        if !answer(&mut brain, lines.drain(..))? {
            return Ok(Status::Done);
        }
    }
}

/// Answers each line, and says whether to go on.
fn answer(brain: &mut Brain, lines: impl IntoIterator<Item = String>) -> io::Result<bool> {
    for line in lines {
        match brain.obey(&line) {
            Response::End => return Ok(false),
            Response::Nothing => {}
            Response::Line(line) => writeln!(io::stdout(), "{line}")?,
        }
    }
    Ok(true)
}
