//! The client while the last final block is unlike the best: just after an upgrade, and in a long stall.

use crate::{
    calls::{next_runtime, sudo},
    raw,
    wasm::Chain,
};
use assay_runtime::{VERSION, WASM_BINARY};
use assay_testing::{Node, Record, program, send_signal};
use codec::Encode;
use sp_keyring::Sr25519Keyring::{Alice, Bob, Charlie};
use sp_runtime::generic::SignedBlock;
use std::{fs, process::Command, thread};
use tempfile::TempDir;

#[test]
fn no_call_and_no_share_is_lost_to_an_upgrade() {
    let node = Node::start("--dev");
    let client = node.client();
    client.json(
        "job create --scheme equihash --params 48,5 --difficulty 1 --reward 0.1 --budget 1000ASY",
    );
    let miner = client.command("job mine 0 --threads 1 --signer //Bob --json").spawn().unwrap();
    let upgrade = sudo(frame_system::Call::set_code { code: next_runtime() });

    // Calls start in every block around the upgrade, so some are in the pool and some signed as it comes.
    thread::scope(|scope| {
        scope.spawn(|| raw::submit(&node, Alice, upgrade));
        for who in ["Charlie", "Dave", "Eve", "Ferdie"] {
            let (client, height) = (&client, node.height());
            scope.spawn(move || client.json(&format!("trie create --signer //{who}")));
            node.wait_until(|node| node.height() > height);
        }
    });
    assert_eq!(raw::spec_version(&node), VERSION.spec_version + 1);
    assert_eq!(client.json("trie list").list("tries").len(), 5);

    let work_so_far: u64 = client.json("job show 0").number("total_work");
    send_signal(&miner, "INT");
    let run = miner.wait_with_output().unwrap();
    assert!(run.status.success(), "{run:?}");
    let mined = Record::parse(&String::from_utf8_lossy(&run.stdout));
    assert!(mined.number::<u64>("accepted") > work_so_far);
    assert_eq!(mined.text("accepted"), mined.text("total_work"));
}

#[test]
fn a_call_gets_through_when_finality_lags_by_more_than_a_transactions_life() {
    const LAG: u32 = 1_100;
    // One validator of three makes blocks, and finalises none.
    const ALONE: &str = "--chain local --no-hardware-benchmarks --unsafe-force-node-key-generation";
    let folder = TempDir::new().unwrap();
    let mut node = Node::start_in(folder.path(), ALONE);
    let chain = Chain::with_state(WASM_BINARY.unwrap(), raw::pairs(&node, &[]));
    let blocks = chain.sealed_blocks(raw::hash_at(&node, 0), LAG, &[Alice, Bob, Charlie]);
    node.stop("TERM");

    let blocks =
        blocks.into_iter().map(|block| SignedBlock { block, justifications: None }.encode());
    let file = folder.path().join("blocks");
    fs::write(&file, [u64::from(LAG).encode(), blocks.flatten().collect()].concat()).unwrap();
    let mut import = Command::new(program("assay-node"));
    import.args(["import-blocks", "--binary", "--chain", "local", "--base-path"]);
    let run = import.arg(folder.path()).arg(file).output().unwrap();
    assert!(run.status.success(), "{run:?}");

    let node = Node::start_in(folder.path(), &format!("{ALONE} --alice --force-authoring"));
    assert!(node.client().json("trie create").number::<u32>("block") > LAG);
    assert_eq!(node.finalized_height(), 0);

    // This stall also serves to show what a forced change is signed for.
    for same_voters in ["", " --add //Dave --remove //Dave"] {
        node.client().failure(&format!("validator force-change{same_voters}"), 1, "SameVoters");
    }
    let head = node.height();
    let block = node.client().json("validator force-change --remove //Bob").number("block");
    assert!(raw::era_of_last(&node, block).birth(block) >= head);
}
