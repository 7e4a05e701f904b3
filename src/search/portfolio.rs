//! Which method runs when.
//!
//! Negamax answers every question in the end, but other methods are often faster. Maker-Breaker and
//! pairings show that a side cannot win, and df-pn that it can. Which will succeed is not known
//! beforehand, so they take turns, in slices of growing length.
//!
//! Each method resumes from its cache. Caches grow between slices, so a small solve never pays for a
//! large table. Slices lengthen without end, so a small cache slows a search but cannot stall it.
//!
//! While a result is unknown, other goals get slices too. A depth-first search for any win can
//! overlook a short one behind a vast subtree, and a search for the mover's win never finds the
//! other side's.

use super::answer::Answer::{self, Missed, Reached};
use super::board::Board;
use super::board::lanes::Lanes;
use super::dfpn::{INFINITE, WON};
use super::maker_breaker::Effort;
use super::shortcuts::potential;
use super::shortcuts::tactics::Tactics;
use super::threads::Runner;
use super::threats::memory::Memory;
use super::threats::{self, NO_LIMIT};
use super::worker::{Caches, Worker};
use crate::game::Cell;
use crate::limits::{Halted, Limits};
use crate::params::portfolio as params;
use crate::value::Bounds;
use crate::value::Score;

const LONGEST_SLICE_NODES: u64 = 1 << 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    Negamax,
    /// Negamax on each move in turn, in case one that looks poor settles the goal easily.
    EachMove,
    Breaker,
    ProofNumbers,
    Pairing,
    /// The proof-number search for the other side's win.
    TheirProofNumbers,
    /// Negamax for that win.
    TheirWin,
    /// Negamax, for the shortest win that is not yet ruled out.
    ShortWin,
    /// Likewise for the other side.
    ShortLoss,
}

const TASKS: usize = Task::ShortLoss as usize + 1;

/// What each task has had of the work on one goal in one position. A search that is given it again
/// goes on where it stopped.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Portfolio {
    goal: Option<Score>,
    spent: [u64; TASKS],
    slices: [usize; TASKS],
    has_given_up: [bool; TASKS],
}

/// What a search is to find out.
#[derive(Clone, Copy)]
pub(crate) struct Goals {
    pub main: Score,
    /// The bounds on the score, if narrowing either of them will do too.
    pub bounds: Option<Bounds>,
}

impl Goals {
    pub fn only(main: Score) -> Goals {
        Goals { main, bounds: None }
    }

    /// The goal that a task works on, if it has one.
    fn of(self, task: Task) -> Option<Score> {
        match task {
            Task::TheirProofNumbers | Task::TheirWin => {
                let lower = self.bounds?.lower;
                (self.main.is_win() && lower < Score::DRAW).then_some(Score::DRAW)
            }
            Task::ShortWin => Some(self.bounds?.upper).filter(|upper| upper.is_win()),
            Task::ShortLoss => Some(self.bounds?.lower.next()).filter(|goal| !goal.is_win()),
            _ => Some(self.main),
        }
    }
}

/// A stretch of work.
#[derive(Clone, Copy)]
struct Slice {
    task: Task,
    goal: Score,
    nodes: u64,
    /// How many slices the task has had before.
    number: usize,
}

impl Portfolio {
    /// A slice for the task that is furthest behind its share, with this many cells free and playable.
    fn next(&self, goals: Goals, shares: &[(Task, u64)], free: usize, playable: usize) -> Slice {
        let spent = |task: Task| self.spent[task as usize];
        let slice = |task, goal, nodes: u64| Slice {
            task,
            goal,
            nodes: nodes.min(LONGEST_SLICE_NODES),
            number: self.slices[task as usize],
        };
        // A short win is found early or not at all, so its share shrinks. The share starts higher on a
        // large board, where the other tasks seldom end soon.
        let total: u64 = shares.iter().map(|&(task, _)| spent(task)).sum();
        let allowance = (total
            / if free > params::cells_of_a_large_board() {
                params::short_win_divisor_large()
            } else {
                params::short_win_divisor_small()
            })
        .min(params::short_win_nodes())
            + total / params::short_win_divisor_later();
        for task in [Task::ShortWin, Task::ShortLoss] {
            if let Some(goal) = goals.of(task).filter(|_| spent(task) < allowance) {
                return slice(task, goal, (allowance - spent(task)).max(allowance / 4));
            }
        }
        let open = shares
            .iter()
            .filter(|&&(task, _)| !self.has_given_up[task as usize]);
        let open = open.filter_map(|&(task, share)| Some((task, goals.of(task)?, share)));
        let all: u64 = open.clone().map(|(_, _, share)| share).sum();
        let behind = open.min_by_key(|&(task, _, share)| spent(task).saturating_mul(256) / share);
        let (task, goal, share) = behind.expect("negamax never gives up");
        let parts = if task == Task::EachMove {
            playable as u64
        } else {
            1
        };
        slice(
            task,
            goal,
            params::first_round_nodes() * share / all + spent(task) / 2 / parts,
        )
    }

