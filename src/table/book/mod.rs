//! Books: the value of every position of up to some number of stones.
//!
//! The positions with that many stones are the *leaves*, which a search has solved, and so are any
//! later ones that the book has too. Every other is worth its best move. One entry stands for all
//! symmetric positions and for either colour, and a finished game needs none.

mod export;
mod file;
mod ply;

use rayon::prelude::*;

use super::{TableError, TableInfo, TableKind};
use crate::container::Reader;
use crate::game::{Cell, CellSet, Game, Position, Side};
use crate::sweep::Usage;
use crate::value::Value;
pub(crate) use ply::{Finding, Ply, Verdict, least_image, position_with, sides_of, successors};

#[derive(Clone)]
pub(crate) struct Book {
    pub game: Game,
    /// Up to this many stones the book has every position.
    pub max_ply: usize,
    /// One for each number of stones, from 0 on.
    pub plies: Vec<Ply>,
}

impl Book {
    /// A book without a position.
    pub fn blank(game: &Game) -> Book {
        Book {
            game: game.clone(),
            max_ply: 0,
            plies: vec![Ply::default()],
        }
    }

    /// What the book has for [these stones](least_image), once they are solved.
    pub fn finding(&self, stones: &[u16]) -> Option<Finding> {
        let ply = self.plies.get(stones.len())?;
        Some(ply.findings[ply.find(stones)?]).filter(|finding| finding.verdict.is_known())
    }

    /// A position's value and a best move, if its game goes on and the book has it.
    pub fn advice(&self, position: &Position) -> Option<(Value, Cell)> {
        (self.plies.get(position.stone_count())).filter(|_| position.is_regular())?;
        let (stones, map) = least_image(position);
        let finding = self.finding(&stones)?;
        Some((finding.verdict.value(position)?, map.undo(finding.best)))
    }

    pub fn value(&self, position: &Position) -> Option<Value> {
        match position.outcome() {
            Some(outcome) => Some(Value::exact(outcome, 0)),
            None => self.advice(position).map(|(value, _)| value),
        }
    }

    pub fn leaves(&self) -> impl Iterator<Item = (&[u16], Finding)> + Send {
        self.plies[self.max_ply..].iter().flat_map(Ply::entries)
    }

    /// The entries that play from a position may come to, each as the stones of its side to move and
    /// the other's, turned to fit the position.
    pub fn ahead_of(&self, position: &Position) -> Vec<([CellSet; 2], Finding)> {
        let (maps, mut ahead) = (self.game.symmetries(), Vec::new());
        let later = self.plies.iter().skip(position.stone_count() + 1);
        for ply in later.filter(|_| position.is_regular()) {
            let is_same_turn = (ply.stones - position.stone_count()).is_multiple_of(2);
            let mover = if is_same_turn {
                position.turn()
            } else {
                !position.turn()
            };
            let images: Vec<_> = (maps.iter())
                .map(|map| [mover, !mover].map(|side| map.apply_to_set(position.stones(side))))
                .collect();
            for (stones, finding) in ply.entries() {
                let sides = sides_of(stones);
                for (map, image) in maps.iter().zip(&images) {
                    if image[0].is_within(sides[0]) && image[1].is_within(sides[1]) {
                        let undo = |set: CellSet| set.cells().map(|cell| map.undo(cell)).collect();
                        let best = map.undo(finding.best);
                        ahead.push((sides.map(undo), Finding { best, ..finding }));
                    }
                }
            }
        }
        ahead
    }

    /// Takes in solved positions, whether or not they are listed yet.
    pub fn record(&mut self, solved: &[(Vec<u16>, Finding)]) {
        let mut unlisted = Vec::new();
        for (stones, finding) in solved {
            while self.plies.len() <= stones.len() {
                self.plies.push(Ply::new(self.plies.len(), Vec::new()));
            }
            let ply = &mut self.plies[stones.len()];
            match ply.find(stones) {
                Some(index) => ply.findings[index] = *finding,
                None => unlisted.push((&stones[..], *finding)),
            }
        }
        unlisted.sort_by_key(|(stones, _)| stones.len());
        for entries in unlisted.chunk_by(|a, b| a.0.len() == b.0.len()) {
            let ply = &mut self.plies[entries[0].0.len()];
            *ply = Ply::new(ply.stones, ply.entries().chain(entries.to_vec()).collect());
        }
    }

