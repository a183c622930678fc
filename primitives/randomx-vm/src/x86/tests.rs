//! Compiled code against the interpreter.

use super::{CompiledProgram, CompiledRounds};
use crate::{
    Line, Options, Version,
    arithmetic::{Arithmetic, Operand, Operation, R5},
    instruction::Instruction,
    interpreter::Interpreter,
    item::{CACHE_LINES, CacheLines, MAX_ITEMS_AT_ONCE, run_rounds},
    pages::Pages,
    program::{Program, Reads},
    registers::{Registers, SCRATCHPAD_LINES, Scratchpad},
    superscalar,
};
use assay_cpu::{Cap, Cpu};
use assay_testing::{avx2_test, avx512_test};
use fastrand::Rng;
use std::{array, hint::black_box};

const VERSIONS: [Version; 2] = [Version::V1, Version::V2];

const EDGE_IMMEDIATES: [u32; 14] =
    [0, 1, 2, 3, 63, 64, 127, 128, 1 << 16, 0x7fff_ffff, 0x8000_0000, 0x8000_0001, !0x7f, !0];

const EDGE_VALUES: [u64; 12] = [
    0,
    1,
    63,
    64,
    0x7fff_ffff,
    0x8000_0000,
    0xffff_ffff,
    1 << 32,
    0x8000_0000_8000_0000,
    i64::MAX as u64,
    1 << 63,
    !0,
];

/// The first opcode of each of the 29 instructions.
const OPCODES: [u8; 29] = [
    0, 16, 23, 39, 46, 62, 66, 70, 71, 75, 76, 84, 86, 101, 106, 114, 116, 120, 124, 140, 145, 161,
    166, 172, 204, 208, 214, 239, 240,
];
const IMUL_RCP: u8 = 76;
const ISWAP_R: u8 = 116;
const FADD_M: u8 = 140;
const FSUB_M: u8 = 161;
const FSCAL_R: u8 = 166;
const FMUL_R: u8 = 172;
const FDIV_M: u8 = 204;
const FSQRT_R: u8 = 208;
const CBRANCH: u8 = 214;
const ISTORE: u8 = 240;

fn word(opcode: u8, dst: u8, src: u8, modifier: u8, immediate: u32) -> u64 {
    u64::from(u32::from_le_bytes([opcode, dst, src, modifier])) | (u64::from(immediate) << 32)
}

/// Mostly a value at an edge.
fn edgy(rng: &mut Rng) -> u64 {
    if rng.u8(..4) == 0 { rng.u64(..) } else { rng.choice(EDGE_VALUES).unwrap() }
}

fn whole(lines: &mut [Line]) -> &mut Scratchpad {
    lines.try_into().unwrap()
}

/// An interpreter and a compiled program, each with its own copy of one scratchpad.
struct Pair {
    rng: Rng,
    interpreted: Vec<Line>,
    compiled: Vec<Line>,
    code: Option<CompiledProgram>,
}

impl Pair {
    fn new(seed: u64, fill: fn(&mut Rng) -> u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let lines: Vec<Line> =
            (0..SCRATCHPAD_LINES).map(|_| array::from_fn(|_| fill(&mut rng))).collect();
        Self { rng, interpreted: lines.clone(), compiled: lines, code: None }
    }

    fn program(&mut self, version: Version, instructions: &[u64]) -> Program {
        let configuration: [u64; 16] = array::from_fn(|_| self.rng.u64(..));
        let program = Program::decode(version, &[&configuration, instructions].concat());
        let old = self.code.take();
        self.code =
            CompiledProgram::new(Options::default(), &program, Reads::GivenItems, old).unwrap();
        program
    }

    /// Runs the first iteration with `r` in the registers, and then one more for each item.
    fn run(&mut self, program: &Program, fprc: u32, r: Line, items: &[Line]) -> Registers {
        let mut registers = Registers { fprc, ..Registers::default() };
        program.initialize(&mut registers);
        let first_line = registers.sp_addr0 as usize / 64 % SCRATCHPAD_LINES;
        self.interpreted[first_line] = r;
        self.compiled[first_line] = r;

        let mut expected = registers;
        let scratchpad = whole(&mut self.interpreted);
        Interpreter {
            cpu: Cpu::capped(Cap::Portable),
            program,
            registers: &mut expected,
            scratchpad,
        }
        .resume(items);
        self.code.as_ref().unwrap().resume(&mut registers, whole(&mut self.compiled), items);
        assert_eq!(registers, expected, "{:?} from {r:x?} in mode {fprc}", program.instructions);
        registers
    }

