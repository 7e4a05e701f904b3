//! Static evaluation of a node's children under gravity. It gives proven bounds only.
//!
//! A move changes only the sums of the lines through its cell. So the sums are read once for a
//! position, and each of its moves then costs a few operations on sets.

use crate::game::{Bits, Cell};
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::search::shortcuts::tactics::TwoPlies;
use crate::value::Score;

/// What is asked of a position in which the side to move has no line to complete.
#[derive(Clone, Copy)]
pub(crate) struct Task<const C: usize> {
    pub goal: Score,
    /// The moves that do not lose at once.
    pub moves: Bits<C>,
    pub my_threats: Bits<C>,
    pub their_threats: Bits<C>,
}

/// The static evaluation of the position after a move.
pub(super) enum Evaluation<const C: usize> {
    /// A bound on its score that decides its goal.
    Settled(Score),
    Open(Task<C>),
}

/// The lines that bear on a position's moves.
pub(super) struct RelevantLines<const L: usize> {
    /// My lines on which a move makes a threat.
    twos: Bits<L>,
    /// My lines that can be completed in time after any move, and after a move on them.
    mine: [Bits<L>; 2],
    theirs: Bits<L>,
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    #[inline(always)]
    pub(super) fn relevant_lines(&self, goal: Score) -> RelevantLines<L> {
        let plies = self.plies_for(goal);
        let later_moves = plies.saturating_sub(1) / 2;
        RelevantLines {
            twos: self.my_lines_with_gap(2),
            mine: [
                self.my_lines_within(later_moves),
                self.my_lines_within(later_moves + 1),
            ],
            theirs: self.their_lines_within(plies / 2),
        }
    }

    /// Evaluates the position after one of a task's moves.
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        task: &Task<C>,
        relevant_lines: &RelevantLines<L>,
        cell: Cell,
    ) -> Evaluation<C> {
        let (mut next, through, goal) = (
            self.after_without_flanks(cell),
            self.lines_through(cell),
            task.goal.denied(),
        );
        let made = self
            .geometry
            .line_cells
            .union(relevant_lines.twos & through);
        let threats = (task.my_threats | made) & next.free;
        let TwoPlies { moves, bounds } = next.facing(threats);
        if let Some(bound) = bounds.deciding(goal) {
            return Evaluation::Settled(bound);
        }
        next.my_lines = relevant_lines.theirs - through;
        next.their_lines = relevant_lines.mine[0] | relevant_lines.mine[1] & through;
        if next.lines_to_win_by(goal.is_win()).is_empty() {
            return Evaluation::Settled(if goal.is_win() { goal.previous() } else { goal });
        } else if self.geometry.techniques.follow_up
            && let Some(score) = next.follow_up(goal, threats)
        {
            return Evaluation::Settled(score);
        }
        Evaluation::Open(Task {
            goal,
            moves,
            my_threats: task.their_threats & next.free,
            their_threats: threats,
        })
    }

    /// Plays a move, and then the forced moves that `task` starts with. Returns the evaluation at
    /// their end, and the stones there, with those of the side to move first.
    #[inline(never)]
    pub(super) fn play_forced(
        &self,
        cell: Cell,
        mut task: Task<C>,
        nodes: &mut u64,
    ) -> (Evaluation<C>, [Bits<C>; 2]) {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let (mut board, mut cell) = (*self, cell);
                loop {
                    *nodes += 1;
                    board = board.after_without_flanks(cell);
                    cell = task.moves.first().unwrap_or_default();
                    match board.evaluate(&task, &board.relevant_lines(task.goal), cell) {
                        Evaluation::Open(next) if next.moves.len() == 1 => task = next,
                        evaluate => return (evaluate, [board.theirs, board.mine.with(cell)]),
                    }
                }
            },
        )
    }
}
