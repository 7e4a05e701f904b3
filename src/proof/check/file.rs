//! A proof in a file. `docs/reference/formats.md` gives the bytes; these types and their order are the format.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::strategy::{Aim, Claims, Cover, Proof, Shield, Situation, Step, Token, Tree};
use crate::container::{Destination, FileError, Kind, Packed, Reader, Writer};
use crate::game::{Cell, CellSet, Outcome, Position, Shape, Side};
use crate::proof::parts::{Part, PartSize};

/// A block ends once it holds this many cells, so that threads can share the packing.
const CELLS_PER_BLOCK: usize = 1 << 14;

/// A block of up to this many bytes is decoded unasked: it takes a few megabytes at worst.
const USUAL_BLOCK: usize = 64 << 10;
/// A byte of a block becomes at most this many in memory.
const MOST_GROWTH: usize = 200;

type Cells = Vec<u16>;
type StoredCover = (Vec<[u16; 2]>, Vec<u32>);

#[derive(Serialize, Deserialize)]
struct Header {
    x: Cells,
    o: Cells,
    turn: Side,
    winner: Option<Side>,
    opening: Option<u16>,
}

#[derive(Serialize, Deserialize)]
enum Record {
    Step {
        wins: bool,
        ours: Cells,
        theirs: Cells,
        step: StoredStep,
    },
    Shield {
        needs: Vec<Cells>,
        replies: Vec<(u16, StoredCover)>,
    },
    /// From version 2.
    Tree {
        ours: Cells,
        theirs: Cells,
        tokens: Vec<u16>,
    },
    /// From version 2. The blocks of these parts are the last of the file, in this order.
    Parts(Vec<PartSize>),
}

#[derive(Serialize, Deserialize)]
enum StoredStep {
    Answers(Vec<[u16; 2]>, Vec<Cells>),
    Covered(StoredCover),
    FollowUp,
    Dead,
    /// From version 2. Each tree is given as its index less the one before.
    WithTrees(Vec<[u16; 2]>, Vec<Cells>, Vec<i64>),
    Elsewhere(u32),
    /// From version 3.
    Claimed(Cells, Vec<[u16; 2]>),
}

/// A token is its kind times this, plus its cell.
const TOKEN_KIND: u16 = 512;

fn numbers(cells: impl IntoIterator<Item = Cell>) -> Cells {
    cells.into_iter().map(Cell::number).collect()
}

fn store_lists(lists: &[Vec<Cell>]) -> Vec<Cells> {
    lists
        .iter()
        .map(|list| numbers(list.iter().copied()))
        .collect()
}

fn store_pairs(pairs: &[[Cell; 2]]) -> Vec<[u16; 2]> {
    pairs.iter().map(|pair| pair.map(Cell::number)).collect()
}

fn store_cover(cover: &Cover) -> StoredCover {
    (store_pairs(&cover.pairs), cover.shields.clone())
}

fn store_step(situation: &Situation, step: &Step) -> Record {
    Record::Step {
        wins: situation.aim == Aim::Win,
        ours: numbers(situation.ours.cells()),
        theirs: numbers(situation.theirs.cells()),
        step: match step {
            Step::Answers {
                moves,
                sequences,
                trees,
            } => {
                let (moves, sequences) = (store_pairs(moves), store_lists(sequences));
                let difference = |last: &mut i64, &index: &u32| {
                    Some(i64::from(index) - std::mem::replace(last, index.into()))
                };
                match trees.iter().scan(0, difference).collect::<Vec<_>>() {
                    trees if trees.is_empty() => StoredStep::Answers(moves, sequences),
                    trees => StoredStep::WithTrees(moves, sequences, trees),
                }
            }
            Step::Covered(cover) => StoredStep::Covered(store_cover(cover)),
            Step::FollowUp => StoredStep::FollowUp,
            Step::Claimed(claims) => {
                StoredStep::Claimed(numbers(claims.cells.cells()), store_pairs(&claims.pairs))
            }
            Step::Dead => StoredStep::Dead,
            Step::Elsewhere(part) => StoredStep::Elsewhere(*part),
        },
    }
}

fn store_shield(shield: &Shield) -> Record {
    Record::Shield {
        needs: store_lists(&shield.needs),
        replies: shield
            .replies
            .iter()
            .map(|(cell, cover)| (cell.number(), store_cover(cover)))
            .collect(),
    }
}

fn store_tree(tree: &Tree) -> Record {
    let token = |token: &Token| match *token {
        Token::Move { cell, is_kept } => u16::from(is_kept) * TOKEN_KIND + cell.number(),
        Token::Reply { cell, is_general } => {
            (2 + u16::from(is_general)) * TOKEN_KIND + cell.number()
        }
        Token::Seen => 4 * TOKEN_KIND,
        Token::Pass => 5 * TOKEN_KIND,
        Token::End => 6 * TOKEN_KIND,
    };
    Record::Tree {
        ours: numbers(tree.ours.cells()),
        theirs: numbers(tree.theirs.cells()),
        tokens: tree.tokens.iter().map(token).collect(),
    }
}

