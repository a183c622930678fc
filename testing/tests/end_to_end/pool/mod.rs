//! Mining through `job serve`.

mod stock;

use crate::raw;
use assay_testing::{Client, Node, Record, free_port, http, metric, send_signal};
use serde_json::json;
use sp_keyring::Sr25519Keyring::Bob;
use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader, Write},
    process::Child,
};
use stock::{Connection, ZipRig, randomx_shares, xmrig};

const QUICK: &str = "--scheme equihash --params 48,5 --difficulty 3";

/// Bob's server for a job.
struct Server {
    process: Option<Child>,
    address: String,
    metrics: u16,
}

impl Server {
    fn start(client: &Client, id: u32, period: u32) -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        let metrics = free_port();
        let flags =
            format!("--listen {address} --period {period} --prometheus 127.0.0.1:{metrics}");
        let mut process = client
            .command(&format!("job serve {id} {flags} --signer //Bob --json"))
            .spawn()
            .unwrap();
        let mut notes = BufReader::new(process.stderr.as_mut().unwrap()).lines();
        assert!(notes.any(|line| line.unwrap().starts_with("Serving")));
        Self { process: Some(process), address, metrics }
    }

    fn metric(&self, name: &str) -> Option<f64> {
        metric(self.metrics, &format!("assay_pool_{name}"))
    }

    fn report(mut self) -> Record {
        report_of(self.process.take().unwrap())
    }

    fn stop(self) -> Record {
        send_signal(self.process.as_ref().unwrap(), "TERM");
        self.report()
    }

    fn own_rig(&self, flags: &str) -> Child {
        let mining =
            format!("job mine --pool {} --threads 1 --memory 300MiB --json {flags}", self.address);
        Client::offline().command(&mining).current_dir("/").spawn().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }
}

#[track_caller]
fn report_of(process: Child) -> Record {
    let run = process.wait_with_output().unwrap();
    assert!(run.status.success(), "{run:?}");
    Record::parse(&String::from_utf8_lossy(&run.stdout))
}

fn create(client: &Client, terms: &str, shares: u32) {
    client.json(&format!("job create {terms} --reward 1ASY --budget {shares}ASY"));
}

fn counts(report: &Record, name: &str) -> [u64; 4] {
    let rig = report.list("rigs").into_iter().find(|rig| rig.text("name") == name).unwrap();
    ["accepted", "late", "invalid", "surplus"].map(|field| rig.number(field))
}

#[test]
fn a_stock_rig_and_two_of_assays_own_mine_a_job_to_its_end_and_no_batch_is_refused() {
    let node = Node::instant();
    let client = node.client();
    create(&client, QUICK, 1_000);
    let funds = raw::balances(&node, Bob)[0];
    let server = Server::start(&client, 0, 4);
    let name = "a \"rig\"}\n\u{1b}[2J\\";
    let mut stock = ZipRig::new(&server.address, name);
    let job = stock.next_job();
    for share in stock.shares(&job, 5) {
        assert_eq!(stock.submit(&share), None);
    }
    let page = http(server.metrics, "/metrics", None).unwrap();
    assert!(
        page.lines().all(|line| line.starts_with("assay_pool_") || line.starts_with("# ")),
        "{page}"
    );
    assert!(server.metric("rig_rate") > Some(0.0));
    assert_eq!(server.metric("rig_shares_total"), Some(5.0));

    let rigs = ["first", "second"].map(|name| server.own_rig(&format!("--name {name}")));
    let words = stock.connection.last_words();
    assert_eq!(words.0["params"][0], "the job's budget is spent");
    let report = server.report();
    assert_eq!([report.text("accepted"), report.text("refused_batches")], ["1000", "0"]);
    assert_eq!(counts(&report, name), [5, 0, 0, 0]);
    for (rig, name) in rigs.into_iter().zip(["first", "second"]) {
        let [accepted, _, invalid, _] = counts(&report, name);
        assert!(report_of(rig).number::<u64>("accepted") > 0 && accepted > 0 && invalid == 0);
    }
    let gain = report.number::<u128>("earned") - report.number::<u128>("fees");
    assert_eq!(raw::balances(&node, Bob)[0], funds + gain);
}

