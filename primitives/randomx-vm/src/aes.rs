//! The functions that are made of single AES rounds (chapter 3).

use crate::{Line, blake2b};
use assay_cpu::Cpu;
use bytemuck::{Pod, cast};
use std::sync::LazyLock;

/// Sixteen bytes, on which a round works. A [`Line`] is four columns.
pub type Column = [u64; 2];

struct Constants {
    one_round_keys: [Line; 1],
    four_round_keys: [Line; 4],
    fingerprint_state: Line,
    fingerprint_keys: [Line; 2],
}

static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| {
    let left: [Column; 4] = cast(blake2b::<64>(b"RandomX AesGenerator4R keys 0-3"));
    let right: [Column; 4] = cast(blake2b::<64>(b"RandomX AesGenerator4R keys 4-7"));
    let extra: [Column; 2] = cast(blake2b::<32>(b"RandomX AesHash1R xkeys"));
    Constants {
        one_round_keys: [cast(blake2b::<64>(b"RandomX AesGenerator1R keys"))],
        four_round_keys: [0, 1, 2, 3].map(|i| cast([left[i], left[i], right[i], right[i]])),
        fingerprint_state: cast(blake2b::<64>(b"RandomX AesHash1R state")),
        fingerprint_keys: extra.map(|key| cast([key; 4])),
    }
});

/// AesGenerator1R: fills `output` from `seed`, and returns the final state.
pub fn fill_scratchpad(cpu: Cpu, seed: Line, output: &mut [Line]) -> Line {
    run(cpu, seed, Task::Generate { round_keys: &CONSTANTS.one_round_keys, output })
}

/// AesGenerator4R: fills `output` from `seed`.
pub fn fill_program(cpu: Cpu, seed: Line, output: &mut [Line]) {
    run(cpu, seed, Task::Generate { round_keys: &CONSTANTS.four_round_keys, output });
}

/// AesHash1R.
pub fn fingerprint(cpu: Cpu, input: &[Line]) -> Line {
    let state = run(cpu, CONSTANTS.fingerprint_state, Task::Absorb(input));
    run(cpu, state, Task::Absorb(&CONSTANTS.fingerprint_keys))
}

/// How v2 mixes the group E registers into those of group F (4.6.2, step 10).
pub fn mix(cpu: Cpu, f: [Column; 4], e: [Column; 4]) -> [Column; 4] {
    let keys: [Line; 4] = e.map(|key| cast([key; 4]));
    cast(run(cpu, cast(f), Task::Absorb(&keys)))
}

enum Task<'a> {
    /// For each line of output, decrypts the even columns and encrypts the odd ones with every key.
    Generate { round_keys: &'a [Line], output: &'a mut [Line] },
    /// Encrypts the even columns and decrypts the odd ones, with each line as the keys.
    Absorb(&'a [Line]),
}

impl Task<'_> {
    /// Takes `state` through the task, with rounds that work on columns of the type `C`.
    #[inline(always)]
    fn run<C: Pod>(
        self,
        state: Line,
        encrypt: impl Fn(C, C) -> C,
        decrypt: impl Fn(C, C) -> C,
    ) -> Line {
        let mut state: [C; 4] = cast(state);
        match self {
            Self::Generate { round_keys, output } => {
                for line in output {
                    for keys in round_keys {
                        state = round(state, cast(*keys), &decrypt, &encrypt);
                    }
                    *line = cast(state);
                }
            }
            Self::Absorb(input) => {
                for keys in input {
                    state = round(state, cast(*keys), &encrypt, &decrypt);
                }
            }
        }
        cast(state)
    }
}

#[inline(always)]
fn round<C: Copy>(
    state: [C; 4],
    keys: [C; 4],
    even: &impl Fn(C, C) -> C,
    odd: &impl Fn(C, C) -> C,
) -> [C; 4] {
    [
        even(state[0], keys[0]),
        odd(state[1], keys[1]),
        even(state[2], keys[2]),
        odd(state[3], keys[3]),
    ]
}

#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn run(cpu: Cpu, state: Line, task: Task<'_>) -> Line {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    if cpu.has_aes() {
        // SAFETY: the processor has AES-NI.
        return unsafe { run_with_aes_ni(state, task) };
    }
    let encrypt = |mut column: [u8; 16], key: [u8; 16]| {
        aes::hazmat::cipher_round((&mut column).into(), &key.into());
        column
    };
    let decrypt = |mut column: [u8; 16], key: [u8; 16]| {
        aes::hazmat::equiv_inv_cipher_round((&mut column).into(), &key.into());
        column
    };
    task.run(state, encrypt, decrypt)
}

/// The `aes` crate makes a call for each round, which takes longer than the round.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "aes")]
fn run_with_aes_ni(state: Line, task: Task<'_>) -> Line {
    use std::arch::x86_64::{_mm_aesdec_si128, _mm_aesenc_si128};
    let encrypt = |column, key| _mm_aesenc_si128(column, key);
    let decrypt = |column, key| _mm_aesdec_si128(column, key);
    task.run(state, encrypt, decrypt)
}
