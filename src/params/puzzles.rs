//! How puzzles and training sets are sought. `cargo bench --bench puzzles` measures the effect.
//!
//! A change here changes which positions a seed gives. Work is counted in nodes of a small board.

use std::time::Duration;

/// A game's temperature is 1, plus up to this over the number of first moves.
pub const TEMPERATURE_SPREAD: f32 = 10.0;
/// How often a player overlooks the threats on the board.
pub const OVERSIGHT: f32 = 0.04;

/// The memory of each thread. It is fixed, since node counts depend on it.
pub const MEMORY: usize = 32 << 20;
/// The most games that a thread plays before what they gave is handed on.
pub const GAMES_IN_A_BATCH: usize = 32;
/// The work of setting a game up, beside that of its moves and its searches.
pub const GAME_WORK: u64 = 2_000;
/// The search gives up after this much work with nothing new.
pub const PATIENCE: u64 = 100_000_000;
/// Or after this many times the mean work for one position, if that is more.
pub const PATIENCE_IN_MEANS: u64 = 16;

/// The most work for a puzzle's proof, for each of its plies squared.
pub const PROOF_WORK: u64 = 2_000;
/// The same for a forcing win.
pub const FORCING_PROOF_WORK: u64 = 20_000;
/// The same for showing, on a wide board, that no other move wins so fast.
pub const SURVIVAL_WORK: u64 = 1_000;
/// With more cells than this, and no gravity or misère, puzzles are forcing wins.
pub const CELLS_OF_A_WIDE_BOARD: usize = 64;
/// A board of up to this many cells has so few puzzles that a forced block may be the answer.
pub const CELLS_OF_A_TINY_BOARD: usize = 16;
/// The longest search for why a move is wrong, once it is known to be.
pub const REFUTATION_TIME: Duration = Duration::from_millis(500);

/// The most work for the result of a position in a training set.
pub const RESULT_WORK: u64 = 4_000_000;
/// How often a game that ends too soon for a training set takes moves back and goes on.
pub const RETRIES: usize = 40;
/// The most moves that it takes back each time.
pub const MOST_TAKEN_BACK: usize = 8;
