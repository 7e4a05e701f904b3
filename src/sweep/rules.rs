//! The rules, applied to a group's patterns: who has a line, and which moves renju forbids.

use super::entry::turn_at;
use super::graph::Places;
use super::pattern::Pattern;
use crate::game::{Cell, CellSet, Game, Rules, Side};

/// The lines that lie within some occupied cells, as masks over their patterns.
pub(crate) struct LineMasks {
    rules: Rules,
    pub cells: Vec<Pattern>,
    /// Each line's occupied flanks, and whether those are both.
    flanks: Vec<(Pattern, bool)>,
}

impl LineMasks {
    pub fn within(game: &Game, occupied: CellSet) -> LineMasks {
        let (places, rules) = (Places::of(occupied), game.rules());
        let add = |mask: Pattern, cell: &Cell| mask | 1 << places.of_cell(*cell);
        let (mut cells, mut flanks) = (Vec::new(), Vec::new());
        for (index, line) in game.lines().enumerate() {
            if line.iter().all(|&cell| occupied.has(cell)) {
                cells.push(line.iter().fold(0, add));
                let taken = game.flanks(index).map(|f| f.filter(|&f| occupied.has(f)));
                flanks.push((taken.iter().flatten().fold(0, add), !taken.contains(&None)));
            }
        }
        LineMasks {
            rules,
            cells,
            flanks,
        }
    }

    /// Whether a side has a line that counts.
    pub fn has_line(&self, side: Side, pattern: Pattern) -> bool {
        let own = if side == Side::X { pattern } else { !pattern };
        (self.cells.iter().zip(&self.flanks)).any(|(line, &(flanks, are_both))| {
            let is_too_long = || self.rules.is_exact_for(side) && flanks & own != 0;
            let is_closed = || self.rules.caro && are_both && flanks & own == 0;
            line & !own == 0 && !is_too_long() && !is_closed()
        })
    }
}

/// A move of X under renju, in all the positions of a group. A forbidden move loses, and leads to no
/// position of a table: the same stones may also be reached by moves that are allowed.
pub(crate) struct RenjuMove {
    game: Game,
    occupied: CellSet,
    cell: Cell,
}

impl RenjuMove {
    /// `None` if the move cannot be forbidden. The group may be that before the move or after it.
    pub fn of(game: &Game, occupied: CellSet, cell: Cell) -> Option<Box<RenjuMove>> {
        let can_foul = || game.rules().can_foul(turn_at(occupied.without(cell).len()));
        (game.rules().renju && can_foul()).then(|| {
            let game = game.clone();
            Box::new(RenjuMove {
                game,
                occupied,
                cell,
            })
        })
    }

    pub fn is_forbidden(&self, pattern: Pattern) -> bool {
        let stones = self.occupied.cells().enumerate();
        let x = CellSet::from_iter(
            stones
                .filter(|(bit, _)| pattern >> bit & 1 == 1)
                .map(|s| s.1),
        );
        self.game
            .foul([&x, &(self.occupied - x)], self.cell)
            .is_some()
    }
}
