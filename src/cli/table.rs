//! `linesum table`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};
use indicatif::HumanBytes;
use linesum::{
    Budget, BudgetError, Export, ExportFormat, Game, Output, Table, TableError, TableInfo,
    TableKind,
};

use super::options::{GameOptions, LimitOptions, open_table};
use super::output::{self, grouped};
use super::whole_game::{budget, progress_bar};
use super::{Refusal, Status, book};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Action {
    /// Solve every position of a game, and save the table
    Build {
        /// The file to write. An earlier one of the same kind is replaced once the new one is whole
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Let the output and the checkpoint replace files of any other kind
        #[arg(long)]
        force: bool,
        /// Make a book: search only the positions of up to this many stones
        #[arg(long, value_name = "N")]
        max_ply: Option<usize>,
        /// Add this many later positions to the book, after those that were hardest to search
        #[arg(long, value_name = "N", requires = "max_ply")]
        later: Option<usize>,
        /// Save progress here, and go on from there if it exists: a folder for a table, and a file for a book
        #[arg(long, value_name = "PATH")]
        checkpoint: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        game: GameOptions,
        #[command(flatten)]
        limits: LimitOptions,
    },
    /// Describe a saved file
    Info {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        saved: Saved,
        #[command(flatten)]
        limits: LimitOptions,
    },
    /// Check every entry of a table, or every step of a proof, against the rules
    Verify {
        /// How many of a book's leaves to search again, or `all` [default: 20]
        #[arg(long, value_name = "N", value_parser = book::sample)]
        sample: Option<usize>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        saved: Saved,
        #[command(flatten)]
        limits: LimitOptions,
    },
    /// Print a table's positions with their results and best moves, or a proof's strategy
    Export {
        /// Print CSV, which is the default for a table
        #[arg(long, conflicts_with = "json")]
        csv: bool,
        /// Print JSON Lines
        #[arg(long, alias = "jsonl")]
        json: bool,
        /// Print only one of the positions that are rotations or reflections of one another
        #[arg(long)]
        up_to_symmetry: bool,
        #[command(flatten)]
        saved: Saved,
        #[command(flatten)]
        limits: LimitOptions,
    },
}

// A saved file, and what its game is expected to be.
#[derive(clap::Args)]
pub struct Saved {
    /// The saved file. It names its own game, which any game options must agree with
    file: PathBuf,
    #[command(flatten)]
    game: GameOptions,
}

impl Saved {
    /// The table and its description, if it is intact and for the game that was asked for.
    fn load(&self, budget: &Budget) -> Result<(Table, TableInfo)> {
        let table = open_for(&self.file, &self.game, budget)?;
        let info = table.info()?;
        Ok((table, info))
    }
}

/// Opens a saved file, which must agree with whatever the options say of its game.
pub fn open_for(path: &Path, options: &GameOptions, budget: &Budget) -> Result<Table> {
    let table = open_table(path, budget)?;
    let (asked, game) = (options.setup(), table.game());
    let agrees = asked.shape.is_none_or(|shape| shape == game.shape())
        && asked.k.is_none_or(|k| k == game.k())
        && (asked.rules.names().iter()).all(|rule| game.rules().names().contains(rule));
    if !agrees {
        let file = path.display();
        bail!("{file} is for another game ({game}) than the options name");
    }
    Ok(table)
}

pub fn run(action: Action) -> Result<Status> {
    let (done, when_stopped) = match action {
        Action::Build {
            output,
            force,
            max_ply,
            later,
            checkpoint,
            json,
            game,
            limits,
        } => (
            build(
                Output::from(output).force(force),
                max_ply.map(|max_ply| (max_ply, later.unwrap_or(0))),
                checkpoint.as_deref(),
                json,
                &game,
                &budget(&limits),
            ),
            match (&checkpoint, max_ply) {
                (Some(_), Some(_)) => {
                    "no book was written; the same command goes on from the checkpoint"
                }
                (Some(_), None) => {
                    "no table was written; the same command goes on from the checkpoint"
                }
                (None, _) => "no table was written",
            },
        ),
        Action::Info {
            json,
            saved,
            limits,
        } => (
            (saved.load(&budget(&limits)))
                .and_then(|(_, info)| Ok(describe_unchecked(&info, json)?)),
            "the file was not read to its end",
        ),
        Action::Verify {
            sample,
            json,
            saved,
            limits,
        } => (
            verify(&saved, sample, json, &budget(&limits)),
            "not every entry was checked",
        ),
        Action::Export {
            json,
            csv,
            up_to_symmetry,
            saved,
            limits,
        } => {
            let format = if json {
                ExportFormat::JsonLines
            } else {
                ExportFormat::Csv
            };
            let rows = Export::default()
                .format(format)
                .up_to_symmetry(up_to_symmetry);
            (
                export(&saved, rows, csv, &budget(&limits)),
                "not every row was printed",
            )
        }
    };
    match done.map_err(anyhow::Error::downcast::<TableError>) {
        Ok(()) => Ok(Status::Done),
        Err(Ok(TableError::Budget(error @ BudgetError::Stopped(limit)))) => {
            output::note(format_args!("{error}: {when_stopped}"));
            Ok(Some(limit).into())
        }
        Err(Ok(TableError::Budget(error @ BudgetError::OutOfMemory(_)))) => {
            output::error(format_args!("{error}: {when_stopped}; raise --memory"));
            Ok(Status::Limited)
        }
        // As an error of input and output, so that a closed pipe is recognized.
        Err(Ok(TableError::Output(error))) => {
            Err(anyhow::Error::new(error).context("cannot write the rows"))
        }
        Err(Ok(error)) => Err(error.into()),
        Err(Err(error)) => Err(error),
    }
}

