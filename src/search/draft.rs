//! A proof that several threads are writing.
//!
//! A part is added only after all that it rests on, so whatever two threads do at once, every part
//! is true. Where both write the same one, the first stands.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::Key;
use super::extract::Unproven;
use crate::game::Bits;
use crate::proof::{Aim, Proof, Shield, Situation, Step};

/// Roughly what a step or a shield takes in memory, and what each cell that it names adds.
const PART_BYTES: usize = 600;
const CELL_BYTES: usize = 12;

pub(super) struct Draft<const C: usize, const L: usize>(Mutex<Parts<C, L>>);

struct Parts<const C: usize, const L: usize> {
    proof: Proof,
    /// The least images of the positions that have a step.
    written: FxHashSet<(Aim, Key<C, C>)>,
    /// The index and zone of the shield for each Maker-Breaker game.
    shields: FxHashMap<Key<C, L>, (u32, Bits<C>)>,
    spare_bytes: usize,
}

impl<const C: usize, const L: usize> Parts<C, L> {
    fn make_room(&mut self, cells: usize) -> Result<(), Unproven> {
        let left = self
            .spare_bytes
            .checked_sub(PART_BYTES + CELL_BYTES * cells);
        self.spare_bytes = left.ok_or(Unproven::TooLarge)?;
        Ok(())
    }
}

impl<const C: usize, const L: usize> Draft<C, L> {
    pub fn new(proof: Proof, spare_bytes: usize) -> Self {
        Draft(Mutex::new(Parts {
            proof,
            written: FxHashSet::default(),
            shields: FxHashMap::default(),
            spare_bytes,
        }))
    }

    fn parts(&self) -> MutexGuard<'_, Parts<C, L>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_step(&self, aim: Aim, key: Key<C, C>) -> bool {
        self.parts().written.contains(&(aim, key))
    }

    pub fn add_step(
        &self,
        aim: Aim,
        key: Key<C, C>,
        (ours, theirs): (Bits<C>, Bits<C>),
        step: Step,
    ) -> Result<(), Unproven> {
        let mut parts = self.parts();
        parts.make_room(step.cell_count())?;
        if parts.written.insert((aim, key)) {
            let (ours, theirs) = (ours.resized(), theirs.resized());
            parts
                .proof
                .steps
                .insert(Situation { aim, ours, theirs }, step);
        }
        Ok(())
    }

    pub fn shield_for(&self, game: Key<C, L>) -> Option<(u32, Bits<C>)> {
        self.parts().shields.get(&game).copied()
    }

    /// Returns the index and zone of the shield that stands.
    pub fn add_shield(
        &self,
        game: Key<C, L>,
        zone: Bits<C>,
        shield: Shield,
    ) -> Result<(u32, Bits<C>), Unproven> {
        let mut parts = self.parts();
        parts.make_room(shield.cell_count())?;
        let Parts { proof, shields, .. } = &mut *parts;
        Ok(*shields.entry(game).or_insert_with(|| {
            proof.shields.push(shield);
            (proof.shields.len() as u32 - 1, zone)
        }))
    }

    pub fn finish(self) -> Proof {
        self.0
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .proof
    }
}
