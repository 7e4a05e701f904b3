//! A board drawn as text, with a label in any empty cell. Cubes are layers side by side.

use std::collections::HashMap;

use anstyle::{AnsiColor, Effects, Style};
use linesum::{Candidate, Cell, Foul, Names, Outcome, Position, Shape, Side, Solution, Value};

use super::estimates::percent;

/// Layers that would pass this column go below instead.
const PAGE_WIDTH: usize = 80;
const LAYER_GAP: &str = "    ";

/// What the labels of [`board_with_values`] mean.
pub const LEGEND: &str =
    "W5: wins in 5 plies  W≤9: within 9  W?: wins  L4: loses  =: draws  ?: unknown";

/// What a cell shows.
#[derive(Default)]
pub struct Label {
    /// A few characters, with no spaces.
    pub text: String,
    /// Their colour and weight.
    pub style: Style,
}

impl Label {
    /// A move's value, as the side that makes it in the position `before` sees it: see [`LEGEND`].
    pub fn of_value(value: Value, before: &Position) -> Label {
        let colour = match value.result() {
            Some(Outcome::Win(side)) if side == before.turn() => AnsiColor::Green,
            Some(Outcome::Win(_)) => AnsiColor::Red,
            Some(Outcome::Draw) => AnsiColor::Yellow,
            None => AnsiColor::BrightBlack,
        };
        let (text, style) = (value.label(before), colour.on_default());
        Label { text, style }
    }

    /// `!33`, `!44` or `!6`, if renju forbids the move.
    pub fn of_foul(position: &Position, cell: Cell) -> Option<Label> {
        let text = match position.foul_at(cell)? {
            Foul::DoubleThree => "!33",
            Foul::DoubleFour => "!44",
            Foul::Overline => "!6",
        };
        let (text, style) = (text.into(), AnsiColor::Red.on_default().bold());
        Some(Label { text, style })
    }

    /// A candidate's chance, as in `63%`, if the cell is one.
    pub fn of_candidate(candidates: &[Candidate], cell: Cell) -> Option<Label> {
        let text = percent(candidates.iter().find(|c| c.cell == cell)?.chance);
        let style = AnsiColor::Blue.on_default().italic();
        Some(Label { text, style })
    }

    /// The numbered stone, as in `X1`, if the cell is among these moves from the position.
    pub fn of_move(position: &Position, moves: &[Cell], cell: Cell) -> Option<Label> {
        let index = moves.iter().position(|&played| played == cell)?;
        let side = if index % 2 == 0 {
            position.turn()
        } else {
            !position.turn()
        };
        let Label { text, style } = Label::of_stone(Some(side));
        Some(Label {
            text: format!("{text}{}", index + 1),
            style: style.effects(Effects::new()),
        })
    }

    /// Text that stays in the background.
    pub fn dim(text: &str) -> Label {
        let (text, style) = (text.into(), Style::new().dimmed());
        Label { text, style }
    }

    fn styled(&self) -> String {
        match self {
            Label { text, .. } if text.is_empty() => String::new(),
            Label { text, style } => format!("{style}{text}{style:#}"),
        }
    }

    /// A stone, or the dot of an empty cell.
    pub fn of_stone(stone: Option<Side>) -> Label {
        let (text, style) = match stone {
            Some(Side::X) => ("X", AnsiColor::Cyan.on_default().bold()),
            Some(Side::O) => ("O", AnsiColor::Magenta.on_default().bold()),
            None => (".", Style::new().dimmed()),
        };
        let text = text.into();
        Label { text, style }
    }
}

/// The position with a solution's candidates, and the values of its moves or else of its best one.
pub fn board_with_values(solution: &Solution, names: Names) -> String {
    let position = &solution.position;
    board(position, names, |cell| {
        let value = match &solution.moves {
            Some(moves) => moves.iter().find(|m| m.cell == cell).map(|m| m.value),
            None => (solution.best == Some(cell)).then_some(solution.value),
        };
        let proven = value.filter(|value| value.result().is_some());
        let candidate = Label::of_candidate(&solution.candidates, cell);
        (candidate.filter(|_| proven.is_none())).or_else(|| Some(Label::of_value(value?, position)))
    })
}

/// The position as styled lines for [`output::text`](super::output::text), each with its line
/// end. `label` is asked about every empty cell that is not forbidden.
pub fn board(position: &Position, names: Names, label: impl Fn(Cell) -> Option<Label>) -> String {
    let label = |cell| Label::of_foul(position, cell).or_else(|| label(cell));
    Page::new(position, names, label).text()
}

/// As in `h8 (a double three), j9 (an overline)`, if any move is forbidden.
pub fn forbidden(position: &Position, names: Names) -> Option<String> {
    let moves = (position.forbidden()).map(|(cell, foul)| format!("{} ({foul})", names.cell(cell)));
    Some(Vec::from_iter(moves).join(", ")).filter(|list| !list.is_empty())
}

