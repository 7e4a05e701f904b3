//! Checking that a table is right, not only that it is intact.
//!
//! A finished position must have the entry that the rules give, and any other must be worth its
//! best move, with every successor present. By induction from the last ply every entry is then
//! right; and since the empty board is present, so is every reachable position.

use rayon::prelude::*;

use super::TableError;
use super::store::{BlockCache, Store, cache_within};
use crate::game::{CellSet, Position, Side};
use crate::sweep::Usage;
use crate::sweep::group::Group;
use crate::sweep::pattern::Pattern;
use crate::sweep::rules::LineMasks;
use crate::sweep::{Entry, turn_at};

pub(super) fn verify(store: &Store, usage: &Usage) -> Result<(), TableError> {
    let cache = cache_within(usage.memory_limit());
    let empty = Position::empty(store.file.game(), Side::X);
    if !store.entry(&empty, &cache)?.is_reached() {
        return Err(wrong(store, CellSet::EMPTY, 0, "is missing"));
    }
    let check_block = |number| -> Result<_, TableError> {
        let (mut entries, mut positions) = (0, 0);
        for group in store.groups_from(number, &cache)? {
            check_group(store, &group, &cache)?;
            let reached = group.reached_count();
            let stood_for = reached * store.graph.image_count(group.occupied);
            usage.advance(stood_for)?;
            entries += reached as u64;
            positions += stood_for as u64;
        }
        Ok((entries, positions))
    };
    // Handed out in order, so that the threads work on nearby blocks and share the cache.
    let counts = ((0..store.file.block_count()).par_bridge().map(check_block))
        .try_reduce(|| (0, 0), |a, b| Ok((a.0 + b.0, a.1 + b.1)))?;
    match counts == (store.entries, store.positions) {
        true => Ok(()),
        false => Err(store
            .file
            .damaged("its header miscounts its positions")
            .into()),
    }
}

fn check_group(store: &Store, group: &Group, cache: &BlockCache) -> Result<(), TableError> {
    let lines = LineMasks::within(store.graph.game(), group.occupied);
    let is_full = group.occupied.len() == store.file.game().shape().cell_count();
    let turn = turn_at(group.occupied.len());
    let successors = store.successors(group, cache)?;
    for (pattern, entry) in group.reached() {
        let worst = successors.iter().map(|next| next.entry(pattern)).min();
        let fault = if lines.has_line(turn, pattern) {
            Some("is not legal")
        } else if lines.has_line(!turn, pattern) {
            (entry != store.graph.ending()).then_some("contradicts the rules")
        } else if is_full {
            (entry != Entry::DRAW).then_some("contradicts the rules")
        } else if worst == Some(Entry::ABSENT) {
            Some("lacks a successor")
        } else {
            (worst.map(Entry::one_ply_earlier) != Some(entry))
                .then_some("contradicts its successors")
        };
        if let Some(fault) = fault {
            return Err(wrong(store, group.occupied, pattern, fault));
        }
    }
    Ok(())
}

fn wrong(store: &Store, occupied: CellSet, pattern: Pattern, fault: &str) -> TableError {
    let position = match store.graph.position(occupied, pattern) {
        Some(position) => position.to_string(),
        None => format!("a position of {} stones", occupied.len()),
    };
    store
        .file
        .damaged(format!("the entry for {position} {fault}"))
        .into()
}
