//! The options that commands share. Flatten them into a command's own.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use linesum::{
    Budget, BudgetError, CountFrom, Game, RowsFrom, Setup, Shape, Side, Solver, Table, TableError,
};

use super::{Refusal, given, interrupt, whole_game};

// Which game is meant.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Game")]
pub struct GameOptions {
    /// The board, width first: 2 to 4 sides, up to 512 cells [default: the position's, else 3x3]
    #[arg(short, long, value_name = "WxH[xD[xE]]", value_parser = board)]
    board: Option<Shape>,
    /// How many in a row end the game [default: the shortest side]
    #[arg(short = 'k', long, value_name = "K")]
    in_a_row: Option<usize>,
    #[command(flatten)]
    rules: RuleOptions,
}

// The options of a game apart from its size.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Game")]
pub struct RuleOptions {
    /// Completing a line loses
    #[arg(long)]
    misere: bool,
    /// Lines wrap on every axis
    #[arg(long)]
    torus: bool,
    /// Stones fall along the last axis
    #[arg(long)]
    gravity: bool,
    /// Only exactly k in a row counts: a longer run does nothing
    #[arg(long)]
    exact: bool,
    /// Exactly k in a row does not count if the other side's stones stand at both ends
    #[arg(long)]
    caro: bool,
    /// X wins only by exactly five, and loses by an overline, a double four or a double three
    #[arg(long)]
    renju: bool,
    /// A known game, which the other options may vary: tictactoe, qubic, connect4, score4, gomoku (freestyle: five or more win), gomoku-standard (exactly five), caro or renju
    #[arg(long, value_name = "NAME", value_parser = Game::named)]
    game: Option<Game>,
}

impl RuleOptions {
    /// With a size, where one was given.
    pub fn sized(&self, board: Option<Shape>, in_a_row: Option<usize>) -> GameOptions {
        GameOptions {
            board,
            in_a_row,
            rules: self.clone(),
        }
    }
}

impl GameOptions {
    /// What the options say. It equals the default setup if none was given.
    pub fn setup(&self) -> Setup {
        let given = &self.rules;
        let mut setup = given.game.as_ref().map(Setup::from).unwrap_or_default();
        setup.shape = self.board.or(setup.shape);
        setup.k = self.in_a_row.or(setup.k);
        setup.rules.misere |= given.misere;
        setup.rules.torus |= given.torus;
        setup.rules.gravity |= given.gravity;
        setup.rules.exact |= given.exact;
        setup.rules.caro |= given.caro;
        setup.rules.renju |= given.renju;
        setup
    }

    /// The game, for a command that takes no position.
    pub fn game(&self) -> Result<Game> {
        let start = self.setup().start()?;
        given::tell(start.notes());
        Ok(start.position().game().clone())
    }
}

// How cells are named and counted.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Coordinates")]
pub struct CoordinateOptions {
    /// Where row 1 is, in names read and printed [default: as a pasted board's labels count, else top]
    #[arg(long, value_name = "top|bottom")]
    pub rows_from: Option<RowsFrom>,
    /// How bare numbers count: columns under gravity, and (row, column) pairs from the top [default: columns from 1, unless one is 0]
    #[arg(long, value_name = "0|1")]
    pub count_from: Option<CountFrom>,
}

impl CoordinateOptions {
    /// All that the options say about a position.
    pub fn setup(&self, game: &GameOptions, turn: Option<Side>) -> Setup {
        let mut setup = game.setup();
        (setup.turn, setup.rows_from, setup.count_from) = (turn, self.rows_from, self.count_from);
        setup
    }
}

// What long work may use.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Stop after this long, and report what is proven
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// The most memory that the work may take, as in 512M or 4G [default: 2G, or half of a smaller machine's]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<usize>,
}

impl LimitOptions {
    /// These threads and this memory, with no time limit.
    pub fn budget(&self) -> Budget {
        let budget = Budget::default().threads(self.threads.map_or(0, usize::from));
        self.memory.into_iter().fold(budget, Budget::memory)
    }

    /// The number of threads, at least one.
    pub fn threads(&self) -> usize {
        self.budget().granted_threads()
    }

    /// The memory bound in bytes.
    pub fn memory(&self) -> usize {
        self.budget().granted_memory()
    }

    /// A solver with these threads and this memory. The time limit belongs in each question.
    pub fn solver(&self) -> Solver {
        let threads = self.threads.map_or(0, usize::from);
        self.memory
            .into_iter()
            .fold(Solver::new().threads(threads), Solver::memory)
    }
}

// The limits, and a saved table to answer from.
#[derive(Args, Clone, Debug)]
pub struct SolverOptions {
    #[command(flatten)]
    pub limits: LimitOptions,
    /// Leave out what is built in: the book of Connect Four, and the proofs of Qubic and gomoku
    #[arg(long)]
    no_book: bool,
    /// Answer from this saved table, book or proof, and search only what it lacks
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
}

