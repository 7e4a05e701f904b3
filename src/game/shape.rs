//! A board's sides, and its cells in reading order.

use std::fmt;
use std::str::FromStr;

use super::GameError;

/// A cell of a board, numbered from 0 in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    #[inline(always)]
    pub(crate) const fn new(index: usize) -> Cell {
        Cell(index as u16)
    }

    /// The cell's number: across a row, then down the rows, then through the layers.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its index, as files hold it.
    pub(crate) const fn number(self) -> u16 {
        self.0
    }
}

/// A board's sides, width first: two to four of them, written as in `7x6` or `4x4x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Axes that the board lacks have side 1.
    sides: [u16; Shape::MAX_AXES],
    axes: u8,
}

impl Shape {
    /// The most cells a board may have.
    pub const MAX_CELLS: usize = 512;
    pub(crate) const MAX_AXES: usize = 4;

    /// The board with these sides, width first.
    pub fn new(sides: &[usize]) -> Result<Shape, GameError> {
        let written = || {
            let sides: Vec<_> = sides.iter().map(usize::to_string).collect();
            sides.join("x")
        };
        if !(2..=Shape::MAX_AXES).contains(&sides.len()) || sides.contains(&0) {
            return Err(GameError::BadShape(written()));
        }
        if sides.iter().copied().fold(1, usize::saturating_mul) > Shape::MAX_CELLS {
            return Err(GameError::TooLarge(written()));
        }
        Ok(Shape {
            sides: std::array::from_fn(|axis| sides.get(axis).map_or(1, |&side| side as u16)),
            axes: sides.len() as u8,
        })
    }

    /// The sides, width first.
    pub fn sides(self) -> impl ExactSizeIterator<Item = usize> {
        (0..usize::from(self.axes)).map(move |axis| self.side(axis))
    }

    /// The side along an axis, from 0 for the width. It is 1 along an axis that the board lacks.
    pub fn side(self, axis: usize) -> usize {
        self.sides.get(axis).map_or(1, |&side| side.into())
    }

    /// How many cells the board has.
    pub fn cell_count(self) -> usize {
        self.sides().product()
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell> + DoubleEndedIterator {
        (0..self.cell_count()).map(Cell::new)
    }

    /// The cell with this number, if the board has it.
    pub fn cell(self, index: usize) -> Option<Cell> {
        (index < self.cell_count()).then(|| Cell::new(index))
    }

    /// The cell at this column, row, layer and fourth coordinate, each from 0.
    pub fn cell_at(self, coordinates: [usize; 4]) -> Option<Cell> {
        let mut index = 0;
        for (axis, &coordinate) in coordinates.iter().enumerate().rev() {
            if coordinate >= self.side(axis) {
                return None;
            }
            index = index * self.side(axis) + coordinate;
        }
        Some(Cell::new(index))
    }

    /// A cell's column, row, layer and fourth coordinate, each from 0.
    pub fn coordinates(self, cell: Cell) -> [usize; 4] {
        let (mut coordinates, mut rest) = ([0; 4], cell.index());
        for (coordinate, side) in coordinates.iter_mut().zip(self.sides) {
            (*coordinate, rest) = (rest % usize::from(side), rest / usize::from(side));
        }
        coordinates
    }

    /// The usual line length: the shortest side, sides of 1 aside.
    pub fn default_k(self) -> usize {
        self.sides().filter(|&side| side > 1).min().unwrap_or(1)
    }

    /// How far apart the numbers of two neighbours along the last axis are.
    pub(crate) fn last_stride(self) -> usize {
        self.sides().take(usize::from(self.axes) - 1).product()
    }
}

impl FromStr for Shape {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Shape, GameError> {
        use std::num::IntErrorKind::PosOverflow;
        let side = |part: &str| match part.trim().parse::<usize>() {
            Ok(side) => Ok(side),
            Err(error) if *error.kind() == PosOverflow => Err(GameError::TooLarge(text.to_owned())),
            Err(_) => Err(GameError::BadShape(text.to_owned())),
        };
        let sides: Result<Vec<_>, _> = text.split(['x', 'X', '×', '*']).map(side).collect();
        Shape::new(&sides?)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.side(0))?;
        self.sides()
            .skip(1)
            .try_for_each(|side| write!(f, "x{side}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_are_read_as_typed() {
        for text in ["7x6", "7X6", " 7 × 6 "] {
            assert_eq!(text.parse(), Shape::new(&[7, 6]));
        }
    }

    #[test]
    fn impossible_shapes_are_refused() {
        for text in ["", "3", "3x0", "3x", "2x2x2x2x2", "-3x3"] {
            assert!(matches!(text.parse::<Shape>(), Err(GameError::BadShape(_))));
        }
        for text in [
            "23x23",
            "4294967296x4294967296",
            "99999999999999999999999x2",
        ] {
            assert!(matches!(text.parse::<Shape>(), Err(GameError::TooLarge(_))));
        }
    }

    #[test]
    fn coordinates_lead_back_to_their_cell() {
        let shape = Shape::new(&[4, 3, 2, 5]).unwrap();
        for cell in shape.cells() {
            assert_eq!(shape.cell_at(shape.coordinates(cell)), Some(cell));
        }
        assert_eq!(shape.cell_at([4, 0, 0, 0]), None);
    }
}
