//! Patterns: what a stone on an empty cell would make along one direction or line, for each side.

use std::sync::OnceLock;

use crate::game::{Rules, Side};

/// What a stone of one side would make. The names are gomoku's: for any k, a five is a complete
/// line, a four lacks one stone and a three lacks two. An open shape can grow into an open four,
/// which has two cells that complete it. A wide shape can grow in more ways than a plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    Dead,
    One,
    OpenOne,
    WideOpenOne,
    Two,
    WideTwo,
    OpenTwo,
    WideOpenTwo,
    WidestOpenTwo,
    Three,
    WideThree,
    OpenThree,
    WideOpenThree,
    Four,
    OpenFour,
    Five,
}

use Threat::*;

impl Threat {
    /// The shape that one more stone can turn into `next` at best, in this many ways.
    fn before(next: Threat, ways: usize) -> Threat {
        match (next, ways) {
            (Five, 2..) => OpenFour,
            (Five, _) => Four,
            (OpenFour, 2..) => WideOpenThree,
            (OpenFour, _) => OpenThree,
            (Four, 3..) => WideThree,
            (Four, _) => Three,
            (OpenThree, 4..) => WidestOpenTwo,
            (OpenThree, 3) => WideOpenTwo,
            (OpenThree, _) => OpenTwo,
            (Three, 4..) => WideTwo,
            (Three, _) => Two,
            (OpenTwo, 5..) => WideOpenOne,
            (OpenTwo, _) => OpenOne,
            (Dead, _) => Dead,
            _ => One,
        }
    }

    /// The same shape, whatever its width.
    fn plain(self) -> Threat {
        match self {
            WideOpenOne => OpenOne,
            WideTwo => Two,
            WideOpenTwo | WidestOpenTwo => OpenTwo,
            WideThree => Three,
            WideOpenThree => OpenThree,
            _ => self,
        }
    }

    /// What a stone makes of a line that lacks this many, and holds none of the other side's.
    pub fn of_line(lacking: u8) -> Threat {
        match lacking {
            0 | 1 => Five,
            2 => Four,
            3 => Three,
            4 => Two,
            _ => One,
        }
    }
}

/// An input of the network: X's [`Threat`] in the low four bits, and O's in the high four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern(pub u8);

impl Pattern {
    pub const COUNT: usize = 256;

    pub fn new(x: Threat, o: Threat) -> Pattern {
        Pattern(x as u8 | (o as u8) << 4)
    }

    /// Where a cell lies: over this many empty cells, and falling to `owner` if the board fills up
    /// with its column last. Single lines are never open, so the codes of open shapes are free.
    pub fn of_place(gap: usize, owner: Side) -> Pattern {
        let code = [OpenOne, OpenTwo, WideOpenTwo][gap.min(2)];
        Pattern::new(code, Dead).seen_by(owner)
    }

    /// The pattern with this side's threat in the low bits.
    pub fn seen_by(self, side: Side) -> Pattern {
        match side {
            Side::X => self,
            Side::O => Pattern(self.0.rotate_left(4)),
        }
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn tally(self) -> Tally {
        Tally(TALLIES[self.index()])
    }
}

/// The fives, fours and threes that a stone on one cell would make, in a byte each, for X and then
/// for O. An open four counts as two fours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(u64);

static TALLIES: [u64; Pattern::COUNT] = {
    const fn of(threat: usize) -> u64 {
        match threat {
            _ if threat == Five as usize => 1,
            _ if threat == OpenFour as usize => 2 << 8,
            _ if threat == Four as usize => 1 << 8,
            _ if threat >= Three as usize => 1 << 16,
            _ => 0,
        }
    }
    let (mut tallies, mut pattern) = ([0; Pattern::COUNT], 0);
    while pattern < Pattern::COUNT {
        tallies[pattern] = of(pattern % 16) | of(pattern / 16) << 32;
        pattern += 1;
    }
    tallies
};

impl Tally {
    /// The tally once one of its patterns has changed.
    #[inline(always)]
    pub fn replacing(self, old: Pattern, new: Pattern) -> Tally {
        Tally(
            self.0
                .wrapping_add(new.tally().0)
                .wrapping_sub(old.tally().0),
        )
    }

