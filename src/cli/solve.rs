//! `linesum solve`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use linesum::{Distance, Limit, Question, Side};

use super::options::{GameOptions, SolverOptions};
use super::progress::Progress;
use super::report::Report;
use super::{Status, batch, interrupt, output};

/// With this many empty cells or fewer every move's value is cheap, and people get it unasked.
const FEW_CELLS: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The position, as in xo./.x./..o, or - to read it from standard input [default: the empty board]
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
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Answer a position a line from this file, or - for standard input, as one JSON object a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "after"])]
    batch: Option<PathBuf>,
    #[command(flatten)]
    game: GameOptions,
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
    if let Some(file) = &args.batch {
        let mut setup = args.game.setup();
        setup.turn = args.turn;
        return batch::run(file, setup, args.question(), &args.solver);
    }
    let mut position = args.game.position(args.position.as_deref(), args.turn)?;
    let after = position.read_moves(args.after.as_deref().unwrap_or_default());
    for cell in after.with_context(|| format!("--after, from {position}"))? {
        position.play(cell)?;
    }
    let empty_cells = position.game().shape().cell_count() - position.stone_count();
    let all_moves = args.all_moves || (!args.json && empty_cells <= FEW_CELLS);
    let mut solver = args.solver.interruptible_solver()?;
    let progress = Progress::start("solving", &interrupt::monitor());
    let solution = solver.ask(&position, args.question().all_moves(all_moves))?;
    drop(progress);
    match args.json {
        true => output::json(&solution)?,
        false => output::text(Report(&solution))?,
    }
    match solution.stopped {
        Some(Limit::Cancelled) => output::note("interrupted: only what is proven is shown"),
        Some(_) => output::note("the time limit came first: only what is proven is shown"),
        None => {}
    }
    Ok(solution.stopped.into())
}
