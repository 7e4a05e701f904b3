//! Writing down the strategy behind a result.
//!
//! The search keeps only its conclusions, so the strategy is found by walking the game again and
//! asking for a good move at each turn. Nearly every answer is in a cache; one that is not is
//! searched for afresh, so a small cache makes this slower and no less complete.

use super::board::Board;
use super::breaker::Effort;
use super::extract_covers::Covers;
use super::geometry::Geometry;
use super::lanes::Lanes;
use super::limits::{Halted, Limits};
use super::runner::Runner;
use super::score::Score;
use super::tactics::Tactics;
use super::worker::Worker;
use crate::game::{Bits, Cell, Symmetry};
use crate::proof::{Aim, Cover, Proof, Situation, Step};

/// Roughly what a step takes in memory, and what each cell that it names adds.
const STEP_BYTES: usize = 500;
pub(super) const CELL_BYTES: usize = 12;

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

pub(super) struct Extractor<'a, S, const C: usize, const L: usize> {
    geometry: &'a Geometry<S, C, L>,
    runner: &'a mut Runner<C, L>,
    limits: Limits<'a>,
    proof: Proof,
    covers: Covers<C, L>,
    /// Positions with the opponent to move that may still need a step: the mover's stones first.
    pending: Vec<(Aim, Bits<C>, Bits<C>)>,
    bytes: usize,
}

/// What is known of a position before any search for our moves.
enum Outline<const C: usize> {
    Done(Step),
    /// Forcing sequences, and the opponent's moves that none of them answers.
    Open(Vec<Vec<Cell>>, Vec<Cell>),
}

impl<'a, S: Lanes, const C: usize, const L: usize> Extractor<'a, S, C, L> {
    pub fn new(
        geometry: &'a Geometry<S, C, L>,
        runner: &'a mut Runner<C, L>,
        limits: Limits<'a>,
        proof: Proof,
    ) -> Self {
        Extractor {
            geometry,
            runner,
            limits,
            proof,
            covers: Covers::default(),
            pending: Vec::new(),
            bytes: 0,
        }
    }

    pub fn run(mut self) -> Result<Proof, Unproven> {
        let root = Board::new(self.geometry, &self.proof.root);
        let is_over = self.proof.root.outcome().is_some();
        for (us, aim) in self.proof.duties().into_iter().filter(|_| !is_over) {
            if us == self.proof.root.turn() {
                self.proof.opening = Some(self.choose(&root, aim)?);
            } else {
                self.pending.push((aim, root.mine, root.theirs));
            }
        }
        // The search may have passed over these, by strategy stealing, so they get its full force.
        for (aim, mine, theirs) in self.pending.clone() {
            let board = Board::with_stones(self.geometry, mine, theirs);
            if self
                .runner
                .reach(&board, goal_of(aim).denied(), self.limits)?
                .is_some()
            {
                return Err(Unproven::Refuted);
            }
        }
        while let Some((aim, mine, theirs)) = self.pending.pop() {
            let (key, map) = self.geometry.least_image(mine, theirs);
            let situation = Situation {
                aim,
                ours: key.1.resized(),
                theirs: key.0.resized(),
            };
            if !self.proof.steps.contains_key(&situation) {
                let step = self.step(&Board::with_stones(self.geometry, mine, theirs), aim, map)?;
                self.bytes += STEP_BYTES + CELL_BYTES * step.cell_count();
                self.proof.steps.insert(situation, step);
            }
        }
        self.proof.shields = self.covers.shields;
        Ok(self.proof)
    }

    /// Our move on a board with us to move. What follows it is left pending.
    fn choose(&mut self, board: &Board<S, C, L>, aim: Aim) -> Result<Cell, Unproven> {
        let cell = match board.tactics(goal_of(aim)) {
            // Negamax does not cache a forced move.
            Tactics::Open(moves) if moves.len() == 1 => moves.first(),
            _ => self.runner.reach(board, goal_of(aim), self.limits)?,
        };
        let cell = cell.ok_or(Unproven::Refuted)?;
        let next = board.after(cell);
        if !next.free.is_empty() && !board.my_threats().has(cell) {
            self.pending.push((aim, next.mine, next.theirs));
        }
        Ok(cell)
    }

