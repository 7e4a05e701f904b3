//! Every position of a game: found ply by ply going forward, then solved going backward.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::budget::{BudgetError, Usage};
use super::entry::{Entry, turn_at};
use super::graph::GroupGraph;
use super::group::{Group, Patterns};
use super::pattern::{MAX_STONES, Pattern, Ranking, Shuffle};
use super::rules::{LineMasks, RenjuMove};
use crate::game::{CellSet, Game, Position, Side};

/// The memory that finding a group takes for a while: a hash set's slack, and a sorted copy.
pub(crate) const DISCOVERY_BYTES: usize = 3 * size_of::<CellSet>();

/// How many moves between groups are followed before their duplicates are dropped.
const DISCOVERY_BATCH: usize = 1 << 15;

/// The positions that games started by X reach, reduced by symmetry.
pub(crate) struct Sweep {
    graph: GroupGraph,
    /// The groups of each ply so far, in order of their cells.
    plies: Vec<Vec<Group>>,
}

/// The moves from the positions of one group to those of a group of the next ply.
pub(crate) struct Arrival<'a> {
    /// The parent's place among the groups of its ply.
    pub index: usize,
    parent: &'a Group,
    shuffle: Shuffle,
    renju: Option<Box<RenjuMove>>,
}

impl Arrival<'_> {
    /// The patterns that the moves lead to, with repeats.
    fn patterns(&self) -> impl Iterator<Item = Pattern> {
        let open = self.parent.slots().filter(|(_, entry)| entry.is_open());
        let patterns = open.map(|(pattern, _)| self.shuffle.apply(pattern));
        patterns.filter(|&pattern| !self.is_forbidden(pattern))
    }

    #[inline(always)]
    fn is_forbidden(&self, arrived: Pattern) -> bool {
        (self.renju.as_ref()).is_some_and(|renju| renju.is_forbidden(arrived))
    }

    /// Calls `carry` with what each slot of the parent holds, unless that is nothing, and the slot
    /// of `child` that its move leads to: none, if the move is forbidden.
    #[inline(always)]
    pub fn follow<T: Copy + Default + PartialEq>(
        &self,
        held: &[T],
        child: &Group,
        mut carry: impl FnMut(T, Option<usize>),
    ) {
        for ((pattern, _), &amount) in self.parent.slots().zip(held) {
            if amount != T::default() {
                let arrived = self.shuffle.apply(pattern);
                if self.is_forbidden(arrived) {
                    carry(amount, None);
                } else if let slot @ Some(_) = child.slot(arrived) {
                    carry(amount, slot);
                }
            }
        }
    }
}

impl Sweep {
    /// Starts with the empty board.
    pub fn new(game: &Game) -> Sweep {
        let empty = Group {
            occupied: CellSet::EMPTY,
            patterns: Patterns::Listed([0].into()),
            entries: [Entry::DRAW].into(),
        };
        Sweep {
            graph: GroupGraph::new(game),
            plies: vec![vec![empty]],
        }
    }

    /// Every position of a game, with its value.
    pub(crate) fn solved(game: &Game, usage: &Usage) -> Result<Sweep, BudgetError> {
        let mut sweep = Sweep::new(game);
        while !sweep.is_complete() {
            sweep.extend(usage)?;
        }
        sweep.solve(usage)?;
        Ok(sweep)
    }

    #[cfg(test)]
    pub fn plies_mut(&mut self) -> &mut [Vec<Group>] {
        &mut self.plies
    }

    pub fn graph(&self) -> &GroupGraph {
        &self.graph
    }

    pub fn plies(&self) -> &[Vec<Group>] {
        &self.plies
    }

    pub fn entry(&self, position: &Position) -> Entry {
        let find = |(occupied, pattern)| {
            let (_, group) = find(self.plies.get(position.stone_count())?, occupied)?;
            Some(group.entry(pattern))
        };
        self.graph
            .locate(position)
            .and_then(find)
            .unwrap_or(Entry::ABSENT)
    }

    /// Whether every game has ended by the last ply found.
    pub fn is_complete(&self) -> bool {
        let is_full = self.plies.len() > self.graph.game().shape().cell_count();
        is_full || !self.last_ply().iter().any(goes_on)
    }

    fn last_ply(&self) -> &[Group] {
        &self.plies[self.plies.len() - 1]
    }

