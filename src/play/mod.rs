//! A game in progress, an opponent for it, and its review.

mod by_proof;
mod clock;
mod level;
mod lookahead;
mod opponent;
mod record;
mod review;
mod shortlist;
mod traps;
mod weights;
mod worth;

pub use level::{Level, UnknownLevel};
pub use opponent::{Opponent, Reply};
pub use record::Record;
pub use review::{Grade, Review, ReviewedMove};

#[cfg(test)]
mod tests;
