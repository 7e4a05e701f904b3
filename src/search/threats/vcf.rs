//! Forcing sequences (VCF) on the wide board, with their [zones](super::zone).
//!
//! **Claim:** a sequence that is found wins, as in [`forcing`](crate::search::shortcuts::forcing).
//! Finding none proves nothing.

use super::zone::{Win, Zone};
use crate::game::{Cell, CellSet};
use crate::params::threats as params;
use crate::search::board::wide::{Role, ThreatBoard, Threats};

#[derive(Default)]
pub(super) struct Vcf {
    /// The moves of the last sequence found, each followed by its block, from the last backwards.
    pub reversed: Vec<Cell>,
    /// The positions visited by the last search.
    pub steps: u64,
    /// The threats still to try at each depth, each with its block.
    waiting: Vec<[Cell; 2]>,
}

impl Vcf {
    /// A sequence for this side, as if it were to move. Only the attacker's has a meaningful zone.
    pub fn find(&mut self, board: &mut ThreatBoard, role: Role) -> Option<Win> {
        self.steps = 0;
        self.reversed.clear();
        self.waiting.clear();
        let completable = board.lines(role, 1).next();
        let zone = match completable {
            Some(line) => {
                self.reversed.extend(board.needs::<1>(line));
                Zone::of(self.reversed.iter().copied().collect())
            }
            None => self.extend(board, role, None)?,
        };
        let cell = *self.reversed.last()?;
        Some(Win { cell, zone })
    }

    /// Goes on from a position in which the side has no line to complete. After the first move only
    /// the lines listed since `mark` are used, so that unrelated threats are not tried in every
    /// order.
    fn extend(&mut self, board: &mut ThreatBoard, role: Role, mark: Option<usize>) -> Option<Zone> {
        let first = self.waiting.len();
        for line in board.lines(role, 2) {
            let [a, b] = board.needs(line);
            self.waiting.extend([[a, b], [b, a]]);
        }
        if self.waiting.len() == first {
            return None;
        }
        let forced = match board.threats(role.other()) {
            Threats::None => None,
            Threats::One(block) => Some(block),
            Threats::Many => {
                self.waiting.truncate(first);
                return None;
            }
        };
        let is_allowed = |cell| forced.is_none_or(|block| block == cell);
        let threats = &self.waiting[first..];
        let fork = threats.iter().enumerate().find(|&(i, &[cell, block])| {
            let forks = |other: &[Cell; 2]| other[0] == cell && other[1] != block;
            is_allowed(cell) && threats[..i].iter().any(forks)
        });
        if let Some((_, &[cell, _])) = fork {
            board.make(role, cell);
            let zone = board.guarded(Zone::of(board.cells_on(role, 1)));
            board.unmake();
            self.reversed.push(cell);
            return Some(zone.with(cell));
        }

        let old = match (mark, forced) {
            (Some(mark), None) => threats.len() - 2 * board.lines_since(role, 2, mark).count(),
            _ => 0,
        };
        let mark = mark.or(Some(board.listed(role, 2)));
        for i in (first + old..self.waiting.len()).rev() {
            let [cell, block] = self.waiting[i];
            // A threat is worth making if it prepares another.
            let is_useful = || forced.is_some() || board.crosses(cell, role, 3, block);
            let is_repeated = || self.waiting[first + old..i].contains(&[cell, block]);
            if self.steps >= params::vcf_steps()
                || !is_allowed(cell)
                || !is_useful()
                || is_repeated()
            {
                continue;
            }
            self.steps += 1;
            board.make(role, cell);
            board.make(role.other(), block);
            let found = self.extend(board, role, mark);
            board.unmake();
            let found = found.map(|zone| board.guarded(zone));
            board.unmake();
            if let Some(mut zone) = found {
                zone.add(&Zone::of(CellSet::of(cell).with(block)));
                self.reversed.extend([block, cell]);
                return Some(zone);
            }
        }
        self.waiting.truncate(first);
        None
    }
}
