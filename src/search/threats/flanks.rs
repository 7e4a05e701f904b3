//! What exactly k, caro and renju add to a [zone](super::zone).
//!
//! The attacker's stones are the same wherever a zone is used, so only the defender's matter. A cell
//! is near if the win relies on what it holds. That may be a stone of his, which he must then have.

use super::zone::Zone;
use crate::game::{Cell, CellSet, Ruling};
use crate::search::board::wide::Role::{self, Attacker, Defender};
use crate::search::board::wide::ThreatBoard;

impl ThreatBoard<'_> {
    /// What the attacker's line that lacks one stone needs: that cell, and the flanks that could close it.
    pub(super) fn zone_of_line(&self, line: usize) -> Zone {
        let flanks = (self.layout.game).closable_flanks(line, &self.stones[Attacker as usize]);
        let cells = self
            .needs::<1>(line)
            .into_iter()
            .chain(flanks.into_iter().flatten());
        Zone::of(CellSet::from_iter(cells) & self.free)
    }

    /// The same for all such lines.
    pub(super) fn zone_of_threats(&self) -> Zone {
        let mut zone = Zone::of(CellSet::EMPTY);
        (self.lines(Attacker, 1)).for_each(|line| zone.add(&self.zone_of_line(line)));
        zone
    }

    /// The defender's stones without which an overline of his would be a line, or one stone short of one.
    pub(super) fn stones_of_overlines(&self) -> CellSet {
        let lines = (0..=1).flat_map(|gap| self.listing(Defender, gap, 0));
        let flanks = (lines.filter(|line| line.1)).flat_map(|line| self.layout.game.flanks(line.0));
        CellSet::from_iter(flanks.flatten()) & self.stones[Defender as usize]
    }

    #[inline]
    pub fn can_foul(&self, role: Role) -> bool {
        self.layout.game.rules().can_foul(self.side(role))
    }

    #[inline]
    pub(super) fn ruling(&self, role: Role, cell: Cell) -> Option<Ruling> {
        (self.can_foul(role)).then(|| self.layout.game.ruling(self.stones_of(role), cell))
    }

    #[inline]
    pub fn forbids(&self, role: Role, cell: Cell) -> bool {
        self.zone_of_foul(role, cell).is_some()
    }

    /// If a move is forbidden, the cells that make it so.
    #[inline]
    pub(super) fn zone_of_foul(&self, role: Role, cell: Cell) -> Option<Zone> {
        let ruling = self.ruling(role, cell)?;
        ruling
            .foul
            .map(|_| Zone::of(ruling.read - self.stones[Attacker as usize]))
    }

    /// The zone before a move of the attacker that is allowed, given the zone after it.
    pub(super) fn zone_before(&self, cell: Cell, after: Zone) -> Zone {
        let mut zone = after.with(cell);
        if let Some(ruling) = self.ruling(Attacker, cell) {
            let [own, other] = &self.stones;
            let alone = self.layout.game.ruling([own, &CellSet::EMPTY], cell);
            // The defender's stones only take fours and threes away, unless later moves are judged.
            if ruling.looks_ahead {
                zone.add(&Zone::of(ruling.read - *own));
            } else if alone.foul.is_some() || alone.looks_ahead {
                zone.add(&Zone::of(ruling.read & *other));
            }
        }
        zone
    }
}