    /// Finds the positions of the next ply, and which of them have a line.
    pub fn extend(&mut self, usage: &Usage) -> Result<(), BudgetError> {
        if self.plies.len() > MAX_STONES {
            return Err(BudgetError::TooLong(self.graph.game().clone()));
        }
        let occupancies = self.next_occupancies(usage)?;
        let reach = |&occupied: &CellSet| {
            let group = self.reach(occupied);
            usage.reserve(group.bytes())?;
            usage.advance(group.entries.len()).map(|()| group)
        };
        let groups = try_map(&occupancies, reach)?;
        usage.release(occupancies.len() * DISCOVERY_BYTES);
        self.plies.push(groups);
        Ok(())
    }

    fn next_occupancies(&self, usage: &Usage) -> Result<Vec<CellSet>, BudgetError> {
        let mut found = FxHashSet::default();
        let cells = self.graph.game().shape().cell_count();
        for parents in self.last_ply().chunks(DISCOVERY_BATCH / cells) {
            let links = (parents.par_iter().filter(|parent| goes_on(parent)))
                .flat_map_iter(|parent| self.graph.children(parent.occupied));
            let fresh = links
                .map(|link| link.other)
                .filter(|cells| !found.contains(cells));
            let before = found.len();
            for cells in fresh.collect_vec_list().into_iter().flatten() {
                found.insert(cells);
            }
            usage.reserve((found.len() - before) * DISCOVERY_BYTES)?;
            usage.advance(0)?;
        }
        let mut occupancies: Vec<_> = found.into_iter().collect();
        occupancies.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(occupancies)
    }

    /// The moves that lead to the group with these cells from the ply before it.
    pub fn arrivals(&self, occupied: CellSet) -> impl Iterator<Item = Arrival<'_>> {
        let parents = &self.plies[occupied.len() - 1];
        self.graph.parents(occupied).filter_map(move |link| {
            let (index, parent) = find(parents, link.other)?;
            let shuffle = link.to_self(occupied, parent.entries.len());
            Some(Arrival {
                index,
                parent,
                shuffle,
                renju: RenjuMove::of(self.graph.game(), occupied, link.cell),
            })
        })
    }

    /// The group with these cells, in whichever form is smaller.
    fn reach(&self, occupied: CellSet) -> Group {
        let (game, stones) = (self.graph.game(), occupied.len());
        let (masks, has_flanks) = (LineMasks::within(game, occupied), game.rules().has_flanks());
        let lines = &masks.cells;
        // Without gravity or flanks every legal position is reached: its stones can be played in any order
        // that ends on a cell common to its lines. So where lines are too few to rule out most
        // patterns, it is exact, and quicker, to judge them all than to follow the moves.
        let judges_all =
            !game.rules().gravity && !has_flanks && lines.len() >> game.k().min(32) == 0;
        let mut group = match Ranking::of(stones).filter(|_| judges_all) {
            Some(ranking) => ranked(occupied, ranking, vec![Entry::DRAW; ranking.count()]),
            None => self.follow_moves_to(occupied),
        };
        if !lines.is_empty() {
            let flip = if turn_at(stones) == Side::O {
                0
            } else {
                Pattern::MAX
            };
            let ending = self.graph.ending();
            let judged = group
                .slots()
                .map(|(pattern, entry)| match entry.is_reached() {
                    true if !has_flanks => judge(pattern ^ flip, lines, ending),
                    true if masks.has_line(!turn_at(stones), pattern) => ending,
                    _ => entry,
                });
            group.entries = judged.collect();
        }
        match group.patterns {
            Patterns::Ranked { ranking, .. }
                if !is_worth_ranking(ranking, group.reached_count()) =>
            {
                let (patterns, entries): (Vec<_>, Vec<_>) = group.reached().unzip();
                listed(occupied, &patterns, entries)
            }
            _ => group,
        }
    }

    /// The positions on these cells that a move from the ply before leads to.
    fn follow_moves_to(&self, occupied: CellSet) -> Group {
        let arrivals: Vec<_> = self.arrivals(occupied).collect();
        let most = arrivals
            .iter()
            .map(|arrival| arrival.parent.entries.len())
            .sum();
        if let Some(ranking) = Ranking::of(occupied.len()).filter(|r| is_worth_ranking(r, most)) {
            let mut entries = vec![Entry::ABSENT; ranking.count()];
            for arrival in &arrivals {
                for pattern in arrival.patterns() {
                    entries[ranking.rank(pattern)] = Entry::DRAW;
                }
            }
            return ranked(occupied, ranking, entries);
        }
        let mut patterns: Vec<_> = arrivals.iter().flat_map(Arrival::patterns).collect();
        patterns.sort_unstable();
        patterns.dedup();
        listed(occupied, &patterns, vec![Entry::DRAW; patterns.len()])
    }

    /// Gives every position its value. The sweep must be complete.
    pub fn solve(&mut self, usage: &Usage) -> Result<(), BudgetError> {
        for ply in (1..self.plies.len()).rev() {
            let (earlier, later) = self.plies.split_at_mut(ply);
            earlier[ply - 1].par_iter_mut().try_for_each(|group| {
                back_up(&self.graph, group, &later[0]);
                usage.advance(group.entries.len())
            })?;
        }
        Ok(())
    }
}

