//! The pass backward, which gives each position the value of its best move. It holds one ply at a
//! time, and what is still needed of the one after.

use super::entry::Entry;
use super::graph::{GroupGraph, Link};
use super::group::{Group, Patterns};
use super::pattern::{Ranking, Ranks};
use super::perfect::PerfectGames;
use super::rules::{LineMasks, RenjuMove};
use super::{BudgetError, Sizes, Sweep, Usage, try_map};
use crate::game::{CellSet, Game};

/// A ply is solved in up to this many batches. After each, the groups that it has finished with are freed.
const BATCHES: usize = 64;
/// Where a forbidden move leads, or a move from a position that is not open. It counts as [`Entry::WON`].
const NO_SLOT: u32 = u32::MAX;

pub(crate) struct Retrograde {
    pub graph: GroupGraph,
    /// The plies that are still to be solved, if a pass forward has found them. If not, every legal
    /// position is reached, and each group is made when it is needed.
    found: Option<Vec<Vec<Group>>>,
    /// The stones of the ply that was solved last.
    pub stones: usize,
    /// That ply.
    pub groups: Vec<Group>,
    /// For each of its groups, if they are being counted.
    perfect: Option<Vec<PerfectGames>>,
}

/// One move from every position of a group.
pub(super) struct Move {
    /// The place of the group that it leads to.
    pub child: usize,
    /// For each position, the entry that it leads to and, if perfect games are counted, its slot.
    pub entries: Vec<Entry>,
    pub slots: Vec<u32>,
}

impl Retrograde {
    /// Starts after the last ply. Unless the game is [dense](Sizes::is_dense), it first finds them all.
    pub fn new(sizes: &Sizes, usage: &Usage) -> Result<Retrograde, BudgetError> {
        Ok(match sizes.is_dense {
            true => Retrograde::dense(&sizes.game),
            false => Retrograde::after(Sweep::complete(&sizes.game, usage)?),
        })
    }

    pub fn dense(game: &Game) -> Retrograde {
        Retrograde {
            graph: GroupGraph::new(game),
            found: None,
            stones: game.shape().cell_count() + 1,
            groups: Vec::new(),
            perfect: None,
        }
    }

    /// Starts after the last ply of a complete sweep.
    pub fn after(mut sweep: Sweep) -> Retrograde {
        Retrograde {
            stones: sweep.plies.len(),
            found: Some(std::mem::take(&mut sweep.plies)),
            graph: sweep.graph,
            groups: Vec::new(),
            perfect: None,
        }
    }

    /// Also counts the games in which no move changes the result.
    pub fn count_perfect_games(&mut self) {
        self.perfect = Some(Vec::new());
    }

    /// Those games, once the empty board is solved.
    pub fn perfect_games(&self) -> Option<u128> {
        let counts = self.perfect.as_ref().filter(|_| self.stones == 0)?;
        Some(counts[0].from(0))
    }

    /// Goes on from a ply that was solved earlier, and says whether it has the groups that it should.
    /// Their memory must be reserved.
    pub fn resume(&mut self, stones: usize, groups: Vec<Group>, usage: &Usage) -> bool {
        let expected = match &mut self.found {
            None => self.graph.occupancies(stones),
            Some(found) => {
                let dropped = found.split_off(stones);
                usage.release(dropped.iter().flatten().map(Group::bytes).sum());
                dropped[0].iter().map(|group| group.occupied).collect()
            }
        };
        (self.stones, self.groups) = (stones, groups);
        self.groups.iter().map(|group| group.occupied).eq(expected)
    }

    /// Solves the ply before the last one solved. Returns false if there is none.
    pub fn step(&mut self, usage: &Usage) -> Result<bool, BudgetError> {
        let Some(stones) = self.stones.checked_sub(1) else {
            return Ok(false);
        };
        let mut found = self.found.as_mut().and_then(Vec::pop);
        let occupancies = match &found {
            Some(groups) => groups.iter().map(|group| group.occupied).collect(),
            None => self.graph.occupancies(stones),
        };
        let (mut groups, mut perfect) = (Vec::with_capacity(occupancies.len()), Vec::new());
        let mut freed = 0;
        // Threads wait at the end of a batch, so it has some millions of positions.
        let least = (1_usize << 24).unbounded_shr(stones as u32).clamp(64, 4096);
        for batch in occupancies.chunks(occupancies.len().div_ceil(BATCHES).max(least)) {
            let solve = |&occupied: &CellSet| {
                let earlier = found
                    .as_ref()
                    .and_then(|found| Group::find(found, occupied));
                let mut group =
                    earlier.map_or_else(|| self.judged(occupied), |(_, group)| group.clone());
                let counts = self.back_up(&mut group)?;
                usage.reserve(group.bytes() + counts.as_ref().map_or(0, PerfectGames::bytes))?;
                usage.advance(group.entries.len()).map(|()| (group, counts))
            };
            for (group, counts) in try_map(batch, solve)? {
                if let Some(found) = &mut found {
                    usage.release(found[groups.len()].clear());
                }
                groups.push(group);
                perfect.extend(counts);
            }
            // Taking a stone away makes a set of cells less, and so its least image too. So a group's
            // parents all come before it in the order of cells.
            let last = batch[batch.len() - 1];
            let needless = self.groups.partition_point(|child| child.occupied <= last);
            self.free(freed..needless, usage);
            freed = needless;
        }
        self.free(freed..self.groups.len(), usage);
        (self.stones, self.groups) = (stones, groups);
        self.perfect = self.perfect.take().map(|_| perfect);
        Ok(true)
    }

