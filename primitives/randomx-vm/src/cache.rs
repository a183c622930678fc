//! The cache, from which dataset items are computed (7.1 and 7.2).

use crate::{
    Fault, Line, Options, argon2d,
    item::{self, CacheLines, ROUNDS},
    jit::CompiledRounds,
    pages::Pages,
    superscalar,
};

/// The 256 MiB that a key expands to, and its programs.
pub struct Cache {
    pub(crate) options: Options,
    lines: Pages,
    programs: [superscalar::Program; ROUNDS],
    compiled: Option<CompiledRounds>,
}

impl Cache {
    /// Expands `key`, which takes about half a second. The specification allows keys of up to 60 bytes.
    pub fn new(key: &[u8], options: Options) -> Result<Self, Fault> {
        let programs = superscalar::generate(key);
        let compiled = CompiledRounds::new(options, &programs)?;
        let lines = argon2d::expand(key, options)?;
        Ok(Self { options, lines, programs, compiled })
    }

    /// The fewest items that keep the processor busy while their lines arrive.
    pub(crate) fn items_at_full_speed(&self) -> usize {
        self.compiled.as_ref().map_or(2, CompiledRounds::items_at_full_speed)
    }

    /// Computes the dataset items with these `numbers`.
    pub(crate) fn compute_items(&self, numbers: &[u32], items: &mut [Line]) {
        for (item, &number) in items.iter_mut().zip(numbers) {
            *item = item::initial_registers(number);
        }
        let lines: &CacheLines = (*self.lines).try_into().expect("the pages have this length");
        if let Some(compiled) = &self.compiled {
            return compiled.run(lines, numbers, items);
        }
        for (registers, &number) in items.iter_mut().zip(numbers) {
            item::run_rounds(&self.programs, lines, number, registers);
        }
    }
}
