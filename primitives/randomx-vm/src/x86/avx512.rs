//! A SuperscalarHash program on eight items at once, with `r0` to `r7` held in `zmm0` to `zmm7`.
//!
//! The assembler has no AVX-512, so its few instructions are encoded here. See "Intel AVX-512 Encoding"
//! in volume 2, chapter 2, of the Intel 64 and IA-32 Architectures Software Developer's Manual.

use super::{Assembler, emit};
use crate::{
    arithmetic::{Arithmetic, Operand, Operation},
    superscalar::Program,
};

/// One of `zmm0` to `zmm15`.
type Vector = u8;

const OPERAND: Vector = 8;
const LOW_HALVES: Vector = 9;
const TEMPORARIES: [Vector; 5] = [10, 11, 12, 13, 14];

/// An opcode's map (1 for `0F`, 2 for `0F 38`) and its byte. All have the prefix `66` and 64-bit lanes.
type Opcode = (u8, u8);
const VMOVDQA64_LOAD: Opcode = (1, 0x6f);
const VMOVDQA64_STORE: Opcode = (1, 0x7f);
const VPADDQ: Opcode = (1, 0xd4);
const VPANDQ: Opcode = (1, 0xdb);
const VPBROADCASTQ: Opcode = (2, 0x7c);
const VPMULLQ: Opcode = (2, 0x40);
const VPMULUDQ: Opcode = (1, 0xf4);
const VPROLVQ: Opcode = (2, 0x15);
const VPRORVQ: Opcode = (2, 0x14);
const VPSUBQ: Opcode = (1, 0xfb);
const VPXORQ: Opcode = (1, 0xef);

/// An opcode that takes a count, and the digit that extends it.
type Shift = (Opcode, u8);
const VPRORQ: Shift = ((1, 0x72), 0);
const VPSLLQ: Shift = ((1, 0x73), 6);
const VPSRAQ: Shift = ((1, 0x72), 4);
const VPSRLQ: Shift = ((1, 0x73), 2);

/// Writes a function whose one argument points to the eight registers.
pub fn emit_program(code: &mut Assembler, program: &Program) {
    for register in 0..8 {
        emit_move(code, VMOVDQA64_LOAD, register);
    }
    emit_broadcast(code, LOW_HALVES, u32::MAX.into());
    for &instruction in &program.instructions {
        emit_arithmetic(code, instruction);
    }
    for register in 0..8 {
        emit_move(code, VMOVDQA64_STORE, register);
    }
    emit!(code; vzeroupper; ret);
}

fn emit_arithmetic(code: &mut Assembler, arithmetic: Arithmetic) {
    match arithmetic {
        Arithmetic::Binary { operation, dst, src: Operand::Register(src) } => {
            emit_operation(code, operation, dst, src);
        }
        Arithmetic::Binary {
            operation: Operation::RotateRight,
            dst,
            src: Operand::Constant(count),
        } => {
            emit_shift(code, VPRORQ, dst, dst, count as u8 % 64);
        }
        Arithmetic::Binary { operation, dst, src: Operand::Constant(constant) } => {
            emit_broadcast(code, OPERAND, constant);
            emit_operation(code, operation, dst, OPERAND);
        }
        Arithmetic::AddShifted { dst, src, shift, constant } => {
            assert_eq!(constant, 0, "SuperscalarHash shifts nothing into r5");
            emit_shift(code, VPSLLQ, OPERAND, src, shift);
            emit_vector(code, VPADDQ, dst, dst, OPERAND);
        }
    }
}

fn emit_operation(code: &mut Assembler, operation: Operation, dst: Vector, src: Vector) {
    let opcode = match operation {
        Operation::Add => VPADDQ,
        Operation::Subtract => VPSUBQ,
        Operation::Multiply => VPMULLQ,
        Operation::Xor => VPXORQ,
        Operation::RotateRight => VPRORVQ,
        Operation::RotateLeft => VPROLVQ,
        Operation::MultiplyHigh => return emit_multiply_high(code, dst, src),
        Operation::MultiplyHighSigned => return emit_multiply_high_signed(code, dst, src),
    };
    emit_vector(code, opcode, dst, dst, src);
}

