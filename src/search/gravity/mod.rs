//! Negamax under gravity, where a node has few moves and most are settled without a search.
//!
//! So a node evaluates all its children before it searches any: tactics, forced moves, following up,
//! and the table, whose slots are fetched side by side (enhanced transposition cut-offs). The search
//! is fail-soft: it returns the best bound that it has proven, so that one search serves later goals
//! too. With each bound comes its [`zone`], which lets it serve other positions, and shows when one
//! refuted move settles a node ([`pairs`]). With many columns a [`network`] guides the large searches.

pub mod board;
mod cover;
mod evaluation;
pub mod features;
pub mod follow_up;
mod history;
pub mod network;
mod ordering;
mod pairs;
#[cfg(any(test, feature = "tools"))]
pub mod self_play;
mod table;
pub mod zone;

use std::ops::ControlFlow::{self, Break, Continue};

use super::answer::Answer;
use super::board::Board;
use super::board::lanes::Lanes;
use super::board::ordering::Moves;
use super::cache::Key;
use super::threads::abdada::SharedMoves;
use super::worker::Worker;
use crate::game::{Bits, Cell};
use crate::limits::Halted;
use crate::params::{gravity as params, guidance};
use crate::value::Score;
use board::GravityBoard;
use evaluation::{Evaluation, RelevantLines, Task};
use features::Features;
use history::History;
use zone::{ForcedMove, Verdict, Zone};

/// A position that static evaluation has not settled.
#[derive(Clone, Copy)]
struct Node<const C: usize, const L: usize> {
    task: Task<C, L>,
    digest: u64,
    /// The parent's move.
    cell: Cell,
    /// Where the forced moves between that move and this position start and end in their stack.
    forced: [u32; 2],
    /// Whether the parent's side is to move again, after an odd number of those.
    is_same_side: bool,
    /// Whether the network is to rank its children.
    is_guided: bool,
}

/// What a thread keeps while it searches.
#[derive(Default)]
pub(crate) struct Stacks<const C: usize, const L: usize> {
    /// The children of each node on the way from the root.
    children: Vec<Node<C, L>>,
    /// The forced moves that lead to those.
    forced: Vec<ForcedMove<C, L>>,
    /// For each number of stones, a running mean of the nodes that a search there has taken.
    sizes: Vec<u64>,
    /// The count of nodes at which a search that was to be small is given up.
    last_node: u64,
    features: Features,
    history: History,
}

