//! A solver on a clock, for work that takes many questions.

use std::time::Duration;

use super::clock::Clock;
use crate::game::{Cell, Game, Position};
use crate::limits::Halted;
use crate::params::play::{SPARE_TURN, SPARE_WORK};
use crate::solver::{Limit, Question, Solution, SolveError, Solver};

pub(super) struct Effort<'a> {
    pub solver: &'a mut Solver,
    clock: Clock,
    turn: Clock,
    cancelled: bool,
    nodes: u64,
    last_node: Option<u64>,
}

impl<'a> Effort<'a> {
    /// The first turn has all the time.
    pub fn new(solver: &'a mut Solver, clock: Clock) -> Effort<'a> {
        Effort {
            solver,
            clock,
            turn: clock,
            cancelled: false,
            nodes: 0,
            last_node: None,
        }
    }

    /// Gives the next questions this long between them.
    pub fn start_turn(&mut self, length: Duration) {
        let length = self.last_node.map_or(length, |_| length.min(SPARE_TURN));
        self.turn = Clock::start(length.min(self.clock.left()));
    }

    /// Says that what had to be proven is. The rest gets a quarter as much work as that took.
    pub fn wind_down(&mut self, game: &Game) {
        let spare = (SPARE_WORK / (game.lines().len() as u64 + 1)).max(self.nodes / 4);
        self.last_node.get_or_insert(self.nodes + spare);
    }

    /// The limit that has come, if one has.
    pub fn limit(&self) -> Option<Limit> {
        match self.cancelled {
            true => Some(Limit::Cancelled),
            false => self.clock.left().is_zero().then_some(Limit::Time),
        }
    }

    pub fn is_spent(&self) -> bool {
        self.limit().is_some() || self.last_node.is_some_and(|last| self.nodes >= last)
    }

    /// See [`Solver::outlast`].
    pub fn outlast(
        &mut self,
        position: &Position,
        plies: usize,
    ) -> Result<Result<Option<Cell>, Halted>, SolveError> {
        match self.is_spent() {
            true => Ok(Err(Halted)),
            false => self.solver.outlast(position, plies, self.turn.left()),
        }
    }

    /// What the solver proves in the rest of the turn, or `None` once the effort is spent.
    pub fn ask(
        &mut self,
        position: &Position,
        question: Question,
    ) -> Result<Option<Solution>, SolveError> {
        if self.is_spent() {
            return Ok(None);
        }
        let question = question.estimates(false).time_limit(self.turn.left());
        let solution = self.solver.ask(position, question)?;
        self.nodes += solution.nodes;
        self.cancelled = solution.stopped == Some(Limit::Cancelled);
        Ok(Some(solution))
    }
}
