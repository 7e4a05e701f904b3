//! `linesum solve --batch`: one thread reads, a worker for each core solves, and this one prints.

mod columns;
mod extent;
mod job;
mod queue;
mod source;
mod worker;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, bail};
use linesum::{NotationError, Question, Setup};

use super::options::SolverOptions;
use super::output::{self, Format, grouped};
use super::progress::Progress;
use super::{Status, interrupt};
use queue::Queue;
use worker::Solvers;

/// How many different notes are printed, since every line could have its own.
const MOST_NOTES: usize = 100;

/// Answers each position in `file`, in order. `setup` fills in what a line leaves open.
pub fn run(
    file: &Path,
    setup: Setup,
    question: Question,
    format: Format,
    options: &SolverOptions,
) -> Result<Status> {
    if setup.shape.is_some() {
        // Options that no line could satisfy are one refusal, and not an error on every line.
        match setup.empty() {
            Ok(_) | Err(NotationError::NeedsK { .. }) => {}
            Err(error) => return Err(error.into()),
        }
    }
    let is_stdin = file == Path::new("-");
    let name = if is_stdin {
        "standard input".into()
    } else {
        file.display().to_string()
    };
    let unreadable = || format!("cannot read {name}");
    let input: Box<dyn Read + Send> = match is_stdin {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(file).with_context(unreadable)?),
    };
    let queue = Arc::new(Queue::new(interrupt::monitor()));
    let solvers = Arc::new(Solvers::new(setup, question, format, options)?);
    format.print_header()?;

    // No thread is waited for on the way out: a closed pipe or Ctrl-C must end the program while
    // the reader waits for input and the workers search.
    let feed = Arc::clone(&queue);
    let reader = thread::Builder::new().spawn(move || {
        let read = source::read(input, setup, |jobs| feed.push(jobs));
        feed.close();
        read
    })?;
    let hire = |number| {
        let (solvers, queue) = (Arc::clone(&solvers), Arc::clone(&queue));
        thread::Builder::new()
            .stack_size(worker::STACK)
            .spawn(move || solvers.work(number, &queue))
    };
    // If the system refuses a thread, those that it has granted do the work.
    let mut workers = vec![hire(0).context("cannot start a thread")?];
    workers.extend((1..options.limits.threads()).map_while(|number| hire(number).ok()));

    let is_watched = io::stdout().is_terminal() || (is_stdin && io::stdin().is_terminal());
    let counter = Arc::clone(&queue);
    let progress = (!is_watched)
        .then(|| Progress::with(move || format!("{} answered", grouped(counter.answered()))));
    let tally = print_answers(&queue, || {
        workers.iter().any(JoinHandle::is_finished) || reader.is_finished() && !queue.is_closed()
    })?;
    drop(progress);

    if interrupt::monitor().is_cancelled() {
        output::note(format_args!(
            "interrupted after {} answers",
            grouped(tally.lines)
        ));
        return Ok(Status::Interrupted);
    }
    if let Ok(read) = reader.join() {
        read.with_context(unreadable)?;
    }
    Ok(tally.conclude(&name))
}

/// Prints the answers as they come, until there are no more.
fn print_answers(queue: &Queue, has_lost_a_thread: impl Fn() -> bool) -> Result<Tally> {
    let mut stdout = BufWriter::with_capacity(64 * 1024, io::stdout().lock());
    let mut tally = Tally::default();
    while let Some(answers) = queue.collect() {
        if answers.is_empty() && has_lost_a_thread() {
            bail!("the batch stopped after {} answers", tally.lines);
        }
        for answer in answers {
            stdout.write_all(&answer.text)?;
            tally.tell(answer.line, answer.notes);
            tally.lines += 1;
            tally.bad += usize::from(answer.fault.is_some());
            tally.first_fault = tally.first_fault.or(answer.fault);
            tally.limited += usize::from(answer.status == Status::Limited);
        }
        stdout.flush()?;
    }
    Ok(tally)
}

#[derive(Default)]
struct Tally {
    lines: usize,
    bad: usize,
    limited: usize,
    first_fault: Option<String>,
    told: HashSet<String>,
}

impl Tally {
    /// Prints each note the first time that a line has it.
    fn tell(&mut self, line: usize, notes: Vec<String>) {
        for note in notes {
            if self.told.len() < MOST_NOTES && !self.told.contains(&note) {
                output::note(format_args!("line {line}, and any like it: {note}"));
                self.told.insert(note);
            }
        }
    }

    fn conclude(&self, name: &str) -> Status {
        let share = |count| format!("{} of {} lines", grouped(count), grouped(self.lines));
        let mut status = Status::Done;
        if self.lines == 0 {
            output::note(format_args!("{name} holds no positions"));
        }
        if self.limited > 0 {
            output::note(format_args!(
                "the time limit came first on {}",
                share(self.limited)
            ));
            status = Status::Limited;
        }
        if let Some(fault) = &self.first_fault {
            output::error(format_args!(
                "{} could not be answered, first {fault}",
                share(self.bad)
            ));
            status = Status::Failed;
        }
        status
    }
}
