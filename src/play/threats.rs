//! Threats, read off the line sums: a line at ±(k − 1) is one stone short.
//!
//! Everything here follows from the rules alone, so it holds where the solver has proven nothing.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::game::{Cell, CellSet, Outcome, Position, Side};
use crate::params::play::{FORCING_WORK, POSITION_WORK};

/// A line that one legal move would complete, and so win the game.
#[derive(Clone, Copy)]
pub(super) struct Threat<'a> {
    pub cell: Cell,
    pub line: &'a [Cell],
}

/// The threats of `side`, whether or not it is to move. Under misère there are none.
pub(super) fn threats(position: &Position, side: Side) -> impl Iterator<Item = Threat<'_>> {
    let can_win = position.outcome().is_none() && !position.game().rules().misere;
    let is_filled = |cell| position.stone(cell).is_some();
    lines_short_by(position, side, 1).filter_map(move |line| {
        let cell = *line.iter().find(|&&cell| !is_filled(cell))?;
        let is_playable = position.game().support(cell).is_none_or(is_filled);
        (can_win && is_playable).then_some(Threat { cell, line })
    })
}

/// Whether the side that has just moved threatens on two cells, so that one block is not enough.
pub(super) fn is_forked(position: &Position) -> bool {
    let cells: CellSet = (threats(position, !position.turn()).map(|t| t.cell)).collect();
    cells.len() > 1
}

/// The block that the side to move must make, if it has to make one.
pub(super) fn forced_block(position: &Position) -> Option<Cell> {
    let turn = position.turn();
    position
        .winning_cell(!turn)
        .filter(|_| position.winning_cell(turn).is_none())
}

/// Keeps the moves that lie on the other side's shortest lines, if any do. Where all moves lose equally
/// soon, those look like a defence.
pub(super) fn keep_blocks(position: &Position, moves: &mut Vec<Cell>) {
    for gap in (1..=2).filter(|_| !position.game().rules().misere) {
        let lines = lines_short_by(position, !position.turn(), gap);
        let blocks: CellSet = lines.flatten().copied().collect();
        if moves.iter().any(|&cell| blocks.has(cell)) {
            return moves.retain(|&cell| blocks.has(cell));
        }
    }
}

/// A shortest win for the side to move in which each move before the last makes a threat. It holds
/// both sides' moves. The search has a budget, so finding nothing proves nothing.
pub(super) fn forcing_win(position: &Position) -> Option<Vec<Cell>> {
    let attacker = position.turn();
    if let Some(cell) = position.winning_cell(attacker) {
        return Some(vec![cell]);
    }
    let mut queue = VecDeque::from([(position.clone(), Vec::new())]);
    let (mut seen, mut work) = (FxHashSet::default(), 0);
    while let Some((position, played)) = queue.pop_front().filter(|_| work < FORCING_WORK) {
        // Under gravity a block can itself open the winning cell. A fork is plainer to see.
        let mut on_top = None;
        for cell in threatening_moves(&position).cells() {
            work += POSITION_WORK + position.line_sums().len();
            let Ok(mut next) = position.after(cell) else {
                continue;
            };
            let is_fork = is_forked(&next);
            let Some(block) = forced_block(&next).filter(|&block| next.play(block).is_ok()) else {
                continue;
            };
            let mut line = [&played[..], &[cell, block]].concat();
            if let Some(last) = next.winning_cell(attacker) {
                line.push(last);
                if is_fork {
                    return Some(line);
                }
                on_top.get_or_insert(line);
            } else if seen.insert([Side::X, Side::O].map(|side| next.stones(side))) {
                queue.push_back((next, line));
            }
        }
        if on_top.is_some() {
            return on_top;
        }
    }
    None
}

/// The lines that `moves` threaten and then complete, if they are a win by threats for the side to
/// move in which every threat is blocked.
pub(super) fn lines_forced(position: &Position, moves: &[Cell]) -> Option<Vec<Vec<Cell>>> {
    let (attacker, mut position) = (position.turn(), position.clone());
    let mut lines = Vec::new();
    let mut add = |line: &[Cell]| {
        if !lines.iter().any(|known| known == line) {
            lines.push(line.to_vec());
        }
    };
    for &cell in moves {
        if position.turn() != attacker {
            forced_block(&position)?;
            threats(&position, attacker).find(|threat| threat.cell == cell)?;
            threats(&position, attacker).for_each(|threat| add(threat.line));
        }
        position.play(cell).ok()?;
    }
    position.completed_lines().for_each(add);
    let is_won = position.outcome() == Some(Outcome::Win(attacker));
    (is_won && position.turn() != attacker).then_some(lines)
}

/// The moves that might make a threat.
fn threatening_moves(position: &Position) -> CellSet {
    let moves = position.moves().collect();
    match position.game().rules().gravity {
        // A stone also threatens by making the cell above it playable.
        true => moves,
        false => {
            let lines = lines_short_by(position, position.turn(), 2);
            lines.flatten().copied().collect::<CellSet>() & moves
        }
    }
}

/// The lines whose sum is `gap` short of complete for `side`.
fn lines_short_by(position: &Position, side: Side, gap: i8) -> impl Iterator<Item = &[Cell]> {
    let game = position.game();
    let wanted = side.sign() * (game.k() as i8 - gap);
    let sums = position.line_sums().iter().enumerate();
    sums.filter(move |&(_, &sum)| sum == wanted)
        .map(|(index, _)| game.line(index))
}
