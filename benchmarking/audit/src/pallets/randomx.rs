//! RandomX hashes, Monero headers, and the active keys.

use crate::{
    case::{Case, PalletAudit, Transaction, bounded, full},
    population::{Population, Signer},
};
use assay_randomx::{MAX_BATCH_LEN, MAX_INPUT_LEN, MAX_KEY_LEN};
use assay_reference::Kind;
use assay_runtime::{Runtime, RuntimeCall};
use pallet_randomx::{
    ActiveKey, Call, Claim, Error, KeyBytes, Keys, Resident, ResidentKey, Seed, V2Enabled, Version,
};
use sp_runtime::{DispatchError, DispatchResult};

pub const AUDIT: PalletAudit = PalletAudit { populate, cases, largest_calls };

/// The active keys. The first two are in use by another pallet.
pub const KEYS: [Seed; 4] = [[1; 32], [2; 32], [3; 32], [4; 32]];
pub const RESIDENT_KEY: Seed = KEYS[1];
const LIGHT_KEYS: [Seed; 3] = [KEYS[0], KEYS[2], KEYS[3]];

/// A batch declares its price without a dataset, so only short ones can fill the end of a block.
pub const SHORT_BATCH: usize = 4;

fn populate(_: Population) -> DispatchResult {
    let mut keys = KEYS.map(|key| ActiveKey { key: bounded(&key), added_at: 0, users: 0 });
    keys[0].users = 1;
    keys[1].users = 1;
    Keys::<Runtime>::put(bounded(&keys));
    Resident::<Runtime>::put(ResidentKey { key: bounded(&RESIDENT_KEY), from: 0 });
    V2Enabled::<Runtime>::put(true);
    Ok(())
}

fn largest_calls() -> Vec<RuntimeCall> {
    vec![
        Call::verify { version: Version::V2, key: full(0), input: full(0), difficulty: 1 }.into(),
        Call::verify_monero_header { seed: [0; 32], hashing_blob: full(0), difficulty: 1 }.into(),
        Call::add_key { key: full(0) }.into(),
        Call::remove_key { key: full(0) }.into(),
        Call::retire_key { key: full(0) }.into(),
        longest_batch(full(0)).into(),
        Call::set_resident_key { key: full(0) }.into(),
        Call::clear_resident_key {}.into(),
        Call::enable_v2 {}.into(),
    ]
}

fn longest_batch(key: KeyBytes) -> Call<Runtime> {
    let claims = full(Claim { input: full(0), difficulty: 1 });
    Call::verify_batch { version: Version::V2, key, claims }
}

fn cases() -> Vec<Case> {
    [proofs(), batches(), keys(), settings()].into_iter().flatten().collect()
}

/// The keys take turns and no input comes twice, so that the processor's caches do not help.
fn light_key(number: u32) -> Seed {
    LIGHT_KEYS[number as usize % LIGHT_KEYS.len()]
}

