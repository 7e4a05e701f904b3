//! `linesum stats`.

mod estimates;
mod text;

use std::path::PathBuf;

use anyhow::Result;
use linesum::{Budget, BudgetError, Picture, Stats, Table, TableError};

use super::options::{GameOptions, LimitOptions};
use super::picture::SvgOption;
use super::progress::Progress;
use super::table::open_for;
use super::whole_game::{budget, progress_bar};
use super::{Status, output};

/// Work that is estimated to take less processor time than this starts without a word.
const NOTEWORTHY_SECONDS: f64 = 3.0;

#[derive(clap::Args)]
pub struct Args {
    /// Count only the plies up to this one, without results
    #[arg(long, value_name = "N")]
    max_ply: Option<usize>,
    /// Fixes the sample, where a game is too large to count. --time-limit sets its size (default 10 s)
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Take the game and every position's result from this saved table
    #[arg(long, value_name = "FILE", conflicts_with = "max_ply")]
    table: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV, with a row for each ply
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    svg: SvgOption,
    /// Let --svg replace a file that is not an earlier picture
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(args: Args) -> Result<Status> {
    let (budget, svg) = (budget(&args.limits), args.svg.check(args.force)?);
    let stats = match &args.table {
        Some(path) => match of_table(&open_for(path, &args.game, &budget)?, &budget) {
            Err(TableError::Budget(error @ BudgetError::Stopped(limit))) => {
                output::note(format_args!("{error}: the table was not read to its end"));
                return Ok(Some(limit).into());
            }
            stats => stats?,
        },
        None => gather(&args, &budget)?,
    };
    if args.json {
        output::json(&stats)?;
    } else if args.csv {
        output::text(stats.to_csv())?;
    } else {
        output::text(text::report(&stats))?;
    }
    svg.save(|| Picture::of(&stats))?;
    match stats.stopped.map(BudgetError::Stopped) {
        Some(cause) if stats.estimates.is_some() => {
            output::note(format_args!("{cause}: the sample is smaller"))
        }
        Some(cause) => {
            let last = stats.by_ply.len() - 1;
            output::note(format_args!(
                "{cause}: figures are missing, and counts cover plies 0 to {last}"
            ));
        }
        None => {}
    }
    Ok(stats.stopped.into())
}

fn gather(args: &Args, budget: &Budget) -> Result<Stats> {
    let game = args.game.game()?;
    let _progress = match Stats::estimate_within(&game, args.max_ply, budget) {
        Some(estimate) => {
            if estimate.cpu_seconds > NOTEWORTHY_SECONDS {
                output::note(format_args!("counting {estimate}"));
            }
            progress_bar("counting", estimate.nodes)
        }
        None => Progress::with(|| "counting what fits, and sampling the rest".into()),
    };
    Ok(Stats::gather(&game, args.max_ply, args.seed, budget)?)
}

fn of_table(table: &Table, budget: &Budget) -> Result<Stats, TableError> {
    let _progress = progress_bar("counting", Table::estimate(table.game()).nodes / 2.0);
    Stats::of_table(table, budget)
}
