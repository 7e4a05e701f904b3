//! One entry of a batch, and the position that it asks for.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use linesum::api::Body;
use linesum::{Caption, NotationError, Note, Reading, Setup};
use serde_json::Value;

use super::columns::Columns;
use crate::cli::advice;

/// An entry that gets an answer.
pub struct Job {
    /// The number of its first line in the input, from 1.
    pub line: usize,
    pub text: String,
    pub columns: Option<Arc<Columns>>,
    /// What the batch's titles say of the game.
    pub caption: Option<Arc<Caption>>,
}

/// What an entry says.
pub struct Entry {
    /// Its `id`, which even an error repeats.
    pub id: Option<Value>,
    pub reading: Result<Reading>,
    /// What was assumed or ignored.
    pub notes: Vec<String>,
}

impl Job {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Job>() + self.text.len()
    }

    pub fn read(&self, setup: &Setup) -> Entry {
        let (mut id, mut notes) = (None, Vec::new());
        let reading = self.request(setup).and_then(|request| {
            let read = |setup: &Setup| match &request {
                Some(request) => request.reading(setup),
                None => setup.interpret(&self.text),
            };
            let mut keys = Vec::new();
            for (key, value) in request.iter().flat_map(Body::ignored) {
                match is_id(&key) {
                    true => id = Some(value).filter(|id| !id.is_null()),
                    // A header's ignored columns have been named already.
                    false if self.columns.is_some() => {}
                    false => keys.push(key),
                }
            }
            notes.extend((!keys.is_empty()).then(|| Note::IgnoredKeys(keys).to_string()));
            Ok(match &self.caption {
                Some(caption) => caption.read(setup, read),
                None => read(setup),
            }?)
        });
        notes.extend(
            reading
                .iter()
                .flat_map(Reading::notes)
                .map(advice::for_note),
        );
        Entry { id, reading, notes }
    }

    /// The entry as a request, unless it is a position's text.
    fn request(&self, setup: &Setup) -> Result<Option<Body>> {
        let in_array = self.text.trim_start().strip_prefix('[');
        ensure!(
            !in_array.is_some_and(|rest| rest.trim_start().starts_with('{') && rest.contains(':')),
            "this is a JSON array, but a batch has one object on each line: \
             convert it with jq -c '.[]'"
        );
        ensure!(self.text.len() <= Setup::MAX_TEXT, NotationError::TooLong);
        match (object(&self.text), &self.columns) {
            (Some(object), _) => {
                serde_json::from_str(object).context("the line is not one whole JSON object")
            }
            (None, Some(columns)) => columns.request(&self.text, setup).map(Some),
            (None, None) => Ok(None),
        }
    }
}

pub fn is_id(key: &str) -> bool {
    key.trim().eq_ignore_ascii_case("id")
}

/// The JSON object that an entry is, without the comma that follows it in an array.
pub fn object(text: &str) -> Option<&str> {
    let text = text.trim_start_matches('\u{feff}').trim();
    // Braces with no key in them are the lists of C and Java.
    let is_object = text.starts_with('{') && (text.contains(':') || text.len() <= 2);
    let is_object = is_object && !text.starts_with("{[C5]");
    is_object.then(|| text.trim_end_matches(','))
}
