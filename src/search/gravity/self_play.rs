//! The games that the [network](super::network) learns from, by temporal differences.
//!
//! A game follows the network's own advice, with noise, until the search can settle the goal. Going
//! back, each position's target is what its children say, corrected by how the game went on.

use fastrand::Rng;

use super::board::GravityBoard;
use super::evaluation::Task;
use super::features::Features;
use super::network::{Network, Prediction};
use crate::game::{Game, Position, Side};
use crate::limits::{Limits, Monitor};
use crate::search::board::Board;
use crate::search::board::geometry::Geometry;
use crate::search::board::lanes::{self, Lanes, Portable};
use crate::search::cache::Growth;
use crate::search::network::{exp2, log2};
use crate::search::shortcuts::tactics::Tactics;
use crate::search::threads::abdada::Team;
use crate::search::worker::{Caches, Worker};
use crate::search::{Answer, Techniques};
use crate::value::Score;

/// The search takes over at this predicted size, and gives up at eight times that.
const SIZE_OF_A_LEAF: f32 = 9.0;
/// How much of a surprise is passed back by one ply.
const LAMBDA: f32 = 0.85;
/// None is passed back through a move that lowers the chance by this much.
const BLUNDER: f32 = 0.25;
/// The usual noise on a move's merit. It is four times as much for some moves, and in the opening up to twenty.
const NOISE: f32 = 0.2;
const SHARE_OF_WILD_MOVES: f32 = 0.15;
/// A position that is less in doubt than this, and no surprise, is often left out.
const DULL: f32 = 0.15;

/// What the network should have predicted.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub chance: f32,
    pub proof: f32,
    pub disproof: f32,
}

impl Target {
    fn settled(is_reached: bool, nodes: u64) -> Target {
        let size = log2(nodes as f32 + 1.0);
        Target {
            chance: f32::from(is_reached),
            proof: size,
            disproof: size,
        }
    }

    fn denied(self) -> Target {
        Target {
            chance: 1.0 - self.chance,
            proof: self.disproof,
            disproof: self.proof,
        }
    }
}

pub(crate) type Sample = (Features, Target);

/// At least `count` samples from new games, or `None` if the game is too large or has other rules.
pub(crate) fn samples(
    game: &Game,
    network: &Network,
    count: usize,
    rng: &mut Rng,
) -> Option<Vec<Sample>> {
    match (
        lanes::vectors(),
        game.shape().cell_count(),
        game.lines().len(),
    ) {
        (Some(lanes), ..=64, ..=128) => play::<_, 1, 2>(lanes, game, network, count, rng),
        (Some(lanes), ..=128, ..=256) => play::<_, 2, 4>(lanes, game, network, count, rng),
        (None, ..=64, ..=128) => play::<_, 1, 2>(Portable, game, network, count, rng),
        _ => None,
    }
}

fn play<S: Lanes, const C: usize, const L: usize>(
    lanes: S,
    game: &Game,
    network: &Network,
    count: usize,
    rng: &mut Rng,
) -> Option<Vec<Sample>> {
    let geometry = Geometry::new(lanes, game, Techniques::all_but(|t| &mut t.network));
    let board = Board::new(&geometry, &Position::empty(game, Side::X));
    let (mut caches, monitor) = (Caches::<C, L>::new(game), Monitor::default());
    caches.make_room(1 << 20, Growth::default());
    let team = team(&monitor, u64::MAX);
    let mut games = SelfPlay {
        worker: Worker::new(&geometry, &caches, &team),
        monitor: &monitor,
        network,
        rng,
        opening: (0, 0.0),
        samples: Vec::new(),
    };
    while games.samples.len() < count {
        let goal = [Score::ANY_WIN, Score::DRAW][games.rng.usize(..2)];
        let (Tactics::Open(moves), true) = (
            board.tactics(goal, board.their_threats()),
            geometry.techniques.partition,
        ) else {
            return None;
        };
        let plies = games.rng.usize(..=geometry.cell_count / 4);
        games.opening = (plies, 20.0 * games.rng.f32());
        games.play_on(
            &GravityBoard::new(&board),
            &Task::new(&board, goal, moves),
            None,
        );
    }
    Some(games.samples)
}

fn team(monitor: &Monitor, last_node: u64) -> Team<'_> {
    let limits = Limits {
        monitor,
        deadline: None,
        last_node,
    };
    Team::new(limits, 0, 1)
}

struct SelfPlay<'a, S, const C: usize, const L: usize> {
    worker: Worker<'a, S, C, L>,
    monitor: &'a Monitor,
    network: &'a Network,
    rng: &'a mut Rng,
    /// The plies of this game's opening, and the factor on their noise.
    opening: (usize, f32),
    samples: Vec<Sample>,
}

