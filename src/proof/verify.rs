//! Running the checker over a whole proof, and saying where a false one fails.

use rayon::prelude::*;

use super::check::Fault;
use super::check_shield::check_shield;
use super::strategy::{Proof, Situation, Step};
use crate::game::{Position, Side};

/// Where and why a proof is false.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub position: String,
    pub fault: Fault,
}

impl Proof {
    /// The flaw nearest the root, if there is one. `tick` is called for each step and shield, and
    /// can stop the check.
    pub fn find_flaw<E: Send>(
        &self,
        tick: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<Option<Flaw>, E> {
        if let Err(fault) = self.check_root() {
            return Ok(Some(Flaw::at(&self.root, fault)));
        }
        let in_step = |&(situation, step): &(&Situation, &Step)| match self.position_of(situation) {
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
        let steps = self.ordered_steps();
        let in_steps = steps.par_iter().map(|step| tick().map(|()| in_step(step)));
        let in_shields = self
            .shields
            .par_iter()
            .enumerate()
            .map(|shield| tick().map(|()| in_shield(shield)));
        in_steps
            .chain(in_shields)
            .find_map_first(Result::transpose)
            .transpose()
    }

    /// The steps, those with the fewest stones first.
    pub(super) fn ordered_steps(&self) -> Vec<(&Situation, &Step)> {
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
    pub(super) fn position_of(&self, situation: &Situation) -> Result<Position, Fault> {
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