fn proofs() -> Vec<Case> {
    let hash = |number: u32, difficulty| {
        // A valid one is of v1, and a rejected one of v2.
        let version = if difficulty == 1 { Version::V1 } else { Version::V2 };
        let key = bounded(&light_key(number));
        let input = bounded(&number.to_le_bytes().repeat(256));
        Transaction::new(Signer::Funded(number), Call::verify { version, key, input, difficulty })
    };
    let header = |number: u32, difficulty| {
        let hashing_blob =
            bounded(&[&[16, 16, 1][..], &number.to_le_bytes().repeat(17), &[1]].concat());
        let seed = light_key(number);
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

fn batch(number: u32, version: Version, key: Seed, len: usize, difficulty: u128) -> Transaction {
    let claim = |index: u32| {
        let input = [number, index].map(u32::to_le_bytes).as_flattened().repeat(MAX_INPUT_LEN / 8);
        Claim { input: bounded(&input), difficulty }
    };
    let claims = bounded(&(0..len as u32).map(claim).collect::<Vec<_>>());
    Transaction::new(
        Signer::Funded(number),
        Call::verify_batch { version, key: bounded(&key), claims },
    )
}

fn batches() -> Vec<Case> {
    use Version::{V1, V2};
    let hashing = |name| ("RandomX.verify_batch", name, Kind::RandomxHash);
    let light = |version, number| {
        let len = if number == 0 { MAX_BATCH_LEN } else { 2 * SHORT_BATCH };
        batch(number, version, light_key(number), len, 1)
    };
    let resident = |version, number| {
        let len = if number < 6 { MAX_BATCH_LEN } else { SHORT_BATCH };
        batch(number, version, RESIDENT_KEY, len, 1)
    };
    let too_little = |number, version, key, len| {
        batch(number, version, key, len, u128::MAX).refused(Error::<Runtime>::InsufficientWork)
    };
    vec![
        Case::new(hashing("valid, v1"), move |number| light(V1, number)),
        Case::new(hashing("valid, v2"), move |number| light(V2, number)),
        Case::new(hashing("refused after hashing three"), move |number| {
            too_little(number, V1, light_key(number), 3)
        }),
        Case::new(hashing("resident, v1"), move |number| resident(V1, number))
            .resident(SHORT_BATCH),
        Case::new(hashing("resident, v2"), move |number| resident(V2, number))
            .resident(SHORT_BATCH),
        Case::new(hashing("resident, batches of one"), move |number| {
            too_little(number, V1, RESIDENT_KEY, 1)
        })
        .resident(1),
        Case::new(
            ("RandomX.verify_batch", "refused unhashed, the longest", Kind::Wasm),
            |number| {
                Transaction::new(Signer::Funded(number), longest_batch(full(0)))
                    .refused(Error::<Runtime>::UnknownKey)
            },
        ),
    ]
}

fn settings() -> Vec<Case> {
    const SET: &str = "RandomX.set_resident_key";
    const CLEAR: &str = "RandomX.clear_resident_key";
    const ENABLE: &str = "RandomX.enable_v2";
    let set = |key: &[u8]| Transaction::by_root(Call::set_resident_key { key: bounded(key) });
    let by_stranger = |number, call: Call<Runtime>| {
        Transaction::new(Signer::Funded(number), call).refused(DispatchError::BadOrigin)
    };
    vec![
        Case::new((SET, "valid, two keys in turn", Kind::Wasm), move |number| {
            set(&KEYS[2 + number as usize % 2])
        }),
        Case::new((SET, "refused at the last check", Kind::Wasm), move |_| {
            set(&RESIDENT_KEY).refused(Error::<Runtime>::KeyAlreadyResident)
        }),
        Case::new((CLEAR, "valid once, then refused", Kind::Wasm), |number| {
            let clear = Transaction::by_root(Call::clear_resident_key {});
            if number == 0 { clear } else { clear.refused(Error::<Runtime>::NoResidentKey) }
        }),
        Case::new((CLEAR, "refused for its origin", Kind::Wasm), move |number| {
            by_stranger(number, Call::clear_resident_key {})
        }),
        Case::new((ENABLE, "valid", Kind::Wasm), |_| Transaction::by_root(Call::enable_v2 {})),
        Case::new((ENABLE, "refused for its origin", Kind::Wasm), move |number| {
            by_stranger(number, Call::enable_v2 {})
        }),
    ]
}

/// Few changes of key can succeed in one block, so rejections fill the rest.
fn keys() -> Vec<Case> {
    let sudo = |call: Call<Runtime>| Transaction::by_root(call);
    let add = move |byte: u8| sudo(Call::add_key { key: bounded(&[byte; 60]) });
    let remove = move |index: u32| sudo(Call::remove_key { key: bounded(&KEYS[index as usize]) });
    let retire = move |index: u32| sudo(Call::retire_key { key: bounded(&KEYS[index as usize]) });
    vec![
        Case::new(("RandomX.add_key", "valid once, then refused", Kind::Wasm), move |number| {
            match number {
                0 => remove(2),
                1 => add(5),
                _ => add(6).refused(Error::<Runtime>::OneKeyPerBlock),
            }
        }),
        Case::new(("RandomX.add_key", "refused at the last check", Kind::Wasm), move |_| {
            add(5).refused(Error::<Runtime>::TooManyKeys)
        }),
        Case::new(("RandomX.remove_key", "valid twice, then refused", Kind::Wasm), move |number| {
            match number {
                ..2 => remove(3 - number),
                _ => remove(0).refused(Error::<Runtime>::KeyInUse),
            }
        }),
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
