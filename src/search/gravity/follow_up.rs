//! Following up, the pairing strategy of games with gravity: Allis's *claimeven* in every column.
//!
//! With an even number of cells left, the defender can answer every stone by playing on top of it.
//! Columns with an odd number of empty cells are even in number too, so when the attacker plays in
//! one of them the defender plays in another, and both become even. So he *claims* every second
//! cell, counting down from the top of each column, but for those that are already playable.
//!
//! A column may as well end at a cell that completes his line, since the game ends there. Such a
//! *ceiling* under an odd number of cells takes those out of the count. So one ceiling makes an odd
//! count even, and two keep an even one so.
//!
//! **Claim:** the attacker gets no claimed cell, and no cell above a claimed one that completes the
//! defender's line. If each of his lines needs such a cell, or is [covered](super::cover), he cannot
//! win. If the defender also claims all that a line needs, the defender wins. This needs gravity, and
//! fails under misère, where the defender might complete a line on the way.

use super::cover::{Cover, Problems};
use crate::game::{Bits, Cell};
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::value::Score;

/// The top of the first column. As a ceiling it changes nothing.
const TOP: Cell = Cell::new(0);

/// What following up secures, and with what.
pub(crate) struct FollowUp<const C: usize, const L: usize> {
    /// A bound on the attacker's score.
    pub score: Score,
    pub cover: Cover<C, L>,
    /// The defender's threats at which a column ends.
    pub threats: Bits<C>,
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// How they keep me from my goal by following up, if they do, given their threats.
    #[inline(always)]
    pub fn followed_up(&self, goal: Score, threats: Bits<C>) -> Option<FollowUp<C, L>> {
        match self.geometry.techniques.follow_up {
            true => self.follow_up_apart(goal, threats),
            false => None,
        }
    }

    #[inline(never)]
    fn follow_up_apart(&self, goal: Score, threats: Bits<C>) -> Option<FollowUp<C, L>> {
        (self.geometry.lanes).enabled(
            #[inline(always)]
            || self.follow_up(goal, threats, self.my_lines),
        )
    }

    /// A bound on my score, below my goal, that they secure by following up. The board needs only
    /// the lines that can be completed by the goal's deadline. A cover is sought only if all the lines
    /// that it has to stop are `coverable`.
    #[inline(always)]
    pub fn follow_up(
        &self,
        goal: Score,
        threats: Bits<C>,
        coverable: Bits<L>,
    ) -> Option<FollowUp<C, L>> {
        let (geometry, playable) = (self.geometry, self.playable());
        let problems = Problems {
            geometry,
            free: self.free,
            playable,
            threats: threats - playable,
            lines: [self.my_lines, self.their_lines],
        };
        // Most positions have one choice of ceilings or none, and need no call.
        let odd = problems.threats - geometry.claimeven[TOP.index()];
        let ceiling = match self.free.len() % 2 {
            0 => TOP,
            _ => odd.first()?,
        };
        if odd.len() < 2 {
            let cover = problems.claiming(geometry.claimeven[ceiling.index()]);
            if !self.my_lines.is_within(cover.stopped | coverable) {
                return None;
            } else if self.my_lines.is_within(cover.stopped) {
                return problems.secured_by(cover, goal);
            }
        }
        geometry.lanes.run(
            true,
            #[inline(always)]
            move || problems.follow_up(goal, coverable),
        )
    }
}

impl<S: Lanes, const C: usize, const L: usize> Problems<'_, S, C, L> {
    /// Tries each choice of up to two ceilings that leaves an even number of cells.
    #[inline(always)]
    fn follow_up(&self, goal: Score, coverable: Bits<L>) -> Option<FollowUp<C, L>> {
        let (geometry, is_even) = (self.geometry, self.free.len().is_multiple_of(2));
        let evens = geometry.claimeven[TOP.index()];
        let odd = self.threats - evens;
        let odd = odd - geometry.over.union(odd);
        for first in if is_even { odd } else { Bits::EMPTY }.with(TOP).cells() {
            let seconds = match is_even && first == TOP {
                true => Bits::of(TOP),
                false => odd - Bits::below(first.index() + 1),
            };
            for second in seconds.cells() {
                let a = geometry.claimeven[first.index()];
                let b = geometry.claimeven[second.index()];
                // Each of the two differs from `evens` in its ceiling's column alone.
                let cells = a & b | ((a | b) - evens);
                let ceilings = Bits::of(first).with(second) & odd;
                if let Some(cover) = self.cover(cells, ceilings, coverable)
                    && let Some(follow_up) = self.secured_by(cover, goal)
                {
                    return Some(follow_up);
                }
            }
        }
        None
    }

    /// The bound that a cover gives, if it is below the attacker's goal.
    #[inline(always)]
    fn secured_by(&self, mut cover: Cover<C, L>, goal: Score) -> Option<FollowUp<C, L>> {
        let geometry = self.geometry;
        let beyond = geometry.over.union(self.threats & cover.claimed);
        let threats = (self.threats & cover.claimed) - beyond;
        // The attacker can put the end off by filling all but two cells under each of those.
        let spared = 2 * threats.len().saturating_sub(1);
        let last_stone = geometry.cell_count - beyond.len() - spared;
        let is_claimed =
            |&line: &usize| (geometry.line_cells[line] & self.free).is_within(cover.claimed);
        let score = if last_stone <= goal.deadline()
            && let Some(line) = self.lines[1].indices().find(is_claimed)
        {
            if threats.is_empty() {
                cover.cells |= geometry.line_cells[line] - self.free;
            }
            -Score::win_at(last_stone)
        } else {
            goal.is_win().then_some(goal.previous())?
        };
        Some(FollowUp {
            score,
            cover,
            threats,
        })
    }
}
