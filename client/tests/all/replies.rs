//! Headers and proofs as nodes, pools and other programs give them.

use assay_equihash::{Params, samples};
use assay_testing::Client;
use assay_zcash::synthetic::ZCASH_HEADER;
use base64::prelude::{BASE64_STANDARD, Engine};
use hex::encode;
use serde_json::{Value, json};

const ZCASH: &str = "verify zcash input --network testnet";

fn with_input(input: impl ToString) -> Client {
    let client = Client::offline();
    client.write("input", input.to_string());
    client
}

/// The sample header, an encoded `count` of transactions, and a coinbase.
fn block_with(count: &[u8]) -> String {
    let coinbase = [&[1, 0, 0, 0, 1][..], &[0; 32], &[0xff; 4], &[0; 20]].concat();
    encode([&ZCASH_HEADER[..], count, &coinbase].concat())
}

#[test]
fn a_block_is_cut_to_its_header_even_if_its_count_is_padded() {
    for count in [&[1][..], &[0xfd, 1, 0]] {
        let run = with_input(block_with(count)).run(ZCASH, &[]);
        assert!(run.code == 0 && run.errors.contains("only the header is checked"), "{run:?}");
    }
}

#[test]
fn a_file_of_several_blocks_is_not_judged_by_its_first() {
    for first in [block_with(&[1]), encode(ZCASH_HEADER)] {
        with_input(format!("{first}\n{first}\n")).failure(ZCASH, 2, "SeveralBlocks");
    }
}

/// The sample header as `getblockheader` returns it by default.
fn verbose_header(hash: &str) -> Value {
    let shown =
        |at: usize, len| encode(Vec::from_iter(ZCASH_HEADER[at..][..len].iter().rev().copied()));
    let number = |at| u32::from_str_radix(&shown(at, 4), 16).unwrap();
    json!({
        "hash": hash,
        "confirmations": 3,
        "version": number(0),
        "previousblockhash": shown(4, 32),
        "merkleroot": shown(36, 32),
        "blockcommitments": shown(68, 32),
        "finalsaplingroot": encode([9; 32]),
        "time": number(100),
        "bits": shown(104, 4),
        "nonce": shown(108, 32),
        "solution": encode(&ZCASH_HEADER[143..]),
        "difficulty": 1.5,
    })
}

#[test]
fn a_verbose_zcash_reply_gives_the_header_of_its_hash() {
    let expected = with_input(encode(ZCASH_HEADER)).json(ZCASH);
    let header = verbose_header(expected.text("hash"));
    let mut block = header.clone();
    block["tx"] = json!([encode([1; 32])]);
    for reply in [header.clone(), block.clone(), json!({"result": block, "error": null, "id": 1})] {
        assert_eq!(with_input(reply).json(ZCASH), expected);
    }
    for (field, value, cause) in [("time", json!(1), "its hash"), ("nonce", json!("0g"), "nonce")] {
        let mut changed = header.clone();
        changed[field] = value;
        assert!(with_input(changed).message(ZCASH, 2, "InvalidJson").contains(cause));
    }
}

#[test]
fn a_header_of_other_parameters_is_named_with_the_command_that_checks_it() {
    let solved = Client::offline()
        .json(&format!("solve --params 48,5 --input {} --nonces 9", encode([4; 108])));
    let found = &solved.list("solutions")[0];
    let client = with_input(format!("{}24{}", found.text("input"), found.text("solution")));
    let message = client.message(ZCASH, 1, "WrongHeaderLength");
    assert!(message.contains("assay verify equihash --params 48,5 --header"), "{message}");
    client.json("verify equihash --params 48,5 --header input");
    client.failure("verify equihash --header input", 1, "WrongSolutionLength");
}

#[test]
fn a_solution_may_start_with_its_own_length() {
    let proof = samples::proof(Params::N200K9);
    let client = with_input(encode(proof.input));
    let verify =
        |len| format!("verify equihash --input input --solution {len}{}", encode(proof.solution));
    client.json(&verify("fd4005"));
    client.failure(&verify("fd4105"), 1, "WrongSolutionLength");
}

#[test]
fn a_monero_reply_lends_its_seed_and_never_its_difficulty() {
    let blob = encode([&[16, 16, 1][..], &[5; 68], &[1]].concat());
    let seed = encode([7; 32]);
    let bare = with_input(&blob);
    let expected = bare.json(&format!("verify monero input --seed {seed} --difficulty 0x1"));
    assert!(bare.message("verify monero input --difficulty 1", 2, "Usage").contains("--seed"));

    let template = json!({"blockhashing_blob": blob, "seed_hash": seed, "difficulty": u64::MAX});
    let template = with_input(json!({"result": template}));
    assert_eq!(template.json("verify monero input --difficulty 1"), expected);
    let hard = format!("verify monero input --difficulty {}", u64::MAX);
    template.failure(&hard, 1, "InsufficientWork");

    let job = json!({"blob": blob, "seed_hash": seed, "target": "ffffffff", "algo": "rx/0"});
    assert_eq!(
        with_input(json!({"method": "job", "params": job}))
            .json("verify monero input --difficulty 1"),
        expected
    );

    let block = json!({"blob": blob, "block_header": {"difficulty": 9, "wide_difficulty": "0x1"}});
    let refusal =
        with_input(block).message(&format!("verify monero input --seed {seed}"), 2, "Usage");
    assert!(refusal.contains("--difficulty") && refusal.ends_with("claims 1"), "{refusal}");
}

#[test]
fn a_hash_chain_may_quote_its_numbers_and_a_fault_names_its_field() {
    let run = format!("hash-chain run --start {} --iterations 10 --every 5", encode([7; 32]));
    let mut chain = Client::offline().json(&run).0;
    chain["segments"][0]["iterations"] = json!("5");
    with_input(&chain).json("verify hash-chain input");
    chain["segments"][1]["checkpoint"] = json!(7);
    let message = with_input(&chain).message("verify hash-chain input", 1, "Malformed");
    assert!(message.contains("segments[1].checkpoint"), "{message}");
}

#[test]
fn a_gob_proof_may_be_in_base64() {
    let client = with_input("key,value,weight\nann,x,1\nbo,y,2\n");
    let root = client.json("trie build input");
    let gob = client.run("trie prove --file input --key bo --format gob", &[]).output;
    client.write("proof", BASE64_STANDARD.encode(gob) + "\n");
    let root = root.text("root");
    client.json(&format!("trie verify proof --root {root} --key bo --value y --weight 2"));
}
