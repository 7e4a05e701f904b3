//! The check of following up: under gravity, we answer each of their stones with one on top.
//!
//! We take every second cell of each column, counting down from its top. Where that is the lowest
//! empty cell they may get it first, and we then take another such cell; so the number of empty
//! cells must be even. If it is odd, one column counts down from a cell that completes our line,
//! under an odd number of others. The game ends there, so those others do not count.

use super::step::needs;
use super::strategy::Aim;
use crate::game::{Cell, CellSet, Position};

/// The cells that we play on, if following up achieves the aim. They are to move.
pub(in crate::proof) fn follow_up(position: &Position, aim: Aim) -> Option<CellSet> {
    let (shape, them) = (position.game().shape(), position.turn());
    let depth = |cell: Cell| cell.index() / shape.last_stride();
    let column = |cell: Cell| cell.index() % shape.last_stride();
    let playable: CellSet = position.moves().collect();
    let (our_needs, their_needs) = (needs(position, !them), needs(position, them));
    let singles = our_needs.iter().filter(|need| need.len() == 1);
    let threats = singles.flat_map(|need| need.cells()).collect::<CellSet>() - playable;

    let ceilings: Vec<Option<Cell>> = match position.empty_count() % 2 {
        0 => vec![None],
        _ => (threats
            .cells()
            .filter(|&cell| depth(cell) % 2 == 1)
            .map(Some))
        .collect(),
    };
    ceilings.into_iter().find_map(|ceiling| {
        let is_shifted = |cell| ceiling.map(column) == Some(column(cell));
        let is_ours = |&cell: &Cell| depth(cell) % 2 == usize::from(is_shifted(cell));
        let ours: CellSet = shape.cells().filter(is_ours).collect();
        let sure = ours - playable;
        let is_never_reached = |cell| {
            let is_under = |end| column(end) == column(cell) && depth(end) > depth(cell);
            (threats & sure).cells().any(is_under)
        };
        let is_stopped = |need: &CellSet| need.meets(sure) || need.cells().any(is_never_reached);
        let wins = our_needs.iter().any(|need| need.is_within(sure));
        (their_needs.iter().all(is_stopped) && (aim == Aim::Hold || wins)).then_some(ours)
    })
}
