//! A solution's indices: their packing, their order and their distinctness.

use crate::{Params, params::MAX_LEAVES};

/// Reads big-endian indices of `params.index_bits()` bits each, until `indices` is full.
pub(crate) fn unpack(params: Params, solution: &[u8], indices: &mut [u32]) {
    let width = params.index_bits();
    // Every solution is a whole number of 32-bit words.
    let mut words = solution.as_chunks().0.iter().map(|word| u32::from_be_bytes(*word));
    let mut window = 0_u64;
    let mut held = 0;
    for index in indices {
        if held < width {
            window = window << 32 | u64::from(words.next().unwrap_or(0));
            held += 32;
        }
        held -= width;
        *index = (window >> held) as u32 & ((1 << width) - 1);
    }
}

/// The bytes of the solution that lists `indices`.
pub fn pack_indices(params: Params, indices: &[u32]) -> impl Iterator<Item = u8> {
    let width = params.index_bits() as usize;
    let bit = move |at: usize| (indices[at / width] >> (width - 1 - at % width)) as u8 & 1;
    (0..indices.len() * width / 8)
        .map(move |byte| (8 * byte..8 * byte + 8).fold(0, |packed, at| packed << 1 | bit(at)))
}

/// Whether every left subtree starts with a smaller index than its sibling.
pub(crate) fn are_ordered(indices: &[u32]) -> bool {
    // Each position but the first starts exactly one right subtree, whose sibling starts at that
    // position without its lowest set bit.
    (1..indices.len()).all(|right| indices[right & (right - 1)] < indices[right])
}

/// Whether no index comes twice.
///
/// Indices chosen to share a slot would take quadratic time. Call this only once they are known to
/// collide as a solution's do, which leaves nobody free to choose them.
pub(crate) fn are_distinct(indices: &[u32]) -> bool {
    const SLOTS: usize = 8 * MAX_LEAVES;
    // A slot holds a position counted from 1, or 0 while it is free.
    let mut table = [0_u16; SLOTS];
    for (position, &index) in (1..).zip(indices) {
        let mut slot = (index.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize;
        while table[slot] != 0 {
            if indices[usize::from(table[slot] - 1)] == index {
                return false;
            }
            slot = (slot + 1) % SLOTS;
        }
        table[slot] = position;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_and_unpacking_agree() {
        let mut rng = fastrand::Rng::with_seed(1);
        for &params in Params::ALL {
            let indices: Vec<_> =
                (0..params.leaves()).map(|_| rng.u32(..1 << params.index_bits())).collect();
            let solution: Vec<_> = pack_indices(params, &indices).collect();
            assert_eq!((solution.len(), solution.len() % 4), (params.solution_len(), 0));
            let mut unpacked = vec![0; params.leaves()];
            unpack(params, &solution, &mut unpacked);
            assert_eq!(unpacked, indices);
        }
    }

    #[test]
    fn a_repeat_is_found_wherever_it_stands() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let mut indices: Vec<_> =
                (0..512).map(|high| high << 12 | rng.u32(..1 << 12)).collect();
            rng.shuffle(&mut indices);
            assert!(are_distinct(&indices));
            let from = rng.usize(..512);
            let distance = rng.usize(1..512);
            indices[(from + distance) % 512] = indices[from];
            assert!(!are_distinct(&indices));
        }
    }
}
