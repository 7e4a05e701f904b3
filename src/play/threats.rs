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
    index: usize,
}

/// The threats of `side`, whether or not it is to move. Under misère there are none.
pub(super) fn threats(position: &Position, side: Side) -> impl Iterator<Item = Threat<'_>> {
    let can_win = position.outcome().is_none() && !position.game().rules().misere;
    let is_filled = |cell| position.stone(cell).is_some();
    position.lines_short_by(side, 1).filter_map(move |index| {
        let line = position.game().line(index);
        let cell = *line.iter().find(|&&cell| !is_filled(cell))?;
        let is_playable = position.game().support(cell).is_none_or(is_filled);
        (can_win && is_playable).then_some(Threat { cell, line, index })
    })
}

/// The moves that stop all the threats of the side that has just moved, if it has any. Under caro a
/// stone on a line's last flank stops it too.
fn blocks(position: &Position) -> Option<CellSet> {
    let (game, side, occupied) = (position.game(), !position.turn(), position.occupied());
    let stones = [side, !side].map(|side| position.stones(side));
    let stops = threats(position, side).map(|threat| {
        let flank = game.closing_flank(threat.index, stones.each_ref());
        let flank = flank.filter(|&flank| game.is_playable(&occupied, flank));
        CellSet::from_iter(flank).with(threat.cell)
    });
    stops.reduce(|all, stops| all & stops)
}

/// Whether the side that has just moved has threats that no one move stops.
pub(super) fn is_forked(position: &Position) -> bool {
    blocks(position).is_some_and(|blocks| blocks.is_empty())
}

/// The block that the side to move must make, if it has to make one and has no choice. Against a fork
/// it is one of the threatened cells.
pub(crate) fn forced_block(position: &Position) -> Option<Cell> {
    let (turn, blocks) = (position.turn(), blocks(position)?);
    let block = blocks.first().or(position.winning_cell(!turn));
    block.filter(|_| blocks.len() < 2 && position.winning_cell(turn).is_none())
}

/// Keeps the moves that lie on the other side's shortest lines, if any do. Where all moves lose equally
/// soon, those look like a defence.
pub(super) fn keep_blocks(position: &Position, moves: &mut Vec<Cell>) {
    for gap in (1..=2).filter(|_| !position.game().rules().misere) {
        let blocks = position.cells_short_by(!position.turn(), gap);
        let is_block = |&cell: &Cell| blocks.has(cell) && position.foul_at(cell).is_none();
        if moves.iter().any(is_block) {
            return moves.retain(is_block);
        }
    }
}

/// A shortest win for the side to move in which each move before the last makes a threat. It holds
/// both sides' moves. The search has a budget, so finding nothing proves nothing.
pub(crate) fn forcing_win(position: &Position) -> Option<Vec<Cell>> {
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
        false => position.cells_short_by(position.turn(), 2) & moves,
    }
}
