//! A table as rows of text.
//!
//! The rows are put together from pieces made beforehand, which is many times faster than a general
//! serializer. No piece needs quoting: they hold only marks, numbers and fixed names.

use std::io::Write;

use super::TableError;
use super::store::{BlockCache, Store, Successor, cache_within};
use crate::game::{Cell, Game, Position, Side};
use crate::sweep::Usage;
use crate::sweep::graph::Image;
use crate::sweep::group::Group;
use crate::sweep::{Entry, turn_at};

pub(super) const CSV_HEADER: &str =
    "board,k,rules,position,turn,result,plies,keeping_moves,best_moves\n";
/// How much text is gathered before it is written.
const BUFFER_BYTES: usize = 1 << 16;

/// How [`Table::export`](crate::Table::export) writes its rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// Comma-separated values under a header, with moves as names separated by spaces.
    #[default]
    Csv,
    /// One JSON object a line.
    JsonLines,
}

/// What to export. The default is every position, as CSV.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Export {
    pub(super) format: ExportFormat,
    pub(super) up_to_symmetry: bool,
}

impl Export {
    /// Sets how the rows are written.
    pub fn format(self, format: ExportFormat) -> Export {
        Export { format, ..self }
    }

    /// Sets whether to write only one of the positions that are rotations or reflections of one
    /// another.
    pub fn up_to_symmetry(self, up_to_symmetry: bool) -> Export {
        Export {
            up_to_symmetry,
            ..self
        }
    }
}

/// The pieces of text that rows are made of.
struct Pieces {
    header: &'static str,
    /// A row up to the end of its position, on the empty board.
    start: Vec<u8>,
    /// Where each cell's mark is in `start`.
    marks: Vec<usize>,
    /// From the position to the first list of moves, by turn and entry.
    values: [Vec<String>; 2],
    /// Each move, with a separator after it.
    moves: Vec<String>,
    between_lists: &'static str,
    end: &'static str,
}

