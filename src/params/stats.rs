//! Sampling for statistics. These are round numbers that were not tuned.

/// On a board of more cells whose counts need no results, those get at most so much processor time
/// unless the budget asks for more.
pub const CELLS_ALWAYS_SOLVED: usize = 21;
pub const MOST_SECONDS_UNASKED: f64 = 4.0;

/// A sample is made of this many independent parts, whose spread gives its intervals.
pub const PARTS: usize = 128;
/// The clock is read after so many. There are never fewer.
pub const PARTS_AT_A_TIME: usize = 16;

// What each kind of work is sized for, in seconds of one core for each second of the time limit. They
// add up to less than 1, so that most machines make the whole sample.
/// Counting the first plies exactly.
pub const SHARE_OF_COUNTING: f64 = 0.15;
pub const SHARE_OF_GAMES: f64 = 0.15;
pub const SHARE_OF_FILLINGS: f64 = 0.3;
pub const SHARE_OF_RANDOM_PLAY: f64 = 0.05;
pub const SHARE_OF_SOLVING: f64 = 0.25;

/// The part of the time limit by which counting must end, and then sampling. Solving has the rest.
pub const END_OF_COUNTING: f64 = 0.3;
pub const END_OF_SAMPLING: f64 = 0.8;
/// The part of it that the search of the empty board may take.
pub const TIME_FOR_OPENINGS: f64 = 0.15;

/// The rough cost of a node of the search, on a board of up to 64 cells and on a wider one.
pub const SECONDS_OF_A_NODE: f64 = 100e-9;
pub const SECONDS_OF_A_WIDE_NODE: f64 = 1e-6;
/// Asking the solver at all costs about as much as this many.
pub const NODES_OF_A_QUESTION: u64 = 100;
/// A ply's shares by result need this many positions, so none may take more than this part of its nodes.
pub const LEAST_SOLVED: f64 = 8.0;
