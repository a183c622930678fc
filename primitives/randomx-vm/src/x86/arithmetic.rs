//! Integer arithmetic, with `r0` to `r7` held in `r8` to `r15`. It overwrites `rax`, `rcx` and `rdx`.

use super::{Assembler, emit};
use crate::arithmetic::{Arithmetic, Operand, Operation, Register};

pub const RCX: u8 = 1;

/// The processor's register that holds `register`.
pub fn host(register: Register) -> u8 {
    8 + register
}

pub fn emit_arithmetic(code: &mut Assembler, arithmetic: Arithmetic) {
    match arithmetic {
        Arithmetic::Binary { operation, dst, src: Operand::Register(src) } => {
            emit_operation(code, operation, host(dst), host(src));
        }
        Arithmetic::Binary { operation, dst, src: Operand::Constant(constant) } => {
            emit_with_constant(code, operation, host(dst), constant as i64);
        }
        Arithmetic::AddShifted { dst, src, shift, constant } => {
            emit_add_shifted(code, dst, src, shift, constant);
        }
    }
}

/// `dst` and `src` are the processor's registers.
pub fn emit_operation(code: &mut Assembler, operation: Operation, dst: u8, src: u8) {
    match operation {
        Operation::Add => emit!(code; add Rq(dst), Rq(src)),
        Operation::Subtract => emit!(code; sub Rq(dst), Rq(src)),
        Operation::Multiply => emit!(code; imul Rq(dst), Rq(src)),
        Operation::MultiplyHigh => emit!(code; mov rax, Rq(dst); mul Rq(src); mov Rq(dst), rdx),
        Operation::MultiplyHighSigned => {
            emit!(code; mov rax, Rq(dst); imul Rq(src); mov Rq(dst), rdx)
        }
        Operation::Xor => emit!(code; xor Rq(dst), Rq(src)),
        Operation::RotateRight => emit!(code; mov ecx, Rd(src); ror Rq(dst), cl),
        Operation::RotateLeft => emit!(code; mov ecx, Rd(src); rol Rq(dst), cl),
    }
}

fn emit_with_constant(code: &mut Assembler, operation: Operation, dst: u8, constant: i64) {
    let count = (constant & 63) as i8;
    match (operation, i32::try_from(constant)) {
        (Operation::Add, Ok(short)) => emit!(code; add Rq(dst), DWORD short),
        (Operation::Subtract, Ok(short)) => emit!(code; sub Rq(dst), DWORD short),
        (Operation::Multiply, Ok(-1)) => emit!(code; neg Rq(dst)),
        (Operation::Multiply, Ok(short)) => emit!(code; imul Rq(dst), Rq(dst), DWORD short),
        (Operation::Xor, Ok(short)) => emit!(code; xor Rq(dst), DWORD short),
        (Operation::RotateRight, _) => emit!(code; ror Rq(dst), BYTE count),
        (Operation::RotateLeft, _) => emit!(code; rol Rq(dst), BYTE count),
        _ => {
            emit!(code; mov rcx, QWORD constant);
            emit_operation(code, operation, dst, RCX);
        }
    }
}

/// `lea dst, [dst + src * 2^shift + constant]`
///
/// The assembler takes only a fixed scale, and returns a base that is chosen at run time a displacement,
/// which makes the instruction slower.
fn emit_add_shifted(code: &mut Assembler, dst: Register, src: Register, shift: u8, constant: i32) {
    const LEA_AMONG_R8_TO_R15: [u8; 2] = [0x4f, 0x8d];
    const INDEXED: u8 = 0b00_000_100;
    const WITH_DISPLACEMENT: u8 = 0b10_000_000;
    let scaled_index = (shift << 6) | (src << 3) | dst;
    code.extend(LEA_AMONG_R8_TO_R15);
    // As a base, `r13` has no encoding without a displacement.
    if constant == 0 && host(dst) != 13 {
        code.extend([INDEXED | (dst << 3), scaled_index]);
    } else {
        code.extend([WITH_DISPLACEMENT | INDEXED | (dst << 3), scaled_index]);
        code.extend(constant.to_le_bytes());
    }
}
