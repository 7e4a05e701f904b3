//! The game that a manager has set up, and what it allows.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use linesum::{Cell, Game, Level, Opponent, Position, Record, Rules, Shape, Side, Solver, Table};

use super::protocol::{Command, Point, Response, numbers};
use super::swap2;
use crate::cli::options::SolverOptions;

/// What is kept back from a turn's time, for the pipes and for a search that stops late.
const MARGIN: Duration = Duration::from_millis(30);
/// A move may take this part of the time that is left for the match.
const MOVES_TO_PLAN_FOR: u32 = 12;
/// The memory that does not grow with the search: the program's, and each thread's stack.
const PROGRAM_MEMORY: usize = 20 << 20;
const THREAD_MEMORY: usize = 8 << 20;

/// A stone, and whether it is the brain's own.
type Stone = (Cell, bool);

pub struct Brain {
    options: SolverOptions,
    table: Option<Arc<Table>>,
    seed: u64,
    /// Made at the first move, and again when the memory or the threads change.
    opponent: Option<Opponent>,
    shape: Option<Shape>,
    /// In the order of play, as far as that is known.
    stones: Vec<Stone>,
    /// The stones of a `BOARD` so far, or what is wrong with them.
    incoming: Option<Result<Vec<Stone>>>,
    /// Whether they are those of a `SWAP2BOARD`.
    is_swapping: bool,
    turn_time: Duration,
    time_left: Option<Duration>,
    is_match_timed: bool,
    memory: Option<usize>,
    threads: Option<usize>,
    rule: String,
}

impl Brain {
    pub fn new(options: SolverOptions, seed: u64) -> Result<Brain> {
        Ok(Brain {
            table: options.table()?,
            turn_time: options.limits.time_limit.unwrap_or(Opponent::THINKING_TIME),
            options,
            seed,
            opponent: None,
            shape: None,
            stones: Vec::new(),
            incoming: None,
            is_swapping: false,
            time_left: None,
            is_match_timed: true,
            memory: None,
            threads: None,
            rule: "0".into(),
        })
    }

    /// Does what a line says. One that fails changes nothing.
    pub fn obey(&mut self, line: &str) -> Response {
        let outcome = match (self.incoming.take(), Command::parse(line)) {
            (_, Ok(Command::End)) => return Response::End,
            (Some(stones), _) if line.trim().eq_ignore_ascii_case("DONE") => {
                stones.and_then(|stones| match self.is_swapping {
                    true => self.swap2(stones),
                    false => self.play(stones, self.allowance()),
                })
            }
            (Some(stones), _) => {
                self.incoming = Some(stones.and_then(|stones| self.add_stone(stones, line)));
                return Response::Nothing;
            }
            (None, Err(response)) => return response,
            (None, Ok(command)) => self.run(command),
        };
        outcome.unwrap_or_else(Response::error)
    }

    fn run(&mut self, command: Command) -> Result<Response> {
        match command {
            Command::Start(sides) => {
                self.shape = Some(Game::new(Shape::new(&sides)?, 5, Rules::default())?.shape());
                self.stones.clear();
            }
            Command::Restart => {
                self.shape()?;
                self.stones.clear();
            }
            Command::TakeBack(point) => {
                let cell = self.cell(point)?;
                let place = self.stones.iter().position(|stone| stone.0 == cell);
                self.stones
                    .remove(place.context("there is no stone to take back there")?);
            }
            Command::Begin => return self.play(self.stones.clone(), self.allowance()),
            Command::Turn(point) => {
                return self.play(
                    self.with(self.stones.clone(), point, false)?,
                    self.allowance(),
                );
            }
            Command::Board | Command::Swap2Board => {
                self.is_swapping = matches!(command, Command::Swap2Board);
                self.incoming = Some(Ok(Vec::new()));
                return Ok(Response::Nothing);
            }
            Command::Info { key, value } => {
                self.learn(&key, value);
                return Ok(Response::Nothing);
            }
            Command::About => {
                let version = env!("CARGO_PKG_VERSION");
                return Ok(Response::Line(format!(
                    "name=\"linesum\", version=\"{version}\""
                )));
            }
            Command::End => return Ok(Response::End),
        }
        Ok(Response::Line("OK".into()))
    }

