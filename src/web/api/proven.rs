//! Adds to a game's review what the perfect level proved while the game was played.
//!
//! A reply has seconds for one position, and a review shares its time among all of them. So the
//! review alone may know less.

use linesum::{Review, RowsFrom};
use serde_json::{Value as Json, json};

use crate::web::database::games::{ProvenValue, SavedGame};

pub fn with_proofs_from_play(review: &Review, game: &SavedGame, rows_from: RowsFrom) -> Json {
    let mut json = json!(review.json(rows_from));
    if let Some(moves) = json["moves"].as_array_mut() {
        add_values(moves, game);
        add_grades(moves, &game.proven);
        let first_blunder = moves.iter().position(|m| m["grade"] == "blunder");
        json["first_blunder"] = json!(first_blunder.map(|index| index + 1));
    }
    json
}

fn add_values(moves: &mut [Json], game: &SavedGame) {
    let cells = game.record.start().game().shape().cell_count();
    for (ply, value) in game.values.iter().enumerate() {
        let Some(value) = value else { continue };
        learn(&mut moves[ply], value);
        // No move had a better result, so this is also the result of the move before it.
        if let Some(before) = ply.checked_sub(1) {
            let wins = moves[ply]["side"] == value.result;
            learn(
                &mut moves[before],
                &answered(value, wins, (cells - before) as u16),
            );
        }
    }
}

fn add_grades(moves: &mut [Json], proven: &[Option<bool>]) {
    for ply in 0..moves.len() {
        if moves[ply]["grade"] != "unknown" {
            continue;
        }
        let before = ply.checked_sub(1).and_then(|before| result(&moves[before]));
        let change = Option::zip(before, result(&moves[ply])).map(|(a, b)| a != b);
        if proven[ply] == Some(true) || change == Some(false) {
            mark_sound(&mut moves[ply]);
        } else if change == Some(true) {
            mark_blunder(&mut moves[ply]);
        }
    }
}

fn result(graded: &Json) -> Option<&Json> {
    Some(&graded["result"]).filter(|&result| result != "unknown")
}

/// Takes a value if it says more than the move's own.
fn learn(graded: &mut Json, value: &ProvenValue) {
    let bound = graded.get("plies_at_most").and_then(Json::as_u64);
    let is_sharper =
        bound.is_some_and(|own| value.plies_at_most.is_none_or(|b| u64::from(b) < own));
    if result(graded).is_none() || is_sharper {
        remove(graded, "plies_at_most");
        graded["result"] = json!(value.result);
        graded["plies"] = json!(value.plies);
        if let Some(bound) = value.plies_at_most {
            graded["plies_at_most"] = json!(bound);
        }
    }
}

/// The value of the move that a reply answers. A winning reply bounds its distance, since a faster
/// win may exist. A losing one does not, since another may last longer: only the board's size does.
fn answered(reply: &ProvenValue, replier_wins: bool, empty_cells: u16) -> ProvenValue {
    let bound = match reply.plies.or(reply.plies_at_most) {
        Some(plies) if replier_wins => Some(plies + 1),
        Some(_) => Some(empty_cells),
        None => None,
    };
    ProvenValue {
        result: reply.result.clone(),
        plies: None,
        plies_at_most: bound,
    }
}

/// A move that keeps the result is no mistake, unless it misses a win in one.
fn mark_sound(graded: &mut Json) {
    if graded
        .get("reason")
        .is_some_and(|reason| reason["kind"] == "missed-win")
    {
        graded["grade"] = json!("inexact");
    } else {
        graded["keeps_result"] = json!(true);
    }
    remove(graded, "reason");
    remove(graded, "refutation");
}

/// No move can improve on its position, so one that changes the result makes it worse.
fn mark_blunder(graded: &mut Json) {
    graded["grade"] = json!("blunder");
    if graded.get("reason").is_none() {
        let text = match graded["result"] == "draw" {
            true => "gives up the win",
            false => "loses to a deeper plan",
        };
        graded["reason"] = json!({"kind": "deeper", "lines": [], "text": text});
        graded["refutation"] = json!([]);
    }
}

fn remove(object: &mut Json, key: &str) {
    if let Some(keys) = object.as_object_mut() {
        keys.remove(key);
    }
}
