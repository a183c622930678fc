//! A program and its loop as one function, which does what the interpreter does.
//!
//! | Register | Holds |
//! | --- | --- |
//! | `rdi`, `rsi` | the first two arguments: the [`Registers`], and the scratchpad |
//! | `rbx`, `rbp` | the other two: the items or the dataset, and how many items are left |
//! | `r8` to `r15` | group R |
//! | `xmm0` to `xmm11` | groups F, E and A |
//! | `xmm13` to `xmm15` | the bits that group E keeps, those that it sets, and those of `FSCAL_R` |
//! | `rax`, `rcx`, `rdx`, `xmm12` | temporary values |
//!
//! Every address in the scratchpad or the dataset is masked just before its use, or before it is stored.

use super::{
    Assembler,
    arithmetic::{RCX, emit_arithmetic, emit_operation, host},
    emit, finish,
};
use crate::{
    Version,
    arithmetic::{Operation, Register},
    instruction::{Address, Instruction, Term},
    item::BASE_ITEMS,
    program::{ITERATIONS, Program, Reads},
    registers::{GROUP_E_KEPT_BITS, Registers, SCALE_BITS, SCRATCHPAD_LINE_MASK},
};
use dynasmrt::DynasmApi;
use std::mem::offset_of;

const R: i32 = offset_of!(Registers, r) as i32;
const F: i32 = offset_of!(Registers, f) as i32;
const MT: i32 = offset_of!(Registers, mt) as i32;
const MA: i32 = offset_of!(Registers, ma) as i32;
const MX: i32 = offset_of!(Registers, mx) as i32;
const SP_ADDR0: i32 = offset_of!(Registers, sp_addr0) as i32;
const SP_ADDR1: i32 = offset_of!(Registers, sp_addr1) as i32;
const FPRC: i32 = offset_of!(Registers, fprc) as i32;
const IC: i32 = offset_of!(Registers, ic) as i32;
// Groups F, E and A are loaded as one run.
const _: () = assert!(offset_of!(Registers, e) as i32 == F + 64);
const _: () = assert!(offset_of!(Registers, a) as i32 == F + 128);

const LINE_MASK: i32 = SCRATCHPAD_LINE_MASK as i32;
const DATASET_MASK: i32 = ((BASE_ITEMS - 1) * 64) as i32;
const TEMPORARY: u8 = 12;

/// The control word of SSE with exceptions masked, and subnormals flushed. The flag for an inexact
/// result is set from the start, since setting it later is slow.
const MXCSR: u32 = 0x9fe0;

fn group_e(register: Register) -> u8 {
    4 + register
}

fn group_a(register: Register) -> u8 {
    8 + register
}

pub fn assemble(program: &Program, reads: Reads) -> Vec<u8> {
    let mut assembler = Assembler::new_with_capacity(0, 8 << 10, 0, 8, 0, 16, 0);
    let code = &mut assembler;
    emit_entry(code);
    emit!(code
        ; cmp DWORD [rdi + IC], ITERATIONS as i32
        ; je ->begin_iteration
        ; jmp ->wait_for_item
        ; .align 64
        ; ->end_iteration:
    );
    emit_reading_item(code, reads);
    emit_stores(code, program.version);
    emit!(code; cmp DWORD [rdi + IC], 0; je ->leave; ->begin_iteration:);
    emit_loads(code, program);
    emit_instructions(code, program);
    emit_next_address(code, program, reads);
    emit!(code; ->wait_for_item:);
    match reads {
        Reads::GivenItems => emit!(code; test rbp, rbp; jnz ->end_iteration),
        Reads::Dataset => emit!(code; jmp ->end_iteration),
    }
    emit!(code; ->leave:);
    emit_exit(code);
    emit_constants(code, program);
    finish(assembler)
}

fn emit_entry(code: &mut Assembler) {
    emit!(code
        ; push rbx; push rbp; push r12; push r13; push r14; push r15
        ; mov rbx, rdx
        ; mov rbp, rcx
        // The caller's control word, and beside it one for each rounding mode.
        ; sub rsp, 24
        ; stmxcsr [rsp + 16]
    );
    for mode in 0..4 {
        emit!(code; mov DWORD [rsp + 4 * mode], MXCSR as i32 | (mode << 13));
    }
    emit!(code
        ; mov eax, [rdi + FPRC]
        ; and eax, 3
        ; ldmxcsr [rsp + rax * 4]
        ; movapd xmm13, [->group_e_kept_bits]
        ; movapd xmm14, [->group_e_bits]
        ; movapd xmm15, [->scale_bits]
    );
    for i in 0..8 {
        emit!(code; mov Rq(host(i)), [rdi + R + 8 * i32::from(i)]);
    }
    for i in 0..12u8 {
        emit!(code; movapd Rx(i), [rdi + F + 16 * i32::from(i)]);
    }
}

