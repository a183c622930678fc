//! Following a Zcash node.

use super::{
    prove,
    server::{Reply, Server},
    zcash_daemon::{Block, MAINNET, Miner, REGTEST, ZcashDaemon, txid},
};
use assay_testing::{Node, Record, free_port, metric, send_signal, vector_tests, vectors};
use assay_zcash::synthetic::payment;
use std::time::UNIX_EPOCH;

fn regtest(miner: &mut Miner) -> Server<ZcashDaemon> {
    Server::new(ZcashDaemon::new(REGTEST, miner.mine(20, 0, &[])))
}

#[test]
fn a_payment_is_confirmed_and_then_orphaned() {
    let node = Node::instant();
    let client = node.client();
    client.failure("relay status zcash", 1, "NotStarted");
    client.write("cookie", "__cookie__:secret\r\n");
    let check = "relay check zcash proof.json --network regtest --max-age 1000000000";
    let mut miner = Miner::new();
    let server = regtest(&mut miner);
    server.daemon().login = Some("__cookie__:secret");
    let from = format!("zcash --from {} --cookie cookie", server.url);
    let started = client.json(&format!("relay start {from} --height 115"));
    assert_eq!((started.text("network"), started.number("height")), ("regtest", 115));
    assert_eq!(server.daemon().headers_served, 11);

    let mut rival = miner.clone();
    let paid = payment(&[(1, b"change"), (250_000_000, b"to the shop")]);
    server
        .daemon()
        .adopt([miner.mine(1, 0, &[paid.clone(), payment(&[])]), miner.mine(2, 0, &[])].concat());
    let proving = format!("{from} --txid {}", hex::encode(txid(&paid)));
    client.failure(&format!("relay prove {proving} --output 2"), 1, "UnknownOutput");
    prove(&client, &format!("{proving} --output 1"));
    client.failure(check, 1, "AboveTip");

    assert_eq!(client.json(&format!("relay follow {from} --once")).0["height"], 123);
    let checked = client.json(&format!("{check} --confirmations 3 --submit"));
    assert_eq!([&checked.0["height"], &checked.0["confirmations"]], [121, 3]);
    assert_eq!(
        (checked.text("amount"), &checked.bytes("script")[..]),
        ("250000000", &b"to the shop"[..])
    );
    crate::paid_time(&checked);
    client.failure(&format!("{check} --confirmations 4"), 1, "TooFewConfirmations");
    let paying = format!("{check} --confirmations 3 --script {}", hex::encode("to the shop"));
    client.json(&format!("{paying} --amount 2.5"));
    client.failure(&format!("{paying} --amount 2.50000001"), 1, "ClaimMismatch");
    client.failure(&format!("{paying}00 --amount 2.5"), 1, "ClaimMismatch");
    client.failure(&format!("{paying} --amount 3"), 2, "InvalidAmount");
    client.failure(&format!("{check} --confirmations 3 --amount 2.5"), 2, "Usage");
    client.failure("relay check monero proof.json", 2, "OtherChain");

    // A tie is sent once, and leaves the tip where it was.
    server.daemon().adopt(rival.mine(3, 1, &[]));
    let sent =
        [(); 2].map(|()| client.json(&format!("relay follow {from} --once")).number::<u32>("sent"));
    assert_eq!(sent, [3, 0]);
    client.json(&format!("{check} --confirmations 3"));
    let winner = rival.mine(1, 1, &[]);
    server.daemon().adopt(winner.clone());
    assert_eq!(client.json(&format!("relay follow {from} --once")).text("hash"), winner[0].hash);
    client.failure(check, 1, "NotInBestChain");
    client.failure(&format!("relay prove {proving}"), 1, "NotMined");
}

