//! Argon2d of one lane on AVX2. Comments cite the sections of [RFC 9106].
//!
//! Each block waits for a block from anywhere in memory, which the first word of the block before it names. So that word
//! is finished first, and the fetch runs beside the rest of the compression.
//!
//! [RFC 9106]: https://www.rfc-editor.org/rfc/rfc9106

use super::{BLOCKS, LANES, PASSES, SALT, VERSION};
use crate::{blake2b, item::CacheLines};
use argon2::Algorithm;
use bytemuck::{Zeroable, bytes_of_mut, cast, cast_slice_mut};
use std::{
    arch::x86_64::{_mm256_xor_si256 as xor, *},
    array,
};

const SEGMENT_LEN: usize = BLOCKS / 4;

/// Eight cells of two words, so each vector holds the cells of a pair of columns.
type Row = [__m256i; 4];
type Block = [Row; 8];

/// Two inputs of the permutation: one in the vectors' low halves, and one in their high halves.
type Cells = [__m256i; 8];

/// Section 3.2. The `lines` must be zeroed.
#[target_feature(enable = "avx2")]
pub fn fill(key: &[u8], lines: &mut CacheLines) {
    let blocks: &mut [Block] = cast_slice_mut(lines);
    let initial_hash = initial_hash(key);
    blocks[0] = first_block(&initial_hash, 0);
    blocks[1] = first_block(&initial_hash, 1);

    let [mut mixed, mut permuted] = [Block::zeroed(); 2];
    let mut reference = 0;
    for step in 2..PASSES as usize * BLOCKS {
        let previous = &blocks[(step - 1) % BLOCKS];
        for upper in (0..8).step_by(2) {
            for row in [upper, upper + 1] {
                mixed[row] =
                    array::from_fn(|at| xor(previous[row][at], blocks[reference][row][at]));
            }
            [permuted[upper], permuted[upper + 1]] = permute_rows(mixed[upper], mixed[upper + 1]);
        }
        for pair in 0..4 {
            let columns = permute(array::from_fn(|row| permuted[row][pair]));
            let block = &mut blocks[step % BLOCKS];
            for row in 0..8 {
                // In the first pass the old block is zero.
                block[row][pair] = xor(block[row][pair], xor(columns[row], mixed[row][pair]));
            }
            if pair == 0 {
                reference = reference_at(step + 1, _mm256_cvtsi256_si32(block[0][0]) as u32);
            }
            // A whole block at once would stall the processor.
            prefetch(&blocks[reference][2 * pair..][..2]);
        }
    }
}

/// H0. RandomX asks for no tag, and has no secret and no associated data.
fn initial_hash(key: &[u8]) -> [u8; 64] {
    const TAG_LEN: u32 = 0;
    let kind = Algorithm::Argon2d as u32;
    let parameters = [LANES, TAG_LEN, BLOCKS as u32, PASSES, VERSION as u32, kind];
    let mut message = parameters.map(u32::to_le_bytes).concat();
    for field in [key, SALT, &[], &[]] {
        message.extend((field.len() as u32).to_le_bytes());
        message.extend(field);
    }
    blake2b(&message)
}

/// Block 0 or 1, by the variable-length hash of section 3.3.
fn first_block(initial_hash: &[u8; 64], index: u32) -> Block {
    const LANE: u32 = 0;
    let [len, index, lane] = [size_of::<Block>() as u32, index, LANE].map(u32::to_le_bytes);
    let mut hash: [u8; 64] = blake2b(&[&len[..], initial_hash, &index, &lane].concat());
    let mut block = Block::zeroed();
    let (halves, last) = bytes_of_mut(&mut block).split_at_mut(size_of::<Block>() - hash.len());
    for half in halves.chunks_mut(32) {
        half.copy_from_slice(&hash[..32]);
        hash = blake2b(&hash);
    }
    last.copy_from_slice(&hash);
    block
}

