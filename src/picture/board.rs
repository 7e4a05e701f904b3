//! A board and all that is marked on it. Layers stand side by side.

use super::figure::{At, FAINT, Figure, Font, GAP, INK, circle, short, strokes};
use super::look::Look;
use super::sums;
use crate::game::{Cell, Foul, Position, Side};
use crate::notation::Names;

pub(super) const GOOD: &str = "#116b3c";
pub(super) const BAD: &str = "#b3233a";
/// Layers that would pass this width go below instead.
const WIDEST: f32 = 800.0;

/// A few characters in an empty cell.
pub(super) struct Label {
    pub cell: Cell,
    pub text: String,
    pub colour: &'static str,
}

pub(super) struct Board<'a> {
    position: &'a Position,
    /// Without names there are no coordinates, and no words.
    names: Option<Names>,
    pub look: Look,
    /// A cell's side, in pixels.
    pub size: f32,
    pub labels: Vec<Label>,
    /// Empty cells to draw a ring in.
    pub rings: Vec<Cell>,
    /// A stone of the position, and the sign on it.
    pub signed: Option<(Cell, &'a str)>,
    /// Moves from the position, as numbered stones. An illegal one ends them.
    pub line: &'a [Cell],
    /// Lines to put a band behind, beside those that are complete.
    pub at_stake: &'a [Vec<Cell>],
    pub pairs: &'a [[Cell; 2]],
    /// If there are any, all other stones are pale.
    pub fresh: &'a [Cell],
    pub has_sums: bool,
}

impl<'a> Board<'a> {
    pub fn new(position: &'a Position, names: impl Into<Option<Names>>) -> Board<'a> {
        let (look, shape) = (Look::of(position.game()), position.game().shape());
        let largest = if shape.sides().len() > 2 { 38.0 } else { 72.0 };
        Board {
            position,
            names: names.into(),
            look,
            size: (336.0 / shape.side(0).max(shape.side(1)) as f32).clamp(30.0, largest),
            labels: Vec::new(),
            rings: Vec::new(),
            signed: None,
            line: &[],
            at_stake: &[],
            pairs: &[],
            fresh: &[],
            has_sums: false,
        }
    }

    pub fn figure(&self) -> Figure {
        let (shape, mut end) = (self.position.game().shape(), self.position.clone());
        let line = Vec::from_iter((self.line.iter().copied()).take_while(|&c| end.play(c).is_ok()));
        let mut figure = Figure::default();
        for first in shape.cells().step_by(shape.side(0) * shape.side(1)) {
            let (x, y) = self.corner(first);
            figure.place(
                self.look.surface([shape.side(0), shape.side(1)], self.size),
                (x, y),
            );
            self.draw_coordinates(&mut figure, first);
        }
        let stakes = self.at_stake.iter().map(Vec::as_slice);
        self.draw_bands(&mut figure, end.completed_lines().chain(stakes));
        self.draw_pairs(&mut figure);
        for cell in shape.cells() {
            match end.stone(cell) {
                Some(side) => self.draw_piece(&mut figure, cell, side, &line),
                None => self.draw_label(&mut figure, cell, line.is_empty()),
            }
        }
        if self.has_sums {
            sums::draw(&mut figure, self.position, self.size, |cell| {
                self.centre(cell)
            });
            figure.width += self.rim();
            figure.height += self.rim();
        }
        figure
            .words
            .extend(self.names.map(|names| self.words(names, &line)));
        figure
    }

    /// The room for line sums on each side of a layer.
    pub fn rim(&self) -> f32 {
        if self.has_sums {
            sums::rim(self.size)
        } else {
            0.0
        }
    }

    /// The top left corner of a cell's layer.
    fn corner(&self, cell: Cell) -> At {
        let shape = self.position.game().shape();
        let (ruler, gap) = if self.names.is_some() {
            (20.0, GAP)
        } else {
            (0.0, 4.0)
        };
        let title = if shape.sides().len() > 2 { ruler } else { 0.0 };
        let pitch = |axis| shape.side(axis) as f32 * self.size + ruler + 2.0 * self.rim() + gap;
        let abreast = ((WIDEST + gap) / pitch(0)).clamp(1.0, shape.side(2) as f32) as usize;
        let [_, _, layer, cube] = shape.coordinates(cell);
        let row = cube * shape.side(2).div_ceil(abreast) + layer / abreast;
        (
            (layer % abreast) as f32 * pitch(0) + ruler + self.rim(),
            row as f32 * (pitch(1) + title) + title + ruler + self.rim(),
        )
    }

    fn centre(&self, cell: Cell) -> At {
        let ((left, top), [x, y, ..]) = (self.corner(cell), self.coordinates(cell));
        let along = |index: usize| (index as f32 + 0.5) * self.size;
        (left + along(x), top + along(y))
    }

    fn coordinates(&self, cell: Cell) -> [usize; 4] {
        self.position.game().shape().coordinates(cell)
    }

    /// The letters, numbers and title of the layer that starts at `first`.
    fn draw_coordinates(&self, figure: &mut Figure, first: Cell) {
        let Some(names) = self.names else { return };
        let (shape, font) = (self.position.game().shape(), Font::new(12.0, FAINT));
        let ((left, top), away) = (self.corner(first), 10.0 + self.rim());
        let layer = || shape.cells().skip(first.index());
        for cell in layer().take(shape.side(0)) {
            let letters = names.cell(cell).replace(|c: char| !c.is_alphabetic(), "");
            figure.add(font.text(&letters, (self.centre(cell).0, top - away), "middle"));
        }
        for cell in layer().step_by(shape.side(0)).take(shape.side(1)) {
            let number = names.row(cell).to_string();
            figure.add(font.text(&number, (left - away, self.centre(cell).1), "middle"));
        }
        if let Some((_, layer)) = names.cell(first).split_once(':') {
            let title = format!("Layer {layer}");
            figure.add(font.bold().text(&title, (left, top - away - 18.0), "start"));
        }
    }

    /// Whether a stroke may join two cells: they are near each other on one layer.
    fn are_neighbours(&self, a: Cell, b: Cell) -> bool {
        let [a, b] = [a, b].map(|cell| self.coordinates(cell));
        a[2..] == b[2..] && a[0].abs_diff(b[0]) <= 1 && a[1].abs_diff(b[1]) <= 1
    }

    /// A band breaks where its line wraps or changes layer.
    fn draw_bands<'l>(&self, figure: &mut Figure, lines: impl Iterator<Item = &'l [Cell]>) {
        let runs = lines.flat_map(|line| line.chunk_by(|&a, &b| self.are_neighbours(a, b)));
        let ends =
            Vec::from_iter(runs.map(|run| [run[0], run[run.len() - 1]].map(|c| self.centre(c))));
        let (colour, width) = self.look.band();
        if !ends.is_empty() {
            figure.add(strokes(ends, colour, width * self.size));
        }
    }

