//! A batch's input: which lines are positions.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use linesum::{Caption, Game, NotationError, Setup};

use super::columns::Columns;
use super::extent::{Extent, is_rif_game};
use super::job::{Job, object};
use crate::cli::input::{self, Lines};
use crate::cli::output;

/// After this many titles the input is more likely the wrong file, and its lines are errors.
const MOST_TITLES: usize = 10;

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
        lines.feed_bytes(bytes, |line| sorter.sort(line, &mut jobs));
        input.consume(length);
        hand_on(jobs);
    }
    let mut jobs = Vec::new();
    if !lines.rest().is_empty() {
        sorter.sort(lines.rest(), &mut jobs);
    }
    jobs.extend(sorter.unfinished.map(|(job, _)| job));
    hand_on(jobs);
    Ok(())
}

/// Whether the bytes are an SGF record with more than plain ASCII in it.
fn needs_decoding(bytes: &[u8]) -> bool {
    const ESCAPE: u8 = 0x1b;
    bytes.trim_ascii_start().starts_with(b"(") && (!bytes.is_ascii() || bytes.contains(&ESCAPE))
}

/// Tells positions from the lines around them.
#[derive(Default)]
struct Sorter {
    setup: Setup,
    lines: usize,
    titles: usize,
    /// The titles so far, and what they say of the game.
    heading: String,
    caption: Option<Arc<Caption>>,
    has_begun: bool,
    is_xml: bool,
    columns: Option<Arc<Columns>>,
    /// The header's text, which comes again where files were joined.
    header: Option<String>,
    /// An entry that goes on in the next line.
    unfinished: Option<(Job, Extent)>,
    /// The bytes of the latest entry. A record may declare its charset on any of its lines.
    undecoded: Vec<u8>,
}

impl Sorter {
    /// Takes the next line, and adds the jobs that it completes.
    fn sort(&mut self, line: &[u8], jobs: &mut Vec<Job>) {
        let text = Setup::decode(line).into_owned();
        self.lines += 1;
        let ended = self
            .unfinished
            .take_if(|(_, extent)| extent.ends_before(&text));
        jobs.extend(ended.map(|(job, _)| job));
        let (job, extent) = match self.unfinished.take() {
            Some((mut job, mut extent)) => {
                job.text.extend(["\n", &text]);
                self.undecoded.extend([b"\n", line].concat());
                let goes_on = match &mut extent {
                    Extent::Bracketed(_) if needs_decoding(&self.undecoded) => {
                        job.text = Setup::decode(&self.undecoded).into_owned();
                        Extent::begun_by(&job.text).is_some()
                    }
                    Extent::Row => self.is_unfinished_row(&job.text),
                    Extent::Bracketed(brackets) => brackets.stay_open(&text),
                    Extent::Piskvork => true,
                    Extent::Pgn(has_moves) => {
                        *has_moves |= !text.trim().is_empty() && !text.trim_end().ends_with(']');
                        true
                    }
                    Extent::Rif => !text.contains("</game>"),
                };
                (job, goes_on.then_some(extent))
            }
            None => {
                let extent = Extent::begun_by(&text).filter(|_| self.columns.is_none());
                self.has_begun |= extent.is_some();
                if self.ignores(text.trim_start_matches('\u{feff}')) {
                    return;
                }
                let extent = extent.or(self.is_unfinished_row(&text).then_some(Extent::Row));
                line.clone_into(&mut self.undecoded);
                (self.job(text), extent)
            }
        };
        match extent.filter(|_| job.text.len() <= Setup::MAX_TEXT) {
            Some(extent) => self.unfinished = Some((job, extent)),
            None => jobs.push(job),
        }
    }

    fn job(&self, text: String) -> Job {
        Job {
            line: self.lines,
            text,
            columns: self.columns.clone(),
            caption: self.caption.clone(),
        }
    }

    fn is_unfinished_row(&self, text: &str) -> bool {
        (self.columns.as_ref()).is_some_and(|columns| columns.is_unfinished(text))
    }

    fn ignores(&mut self, text: &str) -> bool {
        let line = text.trim();
        let is_blank = line
            .chars()
            .all(|c| c.is_whitespace() || ",;\"".contains(c));
        let is_comment = ["# ", "// ", "```"]
            .iter()
            .any(|start| line.starts_with(start));
        self.is_xml |= !self.has_begun
            && ["<?xml", "<database", "<games"]
                .iter()
                .any(|tag| line.starts_with(tag));
        // A database lists its players, tournaments and rules around its games.
        let is_around_games = self.is_xml && !line.contains("<move") && !is_rif_game(line);
        let kind = if is_blank || is_around_games || line == "[" || line == "]" {
            return true;
        } else if self.header.as_deref() == Some(line) {
            "header"
        } else if is_comment {
            "comment"
        } else if self.has_begun || self.titles == MOST_TITLES {
            return false;
        } else if let Some(columns) = Columns::from_header(text, &self.setup) {
            let ignored = match columns.ignored() {
                names if names.is_empty() => String::new(),
                names => format!("; the columns {names:?} are ignored"),
            };
            (self.columns, self.header) = (Some(Arc::new(columns)), Some(line.to_owned()));
            self.titles += 1;
            output::note(format_args!(
                "line {} is read as a header{ignored}",
                self.lines
            ));
            return true;
        } else if self.is_title(text) {
            self.header = self
                .header
                .take()
                .filter(|_| self.columns.is_some())
                .or(Some(line.to_owned()));
            self.heading.extend([line, "\n"]);
            self.caption = Caption::of_titles(&self.heading).map(Arc::new);
            if Caption::of_titles(line).is_some() {
                self.titles += 1;
                output::note(format_args!(
                    "line {} is read as a title that names the game",
                    self.lines
                ));
                return true;
            }
            "title"
        } else {
            self.has_begun = true;
            return false;
        };
        self.titles += usize::from(!is_comment && !self.has_begun);
        output::note(format_args!("line {} is ignored as a {kind}", self.lines));
        true
    }

    fn is_title(&self, text: &str) -> bool {
        let is_words = matches!(self.setup.read(text), Err(NotationError::NoBoard(_)))
            || Game::named(text.trim_end_matches([',', ';'])).is_ok();
        // Under a header, a row with a number in it is data, though it be wrong.
        let is_data = self.columns.as_ref().is_some_and(|columns| {
            columns.is_unfinished(text)
                || text.contains(char::is_numeric)
                || self.job(text.into()).read(&self.setup).reading.is_ok()
        });
        is_words && object(text).is_none() && !text.contains("[{") && !is_data
    }
}
