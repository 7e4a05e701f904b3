//! Choosing a move where no proof is in sight, by Monte Carlo tree search (PUCT).
//!
//! Far from the end the network calls most positions dear, won or not, and proof numbers wander among
//! them. A mean over many lines tells them apart: under a winning move, most lines end in wins. It is
//! only advice. Values are the binary logarithms of costs, as the network gives them.
//!
//! A scout leaves a [`Plan`] in each position that it has dwelt on, and later scouts start from those.

use super::board::Role::{self, Attacker, Defender};
use super::board::Threats;
use super::memory::{Note, Plan};
use super::net::{DEAREST, exp2, log2};
use super::{NO_LIMIT, ThreatSearch};
use crate::game::Cell;
use crate::limits::Halted;

const MOST_CHILDREN: usize = 16;

// These are tuned by node counts.
/// The value of a win.
const CHEAPEST: f32 = 8.0;
/// What a ply adds to a value, so that short wins are preferred.
const PLY: f32 = 0.2;
/// What the defender adds for each bit of entropy in his choice, since every reply needs a proof.
const BREADTH: f32 = 0.6;
/// The root's shares are raised to this power, so that an unlikely move gets its chance.
const OPENNESS: f32 = 0.75;
/// The weight of the network's liking for a move, against its mean value.
const EXPLORATION: f32 = 13.0;
/// How much worse than its parent a move is taken to be before its first visit.
const FIRST_PLAY: f32 = 3.0;
/// Moves with a smaller share are left out.
const LEAST_SHARE: f32 = 0.002;
/// A position that has had fewer nodes gets no plan.
const WORK_OF_A_PLAN: f32 = 700.0;
/// A plan stands against a later one that had under this part of its effort.
const LEAST_TO_OVERRULE: f32 = 0.25;
/// An earlier scout's value stands for one visit for so many nodes of its effort, up to a limit, since
/// what lies below it may have changed.
const NODES_OF_A_VISIT: f32 = 25.0;
const MOST_CREDIT: f32 = 200.0;

#[derive(Clone, Copy, Default)]
struct Node {
    cell: Cell,
    share: f32,
    visits: u32,
    mean: f32,
    /// What it adds to the values of its children.
    toll: f32,
    /// The nodes that have been spent on it.
    work: f32,
    /// For this many visits its mean is an earlier scout's.
    credit: u8,
    /// Where its children lie. A node that is past its credit and has none ends its line.
    first: u32,
    count: u8,
}

impl Node {
    fn children(&self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }
}

/// The lines that have been looked at from one position, the root first.
pub(crate) struct Scout {
    mover: Role,
    nodes: Vec<Node>,
}

impl Scout {
    pub fn new(mover: Role) -> Scout {
        let nodes = vec![Node::default()];
        Scout { mover, nodes }
    }

    /// The root's moves, each with its visits, and what a move adds to the value after it.
    #[cfg(test)]
    pub fn findings(&self) -> (impl Iterator<Item = (Cell, u32)>, f32) {
        let children = self.nodes[self.nodes[0].children()].iter();
        (
            children.map(|child| (child.cell, child.visits)),
            self.nodes[0].toll,
        )
    }

    /// What it makes of the root so far: the lower, the nearer the attacker is to a win.
    pub fn value(&self) -> f32 {
        (self.plan_at(0)).map_or(self.nodes[0].mean, |plan| plan.value)
    }

    /// The root's moves, the most visited first.
    pub fn favourites(&self) -> Vec<Cell> {
        let mut children = self.nodes[self.nodes[0].children()].to_vec();
        children.sort_by_key(|child| std::cmp::Reverse(child.visits));
        children.iter().map(|child| child.cell).collect()
    }

