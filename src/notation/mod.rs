//! Positions and moves as text.
//!
//! `setup` is the way in. The program's `written` form, game `records` and lists of moves have
//! strict parsers. Any other text goes to `paste`, which holds all the guessing and is
//! entered only through `paste::read`.

mod board_or_moves;
mod caption;
mod clean;
mod default_k;
mod error;
mod marks;
mod move_list;
mod moves;
mod names;
mod note;
#[cfg_attr(not(feature = "paste"), path = "without_paste.rs")]
mod paste;
mod reading;
mod records;
mod request;
mod setup;
mod written;

pub use caption::Caption;
pub use error::{NotationError, Remedy};
pub use moves::CountFrom;
pub use names::{NamedMove, Names, RowsFrom};
pub use note::Note;
pub use reading::Reading;
pub use request::Request;
pub use setup::Setup;

pub(crate) use error::{quote, unreadable};
pub(crate) use names::ForbiddenMove;
pub(crate) use request::entries;
