//! Three unlike validators, a crash, and a latecomer.

use super::join;
use crate::raw::{self, block_at};
use assay_equihash::{Params, samples};
use assay_runtime::RuntimeCall;
use assay_testing::{Client, Node, Record};
use assay_zcash::synthetic::ZCASH_HEADER;
use frame_support::traits::GetCallMetadata;
use hex::encode;
use sp_keyring::Sr25519Keyring::Ferdie;
use std::{collections::BTreeSet, thread};

const OLD_KEY: &str = "0a";
const SEED: [u8; 32] = [7; 32];
const DATASETS: &str = "assay_randomx_dataset_builds_total";

fn send_proofs(client: &Client) {
    let send = |command: String| client.json(&format!("submit {command} --signer //Bob"));
    let proof = samples::proof(Params::N200K9);
    send(format!("equihash --input {} --solution {}", encode(proof.input), encode(proof.solution)));
    send(format!("zcash {} --network testnet", encode(ZCASH_HEADER)));
    let run = format!("hash-chain run --start {} --iterations 50000 --every 999", encode(SEED));
    client.write("chain.json", client.run(&run, &[]).output);
    send("hash-chain chain.json".into());
    let blob = [&[16, 16, 1][..], &[5; 68], &[1]].concat();
    send(format!("monero {} --seed {} --difficulty 1", encode(blob), encode(SEED)));
}

fn send_batches(client: &Client) {
    let inputs = "--input 01 --input 02 --input 03 --input 04 --input 05";
    for algorithm in ["v1", "v2"] {
        client.json(&format!(
            "submit randomx --algorithm {algorithm} --key {} --difficulty 1 {inputs}",
            encode(SEED)
        ));
    }
}

fn use_a_trie(client: &Client) {
    let send = |command: String| client.json(&format!("trie {command} --signer //Charlie"));
    let id = &send("create".into()).0["id"];
    let rows: String = (0..500).map(|row| format!("key-{row},value,{row}\n")).collect();
    client.write("rows.csv", format!("key,value,weight\n{rows}"));
    send(format!("import {id} rows.csv"));
    send(format!("remove {id} key-1"));
    let root = send(format!("seal {id}"));
    client.write("proof.json", send(format!("prove --id {id} --key key-1")).0.to_string());
    send(format!("verify proof.json --root {} --key key-1 --absent --submit", root.text("root")));
    send(format!("destroy {id}"));
}

/// Returns the job's id.
fn mine_a_job(client: &Client, scheme: &str, signer: &str) -> u64 {
    let send = |command: String| client.json(&format!("job {command} --signer //{signer}"));
    let id =
        send(format!("create --scheme {scheme} --difficulty 2 --reward 5 --budget 15")).0["id"]
            .clone();
    send(format!("add-places {id} 1"));
    send(format!("mine {id} --threads 1 --at-a-loss"));
    assert_eq!(send(format!("close {id}")).text("total_work"), "6");
    id.as_u64().unwrap()
}

fn call_name(call: &RuntimeCall) -> String {
    if let RuntimeCall::Sudo(pallet_sudo::Call::sudo { call }) = call {
        return call_name(call);
    }
    format!("{}.{}", call.get_call_metadata().pallet_name, call.get_call_metadata().function_name)
}

/// Sends each of Assay's calls that no block holds yet. Every validator runs it, if only to reject it.
fn send_all_other_calls(node: &Node) {
    let extrinsics = (1..=node.height()).flat_map(|number| block_at(node, number).extrinsics);
    let sent: BTreeSet<_> = extrinsics.map(|extrinsic| call_name(&extrinsic.function)).collect();
    for call in assay_audit::largest_calls() {
        if !sent.contains(&call_name(&call)) {
            raw::submit(node, Ferdie, call);
        }
    }
}

/// Checks that a node has the trie as a finalised update left it.
fn has_update(node: &Node, update: &Record) {
    let root = node.client().json(&format!("trie root 0 --at {}", update.0["block"]));
    assert_eq!(root.text("root"), update.text("root"));
}

