//! Positions and moves as people type and paste them.

mod api;
mod captions;
mod colours;
mod exports;
mod forms;
mod moves;
mod properties;
mod records;
mod refusals;
mod requests;

use linesum::{Game, Position, Reading, Rules, Setup, Side};

fn setup(board: &str, rules: &str) -> Setup {
    let mut setup = Setup::default();
    setup.shape = board.parse().ok();
    setup.rules = Rules::from_names(rules.split_whitespace()).unwrap();
    setup
}

fn named(game: &str) -> Setup {
    Setup::from(&Game::named(game).unwrap())
}

/// The stones of a reading, as `x:a1,b2 o:c3`, and then the side to move.
fn stones(reading: &Reading) -> String {
    let (position, shape) = (reading.position(), reading.position().game().shape());
    let of = |side| {
        let cells = shape.cells().filter(|&c| position.stone(c) == Some(side));
        Vec::from_iter(cells.map(|cell| shape.cell_name(cell))).join(",")
    };
    format!("x:{} o:{} {}", of(Side::X), of(Side::O), position.turn())
}

/// Checks that each text has these [`stones`], or is refused with these words.
#[track_caller]
fn check(setup: Setup, cases: &[(&str, &str)]) {
    let fault = |&(text, expected): &(&str, &str)| match setup.interpret(text) {
        Ok(reading) if stones(&reading) == expected => None,
        Err(error) if !expected.starts_with("x:") && error.to_string().contains(expected) => None,
        Ok(reading) => Some(format!(
            "{text:?} gave {}, not {expected}",
            stones(&reading)
        )),
        Err(error) => Some(format!("{text:?} gave `{error}`, not {expected}")),
    };
    let faults: Vec<_> = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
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
