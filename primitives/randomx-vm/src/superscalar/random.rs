//! BlakeGenerator (3.5).

use crate::blake2b;

const MAX_SEED_LEN: usize = 60;

pub struct Random {
    state: [u8; 64],
    used: usize,
}

impl Random {
    pub fn new(seed: &[u8]) -> Self {
        let seed = &seed[..seed.len().min(MAX_SEED_LEN)];
        let mut padded = [0; 64];
        padded[..seed.len()].copy_from_slice(seed);
        Self { state: blake2b(&padded), used: 0 }
    }

    pub fn byte(&mut self) -> u8 {
        u8::from_le_bytes(self.take())
    }

    pub fn word(&mut self) -> u32 {
        u32::from_le_bytes(self.take())
    }

    /// One of `choices`, by a byte.
    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()]
    }

    fn take<const N: usize>(&mut self) -> [u8; N] {
        if self.used + N > self.state.len() {
            self.state = blake2b(&self.state);
            self.used = 0;
        }
        let bytes = std::array::from_fn(|i| self.state[self.used + i]);
        self.used += N;
        bytes
    }
}
