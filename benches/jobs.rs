//! Jobs beside one process.

fn main() {}
