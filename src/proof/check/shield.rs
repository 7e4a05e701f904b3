//! The check of shields: defences that stop sets of cells, whatever else is on the board.
//!
//! A shield's replies use only smaller shields, so this argument cannot go in a circle either.

use super::step::{Fault, stand_ins};
use super::strategy::{Cover, Proof, Shield};
use crate::game::{Cell, CellSet, Game, Symmetry};

/// In these units every weight is whole or, for a set of more cells, rounded up.
const WEIGHT_BITS: usize = 64;

pub(in crate::proof) fn set_of(cells: &[Cell]) -> CellSet {
    cells.iter().copied().collect()
}

impl Shield {
    pub(in crate::proof) fn sets(&self) -> Vec<CellSet> {
        self.needs.iter().map(|need| set_of(need)).collect()
    }

    /// The cells that the shield uses.
    pub(in crate::proof) fn zone(&self) -> CellSet {
        self.needs.iter().flatten().copied().collect()
    }
}

/// Checks that a cover's parts lie on separate `free` cells, and that each of `needs` holds a set
/// that one of the parts stops. Returns the cells that it uses.
pub(in crate::proof) fn check_cover(
    proof: &Proof,
    cover: &Cover,
    free: CellSet,
    needs: &[CellSet],
) -> Result<CellSet, Fault> {
    let mut stopped: Vec<CellSet> = cover.pairs.iter().map(|pair| set_of(pair)).collect();
    if stopped.iter().any(|pair| pair.len() < 2) {
        return Err("a pair names one cell twice".into());
    }
    let mut parts = stopped.clone();
    for &index in &cover.shields {
        let shield = proof
            .shields
            .get(index as usize)
            .ok_or("a shield is missing")?;
        parts.push(shield.zone());
        stopped.extend(shield.sets());
    }
    let mut used = CellSet::EMPTY;
    for part in parts {
        if !part.is_within(free - used) {
            return Err("a defence uses a cell that is taken, or that another uses".into());
        }
        used |= part;
    }
    match needs
        .iter()
        .all(|&need| stopped.iter().any(|set| set.is_within(need)))
    {
        true => Ok(used),
        false => Err("a line is not stopped".into()),
    }
}

/// Checks a shield's claim, given the claims of the shields that it uses.
pub(in crate::proof) fn check_shield(proof: &Proof, shield: &Shield) -> Result<(), Fault> {
    let (needs, zone) = (shield.sets(), shield.zone());
    if shield.replies.is_empty() {
        // Erdős–Selfridge: their first stone adds its cell's weight. After that, our stone on the
        // heaviest cell removes at least what their next adds, and a set that they own weighs 1.
        let total: u128 = needs.iter().map(weight).sum();
        let first = zone.cells().map(|cell| weight_through(cell, &needs)).max();
        return match total + first.unwrap_or(0) < 1 << WEIGHT_BITS {
            true => Ok(()),
            false => Err("the potential is too high".into()),
        };
    }
    let used = cells_used(proof, shield)?;
    let is_answered = |cell| shield_answer(proof.root.game(), &needs, zone, &used, cell).is_some();
    match zone.cells().all(is_answered) {
        true => Ok(()),
        false => Err("a move inside a shield has no reply".into()),
    }
}

/// Checks each of a shield's replies, and returns the cells that each uses.
pub(in crate::proof) fn cells_used(proof: &Proof, shield: &Shield) -> Result<Vec<CellSet>, Fault> {
    let (needs, zone) = (shield.sets(), shield.zone());
    let check = |(cell, cover): &(Cell, Cover)| {
        if !zone.has(*cell) {
            return Err("a reply lies outside its shield".into());
        }
        let missed: Vec<_> = needs
            .iter()
            .copied()
            .filter(|need| !need.has(*cell))
            .collect();
        Ok(check_cover(proof, cover, zone.without(*cell), &missed)?.with(*cell))
    };
    shield.replies.iter().map(check).collect()
}

/// How to meet their move inside a shield: a symmetry of its sets to apply first, the cell that then
/// stands in for the move, and the number of a reply that does not use that cell.
pub(in crate::proof) fn shield_answer<'a>(
    game: &'a Game,
    needs: &[CellSet],
    zone: CellSet,
    used: &[CellSet],
    cell: Cell,
) -> Option<(&'a Symmetry, Cell, usize)> {
    let keeps_sets = |map: &&Symmetry| {
        needs
            .iter()
            .all(|&need| needs.contains(&map.apply_to_set(need)))
    };
    let (identity, others) = game.symmetries().split_first()?;
    std::iter::once(identity)
        .chain(others.iter().filter(keeps_sets))
        .find_map(|map| {
            let reply = |cell| Some((map, cell, used.iter().position(|used| !used.has(cell))?));
            let image = map.apply(cell);
            reply(image).or_else(|| stand_ins(image, zone, needs).cells().find_map(reply))
        })
}

fn weight(need: &CellSet) -> u128 {
    1 << WEIGHT_BITS.saturating_sub(need.len())
}

pub(in crate::proof) fn weight_through(cell: Cell, needs: &[CellSet]) -> u128 {
    needs.iter().filter(|need| need.has(cell)).map(weight).sum()
}