    /// Every move with its value, if the book has them all.
    fn moves(&self, position: &Position) -> Option<Vec<(Cell, Value)>> {
        let valued = |cell| {
            Some((
                cell,
                self.value(&position.after(cell).ok()?)?.one_ply_earlier(),
            ))
        };
        position.moves().map(valued).collect()
    }

    /// The value of the position with these stones by its best move, if the book has every move's.
    pub fn backed_up(&self, stones: &[u16]) -> Option<Finding> {
        let position = position_with(&self.game, stones)?;
        let moves = self.moves(&position)?.into_iter();
        let (best, value) = moves.max_by_key(|m| m.1.preference(position.turn()))?;
        let (verdict, effort) = (Verdict::of(value, &position), 0);
        Some(Finding {
            verdict,
            best,
            effort,
        })
    }

    /// Gives every position but the leaves its value and a best move, from the last ply back.
    pub fn back_up(&mut self) {
        for stones in (0..self.max_ply).rev() {
            let ply = &self.plies[stones];
            let findings = (0..ply.len())
                .into_par_iter()
                .map(|index| self.backed_up(ply.stones(index)).unwrap_or_default());
            self.plies[stones].findings = findings.collect();
        }
    }

    /// Checks that every position is legal, that all but the leaves have their successors, and that
    /// each entry agrees with those that it has. Since the empty board is there, so then is every
    /// position that play reaches.
    pub(super) fn verify(&self, file: &Reader, usage: &Usage) -> Result<(), TableError> {
        let check = |ply: &Ply, index| {
            usage.advance(1)?;
            let fault = match position_with(&self.game, ply.stones(index)) {
                Some(position) if self.agrees(&position, ply.findings[index]) => return Ok(()),
                Some(position) => {
                    format!("the entry for {position} contradicts its successors, or lacks one")
                }
                None => format!("a position of {} stones is not legal", ply.stones),
            };
            Err(file.damaged(fault).into())
        };
        (self.plies.iter()).try_for_each(|ply| {
            (0..ply.len())
                .into_par_iter()
                .try_for_each(|index| check(ply, index))
        })
    }

    fn agrees(&self, position: &Position, finding: Finding) -> bool {
        let Some(value) = finding.verdict.value(position) else {
            return false;
        };
        let fits = |cell| {
            let child = position.after(cell).ok();
            match child
                .and_then(|child| self.value(&child))
                .map(Value::one_ply_earlier)
            {
                None => position.stone_count() >= self.max_ply,
                Some(worth) if cell == finding.best => worth == value,
                Some(worth) => {
                    worth.preference(position.turn()) <= value.preference(position.turn())
                }
            }
        };
        position.moves().any(|cell| cell == finding.best) && position.moves().all(fits)
    }

    pub(super) fn info(&self, file: &Reader) -> Result<TableInfo, TableError> {
        let position = Position::empty(&self.game, Side::X);
        let (mut positions, mut entries) = (0, 0);
        for ply in &self.plies {
            entries += ply.len() as u64;
            let count = |index| self.images(ply.stones(index), false).len() as u64;
            positions += (0..ply.len()).map(count).sum::<u64>();
        }
        Ok(TableInfo {
            kind: TableKind::Book,
            value: self.value(&position).ok_or_else(|| file.malformed(0))?,
            position,
            positions,
            entries,
            max_ply: Some(self.max_ply),
            leaves: Some(self.leaves().count() as u64),
            format_version: file.version(),
            bytes: file.file_length(),
        })
    }

    /// The positions that an entry stands for, as the stones of the side to move and the other's. Of
    /// rotations and reflections of one another, only one is kept if they are to be `reduced`.
    fn images(&self, stones: &[u16], reduced: bool) -> Vec<[CellSet; 2]> {
        let (sides, maps) = (sides_of(stones), self.game.symmetries());
        let mut images: Vec<_> = maps
            .iter()
            .map(|map| sides.map(|set| map.apply_to_set(set)))
            .collect();
        images.sort_unstable();
        images.dedup();
        let rigid = self.game.isometries().iter().filter(|_| reduced);
        images.retain(|image| {
            rigid
                .clone()
                .all(|map| *image <= image.map(|set| map.apply_to_set(set)))
        });
        images
    }
}
