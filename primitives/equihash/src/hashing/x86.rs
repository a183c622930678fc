//! BLAKE2b lanes in AVX2 and AVX-512 registers.
//!
//! The lane types are private and used only by the two functions that enable their instructions,
//! which run only after [`Cpu`] has reported those. Every block below rests on that.

#![allow(unsafe_code)]

use super::{Lanes, Leaf, LeafHasher, Selection};
use assay_cpu::Cpu;
use core::{arch::x86_64::*, mem::transmute};

/// Hashes with the widest lanes of `cpu`. False if it has none.
pub fn try_hash(
    cpu: Cpu,
    hasher: &LeafHasher,
    selection: Selection<'_>,
    leaves: &mut [Leaf],
) -> bool {
    if cpu.has_avx512() {
        // SAFETY: AVX-512F was just detected.
        unsafe { hash_avx512(hasher, selection, leaves) }
    } else if cpu.has_avx2() {
        // SAFETY: AVX2 was just detected.
        unsafe { hash_avx2(hasher, selection, leaves) }
    } else {
        return false;
    }
    true
}

#[target_feature(enable = "avx512f")]
fn hash_avx512(hasher: &LeafHasher, selection: Selection<'_>, leaves: &mut [Leaf]) {
    hasher.hash_in_lanes::<8, Avx512>(selection, leaves);
}

#[target_feature(enable = "avx2")]
fn hash_avx2(hasher: &LeafHasher, selection: Selection<'_>, leaves: &mut [Leaf]) {
    hasher.hash_in_lanes::<4, Avx2>(selection, leaves);
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl Lanes<8> for Avx512 {
    #[inline(always)]
    fn from_words(words: [u64; 8]) -> Self {
        // SAFETY: both types are 64 bytes, and any bits are valid in either.
        Self(unsafe { transmute::<[u64; 8], __m512i>(words) })
    }

    #[inline(always)]
    fn to_words(self) -> [u64; 8] {
        // SAFETY: both types are 64 bytes, and any bits are valid in either.
        unsafe { transmute::<__m512i, [u64; 8]>(self.0) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: this type is used only with AVX-512F.
        Self(unsafe { _mm512_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: this type is used only with AVX-512F.
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn rotate<const BITS: i32>(self) -> Self {
        // SAFETY: this type is used only with AVX-512F.
        Self(unsafe { _mm512_ror_epi64::<BITS>(self.0) })
    }
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Lanes<4> for Avx2 {
    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        Self(unsafe { transmute::<[u64; 4], __m256i>(words) })
    }

    #[inline(always)]
    fn to_words(self) -> [u64; 4] {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute::<__m256i, [u64; 4]>(self.0) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: this type is used only with AVX2.
        Self(unsafe { _mm256_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: this type is used only with AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn rotate<const BITS: i32>(self) -> Self {
        let x = self.0;
        // SAFETY: this type is used only with AVX2.
        Self(unsafe {
            match BITS {
                63 => _mm256_or_si256(_mm256_add_epi64(x, x), _mm256_srli_epi64::<63>(x)),
                32 => _mm256_shuffle_epi32::<0b10_11_00_01>(x),
                _ => _mm256_shuffle_epi8(x, rotated_byte_order::<BITS>()),
            }
        })
    }
}

/// AVX2 cannot rotate, but it can move whole bytes.
#[inline(always)]
fn rotated_byte_order<const BITS: i32>() -> __m256i {
    let order: &__m256i = &const {
        let low = 0x0706_0504_0302_0100_u64.rotate_right(BITS as u32);
        let high = low + 0x0808_0808_0808_0808;
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute::<[u64; 4], __m256i>([low, high, low, high]) }
    };
    // Were the compiler to see the order, it would make two shuffles of one.
    // SAFETY: a reference is valid to read.
    unsafe { core::ptr::read_volatile(order) }
}
