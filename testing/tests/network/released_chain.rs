//! The database that the release left opens, takes today's runtime, and keeps all that it held.

use crate::{raw, wasm::Chain};
use assay_job::{Challenge, equihash_proof};
use assay_runtime::{Runtime, RuntimeCall, VERSION, WASM_BINARY, with_benchmarks};
use assay_testing::{Node, Record, released};
use frame_support::{storage::storage_prefix, weights::Weight};
use serde_json::{Map, Value};
use sp_io::hashing::twox_128;
use sp_keyring::Sr25519Keyring::{Alice, Bob};
use std::{fs, path::Path, process::Command};
use tempfile::TempDir;

const DEV: &str = "--dev --no-hardware-benchmarks";
const DATABASE: &str = "chains/dev/paritydb";
/// `UpgradeCheckSelect::All`, which FRAME exports only in a `try-runtime` build.
const ALL_CHECKS: u8 = 1;

/// Tries 0 to 4 are a sum trie, a plain one, a sealed one, an empty one and one that is being destroyed.
/// Jobs 0 to 3 are an open one of each scheme, a closed one and one that is being cleared.
const QUESTIONS: [&str; 13] = [
    "randomx keys",
    "trie root 0",
    "trie root 1",
    "trie root 2",
    "trie root 3",
    "trie root 4",
    "trie prove --id 0 --key key-7",
    "trie prove --id 1 --key key-7",
    "job show 0",
    "job show 1",
    "job show 2",
    "job show 3",
    "job prove 2 --signer //Bob",
];

fn answer(node: &Node, question: &str) -> Value {
    serde_json::from_slice(&node.client().run(&format!("--json {question}"), &[]).output).unwrap()
}

fn tar(folder: &Path, arguments: &[&str]) {
    let mut command = Command::new("tar");
    command.arg("-C").arg(folder).arg("-f").arg(released("database.tar.gz")).args(arguments);
    assert!(command.status().unwrap().success());
}

#[track_caller]
fn assert_answers_as_released(node: &Node) {
    let answers = Record::parse(&fs::read_to_string(released("answers.json")).unwrap());
    for question in QUESTIONS {
        let today = answer(node, question);
        for (field, value) in answers.0[question].as_object().unwrap() {
            assert_eq!(today[field], *value, "{question}: {field}");
        }
    }
}

/// Every trie, job, key and hold, byte for byte.
fn stored(node: &Node) -> Vec<(Vec<u8>, Vec<u8>)> {
    let pallets = ["RandomX", "SumTrie", "Jobs"].map(|name| twox_128(name.as_bytes()).to_vec());
    let holds = storage_prefix(b"Balances", b"Holds").to_vec();
    pallets.iter().chain([&holds]).flat_map(|prefix| raw::pairs(node, prefix)).collect()
}

/// Runs the migrations on a copy of the state, then decodes all of it and runs every `try_state`.
fn try_upgrade(node: &Node) {
    let mut copy = Chain::with_state(with_benchmarks::WASM_BINARY.unwrap(), raw::pairs(node, &[]));
    let (used, limit): (Weight, Weight) =
        copy.call("TryRuntime_on_runtime_upgrade", ALL_CHECKS).unwrap();
    assert!(used.all_lte(limit));
}

/// Checks the shares that Bob sent to job 0, with today's idea of a share's bytes.
fn check_released_shares(node: &Node) {
    let key = pallet_jobs::Jobs::<Runtime>::hashed_key_for(0);
    let job: pallet_jobs::JobOf<Runtime> = raw::read(node, &key, node.height());
    let challenge = Challenge::new(&raw::hash_at(node, 0), 0, &job.seed, &Bob.to_account_id());
    let mut checked = 0;
    for sent in (1..=node.height()).flat_map(|number| raw::block_at(node, number).extrinsics) {
        if let RuntimeCall::Jobs(pallet_jobs::Call::submit_equihash { id: 0, params, shares }) =
            sent.function
        {
            for share in shares {
                let input = challenge.input(share.nonce);
                assert_eq!(equihash_proof(params, &input, &share.solution).verify(), Ok(()));
                checked += 1;
            }
        }
    }
    assert_eq!(checked, 2);
}

