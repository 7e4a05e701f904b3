//! Which stones are X's, given which cells are occupied.

use std::sync::OnceLock;

/// A bit for each occupied cell in reading order, set where the stone is X's. X started, so half
/// of the bits are set, rounded up.
pub(crate) type Pattern = u64;

/// The most stones that a pattern has bits for.
pub(crate) const MAX_STONES: usize = Pattern::BITS as usize;

/// The most stones for which patterns are ranked. Beyond it, a byte for each would not fit anyway.
pub(crate) const MAX_RANKED_STONES: usize = 32;

pub(crate) fn is_balanced(pattern: Pattern, stones: usize) -> bool {
    pattern.count_ones() as usize == stones.div_ceil(2)
        && pattern.leading_zeros() as usize >= MAX_STONES - stones
}

/// The next larger pattern with as many bits set (Gosper's hack).
#[inline(always)]
pub(crate) fn successor(pattern: Pattern) -> Pattern {
    let carried = pattern.wrapping_add(pattern & pattern.wrapping_neg());
    carried | ((pattern ^ carried) >> 2).wrapping_shr(pattern.trailing_zeros())
}

/// Numbers the patterns of some count of stones from 0, in rising order, by two small tables.
pub(crate) struct Ranking {
    stones: usize,
    low_bits: usize,
    /// For each high half, how many patterns have a smaller one.
    by_high: Vec<u32>,
    /// For each low half, how many smaller ones have as many bits set.
    by_low: Vec<u32>,
    count: usize,
}

impl Ranking {
    /// `None` beyond [`MAX_RANKED_STONES`].
    pub fn of(stones: usize) -> Option<&'static Ranking> {
        static RANKINGS: [OnceLock<Ranking>; MAX_RANKED_STONES + 1] =
            [const { OnceLock::new() }; _];
        Some(RANKINGS.get(stones)?.get_or_init(|| Ranking::new(stones)))
    }

    fn new(stones: usize) -> Ranking {
        let low_bits = stones / 2;
        let mut lows_by_ones = [0; MAX_RANKED_STONES + 1];
        let mut by_low = Vec::new();
        for low in 0..1_u32 << low_bits {
            let smaller = &mut lows_by_ones[low.count_ones() as usize];
            by_low.push(*smaller);
            *smaller += 1;
        }
        let (mut by_high, mut count) = (Vec::new(), 0);
        for high in 0..1_u32 << (stones - low_bits) {
            by_high.push(count);
            count += lows_by_ones[stones.div_ceil(2) - high.count_ones() as usize];
        }
        Ranking {
            stones,
            low_bits,
            by_high,
            by_low,
            count: count as usize,
        }
    }

    /// How many patterns there are.
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn rank(&self, pattern: Pattern) -> usize {
        let pattern = pattern as usize;
        let low = pattern & (self.by_low.len() - 1);
        (self.by_high[pattern >> self.low_bits] + self.by_low[low]) as usize
    }

    /// The pattern of this rank.
    pub fn pattern(&self, rank: usize) -> Pattern {
        let high = self
            .by_high
            .partition_point(|&before| before as usize <= rank)
            - 1;
        let low_ones = self.stones.div_ceil(2) - high.count_ones() as usize;
        let first = (high as Pattern) << self.low_bits | ((1 << low_ones) - 1);
        (self.by_high[high] as usize..rank).fold(first, |pattern, _| successor(pattern))
    }
}

/// Moves the bits of patterns to new places, as a symmetry or a new stone does, a piece at a time.
pub(crate) struct Shuffle {
    piece_bits: usize,
    /// For each piece in turn, the image of each of its values.
    images: Vec<Pattern>,
    added: Pattern,
}

impl Shuffle {
    /// The shuffle that takes bit `i` to `places[i]`, and sets the bits of `added`.
    ///
    /// Wider pieces are quicker to apply and slower to set up, so it asks how many `uses` to expect.
    pub fn new(places: &[u8], added: Pattern, uses: usize) -> Shuffle {
        let widest = (uses.max(1).ilog2() as usize + 1).clamp(2, 11);
        let pieces = places.len().div_ceil(widest).max(2);
        let piece_bits = places.len().div_ceil(pieces).max(1);
        let mut images = vec![0; pieces << piece_bits];
        let tables = images.chunks_exact_mut(1 << piece_bits);
        for (table, places) in tables.zip(places.chunks(piece_bits)) {
            for (bit, &place) in places.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                for (with, without) in with.iter_mut().zip(without) {
                    *with = *without | 1 << place;
                }
            }
        }
        Shuffle {
            piece_bits,
            images,
            added,
        }
    }

    #[inline(always)]
    pub fn apply(&self, pattern: Pattern) -> Pattern {
        let size = 1 << self.piece_bits;
        let piece = |pattern: Pattern| pattern as usize & (size - 1);
        // Large groups, where the time goes, need no more than the first two pieces.
        let mut rest = pattern >> self.piece_bits;
        let mut image = self.added | self.images[piece(pattern)] | self.images[size + piece(rest)];
        let mut table = 2 * size;
        while table < self.images.len() {
            rest >>= self.piece_bits;
            image |= self.images[table + piece(rest)];
            table += size;
        }
        image
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_balanced_patterns_in_order() {
        for stones in 0..=13 {
            let ranking = Ranking::of(stones).unwrap();
            let balanced: Vec<_> = (0..1 << 14).filter(|&p| is_balanced(p, stones)).collect();
            assert_eq!(balanced.len(), ranking.count());
            assert!(balanced.windows(2).all(|p| successor(p[0]) == p[1]));
            for (rank, &pattern) in balanced.iter().enumerate() {
                assert_eq!(
                    (ranking.rank(pattern), ranking.pattern(rank)),
                    (rank, pattern)
                );
            }
        }
        let widest = Ranking::of(MAX_RANKED_STONES).unwrap();
        assert_eq!(widest.rank(0xffff_0000), 601_080_390 - 1);
    }

    #[test]
    fn a_shuffle_moves_each_bit_whatever_its_pieces() {
        let mut rng = fastrand::Rng::with_seed(1);
        for stones in 0..=MAX_STONES {
            let mut places: Vec<u8> = (0..MAX_STONES as u8).collect();
            rng.shuffle(&mut places);
            let ones: Vec<_> = (0..stones).filter(|_| rng.bool()).collect();
            let pattern = ones.iter().map(|&bit| 1 << bit).sum();
            let image: Pattern = ones.iter().map(|&bit| 1 << places[bit]).sum();
            for uses in [0, 9, 100, 1 << 20] {
                assert_eq!(
                    Shuffle::new(&places[..stones], 0, uses).apply(pattern),
                    image
                );
            }
        }
    }
}
