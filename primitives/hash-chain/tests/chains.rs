//! Every path against a plain loop over an independent SHA-256.

use assay_cpu::{Cap, Cpu};
use assay_hash_chain::*;
use assay_testing::{cap_tests, sha_test};
use fastrand::Rng;
use sha2::{Digest, Sha256};

const START: Hash = [7; 32];

fn chain_of(lengths: impl IntoIterator<Item = u64>) -> Vec<Segment> {
    let next = |checkpoint: &mut Hash, iterations| {
        (0..iterations).for_each(|_| *checkpoint = Sha256::digest(*checkpoint).into());
        Some(Segment { iterations, checkpoint: *checkpoint })
    };
    lengths.into_iter().scan(START, next).collect()
}

fn verdict(segments: &[Segment]) -> Result<VerifiedChain, Error> {
    Proof { start: START, segments }.verify()
}

/// The verdict, once the path of `cap` has found the same segment wrong.
fn verdict_under(cap: Cap, segments: &[Segment]) -> Result<VerifiedChain, Error> {
    let proof = Proof { start: START, segments };
    assert_eq!(
        proof.first_wrong_segment(Cpu::capped(cap)),
        proof.first_wrong_segment(Cpu::current())
    );
    proof.verify()
}

sha_test!(
    fn the_middle_cap_uses_the_sha_instructions() {
        assert!(Cpu::capped(Cap::Avx2).has_sha());
    }
);

cap_tests!(
    sha_test:
    fn generation_matches(cap: Cap) {
        for iterations in [0, 1, 2, 1_000] {
            let expected = chain_of([iterations])[0].checkpoint;
            assert_eq!(advance(Cpu::capped(cap), &START, iterations), expected);
        }
    }
);

#[test]
fn only_the_last_segment_may_be_shorter() {
    for (iterations, every, lengths) in
        [(10, 4, &[4, 4, 2][..]), (8, 4, &[4, 4]), (3, u64::MAX, &[3])]
    {
        assert_eq!(
            segments(START, iterations, every).unwrap().collect::<Vec<_>>(),
            chain_of(lengths.to_vec())
        );
    }
}

cap_tests!(
    sha_test:
    fn chains_of_every_shape_verify_and_their_first_fault_is_named(cap: Cap) {
        for count in 1..=100 {
            let mut rng = Rng::with_seed(count as u64);
            for longest in [1, 3, 60] {
                let mut segments = chain_of((0..count).map(|_| rng.u64(1..=longest)));
                let chain = verdict_under(cap, &segments).unwrap();
                assert_eq!((chain.start(), chain.end()), (START, segments[count - 1].checkpoint));
                assert_eq!(
                    chain.iterations(),
                    segments.iter().map(|segment| segment.iterations).sum::<u64>()
                );

                let late = rng.usize(..count);
                segments[late].iterations += 1;
                assert_eq!(verdict_under(cap, &segments), Err(Error::WrongCheckpoint(late as u32)));
                let early = rng.usize(..=late);
                segments[early].checkpoint[rng.usize(..32)] ^= 1 << rng.u8(..8);
                assert_eq!(
                    verdict_under(cap, &segments),
                    Err(Error::WrongCheckpoint(early as u32))
                );
            }
        }
    }
);

#[test]
fn empty_and_oversized_chains_are_refused_before_any_hashing() {
    let of = |lengths: &[u64]| {
        lengths
            .iter()
            .map(|&iterations| Segment { iterations, checkpoint: START })
            .collect::<Vec<_>>()
    };
    for (lengths, error) in [
        (&[][..], Error::NoSegments),
        (&[0], Error::EmptySegment),
        (&[1, 0], Error::EmptySegment),
        (&[MAX_ITERATIONS, 1], Error::TooManyIterations),
        (&[u64::MAX, 2], Error::TooManyIterations),
        (&[1 << 63, 1 << 63], Error::TooManyIterations),
        (&[1; MAX_SEGMENTS + 1], Error::TooManySegments),
    ] {
        assert_eq!(verdict(&of(lengths)), Err(error));
    }
    for (iterations, every, error) in [
        (0, 1, Error::NoSegments),
        (1, 0, Error::EmptySegment),
        (u64::MAX, 1, Error::TooManySegments),
        (u64::MAX, u64::MAX, Error::TooManyIterations),
    ] {
        assert_eq!(segments(START, iterations, every).err(), Some(error));
    }
}
