//! The search at one width: which method runs when, and on how many threads.
//!
//! Negamax answers every question in the end. Two specialists often answer sooner: the
//! Maker-Breaker search that a side cannot win, and the proof-number search that it can. Nobody
//! knows beforehand which will, so they take turns in rounds of growing length. Each resumes from
//! its cache, which also grows between rounds, so a small solve never pays for a large table. And
//! since rounds lengthen without end, a cache that is too small slows a search but cannot stall it.

use std::sync::OnceLock;

use super::lanes::Lanes;
use rayon::ThreadPool;

use super::attack::{HOPELESS, WON};
use super::board::Board;
use super::breaker::Effort;
use super::crew::Crew;
use super::geometry::Geometry;
use super::knob;
use super::limits::{Halted, Limits};
use super::potential;
use super::score::Score;
use super::tactics::Tactics;
use super::worker::{Caches, Worker};
use super::{AnyEngine, Resources};
use crate::game::{Bits, Cell, Game, Position};

const FIRST_ROUND_NODES: u64 = 1_000;
/// Shorter rounds run on the caller's thread: waking others would cost more than they save.
const NODES_WORTH_THREADS: u64 = 16_000;
/// Caches up to this size are kept for an unrelated position.
const BYTES_WORTH_KEEPING: usize = 4 << 20;
/// Enough for a search 512 moves deep on the widest board. Only the part in use takes up memory.
const STACK_BYTES: usize = 256 << 20;
/// Breaker's replies searched at first, and at most.
const BREAKER_WIDTHS: [u32; 2] = [2, 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Negamax,
    Breaker { width: u32 },
    Attack,
}

/// How a method's turn ended, if it was not halted.
pub(super) enum Finding {
    Answer(Option<Cell>),
    GaveUp,
}

pub(super) struct Engine<S, const C: usize, const L: usize> {
    pub geometry: Geometry<S, C, L>,
    pub caches: Caches<C, L>,
    resources: Resources,
    pool: OnceLock<Option<ThreadPool>>,
    pub nodes: u64,
    /// The node count at which to see next whether the caches need room.
    next_growth: u64,
    /// The stones of the position that the caches were filled for.
    focus: Bits<C>,
}

impl<S: Lanes, const C: usize, const L: usize> Engine<S, C, L> {
    pub fn boxed(lanes: S, game: &Game, resources: Resources) -> Box<dyn AnyEngine> {
        Box::new(Self::new(lanes, game, resources))
    }

    pub fn new(lanes: S, game: &Game, resources: Resources) -> Self {
        Engine {
            geometry: Geometry::new(lanes, game, resources.techniques),
            caches: Caches::new(),
            resources,
            pool: OnceLock::new(),
            nodes: 0,
            next_growth: 0,
            focus: Bits::EMPTY,
        }
    }

    /// The methods that suit a question, each with its share of a round.
    fn methods(&self, board: &Board<S, C, L>, goal: Score) -> Vec<(Method, u64)> {
        let techniques = self.geometry.techniques;
        let mut methods = vec![(Method::Negamax, 4)];
        let asks_only_who_wins = goal.deadline() + 1 >= self.geometry.cell_count;
        if self.geometry.rules.stones_only_help() && asks_only_who_wins {
            let attacker = if goal.is_win() {
                *board
            } else {
                board.passed()
            };
            let is_rich = attacker.potential() > 3 * potential::ONE;
            if techniques.breaker {
                methods.insert(
                    0,
                    (
                        Method::Breaker {
                            width: knob(63, BREAKER_WIDTHS[0].into()) as u32,
                        },
                        64,
                    ),
                );
            }
            // A deadline one short of a full board rules out a win only if the attacker moves last.
            let may_move_last = (board.free.len() % 2 == 1) == goal.is_win();
            if techniques.attack && (goal.deadline() >= self.geometry.cell_count || !may_move_last)
            {
                methods.push((Method::Attack, if is_rich { 64 } else { 4 }));
            }
        }
        match knob(64, 0) {
            1 => methods.retain(|m| m.0 == Method::Negamax),
            2 => methods.retain(|m| m.0 == Method::Attack),
            3 => methods.retain(|m| matches!(m.0, Method::Breaker { .. })),
            _ => {}
        }
        methods
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let builder = || rayon::ThreadPoolBuilder::new().num_threads(self.resources.threads());
        // Without threads the search still runs, on the caller's.
        self.pool
            .get_or_init(|| builder().stack_size(STACK_BYTES).build().ok())
            .as_ref()
    }

    pub fn make_room(&mut self) {
        if self.nodes >= self.next_growth {
            self.caches.make_room(self.resources.memory);
            self.next_growth = self.nodes + FIRST_ROUND_NODES;
        }
    }