fn emit_exit(code: &mut Assembler) {
    for i in 0..8 {
        emit!(code
            ; mov [rdi + R + 8 * i32::from(i)], Rq(host(i))
            ; movapd [rdi + F + 16 * i32::from(i)], Rx(i)
        );
    }
    emit!(code
        ; ldmxcsr [rsp + 16]
        ; add rsp, 24
        ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
        ; ret
    );
}

fn emit_constants(code: &mut Assembler, program: &Program) {
    emit!(code; .align 16; ->group_e_kept_bits:);
    code.extend(bytemuck::bytes_of(&[GROUP_E_KEPT_BITS; 2]));
    emit!(code; ->group_e_bits:);
    code.extend(bytemuck::bytes_of(&program.group_e_bits));
    emit!(code; ->scale_bits:);
    code.extend(bytemuck::bytes_of(&[SCALE_BITS; 2]));
}

/// Steps 1 to 3 of 4.6.2.
fn emit_loads(code: &mut Assembler, program: &Program) {
    let [read0, read1, ..] = program.read_registers.map(host);
    emit!(code
        ; mov rax, Rq(read0)
        ; xor rax, Rq(read1)
        ; mov rdx, rax
        ; shr rdx, 32
        ; xor eax, [rdi + SP_ADDR0]
        ; xor edx, [rdi + SP_ADDR1]
        ; and eax, LINE_MASK
        ; and edx, LINE_MASK
        ; mov [rdi + SP_ADDR0], eax
        ; mov [rdi + SP_ADDR1], edx
    );
    for i in 0..8 {
        emit!(code; xor Rq(host(i)), [BYTE rsi + rax + 8 * i as i8]);
    }
    for i in 0..8u8 {
        emit!(code; cvtdq2pd Rx(i), QWORD [BYTE rsi + rdx + 8 * i as i8]);
    }
    for e in (0..4).map(group_e) {
        emit!(code; andps Rx(e), xmm13; orps Rx(e), xmm14);
    }
}

/// Steps 5, 6, 8 and 13.
fn emit_next_address(code: &mut Assembler, program: &Program, reads: Reads) {
    let [.., read2, read3] = program.read_registers.map(host);
    // The register that is changed goes to `eax`, and the other to `ecx`. They are stored crosswise.
    let (changed, other) = match program.version {
        Version::V1 => (MX, MA),
        Version::V2 => (MA, MX),
    };
    emit!(code
        ; mov edx, [rdi + MA]
        ; mov eax, [rdi + changed]
        ; mov ecx, [rdi + other]
        ; xor eax, Rd(read2)
        ; xor eax, Rd(read3)
        ; mov [rdi + MT], edx
        ; mov [rdi + other], eax
        ; mov [rdi + changed], ecx
        ; dec DWORD [rdi + IC]
    );
    if reads == Reads::Dataset {
        emit!(code; and eax, DATASET_MASK; prefetchnta [rbx + rax]);
    }
}

/// Step 7.
fn emit_reading_item(code: &mut Assembler, reads: Reads) {
    match reads {
        Reads::GivenItems => emit!(code; mov rax, rbx; add rbx, 64; dec rbp),
        Reads::Dataset => emit!(code; mov eax, [rdi + MT]; and eax, DATASET_MASK; add rax, rbx),
    }
    for i in 0..8 {
        emit!(code; xor Rq(host(i)), [BYTE rax + 8 * i as i8]);
    }
}

/// Steps 9 to 12.
fn emit_stores(code: &mut Assembler, version: Version) {
    emit!(code
        ; mov eax, [rdi + SP_ADDR0]
        ; mov edx, [rdi + SP_ADDR1]
        ; and eax, LINE_MASK
        ; and edx, LINE_MASK
    );
    for i in 0..8 {
        emit!(code; mov [BYTE rsi + rdx + 8 * i as i8], Rq(host(i)));
    }
    for i in 0..4 {
        let e = group_e(i);
        match version {
            Version::V1 => emit!(code; xorps Rx(i), Rx(e)),
            Version::V2 => emit!(code
                ; aesenc xmm0, Rx(e)
                ; aesdec xmm1, Rx(e)
                ; aesenc xmm2, Rx(e)
                ; aesdec xmm3, Rx(e)
            ),
        }
    }
    for i in 0..4u8 {
        emit!(code; movups [BYTE rsi + rax + 16 * i as i8], Rx(i));
    }
    emit!(code; mov DWORD [rdi + SP_ADDR0], 0; mov DWORD [rdi + SP_ADDR1], 0);
}

/// Step 4.
fn emit_instructions(code: &mut Assembler, program: &Program) {
    let mut starts = Vec::with_capacity(program.instructions.len());
    for &instruction in &program.instructions {
        starts.push(code.offset().0);
        emit_instruction(code, instruction, program.version, &starts);
    }
}

