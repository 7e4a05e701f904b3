//! Writing down the strategy behind a result.
//!
//! The search keeps only its conclusions, so the strategy is found by walking the game again and
//! asking for a good move at each turn. Nearly every answer is in a cache; one that is not is
//! searched for afresh, so a small cache makes this slower and no less complete. Threads share the
//! walk as they share a search.

mod covers;
pub mod draft;
mod trees;

use crate::game::{Bits, Cell, Outcome, Position};
use crate::limits::{Halted, Limits};
use crate::proof::{Aim, Claims, Cover, Proof, Step};
use crate::search::answer::Answer::Missed;
use crate::search::board::Board;
use crate::search::board::geometry::Geometry;
use crate::search::board::lanes::Lanes;
use crate::search::gravity::follow_up::FollowUp;
use crate::search::maker_breaker::Effort;
use crate::search::shortcuts::tactics::Tactics;
use crate::search::threads::Runner;
use crate::search::threads::abdada::SharedMoves;
use crate::search::worker::Worker;
use crate::value::Score;
use draft::Draft;

/// Why there is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unproven {
    Halted,
    /// It does not fit the memory allowed.
    TooLarge,
    /// The search contradicts the outcome that it was given.
    Refuted,
}

impl From<Halted> for Unproven {
    fn from(Halted: Halted) -> Unproven {
        Unproven::Halted
    }
}

impl Score {
    pub fn goal_of(aim: Aim) -> Score {
        match aim {
            Aim::Win => Score::ANY_WIN,
            Aim::Hold => Score::DRAW,
        }
    }
}

