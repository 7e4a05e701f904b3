//! One question, worked through in order of importance: results, then distances, then the line.

use super::bracket::Bracket;
use super::{Distance, MoveValue, SolveError, Source, Value};
use crate::container::{Destination, FileError};
use crate::game::{Cell, Position};
use crate::limits::{Halted, Limits};
use crate::oracle::{Oracle, Oracles};
use crate::proof::Proof;
use crate::search::{Search, Unproven};

/// The least effort, in nodes, that [`Distance::Auto`] allows. It allows as much as the results
/// took, if that is more.
const AUTO_DISTANCE_NODES: u64 = 3_000_000;
/// A wide board with fewer stones gets less in proportion: its wins are too long to be timed.
const STONES_FOR_FULL_EFFORT: usize = 16;
/// The least effort for the line of a draw, which also gets a sixteenth of the effort before it.
const DRAWN_LINE_NODES: u64 = 2_000;
/// The line of a win is what shows it, so that gets more, and half the effort before it.
const WINNING_LINE_NODES: u64 = 50_000;
/// Each position's slice of the first round, when several compete for time.
const FIRST_SLICE_NODES: u64 = 1_000;
/// Without a limit, the rounds only make sure that an interruption finds the easy answers known.
const LAST_UNLIMITED_SLICE_NODES: u64 = 4_000;

pub(super) struct Inquiry<'a> {
    search: &'a mut dyn Search,
    oracles: Oracles,
    /// Where the first look-up that found anything found it.
    source: Option<Source>,
    limits: Limits<'a>,
    first_node: u64,
    root: Bracket,
    /// Empty unless the value of every move is wanted.
    moves: Vec<(Cell, Bracket)>,
    all_moves: bool,
}

