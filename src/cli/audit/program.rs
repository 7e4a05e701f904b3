//! The audited program: a line in and a line out for each move, and nothing left running.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use linesum::{Audit, Cell, CountFrom, Names, NotationError, Position, PositionError, Setup};
use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::cli::input::Lines;
use crate::cli::interrupt;

/// How often a wait looks for Ctrl-C, or for the program's end.
const TICK: Duration = Duration::from_millis(10);
/// How long the program has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(1);
/// No move is nearly this long, and an error message should quote no more.
const LONGEST_LINE: usize = 100;
const ONLY_MOVES: &str = "print one line for each position, and anything else to standard error";

pub struct Program {
    child: Box<dyn ChildWrapper>,
    /// Dropping this closes the program's input.
    prompts: Option<Sender<Vec<u8>>>,
    answers: Receiver<String>,
    names: Names,
    /// The number of the first column.
    count_from: CountFrom,
    move_time: Duration,
}

impl Program {
    pub fn start(
        words: &[OsString],
        names: Names,
        count_from: CountFrom,
        move_time: Duration,
    ) -> Result<Program> {
        let name = words.first().context("no program is given")?;
        let mut command = CommandWrap::with_new(name, |command| {
            command.args(&words[1..]);
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
            // Python would otherwise hold its answers back until it has a few kilobytes of them.
            command.env("PYTHONUNBUFFERED", "1");
        });
        // The program may be a script that starts others, and those must end with it.
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut child = (command.spawn()).with_context(|| format!("cannot start {name:?}"))?;

        // Each pipe has a thread, so that a program that neither reads nor writes blocks nothing here.
        let (stdin, stdout) = (child.stdin().take(), child.stdout().take());
        let (prompts, to_write) = mpsc::channel::<Vec<u8>>();
        let (have_read, answers) = mpsc::sync_channel(1);
        let program = Program {
            child,
            prompts: Some(prompts),
            answers,
            names,
            count_from,
            move_time,
        };
        let (mut stdin, stdout) = stdin.zip(stdout).context("the program has no pipes")?;
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(&line)))?;
        thread::Builder::new().spawn(move || read_lines(stdout, &have_read))?;
        Ok(program)
    }

    /// The program's move.
    pub fn ask(&mut self, position: &Position) -> Result<Cell> {
        if let Ok(line) = self.answers.try_recv() {
            bail!("the program printed {line:?} before it was asked: {ONLY_MOVES}");
        }
        let mut prompt = serde_json::to_vec(&Audit::prompt(position, self.names.rows_from()))?;
        prompt.push(b'\n');
        if let Some(prompts) = &self.prompts {
            // If the program has gone, the wait for its answer says how.
            _ = prompts.send(prompt);
        }
        match self.next_line(self.move_time) {
            Ok(line) => read_move(position, self.names, self.count_from, &line),
            Err(RecvTimeoutError::Timeout) => bail!(
                "the program gave no move in {:?}: end each answer with a new line and flush it, \
                 or raise --move-time",
                self.move_time
            ),
            Err(RecvTimeoutError::Disconnected) => match self.close() {
                Some(status) => bail!("the program ended without a move ({status})"),
                None => bail!("the program closed its output without a move"),
            },
        }
    }

    /// Lets the program end. A move left over means that its answers were out of step.
    pub fn finish(mut self) -> Result<()> {
        self.close();
        let is_move = |line: &str| {
            let digits = line.trim_start_matches(|c: char| c.is_ascii_alphabetic());
            line.len() - digits.len() <= 2
                && digits.split(':').all(|part| part.parse::<usize>().is_ok())
        };
        match self.next_line(TICK) {
            Ok(line) if is_move(&line) => {
                bail!("the program printed more moves than it was asked for: {ONLY_MOVES}")
            }
            _ => Ok(()),
        }
    }

    /// Ctrl-C ends the wait as a time-out does.
    fn next_line(&self, patience: Duration) -> Result<String, RecvTimeoutError> {
        let began = Instant::now();
        loop {
            match self.answers.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) if is_worth_waiting(began, patience) => {}
                line => return line,
            }
        }
    }

    /// Closes the program's input, and returns its status if it then ends soon.
    fn close(&mut self) -> Option<ExitStatus> {
        self.prompts = None;
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if is_worth_waiting(began, GRACE) => thread::sleep(TICK),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // This fails only if nothing is left to end.
        _ = self.child.kill();
    }
}

fn is_worth_waiting(began: Instant, patience: Duration) -> bool {
    began.elapsed() < patience && !interrupt::monitor().is_cancelled()
}

/// Passes on each line that is not blank, until the output ends or nobody listens.
fn read_lines(output: impl Read, listener: &SyncSender<String>) -> Result<()> {
    let (mut output, mut cutter) = (BufReader::new(output), Lines::new(LONGEST_LINE));
    let send = |line: String| match line.trim_start_matches('\u{feff}').trim() {
        "" => Ok(()),
        line => listener.send(line.to_owned()),
    };
    loop {
        let (bytes, mut lines) = (output.fill_buf()?, Vec::new());
        if bytes.is_empty() {
            return Ok(cutter.finish().map_or(Ok(()), send)?);
        }
        cutter.feed(bytes, |line| lines.push(line));
        let length = bytes.len();
        output.consume(length);
        lines.into_iter().try_for_each(send)?;
    }
}

/// Reads a cell's name, in quotes or not, or a number.
fn read_move(position: &Position, names: Names, count_from: CountFrom, line: &str) -> Result<Cell> {
    let (text, game) = (line.trim_matches(['"', '\'']), position.game());
    let mut setup = Setup::default();
    setup.rows_from = Some(names.rows_from());
    let Ok(number) = text.parse() else {
        return setup
            .read_move(position, text)
            .map_err(|error| match error {
                NotationError::Illegal(_) => {
                    anyhow!("the program's move {line:?} is illegal: {error}")
                }
                _ => anyhow!("the program printed {line:?}, which is no legal move: {ONLY_MOVES}"),
            });
    };
    if game.rules().gravity {
        return read_number_under_gravity(position, count_from, number);
    }
    let played = match game.shape().cell(number) {
        Some(cell) => setup.read_move(position, &names.cell(cell)),
        None => Err(PositionError::OffBoard(number).into()),
    };
    played.map_err(|error| {
        anyhow!(
            "the program's move {number} is illegal: {error} (numbers count cells from 0, in \
             reading order)"
        )
    })
}

/// Reads a number as a column, or as a cell. Counted from 0 the two never disagree, because a column's
/// number is that of its top cell. Counted from 1 they would, so the number is then always a column.
fn read_number_under_gravity(
    position: &Position,
    count_from: CountFrom,
    number: usize,
) -> Result<Cell> {
    let (shape, first) = (position.game().shape(), count_from.first());
    let columns = shape.cell_count() / shape.sides().last().unwrap_or(1);
    let is_meant = |cell: &Cell| {
        cell.index() % columns + first == number || (first == 0 && cell.index() == number)
    };
    position.moves().find(is_meant).ok_or_else(|| {
        let (last, rest) = match first {
            0 => (columns - 1, ", and beyond that cells in reading order; if its columns count from 1, give --count-from 1"),
            _ => (columns, ""),
        };
        anyhow!("the program's move {number} is illegal: no stone can go there (numbers count columns from {first} to {last}{rest})")
    })
}