/// Cuts `parts` into runs of about [`CELLS_PER_BLOCK`] cells.
fn blocks<T>(parts: &[T], cell_count: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut cells = 0;
    let ends_block = |part: &T| {
        cells = if cells >= CELLS_PER_BLOCK { 0 } else { cells } + cell_count(part);
        cells >= CELLS_PER_BLOCK
    };
    parts.split_inclusive(ends_block).collect()
}

impl Proof {
    pub fn write(&self, destination: &Destination) -> Result<(), FileError> {
        self.finish(self.begin_with_parts(destination, Vec::new())?)
    }

    /// The steps, shields and trees as blocks.
    pub fn pack(&self, destination: &Destination) -> Result<Vec<Packed>, FileError> {
        let steps = self.ordered_steps();
        let step_blocks = blocks(&steps, |(at, step)| {
            (at.ours | at.theirs).len() + step.cell_count()
        });
        let step_blocks = step_blocks.par_iter().map(|steps| {
            steps
                .iter()
                .map(|(at, step)| store_step(at, step))
                .collect()
        });
        let shield_blocks = blocks(&self.shields, Shield::cell_count);
        let shield_blocks = shield_blocks
            .par_iter()
            .map(|shields| shields.iter().map(store_shield).collect());
        let tree_blocks = blocks(&self.trees, Tree::cell_count);
        let tree_blocks =
            (tree_blocks.par_iter()).map(|trees| trees.iter().map(store_tree).collect());
        let pack = |records: Vec<Record>| destination.pack(&records);
        step_blocks
            .chain(shield_blocks)
            .chain(tree_blocks)
            .map(pack)
            .collect()
    }

    /// Starts a file with this proof as its top. The blocks of the parts must follow.
    pub fn begin_with_parts<'a>(
        &self,
        destination: &'a Destination,
        parts: Vec<PartSize>,
    ) -> Result<Writer<'a>, FileError> {
        let mut writer = destination.begin(Kind::Proof, self.root.game())?;
        self.pack(destination)?
            .into_iter()
            .try_for_each(|block| writer.append(block))?;
        if !parts.is_empty() {
            writer.append(destination.pack(&vec![Record::Parts(parts)])?)?;
        }
        Ok(writer)
    }

    pub fn finish(&self, writer: Writer) -> Result<(), FileError> {
        writer.finish(&Header {
            x: numbers(self.root.stones(Side::X).cells()),
            o: numbers(self.root.stones(Side::O).cells()),
            turn: self.root.turn(),
            winner: match self.outcome {
                Outcome::Win(side) => Some(side),
                Outcome::Draw => None,
            },
            opening: self.opening.map(Cell::number),
        })
    }

    /// Reads a proof, without its parts. Every cell in it is on the board, but nothing more is checked.
    ///
    /// A small file can unpack to a vast proof. So `admit` is told, as it grows, how many bytes
    /// the proof is about to take in all, and can stop the reading.
    pub fn read<E: From<FileError>>(
        file: &Reader,
        admit: impl Fn(usize) -> Result<(), E>,
    ) -> Result<Proof, E> {
        file.expect_lengths(usize::MAX, USUAL_BLOCK)?;
        let loader = Loader(file.game().shape());
        let proof = loader.header(file.header()?, file);
        let proof = proof.ok_or_else(|| file.damaged("its claim is malformed"))?;
        proof.read_part(file, 0..file.block_count(), admit)
    }

    /// Likewise, reads some blocks as a proof with this one's claim.
    pub fn read_part<E: From<FileError>>(
        &self,
        file: &Reader,
        blocks: Range<usize>,
        admit: impl Fn(usize) -> Result<(), E>,
    ) -> Result<Proof, E> {
        let mut proof = Proof::new(self.root.clone(), self.outcome);
        proof.opening = self.opening;
        let (loader, mut bytes) = (Loader(file.game().shape()), 0);
        for number in blocks.clone() {
            admit(bytes + MOST_GROWTH * file.block_length(number).saturating_sub(USUAL_BLOCK))?;
            for record in file.block::<Vec<Record>>(number)? {
                bytes += (loader.record(record, number, &mut proof))
                    .ok_or_else(|| file.malformed(number))?;
            }
            match proof.parts.last() {
                Some(last) if last.blocks.end == blocks.end => break,
                Some(_) => return Err(file.malformed(number).into()),
                None => {}
            }
        }
        admit(bytes)?;
        Ok(proof)
    }
}

/// Turns numbers back into the cells of a board.
struct Loader(Shape);

impl Loader {
    fn cell(&self, number: u16) -> Option<Cell> {
        self.0.cell(number.into())
    }

    fn cells<T: FromIterator<Cell>>(&self, numbers: Cells) -> Option<T> {
        numbers
            .into_iter()
            .map(|number| self.cell(number))
            .collect()
    }