    /// The manager reads no answer to `INFO`, so what cannot be met is reported at the next move.
    fn learn(&mut self, key: &str, value: &str) {
        let number = value.parse::<i64>().map(|number| number.max(0) as u64);
        match (key, number) {
            ("timeout_turn", Ok(ms)) => self.turn_time = Duration::from_millis(ms),
            ("timeout_match", Ok(ms)) => {
                (self.is_match_timed, self.time_left) = (ms > 0, Some(Duration::from_millis(ms)));
            }
            ("time_left", Ok(ms)) => self.time_left = Some(Duration::from_millis(ms)),
            ("max_memory" | "thread_num", Ok(number)) => {
                let limit = match key {
                    "max_memory" => &mut self.memory,
                    _ => &mut self.threads,
                };
                // Zero means no limit.
                let number = usize::try_from(number).ok().filter(|&number| number > 0);
                if std::mem::replace(limit, number) != number {
                    self.opponent = None;
                }
            }
            ("rule", number) => self.rule = number.map_or(value.into(), |rule| rule.to_string()),
            _ => {}
        }
    }

    fn shape(&self) -> Result<Shape> {
        self.shape
            .context("there is no board yet: send START first")
    }

    fn game(&self) -> Result<Game> {
        let names: &[&str] = match &*self.rule {
            "0" => &[],
            "1" => &["exact"],
            // Some managers set the bit of exactly five beside that of renju.
            "4" | "5" => &["renju"],
            "8" => &["caro"],
            "9" => &["caro", "exact"],
            rule => bail!(
                "rule {rule:?} is not played: linesum plays 0 (freestyle), 1 (exactly five), \
                 4 (renju), and 8 or 9 (caro)"
            ),
        };
        Ok(Game::new(self.shape()?, 5, Rules::from_names(names)?)?)
    }

    fn cell(&self, [x, y]: Point) -> Result<Cell> {
        let shape = self.shape()?;
        (shape.cell_at([x, y, 0, 0]))
            .with_context(|| format!("{x},{y} is not on the {shape} board"))
    }

    fn point(&self, cell: Cell) -> Result<String> {
        let [x, y, ..] = self.shape()?.coordinates(cell);
        Ok(format!("{x},{y}"))
    }

    fn with(&self, mut stones: Vec<Stone>, point: Point, is_own: bool) -> Result<Vec<Stone>> {
        let (cell, [x, y]) = (self.cell(point)?, point);
        ensure!(
            stones.iter().all(|stone| stone.0 != cell),
            "{x},{y} is taken"
        );
        stones.push((cell, is_own));
        Ok(stones)
    }

    fn add_stone(&self, stones: Vec<Stone>, line: &str) -> Result<Vec<Stone>> {
        match numbers(line) {
            _ if line.trim().is_empty() => Ok(stones),
            _ if self.is_swapping => {
                let point =
                    numbers(line).with_context(|| format!("{line:?} is not a column and a row"))?;
                let is_x = stones.len().is_multiple_of(2);
                self.with(stones, point, is_x)
            }
            Some([x, y, owner @ (1 | 2)]) => self.with(stones, [x, y], owner == 1),
            Some([_, _, 3]) => {
                bail!("a stone of kind 3 belongs to a continuous game, which linesum does not play")
            }
            _ => bail!("{line:?} is not a stone: give a column, a row, and 1 or 2"),
        }
    }

    /// The time for this turn, less a margin.
    fn allowance(&self) -> Duration {
        let left = self.time_left.filter(|_| self.is_match_timed);
        let time = left.map_or(self.turn_time, |left| {
            self.turn_time.min(left / MOVES_TO_PLAN_FOR)
        });
        (time - time / 16).saturating_sub(MARGIN)
    }

