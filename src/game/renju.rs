//! Renju's forbidden moves, as the Renju International Federation defines them.
//!
//! A *four* is four of X's stones that one more turns into exactly five, and a *straight four* has two
//! such cells. A *three* is three stones that one more turns into a straight four, by a move that
//! is not itself forbidden and makes no five. A move that makes exactly five is never forbidden.

use std::fmt;

use serde::Serialize;

use super::{Cell, CellSet, Game, Shape, Side};

/// Why renju forbids a move of X.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Foul {
    /// It makes six or more in a row.
    Overline,
    /// It makes two fours at once.
    DoubleFour,
    /// It makes two open threes at once.
    DoubleThree,
}

/// As in `a double three`.
impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Foul::Overline => "an overline",
            Foul::DoubleFour => "a double four",
            Foul::DoubleThree => "a double three",
        })
    }
}

/// What the rules say of a move of X.
pub(crate) struct Ruling {
    pub foul: Option<Foul>,
    /// Every cell that was looked at. The ruling is the same whatever the others hold.
    pub read: CellSet,
    /// Whether later moves had to be judged too. If not, a move that is allowed stays allowed when O
    /// gets more stones, since those only take fours and threes away.
    pub looks_ahead: bool,
    makes_five: bool,
}

/// How far from a move the cells of its rows are read: a five, and its flank.
const REACH: usize = 5;

/// A cell's four rows, each with the cell in the middle.
pub(super) struct Star {
    rows: [[Option<Cell>; 2 * REACH + 1]; 4],
    cells: CellSet,
}

impl Star {
    pub fn of(shape: Shape, cell: Cell) -> Star {
        let [x, y, ..] = shape.coordinates(cell);
        let rows = [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(dx, dy)| {
            std::array::from_fn(|place| {
                let steps = place as isize - REACH as isize;
                let [x, y] = [(x, dx), (y, dy)].map(|(at, d)| at.wrapping_add_signed(d * steps));
                shape.cell_at([x, y, 0, 0])
            })
        });
        let cells = rows.as_flattened().iter().flatten().copied().collect();
        Star { rows, cells }
    }
}

/// What a stone of X in the middle of a row makes there.
#[derive(Default)]
struct Row {
    is_five: bool,
    is_overline: bool,
    fours: usize,
    /// A bit for each place on which one more stone makes a straight four.
    straightening: u16,
}

impl Row {
    fn of(cells: &[Option<Cell>], x: &CellSet, o: &CellSet) -> Row {
        let (mut own, mut empty, mut row) = (0_u16, 0_u16, Row::default());
        for (place, cell) in cells.iter().enumerate() {
            let is_own = place == REACH || cell.is_some_and(|cell| x.has(cell));
            own |= u16::from(is_own) << place;
            empty |= u16::from(!is_own && cell.is_some_and(|cell| !o.has(cell))) << place;
        }
        if own.count_ones() < 3 {
            return row;
        }
        let lacks_one = |cells: u16| (cells & !own).is_power_of_two() && cells & empty != 0;
        let mut last_four = 0;
        for start in 0..REACH {
            let (five, is_exact) = (0b0111110 << start, own & 0b1000001 << start == 0);
            row.is_five |= own & five == five && is_exact;
            row.is_overline |= own & five == five && !is_exact;
            // The two fives of a straight four share their stones, and count as one four.
            if is_exact && lacks_one(five) && own & five != last_four {
                (row.fours, last_four) = (row.fours + 1, own & five);
            }
        }
        for start in 0..REACH - 1 {
            let [four, ends, flanks] = [0b00111100, 0b01000010, 0b10000001].map(|p| p << start);
            if lacks_one(four) && empty & ends == ends && own & flanks == 0 {
                row.straightening |= four & empty;
            }
        }
        row
    }
}

impl Game {
    /// Why X may not play on an empty cell, given X's stones and O's. The game must be renju.
    pub(crate) fn foul(&self, stones: [&CellSet; 2], cell: Cell) -> Option<Foul> {
        self.ruling(stones, cell).foul
    }

    /// The same for either side, under any rules.
    #[inline(always)]
    pub(crate) fn foul_of(&self, side: Side, stones: [&CellSet; 2], cell: Cell) -> Option<Foul> {
        self.rules()
            .can_foul(side)
            .then(|| self.foul(stones, cell))?
    }