    /// A node's move with the most visits, and its value by that move. The root is node 0.
    pub(super) fn plan_at(&self, index: usize) -> Option<Plan> {
        let node = &self.nodes[index];
        let best = (self.nodes[node.children()].iter().rev()).max_by_key(|child| child.visits)?;
        (best.visits > 0).then_some(Plan {
            cell: best.cell,
            effort: node.work,
            value: DEAREST.min(best.mean + node.toll),
        })
    }

    /// The child that is most worth another visit.
    fn choose(&self, parent: Node, mover: Role) -> Option<usize> {
        let sign = if mover == Attacker { -1.0 } else { 1.0 };
        let curiosity =
            EXPLORATION * ((parent.visits - u32::from(parent.credit)) as f32 + 1.0).sqrt();
        let (mut best, mut most) = (None, f32::MIN);
        for (child, index) in self.nodes[parent.children()].iter().zip(parent.children()) {
            let worth = match child.visits {
                0 => sign * parent.mean - FIRST_PLAY,
                _ => sign * child.mean,
            };
            let urgency = worth + curiosity * child.share / (child.visits as f32 + 1.0);
            if urgency > most {
                (best, most) = (Some(index), urgency);
            }
            // Children lie in the order of their shares, so no later one can be more urgent.
            if child.visits == 0 {
                break;
            }
        }
        best
    }
}

impl ThreatSearch<'_, '_> {
    /// The attacker's plan after a scout has added this many nodes to its `effort`. A scout that is
    /// halted still leaves its plans.
    pub(super) fn look(&mut self, effort: f32, nodes: f32) -> Result<Option<Plan>, Halted> {
        let mut scout = Scout::new(Attacker);
        let outcome = self.scout(&mut scout, nodes as u64);
        self.leave_plans(&scout);
        outcome?;
        let effort = effort + nodes;
        let plan = scout.plan_at(0).map(|plan| Plan { effort, ..plan });
        Ok(plan.inspect(|&plan| self.memory.note_plan(self.board.digest, plan)))
    }

    /// Looks at more lines from here, for this many nodes or until the tree takes an eighth as much
    /// memory as the caches.
    pub fn scout(&mut self, scout: &mut Scout, nodes: u64) -> Result<(), Halted> {
        let last = self.meter.nodes.saturating_add(nodes);
        let wanted = (self.memory.bytes() / 8).clamp(1 << 22, 1 << 28);
        // The root and its children fit in any memory.
        let room = (wanted.min(self.memory.tree_bytes) / size_of::<Node>()).max(4 * MOST_CHILDREN);
        while self.meter.nodes < last && scout.nodes.len() < room {
            self.meter.tick()?;
            self.visit(scout, 0, scout.mover);
        }
        Ok(())
    }

    pub fn leave_plans(&mut self, scout: &Scout) {
        self.report(scout, 0, scout.mover);
    }

    /// Leaves the plans of a node, and of those below it.
    fn report(&mut self, scout: &Scout, index: usize, mover: Role) {
        let has_choice = mover == Attacker && self.board.threats(Defender) == Threats::None;
        if let Some(plan) = scout.plan_at(index).filter(|_| has_choice) {
            let earlier = self.memory.plan(self.board.digest);
            let effort = plan.effort + earlier.map_or(0.0, |earlier| earlier.effort);
            let standing =
                earlier.filter(|earlier| plan.effort < LEAST_TO_OVERRULE * earlier.effort);
            let plan = standing.unwrap_or(plan);
            (self.memory).note_plan(self.board.digest, Plan { effort, ..plan });
        }
        for child in scout.nodes[index].children() {
            if scout.nodes[child].work >= WORK_OF_A_PLAN {
                self.board.make(mover, scout.nodes[child].cell);
                self.report(scout, child, mover.other());
                self.board.unmake();
            }
        }
    }