    /// Neighbours are joined, and the cells of any other pair share a number.
    fn draw_pairs(&self, figure: &mut Figure) {
        let (near, far): (Vec<[Cell; 2]>, Vec<_>) = self
            .pairs
            .iter()
            .partition(|&&[a, b]| self.are_neighbours(a, b));
        if !near.is_empty() {
            let ends = near.iter().map(|pair| pair.map(|cell| self.centre(cell)));
            figure.add(strokes(ends, INK, 0.09 * self.size));
        }
        for &cell in near.as_flattened() {
            figure.add(circle(self.centre(cell), 0.15 * self.size, INK));
        }
        for (pair, number) in far.iter().zip(1..) {
            for at in pair.map(|cell| self.centre(cell)) {
                figure.add(circle(at, 0.3 * self.size, self.look.ground()).set("stroke", INK));
                let font = Font::new(0.34 * self.size, INK).bold();
                figure.add(font.text(&number.to_string(), at, "middle"));
            }
        }
    }

    fn draw_piece(&self, figure: &mut Figure, cell: Cell, side: Side, line: &[Cell]) {
        let number = line.iter().position(|&played| played == cell);
        let sign = self.signed.filter(|signed| signed.0 == cell);
        let text = number.map(|index| (index + 1).to_string());
        let text = text.as_deref().or(sign.map(|sign| sign.1));
        let piece = (self.look).piece(side, self.centre(cell), self.size, text.unwrap_or_default());
        let is_pale = !self.fresh.is_empty() && !self.fresh.contains(&cell);
        figure.merge(piece, is_pale);
    }

    fn draw_label(&self, figure: &mut Figure, cell: Cell, shows_fouls: bool) {
        let (at, has_ring) = (self.centre(cell), self.rings.contains(&cell));
        let foul = self.position.foul_at(cell).filter(|_| shows_fouls);
        let foul = foul.map(|foul| match foul {
            Foul::DoubleThree => ("!33", BAD),
            Foul::DoubleFour => ("!44", BAD),
            Foul::Overline => ("!6", BAD),
        });
        let label = self.labels.iter().find(|label| label.cell == cell);
        let label = foul.or(label.map(|label| (&*label.text, label.colour)));
        if label.is_some() && self.look == Look::Stones {
            figure.add(circle(at, 0.42 * self.size, self.look.ground()));
        }
        if has_ring {
            let ring = circle(at, 0.42 * self.size, "none").set("stroke", GOOD);
            figure.add(ring.set("stroke-width", short((self.size / 20.0).max(2.0))));
        }
        if let Some((text, colour)) = label {
            let size = (1.25 * self.size / text.chars().count().max(3) as f32).min(19.0);
            let font = Font::new(size, colour);
            let font = if colour == GOOD || has_ring {
                font.bold()
            } else {
                font
            };
            figure.add(font.text(text, at, "middle"));
        }
    }

    fn words(&self, names: Names, line: &[Cell]) -> String {
        let list = |cells: &[Cell]| names.list(cells);
        let stones = |side| list(&Vec::from_iter(self.position.stones(side).cells()));
        let label = |label: &Label| format!("{} {}", names.cell(label.cell), label.text);
        let forbidden = Vec::from_iter(self.position.forbidden().map(|(cell, _)| cell));
        let parts = [
            ("X on", stones(Side::X)),
            ("O on", stones(Side::O)),
            ("Forbidden:", list(&forbidden)),
            (
                "Labels:",
                Vec::from_iter(self.labels.iter().map(label)).join(", "),
            ),
            ("Ringed:", list(&self.rings)),
            ("Numbered moves:", list(line)),
            (
                "Pairs:",
                Vec::from_iter(self.pairs.iter().map(|pair| list(pair))).join(", "),
            ),
        ];
        let said = parts.iter().filter(|(_, text)| !text.is_empty());
        let said = String::from_iter(said.map(|(title, text)| format!(" {title} {text}.")));
        format!("A {} board.{said}", self.position.game().shape())
    }
}
