//! Games of the threat search against itself, from random openings.
//!
//! Each position is searched afresh for a short while. Its sample has what that found: the size of a
//! proof or else the proof number that was reached, and the best move or the hardest replies.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::sample::Sample;
use crate::game::{Cell, CellSet, Side};
use crate::limits::{Halted, Limits, Monitor};
use crate::search::board::wide::Role::{self, Attacker, Defender};
use crate::search::board::wide::{Layout, ThreatBoard, Threats};
use crate::search::cache::Growth;
use crate::search::network::graph::Graph;
use crate::search::network::{MAX_LOG_PN, Nets};
use crate::search::threads::abdada::{Meter, Team};
use crate::search::threats::mcts::Mcts;
use crate::search::threats::memory::{Memory, Note};
use crate::search::threats::{INFINITE, NO_LIMIT, ThreatSearch, Verdict};

/// With MCTS, df-pn is not tried on a position whose predicted logarithm is higher.
const WITHIN_REACH: f32 = 19.0;
/// How far df-pn's limit rises from one visit to the next.
const STEP: f32 = 1.3;

/// How the games are played.
#[derive(Clone, Copy)]
pub struct Stage {
    /// The nodes of each df-pn search, and of the MCTS that follows one that fails.
    pub nodes: u64,
    pub mcts_nodes: u64,
    pub longest_game: usize,
    /// A game ends after a few predictions that are this close to the highest.
    pub doubt: f32,
}

impl Stage {
    /// Df-pn alone, with longer searches as the network gets better.
    pub fn first(progress: f32) -> Stage {
        Stage {
            nodes: (600.0 * (4000.0f32 / 600.0).powf(progress)) as u64,
            mcts_nodes: 0,
            longest_game: 36,
            doubt: 8.0,
        }
    }

    /// Longer games, in which MCTS judges what df-pn cannot reach.
    pub fn second(_progress: f32) -> Stage {
        Stage {
            nodes: 2000,
            mcts_nodes: 4500,
            longest_game: 50,
            doubt: 3.0,
        }
    }
}

/// What a ply adds to the binary logarithm of the proof number after it.
const PLY: f32 = 0.6;
/// How far a target follows the rest of its game, rather than the next prediction: λ in TD(λ).
const LAMBDA: f32 = 0.8;

/// A sample whose proof number may wait for the rest of the game.
struct Turn {
    sample: Sample,
    prediction: f32,
    /// What the move adds to the logarithm of the proof number after it.
    penalty: f32,
    /// Whether the prediction comes from MCTS, and so is worth learning.
    is_from_mcts: bool,
    /// `None` for a pass.
    cell: Option<Cell>,
    is_best: bool,
}

