//! A proof that several threads are writing.
//!
//! A part is added only after everything that it depends on, so every part is true however the threads
//! interleave. If two write the same part, the first is kept.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Unproven;
use crate::game::Bits;
use crate::limits::system::can_allocate;
use crate::proof::{Aim, Proof, Shield, Situation, Step, Tree};
use crate::search::cache::Key;
use crate::search::threats::memory::WinKey;
use crate::search::threats::zone::Zone;

/// How often to ask whether the system still has memory to give.
const BYTES_BETWEEN_TRIALS: usize = 4 << 20;

pub(crate) struct Draft<const C: usize, const L: usize>(Mutex<Parts<C, L>>);

struct Parts<const C: usize, const L: usize> {
    proof: Proof,
    /// The least images of the positions that have a step.
    written: FxHashSet<(Aim, Key<C, C>)>,
    /// The index and zone of the shield for each Maker-Breaker game.
    shields: FxHashMap<Key<C, L>, (u32, Bits<C>)>,
    /// The index and zone of the tree for each position.
    trees: FxHashMap<WinKey, (u32, Zone)>,
    bytes: usize,
    most_bytes: usize,
}

impl<const C: usize, const L: usize> Parts<C, L> {
    fn make_room(&mut self, bytes: usize) -> Result<(), Unproven> {
        let is_due = self.bytes % BYTES_BETWEEN_TRIALS + bytes >= BYTES_BETWEEN_TRIALS;
        self.bytes += bytes;
        // A hash map that grows, and the writing of the file, each need about half as much again.
        match self.bytes > self.most_bytes || (is_due && !can_allocate(self.bytes / 2)) {
            true => Err(Unproven::TooLarge),
            false => Ok(()),
        }
    }
}

impl<const C: usize, const L: usize> Draft<C, L> {
    pub fn new(proof: Proof, most_bytes: usize) -> Self {
        Draft(Mutex::new(Parts {
            proof,
            written: FxHashSet::default(),
            shields: FxHashMap::default(),
            trees: FxHashMap::default(),
            bytes: 0,
            most_bytes,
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
        parts.make_room(step.bytes())?;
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

    /// Returns the index and zone of the shield that is kept.
    pub fn add_shield(
        &self,
        game: Key<C, L>,
        zone: Bits<C>,
        shield: Shield,
    ) -> Result<(u32, Bits<C>), Unproven> {
        let mut parts = self.parts();
        parts.make_room(shield.bytes())?;
        let Parts { proof, shields, .. } = &mut *parts;
        Ok(*shields.entry(game).or_insert_with(|| {
            proof.shields.push(shield);
            (proof.shields.len() as u32 - 1, zone)
        }))
    }

    pub fn tree_for(&self, key: &WinKey) -> Option<(u32, Zone)> {
        self.parts().trees.get(key).copied()
    }

    /// Returns the index and zone of the tree that is kept.
    pub fn add_tree(&self, key: WinKey, tree: Tree, zone: Zone) -> Result<(u32, Zone), Unproven> {
        let mut parts = self.parts();
        parts.make_room(tree.bytes())?;
        let Parts { proof, trees, .. } = &mut *parts;
        Ok(*trees.entry(key).or_insert_with(|| {
            proof.trees.push(tree);
            (proof.trees.len() as u32 - 1, zone)
        }))
    }

    pub fn finish(self) -> Proof {
        self.0
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .proof
    }
}
