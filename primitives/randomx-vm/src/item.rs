//! A dataset item, plainly (7.3), and the sizes of the cache and the dataset.

use crate::{Line, superscalar::Program, xor_line};

/// The cache's length, in lines.
pub const CACHE_LINES: usize = 1 << 22;
/// The SuperscalarHash programs of a key. An item takes one round with each.
pub const ROUNDS: usize = 8;
/// The items that one program of the virtual machine can read.
pub const BASE_ITEMS: u32 = 1 << 25;
/// The items beyond those, by which programs' parts of the dataset differ.
pub const EXTRA_ITEMS: u32 = (1 << 19) - 1;
/// The most items that are computed at once.
pub const MAX_ITEMS_AT_ONCE: usize = 16;

/// The memory that Argon2d fills.
pub type CacheLines = [Line; CACHE_LINES];
/// The part of the dataset that one program reads.
pub type BaseItems = [Line; BASE_ITEMS as usize];

/// The line that a register's value points to.
pub fn line_at(lines: &CacheLines, index: u64) -> &Line {
    &lines[index as usize % CACHE_LINES]
}

/// Step 1.
pub fn initial_registers(number: u32) -> Line {
    const MULTIPLIER: u64 = 6364136223846793005;
    const MASKS: Line = [
        0,
        9298411001130361340,
        12065312585734608966,
        9306329213124626780,
        5281919268842080866,
        10536153434571861004,
        3398623926847679864,
        9549104520008361294,
    ];
    let r0 = (u64::from(number) + 1).wrapping_mul(MULTIPLIER);
    MASKS.map(|mask| r0 ^ mask)
}

/// Steps 2 to 9.
pub fn run_rounds(
    programs: &[Program; ROUNDS],
    cache: &CacheLines,
    number: u32,
    registers: &mut Line,
) {
    let mut index = u64::from(number);
    for program in programs {
        program.execute(registers);
        xor_line(registers, line_at(cache, index));
        index = registers[program.address_register];
    }
}
