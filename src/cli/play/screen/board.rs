//! The board on the screen: its stones, its marks and the names of its rows and columns.

use anstyle::{AnsiColor, Style};
use linesum::{Cell, MoveValue, Position, Side};

use super::canvas::{Canvas, at};
use super::layout::Layout;
use crate::cli::draw::Label;
use crate::cli::play::command;

pub const DIM: Style = Style::new().dimmed();
const LARGE_X: [&str; 3] = ["▀▄ ▄▀", "  █  ", "▄▀ ▀▄"];
const LARGE_O: [&str; 3] = ["▄▀▀▀▄", "█   █", "▀▄▄▄▀"];

pub fn colour(side: Side) -> Style {
    match side {
        Side::X => AnsiColor::Cyan.on_default().bold(),
        Side::O => AnsiColor::Magenta.on_default().bold(),
    }
}

/// A position and all that is marked on it. Every mark can be told without colour.
pub struct Board<'a> {
    pub position: &'a Position,
    pub last: Option<Cell>,
    pub cursor: Option<Cell>,
    /// Values to show in empty cells, as `mover` sees them.
    pub values: &'a [MoveValue],
    pub mover: Side,
    pub is_numbered: bool,
}

impl Board<'_> {
    pub fn draw(&self, layout: &Layout) -> Canvas {
        let mut canvas = Canvas::new(layout.board());
        let completed: Vec<Cell> = self.position.completed_lines().flatten().copied().collect();
        for cell in layout.shape.cells() {
            draw_names(&mut canvas, layout, cell);
            if layout.rule > 0 {
                draw_rules(&mut canvas, layout, cell);
            }
            self.draw_cell(&mut canvas, layout, cell, completed.contains(&cell));
        }
        canvas
    }

    fn draw_cell(&self, canvas: &mut Canvas, layout: &Layout, cell: Cell, is_in_line: bool) {
        let (width, stone) = (layout.cell.x, self.position.stone(cell));
        let Label { text, mut style } = self.label(cell, width);
        let is_last = self.last == Some(cell);
        let (open, close) = match (is_last, is_in_line) {
            (true, _) => ("[", "]"),
            (false, true) => ("*", "*"),
            (false, false) => ("", ""),
        };
        if self.cursor == Some(cell) || is_in_line {
            style = style.effects(anstyle::Effects::INVERT);
        }
        if is_last && width < 3 {
            style = style.underline();
        }
        let rows = match (layout.cell.y, stone) {
            (1, _) => vec![text.as_str()],
            (_, Some(Side::X)) => LARGE_X.to_vec(),
            (_, Some(Side::O)) => LARGE_O.to_vec(),
            (_, None) => vec!["", &text, ""],
        };
        for (y, row) in rows.into_iter().enumerate() {
            let marked = match (y == layout.cell.y / 2, width) {
                (false, _) | (_, ..3) => row.to_owned(),
                (true, 9..) => format!("{open} {row} {close}"),
                (true, _) => format!("{open}{row}{close}"),
            };
            canvas.write(
                layout.place(cell) + at(0, y),
                &centred(&marked, width),
                style,
            );
        }
    }

    /// What a cell shows, in fewer characters than its width.
    fn label(&self, cell: Cell, width: usize) -> Label {
        if let Some(side) = self.position.stone(cell) {
            let (text, style) = (side.to_string(), colour(side));
            return Label { text, style };
        } else if let Some(known) = self.values.iter().find(|m| m.cell == cell) {
            let mut label = Label::of_value(known.value, self.mover);
            if label.text.chars().count() >= width {
                label.text.truncate(1);
            }
            return label;
        }
        let number = command::number(self.position, cell).filter(|_| self.is_numbered);
        let text = number
            .map(|n| n.to_string())
            .filter(|text| text.len() < width);
        let text = text.unwrap_or_else(|| "·".into());
        Label { text, style: DIM }
    }
}

/// Leans to the right, so that a single mark keeps its column when it gets brackets.
fn centred(text: &str, width: usize) -> String {
    let indent = width.saturating_sub(text.chars().count()).div_ceil(2);
    format!("{:width$}", " ".repeat(indent) + text)
}

/// The column's letters above a top cell, the row's number beside a left one, and a layer's title.
fn draw_names(canvas: &mut Canvas, layout: &Layout, cell: Cell) {
    let [column, row, ..] = layout.shape.coordinates(cell);
    let (name, place, margin) = (
        layout.shape.cell_name(cell),
        layout.place(cell),
        layout.margin(),
    );
    let corner = at(place.x - layout.rule, place.y - layout.rule);
    if row == 0 {
        let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
        canvas.write(
            at(place.x, corner.y - 1),
            &centred(&letters, layout.cell.x),
            DIM,
        );
    }
    if column == 0 {
        let number = format!("{:>1$}", row + 1, margin.x - layout.rule);
        canvas.write(
            at(corner.x - margin.x, place.y + layout.cell.y / 2),
            &number,
            DIM,
        );
    }
    if let (0, 0, Some(colon)) = (column, row, name.find(':')) {
        canvas.write(
            at(corner.x - margin.x, corner.y - 2),
            &name[colon..],
            Style::new(),
        );
    }
}

/// The box around a cell. Neighbours draw the same rule between them.
fn draw_rules(canvas: &mut Canvas, layout: &Layout, cell: Cell) {
    const JOINTS: [[char; 3]; 3] = [['┌', '┬', '┐'], ['├', '┼', '┤'], ['└', '┴', '┘']];
    let coordinates = layout.shape.coordinates(cell);
    let kind = |axis: usize, far: usize| match coordinates[axis] + far {
        0 => 0,
        edge => 1 + usize::from(edge == layout.shape.side(axis)),
    };
    let (place, pitch) = (layout.place(cell), layout.pitch());
    let corner = at(place.x - 1, place.y - 1);
    for far in [0, 1] {
        let [left, right] = [0, 1].map(|side| JOINTS[kind(1, far)][kind(0, side)]);
        let rule = format!("{left}{}{right}", "─".repeat(layout.cell.x));
        canvas.write(corner + at(0, far * pitch.y), &rule, DIM);
        for y in 1..pitch.y {
            canvas.write(corner + at(far * pitch.x, y), "│", DIM);
        }
    }
}
