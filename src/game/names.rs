//! The names of cells, and the written form of a position.

use std::fmt::{self, Write};

use super::{Cell, Position, Shape, Side};

impl Shape {
    /// A cell's name: its column letter and its row from the top, then any further axes, as in
    /// `b3` or `b3:2`. [`Names`](crate::Names) can also count rows from the bottom.
    pub fn cell_name(self, cell: Cell) -> String {
        let coordinates = self.coordinates(cell);
        let letter = |index: usize| char::from(b'a' + index as u8);
        let mut name = String::new();
        name.extend((coordinates[0] / 26).checked_sub(1).map(letter));
        name.push(letter(coordinates[0] % 26));
        for (axis, coordinate) in coordinates[..self.sides().len()].iter().enumerate().skip(1) {
            let colon = if axis > 1 { ":" } else { "" };
            // Writing to a string cannot fail.
            _ = write!(name, "{colon}{}", coordinate + 1);
        }
        name
    }
}

/// Rows from the top, with `/` between rows, `//` between layers and `///` along a fourth axis.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = self.game().shape();
        // Written at once, since JSON escapes each piece apart.
        let mut text = String::with_capacity(2 * shape.cell_count());
        for cell in shape.cells() {
            if cell.index() > 0 && cell.index() % shape.side(0) == 0 {
                let wrapped = shape.coordinates(cell).into_iter().take_while(|&c| c == 0);
                text.push_str(&"///"[..wrapped.count()]);
            }
            text.push(match self.stone(cell) {
                Some(Side::X) => 'x',
                Some(Side::O) => 'o',
                None => '.',
            });
        }
        f.write_str(&text)
    }
}