/// Maps `items` in parallel, in order, without the copy that collecting results would make.
pub(crate) fn try_map<T: Sync, U: Send>(
    items: &[T],
    job: impl Fn(&T) -> Result<U, BudgetError> + Sync,
) -> Result<Vec<U>, BudgetError> {
    let mut results = Vec::with_capacity(items.len());
    for batch in items.chunks(1 << 14) {
        results.extend(batch.par_iter().map(&job).collect::<Result<Vec<U>, _>>()?);
    }
    Ok(results)
}

fn goes_on(group: &Group) -> bool {
    group.entries.iter().any(|entry| entry.is_open())
}

fn find(groups: &[Group], occupied: CellSet) -> Option<(usize, &Group)> {
    let index = groups
        .binary_search_by(|group| group.occupied.0.cmp(&occupied.0))
        .ok()?;
    Some((index, &groups[index]))
}

/// What the rules say of a position, given the stones of the side that has just moved.
#[inline(always)]
fn judge(stones: Pattern, lines: &[Pattern], ending: Entry) -> Entry {
    let (mut last_moves, mut is_played_on) = (Pattern::MAX, false);
    for &line in lines {
        last_moves &= if line & stones == line {
            line
        } else {
            Pattern::MAX
        };
        is_played_on |= line & stones == 0;
    }
    match last_moves {
        _ if is_played_on => Entry::ABSENT,
        0 => Entry::ABSENT,
        Pattern::MAX => Entry::DRAW,
        _ => ending,
    }
}

/// Whether a byte for every pattern is no more than a list of those that are reached.
fn is_worth_ranking(ranking: &Ranking, reached: usize) -> bool {
    ranking.count() <= reached * Group::LISTED_SLOT_BYTES
}

fn ranked(occupied: CellSet, ranking: &'static Ranking, entries: Vec<Entry>) -> Group {
    Group {
        occupied,
        patterns: Patterns::Ranked {
            ranking,
            skipped: 0,
        },
        entries: entries.into(),
    }
}

fn listed(occupied: CellSet, patterns: &[Pattern], entries: Vec<Entry>) -> Group {
    Group {
        occupied,
        patterns: Patterns::Listed(patterns.into()),
        entries: entries.into(),
    }
}

/// Negamax, one ply deep: a position is worth what its worst successor is to the opponent.
fn back_up(graph: &GroupGraph, group: &mut Group, children: &[Group]) {
    let open = group.slots().filter(|(_, entry)| entry.is_open());
    let open: Vec<Pattern> = open.map(|(pattern, _)| pattern).collect();
    if open.is_empty() {
        return;
    }
    let mut worst = vec![Entry::WON; open.len()];
    for link in graph.children(group.occupied) {
        let (_, child) = find(children, link.other).expect("the forward pass followed this move");
        let shuffle = link.to_child(group.occupied, open.len());
        let renju = RenjuMove::of(graph.game(), group.occupied, link.cell);
        for (worst, &pattern) in worst.iter_mut().zip(&open) {
            if !renju
                .as_ref()
                .is_some_and(|renju| renju.is_forbidden(pattern))
            {
                *worst = child.entry(shuffle.apply(pattern)).min(*worst);
            }
        }
    }
    let entries = group.entries.iter_mut().filter(|entry| entry.is_open());
    for (entry, worst) in entries.zip(worst) {
        *entry = worst.one_ply_earlier();
    }
}
