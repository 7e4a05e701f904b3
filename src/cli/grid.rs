//! `linesum solve` on ranges of boards and of k: the result of each empty board, as a grid.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use linesum::{Game, Limit, Outcome, Question, Reading, Setup, Shape, Value};

use super::options::{self, GameOptions, RuleOptions, SolverOptions};
use super::output::{self, Format};
use super::progress::Progress;
use super::{Status, interrupt};

/// For each game unless a limit is given, so that one hard board does not hold up the rest.
const TIME_LIMIT: Duration = Duration::from_secs(10);
/// The characters of a column, which fit `X 101` and a gap.
const WIDTH: usize = 7;
const LEGEND: &str =
    "X 5: X wins in 5 plies   X: X wins   =: a draw   ?: unknown   -: no such game\n";

// The options of a game, where the board and k may be ranges.
#[derive(clap::Args)]
#[command(next_help_heading = "Game")]
pub struct GridOptions {
    /// The board, width first: 2 to 4 sides, up to 512 cells. A range, as in 3x3..7x7, solves each [default: the position's, else 3x3]
    #[arg(short, long, value_name = "WxH[xD[xE]]", value_parser = boards)]
    board: Option<RangeInclusive<Shape>>,
    /// How many in a row end the game. A range, as in 3..5, solves each [default: the shortest side]
    #[arg(short = 'k', long, value_name = "K", value_parser = options::numbers)]
    in_a_row: Option<RangeInclusive<usize>>,
    #[command(flatten)]
    rules: RuleOptions,
}

/// Reads `--board`.
fn boards(text: &str) -> Result<RangeInclusive<Shape>, String> {
    let (first, last) = options::range(text, options::board)?.into_inner();
    let rises = first.sides().len() == last.sides().len()
        && first
            .sides()
            .zip(last.sides())
            .all(|(first, last)| first <= last);
    match rises {
        true => Ok(first..=last),
        false => Err(
            "a range goes from a board to one with as many sides and none shorter, as in 3x3..7x7"
                .into(),
        ),
    }
}

impl GridOptions {
    /// The one game that they name, unless they have a range.
    pub fn single(&self) -> Option<GameOptions> {
        fn end<T: Copy + PartialEq>(range: &Option<RangeInclusive<T>>) -> Option<Option<T>> {
            let ends = range.as_ref().map(|range| (*range.start(), *range.end()));
            ends.is_none_or(|(first, last)| first == last)
                .then(|| ends.map(|(first, _)| first))
        }
        Some(self.rules.sized(end(&self.board)?, end(&self.in_a_row)?))
    }

    /// The boards, with the width changing fastest.
    fn shapes(&self) -> Result<Vec<Shape>> {
        let Some(range) = &self.board else {
            let named = self.rules.sized(None, None).setup().shape;
            return Ok(vec![named.unwrap_or(Shape::new(&[3, 3])?)]);
        };
        let (first, last) = (*range.start(), *range.end());
        let shape = |cell| {
            let sides = last.coordinates(cell).map(|coordinate| coordinate + 1);
            let shape = Shape::new(&sides[..last.sides().len()]).ok()?;
            first
                .sides()
                .zip(sides)
                .all(|(least, side)| least <= side)
                .then_some(shape)
        };
        Ok(last.cells().filter_map(shape).collect())
    }

    fn ks(&self) -> Vec<Option<usize>> {
        match &self.in_a_row {
            // No line is longer than the largest board.
            Some(range) => range.clone().take(Shape::MAX_CELLS).map(Some).collect(),
            None => vec![None],
        }
    }
}