    pub fn has_breaker_given_up(&self) -> bool {
        self.has_given_up[Task::Breaker as usize]
    }

    /// Notes a slice that took this many nodes. A futile one ran to its end without an answer.
    fn note(
        &mut self,
        Slice {
            task,
            nodes: allowed,
            ..
        }: Slice,
        nodes: u64,
        is_futile: bool,
    ) {
        // `EachMove` never gives up, since the next move may succeed. It is charged its whole slice,
        // or moves that are already refuted would let it run for ever.
        let is_each_move = task == Task::EachMove;
        self.has_given_up[task as usize] = is_futile && !is_each_move;
        self.spent[task as usize] += nodes.max(if is_each_move { allowed } else { 1 });
        self.slices[task as usize] += 1;
    }
}

impl<const C: usize, const L: usize> Runner<C, L> {
    /// Whether the side to move scores at least `goal`, and with which move.
    pub fn reach<S: Lanes>(
        &mut self,
        board: &Board<S, C, L>,
        goal: Score,
        limits: Limits,
    ) -> Result<Answer, Halted> {
        let portfolio = &mut Portfolio::default();
        Ok(self.pursue(board, Goals::only(goal), portfolio, limits)?.1)
    }

    /// The first of the goals to be decided, and its answer.
    pub fn pursue<S: Lanes>(
        &mut self,
        board: &Board<S, C, L>,
        goals: Goals,
        portfolio: &mut Portfolio,
        limits: Limits,
    ) -> Result<(Score, Answer), Halted> {
        let main = goals.main;
        self.nodes += 1;
        if let Some(answer) = self.answer_without_search(board, main) {
            return Ok(self.strongest(board, main, answer));
        }
        // Strategy stealing: if the second player could win after some first move, the first could
        // use that strategy too, since a spare stone never hurts. So where the first player cannot
        // win, no first move loses. This fails under gravity and misère, and where flanks matter.
        let can_steal = board.geometry.techniques.stealing && board.stone_count() == 0;
        if can_steal && !main.is_win() {
            let winning = self.reach(board, Score::ANY_WIN, limits)?.witness();
            let any = board.ordered_apart(board.free, true).next();
            return Ok((main, Answer::by(winning.or(any))));
        }
        let bounds = (goals.bounds).map(|bounds| Bounds {
            lower: if can_steal { Score::DRAW } else { bounds.lower },
            ..bounds
        });
        let (goals, mut shares) = (
            Goals { main, bounds },
            board.shares(main, &self.caches.threats),
        );
        if portfolio.goal != Some(main) {
            *portfolio = Portfolio {
                goal: Some(main),
                ..Portfolio::default()
            };
        }
        while self.nodes < limits.last_node && !limits.expired() {
            let slice = portfolio.next(goals, &shares, board.free.len(), board.playable().len());
            let weight = match slice.task {
                Task::ProofNumbers | Task::TheirProofNumbers | Task::Pairing => 1,
                // On wide boards the threat search usually answers, so other methods get less time.
                _ if board.geometry.layout().is_some() => {
                    params::wide_board_penalty() * board.geometry.node_weight()
                }
                _ => 1,
            };
            let (start, nodes) = (self.nodes, slice.nodes.div_ceil(weight));
            let work = |worker: &mut Worker<S, C, L>| worker.apply(slice, board);
            // Threads cannot share a local search.
            let is_shareable = slice.task != Task::Pairing;
            let outcome = self.run_slice(board.geometry, limits, nodes, is_shareable, work);
            portfolio.note(slice, (self.nodes - start) * weight, outcome == Ok(None));
            if let Ok(Some(answer)) = outcome {
                return Ok(self.strongest(board, slice.goal, answer));
            } else if slice.task == Task::ProofNumbers && board.geometry.layout().is_some() {
                // Its plan may have changed which side seems to be behind.
                shares = board.shares(main, &self.caches.threats);
            }
        }
        Err(Halted)
    }

