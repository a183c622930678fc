//! Following a real Zebra on its private network. `scripts/release-check.sh zebra` runs this.

use super::{
    prove,
    zcash_daemon::{Block, REGTEST, ZcashDaemon, txid},
};
use assay_equihash::Params;
use assay_solver::{Budget, Solver};
use assay_testing::{Node, Record, assert_loopback_alone, free_port, metric, send_signal};
use assay_zcash::{PERSONALIZATION, ParsedHeader, wire::reversed};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant, UNIX_EPOCH},
};

/// Two addresses of the test network. A coinbase's txid differs only by whom it pays.
const MINERS: [&str; 2] =
    ["tmJymvcUCn1ctbghvTJpXBwHiMEB8P6wxNV", "t27eWDgjFYJGVXmzrXeVjnb5J3uXDM9xH9v"];

struct Zebra {
    process: Child,
    port: u16,
    cookie: PathBuf,
}

impl Zebra {
    /// Its coinbases are of version 4 up to height 19, and then of version 5.
    fn start(folder: &Path, port: u16, miner: &str) -> Self {
        let peers = free_port();
        let config = format!(
            "[network]\nnetwork = 'Regtest'\nlisten_addr = '127.0.0.1:{peers}'\ncache_dir = false\n\
             initial_mainnet_peers = []\ninitial_testnet_peers = []\n\
             [network.testnet_parameters.activation_heights]\nCanopy = 1\nNU5 = 20\n\
             [rpc]\nlisten_addr = '127.0.0.1:{port}'\ncookie_dir = '.'\n\
             [state]\ncache_dir = 'state'\n[mining]\nminer_address = '{miner}'\n"
        );
        fs::write(folder.join("zebrad.toml"), config).unwrap();
        let mut command = Command::new("zebrad");
        command.args(["-c", "zebrad.toml", "start"]).current_dir(folder).stdout(Stdio::null());
        let process = command.spawn().expect("zebrad is installed");
        let zebra = Self { process, port, cookie: folder.join(".cookie") };
        let deadline = Instant::now() + Duration::from_secs(120);
        while !zebra.reply("getblockhash", &json!([0])).is_some_and(|reply| reply.has("result")) {
            assert!(Instant::now() < deadline, "zebrad did not start");
            thread::sleep(Duration::from_millis(100));
        }
        zebra
    }

    fn reply(&self, method: &str, params: &Value) -> Option<Record> {
        let login = format!("Basic {}", BASE64_STANDARD.encode(fs::read(&self.cookie).ok()?));
        let body = json!({"jsonrpc": "2.0", "id": 0, "method": method, "params": params});
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let request =
            agent.post(format!("http://127.0.0.1:{}", self.port)).header("authorization", login);
        let reply = request.content_type("application/json").send(body.to_string()).ok()?;
        Some(Record::parse(&reply.into_body().read_to_string().ok()?))
    }

    #[track_caller]
    fn call(&self, method: &str, params: Value) -> Record {
        let reply = self.reply(method, &params).unwrap();
        assert!(!reply.has("error"), "{method}: {reply:?}");
        Record(reply.0["result"].clone())
    }

    /// Zebra's own miner leaves the solution out, which no relay takes.
    fn mine(&self) -> Block {
        let template = self.call("getblocktemplate", json!([]));
        let height = template.number("height");
        let roots = template.get("defaultroots");
        let commitment = if height < 20 { "chainhistoryroot" } else { "blockcommitmentshash" };
        let hashes = [
            template.array("previousblockhash"),
            roots.array("merkleroot"),
            roots.array(commitment),
        ];
        let now = UNIX_EPOCH.elapsed().unwrap().as_secs() as u32;
        let time = now.clamp(template.number("mintime"), template.number("maxtime"));
        let bits = u32::from_be_bytes(template.array("bits"));
        let [version, time, bits] = [4, time, bits].map(u32::to_le_bytes);
        let before_nonce =
            [&version[..], hashes.map(reversed).as_flattened(), &time, &bits].concat();

        let target: [u8; 32] = template.array("target");
        let mut solver = Solver::new(Params::N48K5, &Budget::new(1 << 24)).unwrap();
        let id_of = |header: &[u8]| ParsedHeader::parse(Params::N48K5, header).unwrap().id;
        let mut headers = (0_u32..).flat_map(|nonce| {
            let input = [&before_nonce[..], &nonce.to_le_bytes(), &[0; 28]].concat();
            let solutions = solver.solve(&PERSONALIZATION, &input).unwrap();
            solutions.into_iter().map(move |it| [&input[..], &[it.len() as u8], &it].concat())
        });
        let header = headers.find(|header| id_of(header) <= target).unwrap();
        let transactions = vec![template.get("coinbasetxn").bytes("data")];
        let block = Block { height, hash: hex::encode(id_of(&header)), header, transactions };
        assert_eq!(self.submit(&block), Value::Null);
        block
    }