impl<'a> Inquiry<'a> {
    pub fn new(
        search: &'a mut dyn Search,
        oracles: Oracles,
        limits: Limits<'a>,
        position: &Position,
        all_moves: bool,
    ) -> Result<Inquiry<'a>, SolveError> {
        let mut inquiry = Inquiry {
            first_node: search.nodes(),
            search,
            oracles,
            source: None,
            limits,
            root: Bracket::new(position.clone()),
            moves: Vec::new(),
            all_moves,
        };
        inquiry.root = inquiry.look_up(position.clone(), || true)?;
        if all_moves {
            for cell in inquiry.search.ordered_moves(position) {
                if let Ok(child) = position.after(cell) {
                    let bounds = inquiry.look_up_in_time(child)?;
                    inquiry.moves.push((cell, bounds));
                }
            }
        }
        inquiry.share();
        Ok(inquiry)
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
    ) -> Result<Bracket, SolveError> {
        let moves = &mut || self.search.ordered_moves(&position);
        let entries = self.oracles.look_up(&position, moves, has_time)?;
        let mut root = Bracket::new(position);
        for (entry, source) in entries {
            root.learn(entry.value, entry.best);
            self.source.get_or_insert(source);
        }
        Ok(root)
    }

    /// As [`Self::look_up`], but without slow oracles once time is up.
    fn look_up_in_time(&mut self, position: Position) -> Result<Bracket, SolveError> {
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

    /// Finds every result. Distances that come easily are found on the way, if any are wanted.
    pub fn find_results(&mut self, distance: Distance) -> Result<(), Halted> {
        self.settle_all(Bracket::find_result, distance != Distance::Off, self.limits)
    }

    /// The strategy behind the result, once that is found.
    pub fn prove(&mut self) -> Result<Proof, Unproven> {
        let outcome = self.value().result().ok_or(Halted)?;
        self.search.prove(&self.root.position, outcome, self.limits)
    }

    pub fn save(&self, proof: &Proof, destination: &Destination) -> Result<(), FileError> {
        let mut outcome = Ok(());
        self.search
            .in_pool(&mut || outcome = proof.write(destination));
        outcome
    }

    pub fn find_distances(&mut self, distance: Distance) -> Result<(), Halted> {
        match distance {
            Distance::Off => Ok(()),
            Distance::Exact => self.settle_all(Bracket::find_distance, false, self.limits),
            Distance::Auto => {
                let (weight, mut least) = (self.search.node_weight(), AUTO_DISTANCE_NODES);
                if weight > 1 {
                    let stones = STONES_FOR_FULL_EFFORT.min(self.root.position.stone_count() + 1);
                    least = least / STONES_FOR_FULL_EFFORT as u64 * stones as u64;
                }
                let limits = self.allow(self.nodes().max(least) / weight);
                // Running out of this effort is no failure: the distance was optional.
                _ = self.settle_all(Bracket::find_distance, false, limits);
                Ok(())
            }
        }
    }

    pub fn find_best_move(&mut self) -> Result<(), Halted> {
        match self.root.has_result() {
            true => self.root.find_witness(self.search, self.limits),
            false => Ok(()),
        }
    }

    /// Applies `settle` to the position and to each move, in rounds of growing length, so that one
    /// hard move cannot starve the easy ones. With `distances_too`, those that are settled spend a
    /// part of their slices on their distance while the others go on.
    fn settle_all(
        &mut self,
        settle: fn(&mut Bracket, &mut dyn Search, Limits) -> Result<(), Halted>,
        distances_too: bool,
        limits: Limits,
    ) -> Result<(), Halted> {
        let is_limited = limits.deadline.is_some() || limits.last_node < u64::MAX;
        let mut slice = if self.all_moves {
            FIRST_SLICE_NODES
        } else {
            u64::MAX
        };
        loop {
            let outcome = self.round(settle, slice, limits);
            if outcome.is_ok() || self.is_spent(limits) {
                return outcome;
            } else if distances_too {
                let hurry =
                    |bracket: &mut Bracket, search: &mut dyn Search, limits: Limits| match bracket
                        .has_result()
                    {
                        true => bracket.find_distance(search, limits),
                        false => Ok(()),
                    };
                _ = self.round(hurry, slice / 4, limits);
            }
            slice = match is_limited || slice < LAST_UNLIMITED_SLICE_NODES {
                true => slice.saturating_mul(4),
                false => u64::MAX,
            };
        }
    }

    /// Applies `settle` to the position and to each move, for at most `slice` nodes each.
    fn round(
        &mut self,
        settle: fn(&mut Bracket, &mut dyn Search, Limits) -> Result<(), Halted>,
        slice: u64,
        limits: Limits,
    ) -> Result<(), Halted> {
        let mut outcome = Ok(());
        for index in 0..=self.moves.len() {
            // The position's own value matters most, and gets as much as all its moves do.
            let (slices, bracket) = match index.checked_sub(1) {
                None => (self.moves.len().max(1) as u64, &mut self.root),
                Some(index) => (1, &mut self.moves[index].1),
            };
            let end = (self.search.nodes()).saturating_add(slice.saturating_mul(slices));
            outcome = outcome.and(settle(bracket, self.search, limits.until(end)));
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

    pub fn nodes(&self) -> u64 {
        self.search.nodes() - self.first_node
    }

    /// Where all that is known so far comes from.
    pub fn source(&self) -> Source {
        self.source
            .filter(|_| self.nodes() == 0)
            .unwrap_or(Source::Search)
    }

    pub fn value(&self) -> Value {
        self.root.value()
    }

    /// The moves, best first, and among equals the best move before the rest in reading order.
    pub fn move_values(&self) -> Vec<MoveValue> {
        let valued = |(cell, child): &(Cell, Bracket)| MoveValue {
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
    pub fn continuation(&mut self) -> Result<Vec<Cell>, SolveError> {
        let limits = self.allow(match self.value().plies_at_most() {
            Some(_) => WINNING_LINE_NODES + self.nodes() / 2,
            None => DRAWN_LINE_NODES + self.nodes() / 16,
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