    fn lists(&self, lists: Vec<Cells>) -> Option<Vec<Vec<Cell>>> {
        lists.into_iter().map(|list| self.cells(list)).collect()
    }

    fn pairs(&self, pairs: Vec<[u16; 2]>) -> Option<Vec<[Cell; 2]>> {
        pairs
            .into_iter()
            .map(|[a, b]| Some([self.cell(a)?, self.cell(b)?]))
            .collect()
    }

    fn cover(&self, (pairs, shields): StoredCover) -> Option<Cover> {
        Some(Cover {
            pairs: self.pairs(pairs)?,
            shields,
        })
    }

    fn answers(
        &self,
        moves: Vec<[u16; 2]>,
        sequences: Vec<Cells>,
        trees: Vec<i64>,
    ) -> Option<Step> {
        let mut last = 0u32;
        let index = |difference: i64| {
            last = difference.checked_add(last.into())?.try_into().ok()?;
            Some(last)
        };
        Some(Step::Answers {
            moves: self.pairs(moves)?,
            sequences: self.lists(sequences)?,
            trees: trees.into_iter().map(index).collect::<Option<_>>()?,
        })
    }

    fn token(&self, number: u16) -> Option<Token> {
        let (kind, cell) = (number / TOKEN_KIND, self.cell(number % TOKEN_KIND)?);
        Some(match kind {
            0 | 1 => Token::Move {
                cell,
                is_kept: kind == 1,
            },
            2 | 3 => Token::Reply {
                cell,
                is_general: kind == 3,
            },
            4 => Token::Seen,
            5 => Token::Pass,
            6 => Token::End,
            _ => return None,
        })
    }

    /// Two sides' stones, which must not share a cell.
    fn stones(&self, ours: Cells, theirs: Cells) -> Option<(CellSet, CellSet)> {
        let (ours, theirs): (CellSet, _) = (self.cells(ours)?, self.cells(theirs)?);
        (!ours.meets(theirs)).then_some((ours, theirs))
    }

    fn header(&self, header: Header, file: &Reader) -> Option<Proof> {
        let (x, o) = self.stones(header.x, header.o)?;
        let stone = |cell| {
            x.has(cell)
                .then_some(Side::X)
                .or(o.has(cell).then_some(Side::O))
        };
        let cells: Vec<_> = self.0.cells().map(stone).collect();
        let root = Position::from_cells(file.game(), &cells, Some(header.turn)).ok()?;
        let mut proof = Proof::new(root, header.winner.map_or(Outcome::Draw, Outcome::Win));
        if let Some(opening) = header.opening {
            proof.opening = Some(self.cell(opening)?);
        }
        Some(proof)
    }

    /// Adds a record of this block to the proof, and returns the bytes that it takes.
    fn record(&self, record: Record, block: usize, proof: &mut Proof) -> Option<usize> {
        match record {
            Record::Parts(sizes) => {
                let mut end = block + 1;
                for &size in &sizes {
                    let start = end;
                    end = start.checked_add(size.blocks)?;
                    proof.parts.push(Part::new(size, start..end));
                }
                Some(sizes.len() * size_of::<Part>())
            }
            Record::Step {
                wins,
                ours,
                theirs,
                step,
            } => {
                let (ours, theirs) = self.stones(ours, theirs)?;
                let step = match step {
                    StoredStep::Answers(moves, sequences) => {
                        self.answers(moves, sequences, Vec::new())?
                    }
                    StoredStep::WithTrees(moves, sequences, trees) => {
                        self.answers(moves, sequences, trees)?
                    }
                    StoredStep::Covered(cover) => Step::Covered(self.cover(cover)?),
                    StoredStep::FollowUp => Step::FollowUp,
                    StoredStep::Claimed(cells, pairs) => Step::Claimed(Box::new(Claims {
                        cells: self.cells(cells)?,
                        pairs: self.pairs(pairs)?,
                    })),
                    StoredStep::Dead => Step::Dead,
                    StoredStep::Elsewhere(part) => Step::Elsewhere(part),
                };
                let aim = if wins { Aim::Win } else { Aim::Hold };
                let bytes = step.bytes();
                // A second step for a situation would hide the first from the checker.
                let earlier = proof.steps.insert(Situation { aim, ours, theirs }, step);
                earlier.is_none().then_some(bytes)
            }
            Record::Shield { needs, replies } => {
                let reply = |(cell, cover)| Some((self.cell(cell)?, self.cover(cover)?));
                let replies = replies.into_iter().map(reply).collect::<Option<_>>()?;
                proof.shields.push(Shield {
                    needs: self.lists(needs)?,
                    replies,
                });
                proof.shields.last().map(Shield::bytes)
            }
            Record::Tree {
                ours,
                theirs,
                tokens,
            } => {
                let tokens = tokens.into_iter().map(|number| self.token(number));
                let (stones, tokens) = (self.stones(ours, theirs)?, tokens.collect::<Option<_>>()?);
                proof.trees.push(Tree::new(stones.into(), tokens));
                proof.trees.last().map(Tree::bytes)
            }
        }
    }
}
