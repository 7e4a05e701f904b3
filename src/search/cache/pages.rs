//! Memory for the caches: zeroed pages straight from the operating system, and prefetching.
//!
//! This is the crate's only `unsafe`. A `Vec` cannot ask for huge pages, and a large cache is
//! probed at random, so with small pages nearly every probe also misses the address translation
//! cache. Safe Rust cannot prefetch either. See `docs/reference/performance.md` for what both are worth.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU64;

#[cfg(any(not(feature = "system"), target_family = "wasm"))]
pub(crate) use allocated::Pages;
#[cfg(all(feature = "system", not(target_family = "wasm")))]
pub(crate) use mapped::Pages;

#[cfg(all(feature = "system", not(target_family = "wasm")))]
mod mapped {
    use std::ops::Deref;
    use std::sync::Arc;
    use std::sync::atomic::AtomicU64;

    use memmap2::{MmapMut, MmapRaw};

    use crate::limits::system::can_allocate;

    /// Words that start at zero and take up memory only once they are touched. Clones share them.
    #[derive(Clone)]
    pub(crate) struct Pages(Arc<MmapRaw>);

    impl Pages {
        /// `None` if the system refuses the memory.
        pub fn new(words: usize) -> Option<Pages> {
            let bytes = words.checked_mul(size_of::<u64>());
            let map = MmapMut::map_anon(bytes.filter(|&bytes| can_allocate(bytes))?).ok()?;
            // This is advice: without it the search is slower and no less right.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            Some(Pages(Arc::new(map.into())))
        }
    }

    impl Deref for Pages {
        type Target = [AtomicU64];

        #[inline(always)]
        fn deref(&self) -> &[AtomicU64] {
            // SAFETY: the mapping is private to this value and its clones, and outlives them. It is aligned
            // to a page, every bit pattern is a valid `AtomicU64`, and all access is through such a slice.
            unsafe {
                std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / size_of::<u64>())
            }
        }
    }
}

#[cfg(any(not(feature = "system"), target_family = "wasm"))]
mod allocated {
    use std::ops::Deref;
    use std::sync::Arc;
    use std::sync::atomic::AtomicU64;

    /// Words that start at zero. Clones share them.
    #[derive(Clone)]
    pub(crate) struct Pages(Arc<Vec<AtomicU64>>);

    impl Pages {
        /// `None` if the allocator refuses the memory.
        pub fn new(count: usize) -> Option<Pages> {
            let mut words = Vec::new();
            words.try_reserve_exact(count).ok()?;
            words.resize_with(count, AtomicU64::default);
            Some(Pages(Arc::new(words)))
        }
    }

    impl Deref for Pages {
        type Target = [AtomicU64];

        #[inline(always)]
        fn deref(&self) -> &[AtomicU64] {
            &self.0
        }
    }
}

/// Asks the processor to bring a word into its cache, without waiting for it.
#[inline(always)]
pub(crate) fn prefetch(word: &AtomicU64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(word.as_ptr().cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = word;
}
