//! The XML of the Renju International Federation's database, whose games are of renju or exactly five.
//!
//! ```text
//! <game id="11" rule="1" black="1" white="2"><move>h8 h9 j10</move></game>
//! ```

use super::{from_names, several_games, usual_board};
use crate::notation::{NotationError, Reading, Setup, unreadable};

pub fn find(text: &str) -> Option<&str> {
    let text = text.trim_start();
    (text.starts_with('<') && text.contains("<game") && text.contains("<move")).then_some(text)
}

pub fn read(record: &str, setup: &Setup) -> Result<Reading, NotationError> {
    let document = roxmltree::Document::parse(record)
        .map_err(|error| unreadable!("the RIF record is not sound XML: {error}"))?;
    let lists = document
        .descendants()
        .filter(|node| node.has_tag_name("move"));
    let [list] = *Vec::from_iter(lists) else {
        return Err(several_games());
    };
    let texts = list
        .descendants()
        .filter(|node| node.is_text())
        .filter_map(|node| node.text());
    let names = texts.flat_map(str::split_whitespace);
    from_names(setup, usual_board(setup)?, names)
}