/// Solves each game, and prints a grid of widths and heights for each k, or else a line for each game.
pub fn run(
    games: &GridOptions,
    setup: impl Fn(&GameOptions) -> Setup,
    question: Question,
    format: Option<Format>,
    options: &SolverOptions,
) -> Result<Status> {
    let (shapes, mut ks) = (games.shapes()?, games.ks());
    let start = |shape, k| setup(&games.rules.sized(Some(shape), k)).start();
    let largest = shapes[shapes.len() - 1];
    // What is wrong with the largest board is wrong with the options.
    start(largest, ks[0])?;
    ks.retain(|&k| start(largest, k).is_ok());

    let (mut solver, _) = options.interruptible_solver()?;
    let question = (question.estimates(format.is_some()))
        .time_limit(options.limits.time_limit.unwrap_or(TIME_LIMIT));
    let mut stopped = None;
    let mut solve = |reading: &Reading| -> Result<_> {
        let _progress =
            Progress::start(reading.position().game().to_string(), &interrupt::monitor());
        let solution = solver.ask(reading.position(), question)?;
        stopped = solution.stopped.or(stopped);
        Ok(solution)
    };
    if let Some(format) = format {
        format.print_header()?;
        let all = ks
            .iter()
            .flat_map(|&k| shapes.iter().map(move |&shape| (shape, k)));
        for reading in all.filter_map(|(shape, k)| start(shape, k).ok()) {
            let line = format.line(&solve(&reading)?.json(reading.names().rows_from()));
            io::stdout().write_all(&line)?;
        }
    } else {
        let mut known = HashMap::new();
        let mut entry = |shape, k| {
            let Ok(reading) = start(shape, k) else {
                return Ok("-".into());
            };
            let key = up_to_turning(reading.position().game());
            if !known.contains_key(&key) {
                known.insert(key.clone(), label(solve(&reading)?.value));
            }
            Ok(known[&key].clone())
        };
        for k in ks {
            let game = start(largest, k)?.position().game().clone();
            let size = k.map_or(String::new(), |k| format!("k {k}"));
            print(&shapes, &size, &game, |shape| entry(shape, k))?;
        }
        output::text(LEGEND)?;
    }
    match stopped {
        Some(Limit::Cancelled) => output::note("interrupted before everything was proven"),
        Some(_) => {
            output::note("not everything is proven: --time-limit sets the time for each game")
        }
        None => {}
    }
    Ok(stopped.into())
}

/// What a game shares with its board turned on its side. Gravity tells the last axis from the others.
fn up_to_turning(game: &Game) -> (Vec<usize>, usize) {
    let mut sides = Vec::from_iter(game.shape().sides());
    let alike = sides.len() - usize::from(game.rules().gravity);
    sides[..alike].sort_unstable();
    (sides, game.k())
}

fn label(value: Value) -> String {
    match (value.result(), value.plies()) {
        (None, _) => "?".into(),
        (Some(Outcome::Draw), _) => "=".into(),
        (Some(Outcome::Win(side)), None) => side.to_string(),
        (Some(Outcome::Win(side)), Some(plies)) => format!("{side} {plies}"),
    }
}

/// Prints a row for each height as soon as it is solved. Boards with more sides get a grid for each depth.
fn print(
    shapes: &[Shape],
    k: &str,
    game: &Game,
    mut entry: impl FnMut(Shape) -> Result<String>,
) -> Result<()> {
    let depths = |shape: &Shape| Vec::from_iter(shape.sides().skip(2));
    for grid in shapes.chunk_by(|a, b| depths(a) == depths(b)) {
        let rows = Vec::from_iter(grid.chunk_by(|a, b| a.side(1) == b.side(1)));
        let board = (depths(&grid[0]).iter())
            .fold("WxH".to_owned(), |board, side| format!("{board}x{side}"));
        let title = [board.as_str(), k].into_iter().chain(game.rules().names());
        let title = Vec::from_iter(title.filter(|part| !part.is_empty())).join(", ");
        let widths = rows[0]
            .iter()
            .map(|shape| format!("{:>WIDTH$}", shape.side(0)));
        output::text(format_args!("{title}\nH\\W{}\n", String::from_iter(widths)))?;
        for row in rows {
            let entries = row
                .iter()
                .map(|&shape| Ok(format!("{:>WIDTH$}", entry(shape)?)));
            let entries: String = entries.collect::<Result<_>>()?;
            output::text(format_args!("{:>3}{entries}\n", row[0].side(1)))?;
        }
        output::text("\n")?;
    }
    Ok(())
}
