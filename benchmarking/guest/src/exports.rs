//! The blob's entry points. Each takes no input, and returns an empty result.

use alloc::collections::BTreeMap;
use assay_equihash::Proof;
use assay_zcash::synthetic::header_proof;
use core::hint::black_box;

const EMPTY_RESULT: u64 = 0;

/// Work like a pallet's: small allocations through the host, copies, comparisons and branches.
///
/// Profiles state how long this takes, so it must never change.
#[unsafe(no_mangle)]
extern "C" fn probe(_input: u32, _len: u32) -> u64 {
    let mut map = BTreeMap::new();
    let mut state = 1_u64;
    for _ in 0..10_000 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let key = [&[0; 16][..], &(state >> 54).to_le_bytes()].concat();
        if black_box(map.remove(&key)).is_none() {
            map.insert(key.clone(), key.repeat(1 + (state >> 32) as usize % 8));
        }
    }
    EMPTY_RESULT
}

#[unsafe(no_mangle)]
extern "C" fn verify_with_assay(_input: u32, _len: u32) -> u64 {
    repeat(|proof| proof.verify().is_ok())
}

#[unsafe(no_mangle)]
extern "C" fn verify_with_peer(_input: u32, _len: u32) -> u64 {
    repeat(|proof| {
        let (input, nonce) = proof.input.split_at(108);
        equihash::is_valid_solution(200, 9, input, nonce, proof.solution).is_ok()
    })
}

fn repeat(is_valid: fn(&Proof<'_>) -> bool) -> u64 {
    assert!((0..crate::REPEATS).all(|_| is_valid(black_box(&header_proof()))));
    EMPTY_RESULT
}
