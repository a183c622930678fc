//! Proofs of work.

use crate::paid_time;
use assay_equihash::{Params, samples};
use assay_testing::{Node, Record, flip_bit, vector_tests, vectors};
use assay_zcash::synthetic::ZCASH_HEADER;
use hex::encode;

fn at_height(name: &str, height: u64) -> Record {
    vectors(name).into_iter().find(|record| record.number::<u64>("height") == height).unwrap()
}

vector_tests!(
    fn a_real_zcash_header_is_accepted_and_one_with_a_flipped_bit_pays_to_be_refused() {
        let (node, record) = (Node::instant(), at_height("zcash-headers", 3_000_000));
        let client = node.client();
        let accepted = client.json(&format!("submit zcash {}", record.text("header")));
        assert_eq!(accepted.text("hash"), record.text("hash"));
        paid_time(&accepted);

        let flipped = encode(flip_bit(&record.bytes("header"), 5_000));
        paid_time(&client.failure(&format!("submit zcash {flipped}"), 1, "HashAboveTarget"));
    }

    fn a_real_monero_block_is_accepted_and_one_with_a_flipped_bit_pays_to_be_refused() {
        let (node, record) = (Node::instant(), at_height("monero-blocks", 3_727_300));
        let (client, seed, blob) =
            (node.client(), record.text("seed_hash"), record.bytes("hashing_blob"));
        let submit = |blob: &[u8]| {
            format!(
                "submit monero {} --seed {seed} --difficulty {}",
                encode(blob),
                record.text("difficulty")
            )
        };

        let cure = format!("assay randomx add-key {seed}");
        assert!(client.message(&submit(&blob), 1, "UnknownKey").contains(&cure));
        client.json(cure.trim_start_matches("assay "));
        let accepted = client.json(&submit(&blob));
        for field in ["block_id", "pow_hash"] {
            assert_eq!(accepted.text(field), record.text(field));
        }
        let refused = client.failure(&submit(&flip_bit(&blob, 8 * 40)), 1, "InsufficientWork");
        assert_eq!(paid_time(&refused), paid_time(&accepted));
    }
);

#[test]
fn the_chain_and_the_client_agree_on_equihash() {
    let node = Node::instant();
    let client = node.client();
    for proof in Params::ALL.iter().copied().map(samples::proof) {
        let arguments = format!(
            "equihash --params {} --input {} --solution {}",
            proof.params,
            encode(proof.input),
            encode(proof.solution)
        );
        assert!(client.json(&format!("verify {arguments}")).flag("valid"));
        let time = paid_time(&client.json(&format!("submit {arguments}")));

        let arguments = format!("{arguments} --personalization OtherPoW");
        client.failure(&format!("verify {arguments}"), 1, "NoCollision");
        assert_eq!(
            paid_time(&client.failure(&format!("submit {arguments}"), 1, "NoCollision")),
            time
        );
    }
}

#[test]
fn the_chain_and_the_client_agree_on_zcash_headers() {
    let node = Node::instant();
    let (client, header) = (node.client(), encode(ZCASH_HEADER));
    let [local, sent] = ["verify", "submit"]
        .map(|verb| client.json(&format!("{verb} zcash {header} --network testnet")));
    assert_eq!((sent.text("hash"), sent.text("work")), (local.text("hash"), "32"));

    for (arguments, code) in [
        (header.clone(), "TargetAboveLimit"),
        (format!("{header}00"), "WrongHeaderLength"),
        (header.replacen("fd4005", "fe40050000", 1), "WrongHeaderLength"),
        (header.replacen("fd4005", "fd4105", 1), "WrongSolutionPrefix"),
        (header.replacen("ffff0720", "ffff8720", 1), "InvalidTarget"),
    ] {
        client.failure(&format!("verify zcash {arguments}"), 1, code);
        assert!(
            paid_time(&client.failure(&format!("submit zcash {arguments}"), 1, code))
                < paid_time(&sent)
        );
    }
}

#[test]
fn a_mined_randomx_proof_needs_an_active_key() {
    let node = Node::instant();
    let client = node.client();
    let mined = client.json("randomx mine --key 0123 --input abcd --difficulty 8");
    let submit = |difficulty: u128| {
        format!(
            "submit randomx --key 0123 --input {} --difficulty {difficulty}",
            mined.text("input")
        )
    };

    let unhashed = paid_time(&client.failure(&submit(8), 1, "UnknownKey"));
    client.failure("randomx add-key 0123 --signer //Bob", 1, "RequireSudo");
    assert_eq!(client.json("randomx add-key 0123").byte_strings("keys"), [[0x01, 0x23]]);
    client.failure("randomx add-key 0123", 1, "KeyAlreadyActive");

    let accepted = client.json(&submit(8));
    assert_eq!(accepted.text("hash"), mined.text("hash"));
    assert!(paid_time(&accepted) > 10 * unhashed);
    client.failure(&submit(u128::MAX), 1, "InsufficientWork");
    client.failure(&format!("{} --signer //Nobody", submit(8)), 1, "CannotPayFee");
    assert_eq!(node.metric("assay_randomx_hashes_total"), 2.0);

    assert!(client.json("randomx remove-key 0123").list("keys").is_empty());
    client.failure(&submit(8), 1, "UnknownKey");
}

#[test]
fn aura_and_grandpa_finalise_a_mined_solution() {
    let node = Node::start("--dev");
    let client = node.client();
    let solved = &client.json("solve --params 96,5 --input abcd --nonces 4").list("solutions")[0];
    let arguments = format!(
        "--params 96,5 --input {} --solution {}",
        solved.text("input"),
        solved.text("solution")
    );
    paid_time(&client.json(&format!("submit equihash {arguments} --wait finalized")));
}

#[test]
fn the_chain_and_the_client_agree_on_hash_chains() {
    let node = Node::instant();
    let client = node.client();
    let mut file = client.json(&format!(
        "hash-chain run --start {} --iterations 10000 --every 300",
        "07".repeat(32)
    ));
    let last = file.list("segments").pop().unwrap();
    assert_eq!(last.0["iterations"], 100);
    client.write("chain.json", file.0.to_string());
    let [local, sent] =
        ["verify", "submit"].map(|verb| client.json(&format!("{verb} hash-chain chain.json")));
    for reply in [&local, &sent] {
        assert_eq!(
            (reply.text("end"), &reply.0["iterations"]),
            (last.text("checkpoint"), &10_000.into())
        );
    }

    for (iterations, code, local_exit) in
        [(301, "WrongCheckpoint", 1), (0, "EmptySegment", 1), (u64::MAX, "TooManyIterations", 2)]
    {
        file.0["segments"][5]["iterations"] = iterations.into();
        client.write("chain.json", file.0.to_string());
        client.failure("verify hash-chain chain.json", local_exit, code);
        let time = paid_time(&client.failure("submit hash-chain chain.json", 1, code));
        assert_eq!(time > paid_time(&sent), code == "WrongCheckpoint");
    }
}
