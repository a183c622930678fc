//! Witnessed tries, and the stores that follow them.

use crate::{
    calls::{batch, sudo},
    paid_time, raw,
    tries::table,
};
use assay_runtime::RuntimeCall;
use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie, Native};
use assay_testing::{Client, Node, Record};
use codec::Encode;
use fastrand::Rng;
use sp_keyring::Sr25519Keyring::{Alice, Bob};
use std::{fs, thread, time::Instant};

fn root_of(client: &Client, command: &str) -> String {
    client.json(command).text("root").into()
}

/// Checks that the chain and a store both hold just the rows of `file`.
#[track_caller]
fn assert_in_step(client: &Client, store: &str, file: &str) {
    let built = root_of(client, &format!("trie build {file}"));
    assert_eq!(root_of(client, "trie root 0"), built);
    assert_eq!(root_of(client, &format!("trie root --store {store}")), built);
}

#[test]
fn a_witnessed_trie_lives_from_creation_to_a_full_refund() {
    let node = Node::instant();
    let client = node.client();
    client.json("trie create --witnessed");
    let deposit = client.json("trie list").list("tries")[0].text("deposit").to_owned();
    client.write("old.csv", table(0..10_000, 1));
    client.write("new.csv", table(3_000..12_000, 2));
    let height = node.height();
    let foretold = client.json("trie import 0 old.csv --store s --dry-run");
    assert_eq!((node.height(), foretold.text("deposit")), (height, "0"));
    assert!(!client.folder().join("s").exists());
    assert_eq!(root_of(&client, "trie import 0 old.csv --store s"), foretold.text("root"));
    assert_eq!(client.json("trie import 0 new.csv --store s --replace").text("removed"), "3000");
    paid_time(&client.json("trie set 0 alice savings 250 --store s"));

    let proof = client.json("trie prove --id 0 --store s --key alice");
    client.write("proof.json", proof.0.to_string());
    let root = root_of(&client, "trie root 0");
    client.json(&format!(
        "trie verify proof.json --root {root} --key alice --value savings --weight 250 --submit"
    ));
    client.failure("trie set 0 alice checking --store s", 2, "Usage");
    client.json("trie remove 0 alice --store s");
    client.failure("trie remove 0 alice --store s", 1, "LeafNotFound");
    assert_in_step(&client, "s", "new.csv");

    for without_store in ["set 0 a b 1", "import 0 old.csv", "prove --id 0 --key a"] {
        assert!(
            client.message(&format!("trie {without_store}"), 1, "Witnessed").contains("--store")
        );
    }
    client.failure("trie set 0 a b 1 --store s --signer //Bob", 1, "NotOwner");
    client.failure("trie set local a b 1 --store s", 2, "OtherStore");
    client.json("trie create");
    client.failure("trie set 1 a b 1 --store s", 1, "NotWitnessed");
    client.json("trie create --witnessed");
    client.failure("trie set 2 a b 1 --store s", 2, "OtherStore");

    client.json("trie seal 0");
    client.failure("trie set 0 a b 1 --store s", 1, "Sealed");
    assert_eq!(client.json("trie destroy 0").text("refunded"), deposit);
}

