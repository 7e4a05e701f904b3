//! Values as bytes. This is the only module that names bincode.

use bincode::config::standard;
use serde::{Deserialize, Serialize};

use super::MAX_BLOCK;

/// Without a limit bincode believes a damaged length. It counts a number at its full width, which
/// for a `u64` can be eight times the bytes that it takes in a block.
const DECODE_LIMIT: usize = 8 * MAX_BLOCK;

/// The bytes of a value, unless they are too many for a block or bincode cannot express it.
pub(crate) fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    let bytes = bincode::serde::encode_to_vec(value, standard()).ok()?;
    // bincode ignores a limit when it encodes.
    (bytes.len() <= MAX_BLOCK).then_some(bytes)
}

/// The value that these bytes encode, if they encode one and no more.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    let config = standard().with_limit::<DECODE_LIMIT>();
    let (value, used) = bincode::serde::borrow_decode_from_slice(bytes, config).ok()?;
    (used == bytes.len()).then_some(value)
}
