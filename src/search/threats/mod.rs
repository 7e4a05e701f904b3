//! The search for a win on a wide board: proof numbers over threats, with a zone for every win.
//!
//! A position's *proof number* (pn) estimates the work left in proving it: the least over the
//! attacker's moves, and the sum over the defender's. The search follows the smallest until it passes
//! the second smallest (df-pn). A [network] gives the first proof numbers and the move
//! order.
//!
//! The defender has hundreds of moves, but few need a search. If the attacker would win after a pass,
//! only the moves in that win's [zone] do, and [simulation] refutes most of those.
//!
//! **Claim:** a position that is called won is won, since every defence has been met by a forcing
//! sequence, by a zone, by symmetry or by another such position. Any other proof number proves
//! nothing. Threats must be playable and good for their maker: no gravity, no misère. [`flanks`] has what
//! exactly k, caro and renju add.

mod attack;
mod defence;
mod flanks;
pub mod mcts;
pub mod memory;
mod plans;
mod policy;
mod simulation;
pub mod survival;
#[cfg(feature = "files")]
mod tree;
mod vcf;
mod vct;
pub mod zone;

#[cfg(test)]
mod referee;
#[cfg(test)]
mod tests;

use super::Techniques;
use super::board::wide::{Role, ThreatBoard};
use super::network::{self, Evaluator, Nets, Prediction};
use super::threads::abdada::Meter;
use crate::game::{Cell, CellSet};
use crate::limits::Halted;
use crate::params::threats as params;
use memory::{Memory, Note, Progress};
pub(crate) use policy::is_behind;
use simulation::Idle;
use vcf::Vcf;
use vct::Breadth;
use zone::{Replies, Win, Zone};

/// In nodes, roughly.
pub(crate) type ProofNumber = f32;

pub(crate) const INFINITE: ProofNumber = 1e30;
/// The limit of a search that goes on until it wins, or finds that it cannot.
pub(crate) const NO_LIMIT: ProofNumber = INFINITE / 2.0;

/// A proof number times a factor. Infinity stays infinite.
fn weighted(pn: ProofNumber, factor: f32) -> ProofNumber {
    match pn.max(pn * factor) < NO_LIMIT {
        true => pn * factor,
        false => INFINITE,
    }
}

/// How the search of a position ended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Verdict<T> {
    Won(T),
    /// Its proof number has passed the limit.
    Open(ProofNumber),
}

impl<T> Verdict<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Verdict<U> {
        match self {
            Verdict::Won(proof) => Verdict::Won(change(proof)),
            Verdict::Open(pn) => Verdict::Open(pn),
        }
    }

    pub fn won(self) -> Option<T> {
        match self {
            Verdict::Won(proof) => Some(proof),
            Verdict::Open(_) => None,
        }
    }
}

/// One thread's search. After it is halted its board is not to be used.
pub(crate) struct ThreatSearch<'a, 'm> {
    pub board: ThreatBoard<'a>,
    pub memory: &'a Memory,
    pub meter: &'a mut Meter<'m>,
    pub nets: &'a Nets,
    pub techniques: Techniques,
    breadth: Breadth,
    vcf: Vcf,
    evaluator: Evaluator,
    /// The network's latest prediction.
    pub prediction: Prediction,
    /// The defender's idle moves on the way from the root.
    idle: Vec<Idle>,
    /// Past this node count, df-pn opens no new move.
    last_node: u64,
}

impl<'a, 'm> ThreatSearch<'a, 'm> {
    pub fn new(board: ThreatBoard<'a>, memory: &'a Memory, meter: &'a mut Meter<'m>) -> Self {
        ThreatSearch {
            idle: simulation::idle_at_root(&board, memory),
            nets: network::nets_for(&board),
            board,
            memory,
            meter,
            techniques: Techniques::ALL,
            breadth: Breadth::Anything,
            vcf: Vcf::default(),
            evaluator: Evaluator::default(),
            prediction: Prediction::even(CellSet::EMPTY),
            last_node: u64::MAX,
        }
    }

    /// Whether df-pn must return, given this proof number.
    fn is_past(&self, pn: ProofNumber, limit: ProofNumber) -> bool {
        pn > limit || self.meter.nodes > self.last_node
    }

    /// Looks for a forcing sequence, counting the work.
    pub fn force(&mut self, role: Role) -> Option<Win> {
        let win = self.vcf.find(&mut self.board, role);
        self.meter.nodes += self.vcf.steps;
        win
    }

    /// The attacker's win, if it takes no search.
    pub fn known_win(&mut self) -> Option<Win> {
        self.force(Role::Attacker).or_else(|| {
            matches!(self.memory.note(self.board.digest)?, Note::Won { .. })
                .then(|| self.recall_win(self.board.stones))?
        })
    }

    /// The attacker's win with these stones on the board, if it is remembered.
    pub fn recall_win(&self, stones: [CellSet; 2]) -> Option<Win> {
        (self.memory).win(&self.board.layout.game, self.board.attacker, stones)
    }

    /// Searches the position after a move of the attacker. A forbidden move is hopeless.
    fn after_move(
        &mut self,
        cell: Cell,
        search: impl FnOnce(&mut Self) -> Result<Verdict<Zone>, Halted>,
    ) -> Result<Verdict<Win>, Halted> {
        if self.board.forbids(Role::Attacker, cell) {
            return Ok(Verdict::Open(INFINITE));
        }
        self.board.make(Role::Attacker, cell);
        let verdict = search(self)?;
        self.board.unmake();
        Ok(verdict.map(|after| Win {
            cell,
            zone: self.board.zone_before(cell, after),
        }))
    }

    /// The defender's moves that a forcing sequence after a pass leaves open. `None` if he cannot lose.
    pub fn replies(&mut self) -> Option<Replies> {
        let mut replies = Replies::of(&self.board)?;
        if replies.is_quiet
            && let Some(win) = self.force(Role::Attacker)
        {
            replies.meet(None, &win.zone);
        }
        Some(replies)
    }

    /// Asks the network about the position with this side to move, and returns its proof number.
    pub fn predict(&mut self, mover: Role, marked: CellSet) -> ProofNumber {
        if !self.techniques.network {
            self.evaluator.graph.read(&self.board, marked);
            self.prediction = Prediction::even(self.evaluator.graph.set);
            return 1.0;
        }
        // A cached prediction counts as much as a new one, so that the cache changes no search.
        self.meter.nodes += params::nodes_of_a_prediction();
        let digest = match mover {
            Role::Attacker => self.board.digest,
            Role::Defender => !self.board.digest,
        };
        let cache = Some(&self.memory.predictions).filter(|_| self.techniques.cached_predictions);
        let cached = cache.and_then(|cache| Prediction::recall(cache, digest));
        self.prediction = cached.unwrap_or_else(|| {
            let net = &self.nets[mover as usize];
            let prediction = self.evaluator.predict(net, &self.board, marked);
            cache.inspect(|cache| prediction.store(cache, digest));
            prediction
        });
        network::exp2(params::pn_power() * self.prediction.log_pn().max(0.0))
    }

    /// Remembers a win whose search began at this node count.
    fn won(&self, mut win: Win, start: u64) -> Win {
        if !self.techniques.zones_of_threes {
            win.zone = Zone::ALL;
        }
        (self.memory).note_win(&self.board, win, self.meter.nodes - start)
    }

    /// Remembers how far a search that began at this node count has come.
    fn left_open<T>(&self, digest: u64, progress: Progress, start: u64) -> Verdict<T> {
        (self.memory).note_progress(digest, progress, self.meter.nodes - start);
        Verdict::Open(progress.pn)
    }
}
