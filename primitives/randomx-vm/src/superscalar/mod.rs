//! SuperscalarHash: the programs that a key chooses (chapter 6).

mod draft;
mod generator;
mod ports;
mod random;

use crate::{Line, arithmetic::Arithmetic};
use generator::Generator;
use random::Random;
use std::array;

pub struct Program {
    pub instructions: Vec<Arithmetic>,
    /// The register that chooses the next line of the cache.
    pub address_register: usize,
}

impl Program {
    pub fn new(instructions: Vec<Arithmetic>) -> Self {
        let mut depths = [0; 8];
        for instruction in &instructions {
            let dst = usize::from(instruction.dst());
            let src = instruction.src().map_or(dst, usize::from);
            depths[dst] = depths[dst].max(depths[src]) + 1;
        }
        // The first of those with the longest chain of dependencies.
        let address_register = (0..8).rev().max_by_key(|&register| depths[register]);
        Self { instructions, address_register: address_register.expect("there are registers") }
    }

    pub fn execute(&self, registers: &mut Line) {
        for instruction in &self.instructions {
            instruction.execute(registers);
        }
    }
}

/// The first `N` programs of `key`.
pub fn generate<const N: usize>(key: &[u8]) -> [Program; N] {
    let mut random = Random::new(key);
    array::from_fn(|_| Program::new(Generator::new(&mut random).generate()))
}
