//! The relay commands, on a Zcash test chain behind the end-to-end tests' stand-in for its node.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../../testing/tests/end_to_end/relays/server.rs"]
mod server;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../../testing/tests/end_to_end/relays/zcash_daemon.rs"]
mod zcash_daemon;

use crate::{floor::Floor, runner::Runner};
use assay_zcash::synthetic::payment;
use server::Server;
use zcash_daemon::{Miner, REGTEST, ZcashDaemon, lines, txid};

pub fn run(runner: &mut Runner) {
    let none = Floor::default();
    let headers = 200 * runner.scale as u32;
    let payments: Vec<_> =
        (0..100 * runner.scale).map(|amount| payment(&[(amount, b"shop")])).collect();
    let mut miner = Miner::new();
    let blocks = [miner.mine(11 + headers, 0, &[]), miner.mine(1, 0, &payments)].concat();
    runner.write("headers.txt", lines(&blocks[11..]));
    let server = Server::new(ZcashDaemon::new(REGTEST, blocks));
    let from = format!("zcash --from {}", server.url);

    runner.start_node();
    runner.client("relay start", &format!("{from} --height 111"), none);
    runner.client("relay follow", &format!("{from} --once"), runner.reading("headers.txt"));
    runner.prepare(&format!("relay start {from} --height 111 --replace"));
    runner.client("relay submit", "zcash headers.txt", runner.reading("headers.txt"));
    runner.client(
        "relay submit, known headers",
        "zcash headers.txt",
        runner.reading("headers.txt"),
    );
    runner.client("relay status", "zcash", none);
    let prove = format!("{from} --txid {}", hex::encode(txid(&payments[0])));
    runner.client("relay prove", &prove, Floor::sha256(3 * payments.len() as u64));
    runner.keep_output("proof.json");
    let check = "zcash proof.json --network regtest --confirmations 1 --max-age 1000000000";
    runner.client("relay check", check, none);
}
