//! Boards as people paste them. A text is accepted only if one legal position fits it.

mod block;
mod candidates;
mod codes;
mod drawing;
mod grid;
mod labels;
mod line;
mod lists;
mod page;
mod spaces;

use super::marks::Stone;
use super::{NotationError, Note, Reading, Setup};
use crate::game::Shape;
use candidates::{Candidate, candidates};

/// Reads cleaned text, in which the side with the `mover`'s stones is to move if that is given.
pub fn read(text: &str, setup: &Setup, mover: Option<Stone>) -> Result<Reading, NotationError> {
    let found = candidates(text, setup.shape);
    let upright = match &found {
        Ok(found) => only_legal(found, setup, mover),
        Err(error) => Err(error.clone()),
    };
    let is_final = matches!(
        upright,
        Ok(_) | Err(NotationError::Ambiguous(_) | NotationError::NeedsK { .. })
    );
    if !setup.rules.gravity || is_final {
        return upright;
    }
    // Programs keep a board with gravity from the floor up, or as a list of columns.
    let on_its_side = setup.shape.filter(|shape| shape.sides().len() == 2);
    let on_its_side =
        on_its_side.and_then(|shape| Shape::new(&[shape.side(1), shape.side(0)]).ok());
    let found = found
        .or_else(|_| candidates(text, on_its_side))
        .unwrap_or_default();
    // The UCI data, known by its `b` for blank, is never upside down.
    let is_plausible = |turned: &Candidate| {
        turned.note == Some(Note::ByColumns) || turned.has_rows || !text.contains("b,b")
    };
    let turned = found.iter().flat_map(|found| found.turned(setup.shape));
    match only_legal(&Vec::from_iter(turned.filter(is_plausible)), setup, mover) {
        turned @ (Ok(_) | Err(NotationError::Ambiguous(_))) => turned,
        _ => upright,
    }
}

/// The one legal position among the candidates, or else what is wrong with the likeliest.
fn only_legal(
    candidates: &[Candidate],
    setup: &Setup,
    mover: Option<Stone>,
) -> Result<Reading, NotationError> {
    let (mut legal, mut fault) = (Vec::<Reading>::new(), None);
    for candidate in candidates {
        match candidate.settle(setup, mover) {
            Ok(new) if legal.iter().any(|old| old.position() == new.position()) => {}
            Ok(new) => legal.push(new),
            // It may be the legal one, so no other candidate can be taken in its place.
            Err(error @ NotationError::NeedsK { .. }) => return Err(error),
            Err(error) => _ = fault.get_or_insert(error),
        }
    }
    if legal.iter().any(|one| one.position().alternates()) {
        legal.retain(|one| one.position().alternates());
    }
    if legal.len() > 1 {
        let written = |one: &Reading| format!("{} {}", one.position(), one.position().turn());
        let forms = legal.iter().map(|one| written(one).to_lowercase());
        return Err(NotationError::Ambiguous(forms.collect()));
    }
    legal
        .pop()
        .ok_or_else(|| fault.unwrap_or_else(candidates::no_board))
}
