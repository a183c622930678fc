//! Turns indices into leaves.
//!
//! Leaf `i` is a slice of `BLAKE2b(input ‖ le32(i / leaves_per_hash))`. All those messages differ
//! only in their last four bytes, the counter, so the whole blocks of the input are absorbed once.

mod blake2b;
mod leaf;
#[cfg(all(feature = "std", target_arch = "x86_64"))]
mod x86;

use crate::{Params, Personalization};
use assay_cpu::Cpu;
use blake2b::{BLOCK_LEN, IV, Lanes, compress};
use core::array;
pub use leaf::Leaf;

/// Where the counter starts after a 140-byte header, the input of nearly every chain.
const HEADER_TAIL_LEN: usize = 140 % BLOCK_LEN;

/// The leaves of one puzzle.
#[derive(Clone, Debug)]
pub struct LeafHasher {
    params: Params,
    /// The state after the input's whole blocks.
    midstate: [u64; 8],
    /// The rest of the input, padded with zeros. The counter may run into the second block.
    tail: [[u64; 16]; 2],
    input_len: usize,
}

impl LeafHasher {
    /// Absorbs `input`.
    pub fn new(params: Params, personalization: &Personalization, input: &[u8]) -> Self {
        const SEQUENTIAL_MODE: u64 = 0x0101_0000;
        let mut midstate = IV;
        midstate[0] ^= SEQUENTIAL_MODE | u64::from(params.leaves_per_hash() * params.n() / 8);
        midstate[6] ^= u64::from_le_bytes(*personalization);
        midstate[7] ^= u64::from(params.n()) | u64::from(params.k()) << 32;

        let (blocks, rest) = input.as_chunks::<BLOCK_LEN>();
        for (count, block) in (1..).zip(blocks) {
            compress(&mut midstate, &words_of(block), count * BLOCK_LEN as u64, false);
        }
        let mut padded = [0; BLOCK_LEN];
        padded[..rest.len()].copy_from_slice(rest);
        Self { params, midstate, tail: [words_of(&padded), [0; 16]], input_len: input.len() }
    }

    /// Writes the leaf of each index to the same position of `leaves`.
    ///
    /// # Panics
    ///
    /// Unless both slices have one length, which is a multiple of 32.
    pub fn hash(&self, cpu: Cpu, indices: &[u32], leaves: &mut [Leaf]) {
        assert!(indices.len() == leaves.len() && indices.len().is_multiple_of(32));
        #[cfg(all(feature = "std", target_arch = "x86_64"))]
        if x86::try_hash(cpu, self, indices, leaves) {
            return;
        }
        let _ = cpu;
        self.hash_in_lanes::<1, u64>(indices, leaves);
    }

    // No closure here or below handles `L`: it would be compiled without the caller's instructions.
    #[inline(always)]
    fn hash_in_lanes<const N: usize, L: Lanes<N>>(&self, indices: &[u32], leaves: &mut [Leaf]) {
        let per_hash = self.params.leaves_per_hash();
        // Dividing by a multiplication is exact for every index below 2^28.
        let reciprocal = (1_u64 << 32).div_ceil(per_hash.into());
        let leaf_len = self.params.n() / 8;

        let batches = indices.as_chunks::<N>().0.iter().zip(leaves.as_chunks_mut::<N>().0);
        for (indices, leaves) in batches {
            let counters = indices.map(|index| (u64::from(index) * reciprocal) >> 32);
            let state = self.finish::<N, L>(counters);
            let mut output = [[0; N]; 8];
            for word in 0..8 {
                output[word] = state[word].to_words();
            }
            for lane in 0..N {
                let offset = (indices[lane] - counters[lane] as u32 * per_hash) * leaf_len;
                leaves[lane] = Leaf::cut(|word| output[word][lane], offset as usize);
            }
        }
    }

    /// The BLAKE2b outputs for the input followed by each of `counters`.
    #[inline(always)]
    fn finish<const N: usize, L: Lanes<N>>(&self, counters: [u64; N]) -> [L; 8] {
        let mut state = splat_all::<N, L, 8>(&self.midstate);
        let tail_len = self.input_len % BLOCK_LEN;
        let total_len = self.input_len as u64 + 4;

        if tail_len == HEADER_TAIL_LEN {
            // Fourteen words are zero and the counter's place is known, which the compiler exploits.
            let mut block = [L::splat(0); 16];
            block[0] = L::splat(self.tail[0][0]);
            block[1] = L::from_words(counters.map(|counter| self.tail[0][1] | counter << 32));
            compress(&mut state, &block, total_len, true);
            return state;
        }

        let (word, shift) = (tail_len / 8, tail_len % 8 * 8);
        let low = L::from_words(counters.map(|counter| counter << shift));
        let high = L::from_words(counters.map(|counter| counter >> 1 >> (63 - shift)));
        let blocks = (tail_len + 4).div_ceil(BLOCK_LEN);
        for (number, words) in self.tail.iter().enumerate().take(blocks) {
            let mut block = splat_all::<N, L, 16>(words);
            for (at, part) in [(word, low), (word + 1, high)] {
                if at / 16 == number {
                    block[at % 16] = block[at % 16].xor(part);
                }
            }
            let is_last = number + 1 == blocks;
            let hashed = if is_last { total_len } else { total_len - total_len % BLOCK_LEN as u64 };
            compress(&mut state, &block, hashed, is_last);
        }
        state
    }
}

#[inline(always)]
fn splat_all<const N: usize, L: Lanes<N>, const LEN: usize>(words: &[u64; LEN]) -> [L; LEN] {
    let mut lanes = [L::splat(0); LEN];
    for (lanes, word) in lanes.iter_mut().zip(words) {
        *lanes = L::splat(*word);
    }
    lanes
}

fn words_of(block: &[u8; BLOCK_LEN]) -> [u64; 16] {
    let words = block.as_chunks().0;
    array::from_fn(|index| u64::from_le_bytes(words[index]))
}
