//! Runs Monero's daemon and wallet.

use assay_testing::{Record, free_port, http};
use serde_json::{Value, json};
use std::{
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

/// A program of Monero's that is killed when this is dropped.
pub struct Program {
    process: Child,
    pub port: u16,
}

impl Program {
    /// The seed changes at 81 and at 145.
    fn start(name: &str, arguments: &str, folder: &Path, port: u16) -> Self {
        let process = Command::new(name)
            .args(arguments.split(' '))
            .args(["--non-interactive", "--log-file=log", &format!("--rpc-bind-port={port}")])
            .envs([("SEEDHASH_EPOCH_BLOCKS", "64"), ("SEEDHASH_EPOCH_LAG", "16")])
            .current_dir(folder)
            .stdout(Stdio::null())
            .spawn();
        let program = Self { process: process.expect("Monero is installed"), port };
        let deadline = Instant::now() + Duration::from_secs(120);
        while http(port, "/json_rpc", Some(json!({"method": "get_version"}))).is_err() {
            assert!(Instant::now() < deadline, "{name} did not start");
            thread::sleep(Duration::from_millis(100));
        }
        program
    }

    pub fn daemon(folder: &Path, port: u16, more: &str) -> Self {
        let offline = "--regtest --keep-fakechain --offline --no-igd --no-zmq --check-updates=disabled --disable-dns-checkpoints";
        let peers = free_port();
        let arguments = format!(
            "{offline} --p2p-bind-ip=127.0.0.1 --p2p-bind-port={peers} --data-dir=chain --db-sync-mode=fastest{more}"
        );
        Self::start("monerod", &arguments, folder, port)
    }

    #[track_caller]
    pub fn call(&self, method: &str, params: Value) -> Record {
        let request = json!({"jsonrpc": "2.0", "id": 0, "method": method, "params": params});
        let reply = Record::parse(&http(self.port, "/json_rpc", Some(request)).unwrap());
        assert!(reply.has("result"), "{method}: {reply:?}");
        reply.get("result")
    }

    pub fn tip(&self) -> Record {
        self.call("get_last_block_header", json!({})).get("block_header")
    }

    /// Mines on the tip, at `time`. Nonces are tried until the daemon takes one.
    pub fn mine(&self, address: &str, time: u64) {
        let template =
            self.call("get_block_template", json!({"wallet_address": address, "reserve_size": 0}));
        let mut blob = template.bytes("blocktemplate_blob");
        // Any time of these years takes five bytes, after the two versions.
        for (place, byte) in blob[2..7].iter_mut().enumerate() {
            *byte = (time >> (7 * place)) as u8 & 0x7f | if place < 4 { 0x80 } else { 0 };
        }
        let is_taken = |nonce: u32| {
            blob[39..43].copy_from_slice(&nonce.to_le_bytes());
            let request = json!({"method": "submit_block", "params": [hex::encode(&blob)]});
            Record::parse(&http(self.port, "/json_rpc", Some(request)).unwrap()).has("result")
        };
        assert!((0..200).any(is_taken), "no nonce was taken");
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        assay_testing::send_signal(&self.process, "TERM");
        let _ = self.process.wait();
    }
}

pub fn wallet(folder: &Path, daemon: &Program) -> (Program, String) {
    let local = "--wallet-dir=. --shared-ringdb-dir=rings --disable-rpc-login --no-dns --trusted-daemon --daemon-ssl=disabled --rpc-ssl=disabled";
    let arguments = format!("{local} --daemon-address=127.0.0.1:{}", daemon.port);
    let wallet = Program::start("monero-wallet-rpc", &arguments, folder, free_port());
    // A new wallet skips the blocks before today's, and a restored one does not.
    wallet.call("create_wallet", json!({"filename": "new", "language": "English"}));
    let seed = wallet.call("query_key", json!({"key_type": "mnemonic"}));
    let restored = json!({"filename": "restored", "seed": seed.text("key"), "restore_height": 0});
    let address = wallet.call("restore_deterministic_wallet", restored).text("address").into();
    (wallet, address)
}