    fn submit(&self, block: &Block) -> Value {
        let bytes = [&block.header[..], &[1], &block.transactions[0]].concat();
        self.call("submitblock", json!([hex::encode(bytes)])).0
    }
}

impl Drop for Zebra {
    fn drop(&mut self) {
        send_signal(&self.process, "TERM");
        let _ = self.process.wait();
    }
}

fn coinbase_of(block: &Block) -> String {
    hex::encode(txid(&block.transactions[0]))
}

/// Every error must be the same, and every field that the stand-in gives.
fn assert_same_answers(zebra: &Zebra, mut stand_in: ZcashDaemon, blocks: &[&Block]) {
    let unknown = "11".repeat(32);
    let mut requests = vec![("getblockcount", json!([])), ("nothing", json!([]))];
    requests.extend([0, 20, 9_000].map(|height| ("getblockhash", json!([height]))));
    let known = blocks.iter().map(|block| (block.hash.clone(), coinbase_of(block)));
    for (hash, txid) in known.chain([(unknown.clone(), unknown)]) {
        requests.push(("getblockheader", json!([hash, false])));
        requests.push(("getblock", json!([hash, 1])));
        requests.push(("getrawtransaction", json!([txid, 1])));
    }
    for (method, params) in requests {
        let real = zebra.reply(method, &params).unwrap().0;
        match stand_in.result(method, &params) {
            Ok(Value::Object(fields)) => {
                for (name, value) in fields {
                    assert_eq!(real["result"][&name], value, "{method} {params} {name}: {real}");
                }
            }
            Ok(value) => assert_eq!(real["result"], value, "{method} {params}"),
            Err((code, message)) => {
                assert_eq!(
                    real["error"],
                    json!({"code": code, "message": message}),
                    "{method} {params}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs zebrad, and a network namespace"]
fn a_real_zebra_is_followed_through_a_restart_and_a_reorganisation() {
    assert_loopback_alone();
    let node = Node::instant();
    let client = node.client();
    let [port, metrics] = [(); 2].map(|()| free_port());
    let zebra = Zebra::start(client.folder(), port, MINERS[0]);
    let mut blocks: Vec<_> = (0..15).map(|_| zebra.mine()).collect();
    client.failure(
        &format!("relay start zcash --from http://127.0.0.1:{port} --height 12"),
        2,
        "LoginRefused",
    );
    let from = format!("zcash --from http://127.0.0.1:{port} --cookie .cookie");
    assert_eq!(client.json(&format!("relay start {from} --height 12")).text("network"), "regtest");

    let following =
        format!("--json relay follow {from} --interval 0.1 --prometheus 127.0.0.1:{metrics}");
    let follower = client.command(&following).spawn().unwrap();
    let reaches =
        |height| node.wait_until(|_| metric(metrics, "assay_relay_height") == Some(height));
    blocks.extend((15..23).map(|_| zebra.mine()));
    reaches(23.0);
    let check = "relay check zcash proof.json --network regtest --confirmations 2";
    for block in [&blocks[17], &blocks[21]] {
        prove(&client, &format!("{from} --txid {} --output 0", coinbase_of(block)));
        let checked = client.json(check);
        assert_eq!((checked.number("height"), checked.text("amount")), (block.height, "625000000"));
    }

    // It has a new cookie now, and may have forgotten its last blocks.
    drop(zebra);
    let zebra = Zebra::start(client.folder(), port, MINERS[1]);
    blocks.iter().for_each(|block| _ = zebra.submit(block));
    zebra.call("invalidateblock", json!([blocks[21].hash]));
    let fork: Vec<_> = (22..=25).map(|_| zebra.mine()).collect();
    zebra.call("reconsiderblock", json!([blocks[21].hash]));
    reaches(25.0);
    client.failure(check, 1, "NotInBestChain");
    client.failure(
        &format!("relay prove {from} --txid {}", coinbase_of(&blocks[21])),
        1,
        "NotMined",
    );
    prove(&client, &format!("{from} --txid {} --output 0", coinbase_of(&fork[0])));
    assert_eq!(client.json(&format!("{check} --submit")).0["confirmations"], 4);

    send_signal(&follower, "TERM");
    let output = String::from_utf8(follower.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(Record::parse(&output).text("hash"), fork[3].hash);
    let mut stand_in = ZcashDaemon::new(REGTEST, blocks.clone());
    stand_in.adopt(fork.clone());
    assert_same_answers(&zebra, stand_in, &[&blocks[17], &blocks[21], &fork[0]]);
}