    /// Moves in the position with these stones.
    fn play(&mut self, mut stones: Vec<Stone>, time: Duration) -> Result<Response> {
        let (start, record) = (Instant::now(), record(&self.game()?, &stones)?);
        let opponent = self.opponent()?;
        opponent.set_thinking_time(time);
        let cell = opponent.reply(&record)?.context("the game is over")?.cell;
        stones.push((cell, true));
        self.stones = stones;
        self.time_left = (self.time_left).map(|left| left.saturating_sub(start.elapsed()));
        Ok(Response::Line(self.point(cell)?))
    }

    /// Sets out an opening, or takes the side that seems better in one. X's stones are the brain's own.
    fn swap2(&mut self, stones: Vec<Stone>) -> Result<Response> {
        let (game, time, seed) = (self.game()?, self.allowance(), self.seed);
        if stones.is_empty() {
            let cells = swap2::opening(self.opponent()?.solver(), &game, time, seed)?;
            let points: Result<Vec<_>> = cells.iter().map(|&cell| self.point(cell)).collect();
            self.stones = cells.into_iter().zip([true, false, true]).collect();
            return Ok(Response::Line(points?.join(" ")));
        }
        ensure!(
            matches!(stones.len(), 3 | 5),
            "SWAP2BOARD takes 0, 3 or 5 stones"
        );
        let as_o = Vec::from_iter(stones.iter().map(|&(cell, is_x)| (cell, !is_x)));
        let (start, record) = (Instant::now(), record(&game, &as_o)?);
        if swap2::score_of_x(self.opponent()?.solver(), record.position(), time / 2)? <= 0.5 {
            return self.play(as_o, time.saturating_sub(start.elapsed()));
        }
        self.stones = stones;
        Ok(Response::Line("SWAP".into()))
    }

    fn opponent(&mut self) -> Result<&mut Opponent> {
        let limits = &self.options.limits;
        let spare = (self.memory).map_or(usize::MAX, |bytes| bytes.saturating_sub(PROGRAM_MEMORY));
        ensure!(
            spare > THREAD_MEMORY,
            "max_memory is too small: linesum needs over {} bytes",
            PROGRAM_MEMORY + THREAD_MEMORY
        );
        Ok(self.opponent.get_or_insert_with(|| {
            let threads = self.threads.unwrap_or_else(|| limits.threads());
            let threads = threads.min(spare / 2 / THREAD_MEMORY).max(1);
            let memory = limits.memory().min(spare - threads * THREAD_MEMORY);
            let solver = Solver::new().threads(threads).memory(memory);
            let solver = solver.books(self.options.uses_books());
            let solver = self.table.iter().cloned().fold(solver, Solver::table);
            Opponent::new(solver, Level::Perfect, self.seed, self.turn_time)
        }))
    }
}

/// The game with the brain to move. Its moves are the stones at the end that alternate.
fn record(game: &Game, stones: &[Stone]) -> Result<Record> {
    let own = stones.iter().filter(|stone| stone.1).count();
    let us = match (stones.len() - own).checked_sub(own) {
        Some(0) => Side::X,
        Some(1) => Side::O,
        _ => bail!(
            "it cannot be my turn with {own} of the {} stones",
            stones.len()
        ),
    };
    let turns = [false, true].into_iter().cycle();
    let played = (stones.iter().rev().zip(turns))
        .take_while(|(stone, is_own)| stone.1 == *is_own)
        .count();
    let (before, moves) = stones.split_at(stones.len() - played);
    let position = |stones: &[Stone], turn| {
        let mut cells = vec![None; game.shape().cell_count()];
        for &(cell, is_own) in stones {
            cells[cell.index()] = Some(if is_own { us } else { !us });
        }
        Position::from_cells(game, &cells, Some(turn))
    };
    let (now, turn) = (
        position(stones, us)?,
        if played % 2 == 0 { us } else { !us },
    );
    let moves = moves.iter().map(|stone| stone.0);
    let record = position(before, turn).and_then(|start| Record::with_moves(start, moves));
    // Stones in another order than they were played in may pass through a foul or an exact five.
    let record = record.ok().filter(|record| *record.position() == now);
    Ok(record.unwrap_or_else(|| Record::new(now)))
}