/// Plays one game.
pub fn play(
    layout: &Layout,
    attacker: Side,
    nets: &Nets,
    stage: Stage,
    rng: &mut Rng,
) -> Vec<Sample> {
    let nodes = stage.nodes;
    let (mut stones, mut turns) = (opening(layout, rng), Vec::new());
    let ahead = stones[Attacker as usize].len() > stones[Defender as usize].len();
    let mut mover = if ahead == (rng.usize(..4) > 0) {
        Defender
    } else {
        Attacker
    };
    let (monitor, mut ending, mut doubts) = (Monitor::default(), None, 0);
    while turns.len() < stage.longest_game && doubts < 4 && ending.is_none() {
        let mut memory = Memory::new();
        memory.notes.grow_to(16 * nodes as usize, Growth::default());
        memory.wins.grow_to(40 * nodes as usize, Growth::default());
        (memory.predictions).grow_to(64 * nodes as usize, Growth::default());
        let team = Team::new(Limits::start(&monitor, None).until(nodes), 0, 1);
        let mut meter = Meter::new(&team, 64);
        let mut search = ThreatSearch::new(
            ThreatBoard::new(layout, attacker, stones),
            &memory,
            &mut meter,
        );
        search.nets = nets;
        let (can_force, threats) = (
            search.force(mover).is_some(),
            search.board.threats(mover.other()),
        );
        let block = (threats.blocks().iter()).find(|&&block| !search.board.forbids(mover, block));
        if can_force || (threats != Threats::None && block.is_none()) {
            ending = Some(if can_force == (mover == Attacker) {
                0.0
            } else {
                MAX_LOG_PN
            });
        } else if let Some(&block) = block {
            stones[mover as usize].toggle(block);
        } else if let Some(turn) = study(&mut search, mover, stage, rng) {
            doubts += usize::from(turn.prediction > MAX_LOG_PN - stage.doubt * rng.f32());
            stones[mover as usize] |= turn.cell.into_iter().collect();
            turns.push(turn);
        } else {
            ending = Some(MAX_LOG_PN);
        }
        mover = mover.other();
    }
    let mut next = ending;
    for Turn {
        sample,
        prediction,
        penalty,
        is_from_mcts,
        is_best,
        ..
    } in turns.iter_mut().rev()
    {
        let least = (nodes as f32).log2() + 1.0;
        let followed = next
            .filter(|_| *is_best)
            .map(|pn| (pn + *penalty).clamp(least, MAX_LOG_PN));
        if *is_from_mcts {
            let pn = followed.map_or(*prediction, |pn| LAMBDA * pn + (1.0 - LAMBDA) * *prediction);
            (sample.log_pn, next) = (Some(pn), Some(pn));
            continue;
        }
        sample.log_pn = sample.log_pn.or(followed);
        next = Some(
            sample
                .log_pn
                .map_or(*prediction, |pn| LAMBDA * pn + (1.0 - LAMBDA) * *prediction),
        );
    }
    turns.into_iter().map(|turn| turn.sample).collect()
}

/// A few stones around a random cell, most of them in line with another.
fn opening(layout: &Layout, rng: &mut Rng) -> [CellSet; 2] {
    let cells: Vec<_> = layout.game.shape().cells().collect();
    let random = |rng: &mut Rng| cells[rng.usize(..cells.len())];
    let near_edge = |cell: &Cell| layout.edge_nearness[cell.index()];
    let tries = (0..rng.usize(1..=16)).map(|_| random(rng));
    let mut placed = vec![
        tries
            .min_by(|a, b| near_edge(a).total_cmp(&near_edge(b)))
            .unwrap(),
    ];
    let mut stones = [CellSet::of(placed[0]), CellSet::EMPTY];
    for turn in 1..rng.usize(1..=8) {
        let mut cell = placed[rng.usize(..placed.len())];
        for _ in 0..rng.usize(1..=2) {
            let lines = layout.game.lines_through(cell);
            let line = layout.game.line(lines[rng.usize(..lines.len())].into());
            cell = line[rng.usize(..line.len())];
        }
        if rng.usize(..8) == 0 {
            cell = random(rng);
        }
        if !placed.contains(&cell) {
            placed.push(cell);
            stones[turn % 2].toggle(cell);
        }
    }
    stones
}

/// Runs df-pn with this side to move, until the attacker wins or cannot.
fn escalate(search: &mut ThreatSearch, mover: Role) -> Result<Verdict<()>, Halted> {
    let mut limit = 0.0;
    loop {
        let verdict = match mover {
            Attacker => search.attack(limit, None)?.map(drop),
            Defender => search.defend(limit, false)?.map(drop),
        };
        match verdict {
            Verdict::Open(pn) if pn < NO_LIMIT => limit = NO_LIMIT.min(STEP * pn),
            _ => return Ok(verdict),
        }
    }
}

