//! The rules, applied to a group's patterns: who has a line, and which moves renju forbids.

use fearless_simd::{Level, dispatch};

use super::entry::{Entry, turn_at};
use super::graph::Places;
use super::group::Group;
use super::pattern::{Pattern, Ranking};
use crate::game::{Cell, CellSet, Game, Rules, Side};

/// So many patterns are judged together, to stay in the nearest cache.
const PATTERNS_AT_A_TIME: usize = 2048;

/// The lines that lie within some occupied cells, as masks over their patterns.
pub(crate) struct LineMasks {
    rules: Rules,
    pub cells: Vec<Pattern>,
    /// Where flanks matter, each line's occupied flanks, and whether those are both.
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
                if rules.has_flanks() {
                    let taken = game.flanks(index).map(|f| f.filter(|&f| occupied.has(f)));
                    flanks.push((taken.iter().flatten().fold(0, add), !taken.contains(&None)));
                }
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
        let allow = |&(flanks, are_both): &(Pattern, bool)| {
            let is_too_long = self.rules.is_exact_for(side) && flanks & own != 0;
            let is_closed = self.rules.caro && are_both && flanks & own == 0;
            !is_too_long && !is_closed
        };
        (self.cells.iter().enumerate())
            .any(|(index, line)| line & !own == 0 && self.flanks.get(index).is_none_or(allow))
    }

    /// The group of every pattern on these cells, where the rules allow any order of moves. A position is
    /// then reached exactly if the side to move has no line, and the other's lines share a cell.
    pub fn judge_all(&self, occupied: CellSet, ranking: &'static Ranking, ending: Entry) -> Group {
        if self.cells.is_empty() {
            return Group::ranked(occupied, ranking, vec![Entry::DRAW; ranking.count()]);
        }
        // With it, a pattern's bits are the stones of the side that has just moved.
        let flip = match turn_at(occupied.len()) {
            Side::O => 0,
            Side::X => u32::MAX,
        };
        let mut entries = Vec::with_capacity(ranking.count());
        let mut patterns = Vec::with_capacity(2 * PATTERNS_AT_A_TIME.min(ranking.count()));
        let mut rows = ranking.rows();
        dispatch!(Level::new(), _ => while entries.len() < ranking.count() {
            patterns.clear();
            while patterns.len() < PATTERNS_AT_A_TIME && let Some((high, lows)) = rows.next() {
                patterns.extend(lows.iter().map(|&low| (high | u32::from(low)) ^ flip));
            }
            self.judge(&patterns, ending, &mut entries);
        });
        Group::ranked(occupied, ranking, entries)
    }

    #[inline(always)]
    fn judge(&self, patterns: &[u32], ending: Entry, entries: &mut Vec<Entry>) {
        let mut last_moves = vec![u32::MAX; patterns.len()];
        for line in self.cells.iter().map(|&line| line as u32) {
            for (i, last_moves) in last_moves[..patterns.len()].iter_mut().enumerate() {
                let stones = patterns[i];
                let if_complete = if stones & line == line {
                    line
                } else {
                    u32::MAX
                };
                *last_moves &= if stones & line == 0 { 0 } else { if_complete };
            }
        }
        let start = entries.len();
        entries.resize(start + patterns.len(), ending);
        for (i, entry) in entries[start..][..patterns.len()].iter_mut().enumerate() {
            let last_moves = last_moves[i];
            let if_reached = if last_moves == u32::MAX {
                Entry::DRAW
            } else {
                ending
            };
            *entry = if last_moves == 0 {
                Entry::ABSENT
            } else {
                if_reached
            };
        }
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
