//! The root part of a proof, as far as jobs have reported it.
//!
//! Each node is a subproblem: does the side to move achieve an aim? One that a job could not finish
//! is split into its moves.

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::{Finding, Key, Reports, Subproblem};
use crate::game::{Cell, Outcome, Position};
use crate::proof::Aim;
use crate::table::book::least_image;

pub(super) type Id = usize;

pub(super) struct Node {
    pub position: Position,
    pub aim: Aim,
    pub state: State,
    /// Whether the aim is achieved, if that is proven.
    pub succeeds: Option<bool>,
}

impl Node {
    /// Whether the aim is achieved, if that is proven or a search has said so.
    pub fn answer(&self) -> Option<bool> {
        match self.state {
            State::Split {
                expected,
                is_answered: true,
                ..
            } => self.succeeds.or(expected),
            _ => self.succeeds,
        }
    }

    pub fn subproblem(&self, is_expected: bool) -> Subproblem {
        Subproblem::new(&self.position, self.aim, is_expected)
    }
}

pub(super) enum State {
    Open,
    /// The game is over, or this move wins it at once.
    Terminal(Option<Cell>),
    /// The job with this report has settled it, with this move if it succeeds.
    Settled(usize, Option<Cell>),
    Split {
        /// Every legal move, the likeliest first.
        children: Vec<(Cell, Id)>,
        /// Whether it seems to succeed, if its search has found a sign.
        expected: Option<bool>,
        /// Whether the search has answered it, and only the proof is missing.
        is_answered: bool,
    },
}

pub(super) struct Tree {
    /// Symmetric positions and transpositions share a node.
    pub nodes: Vec<Node>,
    /// Whether the side to move wins, and whether it holds.
    pub roots: [Id; 2],
}

struct Builder<'a> {
    findings: FxHashMap<&'a Key, (usize, &'a Finding)>,
    ids: FxHashMap<Key, Id>,
    nodes: Vec<Node>,
}

impl Builder<'_> {
    fn add(&mut self, position: Position, aim: Aim) -> Id {
        let (stones, map) = least_image(&position);
        let (key, turn) = (Key { stones, aim }, position.turn());
        // After a forbidden move the same stones may also stand in a game that goes on.
        let is_shared = position.foul().is_none();
        if let Some(&id) = self.ids.get(&key).filter(|_| is_shared) {
            return id;
        }
        let cell = |&number: &u16| map.undo(Cell::new(number.into()));
        let (state, succeeds) = match (
            position.outcome(),
            position.winning_cell(turn),
            self.findings.get(&key),
        ) {
            (Some(outcome), ..) => (State::Terminal(None), Some(aim.is_met(turn, outcome))),
            (_, Some(cell), _) => (State::Terminal(Some(cell)), Some(true)),
            (.., Some(&(report, Finding::Reached(best)))) => {
                (State::Settled(report, Some(cell(best))), Some(true))
            }
            (.., Some(&(report, Finding::Missed))) => (State::Settled(report, None), Some(false)),
            (.., Some(&(_, finding))) if let Some((moves, expected)) = finding.advice() => {
                let children = self.split(&position, aim, moves.iter().map(cell));
                let results = || {
                    children
                        .iter()
                        .map(|&(_, child)| self.nodes[child].succeeds)
                };
                let has_good_move = results().any(|result| result == Some(false));
                let succeeds = (has_good_move || results().all(|result| result.is_some()))
                    .then_some(has_good_move);
                let state = State::Split {
                    children,
                    expected,
                    is_answered: matches!(finding, Finding::Unwritten(_)),
                };
                (state, succeeds)
            }
            _ => (State::Open, None),
        };
        self.nodes.push(Node {
            position,
            aim,
            state,
            succeeds,
        });
        self.ids
            .extend(is_shared.then_some((key, self.nodes.len() - 1)));
        self.nodes.len() - 1
    }

    fn split(
        &mut self,
        position: &Position,
        aim: Aim,
        likeliest: impl Iterator<Item = Cell>,
    ) -> Vec<(Cell, Id)> {
        let mut seen = FxHashSet::default();
        let moves = likeliest
            .chain(position.moves())
            .filter(|&cell| seen.insert(cell));
        moves
            .filter_map(|cell| Some((cell, self.add(position.after(cell).ok()?, aim.opposite()))))
            .collect()
    }
}

impl Tree {
    pub fn new(root: &Position, reports: &Reports) -> Tree {
        let mut builder = Builder {
            findings: reports.findings(),
            ids: FxHashMap::default(),
            nodes: Vec::new(),
        };
        let roots = [Aim::Win, Aim::Hold].map(|aim| builder.add(root.clone(), aim));
        Tree {
            nodes: builder.nodes,
            roots,
        }
    }

    /// The result, once the reports settle it.
    pub fn outcome(&self) -> Option<Outcome> {
        let turn = self.nodes[self.roots[0]].position.turn();
        match self.roots.map(|root| self.nodes[root].succeeds) {
            [Some(true), _] => Some(Outcome::Win(turn)),
            [_, Some(false)] => Some(Outcome::Win(!turn)),
            [Some(false), Some(true)] => Some(Outcome::Draw),
            _ => None,
        }
    }

    /// The roots whose proofs are still missing. A win for either side needs only one of them.
    pub fn needed_roots(&self) -> Vec<Id> {
        let needed = match self.roots.map(|root| self.nodes[root].answer()) {
            _ if self.outcome().is_some() => &[],
            [Some(true), _] => &self.roots[..1],
            [_, Some(false)] => &self.roots[1..],
            _ => &self.roots[..],
        };
        let is_unproven = |&root: &Id| self.nodes[root].succeeds.is_none();
        needed.iter().copied().filter(is_unproven).collect()
    }
}
