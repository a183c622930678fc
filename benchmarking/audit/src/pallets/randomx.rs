//! RandomX hashes, Monero headers, and the active keys.

use crate::{
    case::{Case, PalletAudit, Transaction, bounded, full},
    population::{Population, Signer},
};
use assay_randomx::{MAX_INPUT_LEN, MAX_KEY_LEN};
use assay_reference::Kind;
use assay_runtime::{Runtime, RuntimeCall};
use pallet_randomx::{ActiveKey, Call, Error, Keys, Seed, Version};
use sp_runtime::{DispatchError, DispatchResult};

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

/// The active keys. The first is in use by another pallet.
pub const KEYS: [Seed; 4] = [[1; 32], [2; 32], [3; 32], [4; 32]];

fn populate(_: Population) -> DispatchResult {
    let mut keys = KEYS.map(|key| ActiveKey { key: bounded(&key), added_at: 0, users: 0 });
    keys[0].users = 1;
    Keys::<Runtime>::put(bounded(&keys));
    Ok(())
}

fn largest_calls() -> Vec<RuntimeCall> {
    vec![
        Call::verify { version: Version::V1, key: full(0), input: full(0), difficulty: 1 }.into(),
        Call::verify_monero_header { seed: [0; 32], hashing_blob: full(0), difficulty: 1 }.into(),
        Call::add_key { key: full(0) }.into(),
        Call::remove_key { key: full(0) }.into(),
        Call::retire_key { key: full(0) }.into(),
    ]
}

fn cases() -> Vec<Case> {
    [proofs(), keys()].into_iter().flatten().collect()
}

fn proofs() -> Vec<Case> {
    // The keys take turns and no input comes twice, so that the processor's caches do not help.
    let hash = |number: u32, difficulty| {
        let key = bounded(&KEYS[number as usize % KEYS.len()]);
        let input = bounded(&number.to_le_bytes().repeat(256));
        Transaction::new(
            Signer::Funded(number),
            Call::verify { version: Version::V1, key, input, difficulty },
        )
    };
    let header = |number: u32, difficulty| {
        let hashing_blob =
            bounded(&[&[16, 16, 1][..], &number.to_le_bytes().repeat(17), &[1]].concat());
        let seed = KEYS[number as usize % KEYS.len()];
        Transaction::new(
            Signer::Funded(number),
            Call::verify_monero_header { seed, hashing_blob, difficulty },
        )
    };
    let cases = |call,
                 proof: fn(u32, u128) -> Transaction,
                 unhashed: Call<Runtime>,
                 error: Error<Runtime>| {
        let too_little =
            move |number| proof(number, u128::MAX).refused(Error::<Runtime>::InsufficientWork);
        let error = DispatchError::from(error);
        [
            Case::new((call, "valid, over all keys", Kind::RandomxHash), move |number| {
                proof(number, 1)
            }),
            Case::new((call, "refused after the hash", Kind::RandomxHash), too_little),
            Case::with(
                (call, "refused unhashed, the longest input", Kind::Wasm),
                move |_| unhashed.clone(),
                move |call, number| {
                    Transaction::new(Signer::Funded(number), call.clone()).refused(error)
                },
            ),
        ]
    };
    let longest = || bounded(&[16; MAX_INPUT_LEN]);
    let unknown_key = Call::verify {
        version: Version::V1,
        key: bounded(&[0; MAX_KEY_LEN]),
        input: longest(),
        difficulty: 1,
    };
    let overlong =
        Call::verify_monero_header { seed: KEYS[0], hashing_blob: longest(), difficulty: 1 };
    [
        cases("RandomX.verify", hash, unknown_key, Error::UnknownKey),
        cases("RandomX.verify_monero_header", header, overlong, Error::TrailingBytes),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Few changes of key can succeed in one block, so refusals fill the rest.
fn keys() -> Vec<Case> {
    let sudo = |call: Call<Runtime>| Transaction::by_root(call);
    let add = move |byte: u8| sudo(Call::add_key { key: bounded(&[byte; 60]) });
    let remove = move |index: u32| sudo(Call::remove_key { key: bounded(&KEYS[index as usize]) });
    let retire = move |index: u32| sudo(Call::retire_key { key: bounded(&KEYS[index as usize]) });
    vec![
        Case::new(("RandomX.add_key", "valid once, then refused", Kind::Wasm), move |number| {
            match number {
                0 => remove(1),
                1 => add(5),
                _ => add(6).refused(Error::<Runtime>::OneKeyPerBlock),
            }
        }),
        Case::new(("RandomX.add_key", "refused at the last check", Kind::Wasm), move |_| {
            add(5).refused(Error::<Runtime>::TooManyKeys)
        }),
        Case::new(
            ("RandomX.remove_key", "valid three times, then refused", Kind::Wasm),
            move |number| match number {
                ..3 => remove(3 - number),
                _ => remove(0).refused(Error::<Runtime>::KeyInUse),
            },
        ),
        Case::new(("RandomX.remove_key", "refused at the last check", Kind::Wasm), move |_| {
            remove(0).refused(Error::<Runtime>::KeyInUse)
        }),
        Case::new(
            ("RandomX.retire_key", "valid for each key, then refused", Kind::Wasm),
            move |number| match number {
                ..4 => retire(3 - number),
                _ => retire(0).refused(Error::<Runtime>::KeyRetired),
            },
        ),
        Case::new(("RandomX.retire_key", "refused for the longest key", Kind::Wasm), move |_| {
            sudo(Call::retire_key { key: bounded(&[1; MAX_KEY_LEN]) })
                .refused(Error::<Runtime>::UnknownKey)
        }),
    ]
}
