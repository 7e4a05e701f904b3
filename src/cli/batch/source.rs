//! A batch's input: which lines are positions, and how to read each.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use linesum::{NotationError, Position, Request, Setup};
use serde_json::{Map, Value};

use super::columns::Columns;
use crate::cli::input::{self, Lines};
use crate::cli::output;

/// After this many titles the input is more likely the wrong file, and its lines are errors.
const MOST_TITLES: usize = 10;

/// A line that gets an answer.
pub struct Job {
    /// Its number in the input, from 1.
    pub line: usize,
    text: String,
    columns: Option<Arc<Columns>>,
}

impl Job {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Job>() + self.text.len()
    }

    pub fn position(&self, setup: &Setup) -> Result<Position> {
        ensure!(self.text.len() <= Setup::MAX_TEXT, NotationError::TooLong);
        let request: Request = match (object(&self.text), &self.columns) {
            (Some(object), _) => {
                let request = serde_json::from_str(object)
                    .context("the line is not one whole JSON object")?;
                let is_known = |key: &&str| object.contains(&format!("\"{key}\""));
                let has_keys =
                    object.contains("\"position\"") || Request::KEYS.iter().any(is_known);
                ensure!(
                    has_keys || !object.contains(':'),
                    "the object has none of the keys {}",
                    Request::KEYS.join(", ")
                );
                request
            }
            (None, Some(columns)) => columns.request(&self.text)?,
            (None, None) => return Ok(setup.read(&self.text)?),
        };
        Ok(request.position(setup)?)
    }
}

/// The JSON object that a line is, without the comma that follows it in an array.
fn object(line: &str) -> Option<&str> {
    let line = line.trim();
    // Braces with no key in them are the lists of C and Java.
    let is_object = line.starts_with('{') && (line.contains(':') || line.len() <= 2);
    is_object.then(|| line.trim_end_matches(','))
}

/// Reads to the end of the input, and hands on its jobs before each wait for more.
pub fn read(input: impl Read, setup: Setup, mut hand_on: impl FnMut(Vec<Job>)) -> io::Result<()> {
    let mut input = input::decoded(input)?;
    let mut lines = Lines::new(Setup::MAX_TEXT + 1);
    let mut sorter = Sorter {
        setup,
        ..Sorter::default()
    };
    loop {
        let bytes = match input.fill_buf() {
            Ok([]) => break,
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let (mut jobs, length) = (Vec::new(), bytes.len());
        lines.feed(bytes, |text| jobs.extend(sorter.sort(text)));
        input.consume(length);
        hand_on(jobs);
    }
    let last = lines.finish().and_then(|text| sorter.sort(text));
    hand_on(last.into_iter().chain(sorter.unfinished).collect());
    Ok(())
}

/// Tells positions from the lines around them.
#[derive(Default)]
struct Sorter {
    setup: Setup,
    lines: usize,
    titles: usize,
    has_begun: bool,
    columns: Option<Arc<Columns>>,
    /// The header's text, which comes again where files were joined.
    header: Option<String>,
    /// A row with a quoted field that goes on in the next line.
    unfinished: Option<Job>,
}

impl Sorter {
    fn sort(&mut self, text: String) -> Option<Job> {
        self.lines += 1;
        let job = match self.unfinished.take() {
            Some(mut job) => {
                job.text.extend(["\n", &text]);
                job
            }
            None if self.passes_over(text.trim_start_matches('\u{feff}')) => return None,
            None => Job {
                line: self.lines,
                text,
                columns: self.columns.clone(),
            },
        };
        let goes_on = |columns: &Columns| {
            job.text.len() <= Setup::MAX_TEXT && columns.is_unfinished(&job.text)
        };
        if self.columns.as_deref().is_some_and(goes_on) {
            self.unfinished = Some(job);
            return None;
        }
        Some(job)
    }

    fn passes_over(&mut self, text: &str) -> bool {
        let line = text.trim();
        let is_blank = line
            .chars()
            .all(|c| c.is_whitespace() || ",;\"".contains(c));
        let is_comment = ["# ", "// ", "```"]
            .iter()
            .any(|start| line.starts_with(start));
        let kind = if is_blank || line == "[" || line == "]" {
            return true;
        } else if self.header.as_deref() == Some(line) {
            "header"
        } else if is_comment {
            "comment"
        } else if self.has_begun || self.titles == MOST_TITLES {
            return false;
        } else if let Some(columns) = Columns::from_header(text, &self.setup) {
            (self.columns, self.header) = (Some(Arc::new(columns)), Some(line.to_owned()));
            "header"
        } else if self.is_title(text) {
            self.header = self
                .header
                .take()
                .filter(|_| self.columns.is_some())
                .or(Some(line.to_owned()));
            "title"
        } else {
            self.has_begun = true;
            self.note_unknown_keys(line);
            return false;
        };
        self.titles += usize::from(!is_comment && !self.has_begun);
        output::note(format_args!(
            "line {} is passed over as a {kind}",
            self.lines
        ));
        true
    }

    fn is_title(&self, text: &str) -> bool {
        let job = Job {
            line: self.lines,
            text: text.to_owned(),
            columns: self.columns.clone(),
        };
        let is_words = matches!(self.setup.read(text), Err(NotationError::NoBoard(_)));
        // Under a header, a row with a number in it is data, though it be wrong.
        let is_data = self.columns.as_ref().is_some_and(|columns| {
            columns.is_unfinished(text)
                || text.contains(char::is_numeric)
                || job.position(&self.setup).is_ok()
        });
        is_words && object(text).is_none() && !is_data
    }

    /// A misspelt key would otherwise go unnoticed. The first object stands for the rest.
    fn note_unknown_keys(&self, line: &str) {
        let keys =
            object(line).and_then(|object| serde_json::from_str::<Map<String, Value>>(object).ok());
        let keys = keys.iter().flat_map(Map::keys);
        let unknown: Vec<_> = keys
            .filter(|key| !Request::KEYS.contains(&key.as_str()))
            .collect();
        if !unknown.is_empty() {
            output::note(format_args!(
                "line {}: the keys {unknown:?} are passed over",
                self.lines
            ));
        }
    }
}
