//! Running the checker over a whole proof, and saying where a false one fails.

use rayon::prelude::*;

use super::shield::check_shield;
use super::step::Fault;
use super::strategy::{Proof, Situation, Step, Tree};
use crate::container::{FileError, Reader};
use crate::game::{Position, Side};

/// Where and why a proof is false.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub position: String,
    pub fault: Fault,
}

impl Proof {
    /// The flaw nearest the root of a proof without parts, if there is one. `tick` is called for each
    /// step and shield, and can stop the check.
    #[cfg(test)]
    pub fn find_flaw<E: Send>(
        &self,
        tick: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<Option<Flaw>, E> {
        self.find_flaw_above(0, tick)
    }

    /// The first flaw of a proof and its parts, which are read from `file` one at a time. `admit` may
    /// refuse the bytes that one takes.
    pub fn find_flaw_in<E: Send + From<FileError>>(
        &self,
        file: &Reader,
        admit: impl Fn(usize) -> Result<(), E>,
        tick: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<Option<Flaw>, E> {
        let mut flaw = self.find_flaw_above(self.parts.len(), &tick)?;
        for (part, claims) in self
            .parts
            .iter()
            .zip(self.claims_on_parts(self.parts.len()))
        {
            if flaw.is_some() {
                break;
            }
            let content = self.read_part(file, part.blocks.clone(), &admit)?;
            flaw = content.find_flaw_as_part(&claims, &tick)?;
            if flaw.is_none() && content.size(part.size.blocks) != part.size {
                flaw = Some(Flaw::at(
                    &self.root,
                    "it misstates the size of a part".into(),
                ));
            }
        }
        Ok(flaw)
    }

    /// For each of this many parts, the situations that are left to it.
    pub fn claims_on_parts(&self, parts: usize) -> Vec<Vec<Situation>> {
        let mut claims = vec![Vec::new(); parts];
        for (situation, step) in &self.steps {
            if let Step::Elsewhere(part) = step
                && let Some(claims) = claims.get_mut(*part as usize)
            {
                claims.push(*situation);
            }
        }
        claims
    }

    /// The first flaw, given that each of this many parts makes [its claims](Self::claims_on_parts) good.
    pub fn find_flaw_above<E: Send>(
        &self,
        parts: usize,
        tick: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<Option<Flaw>, E> {
        match self.check_root() {
            Ok(()) => self.find_flaw_in_entries(parts, tick),
            Err(fault) => Ok(Some(Flaw::at(&self.root, fault))),
        }
    }

    /// The first flaw of a part, which must have a step for each of these situations.
    pub fn find_flaw_as_part<E: Send>(
        &self,
        claims: &[Situation],
        tick: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<Option<Flaw>, E> {
        if !self.parts.is_empty() {
            return Ok(Some(Flaw::at(
                &self.root,
                "a part has parts of its own".into(),
            )));
        }
        let is_missing = |at: &&Situation| {
            self.find_stones(self.root.game(), at.ours, at.theirs, at.aim)
                .is_none()
        };
        match claims
            .iter()
            .find(is_missing)
            .map(|at| self.position_of(at).unwrap_or(self.root.clone()))
        {
            Some(position) => Ok(Some(Flaw::at(
                &position,
                "its part has no step for it".into(),
            ))),
            None => self.find_flaw_in_entries(0, tick),
        }
    }

    fn find_flaw_in_entries<E: Send>(
        &self,
        parts: usize,
        tick: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<Option<Flaw>, E> {
        let in_step = |&(situation, step): &(&Situation, &Step)| match self.position_of(situation) {
            Ok(_) if matches!(*step, Step::Elsewhere(part) if (part as usize) < parts) => None,
            Ok(position) => self
                .check_step(&position, situation.aim, step)
                .err()
                .map(|fault| Flaw::at(&position, fault)),
            Err(fault) => Some(Flaw::at(
                &self.root,
                format!("it holds an illegal position: {fault}"),
            )),
        };
        let in_shield = |(index, shield)| {
            let fault = check_shield(self, shield).err()?;
            Some(Flaw::at(
                &self.user_of(index),
                format!("in shield {index}, {fault}"),
            ))
        };
        let (game, (likelier, _)) = (self.root.game(), self.duties()[0]);
        let in_tree = |(index, tree): (usize, &Tree)| {
            let fault = tree.zone(game, likelier).err()?;
            tree.zone(game, !likelier).err()?;
            Some(Flaw::at(&self.root, format!("in tree {index}, {fault}")))
        };
        // A step may use many trees, so they get their zones first, each with a tick of its own.
        (self.trees.par_iter())
            .try_for_each(|tree| tick().map(|()| _ = tree.zone(game, likelier)))?;
        let steps = self.ordered_steps();
        let in_steps = steps.par_iter().map(|step| tick().map(|()| in_step(step)));
        let in_shields = self
            .shields
            .par_iter()
            .enumerate()
            .map(|shield| tick().map(|()| in_shield(shield)));
        in_steps
            .chain(in_shields)
            // A step names the place of a false tree that it uses, so this finds the unused ones.
            .chain(
                self.trees
                    .par_iter()
                    .enumerate()
                    .map(|tree| Ok(in_tree(tree))),
            )
            .find_map_first(Result::transpose)
            .transpose()
    }

    /// The steps, those with the fewest stones first.
    pub(crate) fn ordered_steps(&self) -> Vec<(&Situation, &Step)> {
        let mut steps: Vec<_> = self.steps.iter().collect();
        steps.par_sort_by_cached_key(|&(at, _)| {
            // The first words nearly always decide, and spare a visit to the situation itself.
            (
                at.aim,
                (at.ours | at.theirs).len(),
                at.ours.0[0],
                at.theirs.0[0],
                at,
            )
        });
        steps
    }

    /// A situation in the colours of the root.
    pub(in crate::proof) fn position_of(&self, situation: &Situation) -> Result<Position, Fault> {
        let played = (situation.ours | situation.theirs).len() + self.root.stone_count();
        let us: Side = if played % 2 == 1 {
            self.root.turn()
        } else {
            !self.root.turn()
        };
        situation.position(self.root.game(), us)
    }

    /// A position whose cover rests on this shield, or else the root.
    fn user_of(&self, shield: usize) -> Position {
        // A shield is written after those that it uses, so one pass finds all that depend on it.
        let mut depends = vec![false; self.shields.len()];
        let uses = |depends: &[bool], shields: &[u32]| {
            shields
                .iter()
                .any(|&i| depends.get(i as usize) == Some(&true))
        };
        for (index, user) in self.shields.iter().enumerate() {
            depends[index] = index == shield
                || user
                    .replies
                    .iter()
                    .any(|(_, cover)| uses(&depends, &cover.shields));
        }
        let user = self
            .ordered_steps()
            .into_iter()
            .find_map(|(situation, step)| match step {
                Step::Covered(cover) if uses(&depends, &cover.shields) => {
                    self.position_of(situation).ok()
                }
                _ => None,
            });
        user.unwrap_or_else(|| self.root.clone())
    }
}

impl Flaw {
    fn at(position: &Position, fault: Fault) -> Flaw {
        let position = format!("{position} ({} to move)", position.turn());
        Flaw { position, fault }
    }
}