#[test]
fn a_follower_outlasts_bad_replies_and_restarts_of_both_nodes_and_exports_its_lag() {
    let mut node = Node::instant();
    let client = node.client();
    let mut miner = Miner::new();
    let server = regtest(&mut miner);
    client.write("cookie", "user:first");
    server.daemon().login = Some("user:first");
    let from = format!("zcash --from {} --cookie cookie", server.url);
    client.json(&format!("relay start {from} --height 115"));

    let port = free_port();
    let following =
        format!("--json relay follow {from} --interval 0.1 --prometheus 127.0.0.1:{port}");
    let follower = client.command(&following).spawn().unwrap();
    let reaches = |node: &Node, name: &str, least: f64| {
        node.wait_until(|_| metric(port, &format!("assay_relay_{name}")) >= Some(least));
    };
    reaches(&node, "height", 120.0);

    let starting = r#"{"result":null,"error":{"code":-28,"message":"Loading block index"}}"#;
    let internal = r#"{"result":null,"error":{"code":-32603,"message":"Internal error"}}"#;
    server.daemon().faults.extend([
        Reply::Whole(500, starting.into()),
        Reply::Whole(500, internal.into()),
        Reply::Whole(503, "Work queue depth exceeded".into()),
        Reply::Whole(200, String::new()),
        Reply::Whole(200, "{}".into()),
        Reply::Cut(starting.into()),
    ]);
    server.daemon().adopt(miner.mine(1, 0, &[]));
    reaches(&node, "height", 121.0);

    let failures = metric(port, "assay_relay_failures_total").unwrap();
    server.daemon().genesis = MAINNET;
    reaches(&node, "failures_total", failures + 1.0);
    server.daemon().genesis = REGTEST;

    server.daemon().is_down = true;
    std::fs::remove_file(client.folder().join("cookie")).unwrap();
    node.restart("TERM");
    server.daemon().login = Some("user:second");
    client.write("cookie", "user:second");
    server.daemon().adopt(miner.mine(4, 0, &[]));
    server.daemon().is_down = false;
    reaches(&node, "height", 125.0);
    assert_eq!(metric(port, "assay_relay_lag_blocks"), Some(0.0));
    assert!(metric(port, "assay_relay_failures_total") >= Some(2.0));

    send_signal(&follower, "TERM");
    let output = follower.wait_with_output().unwrap();
    assert_eq!(Record::parse(&String::from_utf8_lossy(&output.stdout)).0["height"], 125);
}

#[test]
fn a_source_that_is_elsewhere_behind_or_at_odds_with_another_is_named() {
    let node = Node::instant();
    let client = node.client();
    let [server, other] = [(); 2].map(|()| regtest(&mut Miner::new()));
    let start =
        format!("relay start zcash --from {} --compare {} --height 118", server.url, other.url);
    let follow = format!("relay follow zcash --from {} --once", other.url);
    client.json(&start);
    client.failure(&format!("{start} --replace --signer //Bob"), 1, "RequireSudo");
    client.failure("relay follow zcash --from http://user:password@127.0.0.1:1", 2, "InvalidUrl");

    other.daemon().adopt(Miner::new().mine(10, 0, &[]));
    assert!(client.message(&follow, 3, "SourceLags").contains("the source lags at 110"));
    other.daemon().adopt(Miner::new().mine(30, 1, &[]));
    client.failure(&follow, 1, "ForkTooDeep");
    client.failure(&start, 1, "SourcesDisagree");
    other.daemon().genesis = MAINNET;
    let message = client.message(&follow, 2, "OtherNetwork");
    assert!(message.contains("mainnet") && message.contains("regtest"), "{message}");
    other.daemon().login = Some("user:password");
    client.failure(&follow, 2, "LoginRefused");
}

#[test]
fn headers_from_the_future_wait_unsent_and_hold_back_no_others() {
    let node = Node::instant();
    let client = node.client();
    let now = UNIX_EPOCH.elapsed().unwrap().as_secs();
    let blocks = Miner::at(now + 7_200 - 20 * 75).mine(40, 0, &[]);
    let server = Server::new(ZcashDaemon::new(REGTEST, blocks));
    client.json(&format!("relay start zcash --from {} --height 111", server.url));
    client.failure(&format!("relay follow zcash --from {} --once", server.url), 1, "TimeInFuture");
    let height: u32 = client.json("relay status zcash").number("height");
    assert!((120..140).contains(&height), "{height}");
    // One block for the checkpoint, and at most one for each time that the clock let more in.
    assert!(node.height() <= u64::from(2 + height - 120));
}

vector_tests! {
    fn mainnet_is_relayed_for_free_from_a_checkpoint_inside_a_run() {
        let block = |record: &Record| Block {
            height: record.number("height"),
            hash: record.text("hash").into(),
            header: record.bytes("header"),
            ..Block::default()
        };
        let mut blocks: Vec<_> = vectors("zcash-headers").iter().map(block).collect();
        blocks.retain(|block| (3_000_000..=3_000_143).contains(&block.height));
        let server = Server::new(ZcashDaemon::new(MAINNET, blocks.clone()));

        let node = Node::instant();
        let client = node.client();
        client.json(&format!("relay start zcash --from {} --height 3000027", server.url));
        let followed = client.json(&format!("relay follow zcash --from {} --once", server.url));
        assert_eq!((followed.text("network"), followed.number("height")), ("mainnet", 3_000_143));
        assert_eq!((followed.text("hash"), followed.text("fees")), (&blocks[143].hash[..], "0"));
    }
}
