//! A follower whose source lies, limits its rate or hangs.

use super::{
    server::{Daemon, Reply, Server},
    zcash_daemon::{Block, Miner, REGTEST, ZcashDaemon, lines},
};
use assay_testing::{Client, Node, Record, send_signal};
use serde_json::{Value, json};

/// Starts the relay at height 111, and returns a miner that goes on from there.
fn started(client: &Client) -> (Miner, Vec<Block>) {
    let mut miner = Miner::new();
    let history = miner.mine(11, 0, &[]);
    client.write("history.txt", lines(&history));
    client.json("relay start zcash --headers history.txt --network regtest --height 111");
    (miner, history)
}

fn zebra(blocks: &[&[Block]]) -> ZcashDaemon {
    ZcashDaemon::new(REGTEST, blocks.concat())
}

fn following<D>(server: &Server<D>) -> String {
    format!("relay follow zcash --from {} --interval 0.1", server.url)
}

fn relay_height(client: &Client) -> u32 {
    client.json("relay status zcash").number("height")
}

#[test]
fn false_hashes_do_not_make_it_pay_for_headers_that_the_relay_has() {
    let node = Node::instant();
    let client = node.client();
    let (mut miner, history) = started(&client);
    let known = miner.mine(20, 0, &[]);
    client.write("known.txt", lines(&known));
    client.json("relay submit zcash known.txt");

    let liar = |blocks: &[&[Block]], tip: u32| {
        let mut honest = zebra(blocks);
        Server::new(move |request: &Value, login: &str| {
            let is_true = [0, 111, tip].iter().any(|height| request["params"][0] == *height);
            if request["method"] == "getblockhash" && !is_true {
                return Reply::json(json!({"result": "99".repeat(32)}));
            }
            honest.answer(request, login)
        })
    };
    let blocks_before = node.height();
    let nothing_new = liar(&[&history, &known[..19]], 130);
    client.failure(&format!("{} --once", following(&nothing_new)), 3, "SourceError");
    assert_eq!(node.height(), blocks_before);

    let two_new = liar(&[&history, &known, &miner.mine(2, 0, &[])], 133);
    let followed = client.json(&format!("{} --once", following(&two_new)));
    assert_eq!((followed.number("height"), followed.number("sent")), (133, 2));
}

#[test]
fn it_stops_paying_a_source_whose_forks_never_win() {
    let node = Node::instant();
    let client = node.client();
    let (miner, history) = started(&client);
    client.write("best.txt", lines(&miner.clone().mine(2, 0, &[])));
    client.json("relay submit zcash best.txt");

    // Each round starts with the hash of the first block, and finds another fork.
    let mut daemon = zebra(&[&history]);
    let mut tag = 0;
    let server = Server::new(move |request: &Value, login: &str| {
        if request["params"] == json!([0]) {
            tag += 1;
            daemon.adopt(miner.clone().mine(2, tag, &[]));
        }
        daemon.answer(request, login)
    });
    let blocks_before = node.height();
    client.failure(&following(&server), 1, "NothingGained");
    assert_eq!(node.height(), blocks_before + 3);
}

#[test]
fn the_headers_before_an_invalid_one_are_relayed() {
    let node = Node::instant();
    let client = node.client();
    let (mut miner, history) = started(&client);
    let blocks = [miner.mine(13, 0, &[]), miner.mine_too_early(), miner.mine(6, 0, &[])].concat();
    let server = Server::new(zebra(&[&history, &blocks]));
    client.failure(&following(&server), 1, "TimeTooEarly");
    assert_eq!(relay_height(&client), 124);
    assert_eq!(server.daemon().headers_served, 20);
}

#[test]
fn a_cut_or_empty_header_is_asked_for_again() {
    let node = Node::instant();
    let client = node.client();
    let (mut miner, history) = started(&client);
    let blocks = miner.mine(3, 0, &[]);
    // More than one request is tried for.
    let mut damaged =
        [hex::encode(&blocks[2].header[..100]), String::new()].into_iter().cycle().take(6);
    let mut honest = zebra(&[&history, &blocks]);
    let server = Server::new(move |request: &Value, login: &str| {
        let header = (request["method"] == "getblockheader").then(|| damaged.next()).flatten();
        header
            .map_or_else(|| honest.answer(request, login), |it| Reply::json(json!({"result": it})))
    });
    assert_eq!(client.json(&format!("{} --once", following(&server))).0["height"], 114);
}

#[test]
fn headers_are_kept_through_a_rate_limit_that_outlasts_the_timeout() {
    let node = Node::instant();
    let client = node.client();
    let (mut miner, history) = started(&client);
    let mut honest = zebra(&[&history, &miner.mine(12, 0, &[])]);
    let mut asked = 0_u32;
    let server = Server::new(move |request: &Value, login: &str| {
        if request["method"] == "getblockheader" {
            asked += 1;
            if asked.is_multiple_of(6) {
                return Reply::WithField(429, "retry-after: 3600");
            }
        }
        honest.answer(request, login)
    });
    assert_eq!(client.json(&format!("{} --once", following(&server))).0["height"], 123);
}

#[test]
fn a_lasting_status_or_a_wrong_cookie_ends_it() {
    let node = Node::instant();
    let client = node.client();
    let (_, history) = started(&client);
    let forbidden = Server::new(|_: &Value, _: &str| Reply::Whole(403, "no such key".into()));
    assert!(
        client.message(&following(&forbidden), 3, "SourceDenied").contains("403 (no such key)")
    );
    let server = Server::new(zebra(&[&history]));
    server.daemon().login = Some("__cookie__:new");
    client.failure(&following(&server), 2, "LoginRefused");
}

#[test]
fn a_source_far_below_the_relay_is_not_level_with_it() {
    let node = Node::instant();
    let client = node.client();
    let (mut miner, history) = started(&client);
    let blocks = miner.mine(20, 0, &[]);
    client.write("best.txt", lines(&blocks));
    client.json("relay submit zcash best.txt");
    let server = Server::new(zebra(&[&history, &blocks[..9]]));
    let once = format!("{} --once", following(&server));
    assert!(client.message(&once, 3, "SourceLags").contains("lags at 120"));
    server.daemon().adopt(blocks[9..10].into());
    assert_eq!(client.json(&once).0["source_height"], 121);
}

#[test]
fn a_signal_ends_it_while_the_source_hangs() {
    let node = Node::instant();
    let client = node.client();
    let (_, history) = started(&client);
    let server = Server::new(zebra(&[&history]));
    // Only the signal can end this request.
    let arguments = format!("--json {} --timeout 1000000", following(&server));
    let mut follower = client.command(&arguments).spawn().unwrap();
    // A round is three requests, so a fourth shows that one is over.
    node.wait_until(|_| server.requests() > 3);
    server.daemon().faults.push_back(Reply::Never);
    node.wait_until(|_| server.daemon().faults.is_empty());

    send_signal(&follower, "TERM");
    node.wait_until(|_| follower.try_wait().unwrap().is_some());
    let output = follower.wait_with_output().unwrap();
    assert_eq!(Record::parse(&String::from_utf8_lossy(&output.stdout)).0["height"], 111);
}

#[test]
fn the_node_refuses_an_oversized_call_in_the_words_that_make_a_relayer_halve_its_batch() {
    let remark = frame_system::Call::remark { remark: vec![0; 4 << 20] };
    let reply = crate::raw::send(&Node::instant(), sp_keyring::Sr25519Keyring::Bob, 0, remark);
    assert!(
        reply.get("error").text("data").contains("would exhaust the block limits"),
        "{reply:?}"
    );
}