#[test]
fn the_released_database_takes_todays_runtime_and_goes_on_finalising() {
    let folder = TempDir::new().unwrap();
    tar(folder.path(), &["-xz"]);
    let node = Node::start_in(folder.path(), DEV);
    let client = node.client();
    let code = raw::pairs(&node, b":code").remove(0).1;
    assert!(code == fs::read(released("runtime.wasm")).unwrap());
    assert_answers_as_released(&node);
    check_released_shares(&node);
    // Today's client sends to the released runtime too, and says what that lacks.
    client.json("trie create");
    client.failure("randomx add-key 0a", 1, "KeyAlreadyActive");
    assert!(client.message("job add-places 0 5", 3, "NodeError").contains("Jobs.add_places"));
    try_upgrade(&node);
    let before = stored(&node);

    raw::as_root(&node, frame_system::Call::set_code { code: WASM_BINARY.unwrap().into() });
    let migrated = node.height() + 1;
    node.wait_until(|node| node.finalized_height() >= migrated);
    assert_eq!(raw::spec_version(&node), VERSION.spec_version);
    assert!(stored(&node) == before);
    assert_answers_as_released(&node);

    // Each thing still works, and what is new works on it.
    raw::as_root(&node, pallet_validator_set::Call::rotate_keys {});
    client.failure("trie set 2 late comer 1", 1, "Sealed");
    assert_eq!(client.json("trie set 0 late comer 1").text("count"), "301");
    assert_eq!(client.json("randomx retire-key 0a").byte_strings("retired"), [[0x0a]]);
    assert_eq!(client.json("job mine 1 --shares 1 --signer //Bob").text("total_work"), "3");
    client.json("job add-places 0 5");
    client.json("job clear 3");
    client.json("trie destroy 4 --wait finalized");
    assert_eq!(
        raw::read::<u64>(&node, &storage_prefix(b"Grandpa", b"CurrentSetId"), node.height()),
        1
    );
    try_upgrade(&node);
}

#[test]
#[ignore = "writes the fixtures, with the release's programs in ASSAY_PROGRAMS"]
fn record_the_database() {
    let mut node = Node::start(DEV);
    let client = node.client();
    let rows: String = (0..300).map(|row| format!("key-{row},value,{row}\n")).collect();
    client.write("rows.csv", format!("key,value,weight\n{rows}"));
    for command in [
        "randomx add-key 0a",
        "randomx add-key 0b",
        "trie create",
        "trie create --plain",
        "trie create",
        "trie create",
        "trie create",
        "trie import 0 rows.csv",
        "trie import 1 rows.csv",
        "trie set 2 alice savings 250",
        "trie seal 2",
        "trie import 4 rows.csv",
    ] {
        client.json(command);
    }
    raw::submit(&node, Alice, pallet_sum_trie::Call::destroy { id: 4, max_pages: 1 });

    let equihash = "equihash --params 48,5";
    let jobs = [(equihash, 100), ("randomx --key 0a", 100), (equihash, 10), (equihash, 10)];
    for (id, (scheme, budget)) in jobs.into_iter().enumerate() {
        client.json(&format!(
            "job create --scheme {scheme} --difficulty 1 --reward 5 --budget {budget}"
        ));
        client.json(&format!("job mine {id} --shares 2 --threads 1 --signer //Bob"));
    }
    client.json("job close 2");
    client.json("job close 3");
    raw::end_retention(&node, 3);
    raw::submit(&node, Alice, pallet_jobs::Call::clear { id: 3, max_items: 0 });
    let last = node.height();
    node.wait_until(|node| node.finalized_height() >= last);

    let answers: Map<_, _> =
        QUESTIONS.map(|it| (it.into(), answer(&node, it))).into_iter().collect();
    fs::write(released("answers.json"), format!("{:#}\n", Value::from(answers))).unwrap();
    fs::write(released("runtime.wasm"), raw::pairs(&node, b":code").remove(0).1).unwrap();
    node.stop("TERM");
    tar(node.base_path(), &["-cz", "--sparse", "--numeric-owner", DATABASE]);
}
