//! The cache, from which dataset items are computed (7.1 and 7.2).

use crate::{
    Fault, Line, Options,
    item::{self, CACHE_LINES, CacheLines, ROUNDS},
    jit::CompiledRounds,
    pages::Pages,
    superscalar,
};
use argon2::{Algorithm, Argon2, Block, Params};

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
        let mut lines = Pages::new(CACHE_LINES, options.huge_pages)?;
        fill_with_argon2d(key, &mut lines);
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

/// Table 7.1.1.
#[allow(unsafe_code)]
fn fill_with_argon2d(key: &[u8], lines: &mut [Line]) {
    const PASSES: u32 = 3;
    const LANES: u32 = 1;
    const _: () = assert!(size_of::<Block>() == Block::SIZE);
    // SAFETY: a block is an array of words and nothing else, so any bits are valid as either.
    let (before, blocks, after) = unsafe { lines.align_to_mut::<Block>() };
    assert!(before.is_empty() && after.is_empty(), "the pages are whole blocks");

    let params = Params::new(blocks.len() as u32, PASSES, LANES, None).expect("they are in range");
    let argon2 = Argon2::new(Algorithm::Argon2d, argon2::Version::V0x13, params);
    argon2.fill_memory(key, b"RandomX\x03", blocks).expect("the key is under 4 GiB");
}