    fn assert_same_scratchpads(&self) {
        assert!(self.interpreted == self.compiled, "the scratchpads differ");
    }
}

avx2_test!(
    fn each_instruction_agrees_at_its_edges() {
        let mut pair = Pair::new(1, edgy);
        for opcode in OPCODES {
            for (dst, src) in (0..8).flat_map(|dst| (0..8).map(move |src| (dst, src))) {
                for immediate in EDGE_IMMEDIATES {
                    let version = pair.rng.choice(VERSIONS).unwrap();
                    let instruction = word(opcode, dst, src, pair.rng.u8(..), immediate);
                    let program = pair.program(version, &[instruction]);
                    for fprc in 0..4 {
                        let r = array::from_fn(|_| edgy(&mut pair.rng));
                        pair.run(&program, fprc, r, &[]);
                    }
                }
            }
            pair.assert_same_scratchpads();
        }
    }
);

avx2_test!(
    fn random_programs_agree() {
        let mut pair = Pair::new(2, |rng| rng.u64(..));
        for case in 0..600 {
            let version = VERSIONS[case % 2];
            let mut words: Vec<u64> = (0..384).map(|_| pair.rng.u64(..)).collect();
            // Random immediates hardly ever lie at an edge.
            for word in words.iter_mut().filter(|_| case % 3 == 0) {
                *word = (*word % (1 << 32))
                    | u64::from(pair.rng.choice(EDGE_IMMEDIATES).unwrap()) << 32;
            }
            let program = pair.program(version, &words);
            let items: [Line; 16] = array::from_fn(|_| array::from_fn(|_| pair.rng.u64(..)));
            pair.run(&program, case as u32 / 2 % 4, items[0], &items);
        }
        pair.assert_same_scratchpads();
    }
);

avx2_test!(
    fn a_branch_goes_back_to_the_last_change_of_its_register() {
        let mut pair = Pair::new(3, |rng| rng.u64(..));
        // Each run through the loop negates r1 once. From this value of r0, the branch is taken once.
        let (negate, taken_once) = (word(84, 1, 0, 0, 0), [0xff00, 1, 0xff00, 0, 0, 0, 0, 0]);
        let branch = word(CBRANCH, 0, 0, 0, 0);
        for (between, target) in [
            (word(IMUL_RCP, 0, 0, 0, 0), 0),
            (word(IMUL_RCP, 0, 0, 0, 1 << 31), 0),
            (word(ISWAP_R, 0, 0, 0, 0), 0),
            (word(ISTORE, 0, 0, 0, 0), 0),
            (word(ISWAP_R, 2, 0, 0, 0), 2),
            (word(106, 0, 0, 0, 0), 2),
            (word(CBRANCH, 3, 0, 0, 0), 2),
        ] {
            // The padding takes the jump past the reach of its short form, a byte or two at a time.
            for padding in 0..48 {
                let scales = vec![word(FSCAL_R, 0, 0, 0, 0); padding];
                let words = [&[negate, between], &scales[..], &[branch]].concat();
                let program = pair.program(Version::V1, &words);
                let last = program.instructions.last();
                assert!(
                    matches!(last, Some(&Instruction::Branch { target: t, .. }) if t == target)
                );
                let r = pair.run(&program, 0, taken_once, &[]).r;
                assert_eq!((r[0], r[1]), (0x1_0100, if target == 0 { 1 } else { !0 }));
            }
        }
    }
);

