//! Counting the positions of groups, by their entries.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::Stats;
use super::counts::{ByOutcome, PositionCounts};
use crate::game::{Game, Outcome, Position, Side};
use crate::sweep::{BudgetError, Entry, Group, GroupGraph, Usage, turn_at};
use crate::value::Value;

/// What some groups hold, of any plies.
#[derive(Default)]
pub(super) struct Census {
    /// For each ply: all its positions, and those up to rotation and reflection.
    plies: Vec<[Tally; 2]>,
    /// The first of the positions whose win takes longest.
    longest_win: Option<(Position, Value)>,
    /// The groups of no stone and of one.
    openings: Vec<Group>,
}

impl Census {
    pub fn of_ply(
        graph: &GroupGraph,
        groups: &[Group],
        usage: &Usage,
    ) -> Result<Census, BudgetError> {
        let batch = |groups: &[Group]| {
            let mut census = Census::default();
            groups.iter().for_each(|group| census.add(graph, group));
            usage.advance(0).map(|()| census)
        };
        (groups.par_chunks(64).map(batch)).try_reduce(Census::default, |a, b| Ok(a.plus(b)))
    }

    pub fn add(&mut self, graph: &GroupGraph, group: &Group) {
        let stones = group.occupied.len();
        self.add_tallies(stones, count_group(graph, group));
        self.openings.extend((stones <= 1).then(|| group.clone()));
        let plies = (group.entries.iter().map(|entry| entry.plies_plus_one()))
            .max()
            .unwrap_or(0);
        let known = self
            .longest_win
            .as_ref()
            .and_then(|(_, value)| value.plies());
        if plies > 0 && known.is_none_or(|known| usize::from(plies) > known) {
            let slot = group
                .entries
                .iter()
                .position(|entry| entry.plies_plus_one() == plies);
            self.consider(slot.and_then(|slot| {
                let position = graph.position(group.occupied, group.pattern(slot))?;
                Some((position, group.entries[slot].value(turn_at(stones))))
            }));
        }
    }

    pub fn plus(mut self, other: Census) -> Census {
        for (stones, tallies) in other.plies.into_iter().enumerate() {
            self.add_tallies(stones, tallies);
        }
        self.consider(other.longest_win);
        self.openings.extend(other.openings);
        self
    }

    fn add_tallies(&mut self, stones: usize, more: [Tally; 2]) {
        self.plies
            .resize(self.plies.len().max(stones + 1), Default::default());
        self.plies[stones] = [0, 1].map(|i| self.plies[stones][i].plus(more[i], 1));
    }

    fn consider(&mut self, win: Option<(Position, Value)>) {
        let rank = |(position, value): &(Position, Value)| {
            (
                Reverse(value.plies()),
                position.stone_count(),
                position.occupied(),
            )
        };
        self.longest_win = self
            .longest_win
            .take()
            .into_iter()
            .chain(win)
            .min_by_key(rank);
    }

    /// The positions of a ply: all of them, and up to rotation and reflection. `is_solved` says whether
    /// the entries are results.
    pub fn counts(&self, game: &Game, ply: usize, is_solved: bool) -> [PositionCounts; 2] {
        let (turn, is_full) = (turn_at(ply), ply == game.shape().cell_count());
        let by_outcome = |losses, draws, wins| {
            let mut counts = ByOutcome::default();
            counts[Outcome::Win(!turn)] = losses;
            counts[Outcome::Draw] = draws;
            counts[Outcome::Win(turn)] = wins;
            counts
        };
        let tallies = self.plies.get(ply).copied().unwrap_or_default();
        tallies.map(|Tally([losses, draws, wins, lost, won])| {
            let drawn = if is_full { draws } else { 0 };
            PositionCounts {
                total: losses + draws + wins,
                terminal: lost + drawn + won,
                by_result: is_solved.then(|| by_outcome(losses, draws, wins)),
                terminal_by_result: by_outcome(lost, drawn, won),
            }
        })
    }

    /// Gives statistics their results, once every group of the solved game has been added.
    pub fn fill_in(mut self, graph: &GroupGraph, stats: &mut Stats) {
        for ply in &mut stats.by_ply {
            [ply.positions, ply.positions_up_to_symmetry] = self.counts(&stats.game, ply.ply, true);
        }
        self.openings.sort_by_key(|group| group.occupied);
        let value_of = |position: Option<Position>| {
            let (occupied, pattern) = graph.locate(position.as_ref()?)?;
            Some(
                Group::find(&self.openings, occupied)?
                    .1
                    .entry(pattern)
                    .value(position?.turn()),
            )
        };
        let empty = Position::empty(&stats.game, Side::X);
        for opening in &mut stats.openings {
            let after = value_of(empty.after(opening.cell).ok());
            opening.value = after.map_or(Value::UNKNOWN, Value::one_ply_earlier);
        }
        stats.value = value_of(Some(empty)).unwrap_or(Value::UNKNOWN);
        stats.longest_win = self.longest_win;
    }
}

/// For the side to move: losses, draws and wins; then the losses and wins that have happened.
#[derive(Clone, Copy, Default)]
struct Tally([u64; 5]);

impl Tally {
    fn of(group: &Group) -> Tally {
        let counts = [
            group.count(|entry| entry.is_reached() & (entry < Entry::DRAW)),
            group.count(|entry| entry == Entry::DRAW),
            group.count(|entry| entry > Entry::DRAW),
            group.count(|entry| entry == Entry::LOST),
            group.count(|entry| entry == Entry::WON),
        ];
        Tally(counts.map(|count| count as u64))
    }

    fn plus(self, other: Tally, times: usize) -> Tally {
        Tally(std::array::from_fn(|i| {
            self.0[i] + times as u64 * other.0[i]
        }))
    }
}

fn count_group(graph: &GroupGraph, group: &Group) -> [Tally; 2] {
    let (whole, images) = (Tally::of(group), graph.image_count(group.occupied));
    let times = |times| Tally::default().plus(whole, times);
    if let Some(classes) = graph.class_count(images) {
        return [times(images), times(classes)];
    }
    let mut classes = Tally::default();
    for image in graph.images_up_to_symmetry(group.occupied, group.entries.len()) {
        let shown = |(pattern, entry)| {
            if image.shows(pattern) {
                entry
            } else {
                Entry::ABSENT
            }
        };
        let tally = match image.shows_all() {
            true => whole,
            false => Tally::of(&group.with_entries(group.slots().map(shown))),
        };
        classes = classes.plus(tally, 1);
    }
    [times(images), classes]
}
