//! C5, the format of China's computer games contests. They play with forbidden moves.
//!
//! ```text
//! {[C5][first team][second team][result][time and place][contest];B(J,10);W(L,10)MARK[1]}
//! ```

use super::{from_names, several_games, usual_board};
use crate::notation::clean::clean;
use crate::notation::{NotationError, Reading, Setup, quote, unreadable};

const SIGNATURE: &str = "{[C5]";

pub fn find(text: &str) -> Option<&str> {
    Some(&text[text.find(SIGNATURE)?..])
}

pub fn read(record: &str, setup: &Setup) -> Result<Reading, NotationError> {
    if find(&record[1..]).is_some() {
        return Err(several_games());
    }
    let record = clean(&record[1..]).to_uppercase();
    // Square brackets hold the header's fields and the marks on moves.
    let outside = record
        .split('[')
        .map(|part| part.split_once(']').map_or(part, |(_, rest)| rest));
    let body = String::from_iter(outside)
        .replace(char::is_whitespace, "")
        .replace("MARK", "");
    let body = (body.strip_suffix('}'))
        .ok_or_else(|| unreadable!("the C5 record does not end with its brace"))?;
    let name = |(written, index): (&str, usize)| {
        let side = ["B(", "W("][index % 2];
        let point = written
            .strip_prefix(side)
            .and_then(|rest| rest.strip_suffix(')')?.split_once(','));
        let name = point.map(|(column, row)| format!("{column}{row}"));
        name.ok_or_else(|| {
            unreadable!("{} is not {side}column,row)", quote(written)).in_move(index + 1)
        })
    };
    let moves = body.split(';').filter(|written| !written.is_empty());
    let names: Vec<String> = moves.zip(0..).map(name).collect::<Result<_, _>>()?;
    from_names(setup, usual_board(setup)?, names.iter().map(String::as_str))
}