/// Long multiplication in halves of 32 bits. `a` receives the upper half of the product.
fn emit_multiply_high(code: &mut Assembler, a: Vector, b: Vector) {
    let [first, second, carry, top, _] = TEMPORARIES;
    emit_shift(code, VPSRLQ, first, a, 32);
    emit_shift(code, VPSRLQ, second, b, 32);
    emit_vector(code, VPMULUDQ, carry, a, b);
    emit_vector(code, VPMULUDQ, top, first, second);
    // The two middle products.
    emit_vector(code, VPMULUDQ, first, first, b);
    emit_vector(code, VPMULUDQ, second, second, a);

    // Neither of these sums can overflow.
    emit_shift(code, VPSRLQ, carry, carry, 32);
    emit_vector(code, VPADDQ, first, first, carry);
    emit_vector(code, VPANDQ, carry, first, LOW_HALVES);
    emit_vector(code, VPADDQ, second, second, carry);

    emit_shift(code, VPSRLQ, first, first, 32);
    emit_shift(code, VPSRLQ, second, second, 32);
    emit_vector(code, VPADDQ, top, top, first);
    emit_vector(code, VPADDQ, a, top, second);
}

/// The unsigned result, less each factor whose partner is negative.
fn emit_multiply_high_signed(code: &mut Assembler, a: Vector, b: Vector) {
    let [part, .., excess] = TEMPORARIES;
    emit_shift(code, VPSRAQ, excess, a, 63);
    emit_vector(code, VPANDQ, excess, excess, b);
    emit_shift(code, VPSRAQ, part, b, 63);
    emit_vector(code, VPANDQ, part, part, a);
    emit_vector(code, VPADDQ, excess, excess, part);
    emit_multiply_high(code, a, b);
    emit_vector(code, VPSUBQ, a, a, excess);
}

fn emit_broadcast(code: &mut Assembler, dst: Vector, constant: u64) {
    const RAX: u8 = 0;
    emit!(code; mov rax, QWORD constant as i64);
    emit_vector(code, VPBROADCASTQ, dst, 0, RAX);
}

fn emit_shift(code: &mut Assembler, (opcode, digit): Shift, dst: Vector, src: Vector, count: u8) {
    emit_vector(code, opcode, digit, dst, src);
    code.extend([count]);
}

/// Loads or stores `register` at `[rdi + 64 * register]`.
fn emit_move(code: &mut Assembler, opcode: Opcode, register: Vector) {
    const RDI: u8 = 7;
    const WITH_SHORT_DISPLACEMENT: u8 = 0b01;
    encode(code, opcode, WITH_SHORT_DISPLACEMENT, register, 0, RDI);
    // A short displacement counts in whole vectors.
    code.extend([register]);
}

fn emit_vector(code: &mut Assembler, opcode: Opcode, dst: Vector, first: Vector, second: Vector) {
    const AMONG_REGISTERS: u8 = 0b11;
    encode(code, opcode, AMONG_REGISTERS, dst, first, second);
}

/// The EVEX prefix, the opcode and the ModR/M byte. The arguments have the manual's names.
fn encode(code: &mut Assembler, (map, opcode): Opcode, mode: u8, reg: u8, vvvv: u8, rm: u8) {
    const EVEX: u8 = 0x62;
    const W1_PREFIX_66: u8 = 0b1000_0101;
    const UNMASKED_512_BITS: u8 = 0b0100_1000;
    // The prefix holds its parts of register numbers inverted.
    let upper_bits = !(((reg / 8) << 7) | ((rm / 8) << 5)) & 0xf0;
    let inverted_vvvv = (!vvvv & 0xf) << 3;
    let mod_rm = (mode << 6) | ((reg % 8) << 3) | (rm % 8);
    code.extend([
        EVEX,
        upper_bits | map,
        W1_PREFIX_66 | inverted_vvvv,
        UNMASKED_512_BITS,
        opcode,
        mod_rm,
    ]);
}