impl<S: Lanes, const C: usize, const L: usize> SelfPlay<'_, S, C, L> {
    /// Plays to the end, and returns this position's target.
    #[inline(never)]
    fn play_on(
        &mut self,
        board: &GravityBoard<S, C, L>,
        task: &Task<C, L>,
        prediction: Option<Prediction>,
    ) -> Target {
        board.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let is_leaf = prediction.is_some_and(|p| p.size() < SIZE_OF_A_LEAF);
                let settled = is_leaf.then(|| self.search(board, task.goal)).flatten();
                let target = match settled {
                    Some(target) => target,
                    None => self.by_children(board, task),
                };
                let surprise = (target.chance - prediction.map_or(0.5, Prediction::chance)).abs();
                let doubt = target.chance * (1.0 - target.chance);
                if is_leaf || surprise + doubt > DULL * self.rng.f32() {
                    let mut features = Features::default();
                    board.read_features(task, &mut features);
                    self.samples.push((features, target));
                }
                target
            },
        )
    }

    fn search(&self, board: &Board<S, C, L>, goal: Score) -> Option<Target> {
        let team = team(self.monitor, exp2(SIZE_OF_A_LEAF + 3.0) as u64);
        let mut worker = Worker::new(board.geometry, self.worker.caches, &team);
        let answer = worker.negamax(board, goal).ok()?;
        Some(Target::settled(
            answer != Answer::Missed,
            worker.meter.nodes,
        ))
    }

    #[inline(always)]
    fn by_children(&mut self, board: &GravityBoard<S, C, L>, task: &Task<C, L>) -> Target {
        let (worker, relevant_lines) = (&mut self.worker, board.relevant_lines(task.goal));
        let (start, mut is_reached) = (worker.meter.nodes, false);
        worker.gravity.forced.clear();
        for cell in task.moves.cells() {
            let verdict = worker.settle_or_keep(board, task, &relevant_lines, cell);
            is_reached |= verdict.is_some_and(|verdict| verdict.witness.is_none());
        }
        let nodes = worker.meter.nodes - start;
        let children = std::mem::take(&mut worker.gravity.children);
        if is_reached || children.is_empty() {
            return Target::settled(is_reached, nodes);
        }
        let mut predictions = Vec::with_capacity(children.len());
        for child in &children {
            predictions.push(board.predict(self.network, child, &mut worker.gravity.features));
        }

        let chance = predictions.iter().map(|p| p.chance()).fold(0.0, f32::max);
        let chosen = self.choose(&predictions, chance, board.stone_count());
        let (child, played) = (children[chosen], &mut predictions[chosen]);
        let next = board.child(&child);
        let result = match child.is_same_side {
            true => self.play_on(&next, &child.task, Some(*played)),
            false => (self.play_on(&next, &child.task, Some(played.denied()))).denied(),
        };

        let trust = LAMBDA * (1.0 - (chance - played.chance()) / BLUNDER).max(0.0);
        let surprise = result.chance - played.chance();
        let learnt = (played.chance() + LAMBDA * surprise).clamp(1e-5, 1.0 - 1e-5);
        played.odds = log2(learnt / (1.0 - learnt));
        played.proof += LAMBDA * result.chance * (result.proof - played.proof);
        played.disproof += LAMBDA * (1.0 - result.chance) * (result.disproof - played.disproof);
        // A proof needs one move, and a disproof needs them all.
        let best = predictions
            .iter()
            .min_by(|a, b| a.cost().total_cmp(&b.cost()));
        let all: f32 = predictions.iter().map(|p| exp2(p.disproof)).sum();
        Target {
            chance: (chance + trust * surprise).clamp(0.0, 1.0),
            proof: log2(nodes as f32 + best.map_or(0.0, |best| exp2(best.proof))),
            disproof: log2(nodes as f32 + all),
        }
    }

    /// A move with a good chance. The side that is ahead likes a small proof, and the other a large one.
    fn choose(&mut self, predictions: &[Prediction], chance: f32, ply: usize) -> usize {
        let (is_ahead, (opening, factor)) = (self.rng.f32() < chance, self.opening);
        let noise = match self.rng.f32() < SHARE_OF_WILD_MOVES {
            _ if ply < opening => factor * NOISE,
            true => 4.0 * NOISE,
            false => NOISE,
        };
        let mut merit = |p: &Prediction| {
            let gumbel = -log2(-log2(self.rng.f32()));
            1.4 * p.odds.clamp(-3.6, 3.6)
                + 0.3 * if is_ahead { -p.proof } else { p.disproof }
                + noise * gumbel
        };
        let merits = predictions.iter().map(&mut merit).enumerate();
        merits
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |(index, _)| index)
    }
}