    /// The step for a board with the opponent to move, in the cells of its image under `map`.
    fn step(&mut self, board: &Board<S, C, L>, aim: Aim, map: &Symmetry) -> Result<Step, Unproven> {
        let used = self.bytes + self.runner.caches.bytes();
        let covers = &mut self.covers;
        covers.room = self.runner.resources.memory.saturating_sub(used);
        let outline = self.runner.alone(self.geometry, self.limits, |worker| {
            worker.outline(board, aim, covers, map)
        });
        if self.covers.is_full() {
            return Err(Unproven::TooLarge);
        } else if self.limits.expired() {
            return Err(Unproven::Halted);
        }
        let (sequences, open) = match outline? {
            Outline::Done(step) => return Ok(step),
            Outline::Open(sequences, open) => (sequences, open),
        };
        // The last to be pushed is walked first, and the walk should follow the search's order.
        let answer = |theirs| {
            Ok([theirs, self.choose(&board.after(theirs), aim)?].map(|cell| map.apply(cell)))
        };
        let moves = open
            .into_iter()
            .rev()
            .map(answer)
            .collect::<Result<_, Unproven>>()?;
        Ok(Step::Answers { moves, sequences })
    }
}

fn goal_of(aim: Aim) -> Score {
    match aim {
        Aim::Win => Score::ANY_WIN,
        Aim::Hold => Score::DRAW,
    }
}

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    fn outline(
        &mut self,
        board: &Board<S, C, L>,
        aim: Aim,
        covers: &mut Covers<C, L>,
        map: &Symmetry,
    ) -> Result<Outline<C>, Halted> {
        let (rules, relevant) = (board.geometry.rules, board.within(board.free.len()));
        if aim == Aim::Hold {
            if relevant.lines_to_win_by(true).is_empty() {
                return Ok(Outline::Done(Step::Dead));
            } else if relevant.is_followed_up() {
                return Ok(Outline::Done(Step::FollowUp));
            } else if let Some(cover) =
                self.cover_at_a_glance(&relevant.one_sided(), covers, map)?
            {
                return Ok(Outline::Done(Step::Covered(cover)));
            }
        }
        // A move needs no answer if it ends the game, or lets us complete a line.
        let needs_answer = |&cell: &Cell| {
            let next = board.after(cell);
            let ends = next.free.is_empty() || board.my_threats().has(cell);
            !ends && (rules.misere || !next.my_threats().meets(next.playable()))
        };
        let mut open =
            relevant.undominated(board.playable().cells().filter(needs_answer).collect());
        let mut sequences = Vec::new();
        if rules.stones_only_help() && !open.is_empty() {
            // A sequence that wins after a pass, or after one move, also answers all outside its zone.
            let pass = board.their_threats().is_empty().then_some(None);
            for cell in pass
                .into_iter()
                .chain(board.ordered(open, aim == Aim::Hold).map(Some))
            {
                let next = cell.map_or_else(|| board.passed(), |cell| board.after(cell));
                if cell.is_none_or(|cell| open.has(cell))
                    && let Some(zone) =
                        self.force(&next, next.free.len() - usize::from(cell.is_none()))
                {
                    sequences.push(
                        self.forcing
                            .reversed
                            .iter()
                            .rev()
                            .map(|&cell| map.apply(cell))
                            .collect(),
                    );
                    open &= zone;
                }
            }
        }
        Ok(Outline::Open(
            sequences,
            board.ordered(open, aim == Aim::Hold).collect(),
        ))
    }

    /// A cover, if the cache or a pairing shows that there is one.
    fn cover_at_a_glance(
        &mut self,
        board: &Board<S, C, L>,
        covers: &mut Covers<C, L>,
        map: &Symmetry,
    ) -> Result<Option<Cover>, Halted> {
        if !board.geometry.rules.stones_only_help()
            || self.hold(board, Effort::GLANCE)?.zone().is_none()
        {
            return Ok(None);
        }
        Ok(self
            .cover(board, Effort::of_width(Effort::MAX_WIDTH), covers, map)?
            .map(|(cover, _)| cover))
    }
}
