//! One signed byte for each line, in vector registers.

use fearless_simd::{i8x64, prelude::*};

use crate::game::Bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Sums<const L: usize>([[i8; 64]; L]);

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
    pub fn add<S: Simd>(&mut self, simd: S, other: &Self, sign: i8) {
        for i in 0..L {
            let (a, b) = (self.block(simd, i), other.block(simd, i));
            (if sign > 0 { a + b } else { a - b }).store_array(&mut self.0[i]);
        }
    }

    #[inline(always)]
    pub fn negate<S: Simd>(&mut self, simd: S) {
        for i in 0..L {
            (i8x64::splat(simd, 0) - self.block(simd, i)).store_array(&mut self.0[i]);
        }
    }

    /// Those of `lines` whose sum is `value`.
    #[inline(always)]
    pub fn equal<S: Simd>(&self, simd: S, mut lines: Bits<L>, value: i8) -> Bits<L> {
        for i in 0..L {
            lines.0[i] &= self.block(simd, i).simd_eq(value).to_bitmask();
        }
        lines
    }

    /// Those of `lines` whose sum is `value` or more.
    #[inline(always)]
    pub fn at_least<S: Simd>(&self, simd: S, mut lines: Bits<L>, value: i8) -> Bits<L> {
        for i in 0..L {
            lines.0[i] &= !self.block(simd, i).simd_lt(value).to_bitmask();
        }
        lines
    }

    /// Those of `lines` whose sum is `value` or less.
    #[inline(always)]
    pub fn at_most<S: Simd>(&self, simd: S, mut lines: Bits<L>, value: i8) -> Bits<L> {
        for i in 0..L {
            lines.0[i] &= !self.block(simd, i).simd_gt(value).to_bitmask();
        }
        lines
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, index: usize) -> i8x64<S> {
        i8x64::load_array_ref(simd, &self.0[index])
    }
}
