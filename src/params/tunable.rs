//! Numbers that are constants in an ordinary build, and that `linesum-tools tune` can change.

/// Defines a function for each number. With the feature `tools` it also lists them all, as `ALL`.
macro_rules! tunable {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name() -> $type {
                #[cfg(feature = "tools")]
                return ALL[Index::$name as usize].get() as $type;
                #[cfg(not(feature = "tools"))]
                return $value;
            }
        )*

        #[cfg(feature = "tools")]
        #[allow(non_camel_case_types)]
        enum Index { $($name),* }

        #[cfg(feature = "tools")]
        pub static ALL: [super::Param; [$(Index::$name),*].len()] =
            [$(super::Param::new(stringify!($name), $value as $type as f64)),*];
    };
}

/// A number that every search in the process reads.
#[cfg(feature = "tools")]
pub struct Param {
    pub name: &'static str,
    bits: std::sync::atomic::AtomicU64,
}

#[cfg(feature = "tools")]
impl Param {
    const ORDER: std::sync::atomic::Ordering = std::sync::atomic::Ordering::Relaxed;

    pub const fn new(name: &'static str, value: f64) -> Param {
        let bits = std::sync::atomic::AtomicU64::new(value.to_bits());
        Param { name, bits }
    }

    #[inline(always)]
    pub fn get(&self) -> f64 {
        f64::from_bits(self.bits.load(Self::ORDER))
    }

    pub fn set(&self, value: f64) {
        self.bits.store(value.to_bits(), Self::ORDER);
    }
}
