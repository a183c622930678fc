//! Chains of recursive SHA-256.

use crate::{
    case::{Case, PalletAudit, Transaction, bounded, full},
    population::Signer,
};
use assay_hash_chain::{MAX_SEGMENTS, Segment};
use assay_reference::Kind;
use assay_runtime::{Runtime, RuntimeCall};
use frame_support::traits::Get;
use pallet_hash_chain::{Call, Config, Error, Segments};

pub const AUDIT: PalletAudit = PalletAudit { largest_calls, ..PalletAudit::of(cases) };

fn max_iterations() -> u64 {
    <<Runtime as Config>::MaxIterations as Get<u32>>::get().into()
}

fn largest_calls() -> Vec<RuntimeCall> {
    let mut segments: Segments = full(Segment { iterations: 1, checkpoint: [0; 32] });
    segments[0].iterations += max_iterations() - MAX_SEGMENTS as u64;
    vec![Call::verify { start: [0; 32], segments }.into()]
}

fn cases() -> Vec<Case> {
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
    let longest = max_iterations();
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
            (CALL, "valid, the most segments", Kind::Carrying),
            move |_| chain(MAX_SEGMENTS as u64, 1),
            move |chain, number| verify(chain, number),
        ),
    ]
}
