//! A game in progress, an opponent for it, and its review.

mod by_proof;
mod clock;
mod contest;
mod effort;
mod level;
mod lookahead;
mod opponent;
mod play_out;
mod reason;
mod record;
mod review;
mod shortlist;
mod threats;
mod traps;
mod weights;

pub use level::{Level, UnknownLevel};
pub use opponent::{Hint, Opponent, Reply};
pub use reason::{Reason, ReasonKind};
pub use record::Record;
pub use review::{Grade, Review, ReviewedMove, Swing};
pub(crate) use threats::{forced_block, forcing_win};

#[cfg(test)]
mod reason_tests;
#[cfg(test)]
mod tests;
