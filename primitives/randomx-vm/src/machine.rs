//! One virtual machine through the steps of one hash (chapter 2).

use crate::{
    Dataset, Fault, Hash, Line, Options, Version, aes, blake2b,
    interpreter::Interpreter,
    jit::CompiledProgram,
    pages::Pages,
    program::{ITERATIONS, Program, Reads},
    registers::{Registers, SCRATCHPAD_LINES, Scratchpad},
};
use bytemuck::{bytes_of, cast};

/// The memory of a virtual machine, which serves one hash after another.
pub struct Machine {
    options: Options,
    scratchpad: Pages,
    registers: Registers,
    /// What the next program is generated from.
    seed: Line,
    /// The last program's code, whose pages the next one reuses.
    code: Option<CompiledProgram>,
}

impl Machine {
    pub fn new(options: Options) -> Result<Self, Fault> {
        let scratchpad = Pages::new(SCRATCHPAD_LINES, options.huge_pages)?;
        let registers = Registers::default();
        Ok(Self { options, scratchpad, registers, seed: Line::default(), code: None })
    }

    /// Steps 2 to 6.
    pub fn begin_hash(&mut self, input: &[u8]) {
        let seed = cast(blake2b::<64>(input));
        self.seed = aes::fill_scratchpad(self.options.cpu, seed, &mut self.scratchpad);
        self.registers.fprc = 0;
    }

    /// Step 7.
    pub fn load_program(&mut self, version: Version, reads: Reads) -> Result<Running<'_>, Fault> {
        let program = Program::generate(self.options.cpu, version, self.seed);
        program.initialize(&mut self.registers);
        self.code = CompiledProgram::new(self.options, &program, reads, self.code.take())?;
        Ok(Running { machine: self, program })
    }

    /// Steps 12 to 14.
    pub fn end_hash(&self) -> Hash {
        let mut file = self.registers.file();
        file[3] = aes::fingerprint(self.options.cpu, &self.scratchpad);
        blake2b(bytes_of(&file))
    }
}

/// A machine with a program loaded (step 8).
pub struct Running<'a> {
    machine: &'a mut Machine,
    program: Program,
}

impl Running<'_> {
    /// The numbers of the items that the next iterations need. In v1 the third is not yet known.
    pub fn next_items(&self) -> [u32; 3] {
        let Registers { mt, ma, mx, .. } = self.machine.registers;
        [mt, ma, mx].map(|address| self.program.item_at(address))
    }

    /// Ends one iteration with each of `items`, and stops where the next item is needed.
    pub fn resume(&mut self, items: &[Line]) {
        let Machine { options, scratchpad, registers, code, .. } = self.machine;
        let scratchpad = whole(scratchpad);
        match code {
            Some(code) => code.resume(registers, scratchpad, items),
            None => Interpreter { cpu: options.cpu, program: &self.program, registers, scratchpad }
                .resume(items),
        }
    }

    /// Runs every iteration.
    pub fn run(&mut self, dataset: &Dataset) {
        let Machine { scratchpad, registers, code, .. } = self.machine;
        if let Some(code) = code {
            let items = dataset.items_from(self.program.first_item);
            return code.run(registers, whole(scratchpad), items);
        }
        self.resume(&[]);
        for _ in 0..ITERATIONS {
            let [number, ..] = self.next_items();
            self.resume(&[dataset.item(number)]);
        }
    }

    /// Steps 9 and 10.
    pub fn end_program(self) {
        self.machine.seed = cast(blake2b::<64>(bytes_of(&self.machine.registers.file())));
    }
}

fn whole(scratchpad: &mut [Line]) -> &mut Scratchpad {
    scratchpad.try_into().expect("the pages were made to this length")
}
