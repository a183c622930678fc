//! The worst cases of each call: valid, and refused as late as a sender can make it.

use super::{
    balance_cases,
    case::{Case, Transaction, bounded},
    job_cases, system_cases, trie_cases, validator_cases, wrapper_cases,
};
use crate::benchmark::populated::{KEYS, Signer};
use assay_equihash::{Params, samples, zcash};
use assay_hash_chain::{MAX_SEGMENTS, Segment};
use assay_randomx::{MAX_INPUT_LEN, MAX_KEY_LEN};
use assay_reference::Kind;
use assay_runtime::{Runtime, all_calls};
use frame_support::traits::Get;
use sp_runtime::DispatchError;

/// Each needs a proof of key ownership, which on this chain has no encoding. So no block can hold one.
const UNSENDABLE: [&str; 2] =
    ["Grandpa.report_equivocation", "Grandpa.report_equivocation_unsigned"];

/// The cases of the `wanted` calls, or of all. Every other call in the metadata must have some.
pub fn for_calls(wanted: &[String]) -> Result<Vec<Case>, String> {
    let cases = [
        equihash(),
        randomx(),
        keys(),
        hash_chain(),
        trie_cases::all(),
        job_cases::all(),
        validator_cases::all(),
        system_cases::all(),
        balance_cases::all(),
        wrapper_cases::all(),
    ];
    let mut calls = all_calls();
    calls.retain(|call| !UNSENDABLE.contains(&call.as_str()));
    select(cases.into_iter().flatten().collect(), &calls, wanted)
}

fn select(mut cases: Vec<Case>, calls: &[String], wanted: &[String]) -> Result<Vec<Case>, String> {
    if let Some(call) = calls.iter().find(|call| cases.iter().all(|case| case.call != *call)) {
        return Err(format!("{call} has no audit case"));
    }
    if let Some(call) = wanted.iter().find(|call| !calls.contains(call)) {
        return Err(format!("there is no call {call:?}; choose from {}", calls.join(", ")));
    }
    cases.retain(|case| wanted.is_empty() || wanted.iter().any(|call| call == case.call));
    Ok(cases)
}

fn equihash() -> Vec<Case> {
    use pallet_equihash::{Call, Error};
    let solution = |number, params: Params, personalization| {
        let proof = samples::proof(params);
        let (input, solution) = (bounded(proof.input), bounded(proof.solution));
        Transaction::new(
            Signer::Funded(number),
            Call::verify { n: params.n(), k: params.k(), personalization, input, solution },
        )
    };
    let header = |bytes: &[u8], number| {
        Transaction::new(
            Signer::Funded(number),
            Call::verify_zcash_header { network: zcash::Network::Testnet, header: bounded(bytes) },
        )
    };
    // One changed nonce in 32 still meets the target.
    let unsolved_header = |_| {
        let with_nonce = |nonce: u32| {
            [&samples::ZCASH_HEADER[..136], &nonce.to_le_bytes(), &samples::ZCASH_HEADER[140..]]
                .concat()
        };
        let reaches_solution = |header: &Vec<u8>| {
            matches!(
                zcash::verify_header(zcash::Network::Testnet, header),
                Err(zcash::Error::Solution(_))
            )
        };
        (1..=u32::MAX).map(with_nonce).find(reaches_solution).unwrap_or_default()
    };
    let (verify, verify_header, kind) =
        ("Equihash.verify", "Equihash.verify_zcash_header", Kind::Equihash);
    vec![
        Case::new((verify, "valid, the slowest input", kind), move |number| {
            solution(number, Params::N200K9, zcash::PERSONALIZATION)
        }),
        Case::new((verify, "valid, of 128 leaves", Kind::Wasm), move |number| {
            solution(number, Params::N192K7, zcash::PERSONALIZATION)
        }),
        Case::new((verify, "refused after all hashing", kind), move |number| {
            solution(number, Params::N200K9, [0; 8]).refused(Error::<Runtime>::NoCollision)
        }),
        Case::new((verify_header, "valid", kind), move |number| {
            header(samples::ZCASH_HEADER, number)
        }),
        Case::with(
            (verify_header, "refused after all hashing", kind),
            unsolved_header,
            move |bytes, number| header(bytes, number).refused(Error::<Runtime>::NoCollision),
        ),
    ]
}

fn randomx() -> Vec<Case> {
    use pallet_randomx::{Call, Error, Version};
    // The keys take turns and no input comes twice, so that the processor's caches do not help.
    let hash = |number: u32, difficulty| {
        let (key, input) = (
            bounded(&KEYS[number as usize % KEYS.len()]),
            bounded(&number.to_le_bytes().repeat(256)),
        );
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
    use pallet_randomx::{Call, Error};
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

fn hash_chain() -> Vec<Case> {
    use pallet_hash_chain::{Call, Config, Error};
    const CALL: &str = "HashChain.verify";
    let chain = |iterations, every| {
        assay_hash_chain::segments([0; 32], iterations, every)
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
    };
    let verify = |segments: &[Segment], number| {
        Transaction::new(
            Signer::Funded(number),
            Call::verify { start: [0; 32], segments: bounded(segments) },
        )
    };
    // Shorter chains fill what the longest leaves of the block.
    let longest = u64::from(<<Runtime as Config>::MaxIterations as Get<u32>>::get());
    let serial = move |_| [longest, longest / 10].map(|iterations| chain(iterations, iterations));
    vec![
        Case::with(
            (CALL, "valid, one long segment", Kind::HashChain),
            serial,
            move |chains, number| verify(&chains[number.min(1) as usize], number),
        ),
        Case::with(
            (CALL, "refused at the last checkpoint", Kind::HashChain),
            serial,
            move |chains, number| {
                verify(
                    &[Segment { checkpoint: [0; 32], ..chains[number.min(1) as usize][0] }],
                    number,
                )
                .refused(Error::<Runtime>::WrongCheckpoint)
            },
        ),
        Case::with(
            (CALL, "valid, the most segments", Kind::Wasm),
            move |_| chain(MAX_SEGMENTS as u64, 1),
            move |chain, number| verify(chain, number),
        ),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_without_a_case_is_an_error() {
        assert!(for_calls(&[]).is_ok());
        let calls = ["HashChain.verify", "HashChain.new_call"].map(String::from);
        assert_eq!(
            select(hash_chain(), &calls, &[]).err().unwrap(),
            "HashChain.new_call has no audit case"
        );
    }
}
