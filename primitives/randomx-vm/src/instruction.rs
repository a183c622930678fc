//! The virtual machine's instructions, and how they are decoded (chapter 5).

use crate::arithmetic::{Arithmetic, Operand, Operation, R5, Register};

/// The scratchpad's levels, as masks of an aligned byte address (4.2).
const L1: u32 = (16 << 10) - 8;
const L2: u32 = (256 << 10) - 8;
const L3: u32 = (2 << 20) - 8;

/// The address of 8 bytes in the scratchpad: `(base + offset) & mask`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Option<Register>,
    pub offset: i32,
    pub mask: u32,
}

/// What is added to a group F register, or subtracted from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    GroupA(Register),
    Memory(Address),
}

/// A decoded instruction. Fields named `f`, `e` and `a` are registers of those groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Arithmetic(Arithmetic),
    WithMemory {
        operation: Operation,
        dst: Register,
        src: Address,
    },
    Swap(Register, Register),
    SwapHalvesOfF {
        f: Register,
    },
    SwapHalvesOfE {
        e: Register,
    },
    FloatAdd {
        f: Register,
        term: Term,
    },
    FloatSubtract {
        f: Register,
        term: Term,
    },
    FloatScale {
        f: Register,
    },
    FloatMultiply {
        e: Register,
        a: Register,
    },
    FloatDivide {
        e: Register,
        divisor: Address,
    },
    FloatSquareRoot {
        e: Register,
    },
    /// Adds `constant` to `dst`, and goes back to `target` if no bit of `mask` is then set.
    Branch {
        dst: Register,
        constant: i32,
        mask: u32,
        target: usize,
    },
    SetRounding {
        src: Register,
        rotation: u8,
    },
    Store {
        dst: Address,
        src: Register,
    },
    Nothing,
}

/// Decodes a program. Any word is an instruction.
pub fn decode(words: &[u64]) -> Vec<Instruction> {
    // For each register, the instruction after the last one that changed it (5.4.2).
    let mut targets = [0; 8];
    let decode_next = |(index, &word): (usize, &u64)| {
        let instruction = Fields::of(word).decode(&targets);
        let mut mark = |register: Register| targets[usize::from(register)] = index + 1;
        match instruction {
            Instruction::Arithmetic(arithmetic) => mark(arithmetic.dst()),
            Instruction::WithMemory { dst, .. } => mark(dst),
            Instruction::Swap(first, second) => [first, second].into_iter().for_each(mark),
            Instruction::Branch { .. } => (0..8).for_each(mark),
            _ => {}
        }
        instruction
    };
    words.iter().enumerate().map(decode_next).collect()
}

/// The parts of an instruction word (5.1).
#[derive(Clone, Copy)]
struct Fields {
    opcode: u8,
    dst: Register,
    src: Register,
    mem: u8,
    shift: u8,
    cond: u8,
    immediate: i32,
}

impl Fields {
    fn of(word: u64) -> Self {
        let [opcode, dst, src, modifier, ..] = word.to_le_bytes();
        Self {
            opcode,
            dst: dst % 8,
            src: src % 8,
            mem: modifier % 4,
            shift: (modifier >> 2) % 4,
            cond: modifier >> 4,
            immediate: (word >> 32) as i32,
        }
    }

    /// The ranges follow from the frequencies in tables 5.2.1 to 5.5.1.
    fn decode(self, targets: &[usize; 8]) -> Instruction {
        use {Instruction::*, Operation::*};
        let Self { dst, src, immediate, .. } = self;
        let register = Operand::Register(src);
        let register_or_immediate =
            if src == dst { Operand::sign_extended(immediate) } else { register };
        let (f, e, a) = (dst % 4, dst % 4, src % 4);

        match self.opcode {
            0..16 => self.add_shifted(),
            16..23 => self.with_memory(Add),
            23..39 => self.binary(Subtract, register_or_immediate),
            39..46 => self.with_memory(Subtract),
            46..62 => self.binary(Multiply, register_or_immediate),
            62..66 => self.with_memory(Multiply),
            66..70 => self.binary(MultiplyHigh, register),
            70 => self.with_memory(MultiplyHigh),
            71..75 => self.binary(MultiplyHighSigned, register),
            75 => self.with_memory(MultiplyHighSigned),
            76..84 => match Operand::reciprocal(immediate as u32) {
                Some(reciprocal) => self.binary(Multiply, reciprocal),
                None => Nothing,
            },
            84..86 => self.binary(Multiply, Operand::sign_extended(-1)),
            86..101 => self.binary(Xor, register_or_immediate),
            101..106 => self.with_memory(Xor),
            106..114 => self.binary(RotateRight, register_or_immediate),
            114..116 => self.binary(RotateLeft, register_or_immediate),
            116..120 if src == dst => Nothing,
            116..120 => Swap(dst, src),
            120..124 if dst < 4 => SwapHalvesOfF { f },
            120..124 => SwapHalvesOfE { e },
            124..140 => FloatAdd { f, term: Term::GroupA(a) },
            140..145 => FloatAdd { f, term: Term::Memory(self.address(src)) },
            145..161 => FloatSubtract { f, term: Term::GroupA(a) },
            161..166 => FloatSubtract { f, term: Term::Memory(self.address(src)) },
            166..172 => FloatScale { f },
            172..204 => FloatMultiply { e, a },
            204..208 => FloatDivide { e, divisor: self.address(src) },
            208..214 => FloatSquareRoot { e },
            214..239 => self.branch(targets[usize::from(dst)]),
            239 => SetRounding { src, rotation: immediate as u8 % 64 },
            240.. if self.cond >= 14 => {
                Store { dst: Address { mask: L3, ..self.address(dst) }, src }
            }
            240.. => Store { dst: self.address(dst), src },
        }
    }

    fn binary(self, operation: Operation, src: Operand) -> Instruction {
        Instruction::Arithmetic(Arithmetic::Binary { operation, dst: self.dst, src })
    }

    fn add_shifted(self) -> Instruction {
        let Self { dst, src, shift, .. } = self;
        let constant = if dst == R5 { self.immediate } else { 0 };
        Instruction::Arithmetic(Arithmetic::AddShifted { dst, src, shift, constant })
    }

    fn with_memory(self, operation: Operation) -> Instruction {
        let src = if self.src == self.dst {
            Address { base: None, offset: self.immediate, mask: L3 }
        } else {
            self.address(self.src)
        };
        Instruction::WithMemory { operation, dst: self.dst, src }
    }

    fn address(self, base: Register) -> Address {
        let mask = if self.mem == 0 { L2 } else { L1 };
        Address { base: Some(base), offset: self.immediate, mask }
    }

    fn branch(self, target: usize) -> Instruction {
        let lowest_bit = self.cond + 8;
        // With these two bits fixed, a branch is never taken three times running.
        let constant = (self.immediate | (1 << lowest_bit)) & !(1 << (lowest_bit - 1));
        Instruction::Branch { dst: self.dst, constant, mask: 0xff << lowest_bit, target }
    }
}
