//! Static evaluation of a node's children under gravity. It gives proven bounds only.
//!
//! A move changes only the sums of the lines through its cell. So the sums are read once for a
//! position, and each of its moves then costs a few operations on sets.

use super::board::GravityBoard;
use super::follow_up::FollowUp;
use super::zone::{ForcedMove, Verdict, Zone};
use crate::game::{Bits, Cell};
use crate::params::gravity as params;
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::search::shortcuts::tactics::TwoPlies;
use crate::value::{Bounds, Score};

/// What is asked of a position in which the side to move has no line to complete.
#[derive(Clone, Copy)]
pub(crate) struct Task<const C: usize, const L: usize> {
    pub goal: Score,
    /// The moves that do not lose at once.
    pub moves: Bits<C>,
    pub my_threats: Bits<C>,
    pub their_threats: Bits<C>,
    /// The stones of the side to move, and the other's.
    pub stones: [Bits<C>; 2],
    /// Their live lines, likewise.
    pub lines: [Bits<L>; 2],
}

impl<const C: usize, const L: usize> Task<C, L> {
    #[inline(always)]
    pub fn new<S: Lanes>(board: &Board<S, C, L>, goal: Score, moves: Bits<C>) -> Self {
        Task {
            goal,
            moves,
            my_threats: board.my_threats(),
            their_threats: board.their_threats(),
            stones: [board.mine, board.theirs],
            lines: [board.my_lines, board.their_lines],
        }
    }
}

/// The static evaluation of the position after a move.
pub(super) enum Evaluation<const C: usize, const L: usize> {
    Settled(Verdict<C, L>),
    Open(Task<C, L>),
}

/// What settles a position without a search.
enum Reason<const C: usize, const L: usize> {
    /// These bounds, from the next two plies.
    Tactics(Bounds),
    FollowUp(FollowUp<C, L>),
    /// The attacker has no line that he can complete in time.
    NoLines,
}

/// The lines that bear on a position's moves.
pub(super) struct RelevantLines<const L: usize> {
    /// My lines on which a move makes a threat.
    twos: Bits<L>,
    /// My lines that can be completed in time: those that can wait, then those that need this move too.
    mine: [Bits<L>; 2],
    theirs: Bits<L>,
    /// If covers are sought, at least those that have a playable cell, and those that have several.
    playable: [Bits<L>; 2],
    /// Those on top of one of mine. These, and the ones with several, are all that a cover can stop.
    on_top: Bits<L>,
}

