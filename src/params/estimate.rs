//! The estimator. These are first guesses after the usual values of chess and gomoku engines. Only the
//! whole was measured, by the match in `docs/reference/performance.md`. Scores are in 200ths of a logit.

use std::time::Duration;

/// The features of a cell, for each side.
pub const CHANNELS: usize = 16;
/// The width of the hidden layer.
pub const HIDDEN: usize = 16;

/// The depth that an answer to a threat costs. Any other move costs 1.
pub const DEFENCE_COST: f32 = 0.5;
/// Late move reduction, by the root of a move's place in the order.
pub const REDUCTION_BY_PLACE: f32 = 0.2;
/// The same, by how many logits the policy puts it behind its favourite.
pub const REDUCTION_BY_GAP: f32 = 0.2;
/// A move that was reduced by less is not searched again at the full depth.
pub const LEAST_REDUCTION: f32 = 0.25;
/// Late move pruning leaves out the moves after this place.
pub const LATE_PLACE: f32 = 4.0;
/// What each ply of depth adds to that place.
pub const LATE_PLACE_PER_PLY: f32 = 2.0;
/// It also leaves out those that lie this many logits behind.
pub const LATE_GAP: f32 = 3.0;
/// What each ply of depth adds to that gap.
pub const LATE_GAP_PER_PLY: f32 = 0.5;
/// The root prunes as if it were this much deeper.
pub const ROOT_WIDENING: f32 = 4.0;
/// An evaluation this far above the window stands.
pub const FUTILITY_MARGIN: f32 = 60.0;
/// What each ply of depth adds to that margin.
pub const FUTILITY_PER_PLY: f32 = 70.0;
/// What a threat against the mover adds to it.
pub const THREAT_MARGIN: f32 = 100.0;
/// An evaluation this far below the window stands.
pub const RAZOR_MARGIN: f32 = 150.0;
/// What each ply of depth adds to that margin.
pub const RAZOR_PER_PLY: f32 = 120.0;
/// How fast a move's history follows its cut-offs.
pub const HISTORY_RATE: f32 = 0.02;
/// The most logits that history adds to the policy.
pub const HISTORY_LOGITS: f32 = 1.0;
/// The most moves that a node tries.
pub const MOST_MOVES: usize = 40;
/// The most fours that one search for a VCF tries.
pub const MOST_FOURS: u32 = 24;
/// Half the width of the first aspiration window.
pub const ASPIRATION: i32 = 50;
/// The search ends once it has seen the game's end at this many more depths.
pub const DEPTHS_AFTER_DECISION: usize = 3;
/// The greatest depth of iterative deepening.
pub const MAX_DEPTH: usize = 60;
/// The longest path, forced moves included.
pub const MAX_PLY: i32 = 100;
/// How often the clock is read.
pub const NODES_PER_LOOK: u64 = 16;
/// No estimate is nearer than this to certainty.
pub const LEAST_CHANCE: f64 = 0.002;

/// A move with no more chance than this is a candidate only if no move has more.
pub const HOPELESS: f64 = 0.005;

/// The estimator's table takes one part in so many of a solver's memory.
pub const MEMORY_DIVISOR: usize = 32;
/// It takes no more than this.
pub const MOST_MEMORY: usize = 16 << 20;
/// While a result is unknown, one part in so many of the time limit is kept for estimates.
pub const TIME_DIVISOR: u32 = 12;
/// No more than this is kept.
pub const MOST_TIME: Duration = Duration::from_secs(1);
/// The nodes for the estimate of a search that was cancelled: a few hundredths of a second.
pub const NODES_AFTER_CANCEL: u64 = 30_000;
/// The first slice in which each move is tested for a loss.
pub const FIRST_REFUTATION_NODES: u64 = 250;
/// How many candidates an answer has.
pub const CANDIDATES: usize = 5;
/// The same where every move was asked about.
pub const CANDIDATES_OF_ALL_MOVES: usize = 8;
/// The same for a hint or a reviewed move.
pub const FEW_CANDIDATES: usize = 3;

/// Self-play and fitting.
#[cfg(any(test, feature = "tools"))]
pub mod training {
    /// How much of a position's target comes from the later ones.
    pub const TD_LAMBDA: f64 = 0.7;
    /// How often another move than the best is played.
    pub const EXPLORATION: f64 = 0.06;
    /// A game starts from the most even of this many random openings.
    pub const OPENING_TRIES: usize = 10;
    /// The nodes that judge each.
    pub const OPENING_NODES: u64 = 200;
    /// After this many moves, only one position in five is kept.
    pub const SAMPLES_PER_GAME: usize = 60;
    /// The samples of one step.
    pub const BATCH: usize = 128;
    /// How often a sample is used, on average.
    pub const REUSE: usize = 10;
    /// The latest part of all samples that is still used.
    pub const WINDOW_SHARE: f64 = 0.5;
    /// Adam's first learning rate. It falls to nothing.
    pub const LEARNING_RATE: f32 = 0.003;
    /// The weight of the policy's loss, where the score's has 1.
    pub const POLICY_WEIGHT: f32 = 0.25;
    /// The weight of the draw's loss.
    pub const DRAW_WEIGHT: f32 = 0.2;
    /// Larger weights could overflow the search's 16-bit sums.
    pub const MOST_WEIGHT: f32 = 7.0;
}