fn build(
    file: Output,
    extent: Option<(usize, usize)>,
    checkpoint: Option<&Path>,
    json: bool,
    options: &GameOptions,
    budget: &Budget,
) -> Result<()> {
    let (game, path, start) = (options.game()?, file.path().to_owned(), Instant::now());
    let table = match extent {
        Some(extent) => book::build(&game, extent, file, checkpoint, budget)?,
        None => build_complete(&game, file, checkpoint, budget)?,
    };
    describe(&table.info()?, json)?;
    if !json {
        let (path, seconds) = (path.display(), start.elapsed().as_secs_f64());
        output::text(format_args!("\nWrote {path} in {seconds:.2} s.\n"))?;
    }
    Ok(())
}

fn build_complete(
    game: &Game,
    file: Output,
    checkpoint: Option<&Path>,
    budget: &Budget,
) -> Result<Table> {
    let estimate = Table::estimate(game);
    if let Err(error) = budget.admit(game, estimate) {
        let advice = match error {
            BudgetError::TooLarge { limit: Some(_), .. } => "Raise --memory, or use",
            _ => "Use",
        };
        bail!(Refusal(format!(
            "{error}. {advice} `linesum solve`, which needs no table, or --max-ply for a book of openings"
        )));
    }
    output::note(format_args!("{game} has {estimate}"));
    let _progress = progress_bar("building", estimate.nodes);
    Ok(match checkpoint {
        Some(folder) => Table::build_with_checkpoint(game, file, folder, budget),
        None => Table::build(game, file, budget),
    }?)
}

fn describe_unchecked(info: &TableInfo, json: bool) -> io::Result<()> {
    describe(info, json)?;
    if !json {
        output::text("\nThese are the file's own claims. `linesum table verify` checks them.\n")?;
    }
    Ok(())
}

pub fn describe(info: &TableInfo, json: bool) -> io::Result<()> {
    if json {
        return output::json(info);
    }
    let size = HumanBytes(info.bytes);
    if info.kind == TableKind::Proof {
        return output::text(format_args!(
            "Game       {}\n\
             Holds      a proof for {}, {} to move\n\
             Claim      {}\n\
             Strategy   {} steps, and {} shields or trees\n\
             File       {size}, format version {}\n",
            info.position.game(),
            info.position,
            info.position.turn(),
            info.value.verdict(info.position.empty_count()),
            grouped(info.positions),
            grouped(info.entries - info.positions),
            info.format_version,
        ));
    }
    let which = match info.max_ply {
        Some(stones) => format!("position of up to {stones} stones"),
        None => "reachable position".into(),
    };
    output::text(format_args!(
        "Game       {}\n\
         Holds      every {which}, with its result and distance\n\
         Result     {}\n\
         Positions  {}, of which symmetry leaves {} to store\n\
         File       {size}, format version {}\n",
        info.position.game(),
        info.value.verdict(info.position.empty_count()),
        grouped(info.positions),
        grouped(info.entries),
        info.format_version,
    ))
}

fn verify(saved: &Saved, sample: Option<usize>, json: bool, budget: &Budget) -> Result<()> {
    #[derive(serde::Serialize)]
    struct Verified<'a> {
        #[serde(flatten)]
        info: &'a TableInfo,
        verified: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        leaves_searched: Option<usize>,
    }

    let (table, info) = &saved.load(budget)?;
    let count = if info.leaves.is_some() {
        info.entries
    } else {
        info.positions.max(info.entries)
    };
    let progress = progress_bar("verifying", count as f64);
    table.verify(budget)?;
    drop(progress);
    let sample = sample.unwrap_or(book::USUAL_SAMPLE);
    let search = |leaves| book::verify_leaves(table, sample.min(leaves as usize), budget);
    let leaves_searched = info.leaves.map(search).transpose()?;
    if json {
        return Ok(output::json(&Verified {
            info,
            verified: true,
            leaves_searched,
        })?);
    }
    describe(info, false)?;
    let line = match info.leaves.zip(leaves_searched) {
        None => "Verified: every entry agrees with the rules and with its successors.".into(),
        Some((leaves, searched)) => {
            let unchecked = match leaves - searched as u64 {
                0 => String::new(),
                rest => format!(
                    "\nNot checked: the other {} leaves. `--sample all` searches every one.",
                    grouped(rest)
                ),
            };
            let (leaves, searched) = (grouped(leaves), grouped(searched));
            format!(
                "Verified: every inner entry agrees with its successors, and {searched} of {leaves} leaves with a\nnew search.{unchecked}"
            )
        }
    };
    Ok(output::text(format_args!("\n{line}\n"))?)
}

fn export(saved: &Saved, rows: Export, wants_csv: bool, budget: &Budget) -> Result<()> {
    let (table, info) = saved.load(budget)?;
    if wants_csv && info.kind == TableKind::Proof {
        bail!(Refusal(
            "a proof is exported as JSON Lines: leave out --csv".into()
        ));
    }
    // A bar would get in among rows that go to the terminal too.
    let has_room = !io::stdout().is_terminal();
    let _progress =
        has_room.then(|| progress_bar("exporting", info.positions.max(info.entries) as f64));
    table.export(rows, io::stdout().lock(), budget)?;
    Ok(())
}
