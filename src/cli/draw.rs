//! A board drawn as text, with a label in any empty cell. Cubes are layers side by side.

use anstyle::{AnsiColor, Style};
use linesum::{Cell, MoveValue, Outcome, Position, Shape, Side, Value};

/// Layers that would pass this column go below instead.
const PAGE_WIDTH: usize = 80;
const LAYER_GAP: &str = "    ";

/// What the labels of [`board_with_values`] mean.
pub const LEGEND: &str =
    "W5: wins in 5 plies   L4: loses in 4   W≤9: wins within 9   =: draws   ?: unknown";

/// What a cell shows.
pub struct Label {
    /// A few characters, with no spaces.
    pub text: String,
    /// Their colour and weight.
    pub style: Style,
}

impl Label {
    /// A move's value as `mover` sees it: see [`LEGEND`].
    pub fn of_value(value: Value, mover: Side) -> Label {
        let distance = match (value.plies(), value.plies_at_most()) {
            (Some(plies), _) => plies.to_string(),
            (None, Some(bound)) => format!("≤{bound}"),
            (None, None) => String::new(),
        };
        let (text, colour) = match value.result() {
            Some(Outcome::Win(side)) if side == mover => (format!("W{distance}"), AnsiColor::Green),
            Some(Outcome::Win(_)) => (format!("L{distance}"), AnsiColor::Red),
            Some(Outcome::Draw) => ("=".into(), AnsiColor::Yellow),
            None => ("?".into(), AnsiColor::BrightBlack),
        };
        let style = colour.on_default();
        Label { text, style }
    }

    fn of_stone(stone: Option<Side>) -> Label {
        let (text, style) = match stone {
            Some(Side::X) => ("X", AnsiColor::Cyan.on_default().bold()),
            Some(Side::O) => ("O", AnsiColor::Magenta.on_default().bold()),
            None => (".", Style::new().dimmed()),
        };
        let text = text.into();
        Label { text, style }
    }
}

/// The position with each of these moves' values in its cell.
pub fn board_with_values(position: &Position, moves: &[MoveValue]) -> String {
    board(position, |cell| {
        let value = moves.iter().find(|m| m.cell == cell)?.value;
        Some(Label::of_value(value, position.turn()))
    })
}

/// The position as styled lines for [`output::text`](super::output::text), each with its line
/// end. `label` is asked about every empty cell.
pub fn board(position: &Position, label: impl Fn(Cell) -> Option<Label>) -> String {
    let shape = position.game().shape();
    let mut labels: Vec<Label> = (shape.cells())
        .map(|cell| match position.stone(cell) {
            None => label(cell).unwrap_or_else(|| Label::of_stone(None)),
            stone => Label::of_stone(stone),
        })
        .collect();
    for cell in position.completed_lines().flatten() {
        let style = &mut labels[cell.index()].style;
        *style = style.underline();
    }
    let page = Page::new(shape, labels);
    let layers: Vec<usize> = (0..shape.side(2) * shape.side(3)).collect();
    let abreast = (PAGE_WIDTH + LAYER_GAP.len()) / (page.layer_width() + LAYER_GAP.len());
    let bands = layers
        .chunks(shape.side(2))
        .flat_map(|cube| cube.chunks(abreast.max(1)));
    let bands: Vec<String> = bands.map(|band| page.band(band)).collect();
    bands.join("\n")
}

/// A board's labels, and the widths that line them up.
struct Page {
    shape: Shape,
    labels: Vec<Label>,
    columns: Vec<String>,
    cell_width: usize,
    margin: usize,
}

impl Page {
    fn new(shape: Shape, labels: Vec<Label>) -> Page {
        let letters = |cell| {
            shape
                .cell_name(cell)
                .replace(|c: char| !c.is_alphabetic(), "")
        };
        let columns: Vec<String> = shape.cells().take(shape.side(0)).map(letters).collect();
        let texts = labels.iter().map(|label| &label.text).chain(&columns);
        let widest = texts.map(|text| text.chars().count()).max().unwrap_or(1);
        Page {
            shape,
            labels,
            columns,
            cell_width: widest + if shape.side(0) <= 10 { 2 } else { 1 },
            margin: shape.side(1).to_string().len(),
        }
    }

    fn layer_width(&self) -> usize {
        self.margin + self.cell_width * self.shape.side(0)
    }

    /// These layers side by side, under their titles and column letters.
    fn band(&self, layers: &[usize]) -> String {
        let line = |part: &dyn Fn(usize) -> String| {
            let parts: Vec<String> = layers.iter().map(|&layer| part(layer)).collect();
            format!("{}\n", parts.join(LAYER_GAP).trim_end())
        };
        let mut text = String::new();
        if self.shape.sides().len() > 2 {
            text += &line(&|layer| self.title(layer));
        }
        text += &line(&|_| self.letters());
        for row in 0..self.shape.side(1) {
            text += &line(&|layer| self.row(layer, row));
        }
        text
    }

    /// The end of the names of a layer's cells, as in `:2`.
    fn title(&self, layer: usize) -> String {
        let depth = self.shape.side(2);
        let mut title = format!(":{}", layer % depth + 1);
        if self.shape.sides().len() > 3 {
            title += &format!(":{}", layer / depth + 1);
        }
        format!("{title:0$}", self.layer_width())
    }

    fn letters(&self) -> String {
        let (width, dim) = (self.cell_width, Style::new().dimmed());
        let letters: String = self
            .columns
            .iter()
            .map(|c| format!("{c:>width$}"))
            .collect();
        format!("{:1$}{dim}{letters}{dim:#}", "", self.margin)
    }

    fn row(&self, layer: usize, row: usize) -> String {
        let (width, dim) = (self.cell_width, Style::new().dimmed());
        let first = (layer * self.shape.side(1) + row) * self.shape.side(0);
        let mut line = format!("{dim}{:>1$}{dim:#}", row + 1, self.margin);
        for Label { text, style } in &self.labels[first..][..self.shape.side(0)] {
            let padding = width - text.chars().count();
            line += &format!("{:padding$}{style}{text}{style:#}", "");
        }
        line
    }
}
