//! Relevance zones: where more stones of the defender could spoil a win.
//!
//! **Claim:** a win with a [`Zone`] still wins if the defender has fewer stones, or up to two more,
//! provided that `near` holds no stone that he lacks or adds, and `far` at most one that he adds.
//! `docs/reference/proofs.md` has the argument. It fails under gravity and misère.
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

/// The defender's moves in one position, as they are met one by one.
pub(crate) struct Replies {
    /// Those that are not yet met.
    pub open: CellSet,
    /// The zone of what meets the others.
    pub zone: Zone,
    /// Whether the attacker threatens less than a forcing sequence.
    pub is_quiet: bool,
    /// Whether he threatens to complete a line.
    pub is_forced: bool,
    /// Whether some win here would also do without the reply that it meets. The defender's move on a
    /// cell whose stone he lacks needs such a win.
    meets_a_pass: bool,
}

impl Replies {
    /// The moves that do not lose at once. `None` if the defender wins or fills the board first.
    pub fn of(board: &ThreatBoard) -> Option<Replies> {
        if board.threats(Defender) != Threats::None || board.free.is_empty() {
            return None;
        }
        let threats = board.threats(Attacker);
        let is_forced = threats != Threats::None;
        let mut replies = Replies {
            open: match is_forced {
                true => threats.blocks().iter().copied().collect(),
                false => board.free,
            },
            zone: board.zone_of_threats(),
            is_quiet: !is_forced,
            is_forced,
            meets_a_pass: is_forced,
        };
        for &block in threats.blocks() {
            replies.meet_if_forbidden(board, block);
        }
        Some(replies)
    }

    /// Counts a reply as met if it is forbidden, and says whether it is.
    pub fn meet_if_forbidden(&mut self, board: &ThreatBoard, reply: Cell) -> bool {
        let Some(zone) = board.zone_of_foul(Defender, reply) else {
            return false;
        };
        self.open = self.open.without(reply);
        self.zone.add(&zone);
        true
    }

    /// Records the win after a reply, or after a pass. Returns whether that win also refutes the open
    /// moves outside its zone. If so, the zone here tolerates one stone fewer.
    pub fn meet(&mut self, reply: Option<Cell>, zone: &Zone) -> bool {
        self.open -= reply.into_iter().collect();
        let is_general = !self.is_forced && reply.is_none_or(|cell| !zone.near.has(cell));
        let is_used = is_general
            && (self.is_quiet || zone.bears_two_stones())
            && !self.open.is_within(zone.near);
        self.meets_a_pass |= is_used || (is_general && reply.is_some());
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
        match self.meets_a_pass {
            true => board.guarded(self.zone),
            false => Zone::ALL,
        }
    }
}

impl ThreatBoard<'_> {
    /// Widens a zone, so that the stones that it allows cannot give the defender a four here.
    pub fn guarded(&self, mut zone: Zone) -> Zone {
        zone.add(&Zone::of(self.cells_on(Defender, 2)));
        if self.layout.has_flanks {
            zone.add(&Zone::of(self.stones_of_overlines()));
        }
        if zone.bears_two_stones() {
            zone.far |= self.cells_on(Defender, 3);
        }
        zone
    }
}
