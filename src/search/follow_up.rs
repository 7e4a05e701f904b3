//! Following up, the pairing strategy of games with gravity.
//!
//! With an even number of cells left, the defender can answer every stone by playing on top of it.
//! Columns with an odd number of empty cells are even in number too, so when the attacker plays in
//! one of them the defender plays in another, and both become even.
//!
//! **Claim:** the defender gets every cell at an even depth that is not yet playable, so if each of
//! the attacker's lines holds such a cell, the attacker cannot win. This needs gravity, and fails
//! under misère, where the defender might complete a line on the way.

use super::board::Board;
use super::lanes::Lanes;

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// Whether following up keeps me, moving first, from every line.
    #[inline(always)]
    pub fn is_followed_up(&self) -> bool {
        let rules = self.geometry.rules;
        let lost = (self.free & self.geometry.even_depths) - self.playable();
        rules.gravity
            && !rules.misere
            && self.geometry.techniques.follow_up
            && self.free.len().is_multiple_of(2)
            && self
                .my_lines
                .indices()
                .all(|line| self.geometry.line_cells[line].meets(lost))
    }
}
