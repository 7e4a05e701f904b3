//! What `linesum-tools` does: it makes the files in `data/`, and measures the search. None of this is
//! a stable interface.

mod cut;

pub use cut::cut;

/// Takes each line of a tool's report as it is ready.
pub type Report<'a> = &'a mut dyn FnMut(String);

/// Why a tool failed.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
