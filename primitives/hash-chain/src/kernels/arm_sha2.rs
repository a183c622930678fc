//! Chains on the SHA-2 instructions of ARMv8. Each takes six of the 32 vector registers.

#![allow(unsafe_code)]

use super::{
    State,
    rounds::{INITIAL_STATE, PADDING, ROUND_CONSTANTS},
};
use core::{arch::aarch64::*, array};

/// The first four words of a state, and the last four.
type Halves = [uint32x4_t; 2];

#[target_feature(enable = "sha2")]
pub fn advance_in<const STREAMS: usize>(states: &mut [State], steps: u64) {
    let initial = load(&INITIAL_STATE);
    let padding = load(&PADDING);

    let mut hashes: [_; STREAMS] = array::from_fn(|stream| load(&states[stream]));
    for _ in 0..steps {
        let mut working = [initial; STREAMS];
        let mut schedules = hashes.map(|[low, high]| [low, high, padding[0], padding[1]]);
        macro_rules! rounds {
            ($($quad:literal)*) => { $(for stream in 0..STREAMS {
                four_rounds::<$quad>(&mut working[stream], &mut schedules[stream]);
            })* };
        }
        rounds!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        for (hash, [abcd, efgh]) in hashes.iter_mut().zip(working) {
            *hash = [vaddq_u32(abcd, initial[0]), vaddq_u32(efgh, initial[1])];
        }
    }
    for (state, [low, high]) in states.iter_mut().zip(hashes) {
        // SAFETY: the instruction writes eight words, which a state has.
        unsafe { vst1q_u32_x2(state.as_mut_ptr(), uint32x4x2_t(low, high)) }
    }
}

/// Rounds `4 * QUAD` and on. `schedule` holds the last sixteen words, the oldest first.
#[inline]
#[target_feature(enable = "sha2")]
fn four_rounds<const QUAD: usize>(state: &mut Halves, schedule: &mut [uint32x4_t; 4]) {
    let [first, second, third, fourth] = *schedule;
    let constants = load(&ROUND_CONSTANTS.as_chunks().0[QUAD / 2])[QUAD % 2];
    let words = vaddq_u32(first, constants);
    let [abcd, efgh] = *state;
    *state = [vsha256hq_u32(abcd, efgh, words), vsha256h2q_u32(efgh, abcd, words)];

    let next = vsha256su1q_u32(vsha256su0q_u32(first, second), third, fourth);
    *schedule = [second, third, fourth, next];
}

#[inline(always)]
fn load(words: &[u32; 8]) -> Halves {
    // SAFETY: each instruction reads four of the eight words.
    unsafe { [vld1q_u32(words.as_ptr()), vld1q_u32(words[4..].as_ptr())] }
}
