//! The pass forward, which finds the positions that games reach, ply by ply.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::budget::{BudgetError, Usage};
use super::entry::{Entry, turn_at};
use super::graph::GroupGraph;
use super::group::{Group, Patterns};
use super::pattern::{MAX_STONES, Pattern, Ranking, Shuffle};
use super::rules::{LineMasks, RenjuMove};
use crate::game::{CellSet, Game};

/// The memory that finding a group takes for a while: a hash set's slack, and a sorted copy.
pub(crate) const DISCOVERY_BYTES: usize = 3 * size_of::<CellSet>();

/// How many moves between groups are followed before their duplicates are dropped.
const DISCOVERY_BATCH: usize = 1 << 15;

/// The positions that games started by X reach, reduced by symmetry.
pub(crate) struct Sweep {
    pub graph: GroupGraph,
    /// The groups of each ply so far, in order of their cells.
    pub plies: Vec<Vec<Group>>,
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
    pub fn new(game: &Game, usage: &Usage) -> Result<Sweep, BudgetError> {
        let empty = Group {
            occupied: CellSet::EMPTY,
            patterns: Patterns::Listed([0].into()),
            entries: [Entry::DRAW].into(),
        };
        usage.reserve(empty.bytes())?;
        Ok(Sweep {
            graph: GroupGraph::new(game),
            plies: vec![vec![empty]],
        })
    }

    /// Every position of a game.
    pub fn complete(game: &Game, usage: &Usage) -> Result<Sweep, BudgetError> {
        let mut sweep = Sweep::new(game, usage)?;
        while !sweep.is_complete() {
            sweep.extend(usage)?;
        }
        Ok(sweep)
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
            let (index, parent) = Group::find(parents, link.other)?;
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
        let masks = LineMasks::within(game, occupied);
        // Where lines are too few to rule out most patterns, judging them all is quicker than
        // following the moves.
        let judges_all =
            game.rules().allows_any_order() && masks.cells.len() >> game.k().min(32) == 0;
        let group = match Ranking::of(stones).filter(|_| judges_all) {
            Some(ranking) => masks.judge_all(occupied, ranking, self.graph.ending()),
            None => {
                let mut group = self.follow_moves_to(occupied);
                if !masks.cells.is_empty() {
                    let judged = group.slots().map(|(pattern, entry)| {
                        match entry.is_reached() && masks.has_line(!turn_at(stones), pattern) {
                            true => self.graph.ending(),
                            false => entry,
                        }
                    });
                    group.entries = judged.collect();
                }
                group
            }
        };
        match group.patterns {
            Patterns::Ranked { ranking, .. }
                if !is_worth_ranking(ranking, group.reached_count()) =>
            {
                let (patterns, entries): (Vec<_>, Vec<_>) = group.reached().unzip();
                Group::listed(occupied, &patterns, entries)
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
            return Group::ranked(occupied, ranking, entries);
        }
        let mut patterns: Vec<_> = arrivals.iter().flat_map(Arrival::patterns).collect();
        patterns.sort_unstable();
        patterns.dedup();
        Group::listed(occupied, &patterns, vec![Entry::DRAW; patterns.len()])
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

/// Whether a byte for every pattern is no more than a list of those that are reached.
fn is_worth_ranking(ranking: &Ranking, reached: usize) -> bool {
    ranking.count() <= reached * Group::LISTED_SLOT_BYTES
}
