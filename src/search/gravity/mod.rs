//! Negamax under gravity, where a node has few moves and most are settled without a search.
//!
//! So a node evaluates all its children before it searches any: tactics, forced moves, following up,
//! and the transposition table, whose slots are fetched side by side (enhanced transposition
//! cut-offs). The search is fail-soft: it returns the best bound that it has proven, so that one
//! search serves later goals too.

mod evaluation;
mod follow_up;

use super::answer::Answer;
use super::board::Board;
use super::board::lanes::Lanes;
use super::board::ordering::Moves;
use super::cache::Key;
use super::threads::abdada::SharedMoves;
use super::worker::Worker;
use crate::game::{Bits, Cell, Symmetry};
use crate::limits::Halted;
use crate::params::negamax as params;
use crate::value::Score;
use evaluation::{Evaluation, RelevantLines, Task};

/// A position that static evaluation has not settled.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a, const C: usize> {
    task: Task<C>,
    /// The stones of the side to move, and the other's.
    stones: [Bits<C>; 2],
    key: Key<C, C>,
    map: &'a Symmetry,
    /// The parent's move. Forced moves may follow it on the way here.
    cell: Cell,
    /// Whether the parent's side is to move again, after an odd number of those.
    is_same_side: bool,
}

impl<const C: usize> Node<'_, C> {
    /// A bound on this node's score, as a bound on the score of its parent's move.
    #[inline(always)]
    fn for_parent(&self, score: Score) -> Score {
        if self.is_same_side { score } else { -score }
    }

    #[inline(always)]
    fn board<'b, S: Lanes, const L: usize>(
        &self,
        parent: &Board<'b, S, C, L>,
    ) -> Board<'b, S, C, L> {
        let mut board = parent.after_without_flanks(self.cell);
        if self.is_same_side {
            board = board.passed();
        }
        board.add_stones(self.stones[0] - board.mine, self.stones[1] - board.theirs);
        board
    }
}

impl<'a, S: Lanes, const C: usize, const L: usize> Worker<'a, S, C, L> {
    /// Negamax's answer, for a board whose tactics leave these moves open.
    #[inline(never)]
    pub fn under_gravity(
        &mut self,
        board: &Board<S, C, L>,
        goal: Score,
        moves: Bits<C>,
    ) -> Result<Answer, Halted> {
        self.children.clear();
        let (key, map) = self.geometry.key_of(board.mine, board.theirs);
        let root = Node {
            task: Task {
                goal,
                moves,
                my_threats: board.my_threats(),
                their_threats: board.their_threats(),
            },
            stones: [board.mine, board.theirs],
            key,
            map,
            cell: Cell::default(),
            is_same_side: false,
        };
        let (score, cell) = self.search(board, &root)?;
        Ok(Answer::by((score >= goal).then_some(cell)))
    }

    /// Returns a lower bound of at least the node's goal, with a move that scores that, or else an
    /// upper bound below the goal.
    #[inline(never)]
    fn search(&mut self, board: &Board<S, C, L>, node: &Node<C>) -> Result<(Score, Cell), Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.meter.tick()?;
                let (goal, map) = (node.task.goal, node.map);
                // A sibling's search, or another thread's, may have settled it since the parent looked.
                let entry = self.caches.recall_bounds(&node.key);
                if let Some(score) = entry.bounds.deciding(goal) {
                    return Ok((score, entry.witness(map)));
                }
                let (start, first) = (self.meter.nodes, self.children.len());
                let (score, cell) = self.best_child(board, node)?;
                self.children.truncate(first);
                let entry = match score >= goal {
                    true => entry.with(score, Answer::Reached(cell), map),
                    false => entry.with(score.next(), Answer::Missed, map),
                };
                self.caches
                    .note_bounds(&node.key, entry, self.meter.nodes - start);
                Ok((score, cell))
            },
        )
    }

    #[inline(always)]
    fn best_child(
        &mut self,
        board: &Board<S, C, L>,
        node: &Node<C>,
    ) -> Result<(Score, Cell), Halted> {
        let (goal, first) = (node.task.goal, self.children.len());
        let relevant_lines = board.relevant_lines(goal);

        // 1. Evaluate every move.
        let (mut best, mut unsettled) = (-Score::MAX, Bits::<C>::EMPTY);
        for cell in node.task.moves.cells() {
            match self.settle_or_keep(board, &node.task, &relevant_lines, cell) {
                Some(score) if score >= goal => return Ok((score, cell)),
                Some(score) => best = best.max(score),
                None => unsettled = unsettled.with(cell),
            }
        }
        if unsettled.is_empty() {
            return Ok((best, Cell::default()));
        }

        // 2. Rank the others, while their slots are on their way from memory, and look them up.
        let (weight, mut moves) = (board.gravity_weigher(), Moves::<C>::new());
        for child in &self.children[first..] {
            let replies = if child.is_same_side { node } else { child }.task.moves;
            let priority =
                weight(child.cell) + params::reply_weight() * (64 * C - replies.len()) as u32;
            let known = self
                .caches
                .recall_bounds(&child.key)
                .bounds
                .deciding(child.task.goal);
            match known.map(|score| child.for_parent(score)) {
                Some(score) if score >= goal => return Ok((score, child.cell)),
                Some(score) => best = best.max(score),
                None => moves.add(child.cell, priority),
            }
        }

        // 3. Search what is left, until a move reaches the goal.
        let digest = (self.meter.shared(node.key.digest()))
            .filter(|_| board.free.len() >= params::CELLS_WORTH_SHARING);
        let mut moves = SharedMoves::new(&mut moves, digest).first_together();
        while let Some((cell, mark)) = moves.next(&self.meter) {
            let child = self.children[first + (unsettled & Bits::below(cell.index())).len()];
            let next = child.board(board);
            let (score, _) = self.busy(mark, |worker| worker.search(&next, &child))?;
            match child.for_parent(score) {
                score if score >= goal => return Ok((score, cell)),
                score => best = best.max(score),
            }
        }
        Ok((best, Cell::default()))
    }

    /// Returns a bound on a move's score, if static evaluation decides the task. If not, the position
    /// after the move and any forced replies is pushed onto `children`.
    #[inline(always)]
    fn settle_or_keep(
        &mut self,
        board: &Board<S, C, L>,
        task: &Task<C>,
        relevant_lines: &RelevantLines<L>,
        cell: Cell,
    ) -> Option<Score> {
        self.meter.nodes += 1;
        // Only the rare case makes a call, so that the others keep their values in registers.
        match board.evaluate(task, relevant_lines, cell) {
            Evaluation::Settled(score) => return Some(-score),
            Evaluation::Open(next) if next.moves.len() > 1 => {
                self.keep(cell, next, [board.theirs, board.mine.with(cell)]);
            }
            Evaluation::Open(next) => match board.play_forced(cell, next, &mut self.meter.nodes) {
                (Evaluation::Settled(score), [mine, _]) => {
                    return Some(if mine.has(cell) { score } else { -score });
                }
                (Evaluation::Open(next), stones) => self.keep(cell, next, stones),
            },
        }
        None
    }

    #[inline(always)]
    fn keep(&mut self, cell: Cell, task: Task<C>, stones: [Bits<C>; 2]) {
        let (key, map) = self.geometry.key_of(stones[0], stones[1]);
        self.caches.negamax.prefetch(&key);
        self.children.push(Node {
            task,
            stones,
            key,
            map,
            cell,
            is_same_side: stones[0].has(cell),
        });
    }
}
