//! Following a stand-in for monerod that has the blocks which a real one was sent.

use super::server::{Daemon, Reply, Server};
use crate::raw;
use assay_runtime::{Runtime, RuntimeEvent};
use assay_testing::{Node, Record, vector_tests, vectors};
use frame_support::instances::Instance1;
use serde_json::{Value, json};
use sp_keyring::Sr25519Keyring::Bob;

/// The most headers that it returns at a time.
const PAGE_LEN: usize = 99;

/// Every 7th request finds it busy, and every 11th gets only half of a block.
struct MoneroDaemon {
    /// From height 1 on.
    blocks: Vec<Record>,
    requests: u32,
}

impl MoneroDaemon {
    fn summary(&self, height: usize) -> Value {
        let genesis = &self.blocks[0].text("hashing_blob")[14..78];
        let id =
            |height: usize| height.checked_sub(1).map_or(genesis, |it| self.blocks[it].text("id"));
        let Some(block) = height.checked_sub(1).map(|index| &self.blocks[index]) else {
            let none = "00".repeat(32);
            return json!({"height": 0, "hash": genesis, "prev_hash": none, "timestamp": 0, "wide_cumulative_difficulty": "0x1"});
        };
        let blob = block.bytes("hashing_blob");
        let time = blob[2..7].iter().rev().fold(0, |time, byte| time << 7 | u64::from(byte & 0x7f));
        let work = format!("{:#x}", block.number::<u128>("cumulative_difficulty"));
        json!({"height": height, "hash": id(height), "prev_hash": id(height - 1), "timestamp": time, "wide_cumulative_difficulty": work})
    }
}

impl Daemon for MoneroDaemon {
    fn answer(&mut self, request: &Value, _: &str) -> Reply {
        self.requests += 1;
        let number = |name| request["params"][name].as_u64().unwrap() as usize;
        let result = match request["method"].as_str().unwrap() {
            _ if self.requests.is_multiple_of(7) => json!({"status": "BUSY"}),
            "get_info" => json!({"nettype": "fakechain", "height": self.blocks.len() + 1}),
            "get_block" => {
                let height = number("height");
                let blob = self.blocks[height - 1].bytes("blob");
                let len =
                    if self.requests.is_multiple_of(11) { blob.len() / 2 } else { blob.len() };
                json!({"blob": hex::encode(&blob[..len]), "block_header": self.summary(height)})
            }
            _ => {
                let heights = (number("start_height")..=number("end_height")).take(PAGE_LEN);
                json!({"headers": heights.map(|height| self.summary(height)).collect::<Vec<_>>()})
            }
        };
        Reply::Whole(200, json!({"result": result}).to_string())
    }
}

vector_tests! {
    fn a_seed_change_builds_each_cache_once_and_a_fork_across_it_is_refused_by_name() {
        let mut records = vectors("monero-relay-chain");
        records.retain(|record| !record.has("refused"));
        let fork = records.split_off(2_125);
        let tip = records[2_124].text("id").to_owned();
        let server = Server::new(MoneroDaemon { blocks: records, requests: 0 });

        let node = Node::instant();
        let client = node.client();
        client.json(&format!("relay start monero --from {} --height 2040", server.url));
        let followed = client.json(&format!("relay follow monero --from {} --once", server.url));
        assert_eq!((followed.text("network"), followed.text("hash")), ("regtest", &tip[..]));
        assert_eq!(node.metric("assay_randomx_cache_builds_total"), 2.0);
        let keys = client.json("randomx keys");
        assert_eq!((keys.list("keys").len(), keys.list("reserved").len()), (0, 2));

        client.write("fork.txt", fork[..81].iter().map(|it| format!("{}\n", it.text("blob"))).collect::<String>());
        client.failure("relay submit monero fork.txt", 1, "ForkTooDeep");
        let header = fork[0].bytes("hashing_blob").try_into().unwrap();
        raw::submit(&node, Bob, pallet_monero_relay::Call::<Runtime, Instance1>::submit { headers: vec![header].try_into().unwrap() });
        let too_deep = pallet_monero_relay::Error::<Runtime, Instance1>::ForkTooDeep.into();
        assert!(raw::events(&node, node.height()).any(|event| matches!(
            event,
            RuntimeEvent::System(frame_system::Event::ExtrinsicFailed { dispatch_error, .. }) if dispatch_error == too_deep
        )));
    }
}
