//! What the system lets this process use.
//!
//! A failed allocation aborts a Rust program, so where address space is capped (`ulimit -v`) threads
//! and caches must leave some over. Taking all that is granted would not do.

use std::num::NonZero;
use std::sync::OnceLock;

#[cfg(feature = "files")]
pub use super::machine::cpu_time;
pub use super::machine::has_stack_room;
use super::machine::{address_space, grants, installed_memory};

pub const MAX_THREADS: usize = if cfg!(target_family = "wasm") {
    1
} else {
    1024
};
/// The memory that work may take unless told otherwise, where the system has plenty.
pub const USUAL_MEMORY: usize = 2 << 30;
/// glibc's allocator reserves this much address space for each thread.
const ARENA_BYTES: usize = 64 << 20;
/// Address space for the program itself and the threads that only wait.
const PROGRAM_BYTES: usize = 160 << 20;
/// What a large allocation must leave over for the small ones after it.
const HEADROOM_BYTES: usize = 24 << 20;

pub fn cores() -> usize {
    // Counting them reads several system files, so it is done once.
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
}

/// [`USUAL_MEMORY`], or half of what the machine, or the process's container or job, has if that is less.
pub fn default_memory() -> usize {
    static MEMORY: OnceLock<usize> = OnceLock::new();
    *MEMORY.get_or_init(|| memory_within(installed_memory()))
}

fn memory_within(installed: Option<u64>) -> usize {
    installed.map_or(USUAL_MEMORY, |bytes| {
        (bytes / 2).min(USUAL_MEMORY as u64) as usize
    })
}

/// The threads and memory that work can have, of those that it wants. Zero threads means one for
/// each core.
pub fn grant(threads: usize, stack_bytes: usize, memory: usize) -> (usize, usize) {
    let threads = if threads == 0 { cores() } else { threads }.min(MAX_THREADS);
    let Some(space) = address_space() else {
        return (threads, memory);
    };
    let thread_bytes = stack_bytes + ARENA_BYTES;
    let threads = threads.min(space / 3 / thread_bytes).max(1);
    let left = space.saturating_sub(PROGRAM_BYTES + threads * thread_bytes);
    (threads, memory.min(left.max(space / 8)))
}

/// Whether this much memory can be had with some left over.
pub fn can_allocate(bytes: usize) -> bool {
    grants(bytes.saturating_add(HEADROOM_BYTES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_memory_fits_a_small_machine() {
        assert_eq!(memory_within(Some(512 << 20)), 256 << 20);
        assert_eq!(memory_within(Some(64 << 30)), USUAL_MEMORY);
        assert_eq!(memory_within(None), USUAL_MEMORY);
        // It is known without a control group too.
        assert!(installed_memory() > Some(16 << 20));
    }
}
