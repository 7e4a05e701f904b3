//! `linesum solve`.

use anyhow::Result;
use clap::ValueEnum;
use linesum::{Distance, Question, Side};

use super::options::{GameOptions, SolverOptions};
use super::progress::Progress;
use super::{Status, draw, interrupt, output};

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

pub fn run(args: Args) -> Result<Status> {
    let mut position = args.game.position(args.position.as_deref(), args.turn)?;
    for cell in position.read_moves(args.after.as_deref().unwrap_or_default())? {
        position.play(cell)?;
    }
    let question = Question::default()
        .all_moves(args.all_moves)
        .time_limit(args.solver.limits.time_limit)
        .distance(match args.distance {
            Effort::Auto => Distance::Auto,
            Effort::Exact => Distance::Exact,
            Effort::Off => Distance::Off,
        });
    let mut solver = args.solver.interruptible_solver()?;
    let progress = Progress::start("solving", &interrupt::monitor());
    let solution = solver.ask(&position, question)?;
    drop(progress);
    if args.json {
        output::json(&solution)?;
    } else {
        let moves = solution.moves.as_deref().unwrap_or_default();
        let board = draw::board_with_values(&position, moves);
        let result = solution
            .value
            .result()
            .map_or("unknown", |result| result.name());
        output::text(format_args!(
            "{}\n\n{board}\nResult: {result}\n",
            position.game()
        ))?;
    }
    Ok(solution.stopped.into())
}