/// `starts` has the offset of each instruction up to this one.
fn emit_instruction(
    code: &mut Assembler,
    instruction: Instruction,
    version: Version,
    starts: &[usize],
) {
    match instruction {
        Instruction::Arithmetic(arithmetic) => emit_arithmetic(code, arithmetic),
        Instruction::WithMemory { operation, dst, src } => {
            emit_address(code, src);
            emit_with_memory(code, operation, host(dst));
        }
        Instruction::Swap(first, second) => emit!(code; xchg Rq(host(first)), Rq(host(second))),
        Instruction::SwapHalvesOfF { f } => emit!(code; shufpd Rx(f), Rx(f), 1),
        Instruction::SwapHalvesOfE { e } => emit!(code; shufpd Rx(group_e(e)), Rx(group_e(e)), 1),
        Instruction::FloatAdd { f, term } => {
            let term = emit_term(code, term);
            emit!(code; addpd Rx(f), Rx(term));
        }
        Instruction::FloatSubtract { f, term } => {
            let term = emit_term(code, term);
            emit!(code; subpd Rx(f), Rx(term));
        }
        Instruction::FloatScale { f } => emit!(code; xorps Rx(f), xmm15),
        Instruction::FloatMultiply { e, a } => emit!(code; mulpd Rx(group_e(e)), Rx(group_a(a))),
        Instruction::FloatDivide { e, divisor } => {
            emit_term(code, Term::Memory(divisor));
            emit!(code; andps xmm12, xmm13; orps xmm12, xmm14; divpd Rx(group_e(e)), xmm12);
        }
        Instruction::FloatSquareRoot { e } => emit!(code; sqrtpd Rx(group_e(e)), Rx(group_e(e))),
        Instruction::Branch { dst, constant, mask, target } => {
            emit!(code; add Rq(host(dst)), DWORD constant; test Rd(host(dst)), mask as i32);
            emit_jump_back_if_zero(code, starts[target]);
        }
        Instruction::SetRounding { src, rotation } => {
            emit_set_rounding(code, src, rotation, version)
        }
        Instruction::Store { dst, src } => {
            emit_address(code, dst);
            emit!(code; mov [rsi + rax], Rq(host(src)));
        }
        Instruction::Nothing => {}
    }
}

/// Leaves the address in `rax`.
fn emit_address(code: &mut Assembler, Address { base, offset, mask }: Address) {
    match base {
        Some(base) => emit!(code; lea eax, [Rq(host(base)) + offset]; and eax, mask as i32),
        None => emit!(code; mov eax, offset & mask as i32),
    }
}

/// The operand's address is in `rax`. With fewer instructions, the processor runs further ahead of a missing item.
fn emit_with_memory(code: &mut Assembler, operation: Operation, dst: u8) {
    match operation {
        Operation::Add => emit!(code; add Rq(dst), [rsi + rax]),
        Operation::Subtract => emit!(code; sub Rq(dst), [rsi + rax]),
        Operation::Multiply => emit!(code; imul Rq(dst), [rsi + rax]),
        Operation::Xor => emit!(code; xor Rq(dst), [rsi + rax]),
        _ => {
            emit!(code; mov rcx, [rsi + rax]);
            emit_operation(code, operation, dst, RCX);
        }
    }
}

/// Returns the register that then holds the term.
fn emit_term(code: &mut Assembler, term: Term) -> u8 {
    match term {
        Term::GroupA(a) => group_a(a),
        Term::Memory(address) => {
            emit_address(code, address);
            emit!(code; cvtdq2pd xmm12, QWORD [rsi + rax]);
            TEMPORARY
        }
    }
}

/// The target is known, so this needs no label, and most such jumps fit the short form.
fn emit_jump_back_if_zero(code: &mut Assembler, target: usize) {
    const SHORT_JZ: u8 = 0x74;
    const NEAR_JZ: [u8; 2] = [0x0f, 0x84];
    let distance = target as i32 - code.offset().0 as i32;
    if let Ok(short) = i8::try_from(distance - 2) {
        code.extend([SHORT_JZ, short as u8]);
    } else {
        code.extend(NEAR_JZ);
        code.extend((distance - 6).to_le_bytes());
    }
}

fn emit_set_rounding(code: &mut Assembler, src: Register, rotation: u8, version: Version) {
    emit!(code; mov rax, Rq(host(src)); ror rax, BYTE rotation as i8);
    if version == Version::V2 {
        emit!(code; test al, 0b11_1100; jnz BYTE >unchanged);
    }
    emit!(code
        ; and eax, 3
        ; mov [rdi + FPRC], eax
        ; ldmxcsr [rsp + rax * 4]
        ; unchanged:
    );
}
