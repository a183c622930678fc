//! BLAKE2b lanes in NEON registers.
//!
//! This module is compiled only for targets whose baseline has NEON. Every block below rests on that.

#![allow(unsafe_code)]

use super::{Lanes, Leaf, LeafHasher, Selection};
use assay_cpu::Cpu;
use core::{arch::aarch64::*, mem::transmute};

/// Hashes in NEON lanes. False if `cpu` may not use them.
pub fn try_hash(
    cpu: Cpu,
    hasher: &LeafHasher,
    selection: Selection<'_>,
    leaves: &mut [Leaf],
) -> bool {
    if cpu.is_portable() {
        return false;
    }
    hasher.hash_in_lanes::<4, Neon>(selection, leaves);
    true
}

/// Two registers: one alone leaves the processor waiting on its own results.
#[derive(Clone, Copy)]
struct Neon(uint64x2_t, uint64x2_t);

impl Lanes<4> for Neon {
    #[inline(always)]
    fn from_words([a, b, c, d]: [u64; 4]) -> Self {
        Self(register_of([a, b]), register_of([c, d]))
    }

    #[inline(always)]
    fn to_words(self) -> [u64; 4] {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute::<[uint64x2_t; 2], [u64; 4]>([self.0, self.1]) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { Self(vaddq_u64(self.0, other.0), vaddq_u64(self.1, other.1)) }
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { Self(veorq_u64(self.0, other.0), veorq_u64(self.1, other.1)) }
    }

    #[inline(always)]
    fn rotate<const BITS: i32>(self) -> Self {
        Self(rotate::<BITS>(self.0), rotate::<BITS>(self.1))
    }
}

#[inline(always)]
fn register_of(words: [u64; 2]) -> uint64x2_t {
    // SAFETY: both types are 16 bytes, and any bits are valid in either.
    unsafe { transmute(words) }
}

/// NEON cannot rotate, but it can move whole bytes.
#[inline(always)]
fn rotate<const BITS: i32>(x: uint64x2_t) -> uint64x2_t {
    let low = 0x0706_0504_0302_0100_u64.rotate_right(BITS as u32);
    let byte_order = register_of([low, low + 0x0808_0808_0808_0808]);
    // SAFETY: the target has NEON.
    unsafe {
        match BITS {
            63 => vsriq_n_u64::<63>(vaddq_u64(x, x), x),
            32 => vreinterpretq_u64_u32(vrev64q_u32(vreinterpretq_u32_u64(x))),
            _ => {
                let bytes = vreinterpretq_u8_u64(x);
                vreinterpretq_u64_u8(vqtbl1q_u8(bytes, vreinterpretq_u8_u64(byte_order)))
            }
        }
    }
}
