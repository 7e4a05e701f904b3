//! Zeroed memory for the caches, straight from the operating system.
//!
//! This is the crate's only `unsafe`. A `Vec` cannot ask for huge pages, and a large cache is
//! probed at random, so with small pages nearly every probe also misses the address translation
//! cache. See `docs/performance.md` for what that costs.
#![allow(unsafe_code)]

use std::ops::Deref;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

/// Words that start at zero and take up memory only once they are touched.
pub(super) struct Pages(MmapRaw);

impl Pages {
    /// `None` if the system refuses the memory.
    pub fn new(words: usize) -> Option<Pages> {
        let map = MmapMut::map_anon(words.checked_mul(size_of::<u64>())?).ok()?;
        // This is advice: without it the search is slower and no less right.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Some(Pages(map.into()))
    }
}

impl Deref for Pages {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is private to this value and lives as long as it does. It is aligned
        // to a page, every bit pattern is a valid `AtomicU64`, and all access is through this slice.
        unsafe {
            std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / size_of::<u64>())
        }
    }
}
