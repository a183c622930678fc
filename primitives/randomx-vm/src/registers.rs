//! The state of a virtual machine, apart from its scratchpad (4.3).

use crate::Line;
use bytemuck::cast;

/// The bits of a floating-point register's two halves.
pub type Pair = [u64; 2];

/// The scratchpad's length, in lines.
pub const SCRATCHPAD_LINES: usize = 1 << 15;
/// Makes a byte address that of a line in the scratchpad.
pub const SCRATCHPAD_LINE_MASK: u32 = (2 << 20) - 64;
/// The bits that a group E value keeps of the number that it is made from (4.3.2).
pub const GROUP_E_KEPT_BITS: u64 = (1 << 56) - 1;
/// The bits that `FSCAL_R` inverts.
pub const SCALE_BITS: u64 = 0x80f0 << 48;

/// The workspace of a program.
pub type Scratchpad = [Line; SCRATCHPAD_LINES];

/// The registers, under the specification's names. Compiled code reads and writes them too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Registers {
    pub r: Line,
    pub f: [Pair; 4],
    pub e: [Pair; 4],
    pub a: [Pair; 4],
    /// The dataset addresses of this iteration, the next, and in v2 the one after that.
    pub mt: u32,
    pub ma: u32,
    pub mx: u32,
    pub sp_addr0: u32,
    pub sp_addr1: u32,
    /// The rounding mode, from 0 to 3.
    pub fprc: u32,
    /// The iterations that are yet to begin.
    pub ic: u32,
}

impl Registers {
    /// The register file, as it is hashed.
    pub fn file(&self) -> [Line; 4] {
        [self.r, cast(self.f), cast(self.e), cast(self.a)]
    }
}