    /// An answer, or one about a harder goal that the search has found on the way.
    fn strongest<S: Lanes>(
        &self,
        board: &Board<S, C, L>,
        goal: Score,
        answer: Answer,
    ) -> (Score, Answer) {
        if !board.geometry.techniques.partition {
            return (goal, answer);
        }
        let (key, map) = board.key();
        let entry = self.caches.recall_bounds(&key);
        match entry.bounds.deciding(goal) {
            Some(lower) if lower > goal => (lower, Reached(entry.witness(map))),
            Some(upper) if upper < goal => (upper.next(), Missed),
            _ => (goal, answer),
        }
    }

    fn answer_without_search<S: Lanes>(
        &self,
        board: &Board<S, C, L>,
        goal: Score,
    ) -> Option<Answer> {
        if let Tactics::Decided(moves) = board.tactics(goal, board.their_threats()) {
            // Any of them will do, but people read this move, so it should be a plausible one.
            return Some(Answer::by(board.ordered_apart(moves, goal.is_win()).next()));
        }
        self.caches.recall(board, goal)
    }
}

impl<const C: usize, const L: usize> Caches<C, L> {
    /// The answer to a question, if negamax or a proof-number search has left it here.
    #[inline(always)]
    pub fn recall<S: Lanes>(&self, board: &Board<S, C, L>, goal: Score) -> Option<Answer> {
        let (key, map) = board.key();
        let by_threats = || {
            let stones = [board.mine.resized(), board.theirs.resized()];
            (self.threats).win(&board.geometry.game, board.turn, stones)
        };
        match self.recall_attack(&key, !goal.is_win()) {
            Some((WON, cells)) if board.accepts_any_win(goal) => {
                Some(Answer::by(cells.first().map(|cell| map.undo(cell))))
            }
            _ if goal.is_win()
                && board.accepts_any_win(goal)
                && let Some(win) = by_threats() =>
            {
                Some(Reached(win.cell))
            }
            _ => self.recall_bounds(&key).answer(goal, map),
        }
    }

