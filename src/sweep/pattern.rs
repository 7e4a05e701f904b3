//! Which stones are X's, given which cells are occupied.

use std::ops::{BitOr, Range};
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

/// A number for each half of a pattern. Any `u16` is in bounds, so a look-up needs no check.
type ByHalf = Box<[u32; 1 << u16::BITS]>;

/// Numbers the patterns of some count of stones from 0, in rising order, by two small tables.
pub(crate) struct Ranking {
    stones: usize,
    low_bits: usize,
    /// For each high half, how many patterns have a smaller one.
    by_high: ByHalf,
    /// For each low half, how many smaller ones have as many bits set.
    by_low: ByHalf,
    /// The low halves, by how many bits they have set and then in rising order.
    lows: Vec<u16>,
    /// Each high half in turn, and the `lows` that balance it.
    rows: Vec<(u16, Range<usize>)>,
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
        // A slightly larger low half makes fewer and longer rows.
        let low_bits = (stones / 2 + 1).min(stones).min(u16::BITS as usize);
        let halves = |bits: usize| (0..1_u32 << bits).map(|half| half as u16);
        let zeros = || ByHalf::try_from(vec![0; 1 << u16::BITS]).expect("the length is right");
        let (mut by_high, mut by_low) = (zeros(), zeros());
        let mut lows = Vec::from_iter(halves(low_bits));
        lows.sort_by_key(|low| low.count_ones());
        let starts: Vec<_> = (0..=stones as u32 + 1)
            .map(|ones| lows.partition_point(|low| low.count_ones() < ones))
            .collect();
        for (index, &low) in lows.iter().enumerate() {
            by_low[usize::from(low)] = (index - starts[low.count_ones() as usize]) as u32;
        }
        let (mut rows, mut count) = (Vec::new(), 0);
        for high in halves(stones - low_bits) {
            let ones = stones.div_ceil(2) - high.count_ones() as usize;
            by_high[usize::from(high)] = count as u32;
            count += starts[ones + 1] - starts[ones];
            rows.push((high, starts[ones]..starts[ones + 1]));
        }
        Ranking {
            stones,
            low_bits,
            by_high,
            by_low,
            lows,
            rows,
            count,
        }
    }

    /// How many patterns there are.
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn rank(&self, pattern: Pattern) -> usize {
        let low = pattern & ((1 << self.low_bits) - 1);
        self.rank_of_halves((pattern >> self.low_bits) as u16, low as u16) as usize
    }

    #[inline(always)]
    fn rank_of_halves(&self, high: u16, low: u16) -> u32 {
        self.by_high[usize::from(high)] + self.by_low[usize::from(low)]
    }

    /// The pattern of this rank.
    pub fn pattern(&self, rank: usize) -> Pattern {
        let by_high = &self.by_high[..1 << (self.stones - self.low_bits)];
        let high = by_high.partition_point(|&before| before as usize <= rank) - 1;
        let low = self.lows[self.rows[high].1.start + rank - by_high[high] as usize];
        (high as Pattern) << self.low_bits | Pattern::from(low)
    }

    /// All the patterns in order, as rows that share their high bits.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = (u32, &[u16])> {
        (self.rows.iter())
            .map(|(high, lows)| (u32::from(*high) << self.low_bits, &self.lows[lows.clone()]))
    }

    /// Appends the rank in `next` of each pattern's image, where bit `i` goes to `places[i]` and the
    /// bits of `added` are set. A sweep spends most of its time here.
    pub fn rank_images(&self, places: &[u8], added: Pattern, next: &Ranking, ranks: &mut Vec<u32>) {
        // An image has its high half in the top 16 bits, so that splitting it costs nothing.
        let spread = |image: Pattern| {
            ((image >> next.low_bits) << u16::BITS | image & ((1 << next.low_bits) - 1)) as u32
        };
        let images = |places: &[u8], base: u32| {
            let mut images = vec![base; 1 << places.len()];
            add_images(&mut images, places.iter().map(|&place| spread(1 << place)));
            images
        };
        let (low_places, high_places) = places.split_at(self.low_bits);
        let (of_low, of_high) = (images(low_places, 0), images(high_places, spread(added)));
        let lows = Vec::from_iter(self.lows.iter().map(|&low| of_low[usize::from(low)]));
        for ((_, row), high) in self.rows.iter().zip(of_high) {
            let images = lows[row.clone()].iter().map(|low| high | low);
            ranks.extend(images.map(|i| next.rank_of_halves((i >> u16::BITS) as u16, i as u16)));
        }
    }
}

/// Fills in the image of every number below `images.len()`, given that of 0 and of each bit.
#[inline(always)]
fn add_images<T: Copy + BitOr<Output = T>>(images: &mut [T], of_bits: impl Iterator<Item = T>) {
    for (bit, image) in of_bits.enumerate() {
        let (without, with) = images.split_at_mut(1 << bit);
        for (with, without) in with.iter_mut().zip(without) {
            *with = *without | image;
        }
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
            add_images(table, places.iter().map(|&place| 1 << place));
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
        assert_eq!(widest.pattern(601_080_390 - 1), 0xffff_0000);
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