    /// Follows the most urgent moves to a new position, and returns its value.
    fn visit(&mut self, scout: &mut Scout, index: usize, mover: Role) -> f32 {
        let (start, node) = (self.meter.nodes, &mut scout.nodes[index]);
        if node.visits == 0
            && index > 0
            && mover == Attacker
            && let Some(plan) = self.memory.plan(self.board.digest)
            && self.settled_value().is_none()
        {
            node.mean = plan.value;
            node.credit = MOST_CREDIT.min(plan.effort / NODES_OF_A_VISIT) as u8;
        }
        if node.visits < node.credit.into() {
            node.visits += 1;
            return node.mean;
        }
        let is_new = node.visits == u32::from(node.credit);
        let guess = is_new.then(|| self.expand(scout, index, mover));
        let node = scout.nodes[index];
        let value = guess.flatten().unwrap_or_else(|| {
            let Some(child) = scout.choose(node, mover) else {
                return node.mean;
            };
            // A visit that needs no new position takes time all the same.
            self.meter.nodes += u64::from(node.visits.is_multiple_of(4));
            self.board.make(mover, scout.nodes[child].cell);
            let value = self.visit(scout, child, mover.other());
            self.board.unmake();
            DEAREST.min(value + node.toll)
        });
        let node = &mut scout.nodes[index];
        node.visits += 1;
        node.work += (self.meter.nodes - start) as f32;
        node.mean += (value - node.mean) / node.visits as f32;
        value
    }

    /// The value with the attacker to move, if proof numbers have won here or given up.
    fn settled_value(&self) -> Option<f32> {
        match self.memory.note(self.board.digest)? {
            Note::Won { .. } => Some(CHEAPEST),
            Note::Open(progress) => (progress.cost >= NO_LIMIT).then_some(DEAREST),
        }
    }

    /// Gives a new node its children. Returns its value, unless its move is forced.
    fn expand(&mut self, scout: &mut Scout, index: usize, mover: Role) -> Option<f32> {
        let [won, lost] = match mover {
            Attacker => [CHEAPEST, DEAREST],
            Defender => [DEAREST, CHEAPEST],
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
            Threats::One(block) => (vec![(block, 1.0)], None),
            // The network has nothing to go by. The most open cell is the likeliest start.
            Threats::None if self.board.stones[Attacker as usize].is_empty() => {
                let cramped = |cell: &Cell| self.board.layout.crampedness[cell.index()];
                let start =
                    (self.board.free.cells()).min_by(|a, b| cramped(a).total_cmp(&cramped(b)));
                (Vec::from_iter(start.map(|cell| (cell, 1.0))), None)
            }
            Threats::None => {
                let (mut moves, distinct) = (self.shares(mover).0, self.board.distinct_moves());
                moves.retain(|&(cell, _)| distinct.has(cell));
                (moves, Some(self.guess.cost.clamp(CHEAPEST, DEAREST)))
            }
        };
        let entropy: f32 = moves.iter().map(|&(_, share)| -share * log2(share)).sum();
        let toll = PLY
            + if mover == Defender {
                BREADTH * entropy
            } else {
                0.0
            };
        if index == 0 {
            (moves.iter_mut()).for_each(|(_, share)| *share = exp2(OPENNESS * log2(*share)));
        }
        if mover == Defender
            && let Some(Plan { cell, .. }) = self.memory.plan(!self.board.digest)
            && self.board.free.has(cell)
        {
            // This reply has held up a proof.
            moves.retain(|&(other, _)| other != cell);
            moves.push((cell, 1.0));
        }
        moves.retain(|&(_, share)| share >= LEAST_SHARE);
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        moves.truncate(MOST_CHILDREN);
        let total: f32 = moves.iter().map(|&(_, share)| share).sum();
        let (first, node) = (scout.nodes.len() as u32, &mut scout.nodes[index]);
        (node.first, node.count, node.toll) = (first, moves.len() as u8, toll);
        scout.nodes.extend(moves.iter().map(|&(cell, share)| Node {
            cell,
            share: share / total,
            ..Node::default()
        }));
        if moves.is_empty() { Some(lost) } else { value }
    }
}
