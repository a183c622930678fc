//! Real Monero blocks, and the reference library's hashes.

use assay_randomx::{
    Error, Input, Key,
    engine::{Engine, Settings},
    monero::{HashingBlob, hashing_blob_of},
};
use assay_testing::{vector_tests, vectors};
use assay_work::Difficulty;

vector_tests!(
    fn hashes_match_and_lengths_outside_the_limits_are_refused() {
        let engine = Engine::new(Settings::default());
        for case in vectors("randomx-cases") {
            let (key, input) = (case.bytes("key"), case.bytes("input"));
            match (key.len(), input.len()) {
                (0 | 61.., _) => assert_eq!(Key::new(&key), Err(Error::InvalidKeyLength)),
                (_, 0 | 1025..) => assert_eq!(Input::new(&input), Err(Error::InvalidInputLength)),
                _ => assert_eq!(
                    engine.hash(Key::new(&key).unwrap(), Input::new(&input).unwrap()),
                    Ok(case.array("hash"))
                ),
            }
        }
    }

    fn monero_blocks_and_shares_have_their_recorded_hashes() {
        let mut records = [vectors("monero-blocks"), vectors("monero-shares")].concat();
        records.sort_by_key(|record| record.bytes("seed_hash"));
        for record in records {
            let (bytes, seed) = (record.bytes("hashing_blob"), record.array("seed_hash"));
            if record.has("blob") {
                assert_eq!(hashing_blob_of(&record.bytes("blob")).as_ref(), Ok(&bytes));
            }
            let (blob, achieved) =
                (HashingBlob::parse(&bytes).unwrap(), record.number("achieved_difficulty"));
            let claimed =
                if record.has("difficulty") { record.number("difficulty") } else { achieved };
            let header = blob.verify::<Engine>(&seed, Difficulty::new(claimed).unwrap()).unwrap();
            assert_eq!(header.pow_hash(), record.array("pow_hash"));
            if record.has("block_id") {
                assert_eq!(header.id(), record.array("block_id"));
            }
            let judge = |difficulty| {
                blob.proof(&seed, Difficulty::new(difficulty).unwrap()).judge(header.pow_hash())
            };
            assert_eq!(
                (judge(achieved), judge(achieved + 1)),
                (Ok(header.pow_hash()), Err(Error::InsufficientWork))
            );
        }
    }
);
