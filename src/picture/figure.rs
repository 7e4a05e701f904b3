//! A part of a picture: its shapes, its size, and the same in words.

use svg::node::element::{Circle, Element, Group, Path, Rectangle};
use svg::{Document, Node};

use super::Picture;

pub(super) const INK: &str = "#1e2330";
pub(super) const FAINT: &str = "#5d6372";
pub(super) const RULE: &str = "#c9c9c9";
pub(super) const PAPER: &str = "#fff";

pub(super) const GAP: f32 = 20.0;
const MARGIN: f32 = 20.0;
/// No font is embedded, so text is measured by a generous mean width, in font sizes.
const LETTER_WIDTH: f32 = 0.53;
const LEADING: f32 = 1.4;

/// Rightward and downward, in pixels.
pub(super) type At = (f32, f32);

#[derive(Clone, Default)]
pub(super) struct Figure {
    pub width: f32,
    pub height: f32,
    pub shapes: Group,
    /// The text alternative, in sentences.
    pub words: Vec<String>,
}

/// The size and colour of text.
#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f32,
    pub colour: &'static str,
    pub is_bold: bool,
}

impl Font {
    pub const TITLE: Font = Font::new(17.0, INK).bold();
    pub const HEADING: Font = Font::new(14.0, INK).bold();
    pub const BODY: Font = Font::new(13.0, INK);
    pub const NOTE: Font = Font::new(11.5, FAINT);

    pub const fn new(size: f32, colour: &'static str) -> Font {
        Font {
            size,
            colour,
            is_bold: false,
        }
    }

    pub const fn bold(self) -> Font {
        let is_bold = true;
        Font { is_bold, ..self }
    }

    pub fn width(self, text: &str) -> f32 {
        let weight = if self.is_bold { 1.1 } else { 1.0 };
        text.chars().count() as f32 * self.size * LETTER_WIDTH * weight
    }

    /// One line, whose `start`, `middle` or `end` is at this place.
    pub fn text(self, text: &str, (x, y): At, anchor: &str) -> Element {
        let mut element = holding("text", text);
        element.assign("x", short(x));
        element.assign("y", short(y + 0.35 * self.size));
        element.assign("font-size", short(self.size));
        element.assign("fill", self.colour);
        element.assign("text-anchor", anchor);
        if self.is_bold {
            element.assign("font-weight", "bold");
        }
        element
    }

    /// Text that is wrapped to this width.
    pub fn paragraph(self, text: &str, width: f32) -> Figure {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(word) < width => {
                    line.extend([" ", word])
                }
                _ => lines.push(word.into()),
            }
        }
        let (mut figure, leading) = (Figure::default(), LEADING * self.size);
        for line in &lines {
            figure.add(self.text(line, (0.0, figure.height + leading / 2.0), "start"));
            figure.width = figure.width.max(self.width(line));
            figure.height += leading;
        }
        figure
            .words
            .extend((!lines.is_empty()).then(|| text.into()));
        figure
    }
}

impl Figure {
    pub fn sized(width: f32, height: f32) -> Figure {
        Figure {
            width,
            height,
            ..Figure::default()
        }
    }

    pub fn add(&mut self, shape: impl Node) {
        self.shapes.append(shape);
    }

    /// Adds another figure with its top left corner here, and grows to hold it.
    pub fn place(&mut self, other: Figure, (x, y): At) {
        self.width = self.width.max(x + other.width);
        self.height = self.height.max(y + other.height);
        let shift = format!("translate({} {})", short(x), short(y));
        self.add(other.shapes.set("transform", shift));
        self.words.extend(other.words);
    }

    /// Adds another figure's shapes where they are.
    pub fn merge(&mut self, other: Figure, is_pale: bool) {
        match is_pale {
            true => self.add(other.shapes.set("opacity", 0.35)),
            false => self.add(other.shapes),
        }
    }

    pub fn scaled(self, factor: f32) -> Figure {
        let shapes = self.shapes.set("transform", format!("scale({factor:.4})"));
        Figure {
            width: factor * self.width,
            height: factor * self.height,
            shapes: Group::new().add(shapes),
            words: self.words,
        }
    }

