//! A position under search. Its bounds narrow with each null-window question.

use crate::game::{Cell, Outcome, Position, Side};
use crate::limits::{Halted, Limits};
use crate::search::{Answer, Goals, Portfolio, Solve};
use crate::value::{Bounds, Score, Value};

#[derive(Clone)]
pub(super) struct Root {
    pub position: Position,
    bounds: Bounds,
    /// A move that reaches the lower bound, where one is known.
    pub witness: Option<Cell>,
    portfolio: Portfolio,
}

impl Root {
    /// What the rules alone say.
    pub fn new(position: Position) -> Root {
        let mut root = Root {
            bounds: Bounds::UNKNOWN,
            witness: None,
            portfolio: Portfolio::default(),
            position,
        };
        match root.position.outcome() {
            Some(outcome) => root.learn(Value::exact(outcome, 0), None),
            None => root.round(),
        }
        root
    }

    /// Takes in a value proven elsewhere, and a move that secures it.
    pub fn learn(&mut self, value: Value, witness: Option<Cell>) {
        let (turn, stones) = (self.position.turn(), self.position.stone_count());
        self.narrow(Bounds::of(value, turn, stones), witness);
    }

    /// Takes in a win on the spot, if the side to move has one. That needs no search.
    pub fn learn_win_in_one(&mut self) {
        let turn = self.position.turn();
        if let Some(cell) = self.position.winning_cell(turn) {
            self.learn(Value::exact(Outcome::Win(turn), 1), Some(cell));
        }
    }

    /// Takes in what is known of the positions after every legal move.
    pub fn learn_from_moves(&mut self, moves: &[(Cell, Root)]) {
        let upper = moves.iter().map(|(_, child)| -child.bounds.lower).max();
        let best = moves.iter().min_by_key(|(_, child)| child.bounds.upper);
        if let (Some(upper), Some((cell, child))) = (upper, best) {
            let lower = -child.bounds.upper;
            self.narrow(Bounds { lower, upper }, Some(*cell));
        }
    }

    /// Takes in that no move scores more than the position that it is played in.
    pub fn learn_from_parent(&mut self, parent: &Root, cell: Cell) {
        let mut bounds = Bounds::at_least(-parent.bounds.upper);
        if parent.witness == Some(cell) {
            bounds.upper = -parent.bounds.lower;
        }
        self.narrow(bounds, None);
    }

    fn narrow(&mut self, bounds: Bounds, witness: Option<Cell>) {
        let (lower, known) = (bounds.lower, self.bounds.lower);
        if lower > known || (lower == known && self.witness.is_none()) {
            self.witness = witness;
        }
        self.bounds = self.bounds.intersection(bounds);
        self.round();
    }

    /// Moves each bound inward to a score that the game can end with. A side completes lines on
    /// its own moves only, so a win's length has a known parity, unless the loser can foul.
    fn round(&mut self) {
        if self.position.outcome().is_some() {
            return;
        }
        let (stones, game) = (self.position.stone_count(), self.position.game());
        let full = game.shape().cell_count();
        // The earliest end of each side's wins, and the plies from one possible end to the next.
        let ends = |winner: Side, own_move: usize| match game.rules() {
            rules if rules.can_foul(!winner) => (stones + 1, 1),
            rules if rules.misere => (stones + 3 - own_move, 2),
            _ => (stones + own_move, 2),
        };
        let turn = self.position.turn();
        let (mine, theirs) = (ends(turn, 1), ends(!turn, 2));
        // The earliest win of a side that ends no sooner than `score`, and the latest no later.
        let at_most = |(first, step): (usize, usize), score: Score| {
            let end = first
                + score
                    .last_stone()
                    .saturating_sub(first)
                    .next_multiple_of(step);
            if end <= full {
                Score::win_at(end)
            } else {
                Score::DRAW
            }
        };
        let at_least = |(first, step): (usize, usize), score: Score| {
            let plies = score.last_stone().min(full).saturating_sub(first);
            Score::win_at(first + plies / step * step)
        };
        self.bounds.lower = match self.bounds.lower {
            lower if lower > Score::DRAW => at_least(mine, lower),
            lower if lower < Score::DRAW => -at_most(theirs, lower),
            draw => draw,
        };
        self.bounds.upper = match self.bounds.upper {
            upper if upper > Score::DRAW => at_most(mine, upper),
            upper if upper < Score::DRAW => -at_least(theirs, upper),
            draw => draw,
        };
    }

    pub fn value(&self) -> Value {
        (self.bounds).value(self.position.turn(), self.position.stone_count())
    }

    pub fn is_exact(&self) -> bool {
        self.bounds.is_exact()
    }

    pub fn has_result(&self) -> bool {
        self.bounds.has_result()
    }

    fn ask(&mut self, search: &mut dyn Solve, goals: Goals, limits: Limits) -> Result<(), Halted> {
        match search.pursue(&self.position, goals, &mut self.portfolio, limits)? {
            (goal, Answer::Reached(cell)) => self.narrow(Bounds::at_least(goal), Some(cell)),
            (goal, Answer::Missed) => self.narrow(Bounds::at_most(goal.previous()), None),
        }
        Ok(())
    }

    /// Searches until the result is proven.
    pub fn find_result(&mut self, search: &mut dyn Solve, limits: Limits) -> Result<(), Halted> {
        while !self.has_result() {
            let (main, bounds) = (self.bounds.upper.min(Score::ANY_WIN), Some(self.bounds));
            self.ask(search, Goals { main, bounds }, limits)?;
        }
        Ok(())
    }

    /// Searches until the distance is proven too.
    ///
    /// A search's work grows steeply with the length of win that it allows, so the shortest open
    /// length is tried first. A fail-soft search skips many lengths at once, so it starts from the
    /// longest instead.
    pub fn find_distance(&mut self, search: &mut dyn Solve, limits: Limits) -> Result<(), Halted> {
        self.find_result(search, limits)?;
        while !self.is_exact() {
            let winning = self.bounds.lower > Score::DRAW;
            let (shortest, longest) = match winning {
                true => (self.bounds.upper, self.bounds.lower.next()),
                false => (self.bounds.lower.next(), self.bounds.upper),
            };
            let goals = match search.is_fail_soft() {
                true => Goals {
                    main: longest,
                    bounds: Some(self.bounds),
                },
                false => Goals::only(shortest),
            };
            self.ask(search, goals, limits)?;
        }
        Ok(())
    }

    /// Searches until a move is known that scores at least the lower bound.
    pub fn find_witness(&mut self, search: &mut dyn Solve, limits: Limits) -> Result<(), Halted> {
        if self.witness.is_none() && self.position.outcome().is_none() {
            let goals = Goals::only(self.bounds.lower);
            self.witness = search
                .pursue(&self.position, goals, &mut self.portfolio, limits)?
                .1
                .witness();
        }
        Ok(())
    }
}
