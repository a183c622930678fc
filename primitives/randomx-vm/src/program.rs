//! A program, and the configuration that comes with it (4.5).

use crate::{
    Line, Version, aes,
    arithmetic::Register,
    instruction::{self, Instruction},
    item::{BASE_ITEMS, EXTRA_ITEMS},
    registers::{Pair, Registers},
};
use assay_cpu::Cpu;
use bytemuck::cast;

/// How often a program's loop runs.
pub const ITERATIONS: u32 = 2048;

const CONFIGURATION_WORDS: usize = 16;

/// Where a running program gets its dataset items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// It stops, and is given them.
    GivenItems,
    Dataset,
}

pub struct Program {
    pub version: Version,
    pub instructions: Vec<Instruction>,
    /// The two registers that address the scratchpad, and the two that address the dataset.
    pub read_registers: [Register; 4],
    /// The first item of the part of the dataset that the program reads.
    pub first_item: u32,
    /// The bits that are set in every group E value that is read from memory.
    pub group_e_bits: Pair,
    /// The registers before the first iteration, but for the rounding mode.
    initial: Registers,
}

impl Program {
    pub fn generate(cpu: Cpu, version: Version, seed: Line) -> Self {
        let instructions = match version {
            Version::V1 => 256,
            Version::V2 => 384,
        };
        let mut lines = vec![Line::default(); (CONFIGURATION_WORDS + instructions) / 8];
        aes::fill_program(cpu, seed, &mut lines);
        Self::decode(version, lines.as_flattened())
    }

    /// Reads the configuration (table 4.5.1), and the instructions after it.
    pub fn decode(version: Version, words: &[u64]) -> Self {
        let (configuration, instructions) = words.split_at(CONFIGURATION_WORDS);
        let a: Line = std::array::from_fn(|half| group_a_value(configuration[half]));
        let ma = configuration[8] as u32;
        let mx = configuration[10] as u32;
        let read_register = |pair: u8| 2 * pair + (configuration[12] >> pair) as u8 % 2;
        Self {
            version,
            instructions: instruction::decode(instructions),
            read_registers: [0, 1, 2, 3].map(read_register),
            first_item: (configuration[13] % (u64::from(EXTRA_ITEMS) + 1)) as u32,
            group_e_bits: [configuration[14], configuration[15]].map(group_e_bits),
            initial: Registers {
                a: cast(a),
                ma,
                mx,
                sp_addr0: mx,
                sp_addr1: ma,
                ic: ITERATIONS,
                ..Registers::default()
            },
        }
    }

    /// Readies `registers` for the first iteration (4.6.1). The rounding mode carries over.
    pub fn initialize(&self, registers: &mut Registers) {
        *registers = Registers { fprc: registers.fprc, ..self.initial };
    }

    /// The number of the dataset item that a memory register points to.
    pub fn item_at(&self, address: u32) -> u32 {
        self.first_item + address / 64 % BASE_ITEMS
    }
}

/// A number from 1 to 2^32 (4.5.2).
fn group_a_value(word: u64) -> u64 {
    let exponent = 1023 + (word >> 59);
    let fraction = word % (1 << 52);
    (exponent << 52) | fraction
}

/// The top seven bits of the exponent, and the lowest 22 of the fraction (4.3.2 and 4.5.6).
fn group_e_bits(word: u64) -> u64 {
    let exponent = 0b011_0000_0000 | ((word >> 60) << 4);
    let fraction = word % (1 << 22);
    (exponent << 52) | fraction
}
