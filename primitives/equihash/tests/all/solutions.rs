//! Solutions that the project mined, whole and damaged, on every instruction set.

use assay_cpu::{Cap, Cpu};
use assay_equihash::{Error, Leaf, LeafHasher, Params, Proof, pack_indices, samples};
use assay_testing::{cap_tests, flip_bit};

/// The verdict, which must be the same on every path that this processor has.
fn verdict(proof: Proof<'_>) -> Result<(), Error> {
    let portable = proof.verify_on(Cpu::capped(Cap::Portable));
    for &cap in Cap::ALL {
        assert_eq!(proof.verify_on(Cpu::capped(cap)), portable, "{cap}");
    }
    portable
}

fn indices_of(proof: Proof<'_>) -> Vec<u32> {
    let width = proof.params.index_bits() as usize;
    let bit = |at: usize| u32::from(proof.solution[at / 8] >> (7 - at % 8) & 1);
    let index =
        |leaf: usize| (leaf * width..(leaf + 1) * width).fold(0, |sum, at| sum << 1 | bit(at));
    (0..proof.params.leaves()).map(index).collect()
}

fn verdict_after(params: Params, change: impl FnOnce(&mut [u32])) -> Result<(), Error> {
    let proof = samples::proof(params);
    let mut indices = indices_of(proof);
    change(&mut indices);
    verdict(Proof { solution: &pack_indices(params, &indices).collect::<Vec<_>>(), ..proof })
}

#[test]
fn samples_are_valid_here_and_for_an_independent_verifier() {
    for &params in Params::ALL {
        let proof = samples::proof(params);
        assert_eq!(verdict(proof), Ok(()));
        equihash::is_valid_solution(params.n(), params.k(), proof.input, &[], proof.solution)
            .unwrap();
    }
}

#[test]
fn any_flipped_bit_of_a_solution_is_refused() {
    for &params in Params::ALL {
        let proof = samples::proof(params);
        for bit in 0..8 * proof.solution.len() {
            let solution = &flip_bit(proof.solution, bit);
            assert!(Proof { solution, ..proof }.verify().is_err(), "{params} bit {bit}");
        }
    }
}

#[test]
fn swapped_subtrees_are_refused_at_every_level() {
    for &params in Params::ALL {
        for size in (1..=params.k()).map(|level| 1 << level) {
            for start in (0..params.leaves()).step_by(size) {
                let swap = |indices: &mut [u32]| indices[start..start + size].rotate_left(size / 2);
                assert_eq!(verdict_after(params, swap), Err(Error::IndicesOutOfOrder));
            }
        }
    }
}

#[test]
fn a_zero_xor_alone_is_not_enough() {
    for &params in Params::ALL {
        assert_eq!(verdict_after(params, <[u32]>::sort), Err(Error::NoCollision));
        assert_eq!(verdict_after(params, |indices| indices.fill(7)), Err(Error::IndicesOutOfOrder));
        assert_eq!(verdict_after(params, |indices| indices.fill(0)), Err(Error::IndicesOutOfOrder));
    }
}

#[test]
fn a_solution_is_bound_to_its_input_and_personalisation() {
    for &params in Params::ALL {
        let proof = samples::proof(params);
        assert_eq!(
            verdict(Proof { personalization: *b"OtherPoW", ..proof }),
            Err(Error::NoCollision)
        );
        for bit in [0, 8 * proof.input.len() - 1] {
            assert_eq!(
                verdict(Proof { input: &flip_bit(proof.input, bit), ..proof }),
                Err(Error::NoCollision)
            );
        }
    }
}

#[test]
fn lengths_and_parameters_outside_the_limits_are_refused() {
    for (n, k) in [(24, 3), (200, 4), (0, 0), (200, u32::MAX), (9, 200)] {
        assert_eq!(Params::new(n, k), Err(Error::UnsupportedParams));
    }
    let proof = samples::proof(Params::N200K9);
    assert_eq!(verdict(Proof { input: &[0; 1025], ..proof }), Err(Error::InputTooLong));
    for solution in [&[][..], &proof.solution[1..], &[proof.solution, &[0]].concat()] {
        assert_eq!(verdict(Proof { solution, ..proof }), Err(Error::WrongSolutionLength));
    }
}