impl<S: Lanes, const C: usize, const L: usize> GravityBoard<'_, S, C, L> {
    #[inline(always)]
    pub(super) fn relevant_lines(&self, goal: Score) -> RelevantLines<L> {
        let playable = match self.seeks_covers(goal) {
            true => self.lines_with_playable_cells(),
            false => [Bits::EMPTY; 2],
        };
        self.relevant_lines_given(goal, playable)
    }

    /// A cover stops lines for good, which is far more than an early deadline asks.
    #[inline(always)]
    fn seeks_covers(&self, goal: Score) -> bool {
        goal.deadline() + params::cells_left_at_a_late_deadline() >= self.geometry.cell_count
    }

    /// At least the lines that have a playable cell after a move, and those that have several.
    #[inline(always)]
    fn playable_after(&self, cell: Cell, [once, twice]: [Bits<L>; 2]) -> [Bits<L>; 2] {
        let opened = self.geometry.lines_just_over[cell.index()];
        [once | opened, twice | once & opened]
    }

    #[inline(always)]
    fn relevant_lines_given(&self, goal: Score, playable: [Bits<L>; 2]) -> RelevantLines<L> {
        let plies = self.plies_for(goal);
        let later_moves = plies.saturating_sub(1) / 2;
        let mut lines = RelevantLines {
            twos: self.my_lines_with_gap(2),
            mine: [self.my_lines; 2],
            theirs: self.their_lines,
            on_top: Bits::EMPTY,
            playable,
        };
        if self.seeks_covers(goal) {
            lines.on_top = self.geometry.lines_on_top.union(self.my_lines);
        }
        if later_moves < self.geometry.k {
            lines.mine = [
                self.my_lines_within(later_moves),
                self.my_lines_within(later_moves + 1),
            ];
            lines.theirs = self.their_lines_within(plies / 2);
        }
        lines
    }

    /// Evaluates the position after one of a task's moves.
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        task: &Task<C, L>,
        relevant_lines: &RelevantLines<L>,
        cell: Cell,
    ) -> Evaluation<C, L> {
        // Most children are not settled, and for those the compiler leaves the sums out.
        let (next, through) = (self.after_without_flanks(cell), self.lines_through(cell));
        let goal = task.goal.denied();
        let made = (self.geometry.line_cells).union(relevant_lines.twos & through);
        let threats = (task.my_threats | made) & next.free;
        let TwoPlies { moves, bounds } = next.facing(threats);
        let mut relevant = next;
        relevant.my_lines = relevant_lines.theirs - through;
        relevant.their_lines = relevant_lines.mine[0] | relevant_lines.mine[1] & through;
        let coverable =
            relevant_lines.on_top | self.playable_after(cell, relevant_lines.playable)[1];

        let reason = if bounds.deciding(goal).is_some() {
            Reason::Tactics(bounds)
        } else if self.geometry.techniques.follow_up
            && let Some(follow_up) = relevant.follow_up(goal, threats, coverable)
        {
            Reason::FollowUp(follow_up)
        } else if relevant.lines_to_win_by(goal.is_win()).is_empty() {
            Reason::NoLines
        } else {
            return Evaluation::Open(Task {
                goal,
                moves,
                my_threats: task.their_threats & next.free,
                their_threats: threats,
                stones: [next.mine, next.theirs],
                lines: [next.my_lines, next.their_lines],
            });
        };
        let safe_move = moves.first().unwrap_or_default();
        Evaluation::Settled(self.geometry.lanes.run(
            true,
            #[inline(always)]
            move || self.after(cell).verdict(reason, goal, threats, safe_move),
        ))
    }

    /// The verdict on a settled position, given their threats and one of my best moves so far.
    #[inline(always)]
    fn verdict(
        &self,
        reason: Reason<C, L>,
        goal: Score,
        threats: Bits<C>,
        safe_move: Cell,
    ) -> Verdict<C, L> {
        match reason {
            Reason::Tactics(bounds) => self.by_tactics(goal, bounds, threats, safe_move),
            Reason::FollowUp(follow_up) => self.by_following_up(goal, &follow_up),
            Reason::NoLines => {
                // A line that is live is stopped only by the count of moves. That count holds only
                // while the defender takes his share of these cells, so he must be free to take any.
                let live = self.lines_to_win_by(goal.is_win());
                let zone = Zone {
                    cells: if live.is_empty() {
                        Bits::EMPTY
                    } else {
                        self.free
                    },
                    lines: self.lines_in_time(goal) - live,
                    needs_tempo: true,
                };
                match goal.is_win() {
                    true => Verdict::missed(goal.previous(), zone),
                    false => Verdict::reached(goal, safe_move, zone),
                }
            }
        }
    }

    #[inline(always)]
    pub fn by_following_up(&self, goal: Score, follow_up: &FollowUp<C, L>) -> Verdict<C, L> {
        let zone = Zone {
            cells: follow_up.cover.cells | self.zone_of_threats(follow_up.threats),
            lines: self.lines_in_time(goal) - self.my_lines - follow_up.cover.stopped,
            needs_tempo: false,
        };
        Verdict::missed(follow_up.score, zone)
    }

    /// The verdict where the bounds from the next two plies decide the goal.
    #[inline(always)]
    fn by_tactics(
        &self,
        goal: Score,
        bounds: Bounds,
        threats: Bits<C>,
        safe_move: Cell,
    ) -> Verdict<C, L> {
        let zone = |lines| Zone {
            cells: self.free,
            lines,
            needs_tempo: true,
        };
        if bounds.lower >= goal {
            // If no move were safe, the parent's tactics would have decided the goal.
            debug_assert!(bounds.upper >= Score::DRAW);
            let lines = self.after(safe_move).lines_filled_within(1);
            Verdict::reached(bounds.lower, safe_move, zone(lines))
        } else if bounds.upper < Score::DRAW {
            Verdict::missed(bounds.upper, self.zone_of_blunders(threats))
        } else {
            Verdict::missed(bounds.upper, zone(self.lines_filled_within(1)))
        }
    }

    /// The lines that could be full by the goal's deadline.
    #[inline(always)]
    pub(super) fn lines_in_time(&self, goal: Score) -> Bits<L> {
        self.lines_filled_within(self.plies_for(goal))
    }

    /// Plays a move, and then the forced moves that `task` starts with, which it adds to `forced`.
    /// Returns the evaluation at their end.
    #[inline(never)]
    pub(super) fn play_forced(
        &self,
        cell: Cell,
        mut task: Task<C, L>,
        relevant_lines: &RelevantLines<L>,
        forced: &mut Vec<ForcedMove<C, L>>,
    ) -> Evaluation<C, L> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let (mut board, mut cell, mut playable) = (*self, cell, relevant_lines.playable);
                loop {
                    (board, playable) = (board.after(cell), self.playable_after(cell, playable));
                    cell = task.moves.first().unwrap_or_default();
                    let zone = board.zone_of_blunders(task.their_threats);
                    forced.push(ForcedMove { cell, zone });
                    match board.evaluate(
                        &task,
                        &board.relevant_lines_given(task.goal, playable),
                        cell,
                    ) {
                        Evaluation::Open(next) if next.moves.len() == 1 => task = next,
                        evaluation => return evaluation,
                    }
                }
            },
        )
    }
}
