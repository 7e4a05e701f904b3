//! `linesum stats`.

mod text;

use std::io;

use anyhow::{Result, bail};
use linesum::{Budget, BudgetError, Game, PositionCounts, Stats};

use super::options::{GameOptions, LimitOptions};
use super::whole_game::{budget, progress_bar};
use super::{Refusal, Status, output};

/// Work that is estimated to take less processor time than this starts without a word.
const NOTEWORTHY_SECONDS: f64 = 3.0;

#[derive(clap::Args)]
pub struct Args {
    /// Count only the plies up to this one, without results, for a game that is too large
    #[arg(long, value_name = "N")]
    max_ply: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV, with a row for each ply
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(args: Args) -> Result<Status> {
    let (game, budget) = (args.game.game()?, budget(&args.limits));
    let estimate = Stats::estimate(&game, args.max_ply);
    if let Err(error) = budget.admit(&game, estimate) {
        bail!(refusal(&error, &game, args.max_ply, &budget));
    } else if estimate.cpu_seconds > NOTEWORTHY_SECONDS {
        output::note(format_args!("counting {estimate}"));
    }
    let progress = progress_bar("counting", estimate.nodes);
    let stats = Stats::count(&game, args.max_ply, &budget);
    drop(progress);
    let stats = match stats {
        Err(error @ BudgetError::OutOfMemory(_)) => {
            output::error(format_args!(
                "{error}; raise --memory, or count less with --max-ply"
            ));
            return Ok(Status::Limited);
        }
        stats => stats?,
    };
    if args.json {
        output::json(&stats)?;
    } else if args.csv {
        write_csv(&stats)?;
    } else {
        output::text(text::report(&stats))?;
    }
    if let Some(limit) = stats.stopped {
        let last = stats.by_ply.len() - 1;
        let cause = BudgetError::Stopped(limit);
        output::note(format_args!(
            "{cause}: figures are missing, and counts cover plies 0 to {last}"
        ));
    }
    Ok(stats.stopped.into())
}

fn refusal(error: &BudgetError, game: &Game, max_ply: Option<usize>, budget: &Budget) -> Refusal {
    let scope = max_ply.map_or(String::new(), |ply| format!("up to ply {ply}, "));
    let deepest = Stats::deepest_ply(game, budget);
    let or_memory = match error {
        BudgetError::TooLarge { limit: Some(_), .. } => ", or raise --memory",
        _ => "",
    };
    Refusal(format!(
        "{scope}{error}. Count the first plies with --max-ply {deepest} or less{or_memory}"
    ))
}

/// A row for each ply. The columns are the JSON's keys, joined by underscores.
fn write_csv(stats: &Stats) -> csv::Result<()> {
    let game = &stats.game;
    let mut writer = csv::Writer::from_writer(io::stdout().lock());
    for ply in &stats.by_ply {
        let mut columns = vec![
            ("board".into(), game.shape().to_string()),
            ("k".into(), game.k().to_string()),
            ("rules".into(), game.rules().names().join(" ")),
            ("ply".into(), ply.ply.to_string()),
        ];
        columns.extend(position_columns("positions", ply.positions));
        columns.extend(position_columns(
            "positions_up_to_symmetry",
            ply.positions_up_to_symmetry,
        ));
        let games = &ply.games;
        let games = [
            ("total", &games.total()),
            ("x", &games.x),
            ("o", &games.o),
            ("draw", &games.draw),
        ];
        columns.extend(games.map(|(key, count)| (format!("games_{key}"), count.to_string())));
        if ply.ply == 0 {
            writer.write_record(columns.iter().map(|(name, _)| name))?;
        }
        writer.write_record(columns.iter().map(|(_, field)| field))?;
    }
    Ok(writer.flush()?)
}

fn position_columns(name: &str, counts: PositionCounts) -> [(String, String); 8] {
    let (results, ends) = (counts.by_result, counts.terminal_by_result);
    let columns = [
        ("total", Some(counts.total)),
        ("terminal", Some(counts.terminal)),
        ("by_result_x", results.map(|results| results.x)),
        ("by_result_o", results.map(|results| results.o)),
        ("by_result_draw", results.map(|results| results.draw)),
        ("terminal_by_result_x", Some(ends.x)),
        ("terminal_by_result_o", Some(ends.o)),
        ("terminal_by_result_draw", Some(ends.draw)),
    ];
    columns.map(|(key, count)| {
        (
            format!("{name}_{key}"),
            count.map_or(String::new(), |count| count.to_string()),
        )
    })
}