#[test]
fn both_versions_of_randomx_are_mined_out_of_order_and_a_false_hash_costs_no_fee() {
    let node = Node::instant();
    let client = node.client();
    let key = "5e".repeat(32);
    client.json(&format!("randomx add-key {key}"));
    raw::as_root(&node, pallet_randomx::Call::enable_v2 {});
    for (id, algorithm) in (0..).zip(["v1", "v2"]) {
        create(
            &client,
            &format!("--scheme randomx --key {key} --algorithm {algorithm} --difficulty 3"),
            100,
        );
        let server = Server::start(&client, id, 600);
        let (mut stock, job) = xmrig(&server.address, "stock");
        assert_eq!(
            stock.call("keepalived", json!({"id": "x"})).get("result").text("status"),
            "KEEPALIVED"
        );
        let mut shares: Vec<_> = randomx_shares(&job).take(3).collect();
        shares.reverse();
        let mut submit = |share| stock.call("submit", share).0["error"]["message"].clone();
        // The hash of one nonce is claimed for another.
        let mut false_share = shares[0].clone();
        false_share["nonce"] = "ffffff00".into();
        assert_eq!(submit(false_share), "the share is invalid");
        assert!(shares.iter().all(|share| submit(share.clone()).is_null()));
        assert_eq!(submit(shares[1].clone()), "a nonce is paid only once");
        assert_eq!(report_of(server.own_rig("--shares 2")).text("accepted"), "2");

        let nonce = raw::nonce(&node, Bob);
        let report = server.stop();
        assert_eq!([report.text("total_work"), report.text("refused_batches")], ["15", "0"]);
        assert_eq!((counts(&report, "stock"), raw::nonce(&node, Bob)), ([3, 0, 1, 1], nonce + 1));
    }
}

#[test]
fn a_server_outlasts_the_nodes_restart_and_repeats_no_work_after_its_own() {
    let mut node = Node::instant();
    let client = node.client();
    create(&client, QUICK, 100);
    let mut parents = BTreeSet::new();
    let mut submit_two = |rig: &mut ZipRig| {
        let job = rig.next_job();
        assert!(parents.insert(job[2].to_string()));
        let shares = rig.shares(&job, 3);
        assert_eq!([rig.submit(&shares[0]), rig.submit(&shares[1])], [None; 2]);
        shares
    };
    let server = Server::start(&client, 0, 4);
    node.stop("TERM");
    let mut rigs = ["a", "b"].map(|name| ZipRig::new(&server.address, name));
    let [early, _] = rigs.each_mut().map(&mut submit_two);
    node.resume();
    node.wait_until(|_| server.metric("paid_shares_total") == Some(4.0));
    assert_eq!(rigs[0].submit(&early[2]), Some(21));

    // It is killed with rounds handed out that nobody was paid for.
    drop(server);
    for rig in rigs {
        let mut connection = rig.connection;
        while connection.read().is_some() {}
        parents.extend(connection.news.iter().map(|news| news.0["params"][2].to_string()));
    }
    let server = Server::start(&client, 0, 600);
    let mut rig = ZipRig::new(&server.address, "a");
    let job = rig.next_job();
    assert!(!parents.contains(&job[2].to_string()));
    assert_eq!(rig.submit(&rig.shares(&job, 1)[0]), None);
    assert_eq!(server.stop().text("total_work"), "15");
}

