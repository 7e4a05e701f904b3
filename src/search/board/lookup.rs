//! A set for each cell, or for each line, laid out to be read without checks or branches.

use std::ops::Index;

use crate::game::Bits;

/// A set of `N` words for each member of a set of `W` words.
///
/// Each word of members has a row. Its last set is empty, and stands for "no member left".
pub(crate) struct Lookup<const W: usize, const N: usize>(Box<[[Bits<N>; 65]; W]>);

impl<const W: usize, const N: usize> Lookup<W, N> {
    /// The union of the sets of `members`.
    #[inline(always)]
    pub fn union(&self, members: Bits<W>) -> Bits<N> {
        let mut union = Bits::EMPTY;
        for word in 0..W {
            let mut rest = members.0[word];
            // Most words have few members, and a loop that takes each in turn is mispredicted.
            let mut again = W <= 2 || rest != 0;
            while again {
                for _ in 0..2 {
                    union |= self.0[word][rest.trailing_zeros() as usize];
                    rest &= rest.wrapping_sub(1);
                }
                again = rest != 0;
            }
        }
        union
    }
}

impl<const W: usize, const N: usize> Index<usize> for Lookup<W, N> {
    type Output = Bits<N>;

    #[inline(always)]
    fn index(&self, member: usize) -> &Bits<N> {
        &self.0[member / 64 % W][member % 64]
    }
}

/// Members that get no set have the empty one.
impl<const W: usize, const N: usize> FromIterator<Bits<N>> for Lookup<W, N> {
    fn from_iter<I: IntoIterator<Item = Bits<N>>>(sets: I) -> Self {
        let mut rows = vec![[Bits::EMPTY; 65]; W];
        let slots = rows.iter_mut().flat_map(|row| &mut row[..64]);
        slots.zip(sets).for_each(|(slot, set)| *slot = set);
        Lookup(rows.try_into().expect("there are W rows"))
    }
}

/// A set of `N` words for each cell or line, joined beforehand for every byte of them. It is quicker than
/// a [`Lookup`] for the union of many.
pub(crate) struct ByteLookup<const N: usize>(Vec<[Bits<N>; 256]>);

impl<const N: usize> ByteLookup<N> {
    pub fn new(sets: &[Bits<N>]) -> Self {
        let mut tables = vec![[Bits::EMPTY; 256]; sets.len().div_ceil(8)];
        for (table, sets) in tables.iter_mut().zip(sets.chunks(8)) {
            for byte in 1..1usize << sets.len() {
                table[byte] = table[byte & (byte - 1)] | sets[byte.trailing_zeros() as usize];
            }
        }
        ByteLookup(tables)
    }

    #[inline(always)]
    pub fn union<const C: usize>(&self, cells: Bits<C>) -> Bits<N> {
        let mut union = Bits::EMPTY;
        for byte in 0..self.0.len().min(8 * C) {
            union |= self.0[byte][usize::from((cells.0[byte / 8] >> (byte % 8 * 8)) as u8)];
        }
        union
    }
}
