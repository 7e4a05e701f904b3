//! Every tuned number. They change how long linesum takes or how well it guesses, never what it proves.
//!
//! Each group names the suite of positions on which `linesum-tools tune` measures it. That command
//! halves and doubles each number that is a function here, and reports the nodes. Constants fix sizes or
//! are tables, so they are changed in the source.

#[macro_use]
mod tunable;

pub mod estimate;
#[cfg(feature = "files")]
pub mod jobs;
pub mod play;
pub mod puzzles;
pub mod stats;

#[cfg(feature = "tools")]
pub use tunable::Param;

/// How the methods share the work. Measured on the `mixed` suite.
pub mod portfolio {
    tunable! {
        /// The first slices of all tasks together.
        first_round_nodes: u64 = 1_000;
        /// With more free cells than this, short wins get the larger of their first shares.
        cells_of_a_large_board: usize = 36;
        /// At first, short wins get one node in so many on a large board.
        short_win_divisor_large: u64 = 8;
        /// The same on a small board.
        short_win_divisor_small: u64 = 32;
        /// That first share ends after this many nodes.
        short_win_nodes: u64 = 20_000;
        /// After that, short wins get one node in so many.
        short_win_divisor_later: u64 = 128;
        /// On a wide board, a node of any method but the threat search counts this many times.
        wide_board_penalty: u64 = 6;
        /// Negamax's share under gravity or misère, where trying each move in turn has 1.
        negamax_share_unaided: u64 = 24;
        /// The share of the other side's win, if the network of gravity expects it.
        their_win_share: u64 = 192;
        /// Negamax's share under the ordinary rules.
        negamax_share: u64 = 4;
        /// An attacker with a higher Erdős–Selfridge potential is likely to win.
        promising_potential: u64 = 3;
        /// Df-pn's share for such an attacker.
        dfpn_share_promising: u64 = 64;
        /// Df-pn's share for any other.
        dfpn_share: u64 = 3;
        /// Divides the shares that serve the side that seems to be behind.
        underdog_divisor: u64 = 8;
        /// Maker-Breaker's share.
        breaker_share: u64 = 128;
        /// The share of the local search for a pairing.
        pairing_share: u64 = 256;
        /// That search runs with more free cells than this.
        cells_for_local_search: usize = 100;
    }
}

/// Move order and forcing sequences. Measured on the `mixed` suite.
pub mod negamax {
    /// What a live line is worth to an attacking move on it, by its gap: 2, 3, 4 and wider. First my
    /// lines, then theirs.
    pub const ATTACKING: [[u32; 4]; 2] = [[16, 8, 4, 2], [8, 4, 2, 1]];
    /// The same for a defending move.
    pub const DEFENDING: [[u32; 4]; 2] = [[32, 8, 4, 1], [16, 8, 4, 2]];
    /// Under misère, the lines of the side that must not complete one.
    pub const AVOIDING: [u32; 4] = [32, 16, 8, 4];

    tunable! {
        /// Under gravity, the priority of a threat that must be blocked at once. Any live line has 1.
        urgent_threat_weight: u32 = 18;
        /// Under gravity, the priority of any threat.
        threat_weight: u32 = 8;
        /// Under gravity, the priority of a column's top cell, which opens nothing above it.
        top_cell_weight: u32 = 2;
        /// The most positions in one search for a forcing sequence. Long searches seldom find one.
        forcing_steps: u64 = 200;
        /// Under misère, the search for a drawn full board gives up after this many stones.
        drawless_steps: u32 = 100_000;
    }
}

/// The partition search. Measured on the `gravity` suite.
pub mod gravity {
    /// The size of the searches at a ply is a running mean over about this many.
    pub const SIZES_AVERAGED: u64 = 16;
    /// A move's history is one over about this many cut-offs.
    pub const CUT_OFFS_AVERAGED: i32 = 12;
    /// The most pairs in a cover.
    pub const MOST_PAIRS: usize = 6;

    tunable! {
        /// From this size on, a search is shared among threads, and its result is kept with care.
        nodes_of_a_large_search: u64 = 1024;
        /// The table of zones grows once most of its slots have been written this often.
        writes_before_growth: u64 = 2;
        /// The priority of a move that has made every cut-off of late, on a flat board.
        weight_of_history: i32 = 90;
        /// The same on more axes.
        weight_of_history_on_pegs: i32 = 300;
        /// Covers are sought if no more cells than this are free at the goal's deadline.
        cells_left_at_a_late_deadline: usize = 4;
        /// No cover is sought for more lines than this.
        most_lines_to_cover: usize = 6;
        /// The search for one ends after so many partial covers.
        tries_at_a_cover: u32 = 32;
    }
}