#[test]
fn a_faulty_rig_is_dropped_and_holds_up_no_other() {
    let node = Node::instant();
    let client = node.client();
    create(&client, QUICK, 100);
    let server = Server::start(&client, 0, 600);
    let silent = Connection::new(&server.address);
    let mut honest = ZipRig::new(&server.address, "honest");
    let honest_job = honest.next_job();
    let honest_share = honest.shares(&honest_job, 1).remove(0);

    for line in ["GET / HTTP/1.1\n".to_owned(), "[".repeat(5_000), "\u{0}\n".into()] {
        let mut garbled = Connection::new(&server.address);
        garbled.stream.write_all(line.as_bytes()).unwrap();
        assert_eq!(garbled.read(), None);
    }
    let mut stranger = Connection::new(&server.address);
    assert_eq!(stranger.call("mining.submit", honest_share.clone()).0["error"][0], 24);
    assert!(
        stranger.call("login", json!({})).get("error").text("message").contains("Equihash 48,5")
    );

    let mut faulty = ZipRig::new(&server.address, "faulty");
    let job = faulty.next_job();
    assert_eq!(faulty.submit(&honest_share), Some(21));
    for (field, value) in [(2, "01000000"), (3, "ffffffff"), (3, "zz"), (4, "00"), (4, "")] {
        let mut share = faulty.shares(&job, 1).remove(0);
        share[field] = value.into();
        assert_eq!(faulty.submit(&share), Some(23));
    }
    assert_eq!(
        faulty.connection.last_words().0["params"][0],
        "the rig keeps sending invalid shares"
    );
    assert_eq!(honest.submit(&honest_share), None);
    assert_eq!(silent.last_words().0["params"][0], "the rig has not logged in");
    let report = server.stop();
    assert_eq!((counts(&report, "faulty"), report.text("accepted")), ([0, 1, 5, 0], "1"));
    assert_eq!(raw::nonce(&node, Bob), 1);
}

#[test]
fn a_server_sends_no_batch_at_a_loss() {
    let node = Node::instant();
    let client = node.client();
    client.json(&format!("job create {QUICK} --reward 1 --budget 1000"));
    client.failure("job serve 0 --listen 127.0.0.1:0 --signer //Bob", 1, "Unprofitable");

    // A full batch pays here, and one share does not.
    client.json(&format!("job create {QUICK} --reward 0.001 --budget 1ASY"));
    let server = Server::start(&client, 1, 600);
    assert_eq!(report_of(server.own_rig("--shares 1")).text("accepted"), "1");
    let report = server.stop();
    assert_eq!((report.text("unsent"), raw::nonce(&node, Bob)), ("1", 0));
    Client::offline().failure(
        &format!("job mine --pool 127.0.0.1:{}", free_port()),
        3,
        "PoolUnreachable",
    );
}

#[test]
fn a_new_jobs_deposit_fits_its_budget_and_a_key_that_xmrig_cannot_take_is_named() {
    let node = Node::instant();
    let client = node.client();
    client.json("randomx add-key 0a");
    let create = |flags| {
        let terms = "--scheme randomx --key 0a --difficulty 1";
        let run = client.run(&format!("job create {terms} {flags} --json"), &[]);
        assert!(
            run.errors.contains("XMRig needs a key of 32 bytes")
                && run.errors.contains("deposit of"),
            "{run:?}"
        );
        let created = Record::parse(&String::from_utf8_lossy(&run.output));
        (created.number::<u32>("max_workers"), created.number::<u128>("deposit"))
    };
    const THREE_TOKENS: u128 = 3_000_000_000_000;
    let (places, deposit) = create("--reward 0.01 --budget 3ASY".into());
    let (_, with_one_more) =
        create(format!("--reward 0.01 --budget 3ASY --max-workers {}", places + 1));
    assert!(deposit <= THREE_TOKENS && with_one_more > THREE_TOKENS);
    let others =
        ["--reward 1ASY --budget 3ASY", "--reward 1 --budget 9", "--reward 1ASY --budget 500ASY"];
    assert_eq!(others.map(|flags| create(flags.into()).0), [3, 1, 100]);
}
