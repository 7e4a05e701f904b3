//! Counting games without playing them.
//!
//! An amount flows from the empty board along every move, ply by ply. What arrives at a position is
//! the number of games that pass through it, or the chance that random play does. Symmetric
//! positions receive the same amount, so one of them stands for all.

use std::ops::AddAssign;

use super::counts::{ByOutcome, GameCount};
use crate::game::{Outcome, Side};
use crate::sweep::{BudgetError, Group, Sweep, Usage, try_map, turn_at};

/// What flows: a number of games, or a chance.
pub(super) trait Amount: Copy + Default + PartialEq + Send + Sync {
    /// A sum of amounts.
    type Total: Default + AddAssign + Send;
    const ONE: Self;
    /// What a sum that overflows stops at.
    const OVERFLOW: Self;

    fn plus(self, other: Self) -> Self;
    /// What leaves a position by each of its moves.
    fn per_move(self, moves: usize) -> Self;
    fn add_to(self, total: &mut Self::Total);
    fn multiply(total: &mut Self::Total, times: usize);
}

macro_rules! games_as {
    ($integer:ty) => {
        impl Amount for $integer {
            type Total = GameCount;
            const ONE: Self = 1;
            const OVERFLOW: Self = Self::MAX;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }

            fn per_move(self, _: usize) -> Self {
                self
            }

            fn add_to(self, total: &mut GameCount) {
                total.0 += self;
            }

            fn multiply(total: &mut GameCount, times: usize) {
                total.0 *= times;
            }
        }
    };
}

games_as!(u64);
games_as!(u128);

/// The last ply at which 64 bits must hold a position's games. A game is an order of X's stones and
/// an order of O's, and 13! 12! is below 2^64.
pub(super) const LAST_NARROW_PLY: usize = 25;

impl Amount for f64 {
    type Total = f64;
    const ONE: f64 = 1.0;
    const OVERFLOW: f64 = f64::INFINITY;

    #[inline(always)]
    fn plus(self, other: f64) -> f64 {
        self + other
    }

    fn per_move(self, moves: usize) -> f64 {
        self / moves as f64
    }

    fn add_to(self, total: &mut f64) {
        *total += self;
    }

    fn multiply(total: &mut f64, times: usize) {
        *total *= times as f64;
    }
}

/// The memory that a flow takes for each group, apart from the slots.
pub(super) const GROUP_BYTES: usize = size_of::<Box<[u8]>>() + 16;

/// What leaves each position of one ply by each of its moves.
pub(super) struct Flow<T> {
    ply: usize,
    groups: Vec<Box<[T]>>,
    claimed: usize,
}

impl<T: Amount> Flow<T> {
    pub fn new(sweep: &Sweep) -> Flow<T> {
        let empty = sweep.plies[0][0].occupied;
        let moves = sweep.graph.playable(empty).count();
        Flow {
            ply: 0,
            groups: vec![[T::ONE.per_move(moves)].into()],
            claimed: 0,
        }
    }

    /// Flows through a complete sweep, and returns what ends at each ply.
    pub fn drain(
        mut self,
        sweep: &Sweep,
        usage: &Usage,
    ) -> Result<Vec<ByOutcome<T::Total>>, BudgetError> {
        let mut ends = vec![ByOutcome::default()];
        while self.ply + 1 < sweep.plies.len() {
            ends.push(self.advance(sweep, usage)?);
        }
        self.finish(usage);
        Ok(ends)
    }

    pub fn finish(self, usage: &Usage) {
        usage.release(self.claimed);
    }

    /// Moves on to the next ply, and returns what ends there.
    pub fn advance(
        &mut self,
        sweep: &Sweep,
        usage: &Usage,
    ) -> Result<ByOutcome<T::Total>, BudgetError> {
        let groups = &sweep.plies[self.ply + 1];
        let bytes = |group: &Group| GROUP_BYTES + group.entries.len() * size_of::<T>();
        let claimed = groups.iter().map(bytes).sum();
        usage.reserve(claimed)?;
        let (mut ends, mut next) = (ByOutcome::default(), Vec::with_capacity(groups.len()));
        for batch in groups.chunks(1 << 12) {
            // Added in order, so that floats come out the same whatever the threads.
            for (amounts, ended) in try_map(batch, |group| self.fill(sweep, group, usage))? {
                next.push(amounts);
                ends.add(ended);
            }
        }
        (self.ply, self.groups) = (self.ply + 1, next);
        usage.release(std::mem::replace(&mut self.claimed, claimed));
        Ok(ends)
    }

    fn fill(&self, sweep: &Sweep, group: &Group, usage: &Usage) -> Result<Filled<T>, BudgetError> {
        usage.advance(group.entries.len())?;
        let (mut amounts, mut ends) = (
            vec![T::default(); group.entries.len()],
            ByOutcome::default(),
        );
        let by_foul = Outcome::Win(Side::O);
        for arrival in sweep.arrivals(group.occupied) {
            arrival.follow(
                &self.groups[arrival.index],
                group,
                |amount, slot| match slot {
                    Some(slot) => amounts[slot] = amounts[slot].plus(amount),
                    None => amount.add_to(&mut ends[by_foul]),
                },
            );
        }
        let graph = &sweep.graph;
        if amounts.contains(&T::OVERFLOW) {
            return Err(BudgetError::TooLong(graph.game().clone()));
        }
        let (turn, moves) = (
            turn_at(self.ply + 1),
            graph.playable(group.occupied).count(),
        );
        for (amount, entry) in amounts.iter_mut().zip(&group.entries) {
            if entry.has_line() || moves == 0 {
                std::mem::take(amount).add_to(&mut ends[entry.outcome(turn)]);
            } else {
                *amount = amount.per_move(moves);
            }
        }
        let images = graph.image_count(group.occupied);
        for total in [&mut ends.x, &mut ends.o, &mut ends.draw] {
            T::multiply(total, images);
        }
        Ok((amounts.into(), ends))
    }
}

/// What leaves a group's positions, and what ends in them.
type Filled<T> = (Box<[T]>, ByOutcome<<T as Amount>::Total>);