    /// Each below the last, with this gap. Empty figures take no room.
    pub fn stack(gap: f32, figures: impl IntoIterator<Item = Figure>) -> Figure {
        let mut all = Figure::default();
        for figure in figures.into_iter().filter(|figure| figure.height > 0.0) {
            let gap = if all.height > 0.0 { gap } else { 0.0 };
            all.place(figure, (0.0, all.height + gap));
        }
        all
    }

    /// Side by side, in as many rows as this width takes.
    pub fn flow(figures: impl IntoIterator<Item = Figure>, width: f32) -> Figure {
        let (mut all, mut x, mut y) = (Figure::default(), 0.0, 0.0);
        for figure in figures {
            if x > 0.0 && x + figure.width > width {
                (x, y) = (0.0, all.height + GAP);
            }
            let next = x + figure.width + GAP;
            all.place(figure, (x, y));
            x = next;
        }
        all
    }

    /// The picture of these parts, each below the last, under a title.
    pub fn titled(title: &str, parts: impl IntoIterator<Item = Figure>) -> Picture {
        let body = Figure::stack(12.0, parts);
        let mut heading = Font::TITLE.paragraph(title, body.width.max(300.0));
        heading.words.clear();
        let mut page = Figure::default();
        page.place(Figure::stack(8.0, [heading, body]), (MARGIN, MARGIN));
        (page.width, page.height) = ((page.width + MARGIN).ceil(), (page.height + MARGIN).ceil());
        let (width, height) = (page.width, page.height);
        (page
            .document(title)
            .set("width", width)
            .set("height", height))
        .into()
    }

    /// The figure on white paper, with its text alternative. It has no size yet.
    pub fn document(self, title: &str) -> Document {
        // Attributes are written in alphabetical order, and a saved picture is known by this first one.
        (Document::new().set("class", "linesum").set("role", "img"))
            .set("viewBox", (0, 0, self.width, self.height))
            .set("font-family", "Helvetica, Arial, sans-serif")
            .add(holding("title", title))
            .add(holding("desc", &self.words.join("\n")))
            .add(rectangle((0.0, 0.0), (self.width, self.height), PAPER))
            .add(self.shapes)
    }
}

impl From<Document> for Picture {
    fn from(document: Document) -> Picture {
        Picture(format!("{document}\n"))
    }
}

/// An element with text in it. The crate escapes markup, but not what XML cannot hold at all.
fn holding(name: &str, text: &str) -> Element {
    let is_barred = |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
    let mut element = Element::new(name);
    element.append(svg::node::Text::new(text.replace(is_barred, " ")));
    element
}

/// A length with no more digits than can be seen.
pub(super) fn short(length: f32) -> f32 {
    (length * 100.0).round() / 100.0
}

pub(super) fn circle((x, y): At, radius: f32, fill: &str) -> Circle {
    (Circle::new().set("cx", short(x)).set("cy", short(y)))
        .set("r", short(radius))
        .set("fill", fill)
}

pub(super) fn rectangle((x, y): At, (width, height): At, fill: &str) -> Rectangle {
    (Rectangle::new().set("x", short(x)).set("y", short(y)))
        .set("width", short(width))
        .set("height", short(height))
        .set("fill", fill)
}

/// A stroke through each list of points, with round ends.
pub(super) fn strokes<Points: AsRef<[At]>>(
    all: impl IntoIterator<Item = Points>,
    colour: &str,
    width: f32,
) -> Path {
    let point = |&(x, y): &At| format!("{} {}", short(x), short(y));
    let stroke = |points: Points| {
        let points = Vec::from_iter(points.as_ref().iter().map(point));
        format!("M{}", points.join("L"))
    };
    (Path::new().set("d", String::from_iter(all.into_iter().map(stroke))))
        .set("fill", "none")
        .set("stroke", colour)
        .set("stroke-width", short(width))
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
}
