//! A job's share of a proof: a few related questions, each answered with its strategy or given up.

use super::answer::Answer;
use super::board::Board;
use super::board::geometry::Geometry;
use super::board::lanes::Lanes;
use super::dfpn::INFINITE;
use super::extract::draft::Draft;
use super::portfolio::{Goals, Portfolio};
use super::shortcuts::tactics::Tactics;
use super::threads::Runner;
use super::worker::Worker;
use crate::game::{Cell, Position};
use crate::limits::{Halted, Limits};
use crate::proof::{Aim, Proof};
use crate::value::Score;

/// Enough to find an answer in the caches.
const NODES_OF_A_RECALL: u64 = 2_000;

/// Does the side to move achieve this aim? The game must not be over.
#[derive(Clone)]
pub(crate) struct Errand {
    pub position: Position,
    pub aim: Aim,
    /// Whether it is expected to.
    pub is_hopeful: bool,
}

impl Errand {
    /// The other side's errand after a move, if the game goes on.
    fn after(&self, cell: Cell) -> Option<Errand> {
        let position = self.position.after(cell).ok()?;
        position.outcome().is_none().then_some(Errand {
            position,
            aim: self.aim.opposite(),
            is_hopeful: !self.is_hopeful,
        })
    }
}

pub(crate) enum Upshot {
    /// It is answered, and the proof has a step for the position after the move, or for this one.
    Settled(Answer),
    Hard {
        /// The likeliest to achieve the aim first.
        moves: Vec<Cell>,
        /// Whether the aim seems to be achieved, if the search has found a sign.
        outlook: Option<bool>,
    },
}

/// What a run of errands may use.
#[derive(Clone, Copy)]
pub(crate) struct Allowance<'a> {
    pub searching: Limits<'a>,
    pub writing: Limits<'a>,
    pub proof_bytes: usize,
}

/// What the search of an errand that is not settled has found all the same.
#[derive(Default)]
struct Signs {
    best: Option<Cell>,
    outlook: Option<bool>,
}

impl<const C: usize, const L: usize> Runner<C, L> {
    /// Takes the errands in turn and adds their steps to `proof`, until one is not settled. That one
    /// is called hard if it has had most of the work. Errands that follow from it may come back too.
    #[inline(never)]
    pub fn run_errands<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        errands: Vec<Errand>,
        proof: Proof,
        allowance: Allowance,
    ) -> (Vec<(Errand, Upshot)>, Proof) {
        let (draft, first_node) = (Draft::new(proof, allowance.proof_bytes), self.nodes);
        let mut upshots = Vec::new();
        for errand in errands {
            let start = self.nodes;
            match self.settle(geometry, &errand, &draft, allowance) {
                Ok(answer) => upshots.push((errand, Upshot::Settled(answer))),
                Err(signs) => {
                    if upshots.is_empty() || self.nodes - start >= start - first_node {
                        upshots.extend(self.salvage(geometry, errand, signs, &draft, allowance));
                    }
                    break;
                }
            }
        }
        (upshots, draft.finish())
    }

    /// Answers an errand, and writes the strategy that shows it.
    #[inline(never)]
    fn settle<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        &Errand {
            ref position, aim, ..
        }: &Errand,
        draft: &Draft<C, L>,
        allowance: Allowance,
    ) -> Result<Answer, Signs> {
        let (board, goals) = (
            &Board::new(geometry, position),
            Goals::only(Score::goal_of(aim)),
        );
        let mut portfolio = Portfolio::default();
        let Ok((_, answer)) = self.pursue(board, goals, &mut portfolio, allowance.searching) else {
            let outlook = portfolio.has_breaker_given_up().then_some(aim == Aim::Win);
            return Err(Signs {
                best: None,
                outlook,
            });
        };
        let (after, aim) = match answer {
            Answer::Reached(cell) => (position.after(cell).ok(), aim),
            Answer::Missed => (Some(position.clone()), aim.opposite()),
        };
        // Strategy stealing answers without a search of the position after the first move.
        let is_written = after.is_some_and(|after| {
            let limits = allowance.writing;
            (after.stone_count() != 1 || self.confirm(geometry, &after, aim, limits).is_ok())
                && (self.write_from(geometry, &after, aim, draft, limits)).is_ok()
        });
        is_written.then_some(answer).ok_or(Signs {
            best: answer.witness(),
            outlook: Some(answer != Answer::Missed),
        })
    }

    /// Follows a search that has run out of time to where it stopped. The errands on the way are hard,
    /// since another job on one would only run out too, and those that it has answered are written.
    #[inline(never)]
    fn salvage<S: Lanes>(
        &mut self,
        geometry: &Geometry<S, C, L>,
        errand: Errand,
        signs: Signs,
        draft: &Draft<C, L>,
        allowance: Allowance,
    ) -> Vec<(Errand, Upshot)> {
        let (mut upshots, mut next, limits) =
            (Vec::new(), Some((errand, signs)), allowance.writing);
        while let Some((errand, Signs { best, outlook })) = next.take() {
            let (position, goal) = (&errand.position, Score::goal_of(errand.aim));
            let (board, mut moves) = (&Board::new(geometry, position), Vec::from_iter(best));
            moves.extend(self.likeliest_moves(board, position, goal, limits));
            if outlook.is_none() && errand.is_hopeful {
                let guess = moves.first().and_then(|&guess| errand.after(guess));
                next = guess.map(|guess| (guess, Signs::default()));
            } else if outlook.is_none() {
                let first = (goal.is_win() && geometry.techniques.breaker)
                    .then(|| board.within(board.free.len()).one_sided().first_attack());
                for (cell, child) in moves.iter().filter_map(|&m| Some((m, errand.after(m)?))) {
                    let searching = limits.until(self.nodes + NODES_OF_A_RECALL);
                    let briefly = Allowance {
                        searching,
                        ..allowance
                    };
                    match self.settle(geometry, &child, draft, briefly) {
                        Ok(answer) => upshots.push((child, Upshot::Settled(answer))),
                        Err(_) if limits.expired() => break,
                        Err(signs) if first == Some(Some(cell)) => next = Some((child, signs)),
                        Err(_) => {}
                    }
                }
            }
            upshots.push((errand, Upshot::Hard { moves, outlook }));
        }
        upshots
    }

    /// Moves by what the searches have left in their caches. Some may come twice.
    fn likeliest_moves<S: Lanes>(
        &mut self,
        board: &Board<S, C, L>,
        position: &Position,
        goal: Score,
        limits: Limits,
    ) -> Vec<Cell> {
        let (geometry, mut moves) = (board.geometry, Vec::new());
        let limits = Limits {
            deadline: None,
            ..limits
        };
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
        } else if geometry.layout.is_some() {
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
                Some(Answer::Reached(_))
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
    fn an_errand_that_runs_out_hands_on_where_it_stopped_and_what_it_has_answered() {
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
        let errand = Errand {
            position: root.clone(),
            aim: Aim::Win,
            is_hopeful: false,
        };
        let allowance = Allowance {
            searching: limits.until(100_000),
            writing: limits,
            proof_bytes: 64 << 20,
        };
        let (upshots, proof) =
            search.run_errands(vec![errand], Proof::new(root, Outcome::Draw), allowance);

        let (mut depths, mut answered) = (Vec::new(), 0);
        for (Errand { position, aim, .. }, upshot) in upshots {
            match upshot {
                Upshot::Hard { .. } => depths.push(position.stone_count()),
                Upshot::Settled(answer) => {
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
