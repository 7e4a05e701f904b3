//! A table that is never saved.

use std::fmt;

use super::{Budget, BudgetError, Entry, Estimate, Group, GroupGraph, Retrograde, Sizes, Usage};
use crate::game::{Game, Position};
use crate::value::{MoveValue, Value};

/// Every position of a small game, solved and held in memory. For many positions of one game it is
/// quicker than a search for each.
///
/// ```
/// use linesum::{Budget, Game, MemoryTable, Position};
///
/// let table = MemoryTable::build(&Game::named("tictactoe")?, &Budget::default())?;
/// let (value, moves) = table.lookup(&".../xoo/.x.".parse::<Position>()?).unwrap();
/// assert_eq!((value.plies(), moves[0].cell.index()), (Some(3), 6));
/// assert!(table.lookup(&"..../..../....".parse::<Position>()?).is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct MemoryTable {
    pub(crate) graph: GroupGraph,
    pub(crate) plies: Vec<Vec<Group>>,
}

impl MemoryTable {
    /// Solves every reachable position. A game that is too large is refused before the work.
    pub fn build(game: &Game, budget: &Budget) -> Result<MemoryTable, BudgetError> {
        let sizes = Sizes::of(game);
        let mut estimate = Estimate::of_retrograde(&sizes, false);
        estimate.memory += sizes.bytes();
        budget.admit(game, estimate)?;
        budget.run(|usage| MemoryTable::solve(Retrograde::new(&sizes, usage)?, usage))
    }

    fn solve(mut retrograde: Retrograde, usage: &Usage) -> Result<MemoryTable, BudgetError> {
        let mut plies = Vec::new();
        while retrograde.step(usage)? {
            usage.reserve(retrograde.groups.iter().map(Group::bytes).sum())?;
            plies.insert(0, retrograde.groups.clone());
        }
        let graph = retrograde.graph;
        Ok(MemoryTable { graph, plies })
    }

    fn entry(&self, position: &Position) -> Option<Entry> {
        let (occupied, pattern) = self.graph.locate(position)?;
        let (_, group) = Group::find(self.plies.get(position.stone_count())?, occupied)?;
        Some(group.entry(pattern)).filter(|entry| entry.is_reached())
    }

    /// A position's value, and its moves with the best first. It is `None` for another game's
    /// position, and for one that no game reaches, as some under gravity are.
    pub fn lookup(&self, position: &Position) -> Option<(Value, Vec<MoveValue>)> {
        if position.game() != self.graph.game() {
            return None;
        }
        let value_of = |position: &Position| {
            let foul = position.foul().map(|_| Entry::WON);
            (foul.or(self.entry(position))).map(|entry| entry.value(position.turn()))
        };
        let valued = |cell| {
            let value = value_of(&position.after(cell).ok()?)?.one_ply_earlier();
            Some(MoveValue { cell, value })
        };
        let mut moves: Vec<_> = position.moves().map(valued).collect::<Option<_>>()?;
        moves.sort_by_key(|m| std::cmp::Reverse(m.value.preference(position.turn())));
        Some((value_of(position)?, moves))
    }
}

impl fmt::Debug for MemoryTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MemoryTable({})", self.graph.game())
    }
}
