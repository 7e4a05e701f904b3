//! Showing that the defender survives a few plies on a wide board, where negamax would try every cell.
//!
//! A line is *relevant* if the attacker could complete it in the plies that are left. Its gap shrinks by
//! at most one a move, so a line that is not relevant never becomes so. A stone on no relevant line
//! therefore matters only if it is in the defence's *zone*: on a cell that the defender plays, on a line
//! that he threatens or its flanks, or where it could make one of his moves forbidden. One pass stands for
//! all other moves.
//!
//! **Claim:** if a zone is returned, the attacker does not win in time. Otherwise nothing is proven: the
//! attacker is allowed his forbidden moves, and the defender tries only a few of his. This needs no gravity
//! and no misère.

use super::super::board::wide::Role::{Attacker, Defender};
use super::super::board::wide::{Layout, ThreatBoard, Threats, WIDEST_GAP};
use crate::game::{Cell, CellSet, Position, Shape};

/// How many fours the defender tries, and then how many other moves.
const DEFENCES: usize = 4;

pub(crate) struct Survival<'a> {
    board: ThreatBoard<'a>,
    pub nodes_left: u64,
}

impl<'a> Survival<'a> {
    /// The side to move attacks. The game must not be over.
    pub fn new(layout: &'a Layout, position: &Position, nodes: u64) -> Survival<'a> {
        let stones = [position.turn(), !position.turn()].map(|side| position.stones(side));
        Survival {
            board: ThreatBoard::new(layout, position.turn(), stones),
            nodes_left: nodes,
        }
    }

    /// Whether it is proven that no first move wins within `plies`, unless it is the one excepted.
    pub fn is_proven(&mut self, plies: usize, excepted: Option<Cell>) -> bool {
        self.attack(plies, excepted.into_iter().collect()).is_some()
    }

    /// Whether fours alone seem to win within `plies`. It heeds no fouls, so it is only a guess.
    pub fn seems_forced(&mut self, plies: usize) -> bool {
        if plies == 0 || self.nodes_left == 0 || self.board.threats(Attacker) != Threats::None {
            return plies > 0 && self.nodes_left > 0;
        }
        let mut fours = self.board.cells_on(Attacker, 2);
        let counter = self.board.threats(Defender);
        if counter != Threats::None {
            fours &= counter.blocks().iter().copied().collect();
        }
        plies >= 3
            && fours.cells().any(|cell| {
                self.nodes_left = self.nodes_left.saturating_sub(1);
                self.board.make(Attacker, cell);
                let wins = match self.board.threats(Attacker) {
                    Threats::Many => true,
                    Threats::One(block) => {
                        self.board.make(Defender, block);
                        let wins = self.seems_forced(plies - 2);
                        self.board.unmake();
                        wins
                    }
                    _ => false,
                };
                self.board.unmake();
                wins
            })
    }

    /// The zone of a defence against every move of the attacker but those excepted.
    fn attack(&mut self, plies: usize, excepted: CellSet) -> Option<CellSet> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        if plies > 0 && self.board.threats(Attacker) != Threats::None {
            return None;
        } else if plies <= 1 {
            return Some(CellSet::EMPTY);
        }
        let (mut zone, moves) = match self.board.threats(Defender) {
            Threats::None => {
                let zone = self.defend(plies - 1)?;
                (zone, zone | self.relevant_cells(plies))
            }
            // Any other move loses.
            threats => (
                self.zone_of_counter(),
                threats.blocks().iter().copied().collect(),
            ),
        };
        for cell in ((moves & self.board.free) - excepted).cells() {
            self.board.make(Attacker, cell);
            let after = self.defend(plies - 1);
            self.board.unmake();
            zone |= after?;
        }
        Some(zone)
    }

    /// The zone of a move with which the defender survives.
    fn defend(&mut self, plies: usize) -> Option<CellSet> {
        // A side that can foul must show that it has a move, even where nothing threatens.
        let is_safe = !self.board.can_foul(Defender) && self.relevant_cells(plies - 1).is_empty();
        if self.board.free.is_empty() || is_safe {
            return Some(CellSet::EMPTY);
        } else if self.board.threats(Defender) != Threats::None {
            return Some(self.zone_of_counter());
        }
        match self.board.threats(Attacker) {
            Threats::None => {}
            _ if plies == 1 => {}
            threats => return self.try_each(threats.blocks().iter().copied(), plies),
        }
        // A four costs the attacker a move, and leaves him no choice.
        let fours = self.board.cells_on(Defender, 2);
        (self.try_each(fours.cells().take(DEFENCES), plies))
            .or_else(|| self.try_each(self.best_blocks(plies).into_iter(), plies))
    }

