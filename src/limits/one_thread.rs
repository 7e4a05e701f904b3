//! Takes the place of `pool` in WebAssembly, where all work runs on the caller's thread and stack.

pub(crate) struct Pool;

impl Pool {
    pub fn start(_threads: usize, _stack_bytes: usize) -> Option<Pool> {
        Some(Pool)
    }

    /// Where there are no threads, rayon's parallel iterators run on this one.
    pub fn install<T>(&self, work: impl FnOnce() -> T) -> T {
        work()
    }

    pub fn broadcast<T>(&self, work: impl Fn(usize) -> T) -> Vec<T> {
        vec![work(0)]
    }
}