impl<const C: usize, const L: usize> Runner<C, L> {
    #[inline(never)]
    pub fn prove<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        root: &Position,
        outcome: Outcome,
        limits: Limits,
    ) -> Result<Proof, Unproven> {
        let mut proof = Proof::new(root.clone(), outcome);
        let mut starts = Vec::new();
        for (us, aim) in proof.duties() {
            let mut start = root.clone();
            if us == root.turn() && root.outcome().is_none() {
                proof.opening = self
                    .reach(&Board::new(geometry, root), Score::goal_of(aim), limits)?
                    .witness();
                start = (proof.opening.and_then(|cell| root.after(cell).ok()))
                    .ok_or(Unproven::Refuted)?;
            }
            // Strategy stealing may have skipped this search. Do it before the draft takes the memory.
            self.confirm(geometry, &start, aim, limits)?;
            starts.push((start, aim));
        }
        self.make_room(limits);
        let draft = Draft::new(
            proof,
            self.resources.memory.saturating_sub(self.caches.bytes()),
        );
        for (start, aim) in starts {
            self.write_from(geometry, &start, aim, &draft, limits)?;
        }
        Ok(draft.finish())
    }

    /// Searches until it is known that the side that has just moved achieves the aim.
    pub fn confirm<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        position: &Position,
        aim: Aim,
        limits: Limits,
    ) -> Result<(), Unproven> {
        let goal = Score::goal_of(aim).denied();
        match position.outcome().is_some()
            || self.reach(&Board::new(geometry, position), goal, limits)? == Missed
        {
            true => Ok(()),
            false => Err(Unproven::Refuted),
        }
    }

    /// Writes the strategy with which the side that has just moved achieves the aim.
    #[inline(never)]
    pub fn write_from<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        position: &Position,
        aim: Aim,
        draft: &Draft<C, L>,
        limits: Limits,
    ) -> Result<(), Unproven> {
        if position.outcome().is_some() {
            return Ok(());
        }
        let board = &Board::new(geometry, position);
        let walk = |worker: &mut Worker<S, C, L>| match worker.write_step(board, aim, draft) {
            Err(Unproven::Halted) => Err(Halted),
            outcome => Ok(Some(outcome)),
        };
        self.run_slice(geometry, limits, u64::MAX, true, walk)?
            .ok_or(Halted)?
    }
}

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// Writes the step for a board with the opponent to move, after all that it leads to.
    #[inline(never)]
    fn write_step(
        &mut self,
        board: &Board<S, C, L>,
        aim: Aim,
        draft: &Draft<C, L>,
    ) -> Result<(), Unproven> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.meter.tick()?;
                let (key, _) = self.geometry.least_image(board.mine, board.theirs);
                if draft.has_step(aim, key) {
                    return Ok(());
                }
                let relevant = board.within(board.free.len());
                let step = match self.leaf(&relevant, aim, draft)? {
                    Some(step) => step,
                    None => {
                        let mut open = board.moves_that_need_an_answer();
                        let (mut sequences, mut trees) = (Vec::new(), Vec::new());
                        if aim == Aim::Win && self.geometry.layout().is_some() {
                            trees = self.answer_by_trees(board, &mut open, draft)?;
                        } else if self.geometry.allows_breaker && !self.geometry.has_flanks {
                            // The checker accepts dominance and sequences under the ordinary rules only.
                            open = relevant.undominated(open);
                            sequences = self.answer_by_force(board, aim, &mut open);
                        }
                        let moves = self.answer_by_move(board, aim, open, key.digest(), draft)?;
                        Step::Answers {
                            moves,
                            sequences,
                            trees,
                        }
                    }
                };
                draft.add_step(aim, key, (board.theirs, board.mine), step)
            },
        )
    }

    /// A reason why the aim is achieved against the side to move that needs no further steps.
    #[inline(always)]
    fn leaf(
        &mut self,
        board: &Board<S, C, L>,
        aim: Aim,
        draft: &Draft<C, L>,
    ) -> Result<Option<Step>, Unproven> {
        let one_sided = board.one_sided();
        let may_cover = aim == Aim::Hold && self.geometry.allows_breaker;
        Ok(if aim == Aim::Hold && board.cannot_win(true) {
            Some(Step::Dead)
        } else if let Some(FollowUp { cover, .. }) =
            board.followed_up(Score::goal_of(aim).denied(), board.their_threats())
        {
            // The checker finds claims by itself if they have no pair, and one ceiling at most.
            let is_plain =
                board.free.len() % 2 == 1 || cover.claimed.is_within(self.geometry.claimeven[0]);
            Some(match cover.pairs() {
                [] if is_plain => Step::FollowUp,
                pairs => Step::Claimed(Box::new(Claims {
                    cells: cover.claimed.resized(),
                    pairs: pairs.to_vec(),
                })),
            })
        } else if !may_cover {
            None
        } else if let Some(pairs) = self.caches.repaired.against(board) {
            Some(Step::Covered(Cover {
                pairs,
                shields: Vec::new(),
            }))
        } else if self.hold(&one_sided, Effort::STATIC)?.zone().is_some() {
            let cover = self.write_cover(&one_sided, Effort::AGAIN, draft)?;
            cover.map(|(cover, _)| Step::Covered(cover))
        } else {
            None
        })
    }

    /// Finds forcing sequences, and takes the moves that they answer out of `open`. A sequence that
    /// wins after a pass or after one move also answers every move outside its zone.
    #[inline(always)]
    fn answer_by_force(
        &mut self,
        board: &Board<S, C, L>,
        aim: Aim,
        open: &mut Bits<C>,
    ) -> Vec<Vec<Cell>> {
        let mut sequences = Vec::new();
        // Without a line to make a threat on there is no sequence.
        if !open.is_empty() && !board.their_lines_with_gap(2).is_empty() {
            let pass = board.their_threats().is_empty().then_some(None);
            for cell in pass
                .into_iter()
                .chain(board.ordered_apart(*open, aim == Aim::Hold).map(Some))
            {
                let next = match cell {
                    None => board.passed(),
                    Some(cell) if open.has(cell) => board.after(cell),
                    Some(_) => continue,
                };
                if let Some(zone) = self.force(&next, board.free.len() - 1) {
                    sequences.push(self.forcing.reversed.iter().rev().copied().collect());
                    *open &= zone;
                }
            }
        }
        sequences
    }

    /// Our answer to each of the `open` moves, with the steps that follow written.
    #[inline(always)]
    fn answer_by_move(
        &mut self,
        board: &Board<S, C, L>,
        aim: Aim,
        open: Bits<C>,
        node: u64,
        draft: &Draft<C, L>,
    ) -> Result<Vec<[Cell; 2]>, Unproven> {
        let mut moves = board.ordered_apart(open, aim == Aim::Hold);
        // Inverted, so that these marks differ from a search's marks for the same position.
        let mut moves = SharedMoves::new(&mut moves, self.meter.shared(!node));
        let mut answers = Vec::with_capacity(open.len());
        while let Some((theirs, mark)) = moves.next(&self.meter) {
            // The threat search has looked at only one of a move's mirror images.
            let (image, back) = board.least_image_of_move(theirs);
            let before = board.after(image);
            let ours = self.good_move(&before, aim)?.ok_or(Unproven::Refuted)?;
            answers.push([theirs, back(ours)]);
            if !before.ends_with(ours) {
                self.busy(mark, |worker| {
                    worker.write_step(&before.after(ours), aim, draft)
                })?;
            }
        }
        answers.sort_unstable();
        Ok(answers)
    }

    /// A move that achieves the aim for the side to move, given that it can be achieved.
    #[inline(always)]
    fn good_move(&mut self, board: &Board<S, C, L>, aim: Aim) -> Result<Option<Cell>, Halted> {
        let goal = Score::goal_of(aim);
        match board.tactics(goal, board.their_threats()) {
            Tactics::Decided(moves) => return Ok(moves.first()),
            Tactics::Open(moves) if moves.len() == 1 => return Ok(moves.first()),
            Tactics::Open(_) => {}
        }
        if let Some(answer) = self.caches.recall(board, goal) {
            return Ok(answer.witness());
        } else if aim == Aim::Win
            && (self.geometry.techniques.proof_numbers || self.geometry.layout().is_some())
            && let Some(cell) = self.winning_move(board)?
        {
            return Ok(Some(cell));
        }
        Ok(self.negamax(board, goal)?.witness())
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    #[inline(always)]
    fn ends_with(&self, cell: Cell) -> bool {
        self.free.len() == 1 || self.my_threats().has(cell)
    }

    /// My moves that neither end the game nor leave the other side a line to win with.
    #[inline(always)]
    fn moves_that_need_an_answer(&self) -> Bits<C> {
        let moves = match self.geometry.rules.misere {
            true => self.playable(),
            false => self.safe_moves(),
        };
        let moves = (moves - self.forbidden()).cells();
        moves.filter(|&cell| !self.ends_with(cell)).collect()
    }
}
