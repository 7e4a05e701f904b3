//! The options that settle what the library's errors and notes ask for.

use std::fmt::Display;

use linesum::{NotationError, Note, Remedy};

/// An error with its causes, and the option that would remedy it.
pub fn for_error(error: &anyhow::Error) -> String {
    let cause = error
        .chain()
        .find_map(|cause| cause.downcast_ref::<NotationError>());
    match cause {
        Some(&NotationError::NeedsK {
            shape,
            likely_game,
            is_its_board,
            ..
        }) => match likely_game {
            Some(name) if is_its_board => format!("{error:#} (-k, or --game {name})"),
            Some(name) => format!("{error:#} (-k, or --game {name} --board {shape})"),
            None => format!("{error:#} (-k)"),
        },
        _ => with_option(
            format_args!("{error:#}"),
            cause.and_then(NotationError::remedy),
        ),
    }
}

/// A note, and the option that it asks for.
pub fn for_note(note: &Note) -> String {
    with_option(note, note.remedy())
}

fn with_option(message: impl Display, remedy: Option<Remedy>) -> String {
    let option = match remedy {
        Some(Remedy::Board) => "--board",
        Some(Remedy::Game(Some(name))) => &format!("--game {name}"),
        Some(Remedy::Game(None)) => "--game, or --board and -k",
        Some(Remedy::RowsFrom) => "--rows-from bottom",
        Some(Remedy::CountFrom) => "--count-from 0 or 1",
        Some(Remedy::Batch) => "solve --batch",
        _ => return message.to_string(),
    };
    format!("{message} ({option})")
}
