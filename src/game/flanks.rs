//! A line's *flanks*: the cells just past its two ends. A sum of ±k counts if they allow it.
//!
//! Under the exact rule a stone of the line's own side on a flank makes the run too long. Under caro
//! the other side's stones on both flanks close it. Stones stay, so a line that its flanks have
//! stopped never counts again.

use super::{Bits, Cell, Game, Side};

impl Game {
    /// Whether a line's flanks let it count for `side`, given that side's stones and the other's.
    #[inline]
    pub(crate) fn flanks_allow<const N: usize>(
        &self,
        line: usize,
        side: Side,
        [own, other]: [&Bits<N>; 2],
    ) -> bool {
        let (rules, [a, b]) = (self.rules(), self.flanks(line));
        let holds = |stones: &Bits<N>, flank: Option<Cell>| flank.is_some_and(|f| stones.has(f));
        let is_too_long = rules.is_exact_for(side) && (holds(own, a) || holds(own, b));
        let is_closed = rules.caro && holds(other, a) && holds(other, b);
        !is_too_long && !is_closed
    }

    /// Under caro, a line's flanks if the other side could come to hold both.
    #[inline]
    pub(crate) fn closable_flanks<const N: usize>(
        &self,
        line: usize,
        own: &Bits<N>,
    ) -> Option<[Cell; 2]> {
        let [a, b] = self.flanks(line);
        Some([a?, b?]).filter(|&[a, b]| self.rules().caro && !own.has(a) && !own.has(b))
    }

    /// Under caro, the empty flank on which one more stone of the other side would close a line.
    #[inline]
    pub(crate) fn closing_flank<const N: usize>(
        &self,
        line: usize,
        [own, other]: [&Bits<N>; 2],
    ) -> Option<Cell> {
        let [a, b] = self.closable_flanks(line, own)?;
        match (other.has(a), other.has(b)) {
            (true, false) => Some(b),
            (false, true) => Some(a),
            // On a torus one cell can be both flanks.
            (false, false) if a == b => Some(a),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::game::{Cell, Outcome, Position, Side};
    use crate::testing::{game, stones_of};

    #[test]
    fn a_row_wins_only_if_its_flanks_allow_it() {
        for (rules, row, wins) in [
            ("exact", ".xx*.o.", true),
            ("exact", "xx*x...", false),
            ("exact", "oxx*o..", true),
            ("caro", "oxx*o..", false),
            ("caro", "oxx*.o.", true),
            ("caro", "xx*o...", true),
            ("caro", "oxx*xo.", true),
            ("caro exact", "oxx*x..", false),
            ("exact torus", "x*x...x", false),
            ("exact torus", "x*....x", true),
            ("caro torus", "x*o..ox", false),
        ] {
            let game = game("7x12", 3, rules);
            let cells = stones_of(&format!("{row}{}", ".".repeat(77)));
            let position = Position::from_cells(&game, &cells, Some(Side::X)).unwrap();
            let cell = Cell::new(row.find('*').unwrap());
            let outcome = position.after(cell).unwrap().outcome();
            assert_eq!(outcome, wins.then_some(Outcome::Win(Side::X)), "{row}");
            assert_eq!(position.completing_cells(Side::X).has(cell), wins, "{row}");
        }
    }

    #[test]
    fn a_ring_of_k_has_no_flanks_and_a_ring_of_one_more_has_one() {
        let flanks = |board| game(board, 3, "exact torus").flanks(0);
        assert_eq!(flanks("3x1"), [None; 2]);
        assert_eq!(flanks("4x1"), [Some(Cell::new(3)); 2]);
    }
}
