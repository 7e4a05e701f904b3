//! A site's link that carries a game's moves. It is never fetched.
//!
//! ```text
//! https://solver.example/?pos=4453
//! https://games.example/p/?g=gm+h8h9j10#2
//! ```

use crate::notation::clean::is_number;
use crate::notation::{NotationError, Reading, Setup, unreadable};

pub fn find(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let is_link = text.starts_with("https://") || text.starts_with("http://");
    (is_link && !text.trim_end().contains(char::is_whitespace)).then_some(text)
}

pub fn read(link: &str, setup: &Setup) -> Result<Reading, NotationError> {
    let (_, query) = link.trim_end().split_once('?').unwrap_or_default();
    let (query, fragment) = query.split_once('#').unwrap_or((query, ""));
    let list = form_urlencoded::parse(query.as_bytes()).find_map(|(key, value)| match &*key {
        "pos" | "moves" => Some(value.into_owned()),
        // The game's code comes first.
        "g" => Some(value.split_once(' ')?.1.to_owned()),
        _ => None,
    });
    let list = list.ok_or_else(|| {
        unreadable!("the link carries no moves: save the game as a record, and give that")
    })?;
    let mut whole = setup.start()?;
    whole.play(&list)?;
    if !is_number(fragment) {
        return Ok(whole);
    }

    // A number after `#` is how many moves the page shows.
    let shown = whole.moves().get(..fragment.parse().unwrap_or(usize::MAX));
    let shown = shown.ok_or_else(|| {
        unreadable!(
            "the link shows more moves than the {} that it has",
            whole.moves().len()
        )
    })?;
    let mut reading = whole.setup.start()?;
    shown.iter().try_for_each(|&cell| reading.advance(cell))?;
    reading.notes = whole.notes;
    Ok(reading)
}