    fn try_each(&mut self, mut moves: impl Iterator<Item = Cell>, plies: usize) -> Option<CellSet> {
        moves.find_map(|cell| {
            let mut read = CellSet::EMPTY;
            if let Some(ruling) = self.board.ruling(Defender, cell) {
                ruling.foul.is_none().then_some(())?;
                read = if ruling.looks_ahead {
                    ruling.read
                } else {
                    read
                };
            }
            self.board.make(Defender, cell);
            let zone = self.attack(plies - 1, CellSet::EMPTY);
            self.board.unmake();
            Some(zone?.with(cell) | read)
        })
    }

    /// The free cells on most of the attacker's short lines, or else the first ones.
    fn best_blocks(&self, plies: usize) -> Vec<Cell> {
        let (mut weights, mut cells) = ([0_u16; Shape::MAX_CELLS], CellSet::EMPTY);
        for gap in 2..=(plies / 2).min(3) {
            for line in self.board.lines(Attacker, gap) {
                let free = self.board.layout.sets[line] & self.board.free;
                free.indices()
                    .for_each(|cell| weights[cell] += if gap == 2 { 16 } else { 1 });
                cells |= free;
            }
        }
        let mut cells = Vec::from_iter(cells.cells().chain(self.board.free.cells().take(1)));
        cells.sort_by_key(|cell| std::cmp::Reverse(weights[cell.index()]));
        cells.truncate(DEFENCES);
        cells
    }

    /// The free cells on the lines that the attacker could complete, if he is to move with these plies left.
    fn relevant_cells(&self, plies: usize) -> CellSet {
        match plies.div_ceil(2) {
            // The board does not list such lines.
            moves if moves > WIDEST_GAP || moves >= self.board.layout.game.k() => self.board.free,
            moves => (1..=moves).fold(CellSet::EMPTY, |all, gap| {
                all | self.board.cells_on(Attacker, gap)
            }),
        }
    }

    /// Where a stone could spoil one of the defender's threats.
    fn zone_of_counter(&self) -> CellSet {
        let game = &self.board.layout.game;
        let cells = self.board.lines(Defender, 1).flat_map(|line| {
            let flanks = game
                .flanks(line)
                .map(|flank| flank.filter(|_| game.rules().caro));
            self.board
                .needs::<1>(line)
                .into_iter()
                .chain(flanks.into_iter().flatten())
        });
        cells.collect()
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::game::Outcome;
    use crate::testing::{Minimax, game, quiet_position};

    #[test]
    fn no_move_that_minimax_wins_with_in_time_is_missed() {
        let mut rng = Rng::with_seed(1);
        for (board, k, rules) in [
            ("6x5", 4, ""),
            ("5x5", 4, "torus"),
            ("7x4", 4, "exact"),
            ("7x5", 4, "caro"),
            ("7x7", 5, "caro exact"),
            ("7x7", 5, "renju"),
        ] {
            let game = game(board, k, rules);
            let (layout, mut proven, mut close) = (Layout::of(&game).unwrap(), 0, 0);
            for _ in 0..2000 {
                let position = quiet_position(&mut rng, &game, 9);
                if position.empty_count() > 9 {
                    continue;
                }
                let (mut minimax, win) = (Minimax::default(), Outcome::Win(position.turn()));
                let length = |cell| {
                    let (result, plies) = minimax.solve(&position.after(cell).unwrap());
                    (result == win).then_some((plies + 1, cell))
                };
                let mut wins = Vec::from_iter(position.moves().filter_map(length));
                wins.sort();
                let best = wins.first().map(|win| win.1);
                for (plies, excepted) in (1..=9).flat_map(|plies| [(plies, None), (plies, best)]) {
                    if Survival::new(&layout, &position, u64::MAX).is_proven(plies, excepted) {
                        let others = || wins.iter().filter(|win| Some(win.1) != excepted);
                        assert!(others().all(|win| win.0 > plies), "{position:?} {plies}");
                        proven += 1;
                        close +=
                            usize::from(plies >= 3 && wins.iter().any(|win| win.0 <= plies + 1));
                    }
                }
                if close >= 40 {
                    break;
                }
            }
            assert!(proven > 100 && close >= 40, "{game}: {proven}, {close}");
        }
    }
}