/// The moves of a node that have failed so far: the best of their bounds, and all their zones.
type Failures<const C: usize, const L: usize> = (Score, Zone<C, L>);

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// Negamax's answer, for a board whose tactics leave these moves open.
    #[inline(never)]
    pub fn under_gravity(
        &mut self,
        board: &Board<S, C, L>,
        goal: Score,
        moves: Bits<C>,
    ) -> Result<Answer, Halted> {
        let verdict = self.verdict(board, goal, moves)?;
        Ok(Answer::by(verdict.witness))
    }

    /// The same, with its bound and zone.
    pub fn verdict(
        &mut self,
        board: &Board<S, C, L>,
        goal: Score,
        moves: Bits<C>,
    ) -> Result<Verdict<C, L>, Halted> {
        let stacks = &mut self.gravity;
        stacks.children.clear();
        stacks.forced.clear();
        (stacks.sizes).resize(board.geometry.cell_count, params::nodes_of_a_large_search());
        stacks.last_node = u64::MAX;
        stacks.history.prepare(board.geometry.game.shape());
        let task = Task::new(board, goal, moves);
        // The network knows nothing of deadlines.
        let is_guided = board.geometry.network.is_some() && board.accepts_any_win(goal);
        let (digest, start) = (task.bucket_digest(), self.meter.nodes);
        let verdict =
            match (self.recall_position(&task)).or_else(|| self.recall_by_zone(&task, digest)) {
                Some(verdict) => verdict,
                None => self.search(&GravityBoard::new(board), &task, digest, is_guided)?,
            };
        self.note_position(&task, &verdict, self.meter.nodes - start);
        Ok(verdict)
    }

    /// Whether searches with these stones have lately been large enough to repay a second table,
    /// and sharing among threads.
    #[inline(always)]
    fn is_large(&self, task: &Task<C, L>) -> bool {
        self.gravity.sizes[task.taken().len()] >= params::nodes_of_a_large_search()
    }

    #[inline(always)]
    fn recall(&self, task: &Task<C, L>, digest: u64) -> Option<Verdict<C, L>> {
        match self.recall_by_zone(task, digest) {
            None if self.is_large(task) => self.recall_position(task),
            verdict => verdict,
        }
    }

    #[inline(never)]
    fn search(
        &mut self,
        board: &GravityBoard<S, C, L>,
        task: &Task<C, L>,
        digest: u64,
        is_guided: bool,
    ) -> Result<Verdict<C, L>, Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.meter.tick()?;
                if self.meter.nodes > self.gravity.last_node {
                    return Err(Halted);
                }
                // A sibling's search, or another thread's, may have settled it since the parent looked.
                let is_large = self.is_large(task);
                if is_large && let Some(verdict) = self.recall(task, digest) {
                    return Ok(verdict);
                }
                let (start, stacks) = (self.meter.nodes, &self.gravity);
                let (children, forced) = (stacks.children.len(), stacks.forced.len());
                let mut searched = Bits::EMPTY;
                let verdict =
                    match self.try_children(board, task, is_large, is_guided, &mut searched) {
                        Break(verdict) => verdict?,
                        Continue((score, zone)) => Verdict::missed(
                            score,
                            zone.union(board.zone_of_blunders(task.their_threats)),
                        ),
                    };
                self.gravity.children.truncate(children);
                self.gravity.forced.truncate(forced);
                if let Some(best) = verdict.witness {
                    (self.gravity.history).note(board.stone_count(), task.moves, searched, best);
                }

                let nodes = self.meter.nodes - start;
                let size = &mut self.gravity.sizes[task.taken().len()];
                *size = (*size * (params::SIZES_AVERAGED - 1) + nodes) / params::SIZES_AVERAGED;
                self.note_zone(task, digest, &verdict, nodes);
                if nodes >= params::nodes_of_a_large_search() {
                    self.note_position(task, &verdict, nodes);
                }
                Ok(verdict)
            },
        )
    }

    /// Goes through a task's moves until one settles it, and adds those that it searches to `searched`.
    #[inline(always)]
    fn try_children(
        &mut self,
        board: &GravityBoard<S, C, L>,
        task: &Task<C, L>,
        is_large: bool,
        is_guided: bool,
        searched: &mut Bits<C>,
    ) -> ControlFlow<Result<Verdict<C, L>, Halted>, Failures<C, L>> {
        let (first, relevant_lines) =
            (self.gravity.children.len(), board.relevant_lines(task.goal));
        let mut failures = (-Score::MAX, Zone::default());

        // 1. Evaluate every move.
        let mut kept = Bits::<C>::EMPTY;
        for cell in task.moves.cells() {
            match self.settle_or_keep(board, task, &relevant_lines, cell) {
                Some(verdict) => board.take_in(cell, verdict, &mut failures)?,
                None => kept = kept.with(cell),
            }
        }
        let index_of = |cell: Cell| first + (kept & Bits::below(cell.index())).len();

        // 2. Look the others up. Their slots have been on their way from memory.
        let mut unknown = Bits::<C>::EMPTY;
        for child in &self.gravity.children[first..] {
            match self.recall(&child.task, child.digest) {
                Some(verdict) => {
                    let verdict = board.verdict_before(self.forced_moves(child), verdict);
                    board.take_in(child.cell, verdict, &mut failures)?;
                }
                None => unknown = unknown.with(child.cell),
            }
        }

        // 3. Rank what is left.
        let mut moves = Moves::<C>::new();
        if unknown.len() > 1 || is_guided {
            let weight = board.weigher(task);
            for cell in unknown.cells() {
                let advice = self.advice(board, index_of(cell), is_guided);
                moves.add(cell, weight(&self.gravity.children[index_of(cell)], advice));
            }
        } else if let Some(cell) = unknown.first() {
            moves.add(cell, 0);
        }

        // 4. Search it.
        let [mine, theirs] = task.stones;
        let shared = (self.meter.shared(Key(mine, theirs).digest())).filter(|_| is_large);
        let mut moves = SharedMoves::new(&mut moves, shared).first_together();
        while let Some((cell, mark)) = moves.next(&self.meter) {
            let child = self.gravity.children[index_of(cell)];
            let next = board.child(&child);
            *searched = searched.with(cell);
            match self.busy(mark, |worker| match is_guided && !child.is_guided {
                true => worker.search_briefly_or_guided(&next, &child),
                false => worker.search(&next, &child.task, child.digest, child.is_guided),
            }) {
                Ok(verdict) => {
                    let verdict = board.verdict_before(self.forced_moves(&child), verdict);
                    board.take_in(cell, verdict, &mut failures)?;
                }
                Err(halted) => return Break(Err(halted)),
            }
        }
        Continue(failures)
    }

    /// Searches a child that the network expects to be small. If it is not, starts again with its help.
    #[inline(never)]
    fn search_briefly_or_guided(
        &mut self,
        board: &GravityBoard<S, C, L>,
        child: &Node<C, L>,
    ) -> Result<Verdict<C, L>, Halted> {
        self.gravity.last_node = self.meter.nodes + guidance::nodes_without_guidance();
        let outcome = self.search(board, &child.task, child.digest, false);
        let last_node = std::mem::replace(&mut self.gravity.last_node, u64::MAX);
        match outcome {
            Err(Halted) if self.meter.nodes > last_node => {
                self.search(board, &child.task, child.digest, true)
            }
            outcome => outcome,
        }
    }

    #[inline(always)]
    fn forced_moves(&self, node: &Node<C, L>) -> &[ForcedMove<C, L>] {
        &self.gravity.forced[node.forced[0] as usize..node.forced[1] as usize]
    }

    /// The verdict after a move, if static evaluation gives one. If not, the position after the
    /// move and any forced replies becomes a child.
    #[inline(always)]
    fn settle_or_keep(
        &mut self,
        board: &GravityBoard<S, C, L>,
        task: &Task<C, L>,
        relevant_lines: &RelevantLines<L>,
        cell: Cell,
    ) -> Option<Verdict<C, L>> {
        self.meter.nodes += 1;
        let start = self.gravity.forced.len();
        // Only the rare case makes a call, so that the others keep their values in registers.
        match board.evaluate(task, relevant_lines, cell) {
            Evaluation::Settled(verdict) => return Some(verdict),
            Evaluation::Open(next) if next.moves.len() > 1 => self.keep(cell, next, start),
            Evaluation::Open(next) => {
                let end = board.play_forced(cell, next, relevant_lines, &mut self.gravity.forced);
                let forced = &self.gravity.forced[start..];
                self.meter.nodes += forced.len() as u64;
                match end {
                    Evaluation::Settled(verdict) => {
                        return Some(board.verdict_before(forced, verdict));
                    }
                    Evaluation::Open(next) => self.keep(cell, next, start),
                }
            }
        }
        None
    }

    #[inline(always)]
    fn keep(&mut self, cell: Cell, task: Task<C, L>, first_forced: usize) {
        let digest = task.bucket_digest();
        self.caches.zones.prefetch_bucket(digest);
        self.gravity.children.push(Node {
            task,
            digest,
            cell,
            forced: [first_forced as u32, self.gravity.forced.len() as u32],
            is_same_side: task.stones[0].has(cell),
            is_guided: false,
        });
    }
}

impl<S: Lanes, const C: usize, const L: usize> GravityBoard<'_, S, C, L> {
    #[inline(always)]
    fn child(&self, child: &Node<C, L>) -> Self {
        let mut next = self.after(child.cell);
        if child.forced[0] != child.forced[1] {
            next.advance_to(child.task.stones, !child.is_same_side);
        }
        next
    }

    /// Takes in the verdict after one of my moves. It settles this position, or is one more failure.
    #[inline(always)]
    fn take_in(
        &self,
        cell: Cell,
        verdict: Verdict<C, L>,
        (best, zones): &mut Failures<C, L>,
    ) -> ControlFlow<Result<Verdict<C, L>, Halted>> {
        let (score, zone) = (-verdict.score, verdict.zone);
        let Some(reply) = verdict.witness else {
            return Break(Ok(Verdict::reached(score, cell, zone)));
        };
        if self.geometry.techniques.pairs
            && let Some(verdict) = self.paired([cell, reply], score, zone)
        {
            return Break(Ok(verdict));
        }
        (*best, *zones) = (score.max(*best), zones.union(self.zone_before(reply, zone)));
        Continue(())
    }
}