    /// The answer to a question, if negamax has left it here.
    pub fn recall_negamax<S: Lanes>(&self, board: &Board<S, C, L>, goal: Score) -> Option<Answer> {
        let (key, map) = board.key();
        self.recall_bounds(&key).answer(goal, map)
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// Whether the other side is the likelier winner, given both sides' potentials.
    fn is_behind(&self, mine: u64, theirs: u64, memory: &Memory) -> bool {
        if let Some(layout) = self.geometry.layout() {
            return threats::is_behind(
                layout,
                self.turn,
                [self.mine.resized(), self.theirs.resized()],
                memory,
            );
        }
        // The move counts as half a stone.
        let best = self.ordered_apart(self.free, true).next();
        theirs > mine + best.map_or(0, |cell| self.weight_of(self.lines_through(cell))) / 2
    }

    /// The tasks that suit a goal, each with its share. Maker-Breaker fails fast, so it gets the largest.
    fn shares(&self, goal: Score, memory: &Memory) -> Vec<(Task, u64)> {
        let techniques = self.geometry.techniques;
        if !self.accepts_any_win(goal) {
            return vec![(Task::Negamax, 1)];
        } else if !self.geometry.allows_breaker && self.geometry.layout().is_none() {
            let mut shares = vec![
                (Task::Negamax, params::negamax_share_unaided()),
                (Task::EachMove, 1),
            ];
            if self.geometry.network.is_some() && self.seems_lost() {
                shares.push((Task::TheirWin, params::their_win_share()));
            }
            return shares;
        }
        let mut shares = vec![(Task::Negamax, params::negamax_share())];
        let (mine, theirs) = (self.potential(), self.passed().potential());
        let is_promising = |potential| potential > params::promising_potential() * potential::ONE;
        let promise = |potential| match is_promising(potential) {
            true => params::dfpn_share_promising(),
            false => params::dfpn_share(),
        };
        let (my_doubt, their_doubt) = match goal.is_win() && self.is_behind(mine, theirs, memory) {
            true => (params::underdog_divisor(), 1),
            false => (1, params::underdog_divisor()),
        };
        if techniques.breaker {
            shares.push((
                Task::Breaker,
                if is_promising(theirs) {
                    params::breaker_share() / my_doubt
                } else {
                    params::breaker_share()
                },
            ));
        }
        if techniques.proof_numbers || self.geometry.layout().is_some() {
            let attacker = if goal.is_win() { mine } else { theirs };
            shares.push((Task::ProofNumbers, (promise(attacker) / my_doubt).max(1)));
            // Where strategy stealing fails, the second player still hardly ever wins an empty board.
            let their_promise = if self.stone_count() == 0 {
                0
            } else {
                promise(theirs)
            };
            shares.push((
                Task::TheirProofNumbers,
                (their_promise / their_doubt).max(1),
            ));
        }
        // On a smaller board Maker-Breaker finds the defences that greedy pairing misses.
        if techniques.pairing
            && self.geometry.lines_share_pairs
            && self.free.len() > params::cells_for_local_search()
        {
            shares.push((Task::Pairing, params::pairing_share()));
        }
        shares
    }
}

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// A win by the proof-number search that suits the board, or `None` if that gives up.
    pub fn winning_move(&mut self, board: &Board<S, C, L>) -> Result<Option<Cell>, Halted> {
        Ok(match self.threats(board.turn, [board.mine, board.theirs]) {
            Some(mut search) => search.plan(NO_LIMIT, None)?.won().map(|win| win.cell),
            None => self.attack(board, INFINITE - 1)?.1,
        })
    }

    /// Whether the other side wins, by the proof-number search that suits the board.
    fn is_lost(&mut self, board: &Board<S, C, L>) -> Result<bool, Halted> {
        Ok(
            match self.threats(!board.turn, [board.theirs, board.mine]) {
                Some(mut search) => search.carry_out(NO_LIMIT)?.won().is_some(),
                None => self.defend(board, INFINITE - 1)? == WON,
            },
        )
    }

    /// A task's answer, or `None` if it gives up.
    fn apply(&mut self, slice: Slice, board: &Board<S, C, L>) -> Result<Option<Answer>, Halted> {
        let Slice {
            task,
            goal,
            nodes,
            number,
        } = slice;
        let maker = || {
            let relevant = board.within(board.free.len());
            if goal.is_win() {
                relevant
            } else {
                relevant.passed()
            }
            .one_sided()
        };
        Ok(match (task, goal.is_win()) {
            (Task::Negamax | Task::TheirWin | Task::ShortWin | Task::ShortLoss, _) => {
                Some(self.negamax(board, goal)?)
            }
            (Task::EachMove, _) => {
                let Tactics::Open(moves) = board.tactics(goal, board.their_threats()) else {
                    return Ok(None);
                };
                // From the last, since negamax itself starts with the first.
                let skipped = moves.len() - 1 - number % moves.len();
                match board.ordered_apart(moves, goal.is_win()).nth(skipped) {
                    Some(cell) if self.negamax(&board.after(cell), goal.denied())? == Missed => {
                        Some(Reached(cell))
                    }
                    _ => None,
                }
            }
            (Task::Breaker, true) => self.hold(&maker(), Effort::FULL)?.zone().map(|_| Missed),
            (Task::Breaker, false) => self.reply(&maker(), Effort::FULL)?.1.map(Reached),
            (Task::ProofNumbers | Task::TheirProofNumbers, true) => {
                self.winning_move(board)?.map(Reached)
            }
            (Task::ProofNumbers | Task::TheirProofNumbers, false) => {
                self.is_lost(board)?.then_some(Missed)
            }
            // A pairing holds with either side to move, and whichever cell the defender takes.
            (Task::Pairing, is_win) => self.repair(&maker(), nodes)?.then(|| {
                Answer::by(
                    board
                        .ordered_apart(board.free, false)
                        .next()
                        .filter(|_| !is_win),
                )
            }),
        })
    }
}
