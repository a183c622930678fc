//! Equihash and hash chains against their peers, on one core.

use assay_cpu::{Cap, Cpu};
use assay_hash_chain::Proof;
use assay_reference::Wasm;
use assay_speed::{print_header, race};
use assay_zcash::synthetic::header_proof;
use std::hint::black_box;

fn equihash() {
    let proof = header_proof();
    let (input, nonce) = proof.input.split_at(108);
    let highest = Cpu::current().has_avx512().then_some(Cap::Avx512);
    for cap in [Cap::Avx2].into_iter().chain(highest) {
        let ours = || black_box(proof).verify_on(Cpu::capped(cap)).unwrap();
        race(&format!("Equihash (200,9), {cap}"), 1, ours, || {
            equihash::is_valid_solution(200, 9, black_box(input), nonce, proof.solution).unwrap()
        });
    }

    let guest = Wasm::new(assay_guest::WASM_BINARY);
    let run = |export| drop(guest.call(&mut Default::default(), export, &[]));
    race(
        "Equihash (200,9) in Wasm",
        assay_guest::REPEATS,
        || run("verify_with_assay"),
        || run("verify_with_peer"),
    );
}

#[allow(unsafe_code)]
fn hash_chains() {
    const ITERATIONS: u64 = 64 * 4096;
    let start = [7; 32];
    let cpu = Cpu::current();
    let end = tape_sha256::hash_chain(&start, ITERATIONS);
    race(
        "Hash chain, making one iteration",
        ITERATIONS,
        || assert_eq!(assay_hash_chain::advance(cpu, black_box(&start), ITERATIONS), end),
        || assert_eq!(tape_sha256::hash_chain(black_box(&start), ITERATIONS), end),
    );

    let segments: Vec<_> =
        assay_hash_chain::segments(start, ITERATIONS, ITERATIONS / 64).unwrap().collect();
    let ends: Vec<_> = segments.iter().map(|segment| segment.checkpoint).collect();
    let starts = [&[start], &ends[..63]].concat();
    let lengths = [ITERATIONS / 64; 64];
    let race_on = |name, cap, peer: &dyn Fn(&mut [[u8; 32]])| {
        let ours = || {
            assert_eq!(
                Proof { start, segments: black_box(&segments) }
                    .first_wrong_segment(Cpu::capped(cap)),
                None
            )
        };
        race(name, ITERATIONS, ours, || {
            let mut found = [[0; 32]; 64];
            peer(&mut found);
            assert_eq!(found[..], ends);
        });
    };
    #[cfg(target_arch = "x86_64")]
    if cpu.has_sha() {
        race_on("Hash chain, checking one of 64 segments' iterations, avx2", Cap::Avx2, &|found| {
            // SAFETY: the SHA extensions were just detected.
            unsafe { tape_sha256::backends::chains::shani_x4(&starts, &lengths, found) }
        });
    }
    if cpu.has_avx512() {
        race_on(
            "Hash chain, checking one of 64 segments' iterations, avx512",
            Cap::Avx512,
            &|found| {
                tape_sha256::hash_chains(&starts, &lengths, found);
            },
        );
    }
}

fn main() {
    print_header();
    equihash();
    hash_chains();
}
