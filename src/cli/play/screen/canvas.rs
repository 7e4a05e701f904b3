//! A rectangle of styled characters. Whatever is written outside it is dropped.

use std::ops::Add;

use anstyle::Style;

/// A place on the screen, or a size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: usize,
    pub y: usize,
}

pub fn at(x: usize, y: usize) -> Point {
    Point { x, y }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        at(self.x + other.x, self.y + other.y)
    }
}

pub struct Canvas(Vec<Vec<(char, Style)>>);

impl Canvas {
    pub fn new(size: Point) -> Canvas {
        Canvas(vec![vec![(' ', Style::new()); size.x]; size.y])
    }

    /// Writes one line of text, and returns the place after it.
    pub fn write(&mut self, start: Point, text: &str, style: Style) -> Point {
        let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
        self.fill(start, printable.map(|c| (c, style)));
        start + at(text.chars().count(), 0)
    }

    /// Copies to `start` the part of `source` that has this corner and size.
    pub fn copy(&mut self, start: Point, source: &Canvas, corner: Point, size: Point) {
        for (y, row) in source.0.iter().skip(corner.y).take(size.y).enumerate() {
            let part = row.iter().skip(corner.x).take(size.x);
            self.fill(start + at(0, y), part.copied());
        }
    }

    fn fill(&mut self, start: Point, characters: impl Iterator<Item = (char, Style)>) {
        let row = self.0.get_mut(start.y).into_iter().flatten();
        for (place, character) in row.skip(start.x).zip(characters) {
            *place = character;
        }
    }

    /// Each row with its escape sequences. Bold and reverse are not colours, and always stay.
    pub fn rows(&self, has_colour: bool) -> Vec<String> {
        let render = |run: &[(char, Style)]| {
            let style = run[0].1;
            let style = if has_colour {
                style
            } else {
                style.fg_color(None)
            };
            let text: String = run.iter().map(|&(character, _)| character).collect();
            format!("{style}{text}{style:#}")
        };
        let row = |row: &Vec<_>| {
            row.chunk_by(|a: &(_, _), b| a.1 == b.1)
                .map(render)
                .collect()
        };
        self.0.iter().map(row).collect()
    }
}
