//! What `relay check` and `relay start` reject unless they are told otherwise.

use super::{
    prove,
    server::Server,
    zcash_daemon::{Block, MAINNET, Miner, REGTEST, ZcashDaemon, lines, txid, unsolved_mainnet},
};
use assay_testing::{Client, Node, Record};
use std::{
    io::{BufRead, BufReader},
    time::UNIX_EPOCH,
};

const HOUR: u64 = 3_600;

fn now() -> u64 {
    UNIX_EPOCH.elapsed().unwrap().as_secs()
}

fn prove_coinbase(client: &Client, from: &str, block: &Block) {
    prove(client, &format!("{from} --txid {}", hex::encode(txid(&block.transactions[0]))));
}

#[test]
fn a_check_needs_mainnet_a_recent_tip_and_a_final_block() {
    let mut node = Node::instant();
    let client = node.client();
    let mut miner = Miner::at(now() - 3 * HOUR - 611 * 75);
    let blocks = miner.mine(611, 0, &[]);
    let server = Server::new(ZcashDaemon::new(REGTEST, blocks.clone()));
    let from = format!("zcash --from {}", server.url);
    client.json(&format!("relay start {from} --height 111"));
    client.json(&format!("relay follow {from} --once"));
    prove_coinbase(&client, &from, &blocks[11]);

    let check = |flags: &str| format!("relay check zcash proof.json{flags}");
    let accepted = " --network regtest --max-age 14400";
    for (flags, code, advice) in [
        (" --max-age 14400 --confirmations 1", "OtherNetwork", "--network regtest"),
        (
            " --network testnet --max-age 14400 --confirmations 1",
            "OtherNetwork",
            "--network regtest",
        ),
        (" --network regtest --confirmations 1", "RelayBehind", "--max-age is 7200"),
        (&format!("{accepted} --script 00"), "ClaimMismatch", "no payment"),
        (accepted, "NotFinal", "--confirmations 600"),
        (&format!("{accepted} --confirmations 601"), "TooFewConfirmations", "600 of the 601"),
    ] {
        let blocks_before = node.height();
        let message = client.message(&check(&format!("{flags} --submit")), 1, code);
        assert!(message.contains(advice), "{message}");
        assert_eq!(node.height(), blocks_before);
    }
    client.failure(&check(&format!("{accepted} --confirmations 0")), 2, "Usage");
    let shallow = client.json(&check(&format!("{accepted} --confirmations 600")));
    assert_eq!((shallow.text("network"), shallow.0["final"].as_bool()), ("regtest", Some(false)));

    client.failure(&check(" --max-age 14400 --wait-for"), 1, "OtherNetwork");
    let waiting = client.command(&check(&format!("{accepted} --wait-for --json"))).spawn();
    let mut waiting = waiting.unwrap();
    let mut progress = BufReader::new(waiting.stderr.take().unwrap()).lines();
    let first = progress.next().unwrap().unwrap();
    assert!(
        first.starts_with("Waiting for block 112, with the tip at 711 and 111 final"),
        "{first}"
    );
    node.restart("TERM");

    server.daemon().adopt(miner.mine(1, 0, &[]));
    client.json(&format!("relay follow {from} --once"));
    let waited = String::from_utf8(waiting.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(Record::parse(&waited).0["final"], true);
    assert_eq!(client.json(&check(&format!("{accepted} --submit"))).0["final"], true);
    client.failure(&check(&format!("{accepted} --confirmations 602")), 1, "TooFewConfirmations");
}

#[test]
fn a_mainnet_checkpoint_is_buried_and_is_replaced_only_on_request() {
    let node = Node::instant();
    let client = node.client();
    // These are the heights 3,000,000 to 3,000,059.
    let blocks = unsolved_mainnet(60, now());
    let server = Server::new(ZcashDaemon::new(MAINNET, blocks.clone()));
    let from = format!("zcash --from {}", server.url);
    let message =
        client.message(&format!("relay start {from} --height 3000031"), 1, "ShallowCheckpoint");
    assert!(message.contains("30 blocks deep, and block 3000031 is 29"), "{message}");
    client.write("recent.txt", lines(&blocks));
    let from_file = |name, height| {
        format!("relay start zcash --headers {name} --network mainnet --height {height}")
    };
    client.failure(&from_file("recent.txt", 3_000_059), 1, "ShallowCheckpoint");
    client.failure("relay status zcash", 1, "NotStarted");

    client.json(&format!("relay start {from} --height 3000030"));
    prove_coinbase(&client, &from, &blocks[30]);
    let checked = client.json("relay check zcash proof.json");
    assert_eq!((checked.text("network"), checked.0["final"].as_bool()), ("mainnet", Some(true)));

    let regtest = Server::new(ZcashDaemon::new(REGTEST, Miner::new().mine(11, 0, &[])));
    let start_regtest = format!("relay start zcash --from {} --height 111", regtest.url);
    client.write("buried.txt", lines(&blocks[..30]));
    for start in [start_regtest.clone(), from_file("buried.txt", 3_000_029)] {
        let message = client.message(&start, 1, "AlreadyStarted");
        assert!(message.contains("mainnet") && message.contains("--replace"), "{message}");
    }
    assert_eq!(client.json("relay status zcash").0["height"], 3_000_030);
    assert_eq!(client.json(&format!("{start_regtest} --replace")).text("network"), "regtest");
}
