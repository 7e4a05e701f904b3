//! Which game a pasted text is a position of: its own, or else the one on show.

use crate::game::Game;
use crate::notation::{NotationError, Reading, Remedy, Setup};

/// Reads a text, with the turn and the coordinates that `asked` gives.
pub fn read(text: &str, shown: &Game, asked: Setup) -> Result<Reading, NotationError> {
    let stated = Setup::stated_in(text);
    let (k, rules) = (Some(shown.k()), shown.rules());
    let chosen = Setup { k, rules, ..asked };
    // Where the text asks for the very game that is on show, that has been chosen, on any board.
    let on_its_own = || match asked.interpret(text) {
        Err(error) if asks_for(&error, shown) => chosen.interpret(text),
        reading => reading,
    };
    if stated.shape.is_some() && stated.k.is_some() {
        return on_its_own();
    }
    // Only the line's length is the text's own, so that a list of moves still has its board.
    let here = Setup {
        shape: Some(shown.shape()),
        k: k.filter(|&k| {
            stated
                .k
                .is_none_or(|own| own == k && !stated.rules.has_flanks())
        }),
        ..chosen
    };
    let fault = match here.interpret(text) {
        Ok(reading) => return Ok(reading),
        // The text is of this board, so no other reading of it would help.
        Err(fault @ NotationError::Illegal(_)) => return Err(fault),
        Err(fault) => fault,
    };
    match on_its_own() {
        Ok(reading) if is_other_board(&reading, shown) => Ok(reading),
        // The text is a sound board of another size, and only its game is missing.
        Err(other @ NotationError::NeedsK { .. }) => Err(other),
        Err(other) if other != fault => {
            let both = format!("In this game: {fault}\nOn its own: {other}");
            Err(match other.remedy().or(fault.remedy()) {
                Some(remedy) => NotationError::Needs(both, remedy),
                None => NotationError::Unreadable(both),
            })
        }
        _ => Err(fault),
    }
}

fn asks_for(error: &NotationError, game: &Game) -> bool {
    matches!(error.remedy(), Some(Remedy::Game(Some(name))) if Game::named(name).as_ref() == Ok(game))
}

/// Bare moves are read on 3x3 for want of any other board, which does not make that their own.
fn is_other_board(reading: &Reading, shown: &Game) -> bool {
    let shape = reading.position().game().shape();
    let is_default = Setup::default()
        .empty()
        .is_ok_and(|empty| empty == *reading.start());
    shape != shown.shape() && (reading.moves().is_empty() || !is_default)
}
