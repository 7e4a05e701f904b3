//! Relevance zones: where more stones of the defender could spoil a win.
//!
//! **Claim:** a win with a [`Zone`] still wins if the defender has fewer stones, or up to two more,
//! provided that none is in `near` and at most one is in `far`. `docs/reference/proofs.md` has the argument.
//! It needs a spare stone never to hurt its owner: no gravity, no misère.
//!
//! ```text
//!     . . . . . . .       X to move wins with a and then b or c.
//!     . b X X X a c       Those cells are near, and so are the n: a stone there makes a four.
//!     . . . . . . .       The f are far: it takes two stones there to make one.
//!     f n n O O O n
//! ```

use crate::game::{Bits, Cell, CellSet};
use crate::search::board::wide::Role::{Attacker, Defender};
use crate::search::board::wide::{ThreatBoard, Threats};

const EVERYWHERE: CellSet = Bits([u64::MAX; _]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Zone {
    pub near: CellSet,
    /// Includes `near`.
    pub far: CellSet,
}

impl Zone {
    /// The zone of a win that holds for its own position only.
    pub const ALL: Zone = Zone::for_one_stone(EVERYWHERE);

    /// The zone of a win that needs these cells, and nothing else.
    pub fn of(cells: CellSet) -> Zone {
        Zone {
            near: cells,
            far: cells,
        }
    }

    /// The zone of a win that any two more stones may spoil.
    pub const fn for_one_stone(near: CellSet) -> Zone {
        let far = EVERYWHERE;
        Zone { near, far }
    }

    pub fn bears_one_stone(&self) -> bool {
        self.near != EVERYWHERE
    }

    pub fn bears_two_stones(&self) -> bool {
        self.far != EVERYWHERE
    }

    pub fn add(&mut self, other: &Zone) {
        self.near |= other.near;
        self.far |= other.far;
    }

    /// The zone with the attacker's move that leads to it.
    pub fn with(self, cell: Cell) -> Zone {
        Zone {
            near: self.near.with(cell),
            far: self.far.with(cell),
        }
    }

    /// The zone that is left after one more stone of the defender, anywhere outside `near`.
    fn less_a_stone(&self) -> Zone {
        Zone::for_one_stone(self.far)
    }
}

/// A proven win for the side to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Win {
    pub cell: Cell,
    pub zone: Zone,
}

impl Win {
    /// The win by a move, given the zone of the position after it.
    pub fn by(cell: Cell, after: Zone) -> Win {
        let zone = after.with(cell);
        Win { cell, zone }
    }
}

/// The defender's moves in one position, as they are met one by one.
pub(crate) struct Replies {
    /// Those that are not yet met.
    pub open: CellSet,
    /// The zone of what meets the others.
    pub zone: Zone,
    /// Whether the attacker threatens less than a forcing sequence.
    pub is_quiet: bool,
}

impl Replies {
    /// The moves that do not lose at once. `None` if the defender wins or fills the board first.
    pub fn of(board: &ThreatBoard) -> Option<Replies> {
        if board.threats(Defender) != Threats::None || board.free.is_empty() {
            return None;
        }
        let threats = board.threats(Attacker);
        Some(Replies {
            open: match threats {
                Threats::None => board.free,
                Threats::One(block) => CellSet::of(block),
                Threats::Many => CellSet::EMPTY,
            },
            zone: Zone::of(board.cells_on(Attacker, 1)),
            is_quiet: threats == Threats::None,
        })
    }

    /// Records the win after a reply, or after a pass. Returns whether that win also refutes the open
    /// moves outside its zone. If so, the zone here tolerates one stone fewer.
    pub fn meet(&mut self, reply: Option<Cell>, zone: &Zone) -> bool {
        self.open -= reply.into_iter().collect();
        let is_used = (self.is_quiet || zone.bears_two_stones()) && !self.open.is_within(zone.near);
        if is_used {
            self.open &= zone.near;
            self.zone.add(&zone.less_a_stone());
            self.is_quiet &= !zone.bears_two_stones();
        } else if reply.is_some() {
            self.zone.add(zone);
        }
        is_used
    }

    /// Counts moves as refuted by symmetry. One more stone would break that, so no zone is left.
    pub fn dismiss(&mut self, cells: CellSet) {
        if self.open.meets(cells) {
            self.open -= cells;
            self.zone = Zone::ALL;
        }
    }

    /// The position's zone, once every move is met.
    pub fn finish(self, board: &ThreatBoard) -> Zone {
        board.guarded(self.zone)
    }
}

impl ThreatBoard<'_> {
    /// Widens a zone, so that the stones that it allows cannot give the defender a four here.
    pub fn guarded(&self, mut zone: Zone) -> Zone {
        zone.add(&Zone::of(self.cells_on(Defender, 2)));
        if zone.bears_two_stones() {
            zone.far |= self.cells_on(Defender, 3);
        }
        zone
    }
}
