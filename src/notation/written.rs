//! Reads the written form of a position, `xo./.x./..o`.

use super::NotationError;
use super::marks::Stones;
use crate::game::{Shape, Side};

/// The text without the side to move that may follow its rows, as in `xo./.x./..o o`.
pub(super) fn without_turn(text: &str) -> (&str, Option<Side>) {
    match text.trim_ascii_end().rsplit_once(' ') {
        Some((rows, side @ ("x" | "o" | "X" | "O")))
            if rows.contains('/') && !rows.ends_with(' ') =>
        {
            (rows, side.parse().ok())
        }
        _ => (text, None),
    }
}

/// Reads the written form, in one pass since batches are made of it. Any other text gives `None`,
/// and so does a flaw, which the general reader is better at explaining.
pub(super) fn read(
    text: &str,
    wanted: Option<Shape>,
) -> Result<Option<(Shape, Stones)>, NotationError> {
    let mut stones = Vec::with_capacity(text.len());
    // How many cells a row, a layer and a cube have, once the first has ended.
    let mut spans = [0; 3];
    let mut slashes = 0;
    for byte in text.trim_ascii().bytes() {
        let stone = match byte {
            b'x' | b'X' => Some(Side::X),
            b'o' | b'O' => Some(Side::O),
            b'.' => None,
            b'/' if slashes < spans.len() && !stones.is_empty() => {
                if spans[slashes] == 0 {
                    spans[slashes] = stones.len();
                }
                slashes += 1;
                continue;
            }
            _ => return Ok(None),
        };
        let ended = spans
            .iter()
            .take_while(|&&span| span > 0 && stones.len().is_multiple_of(span));
        if ended.count() != std::mem::take(&mut slashes) {
            return Ok(None);
        }
        stones.push(stone);
    }
    let (mut sides, mut inner) = (Vec::with_capacity(Shape::MAX_AXES), 1);
    for span in spans
        .into_iter()
        .chain([stones.len()])
        .filter(|&span| span > 0)
    {
        if !span.is_multiple_of(inner) || slashes > 0 {
            return Ok(None);
        }
        sides.push(span / inner);
        inner = span;
    }
    let shape = match (&*sides, wanted) {
        (&[count], Some(wanted)) if count == wanted.cell_count() => wanted,
        (&[count], None) if count > 4 && count.isqrt().pow(2) == count => {
            Shape::new(&[count.isqrt(); 2])?
        }
        ([] | [_], _) => return Ok(None),
        (sides, None) => Shape::new(sides)?,
        (sides, Some(wanted)) => {
            // The written form cannot show last axes of one cell.
            let found = Shape::new(sides)?;
            if (0..Shape::MAX_AXES).any(|axis| found.side(axis) != wanted.side(axis)) {
                return Err(NotationError::contradiction(found, wanted));
            }
            wanted
        }
    };
    Ok(Some((shape, stones)))
}
