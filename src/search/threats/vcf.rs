//! Forcing sequences (VCF) on the wide board, with their [zones](super::zone).
//!
//! **Claim:** a sequence that is found wins, as in [`forcing`](crate::search::shortcuts::forcing).
//! Finding none proves nothing.

use rustc_hash::FxHashSet;

use super::zone::{Win, Zone};
use crate::game::Cell;
use crate::params::threats as params;
use crate::search::board::wide::{Role, ThreatBoard, Threats};

#[derive(Default)]
pub(super) struct Vcf {
    /// The winner's moves in the last sequence found, from the last backwards. Under caro it branches
    /// where there are two blocks, and is laid out as a proof's tree is.
    pub reversed: Vec<Cell>,
    /// The positions visited by the last search.
    pub steps: u64,
    /// The threats still to try at each depth, each with its block.
    waiting: Vec<[Cell; 2]>,
    /// In a full search, the steps allowed and the digests of the positions seen.
    full: Option<(u64, FxHashSet<u64>)>,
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
                board.zone_of_line(line)
            }
            None => self.extend(board, role, None)?,
        };
        let cell = *self.reversed.last()?;
        Some(Win { cell, zone })
    }

    /// The same for the attacker, trying every threat in every order for this many steps. Under renju a
    /// four that prepares no other may still make or lift a forbidden point.
    pub fn find_in_full(&mut self, board: &mut ThreatBoard, steps: u64) -> Option<Win> {
        self.full = Some((steps, FxHashSet::default()));
        let win = self.find(board, Role::Attacker);
        self.full = None;
        win
    }

    /// Goes on from a position in which the side has no line to complete. After the first move only
    /// the lines listed since `mark` are used, so that unrelated threats are not tried in every
    /// order.
    fn extend(&mut self, board: &mut ThreatBoard, role: Role, mark: Option<usize>) -> Option<Zone> {
        if (self.full.as_mut()).is_some_and(|(_, seen)| !seen.insert(board.digest)) {
            return None;
        }
        let first = self.waiting.len();
        board.lines(role, 2).for_each(|line| {
            let [a, b] = board.needs(line);
            self.waiting.extend([[a, b], [b, a]]);
        });
        if self.waiting.len() == first {
            return None;
        }
        let counter = board.threats(role.other());
        let is_forced = counter != Threats::None;
        let is_allowed = |cell| !is_forced || counter.blocks().contains(&cell);
        let last = self.waiting.len();

        // 1. A fork wins at once, and so does a four whose block is forbidden.
        let may_trap = board.can_foul(role.other());
        for i in first..last {
            let [cell, block] = self.waiting[i];
            let forks = |other: &[Cell; 2]| other[0] == cell && other[1] != block;
            if (may_trap || self.waiting[first..i].iter().any(forks))
                && is_allowed(cell)
                && let Some(zone) = self.threaten(board, role, cell, |_, _| None)
            {
                return Some(zone);
            }
        }

        // 2. Try each other threat, and go on after its block.
        let takes_all = is_forced || self.full.is_some();
        let most_steps = self
            .full
            .as_ref()
            .map_or(params::vcf_steps(), |full| full.0);
        let old = match mark.filter(|_| !takes_all) {
            Some(mark) => last - first - 2 * board.lines_since(role, 2, mark).count(),
            None => 0,
        };
        let mark = mark.or(Some(board.listed(role, 2)));
        for i in (first + old..last).rev() {
            let [cell, block] = self.waiting[i];
            // A threat is worth making if it prepares another.
            let is_useful = || takes_all || board.crosses(cell, role, 3, block);
            let is_repeated = || self.waiting[first + old..i].contains(&[cell, block]);
            if self.steps >= most_steps || !is_allowed(cell) || !is_useful() || is_repeated() {
                continue;
            }
            self.steps += 1;
            let go_on = |vcf: &mut Vcf, board: &mut ThreatBoard| vcf.extend(board, role, mark);
            if let Some(zone) = self.threaten(board, role, cell, go_on) {
                return Some(zone);
            }
        }
        self.waiting.truncate(first);
        None
    }

    /// The zone of a threat, if it is allowed and `go_on` wins after each block.
    #[inline(always)]
    fn threaten(
        &mut self,
        board: &mut ThreatBoard,
        role: Role,
        cell: Cell,
        go_on: impl Fn(&mut Vcf, &mut ThreatBoard) -> Option<Zone>,
    ) -> Option<Zone> {
        if board.forbids(role, cell) {
            return None;
        }
        let lengths = (self.reversed.len(), self.waiting.len());
        board.make(role, cell);
        let (threats, mut zones) = (board.threats(role), [None; 2]);
        let wins = (threats.blocks().iter().rev().zip(&mut zones)).all(|(&block, zone)| {
            *zone = board.zone_of_foul(role.other(), block).or_else(|| {
                board.make(role.other(), block);
                let zone = go_on(self, board);
                board.unmake();
                zone
            });
            zone.is_some()
        });
        self.waiting.truncate(lengths.1);
        if !wins {
            board.unmake();
            self.reversed.truncate(lengths.0);
            return None;
        }
        let mut zone = board.zone_of_threats();
        zones.iter().flatten().for_each(|after| zone.add(after));
        let zone = board.guarded(zone);
        board.unmake();
        self.reversed.push(cell);
        Some(board.zone_before(cell, zone))
    }
}