    #[inline(always)]
    pub fn differs_in_fives_or_fours(self, other: Tally) -> bool {
        (self.0 ^ other.0) & 0x0000_ffff_0000_ffff != 0
    }

    #[inline(always)]
    pub fn fives(self, side: Side) -> u8 {
        (self.0 >> (32 * side as u32)) as u8
    }

    #[inline(always)]
    pub fn fours(self, side: Side) -> u8 {
        (self.0 >> (32 * side as u32 + 8)) as u8
    }

    #[inline(always)]
    pub fn threes(self, side: Side) -> u8 {
        (self.0 >> (32 * side as u32 + 16)) as u8
    }
}

/// How far a window reaches to either side of its centre.
pub(super) const REACH: usize = 4;

/// The pattern of each window: the eight cells round a centre, in their order along one direction.
/// The low byte marks X's stones and the high byte O's. A cell off the board is marked in both.
pub(super) type Windows = [Pattern; 1 << 16];

/// The windows of five in a row. They cannot see a flank five cells away, nor tell the edge from a
/// stone, so they know nothing of caro and may overrate a shape that must be exactly five.
pub(super) fn five_in_a_row(rules: Rules) -> &'static Windows {
    static WINDOWS: [OnceLock<Box<Windows>>; 3] = [const { OnceLock::new() }; _];
    let is_exact = [Side::X, Side::O].map(|side| rules.is_exact_for(side));
    WINDOWS[usize::from(is_exact[0]) + usize::from(is_exact[1])].get_or_init(|| {
        let of_x = &classify(is_exact[0]);
        let of_o = if is_exact[0] == is_exact[1] {
            of_x
        } else {
            &classify(is_exact[1])
        };
        let patterns = (0..=u16::MAX)
            .map(u16::to_le_bytes)
            .map(|[x, o]| Pattern::new(of_x[at(x & !o, o)], of_o[at(o & !x, x)]));
        let patterns: Box<[Pattern]> = patterns.collect();
        patterns.try_into().expect("there is one for each window")
    })
}

fn at(own: u8, closed: u8) -> usize {
    u16::from_le_bytes([own, closed]).into()
}

/// One side's threat in each window, by its stones and the cells closed to it.
fn classify(is_exact: bool) -> Vec<Threat> {
    let wins = |own: u8| match (own << REACH).leading_ones() + (own >> REACH).trailing_ones() {
        4 => true,
        others => others > 4 && !is_exact,
    };
    let mut threats = vec![Dead; 1 << 16];
    for closed in 0..=u8::MAX {
        // A stone more gives a greater number, which is then classified already.
        for own in (0..=u8::MAX).rev().filter(|own| own & closed == 0) {
            let empty = (0..8).map(|i| 1 << i).filter(|i| (own | closed) & i == 0);
            let next = empty.map(|stone| threats[at(own | stone, closed)].plain());
            let best = next.clone().max().unwrap_or(Dead);
            threats[at(own, closed)] = match wins(own) {
                true => Five,
                false => Threat::before(best, next.filter(|&next| next == best).count()),
            };
        }
    }
    threats
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_get_the_names_that_players_give_them() {
        for (text, x, o) in [
            ("..xx*xx..", Five, Dead),
            (".xxx*....", OpenFour, One),
            ("oxxx*....", Four, One),
            ("#xxx*o...", Dead, Two),
            ("x.xx*.xx.", OpenFour, Dead),
            ("..xx*....", WideOpenThree, One),
            (".x.x*....", OpenThree, One),
            (".oxx*....", Three, One),
            ("o.xx*.o..", Three, Two),
            ("...x*....", WidestOpenTwo, One),
            ("....*....", WideOpenOne, WideOpenOne),
            ("####*.oo.", Dead, Three),
        ] {
            let marks = text.chars().filter(|&mark| mark != '*').enumerate();
            let bits = marks.map(|(i, mark)| match mark {
                'x' => 0x001 << i,
                'o' => 0x100 << i,
                '#' => 0x101 << i,
                _ => 0,
            });
            let window: usize = bits.sum();
            assert_eq!(
                five_in_a_row(Rules::default())[window],
                Pattern::new(x, o),
                "{text}"
            );
        }
    }
}
