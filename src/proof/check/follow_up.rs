//! The check of following up: under gravity, we answer each of their stones with one on top.
//!
//! We *claim* cells that are not yet playable, and take each as soon as they fill the one under it.
//! Nobody reaches the cells over a claimed one that completes our line. Those that are left are *spare*.
//! If they are even in number and none is over a claim, we can answer one with another, and so get a
//! cell of each pair among them: both playable, or one on the other.

use super::step::{Fault, needs};
use super::strategy::{Aim, Claims};
use crate::game::{Cell, CellSet, Position};

/// The spare cells, if these claims achieve the aim. They are to move.
pub(in crate::proof) fn check_claims(
    position: &Position,
    aim: Aim,
    Claims { cells, pairs }: &Claims,
) -> Result<CellSet, Fault> {
    let require = |holds: bool, fault: &str| holds.then_some(()).ok_or_else(|| Fault::from(fault));
    let (game, them) = (position.game(), position.turn());
    let (claimed, playable): (CellSet, CellSet) = (*cells, position.moves().collect());
    let free = game.shape().cells().collect::<CellSet>() - position.occupied();
    let under: CellSet = claimed.cells().filter_map(|c| game.support(c)).collect();
    require(
        claimed.is_within(free - playable - under),
        "a claimed cell has no unclaimed free cell under it",
    )?;

    let (our_needs, their_needs) = (needs(position, !them), needs(position, them));
    let over = |ends: &CellSet| -> CellSet {
        let column = |cell| std::iter::successors(game.support(cell), |&c| game.support(c));
        let is_over = |&cell: &Cell| column(cell).any(|below| ends.has(below));
        free.cells().filter(is_over).collect()
    };
    let beyond = over(&(threats(&our_needs) & claimed));
    let spare = free - claimed - under - beyond;
    require(
        spare.len().is_multiple_of(2) && !spare.meets(over(&claimed)),
        "we may run out of spare cells",
    )?;

    let (mut unpaired, mut lower_cells) = (spare, CellSet::EMPTY);
    for &[a, b] in pairs {
        let (pair, is_vertical) = (CellSet::of(a).with(b), game.support(b) == Some(a));
        require(
            a != b && pair.is_within(unpaired) && (is_vertical || pair.is_within(playable)),
            "we cannot keep a pair",
        )?;
        unpaired -= pair;
        if is_vertical {
            lower_cells = lower_cells.with(a);
        }
    }

    // If they get the cell on one of these, that one is ours.
    let ours_first = claimed | lower_cells;
    let is_stopped = |need: &CellSet| {
        let below: CellSet = need.cells().filter_map(|c| game.support(c)).collect();
        need.meets(claimed | beyond)
            || (pairs.iter()).any(|&[a, b]| need.has(a) && need.has(b))
            || (our_needs.iter()).any(|ours| ours.is_within(below & ours_first))
    };
    require(
        their_needs.iter().all(is_stopped),
        "a line of theirs is not stopped",
    )?;
    let wins = our_needs.iter().any(|need| need.is_within(claimed));
    require(aim == Aim::Hold || wins, "we claim no line")?;
    Ok(spare)
}

/// Claims without pairs that achieve the aim: every second cell of each column, counting down from its
/// top. With an odd number of empty cells, one column counts down from a cell that completes our line.
pub(in crate::proof) fn follow_up(position: &Position, aim: Aim) -> Option<Claims> {
    let shape = position.game().shape();
    let depth = |cell: Cell| cell.index() / shape.last_stride();
    let column = |cell: Cell| cell.index() % shape.last_stride();
    let reached = position.occupied() | position.moves().collect();
    let ceilings: Vec<Option<Cell>> = match position.empty_count() % 2 {
        0 => vec![None],
        _ => (threats(&needs(position, !position.turn())).cells())
            .filter(|&cell| depth(cell) % 2 == 1)
            .map(Some)
            .collect(),
    };
    let mut choices = ceilings.into_iter().map(|ceiling| {
        let is_shifted = |cell| ceiling.map(column) == Some(column(cell));
        let is_ours = |&cell: &Cell| depth(cell) % 2 == usize::from(is_shifted(cell));
        Claims {
            cells: shape.cells().filter(is_ours).collect::<CellSet>() - reached,
            pairs: Vec::new(),
        }
    });
    choices.find(|claims| check_claims(position, aim, claims).is_ok())
}

fn threats(needs: &[CellSet]) -> CellSet {
    let singles = needs.iter().filter(|need| need.len() == 1);
    singles.flat_map(|need| need.cells()).collect()
}
