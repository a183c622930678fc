//! Chains of recursive SHA-256.

use crate::{
    case::{Case, PalletAudit, Transaction, bounded, full},
    population::Signer,
};
use assay_hash_chain::{Hash, MAX_SEGMENTS, Segment};
use assay_reference::Kind;
use assay_runtime::{Runtime, RuntimeCall};
use frame_support::traits::Get;
use pallet_hash_chain::{Call, Config, Error, Segments};

pub const AUDIT: PalletAudit = PalletAudit { largest_calls, ..PalletAudit::of(cases) };

const CALL: &str = "HashChain.verify";
const START: Hash = [0; 32];

fn max_iterations() -> u64 {
    <<Runtime as Config>::MaxIterations as Get<u32>>::get().into()
}

fn largest_calls() -> Vec<RuntimeCall> {
    let mut segments: Segments = full(Segment { iterations: 1, checkpoint: [0; 32] });
    segments[0].iterations += max_iterations() - MAX_SEGMENTS as u64;
    vec![Call::verify { start: START, segments }.into()]
}

/// Each segment's share of a chain. Four fill the lanes, so the others leave some empty for a time.
const SHAPES: [(&str, &[u64]); 7] = [
    ("valid, one long segment", &[1]),
    ("valid, two even segments", &[1; 2]),
    ("valid, three even segments", &[1; 3]),
    ("valid, five even segments", &[1; 5]),
    ("valid, 64 even segments", &[1; 64]),
    ("valid, short segments before a long one", &[1, 1, 1, 1, 1, 1, 1, 1, 8]),
    ("valid, segments that double in length", &[1, 2, 4, 8, 16, 32]),
];

fn cases() -> Vec<Case> {
    let shapes = SHAPES.map(|(name, shares)| {
        Case::with(
            (CALL, name, Kind::HashChain),
            move |_| long_and_short(shares),
            |chains, number| verify(&chains[number.min(1) as usize], number),
        )
    });
    let refused = Case::with(
        (CALL, "refused at the last checkpoint", Kind::HashChain),
        |_| long_and_short(&[1]),
        |chains, number| {
            let wrong = Segment { checkpoint: START, ..chains[number.min(1) as usize][0] };
            verify(&[wrong], number).refused(Error::<Runtime>::WrongCheckpoint)
        },
    );
    let most_segments = Case::with(
        (CALL, "valid, the most segments", Kind::Carrying),
        |_| chain(MAX_SEGMENTS as u64, &[1; MAX_SEGMENTS]),
        |chain, number| verify(chain, number),
    );
    shapes.into_iter().chain([refused, most_segments]).collect()
}

/// Shorter chains fill what the longest leaves of the block.
fn long_and_short(shares: &[u64]) -> [Vec<Segment>; 2] {
    [max_iterations(), max_iterations() / 10].map(|iterations| chain(iterations, shares))
}

fn chain(iterations: u64, shares: &[u64]) -> Vec<Segment> {
    let unit = iterations / shares.iter().sum::<u64>();
    let mut segments: Vec<Segment> = Vec::new();
    for length in shares.iter().map(|share| share * unit) {
        let start = segments.last().map_or(START, |last| last.checkpoint);
        segments.extend(assay_hash_chain::segments(start, length, length).into_iter().flatten());
    }
    segments
}

fn verify(segments: &[Segment], number: u32) -> Transaction {
    let call = Call::verify { start: START, segments: bounded(segments) };
    Transaction::new(Signer::Funded(number), call)
}
