//! Every line of play against the player, a ply at a time.
//!
//! All lines to a position are equally long, so each position is visited once. Of those lines it
//! keeps one with a losing move, if there is one: a loss from there on is then a needless loss.
//!
//! That covers every line only if the player always answers a position the same way, so each question
//! is repeated until two answers differ.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::examiner::{Examiner, Halt, Line, after};
use crate::game::{Cell, Outcome, Position, Side};

/// How often the player is asked about its first move. Many programs vary only that one, and a choice
/// between two moves would pass half the time if it were asked twice.
const OPENING_QUESTIONS: usize = 12;

/// The positions at one ply, each with a line that leads to it.
type Ply = Vec<(Position, Line)>;

pub(super) fn walk(examiner: &mut Examiner) -> Result<(), Halt> {
    for side in examiner.audit.sides.clone() {
        let mut ply = vec![(examiner.audit.start.clone(), Line::default())];
        while !ply.is_empty() {
            ply = advance(examiner, side, ply)?;
        }
    }
    Ok(())
}

/// The unfinished positions one move later, in the order of their lines.
#[expect(clippy::mutable_key_type, reason = "what a game caches is not hashed")]
fn advance(examiner: &mut Examiner, side: Side, ply: Ply) -> Result<Ply, Halt> {
    let mut next = FxHashMap::<Position, Line>::default();
    let mut reach =
        |examiner: &mut Examiner, position: Position, line: Line| match position.outcome() {
            Some(outcome) if outcome == Outcome::Win(!side) => examiner.note_loss(&line),
            Some(_) => {}
            None if next
                .get(&position)
                .is_some_and(|kept| !outranks(&line, kept)) => {}
            None => _ = next.insert(position, line),
        };
    for (position, mut line) in ply {
        if position.turn() == side {
            let cell = ask_repeatedly(examiner, &position, &line)?;
            line.push_graded(&position, &examiner.grade(&position, cell, Duration::MAX)?);
            reach(examiner, after(&position, cell), line);
        } else {
            for cell in position.moves() {
                let mut line = line.clone();
                line.moves.push(cell);
                reach(examiner, after(&position, cell), line);
            }
        }
    }
    let mut next: Ply = next.into_iter().collect();
    next.sort_unstable_by(|(_, a), (_, b)| a.moves.cmp(&b.moves));
    Ok(next)
}

/// The player's first answer. The audit notes the position if a later answer differs.
fn ask_repeatedly(examiner: &mut Examiner, position: &Position, line: &Line) -> Result<Cell, Halt> {
    let cell = examiner.ask(position)?;
    let questions = match line.moves.len() {
        _ if position.moves().count() == 1 => 1,
        0 | 1 => OPENING_QUESTIONS,
        _ => 2,
    };
    for _ in 1..questions {
        if examiner.audit.varies_at.is_none() && examiner.ask(position)? != cell {
            examiner.audit.varies_at = Some(position.clone());
        }
    }
    Ok(cell)
}

fn outranks(line: &Line, kept: &Line) -> bool {
    line.losing_move.is_some() && kept.losing_move.is_none()
}
