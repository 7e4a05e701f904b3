//! A job's share of a proof: a few related subproblems, each answered with its strategy or given up.

use super::answer::Answer::{self, Missed, Reached};
use super::board::Board;
use super::board::geometry::Geometry;
use super::board::lanes::Lanes;
use super::cache::{Cache, Growth};
use super::dfpn::INFINITE;
use super::extract::Unproven;
use super::extract::draft::Draft;
use super::portfolio::{Goals, Portfolio};
use super::shortcuts::tactics::Tactics;
use super::threads::Runner;
use super::worker::Worker;
use crate::game::{Cell, Position};
use crate::limits::{Halted, Limits};
use crate::proof::{Aim, Proof};
use crate::value::{Bounds, Score};

/// Enough to find an answer that is in the caches: a slice or two for each method.
const NODES_OF_A_RECALL: u64 = 2_000;

/// A subproblem: does the side to move achieve this aim? The game must not be over.
#[derive(Clone)]
pub(crate) struct Subproblem {
    pub position: Position,
    pub aim: Aim,
    /// Whether it is expected to.
    pub is_expected: bool,
    /// Whether this is the position to be proven, so that a win for either side ends the work.
    pub is_root: bool,
}

impl Subproblem {
    /// The other side's subproblem after a move, if the game goes on.
    fn after(&self, cell: Cell) -> Option<Subproblem> {
        let position = self.position.after(cell).ok()?;
        position.outcome().is_none().then_some(Subproblem {
            position,
            aim: self.aim.opposite(),
            is_expected: !self.is_expected,
            is_root: false,
        })
    }

    /// The aim of the side that an answer favours.
    fn aim_achieved(&self, answer: Answer) -> Aim {
        match answer {
            Reached(_) => self.aim,
            Missed => self.aim.opposite(),
        }
    }
}

/// A subproblem's result.
pub(crate) enum Settlement {
    /// It is answered, and the proof has a step for the position after the move, or for this one.
    Settled(Answer),
    /// It is answered, but the time or the memory ran out in writing its steps.
    Unwritten(Answer),
    Hard {
        /// The likeliest to achieve the aim first.
        moves: Vec<Cell>,
        /// Whether the aim seems to be achieved, if the search has found a sign.
        expected: Option<bool>,
    },
}

/// What a job may use.
#[derive(Clone, Copy)]
pub(crate) struct Allowance<'a> {
    pub searching: Limits<'a>,
    pub writing: Limits<'a>,
    /// For writing a root's win on a wide board.
    pub writing_trees: Limits<'a>,
    /// For the brief work of reporting.
    pub untimed: Limits<'a>,
    pub proof_bytes: usize,
    /// If a checkpoint will follow unfinished work, the size to which each cache is cut down for it.
    pub checkpoint_bytes: Option<usize>,
}

