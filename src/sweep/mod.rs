//! Every position of a game, found and solved in memory. Tables and statistics are made from it.
//!
//! Positions that occupy the same cells form a [`Group`], with a byte for each. [`GroupGraph`] reduces
//! the groups by symmetry and links them by moves, and [`Sweep`] finds and solves them all.

mod budget;
mod entry;
mod estimate;
pub(crate) mod graph;
pub(crate) mod group;
mod in_memory;
pub(crate) mod pattern;
mod retrograde;
pub mod rules;

pub(crate) use budget::Usage;
pub use budget::{Budget, BudgetError};
pub(crate) use entry::{Entry, turn_at};
pub use estimate::Estimate;
pub(crate) use estimate::{PlySize, ply_sizes};
pub(crate) use graph::GroupGraph;
pub(crate) use group::Group;
pub use in_memory::MemoryTable;
pub(crate) use retrograde::{Sweep, try_map};
