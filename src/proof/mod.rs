//! Proofs: the strategy behind a result, saved, checked and played. Nothing here uses the search, and
//! [`check`] holds what must be trusted.

mod check;
mod export;
mod guide;
mod parts;

pub(crate) use check::strategy::{Aim, Claims, Cover, Proof, Shield, Situation, Step, Token, Tree};
pub(crate) use export::Row;
pub(crate) use parts::PartSize;

#[cfg(test)]
mod tests;
