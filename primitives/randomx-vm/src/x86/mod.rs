//! The compiler for x86-64.
//!
//! `arithmetic`, `virtual_machine` and `avx512` only write bytes. `program`, `items` and `lanes` run them.

mod arithmetic;
mod avx512;
mod code;
mod items;
mod lanes;
mod program;
mod rounds;
#[cfg(test)]
mod tests;
mod virtual_machine;

pub use items::CompiledRounds;
pub use program::CompiledProgram;

type Assembler = dynasmrt::VecAssembler<dynasmrt::x64::X64Relocation>;

/// Appends x86-64 instructions to an [`Assembler`].
macro_rules! emit {
    ($assembler:expr $(; $($instructions:tt)*)?) => {{
        #[allow(unused_imports)]
        use dynasmrt::{DynasmApi, DynasmLabelApi};
        // The macro converts every operand, whatever its type.
        #[allow(clippy::useless_conversion)]
        { dynasmrt::dynasm!($assembler; .arch x64 $(; $($instructions)*)?); }
    }};
}
use emit;

/// The bytes of what was assembled. All of it is position-independent.
fn finish(assembler: Assembler) -> Vec<u8> {
    assembler.finalize().expect("every label is defined, and within reach")
}
