//! One question, worked through in order of importance: results, then distances, then the line.

use web_time::Instant;

use super::root::Root;
use super::{Distance, MoveValue, Question, Solution, SolveError, Source, Value};
use crate::game::{Cell, Position};
use crate::limits::{Halted, Limit, Limits};
use crate::oracle::{Oracle, Oracles};
use crate::params::estimate::FIRST_REFUTATION_NODES;
use crate::params::solver as params;
use crate::search::{Search, Solve};

pub(super) struct Query<'a> {
    pub search: &'a mut dyn Search,
    pub limits: Limits<'a>,
    /// Whether all that was asked has been found, once [`Query::solve`] has run.
    pub progress: Result<(), Halted>,
    question: Question,
    oracles: Oracles,
    /// The source of the first oracle that had an entry.
    source: Option<Source>,
    start: Instant,
    first_node: u64,
    root: Root,
    /// Empty unless the value of every move is wanted, or the result stays unknown.
    moves: Vec<(Cell, Root)>,
}

impl<'a> Query<'a> {
    pub fn new(
        search: &'a mut dyn Search,
        oracles: Oracles,
        limits: Limits<'a>,
        position: &Position,
        question: Question,
        start: Instant,
    ) -> Result<Query<'a>, SolveError> {
        let mut query = Query {
            first_node: search.nodes(),
            search,
            oracles,
            source: None,
            limits,
            root: Root::new(position.clone()),
            moves: Vec::new(),
            question,
            start,
            progress: Ok(()),
        };
        let has_time = || !(question.is_urgent && limits.expired());
        query.root = query.look_up(position.clone(), has_time)?;
        if question.all_moves {
            query.list_moves()?;
        }
        query.share();
        Ok(query)
    }

    fn list_moves(&mut self) -> Result<(), SolveError> {
        for cell in self.search.ordered_moves(&self.root.position) {
            if let Ok(child) = self.root.position.after(cell) {
                let mut child = self.look_up_in_time(child)?;
                child.learn_win_in_one();
                self.moves.push((cell, child));
            }
        }
        Ok(())
    }

    /// Tells the search of the oracles' exact scores that lie inside its tree.
    pub fn assume_facts(&mut self) {
        if !self.root.is_exact() || self.moves.iter().any(|m| !m.1.is_exact()) {
            let facts = |oracle: &dyn Oracle| oracle.facts_ahead(&self.root.position);
            for facts in self
                .oracles
                .iter()
                .map(facts)
                .filter(|facts| !facts.is_empty())
            {
                self.search.assume(&facts);
            }
        }
    }

    /// What the rules and the oracles say of a position, with a move to match.
    fn look_up(
        &mut self,
        position: Position,
        has_time: impl Fn() -> bool,
    ) -> Result<Root, SolveError> {
        let moves = &mut || self.search.ordered_moves(&position);
        let entries = self.oracles.look_up(&position, moves, has_time)?;
        let mut root = Root::new(position);
        for (entry, source) in entries {
            root.learn(entry.value, entry.best);
            self.source.get_or_insert(source);
        }
        Ok(root)
    }

    /// As [`Self::look_up`], but without slow oracles once time is up.
    fn look_up_in_time(&mut self, position: Position) -> Result<Root, SolveError> {
        let limits = self.limits;
        self.look_up(position, || !limits.expired())
    }

    /// Passes what is proven between the position and its moves.
    fn share(&mut self) {
        self.root.learn_from_moves(&self.moves);
        for (cell, child) in &mut self.moves {
            child.learn_from_parent(&self.root, *cell);
        }
    }

    pub fn solve(&mut self) -> Result<(), SolveError> {
        let (distance, kept) = (self.question.distance, self.question.time_for_estimates());
        let mut progress = self.find_results(distance, self.limits.sooner_by(kept));
        if !self.root.has_result() && !self.question.skips_estimates {
            self.refute_moves(self.limits.sooner_by(kept / 3 * 2))?;
        }
        if progress.is_err() && self.root.has_result() {
            // No estimate is needed, so its time goes to the rest of the question.
            progress = self.find_results(distance, self.limits);
        }
        progress = progress.and_then(|()| self.find_distances(distance));
        self.progress = progress.and(self.find_best_move());
        Ok(())
    }

    /// Tests each move briefly, since most that lose are soon proven to.
    fn refute_moves(&mut self, limits: Limits) -> Result<(), SolveError> {
        if self.moves.is_empty() {
            self.list_moves()?;
        }
        self.share();
        let mut slice = FIRST_REFUTATION_NODES;
        while !self.root.has_result() && !self.is_spent(limits) {
            for (_, child) in self.moves.iter_mut().take_while(|_| !limits.expired()) {
                let end = self.search.nodes().saturating_add(slice);
                _ = child.find_result(self.search, limits.until(end));
            }
            self.share();
            slice = slice.saturating_mul(4);
        }
        Ok(())
    }

    /// Adds the line of play, and gives all that was proven. The moves that were valued come beside it.
    pub fn finish(mut self) -> Result<(Solution, Vec<MoveValue>), SolveError> {
        let (source, continuation) = (self.source(), self.continuation()?);
        let limit = |Halted| self.limits.reached().unwrap_or(Limit::Time);
        let moves = self.move_values();
        let solution = Solution {
            position: self.root.position.clone(),
            value: self.value(),
            best: continuation.first().copied(),
            continuation,
            source,
            moves: self.question.all_moves.then(|| moves.clone()),
            candidates: Vec::new(),
            estimate: None,
            unrefuted: Vec::new(),
            stopped: self.progress.err().map(limit),
            nodes: self.nodes(),
            elapsed: self.start.elapsed(),
        };
        Ok((solution, moves))
    }

    /// Finds every result. Distances that come easily are found on the way, if any are wanted.
    fn find_results(&mut self, distance: Distance, limits: Limits) -> Result<(), Halted> {
        self.settle_all(Root::find_result, distance != Distance::Off, limits)
    }

    fn find_distances(&mut self, distance: Distance) -> Result<(), Halted> {
        match distance {
            Distance::Off => Ok(()),
            Distance::Exact => self.settle_all(Root::find_distance, false, self.limits),
            Distance::Auto => {
                let (weight, mut least) = (self.search.node_weight(), params::AUTO_DISTANCE_NODES);
                let game = self.root.position.game();
                if self.question.all_moves
                    && game.rules().gravity
                    && game.shape().sides().len() == 2
                {
                    least = params::SCORE_NODES;
                }
                if weight > 1 {
                    let stones =
                        params::STONES_FOR_FULL_EFFORT.min(self.root.position.stone_count() + 1);
                    least = least / params::STONES_FOR_FULL_EFFORT as u64 * stones as u64;
                }
                let limits = self.allow(self.nodes().max(least) / weight);
                // Running out of this effort is no failure: the distance was optional.
                _ = self.settle_all(Root::find_distance, false, limits);
                Ok(())
            }
        }
    }

    fn find_best_move(&mut self) -> Result<(), Halted> {
        match self.root.has_result() {
            true => self.root.find_witness(self.search, self.limits),
            false => Ok(()),
        }
    }

    /// Applies `settle` to the position and to each move, in rounds of growing length, so that one
    /// hard move cannot starve the easy ones. With `distances_too`, those that have a result
    /// search for their distance meanwhile.
    fn settle_all(
        &mut self,
        settle: fn(&mut Root, &mut dyn Solve, Limits) -> Result<(), Halted>,
        distances_too: bool,
        limits: Limits,
    ) -> Result<(), Halted> {
        let is_limited = limits.deadline.is_some() || limits.last_node < u64::MAX;
        let mut slice = if self.question.all_moves {
            params::FIRST_SLICE_NODES
        } else {
            u64::MAX
        };
        loop {
            let outcome = self.round(settle, slice, limits);
            if outcome.is_ok() || self.is_spent(limits) {
                return outcome;
            } else if distances_too {
                let hurry = |root: &mut Root, search: &mut dyn Solve, limits: Limits| match root
                    .has_result()
                {
                    true => root.find_distance(search, limits),
                    false => Ok(()),
                };
                _ = self.round(hurry, slice / 4, limits);
            }
            slice = match is_limited || slice < params::LAST_UNLIMITED_SLICE_NODES {
                true => slice.saturating_mul(4),
                false => u64::MAX,
            };
        }
    }

    /// Applies `settle` to the position and to each move, for at most `slice` nodes each.
    fn round(
        &mut self,
        settle: fn(&mut Root, &mut dyn Solve, Limits) -> Result<(), Halted>,
        slice: u64,
        limits: Limits,
    ) -> Result<(), Halted> {
        let mut outcome = Ok(());
        for index in 0..=self.moves.len() {
            // The position's own value matters most, and gets as much as all its moves do.
            let (slices, root) = match index.checked_sub(1) {
                None => (self.moves.len().max(1) as u64, &mut self.root),
                Some(index) => (1, &mut self.moves[index].1),
            };
            let end = (self.search.nodes()).saturating_add(slice.saturating_mul(slices));
            outcome = outcome.and(settle(root, self.search, limits.until(end)));
            self.share();
            if outcome.is_err() && self.is_spent(limits) {
                break;
            }
        }
        outcome
    }

    fn is_spent(&self, limits: Limits) -> bool {
        limits.expired() || self.search.nodes() >= limits.last_node
    }

    /// The question's limits, with this many more nodes.
    fn allow(&self, nodes: u64) -> Limits<'a> {
        self.limits.until(self.search.nodes() + nodes)
    }

    fn nodes(&self) -> u64 {
        self.search.nodes() - self.first_node
    }

    /// Where all that is known so far comes from.
    fn source(&self) -> Source {
        self.source
            .filter(|_| self.nodes() == 0)
            .unwrap_or(Source::Search)
    }

    pub fn value(&self) -> Value {
        self.root.value()
    }

    /// The moves, best first, and among equals the best move before the rest in reading order.
    fn move_values(&self) -> Vec<MoveValue> {
        let valued = |(cell, child): &(Cell, Root)| MoveValue {
            cell: *cell,
            value: child.value().one_ply_earlier(),
        };
        let mut moves: Vec<_> = self.moves.iter().map(valued).collect();
        let turn = self.root.position.turn();
        moves.sort_by_key(|m| {
            let is_best = self.root.witness == Some(m.cell);
            (
                std::cmp::Reverse((m.value.preference(turn), is_best)),
                m.cell,
            )
        });
        moves
    }

    /// Perfect play from the position, for as long as each move is cheap to prove.
    fn continuation(&mut self) -> Result<Vec<Cell>, SolveError> {
        let limits = self.allow(match self.value().plies_at_most() {
            Some(_) => params::WINNING_LINE_NODES + self.nodes() / 2,
            None => params::DRAWN_LINE_NODES + self.nodes() / 16,
        });
        let mut line = Vec::new();
        let mut parent = self.root.clone();
        while parent.has_result()
            && let Some(cell) = parent.witness
            && let Ok(position) = parent.position.after(cell)
        {
            line.push(cell);
            let mut child = self.look_up_in_time(position)?;
            child.learn_from_parent(&parent, cell);
            _ = child.find_witness(self.search, limits);
            parent = child;
        }
        Ok(line)
    }
}
