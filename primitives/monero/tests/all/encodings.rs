//! Monero's encodings, on blocks that the tests put together.

use assay_monero::{DecodeError as Error, HashingBlob, hashing_blob_of};
use assay_randomx::{Hash, Hasher, Input, Key, Version, engine::Engine};
use assay_testing::{vector_tests, vectors};
use assay_work::Difficulty;
use sha3::{Digest, Keccak256};

const COINBASE_PREFIX: &[&[u8]] =
    &[&[2, 60, 1, 0xff, 7, 2], &[5, 2], &[3; 32], &[5, 3], &[4; 33], &[2, 9, 9]];

fn header(versions_and_time: &[u8]) -> Vec<u8> {
    [versions_and_time, &[1; 32], &[0; 4]].concat()
}

fn blob(versions_and_time: &[u8], count: &[u8]) -> Vec<u8> {
    [&header(versions_and_time), &[2; 32][..], count].concat()
}

fn block(transactions: u8) -> Vec<u8> {
    let hashes: Vec<u8> = (1..=transactions).flat_map(|number| [number; 32]).collect();
    [header(&[16, 16, 1]), COINBASE_PREFIX.concat(), vec![0, transactions], hashes].concat()
}

fn keccak(parts: &[&[u8]]) -> [u8; 32] {
    Keccak256::digest(parts.concat()).into()
}

/// Returns 2^254, which meets a difficulty of 3 and not one of 4.
struct Quarter;

impl Hasher for Quarter {
    fn hash(_: Version, _: Key<'_>, _: Input<'_>) -> Hash {
        std::array::from_fn(|at| if at == 31 { 0x40 } else { 0 })
    }

    fn hash_batch(_: Version, _: Key<'_>, _: &[Input<'_>]) -> Vec<Hash> {
        unreachable!("a header is hashed alone")
    }
}

#[test]
fn a_verified_header_tells_its_fields() {
    let bytes = blob(&[16, 16, 0xac, 2], &[1]);
    let verify = |difficulty| {
        HashingBlob::parse(&bytes)
            .unwrap()
            .verify::<Quarter>(&[9; 32], Difficulty::new(difficulty).unwrap())
    };
    let header = verify(3).unwrap();
    assert_eq!(header.id(), keccak(&[&[73], &bytes]));
    assert_eq!((header.time(), header.parent(), header.merkle_root()), (300, [1; 32], [2; 32]));
    assert_eq!((header.seed(), header.work().to_string()), ([9; 32], "3".into()));
    assert_eq!(verify(4), Err(assay_randomx::Error::InsufficientWork));
}

#[test]
fn a_hashing_blob_has_one_encoding() {
    let widest_time = |top: u8| [&[16, 16][..], &[0xff; 9], &[top]].concat();
    assert!(HashingBlob::parse(&blob(&widest_time(1), &[1])).is_ok());
    for (bytes, error) in [
        (blob(&[0x90, 0, 16, 1], &[1]), Error::InvalidVarint),
        (blob(&[16, 0x90, 0, 1], &[1]), Error::InvalidVarint),
        (blob(&[16, 16, 0x81, 0x80, 0], &[1]), Error::InvalidVarint),
        (blob(&[16, 16, 1], &[0x81, 0]), Error::InvalidVarint),
        (blob(&[0x80, 2, 16, 1], &[1]), Error::InvalidVarint),
        (blob(&widest_time(2), &[1]), Error::InvalidVarint),
        (blob(&widest_time(0x81), &[1]), Error::InvalidVarint),
        (blob(&[11, 16, 1], &[1]), Error::UnsupportedMoneroVersion),
        (blob(&[17, 17, 1], &[1]), Error::UnsupportedMoneroVersion),
        (blob(&[16, 16, 1], &[0]), Error::InvalidCoinbase),
        (blob(&[16, 16, 1], &[1, 0]), Error::TrailingBytes),
        (blob(&[16, 16, 1], &[]), Error::Truncated),
    ] {
        assert_eq!(HashingBlob::parse(&bytes), Err(error), "{}", hex::encode(&bytes));
    }
}

#[test]
fn a_block_gives_the_tree_hash_of_its_transactions() {
    let coinbase = keccak(&[&keccak(COINBASE_PREFIX), &keccak(&[&[0]]), &[0; 32]]);
    let pair = |left: [u8; 32], right: [u8; 32]| keccak(&[&left, &right]);
    for (others, root) in [
        (0, coinbase),
        (1, pair(coinbase, [1; 32])),
        (2, pair(coinbase, pair([1; 32], [2; 32]))),
        (4, pair(pair(coinbase, [1; 32]), pair([2; 32], pair([3; 32], [4; 32])))),
    ] {
        assert_eq!(
            hashing_blob_of(&block(others)),
            Ok([&header(&[16, 16, 1]), &root[..], &[others + 1]].concat())
        );
    }
}

#[test]
fn a_damaged_block_is_refused_or_gives_another_blob() {
    let (whole, mut rng) = (block(3), fastrand::Rng::with_seed(4));
    for len in 0..whole.len() {
        assert_eq!(hashing_blob_of(&whole[..len]), Err(Error::Truncated));
    }
    assert_eq!(hashing_blob_of(&[&whole[..], &[0]].concat()), Err(Error::TrailingBytes));
    for _ in 0..20_000 {
        let mut damaged = whole.clone();
        damaged[rng.usize(..whole.len())] ^= rng.u8(1..);
        assert_ne!(hashing_blob_of(&damaged), hashing_blob_of(&whole));
    }
}

vector_tests!(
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
                (Ok(header.pow_hash()), Err(assay_randomx::Error::InsufficientWork))
            );
        }
    }
);