/// The network's part in the partition search. Measured on the `score-four` suite.
pub mod guidance {
    tunable! {
        /// The network ranks a node's children if it expects 2 to this power of nodes there.
        size_worth_guidance: f32 = 10.0;
        /// Or once that node has taken this many.
        nodes_without_guidance: u64 = 4096;
        /// What a move gains in priority if the network expects its proof to be half as large.
        priority_of_halving: f32 = 70.0;
        /// Half the chance of success counts as this many doublings of the proof.
        weight_of_doubt: f32 = 1.5;
    }
}

/// What counts for a move in the partition search, or against it. `linesum-tools fit-order` fits these.
pub mod gravity_order {
    tunable! {
        /// Each threat that it makes and that must be blocked at once.
        urgent_threat: i32 = 100;
        /// Each new threat that still stands after the forced moves.
        new_threat: i32 = 66;
        /// Having the move again after those.
        forcing_move: i32 = 58;
        /// Otherwise, each safe move that the other side has fewer.
        reply_fewer: i32 = 38;
        /// Each own line that lacks three stones.
        own_three: i32 = 14;
        /// More if four plies would fill it.
        near_three: i32 = 6;
        /// Each line of the other side that lacks two stones.
        their_two: i32 = 10;
        /// The same for three.
        their_three: i32 = 5;
        /// Each live line of either side.
        live_line: i32 = 7;
        /// Being in a row that the mover would get by following up.
        own_parity: i32 = 7;
        /// Each live line through the cell above.
        under_a_live_line: i32 = 6;
        /// Against it: each line of the other side there that lacks two stones.
        under_their_two: i32 = 11;
        /// Against it: an own threat there, which the other side will block.
        under_own_threat: i32 = 80;
        /// Against it: each cell that the column has left.
        cell_above: i32 = 9;
    }
}

/// The Maker-Breaker search and pairings. Measured on the `draws` suite.
pub mod breaker {
    /// How many of Breaker's replies are searched.
    pub const BREADTH: u8 = 4;
    /// The same when a proof is written.
    pub const BREADTH_AGAIN: u8 = 16;
    /// How many of Breaker's replies are evaluated statically before one is searched.
    pub const REPLIES_EVALUATED: usize = 6;
    /// What a line is worth to Breaker's reply, by its gap. Long lines need a pair as much as short
    /// ones do.
    pub const REPLY_WEIGHTS: [u32; 4] = [4, 1, 1, 1];
    /// Of a long line's cells, only this many are considered for its pair.
    pub const CELLS_CONSIDERED: usize = 8;

    tunable! {
        /// Symmetry is used for this many of Maker's first moves.
        symmetric_depth: u32 = 3;
        /// The nodes of a Maker-Breaker search inside negamax or df-pn.
        brief_nodes: u64 = 250;
        /// In guessing how hard a defence is, the weight of Maker's potential.
        difficulty_of_potential: u64 = 256;
        /// The weight of cells on many short lines, in 64ths.
        difficulty_of_crowding: u64 = 3;
        /// The weight of each live line.
        difficulty_of_a_line: u64 = 9;
        /// The weight of each line that a pairing left over.
        difficulty_of_shortfall: u64 = 12;
        /// A greedy pairing is tried this often, while it misses by a single line.
        pairing_attempts: usize = 3;
        /// An attempt stops once it has left this many lines over.
        most_left_over: usize = 24;
        /// In choosing a pair, the merit of each line that it stops. Taking a cell from another line
        /// costs 1.
        merit_of_a_stopped_line: i32 = 16;
        /// What it costs more if that line needs three cells.
        harm_to_a_gap_of_three: usize = 3;
        /// What it costs more if that line needs four.
        harm_to_a_gap_of_four: usize = 2;
        /// The local search for a pairing gives up once its slices are this long.
        local_search_nodes: u64 = 200_000;
        /// A pair that is broken up stays so for this many steps, or two lines would take turns for
        /// ever.
        tabu_steps: u64 = 5;
    }
}

