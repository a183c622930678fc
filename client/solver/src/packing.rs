//! Keeps the real pairs among eight candidates, without a branch that depends on them.

/// How many candidates are packed at once.
pub const LANES: usize = 8;

/// Two slots of one bucket: the later in the upper half, and the earlier in the lower.
pub type Pair = u32;

/// Stands for the earlier slot of a candidate that is no pair. Real slots lack its top bit.
pub const NO_SLOT: u32 = u16::MAX as u32;

/// The later slot, and the earlier.
#[inline(always)]
pub fn slots_of(pair: Pair) -> [u16; 2] {
    [(pair >> u16::BITS) as u16, pair as u16]
}

/// For each byte, the numbers of its set bits, in order.
pub static SET_BITS: [[u8; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut at = 0;
    while at < 256 * LANES {
        let (byte, bit) = (at / LANES, at % LANES);
        if byte >> bit & 1 == 1 {
            table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u8;
        }
        at += 1;
    }
    table
};

/// Writes the pairs among `candidates` to the start of `packed`, and returns a bit for each that is one.
#[inline(always)]
pub fn pack(candidates: [Pair; LANES], packed: &mut [Pair; LANES]) -> u8 {
    let mut mask = 0;
    let mut count = 0;
    for (lane, candidate) in candidates.into_iter().enumerate() {
        let is_pair = candidate & NO_SLOT != NO_SLOT;
        packed[count % LANES] = candidate;
        count += usize::from(is_pair);
        mask |= u8::from(is_pair) << lane;
    }
    mask
}

/// As [`pack`], by one permutation.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub fn pack_with_avx2(candidates: [Pair; LANES], packed: &mut [Pair; LANES]) -> u8 {
    use std::arch::x86_64::*;
    let candidates: __m256i = bytemuck::cast(candidates);
    let earlier_slots = _mm256_castsi256_ps(_mm256_slli_epi32::<16>(candidates));
    let mask = !_mm256_movemask_ps(earlier_slots) as u8;
    let lanes = _mm_cvtsi64_si128(i64::from_le_bytes(SET_BITS[usize::from(mask)]));
    *packed = bytemuck::cast(_mm256_permutevar8x32_epi32(candidates, _mm256_cvtepu8_epi32(lanes)));
    mask
}
