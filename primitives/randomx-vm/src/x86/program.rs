//! Running a compiled program.

#![allow(unsafe_code)]

use super::{code::Code, virtual_machine};
use crate::{
    Fault, Line, Options,
    item::BaseItems,
    program::{Program, Reads},
    registers::{Registers, Scratchpad},
};
use std::mem;

type Function = unsafe extern "sysv64" fn(&mut Registers, &mut Scratchpad, *const Line, usize);

pub struct CompiledProgram {
    code: Code,
    reads: Reads,
}

impl CompiledProgram {
    /// Compiles `program` into the pages of `old`, if the options allow compiling.
    pub fn new(
        options: Options,
        program: &Program,
        reads: Reads,
        old: Option<Self>,
    ) -> Result<Option<Self>, Fault> {
        if !options.compiles() {
            return Ok(None);
        }
        let bytes = virtual_machine::assemble(program, reads);
        Ok(Some(Self { code: Code::new(&bytes, old.map(|old| old.code))?, reads }))
    }

    /// Ends one iteration with each of `items`, and stops where the next item is needed.
    pub fn resume(&self, registers: &mut Registers, scratchpad: &mut Scratchpad, items: &[Line]) {
        assert_eq!(self.reads, Reads::GivenItems);
        // SAFETY: code of this kind reads no more items than it is told of.
        unsafe { self.call(registers, scratchpad, items) }
    }

    /// Runs every iteration.
    pub fn run(&self, registers: &mut Registers, scratchpad: &mut Scratchpad, items: &BaseItems) {
        // SAFETY: code of either kind reads within this many items.
        unsafe { self.call(registers, scratchpad, items) }
    }

    /// # Safety
    ///
    /// `items` holds every item that the code reads.
    unsafe fn call(&self, registers: &mut Registers, scratchpad: &mut Scratchpad, items: &[Line]) {
        // SAFETY: the code is a whole function of this type, and the processor has AES-NI. It masks each
        // address in the scratchpad, and restores the caller's registers and rounding mode.
        unsafe {
            let function = mem::transmute::<*const u8, Function>(self.code.at(0));
            function(registers, scratchpad, items.as_ptr(), items.len());
        }
    }
}
