//! The chain in the runtime's own types, for what the client has no command for.

#![allow(dead_code, reason = "each test program takes what it needs")]

use crate::calls::{sign, sudo};
use assay_runtime::{AccountId, Block, Runtime, RuntimeCall, RuntimeEvent};
use assay_testing::{Node, Record};
use codec::{Decode, Encode};
use frame_support::storage::storage_prefix;
use frame_system::EventRecord;
use serde_json::json;
use sp_core::{Bytes, H256, bytes};
use sp_keyring::Sr25519Keyring;
use sp_runtime::generic::Era;

pub fn decode<T: Decode>(hex: &Record) -> T {
    T::decode(&mut &bytes::from_hex(hex.0.as_str().unwrap()).unwrap()[..]).unwrap()
}

pub fn hash_at(node: &Node, number: u64) -> H256 {
    decode(&node.rpc("chain_getBlockHash", json!([number])).get("result"))
}

/// The value under `key` after block `number`.
pub fn read<T: Decode>(node: &Node, key: &[u8], number: u64) -> T {
    let params = json!([bytes::to_hex(key, false), hash_at(node, number)]);
    decode(&node.rpc("state_getStorage", params).get("result"))
}

pub fn events(node: &Node, number: u64) -> impl Iterator<Item = RuntimeEvent> + use<> {
    let key = storage_prefix(b"System", b"Events");
    let records: Vec<EventRecord<RuntimeEvent, H256>> = read(node, &key, number);
    records.into_iter().map(|record| record.event)
}

/// The free and the held balance of `who`, now.
pub fn balances(node: &Node, who: Sr25519Keyring) -> [u128; 2] {
    let key = frame_system::Account::<Runtime>::hashed_key_for(AccountId::from(who));
    read::<([u32; 4], [u128; 2])>(node, &key, node.height()).1
}

/// How many transactions of `who` are in blocks.
pub fn nonce(node: &Node, who: Sr25519Keyring) -> u32 {
    let key = frame_system::Account::<Runtime>::hashed_key_for(AccountId::from(who));
    read(node, &key, node.height())
}

/// Every key under `prefix` with its value, now.
pub fn pairs(node: &Node, prefix: &[u8]) -> Vec<(Vec<u8>, Vec<u8>)> {
    let reply = node.rpc("state_getPairs", json!([bytes::to_hex(prefix, false)])).get("result");
    let pairs: Vec<(Bytes, Bytes)> = serde_json::from_value(reply.0).unwrap();
    pairs.into_iter().map(|(key, value)| (key.0, value.0)).collect()
}

pub fn block_at(node: &Node, number: u64) -> Block {
    let reply = node.rpc("chain_getBlock", json!([hash_at(node, number)]));
    let block = reply.get("result").get("block");
    Block {
        header: serde_json::from_value(block.get("header").0).unwrap(),
        extrinsics: block.list("extrinsics").iter().map(decode).collect(),
    }
}

pub fn spec_version(node: &Node) -> u32 {
    node.rpc("state_getRuntimeVersion", json!([])).get("result").number("specVersion")
}

/// Hands a transaction to the pool, and returns the node's whole reply.
pub fn send(node: &Node, who: Sr25519Keyring, nonce: u32, call: impl Into<RuntimeCall>) -> Record {
    let transaction = sign(hash_at(node, 0), spec_version(node), who, nonce, call.into(), None);
    node.rpc("author_submitExtrinsic", json!([bytes::to_hex(&transaction.encode(), false)]))
}

/// Sends `call`, and waits until it is in a block.
pub fn submit(node: &Node, who: Sr25519Keyring, call: impl Into<RuntimeCall>) {
    let nonce = node.rpc("system_accountNextIndex", json!([AccountId::from(who)])).number("result");
    let reply = send(node, who, nonce, call);
    assert!(reply.has("result"), "{reply:?}");
    node.wait_until(|node| self::nonce(node, who) > nonce);
}

/// Dispatches `call` as root, and waits until it is in a block.
pub fn as_root(node: &Node, call: impl Into<RuntimeCall>) {
    submit(node, Sr25519Keyring::Alice, sudo(call));
}

/// Ends the retention time of a closed job, which would take a week.
pub fn end_retention(node: &Node, id: u64) {
    let key = pallet_jobs::Jobs::<Runtime>::hashed_key_for(id);
    let mut job: pallet_jobs::JobOf<Runtime> = read(node, &key, node.height());
    let pallet_jobs::Status::Closed { kept_until, .. } = &mut job.status else { panic!("{job:?}") };
    *kept_until = 0;
    as_root(node, frame_system::Call::set_storage { items: vec![(key, job.encode())] });
}

/// Ends the notice period of the resident RandomX key, which would take five minutes.
pub fn end_notice(node: &Node) {
    let key = pallet_randomx::Resident::<Runtime>::hashed_key().to_vec();
    let mut resident: pallet_randomx::ResidentKey<u32> = read(node, &key, node.height());
    resident.from = 0;
    as_root(node, frame_system::Call::set_storage { items: vec![(key, resident.encode())] });
}

/// The era of the last transaction in block `number`.
pub fn era_of_last(node: &Node, number: u64) -> Era {
    let transaction = block_at(node, number).extrinsics.pop().unwrap();
    let (_, _, extensions) = transaction.preamble.to_signed().unwrap();
    extensions.4.0
}
