//! Arithmetic on 64 bytes at once: with vector instructions, or portably.

use fearless_simd::{i8x64, prelude::*};

pub(crate) type Block = [i8; 64];

/// An instruction set. Every one gives the same results, and so the same node counts.
pub(crate) trait Lanes: Copy + Send + Sync + 'static {
    /// Runs `work` with the instruction set enabled.
    ///
    /// A call that is not inlined loses the instruction set. So each recursive function calls this
    /// again, and its helpers are `#[inline(always)]`. The function itself is `#[inline(never)]`, or
    /// each caller would compile a copy of it.
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R;

    /// Inlines `work`, or calls it if `apart` is set. On a wide board the call is cheap compared with
    /// the work, and inlined copies would add minutes to a build.
    #[inline(always)]
    fn run<R>(self, apart: bool, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        fn call<S: Lanes, R>(lanes: S, work: impl FnOnce() -> R) -> R {
            lanes.enabled(work)
        }
        if apart { call(self, work) } else { work() }
    }

    fn add(self, a: &Block, b: &Block) -> Block;

    fn subtract(self, a: &Block, b: &Block) -> Block;

    /// A bit for each byte that equals `value`.
    fn equal(self, block: &Block, value: i8) -> u64;

    /// A bit for each byte that exceeds `value`.
    fn greater(self, block: &Block, value: i8) -> u64;
}

#[derive(Clone, Copy)]
pub(crate) struct Vectors<S>(S);

/// The processor's vector instructions, if it has the ones that the search is compiled for.
pub(crate) fn vectors() -> Option<impl Lanes> {
    cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => fearless_simd::Level::new().as_avx2().map(Vectors),
        target_arch = "aarch64" => fearless_simd::Level::new().as_neon().map(Vectors),
        target_feature = "simd128" => fearless_simd::Level::new().as_wasm_simd128().map(Vectors),
        _ => None::<Portable>,
    }
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn load(self, block: &Block) -> i8x64<S> {
        i8x64::load_array_ref(self.0, block)
    }
}

impl<S: Simd> Lanes for Vectors<S> {
    #[inline(always)]
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn add(self, a: &Block, b: &Block) -> Block {
        (self.load(a) + self.load(b)).to_array()
    }

    #[inline(always)]
    fn subtract(self, a: &Block, b: &Block) -> Block {
        (self.load(a) - self.load(b)).to_array()
    }

    #[inline(always)]
    fn equal(self, block: &Block, value: i8) -> u64 {
        self.load(block).simd_eq(value).to_bitmask()
    }

    #[inline(always)]
    fn greater(self, block: &Block, value: i8) -> u64 {
        self.load(block).simd_gt(value).to_bitmask()
    }
}

/// Plain loops. They are not inlined, which would multiply the time that the crate takes to build.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(never)]
    fn add(self, a: &Block, b: &Block) -> Block {
        std::array::from_fn(|i| a[i].wrapping_add(b[i]))
    }

    #[inline(never)]
    fn subtract(self, a: &Block, b: &Block) -> Block {
        std::array::from_fn(|i| a[i].wrapping_sub(b[i]))
    }

    #[inline(never)]
    fn equal(self, block: &Block, value: i8) -> u64 {
        gather(block.map(|byte| u8::from(byte == value)))
    }

    #[inline(never)]
    fn greater(self, block: &Block, value: i8) -> u64 {
        gather(block.map(|byte| u8::from(byte > value)))
    }
}

/// Packs bytes of 0 or 1 into bits. The product moves eight of them into its top byte.
fn gather(flags: [u8; 64]) -> u64 {
    let pack = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    (flags.as_chunks().0.iter().rev()).fold(0, |bits, &eight| bits << 8 | pack(eight))
}