#[test]
fn an_import_that_is_killed_at_random_points_ends_at_the_right_root() {
    let node = Node::instant();
    let client = node.client();
    client.json("trie create --witnessed");
    let files = ["0.csv", "1.csv"];
    client.write(files[0], table(0..12_000, 1));
    client.write(files[1], table(4_000..16_000, 2));
    let import = |round: usize| format!("trie import 0 {} --replace --store s", files[round % 2]);
    client.json(&import(0));
    let started = Instant::now();
    client.json(&import(1));
    let whole = started.elapsed();

    let mut rng = Rng::with_seed(1);
    for round in 0..6 {
        for _ in 0..3 {
            let mut child = client.command(&import(round)).spawn().unwrap();
            thread::sleep(whole.mul_f64(0.8 * rng.f64()));
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        // The node may still be validating a killed import's batch, which then spoils one plan.
        let resumed = client.run(&format!("--json {}", import(round)), &[]);
        if resumed.code != 0 {
            let error = Record::parse(&String::from_utf8_lossy(&resumed.output)).get("error");
            assert_eq!(error.text("code"), "StaleWitness");
            client.json(&import(round));
        }
        assert_in_step(&client, "s", files[round % 2]);
    }
}

/// The call that sets `leaf` in trie 0, if that holds what `copy` does.
fn setting(copy: &mut MemoryTrie, leaf: Leaf) -> RuntimeCall {
    let changes = Batch::single(Change::Set(leaf));
    let witness = copy.head().multiproof::<Native>(copy, &changes).unwrap();
    copy.apply(&changes).unwrap();
    RuntimeCall::SumTrie(pallet_sum_trie::Call::batch_witnessed {
        id: 0,
        root: witness.root,
        changes: changes.changes().to_vec().try_into().unwrap(),
        witness: witness.nodes.try_into().unwrap(),
        max_steps: 1_000,
    })
}

#[test]
fn a_lost_store_is_rebuilt_from_blocks_whose_state_is_pruned_or_from_its_file() {
    let node = Node::start("--dev --instant-seal --state-pruning 4");
    let client = node.client();
    client.json("trie create --witnessed");
    let [a, b, c] = [b"a", b"b", b"c"].map(|key| Leaf::hashed(key, b"", 1));
    let mut copy = MemoryTrie::new(Format::Sum);
    raw::submit(&node, Alice, batch(vec![setting(&mut copy, a), setting(&mut copy, b)]));
    // A stranger's rejected batch leads to the trie's root too, from one that it never had.
    let mut decoy = MemoryTrie::new(Format::Sum);
    setting(&mut decoy, b);
    raw::submit(&node, Bob, setting(&mut decoy, a));
    raw::submit(&node, Bob, setting(&mut copy, c));
    client.write("two.csv", "key,weight\na,1\nb,1\n");
    client.json("trie sync 0 --store first");
    assert_in_step(&client, "first", "two.csv");

    fs::copy(client.folder().join("first"), client.folder().join("backup")).unwrap();
    client.write("all.csv", table(0..9_000, 1));
    client.json("trie import 0 all.csv --replace --store first");
    for weight in [2, 3, 4, 5, 1] {
        client.json(&format!("trie set 0 key-0 value-0 {weight} --store first"));
    }
    client.json("trie build all.csv --store from-file");
    for store in ["backup", "from-blocks", "from-file"] {
        client.json(&format!("trie sync 0 --store {store}"));
        assert_in_step(&client, store, "all.csv");
    }

    client.write("other.csv", table(0..5, 7));
    let other = client.json("trie build other.csv --store other");
    client.failure("trie set 0 a b 1 --store other", 3, "OutOfStep");
    assert_eq!(client.json("trie root --store other"), other);
}

#[test]
fn a_batch_is_found_inside_other_calls_and_not_inside_a_remark() {
    let node = Node::instant();
    let client = node.client();
    client.json("trie create --witnessed");
    let [a, b] = [b"a", b"b"].map(|key| Leaf::hashed(key, b"", 1));
    let mut copy = MemoryTrie::new(Format::Sum);
    let as_owner = pallet_sudo::Call::sudo_as {
        who: Alice.to_account_id().into(),
        call: Box::new(setting(&mut copy, a)),
    };
    raw::submit(&node, Alice, batch(vec![sudo(batch(Vec::new())), as_owner.into()]));

    // The remark spells a sound batch from another store's root to the trie's.
    let mut decoy = MemoryTrie::new(Format::Sum);
    setting(&mut decoy, Leaf { weight: 2, ..a });
    let remark = setting(&mut decoy, a).encode().repeat(1_000);
    raw::submit(&node, Bob, frame_system::Call::remark { remark });
    client.write("decoy.csv", "key,weight\na,2\n");
    client.json("trie build decoy.csv --store decoy");
    client.failure("trie sync 0 --store decoy", 3, "OutOfStep");

    raw::submit(&node, Alice, setting(&mut copy, b));
    client.write("two.csv", "key,weight\na,1\nb,1\n");
    client.json("trie sync 0 --store s");
    assert_in_step(&client, "s", "two.csv");
}

#[test]
fn several_programs_prove_from_one_store_at_once() {
    let node = Node::instant();
    let client = node.client();
    client.json("trie create --witnessed");
    client.json("trie set 0 alice savings 1 --store current");
    fs::copy(client.folder().join("current"), client.folder().join("behind")).unwrap();
    let root = root_of(&client, "trie set 0 alice savings 250 --store current");

    let untouched = fs::read(client.folder().join("current")).unwrap();
    for store in ["current", "behind", "missing"] {
        let prove = format!("trie prove --id 0 --key alice --store {store}");
        for child in [(); 6].map(|()| client.command(&prove).spawn().unwrap()) {
            let run = child.wait_with_output().unwrap();
            assert!(run.status.success(), "{store}: {run:?}");
            let proof = Record::parse(&String::from_utf8_lossy(&run.stdout));
            assert_eq!((proof.text("root"), proof.text("weight")), (&*root, "250"));
        }
    }
    assert!(fs::read(client.folder().join("current")).unwrap() == untouched);
}

#[test]
fn a_node_that_is_behind_undoes_nothing() {
    let nodes = [Node::instant(), Node::instant()];
    let [client, lagging] = nodes.each_ref().map(Node::client);
    for client in [&client, &lagging] {
        client.json("trie create --witnessed");
    }
    let set = root_of(&client, "trie set 0 a b 1 --store s");
    let store = client.folder().join("s");
    let refusal =
        lagging.message(&format!("trie sync 0 --store {}", store.display()), 3, "OutOfStep");
    assert!(refusal.contains("catch up"));
    assert_eq!(root_of(&client, "trie root --store s"), set);
}

#[test]
fn a_store_that_was_built_first_serves_the_import_of_its_file() {
    let node = Node::instant();
    let client = node.client();
    client.write("rows.csv", table(0..50, 1));
    client.json("trie build rows.csv --plain --store s");
    client.json("trie create --witnessed --plain");
    assert_eq!(client.json("trie import 0 rows.csv --store s").text("changed"), "50");
    assert_eq!(client.json("trie root 0"), client.json("trie build rows.csv --plain"));
}
