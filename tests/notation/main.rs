//! Positions and moves as people type and paste them.

mod forms;
mod moves;
mod properties;
mod refusals;

use linesum::{Position, Rules, Setup, Side};

fn setup(board: &str, rules: &str) -> Setup {
    let mut setup = Setup::default();
    setup.shape = board.parse().ok();
    setup.rules = Rules::from_names(rules.split_whitespace()).unwrap();
    setup
}

/// Checks every text, and reports all that differ from the written form and turn `expected`.
#[track_caller]
fn all_read_as(expected: &str, texts: &[&str]) {
    let (written, turn) = expected.split_once(' ').unwrap_or((expected, ""));
    let fault = |text: &&str| match text.parse::<Position>() {
        Ok(read)
            if read.to_string() == written
                && turn
                    .parse()
                    .ok()
                    .is_none_or(|turn: Side| turn == read.turn()) =>
        {
            None
        }
        other => Some(format!("{text:?} gave {other:?}")),
    };
    let faults: Vec<_> = texts.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "not {expected}:\n{}", faults.join("\n"));
}
