//! A position as the page draws it.

pub use linesum::api::Drawing;