/// The position with these moves as numbered stones, and a `*` before each cell of these lines.
pub fn line_of_play(
    position: &Position,
    names: Names,
    moves: &[Cell],
    lines: &[Vec<Cell>],
) -> String {
    let mut page = Page::new(position, names, |cell| {
        Label::of_move(position, moves, cell)
    });
    for (cell, label) in page.shape.cells().zip(&mut page.labels) {
        if lines.iter().any(|line| line.contains(&cell)) {
            label.text.insert(0, '*');
            label.style = label.style.underline();
        }
    }
    page.text()
}

/// A place on a layer or just outside it: its layer, its column and its row.
pub type Spot = (usize, isize, isize);

/// The position with these labels around its layers.
pub fn board_with_edges(
    position: &Position,
    names: Names,
    mut edges: HashMap<Spot, Label>,
) -> String {
    let mut page = Page::new(position, names, |_| None);
    let span = |places: Vec<isize>, count: usize| {
        let last = places.iter().fold(count as isize - 1, |a, &b| a.max(b));
        places.iter().fold(0, |a, &b| a.min(b))..=last
    };
    let (width, height) = (page.columns.len(), page.rows.len());
    let across = span(edges.keys().map(|spot| spot.1).collect(), width);
    let down = span(edges.keys().map(|spot| spot.2).collect(), height);
    for (index, label) in page.labels.drain(..).enumerate() {
        let (x, y) = (index % width, index / width % height);
        edges.insert((index / (width * height), x as isize, y as isize), label);
    }
    for layer in 0..page.layer_count() {
        let spots = (down.clone()).flat_map(|y| across.clone().map(move |x| (layer, x, y)));
        page.labels
            .extend(spots.map(|spot| edges.remove(&spot).unwrap_or_default()));
    }
    let name =
        |names: &[String], index: isize| names.get(index as usize).cloned().unwrap_or_default();
    page.columns = across.map(|x| name(&page.columns, x)).collect();
    page.rows = down.map(|y| name(&page.rows, y)).collect();
    page.text()
}

/// A board's labels in reading order, and the names of their columns and rows.
struct Page {
    shape: Shape,
    labels: Vec<Label>,
    columns: Vec<String>,
    rows: Vec<String>,
}

impl Page {
    fn new(position: &Position, names: Names, label: impl Fn(Cell) -> Option<Label>) -> Page {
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
        let letters = |cell| names.cell(cell).replace(|c: char| !c.is_alphabetic(), "");
        let leftmost = shape.cells().step_by(shape.side(0)).take(shape.side(1));
        Page {
            shape,
            labels,
            columns: shape.cells().take(shape.side(0)).map(letters).collect(),
            rows: leftmost.map(|cell| names.row(cell).to_string()).collect(),
        }
    }

    fn layer_count(&self) -> usize {
        self.shape.side(2) * self.shape.side(3)
    }

    fn text(&self) -> String {
        let texts = self
            .labels
            .iter()
            .map(|label| &label.text)
            .chain(&self.columns);
        let widest = texts.map(|text| text.chars().count()).max().unwrap_or(1);
        let cell = widest + if self.shape.side(0) <= 10 { 2 } else { 1 };
        let margin = self.shape.side(1).to_string().len();
        let widths = Widths {
            cell,
            margin,
            layer: margin + cell * self.columns.len(),
        };
        let layers: Vec<usize> = (0..self.layer_count()).collect();
        let abreast = (PAGE_WIDTH + LAYER_GAP.len()) / (widths.layer + LAYER_GAP.len());
        let cubes = layers.chunks(self.shape.side(2));
        let bands = cubes.flat_map(|cube| cube.chunks(abreast.max(1)));
        Vec::from_iter(bands.map(|band| self.band(band, &widths))).join("\n")
    }

    /// These layers side by side, under their titles and column letters.
    fn band(&self, layers: &[usize], widths: &Widths) -> String {
        let line = |part: &dyn Fn(usize) -> String| {
            let parts: Vec<String> = layers.iter().map(|&layer| part(layer)).collect();
            format!("{}\n", parts.join(LAYER_GAP).trim_end())
        };
        let mut text = String::new();
        if self.shape.sides().len() > 2 {
            text += &line(&|layer| format!("{:1$}", self.title(layer), widths.layer));
        }
        let letters = self.columns.iter().map(|letters| Label::dim(letters));
        let letters = Vec::from_iter(letters);
        text += &line(&|_| widths.row("", &letters));
        for (y, number) in self.rows.iter().enumerate() {
            let first = |layer| (layer * self.rows.len() + y) * self.columns.len();
            text +=
                &line(&|layer| widths.row(number, &self.labels[first(layer)..][..letters.len()]));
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
        title
    }
}

/// The widths that line a page up.
struct Widths {
    cell: usize,
    margin: usize,
    layer: usize,
}

impl Widths {
    fn row(&self, number: &str, labels: &[Label]) -> String {
        let mut line =
            format!("{:1$}", "", self.margin - number.len()) + &Label::dim(number).styled();
        for label in labels {
            let padding = self.cell - label.text.chars().count();
            line += &format!("{:padding$}{}", "", label.styled());
        }
        line
    }
}