cap_tests!(
    fn leaves_are_those_of_an_independent_blake2b_at_every_input_length(cap: Cap) {
        let mut rng = fastrand::Rng::with_seed(3);
        for len in (0..=260).chain(1016..=1024) {
            for &params in Params::ALL {
                let input: Vec<u8> = (0..len).map(|_| rng.u8(..)).collect();
                let tag = rng.u64(..).to_le_bytes();
                let last = (1 << params.index_bits()) - 1;
                let indices: Vec<u32> =
                    [0, last].into_iter().chain((2..32).map(|_| rng.u32(..=last))).collect();
                let (per_hash, leaf_len) = (512 / params.n(), params.n() as usize / 8);
                let expected = |index: u32| {
                    let hash = blake2b_simd::Params::new()
                        .hash_length(per_hash as usize * leaf_len)
                        .personal(
                            &[&tag[..], &params.n().to_le_bytes(), &params.k().to_le_bytes()]
                                .concat(),
                        )
                        .hash(&[&input[..], &(index / per_hash).to_le_bytes()].concat());
                    hash.as_bytes()[(index % per_hash) as usize * leaf_len..][..leaf_len].to_vec()
                };

                let mut leaves = [Leaf::default(); 32];
                LeafHasher::new(params, &tag, &input).hash(Cpu::capped(cap), &indices, &mut leaves);
                for (leaf, &index) in leaves.iter().zip(&indices) {
                    let bytes = leaf.to_words().map(u64::to_be_bytes).concat();
                    assert_eq!(bytes[..leaf_len], expected(index), "{params}, {len} bytes");
                }
            }
        }
    }
);

/// Trees of (48,5) that collide at every level, and so reach the checks that come last.
fn colliding_trees(input: &[u8]) -> Vec<Vec<u32>> {
    let indices: Vec<u32> = (0..512).collect();
    let mut leaves = [Leaf::default(); 512];
    LeafHasher::new(Params::N48K5, b"ZcashPoW", input).hash(Cpu::current(), &indices, &mut leaves);
    let mut layer: Vec<_> = (0..).zip(leaves).map(|(index, leaf)| (vec![index], leaf)).collect();
    for level in 1..=5 {
        let pairs = layer.iter().flat_map(|left| layer.iter().map(move |right| (left, right)));
        layer = pairs
            .filter(|(left, right)| {
                left.0[0] < right.0[0] && (left.1 ^ right.1).to_words()[0] >> (64 - 8 * level) == 0
            })
            .map(|(left, right)| ([&left.0[..], &right.0].concat(), left.1 ^ right.1))
            .take(1500)
            .collect();
    }
    layer.into_iter().map(|(indices, _)| indices).collect()
}

#[test]
fn near_misses_get_the_verdict_of_an_independent_verifier() {
    let mut seen = Vec::new();
    for input in (0..12_u8).map(|nonce| [nonce]) {
        for indices in colliding_trees(&input) {
            let solution: Vec<u8> = pack_indices(Params::N48K5, &indices).collect();
            let ours = verdict(Proof {
                input: &input,
                solution: &solution,
                ..samples::proof(Params::N48K5)
            });
            assert_eq!(
                ours.is_ok(),
                equihash::is_valid_solution(48, 5, &input, &[], &solution).is_ok()
            );
            seen.push(ours);
        }
    }
    for expected in [Ok(()), Err(Error::NonZeroRoot), Err(Error::DuplicateIndex)] {
        assert!(seen.contains(&expected), "no case gave {expected:?}");
    }
}

cap_tests!(
    fn consecutive_leaves_are_those_of_their_indices(cap: Cap) {
        let mut rng = fastrand::Rng::with_seed(11);
        for &params in Params::ALL.iter().cycle().take(20) {
            let hasher =
                assay_equihash::LeafHasher::new(params, b"ZcashPoW", &vec![7; rng.usize(..300)]);
            let (first, count) = (rng.u32(..400), rng.usize(..=96));
            let indices: Vec<_> = (first..first + 96).collect();
            let [mut listed, mut consecutive] = [[assay_equihash::Leaf::default(); 96]; 2];
            hasher.hash(Cpu::capped(Cap::Portable), &indices, &mut listed);
            hasher.hash_from(Cpu::capped(cap), first, &mut consecutive[..count]);
            assert_eq!(consecutive[..count], listed[..count], "{params}");
        }
    }
);