impl Pieces {
    fn new(game: &Game, format: ExportFormat) -> Pieces {
        let is_csv = format == ExportFormat::Csv;
        let (shape, k, rules) = (game.shape(), game.k(), game.rules().names());
        let lead = match is_csv {
            true => format!("{shape},{k},{},", rules.join(" ")),
            false => {
                let rules = serde_json::Value::from(rules);
                format!(r#"{{"board":"{shape}","k":{k},"rules":{rules},"position":""#)
            }
        };
        let start = format!("{lead}{}", Position::empty(game, Side::X)).into_bytes();
        let value = |turn: Side, entry: Entry| {
            let (result, turn) = (entry.outcome(turn).name(), turn.to_string().to_lowercase());
            let plies = entry.plies().map(|plies| plies.to_string());
            match is_csv {
                true => format!(",{turn},{result},{},", plies.unwrap_or_default()),
                false => format!(
                    r#"","turn":"{turn}","result":"{result}","plies":{},"keeping_moves":["#,
                    plies.as_deref().unwrap_or("null")
                ),
            }
        };
        let a_move = |cell: Cell| match (is_csv, shape.cell_name(cell)) {
            (true, name) => name + " ",
            (false, name) => format!(r#"{{"name":"{name}","cell":{}}},"#, cell.index()),
        };
        let (header, between_lists, end) = match is_csv {
            true => (CSV_HEADER, ",", "\n"),
            false => ("", r#"],"best_moves":["#, "]}\n"),
        };
        Pieces {
            header,
            marks: (lead.len()..start.len())
                .filter(|&at| start[at] == b'.')
                .collect(),
            start,
            values: [Side::X, Side::O]
                .map(|turn| (0..=255).map(|e| value(turn, Entry(e))).collect()),
            moves: shape.cells().map(a_move).collect(),
            between_lists,
            end,
        }
    }
}

/// How a group's stones and moves lie in one of its images.
struct View<'a> {
    image: Image<'a>,
    /// Where in a row each bit of a pattern is written.
    marks: Vec<usize>,
    /// The moves in reading order, each as its successor's index and its text.
    moves: Vec<(usize, &'a str)>,
}

impl<'a> View<'a> {
    fn new(
        image: Image<'a>,
        group: &Group,
        successors: &[Successor],
        pieces: &'a Pieces,
    ) -> View<'a> {
        let cell = |index: usize| image.cell(successors[index].cell).index();
        let mut order: Vec<usize> = (0..successors.len()).collect();
        order.sort_unstable_by_key(|&index| cell(index));
        let stones = group.occupied.cells();
        View {
            marks: stones
                .map(|cell| pieces.marks[image.cell(cell).index()])
                .collect(),
            moves: order
                .into_iter()
                .map(|i| (i, pieces.moves[cell(i)].as_str()))
                .collect(),
            image,
        }
    }

    fn write_moves(&self, text: &mut Vec<u8>, is_listed: impl Fn(usize) -> bool) {
        let before = text.len();
        for (_, name) in self.moves.iter().filter(|(index, _)| is_listed(*index)) {
            text.extend_from_slice(name.as_bytes());
        }
        // Drops the last separator.
        text.truncate(before.max(text.len() - 1));
    }
}

struct Exporter<'a> {
    store: &'a Store,
    cache: BlockCache,
    usage: &'a Usage<'a>,
    pieces: &'a Pieces,
    up_to_symmetry: bool,
    out: &'a mut dyn Write,
    /// Whole rows that are not yet written.
    text: Vec<u8>,
    rows: u64,
}

pub(super) fn export(
    store: &Store,
    export: Export,
    out: &mut dyn Write,
    usage: &Usage,
) -> Result<u64, TableError> {
    // Damage is better found before the first row than after millions.
    store.file.check_sums()?;
    let pieces = Pieces::new(store.file.game(), export.format);
    let mut exporter = Exporter {
        store,
        cache: cache_within(usage.memory_limit()),
        usage,
        pieces: &pieces,
        up_to_symmetry: export.up_to_symmetry,
        out,
        text: pieces.header.into(),
        rows: 0,
    };
    for number in 0..store.file.block_count() {
        for group in store.groups_from(number, &exporter.cache)? {
            exporter.write_group(&group)?;
        }
    }
    exporter.flush()?;
    Ok(exporter.rows)
}

impl Exporter<'_> {
    fn write_group(&mut self, group: &Group) -> Result<(), TableError> {
        let (graph, pieces) = (&self.store.graph, self.pieces);
        let successors = self.store.successors(group, &self.cache)?;
        let images = match self.up_to_symmetry {
            true => graph.images_up_to_symmetry(group.occupied, group.entries.len()),
            false => graph.images(group.occupied),
        };
        let view = |image| View::new(image, group, &successors, pieces);
        let views: Vec<_> = images.into_iter().map(view).collect();
        let stones = group.occupied.len();
        let (turn, values) = (turn_at(stones), &pieces.values[stones % 2]);
        let mut worths = vec![Entry::ABSENT; successors.len()];
        for (pattern, entry) in group.reached() {
            if entry.is_open() {
                for (worth, successor) in worths.iter_mut().zip(&successors) {
                    *worth = successor.entry(pattern).one_ply_earlier();
                }
            }
            let keeps =
                |i: usize| entry.is_open() && worths[i].outcome(turn) == entry.outcome(turn);
            for view in views.iter().filter(|view| view.image.shows(pattern)) {
                let text = &mut self.text;
                let row = text.len();
                text.extend_from_slice(&pieces.start);
                for (bit, mark) in view.marks.iter().enumerate() {
                    text[row + mark] = b"ox"[(pattern >> bit & 1) as usize];
                }
                text.extend_from_slice(values[usize::from(entry.0)].as_bytes());
                view.write_moves(text, keeps);
                text.extend_from_slice(pieces.between_lists.as_bytes());
                view.write_moves(text, |i| entry.is_open() && worths[i] == entry);
                text.extend_from_slice(pieces.end.as_bytes());
                self.rows += 1;
            }
            if self.text.len() >= BUFFER_BYTES {
                self.flush()?;
                self.usage.advance(0)?;
            }
        }
        Ok(self
            .usage
            .advance(group.reached_count() * graph.image_count(group.occupied))?)
    }

    fn flush(&mut self) -> Result<(), TableError> {
        let written = self
            .out
            .write_all(&self.text)
            .and_then(|()| self.out.flush());
        self.text.clear();
        written.map_err(TableError::Output)
    }
}