avx2_test!(
    fn overflows_and_zeros_agree_in_every_rounding_mode() {
        let mut pair = Pair::new(4, |rng| rng.choice([0, 0, 1, !0]).unwrap());
        let mut words = vec![word(FMUL_R, 0, 0, 0, 0); 200];
        words.extend([word(FDIV_M, 1, 0, 0, 0); 20]);
        words.extend([word(FSQRT_R, 0, 0, 0, 0), word(FDIV_M, 0, 0, 0, 0)]);
        let (mut infinities, mut negative_zeros) = (0, 0);
        for case in 0..400 {
            let sums = (0..8).map(|_| {
                let opcode = pair.rng.choice([FADD_M, FSUB_M, FSCAL_R]).unwrap();
                word(opcode, pair.rng.u8(..), 0, 0, pair.rng.u32(..))
            });
            let words: Vec<u64> = sums.chain(words.iter().copied()).collect();
            let program = pair.program(Version::V1, &words);
            let registers = pair.run(&program, case % 4, Line::default(), &[]);
            infinities += usize::from(registers.e[0][0] == f64::INFINITY.to_bits());
            negative_zeros += usize::from(registers.f[0][0] == 1 << 63);
        }
        assert!(infinities > 0 && negative_zeros > 0);
    }
);

avx2_test!(
    fn the_callers_rounding_mode_is_restored() {
        let mut pair = Pair::new(5, |rng| rng.u64(..));
        let program = pair.program(Version::V1, &[word(239, 0, 0, 0, 0)]);
        for mode in 0..4 {
            assert_eq!(pair.run(&program, 0, [mode; 8], &[]).fprc, mode as u32);
            let third = black_box(1f64) / black_box(3.0);
            let tenth = black_box(1f64) / black_box(10.0);
            assert_eq!((third, tenth), (1.0 / 3.0, 0.1));
        }
    }
);

/// Any instruction that SuperscalarHash has, with no regard for its generator's rules.
fn any_arithmetic(rng: &mut Rng) -> Arithmetic {
    use Operation::*;
    let (dst, src) = (rng.u8(..8), rng.u8(..8));
    if rng.u8(..8) == 0 && dst != R5 {
        return Arithmetic::AddShifted { dst, src, shift: rng.u8(..4), constant: 0 };
    }
    let operations =
        [Add, Subtract, Multiply, MultiplyHigh, MultiplyHighSigned, Xor, RotateRight, RotateLeft];
    let immediate = Operand::sign_extended(rng.choice(EDGE_IMMEDIATES).unwrap() as i32);
    let src =
        rng.choice([Operand::Register(src), Operand::Constant(edgy(&mut rng.clone())), immediate]);
    Arithmetic::Binary { operation: rng.choice(operations).unwrap(), dst, src: src.unwrap() }
}

fn items_agree(cap: Cap) {
    let mut rng = Rng::with_seed(6);
    let mut pages = Pages::new(CACHE_LINES, true).unwrap();
    pages.as_flattened_mut().fill_with(|| rng.u64(..));
    let cache: &CacheLines = (*pages).try_into().unwrap();
    let options = Options { cpu: Cpu::capped(cap), ..Options::default() };

    for case in 0..2000usize {
        // The first round of a short program meets the values at the edges.
        let programs = match case % 50 {
            0 => superscalar::generate(&case.to_le_bytes()),
            _ => array::from_fn(|_| {
                superscalar::Program::new(vec![any_arithmetic(&mut rng), any_arithmetic(&mut rng)])
            }),
        };
        let count = rng.usize(1..=MAX_ITEMS_AT_ONCE);
        let numbers: Vec<u32> = (0..count).map(|_| rng.u32(..)).collect();
        let mut items: Vec<Line> = (0..count).map(|_| array::from_fn(|_| edgy(&mut rng))).collect();

        let mut expected = items.clone();
        for (registers, &number) in expected.iter_mut().zip(&numbers) {
            run_rounds(&programs, cache, number, registers);
        }
        CompiledRounds::new(options, &programs).unwrap().unwrap().run(cache, &numbers, &mut items);
        assert_eq!(items, expected, "case {case}");
    }
}

avx2_test!(
    fn items_in_turns_agree() {
        items_agree(Cap::Avx2);
    }
);

avx512_test!(
    fn items_in_lanes_agree() {
        items_agree(Cap::Avx512);
    }
);
