//! A book in a file. `docs/reference/formats.md` gives the bytes.

use super::{Book, Finding, Ply, Verdict};
use crate::container::{Destination, FileError, Kind, Reader};
use crate::game::Cell;

const CELLS_PER_BLOCK: usize = 1 << 17;
/// In bytes: a cell, a verdict and a move each take at most three, and an effort one.
const LONGEST_BLOCK: usize = 10 * CELLS_PER_BLOCK + 64;

/// The most stones up to which the book has every position, and the most that any has.
pub(super) type Header = (usize, usize);

/// The number of stones; then the positions' cells, verdicts, best moves and efforts. Each has a list
/// of its own, because like packs well with like.
type Block = (usize, Vec<u16>, Vec<Verdict>, Vec<u16>, Vec<u8>);

impl Book {
    pub fn write(&self, kind: Kind, destination: &Destination) -> Result<(), FileError> {
        let mut writer = destination.begin(kind, &self.game)?;
        for ply in &self.plies {
            let count = CELLS_PER_BLOCK / ply.stones.max(1);
            for (number, findings) in ply.findings.chunks(count).enumerate() {
                let cells = &ply.cells[number * count * ply.stones..];
                let with_effort = findings.iter().filter(|_| kind != Kind::Book);
                let block: Block = (
                    ply.stones,
                    cells[..findings.len() * ply.stones].to_vec(),
                    findings.iter().map(|found| found.verdict).collect(),
                    (findings.iter().map(|found| found.best.number())).collect(),
                    with_effort.map(|found| found.effort).collect(),
                );
                writer.append(destination.pack(&block)?)?;
            }
        }
        let header: Header = (self.max_ply, self.plies.len() - 1);
        writer.finish(&header)
    }

    /// Reads a whole book, or a book's checkpoint. `admit` may refuse the bytes that it takes so far.
    pub fn read<E: From<FileError>>(
        file: &Reader,
        admit: impl Fn(usize) -> Result<(), E>,
    ) -> Result<Book, E> {
        file.expect_lengths(LONGEST_BLOCK, LONGEST_BLOCK)?;
        let (game, (max_ply, last_ply)): (_, Header) = (file.game().clone(), file.header()?);
        let cell_count = game.shape().cell_count();
        if max_ply > last_ply || last_ply > cell_count {
            return Err(file.damaged("its header is malformed").into());
        }
        let empty = |stones| Ply {
            stones,
            ..Ply::default()
        };
        let (mut plies, mut bytes) = ((0..=last_ply).map(empty).collect::<Vec<_>>(), 0);
        for number in 0..file.block_count() {
            let (stones, cells, verdicts, best, efforts): Block = file.block(number)?;
            // A list that grows may take twice its length.
            bytes += 2 * (size_of_val(&cells[..]) + verdicts.len() * size_of::<Finding>());
            admit(bytes)?;
            let is_possible = |verdict: &Verdict| {
                usize::from(verdict.0) <= cell_count - stones + 1
                    && (verdict.is_known() || file.kind() != Kind::Book)
            };
            let ply = plies.get_mut(stones).filter(|_| {
                cells.len() == stones * verdicts.len()
                    && best.len() == verdicts.len()
                    && (cells.iter().chain(&best)).all(|&cell| usize::from(cell) < cell_count)
                    && verdicts.iter().all(is_possible)
            });
            let ply = ply.ok_or_else(|| file.malformed(number))?;
            let first = ply.len().max(1);
            ply.cells.extend(cells);
            ply.findings
                .extend((0..verdicts.len()).map(|index| Finding {
                    verdict: verdicts[index],
                    best: Cell::new(best[index].into()),
                    effort: efforts.get(index).copied().unwrap_or(0),
                }));
            if (first..ply.len()).any(|index| ply.stones(index - 1) >= ply.stones(index)) {
                return Err(file.malformed(number).into());
            }
        }
        match plies[0].len() {
            1 => Ok(Book {
                game,
                max_ply,
                plies,
            }),
            _ => Err(file.damaged("it lacks the empty board").into()),
        }
    }
}
