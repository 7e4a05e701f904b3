//! Takes the place of `paste` in a build that leaves it out.

use super::marks::Stone;
use super::{NotationError, Reading, Setup, quote, unreadable};

pub fn read(text: &str, _: &Setup, _: Option<Stone>) -> Result<Reading, NotationError> {
    Err(unreadable!(
        "{} is not in the written form, xo./.x./..o, and this build of linesum reads no pasted \
         boards: those need its feature `paste`",
        quote(text.trim())
    ))
}
