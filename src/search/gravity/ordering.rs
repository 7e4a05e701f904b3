//! The order of a node's children: a weighted sum of what each move does, the same on every board.
//! To that comes its [history](super::history). Where a search is large, the
//! [network](super::network)'s prediction counts too.

use super::Node;
use super::board::GravityBoard;
use super::evaluation::Task;
use super::features::Features;
use super::network::{Network, Prediction};
use crate::game::Bits;
use crate::params::{gravity_order as weight, guidance as params};
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::search::shortcuts::tactics::Tactics;
use crate::search::worker::Worker;
use crate::value::Score;

/// Keeps priorities positive.
const BASE: i32 = 1 << 20;

/// Not a closure: Rust 1.95 miscompiles two closures that get the same set (rust-lang/rust#155241).
#[inline(always)]
fn count<const L: usize>(lines: Bits<L>, among: Bits<L>) -> i32 {
    (lines & among).len() as i32
}

impl<S: Lanes, const C: usize, const L: usize> GravityBoard<'_, S, C, L> {
    /// A function that gives the priority of each of a task's children, given what history and network add.
    #[inline(always)]
    pub(super) fn weigher(&self, task: &Task<C, L>) -> impl Fn(&Node<C, L>, i32) -> u32 {
        let in_time = self.lines_in_time(task.goal);
        let live = (self.my_lines | self.their_lines) & in_time;
        let urgent = self.my_lines_with_gap(2) & self.lines_filled_within(2);
        let three = self.my_lines_with_gap(3) & in_time;
        let near = three & self.lines_filled_within(4);
        let their_two = self.their_lines_with_gap(2) & in_time;
        let their_three = self.their_lines_with_gap(3) & in_time;
        #[inline(always)]
        move |child, advice| {
            let geometry = self.geometry;
            let (through, above) = (
                self.lines_through(child.cell),
                geometry.above[child.cell.index()],
            );
            let through_above = geometry.lines_just_over[child.cell.index()];
            let depth = geometry.over[child.cell.index()].len();
            let (threats, initiative) = match child.is_same_side {
                true => (child.task.my_threats, weight::forcing_move()),
                false => {
                    let fewer = task.moves.len() as i32 - child.task.moves.len() as i32;
                    (child.task.their_threats, weight::reply_fewer() * fewer)
                }
            };
            let priority = advice
                + initiative
                + weight::urgent_threat() * count(urgent, through)
                + weight::new_threat() * (threats - task.my_threats).len() as i32
                + weight::own_three() * count(three, through)
                + weight::near_three() * count(near, through)
                + weight::their_two() * count(their_two, through)
                + weight::their_three() * count(their_three, through)
                + weight::live_line() * count(live, through)
                + weight::own_parity() * ((depth + self.free.len()) % 2) as i32
                + weight::under_a_live_line() * count(live, through_above)
                - weight::under_their_two() * count(their_two, through_above)
                - weight::under_own_threat() * i32::from(above.meets(task.my_threats))
                - weight::cell_above() * depth as i32;
            (BASE + priority).clamp(0, 2 * BASE) as u32
        }
    }

    /// What the network expects of a child, for me.
    #[inline(always)]
    pub(super) fn predict(
        &self,
        network: &Network,
        child: &Node<C, L>,
        features: &mut Features,
    ) -> Prediction {
        self.child(child).read_features(&child.task, features);
        let prediction = network.predict(features);
        if child.is_same_side {
            prediction
        } else {
            prediction.denied()
        }
    }
}

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// What history, and the network if it guides the parent, add to a child's priority.
    #[inline(always)]
    pub(super) fn advice(
        &mut self,
        board: &GravityBoard<S, C, L>,
        index: usize,
        is_guided: bool,
    ) -> i32 {
        let cell = self.gravity.children[index].cell;
        let history = self.gravity.history.priority(board.stone_count(), cell);
        match is_guided {
            true => history + self.consult(board, index),
            false => history,
        }
    }

    /// The network's part of that. It also decides whether the child is guided.
    #[inline(never)]
    fn consult(&mut self, board: &GravityBoard<S, C, L>, index: usize) -> i32 {
        let (Some(network), stacks) = (self.geometry.network, &mut self.gravity) else {
            return 0;
        };
        let child = &mut stacks.children[index];
        let prediction = self.geometry.lanes.enabled(
            #[inline(always)]
            || board.predict(network, child, &mut stacks.features),
        );
        child.is_guided = prediction.size() >= params::size_worth_guidance();
        -(params::priority_of_halving() * prediction.cost()) as i32
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// Whether the network takes a loss for likelier than a win.
    #[inline(never)]
    pub fn seems_lost(&self) -> bool {
        let odds = |goal| {
            let Tactics::Open(moves) = self.tactics(goal, self.their_threats()) else {
                return None;
            };
            let (network, mut features) = (self.geometry.network?, Features::default());
            self.read_features(&Task::new(self, goal, moves), &mut features);
            Some(network.predict(&features).odds)
        };
        let [win, no_loss] = [Score::ANY_WIN, Score::DRAW].map(odds);
        win.zip(no_loss)
            .is_some_and(|(win, no_loss)| win < -no_loss)
    }
}
