//! Negamax and its proof aids.

mod limits;
mod score;

pub use limits::Monitor;
pub(crate) use limits::{Halted, Limits};
pub(crate) use score::Score;

use crate::game::{Cell, CellSet, Game, Outcome, Position, Side};

/// The search of one game. It keeps what it learns from one question to the next.
pub(crate) struct Search {
    game: Game,
    nodes: u64,
    known: rustc_hash::FxHashMap<(CellSet, CellSet, Side, i16), Option<Cell>>,
}

impl Search {
    pub fn new(game: &Game, _threads: usize, _memory: usize) -> Search {
        Search {
            game: game.clone(),
            nodes: 0,
            known: Default::default(),
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The positions visited so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The legal moves, the most promising first.
    pub fn ordered_moves(&self, position: &Position) -> Vec<Cell> {
        let mut moves: Vec<Cell> = position.moves().collect();
        moves.sort_by_key(|&cell| std::cmp::Reverse(self.game.lines_through(cell).len()));
        moves
    }

    /// A move with which the side to move scores at least `goal`, or `None` if it has none.
    pub fn reach(
        &mut self,
        position: &Position,
        goal: Score,
        limits: Limits,
    ) -> Result<Option<Cell>, Halted> {
        let key = (
            position.stones(Side::X),
            position.stones(Side::O),
            position.turn(),
            goal.0,
        );
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        self.nodes += 1;
        limits.monitor.add_nodes(1);
        if self.nodes > limits.last_node || limits.expired() {
            return Err(Halted);
        }
        let mut found = None;
        for cell in self.ordered_moves(position) {
            let Ok(child) = position.after(cell) else {
                continue;
            };
            let win = Score::win_at(child.stone_count());
            let reached = match child.outcome() {
                Some(Outcome::Draw) => Score::DRAW >= goal,
                Some(Outcome::Win(side)) if side == position.turn() => win >= goal,
                Some(Outcome::Win(_)) => -win >= goal,
                None if win <= goal => false,
                None => self.reach(&child, goal.denied(), limits)?.is_none(),
            };
            if reached {
                found = Some(cell);
                break;
            }
        }
        self.known.insert(key, found);
        Ok(found)
    }
}
