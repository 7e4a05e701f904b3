//! Takes the place of `machine` without the feature `system` and in WebAssembly, where only the standard library is asked.

pub fn installed_memory() -> Option<u64> {
    None
}

pub fn address_space() -> Option<usize> {
    None
}

pub fn grants(bytes: usize) -> bool {
    // The compiler may otherwise drop the unused allocation, and call it a success.
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&probe);
    is_granted
}

/// Searches therefore run on their pool's threads, whose stacks are known.
pub fn has_stack_room(_: usize) -> bool {
    false
}

pub fn cpu_time() -> Option<std::time::Duration> {
    None
}
