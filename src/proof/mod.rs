//! Proofs: the strategy behind a result, saved, checked and played.
//!
//! Nothing here uses the search. To trust a proof is to trust `game`, [`check`],
//! [`check_follow_up`], [`check_shield`] and [`check_tree`], and the loop in [`verify`] that applies
//! them to every part.

mod check;
mod check_follow_up;
mod check_shield;
mod check_tree;
mod export;
mod file;
mod guide;
mod parts;
mod strategy;
mod verify;

pub(crate) use parts::PartSize;
pub(crate) use strategy::{Aim, Cover, Proof, Shield, Situation, Step, Token, Tree};

#[cfg(test)]
mod tests;
