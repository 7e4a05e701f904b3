//! Choosing a move where no proof is in sight, by Monte Carlo tree search (PUCT).
//!
//! Early estimates are all high, so df-pn has no guidance. A mean over many lines tells moves apart:
//! after a winning move, most lines end in wins. It is only advice. Values are the binary logarithms of
//! proof numbers, so the attacker wants them low.
//!
//! A search leaves a [`Plan`] in each position that it visited often, and later ones start from those.

use super::memory::{Note, Plan};
use super::{NO_LIMIT, ThreatSearch};
use crate::game::Cell;
use crate::limits::Halted;
use crate::params::plans as params;
use crate::search::board::wide::Role::{self, Attacker, Defender};
use crate::search::board::wide::Threats;
use crate::search::network::{MAX_LOG_PN, exp2, log2};

#[derive(Clone, Copy, Default)]
struct Node {
    cell: Cell,
    share: f32,
    visits: u32,
    mean: f32,
    /// What it adds to the values of its children.
    penalty: f32,
    /// The nodes that have been spent on it.
    work: f32,
    /// For this many visits it returns the value of an earlier plan, and is not expanded.
    credit: u8,
    /// Where its children lie. An expanded node without children is terminal.
    first: u32,
    count: u8,
}

impl Node {
    fn children(&self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }
}

/// A search tree. Node 0 is the root.
pub(crate) struct Mcts {
    mover: Role,
    nodes: Vec<Node>,
}

impl Mcts {
    pub fn new(mover: Role) -> Mcts {
        let nodes = vec![Node::default()];
        Mcts { mover, nodes }
    }

    /// The root's moves, each with its visits, and what a move adds to the value after it.
    #[cfg(any(test, feature = "tools"))]
    pub fn findings(&self) -> (impl Iterator<Item = (Cell, u32)>, f32) {
        let children = self.nodes[self.nodes[0].children()].iter();
        (
            children.map(|child| (child.cell, child.visits)),
            self.nodes[0].penalty,
        )
    }

    /// A node's move with the most visits, and its value by that move. The root is node 0.
    pub fn plan_at(&self, index: usize) -> Option<Plan> {
        let node = &self.nodes[index];
        let best = (self.nodes[node.children()].iter().rev()).max_by_key(|child| child.visits)?;
        (best.visits > 0).then_some(Plan {
            cell: best.cell,
            effort: node.work,
            value: MAX_LOG_PN.min(best.mean + node.penalty),
        })
    }

    /// The child with the highest PUCT score.
    fn choose(&self, parent: Node, mover: Role) -> Option<usize> {
        let sign = if mover == Attacker { -1.0 } else { 1.0 };
        let exploration = params::exploration()
            * ((parent.visits - u32::from(parent.credit)) as f32 + 1.0).sqrt();
        let (mut best, mut most) = (None, f32::MIN);
        for (child, index) in self.nodes[parent.children()].iter().zip(parent.children()) {
            let worth = match child.visits {
                0 => sign * parent.mean - params::first_play_reduction(),
                _ => sign * child.mean,
            };
            let urgency = worth + exploration * child.share / (child.visits as f32 + 1.0);
            if urgency > most {
                (best, most) = (Some(index), urgency);
            }
            // Children are sorted by prior, so no later one can score higher.
            if child.visits == 0 {
                break;
            }
        }
        best
    }
}

impl ThreatSearch<'_, '_> {
    /// The attacker's plan, after MCTS has added this many nodes to its `effort`. A search that is
    /// halted still stores its plans.
    pub(super) fn replan(&mut self, effort: f32, nodes: f32) -> Result<Option<Plan>, Halted> {
        let mut tree = Mcts::new(Attacker);
        let outcome = self.run_mcts(&mut tree, nodes as u64);
        self.report(&tree, 0, Attacker);
        outcome?;
        let effort = effort + nodes;
        let plan = tree.plan_at(0).map(|plan| Plan { effort, ..plan });
        Ok(plan.inspect(|&plan| self.memory.note_plan(self.board.digest, plan)))
    }

    /// Grows the tree for this many nodes, or until its memory is full.
    pub fn run_mcts(&mut self, tree: &mut Mcts, nodes: u64) -> Result<(), Halted> {
        let last = self.meter.nodes.saturating_add(nodes);
        let wanted = (self.memory.bytes() / 8).clamp(1 << 22, 1 << 28);
        // The root and its children fit in any memory.
        let room = (wanted.min(self.memory.tree_bytes) / size_of::<Node>())
            .max(4 * params::most_children());
        while self.meter.nodes < last && tree.nodes.len() < room {
            self.meter.tick()?;
            self.visit(tree, 0, tree.mover);
        }
        Ok(())
    }

    /// Stores the plans of a node, and of those below it.
    fn report(&mut self, tree: &Mcts, index: usize, mover: Role) {
        let has_choice =
            mover == Attacker && !matches!(self.board.threats(Defender), Threats::One(_));
        if let Some(plan) = tree.plan_at(index).filter(|_| has_choice) {
            let earlier = self.memory.plan(self.board.digest);
            let effort = plan.effort + earlier.map_or(0.0, |earlier| earlier.effort);
            let standing = earlier
                .filter(|earlier| plan.effort < params::effort_to_overrule() * earlier.effort);
            let plan = standing.unwrap_or(plan);
            (self.memory).note_plan(self.board.digest, Plan { effort, ..plan });
        }
        for child in tree.nodes[index].children() {
            if tree.nodes[child].work >= params::nodes_of_a_plan() {
                self.board.make(mover, tree.nodes[child].cell);
                self.report(tree, child, mover.other());
                self.board.unmake();
            }
        }
    }