/// The block that `step` mixes in, where steps count the blocks of all passes (3.4.2).
#[inline(always)]
fn reference_at(step: usize, random: u32) -> usize {
    // The blocks on offer are those of the last three segments and of this one, apart from the newest.
    let offered = (step.min(3 * SEGMENT_LEN + step % SEGMENT_LEN) - 1) as u64;
    let skewed = u64::from(random).pow(2) >> 32;
    let age = ((offered * skewed) >> 32) as usize;
    (step - 2 - age) % BLOCKS
}

#[inline]
#[target_feature(enable = "avx2")]
fn prefetch(rows: &[Row]) {
    for line in rows.as_flattened().chunks_exact(2) {
        _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().cast());
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn permute_rows(mut upper: Row, mut lower: Row) -> [Row; 2] {
    let mut cells = Cells::zeroed();
    for pair in 0..4 {
        [cells[2 * pair], cells[2 * pair + 1]] = transpose(upper[pair], lower[pair]);
    }
    let cells = permute(cells);
    for pair in 0..4 {
        [upper[pair], lower[pair]] = transpose(cells[2 * pair], cells[2 * pair + 1]);
    }
    [upper, lower]
}

/// The two low halves, and the two high halves.
#[inline]
#[target_feature(enable = "avx2")]
fn transpose(left: __m256i, right: __m256i) -> [__m256i; 2] {
    [_mm256_permute2x128_si256::<0x20>(left, right), _mm256_permute2x128_si256::<0x31>(left, right)]
}

/// The permutation P (3.6): GB on the columns of a square of sixteen words, and then on its diagonals.
#[inline]
#[target_feature(enable = "avx2")]
fn permute([a0, a1, b0, b1, c0, c1, d0, d1]: Cells) -> Cells {
    // The second word of one cell, and the first of another.
    let straddle = |left, right| _mm256_alignr_epi8::<8>(right, left);
    let [a0, b0, c0, d0] = mix([a0, b0, c0, d0]);
    let [a1, b1, c1, d1] = mix([a1, b1, c1, d1]);
    let [a0, b12, c1, d30] = mix([a0, straddle(b0, b1), c1, straddle(d1, d0)]);
    let [a1, b30, c0, d12] = mix([a1, straddle(b1, b0), c0, straddle(d0, d1)]);
    let [b0, b1] = [straddle(b30, b12), straddle(b12, b30)];
    let [d0, d1] = [straddle(d30, d12), straddle(d12, d30)];
    [a0, a1, b0, b1, c0, c1, d0, d1]
}

/// GB.
#[inline]
#[target_feature(enable = "avx2")]
fn mix([mut a, mut b, mut c, mut d]: [__m256i; 4]) -> [__m256i; 4] {
    a = add_with_product(a, b);
    d = rotate_right_by_bytes::<4>(xor(d, a));
    c = add_with_product(c, d);
    b = rotate_right_by_bytes::<3>(xor(b, c));
    a = add_with_product(a, b);
    d = rotate_right_by_bytes::<2>(xor(d, a));
    c = add_with_product(c, d);
    b = rotate_left_by_one_bit(xor(b, c));
    [a, b, c, d]
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_with_product(left: __m256i, right: __m256i) -> __m256i {
    let product = _mm256_mul_epu32(left, right);
    _mm256_add_epi64(_mm256_add_epi64(left, right), _mm256_add_epi64(product, product))
}

#[inline]
#[target_feature(enable = "avx2")]
fn rotate_right_by_bytes<const BYTES: usize>(words: __m256i) -> __m256i {
    let sources: [u8; 32] = array::from_fn(|byte| (byte / 8 * 8 + (byte + BYTES) % 8) as u8);
    _mm256_shuffle_epi8(words, cast(sources))
}

#[inline]
#[target_feature(enable = "avx2")]
fn rotate_left_by_one_bit(words: __m256i) -> __m256i {
    xor(_mm256_srli_epi64::<63>(words), _mm256_add_epi64(words, words))
}
