//! The instruction sets that fast paths may use.
//!
//! One process-wide [`Cap`] limits them all, so that a test can reach each path and a benchmark can
//! stand in for an older machine. A cap changes speed, never a result.
//!
//! ```
//! use assay_cpu::{Cap, Cpu};
//!
//! Cap::Avx2.apply();
//! assert!(!Cpu::current().has_avx512());
//! ```

#![no_std]

#[cfg(feature = "std")]
extern crate std;

use core::{
    fmt,
    str::FromStr,
    sync::atomic::{AtomicU8, Ordering},
};

/// The newest family of instructions that may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Cap {
    /// Nothing beyond the target's baseline.
    Portable,
    /// AVX2, AES-NI and SHA-NI. On ARM, NEON and the SHA-2 instructions.
    Avx2,
    /// All of those, and AVX-512.
    Avx512,
}

static CAP: AtomicU8 = AtomicU8::new(Cap::Avx512 as u8);

impl Cap {
    /// Every cap, from the lowest.
    pub const ALL: &[Self] = &[Self::Portable, Self::Avx2, Self::Avx512];

    /// The cap of this process.
    pub fn current() -> Self {
        Self::ALL[usize::from(CAP.load(Ordering::Relaxed))]
    }

    /// Makes this the cap of the process.
    pub fn apply(self) {
        CAP.store(self as u8, Ordering::Relaxed);
    }

    fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

impl fmt::Display for Cap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// The text names no [`Cap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the instruction cap must be portable, avx2 or avx512")]
pub struct UnknownCap;

impl FromStr for Cap {
    type Err = UnknownCap;

    fn from_str(name: &str) -> Result<Self, UnknownCap> {
        Self::ALL.iter().copied().find(|cap| cap.name() == name).ok_or(UnknownCap)
    }
}

/// What this processor offers under a cap. Only detection builds one, so unsafe code may trust it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu {
    cap: Cap,
}

macro_rules! detected {
    ($($feature:tt),+) => {{
        #[cfg(all(feature = "std", target_arch = "x86_64"))]
        let detected = $(std::is_x86_feature_detected!($feature))&&+;
        #[cfg(not(all(feature = "std", target_arch = "x86_64")))]
        let detected = false;
        detected
    }};
}

impl Cpu {
    /// This processor under the cap of the process.
    pub fn current() -> Self {
        Self::capped(Cap::current())
    }

    /// This processor under `cap`.
    pub fn capped(cap: Cap) -> Self {
        Self { cap }
    }

    /// Whether only the target's baseline may be used.
    pub fn is_portable(self) -> bool {
        self.cap == Cap::Portable
    }

    /// Whether AVX2 may be used.
    pub fn has_avx2(self) -> bool {
        self.cap >= Cap::Avx2 && detected!("avx2")
    }

    /// Whether SHA instructions may be used: SHA-NI with SSE4.1, or ARM's SHA-2.
    pub fn has_sha(self) -> bool {
        #[cfg(all(feature = "std", target_arch = "aarch64"))]
        let is_detected = std::arch::is_aarch64_feature_detected!("sha2");
        #[cfg(not(all(feature = "std", target_arch = "aarch64")))]
        let is_detected = detected!("sha", "sse4.1");
        self.cap >= Cap::Avx2 && is_detected
    }

    /// Whether AES-NI may be used.
    pub fn has_aes(self) -> bool {
        self.cap >= Cap::Avx2 && detected!("aes")
    }

    /// Whether AVX-512F may be used.
    pub fn has_avx512(self) -> bool {
        self.cap >= Cap::Avx512 && detected!("avx512f")
    }

    /// Whether AVX-512F may be used with AVX-512DQ, which multiplies 64-bit lanes.
    pub fn has_avx512dq(self) -> bool {
        self.has_avx512() && detected!("avx512dq")
    }
}

/// In Wasm, has `values` computed here and not where they are next needed. Elsewhere it does nothing.
///
/// Wasmtime puts off each step of an unrolled hash until its result is used, and then spills nearly all
/// of them. Calling this after every round makes such a hash several times as fast.
#[inline(always)]
pub fn finish_before_going_on<T>(values: &mut T) {
    if cfg!(target_arch = "wasm32") {
        core::hint::black_box(values);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::string::ToString;

    #[test]
    fn a_cap_hides_what_is_above_it() {
        let portable = Cpu::capped(Cap::Portable);
        assert!(!portable.has_avx2() && !portable.has_sha() && !portable.has_avx512());
        assert!(!portable.has_aes());
        assert!(!Cpu::capped(Cap::Avx2).has_avx512() && !Cpu::capped(Cap::Avx2).has_avx512dq());
    }

    #[test]
    fn a_cap_is_read_from_its_name_and_applied() {
        for &cap in Cap::ALL {
            cap.to_string().parse::<Cap>().unwrap().apply();
            assert_eq!(Cpu::current(), Cpu::capped(cap));
        }
        assert_eq!("sse2".parse::<Cap>(), Err(UnknownCap));
    }
}
