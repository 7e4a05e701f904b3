//! Wins by continuous threats (VCT): df-pn in which the attacker makes no quiet move.
//!
//! Under renju, forbidden points make wins by threats long and the network's guesses poor, so these
//! narrower searches find many wins that the full one does not. They only leave moves out, so a win
//! that they find is a win.

use super::zone::{Replies, Win};
use super::{NO_LIMIT, ThreatSearch, Verdict};
use crate::limits::Halted;
use crate::params::plans as params;

/// What each move of the attacker must threaten.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Breadth {
    Anything,
    /// A sequence of fours.
    Sequence,
    /// A four that cannot be stopped, as an open three does.
    Three,
}

impl ThreatSearch<'_, '_> {
    /// Looks for a win by fours, then by fours and threes, then by any threats, for a time that grows
    /// with `effort`. Each search goes on where it stopped before.
    pub(super) fn win_by_threats(&mut self, effort: f32) -> Result<Option<Win>, Halted> {
        let start = self.meter.nodes;
        let steps = (params::vcf_nodes() * effort).min(params::most_vcf_nodes()) as u64;
        let mut win = self.vcf.find_in_full(&mut self.board, steps);
        self.meter.nodes += self.vcf.steps;
        for (breadth, nodes) in [
            (Breadth::Three, params::threes_nodes()),
            (Breadth::Sequence, params::vct_nodes()),
        ] {
            if win.is_none() {
                // Proof numbers differ with the breadth, so each has digests of its own.
                let salt = (breadth as u64) << 40;
                (self.breadth, self.board.digest) = (breadth, self.board.digest ^ salt);
                let verdict = self.attack_for(nodes * effort, NO_LIMIT, None)?;
                (self.breadth, self.board.digest) = (Breadth::Anything, self.board.digest ^ salt);
                win = verdict.and_then(Verdict::won);
            }
        }
        Ok(win.map(|win| self.won(win, start)))
    }

    /// Whether the attacker's last move threatens enough, given the replies that have just been listed.
    pub(super) fn is_within_breadth(&self, replies: &Replies) -> bool {
        match self.breadth {
            Breadth::Anything => true,
            Breadth::Sequence => !replies.is_quiet,
            Breadth::Three => {
                replies.is_forced || !replies.is_quiet && self.vcf.reversed.len() == 1
            }
        }
    }
}
