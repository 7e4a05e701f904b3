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
        let high = (pattern >> self.low_bits) as u16;
        (self.by_high[usize::from(high)] + self.by_low[usize::from(low as u16)]) as usize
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

    /// Shows `visit` the ranks in `next` of the patterns' images, row by row. Bit `i` goes to `places[i]`,
    /// and the bits of `added` are set. A sweep spends most of its time here.
    #[inline(always)]
    pub fn rank_images(
        &self,
        places: &[u8],
        added: Pattern,
        next: &Ranking,
        scratch: &mut Vec<u32>,
        mut visit: impl FnMut(Ranks),
    ) {
        let [lows, highs, offsets] = self.images_of_halves(places, added, next, scratch);
        let rank =
            |image: u32| next.by_high[image as usize >> 16] + next.by_low[image as usize & 0xffff];
        // A rank is a sum over the set bits. So if the bits keep their order, as they do in most moves,
        // rows with the same low halves differ only in where they start.
        let keeps_order = places.is_sorted();
        for (number, (high, row)) in self.rows.iter().enumerate() {
            let (image, lows, offsets) =
                (highs[number], &lows[row.clone()], &mut offsets[row.clone()]);
            let start = if keeps_order {
                rank(image | lows[0])
            } else {
                0
            };
            let is_first_of_its_kind = high & high.wrapping_add(1) == 0;
            if !keeps_order || is_first_of_its_kind {
                // Iterator adapters are not always inlined, which here takes twice the time.
                #[allow(clippy::needless_range_loop)]
                for i in 0..lows.len() {
                    offsets[i] = rank(image | lows[i]) - start;
                }
            }
            visit(Ranks {
                start,
                is_run: keeps_order && offsets[lows.len() - 1] as usize == lows.len() - 1,
                offsets,
            });
        }
    }

    /// The images of `lows` and of each high half, and spare room as long as `lows`. An image has its
    /// own high half in the top 16 bits, so that splitting it costs nothing.
    fn images_of_halves<'a>(
        &self,
        places: &[u8],
        added: Pattern,
        next: &Ranking,
        scratch: &'a mut Vec<u32>,
    ) -> [&'a mut [u32]; 3] {
        let spread = |image: Pattern| {
            ((image >> next.low_bits) << u16::BITS | image & ((1 << next.low_bits) - 1)) as u32
        };
        let (low_places, high_places) = places.split_at(self.low_bits);
        scratch.resize(2 * self.lows.len() + self.rows.len(), 0);
        let (lows, rest) = scratch.split_at_mut(self.lows.len());
        let (of_low, highs) = rest.split_at_mut(self.lows.len());
        (of_low[0], highs[0]) = (0, spread(added));
        add_images(of_low, low_places.iter().map(|&place| spread(1 << place)));
        add_images(highs, high_places.iter().map(|&place| spread(1 << place)));
        for (i, low) in lows.iter_mut().enumerate() {
            *low = of_low[usize::from(self.lows[i])];
        }
        [lows, highs, of_low]
    }
}

/// Some ranks, as offsets from a start.
pub(crate) struct Ranks<'a> {
    pub start: u32,
    pub offsets: &'a [u32],
    /// Whether the offsets are 0, 1, 2 and so on.
    pub is_run: bool,
}

/// Fills in the image of every number below `images.len()`, given that of 0 and of each bit.
#[inline(always)]
fn add_images<T: Copy + BitOr<Output = T>>(images: &mut [T], of_bits: impl Iterator<Item = T>) {
    for (bit, image) in of_bits.enumerate() {
        let (without, with) = images.split_at_mut(1 << bit);
        for (i, with) in with[..without.len()].iter_mut().enumerate() {
            *with = without[i] | image;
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
    fn images_are_ranked_alike_whether_or_not_the_bits_keep_their_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for stones in 0..=14 {
            let [ranking, next] = [stones, stones + 1].map(|stones| Ranking::of(stones).unwrap());
            for (new, is_shuffled) in (0..=stones as u8).flat_map(|new| [(new, false), (new, true)])
            {
                let mut places = Vec::from_iter((0..=stones as u8).filter(|&place| place != new));
                is_shuffled.then(|| rng.shuffle(&mut places));
                let (added, mut ranks) = (Pattern::from(stones % 2 == 0) << new, Vec::new());
                ranking.rank_images(&places, added, next, &mut Vec::new(), |row| {
                    let offsets = row.offsets.iter().zip(0..);
                    ranks.extend(offsets.map(|(&o, i)| row.start + if row.is_run { i } else { o }));
                });
                let shuffle = Shuffle::new(&places, added, 0);
                let rank = |slot| next.rank(shuffle.apply(ranking.pattern(slot))) as u32;
                assert_eq!(ranks, Vec::from_iter((0..ranking.count()).map(rank)));
            }
        }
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
