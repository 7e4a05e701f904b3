//! One signed byte for each line, in vector registers.

use super::lanes::{Block, Lanes};
use crate::game::Bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Sums<const L: usize>([Block; L]);

impl<const L: usize> Sums<L> {
    pub const ZERO: Self = Sums([[0; 64]; L]);

    pub fn ones_at(lines: &Bits<L>) -> Self {
        let mut sums = Self::ZERO;
        lines.indices().for_each(|line| sums.add_at(line, 1));
        sums
    }

    #[inline(always)]
    pub fn add_at(&mut self, line: usize, amount: i8) {
        let sum = &mut self.0.as_flattened_mut()[line];
        *sum = sum.wrapping_add(amount);
    }

    /// Adds `other` if `sign` is 1, and subtracts it if `sign` is −1.
    #[inline(always)]
    pub fn add<S: Lanes>(&mut self, lanes: S, other: &Self, sign: i8) {
        for i in 0..L {
            let (a, b) = (&self.0[i], &other.0[i]);
            self.0[i] = if sign > 0 {
                lanes.add(a, b)
            } else {
                lanes.subtract(a, b)
            };
        }
    }

    #[inline(always)]
    pub fn negate<S: Lanes>(&mut self, lanes: S) {
        Self::sweep(
            lanes,
            #[inline(always)]
            |i| self.0[i] = lanes.subtract(&[0; 64], &self.0[i]),
        );
    }

    /// Those of `lines` whose sum is `value`.
    #[inline(always)]
    pub fn equal<S: Lanes>(&self, lanes: S, mut lines: Bits<L>, value: i8) -> Bits<L> {
        Self::sweep(
            lanes,
            #[inline(always)]
            |i| lines.0[i] &= lanes.equal(&self.0[i], value),
        );
        lines
    }

    /// Those of `lines` whose sum is `value` or more.
    #[inline(always)]
    pub fn at_least<S: Lanes>(&self, lanes: S, mut lines: Bits<L>, value: i8) -> Bits<L> {
        Self::sweep(
            lanes,
            #[inline(always)]
            |i| lines.0[i] &= lanes.greater(&self.0[i], value - 1),
        );
        lines
    }

    /// Those of `lines` whose sum is `value` or less.
    #[inline(always)]
    pub fn at_most<S: Lanes>(&self, lanes: S, mut lines: Bits<L>, value: i8) -> Bits<L> {
        Self::sweep(
            lanes,
            #[inline(always)]
            |i| lines.0[i] &= !lanes.greater(&self.0[i], value),
        );
        lines
    }

    /// Does `work` on each block: in place, or on large boards behind a call. Their loops are long
    /// enough to hide it, and inlining them everywhere adds minutes to a build.
    #[inline(always)]
    fn sweep<S: Lanes>(lanes: S, mut work: impl FnMut(usize)) {
        #[inline(never)]
        fn apart<S: Lanes>(lanes: S, work: impl FnOnce()) {
            lanes.enabled(work)
        }
        if L > 4 {
            apart(
                lanes,
                #[inline(always)]
                || {
                    for i in 0..L {
                        work(i)
                    }
                },
            );
        } else {
            for i in 0..L {
                work(i)
            }
        }
    }
}
