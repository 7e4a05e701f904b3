//! What `linesum-tools` does: it makes the files in `data/`, and measures the search. None of this is
//! a stable interface.

mod ablate;
mod agree;
mod calibrate;
mod cut;
#[cfg(feature = "tools")]
mod fit_order;
mod suite;
mod train;
mod train_gravity;
#[cfg(feature = "tools")]
mod tune;

pub use ablate::ablate;
pub use agree::agree;
pub use calibrate::calibrate;
pub use cut::cut;
#[cfg(feature = "tools")]
pub use fit_order::fit_order;
pub use suite::Suite;
pub use train::{Training, train};
pub use train_gravity::{GRAVITY_ROUNDS, train_gravity};
#[cfg(feature = "tools")]
pub use tune::tune;

pub use crate::estimate::train::{Training as EstimatorTraining, train as train_estimator};

/// Takes each line of a tool's report as it is ready.
pub type Report<'a> = &'a mut dyn FnMut(String);

/// Why a tool failed.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