    /// As [`Game::foul`], with what the answer depends on.
    pub(crate) fn ruling(&self, [x, o]: [&CellSet; 2], cell: Cell) -> Ruling {
        let star = &self.0.stars[cell.index()];
        let mut ruling = Ruling {
            foul: None,
            read: star.cells,
            looks_ahead: false,
            makes_five: false,
        };
        // Every foul, and a five, takes four other stones.
        if (*x & star.cells).len() < 4 {
            return ruling;
        }
        let rows = star.rows.each_ref().map(|cells| Row::of(cells, x, o));
        if rows.iter().any(|row| row.is_five) {
            ruling.makes_five = true;
        } else if rows.iter().any(|row| row.is_overline) {
            ruling.foul = Some(Foul::Overline);
        } else if rows.iter().map(|row| row.fours).sum::<usize>() > 1 {
            ruling.foul = Some(Foul::DoubleFour);
        } else if rows.iter().filter(|row| row.straightening != 0).count() > 1 {
            ruling.looks_ahead = true;
            let x = x.with(cell);
            let mut is_allowed = |next: Cell| {
                let later = self.ruling([&x, o], next);
                ruling.read |= later.read;
                later.foul.is_none() && !later.makes_five
            };
            let threes = rows.iter().zip(&star.rows).filter(|(row, cells)| {
                let places = (0..cells.len()).filter(|place| row.straightening >> place & 1 == 1);
                places.filter_map(|place| cells[place]).any(&mut is_allowed)
            });
            ruling.foul = (threes.take(2).count() == 2).then_some(Foul::DoubleThree);
        }
        ruling
    }
}

#[cfg(test)]
mod tests {
    use super::Foul::*;
    use crate::game::{Cell, CellSet, Outcome, Position, Side};
    use crate::testing::{game, stones_of};

    /// A position of 11x11 from its first rows, and the cell marked `*`.
    fn read(rows: &str) -> (Position, Cell) {
        let rows = rows.split('/').chain(std::iter::repeat("")).take(11);
        let text = String::from_iter(rows.map(|row| format!("{row:.<11}")));
        let (game, cell) = (game("11x11", 5, "renju"), text.find('*').unwrap());
        let position = Position::from_cells(&game, &stones_of(&text), Some(Side::X));
        (position.unwrap(), Cell::new(cell))
    }

    #[test]
    fn the_cases_of_the_rule_book_are_judged_as_it_says() {
        for (about, rows, foul) in [
            ("six in a row", "xxx*xx", Some(Overline)),
            ("two fours that cross", "*xxx/x/x/x", Some(DoubleFour)),
            ("two fours in one row", "x.x*x.x", Some(DoubleFour)),
            ("two fours in one row", "xx.*x.xx", Some(DoubleFour)),
            ("two fours in one row", "xxx.*.xxx", Some(DoubleFour)),
            ("a straight four is one", ".xx*x", None),
            ("a four that would be six", "*xxx.x/x/x/x", None),
            ("two threes", "//..*xx/..x/..x", Some(DoubleThree)),
            ("two broken threes", "/.*.xx//.x/.x", Some(DoubleThree)),
            ("a closed three", "//.o*xx/..x/..x", None),
            ("a three without room", "//o.*xx.o/..x/..x", None),
            ("a three that would be six", "//.o.*xx..x/...x/...x", None),
            ("a four and a three", "//..*xxx/..x/..x", None),
            ("a five beside six", "x/x/*xxxx/x/x/x", None),
            (
                "a three whose four is a double four",
                "//o.*xx/..x..x/..x..x/.....x",
                None,
            ),
            (
                "a three whose four is a five",
                ".....x/.....x/o.*xx/..x..x/..x..x",
                None,
            ),
            (
                "the same three, unhindered",
                "//o.*xx/..x/..x",
                Some(DoubleThree),
            ),
        ] {
            let (position, cell) = read(rows);
            assert_eq!(position.foul_at(cell), foul, "{about}: {rows}");
            let after = position.after(cell).unwrap();
            assert_eq!(after.foul(), foul);
            assert_eq!(
                after.outcome() == Some(Outcome::Win(Side::O)),
                foul.is_some()
            );
        }
    }

    #[test]
    fn a_ruling_depends_only_on_the_cells_that_it_read() {
        let (game, mut rng) = (game("11x11", 5, "renju"), fastrand::Rng::with_seed(1));
        let (mut fouls, mut false_threes) = (0, 0);
        for _ in 0..20_000 {
            let mut some = |percent| -> CellSet {
                let cells = game.shape().cells();
                cells.filter(|_| rng.u8(..100) < percent).collect()
            };
            let (cell, x) = (Cell::new(60), some(25).without(Cell::new(60)));
            let (o, more) = (some(6).without(cell) - x, some(20).without(cell));
            let ruling = game.ruling([&x, &o], cell);
            let other = [x & ruling.read | (more - ruling.read), o & ruling.read];
            assert_eq!(game.foul(other.each_ref(), cell), ruling.foul);
            if ruling.foul.is_none() && !ruling.looks_ahead {
                let closed = game.ruling([&x, &(o | (more - x))], cell);
                assert!(closed.foul.is_none() && !closed.looks_ahead);
            }
            fouls += usize::from(ruling.foul.is_some());
            false_threes += usize::from(ruling.foul.is_none() && ruling.looks_ahead);
        }
        assert!(fouls > 500 && false_threes > 50, "{fouls}, {false_threes}");
    }
}
