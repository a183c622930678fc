//! Stands in for the compiler on other processors than x86-64. Nothing is compiled, so its types have no values.

use crate::{
    Fault, Line, Options,
    item::{BaseItems, CacheLines, ROUNDS},
    program::{Program, Reads},
    registers::{Registers, Scratchpad},
    superscalar,
};

pub enum CompiledProgram {}

impl CompiledProgram {
    pub fn new(_: Options, _: &Program, _: Reads, _: Option<Self>) -> Result<Option<Self>, Fault> {
        Ok(None)
    }

    pub fn resume(&self, _: &mut Registers, _: &mut Scratchpad, _: &[Line]) {
        match *self {}
    }

    pub fn run(&self, _: &mut Registers, _: &mut Scratchpad, _: &BaseItems) {
        match *self {}
    }
}

pub enum CompiledRounds {}

impl CompiledRounds {
    pub fn new(_: Options, _: &[superscalar::Program; ROUNDS]) -> Result<Option<Self>, Fault> {
        Ok(None)
    }

    pub fn items_at_full_speed(&self) -> usize {
        match *self {}
    }

    pub fn run(&self, _: &CacheLines, _: &[u32], _: &mut [Line]) {
        match *self {}
    }
}
