//! What proofs and jobs need: the strategy behind an answer.

use super::Engine;
use crate::game::{Outcome, Position};
use crate::limits::Limits;
use crate::proof::Proof;
use crate::search::board::lanes::Lanes;
use crate::search::cache::Cache;
use crate::search::{Allowance, Settlement, Subproblem, Unproven};

pub(crate) trait Prove {
    /// Says that a proof will be wanted, so that the search keeps what makes one quick to write.
    fn expect_proof(&mut self);

    /// The strategy behind a position's outcome, which must be the true one.
    fn prove(
        &mut self,
        position: &Position,
        outcome: Outcome,
        limits: Limits,
    ) -> Result<Proof, Unproven>;

    /// Takes subproblems in turn, and adds the strategies of those that it settles to `proof`.
    fn settle_all(
        &mut self,
        subproblems: Vec<Subproblem>,
        proof: Proof,
        allowance: Allowance,
    ) -> (Vec<(Subproblem, Settlement)>, Proof);

    /// Does `work` where its parallel iterators use the search's threads.
    fn in_pool(&self, work: &mut (dyn FnMut() + Send));
}

impl<S: Lanes, const C: usize, const L: usize> Prove for Engine<S, C, L> {
    fn expect_proof(&mut self) {
        self.runner.caches.pairings.get_or_insert_with(Cache::new);
    }

    fn prove(
        &mut self,
        position: &Position,
        outcome: Outcome,
        limits: Limits,
    ) -> Result<Proof, Unproven> {
        (self.runner).with_room(|runner| runner.prove(&self.geometry, position, outcome, limits))
    }

    fn settle_all(
        &mut self,
        subproblems: Vec<Subproblem>,
        proof: Proof,
        allowance: Allowance,
    ) -> (Vec<(Subproblem, Settlement)>, Proof) {
        (self.runner)
            .with_room(|runner| runner.settle_all(&self.geometry, subproblems, proof, allowance))
    }

    fn in_pool(&self, work: &mut (dyn FnMut() + Send)) {
        self.runner.in_pool(work);
    }
}
