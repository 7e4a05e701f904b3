//! `linesum play`: one [`Session`], shown on the whole screen or as a dialogue.

mod command;
mod dialogue;
mod puzzles;
mod saved;
mod screen;
mod session;
mod task;
mod words;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use linesum::{Level, Opponent, Setup, Side};

use super::options::{CoordinateOptions, GameOptions, SolverOptions};
use super::progress::Progress;
use super::trust::Trusted;
use super::{Refusal, Status, given};
use saved::Saves;
use session::{People, Series, Session};
use task::Thinker;

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |arg| arg.help("The thinking time for each move [default: 2]")))]
pub struct Args {
    /// A game such as connect4, or the position to start from: a board such as x../.o./..., moves, a record or a file [default: the empty board]
    position: Option<String>,
    /// The side to move, where the stones leave it open
    #[arg(long, value_name = "x|o")]
    turn: Option<Side>,
    /// The side that you play [default: the side to move]
    #[arg(long = "as", value_name = "SIDE", value_enum, ignore_case = true)]
    people: Option<People>,
    /// How well the computer plays [default: perfect]
    #[arg(long, value_name = "easy|medium|hard|perfect")]
    level: Option<Level>,
    /// Fix the computer's choices among equal moves, to repeat a game
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Save the game in this file after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Let --save replace another game, or any other file
    #[arg(long)]
    force: bool,
    /// Go on with a saved game [default: the one saved without a name]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "turn"])]
    resume: Option<Option<PathBuf>>,
    /// Solve puzzles, which get harder or easier as you do
    #[arg(long, conflicts_with_all = ["position", "turn", "people", "level", "save", "resume"])]
    puzzles: bool,
    /// The length of the first puzzle's win [default: 3]
    #[arg(long, value_name = "N", requires = "puzzles", value_parser = clap::value_parser!(u16).range(1..))]
    plies: Option<u16>,
    /// Play line by line, as in a pipe
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    coordinates: CoordinateOptions,
    #[command(flatten)]
    trusted: Trusted,
    #[command(flatten)]
    solver: SolverOptions,
}

pub fn run(args: Args) -> Result<Status> {
    let mut session = args.session()?;
    let time = (args.solver.limits.time_limit).unwrap_or(Opponent::THINKING_TIME);
    let mut solver = args.solver.limits.solver().books(args.solver.uses_books());
    if let Some(table) = args.solver.table()? {
        // Another game's table is refused now, rather than in the middle of this one.
        table.lookup(session.position())?;
        solver = solver.table(table);
    }
    if args.puzzles {
        let plies = args.plies.map_or(puzzles::FIRST_PLIES, usize::from);
        let progress = Progress::with(|| "looking for a puzzle".into());
        let first = puzzles::find(
            session.position().game(),
            plies,
            [],
            &solver,
            session.series.seed,
        );
        drop(progress);
        session.pose(first?);
    }
    let thinker = Thinker::new(solver, time);
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb && !args.plain {
        screen::run(session, thinker)
    } else {
        dialogue::run(session, thinker)
    }
}

impl Args {
    fn session(&self) -> Result<Session> {
        let mut session = match &self.resume {
            Some(_) if self.game.setup() != Setup::default() => {
                let reason = "a saved game has its own board and rules: leave out those options";
                return Err(Refusal(reason.into()).into());
            }
            Some(file) => {
                let (record, series, saves) = Saves::resume(file.clone())?;
                Session::new(record, series, saves)
            }
            None => {
                let setup = self.coordinates.setup(&self.game, self.turn);
                let reading = given::position(&setup, self.position.as_deref())?;
                given::tell(reading.notes());
                let mut series = Series::new(People::only(reading.position().turn()));
                series.rows_from = reading.names().rows_from();
                Session::new(given::record(&reading)?, series, Saves::default())
            }
        };
        session.count_from = self.coordinates.count_from;
        session.trusted = self.trusted.clone();
        session.news = self.trusted.caveat();
        let series = &mut session.series;
        series.rows_from = self.coordinates.rows_from.unwrap_or(series.rows_from);
        series.people = self.people.unwrap_or(series.people);
        series.level = self.level.unwrap_or(series.level);
        series.seed = self.seed.unwrap_or(series.seed);
        if let Some(file) = &self.save {
            session.keep_in(file.clone(), self.force)?;
        }
        Ok(session)
    }
}