    /// One playout: descends to a new position, and backs up its value.
    fn visit(&mut self, tree: &mut Mcts, index: usize, mover: Role) -> f32 {
        let (start, node) = (self.meter.nodes, &mut tree.nodes[index]);
        if node.visits == 0
            && index > 0
            && mover == Attacker
            && let Some(plan) = self.memory.plan(self.board.digest)
            && self.settled_value().is_none()
        {
            node.mean = plan.value;
            node.credit =
                params::most_earlier_visits().min(plan.effort / params::nodes_of_a_visit()) as u8;
        }
        if node.visits < node.credit.into() {
            node.visits += 1;
            return node.mean;
        }
        let is_new = node.visits == u32::from(node.credit);
        let prediction = is_new.then(|| self.expand(tree, index, mover));
        let node = tree.nodes[index];
        let value = prediction.flatten().unwrap_or_else(|| {
            let Some(child) = tree.choose(node, mover) else {
                return node.mean;
            };
            // A visit that needs no new position takes time all the same.
            self.meter.nodes += u64::from(node.visits.is_multiple_of(4));
            self.board.make(mover, tree.nodes[child].cell);
            let value = self.visit(tree, child, mover.other());
            self.board.unmake();
            MAX_LOG_PN.min(value + node.penalty)
        });
        let node = &mut tree.nodes[index];
        node.visits += 1;
        node.work += (self.meter.nodes - start) as f32;
        node.mean += (value - node.mean) / node.visits as f32;
        value
    }

    /// The value with the attacker to move, if df-pn has won here or given up.
    fn settled_value(&self) -> Option<f32> {
        match self.memory.note(self.board.digest)? {
            Note::Won { .. } => Some(params::value_of_a_win()),
            Note::Open(progress) => (progress.pn >= NO_LIMIT).then_some(MAX_LOG_PN),
        }
    }

    /// Gives a new node its children. Returns its value, unless its move is forced.
    fn expand(&mut self, tree: &mut Mcts, index: usize, mover: Role) -> Option<f32> {
        let [won, lost] = match mover {
            Attacker => [params::value_of_a_win(), MAX_LOG_PN],
            Defender => [MAX_LOG_PN, params::value_of_a_win()],
        };
        if mover == Attacker
            && let Some(value) = self.settled_value()
        {
            return Some(value);
        } else if self.force(mover).is_some() {
            return Some(won);
        }
        let (mut moves, value) = match self.board.threats(mover.other()) {
            Threats::Many => return Some(lost),
            Threats::One(block) if self.board.forbids(mover, block) => return Some(lost),
            Threats::One(block) => (vec![(block, 1.0)], None),
            Threats::Either(blocks) => (blocks.map(|block| (block, 0.5)).into(), None),
            // The network has nothing to go by. The most open cell is the likeliest start.
            Threats::None if self.board.stones[Attacker as usize].is_empty() => {
                let near_edge = |cell: &Cell| self.board.layout.edge_nearness[cell.index()];
                let start =
                    (self.board.free.cells()).min_by(|a, b| near_edge(a).total_cmp(&near_edge(b)));
                (Vec::from_iter(start.map(|cell| (cell, 1.0))), None)
            }
            Threats::None => {
                let (mut moves, distinct) = (self.shares(mover).0, self.board.distinct_moves());
                moves.retain(|&(cell, _)| distinct.has(cell));
                (
                    moves,
                    Some(
                        self.prediction
                            .log_pn()
                            .clamp(params::value_of_a_win(), MAX_LOG_PN),
                    ),
                )
            }
        };
        let entropy: f32 = moves.iter().map(|&(_, share)| -share * log2(share)).sum();
        let penalty = params::ply_penalty()
            + if mover == Defender {
                params::entropy_penalty() * entropy
            } else {
                0.0
            };
        if index == 0 {
            (moves.iter_mut())
                .for_each(|(_, share)| *share = exp2(params::root_temperature() * log2(*share)));
        }
        if mover == Defender
            && let Some(Plan { cell, .. }) = self.memory.plan(!self.board.digest)
            && self.board.free.has(cell)
            && !self.board.forbids(mover, cell)
        {
            // A proof has stalled on this reply, so it must be looked at.
            moves.retain(|&(other, _)| other != cell);
            moves.push((cell, 1.0));
        }
        moves.retain(|&(_, share)| share >= params::least_prior());
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        moves.truncate(params::most_children());
        let total: f32 = moves.iter().map(|&(_, share)| share).sum();
        let (first, node) = (tree.nodes.len() as u32, &mut tree.nodes[index]);
        (node.first, node.count, node.penalty) = (first, moves.len() as u8, penalty);
        tree.nodes.extend(moves.iter().map(|&(cell, share)| Node {
            cell,
            share: share / total,
            ..Node::default()
        }));
        if moves.is_empty() { Some(lost) } else { value }
    }
}
