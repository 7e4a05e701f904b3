//! Values as bytes, and those compressed. This is the only module that names bincode or zstd.

use std::io;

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

/// WebAssembly has no C compiler to count on, so there a slower zstd in Rust serves.
pub(super) fn compress(bytes: &[u8], level: i32) -> io::Result<Vec<u8>> {
    cfg_select! {
        target_family = "wasm" => {
            use ruzstd::encoding::{CompressionLevel, compress_to_vec};
            _ = level;
            Ok(compress_to_vec(bytes, CompressionLevel::Fastest))
        }
        // The copy has no room to spare, and a large table keeps many.
        _ => Ok(zstd::bulk::compress(bytes, level)?.to_vec()),
    }
}

/// The bytes that were compressed, if there are exactly this many.
pub(super) fn decompress(stored: &[u8], length: usize) -> Option<Vec<u8>> {
    let bytes = cfg_select! {
        target_family = "wasm" => {{
            let mut bytes = Vec::with_capacity(length);
            let mut decoder = ruzstd::decoding::FrameDecoder::new();
            decoder.decode_all_to_vec(stored, &mut bytes).map(|()| bytes)
        }}
        _ => zstd::bulk::decompress(stored, length),
    };
    bytes.ok().filter(|bytes| bytes.len() == length)
}