#[test]
fn three_validators_finalise_an_update_and_agree_on_it() {
    let alice = join("--alice", &[]);
    let bob = join("--bob", &[&alice]);
    let charlie = join("--charlie", &[&alice, &bob]);
    // Until they have met, each may build on a fork of its own.
    alice.wait_until(|node| node.finalized_height() > 0);
    alice.client().json("trie create");
    let update = alice.client().json("trie set 0 alice savings 250 --wait finalized");
    for node in [&bob, &charlie] {
        node.wait_until(|node| node.finalized_height() >= update.number::<u64>("block"));
        has_update(node, &update);
    }
}

#[test]
#[ignore = "takes minutes: scripts/release-check.sh network"]
fn unlike_validators_agree_through_a_crash_and_a_newcomer_follows_a_change_of_key() {
    let alice = join("--alice --cpu-cap avx512 --no-resident-dataset --randomx-threads 1", &[]);
    let bob = join("--bob --cpu-cap avx2 --randomx-threads 2", &[&alice]);
    let flags = "--charlie --cpu-cap portable --randomx-engine reference --no-resident-dataset";
    let mut charlie = join(flags, &[&alice, &bob]);
    let (client, seed) = (alice.client(), encode(SEED));
    alice.wait_until(|node| node.finalized_height() > 0);

    client.json(&format!("randomx add-key {OLD_KEY}"));
    client.json(&format!("submit randomx --key {OLD_KEY} --input 00 --difficulty 1"));
    client.json(&format!("randomx add-key {seed}"));
    client.json("trie create");

    let eves_job = thread::scope(|scope| {
        scope.spawn(|| send_proofs(&client));
        scope.spawn(|| use_a_trie(&client));
        scope.spawn(|| mine_a_job(&client, &format!("randomx --key {seed}"), "Dave"));
        let eves_job = scope.spawn(|| mine_a_job(&client, "equihash --params 96,5", "Eve"));

        let update = client.json("trie set 0 before crash 1 --wait finalized");
        let number = update.0["block"].as_u64().unwrap();
        charlie.wait_until(|node| node.finalized_height() >= number);
        charlie.stop("KILL");
        let missed = client.json("trie set 0 during crash 2").0["block"].as_u64().unwrap();
        charlie.resume();
        has_update(&charlie, &update);
        charlie.wait_until(|node| node.finalized_height() >= missed);
        eves_job.join().unwrap()
    });
    raw::end_retention(&alice, eves_job);
    client.json(&format!("job clear {eves_job} --signer //Eve"));
    client.json(&format!("randomx retire-key {OLD_KEY}"));
    client.failure(&format!("randomx remove-key {OLD_KEY}"), 1, "UnknownKey");

    client.json("randomx enable-v2");
    send_batches(&client);
    client.json(&format!("randomx set-resident {seed}"));
    // From here on, Bob's hashes are truly those of the dataset.
    bob.wait_until(|node| node.metric(DATASETS) > 0.0);
    raw::end_notice(&alice);
    send_batches(&client);
    assert_eq!([&alice, &charlie].map(|node| node.metric(DATASETS)), [0.0; 2]);
    send_all_other_calls(&alice);

    let update = client.json("trie set 0 after crash 4 --wait finalized");
    assert_eq!(update.text("sum"), "7");

    let last = update.0["block"].as_u64().unwrap();
    let newcomer = join("--randomx-mode interpreted", &[&alice, &charlie]);
    let blocks: Vec<_> = (1..=last).map(|number| block_at(&alice, number)).collect();
    for node in [&bob, &charlie, &newcomer] {
        node.wait_until(|node| node.height() >= last && node.finalized_height() >= last);
        for (number, block) in (1..).zip(&blocks) {
            assert_eq!(block_at(node, number).header.state_root, block.header.state_root);
        }
        has_update(node, &update);
    }
    assert!(newcomer.metric("assay_randomx_hashes_total") >= 6.0);
    // The reference library interprets v1, so v2 takes a cache of its own.
    assert_eq!(newcomer.metric("assay_randomx_cache_builds_total"), 3.0);
}
