//! The checker, which searches nothing. A verdict of "verified" depends on this, and on nothing else:
//!
//! - This folder. [`mod@file`] reads a proof into the types of [`strategy`]. [`verify`] applies the checks
//!   of [`step`], [`shield`], [`tree`] and [`follow_up`] to every entry of every part.
//! - `game`: a board's lines and symmetries, sets of cells, legal moves and who has won. The search uses
//!   it too, so a fault there could mislead both.
//! - `table::saved_proof`, which calls [`verify`] and passes on the claim, and the code that prints it.
//! - The standard library, rayon's parallel iterators, rustc-hash and the compiler.
//!
//! `container` and its decoders need only give the same claim to the checker and to the printer:
//! whatever they make of a file's bytes is what is checked.

mod file;
pub(super) mod follow_up;
pub(super) mod shield;
pub(super) mod step;
pub(super) mod strategy;
pub(super) mod tree;
pub(super) mod verify;
