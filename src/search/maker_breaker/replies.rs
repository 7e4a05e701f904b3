//! Breaker's choice of a reply in the [Maker-Breaker search](super).
//!
//! Only a few replies are searched. That is exact under any rules, since it can miss a defence but
//! cannot invent one, and a missed defence proves nothing.

use super::Effort;
use super::defence::Defence;
use crate::game::{Bits, Cell};
use crate::limits::Halted;
use crate::params::breaker as params;
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::search::board::ordering::{HALVING, Moves};
use crate::search::shortcuts::potential;
use crate::search::worker::Worker;

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// A defence with Breaker to move, and his move, which is part of its zone.
    ///
    /// An attack that beats one reply also beats those that leave its cells alone. So each failure
    /// narrows the candidates, and a sharp position's only defence soon comes up, however poor it
    /// looks.
    #[inline(never)]
    pub fn reply(
        &mut self,
        board: &Board<S, C, L>,
        effort: Effort,
    ) -> Result<(Defence<C>, Option<Cell>), Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let mut attacked = board.my_threats();
                let mut candidates = match attacked.len() {
                    0 => board.undominated(board.free),
                    1 => attacked,
                    _ => Bits::EMPTY,
                };
                let mut searches = effort.breadth;
                while searches > 0 && !candidates.is_empty() {
                    let (cell, defence) = match self.evaluate_replies(board, candidates)? {
                        (cell, Defence::Short(_)) => {
                            searches -= 1;
                            (cell, self.hold(&board.conceding(cell), effort)?)
                        }
                        settled => settled,
                    };
                    match defence {
                        Defence::Found(zone) => {
                            return Ok((Defence::Found(zone.with(cell)), Some(cell)));
                        }
                        Defence::Broken(attack) => {
                            attacked |= attack;
                            candidates &= self.zone_or_all(attack).without(cell);
                        }
                        Defence::Short(_) => break,
                    }
                }
                Ok((Defence::Broken(attacked), None))
            },
        )
    }

    /// The replies that [`Worker::reply`] would search next, by what the cache holds.
    #[inline(never)]
    pub fn likeliest_replies(&mut self, board: &Board<S, C, L>) -> Result<Vec<Cell>, Halted> {
        let (threats, mut replies) = (board.my_threats(), Vec::new());
        let mut candidates = if threats.is_empty() {
            board.undominated(board.free)
        } else {
            threats
        };
        while !candidates.is_empty() && replies.len() < params::REPLIES_EVALUATED {
            let (cell, defence) = self.evaluate_replies(board, candidates)?;
            candidates = candidates.without(cell);
            match defence {
                Defence::Broken(attack) => candidates &= self.zone_or_all(attack),
                _ => replies.push(cell),
            }
        }
        Ok(replies)
    }

    /// Evaluates the likeliest candidates statically, which is far cheaper than a search. Returns the
    /// first that this settles, or else the one that looks easiest to search.
    #[inline(always)]
    fn evaluate_replies(
        &mut self,
        board: &Board<S, C, L>,
        candidates: Bits<C>,
    ) -> Result<(Cell, Defence<C>), Halted> {
        let mut open = [(Cell::default(), 0); params::REPLIES_EVALUATED];
        let mut likeliest = Moves::by(candidates, board.my_weigher(params::REPLY_WEIGHTS));
        for slot in &mut open {
            let Some(cell) = likeliest.next() else { break };
            match self.hold(&board.conceding(cell), Effort::STATIC)? {
                Defence::Short(lines) => *slot = (cell, lines),
                settled => return Ok((cell, settled)),
            }
        }
        let mut easiest = (u64::MAX, Cell::default(), 0);
        for &(cell, lines) in open.iter().take(candidates.len()) {
            easiest = easiest.min((board.conceding(cell).difficulty(lines), cell, lines));
        }
        Ok((easiest.1, Defence::Short(easiest.2)))
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    #[inline(always)]
    pub fn conceding(mut self, cell: Cell) -> Self {
        self.concede(cell);
        self
    }

    /// A guess at how much search Breaker's defence will take, given the shortfall of a pairing.
    #[inline(always)]
    fn difficulty(mut self, shortfall: u32) -> u64 {
        let before = self.potential();
        self.reduce(|_| ());
        let potential =
            (before + self.potential()) / (potential::ONE / params::difficulty_of_potential());
        let weight = self.my_weigher(HALVING);
        let mut crowding = 0;
        for cell in self.free.cells() {
            crowding += u64::from(weight(cell)).pow(2);
        }
        potential
            + crowding * params::difficulty_of_crowding() / 64
            + params::difficulty_of_a_line() * self.my_lines.len() as u64
            + params::difficulty_of_shortfall() * u64::from(shortfall)
    }
}