/// Df-pn on small boards. Measured on the `wins` suite.
pub mod dfpn {
    /// What the attacker's lines, and then the defender's, are worth in choosing an attacking move.
    pub const WEIGHTS: [[u32; 4]; 2] = [[4, 8, 4, 1], [12, 6, 2, 1]];

    tunable! {
        /// Added for each move of the attacker, so that a long line of forced replies is not free.
        move_pn: u32 = 8;
        /// The proof number of a move or reply that has not been looked at.
        unseen_pn: u32 = 8;
        /// The first proof number of a reply that no forcing sequence refutes.
        survivor_pn: u32 = 32;
        /// Maker-Breaker is tried only against an attacker with less potential than this.
        holdable_potential: u64 = 2;
        /// A move's proof number grows by one part in so many for each move that is ordered before it.
        rank_divisor: u64 = 4;
        /// A child may pass the second smallest proof number by one part in so many (the 1 + ε trick).
        overshoot_divisor: u32 = 2;
    }
}

/// The threat search. Measured on the `gomoku` suite.
pub mod threats {
    tunable! {
        /// A prediction by the network counts as this many nodes, even if it comes from the cache.
        nodes_of_a_prediction: u64 = 16;
        /// The network's proof numbers are rough, so they are raised to this power, which draws them
        /// together.
        pn_power: f32 = 0.8;
        /// The attacker tries no more moves than this. A narrow attacker is sound for a win.
        most_moves: usize = 40;
        /// Multiplies the proof number of the network's best move, so that a long line is not free.
        best_move_handicap: f32 = 1.5;
        /// The same for a move that has won in a similar position.
        hinted_move_handicap: f32 = 0.125;
        /// Other moves' handicaps grow as this power of the odds against them.
        policy_power: f32 = 0.6;
        /// A child may pass the second smallest proof number by this factor (the 1 + ε trick).
        overshoot: f32 = 3.0;
        /// For a first stone, the odds against a corner, as a binary logarithm.
        corner_odds: f32 = 100.0;
        /// A pass stands for many moves, so its proof number counts this many times.
        pass_weight: f32 = 8.0;
        /// The highest first proof number after a move that has won in a similar position.
        hinted_pn: f32 = 64.0;
        /// A reply is opened once its prior, times the nodes spent on its parent, passes this.
        nodes_to_open_a_reply: f32 = 40.0;
        /// Those nodes are counted from this many.
        head_start: f32 = 400.0;
        /// The most positions in one search for a forcing sequence. Df-pn finds the longer ones.
        vcf_steps: u64 = 40;
        /// Similar positions leave out any of this many of the latest idle moves.
        idle_moves: usize = 3;
    }
}

/// Plans and MCTS, which choose the first moves of long wins. Measured on the `gomoku` suite.
pub mod plans {
    tunable! {
        /// The effort that a new position is taken to have had.
        first_effort: f32 = 2000.0;
        /// The same, if a move has won in a similar position.
        hinted_effort: f32 = 5000.0;
        /// Df-pn goes first, up to this proof number for each node of effort.
        dfpn_limit: f32 = 1000.0;
        /// It gets this many nodes for each node of effort.
        dfpn_nodes: f32 = 10.0;
        /// Under renju, the full search for a sequence of fours gets this many.
        vcf_nodes: f32 = 0.5;
        /// It gets no more than this in all, since it does not look at the clock or the memory.
        most_vcf_nodes: f32 = 20_000.0;
        /// The search by fours and threes gets this many.
        threes_nodes: f32 = 3.0;
        /// The search by any threats gets this many.
        vct_nodes: f32 = 20.0;
        /// A move looks won below this MCTS value.
        won_value: f32 = 24.0;
        /// That threshold rises by this much each time that the effort doubles.
        won_value_step: f32 = 0.8;
        /// How many times its own effort a plan allows for one reply.
        effort_of_a_reply: f32 = 8.0;
        /// How many times it allows for all replies together.
        effort_of_all_replies: f32 = 16.0;
        /// The part of its effort that goes into updating the value of a plan that has failed.
        effort_after_failure: f32 = 0.2;
        /// The most children of a node of the tree.
        most_children: usize = 16;
        /// The MCTS value of a proven win.
        value_of_a_win: f32 = 8.0;
        /// What a ply adds to a value, so that short wins are preferred.
        ply_penalty: f32 = 0.2;
        /// What each bit of entropy in the defender's policy adds, since every reply needs a proof.
        entropy_penalty: f32 = 0.6;
        /// The root's priors are raised to this power (an inverse temperature), so that unlikely moves
        /// get visits.
        root_temperature: f32 = 0.75;
        /// PUCT's exploration constant.
        exploration: f32 = 13.0;
        /// How much worse than its parent a move is taken to be before its first visit.
        first_play_reduction: f32 = 3.0;
        /// Moves with a smaller prior are left out.
        least_prior: f32 = 0.002;
        /// A position that has had fewer nodes gets no plan.
        nodes_of_a_plan: f32 = 700.0;
        /// A plan is replaced only by one that had at least this part of its effort.
        effort_to_overrule: f32 = 0.25;
        /// An earlier plan's value counts as one visit for so many nodes of its effort.
        nodes_of_a_visit: f32 = 25.0;
        /// It counts as at most this many visits, since the positions below it may have changed.
        most_earlier_visits: f32 = 200.0;
    }
}