impl SolverOptions {
    pub fn uses_books(&self) -> bool {
        !self.no_book
    }

    /// Opens the saved table, if one is given.
    pub fn table(&self) -> Result<Option<Arc<Table>>> {
        self.table_within(&self.limits.budget())
    }

    fn table_within(&self, budget: &Budget) -> Result<Option<Arc<Table>>> {
        let open = |path: &PathBuf| open_table(path, budget).map(Arc::new);
        self.table.as_ref().map(open).transpose()
    }

    /// The solver that the options describe, which Ctrl-C stops through [`interrupt::monitor`], and
    /// what is left of the time limit once its table is open. A table that a limit cuts short is
    /// left out, and then the same limit ends the search.
    pub fn interruptible_solver(&self) -> Result<(Solver, Option<Duration>)> {
        let start = Instant::now();
        let table = match self.table_within(&whole_game::budget(&self.limits)) {
            Err(error)
                if matches!(
                    error.downcast_ref(),
                    Some(TableError::Budget(BudgetError::Stopped(_)))
                ) =>
            {
                None
            }
            table => table?,
        };
        let solver = self
            .limits
            .solver()
            .books(self.uses_books())
            .monitor(interrupt::monitor());
        let time_left = (self.limits.time_limit).map(|limit| limit.saturating_sub(start.elapsed()));
        Ok((table.into_iter().fold(solver, Solver::table), time_left))
    }
}

/// Opens a saved file, and refuses one that does not fit the memory.
pub fn open_table(path: &Path, budget: &Budget) -> Result<Table> {
    match Table::open_within(path, budget) {
        Err(TableError::Budget(error @ BudgetError::OutOfMemory(_))) => Err(Refusal(format!(
            "cannot read {}: {error}; raise --memory",
            path.display()
        ))
        .into()),
        table => Ok(table?),
    }
}

/// A number that is not negative, and the unit after it in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = text.trim()[number.len()..].to_lowercase();
    let number: f64 = number.trim().parse().ok()?;
    (number >= 0.0).then_some((number, unit))
}

/// Reads a time in seconds, or with a unit: `1.5`, `200ms`, `10m`, `2h`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let advice = "give a number of seconds, as in 30 or 0.5, or add a unit: ms, s, m or h";
    let (number, unit) = quantity(text).ok_or(advice)?;
    let scale = match unit.as_str() {
        "ms" => 0.001,
        "" | "s" | "sec" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => return Err(advice.into()),
    };
    Ok(Duration::try_from_secs_f64(number * scale).unwrap_or(Duration::MAX))
}

/// Reads a size in bytes, or with a unit that is a power of 1024: `64K`, `512MB`, `1.5GiB`.
pub fn bytes(text: &str) -> Result<usize, String> {
    const LEAST: f64 = 1024.0 * 64.0;
    let advice = "give a size such as 512M or 4G";
    let (number, unit) = quantity(text).ok_or(advice)?;
    let prefix = unit
        .strip_suffix("ib")
        .or(unit.strip_suffix('b'))
        .unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|&known| known == prefix);
    let bytes = number * 1024f64.powi(power.ok_or(advice)? as i32);
    match bytes >= LEAST {
        true => Ok(bytes as usize),
        false => Err(format!(
            "the least is 64K, and a bare number counts bytes: {advice}"
        )),
    }
}

/// The options for a game that is given as numbers, as the m,n,k-game 5,5,4 is.
pub fn size_options(numbers: &[&str]) -> Option<String> {
    let number = |text: &&str| text.trim().parse().ok();
    match *numbers.iter().map(number).collect::<Option<Vec<usize>>>()? {
        [m, n] => Some(format!("write -b {m}x{n}")),
        [m, n, k] => Some(format!(
            "write -b {m}x{n} -k {k} for {k} in a row on {m}x{n}, or -b {m}x{n}x{k} for layers"
        )),
        _ => None,
    }
}

/// Reads `--board`.
pub fn board(text: &str) -> Result<Shape, String> {
    let numbers = Vec::from_iter(text.split([',', ' ']).filter(|part| !part.is_empty()));
    text.parse::<Shape>()
        .map_err(|error| size_options(&numbers).unwrap_or(error.to_string()))
}

/// Reads `FIRST..LAST`, with both ends included, or one value as both.
pub fn range<T>(
    text: &str,
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<RangeInclusive<T>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    Ok(read(first)?..=read(last.trim_start_matches(['=', '.']))?)
}

/// Reads a whole number, or a range of them.
pub fn numbers(text: &str) -> Result<RangeInclusive<usize>, String> {
    let advice = "give a whole number, or a rising range as in 3..5";
    let numbers = range(text, |end| end.trim().parse().map_err(|_| advice.into()))?;
    Some(numbers)
        .filter(|numbers| !numbers.is_empty())
        .ok_or(advice.into())
}
