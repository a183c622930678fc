//! Turns indices into leaves.
//!
//! Leaf `i` is a slice of `BLAKE2b(input ‖ le32(i / leaves_per_hash))`. All those messages differ
//! only in their last four bytes, the counter, so the whole blocks of the input are absorbed once.

mod blake2b;
mod leaf;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
#[cfg(all(feature = "std", target_arch = "x86_64"))]
mod x86;

use crate::{Params, Personalization};
use assay_cpu::Cpu;
use blake2b::{BLOCK_LEN, IV, Lanes, compress};
use core::array;
pub use leaf::Leaf;

/// Where the counter starts after a 140-byte header, the input of nearly every chain.
const HEADER_TAIL_LEN: usize = 140 % BLOCK_LEN;

/// Which leaves to hash.
#[derive(Clone, Copy)]
enum Selection<'a> {
    Listed(&'a [u32]),
    From(u32),
}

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
        self.hash_selection(cpu, Selection::Listed(indices), leaves);
    }

    /// Writes consecutive leaves, from index `first` on. This is the solver's way: neighbours are cut
    /// from one BLAKE2b output, which is computed once.
    pub fn hash_from(&self, cpu: Cpu, first: u32, leaves: &mut [Leaf]) {
        self.hash_selection(cpu, Selection::From(first), leaves);
    }

    fn hash_selection(&self, cpu: Cpu, selection: Selection<'_>, leaves: &mut [Leaf]) {
        #[cfg(all(feature = "std", target_arch = "x86_64"))]
        if x86::try_hash(cpu, self, selection, leaves) {
            return;
        }
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        if neon::try_hash(cpu, self, selection, leaves) {
            return;
        }
        let _ = cpu;
        self.hash_in_lanes::<1, u64>(selection, leaves);
    }

    // No closure here or below handles `L`: it would be compiled without the caller's instructions.
    #[inline(always)]
    fn hash_in_lanes<const N: usize, L: Lanes<N>>(
        &self,
        selection: Selection<'_>,
        leaves: &mut [Leaf],
    ) {
        match selection {
            Selection::Listed(indices) => self.hash_listed::<N, L>(indices, leaves),
            Selection::From(first) => self.hash_consecutive::<N, L>(first, leaves),
        }
    }

    #[inline(always)]
    fn hash_listed<const N: usize, L: Lanes<N>>(&self, indices: &[u32], leaves: &mut [Leaf]) {
        let per_hash = self.params.leaves_per_hash();
        // Dividing by a multiplication is exact for every index below 2^28.
        let reciprocal = (1_u64 << 32).div_ceil(per_hash.into());
        let leaf_len = self.params.n() / 8;

        let batches = indices.as_chunks::<N>().0.iter().zip(leaves.as_chunks_mut::<N>().0);
        for (indices, leaves) in batches {
            let counters = indices.map(|index| (u64::from(index) * reciprocal) >> 32);
            let output = words_of_lanes(self.finish::<N, L>(counters));
            for lane in 0..N {
                let offset = (indices[lane] - counters[lane] as u32 * per_hash) * leaf_len;
                leaves[lane] = Leaf::cut(|word| output[word][lane], offset as usize);
            }
        }
    }

    #[inline(always)]
    fn hash_consecutive<const N: usize, L: Lanes<N>>(&self, first: u32, leaves: &mut [Leaf]) {
        let per_hash = self.params.leaves_per_hash() as usize;
        let leaf_len = self.params.n() as usize / 8;
        let (first, end) = (first as usize, first as usize + leaves.len());

        for counter in (first / per_hash..end.div_ceil(per_hash)).step_by(N) {
            let counters = array::from_fn(|lane| (counter + lane) as u64);
            let output = words_of_lanes(self.finish::<N, L>(counters));
            for part in 0..per_hash {
                for (lane, counter) in (counter..counter + N).enumerate() {
                    let position = (counter * per_hash + part).wrapping_sub(first);
                    if let Some(leaf) = leaves.get_mut(position) {
                        *leaf = Leaf::cut(|word| output[word][lane], part * leaf_len);
                    }
                }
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
            // Fourteen words are zero and the counter's position is known, which the compiler exploits.
            let mut block = [L::splat(0); 16];
            block[0] = L::splat(self.tail[0][0]);
            block[1] = L::from_words(counters.map(|counter| self.tail[0][1] | counter << 32));
            compress(&mut state, &block, total_len, true);
            return state;
        }

        let word = tail_len / 8;
        let shift = tail_len % 8 * 8;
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

#[inline(always)]
fn words_of_lanes<const N: usize, L: Lanes<N>>(state: [L; 8]) -> [[u64; N]; 8] {
    let mut words = [[0; N]; 8];
    for (words, lanes) in words.iter_mut().zip(state) {
        *words = lanes.to_words();
    }
    words
}

fn words_of(block: &[u8; BLOCK_LEN]) -> [u64; 16] {
    let words = block.as_chunks().0;
    array::from_fn(|index| u64::from_le_bytes(words[index]))
}
