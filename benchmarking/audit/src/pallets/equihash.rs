//! Equihash solutions and Zcash headers.

use crate::{
    case::{Case, PalletAudit, Transaction, bounded, full},
    population::Signer,
};
use assay_equihash::{Params, samples};
use assay_reference::Kind;
use assay_runtime::{Runtime, RuntimeCall};
use assay_zcash::{PublicNetwork, synthetic::ZCASH_HEADER};
use pallet_equihash::{Call, Error};

pub const AUDIT: PalletAudit = PalletAudit { largest_calls, ..PalletAudit::of(cases) };

fn largest_calls() -> Vec<RuntimeCall> {
    let personalization = assay_zcash::PERSONALIZATION;
    vec![
        Call::verify { n: 200, k: 9, personalization, input: full(0), solution: full(0) }.into(),
        Call::verify_zcash_header { network: PublicNetwork::Mainnet, header: full(0) }.into(),
    ]
}

fn cases() -> Vec<Case> {
    let solution = |number, params: Params, personalization| {
        let proof = samples::proof(params);
        let input = bounded(proof.input);
        let solution = bounded(proof.solution);
        Transaction::new(
            Signer::Funded(number),
            Call::verify { n: params.n(), k: params.k(), personalization, input, solution },
        )
    };
    let header = |bytes: &[u8], number| {
        Transaction::new(
            Signer::Funded(number),
            Call::verify_zcash_header { network: PublicNetwork::Testnet, header: bounded(bytes) },
        )
    };
    // One changed nonce in 32 still meets the target.
    let unsolved_header = |_| {
        let with_nonce = |nonce: u32| {
            [&ZCASH_HEADER[..136], &nonce.to_le_bytes(), &ZCASH_HEADER[140..]].concat()
        };
        let reaches_solution = |header: &Vec<u8>| {
            matches!(
                assay_zcash::verify_header(PublicNetwork::Testnet, header),
                Err(assay_zcash::Error::Solution(_))
            )
        };
        (1..=u32::MAX).map(with_nonce).find(reaches_solution).unwrap_or_default()
    };
    let verify = "Equihash.verify";
    let verify_header = "Equihash.verify_zcash_header";
    let kind = Kind::Equihash;
    vec![
        Case::new((verify, "valid, the slowest input", kind), move |number| {
            solution(number, Params::N200K9, assay_zcash::PERSONALIZATION)
        }),
        Case::new((verify, "valid, of 128 leaves", Kind::Wasm), move |number| {
            solution(number, Params::N192K7, assay_zcash::PERSONALIZATION)
        }),
        Case::new((verify, "refused after all hashing", kind), move |number| {
            solution(number, Params::N200K9, [0; 8]).refused(Error::<Runtime>::NoCollision)
        }),
        Case::new((verify_header, "valid", kind), move |number| header(ZCASH_HEADER, number)),
        Case::with(
            (verify_header, "refused after all hashing", kind),
            unsolved_header,
            move |bytes, number| header(bytes, number).refused(Error::<Runtime>::NoCollision),
        ),
    ]
}
