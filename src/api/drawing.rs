//! A position as the page draws it.

use serde::Serialize;

use crate::game::{Foul, Position, Side};
use crate::notation::{Names, RowsFrom};

/// All that it takes to draw a position without knowing the rules.
#[derive(Serialize)]
pub struct Drawing {
    position: String,
    turn: Side,
    #[serde(skip_serializing_if = "RowsFrom::is_top")]
    rows_from: RowsFrom,
    over: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    foul: Option<Foul>,
    cells: Vec<CellJson>,
    lines: Vec<LineJson>,
}

#[derive(Serialize)]
struct CellJson {
    name: String,
    stone: Option<Side>,
    playable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    foul: Option<Foul>,
}

#[derive(Serialize)]
struct LineJson {
    cells: Vec<usize>,
    sum: i8,
    complete: bool,
}

impl Drawing {
    /// A game can be over in an open position, if it is `resigned`.
    pub fn of(position: &Position, names: Names, resigned: bool) -> Drawing {
        let (game, moves) = (position.game(), Vec::from_iter(position.moves()));
        let completed = Vec::from_iter(position.completed_lines());
        let cells = game.shape().cells().map(|cell| CellJson {
            name: names.cell(cell),
            stone: position.stone(cell),
            playable: !resigned && moves.contains(&cell),
            foul: position.foul_at(cell).filter(|_| !resigned),
        });
        let sums = game.lines().zip(position.line_sums());
        let lines = sums.map(|(line, &sum)| LineJson {
            cells: line.iter().map(|cell| cell.index()).collect(),
            sum,
            complete: completed.contains(&line),
        });
        Drawing {
            position: position.to_string(),
            turn: position.turn(),
            rows_from: names.rows_from(),
            over: resigned || position.outcome().is_some(),
            foul: position.foul(),
            cells: cells.collect(),
            lines: lines.collect(),
        }
    }
}
