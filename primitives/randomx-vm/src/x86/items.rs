//! Dataset items from compiled SuperscalarHash programs, several in turns.
//!
//! Each round of an item waits for a line whose address the round before gave. So every item takes one
//! round before any takes the next, and its line arrives while the others run.

#![allow(unsafe_code)]

use super::{
    Assembler,
    arithmetic::{emit_arithmetic, host},
    emit,
    lanes::{LANES, Lanes},
    rounds::{Rounds, prefetch},
};
use crate::{
    Fault, Line, Options,
    item::{CacheLines, MAX_ITEMS_AT_ONCE, ROUNDS},
    superscalar::Program,
};
use std::mem;

/// Runs a program on the registers, and XORs the line into them.
type Function = unsafe extern "sysv64" fn(&mut Line, &Line);

/// With no more items than this, most lanes would be empty and ordinary registers are faster.
const ITEMS_IN_TURNS: usize = 4;

pub struct CompiledRounds {
    rounds: Rounds,
    lanes: Option<Lanes>,
}

impl CompiledRounds {
    /// Compiles a key's programs, if the options allow compiling.
    pub fn new(options: Options, programs: &[Program; ROUNDS]) -> Result<Option<Self>, Fault> {
        if !options.compiles() {
            return Ok(None);
        }
        let rounds = Rounds::compile(programs, emit_round)?;
        Ok(Some(Self { rounds, lanes: Lanes::new(options.cpu, programs)? }))
    }

    pub fn items_at_full_speed(&self) -> usize {
        if self.lanes.is_some() { LANES } else { ITEMS_IN_TURNS }
    }

    /// Takes `items` from their initial registers through every round.
    pub fn run(&self, cache: &CacheLines, numbers: &[u32], items: &mut [Line]) {
        match &self.lanes {
            Some(lanes) if items.len() > ITEMS_IN_TURNS => lanes.run(cache, numbers, items),
            _ => self.run_in_turns(cache, numbers, items),
        }
    }

    fn run_in_turns(&self, cache: &CacheLines, numbers: &[u32], items: &mut [Line]) {
        let mut lines = [&cache[0]; MAX_ITEMS_AT_ONCE];
        for (line, &number) in lines.iter_mut().zip(numbers) {
            *line = prefetch(cache, number.into());
        }
        // A prefetch that misses the TLB stalls the core. Side by side, two stall it only once.
        let turn_len = if items.len() >= ITEMS_IN_TURNS { 2 } else { 1 };
        for round in self.rounds.iter() {
            // SAFETY: `emit_round` wrote a whole function of this type there.
            let function = unsafe { mem::transmute::<*const u8, Function>(round.code) };
            for (items, lines) in items.chunks_mut(turn_len).zip(lines.chunks_mut(turn_len)) {
                for (registers, line) in items.iter_mut().zip(&*lines) {
                    // SAFETY: it touches only the two lines that it is given.
                    unsafe { function(registers, line) };
                }
                let Some(register) = round.address_register else { continue };
                for (registers, line) in items.iter().zip(lines) {
                    *line = prefetch(cache, registers[register]);
                }
            }
        }
    }
}

fn emit_round(code: &mut Assembler, program: &Program) {
    emit!(code; push r12; push r13; push r14; push r15);
    for i in 0..8 {
        emit!(code; mov Rq(host(i)), [BYTE rdi + 8 * i as i8]);
    }
    for &instruction in &program.instructions {
        emit_arithmetic(code, instruction);
    }
    for i in 0..8 {
        emit!(code
            ; xor Rq(host(i)), [BYTE rsi + 8 * i as i8]
            ; mov [BYTE rdi + 8 * i as i8], Rq(host(i))
        );
    }
    emit!(code; pop r15; pop r14; pop r13; pop r12; ret);
}