/// Threads and caches. These are round numbers that were not tuned, and `tune` leaves them out.
pub mod threads {
    /// Shorter slices run on one thread: waking others would cost more than they save.
    pub const NODES_WORTH_THREADS: u64 = 16_000;
    /// How often to see whether the caches need room.
    pub const NODES_BETWEEN_GROWTH: u64 = 1_000;
    /// A thread leaves a move that another has finished only once it has spent this much on it, since
    /// leaving means finding its way down from the root again.
    pub const NODES_WORTH_A_RESTART: u64 = 10_000;
    /// The slots for ABDADA's marks of busy moves.
    pub const MARK_SLOTS: usize = 1 << 12;
    /// Caches up to this size are kept for an unrelated position.
    pub const BYTES_WORTH_KEEPING: usize = 8 << 20;
    /// The most memory for the network's cached predictions.
    pub const BYTES_OF_PREDICTIONS: usize = 64 << 20;
    /// The size at which a cache starts.
    pub const FIRST_BUCKETS: usize = 256;
    /// A cache that is half full grows by this factor.
    pub const GROWTH: usize = 3;
    /// With fewer free cells than this, a node is too small for threads to share.
    pub const CELLS_WORTH_SHARING: usize = 14;
}

/// The effort for what a question leaves optional. These set a trade between time and detail, and were
/// not tuned.
pub mod solver {
    /// The nodes that `Distance::Auto` allows. If the result took more, it allows as many.
    pub const AUTO_DISTANCE_NODES: u64 = 3_000_000;
    /// The same for every move of a flat board under gravity, whose scores need their distances.
    pub const SCORE_NODES: u64 = 30_000_000;
    /// A wide board with fewer stones gets less of them in proportion, since its wins are too long to
    /// measure.
    pub const STONES_FOR_FULL_EFFORT: usize = 16;
    /// The nodes for the line of a draw, which also gets a sixteenth of what the answer took.
    pub const DRAWN_LINE_NODES: u64 = 2_000;
    /// The nodes for the line of a win, which also gets half of what the answer took.
    pub const WINNING_LINE_NODES: u64 = 50_000;
    /// Each move's first slice, when all moves are asked about.
    pub const FIRST_SLICE_NODES: u64 = 1_000;
    /// Without a limit, moves take turns only up to this slice, so that an interruption finds the easy
    /// ones solved.
    pub const LAST_UNLIMITED_SLICE_NODES: u64 = 4_000;
}

/// Reviews. These are round numbers that were not tuned.
pub mod review {
    use std::time::Duration;

    /// Each position's time in the first round. Every later round allows twice as much.
    pub const FIRST_TURN: Duration = Duration::from_millis(4);
    /// The most time for one position's estimate.
    pub const ESTIMATE_TIME: Duration = Duration::from_millis(100);
    /// With less time than this, an earlier estimate is kept.
    pub const LEAST_ESTIMATE_TIME: Duration = Duration::from_millis(2);
    /// All estimates together take at most one part in so many of the time limit.
    pub const ESTIMATE_DIVISOR: u32 = 5;
    /// The nodes for each estimate, once the review is cancelled.
    pub const NODES_AFTER_CANCEL: u64 = 2_000;
    /// Where no mistake is proven, a move is suspected only if the chance falls by this much.
    pub const LEAST_FALL: f64 = 0.1;
    /// How many of the moves that hasten a loss are singled out.
    pub const CONCESSIONS: usize = 3;
}
