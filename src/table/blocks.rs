//! A complete table as the blocks of a file. `docs/reference/formats.md` gives the bytes.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::TableError;
use crate::container::{self, Destination, Kind, Packed};
use crate::game::{Bits, CellSet, Game};
use crate::sweep::group::{Group, Patterns};
use crate::sweep::pattern::{self, Pattern, Ranking};
use crate::sweep::{Entry, GroupGraph, Usage};

/// The memory that a block's groups take. Larger blocks compress better, and slow a look-up.
const BLOCK_BYTES: usize = 32 << 10;

/// No block takes more bytes than this in a file.
pub(super) const LONGEST_BLOCK: usize = 8 * BLOCK_BYTES;

/// Compressing a table takes about as long as solving it at this level, and several times as long at
/// the usual one.
const COMPRESSION_LEVEL: i32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub maps: Vec<Vec<u16>>,
    /// The reachable positions.
    pub positions: u64,
    /// Those of them that are stored.
    pub entries: u64,
    /// Where each block starts: its first group, and 0 or the pattern from which it continues it.
    pub starts: Vec<(Words, Pattern)>,
}

impl Header {
    /// No header takes more bytes than this: 400 maps of 512 cells, and a start for each block.
    pub fn longest(blocks: usize) -> usize {
        (1 << 20) + 96 * blocks
    }
}

/// A set of cells as 64-bit words, without the empty words at its end.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Words(Vec<u64>);

impl Words {
    fn of(cells: CellSet) -> Words {
        let used = cells
            .0
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |last| last + 1);
        Words(cells.0[..used].to_vec())
    }

    /// `None` unless the cells lie on the board and are few enough for a pattern.
    pub fn cells(&self, game: &Game) -> Option<CellSet> {
        let mut cells: CellSet = Bits::EMPTY;
        cells.0.get_mut(..self.0.len())?.copy_from_slice(&self.0);
        let end = self
            .0
            .last()
            .map_or(0, |last| 64 * self.0.len() - last.leading_zeros() as usize);
        (end <= game.shape().cell_count() && cells.len() <= pattern::MAX_STONES).then_some(cells)
    }
}

/// A group, or as much of one as fits a block.
#[derive(Serialize, Deserialize)]
struct Run<'a> {
    occupied: Words,
    patterns: RunPatterns,
    #[serde(with = "serde_bytes")]
    entries: &'a [u8],
}

#[derive(Serialize, Deserialize)]
enum RunPatterns {
    /// Every pattern in turn, after skipping this many.
    Ranked(usize),
    /// Each pattern's distance from the one before it, or from 0.
    Listed(Vec<Pattern>),
}

type Part<'a> = (&'a Group, Range<usize>);

/// One ply, ready to be written.
pub(super) struct PackedPly {
    pub header: Header,
    pub blocks: Vec<Packed>,
}

impl PackedPly {
    pub fn of(
        graph: &GroupGraph,
        groups: &[Group],
        to: &Destination,
        usage: &Usage,
    ) -> Result<PackedPly, TableError> {
        let divided = divide(groups);
        let pack = |parts: &Vec<Part>| -> Result<_, TableError> {
            usage.advance(parts.iter().map(|(_, slots)| slots.len()).sum())?;
            let bytes: Vec<_> = parts.iter().map(entry_bytes).collect();
            let runs = parts
                .iter()
                .zip(&bytes)
                .map(|(part, entries)| run(part, entries));
            let packed = to.pack_at(COMPRESSION_LEVEL, &runs.collect::<Vec<_>>())?;
            usage.reserve(packed.bytes())?;
            Ok(packed)
        };
        let blocks = divided.par_iter().map(pack).collect::<Result<_, _>>()?;
        let start = |parts: &Vec<Part>| {
            let (group, slots) = &parts[0];
            let from = if slots.start == 0 {
                0
            } else {
                group.pattern(slots.start)
            };
            (Words::of(group.occupied), from)
        };
        let count = |group: &Group| {
            let entries = group.reached_count() as u64;
            (entries, entries * graph.image_count(group.occupied) as u64)
        };
        let add = |a: (u64, u64), b: (u64, u64)| (a.0 + b.0, a.1 + b.1);
        let (entries, positions) = groups.par_iter().map(count).reduce(|| (0, 0), add);
        let header = Header {
            maps: graph.maps(),
            positions,
            entries,
            starts: divided.iter().map(start).collect(),
        };
        Ok(PackedPly { header, blocks })
    }
}

