//! Asks for memory before it is needed. Chunks lie all over it, so the processor sees no stream in them.

use crate::pool::{CHUNK_LEN, Chunk};

pub const LINE_LEN: usize = 64;

/// More lines at once would stall the processor.
const LINES_PER_STEP: usize = 4;
const STEPS_PER_CHUNK: usize = CHUNK_LEN.div_ceil(LINES_PER_STEP * LINE_LEN);

/// Fetches the next bucket a little at a time, while this one is worked on.
pub struct Readahead {
    chunks: Vec<*const u8>,
    steps: usize,
}

impl Readahead {
    pub fn of<'c, 'a: 'c>(chunks: impl Iterator<Item = &'c Chunk<'a>>) -> Self {
        Self { chunks: chunks.map(|chunk| chunk.as_ptr()).collect(), steps: 0 }
    }

    /// Three steps fetch as much as a batch of the longest rows.
    #[inline(always)]
    pub fn step(&mut self) {
        let Some(chunk) = self.chunks.get(self.steps / STEPS_PER_CHUNK) else { return };
        let first = self.steps % STEPS_PER_CHUNK * LINES_PER_STEP;
        for line in 0..LINES_PER_STEP {
            prefetch(chunk.wrapping_add((first + line) * LINE_LEN));
        }
        self.steps += 1;
    }
}

#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}
