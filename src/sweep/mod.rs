//! Every position of a game, found and solved in memory. Tables and statistics are made from it.
//!
//! Positions that occupy the same cells form a [`Group`], with a byte for each. [`GroupGraph`] reduces
//! the groups by symmetry and links them by moves. [`Sweep`] finds them going forward, and
//! [`Retrograde`] solves them going backward. [`sample`] says beforehand how many there are.

mod budget;
mod entry;
mod estimate;
mod forward;
pub(crate) mod graph;
pub(crate) mod group;
mod in_memory;
pub(crate) mod pattern;
mod perfect;
mod retrograde;
pub mod rules;
pub(crate) mod sample;
mod sizes;

pub(crate) use budget::Usage;
pub use budget::{Budget, BudgetError};
pub(crate) use entry::{Entry, turn_at};
pub use estimate::Estimate;
pub(crate) use forward::{Sweep, try_map};
pub(crate) use graph::GroupGraph;
pub(crate) use group::Group;
pub use in_memory::MemoryTable;
pub(crate) use retrograde::Retrograde;
pub(crate) use sizes::{PlySize, Sizes};