/// Searches a position, and picks the move to go on with. `None` if there is none.
fn study(search: &mut ThreatSearch, mover: Role, stage: Stage, rng: &mut Rng) -> Option<Turn> {
    let (layout, stones, digest) = (
        search.board.layout,
        search.board.stones,
        search.board.digest,
    );
    let (candidates, marked) = match mover {
        Attacker => (search.board.free, CellSet::EMPTY),
        Defender => search
            .replies()
            .map(|replies| (replies.open, replies.marked()))?,
    };
    let candidates = (candidates & search.board.distinct_moves()).cells();
    let candidates: CellSet = candidates
        .filter(|&cell| !search.board.forbids(mover, cell))
        .collect();
    search.predict(mover, marked);
    let mut graph = Graph::default();
    graph.read(&search.board, marked);
    let priors = Vec::from_iter(search.prediction.policy().map(|(_, weight)| weight));
    let prediction = search.prediction.log_pn();

    let is_searched = stage.mcts_nodes == 0 || prediction < WITHIN_REACH;
    let verdict = is_searched.then(|| escalate(search, mover).ok());
    let (pn, is_proven) = match verdict.flatten() {
        Some(Verdict::Won(())) => (Some((search.meter.nodes as f32).log2()), true),
        Some(Verdict::Open(pn)) => ((pn >= INFINITE).then_some(MAX_LOG_PN), false),
        None => (None, false),
    };

    let mut tree = Mcts::new(mover);
    if pn.is_none() && stage.mcts_nodes > 0 {
        let monitor = Monitor::default();
        let team = Team::new(Limits::start(&monitor, None), 0, 1);
        let mut meter = Meter::new(&team, 64);
        let mut mcts = ThreatSearch::new(
            ThreatBoard::new(layout, search.board.attacker, stones),
            search.memory,
            &mut meter,
        );
        mcts.nets = search.nets;
        _ = mcts.run_mcts(&mut tree, stage.mcts_nodes);
    }
    let ((visits, penalty), visited) = (tree.findings(), tree.plan_at(0));
    let visits = FxHashMap::from_iter(visits);

    // A move that stays the best for long takes the most work.
    let winner = search.recall_win(stones).map(|win| win.cell);
    let work: FxHashMap<_, _> = (search.memory.notes.entries())
        .map(|(key, _, nodes)| (key.0.0[0], nodes as f32))
        .collect();
    let worth = |cell| {
        let after = digest ^ layout.key(mover, cell);
        let after = if mover == Attacker { !after } else { after };
        match (mover, winner, search.memory.note(after)) {
            _ if visited.is_some() => visits.get(&cell).map_or(0.0, |&visits| visits as f32),
            (Attacker, Some(winner), _) => f32::from(cell == winner),
            (Attacker, _, Some(Note::Open(progress))) if progress.pn >= INFINITE => 0.0,
            (Attacker, _, Some(Note::Open(_))) => work[&after],
            (Defender, _, Some(Note::Open(progress))) => progress.pn.min(1e15),
            (Defender, _, Some(Note::Won { nodes, .. })) => nodes,
            _ => 0.0,
        }
    };
    let mut policy: Vec<_> = (graph.cells.iter())
        .map(|&cell| candidates.has(cell).then(|| worth(cell)))
        .collect();
    let total: f32 = policy.iter().flatten().sum();
    policy
        .iter_mut()
        .flatten()
        .for_each(|part| *part /= total.max(f32::MIN_POSITIVE));

    // Mostly the move that the search liked, and else one that it may have to look at.
    let explores = total == 0.0 || rng.usize(..6) == 0;
    let luck = |i: usize| {
        let weight = if explores {
            priors[i] / 1.5
        } else {
            4.0 * policy[i]?.log2()
        };
        policy[i].map(|_| (weight - (-rng.f32().ln()).log2(), graph.cells[i]))
    };
    let (_, cell) = (0..policy.len())
        .filter_map(luck)
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let passes = explores && mover == Defender && marked.is_empty() && rng.bool();
    let others = match mover {
        Attacker => 0,
        Defender => candidates.len() - policy.iter().flatten().count(),
    };
    Some(Turn {
        sample: Sample {
            mover,
            graph,
            policy,
            others,
            log_pn: pn,
            is_proven,
        },
        prediction: visited.map_or(prediction, |plan| plan.value),
        penalty: visited.map_or(PLY, |_| penalty),
        is_from_mcts: visited.is_some(),
        cell: (!passes).then_some(cell),
        is_best: !explores,
    })
}
