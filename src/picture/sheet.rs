//! Puzzles on A4 pages, and then their answers on pages of their own.

use serde::de::Error;
use svg::node::element::Style;

use super::Picture;
use super::answer::{Solved, name};
use super::board::Board;
use super::figure::{Figure, Font, GAP, RULE, strokes};

const MILLIMETRE: f32 = 4.0;
const PAGE: (f32, f32) = (210.0 * MILLIMETRE, 297.0 * MILLIMETRE);
const MARGIN: f32 = 14.0 * MILLIMETRE;
const WIDTH: f32 = PAGE.0 - 2.0 * MARGIN;
/// The room for a page's title and instructions.
const HEAD: f32 = 66.0;
const HEIGHT: f32 = PAGE.1 - 2.0 * MARGIN - HEAD;

pub(super) fn draw(puzzles: &[Solved]) -> serde_json::Result<Picture> {
    let first = (puzzles.first()).ok_or_else(|| Error::custom("it has no puzzles"))?;
    let game = name(first.about.position.game());
    let rule = match puzzles.iter().any(|puzzle| puzzle.forcing == Some(true)) {
        true => "Win by one threat after another. Only one first move wins so fast.",
        false => "Only one first move wins.",
    };
    let task = format!("The side named is to move. {rule} A ply is one side's move.");
    let answer = "Stone 1 is the answer. The defence lasts as long as any.";
    let title = format!("{game}: puzzles");

    let (mut sheet, mut top) = (Figure::default(), 0.0);
    for (title, note, is_answer) in [
        (&title, &*task, false),
        (&format!("{game}: answers"), answer, true),
    ] {
        let entries = puzzles.iter().zip(1..);
        let entries = Vec::from_iter(entries.map(|(puzzle, n)| entry(puzzle, n, is_answer)));
        let largest = |size: fn(&Figure) -> f32| entries.iter().map(size).fold(1.0, f32::max) + GAP;
        let columns = ((WIDTH + GAP + 1.0) / largest(|entry| entry.width)).max(1.0) as usize;
        let rows = ((HEIGHT + GAP) / largest(|entry| entry.height)).max(1.0) as usize;
        for page in entries.chunks(columns * rows) {
            if top > 0.0 {
                let edge = strokes([[(0.0, top), (PAGE.0, top)]], RULE, 1.0);
                sheet.add(
                    edge.set("stroke-dasharray", "6 6")
                        .set("class", "linesum-edge"),
                );
            }
            let head = [
                Font::TITLE.paragraph(title, WIDTH),
                Font::NOTE.paragraph(note, WIDTH),
            ];
            sheet.place(Figure::stack(2.0, head), (MARGIN, top + MARGIN));
            let grid = Figure::flow(page.iter().cloned(), WIDTH + 1.0);
            sheet.place(grid, (MARGIN, top + MARGIN + HEAD));
            top += PAGE.1;
        }
    }
    (sheet.width, sheet.height) = (PAGE.0, top);
    let [width, height] = [PAGE.0, top].map(|length| format!("{}mm", length / MILLIMETRE));
    let print = "@page { size: A4; margin: 0 } @media print { .linesum-edge { display: none } }";
    let document = sheet.document(&title).add(Style::new(print));
    Ok(document.set("width", width).set("height", height).into())
}

fn entry(puzzle: &Solved, number: usize, is_answer: bool) -> Figure {
    let (names, line) = (
        puzzle.about.names(),
        puzzle.about.cells(&puzzle.continuation),
    );
    let mut board = Board::new(&puzzle.about.position, names);
    let caption = match is_answer {
        true => format!("{number}. {}", names.list(&line)),
        false => format!("{number}. {}", puzzle.task()),
    };
    if is_answer {
        board.line = &line;
    }
    let board = board.figure();
    let (columns, rows) = if board.width > 400.0 {
        (2.0, 3.0)
    } else {
        (3.0, 4.0)
    };
    let (width, height) = (
        (WIDTH + GAP) / columns - GAP,
        (HEIGHT + GAP) / rows - GAP - 1.0,
    );
    let mut caption = Font::BODY.paragraph(&caption, width);
    // Boards stay level whether their captions take one line or two.
    caption.height = (caption.height).max(2.0 * Font::BODY.paragraph("1.", width).height);
    let room = (height - caption.height).max(height / 2.0);
    let scale = (width / board.width).min(room / board.height);
    let figure = Figure::stack(0.0, [caption, board.scaled(scale)]);
    Figure { width, ..figure }
}
