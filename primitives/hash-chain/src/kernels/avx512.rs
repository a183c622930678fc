//! Sixteen chains in each AVX-512 register.
//!
//! The lane type is private and used only by the function that enables AVX-512F, which runs only after
//! [`Cpu`] has reported it. Every block below rests on that.

#![allow(unsafe_code)]

use super::{
    MAX_LANES, State,
    rounds::{Words, iterate},
};
use assay_cpu::Cpu;
use core::{arch::x86_64::*, mem::transmute};

const LANES: usize = 16;

/// Advances as many chains as are worth it here, and returns the others.
pub fn advance(cpu: Cpu, mut states: &mut [State], steps: u64) -> &mut [State] {
    // A register takes as long however few of its lanes are in use.
    let fewest = if cpu.has_sha() { 12 } else { 2 };
    while cpu.has_avx512() && states.len() >= fewest {
        let is_wide = states.len() >= LANES + fewest;
        let taken;
        (taken, states) =
            states.split_at_mut(states.len().min(if is_wide { MAX_LANES } else { LANES }));
        // SAFETY: AVX-512F was just detected.
        unsafe {
            if is_wide { advance_in::<2>(taken, steps) } else { advance_in::<1>(taken, steps) }
        }
    }
    states
}

#[target_feature(enable = "avx512f")]
fn advance_in<const REGISTERS: usize>(states: &mut [State], steps: u64) {
    let mut words = [[[0; LANES]; REGISTERS]; 8];
    for (lane, state) in states.iter().enumerate() {
        for (word, value) in words.iter_mut().zip(state) {
            word[lane / LANES][lane % LANES] = *value;
        }
    }
    // SAFETY: both types are 64 bytes, and any bits are valid in either.
    let mut hash = words
        .map(|word| Lanes(word.map(|lanes| unsafe { transmute::<[u32; LANES], __m512i>(lanes) })));
    iterate(&mut hash, steps);
    // SAFETY: as above.
    let words =
        hash.map(|word| word.0.map(|lanes| unsafe { transmute::<__m512i, [u32; LANES]>(lanes) }));
    for (lane, state) in states.iter_mut().enumerate() {
        *state = words.each_ref().map(|word| word[lane / LANES][lane % LANES]);
    }
}

#[derive(Clone, Copy)]
struct Lanes<const REGISTERS: usize>([__m512i; REGISTERS]);

/// Applies an instruction to each pair of registers. A closure would be compiled without AVX-512.
macro_rules! each_register {
    ($instruction:ident, $left:expr, $right:expr) => {{
        let mut result = $left;
        let right = $right;
        for register in 0..REGISTERS {
            // SAFETY: this type is used only with AVX-512F.
            result.0[register] = unsafe { $instruction(result.0[register], right.0[register]) };
        }
        result
    }};
}

impl<const REGISTERS: usize> Words for Lanes<REGISTERS> {
    #[inline(always)]
    fn splat(word: u32) -> Self {
        // SAFETY: this type is used only with AVX-512F.
        Self([unsafe { _mm512_set1_epi32(word as i32) }; REGISTERS])
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each_register!(_mm512_add_epi32, self, other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        each_register!(_mm512_xor_si512, self, other)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        each_register!(_mm512_and_si512, self, other)
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        each_register!(_mm512_rorv_epi32, self, Self::splat(bits))
    }

    #[inline(always)]
    fn shift(self, bits: u32) -> Self {
        each_register!(_mm512_srlv_epi32, self, Self::splat(bits))
    }
}
