//! What the network learns from.

use crate::search::board::wide::Role;
use crate::search::network::graph::Graph;

/// A position, and the policy and proof number that the network should give it.
pub struct Sample {
    pub mover: Role,
    pub graph: Graph,
    /// For each of the graph's cells, its part in the target, or `None` if it is no candidate.
    pub policy: Vec<Option<f32>>,
    /// How many candidates are not in the graph.
    pub others: usize,
    /// `None` if the game went on with a move that says nothing about it.
    pub log_pn: Option<f32>,
    pub is_proven: bool,
}