impl<const C: usize, const L: usize> Runner<C, L> {
    /// Takes the subproblems in turn and adds their steps to `proof`, until one is not settled. That
    /// one is reported if it has had most of the work, with what was found about those below it.
    #[inline(never)]
    pub fn settle_all<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        subproblems: Vec<Subproblem>,
        proof: Proof,
        allowance: Allowance,
    ) -> (Vec<(Subproblem, Settlement)>, Proof) {
        let (draft, first_node) = (Draft::new(proof, allowance.proof_bytes), self.nodes);
        let mut results = Vec::new();
        for mut subproblem in subproblems {
            let start = self.nodes;
            let result = self.settle(geometry, &mut subproblem, &draft, allowance);
            let Settlement::Settled(answer) = result else {
                let has_had_most = self.nodes - start >= start - first_node;
                if has_had_most || subproblem.is_root {
                    results.extend(self.salvage(geometry, subproblem, result, &draft, allowance));
                }
                if let Some(bytes) = allowance.checkpoint_bytes {
                    self.cut_caches_to(bytes);
                }
                break;
            };
            let is_won = subproblem.is_root && subproblem.aim_achieved(answer) == Aim::Win;
            results.push((subproblem, result));
            if is_won {
                break;
            }
        }
        (results, draft.finish())
    }

    /// Answers a subproblem, and writes the strategy that shows it.
    #[inline(never)]
    fn settle<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        subproblem: &mut Subproblem,
        draft: &Draft<C, L>,
        allowance: Allowance,
    ) -> Settlement {
        let mut portfolio = Portfolio::default();
        let Ok(answer) = self.answer(geometry, subproblem, &mut portfolio, allowance.searching)
        else {
            // Where Breaker cannot stop a side, that side usually wins.
            let expected = (portfolio.has_breaker_given_up()).then_some(subproblem.aim == Aim::Win);
            let moves = Vec::new();
            return Settlement::Hard { moves, expected };
        };
        let (position, aim) = (&subproblem.position, subproblem.aim_achieved(answer));
        // One of the threat search's trees answers hundreds of replies, and after a split each would
        // need its own. So the root's trees are left to a later root job, which has more time.
        let has_trees = subproblem.is_root && aim == Aim::Win && geometry.layout().is_some();
        let limits = match has_trees {
            true => allowance.writing_trees,
            false => allowance.writing,
        };
        let mut write = || {
            let start = match answer {
                Reached(cell) => position.after(cell).map_err(|_| Unproven::Refuted)?,
                Missed => position.clone(),
            };
            // A shortcut may have skipped this search, or a checkpoint dropped a part of it.
            self.confirm(geometry, &start, aim, limits)?;
            self.write_from(geometry, &start, aim, draft, limits)
        };
        match write() {
            Ok(()) => Settlement::Settled(answer),
            Err(Unproven::Halted) if has_trees => Settlement::Hard {
                moves: Vec::from_iter(answer.witness()),
                expected: Some(answer != Missed),
            },
            Err(Unproven::Halted | Unproven::TooLarge) => Settlement::Unwritten(answer),
            Err(Unproven::Refuted) => {
                // Only a false checkpoint leads here, so nothing of it is kept.
                self.forget(&geometry.game);
                let (moves, expected) = (Vec::new(), None);
                Settlement::Hard { moves, expected }
            }
        }
    }

    /// Searches for the answer. At the root it looks for either side's win, short ones first, as the
    /// solver does. If the side to move loses, the subproblem becomes whether that side holds.
    fn answer<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        subproblem: &mut Subproblem,
        portfolio: &mut Portfolio,
        limits: Limits,
    ) -> Result<Answer, Halted> {
        let board = &Board::new(geometry, &subproblem.position);
        let main = Score::goal_of(subproblem.aim);
        if !subproblem.is_root {
            return Ok(self.pursue(board, Goals::only(main), portfolio, limits)?.1);
        }
        let best = Score::win_at(board.stone_count() + 1);
        let (mut lower, mut upper) = (-best, if main.is_win() { best } else { Score::DRAW });
        let slowest_win = Score::win_at(geometry.cell_count);
        loop {
            let bounds = Some(Bounds { lower, upper });
            match self.pursue(board, Goals { main, bounds }, portfolio, limits)? {
                (goal, Reached(cell)) if goal >= main => return Ok(Reached(cell)),
                (goal, Reached(_)) if goal > -slowest_win => lower = Score::DRAW,
                (goal, Reached(_)) => lower = goal,
                (goal, Missed) if goal > slowest_win => upper = goal.previous(),
                (goal, Missed) => {
                    if !goal.is_win() {
                        subproblem.aim = Aim::Hold;
                    }
                    return Ok(Missed);
                }
            }
            if lower >= main {
                // No loss is left to rule out, so the answer is in the cache.
                return self.reach(board, main, limits);
            }
        }
    }

    /// Reports a subproblem that is not settled, and follows its work down to where it stopped.
    /// Those on the way are not settled either, and another job on one would only run out too.
    #[inline(never)]
    fn salvage<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        subproblem: Subproblem,
        result: Settlement,
        draft: &Draft<C, L>,
        allowance: Allowance,
    ) -> Vec<(Subproblem, Settlement)> {
        let (mut results, mut next) = (Vec::new(), Some((subproblem, result)));
        while let Some((subproblem, mut result)) = next.take() {
            match &mut result {
                Settlement::Settled(_) => {}
                Settlement::Unwritten(Reached(cell)) => {
                    next = (subproblem.after(*cell))
                        .map(|child| (child, Settlement::Unwritten(Missed)));
                }
                Settlement::Unwritten(Missed) => {
                    results.extend(self.written_children(geometry, &subproblem, draft));
                }
                Settlement::Hard { moves, expected } => {
                    let (position, goal) = (&subproblem.position, Score::goal_of(subproblem.aim));
                    let board = &Board::new(geometry, position);
                    moves.extend(self.likeliest_moves(board, position, goal, allowance.untimed));
                    if expected.is_none() && subproblem.is_expected {
                        let guess = moves.first().and_then(|&guess| subproblem.after(guess));
                        let (moves, expected) = (Vec::new(), None);
                        next = guess.map(|guess| (guess, Settlement::Hard { moves, expected }));
                    } else if expected.is_none() {
                        let first = (goal.is_win() && geometry.techniques.breaker)
                            .then(|| board.within(board.free.len()).one_sided().first_attack());
                        for &cell in &*moves {
                            let Some(mut child) = subproblem.after(cell) else {
                                continue;
                            };
                            let briefly = Allowance {
                                searching: allowance.writing.until(self.nodes + NODES_OF_A_RECALL),
                                ..allowance
                            };
                            match self.settle(geometry, &mut child, draft, briefly) {
                                result @ Settlement::Settled(_) => results.push((child, result)),
                                _ if allowance.writing.expired() => break,
                                result if first == Some(Some(cell)) => next = Some((child, result)),
                                _ => {}
                            }
                        }
                    }
                }
            }
            results.push((subproblem, result));
        }
        results
    }

    /// The children of a subproblem that fails, as far as the draft already has their steps.
    fn written_children<S: Lanes>(
        &self,
        geometry: &Geometry<S, C, L>,
        subproblem: &Subproblem,
        draft: &Draft<C, L>,
    ) -> Vec<(Subproblem, Settlement)> {
        let written = |child: Subproblem| {
            let board = Board::new(geometry, &child.position);
            let cell = (self.caches.recall(&board, Score::goal_of(child.aim))?).witness()?;
            let next = board.after(cell);
            let (key, _) = geometry.least_image(next.mine, next.theirs);
            (draft.has_step(child.aim, key)).then_some((child, Settlement::Settled(Reached(cell))))
        };
        (subproblem.position.moves())
            .filter_map(|cell| written(subproblem.after(cell)?))
            .collect()
    }

    /// Keeps the entries that took the most work, up to this many bytes of each cache.
    fn cut_caches_to(&mut self, bytes: usize) {
        fn cut<const A: usize, const B: usize, const V: usize>(
            cache: &mut Cache<A, B, V>,
            bytes: usize,
        ) {
            let mut smaller = Cache::new();
            if cache.bytes() / cache.slot_bytes() > bytes / smaller.slot_bytes() {
                smaller.grow_to(bytes, Growth::default());
                (cache.entries()).for_each(|(key, entry, nodes)| smaller.put(&key, entry, nodes));
                *cache = smaller;
            }
        }

        let caches = &mut self.caches;
        cut(&mut caches.negamax, bytes);
        cut(&mut caches.attack, bytes);
        cut(&mut caches.breaker, bytes);
        cut(&mut caches.threats.notes, bytes);
        cut(&mut caches.threats.wins, bytes);
    }

    /// The moves, ranked by what the searches have left in their caches. Some may come twice.
    fn likeliest_moves<S: Lanes>(
        &mut self,
        board: &Board<S, C, L>,
        position: &Position,
        goal: Score,
        limits: Limits,
    ) -> Vec<Cell> {
        let (geometry, mut moves) = (board.geometry, Vec::new());
        if !goal.is_win() && geometry.techniques.breaker {
            let maker = board.within(board.free.len()).passed().one_sided();
            let rank = |worker: &mut Worker<S, C, L>| {
                Ok::<_, Halted>(Some(worker.likeliest_replies(&maker)?))
            };
            moves.extend(
                self.run_slice(geometry, limits, u64::MAX, false, rank)
                    .into_iter()
                    .flatten()
                    .flatten(),
            );
        } else if geometry.layout().is_some() {
            moves = self.plausible_moves(geometry, position, limits);
        }
        let (Tactics::Open(open) | Tactics::Decided(open)) =
            board.tactics(goal, board.their_threats());
        let mut rest: Vec<_> = board.ordered_apart(open, goal.is_win()).collect();
        rest.sort_by_cached_key(|&cell| {
            let next = board.after(cell);
            let pn = self
                .caches
                .recall_attack(&next.key().0, true)
                .filter(|_| goal.is_win());
            let is_refuted = matches!(
                self.caches.recall_negamax(&next, goal.denied()),
                Some(Reached(_))
            );
            (is_refuted, pn.map_or(INFINITE, |(pn, _)| pn))
        });
        [moves, rest].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Outcome, Side};
    use crate::limits::Monitor;
    use crate::search::{Resources, search_of};
    use crate::testing::game;

    #[test]
    fn a_search_that_runs_out_hands_on_where_it_stopped_and_what_it_has_answered() {
        let (game, monitor) = (game("8x7", 5, ""), Monitor::default());
        let (root, limits) = (
            Position::empty(&game, Side::X),
            Limits::start(&monitor, None),
        );
        let resources = Resources {
            threads: 1,
            ..Resources::with_memory(64 << 20)
        };
        let mut search = search_of(&game, resources);
        search.expect_proof();
        let subproblem = Subproblem {
            position: root.clone(),
            aim: Aim::Win,
            is_expected: false,
            is_root: true,
        };
        let allowance = Allowance {
            searching: limits.until(100_000),
            writing: limits,
            writing_trees: limits,
            untimed: limits,
            proof_bytes: 64 << 20,
            checkpoint_bytes: None,
        };
        let (results, proof) =
            search.settle_all(vec![subproblem], Proof::new(root, Outcome::Draw), allowance);

        let (mut depths, mut answered) = (Vec::new(), 0);
        for (Subproblem { position, aim, .. }, result) in results {
            match result {
                Settlement::Hard { .. } | Settlement::Unwritten(_) => {
                    depths.push(position.stone_count())
                }
                Settlement::Settled(answer) => {
                    let after = position.after(answer.witness().unwrap()).unwrap();
                    assert_eq!(proof.aim_after(&after), Some(aim));
                    answered += 1;
                }
            }
        }
        assert!(depths.starts_with(&[0, 1, 2]) && answered > 0, "{depths:?}");
        let flaw = proof.find_flaw_as_part(&[], || Ok::<_, ()>(()));
        assert!(matches!(flaw, Ok(None)), "{flaw:?}");
    }
}
