//! A key's programs as one function for each round of an item.

use super::{Assembler, code::Code, emit, finish};
use crate::{
    Fault, Line,
    item::{CacheLines, ROUNDS, line_at},
    superscalar::Program,
};
use dynasmrt::DynasmApi;
use std::{
    arch::x86_64::{_MM_HINT_NTA, _mm_prefetch},
    ptr,
};

pub struct Rounds {
    code: Code,
    offsets: [usize; ROUNDS],
    address_registers: [usize; ROUNDS],
}

pub struct Round {
    /// The start of the function.
    pub code: *const u8,
    /// The register that then chooses the next round's line, unless this round is the last.
    pub address_register: Option<usize>,
}

impl Rounds {
    pub fn compile(
        programs: &[Program; ROUNDS],
        emit_function: fn(&mut Assembler, &Program),
    ) -> Result<Self, Fault> {
        let mut assembler = Assembler::new(0);
        let offsets = programs.each_ref().map(|program| {
            emit!(assembler; .align 64);
            let offset = assembler.offset().0;
            emit_function(&mut assembler, program);
            offset
        });
        let address_registers = programs.each_ref().map(|program| program.address_register);
        Ok(Self { code: Code::new(&finish(assembler), None)?, offsets, address_registers })
    }

    pub fn iter(&self) -> impl Iterator<Item = Round> {
        (0..ROUNDS).map(|round| Round {
            code: self.code.at(self.offsets[round]),
            address_register: (round + 1 < ROUNDS).then_some(self.address_registers[round]),
        })
    }
}

/// The line that a register's value points to, which the processor now starts to fetch.
#[allow(unsafe_code)]
pub fn prefetch(cache: &CacheLines, index: u64) -> &Line {
    let line = line_at(cache, index);
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
    unsafe { _mm_prefetch::<_MM_HINT_NTA>(ptr::from_ref(line).cast()) };
    line
}
