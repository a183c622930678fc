//! Chains on the SHA extensions of x86-64.

#![allow(unsafe_code)]

use super::{
    State,
    rounds::{INITIAL_STATE, PADDING, ROUND_CONSTANTS},
};
use core::{arch::x86_64::*, mem::transmute};

#[target_feature(enable = "sha,sse4.1")]
pub fn advance_in<const STREAMS: usize>(states: &mut [State], steps: u64) {
    let initial = halves(INITIAL_STATE);
    let padding = halves(PADDING);
    // The round instruction wants the state's words in this order.
    let [a, b, c, d, e, f, g, h] = INITIAL_STATE;
    let [initial_abef, initial_cdgh] = halves([f, e, b, a, h, g, d, c]);

    let mut hashes: [_; STREAMS] = core::array::from_fn(|stream| halves(states[stream]));
    for _ in 0..steps {
        let mut abef = [initial_abef; STREAMS];
        let mut cdgh = [initial_cdgh; STREAMS];
        let mut schedules = hashes.map(|[low, high]| [low, high, padding[0], padding[1]]);
        macro_rules! rounds {
            ($($quad:literal)*) => { $(for stream in 0..STREAMS {
                four_rounds::<$quad>(&mut abef[stream], &mut cdgh[stream], &mut schedules[stream]);
            })* };
        }
        rounds!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        for stream in 0..STREAMS {
            let abef = _mm_castsi128_ps(abef[stream]);
            let cdgh = _mm_castsi128_ps(cdgh[stream]);
            hashes[stream] = [
                _mm_add_epi32(
                    _mm_castps_si128(_mm_shuffle_ps::<0b10_11_10_11>(abef, cdgh)),
                    initial[0],
                ),
                _mm_add_epi32(
                    _mm_castps_si128(_mm_shuffle_ps::<0b00_01_00_01>(abef, cdgh)),
                    initial[1],
                ),
            ];
        }
    }
    for (state, hash) in states.iter_mut().zip(hashes) {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        *state = unsafe { transmute::<[__m128i; 2], State>(hash) };
    }
}

/// Rounds `4 * QUAD` and on. `schedule` holds the last sixteen words, the oldest first.
#[inline]
#[target_feature(enable = "sha,sse4.1")]
fn four_rounds<const QUAD: usize>(
    abef: &mut __m128i,
    cdgh: &mut __m128i,
    schedule: &mut [__m128i; 4],
) {
    let [first, second, third, fourth] = *schedule;
    let constants = halves(ROUND_CONSTANTS.as_chunks().0[QUAD / 2])[QUAD % 2];
    let words = _mm_add_epi32(first, constants);
    *cdgh = _mm_sha256rnds2_epu32(*cdgh, *abef, words);
    *abef = _mm_sha256rnds2_epu32(*abef, *cdgh, _mm_shuffle_epi32::<0b11_10>(words));

    // The compiler cannot see through the instruction, which changes nothing in the padding.
    let partial = if QUAD == 2 { first } else { _mm_sha256msg1_epu32(first, second) };
    let next =
        _mm_sha256msg2_epu32(_mm_add_epi32(partial, _mm_alignr_epi8::<4>(fourth, third)), fourth);
    *schedule = [second, third, fourth, next];
}

#[inline(always)]
fn halves(words: [u32; 8]) -> [__m128i; 2] {
    // SAFETY: both types are 32 bytes, and any bits are valid in either.
    unsafe { transmute(words) }
}
