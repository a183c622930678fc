//! The reference library's hashes of both versions.

use assay_cpu::{Cap, Cpu};
use assay_randomx_engine::{Cache, Hash, Hasher, Memory, Options, Version, commitment};
use assay_testing::{Record, cap_tests, vector_tests, vectors};

fn options_under(cap: Cap) -> Options {
    let mut options = Options::default();
    options.cpu = Cpu::capped(cap);
    options
}

fn hash_all(cache: &Cache, options: Options, version: Version, inputs: &[Vec<u8>]) -> Vec<Hash> {
    let inputs: Vec<&[u8]> = inputs.iter().map(Vec::as_slice).collect();
    Hasher::new(options).unwrap().hash(Memory::Light(cache), version, &inputs).unwrap()
}

/// The records in one group for each key.
fn by_key(name: &str) -> Vec<Vec<Record>> {
    let mut records = vectors(name);
    records.sort_by_key(|record| record.bytes("key"));
    records.chunk_by(|a, b| a.bytes("key") == b.bytes("key")).map(<[_]>::to_vec).collect()
}

cap_tests!(
    fn the_hashes_that_the_authors_published_match_alone_and_in_a_batch(cap: Cap) {
        let options = options_under(cap);
        let cache = Cache::new(b"test key 000", options).unwrap();
        // The interpreter is too slow for a long batch.
        let counts = if options.compiles() { 1..=6 } else { 1..=1 };
        for (version, expected) in [
            (Version::V1, "639183aae1bf4c9a35884cb46b09cad9175f04efd7684e7262a0ac1c2f0b4e3f"),
            (Version::V2, "22ec6b861b3eb23686b2efbad69513c967ecfce80983df66c9c5b4fbfb4cdb6f"),
        ] {
            for count in counts.clone() {
                let mut inputs: Vec<Vec<u8>> = (1..count).map(|other| vec![other]).collect();
                inputs.push(b"This is a test".to_vec());
                let hashes = hash_all(&cache, options, version, &inputs);
                assert_eq!(hex::encode(hashes[inputs.len() - 1]), expected);
            }
        }
    }
);

#[test]
fn the_commitment_that_the_authors_published_matches() {
    let hash =
        hex::decode("22ec6b861b3eb23686b2efbad69513c967ecfce80983df66c9c5b4fbfb4cdb6f").unwrap();
    assert_eq!(
        hex::encode(commitment(b"This is a test", &hash.try_into().unwrap())),
        "133be717399046b03ae82ce8ddd9d1ee4d3ea7fca03a50dec09b6848cbb98e18"
    );
}

vector_tests!(
    fn every_hash_of_both_versions_matches() {
        let options = Options::default();
        for cases in by_key("randomx-v2-cases") {
            let cache = Cache::new(&cases[0].bytes("key"), options).unwrap();
            let inputs: Vec<_> = cases.iter().map(|case| case.bytes("input")).collect();
            for (version, field) in [(Version::V1, "hash_v1"), (Version::V2, "hash_v2")] {
                let expected: Vec<Hash> = cases.iter().map(|case| case.array(field)).collect();
                assert_eq!(hash_all(&cache, options, version, &inputs), expected);
            }
        }
    }

    fn monero_blobs_have_their_v2_hashes_and_commitments() {
        let options = Options::default();
        for cases in by_key("monero-relay-randomx-v2") {
            let cache = Cache::new(&cases[0].bytes("key"), options).unwrap();
            let inputs: Vec<_> = cases.iter().map(|case| case.bytes("input")).collect();
            for (case, hash) in cases.iter().zip(hash_all(&cache, options, Version::V2, &inputs)) {
                assert_eq!(hash, case.array("hash_v2"));
                assert_eq!(commitment(&case.bytes("input"), &hash), case.array("commitment_v2"));
            }
        }
    }
);