/// Writes these plies, which are in rising order, as one file.
pub(super) fn write<'a>(
    kind: Kind,
    graph: &GroupGraph,
    plies: impl Iterator<Item = &'a PackedPly>,
    to: &Destination,
) -> Result<(), TableError> {
    let mut writer = to.begin(kind, graph.game())?;
    let mut header = Header {
        maps: graph.maps(),
        positions: 0,
        entries: 0,
        starts: Vec::new(),
    };
    for ply in plies {
        (ply.blocks.iter()).try_for_each(|block| writer.append(block))?;
        header.positions += ply.header.positions;
        header.entries += ply.header.entries;
        header.starts.extend_from_slice(&ply.header.starts);
    }
    Ok(writer.finish(&header)?)
}

/// Divides a ply into blocks. A group is split only if it is larger than a block.
fn divide(groups: &[Group]) -> Vec<Vec<Part<'_>>> {
    let mut blocks: Vec<Vec<Part>> = Vec::new();
    let mut room = 0;
    for group in groups {
        let slots = group.entries.len();
        match blocks.last_mut() {
            Some(block) if group.bytes() <= room => block.push((group, 0..slots)),
            _ => {
                let step = slots.div_ceil(group.bytes().div_ceil(BLOCK_BYTES));
                let part = |start| vec![(group, start..slots.min(start + step))];
                blocks.extend((0..slots).step_by(step).map(part));
                room = BLOCK_BYTES;
            }
        }
        room = room.saturating_sub(group.bytes());
    }
    blocks
}

fn entry_bytes((group, slots): &Part) -> Vec<u8> {
    group.entries[slots.clone()]
        .iter()
        .map(|entry| entry.0)
        .collect()
}

fn run<'a>((group, slots): &Part, entries: &'a [u8]) -> Run<'a> {
    let patterns = match &group.patterns {
        Patterns::Ranked { .. } => RunPatterns::Ranked(slots.start),
        Patterns::Listed(patterns) => {
            let gap =
                |last: &mut Pattern, &next: &Pattern| Some(next - std::mem::replace(last, next));
            RunPatterns::Listed(patterns[slots.clone()].iter().scan(0, gap).collect())
        }
    };
    Run {
        occupied: Words::of(group.occupied),
        patterns,
        entries,
    }
}

/// The groups and parts of groups in a block, if each is well formed.
pub(super) fn read(bytes: &[u8], game: &Game) -> Option<Vec<Group>> {
    let runs: Vec<Run> = container::decode(bytes)?;
    runs.into_iter().map(|run| run.into_group(game)).collect()
}

impl Run<'_> {
    fn into_group(self, game: &Game) -> Option<Group> {
        let occupied = self.occupied.cells(game)?;
        let (stones, slots) = (occupied.len(), self.entries.len());
        let patterns = match self.patterns {
            RunPatterns::Ranked(skipped) => {
                let ranking = Ranking::of(stones)?;
                let fits = skipped.checked_add(slots)? <= ranking.count();
                fits.then_some(Patterns::Ranked { ranking, skipped })?
            }
            RunPatterns::Listed(mut patterns) => {
                for i in 1..patterns.len() {
                    let gap = Some(patterns[i]).filter(|&gap| gap > 0)?;
                    patterns[i] = patterns[i - 1].checked_add(gap)?;
                }
                let balanced = patterns.iter().all(|&p| pattern::is_balanced(p, stones));
                (balanced && patterns.len() == slots).then(|| Patterns::Listed(patterns.into()))?
            }
        };
        let entries = self.entries.iter().map(|&byte| Entry(byte)).collect();
        (slots > 0).then_some(Group {
            occupied,
            patterns,
            entries,
        })
    }
}

/// The whole group that these parts make, if they follow on from one another.
pub(super) fn join(parts: &[&Group]) -> Option<Group> {
    let first = parts.first()?;
    let (mut entries, mut listed) = (Vec::new(), Vec::new());
    for part in parts {
        match (&first.patterns, &part.patterns) {
            (Patterns::Ranked { .. }, &Patterns::Ranked { skipped, .. })
                if skipped == entries.len() => {}
            (Patterns::Listed(_), Patterns::Listed(more)) if listed.last() < more.first() => {
                listed.extend_from_slice(more);
            }
            _ => return None,
        }
        entries.extend_from_slice(&part.entries);
    }
    Some(Group {
        occupied: first.occupied,
        patterns: match first.patterns {
            Patterns::Ranked { ranking, skipped } => Patterns::Ranked { ranking, skipped },
            Patterns::Listed(_) => Patterns::Listed(listed.into()),
        },
        entries: entries.into(),
    })
}
