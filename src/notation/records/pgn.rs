//! The PGN of gomoku sites, which does not say whether six in a row wins.
//!
//! `GameType` ends with the board's side. In an opening with swaps, `white` and `black` are choices of
//! colour and `--` is a turn without a stone. The stones alternate all the same.
//!
//! ```text
//! [Black "first"]
//! [White "second"]
//! [GameType "61,15"]
//!
//! 1. h9 e11 2. g8 white 3. -- f9 1-0
//! ```

use super::{from_names, several_games, usual_board};
use crate::game::Shape;
use crate::notation::clean::{clean, is_number};
use crate::notation::{NotationError, Reading, Setup, quote, unreadable};

const NO_MOVES: [&str; 3] = ["white", "black", "--"];
const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];

pub fn find(text: &str) -> Option<&str> {
    let has_tag = |name| text.contains(&format!("[{name} \""));
    let start = text.find('[')?;
    (has_tag("GameType") || has_tag("Black") && has_tag("White")).then(|| &text[start..])
}

pub fn read(record: &str, setup: &Setup) -> Result<Reading, NotationError> {
    let record = clean(record);
    let (mut rest, mut shape) = (record.as_str(), usual_board(setup)?);
    while let Some((tag, after)) = rest.strip_prefix('[').and_then(|tag| tag.split_once("\"]")) {
        if let Some((_, side)) = tag
            .strip_prefix("GameType \"")
            .and_then(|kind| kind.split_once(','))
        {
            let side = side
                .parse()
                .map_err(|_| unreadable!("{} in GameType is no board's side", quote(side)))?;
            shape = Shape::new(&[side, side])?;
        }
        rest = after.trim_start();
    }
    if find(rest).is_some() {
        return Err(several_games());
    }
    let mut words = Vec::from_iter(rest.split_whitespace());
    words.pop_if(|word| RESULTS.contains(word));
    let words = words.into_iter().map(|word| match word.split_once('.') {
        Some((number, name)) if is_number(number) => name.trim_start_matches('.'),
        _ => word,
    });
    let names = words.filter(|word| !word.is_empty() && !NO_MOVES.contains(word));
    from_names(setup, shape, names)
}
