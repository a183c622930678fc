//! The virtual machine's loop (4.6.2) and instructions (chapter 5), plainly.
//!
//! An iteration is cut in two where it needs its dataset item, so that the machine can wait there
//! while several items are computed at once.

use crate::{
    Line, Version, aes,
    arithmetic::Register,
    float::Rounding,
    instruction::{Address, Instruction, Term},
    program::{ITERATIONS, Program},
    registers::{GROUP_E_KEPT_BITS, Pair, Registers, SCALE_BITS, SCRATCHPAD_LINE_MASK, Scratchpad},
    xor_line,
};
use assay_cpu::Cpu;
use std::{array, mem};

pub struct Interpreter<'a> {
    pub cpu: Cpu,
    pub program: &'a Program,
    pub registers: &'a mut Registers,
    pub scratchpad: &'a mut Scratchpad,
}

impl Interpreter<'_> {
    /// Ends one iteration with each of `items`, and stops where the next item is needed.
    pub fn resume(&mut self, items: &[Line]) {
        if self.registers.ic == ITERATIONS {
            self.begin_iteration();
        }
        for item in items {
            self.end_iteration(item);
            if self.registers.ic == 0 {
                return;
            }
            self.begin_iteration();
        }
    }

    /// Steps 1 to 5, with 8 and 13, which do not depend on the item.
    fn begin_iteration(&mut self) {
        let [read0, read1, read2, read3] = self.program.read_registers;
        let mix = self.r(read0) ^ self.r(read1);
        let registers = &mut *self.registers;
        registers.sp_addr0 = (registers.sp_addr0 ^ mix as u32) & SCRATCHPAD_LINE_MASK;
        registers.sp_addr1 = (registers.sp_addr1 ^ (mix >> 32) as u32) & SCRATCHPAD_LINE_MASK;

        xor_line(&mut registers.r, &self.scratchpad[registers.sp_addr0 as usize / 64]);
        let line = self.scratchpad[registers.sp_addr1 as usize / 64];
        registers.f = array::from_fn(|i| to_group_f(line[i]));
        registers.e = array::from_fn(|i| to_group_e(line[4 + i], self.program));

        let mut next = 0;
        while let Some(&instruction) = self.program.instructions.get(next) {
            next = self.execute(instruction).unwrap_or(next + 1);
        }

        let mix = (self.r(read2) ^ self.r(read3)) as u32;
        let registers = &mut *self.registers;
        registers.mt = registers.ma;
        match self.program.version {
            Version::V1 => registers.mx ^= mix,
            Version::V2 => registers.ma ^= mix,
        }
        mem::swap(&mut registers.mx, &mut registers.ma);
        registers.ic -= 1;
    }

    /// Steps 7, and 9 to 12.
    fn end_iteration(&mut self, item: &Line) {
        let registers = &mut *self.registers;
        xor_line(&mut registers.r, item);
        self.scratchpad[registers.sp_addr1 as usize / 64] = registers.r;

        registers.f = match self.program.version {
            Version::V1 => array::from_fn(|i| xor_pair(registers.f[i], registers.e[i])),
            Version::V2 => aes::mix(self.cpu, registers.f, registers.e),
        };
        self.scratchpad[registers.sp_addr0 as usize / 64] = bytemuck::cast(registers.f);
        registers.sp_addr0 = 0;
        registers.sp_addr1 = 0;
    }

    /// Returns the target of a branch that is taken.
    fn execute(&mut self, instruction: Instruction) -> Option<usize> {
        let rounding = Rounding::from_register(self.registers.fprc);
        match instruction {
            Instruction::Arithmetic(arithmetic) => arithmetic.execute(&mut self.registers.r),
            Instruction::WithMemory { operation, dst, src } => {
                let operand = *self.word(src);
                *self.r_mut(dst) = operation.apply(self.r(dst), operand);
            }
            Instruction::Swap(first, second) => self.registers.r.swap(first.into(), second.into()),
            Instruction::SwapHalvesOfF { f } => self.f(f).reverse(),
            Instruction::SwapHalvesOfE { e } => self.e(e).reverse(),
            Instruction::FloatAdd { f, term } => {
                let term = self.term(term);
                combine(self.f(f), term, |a, b| rounding.add(a, b));
            }
            Instruction::FloatSubtract { f, term } => {
                let term = self.term(term);
                combine(self.f(f), term, |a, b| rounding.subtract(a, b));
            }
            Instruction::FloatScale { f } => *self.f(f) = xor_pair(*self.f(f), [SCALE_BITS; 2]),
            Instruction::FloatMultiply { e, a } => {
                let factor = self.registers.a[usize::from(a)];
                combine(self.e(e), factor, |a, b| rounding.multiply(a, b));
            }
            Instruction::FloatDivide { e, divisor } => {
                let divisor = to_group_e(*self.word(divisor), self.program);
                combine(self.e(e), divisor, |a, b| rounding.divide(a, b));
            }
            Instruction::FloatSquareRoot { e } => {
                for half in self.e(e) {
                    *half = rounding.square_root(f64::from_bits(*half)).to_bits();
                }
            }
            Instruction::Branch { dst, constant, mask, target } => {
                *self.r_mut(dst) = self.r(dst).wrapping_add_signed(constant.into());
                return (self.r(dst) & u64::from(mask) == 0).then_some(target);
            }
            Instruction::SetRounding { src, rotation } => {
                let bits = self.r(src).rotate_right(rotation.into()) as u32;
                if self.program.version == Version::V1 || bits & 0b11_1100 == 0 {
                    self.registers.fprc = bits % 4;
                }
            }
            Instruction::Store { dst, src } => *self.word(dst) = self.r(src),
            Instruction::Nothing => {}
        }
        None
    }

    fn r(&self, register: Register) -> u64 {
        self.registers.r[usize::from(register)]
    }

    fn r_mut(&mut self, register: Register) -> &mut u64 {
        &mut self.registers.r[usize::from(register)]
    }

    fn f(&mut self, register: Register) -> &mut Pair {
        &mut self.registers.f[usize::from(register)]
    }

    fn e(&mut self, register: Register) -> &mut Pair {
        &mut self.registers.e[usize::from(register)]
    }

    fn word(&mut self, address: Address) -> &mut u64 {
        let base = address.base.map_or(0, |base| self.r(base) as u32);
        let byte = base.wrapping_add_signed(address.offset) & address.mask;
        &mut self.scratchpad.as_flattened_mut()[byte as usize / 8]
    }

    fn term(&mut self, term: Term) -> Pair {
        match term {
            Term::GroupA(a) => self.registers.a[usize::from(a)],
            Term::Memory(address) => to_group_f(*self.word(address)),
        }
    }
}

/// Applies `operation` to each half.
fn combine(dst: &mut Pair, src: Pair, operation: impl Fn(f64, f64) -> f64) {
    for (dst, src) in dst.iter_mut().zip(src) {
        *dst = operation(f64::from_bits(*dst), f64::from_bits(src)).to_bits();
    }
}

fn xor_pair(a: Pair, b: Pair) -> Pair {
    [a[0] ^ b[0], a[1] ^ b[1]]
}

/// Two signed integers, as floating-point numbers (4.3.1).
fn to_group_f(word: u64) -> Pair {
    [word as i32, (word >> 32) as i32].map(|half| f64::from(half).to_bits())
}

/// Converts a word to a pair that is positive and small (4.3.2).
fn to_group_e(word: u64, program: &Program) -> Pair {
    let halves = to_group_f(word);
    array::from_fn(|i| (halves[i] & GROUP_E_KEPT_BITS) | program.group_e_bits[i])
}