    fn free(&mut self, groups: std::ops::Range<usize>, usage: &Usage) {
        for index in groups {
            let counts = self
                .perfect
                .as_mut()
                .map(|all| std::mem::take(&mut all[index]));
            usage.release(self.groups[index].clear() + counts.map_or(0, |counts| counts.bytes()));
        }
    }

    fn judged(&self, occupied: CellSet) -> Group {
        let ranking = Ranking::of(occupied.len()).expect("a dense game has few cells");
        LineMasks::within(self.graph.game(), occupied).judge_all(
            occupied,
            ranking,
            self.graph.ending(),
        )
    }

    /// Negamax, one ply deep: a position is worth what its worst successor is to the opponent.
    fn back_up(&self, group: &mut Group) -> Result<Option<PerfectGames>, BudgetError> {
        let (open, mut moves) = (group.count(Entry::is_open), Vec::new());
        let mut worst = vec![Entry::WON; group.entries.len()];
        let (mut has_moves, mut scratch) = (false, Vec::new());
        for link in self.graph.children(group.occupied).take_while(|_| open > 0) {
            let played = self.play(group, open, &link, &mut scratch);
            keep_worst(&mut worst, &played.entries);
            has_moves = true;
            moves.extend(self.perfect.is_some().then_some(played));
        }
        let count = |children: &Vec<PerfectGames>| {
            let counts = PerfectGames::of(&group.entries, &worst, &moves, children);
            counts.ok_or_else(|| BudgetError::TooLong(self.graph.game().clone()))
        };
        let counts = self.perfect.as_ref().map(count).transpose()?;
        if has_moves {
            take_values(&mut group.entries, &worst);
        }
        Ok(counts)
    }

    /// Follows a link from a group with this many open positions.
    fn play(&self, group: &Group, open: usize, link: &Link, scratch: &mut Vec<u32>) -> Move {
        let (index, child) =
            Group::find(&self.groups, link.other).expect("every move leads to a group");
        let renju = RenjuMove::of(self.graph.game(), group.occupied, link.cell);
        let mut entries = vec![Entry::WON; group.entries.len()];
        let mut slots = Vec::with_capacity(self.perfect.as_ref().map_or(0, |_| entries.len()));
        match (&group.patterns, &child.patterns) {
            // Following every pattern, open or not, costs about a third as much for each.
            (Patterns::Ranked { ranking, .. }, Patterns::Ranked { ranking: next, .. })
                if renju.is_none() && 3 * open >= ranking.count() =>
            {
                let (places, added) = link.places_in_child(group.occupied);
                let mut rest = &mut entries[..];
                ranking.rank_images(&places, added, next, scratch, |ranks| {
                    let row = rest
                        .split_off_mut(..ranks.offsets.len())
                        .unwrap_or_default();
                    gather(row, &child.entries, &ranks);
                    if self.perfect.is_some() {
                        slots.extend(ranks.offsets.iter().map(|offset| ranks.start + offset));
                    }
                });
            }
            _ => {
                let shuffle = link.to_child(group.occupied, open);
                let is_forbidden =
                    |pattern| renju.as_ref().is_some_and(|m| m.is_forbidden(pattern));
                slots.extend(group.slots().map(|(pattern, entry)| {
                    match entry.is_open() && !is_forbidden(pattern) {
                        true => {
                            (child.slot(shuffle.apply(pattern))).map_or(NO_SLOT, |slot| slot as u32)
                        }
                        false => NO_SLOT,
                    }
                }));
                for (entry, &slot) in entries.iter_mut().zip(&slots) {
                    *entry = *child.entries.get(slot as usize).unwrap_or(&Entry::WON);
                }
            }
        }
        Move {
            child: index,
            entries,
            slots,
        }
    }
}

// These loops are kept apart, where the compiler can see that their slices do not overlap.

#[inline(never)]
fn gather(row: &mut [Entry], entries: &[Entry], ranks: &Ranks) {
    let (entries, offsets) = (
        &entries[ranks.start as usize..],
        &ranks.offsets[..row.len()],
    );
    if ranks.is_run {
        return row.copy_from_slice(&entries[..row.len()]);
    }
    for (i, entry) in row.iter_mut().enumerate() {
        *entry = entries[offsets[i] as usize];
    }
}

#[inline(never)]
fn keep_worst(worst: &mut [Entry], entries: &[Entry]) {
    for (i, worst) in worst[..entries.len()].iter_mut().enumerate() {
        worst.0 = worst.0.min(entries[i].0);
    }
}

/// Gives each open position the value of the move to its worst successor.
#[inline(never)]
fn take_values(entries: &mut [Entry], worst: &[Entry]) {
    for (i, entry) in entries[..worst.len()].iter_mut().enumerate() {
        let earlier = worst[i].one_ply_earlier();
        *entry = if entry.is_open() { earlier } else { *entry };
    }
}