    /// Gives one method a turn of about `nodes` nodes.
    fn take_turn(
        &mut self,
        method: Method,
        position: &Position,
        goal: Score,
        limits: Limits,
        nodes: u64,
    ) -> Result<Finding, Halted> {
        self.make_room();
        let last_node = limits.last_node.min(self.nodes.saturating_add(nodes));
        let is_long = nodes >= NODES_WORTH_THREADS && self.resources.threads() > 1;
        // Only the pool's stacks are known to be deep enough for a wide board.
        let pool = if is_long || C > 2 { self.pool() } else { None };
        let threads = pool
            .filter(|_| is_long)
            .map_or(1, ThreadPool::current_num_threads);
        let crew = Crew::new(
            Limits {
                last_node,
                ..limits
            },
            self.nodes,
            threads,
        );
        let work = || {
            let board = Board::new(&self.geometry, position);
            let mut worker = Worker::new(&self.geometry, &self.caches, &crew);
            loop {
                match worker.apply(method, &board, goal) {
                    Ok(finding) => {
                        crew.dismiss();
                        return Ok(finding);
                    }
                    Err(Halted) if crew.must_stop() => return Err(Halted),
                    // Another thread finished the move that this one was searching.
                    Err(Halted) => {}
                }
            }
        };
        let finding = match pool {
            Some(pool) if is_long => pool
                .broadcast(|_| work())
                .into_iter()
                .flatten()
                .min_by_key(|finding| matches!(finding, Finding::GaveUp))
                .ok_or(Halted),
            Some(pool) => pool.install(work),
            None => work(),
        };
        self.nodes = crew.nodes();
        finding
    }
}

impl<'a, S: Lanes, const C: usize, const L: usize> Worker<'a, S, C, L> {
    pub fn apply(
        &mut self,
        method: Method,
        board: &Board<'a, S, C, L>,
        goal: Score,
    ) -> Result<Finding, Halted> {
        let effort = |width| Effort {
            width,
            last_node: u64::MAX,
            depth: 0,
        };
        let answer = match (method, goal.is_win()) {
            (Method::Negamax, _) => Some(self.negamax(board, goal)?),
            (Method::Breaker { width }, true) => self
                .hold(board.one_sided(), effort(width), Bits::EMPTY)?
                .map(|_| None),
            (Method::Breaker { width }, false) => {
                let reply = self.reply(&board.passed().one_sided(), effort(width), Bits::EMPTY)?;
                reply.map(|(cell, _)| Some(cell))
            }
            (Method::Attack, true) => self.attack(board, HOPELESS - 1)?.1.map(Some),
            (Method::Attack, false) => (self.defend(board, HOPELESS - 1)? == WON).then_some(None),
        };
        Ok(answer.map_or(Finding::GaveUp, Finding::Answer))
    }
}

impl<S: Lanes, const C: usize, const L: usize> AnyEngine for Engine<S, C, L> {
    fn game(&self) -> &Game {
        &self.geometry.game
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn focus_on(&mut self, position: &Position) {
        let stones = position.occupied().resized();
        if !self.focus.is_within(stones) && self.caches.bytes() > BYTES_WORTH_KEEPING {
            (self.caches, self.next_growth) = (Caches::new(), 0);
        }
        self.focus = stones;
    }

    fn ordered_moves(&self, position: &Position) -> Vec<Cell> {
        let board = Board::new(&self.geometry, position);
        board.ordered(position.moves().collect(), true).collect()
    }

    fn reach(
        &mut self,
        position: &Position,
        goal: Score,
        limits: Limits,
    ) -> Result<Option<Cell>, Halted> {
        let board = Board::new(&self.geometry, position);
        if let Tactics::Decided(answer) = board.tactics(goal) {
            self.nodes += 1;
            return Ok(answer);
        }
        // Strategy stealing: if the second player could win, the first could make any move and then
        // use that strategy, since a spare stone never hurts. So no first move loses. This holds
        // neither under gravity nor under misère.
        let can_steal = self.geometry.techniques.stealing && self.geometry.rules.stones_only_help();
        if can_steal && position.stone_count() == 0 && !goal.is_win() {
            return Ok(board.ordered(board.free, true).next());
        }
        let mut methods = self.methods(&board, goal);
        let mut round = FIRST_ROUND_NODES;
        loop {
            let shares: u64 = methods.iter().map(|&(_, share)| share).sum();
            for (method, share) in methods.clone() {
                if self.nodes >= limits.last_node || limits.expired() {
                    return Err(Halted);
                }
                match self.take_turn(method, position, goal, limits, round * share / shares) {
                    Ok(Finding::Answer(answer)) => {
                        if knob(65, 0) == 1 {
                            eprintln!("{method:?} answers at {}", self.nodes);
                        }
                        return Ok(answer);
                    }
                    Ok(Finding::GaveUp) => {
                        if knob(65, 0) == 1 {
                            eprintln!("{method:?} gave up at {}", self.nodes);
                        }
                        methods.retain_mut(|(kept, _)| match kept {
                            Method::Breaker { width }
                                if method == (Method::Breaker { width: *width })
                                    && *width < BREAKER_WIDTHS[1] =>
                            {
                                *width += 1;
                                true
                            }
                            _ => *kept != method,
                        })
                    }
                    Err(Halted) => {}
                }
            }
            if methods.is_empty() {
                return Err(Halted);
            }
            round = (round + round / 2).min(1 << 50);
        }
    }
}
