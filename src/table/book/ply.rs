//! A book's positions of one number of stones, and what it knows of each.

use rayon::prelude::*;

use crate::game::{Cell, CellSet, Game, Outcome, Position, Symmetry};
use crate::sweep::turn_at;
use crate::value::Value;

/// A position's value for its side to move: 0 while it is unknown, 1 for a draw, and else the plies
/// that are left plus 1. Their parity tells who wins, and the top bit says that the game ends with
/// a forbidden move, which reverses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Verdict(pub(super) u16);

impl Verdict {
    const BY_FOUL: u16 = 1 << 15;

    /// Unknown, unless the value is exact and the game goes on.
    pub fn of(value: Value, position: &Position) -> Verdict {
        let (rules, mover_wins) = (position.game().rules(), Outcome::Win(position.turn()));
        match (value.result(), value.plies()) {
            (Some(Outcome::Draw), _) => Verdict(1),
            (Some(result), Some(plies)) => {
                let is_by_foul = rules.renju && (plies % 2 == 1) != (result == mover_wins);
                Verdict((plies as u16 + 1) | (u16::from(is_by_foul) * Self::BY_FOUL))
            }
            _ => Verdict(0),
        }
    }

    /// The plies to the end of a win or loss, and whether it is the side to move that wins.
    pub fn ending(self, game: &Game) -> Option<(usize, bool)> {
        let foul = self.0 & (u16::from(game.rules().renju) * Self::BY_FOUL);
        let plies = usize::from((self.0 - foul).saturating_sub(1));
        (plies > 0).then(|| {
            (
                plies,
                (plies % 2 == 1) != (game.rules().misere || foul != 0),
            )
        })
    }

    pub fn value(self, position: &Position) -> Option<Value> {
        let turn = position.turn();
        self.is_known().then(|| match self.ending(position.game()) {
            None => Value::exact(Outcome::Draw, 0),
            Some((plies, true)) => Value::exact(Outcome::Win(turn), plies),
            Some((plies, false)) => Value::exact(Outcome::Win(!turn), plies),
        })
    }

    pub fn is_known(self) -> bool {
        self.0 > 0
    }
}

/// What a book knows of a position's least image.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finding {
    pub verdict: Verdict,
    pub best: Cell,
    /// How hard the search was, on a logarithmic scale. Only a checkpoint keeps it.
    pub effort: u8,
}

/// The stones of the side to move and then the other's, each in rising order, in the position's least
/// image; and the symmetry that gives it.
pub(crate) fn least_image(position: &Position) -> (Vec<u16>, &Symmetry) {
    let sides = [position.turn(), !position.turn()].map(|side| position.stones(side));
    let image = |map: &Symmetry| -> Vec<u16> {
        let cells = (sides.iter()).flat_map(|&stones| map.apply_to_set(stones).indices());
        cells.map(|index| index as u16).collect()
    };
    let images = (position.game().symmetries().iter()).map(|map| (image(map), map));
    (images.min_by(|a, b| a.0.cmp(&b.0))).expect("the identity is a symmetry")
}

/// [These stones](least_image) as the set of the side to move, and the other's.
pub(crate) fn sides_of(stones: &[u16]) -> [CellSet; 2] {
    let (mine, theirs) = stones.split_at(stones.len() / 2);
    [mine, theirs].map(|cells| cells.iter().map(|&cell| Cell::new(cell.into())).collect())
}

/// The position with [these stones](least_image) in a game that X started, if it is legal and not over.
pub(crate) fn position_with(game: &Game, stones: &[u16]) -> Option<Position> {
    let (turn, mut cells) = (turn_at(stones.len()), vec![None; game.shape().cell_count()]);
    for (place, &cell) in stones.iter().enumerate() {
        let is_mine = place < stones.len() / 2;
        *cells.get_mut(usize::from(cell))? = Some(if is_mine { turn } else { !turn });
    }
    let position = Position::from_cells(game, &cells, Some(turn)).ok()?;
    (position.outcome().is_none() && position.stone_count() == stones.len()).then_some(position)
}

/// The least images after each move that does not end the game.
pub(crate) fn successors(game: &Game, stones: &[u16]) -> Vec<Vec<u16>> {
    let Some(parent) = position_with(game, stones) else {
        return Vec::new();
    };
    let children = parent.moves().filter_map(|cell| parent.after(cell).ok());
    let open = children.filter(|child| child.outcome().is_none());
    open.map(|child| least_image(&child).0).collect()
}

/// The positions of one number of stones, in rising order of their [least images](least_image).
#[derive(Clone, Default)]
pub(crate) struct Ply {
    pub(super) stones: usize,
    pub(super) cells: Vec<u16>,
    pub findings: Vec<Finding>,
}

impl Ply {
    pub fn new(stones: usize, mut entries: Vec<(&[u16], Finding)>) -> Ply {
        entries.par_sort_unstable_by_key(|&(cells, _)| cells);
        Ply {
            stones,
            cells: entries.iter().flat_map(|entry| entry.0).copied().collect(),
            findings: entries.iter().map(|entry| entry.1).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.findings.len()
    }

    pub fn stones(&self, index: usize) -> &[u16] {
        &self.cells[index * self.stones..][..self.stones]
    }

    pub fn entries(&self) -> impl Iterator<Item = (&[u16], Finding)> + Send {
        (0..self.len()).map(|index| (self.stones(index), self.findings[index]))
    }

    pub fn find(&self, stones: &[u16]) -> Option<usize> {
        let mut range = 0..self.len();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match self.stones(middle).cmp(stones) {
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => range.end = middle,
            }
        }
        None
    }
}
