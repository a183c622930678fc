//! Dataset items in the lanes of AVX-512 registers. All items run the same programs.
//!
//! AVX2 has no such path: without a 64-bit multiplication, four lanes take about as many instructions as
//! four items in turns.

#![allow(unsafe_code)]

use super::{
    avx512,
    rounds::{Rounds, prefetch},
};
use crate::{
    Fault, Line,
    item::{CacheLines, MAX_ITEMS_AT_ONCE, ROUNDS},
    superscalar::Program,
};
use assay_cpu::Cpu;
use std::{arch::x86_64::*, array, mem};

pub const LANES: usize = 8;

/// Eight items. Each vector is one register of them all, or after a transposition one whole item.
type Group = [__m512i; 8];

/// Runs a program on the registers.
type Function = unsafe extern "sysv64" fn(&mut Group);

/// Exists only on a processor with AVX-512F and AVX-512DQ.
pub struct Lanes {
    rounds: Rounds,
}

impl Lanes {
    pub fn new(cpu: Cpu, programs: &[Program; ROUNDS]) -> Result<Option<Self>, Fault> {
        if !cpu.has_avx512dq() {
            return Ok(None);
        }
        Ok(Some(Self { rounds: Rounds::compile(programs, avx512::emit_program)? }))
    }

    /// Takes `items` from their initial registers through every round.
    pub fn run(&self, cache: &CacheLines, numbers: &[u32], items: &mut [Line]) {
        // SAFETY: `new` found AVX-512F.
        unsafe { self.run_with_avx512(cache, numbers, items) }
    }

    #[target_feature(enable = "avx512f")]
    fn run_with_avx512(&self, cache: &CacheLines, numbers: &[u32], items: &mut [Line]) {
        const MAX_GROUPS: usize = MAX_ITEMS_AT_ONCE / LANES;
        let mut lines = [[&cache[0]; LANES]; MAX_GROUPS];
        for (line, &number) in lines.as_flattened_mut().iter_mut().zip(numbers) {
            *line = prefetch(cache, number.into());
        }
        let mut groups = [[_mm512_setzero_si512(); 8]; MAX_GROUPS];
        let groups = &mut groups[..items.len().div_ceil(LANES)];
        for (group, items) in groups.iter_mut().zip(items.chunks(LANES)) {
            // Spare lanes repeat an item.
            *group = transpose(array::from_fn(|lane| to_vector(items[lane % items.len()])));
        }

        for round in self.rounds.iter() {
            // SAFETY: `emit_program` wrote a whole function of this type there.
            let function = unsafe { mem::transmute::<*const u8, Function>(round.code) };
            for (group, lines) in groups.iter_mut().zip(&mut lines) {
                // SAFETY: it touches only the group, and `new` found the instructions that it uses.
                unsafe { function(group) };
                let mixed_in = transpose(lines.map(|line| to_vector(*line)));
                for (register, words) in group.iter_mut().zip(mixed_in) {
                    *register = _mm512_xor_si512(*register, words);
                }
                if let Some(register) = round.address_register {
                    *lines = to_line(group[register]).map(|index| prefetch(cache, index));
                }
            }
        }

        for (group, items) in groups.iter().zip(items.chunks_mut(LANES)) {
            for (item, vector) in items.iter_mut().zip(transpose(*group)) {
                *item = to_line(vector);
            }
        }
    }
}

/// Exchanges rows and columns: first within squares of two words, then of four, and then of eight.
#[inline]
#[target_feature(enable = "avx512f")]
fn transpose(mut rows: Group) -> Group {
    for distance in [1, 2, 4] {
        // An index from 8 on names a word of the second row.
        let pick =
            |column: usize| if column & distance == 0 { column } else { 8 + column - distance };
        let upper = to_vector(array::from_fn(|column| pick(column) as u64));
        let lower = to_vector(array::from_fn(|column| (pick(column) + distance) as u64));
        for row in (0..8).filter(|row| row & distance == 0) {
            let (first, second) = (rows[row], rows[row + distance]);
            rows[row] = _mm512_permutex2var_epi64(first, upper, second);
            rows[row + distance] = _mm512_permutex2var_epi64(first, lower, second);
        }
    }
    rows
}

#[inline(always)]
fn to_vector(line: Line) -> __m512i {
    // SAFETY: both are 64 bytes, of which any value is valid.
    unsafe { mem::transmute(line) }
}

#[inline(always)]
fn to_line(vector: __m512i) -> Line {
    // SAFETY: both are 64 bytes, of which any value is valid.
    unsafe { mem::transmute(vector) }
}
