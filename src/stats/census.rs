//! Counting the positions of a sweep.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::counts::{ByOutcome, PositionCounts};
use crate::game::{Outcome, Position};
use crate::sweep::{BudgetError, Entry, Group, GroupGraph, Sweep, Usage, turn_at};
use crate::value::Value;

/// The positions of a ply: all of them, and up to rotation and reflection. `is_solved` says whether
/// the sweep knows their results.
pub(super) fn count_ply(
    sweep: &Sweep,
    ply: usize,
    is_solved: bool,
    usage: &Usage,
) -> Result<[PositionCounts; 2], BudgetError> {
    let graph = sweep.graph();
    let count = |group| usage.advance(0).map(|()| count_group(graph, group));
    let add = |a: [Tally; 2], b: [Tally; 2]| Ok([a[0].plus(b[0], 1), a[1].plus(b[1], 1)]);
    let tallies = sweep.plies()[ply]
        .par_iter()
        .map(count)
        .try_reduce(Default::default, add)?;
    let turn = turn_at(ply);
    let is_full = ply == graph.game().shape().cell_count();
    Ok(tallies.map(|Tally([losses, draws, wins, lost, won])| {
        let by_outcome = |losses, draws, wins| {
            let mut counts = ByOutcome::default();
            counts[Outcome::Win(!turn)] = losses;
            counts[Outcome::Draw] = draws;
            counts[Outcome::Win(turn)] = wins;
            counts
        };
        let drawn = if is_full { draws } else { 0 };
        PositionCounts {
            total: losses + draws + wins,
            terminal: lost + drawn + won,
            by_result: is_solved.then(|| by_outcome(losses, draws, wins)),
            terminal_by_result: by_outcome(lost, drawn, won),
        }
    }))
}

/// For the side to move: losses, draws and wins; then the losses and wins that have happened.
#[derive(Clone, Copy, Default)]
struct Tally([u64; 5]);

impl Tally {
    fn of(entries: impl Iterator<Item = Entry>) -> Tally {
        entries.fold(Tally::default(), |tally, entry| {
            let kinds = [
                entry.is_reached() & (entry < Entry::DRAW),
                entry == Entry::DRAW,
                entry > Entry::DRAW,
                entry == Entry::LOST,
                entry == Entry::WON,
            ];
            tally.plus(Tally(kinds.map(u64::from)), 1)
        })
    }

    #[inline(always)]
    fn plus(self, other: Tally, times: u64) -> Tally {
        Tally(std::array::from_fn(|i| self.0[i] + times * other.0[i]))
    }
}

fn count_group(graph: &GroupGraph, group: &Group) -> [Tally; 2] {
    let whole = Tally::of(group.entries.iter().copied());
    let mut classes = Tally::default();
    for image in graph.images_up_to_symmetry(group.occupied, group.entries.len()) {
        let shown = group.reached().filter(|&(pattern, _)| image.shows(pattern));
        let tally = if image.shows_all() {
            whole
        } else {
            Tally::of(shown.map(|(_, e)| e))
        };
        classes = classes.plus(tally, 1);
    }
    let images = graph.image_count(group.occupied) as u64;
    [Tally::default().plus(whole, images), classes]
}

/// The first of the positions whose win takes longest, in a solved sweep.
pub(super) fn longest_win(sweep: &Sweep) -> Option<(Position, Value)> {
    let longest = |group: &Group| group.entries.iter().filter_map(|entry| entry.plies()).max();
    let groups = sweep.plies().par_iter().flatten();
    let (plies, group) = (groups.filter_map(|group| Some((longest(group)?, group))))
        .min_by_key(|&(plies, group)| (Reverse(plies), group.occupied.len(), group.occupied))?;
    let (pattern, entry) = group
        .slots()
        .find(|(_, entry)| entry.plies() == Some(plies))?;
    let position = sweep.graph().position(group.occupied, pattern)?;
    let value = entry.value(position.turn());
    Some((position, value))
}
